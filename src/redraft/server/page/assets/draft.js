// The middle of the view: a text, its changes, or an editor. Its margin measures what it shows.
//
// All three show the same text: the draft, with whatever the reader has made of it. That is kept in
// `saved.own[number]` as `{edit, rejecting}`: a text that was typed, and then the changes that were
// rejected, as `{base, rejected, text}`. Either may be null.

import { get, post } from "./api.js";
import { changesView } from "./changes.js";
import { button, coalesced, fill, h, refill, reporting, textArea } from "./dom.js";
import { fieldsPanel } from "./fields.js";
import { t } from "./language.js";
import { explainMarks, scrollToMarks, showSources } from "./marks.js";
import { marginPanel } from "./requirements.js";
import { isActive } from "./status.js";

const MODES = ["text", "changes", "edit"];
const TYPING_PAUSE = 250;
const UNTOUCHED = { edit: null, rejecting: null };

export class DraftPanel {
  #draft = null;
  #measured = null; // the draft, or what the reader had made of it a moment ago
  #tabs = h("div.tabs", { role: "group", "aria-label": t("view") });
  #caption = h("span.caption");
  #body = h("div.body");
  #fields = h("div.fields");
  #foot = h("div.foot");
  #built = null; // what the body shows, so that an update leaves a selection or a cursor alone

