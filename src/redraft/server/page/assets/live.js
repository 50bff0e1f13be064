// The draft that is being written, put together from a run's events as they come.

import { h } from "./dom.js";

const WRITING_STEP = /^\d+\.write\.(\d+)#/;

export class LiveDraft {
  #texts = new Map(); // by round
  #plan = null; // of the round that is being written
  #settled = []; // by piece: what finished calls wrote
  #pieces = []; // the same, with the tokens of the calls in flight

  take(event) {
    const piece = event.step?.match(WRITING_STEP)?.[1];
    const index = Number(piece);
    switch (event.kind) {
      case "planned":
        [this.#plan, this.#settled, this.#pieces] = [event.plan, [], []];
        break;
      case "calling":
        if (piece) this.#pieces[index] = this.#settled[index];
        break;
      case "token":
        if (piece) this.#pieces[index] = (this.#pieces[index] ?? "") + event.text;
        break;
      case "reset":
      case "unusable":
        if (piece) this.#pieces[index] = this.#settled[index];
        break;
      case "wrote":
        for (const { piece, text } of [event, ...(event.also ?? [])]) {
          this.#pieces[piece] = this.#settled[piece] = text;
        }
        break;
      case "checked":
        this.#texts.set(parseInt(event.step, 10), event.text);
        this.#plan = null;
        break;
      case "ruled":
        this.#plan = null;
    }
  }

  get isWriting() {
    return this.#plan !== null && this.#plan.pieces.length > 0;
  }

  /** The base draft, with each piece that the model has begun in its place. */
  nodes() {
    const { base, given, pieces } = this.#plan;
    // Spans count code points, as Python does, while a string's indexes count UTF-16 units.
    const points = [...(this.#texts.get(base) ?? given)];
    const between = (start, end) => points.slice(start, end).join("");
    const inOrder = [...pieces.entries()].sort(([, a], [, b]) => a.span[0] - b.span[0]);
    const isWhole = pieces[0].span[1] - pieces[0].span[0] === points.length;
    const fresh = isWhole ? "span.fresh.whole" : "span.fresh";
    let done = 0;
    const nodes = inOrder.map(([index, { span, lead }]) => {
      const [unchanged, written] = [between(done, span[0]), this.#pieces[index]];
      done = span[1];
      const piece = written ? h(fresh, lead + written) : h("span.due", between(...span));
      return [unchanged, piece];
    });
    return [nodes, between(done)];
  }
}
