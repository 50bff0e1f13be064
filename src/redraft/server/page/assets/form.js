// The brief that is being prepared in this tab, with all that goes with it.

import { recall, remember, unsent } from "./store.js";

const UNCORRECTED = {
  corrections: {}, // to the checklist, by an item's key
  added: [], // requirements in plain words
};
const BLANK = {
  ...UNCORRECTED,
  brief: "",
  text: "",
  files: {}, // the one that was last opened in each of those two fields
  sources: [],
  adding: "",
  replaced: null, // the brief before this one, with its corrections
  attempt: null, // the idempotency key of a start that has had no answer
};
const OPTIONS = { recipe: "", model: "", maxRevisions: "", review: false };

export const form = await unsent("form", BLANK);

/** These suit a person more than a brief, so a new tab begins with those that were last chosen. */
export const options = Object.fromEntries(
  Object.entries(OPTIONS).map(([name, usual]) => [name, recall(`form:${name}`, usual)]),
);

export function setOption(name, value) {
  options[name] = value;
  remember(`form:${name}`, value);
}

export function startAfresh(values = {}) {
  Object.assign(form, BLANK, values);
}

/** Corrections go with a brief that is cleared or replaced whole, and come back if that is undone. */
export function setBrief(value, { replacing }) {
  const { brief, corrections, added, replaced } = form;
  if (value === replaced?.brief) Object.assign(form, replaced, { replaced: null });
  else if (brief.trim() && value !== brief && (replacing || !value.trim())) {
    const isCorrected = added.length || Object.keys(corrections).length;
    if (isCorrected) form.replaced = { brief, corrections, added };
    Object.assign(form, UNCORRECTED);
  }
  form.brief = value;
}

/**
 * The file that was opened in a field, as long as the field has most of its text. A correction
 * keeps the file and another text does not, and undoing a replacement brings the file back.
 */
export function fileIn(field) {
  const file = form.files[field];
  if (!file || file.text === form[field]) return file;
  const [before, now] = [file.text, form[field]].map(pairsOfWords);
  return [...before].filter((pair) => now.has(pair)).length > before.size / 2 ? file : null;
}

/** Any two texts share many words, but few pairs. A Chinese character counts as a word. */
function pairsOfWords(text) {
  const words = text.match(/\p{Ideographic}|[^\s\p{Ideographic}]+/gu) ?? [];
  return new Set(words.map((word, index) => `${words[index - 1]} ${word}`));
}

export function isBlank() {
  return !(form.brief.trim() || form.text.trim() || form.sources.length);
}
