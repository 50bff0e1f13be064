"""Finds pairs of checks that no text can meet together.

A contradiction makes Redraft refuse a brief, so only certain ones are reported. Each test below
asks whether what one check demands already breaks the other.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from redraft.checks.check import Check
from redraft.checks.describe import describe
from redraft.checks.kinds import kind_of
from redraft.checks.phrases import letters_of, stems_of
from redraft.checks.run import run_checks
from redraft.messages import Message


def contradictions(checks: Sequence[Check]) -> tuple[str, ...]:
    """One message for each pair of checks that certainly cannot both hold."""
    binding = [check for check in checks if not _may_be_idle(check)]
    messages = (
        Message("checks.contradiction.pair", first=_named(first), second=_named(second))
        for first, second in ((binding[a], binding[b]) for a, b in sorted(set(_suspects(binding))))
        if (first.within == second.within and kind_of(first).excludes(first, second))
        or _breaks(first, second)
        or _breaks(second, first)
    )
    return tuple(dict.fromkeys(messages))


def _suspects(checks: Sequence[Check]) -> Iterator[tuple[int, int]]:
    """The pairs worth testing. A house style has thousands of phrases, so they are indexed."""
    limits: dict[str, list[int]] = defaultdict(list)  # by letters that each use of it has
    for index, check in enumerate(checks):
        if check.count != "phrase":
            others = (other for other in range(len(checks)) if other != index)
            yield from ((min(index, other), max(index, other)) for other in others)
        elif check.max is not None:
            for term in check.of:
                for key in stems_of(term) if check.inflected else [letters_of(term)]:
                    limits[key].append(index)
    sizes = set(map(len, limits))
    for index, check in enumerate(checks):
        for letters in map(letters_of, check.of if check.count == "phrase" and check.min else ()):
            pieces = {letters[at : at + n] for n in sizes for at in range(len(letters) - n + 1)}
            found = (other for piece in pieces for other in limits.get(piece, ()) if other != index)
            yield from ((min(index, other), max(index, other)) for other in found)


def _may_be_idle(check: Check) -> bool:
    """A rule for each list item holds in a text that has no list."""
    part = check.within
    return part is not None and part.unit in ("item", "heading") and part.number is None


def _named(check: Check) -> Message:
    if check.quote:
        return Message("checks.contradiction.quoted", quote=check.quote, check=describe(check))
    return Message("checks.contradiction.named", check=describe(check))


def _breaks(demand: Check, limit: Check) -> bool:
    """Whether the least that one check demands is already more than the other allows."""
    if not demand.min or limit.max is None:
        return False
    kind = kind_of(demand)
    is_inside = demand.within == limit.within or (limit.within is None and kind.adds_up)
    if not is_inside or kind.is_exempt(demand, limit):
        return False
    if limit.count in kind.implies or (
        kind_of(limit) is kind and kind.counts_all_of(limit, demand)
    ):
        return demand.min > limit.max
    return _least_in_wording(demand, limit) * demand.min > limit.max


def _least_in_wording(demand: Check, limit: Check) -> int:
    """How much of what the limit counts is in the very words that the demand asks for."""
    if limit.match_case and not demand.match_case:
        return 0
    counts = (
        run_checks([limit.but(within=None, min=None, max=0)], wording)[0].count
        if kind_of(limit).may_count_in(limit, demand, wording)
        else 0
        for wording in kind_of(demand).wordings(demand)
    )
    return min(counts, default=0)
