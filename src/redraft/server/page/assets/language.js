// The page's language, and its words, numbers and dates in that language.

import { PHRASES } from "./phrases.js";
import { recall, remember } from "./store.js";

export let language = recall("language", navigator.language.startsWith("zh") ? "zh" : "en");

export function switchLanguage() {
  language = language === "en" ? "zh" : "en";
  remember("language", language);
}

/** The phrase with its `{blanks}` filled in. `{s}` makes a plural unless `n` is 1. */
export function t(key, values = {}) {
  const phrase = PHRASES[key]?.[language === "en" ? 0 : 1] ?? key;
  return phrase.replace(/\{(\w+)\}/g, (_, name) => {
    if (name === "s") return values.n === 1 ? "" : "s";
    return typeof values[name] === "number" ? number(values[name]) : values[name];
  });
}

export function number(value) {
  return value.toLocaleString(language);
}

export function dollars(cost) {
  if (cost > 0 && cost < 0.0001) return "< $0.0001";
  return `$${cost.toFixed(cost > 0 && cost < 1 ? 4 : 2)}`;
}

export function dateAndTime(iso) {
  return new Date(iso).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}
