// The fields of the first view: the brief, a text to improve, and sources.

import { button, coalesced, fill, h, refill, textArea } from "./dom.js";
import { acceptingDrops, Reader, readingWarnings } from "./files.js";
import { fileIn, form } from "./form.js";
import { t } from "./language.js";

const TYPING_PAUSE = 250;
// Laying out more than this freezes a browser, above all when it is on one line.
const [LONGEST_TEXT, LONGEST_SOURCE, OPENING] = [400_000, 50_000, 1000];

/** `set(value, {replacing})` stores the field's text, and `starter()` is the start button. */
export function textField(name, title, hint, set, starter) {
  const notes = h("div.file-notes", { role: "status" });
  let undone = null; // what the field held before a file replaced it
  let replacing = false;

  const showNotes = coalesced(() => {
    const file = fileIn(name);
    const link = (label, act) => button(t(label), act, { class: "link" });
    refill(
      notes,
      undone && h("p.hint", t("replacedBy", form.files[name]), " ", link("undo", undo)),
      area.readOnly &&
        h(
          "p.hint",
          tooLong(form[name]),
          " ",
          link("remove", () => replace("")),
        ),
      name === "text" && file?.original && h("p.hint", t("keepsWordFile")),
      file && readingWarnings(file),
    );
  }, TYPING_PAUSE);

  function replace(value, before = null) {
    undone = before;
    set(value, { replacing: true });
    showIn(area, value, LONGEST_TEXT);
    showNotes();
  }

  function undo() {
    form.files = { ...form.files, [name]: undone.file };
    replace(undone.text);
    area.focus();
  }

  const reader = new Reader((file) => {
    const before = form[name].trim() ? { text: form[name], file: form.files[name] } : null;
    if (before && !confirm(t("replaceTyped"))) return;
    form.files = { ...form.files, [name]: file };
    replace(file.text, before);
  });
  const onbeforeinput = () =>
    (replacing = area.selectionEnd - area.selectionStart === area.textLength);
  const oninput = () => {
    undone = null;
    set(area.value, { replacing });
    showNotes();
  };
  const area = textArea({ id: name, placeholder: t(hint), onbeforeinput, oninput }, starter);
  takingLongPastes(area, LONGEST_TEXT, replace);
  showIn(area, form[name], LONGEST_TEXT);
  showNotes();
  const optional = name !== "brief" && h("span.quiet", t("optional"));
  const label = h("h2", h("label", { for: name }, t(title)), optional);
  const head = h("div.head", label, reader.picker(t("openFile")));
  return { area, reader, element: h("section", head, reader.progress, notes, area) };
}

export function sourcesField(starter) {
  const list = h("ul.sources");
  const show = (sources, opened) => {
    form.sources = sources;
    fill(
      list,
      sources.map((source, index) => item(source, index, index === opened)),
    );
  };
  const reader = new Reader(({ name, text, pages, warnings }) => {
    form.sources = [...form.sources, { name, text, pages, warnings }];
    list.append(item(form.sources.at(-1), form.sources.length - 1, false));
  });
  const paste = () => {
    show([...form.sources, { name: t("pasted"), text: "" }], form.sources.length);
    list.querySelector("[open] textarea").focus();
  };
  const paster = button(t("pasteSource"), paste, { class: "link" });

  function item(source, index, open) {
    const { name, text } = source;
    // Once a PDF's text is edited, its pages no longer start where they did.
    const withText = (text) => form.sources.with(index, { ...source, text, pages: [] });
    const oninput = () => (form.sources = withText(area.value));
    const remove = () => {
      show(form.sources.toSpliced(index, 1));
      paster.focus();
    };
    const area = textArea({ "aria-label": name, oninput }, starter);
    takingLongPastes(area, LONGEST_SOURCE, (whole) => show(withText(whole), index));
    showIn(area, text, LONGEST_SOURCE);
    const cut = area.readOnly && h("p.hint", tooLong(text));
    return h(
      "li",
      h("details", { open }, h("summary", name), cut, area),
      button(t("remove"), remove, { class: "link", "aria-label": `${t("remove")}: ${name}` }),
      readingWarnings(source),
    );
  }

  show(form.sources);
  const title = h("h2", t("sources"), h("span.quiet", t("optional")));
  const head = h("div.head", title, paster, reader.picker(t("addFiles"), { multiple: true }));
  const element = h("section", head, list, reader.progress, h("p.hint", t("sourcesHint")));
  return { reader, element: acceptingDrops(element, (files) => reader.read(files)) };
}

function showIn(area, text, longest) {
  area.readOnly = text.length > longest;
  area.value = area.readOnly ? `${text.slice(0, OPENING).toWellFormed()}…` : text;
}

function tooLong(text) {
  return t("tooLongToEdit", { n: text.length });
}

/** `take` gets the text that a paste would make, where that is too long to show. */
function takingLongPastes(area, longest, take) {
  area.addEventListener("paste", (event) => {
    const { value, selectionStart, selectionEnd } = area;
    const pasted = event.clipboardData.getData("text/plain");
    const whole = value.slice(0, selectionStart) + pasted + value.slice(selectionEnd);
    if (area.readOnly || whole.length <= longest) return;
    event.preventDefault();
    take(whole);
  });
}
