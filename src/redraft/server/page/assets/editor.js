// Editing a draft by hand. What is typed is remembered until it is saved or discarded.

import { textArea } from "./dom.js";
import { t } from "./words.js";

/** `saved.edit` holds the text while it differs from `draft`'s, and null otherwise. */
export function editor(saved, start, draft, onEdit) {
  const keep = () => (saved.edit = area.value === draft().text ? null : area.value);
  const attributes = { id: "editor", class: "prose", "aria-label": t("yourEdit") };
  const saveButton = () => document.getElementById("save");
  const area = textArea({ ...attributes, value: saved.edit ?? start }, saveButton);
  area.addEventListener("input", keep);
  area.addEventListener("input", onEdit);
  keep();
  return area;
}

export function focusEditor() {
  document.getElementById("editor")?.focus({ preventScroll: true });
}

/** `place` counts code points, as Python does, while a selection counts UTF-16 units. */
export function selectInEditor(text, place) {
  const area = document.getElementById("editor");
  area.setSelectionRange(...place.map((points) => [...text].slice(0, points).join("").length));
  area.focus();
}
