// The checklist beside the brief. The server reads the brief; corrections are kept here, by key.

import { post } from "./api.js";
import { announce, button, coalesced, fill, h, reporting } from "./dom.js";
import { t } from "./language.js";

const TYPING_PAUSE = 250;

export function checklistPanel(form, signal) {
  const list = h("ul.checklist");
  const remarks = h("div.remarks");
  let latest = { items: [], unread: [], conflicts: [] };
  let editing = null; // the key of the item whose terms are open

  const read = (corrections = form.corrections) => {
    const { brief, recipe, added } = form;
    return post("page/checklist", { brief, recipe, added, corrections }, { signal });
  };
  const refresh = coalesced(async () => show(await read()));
  const refreshSoon = coalesced(refresh, TYPING_PAUSE);

  /** `terms` replaces the item's own, null drops the item, and undefined restores it. */
  async function correct(key, terms) {
    if (terms) await read({ [key]: terms }); // terms that the server refuses are not kept
    form.corrections = { ...form.corrections, [key]: terms };
    editing = null;
    await refresh();
    document.getElementById(`drop-${key}`)?.focus();
  }

  async function setAdded(lines) {
    form.added = lines;
    adding.focus();
    await refresh();
  }

  function show(checklist = latest) {
    if (checklist.items.length !== latest.items.length) {
      announce(t("checksFound", { n: checklist.items.length }), { shown: false });
    }
    latest = checklist;
    const { items, unread, conflicts } = checklist;
    fill(list, items.map(item), unread.map(question));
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

  function removal(line, about) {
    return action("remove", about, () => setAdded(form.added.filter((_, n) => n !== line)));
  }

  function item(check) {
    const { key, description, quote, dropped, was, added } = check;
    const open = () => {
      editing = key;
      show();
      list.querySelector("input").focus();
    };
    const changeable = !dropped && Object.keys(check.terms).length > 0;
    const toggle =
      dropped || was
        ? action("restore", description, () => correct(key, undefined), `drop-${key}`)
        : action("drop", description, () => correct(key, null), `drop-${key}`);
    return h(
      dropped ? "li.dropped" : "li",
      h("p.what", description),
      h("p.from", was ? h("s", was) : quote !== description && h("q", quote)),
      key === editing
        ? termsForm(
            check,
            (terms) => correct(key, terms),
            () => close(key),
          )
        : h(
            "p.actions",
            changeable && action("change", description, open, `change-${key}`),
            added === null ? toggle : removal(added, description),
          ),
    );
  }

  function close(key) {
    editing = null;
    show();
    document.getElementById(`change-${key}`).focus();
  }

  function question(line) {
    const text = form.added[line];
    const about = [h("p.what", text), h("p.from", t("forTheCritic"))];
    return h("li.question", about, h("p.actions", removal(line, text)));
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
    if (line) await setAdded([...form.added, line]);
  }

  const element = h(
    "section",
    { "aria-labelledby": "checklist-title" },
    h("h2", { id: "checklist-title" }, t("checklist")),
    list,
    remarks,
    h("form.inline", { onsubmit: submitting(addTyped) }, adding, h("button", t("add"))),
  );
  reporting(refresh);
  return {
    element,
    update: () => reporting(refreshSoon),
    settled: () => addTyped().then(() => read()),
  };
}

function termsForm({ terms }, save, cancel) {
  const limits = ["min", "max"].filter((name) => name in terms);
  const number = (name) => h("input", { name, type: "number", min: 0, value: terms[name] });
  const form = h(
    "form.terms",
    terms.of?.map((value) => h("label.wide", t("wording"), h("input", { name: "of", value }))),
    limits.map((name) => h("label", t(name), number(name))),
    h("p.wide", h("button", t("replace")), button(t("cancel"), cancel, { class: "link" })),
  );
  form.onkeydown = (event) => event.key === "Escape" && cancel();
  form.onsubmit = submitting(() => {
    const given = new FormData(form);
    const limit = (name) => (given.get(name) ? Number(given.get(name)) : null);
    return save({ min: limit("min"), max: limit("max"), of: given.getAll("of").filter(Boolean) });
  });
  return form;
}

function submitting(action) {
  return (event) => {
    event.preventDefault();
    reporting(action);
  };
}
