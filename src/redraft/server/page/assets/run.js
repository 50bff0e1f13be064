// The view of a run: it follows the run's events, and keeps its panels up to date.

import { events, get, post } from "./api.js";
import { announce, button, coalesced, h, refill, reporting, sleep, textArea } from "./dom.js";
import { header } from "./header.js";
import { LiveDraft } from "./live.js";
import { DraftPanel } from "./draft.js";
import { remember, remembered } from "./store.js";
import { timelinePanel } from "./timeline.js";
import { isActive, statusOfRun, why } from "./status.js";
import { t } from "./language.js";

// Events after which the timeline or the requirements may read differently.
const NEWS = ["started", "questioned", "checked", "reviewed", "answered", "ruled", "resumed"];
const RETRY_PAUSE = 1500;

export async function runView(signal, id) {
  const view = new RunView(id, signal);
  await view.refresh();
  reporting(() => view.follow());
  return view.element;
}

class RunView {
  live = new LiveDraft();
  isOffline = false;
  #isFollowing = false;
  #lastEventId = null;

  constructor(id, signal) {
    this.id = id;
    this.signal = signal;
    this.api = `api/runs/${encodeURIComponent(id)}`;
    this.page = `page/runs/${encodeURIComponent(id)}`;
    this.saved = remembered(`run:${id}`, {
      chosen: null, // the draft that the reader picked; null follows the run
      mode: "text",
      base: null, // the draft to compare with, if not the one that this was made from
      rejected: {}, // changes, by pair of drafts
      edit: null,
      feedback: "",
    });
    this.head = header(this);
    this.draftPanel = new DraftPanel(this);
    this.drafts = h("section.drafts", { "aria-label": t("drafts") });
    this.feedback = this.#feedbackForm();
    const middle = h("div.middle", this.draftPanel.element, this.feedback);
    this.element = h("div.run", this.head.element, middle, this.draftPanel.margin, this.drafts);
  }

  /** The number of the draft on show, or null if there is none. */
  get shown() {
    const { entries, best } = this.timeline;
    if (entries[this.saved.chosen]) return this.saved.chosen;
    const latest = entries.length ? entries.length - 1 : null;
    return isActive(this.run) ? latest : (best ?? latest);
  }

  refresh = coalesced(async () => {
    const before = this.run && statusOfRun(this.run);
    // In this order, so that a run is never shown as finished beside an unfinished timeline.
    const run = await get(this.api, {}, this.signal);
    const timeline = await get(this.page, {}, this.signal);
    Object.assign(this, { run, timeline });
    await this.show();
    if (before && before !== statusOfRun(run)) {
      announce(`${t(statusOfRun(run))}. ${why(run)}`, { shown: false });
    }
  });

  async show() {
    await this.draftPanel.show();
    this.head.show();
    const panel = timelinePanel(this.timeline, this.shown, (index) => this.choose(index));
    refill(this.drafts, panel);
    this.feedback.hidden = isActive(this.run) || this.timeline.best === null;
    this.feedback.firstChild.placeholder = t("feedbackHint", { n: this.timeline.best });
  }

  async choose(index) {
    const mode = this.saved.mode === "edit" ? "text" : this.saved.mode;
    Object.assign(this.saved, { chosen: index, base: null, mode });
    await this.show();
    this.draftPanel.element.scrollIntoView({ block: "nearest" });
  }

  async follow() {
    if (this.#isFollowing) return;
    this.#isFollowing = true;
    while (isActive(this.run) && !this.signal.aborted) {
      try {
        await this.#listen();
        await this.refresh();
      } catch (error) {
        if (error.status === 404) throw error;
        this.isOffline = true;
        this.head.show();
      }
      if (isActive(this.run)) await sleep(RETRY_PAUSE);
    }
    this.#isFollowing = false;
  }

  async #listen() {
    for await (const [id, event] of events(`${this.api}/events`, this.#lastEventId, this.signal)) {
      this.#lastEventId = id ?? this.#lastEventId;
      this.isOffline = false;
      this.live.take(event);
      const hasStarted = this.run.status === "queued" && event.kind === "calling";
      if (NEWS.includes(event.kind) || hasStarted) this.#refreshSoon();
      this.#paintSoon();
    }
  }

  // A failure here is the stream's too, and `follow` reports it.
  #refreshSoon = () => this.refresh().catch(() => {});

  #paintSoon = coalesced(() => {
    this.head.showProgress();
    this.draftPanel.showLive();
  }, 40);

  /**
   * Sends an order to the run, and follows the run that takes it up: this one or a new one.
   * `spent` has new values for what was saved, to be set once the server has taken the order.
   */
  async order(action, body, spent = {}) {
    const passesOverEdit = action === "feedback" && this.saved.edit !== null && !("edit" in spent);
    if (passesOverEdit) throw new Error(t("editPending"));
    const next = await post(`${this.api}/${action}`, body);
    Object.assign(this.saved, spent);
    if (this.signal.aborted) return;
    if (next.run_id !== this.id) {
      // Feedback that is typed but not yet sent goes along.
      remember(`run:${next.run_id}:feedback`, this.saved.feedback || null);
      this.saved.feedback = "";
      location.hash = `#/runs/${encodeURIComponent(next.run_id)}`;
      return;
    }
    await this.refresh();
    reporting(() => this.follow());
  }

  saveText(text, spent) {
    return this.order("feedback", { text }, { chosen: null, mode: "text", ...spent });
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
      const spent = { feedback: "", chosen: null, mode: "text" };
      await this.order("feedback", { feedback: area.value }, spent);
      area.value = "";
    };
    const sender = button(t("revise"), send, { class: "primary" });
    return h("div.feedback", area, sender);
  }
}
