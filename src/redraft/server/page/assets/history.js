// Earlier work, newest first: one row for a run and all the forks that were made of it.

import { get, request } from "./api.js";
import { announce, button, coalesced, fill, h, reporting } from "./dom.js";
import { dateAndTime, dollars, t } from "./language.js";
import { badge, isActive } from "./status.js";
import { forget } from "./store.js";

const PAGE_SIZE = 30;
const OPENING = 140; // the list has only the start of a long brief
const SEARCH = "redraft:search";

export async function historyView(signal) {
  const list = h("ul.runs");
  const foot = h("p.quiet");
  let limit = PAGE_SIZE;

  async function load() {
    const q = search.value.trim();
    const { rows, more } = await get("page/runs", { limit, q }, signal);
    fill(list, rows.map(item));
    const offer = more && button(t("more"), () => ((limit += PAGE_SIZE), load()), { id: "more" });
    fill(foot, rows.length ? offer : t(q ? "noMatches" : "noRuns"));
    announce(t("runsFound", { n: rows.length }), { shown: false });
  }

  function item(row) {
    const id = encodeURIComponent(row.run_id);
    const remove = async () => {
      if (!confirm(t("deleteRun"))) return;
      await request(`page/runs/${id}`, { method: "DELETE" });
      forget(`work:${row.work}`);
      search.focus();
      await load();
    };
    const facts = [
      dateAndTime(row.started),
      t("recipeUsed", row),
      row.cost > 0 && dollars(row.cost),
    ];
    const label = { class: "link", "aria-label": `${t("delete")}: ${row.brief}` };
    return h(
      "li",
      h("a", { href: `#/runs/${id}`, dir: "auto" }, opening(row)),
      row.error ? h("span.badge.notPassed", t("unreadable")) : badge(row, row.headline),
      h("span.quiet", row.error ?? facts.filter(Boolean).join(" · ")),
      !isActive(row) && button(t("delete"), remove, label),
    );
  }

  const reload = coalesced(load, 150);
  const search = h("input", {
    type: "search",
    "aria-label": t("search"),
    "data-focus": "",
    maxlength: 200,
    placeholder: t("search"),
    value: sessionStorage.getItem(SEARCH),
    oninput: () => {
      sessionStorage.setItem(SEARCH, search.value);
      limit = PAGE_SIZE;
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
