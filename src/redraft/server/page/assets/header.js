// The top of a run's view: its brief, how it stands, and what can be done with it.

import { download, get } from "./api.js";
import { announce, button, fill, h, refill, showProblem } from "./dom.js";
import { saveAs } from "./files.js";
import { isBlank, startAfresh } from "./form.js";
import { badge, isActive, why } from "./status.js";
import { t } from "./language.js";

const RESUMABLE = ["cancelled", "model_failed", "critic_failed"];
const FORMATS = ["docx", "html", "md", "json"];

export function header(view) {
  const [brief, verdict, progress] = [h("div.brief"), h("span"), h("span.why")];
  const [orders, warnings] = [h("span.orders"), h("div.warnings")];
  const takeAway = h(
    "span.orders",
    button(t("copy"), () => copy(view)),
    exportMenu(view),
  );
  const statusBar = h("div.status", h("p", verdict, progress), orders, takeAway);

  function showProgress() {
    const { run, live, isOffline, timeline } = view;
    const role = live.call?.role.split(":")[0] ?? (timeline.entries.length > 0 && "checks");
    const doing = run.status === "running" && role ? t(`doing_${role}`) : why(run);
    progress.textContent = isOffline && isActive(run) ? t("reconnecting") : doing;
  }

  function nextOrder({ status, stop_reason }) {
    const order = (name, action, body, style = "primary") =>
      button(t(name), () => view.order(action, body), { id: "order", class: style });
    if (isActive({ status })) return order("stop", "cancel", {}, null);
    if (status === "waiting") return order("accept", "feedback", { accept: true });
    return RESUMABLE.includes(stop_reason) && order("resume", "resume", {});
  }

  function show() {
    const { run, timeline } = view;
    const error = !isActive(run) && timeline.error;
    const notes = timeline.warnings.map((text) => h("p.note", text));
    if (!brief.hasChildNodes()) fill(brief, briefOf(view));
    refill(verdict, badge(run));
    refill(orders, nextOrder(run));
    refill(warnings, error && h("p.warning", error), notes);
    takeAway.hidden = view.shown === null;
    showProgress();
  }

  return { element: h("div.header", brief, statusBar, warnings), show, showProgress };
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
    const { has_original, ...inputs } = await get(`${view.page}/inputs`);
    const original = has_original && (await download(`${view.page}/original`)).blob;
    await startAfresh(inputs, original ? { text: inputs.text, original } : null);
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

/** Markdown for plain editors, and formatted text for word processors and mail. */
async function copy(view) {
  const { text, html } = await view.draftPanel.current();
  const kinds = { "text/plain": text, "text/html": html.replace(/<\/?mark[^>]*>/g, "") };
  const refused = () => Promise.reject(new Error(t("copyRefused")));
  if (navigator.clipboard)
    await navigator.clipboard.write([new ClipboardItem(kinds)]).catch(refused);
  else copyWithoutClipboard(kinds);
  announce(t("copied"));
}

/** Browsers offer `navigator.clipboard` only over HTTPS and on loopback. */
function copyWithoutClipboard(kinds) {
  const supply = (event) => {
    event.preventDefault();
    for (const [kind, data] of Object.entries(kinds)) event.clipboardData.setData(kind, data);
  };
  document.addEventListener("copy", supply, { once: true });
  document.execCommand("copy");
}

function exportMenu(view) {
  const summary = h("summary", t("export"));
  const close = () => {
    menu.open = false;
    summary.focus();
  };
  const choice = (format, name, content) =>
    button(t(`export_${format}`), async () => {
      saveAs(name, await content());
      close();
    });
  const report = (format) =>
    choice(format, `${view.id}-report.${format}`, async () => {
      const { blob, warnings } = await download(`${view.page}/export`, { format });
      if (warnings.length) showProblem(warnings.join(" "));
      return blob;
    });
  const draft = choice(
    "text",
    `${view.id}.md`,
    async () => new Blob([(await view.draftPanel.current()).text, "\n"]),
  );
  const menu = h("details.menu", summary, h("div", draft, FORMATS.map(report)));
  menu.onkeydown = (event) => event.key === "Escape" && close();
  const closeIfOutside = ({ target }) => (menu.open &&= menu.contains(target));
  for (const kind of ["click", "focusin"]) {
    addEventListener(kind, closeIfOutside, { signal: view.signal });
  }
  return menu;
}
