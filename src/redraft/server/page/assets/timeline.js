// The left margin: every draft with its fate, the plot, and what was spent.

import { button, h } from "./dom.js";
import { plot } from "./plot.js";
import { dollars, number, t } from "./words.js";

export function timelinePanel(timeline, shown, show) {
  const { entries, best, feedback } = timeline;
  const item = (entry, index) => {
    const fate = { true: "kept", false: "rejected", null: "undecided" }[entry.kept];
    const content = [
      h("span.name", t("draftNumber", { n: index }), h("span.origin", t(`by_${entry.origin}`))),
      h("span.fate", t(index === best ? "best" : fate)),
      entry.reason && h("span.reason", entry.reason),
      h("span.figures", figures(entry).join(" · ")),
    ];
    const attributes = { id: `draft-${index}`, "aria-current": index === shown };
    const choice = button(content, () => show(index), attributes);
    return [entry.feedback.map(said), h(`li.${fate}`, choice)];
  };
  return [
    h("h2", t("drafts")),
    entries.length
      ? h("ol.timeline", entries.map(item), feedback.map(said))
      : h("p.quiet", t("noDrafts")),
    plot(entries, shown),
    spending(timeline),
  ];
}

function said(text) {
  return h("li.said", h("span.origin", t("yourFeedback")), h("q", text));
}

function figures({ met, of, score, usage }) {
  const tokens = usage.estimated ? 0 : usage.input_tokens + usage.output_tokens;
  return [
    score === null ? of > 0 && t("metOf", { met, of }) : t("score", { score }),
    tokens > 0 && t("tokenCount", { n: tokens }),
    usage.cost > 0 && dollars(usage.cost),
  ].filter(Boolean);
}

function spending({ usage, seconds, models }) {
  const tokens = (count) => (usage.estimated ? t("unknown") : number(count));
  const rows = {
    calls: number(usage.calls),
    tokensIn: tokens(usage.input_tokens),
    tokensOut: tokens(usage.output_tokens),
    cost: usage.cost === null ? t("unknown") : dollars(usage.cost),
    time: t("seconds", { n: Math.round(seconds * 10) / 10 }),
  };
  return [
    h(
      "dl.spent",
      Object.entries(rows).map(([name, value]) => [h("dt", t(name)), h("dd", value)]),
    ),
    h("p.models", models.join(", ")),
  ];
}
