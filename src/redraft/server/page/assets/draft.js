// The middle of a run's view: a draft, its changes, or an editor. Its margin measures what it shows.

import { get, post } from "./api.js";
import { changesView } from "./changes.js";
import { button, coalesced, fill, h, refill, reporting, textArea } from "./dom.js";
import { explainMarks, requirementsPanel, scrollToMarks } from "./requirements.js";
import { isActive } from "./status.js";
import { t } from "./language.js";

const MODES = ["text", "changes", "edit"];
const TYPING_PAUSE = 250;

export class DraftPanel {
  content = null; // the text on show, measured: a draft, or what the reader has made of it
  #draft = null;
  #tabs = h("div.tabs", { role: "group", "aria-label": t("view") });
  #caption = h("span.caption");
  #body = h("div.body");
  #foot = h("div.foot");
  #built = null; // what the body shows, so that an update leaves a selection or a cursor alone
  #ownText = () => null; // the reader's text, where it is not the draft's

  constructor(view) {
    this.view = view;
    this.element = h(
      "article.paper",
      h("div.bar", this.#tabs, this.#caption),
      this.#body,
      this.#foot,
    );
    this.margin = h("section.verdicts", { "aria-label": t("requirements") });
  }

  get #isLive() {
    const { run, saved, live } = this.view;
    return isActive(run) && saved.chosen === null && saved.mode === "text" && live.isWriting;
  }

  show = coalesced(async () => {
    const { shown, page, signal } = this.view;
    const draft = shown !== null && (await get(`${page}/drafts/${shown}`, {}, signal));
    this.#draft = draft ? { ...draft, number: shown } : null;
    await this.#draw();
  });

