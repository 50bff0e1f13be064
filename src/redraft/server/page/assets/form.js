// The brief that is being prepared, with all that goes with it. It outlives a reload.

import { remembered } from "./store.js";

const BLANK = {
  brief: "",
  text: "",
  sources: [],
  corrections: {}, // to the checklist, by an item's key
  added: [], // requirements in plain words
  adding: "",
  attempt: null, // the idempotency key of a start that has had no answer
};
const OPTIONS = { recipe: "", model: "", maxRevisions: "", review: false };

export const form = remembered("form", { ...BLANK, ...OPTIONS });

/** The options stay as they are, since they suit a person more than a brief. */
export function startAfresh(values = {}) {
  Object.assign(form, BLANK, values);
}

export function isBlank() {
  return !(form.brief.trim() || form.text.trim() || form.sources.length);
}
