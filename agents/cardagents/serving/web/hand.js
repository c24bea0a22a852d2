
// Choosing a move. An offer is its name, its label and the letters of its cards.

const MOST_OFFERS = 8; // with the cards that have been tapped; more taps lead to the others
let picked = []; // the keys of the cards that have been tapped
const letterOf = (key) => key.at(-1);

function holdsAll(letters, wanted) {
  const left = [...letters];
  return wanted.every((letter) => left.includes(letter) && left.splice(left.indexOf(letter), 1));
}

const offersWith = (keys) => (now.areOwnCards ? now.offers : [])
  .filter(([, , letters]) => letters && holdsAll(letters, keys.map(letterOf)))
  .sort((one, other) => one[2].length - other[2].length);

// A card that leaves no further choice is played at once.
function tap(key) {
  if (!picked.includes(key) && !offersWith([...picked, key]).length) picked = [];
  picked = picked.includes(key) ? picked.filter((each) => each !== key) : [...picked, key];
  const offers = offersWith(picked);
  if (picked.length === 1 && offers.length === 1 && picked[0] === key) return send({ move: offers[0][0] });
  if (!offers.length) picked = [];
  show();
}

function ownRow(label, letters) {
  // Face-up cards wait until the hand is empty, unless a swap may take them.
  const [, hand] = now.places[now.own];
  const isOpen = label === "Hand" || !hand || offersWith([]).some(([, , cards]) => !holdsAll(hand, [...cards]));
  const hinted = now.offers?.find(([name]) => name === now.hint)?.[2] ?? "";
  const buttons = [...letters].map((letter, at) => {
    const key = `${label} ${at} ${letter}`, [face] = facesOf(letter);
    const canPlay = isOpen && offersWith([key]).length > 0;
    const button = element("button", {
      class: `tap${canPlay && hinted.includes(letter) ? " hinted" : ""}`, "data-key": key, "aria-label": face.name ?? "hidden",
    }, card(face));
    button.disabled = !canPlay;
    if (picked.includes(key)) button.setAttribute("aria-pressed", true);
    button.onclick = () => isReady() && tap(key);
    return button;
  });
  return element("div", { class: offersWith([]).length || now.offers?.length === 1 ? "hand open" : "hand", style: `--count:${letters.length}`, role: "group", "aria-label": label }, buttons);
}

function button(key, label, act, kind = "") {
  const node = element("button", { "data-key": key, class: kind }, label);
  node.onclick = () => isReady() && act();
  return node;
}

function offerButtons() {
  const offers = picked.length ? offersWith(picked).slice(0, MOST_OFFERS) : now.offers.filter(([, , letters]) => !(letters && now.areOwnCards));
  const hint = now.offers.find(([name]) => name === now.hint);
  return [
    ...offers.map(([name, label]) =>
      button(`move ${name}`, label[0].toUpperCase() + label.slice(1), () => send({ move: name }), name === now.hint ? "primary hinted" : "primary")),
    picked.length && button("clear", "Put back", putBack),
    now.hasHints && now.offers.length > 1 && (hint ? element("span", { id: "hint" }, `The hint: ${hint[1]}`)
      : button("hint", "Hint", () => send({ hint: true }))),
  ];
}

function putBack() {
  picked = [];
  show();
}
