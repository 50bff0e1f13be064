// The masthead, and which view the address names.

import { composeView } from "./compose.js";
import { button, clearProblems, fill, h, showProblem } from "./dom.js";
import { historyView } from "./history.js";
import { runView } from "./run.js";
import { recall, remember } from "./store.js";
import { language, switchLanguage, t } from "./language.js";

const root = document.documentElement;
const view = document.getElementById("view");
let leaving = new AbortController(); // ends the requests of the view on show

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, section, id] = location.hash.split("/");
  root.lang = language === "zh" ? "zh-Hans" : "en";
  showMasthead();
  clearProblems();
  try {
    const open = section !== "runs" ? composeView : id ? runView : historyView;
    const element = await open(signal, id && decodeURIComponent(id));
    if (signal.aborted) return;
    fill(view, element);
    document.title = `${view.querySelector("h1").textContent.slice(0, 60)} · Redraft`;
    if (!document.activeElement.closest("#masthead button")) {
      (view.querySelector("[data-focus]") ?? view).focus({ preventScroll: true });
    }
  } catch (error) {
    if (signal.aborted) return;
    const message = h("p.warning", { role: "alert" }, error.message);
    fill(view, h("div.narrow", message, button(t("tryAgain"), route)));
  }
}

function showMasthead() {
  const link = (href, name) =>
    h("a", { href, "aria-current": href === (location.hash || "#/") ? "page" : null }, t(name));
  const changeLanguage = () => {
    switchLanguage();
    return route();
  };
  const changeTheme = () => {
    remember("theme", root.dataset.theme === "dark" ? "light" : "dark");
    showMasthead();
  };
  root.dataset.theme = recall("theme", prefersDark.matches ? "dark" : "light");
  fill(
    document.getElementById("masthead"),
    h("a.wordmark", { href: "#/" }, "Redraft"),
    h("nav", link("#/", "newText"), link("#/runs", "earlierRuns")),
    button(t("otherLanguage"), changeLanguage, {
      id: "language",
      lang: language === "en" ? "zh-Hans" : "en",
    }),
    button("", changeTheme, {
      id: "theme",
      title: t("darkTheme"),
      "aria-label": t("darkTheme"),
      "aria-pressed": root.dataset.theme === "dark",
    }),
  );
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", showMasthead);
addEventListener("storagefull", () => showProblem(t("noRoom"), { lasting: true }));
addEventListener("input", () => clearProblems("p:not(.lasting)"), { capture: true });
// A file that no view takes would be opened by the browser, in place of the page.
for (const kind of ["dragover", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (kind === "drop") showProblem(t("dropElsewhere"));
  });
}
addEventListener("hashchange", () => route().then(() => scrollTo(0, 0)));
route();
