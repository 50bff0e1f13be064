// The marks that the server put in a text. They are numbered through its requirements, its claims
// and its notes, and each leads to what it stands for.

import { button, closingOnEscape, h } from "./dom.js";
import { t } from "./language.js";

export const statusOf = ({ met }) => ({ true: "met", false: "failed", null: "unverified" })[met];
export const marksOf = (index, within = document) => [
  ...within.querySelectorAll(`mark[data-for~="${index}"]`),
];

// Where marks overlap, the first of these is what shows.
const LOOKS = ["contradicted", "unsupported", "failed", "noted", "unverified", "met", "supported"];
const NEAREST = ["unsupported", "unverified"]; // their passages prove nothing

export function explainMarks(prose, { requirements, claims, notes }) {
  const meanings = [
    ...requirements.map((each) => ({ look: statusOf(each), title: each.description })),
    ...claims.map((claim) => ({ look: claim.verdict, title: t(`claim_${claim.verdict}`), claim })),
    ...notes.map((note) => ({ look: "noted", title: note.message })),
  ].map((meaning, index) => ({ ...meaning, index, marks: [] }));
  for (const mark of prose.querySelectorAll("mark")) {
    const about = mark.dataset.for.split(" ").map((index) => meanings[index]);
    about.sort((a, b) => LOOKS.indexOf(a.look) - LOOKS.indexOf(b.look));
    about.forEach(({ marks }) => marks.push(mark));
    mark.className = about[0].look;
    mark.title = about.map(({ title }) => title).join("\n");
    mark.onclick = () => {
      if (!getSelection().isCollapsed) return;
      const cited = about.find(({ claim }) => claim);
      if (cited) showSources(cited.index, cited.claim);
      else document.getElementById(`margin-${about[0].index}`)?.focus({ focusVisible: true });
    };
  }
  for (const { claim, index, title, marks } of meanings) {
    if (!claim || !marks.length) continue;
    marks.at(-1).dataset.verdict = claim.verdict; // for the sign that follows it
    const label = `${title}: ${claim.text}`;
    Object.assign(marks[0], { tabIndex: 0, role: "button", ariaLabel: label });
    marks[0].addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      showSources(index, claim);
    });
  }
}

export function scrollToMarks(index) {
  const marks = marksOf(index);
  marks.forEach((mark) => mark.classList.add("lit"));
  marks[0]?.scrollIntoView({ block: "center" });
}

/** A card beside the claim's sentence or, on a narrow screen, under its paragraph. */
export function showSources(index, { verdict, reason, passages }) {
  hideSources();
  const marks = marksOf(index);
  if (!marks.length) return;
  const close = () => {
    hideSources();
    marks[0].focus();
  };
  const passage = ({ source, page, before, quote, after }) =>
    h(
      "figure",
      h("blockquote", { dir: "auto" }, before, h("strong", quote), after),
      h("figcaption", page ? t("onPage", { source, page: String(page) }) : source),
    );
  const card = h(
    `aside.citation.${verdict}`,
    { tabindex: -1, "aria-label": t("sourcePassage") },
    h("p.verdict", t(`claim_${verdict}`), button("×", close, { "aria-label": t("dismiss") })),
    reason && h("p", reason),
    passages.length > 0 && NEAREST.includes(verdict) && h("p.quiet", t("nearestPassage")),
    passages.map(passage),
    !passages.length && !reason && h("p.quiet", t("noPassage")),
  );
  marks.forEach((mark) => mark.classList.add("open"));
  marks[0].closest(".prose > *").after(closingOnEscape(card, close));
  const top = (element) => element.getBoundingClientRect().top;
  card.style.top = `${top(marks[0]) - top(card.closest(".paper"))}px`;
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function hideSources() {
  document.querySelector(".citation")?.remove();
  document.querySelectorAll("mark.open").forEach((mark) => mark.classList.remove("open"));
}

// Before the click is handled, since that may open another card.
addEventListener("click", ({ target }) => target.closest(".citation") || hideSources(), {
  capture: true,
});
