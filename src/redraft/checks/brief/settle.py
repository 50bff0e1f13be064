"""Turns the readings of single sentences into one checklist."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from redraft.checks.algebra import Check
from redraft.checks.brief.sentence import Reading

_UNBOUNDED = float("inf")


def settle(readings: Iterable[Reading]) -> tuple[Check, ...]:
    """The checks in the brief's order, without duplicates or doubtful readings."""
    ordered = sorted(readings, key=lambda reading: (reading.position, len(reading.check.quote)))
    distinct: dict[Hashable, Reading] = {}
    for reading in _not_superseded(ordered):
        distinct.setdefault(
            (_subject(reading.check), reading.check.min, reading.check.max), reading
        )
    rivals = defaultdict(list)
    for reading in distinct.values():
        rivals[_subject(reading.check)].append(reading)
    doubted = {id(reading) for group in rivals.values() for reading in _doubted(group)}
    return tuple(reading.check for reading in distinct.values() if id(reading) not in doubted)


def _subject(check: Check) -> Hashable:
    return check.count, tuple(term.casefold() for term in check.of), check.within


def _doubted(rivals: list[Reading]) -> list[Reading]:
    """Bare sizes that disagree are the sizes of pieces: "200 words on X, 300 words on Y"."""
    least = max(reading.check.min or 0 for reading in rivals)
    most = min(_UNBOUNDED if reading.check.max is None else reading.check.max for reading in rivals)
    tentative = [reading for reading in rivals if reading.tentative]
    if least > most:
        # One bare size against a firm limit is a contradiction, and is left to be reported.
        lone_size = len(tentative) == 1 and tentative[0] is rivals[0]
        return [] if lone_size else tentative
    # "Use hashtags" adds nothing to "three hashtags".
    implied = [
        reading for reading in tentative if (reading.check.min, reading.check.max) == (1, None)
    ]
    return implied if least > 1 or any(r.check.min for r in rivals if r not in implied) else []


def _not_superseded(readings: list[Reading]) -> list[Reading]:
    """Where two readers took the same words, keep the more specific reading."""
    kinds = {reading.check.count for reading in readings}
    divided = {r.position for r in readings if r.check.count in ("parts", "sections")}
    answers = {term for r in readings if r.check.count == "answer" for term in r.check.of}
    answers |= {term.rstrip(".。") for term in answers}
    has_bracketed_title = any(r.check.count == "titles" and r.check.of for r in readings)

    def is_superseded(reading: Reading) -> bool:
        check = reading.check
        match check.count:
            case "paragraphs":
                return reading.position in divided
            case "phrase":
                return bool(check.min) and answers.issuperset(check.of)
            case "titles":
                return not check.of and (has_bracketed_title or "json" in kinds)
        return False

    return [reading for reading in readings if not is_superseded(reading)]
