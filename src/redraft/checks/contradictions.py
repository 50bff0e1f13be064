"""Finds pairs of checks that no text can meet together.

A contradiction makes Redraft refuse a brief, so only certain ones are reported. Each test below
asks whether what one check demands already breaks the other.
"""

from collections.abc import Sequence
from itertools import combinations

from redraft.checks.check import Check, Counted, Part
from redraft.checks.describe import describe
from redraft.checks.phrases import folded
from redraft.checks.run import run_checks

# A text has at least as many of each value as it has of the key.
_TAKES_AT_LEAST_ONE: dict[Counted, tuple[Counted, ...]] = {
    "words": ("characters",),
    "sentences": ("words", "characters"),
    "paragraphs": ("lines", "words", "characters"),
    "lines": ("characters",),
    "items": ("lines",),
    "capital_words": ("uppercase", "words", "characters"),
    "uppercase": ("characters",),
    "lowercase": ("characters",),
}
_WORDING: tuple[Counted, ...] = ("phrase", "start", "end", "answer")
# Adding text around a phrase never lowers these counts. Letter case is not among them, since a
# required phrase may be written in any case.
_ONLY_GROW: tuple[Counted, ...] = ("phrase", "symbol", "emoji", "hashtags", "words", "characters")
_CASES: tuple[Counted, ...] = ("uppercase", "lowercase")


def contradictions(checks: Sequence[Check]) -> tuple[str, ...]:
    """One message for each pair of checks that certainly cannot both hold."""
    messages = (
        f"{_named(first)} and {_named(second)} cannot both hold. Change or drop one of them."
        for first, second in combinations(checks, 2)
        if _exclude_each_other(first, second) or _breaks(first, second) or _breaks(second, first)
    )
    return tuple(dict.fromkeys(messages))


def _named(check: Check) -> str:
    return f"“{check.quote}” ({describe(check)})" if check.quote else f"“{describe(check)}”"


def _exclude_each_other(first: Check, second: Check) -> bool:
    if first.within != second.within or _may_be_idle(first):
        return False
    if {first.count, second.count} == set(_CASES):
        return first.max == second.max == 0
    if first.count != second.count or not (first.min and second.min):
        return False
    if first.count == "language":
        return first.of != second.of
    if first.count in ("start", "end"):
        edge = str.startswith if first.count == "start" else str.endswith
        ours, theirs = ([_letters(phrase) for phrase in check.of] for check in (first, second))
        return not any(edge(one, other) or edge(other, one) for one in ours for other in theirs)
    return False


def _may_be_idle(check: Check) -> bool:
    """A rule for each list item holds in a text that has no list."""
    return check.within == Part(unit="item")


def _letters(phrase: str) -> str:
    return "".join(filter(str.isalnum, folded(phrase)))


def _breaks(demand: Check, limit: Check) -> bool:
    """Whether the least that one check demands is already more than the other allows."""
    if not demand.min or limit.max is None or not _is_inside(demand, limit):
        return False
    if demand.count == "start" and demand.of == (limit.after,):
        return False
    if _counts_all_that(limit, demand):
        return demand.min > limit.max
    return _least_in_wording(demand, limit) > limit.max


def _is_inside(demand: Check, limit: Check) -> bool:
    """Whether what is demanded is sure to lie where the limit applies."""
    if _may_be_idle(demand):
        return False
    if demand.within == limit.within:
        return True
    return limit.within is None and demand.count not in ("language", "grade", "json", "quoted")


def _counts_all_that(limit: Check, demand: Check) -> bool:
    """Whether each thing that the demand counts is also counted by the limit."""
    if limit.count != demand.count:
        return limit.count in _TAKES_AT_LEAST_ONE.get(demand.count, ())
    if limit.count in ("items", "emphasis", "postscripts", "characters") and not limit.of:
        return True
    if demand.count in ("start", "end") and demand.within != limit.within:
        return False
    is_stricter = (limit.match_case and not demand.match_case) or (
        demand.inflected and not limit.inflected
    )
    if is_stricter or limit.prefer or demand.json_schema != limit.json_schema:
        return False
    if demand.count in (*_WORDING, "symbol") and not limit.match_case:
        return set(map(str.casefold, demand.of)) <= set(map(str.casefold, limit.of))
    return demand.of == limit.of


def _least_in_wording(demand: Check, limit: Check) -> int:
    """How much of what the limit counts is in the very words that the demand asks for."""
    if demand.count not in _WORDING or demand.inflected:
        return 0
    if limit.count not in (*_ONLY_GROW, *(_CASES if demand.match_case else ())):
        return 0
    if limit.match_case and not demand.match_case:
        return 0
    anywhere = limit.but(within=None, min=None, max=0)
    # An answer is accepted without its full stop.
    wordings = (
        wording.rstrip(".。") if demand.count == "answer" else wording for wording in demand.of
    )
    least = min(_count(anywhere, wording) for wording in wordings)
    return least * (demand.min or 0)


def _count(check: Check, wording: str) -> int:
    # A cheap test first: a brief with many terms has very many pairs.
    if check.count == "phrase" and not check.inflected:
        plain = _letters(wording)
        if not any(_letters(term) in plain for term in check.of):
            return 0
    return run_checks([check], wording)[0].count
