// What changed between two drafts. Each change can be accepted or rejected by itself.

import { button, fill, h } from "./dom.js";
import { t } from "./language.js";

/** The server's pieces, with a removal and the addition that follows it as one change. */
function paired(pieces) {
  const parts = [];
  let count = 0;
  for (const [kind, text] of pieces) {
    if (kind === "same") parts.push(text);
    else if (parts.at(-1)?.added === "" && kind === "added") parts.at(-1).added = text;
    else parts.push({ index: count++, removed: "", added: "", [kind]: text });
  }
  return parts;
}

/** `onChoice(rejected, text)` gets the rejected changes' numbers and the text that results. */
export function changesView(pieces, alreadyRejected, onChoice) {
  const parts = paired(pieces);
  const changes = parts.filter((part) => typeof part !== "string");
  const rejected = new Set(alreadyRejected);
  const tally = h("span.quiet", { role: "status" });
  const boxes = changes.map(box);

  const text = () =>
    parts.map((part) => (rejected.has(part.index) ? part.removed : (part.added ?? part))).join("");

  function show() {
    boxes.forEach((element, index) => (element.ariaChecked = !rejected.has(index)));
    const of = changes.length;
    fill(tally, of ? t("acceptedOf", { n: of - rejected.size, of }) : t("noChanges"));
  }

  function choose(indexes, accepted) {
    for (const index of indexes) accepted ? rejected.delete(index) : rejected.add(index);
    show();
    onChoice([...rejected], text());
  }

  // One stop for Tab, and arrows within: a long text may have hundreds of changes.
  function moveTo(index) {
    boxes.forEach((element, other) => (element.tabIndex = other === index ? 0 : -1));
    boxes[index].focus();
  }

  function box({ index, removed, added }) {
    const toggle = () => {
      moveTo(index);
      choose([index], rejected.has(index));
    };
    const onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step) moveTo((index + step + boxes.length) % boxes.length);
      else if (event.key === " " || event.key === "Enter") toggle();
      else return;
      event.preventDefault();
    };
    const label = t(removed && added ? "replaces" : added ? "adds" : "removes", { removed, added });
    // Not a <button>, which could not run on from one line to the next.
    return h(
      "span.change",
      {
        role: "checkbox",
        tabindex: index ? -1 : 0,
        "aria-label": label,
        onclick: toggle,
        onkeydown,
      },
      removed && h("del", visible(removed)),
      added && h("ins", visible(added)),
    );
  }

  const all = (name, accepted) =>
    button(t(name), () => choose(changes.keys(), accepted), { class: "link" });
  show();
  return {
    text,
    tools: [
      tally,
      changes.length > 0 && [
        all("acceptAll", true),
        all("rejectAll", false),
        h("span.hint", t("changesHint")),
      ],
    ],
    body: h(
      "div.prose.plain",
      { dir: "auto" },
      parts.map((part) => boxes[part.index] ?? part),
    ),
  };
}

function visible(text) {
  return text.trim() ? text : text.replaceAll("\n", "¶\n");
}
