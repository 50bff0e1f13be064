// The first view: the brief, a text to improve, sources, and the checklist beside them.

import { get, post, request } from "./api.js";
import { checklistPanel } from "./checklist.js";
import { button, coalesced, fill, h, refill, textArea } from "./dom.js";
import { acceptingDrops, filePicker, readingWarnings } from "./files.js";
import { fileIn, form, startAfresh } from "./form.js";
import { t } from "./language.js";
import { rememberFile } from "./store.js";

const TYPING_PAUSE = 250;

export async function composeView(signal) {
  const settings = await get("api/settings", {}, signal);
  if (!settings.recipes.includes(form.recipe)) form.recipe = settings.recipes[0];
  if (!settings.models.includes(form.model)) form.model = "";
  const checklist = checklistPanel(form, signal);
  const starter = button("", () => start(checklist), { class: "primary" });

  const nameStarter = () => fill(starter, t(form.text.trim() ? "improve" : "write"));

  function field(name, title, hint, changed) {
    const notes = h("div.file-notes", { role: "status" });
    const showNotes = coalesced(async () => {
      const file = await fileIn(name);
      const tracked = name === "text" && file?.original && h("p.hint", t("keepsWordFile"));
      refill(notes, tracked, file && readingWarnings(file));
    }, TYPING_PAUSE);
    const set = (value) => {
      form[name] = value;
      showNotes();
      changed();
    };
    const attributes = { id: name, value: form[name], placeholder: t(hint) };
    const area = textArea({ ...attributes, oninput: () => set(area.value) }, () => starter);
    const take = (file) => {
      if (area.value.trim() && !confirm(t("replaceTyped"))) return;
      set((area.value = file.text));
      return rememberFile(name, file);
    };
    const optional = name !== "brief" && h("span.quiet", t("optional"));
    const label = h("h2", h("label", { for: name }, t(title)), optional);
    const head = h("div.head", label, filePicker(t("openFile"), take));
    showNotes();
    return { area, take, element: acceptingDrops(h("section", head, notes, area), take) };
  }

  const brief = field("brief", "brief", "briefHint", checklist.update);
  const text = field("text", "ownText", "ownTextHint", nameStarter);
  brief.area.dataset.focus = "";
  nameStarter();
  const view = h(
    "div.compose",
    h("h1", t("composeTitle")),
    h(
      "div.paper",
      brief.element,
      text.element,
      sourcesField(() => starter),
    ),
    h(
      "div.margin",
      checklist.element,
      options(settings, checklist.update),
      h("p.start", starter, h("span.quiet", t("nothingPaid"))),
    ),
  );
  // A document that is dropped anywhere else is most likely the one to improve.
  return acceptingDrops(view, text.take);
}

async function start(checklist) {
  const { brief, checks, drop, conflicts } = await checklist.settled();
  if (conflicts.length) throw new Error(conflicts[0]);
  if (!brief && !form.text.trim()) throw new Error(t("briefMissing"));
  const body = {
    brief,
    checks,
    drop,
    text: form.text.trim() ? form.text : undefined,
    sources: form.sources
      .filter(({ text }) => text.trim())
      .map(({ name, text }) => ({ name, text })),
    recipe: form.recipe,
    model: form.model || undefined,
    max_revisions: form.maxRevisions ? Number(form.maxRevisions) : undefined,
    review: form.review,
  };
  const original = (await fileIn("text"))?.original;
  const run = await post("api/runs", body, { headers: { "Idempotency-Key": keyFor(body) } });
  const id = encodeURIComponent(run.run_id);
  // If this fails the form stays, and starting again finds the same run by its key.
  if (original) await request(`page/runs/${id}/original`, { method: "PUT", body: original });
  await startAfresh();
  location.hash = `#/runs/${id}`;
}

/** The same key for the same request, so that a start whose answer was lost is not paid twice. */
function keyFor(body) {
  form.attempt ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
  let hash = 0;
  for (const character of JSON.stringify(body)) hash = (hash * 31 + character.codePointAt(0)) >>> 0;
  return `${form.attempt}-${hash}`;
}

function sourcesField(starter) {
  const list = h("ul.sources");
  const show = (sources, opened) => {
    form.sources = sources;
    fill(
      list,
      sources.map((source, index) => item(source, index, index === opened)),
    );
  };
  const add = ({ name, text, warnings }) => show([...form.sources, { name, text, warnings }]);
  const paste = () => {
    show([...form.sources, { name: t("pasted"), text: "" }], form.sources.length);
    list.querySelector("[open] textarea").focus();
  };
  const paster = button(t("pasteSource"), paste, { class: "link" });

  function item(source, index, open) {
    const { name, text } = source;
    const oninput = ({ target }) => {
      form.sources = form.sources.with(index, { ...source, text: target.value });
    };
    const remove = () => {
      show(form.sources.toSpliced(index, 1));
      paster.focus();
    };
    const area = textArea({ value: text, "aria-label": name, oninput }, starter);
    return h(
      "li",
      h("details", { open }, h("summary", name), area),
      button(t("remove"), remove, { class: "link", "aria-label": `${t("remove")}: ${name}` }),
      readingWarnings(source),
    );
  }

  show(form.sources);
  const title = h("h2", t("sources"), h("span.quiet", t("optional")));
  const head = h("div.head", title, paster, filePicker(t("addFiles"), add, { multiple: true }));
  return acceptingDrops(h("section", head, list, h("p.hint", t("sourcesHint"))), add);
}

function options({ recipes, models }, changed) {
  const bound = (name, property = "value") => ({
    id: name,
    oninput: ({ target }) => {
      form[name] = target[property];
      changed();
    },
  });
  const row = (control) => [h("label", { for: control.id }, t(control.id)), control];
  const choice = (name, values) =>
    h(
      "select",
      bound(name),
      values.map((each) => h("option", { selected: each === form[name] }, each)),
    );
  const revisions = {
    type: "number",
    min: 0,
    value: form.maxRevisions,
    placeholder: t("asRecipe"),
  };
  const review = h("input", {
    ...bound("review", "checked"),
    type: "checkbox",
    checked: form.review,
  });
  return h(
    "details.options",
    h("summary", t("options")),
    h(
      "div",
      row(choice("recipe", recipes)),
      row(choice("model", models)),
      row(h("input", { ...bound("maxRevisions"), ...revisions })),
      h("label.wide", review, t("waitForMe")),
    ),
  );
}
