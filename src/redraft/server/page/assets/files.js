// Documents that are dropped or picked. The server reads them, whatever their format.

import { get, post } from "./api.js";
import { announce, button, h, reporting } from "./dom.js";
import { language, t } from "./language.js";

async function readEach(files, take) {
  for (const file of [...files]) {
    announce(t("reading", file));
    await reporting(async () => {
      // The server would refuse it too, but only after it was sent, and without its name.
      const most = (await get("api/settings")).limits.max_body_bytes;
      if (file.size > most) throw new Error(t("tooLarge", { name: file.name, n: most / 1e6 }));
      const read = await post("page/document", file, { query: { name: file.name } });
      // A copy, since the file on disk may change before the run starts.
      await take({ ...read, original: read.is_word ? await file.arrayBuffer() : null });
      announce(t("read", file));
    });
  }
}

/** `take` gets `{name, text, warnings, original}` for each file that is dropped on `zone`. */
export function acceptingDrops(zone, take) {
  const holdsFiles = (event) => event.dataTransfer.types.includes("Files");
  zone.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    zone.classList.add("dropping");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    zone.classList.remove("dropping");
    readEach(event.dataTransfer.files, take);
  });
  return zone;
}

export function filePicker(label, take, { multiple = false } = {}) {
  const input = h("input", { type: "file", hidden: true, multiple });
  input.addEventListener("change", () => {
    readEach(input.files, take);
    input.value = ""; // so that the same file can be picked again
  });
  return [button(label, () => input.click(), { class: "link" }), input];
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
