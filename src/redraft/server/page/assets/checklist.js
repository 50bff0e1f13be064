// The checklist beside the brief. The server reads the brief; corrections are kept here, by key.

import { post } from "./api.js";
import {
  announce,
  button,
  clearProblems,
  closingOnEscape,
  coalesced,
  fill,
  h,
  reporting,
} from "./dom.js";
import { form, options } from "./form.js";
import { t } from "./language.js";

const TYPING_PAUSE = 250;

export function checklistPanel(signal) {
  const list = h("ul.checklist");
  const remarks = h("div.remarks");
  let latest = { items: [], unread: [], left: [], questions: [], conflicts: [] };
  let editing = null; // the item whose terms are open: its key, and its form
  let turn = Promise.resolve();

  /**
   * Reads the brief with `changes()` to its corrections, which are kept only once the server has
   * answered. Readings take turns. So the list on show is always the one that a run would have.
   */
  function read(changes = () => ({})) {
    const reading = turn.then(async () => {
      const { brief, text, added, corrections } = form;
      const changed = changes();
      const asked = { brief, text, recipe: options.recipe, added, corrections, ...changed };
      const checklist = await post("page/checklist", asked, { signal });
      // Unless the brief was replaced meanwhile, and took its corrections with it.
      if (form.corrections === corrections) Object.assign(form, changed);
      show(checklist);
      return checklist;
    });
    turn = reading.catch(() => {});
    return reading;
  }

  /** `terms` replaces the item's own, null drops the item, and undefined restores it. */
  async function correct(key, terms) {
    const { items } = await read(() => ({ corrections: { ...form.corrections, [key]: terms } }));
    if (editing?.key === key) editing = null;
    show();
    if (items.some((item) => item.key === key)) document.getElementById(`drop-${key}`).focus();
  }

  async function removeLine(line) {
    const own = latest.items.filter(({ added }) => added === line).map(({ key }) => key);
    const others = ([key]) => !own.includes(key);
    const text = form.added[line];
    await read(() => ({
      added: form.added.filter((each) => each !== text),
      corrections: Object.fromEntries(Object.entries(form.corrections).filter(others)),
    }));
    adding.focus();
  }

  function show(checklist = latest) {
    if (checklist.items.length !== latest.items.length) {
      announce(t("checksFound", { n: checklist.items.length }), { shown: false });
    }
    latest = checklist;
    if (!checklist.items.some(({ key }) => key === editing?.key)) editing = null;
    const { items, unread, left, questions, conflicts } = checklist;
    fill(
      list,
      items.map(item),
      left.map((rule) => question(rule, "leftToCritic")),
      questions.map((asked) => question(asked, "askedByRecipe")),
      unread.map((line) =>
        question(form.added[line], "forTheCritic", removal(line, form.added[line])),
      ),
    );
    fill(
      remarks,
      conflicts.map((text) => h("p.warning", text)),
      h("p.quiet", t(remark(checklist))),
    );
  }

  function remark({ items, derives }) {
    if (!derives) return "readsNoChecks";
    if (!form.brief.trim()) return "checklistEmpty";
    return items.length ? "restToCritic" : "noChecks";
  }

  function action(name, about, act, id) {
    return button(t(name), act, { id, class: "link", "aria-label": `${t(name)}: ${about}` });
  }

  function removal(line, about, id = `remove-${line}`) {
    return action("remove", about, () => removeLine(line), id);
  }

  function item(check) {
    const { key, description, quote, reader, dropped, was, added } = check;
    const open = () => {
      editing = {
        key,
        ...termsForm(
          check,
          (terms) => correct(key, terms),
          () => close(key),
        ),
      };
      show();
      list.querySelector("input").select();
      list.querySelector("input").focus();
    };
    const changeable = !dropped && Object.keys(check.terms).length > 0;
    const toggle =
      dropped || was
        ? action("restore", description, () => correct(key, undefined), `drop-${key}`)
        : action("drop", description, () => correct(key, null), `drop-${key}`);
    // A line that was added may have given several items, and goes only with the last of them.
    const isLast = (other) => other === check || other.added !== added || other.dropped;
    const endsLine = added !== null && !dropped && !was && latest.items.every(isLast);
    const origin = t(was ? "changedByYou" : `reader_${added === null ? reader : "person"}`);
    return h(
      dropped ? "li.dropped" : "li",
      h("p.what", description),
      h("p.from", was ? h("s", was) : quote && quote !== description && h("q", quote)),
      h("p.by", origin),
      key === editing?.key
        ? editing.element
        : h(
            "p.actions",
            changeable && action("change", description, open, `change-${key}`),
            endsLine ? removal(added, description, `drop-${key}`) : toggle,
          ),
    );
  }

  function close(key) {
    editing = null;
    show();
    document.getElementById(`change-${key}`).focus();
  }

  function question(text, origin, actions) {
    return h("li.question", h("p.what", text), h("p.by", t(origin)), h("p.actions", actions));
  }

  const adding = h("input", {
    id: "adding",
    "aria-label": t("addRequirement"),
    placeholder: t("addRequirement"),
    autocomplete: "off",
    value: form.adding,
    oninput: () => (form.adding = adding.value),
  });

  async function addTyped() {
    const line = adding.value.trim();
    adding.value = form.adding = "";
    try {
      if (line) await read(() => ({ added: [...new Set([...form.added, line])] }));
    } catch (error) {
      adding.value = form.adding ||= line;
      throw error;
    }
  }

  /** The checklist to start with: what is still being typed in it counts too. */
  async function settled() {
    await editing?.submit();
    await addTyped();
    return read();
  }

  const element = h(
    "section",
    { "aria-labelledby": "checklist-title" },
    h("h2", { id: "checklist-title" }, t("checklist")),
    list,
    remarks,
    h("form.inline", { onsubmit: submitting(addTyped) }, adding, h("button", t("add"))),
  );
  const readSoon = coalesced(read, TYPING_PAUSE);
  reporting(read);
  return { element, settled, update: () => reporting(readSoon) };
}

function termsForm({ terms }, save, cancel) {
  const limits = ["min", "max"].filter((name) => name in terms);
  const number = (name) =>
    h("input", { id: name, name, type: "number", min: 0, value: terms[name] });
  const wording = (value, n) => h("input", { id: `of-${n}`, name: "of", value });
  const submit = () => {
    const given = new FormData(element);
    const limit = (name) => (given.get(name) ? Number(given.get(name)) : null);
    const of = given.getAll("of").filter((value) => value.trim());
    return save({ min: limit("min"), max: limit("max"), of });
  };
  const element = h(
    "form.terms",
    { novalidate: true, onsubmit: submitting(submit) }, // the browser would complain in its own language
    terms.of?.map((value, n) => h("label.wide", t("wording"), wording(value, n))),
    limits.map((name) => h("label", t(name), number(name))),
    h("p.wide", h("button", t("replace")), button(t("cancel"), cancel, { class: "link" })),
  );
  return { element: closingOnEscape(element, cancel), submit };
}

function submitting(action) {
  return (event) => {
    event.preventDefault();
    clearProblems();
    reporting(action);
  };
}
