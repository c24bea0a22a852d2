// The game's data, as frames.py writes it, and the means to build elements.
// Text only ever goes into the page as text nodes.

const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("data").textContent);
const seats = game.names.map((_, seat) => seat);
const frames = game.frames.map(([move, player, heading, scores, ...changes], number) => ({
  number, move, player, changes, heading: game.values[heading],
  scores: game.values[scores][0], areScoresGuessed: game.values[scores][1],
  isMove: number > 0 && game.frames[number - 1][0] < move,
}));
const lastFrame = frames.length - 1;

// View 0 shows all cards, and view n + 1 is that of seat n.
const ALL_CARDS = 0;
const isShownIn = (view, seat) => view === ALL_CARDS || view === seat + 1;

const partsByView = new Map();

function shownAt(frame, view) {
  if (!partsByView.has(view)) {
    const parts = [];
    partsByView.set(view, frames.map(({ changes }) => {
      for (let at = 0; at < changes.length; at += 3) {
        if (changes[at + 1] >> view & 1) parts[changes[at]] = game.values[changes[at + 2]];
      }
      return [...parts];
    }));
  }
  const [said, headline, prompt, trick, piles, ...rest] = partsByView.get(view)[frame.number];
  const places = rest.splice(0, seats.length);
  return { said, headline, prompt, trick, piles, places, notes: rest.filter(Boolean) };
}

const facesOf = (letters) => [...letters].map((each) => game.faces[each.codePointAt(0) - game.firstLetter]);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const element = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(byId("art").namespaceURI, tag), attributes, children);
const fill = (id, ...children) => byId(id).replaceChildren(...children.flat().filter(Boolean));
const spoken = (text) => element("span", { class: "unseen" }, text);

const SEAT_COLOURS = ["#ffd166", "#8ecae6", "#f4a3a8", "#b8e986", "#cdb4f6", "#ff9f4a", "#6fe0cf", "#e8e8e8"];
const colourOf = (seat) => SEAT_COLOURS[seat % SEAT_COLOURS.length];
const badge = (seat) =>
  element("span", { class: "seat", style: `--colour:${colourOf(seat)}`, "aria-hidden": true }, `${seat}`);

function signed(amount, digits) {
  const text = digits === undefined ? `${Math.abs(amount)}` : Math.abs(amount).toFixed(digits);
  return Number(text) ? (amount > 0 ? "+" : "−") + text : text;
}

// A deal has the number of the move before it, so `step` counts on from that move.
function addressOf(frame, view) {
  let step = 0;
  while (frames[frame.number - step - 1]?.move === frame.move) step++;
  return `#move=${frame.move}${step ? `&step=${step}` : ""}&view=${view === ALL_CARDS ? "all" : view - 1}`;
}

function linkTo(frame, view, ...children) {
  const number = element("span", { class: "number" }, frame.isMove && `${frame.move}`);
  return element("a", { class: "move", href: addressOf(frame, view), "data-frame": frame.number }, number, " ", ...children);
}
