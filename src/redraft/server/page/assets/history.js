// Earlier runs, newest first.

import { get, request } from "./api.js";
import { announce, button, coalesced, fill, h, reporting } from "./dom.js";
import { forget, recall, remember } from "./store.js";
import { badge, isActive } from "./status.js";
import { dateAndTime, dollars, t } from "./language.js";

const PAGE_SIZE = 30;
const OPENING = 140; // the list has only the start of a long brief

export async function historyView(signal) {
  const list = h("ul.runs");
  const foot = h("p.quiet");
  let runs = [];

  async function load(earlier = []) {
    const q = search.value.trim();
    const before = earlier.length ? { before: earlier.at(-1).run_id } : {};
    const found = await get("api/runs", { limit: PAGE_SIZE, q, ...before }, signal);
    runs = [...earlier, ...found.runs];
    fill(list, runs.map(item));
    const more = found.next && button(t("more"), () => load(runs), { id: "more" });
    fill(foot, runs.length ? more : t(q ? "noMatches" : "noRuns"));
    announce(t("runsFound", { n: runs.length }), { shown: false });
  }

  function item(run) {
    const id = encodeURIComponent(run.run_id);
    const remove = async () => {
      if (!confirm(t("deleteRun"))) return;
      await request(`api/runs/${id}`, { method: "DELETE" });
      forget(`run:${run.run_id}:`);
      search.focus();
      await load();
    };
    const facts = [
      dateAndTime(run.started),
      t("recipeUsed", run),
      run.cost > 0 && dollars(run.cost),
    ];
    const label = { class: "link", "aria-label": `${t("delete")}: ${run.brief}` };
    return h(
      "li",
      h("a", { href: `#/runs/${id}`, dir: "auto" }, opening(run)),
      badge(run),
      h("span.quiet", facts.filter(Boolean).join(" · ")),
      !isActive(run) && button(t("delete"), remove, label),
    );
  }

  const reload = coalesced(() => load(), 150);
  const search = h("input", {
    type: "search",
    "aria-label": t("search"),
    "data-focus": "",
    maxlength: 200,
    placeholder: t("search"),
    value: recall("search", ""),
    oninput: () => {
      remember("search", search.value || null);
      reporting(reload);
    },
  });
  await load();
  return h("div.narrow", h("h1", t("earlierRuns")), search, list, foot);
}

function opening({ brief, run_id }) {
  const points = [...(brief || run_id)];
  return points.slice(0, OPENING).join("") + (points.length > OPENING ? "…" : "");
}
