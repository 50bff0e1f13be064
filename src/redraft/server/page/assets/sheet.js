// The sheet of paper: a draft to read, its changes, or an editor. Its margin measures what it shows.

import { get, post } from "./api.js";
import { changesView } from "./changes.js";
import { button, coalesced, fill, h, reporting, textArea } from "./dom.js";
import { explainMarks, requirementsPanel, scrollToMarks } from "./requirements.js";
import { isActive } from "./verdict.js";
import { language, t } from "./words.js";

const MODES = ["text", "changes", "edit"];
const TYPING_PAUSE = 250;

export class Sheet {
  content = null; // the text on show, measured: a draft, or what the reader has made of it
  #draft = null;
  #tabs = h("div.tabs", { role: "group", "aria-label": t("view") });
  #caption = h("span.caption");
  #body = h("div.body");
  #foot = h("div.foot");
  #built = null; // what the body shows, so that an update leaves a selection or a cursor alone
  #ownText = () => null; // the reader's text, where it is not the draft's

  constructor(desk) {
    this.desk = desk;
    this.element = h(
      "article.paper",
      h("div.bar", this.#tabs, this.#caption),
      this.#body,
      this.#foot,
    );
    this.margin = h("section.verdicts", { "aria-label": t("requirements") });
  }

  get #isLive() {
    const { run, saved, live } = this.desk;
    return isActive(run) && saved.chosen === null && saved.mode === "text" && live.isWriting;
  }

