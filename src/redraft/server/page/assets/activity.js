// What a run is doing just now, and for how long it has worked.

import { t } from "./language.js";

const LONG_SILENCE = 10; // seconds
const JOBS = ["checklist", "outline", "compare", "polish"]; // those that a role does not explain
const SETBACKS = { "models.cause.throttled": "throttled", "models.fallback": "fallback" };

const now = () => performance.now() / 1000;

export class Activity {
  #calls = new Map(); // those in flight, by step
  #unusable = false; // whether the last reply was
  #clock = { seconds: 0, since: null };

  take(event) {
    const call = this.#calls.get(event.step);
    const codes = JSON.stringify(event.codes ?? {});
    if (event.kind === "calling") {
      const job = JOBS.find((name) => codes.includes(`"loop.job.${name}"`));
      const doing = job ?? event.role.split(":")[0];
      const setback = this.#unusable && "unusable";
      this.#calls.set(event.step, { doing, setback, tries: 1, heard: now() });
    } else if (event.kind === "token" && call) {
      Object.assign(call, { setback: false, heard: now() });
    } else if (event.kind === "reset" && call && !codes.includes("server.run.resumed")) {
      const known = Object.keys(SETBACKS).find((code) => codes.includes(code));
      Object.assign(call, { setback: SETBACKS[known] ?? "failed", tries: call.tries + 1 });
    } else if (event.kind === "stopped" || event.kind === "resumed") {
      this.#calls.clear();
      this.#unusable = false;
    } else if (event.usage) {
      this.#calls.delete(event.step);
      this.#unusable = event.kind === "unusable";
    }
  }

  /** A sentence, or null if no model is being asked. */
  describe() {
    const calls = [...this.#calls.values()];
    const call = calls.find(({ setback }) => setback) ?? calls.at(-1);
    if (!call) return null;
    if (call.setback) return t(`retry_${call.setback}`, { n: call.tries });
    const [doing, silence] = [t(`doing_${call.doing}`), Math.floor(now() - call.heard)];
    return silence < LONG_SILENCE ? doing : t("silence", { doing, n: silence });
  }

  /** The journal's seconds stand still during a call, so the clock runs on from the last of them. */
  setClock(seconds, isRunning) {
    const shown = isRunning ? Math.max(seconds, this.seconds) : seconds;
    this.#clock = { seconds: shown, since: isRunning ? now() : null };
  }

  get seconds() {
    const { seconds, since } = this.#clock;
    return since === null ? seconds : seconds + now() - since;
  }
}
