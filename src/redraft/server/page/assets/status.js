// How a run stands, in a word and in a sentence.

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

export function badge(run) {
  const status = statusOfRun(run);
  return h(`span.badge.${status}`, t(status === "passed" && byChecksAlone(run) ? "checksPassed" : status));
}

// A row of the history has no requirements, and so says no more than that the run passed.
function byChecksAlone({ requirements }) {
  return requirements && !requirements.some(({ by, met }) => by === "critic" && met);
}

export function why(run) {
  if (isActive(run)) return t(`why_${run.status}`);
  const isOwnEdit = run.stop_reason === "max_revisions" && run.drafts.at(-1).origin === "person";
  return t(isOwnEdit ? "why_own_edit" : `why_${run.stop_reason}`);
}