  show = coalesced(async () => {
    const { shown, page, saved, signal } = this.desk;
    this.#draft =
      shown === null ? null : await get(`${page}/drafts/${shown}`, { language }, signal);
    fill(
      this.#tabs,
      MODES.map((mode) => this.#tab(mode)),
    );
    if (this.#isLive) this.showLive();
    else if (shown === null) this.#showBlank();
    else if (saved.mode === "edit") this.#showEditor();
    else if (saved.mode === "changes") await this.#showChanges(shown);
    else this.#showText(shown);
    await this.#measure();
  });

  showLive() {
    if (!this.#isLive) return;
    this.#build("live", () => h("div.prose.plain.live", { dir: "auto", "aria-busy": true }));
    fill(this.#body.firstChild, this.desk.live.nodes());
    fill(this.#caption);
  }

  #build(key, make, ownText = () => null) {
    if (this.#built === key) return;
    [this.#built, this.#ownText] = [key, ownText];
    fill(this.#body, make());
  }

  #showBlank() {
    this.#build("blank", () => h("p.quiet", t("noDrafts")));
  }

  #showText(shown) {
    const { html, requirements } = this.#draft;
    this.#build(JSON.stringify([shown, html, requirements]), () => {
      const prose = h("div.prose", { dir: "auto" });
      prose.innerHTML = html; // the one place where HTML is taken: the server has sanitised it
      explainMarks(prose, requirements);
      return prose;
    });
  }

  async #showChanges(shown) {
    const { saved, timeline, page, signal } = this.desk;
    const base = saved.base ?? timeline.entries[shown].base;
    if (base === null) return this.#build("first", () => h("p.quiet", t("nothingEarlier")));
    const pair = `${base}-${shown}`;
    if (this.#built === pair) return;
    const pieces = await get(`${page}/drafts/${shown}/changes`, { base }, signal);
    const changes = changesView(pieces, saved.rejected[pair], (rejected) => {
      saved.rejected = { ...saved.rejected, [pair]: rejected };
      reporting(this.#measureSoon);
    });
    const tools = h("p.tools", this.#basePicker(shown, base), changes.tools);
    this.#build(pair, () => [tools, changes.body], changes.text);
  }

  #basePicker(shown, base) {
    const { saved, timeline } = this.desk;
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
    const { saved } = this.desk;
    // It starts from what was on show, which may have had some of its changes rejected.
    const start = this.#built === "edit" ? null : (this.#ownText() ?? this.#draft.text);
    if (start === null) return;
    const oninput = () => {
      saved.edit = area.value === this.#draft.text ? null : area.value;
      reporting(this.#measureSoon);
    };
    const attributes = { id: "editor", class: "prose", "aria-label": t("yourEdit"), oninput };
    const area = textArea(
      { ...attributes, value: saved.edit ?? start },
      () => this.#foot.firstChild,
    );
    saved.edit = area.value === this.#draft.text ? null : area.value;
    this.#build(
      "edit",
      () => area,
      () => area.value,
    );
  }

  #tab(mode) {
    const { saved, shown, run } = this.desk;
    const open = async () => {
      // An editor stays on its draft while the run goes on.
      if (mode === "edit" && isActive(run)) saved.chosen = shown;
      saved.mode = mode;
      await this.show();
      if (mode === "edit") document.getElementById("editor").focus({ preventScroll: true });
    };
    const unsaved = mode === "edit" && saved.edit !== null && h("span.unsaved", t("unsaved"));
    const state = {
      id: `mode-${mode}`,
      "aria-pressed": mode === saved.mode,
      disabled: shown === null,
    };
    return button([t(`mode_${mode}`), unsaved], open, state);
  }

  #measure = coalesced(async () => {
    const { page, timeline, signal } = this.desk;
    const text = this.#ownText();
    const isOwn = text !== null && text !== this.#draft.text;
    this.content = isOwn
      ? await post(`${page}/measure`, { text, language }, { signal })
      : this.#draft;
    fill(
      this.margin,
      requirementsPanel(this.content ?? timeline, (index) => this.#reveal(index)),
    );
    fill(
      this.#tabs,
      MODES.map((mode) => this.#tab(mode)),
    );
    this.#describe(isOwn);
  });

  #measureSoon = coalesced(this.#measure, TYPING_PAUSE);

  #describe(isOwn) {
    const { shown } = this.desk;
    const hasText = this.content !== null && !this.#isLive;
    const name = isOwn ? t("yourEdit") : t("draftNumber", { n: shown });
    const { chinese, words } = this.content ?? {};
    fill(
      this.#caption,
      hasText && `${name} · ${t(chinese ? "characters" : "words", { n: words })}`,
    );
    fill(this.#foot, hasText && this.#offers(isOwn));
    this.#body.lang = chinese ? "zh-Hans" : "";
  }

  #offers(isOwn) {
    const { desk } = this;
    const { run, saved, shown, timeline } = desk;
    const isEditing = saved.mode === "edit";
    if (isActive(run)) {
      const follow = saved.chosen !== null && button(t("backToLive"), () => desk.choose(null));
      return [follow, isOwn && h("span.quiet", t("stopFirst"))];
    }
    if (!isOwn && shown === timeline.best) return null;
    const save = () => {
      const spent = isEditing ? { edit: null } : { rejected: {} };
      return desk.saveText(this.#ownText() ?? this.#draft.text, spent);
    };
    const discard = () => {
      if (!confirm(t("discardEdit"))) return;
      Object.assign(saved, { edit: null, mode: "text" });
      return this.show();
    };
    return [
      button(t(isOwn ? "saveDraft" : "useDraft"), save, { id: "save", class: isOwn && "primary" }),
      isOwn && isEditing && button(t("discard"), discard, { id: "discard", class: "link" }),
    ];
  }

  async #reveal(index) {
    const { saved } = this.desk;
    const { text, requirements } = this.content;
    if (saved.mode === "edit") {
      const inUnits = (points) => [...text].slice(0, points).join("").length;
      const editor = document.getElementById("editor");
      editor.setSelectionRange(...requirements[index].places[0].map(inUnits));
      return editor.focus();
    }
    if (saved.mode === "changes" && this.content === this.#draft) {
      saved.mode = "text";
      await this.show();
    }
    scrollToMarks(index);
  }
}
