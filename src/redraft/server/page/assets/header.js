// The top of the view: its brief, how it stands, and what can be done with it.

import { download, get } from "./api.js";
import { copy } from "./clipboard.js";
import { button, closingOnEscape, fill, h, refill, showProblem } from "./dom.js";
import { saveAs } from "./files.js";
import { isBlank, options, startAfresh } from "./form.js";
import { t } from "./language.js";
import { badge, isActive, why } from "./status.js";

const RESUMABLE = ["cancelled", "model_failed", "critic_failed"];
const FORMATS = ["docx", "html", "md", "json"];

export function header(view) {
  const [brief, verdict, progress] = [h("div.brief"), h("span"), h("span.why")];
  const [orders, warnings] = [h("span.orders"), h("div.warnings")];
  const takeAway = h(
    "span.orders",
    button(t("copy"), async () => copy(await view.draftPanel.formatted())),
    exportMenu(view),
  );
  const status = h("p", { tabindex: -1 }, verdict, progress);

  function showProgress() {
    const { run, activity, isOffline, timeline } = view;
    const between = timeline.entries.length ? t("doing_checks") : why(run, timeline);
    const doing = run.status === "running" ? (activity.describe() ?? between) : why(run, timeline);
    progress.textContent = isOffline && isActive(run) ? t("reconnecting") : doing;
  }

  // Each has an id of its own, so that a key meant for Stop never falls on Accept.
  function nextOrder({ status, stop_reason }, { best }) {
    const order = (id, act, style = "primary") => button(t(id), act, { id, class: style });
    const resume = () => view.order("resume");
    if (isActive({ status })) return order("stop", () => view.stop(), null);
    if (status === "waiting") return order("accept", () => view.answer({ accept: true }));
    if (stop_reason === "budget") return best !== null && order("goOn", resume);
    return RESUMABLE.includes(stop_reason) && order("resume", resume);
  }

  function show() {
    const { run, timeline } = view;
    const error = !isActive(run) && timeline.error;
    const notes = timeline.warnings.map((text) => h("p.note", text));
    if (!brief.hasChildNodes()) fill(brief, briefOf(view));
    refill(verdict, badge(run, timeline.headline));
    refill(orders, nextOrder(run, timeline));
    refill(warnings, error && h("p.warning", error), notes);
    takeAway.hidden = view.shown === null;
    showProgress();
  }

  const element = h("div.header", brief, h("div.status", status, orders, takeAway), warnings);
  return { element, show, showProgress, focus: () => status.focus({ preventScroll: true }) };
}

function briefOf(view) {
  const { run, timeline } = view;
  const title = h("h1.folded", { dir: "auto" }, run.brief || t("improve"));
  const unfold = () => (unfolder.ariaExpanded = !title.classList.toggle("folded"));
  const unfolder = button(t("wholeBrief"), unfold, { class: "link", "aria-expanded": false });
  const offerIfCut = () => {
    unfolder.hidden = title.matches(".folded") && title.scrollHeight <= title.clientHeight + 2;
  };
  new ResizeObserver(offerIfCut).observe(title);
  const reuse = async () => {
    if (!isBlank() && !confirm(t("replaceTyped"))) return;
    const { checklist, sources, has_original } = await get(`${view.page}/inputs`);
    const original = has_original && (await download(`${view.page}/original`)).blob;
    const { recipe, text, ...brief } = checklist;
    options.recipe = recipe;
    startAfresh({ ...brief, text, sources, files: original ? { text: { text, original } } : {} });
    location.hash = "#/";
  };
  const names = timeline.sources.join(", ");
  return [
    title,
    h(
      "p.about",
      unfolder,
      button(t("reuse"), reuse, { class: "link" }),
      names && h("span.quiet", t("sourcesUsed", { names })),
    ),
  ];
}

function exportMenu(view) {
  const summary = h("summary", t("export"));
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  const choice = (format, suffix, content) =>
    button(t(`export_${format}`), async () => {
      saveAs(view.id + suffix, await content());
      close();
    });
  const report = (format) =>
    choice(format, format === "docx" ? ".docx" : `-report.${format}`, async () => {
      const { number, text } = view.draftPanel.onShow;
      const path = `${view.page}/drafts/${number}/export`;
      const { blob, warnings } = await download(path, { format }, { text });
      for (const warning of warnings) showProblem(warning, { lasting: true });
      return blob;
    });
  const draft = choice("text", ".md", () => new Blob([view.draftPanel.onShow.text, "\n"]));
  const menu = h("details.menu", summary, h("div", draft, FORMATS.map(report)));
  const closeIfOutside = ({ target }) => (menu.open &&= menu.contains(target));
  for (const kind of ["click", "focusin"]) {
    addEventListener(kind, closeIfOutside, { signal: view.signal });
  }
  return closingOnEscape(menu, close);
}
