// A text's named parts, such as a subject and a body. Each goes into a box of its own elsewhere.

import { copy } from "./clipboard.js";
import { button, h } from "./dom.js";
import { t } from "./language.js";

export function fieldsPanel({ fields }) {
  const parts = Object.entries(fields).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((text, n) => [`${name} ${n + 1}`, text]) : [[name, value]],
  );
  const row = ([name, text]) =>
    h(
      "li",
      h("span.name", name),
      h("span.value", { dir: "auto" }, text),
      h("span.quiet", t("letters", { n: [...text].length })),
      button(t("copy"), () => copy({ text }), {
        id: `copy-${name}`,
        class: "link",
        "aria-label": `${t("copy")}: ${name}`,
      }),
    );
  return parts.length > 0 && [h("h2", t("fields")), h("ul", parts.map(row))];
}
