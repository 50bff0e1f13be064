// The left margin: every draft with its fate, the plot, and what was spent.

import { post } from "./api.js";
import { agreed, announce, button, h, svg } from "./dom.js";
import { dollars, number, t } from "./language.js";

const [WIDTH, LEFT, TOP, BOTTOM] = [240, 24, 10, 78];
const MOST_LABELS = 10;

export function timelinePanel(view) {
  const { timeline, shown, saved } = view;
  const { entries, best, feedback } = timeline;
  const said = (text) => feedbackItem(view, text);
  const item = (entry, index) => {
    const fate = { true: "kept", false: "rejected", null: "undecided" }[entry.kept];
    const content = [
      h("span.name", t("draftNumber", { n: index }), h("span.origin", t(`by_${entry.origin}`))),
      h("span.fate", t(index === best ? "best" : fate)),
      entry.reason && h("span.reason", entry.reason),
      h(
        "span.figures",
        figures(entry).join(" · "),
        index in saved.own && h("span.unsaved", t("unsaved")),
      ),
    ];
    const attributes = { id: `draft-${index}`, class: "draft", "aria-current": index === shown };
    const choice = button(content, () => view.choose(index), attributes);
    return [entry.feedback.map(said), h(`li.${fate}`, choice)];
  };
  return [
    h("h2", t("drafts")),
    entries.length
      ? h("ol.timeline", entries.map(item), feedback.map(said))
      : h("p.quiet", t("noDrafts")),
    plot(entries, shown),
    spending(view),
  ];
}

function feedbackItem(view, text) {
  const remember = async () => {
    const { recipe, rule } = await post(`${view.page}/proposal`, { text });
    const content = [h("p", t("ruleApplies", { recipe })), h("blockquote", { dir: "auto" }, rule)];
    if (!(await agreed(t("remember"), content, t("addRule")))) return;
    const isNew = await post(`${view.page}/rules`, { text });
    announce(t(isNew ? "ruleKept" : "ruleKnown", { recipe }));
  };
  const offer = button(t("remember"), remember, {
    class: "link",
    "aria-label": `${t("remember")}: ${text}`,
  });
  return h("li.said", h("span.origin", t("yourFeedback")), h("q", text), offer);
}

function figures({ met, of, score, usage }) {
  const tokens = usage.estimated ? 0 : usage.input_tokens + usage.output_tokens;
  return [
    score === null ? of > 0 && t("metOf", { met, of }) : t("score", { score }),
    tokens > 0 && t("tokenCount", { n: tokens }),
    usage.cost > 0 && dollars(usage.cost),
  ].filter(Boolean);
}

export function duration({ activity, run }) {
  const { seconds } = activity;
  return t("seconds", {
    n: run.status === "running" ? Math.floor(seconds) : Math.round(seconds * 10) / 10,
  });
}

function spending(view) {
  const { usage, models } = view.timeline;
  const tokens = (count) => (usage.estimated ? t("unknown") : number(count));
  const rows = {
    calls: number(usage.calls),
    tokensIn: tokens(usage.input_tokens),
    ...(usage.cached_tokens > 0 && { tokensCached: number(usage.cached_tokens) }),
    tokensOut: tokens(usage.output_tokens),
    cost: usage.cost === null ? t("unknown") : dollars(usage.cost),
    time: duration(view),
  };
  return [
    h(
      "dl.spent",
      Object.entries(rows).map(([name, value]) => [h("dt", t(name)), h(`dd.${name}`, value)]),
    ),
    h("p.models", models.join(", ")),
  ];
}

/** Progress over the drafts: a dot for each, and a line for the best so far. */
function plot(entries, shown) {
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