  constructor(view) {
    this.view = view;
    const bar = h("div.bar", this.#tabs, this.#caption);
    this.element = h("article.paper", bar, this.#body, this.#fields, this.#foot);
    this.margin = h("section.verdicts", { "aria-label": t("requirements") });
  }

  /** The text that the reader sees, to the last key or token, and the draft that it stems from. */
  get onShow() {
    const { number, text: drafted } = this.#draft;
    const { edit, rejecting } = this.#own;
    const isLive = this.#built === "live";
    const text = isLive ? this.#body.textContent : (rejecting?.text ?? edit ?? drafted);
    return { number, text, isOwn: text !== drafted, isLive };
  }

  /** `onShow` with its HTML, unless it is still being written. */
  async formatted() {
    const { text, isLive } = this.onShow;
    if (isLive) return { text };
    if (text !== this.#measured?.text) await this.#measure();
    return this.#measured;
  }

  get #own() {
    return this.view.saved.own[this.#draft.number] ?? UNTOUCHED;
  }

  #setOwn({ edit, rejecting }) {
    const { saved } = this.view;
    const { number, text } = this.#draft;
    const own = { ...saved.own, [number]: { edit: edit === text ? null : edit, rejecting } };
    if (own[number].edit === null && !rejecting) delete own[number];
    else saved.chosen = number; // or a later draft would take its place
    saved.own = own;
    this.#describe();
    reporting(this.#measureSoon);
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
    if (this.#built === "live" && !this.#isLive) this.#built = null;
    if (this.#isLive) this.showLive();
    else if (!this.#draft) this.#build("blank", () => h("p.quiet", t("noDrafts")));
    else if (mode === "edit") this.#showEditor();
    else if (mode === "changes") await this.#showChanges();
    await this.#measure();
  }

  showLive() {
    if (!this.#isLive) return;
    this.#build("live", () => h("div.prose.plain.live", { dir: "auto", "aria-busy": true }));
    fill(this.#body.firstChild, this.view.live.nodes());
    fill(this.#caption);
    fill(this.#fields);
  }

  #build(key, make) {
    if (this.#built === key) return;
    this.#built = key;
    fill(this.#body, make());
  }

  #showText() {
    this.#build(JSON.stringify(this.#measured), () => {
      const prose = h("div.prose", { dir: "auto" });
      // The one place where HTML is taken: the server has sanitised it.
      prose.innerHTML = this.#measured.html;
      explainMarks(prose, this.#measured);
      return prose;
    });
  }

  async #showChanges() {
    const { saved, timeline, page, signal } = this.view;
    const { number } = this.#draft;
    const { edit, rejecting } = this.#own;
    const usual = edit === null ? timeline.entries[number].base : number;
    const base = rejecting?.base ?? saved.base ?? usual;
    if (base === null) return this.#build("first", () => h("p.quiet", t("nothingEarlier")));
    const text = edit ?? this.#draft.text;
    const key = `${base} ${number} ${text}`;
    if (this.#built === key) return;
    const pieces = await post(`${page}/drafts/${base}/changes`, { text }, { signal });
    if (saved.mode !== "changes" || number !== this.#draft.number) return; // the reader has moved on
    const changes = changesView(pieces, rejecting?.rejected, (rejected, text) =>
      this.#setOwn({ edit, rejecting: rejected.length ? { base, rejected, text } : null }),
    );
    this.#build(key, () => [h("p.tools", this.#basePicker(base), changes.tools), changes.body]);
  }

  #basePicker(base) {
    const { saved, timeline } = this.view;
    const onchange = ({ target }) => {
      // Rejections are numbered within one comparison, so they go on as the text that they made.
      this.#setOwn({ edit: this.onShow.text, rejecting: null });
      saved.base = Number(target.value);
      reporting(() => this.#draw());
    };
    const option = (_, n) =>
      (n !== this.#draft.number || n === base) &&
      h("option", { value: n, selected: n === base }, t("draftNumber", { n }));
    const picker = h("select", { id: "base", onchange }, timeline.entries.map(option));
    return h("label", t("comparedWith"), picker);
  }

  #showEditor() {
    const { number, text } = this.onShow;
    const oninput = ({ target }) => this.#setOwn({ edit: target.value, rejecting: null });
    const attributes = { id: "editor", class: "prose", "aria-label": t("yourEdit"), oninput };
    const saveButton = () => document.getElementById("save");
    this.#build(`edit ${number}`, () => textArea({ ...attributes, value: text }, saveButton));
  }

  async #open(mode) {
    const { saved, shown, run } = this.view;
    if (this.#draft.number !== shown) await this.show();
    if (mode === "edit" && isActive(run)) saved.chosen = shown; // or the next draft would replace it
    saved.mode = mode;
    const drawn = this.#draw();
    document.getElementById("editor")?.focus({ preventScroll: true }); // typing may begin at once
    await drawn;
  }

  #measure = coalesced(async () => {
    const { page, timeline, signal, saved } = this.view;
    const { text, isOwn, isLive } = this.#draft ? this.onShow : {};
    const asked = isOwn && !isLive && post(`${page}/measure`, { text }, { signal });
    this.#measured = asked ? await asked : this.#draft;
    if (this.#measured && saved.mode === "text" && !this.#isLive) this.#showText();
    const panel = marginPanel(this.#measured ?? timeline, (index) => this.#reveal(index));
    refill(this.margin, panel);
    this.#describe();
    this.view.showDrafts();
  });

  #measureSoon = coalesced(this.#measure, TYPING_PAUSE);

  #describe() {
    const { number, isOwn, isLive } = this.#draft ? this.onShow : {};
    const hasText = this.#measured !== null && !isLive;
    const { chinese, words = 0 } = this.#measured ?? {};
    const name = isOwn ? t("yourEdit") : t("draftNumber", { n: number });
    const length = t(chinese ? "characters" : "words", { n: words });
    this.#showTabs(hasText && isOwn);
    fill(this.#caption, hasText && `${name} · ${length}`);
    refill(this.#fields, hasText && fieldsPanel(this.#measured));
    refill(this.#foot, hasText && this.#offers(isOwn));
    this.#body.lang = chinese ? "zh-Hans" : "";
  }

  #showTabs(isOwn) {
    const tabs = MODES.map((mode) => {
      const unsaved = mode === "edit" && isOwn && h("span.unsaved", t("unsaved"));
      const state = {
        id: `mode-${mode}`,
        "aria-pressed": mode === this.view.saved.mode,
        disabled: !this.#draft,
      };
      return button([t(`mode_${mode}`), unsaved], () => this.#open(mode), state);
    });
    refill(this.#tabs, tabs);
  }

  #offers(isOwn) {
    const { view } = this;
    const { run, saved, timeline } = view;
    if (isActive(run)) {
      const follow = saved.chosen !== null && button(t("backToLive"), () => view.choose(null));
      return [follow, isOwn && h("span.quiet", t("stopFirst"))];
    }
    if (!isOwn && this.#draft.number === timeline.best) return null;
    const discard = () => {
      if (!confirm(t("discardEdit"))) return;
      this.#setOwn(UNTOUCHED);
      this.#built = null;
      return view.choose(this.#draft.number === timeline.best ? null : this.#draft.number);
    };
    const save = { id: "save", class: isOwn && "primary" };
    return [
      button(t(isOwn ? "saveDraft" : "useDraft"), () => view.saveShown(), save),
      isOwn && button(t("discard"), discard, { id: "discard", class: "link" }),
    ];
  }

  async #reveal(index) {
    const { text, requirements, claims, notes } = this.#measured;
    const entry = [...requirements, ...claims, ...notes][index];
    if (this.view.saved.mode === "edit" && entry.places)
      return selectInEditor(text, entry.places[0]);
    if (this.view.saved.mode !== "text") await this.#open("text");
    scrollToMarks(index);
    if (claims.includes(entry)) showSources(index, entry);
  }
}

/** `place` counts code points, as Python does, while a selection counts UTF-16 units. */
function selectInEditor(text, place) {
  const area = document.getElementById("editor");
  area.setSelectionRange(...place.map((points) => [...text].slice(0, points).join("").length));
  area.focus();
}
