// The view of a piece of work: it follows the latest run's events, and keeps its panels up to date.

import { Activity } from "./activity.js";
import { events, get, post } from "./api.js";
import { announce, button, coalesced, fill, h, refill, reporting, sleep, textArea } from "./dom.js";
import { DraftPanel } from "./draft.js";
import { header } from "./header.js";
import { t } from "./language.js";
import { LiveDraft } from "./live.js";
import { isActive, statusOfRun, why } from "./status.js";
import { unsent } from "./store.js";
import { duration, timelinePanel } from "./timeline.js";

// Events after which nothing that the server shows has changed.
const PASSING = ["opened", "calling", "token", "reset", "planned", "wrote", "finished"];
const RETRY_PAUSE = 1500;
const UNSENT = {
  chosen: null, // the draft that the reader picked; null follows the run
  mode: "text",
  base: null, // the draft to compare with, if not the one that this was made from
  own: {}, // what the reader has made of each draft and not saved: see draft.js
  feedback: "",
};

export async function runView(signal, id) {
  const { work, run_id } = await get(`page/runs/${encodeURIComponent(id)}`, {}, signal);
  const view = new RunView(run_id, await unsent(`work:${work}`, UNSENT), signal);
  await view.catchUp();
  return view.element;
}

class RunView {
  live = new LiveDraft();
  activity = new Activity();
  isOffline = false;
  #following = null;
  #stream = {}; // the run that is listened to, and the last event that was heard of it
  #seen = null; // the stamp of the timeline on show

