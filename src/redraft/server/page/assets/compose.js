// The first view: the brief, a text to improve, sources, and the checklist beside them.

import { get, post, request } from "./api.js";
import { checklistPanel } from "./checklist.js";
import { button, fill, h } from "./dom.js";
import { acceptingDrops, allRead } from "./files.js";
import { fileIn, form, options, setBrief, setOption, startAfresh } from "./form.js";
import { sourcesField, textField } from "./inputs.js";
import { t } from "./language.js";
import { randomId } from "./store.js";

export async function composeView(signal) {
  const settings = await get("api/settings", {}, signal);
  await allRead(); // any that were begun before the reader left this view
  if (!settings.recipes.includes(options.recipe)) options.recipe = settings.recipes[0];
  if (!settings.models.includes(options.model)) options.model = "";
  const checklist = checklistPanel(signal);
  const starter = button("", () => start(checklist), { class: "primary" });
  const nameStarter = () => fill(starter, t(form.text.trim() ? "improve" : "write"));
  const briefChanged = (value, how) => {
    setBrief(value, how);
    checklist.update();
  };
  const textChanged = (value) => {
    form.text = value;
    nameStarter();
    checklist.update();
  };
  const brief = textField("brief", "brief", "briefHint", briefChanged, () => starter);
  const text = textField("text", "ownText", "ownTextHint", textChanged, () => starter);
  const sources = sourcesField(() => starter);
  brief.area.dataset.focus = "";
  nameStarter();

  // A field holds one document, so several at once are sources.
  const into = (field) => (files) => (files.length > 1 ? sources : field).reader.read(files);
  for (const field of [brief, text]) acceptingDrops(field.element, into(field));
  // A document that is dropped anywhere else is most likely the one to improve.
  acceptingDrops(document, into(text), { shown: text.element, signal });
  return h(
    "div.compose",
    h("h1", t("composeTitle")),
    h("div.paper", brief.element, text.element, sources.element),
    h(
      "div.margin",
      checklist.element,
      optionsPanel(settings, checklist.update),
      h("p.start", starter, h("span.quiet", t("nothingPaid"))),
    ),
  );
}

async function start(checklist) {
  if (!(await allRead())) return; // the file's problem is on show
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
      .map(({ name, text, pages }) => ({ name, text, pages: pages?.length ? pages : undefined })),
    recipe: options.recipe,
    model: options.model || undefined,
    max_revisions: options.maxRevisions ? Number(options.maxRevisions) : undefined,
    review: options.review,
  };
  const original = fileIn("text")?.original;
  const run = await post("api/runs", body, { headers: { "Idempotency-Key": keyFor(body) } });
  const id = encodeURIComponent(run.run_id);
  // If this fails the form stays, and starting again finds the same run by its key.
  if (original) await request(`page/runs/${id}/original`, { method: "PUT", body: original });
  startAfresh();
  location.hash = `#/runs/${id}`;
}

/** The same key for the same request, so that a start whose answer was lost is not paid twice. */
function keyFor(body) {
  form.attempt ??= randomId();
  let hash = 0;
  for (const character of JSON.stringify(body)) hash = (hash * 31 + character.codePointAt(0)) >>> 0;
  return `${form.attempt}-${hash}`;
}

function optionsPanel({ recipes, models }, changed) {
  const bound = (name, property = "value") => ({
    id: name,
    oninput: ({ target }) => {
      setOption(name, target[property]);
      changed();
    },
  });
  const row = (control) => [h("label", { for: control.id }, t(control.id)), control];
  const choice = (name, values) =>
    h(
      "select",
      bound(name),
      values.map((each) => h("option", { selected: each === options[name] }, each)),
    );
  const revisions = {
    type: "number",
    min: 0,
    value: options.maxRevisions,
    placeholder: t("asRecipe"),
  };
  const review = h("input", {
    ...bound("review", "checked"),
    type: "checkbox",
    checked: options.review,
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
