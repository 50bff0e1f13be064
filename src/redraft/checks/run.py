"""Running checks: find each check's regions, measure them, and compare with its range."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from redraft.checks.check import Check
from redraft.checks.describe import describe, part_name
from redraft.checks.kinds import Tally, UndecidedError, kind_of
from redraft.checks.kinds.kind import FAR
from redraft.checks.parts import parts_of
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict
from redraft.text.document import Document, parsed
from redraft.text.language import is_chinese
from redraft.text.spans import Span

MOST_FINDINGS = 10_000  # for one check; its count and gap still cover every fault


@dataclass(frozen=True)
class _Reading:
    """One region, measured."""

    region: Span
    name: str  # "sentence 3"; empty for the whole text
    tally: Tally
    distance: float  # from the range, relative to the limit that it misses


def run_checks(checks: Sequence[Check], text: str) -> tuple[Verdict, ...]:
    """One verdict for each check, in order."""
    if not checks:
        return ()
    document = parsed(text)
    chinese = is_chinese(document.prose)
    return tuple(_verdict(check, document, chinese) for check in checks)


def requirement_of(check: Check, *, chinese: bool = False) -> Requirement:
    return Requirement(id=check.id, description=describe(check, chinese=chinese), quote=check.quote)


def _verdict(check: Check, document: Document, chinese: bool) -> Verdict:
    requirement = requirement_of(check, chinese=chinese)
    if not document.whole.of(document.text):
        return _absent(requirement, Message("checks.empty"), Message("checks.write_it"), gap=1.0)
    regions = _regions(check, document)
    if not regions and (part := check.within):
        if part.number is None and part.unit != "title":
            return requirement.decided(True, evidence=Message(f"checks.units.{part.unit}.none"))
        name = part_name(part)
        missing, fix = Message("checks.missing", part=name), Message("checks.add_it", part=name)
        return _absent(requirement, missing, fix, gap=_gap(FAR))
    readings, undecided = _readings(check, document, regions)
    faulty = [reading for reading in readings if reading.distance]
    if undecided and not faulty:
        return requirement.decided(None, evidence=undecided)
    worst = max(readings, key=lambda reading: (reading.distance, reading.tally.count))
    findings = (
        finding
        for reading in faulty
        for finding in _findings(check, document.text, reading, chinese)
    )
    evidence = _evidence(check, worst, chinese)
    if len(faulty) > 1:
        evidence = Message("checks.evidence.and_more", evidence=evidence, n=len(faulty) - 1)
    return requirement.decided(
        not faulty,
        evidence=evidence,
        count=worst.tally.count,
        gap=_gap(sum(reading.distance for reading in faulty)),
        findings=tuple(islice(findings, MOST_FINDINGS)),
    )


def _gap(distance: float) -> float:
    """Below 1, so that forty commas do not outweigh every other check."""
    return distance / (1 + distance)


def _absent(requirement: Requirement, evidence: str, fix: str, gap: float) -> Verdict:
    finding = Finding(requirement="", message=Message("checks.line", said=evidence), fix=fix)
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
    kind, readings, undecided = kind_of(check), [], ""
    for region, name in regions:
        try:
            tally = kind.measure(check, document, region)
        except UndecidedError as error:
            undecided = error.args[0]
            if kind.has_time_limit:  # one wait for it is enough
                break
        else:
            readings.append(_Reading(region, name, tally, _miss(check, tally)))
    return readings, undecided


def _miss(check: Check, tally: Tally) -> float:
    if check.allows(tally.count):
        return 0.0
    limit = (check.min if tally.amount < (check.min or 0) else check.max) or 0
    return tally.distance or abs(tally.amount - limit) / max(limit, 1)


def _evidence(check: Check, reading: _Reading, chinese: bool) -> str:
    return kind_of(check).evidence(check, reading.tally, reading.name, chinese)


def _findings(check: Check, text: str, reading: _Reading, chinese: bool) -> Iterator[Finding]:
    for fault in reading.tally.faults:
        yield fault.but(fix=fault.fix or Message("checks.mend", fault=fault.message))
    if not reading.tally.faults:
        part, evidence = (
            reading.region if reading.name else None,
            _evidence(check, reading, chinese),
        )
        yield from kind_of(check).findings(check, reading.tally, text, part, evidence, chinese)
