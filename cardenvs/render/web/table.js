// The table: seats around the middle where there is room, and under it where there is not.

const SPOTS = {
  2: "s n", 3: "s nw ne", 4: "s w n e", 5: "s w nw ne e", 6: "s sw nw n ne se",
  7: "s sw w nw ne e se", 8: "s sw w nw n ne e se",
};
const MOST_SHOWN_SINGLY = 14;

function card(face, copies) {
  return element("span", { class: face.name ? "card" : "card back", "aria-hidden": true },
    shape("svg", { viewBox: "0 0 66 96" }, shape("use", { href: `#${face.art}` })),
    face.name && element("b", { class: face.corner.length > 1 ? "long" : "", style: `color:${face.colour}` }, face.corner),
    /[♣♦♥♠]$/.test(face.name ?? "") && element("span", { class: "sign" }, face.name.at(-1)),
    face.isGuess && element("i", {}, "?"),
    copies > 1 && element("i", { class: "copies" }, `${copies}`));
}

// A long row shows each run of equal cards once, with its number.
function row(label, letters) {
  const faces = facesOf(letters), runs = [];
  for (const face of faces) {
    if (faces.length > MOST_SHOWN_SINGLY && runs.at(-1)?.[0] === face) runs.at(-1)[1]++;
    else runs.push([face, 1]);
  }
  const names = faces.filter((face) => face.name).map((face) => face.name + (face.isGuess ? " (a guess)" : ""));
  if (names.length < faces.length) names.push(names.length || faces.length > 1 ? `${faces.length - names.length} hidden` : "hidden");
  const cards = faces.length ? runs.map((run) => card(...run)) : element("span", { class: "card outline" });
  return element("div", { class: "cards", role: "img", "aria-label": `${label}: ${names.join(", ") || "empty"}` }, cards);
}

function captioned(caption, letters, label = caption, kind = "") {
  return element("figure", { class: kind }, row(label, letters), element("figcaption", { "aria-hidden": true }, caption));
}

function place([status, hand, faceUp, faceDown], seat, frame) {
  const hasScores = frame.scores.some(Boolean), held = facesOf(hand).length;
  const score = signed(Number(frame.scores[seat].toFixed(2))) + (frame.areScoresGuessed ? "?" : "");
  const plate = element("div", { class: "plate" },
    element("h3", {}, badge(seat), element("span", {}, game.names[seat]),
      hasScores && element("span", { class: "score" }, spoken(", score "), score)),
    element("small", {}, [status, held && `${held} in hand`].filter(Boolean).join(", ")));
  const layers = element("div", { class: "layers" },
    faceUp && captioned("face up", faceUp), faceDown && captioned("face down", faceDown, "face down", "face-down"));
  const attributes = {
    class: seat === frame.player ? "place to-act" : "place", "data-seat": seat,
    style: `--spot:${SPOTS[seats.length].split(" ")[seat]}`,
  };
  return element("div", attributes, plate, hand && row("Hand", hand), layers);
}

function trickInOrder([players, letters, isOver]) {
  const cards = [...letters].map((letter, at) => element("li", { class: at ? "" : "led" },
    row(`${game.names[players[at]]} ${at ? "played" : "led"}`, letter),
    badge(players[at]), !at && element("span", { "aria-hidden": true }, " led")));
  return element("figure", {}, element("figcaption", {}, isOver ? "Last trick" : "Trick"), element("ol", { class: "trick" }, cards));
}

function showTable(frame, view) {
  const { said, headline, prompt, trick, piles, places, notes } = shownAt(frame, view);
  fill("title", game.rounds.findLast(([first]) => first <= frame.number)[1]);
  fill("headline", headline || "The table");
  fill("said", said.join(". "));
  fill("turn", frame.player >= 0 && `${game.names[frame.player]} to act${prompt && `: ${prompt}`}`);
  const middle = element("div", { id: "middle" }, trick && trickInOrder(trick),
    piles.map(([label, letters, isDown]) => captioned(label, letters, `${label}, from the bottom`, isDown ? "face-down" : "")));
  fill("scene", middle, places.map((each, seat) => place(each, seat, frame)));
  fill("notes", notes.map((note) => element("li", {}, note)));
}