  async #draw() {
    const { mode } = this.view.saved;
    this.#showTabs();
    if (this.#isLive) this.showLive();
    else if (!this.#draft) this.#build("blank", () => h("p.quiet", t("noDrafts")));
    else if (mode === "edit") this.#showEditor();
    else if (mode === "changes") await this.#showChanges(this.#draft.number);
    else this.#showText();
    await this.#measure();
  }

  /** `content`, with whatever was typed since it was last measured. */
  async current() {
    if ((this.#ownText() ?? this.#draft.text) !== this.content.text) await this.#measure();
    return this.content;
  }

  showLive() {
    if (!this.#isLive) return;
    this.#build("live", () => h("div.prose.plain.live", { dir: "auto", "aria-busy": true }));
    fill(this.#body.firstChild, this.view.live.nodes());
    fill(this.#caption);
  }

  #build(key, make, ownText = () => null) {
    if (this.#built === key) return;
    [this.#built, this.#ownText] = [key, ownText];
    fill(this.#body, make());
  }

  #showText() {
    const { number, html, requirements } = this.#draft;
    this.#build(JSON.stringify([number, html, requirements]), () => {
      const prose = h("div.prose", { dir: "auto" });
      prose.innerHTML = html; // the one place where HTML is taken: the server has sanitised it
      explainMarks(prose, requirements);
      return prose;
    });
  }

  async #showChanges(shown) {
    const { saved, timeline, page, signal } = this.view;
    const base = saved.base ?? timeline.entries[shown].base;
    if (base === null) return this.#build("first", () => h("p.quiet", t("nothingEarlier")));
    const pair = `${base}-${shown}`;
    if (this.#built === pair) return;
    const pieces = await get(`${page}/drafts/${shown}/changes`, { base }, signal);
    if (saved.mode !== "changes" || shown !== this.#draft.number) return; // the reader has moved on
    const changes = changesView(pieces, saved.rejected[pair], (rejected) => {
      saved.rejected = { ...saved.rejected, [pair]: rejected };
      reporting(this.#measureSoon);
    });
    const tools = h("p.tools", this.#basePicker(shown, base), changes.tools);
    this.#build(pair, () => [tools, changes.body], changes.text);
  }

  #basePicker(shown, base) {
    const { saved, timeline } = this.view;
    const onchange = ({ target }) => {
      saved.base = Number(target.value);
      reporting(this.show);
    };
    const option = (_, n) =>
      n !== shown && h("option", { value: n, selected: n === base }, t("draftNumber", { n }));
    const picker = h("select", { id: "base", onchange }, timeline.entries.map(option));
    return h("label", t("comparedWith"), picker);
  }

  #showEditor() {
    if (this.#built === "edit") return;
    // It starts from what was on show, which may have had some of its changes rejected.
    const start = this.#ownText() ?? this.#draft.text;
    const onEdit = () => reporting(this.#measureSoon);
    const area = editor(this.view.saved, start, () => this.#draft, onEdit);
    this.#build(
      "edit",
      () => area,
      () => area.value,
    );
  }

  #showTabs() {
    const { saved } = this.view;
    const tabs = MODES.map((mode) => {
      const unsaved = mode === "edit" && saved.edit !== null && h("span.unsaved", t("unsaved"));
      const state = {
        id: `mode-${mode}`,
        "aria-pressed": mode === saved.mode,
        disabled: !this.#draft,
      };
      return button([t(`mode_${mode}`), unsaved], () => this.#open(mode), state);
    });
    refill(this.#tabs, tabs);
  }

  async #open(mode) {
    const { saved, shown, run } = this.view;
    if (this.#draft.number !== shown) await this.show();
    if (mode === "edit" && isActive(run)) saved.chosen = shown; // or the next draft would replace it
    saved.mode = mode;
    const drawn = this.#draw();
    focusEditor(); // at once, since typing may begin at once
    await drawn;
  }

  #measure = coalesced(async () => {
    const { page, timeline, signal } = this.view;
    const text = this.#ownText();
    const isOwn = text !== null && text !== this.#draft.text;
    this.content = isOwn ? await post(`${page}/measure`, { text }, { signal }) : this.#draft;
    const panel = requirementsPanel(this.content ?? timeline, (index) => this.#reveal(index));
    refill(this.margin, panel);
    this.#showTabs();
    this.#describe(isOwn);
  });

  #measureSoon = coalesced(this.#measure, TYPING_PAUSE);

  #describe(isOwn) {
    const hasText = this.content !== null && !this.#isLive;
    const { chinese, words, number } = this.content ?? {};
    const name = isOwn ? t("yourEdit") : t("draftNumber", { n: number });
    const length = t(chinese ? "characters" : "words", { n: words });
    fill(this.#caption, hasText && `${name} · ${length}`);
    refill(this.#foot, hasText && this.#offers(isOwn));
    this.#body.lang = chinese ? "zh-Hans" : "";
  }

  #offers(isOwn) {
    const { view } = this;
    const { run, saved, timeline } = view;
    const isEditing = () => saved.mode === "edit";
    if (isActive(run)) {
      const follow = saved.chosen !== null && button(t("backToLive"), () => view.choose(null));
      return [follow, isOwn && h("span.quiet", t("stopFirst"))];
    }
    if (!isOwn && this.#draft.number === timeline.best) return null;
    const save = () => {
      const spent = isEditing() ? { edit: null } : { rejected: {} };
      return view.saveText(this.#ownText() ?? this.#draft.text, spent);
    };
    const discard = () => {
      if (!confirm(t("discardEdit"))) return;
      Object.assign(saved, { edit: null, mode: "text" });
      return this.#draw();
    };
    return [
      button(t(isOwn ? "saveDraft" : "useDraft"), save, { id: "save", class: isOwn && "primary" }),
      isOwn && isEditing() && button(t("discard"), discard, { id: "discard", class: "link" }),
    ];
  }

  async #reveal(index) {
    const { saved } = this.view;
    const { text, requirements } = this.content;
    if (saved.mode === "edit") return selectInEditor(text, requirements[index].places[0]);
    if (saved.mode === "changes" && this.content === this.#draft) await this.#open("text");
    scrollToMarks(index);
  }
}

/** `saved.edit` holds the text while it differs from `draft`'s, and null otherwise. */
function editor(saved, start, draft, onEdit) {
  const keep = () => (saved.edit = area.value === draft().text ? null : area.value);
  const attributes = { id: "editor", class: "prose", "aria-label": t("yourEdit") };
  const saveButton = () => document.getElementById("save");
  const area = textArea({ ...attributes, value: saved.edit ?? start }, saveButton);
  area.addEventListener("input", keep);
  area.addEventListener("input", onEdit);
  keep();
  return area;
}

function focusEditor() {
  document.getElementById("editor")?.focus({ preventScroll: true });
}

/** `place` counts code points, as Python does, while a selection counts UTF-16 units. */
function selectInEditor(text, place) {
  const area = document.getElementById("editor");
  area.setSelectionRange(...place.map((points) => [...text].slice(0, points).join("").length));
  area.focus();
}
