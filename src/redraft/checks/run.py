"""Running checks: find each check's regions, measure them, and compare with its range."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from redraft.checks import advice, outside, properties, shape, wording
from redraft.checks.check import Check
from redraft.checks.describe import capitalised, describe, part_name
from redraft.checks.parts import parts_of
from redraft.checks.tally import FAR, Tally, UndecidedError
from redraft.checks.validation import PROPERTIES
from redraft.requirements import Finding, Requirement, Verdict
from redraft.text.document import Document, parsed
from redraft.text.language import is_chinese
from redraft.text.spans import Span

MEASURES = shape.MEASURES | wording.MEASURES | properties.MEASURES | outside.MEASURES
MOST_FINDINGS = 10_000  # for one check; its count and gap still cover every fault


@dataclass(frozen=True)
class _Reading:
    """One region, measured."""

    region: Span
    name: str  # "sentence 3"; empty for the whole text
    tally: Tally
    count: int
    distance: float  # from the range, relative to the limit that it misses


def run_checks(checks: Sequence[Check], text: str) -> tuple[Verdict, ...]:
    """One outcome for each check, in order."""
    if not checks:
        return ()
    document = parsed(text)
    chinese = is_chinese(document.prose)
    return tuple(_outcome(check, document, chinese) for check in checks)


def requirement_of(check: Check, *, chinese: bool = False) -> Requirement:
    return Requirement(id=check.id, description=describe(check, chinese=chinese), quote=check.quote)


def _outcome(check: Check, document: Document, chinese: bool) -> Verdict:
    requirement = requirement_of(check, chinese=chinese)
    description = requirement.description
    if not document.whole.of(document.text):
        return _absent(requirement, "the text is empty", "Write the text.", gap=1.0)
    regions = _regions(check, document)
    if not regions and (part := check.within):
        if part.number is None and part.unit != "title":
            return requirement.decided(True, evidence=f"no {part.unit}s")
        name = part_name(part)
        return _absent(requirement, f"{name} is missing", f"Add {name}.", gap=_gap(FAR))
    readings, undecided = _readings(check, document, regions)
    faulty = [reading for reading in readings if reading.distance]
    if undecided and not faulty:
        return requirement.decided(None, evidence=undecided)
    worst = max(readings, key=lambda reading: (reading.distance, reading.count))
    findings = (
        finding
        for reading in faulty
        for finding in _findings(check, description, document.text, reading, chinese)
    )
    more = f" (and {len(faulty) - 1} more)" if len(faulty) > 1 else ""
    return requirement.decided(
        not faulty,
        evidence=_evidence(check, worst, chinese) + more,
        count=worst.count,
        gap=_gap(sum(reading.distance for reading in faulty)),
        findings=tuple(islice(findings, MOST_FINDINGS)),
    )


def _gap(distance: float) -> float:
    """Below 1, so that forty commas do not outweigh every other check."""
    return distance / (1 + distance)


def _absent(requirement: Requirement, evidence: str, fix: str, gap: float) -> Verdict:
    finding = Finding(requirement="", message=capitalised(evidence), fix=fix)
    return requirement.decided(False, evidence=evidence, gap=gap, findings=(finding,))


def _regions(check: Check, document: Document) -> list[tuple[Span, str]]:
    part = check.within
    if part is None:
        return [(_past(check.after, document), "")]
    spans = parts_of(document, part)
    if part.number is None:
        return [(span, part_name(part, number)) for number, span in enumerate(spans, 1)]
    if abs(part.number) > len(spans):
        return []
    return [(spans[part.number - (part.number > 0)], part_name(part))]


def _past(opening: str, document: Document) -> Span:
    """The text after an opening, or all of it if it does not open so."""
    words = r"\W*".join(map(re.escape, re.findall(r"\w+", opening)))
    found = words and re.match(rf"\W*{words}[^\w\s]*\s*", document.text, re.IGNORECASE)
    whole = document.whole
    return Span(min(found.end(), whole.end), whole.end) if found else whole


def _readings(
    check: Check, document: Document, regions: list[tuple[Span, str]]
) -> tuple[list[_Reading], str]:
    """The regions that could be measured, and why one could not."""
    readings, undecided = [], ""
    for region, name in regions:
        try:
            tally = MEASURES[check.count](check, document, region)
        except UndecidedError as error:
            undecided = str(error)
            if check.count in ("pattern", "command"):  # one wait for a time limit is enough
                break
        else:
            readings.append(_Reading(region, name, tally, round(tally.amount), _miss(check, tally)))
    return readings, undecided


def _miss(check: Check, tally: Tally) -> float:
    if check.allows(round(tally.amount)):
        return 0.0
    limit = (check.min if tally.amount < (check.min or 0) else check.max) or 0
    return tally.distance or abs(tally.amount - limit) / max(limit, 1)


def _evidence(check: Check, reading: _Reading, chinese: bool) -> str:
    if check.count not in PROPERTIES:
        said = advice.measured(check, reading.count, chinese)
        return f"{reading.name} has {said}" if reading.name else said
    if not reading.distance:
        return ""
    return f"{reading.name} {advice.about_property(check, reading.tally.seen)[0]}".strip()


def _findings(
    check: Check, description: str, text: str, reading: _Reading, chinese: bool
) -> Iterator[Finding]:
    tally, evidence = reading.tally, _evidence(check, reading, chinese)
    if tally.faults:
        for fault in tally.faults:
            fix = fault.fix or f"Mend this: {fault.message}"
            yield fault.but(requirement=fault.requirement or description, fix=fix)
        return
    if advice.is_local(check) and check.max is not None and reading.count > check.max:
        # The first uses are the allowed ones. Letters are counted singly but shown by the word.
        for span in tally.spans[min(check.max, len(tally.spans) - 1) :]:
            quote = span.of(text)
            message, fix = advice.about_place(check, quote, evidence)
            yield Finding(requirement=description, message=message, fix=fix, quote=quote, span=span)
        return
    place = reading.region if reading.name else None
    if check.count in PROPERTIES:
        fix = advice.about_property(check, tally.seen)[1]
        place = tally.spans[0] if tally.spans else place
    else:
        fix = advice.fix_for_amount(check, reading.count, chinese)
    yield Finding(
        requirement=description,
        message=capitalised(evidence),
        fix=fix,
        quote=place.of(text) if place else "",
        span=place,
    )
