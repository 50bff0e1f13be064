// Progress over the drafts: a dot for each, and a line for the best so far.

import { h, svg } from "./dom.js";
import { t } from "./words.js";

const [WIDTH, LEFT, TOP, BOTTOM] = [240, 24, 10, 78];
const MOST_LABELS = 10;

export function plot(entries, shown) {
  const scored = entries.some((entry) => entry.score !== null);
  const most = scored ? 10 : Math.max(...entries.map((entry) => entry.of));
  const points = entries
    .map((entry, index) => ({ ...entry, index, value: scored ? entry.score : entry.met }))
    .filter((point) => point.value !== null);
  if (points.length < 2 || !most) return null;

  const x = (index) => LEFT + ((index + 0.5) * (WIDTH - LEFT)) / entries.length;
  const y = (value) => BOTTOM - (value * (BOTTOM - TOP)) / most;
  const steps = points
    .filter((point) => point.kept)
    .map(({ index, value }, n) => (n ? `H${x(index)}V${y(value)}` : `M${x(index)} ${y(value)}`));
  const every = Math.ceil(entries.length / MOST_LABELS);
  const title = t(scored ? "plotScores" : "plotMet");
  const label = `${title}: ${points.map((point) => point.value).join(", ")}`;

  const rule = (value) => [
    svg("path.rule", { d: `M${LEFT} ${y(value)}H${WIDTH}` }),
    svg("text", { x: LEFT - 16, y: y(value) + 4 }, String(value)),
  ];
  const dot = ({ index, value, kept }) => [
    index === shown && svg("circle.halo", { cx: x(index), cy: y(value), r: 9 }),
    svg(kept ? "circle.kept" : "circle", { cx: x(index), cy: y(value), r: 4 }),
    index % every === 0 && svg("text", { x: x(index), y: BOTTOM + 20 }, String(index)),
  ];
  return h(
    "figure.plot",
    h("figcaption", title),
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${BOTTOM + 24}`, role: "img", "aria-label": label },
      [0, most].map(rule),
      steps.length > 0 && svg("path.best", { d: `${steps.join("")}H${WIDTH}` }),
      points.map(dot),
    ),
  );
}
