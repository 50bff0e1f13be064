// Documents that are dropped or picked. The server reads them, whatever their format.

import { post } from "./api.js";
import { announce, button, h, reporting } from "./dom.js";
import { t } from "./language.js";

async function readEach(files, take) {
  for (const file of [...files]) {
    announce(t("reading", file));
    await reporting(async () => {
      take(await post("page/document", file, { query: { name: file.name } }));
      announce(t("read", file));
    });
  }
}

/** `take` gets the `{name, text}` of each file that is dropped on `zone`. */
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

export function saveAs(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
