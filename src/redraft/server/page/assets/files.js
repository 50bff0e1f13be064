// Documents that are dropped or picked. The server reads them, whatever their format.

import { get, post } from "./api.js";
import { announce, button, clearProblems, h, showProblem } from "./dom.js";
import { language, t } from "./language.js";

const underWay = new Set();

/** Waits for the files that are being read, and says whether each of them could be. */
export async function allRead() {
  const outcomes = [];
  while (underWay.size) outcomes.push(...(await Promise.all(underWay)));
  return outcomes.every(Boolean);
}

/** Reads files for one field. `take` gets `{name, text, pages, warnings, original}` for each. */
export class Reader {
  progress = h("div.reading");
  #last = null;

  constructor(take) {
    this.take = take;
  }

  read(files) {
    if (!underWay.size) clearProblems();
    for (const file of files) {
      const note = h("p.hint", t("reading", file));
      this.progress.append(note);
      const reading = this.#readAfter(this.#last, file).finally(() => {
        underWay.delete(reading);
        note.remove();
      });
      underWay.add((this.#last = reading));
    }
  }

  async #readAfter(earlier, file) {
    await earlier;
    try {
      // The server would refuse it too, but only after it was sent, and without its name.
      const most = (await get("api/settings")).limits.max_body_bytes;
      if (file.size > most) throw new Error(t("tooLarge", { name: file.name, n: most / 1e6 }));
      const read = await post("page/document", file, { query: { name: file.name } });
      // A copy, since the file on disk may change before the run starts.
      this.take({ ...read, original: read.is_word ? new Blob([await file.arrayBuffer()]) : null });
      announce(t("read", file), { shown: false });
      return true;
    } catch (error) {
      const isNamed = error.message.includes(file.name);
      const message = isNamed
        ? error.message
        : t("notRead", { name: file.name, why: error.message });
      showProblem(message, { lasting: true });
      return false;
    }
  }

  picker(label, { multiple = false } = {}) {
    const input = h("input", { type: "file", hidden: true, multiple });
    input.addEventListener("change", () => {
      this.read([...input.files]);
      input.value = ""; // so that the same file can be picked again
    });
    return [button(label, () => input.click(), { class: "link" }), input];
  }
}

/** Gives `read` the files that are dropped on `zone`, and outlines `shown` while they hover. */
export function acceptingDrops(zone, read, { shown = zone, signal } = {}) {
  const on = (kind, act) => {
    const handle = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      shown.classList.toggle("dropping", kind === "dragover");
      act?.([...event.dataTransfer.files]);
    };
    zone.addEventListener(kind, handle, { signal });
  };
  on("dragover");
  on("dragleave");
  on("drop", read);
  return zone;
}

/** What had to be assumed in reading a file, or could not be read. */
export function readingWarnings({ warnings }) {
  return warnings?.[language].map((text) => h("p.note", text));
}

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
