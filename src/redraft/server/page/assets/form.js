// The brief that is being prepared, with all that goes with it. It outlives a reload.

import { recallFile, remembered, rememberFile } from "./store.js";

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
export async function startAfresh(values = {}, textFile = null) {
  Object.assign(form, BLANK, values);
  await Promise.all([rememberFile("brief", null), rememberFile("text", textFile)]);
}

/**
 * The file that was opened in a field, as long as the field has most of its text. A correction
 * keeps the file and another text does not, and undoing a replacement brings the file back.
 */
export async function fileIn(field) {
  const file = await recallFile(field);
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
