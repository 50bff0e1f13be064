// How a piece of work stands, in a word and in a sentence.

import { h } from "./dom.js";
import { t } from "./language.js";

const NAMED = ["needs_input", "accepted", "cancelled", "unverified"];

export function isActive({ status }) {
  return status === "queued" || status === "running";
}

export function statusOfRun(run) {
  if (isActive(run)) return run.status;
  if (run.passed) return "passed";
  return NAMED.includes(run.stop_reason) ? run.stop_reason : "notPassed";
}

/** A pass is worded by its `headline`, which says how much of it was verified. */
export function badge(run, headline) {
  const status = statusOfRun(run);
  if (status !== "passed") return h(`span.badge.${status}`, t(status));
  return h(headline === t("passed") ? "span.badge.passed" : "span.badge.inPart", headline);
}

export function why(run, { entries, best }) {
  if (isActive(run)) return t(`why_${run.status}`);
  const { stop_reason, requirements } = run;
  if (stop_reason === "passed" && !requirements.some(({ by, met }) => by === "critic" && met)) {
    return t("why_checks_alone");
  }
  const isOwn = ["person", "chosen"].includes(entries[best]?.origin);
  if (stop_reason === "max_revisions" && isOwn) {
    return t(entries[best].failed ? "why_own_edit" : "why_own_edit_unverified");
  }
  if (stop_reason === "budget" && best === null) return t("why_budget_too_small");
  return t(`why_${stop_reason}`, { n: best });
}
