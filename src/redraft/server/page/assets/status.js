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
  return h(`span.badge.${statusOfRun(run)}`, t(statusOfRun(run)));
}

export function why(run) {
  if (isActive(run)) return t(`why_${run.status}`);
  if (run.stop_reason === "passed" && !run.requirements.some(({ by, met }) => by === "critic" && met)) {
    return t("why_checks_alone");
  }
  const isOwnEdit = run.stop_reason === "max_revisions" && run.drafts.at(-1).origin === "person";
  return t(isOwnEdit ? "why_own_edit" : `why_${run.stop_reason}`);
}
