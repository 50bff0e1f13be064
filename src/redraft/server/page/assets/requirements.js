// The right margin: how a text stands against its requirements and sources, and an editor's notes.

import { button, h, onlyForScreenReaders } from "./dom.js";
import { t } from "./language.js";
import { marksOf, statusOf } from "./marks.js";

const STATUSES = ["met", "failed", "unverified"];
const FAULTS = ["contradicted", "unsupported"];
const VERDICTS = ["supported", ...FAULTS, "unverified"];

/** `reveal(index)` is called with the number of the marks that the reader wants to see. */
export function marginPanel({ requirements, claims = [], notes = [], repairs = [] }, reveal) {
  const entry = (look, content, index, { marked, title = null }) => {
    const light = (on) => () => marksOf(index).forEach((mark) => mark.classList.toggle("lit", on));
    const [on, off] = [light(true), light(false)];
    return h(
      `li.${look}`,
      { title, onpointerenter: on, onpointerleave: off, onfocusin: on, onfocusout: off },
      marked ? button(content, () => reveal(index), { id: `margin-${index}` }) : h("div", content),
    );
  };
  const requirement = (each, index) =>
    entry(statusOf(each), aboutRequirement(each), index, {
      marked: each.places.length,
      title: each.quote ? t("fromWords", each) : null,
    });
  // The others are many, and are found in the text.
  const claim = (each, n) =>
    FAULTS.includes(each.verdict) &&
    entry(each.verdict, aboutClaim(each), requirements.length + n, { marked: true });
  const note = (each, n) =>
    entry("noted", aboutNote(each), requirements.length + claims.length + n, {
      marked: each.places.length,
    });
  const entries = requirements.map(requirement);
  const failed = entries.filter((each) => each.matches(".failed"));
  const required = [
    h("h2", t("requirements")),
    tally(STATUSES, requirements.map(statusOf)),
    requirements.length === 0 && h("p.quiet", t("noRequirements")),
    h(
      "ul.entries.requirements",
      failed,
      entries.filter((each) => !failed.includes(each)),
    ),
  ];
  const suggested = notes.length > 0 && [
    h("h2", t("editorsNotes")),
    h("p.hint", t("notesHint")),
    h("ul.entries.notes", notes.map(note)),
  ];
  // What there is to act on comes first.
  return [
    claims.length > 0 && [
      h("h2", t("claims")),
      tally(
        VERDICTS,
        claims.map(({ verdict }) => verdict),
      ),
      h("p.hint", t("claimsHint")),
      h("ul.entries.claims", claims.map(claim)),
    ],
    failed.length ? [required, suggested] : [suggested, required],
    repairs.length > 0 && [
      h("h2", t("repairs")),
      h(
        "ul.repairs",
        repairs.map((line) => h("li", line)),
      ),
    ],
  ];
}

function tally(kinds, found) {
  const count = (kind) => found.filter((each) => each === kind).length;
  return h(
    "p.tally",
    kinds.filter(count).map((kind) => h(`span.${kind}`, t(`n_${kind}`, { n: count(kind) }))),
  );
}

function aboutRequirement(requirement) {
  const { description, by, evidence, fix, places, reader, from_feedback } = requirement;
  const status = statusOf(requirement);
  const isQuotation = by === "critic" && places.length > 0;
  const origin = [
    from_feedback ? t("fromFeedback") : reader && t(`reader_${reader}`),
    by === "critic" && t(status === "unverified" ? "notAsked" : "byCritic"),
  ].filter(Boolean);
  return [
    h("span.what", onlyForScreenReaders(`${t(status)}: `), description),
    evidence && h("span.evidence", isQuotation ? h("q", evidence) : evidence),
    fix && h("span.fix", fix),
    origin.length > 0 && h("span.by", origin.join(" · ")),
  ];
}

function aboutClaim({ text, verdict, reason }) {
  return [
    h("span.what", t(`claim_${verdict}`)),
    h("span.evidence", h("q", text)),
    reason && h("span.fix", reason),
  ];
}

function aboutNote({ message, quote, fix }) {
  return [
    h("span.what", message),
    quote && h("span.evidence", h("q", quote)),
    fix && fix !== message && h("span.fix", fix),
  ];
}