  constructor(id, saved, signal) {
    Object.assign(this, { id, saved, signal });
    this.head = header(this);
    this.draftPanel = new DraftPanel(this);
    this.drafts = h("section.drafts", { "aria-label": t("drafts") });
    this.feedback = this.#feedbackForm();
    const middle = h("div.middle", this.draftPanel.element, this.feedback);
    this.element = h("div.run", this.head.element, middle, this.draftPanel.margin, this.drafts);
    const ticking = setInterval(() => this.run && isActive(this.run) && this.#showProgress(), 1000);
    signal.addEventListener("abort", () => clearInterval(ticking));
    // Another tab may have gone on with it meanwhile.
    const onReturn = () => document.hidden || reporting(() => this.catchUp());
    document.addEventListener("visibilitychange", onReturn, { signal });
  }

  get api() {
    return `api/runs/${encodeURIComponent(this.id)}`;
  }

  get page() {
    return `page/runs/${encodeURIComponent(this.id)}`;
  }

  /** The number of the draft to show, or null if there is none. */
  get shown() {
    const { entries, best } = this.timeline;
    if (entries[this.saved.chosen]) return this.saved.chosen;
    const latest = entries.length ? entries.length - 1 : null;
    return isActive(this.run) && entries[latest]?.kept === null ? latest : (best ?? latest);
  }

  async catchUp() {
    await this.#refresh();
    this.#following ??= reporting(() => this.#follow()).finally(() => (this.#following = null));
  }

  #refresh = coalesced(async () => {
    const before = this.run && statusOfRun(this.run);
    let run, timeline;
    do {
      // In this order, so that a run is never shown as finished beside an unfinished timeline.
      run = await get(this.api, {}, this.signal);
      timeline = await get(this.page, {}, this.signal);
      this.id = timeline.run_id;
    } while (run.run_id !== this.id);
    Object.assign(this, { run, timeline });
    this.activity.setClock(timeline.seconds, run.status === "running");
    await this.show();
    this.#seen = timeline.stamp;
    if (this.signal.aborted) return;
    history.replaceState(null, "", `#/runs/${encodeURIComponent(this.id)}`);
    if (before && before !== statusOfRun(run)) {
      const status = run.passed ? timeline.headline : t(statusOfRun(run));
      announce(`${status}. ${why(run, timeline)}`, { shown: false });
    }
  });

  async show() {
    const hadFocus = this.element.contains(document.activeElement);
    await this.draftPanel.show();
    this.head.show();
    this.showDrafts();
    this.feedback.hidden = isActive(this.run) || this.timeline.best === null;
    this.feedback.firstChild.placeholder = t("feedbackHint", { n: this.shown ?? 0 });
    const { activeElement } = document;
    const isLost = activeElement === document.body || !activeElement.checkVisibility();
    if (hadFocus && isLost) this.head.focus();
  }

  showDrafts() {
    refill(this.drafts, timelinePanel(this));
  }

  async choose(index) {
    const mode = this.saved.mode === "edit" ? "text" : this.saved.mode;
    Object.assign(this.saved, { chosen: index, base: null, mode });
    await this.show();
    this.draftPanel.element.scrollIntoView({ block: "nearest" });
  }

  async #follow() {
    while (isActive(this.run) && !this.signal.aborted) {
      try {
        await this.#listen();
        await this.#refresh();
      } catch (error) {
        if (error.status === 404 || error.code === "storage_failed") throw error;
        this.isOffline = true;
        this.head.show();
      }
      if (isActive(this.run)) await sleep(RETRY_PAUSE);
    }
  }

  async #listen() {
    if (this.#stream.id !== this.id) [this.#stream, this.live] = [{ id: this.id }, new LiveDraft()];
    for await (const [id, event] of events(`${this.api}/events`, this.#stream.last, this.signal)) {
      this.#stream.last = id ?? this.#stream.last;
      this.isOffline = false;
      this.live.take(event);
      this.activity.take(event);
      const hasStarted = this.run.status === "queued" && event.kind === "calling";
      // A failure here is the stream's too, and `#follow` reports it.
      if (!PASSING.includes(event.kind) || hasStarted) this.#refresh().catch(() => {});
      this.#paintSoon();
    }
  }

  #paintSoon = coalesced(() => {
    this.#showProgress();
    this.draftPanel.showLive();
  }, 40);

  #showProgress() {
    this.head.showProgress();
    const clock = this.drafts.querySelector(".time");
    if (clock) fill(clock, duration(this));
  }

  async stop() {
    await post(`${this.api}/cancel`);
    await this.catchUp();
  }

  /**
   * The server refuses an order if anything has happened since what is on show.
   * `spent` has new values for what was unsent, to be set once it has taken the order.
   */
  async order(action, body = {}, spent = {}) {
    try {
      this.id = await post(`${this.page}/${action}`, { ...body, seen: this.#seen });
    } catch (error) {
      if (error.status === 409) await this.catchUp();
      throw error;
    }
    Object.assign(this.saved, spent);
    await this.catchUp();
  }

  /** Makes the text on show the best draft. */
  saveShown() {
    const { number, text } = this.draftPanel.onShow;
    const { [number]: _, ...own } = this.saved.own;
    return this.order("feedback", { text }, { own, chosen: null, base: null, mode: "text" });
  }

  /** Accepts or revises the text on show. The server acts on the best draft, so it becomes that. */
  async answer(body, spent) {
    const { number, text, isOwn } = this.draftPanel.onShow;
    for (const [other, { edit }] of Object.entries(this.saved.own)) {
      if (Number(other) !== number) throw new Error(t("unsavedElsewhere", { n: other }));
      if (edit !== null) throw new Error(t("editPending"));
    }
    if (isOwn || number !== this.timeline.best) {
      await this.saveShown();
      await this.#following;
      const isAsLeft = this.draftPanel.onShow.text === text && this.shown === this.timeline.best;
      if (!isAsLeft || this.run.stop_reason === "cancelled") throw new Error(t("notSent"));
    }
    await this.order("feedback", body, { chosen: null, base: null, mode: "text", ...spent });
  }

  #feedbackForm() {
    const oninput = () => (this.saved.feedback = area.value);
    const attributes = {
      "aria-label": t("feedback"),
      rows: 1,
      value: this.saved.feedback,
      oninput,
    };
    const area = textArea(attributes, () => sender);
    const send = async () => {
      if (!area.value.trim()) return area.focus();
      try {
        await this.answer({ feedback: area.value }, { feedback: "" });
      } finally {
        area.value = this.saved.feedback;
      }
    };
    const sender = button(t("revise"), send, { class: "primary" });
    return h("div.feedback", area, sender);
  }
}
