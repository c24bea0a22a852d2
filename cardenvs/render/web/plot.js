// Each seat's score so far, plus what it expects of the round in play if that was analysed.

const PLOT_WIDTH = 1000, PLOT_HEIGHT = 100;
const xOf = (number) => PLOT_WIDTH * number / Math.max(lastFrame, 1);
let lines = [];

function pointsOf(seat, view) {
  return frames.flatMap((frame) => {
    const decision = decisionAt(frame, view), before = frames[frame.number - 1];
    if (frame.isMove ? frame.player < 0 : !analysis) return [[frame.number, frame.scores[seat]]];
    return decision?.seat === seat ? [[frame.number, before.scores[seat] + playedIn(decision).value]] : [];
  });
}

function drawPlot(view) {
  lines = seats.filter((seat) => !analysis || isShownIn(view, seat)).map((seat) => [seat, pointsOf(seat, view)]);
  const heights = lines.flatMap(([, points]) => points.map(([, height]) => height));
  const high = Math.max(0, ...heights), low = Math.min(0, ...heights);
  const yOf = (height) => PLOT_HEIGHT * (high - height) / (high - low || 1);
  const rules = game.rounds.slice(1).map(([first]) => `M${xOf(first)} 0V${PLOT_HEIGHT}`).join("");
  fill("plot", shape("path", { class: "rule", d: `M0 ${yOf(0)}H${PLOT_WIDTH}${rules}` }),
    lines.map(([seat, points]) => shape("path", {
      stroke: colourOf(seat), "data-seat": seat,
      d: points.map(([number, height], at) =>
        `${at ? "V" : `M${xOf(number)} `}${yOf(height)}H${xOf(points[at + 1]?.[0] ?? lastFrame)}`).join(""),
    })),
    shape("path", { id: "cursor" }));
  const hasRoomForZero = Math.abs(yOf(0) - PLOT_HEIGHT / 2) < 0.35 * PLOT_HEIGHT;
  fill("axis", [...new Set([high, low, hasRoomForZero ? 0 : high])].map((height) =>
    element("span", { style: `top:${yOf(height)}%` }, signed(Number(height.toPrecision(2))))));
}

function showInPlot(frame) {
  byId("cursor").setAttribute("d", `M${xOf(frame.number)} 0V${PLOT_HEIGHT}`);
  fill("legend", lines.map(([seat, points]) => {
    const point = points.findLast(([number]) => number <= frame.number);
    return element("li", {}, badge(seat), ` ${game.names[seat]}`, point && `: ${signed(point[1], game.digits)}`);
  }));
}

function frameAtPointer(event) {
  const { left, width } = byId("plot").getBoundingClientRect();
  return Math.round((event.clientX - left) / width * lastFrame);
}
