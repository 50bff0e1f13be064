"""The list of earlier work, and its search."""

import re
import unicodedata
from collections.abc import Callable
from itertools import islice

from redraft.errors import RedraftError
from redraft.frozen import Frozen
from redraft.loop import report
from redraft.loop.state import fold
from redraft.messages import Language, Text
from redraft.runs.journal import Journal, RunEntry
from redraft.server.page.wording import for_editor
from redraft.server.schemas import Status

_TERM = re.compile(r'["“”「『]([^"“”」』]*)["“”」』]?|([^\s"“”「『]+)')  # a phrase, or a word
_ACCENTS = re.compile("[\u0300-\u036f]")


class Row(RunEntry):
    """A piece of work, under the id of its latest run."""

    work: str  # the id of its first run
    status: Status
    headline: Text = ""


class Rows(Frozen):
    rows: tuple[Row, ...]
    more: bool


def earlier_work(
    journal: Journal,
    search: str,
    limit: int,
    status_of: Callable[[RunEntry], Status],
    language: Language,
) -> Rows:
    terms = [_folded(phrase or word) for phrase, word in _TERM.findall(search)]
    works = filter(None, map(journal.runs_of_work, journal.works()))
    found = list(islice((runs for runs in works if _has(journal, runs, terms)), limit + 1))
    rows = [_row(journal, runs, status_of(runs[-1]), language) for runs in found[:limit]]
    return Rows(rows=rows, more=len(found) > limit)


def _has(journal: Journal, runs: list[RunEntry], terms: list[str]) -> bool:
    if not terms:
        return True
    texts = {text for run in runs for text in (run.run_id, *journal.texts(run.run_id))}
    whole = "\n".join(map(_folded, texts))
    return all(term in whole for term in terms)


def _folded(text: str) -> str:
    """Without what a person would not think to type: case, accents and the kind of apostrophe."""
    letters = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(letters.replace("’", "'").split())


def _row(journal: Journal, runs: list[RunEntry], status: Status, language: Language) -> Row:
    last, costs = runs[-1], [run.cost for run in runs if run.cost is not None]
    row = Row(**dict(last), work=runs[0].run_id, status=status).but(
        stop_reason=last.stop_reason or "cancelled",
        cost=sum(costs) if len(costs) == len(runs) else None,
    )
    try:
        state = fold(journal.events(last.run_id).values())
    except RedraftError as error:
        return row.but(error=for_editor(error.message))
    return row.but(
        brief=row.brief or (state.task.original or "")[:200],
        headline=report.result("", state, language).headline,
    )
