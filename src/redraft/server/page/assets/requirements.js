// The right margin: how a text stands against each requirement, tied to the marks in the text.

import { button, h, onlyForScreenReaders } from "./dom.js";
import { t } from "./language.js";

const statusOf = ({ met }) => ({ true: "met", false: "failed", null: "unverified" })[met];
const marksOf = (index) => [...document.querySelectorAll(`mark[data-for~="${index}"]`)];

/** `reveal(index)` is called for a requirement whose places the reader wants to see. */
export function requirementsPanel({ requirements, notes = [], repairs = [] }, reveal) {
  const count = (status) => requirements.filter((each) => statusOf(each) === status).length;
  const tally = ["met", "failed", "unverified"].filter(count);
  const prose = (title, lines) =>
    lines.length > 0 && [
      h("h2", t(title)),
      h(
        "ul.notes",
        lines.map((line) => h("li", line)),
      ),
    ];
  return [
    h("h2", t("requirements")),
    h(
      "p.tally",
      tally.map((status) => h(`span.${status}`, t(`n_${status}`, { n: count(status) }))),
    ),
    requirements.length === 0 && h("p.quiet", t("noRequirements")),
    h(
      "ul.requirements",
      requirements.map((each, index) => item(each, index, reveal)),
    ),
    prose("criticNotes", notes),
    prose("repairs", repairs),
  ];
}

function item(requirement, index, reveal) {
  const { description, by, evidence, fix, quote, places } = requirement;
  const status = statusOf(requirement);
  const isQuotation = by === "critic" && places.length > 0;
  const content = [
    h("span.what", onlyForScreenReaders(`${t(status)}: `), description),
    evidence && h("span.evidence", isQuotation ? h("q", evidence) : evidence),
    fix && h("span.fix", fix),
    by === "critic" && h("span.by", t(status === "unverified" ? "notAsked" : "byCritic")),
  ];
  const light = (on) => () => marksOf(index).forEach((mark) => mark.classList.toggle("lit", on));
  return h(
    `li.${status}`,
    {
      title: quote ? t("fromBrief", { quote }) : null,
      onpointerenter: light(true),
      onpointerleave: light(false),
      onfocusin: light(true),
      onfocusout: light(false),
    },
    places.length
      ? button(content, () => reveal(index), { id: `requirement-${index}` })
      : h("div", content),
  );
}

/** Colours the marks that the server put in a text, and leads from each to its requirement. */
export function explainMarks(text, requirements) {
  for (const mark of text.querySelectorAll("mark")) {
    const indexes = mark.dataset.for.split(" ");
    const failed = indexes.filter((index) => requirements[index].met === false);
    const about = failed.length ? failed : indexes;
    mark.className = failed.length ? "failed" : "met";
    mark.title = about.map((index) => requirements[index].description).join("\n");
    mark.onclick = () => {
      if (!getSelection().isCollapsed) return;
      document.getElementById(`requirement-${about[0]}`)?.focus({ focusVisible: true });
    };
  }
}

export function scrollToMarks(index) {
  const marks = marksOf(index);
  marks.forEach((mark) => mark.classList.add("lit"));
  marks[0]?.scrollIntoView({ block: "center" });
}
