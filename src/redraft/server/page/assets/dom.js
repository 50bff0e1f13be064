// Building elements. A string always becomes a text node, so no one's words are read as HTML.

import { t } from "./language.js";

const SVG = "http://www.w3.org/2000/svg";

/** `h("p.note.quiet", {title, onclick}, ...children)`. The attributes may be left out. */
export function h(selector, ...rest) {
  return build((tag) => document.createElement(tag), selector, rest);
}

export function svg(selector, ...rest) {
  return build((tag) => document.createElementNS(SVG, tag), selector, rest);
}

function build(create, selector, rest) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value") element.value = value ?? "";
    else if (value == null || (value === false && !name.startsWith("aria-"))) continue;
    else element.setAttribute(name, value);
  }
  element.classList.add(...classes);
  element.append(fragment(rest));
  return element;
}

function fragment(children) {
  const all = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) all.append(child);
  return all;
}

/** Replaces the children. Focus stays with whichever element has the same id afterwards. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(fragment(children));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** `fill`, unless nothing would change: replacing a button while it is pressed loses the click. */
export function refill(parent, ...children) {
  const next = parent.cloneNode(false);
  next.append(fragment(children));
  if (!next.isEqualNode(parent)) fill(parent, [...next.childNodes]);
}

/** A button that shows its action's failure, and ignores clicks while the action is under way. */
export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    clearProblems();
    await reporting(action);
    element.ariaBusy = null;
  });
  return element;
}

/** A text area that grows with its text. Ctrl+Enter or ⌘+Enter clicks `submit()`. */
export function textArea(attributes, submit) {
  const area = h("textarea", { dir: "auto", ...attributes });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit()?.click();
  });
  return area;
}

export function closingOnEscape(element, close) {
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") close();
  });
  return element;
}

/** Asks in a dialog, and says whether the reader pressed `yes`. */
export function agreed(title, content, yes) {
  const choices = [h("button.primary", { value: "yes" }, yes), h("button", t("cancel"))];
  const form = h("form", { method: "dialog" }, h("h2", title), content, h("p.inline", choices));
  const dialog = h("dialog", { "aria-label": title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}

export function onlyForScreenReaders(text) {
  return h("span.unseen", text);
}

let newsTimer;

/** Says something briefly. Screen readers hear it even where it is not `shown`. */
export function announce(text, { shown = true } = {}) {
  const news = document.getElementById("news");
  fill(news, shown ? h("p", text) : onlyForScreenReaders(text));
  clearTimeout(newsTimer);
  newsTimer = setTimeout(() => fill(news), 4000);
}

const problems = document.getElementById("problem");

/** It stays until the reader does something more. Typing is not enough if it is `lasting`. */
export function showProblem(message, { lasting = false } = {}) {
  withdrawProblem(message);
  const dismiss = { type: "button", "aria-label": t("dismiss"), onclick: () => problem.remove() };
  const problem = h(lasting ? "p.lasting" : "p", h("span", message), h("button", dismiss, "×"));
  problems.append(problem);
}

export function withdrawProblem(message) {
  for (const each of [...problems.children])
    if (each.firstChild.textContent === message) each.remove();
}

export function clearProblems(selector = "p") {
  for (const problem of problems.querySelectorAll(selector)) problem.remove();
}

export async function reporting(action) {
  try {
    return await action();
  } catch (error) {
    if (error.name !== "AbortError") showProblem(error.message);
  }
}

/** Runs `action` once at a time. Calls that come meanwhile are answered by one more run. */
export function coalesced(action, pause = 0) {
  let running = null;
  let wanted = false;
  async function drain() {
    try {
      while (wanted) {
        await sleep(pause);
        wanted = false;
        await action();
      }
    } finally {
      running = null;
    }
  }
  return () => {
    wanted = true;
    return (running ??= drain());
  };
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
