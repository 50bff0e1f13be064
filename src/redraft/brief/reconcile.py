"""Turns the readings of single sentences into one checklist."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import pairwise
from math import inf

from redraft.brief.grammar.sentence import Reading
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions


def reconcile(readings: Iterable[Reading]) -> tuple[Check, ...]:
    """The checks in the brief's order, without duplicates or doubtful readings."""
    ordered = sorted(readings, key=lambda reading: (reading.position, len(reading.check.quote)))
    rivals = defaultdict(list)
    for reading in _not_superseded(_not_at_odds(ordered)):
        rivals[_subject(reading.check)].append(reading)
    kept = {id(reading) for group in rivals.values() for reading in _trusted(group)}
    return tuple(reading.check for reading in ordered if id(reading) in kept)


def _not_at_odds(readings: list[Reading]) -> list[Reading]:
    """The same words cannot ask for opposites, so two such readings are a slip of the grammar."""
    slips = {
        id(reading)
        for first, second in pairwise(readings)
        if second.position < first.position + len(first.check.quote)
        and contradictions([first.check, second.check])
        for reading in (first, second)
    }
    return [reading for reading in readings if id(reading) not in slips]


def _subject(check: Check) -> Hashable:
    return check.count, tuple(term.casefold() for term in check.of), check.within


def _trusted(rivals: list[Reading]) -> list[Reading]:
    """Of the readings that count the same thing, those that the others cast no doubt on."""
    if sum(reading.on_a_topic for reading in rivals) > 1:
        rivals = [reading for reading in rivals if not reading.on_a_topic]
    by_range: dict[tuple[int, float], Reading] = {}
    for reading in rivals:
        check = reading.check
        by_range.setdefault((check.min or 0, inf if check.max is None else check.max), reading)
    if not by_range:
        return []
    is_a_size = rivals[0].check.count in ("words", "characters") and not rivals[0].check.within
    ceilings = [high for low, high in by_range if not low]
    if is_a_size and ceilings and max(ceilings) >= 2 * min(ceilings):
        return []  # "Question: max 12 words. Answer: max 40 words." limits two pieces
    least, most = max(low for low, _ in by_range), min(high for _, high in by_range)
    if least > most:
        # Bare sizes that disagree are the sizes of pieces. But an opening size against a firm
        # limit, "a 500-word essay in under 100 words", is a contradiction to be reported.
        firm = [reading for reading in by_range.values() if not reading.tentative]
        is_lone = rivals[0].tentative and len(firm) == len(by_range) - 1
        return [rivals[0], *firm] if is_lone else firm
    if sum(low > 0 for low, _ in by_range) > 1:
        by_range.pop((1, inf), None)  # "use hashtags" adds nothing to "three hashtags"
    return list(by_range.values())


def _not_superseded(readings: list[Reading]) -> list[Reading]:
    """Where two readers took the same words, keep the more specific reading."""
    kinds = {reading.check.count for reading in readings}
    divided = {r.position for r in readings if r.check.count in ("parts", "sections")}
    counted_fields = {r.position for r in readings if r.check.count == "fields"}
    of_fields = [r.check for r in readings if r.check.within and r.check.within.name]
    room = {c.count: c.max or 0 for c in sorted(of_fields, key=lambda check: check.max or 0)}
    divided_into = {(r.check.min, r.check.max) for r in readings if r.check.of == ("***",)}
    fixed = [
        r.check for r in readings if r.check.count in ("answer", "start", "end") and r.check.min
    ]
    wordings = {term.rstrip(".。") for check in fixed for term in check.of}
    has_bracketed_title = any(r.check.count == "titles" and r.check.of for r in readings)

    def is_superseded(reading: Reading) -> bool:
        check = reading.check
        match check.count:
            case "paragraphs":
                return reading.position in divided or (check.min, check.max) in divided_into
            case "words" | "characters" if not check.within and check.max:
                # No text is shorter than one of its fields may be, so this was another field's.
                return check.max < room.get(check.count, 0)
            case "lines":
                return reading.position in counted_fields
            case "phrase":
                return (check.min, check.max) == (1, None) and wordings.issuperset(check.of)
            case "titles":
                return not check.of and (has_bracketed_title or "json" in kinds)
        return False

    return [reading for reading in readings if not is_superseded(reading)]
