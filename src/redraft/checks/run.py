"""Running checks: find each check's regions, measure them, and compare with its range."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice

from redraft.checks.check import Check, Part, field_names
from redraft.checks.describe import describe, part_name
from redraft.checks.kinds import Tally, UndecidedError, kind_of
from redraft.checks.kinds.kind import FAR
from redraft.checks.kinds.structure import Fields
from redraft.checks.parts import parts_of
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict
from redraft.text.document import Document, parsed
from redraft.text.field_names import usual_field
from redraft.text.fields import Field, find_fields, json_objects
from redraft.text.language import is_chinese
from redraft.text.spans import Span

MOST_FINDINGS = 10_000  # for one check; its count and gap still cover every fault


@dataclass(frozen=True)
class _Region:
    """What a check measures. A field is a document of its own, so its label never counts."""

    document: Document
    span: Span
    name: str = ""  # "sentence 3"; empty for the whole text
    field: Field | None = None


@dataclass(frozen=True)
class _Reading:
    """One region, measured."""

    region: _Region
    tally: Tally
    distance: float  # from the range, relative to the limit that it misses


def run_checks(
    checks: Sequence[Check], text: str, names: tuple[str, ...] = (), *, lenient: bool = False
) -> tuple[Verdict, ...]:
    """One verdict for each check, in order.

    `names` are all the fields that the text is to have. `lenient` is for a text whose writer was
    not told to label them: if it has no labels, a brief's rule for a field is left unverified.
    """
    if not checks:
        return ()
    document = parsed(text)
    chinese = is_chinese(document.prose)
    names = names or field_names(checks)
    fields = find_fields(text, names) if names else []
    found = {field.name for field in fields}
    fields = [*fields, *json_objects(text, [name for name in names if name not in found])]
    is_unlabelled = lenient and bool(names) and not any(field.is_labelled for field in fields)
    return tuple(
        (is_unlabelled and _unverified(check, fields, chinese))
        or _verdict(check, document, fields, chinese)
        for check in checks
    )


def _unverified(check: Check, fields: Sequence[Field], chinese: bool) -> Verdict | None:
    """A subject line is the one field that people always label."""
    for name in check.field_names if check.quote else ():
        if usual_field(name) != "subject" and all(field.name != name for field in fields):
            why = Message("checks.fields.unlabelled", part=part_name(Part(unit="field", name=name)))
            return requirement_of(check, chinese=chinese).decided(None, evidence=why)
    return None


def requirement_of(check: Check, *, chinese: bool = False) -> Requirement:
    return Requirement(id=check.id, description=describe(check, chinese=chinese), quote=check.quote)


def _verdict(check: Check, document: Document, fields: Sequence[Field], chinese: bool) -> Verdict:
    requirement = requirement_of(check, chinese=chinese)
    if not document.whole.of(document.text):
        return _absent(requirement, Message("checks.empty"), Message("checks.write_it"), gap=1.0)
    regions = _regions(check, document, fields)
    if not regions and (part := check.within):
        if part.number is None and part.unit not in ("title", "field"):
            return requirement.decided(True, evidence=Message(f"checks.units.{part.unit}.none"))
        name = part_name(part)
        missing, fix = Message("checks.missing", part=name), Message("checks.add_it", part=name)
        if part.unit == "field":
            fix = _adding(part, fields)
        return _absent(requirement, missing, fix, gap=_gap(FAR))
    readings, undecided = _readings(check, regions, fields)
    faulty = [reading for reading in readings if reading.distance]
    if undecided and not faulty:
        return requirement.decided(None, evidence=undecided)
    worst = max(readings, key=lambda reading: (reading.distance, reading.tally.count))
    findings = (
        _placed(finding, reading.region, document.text)
        for reading in faulty
        for finding in _findings(check, reading, chinese)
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


def _adding(part: Part, fields: Sequence[Field]) -> Message:
    """How to add a missing field, in the form that the others have."""
    form = fields[0].form if fields else "labelled"  # an object comes only after JSON's values
    label = part.name if form == "json" else part.name.replace("_", " ")
    return Message(f"checks.fields.add.{form}", part=part_name(part), label=label)


def _regions(check: Check, document: Document, fields: Sequence[Field]) -> list[_Region]:
    part = check.within
    if part is None:
        return [_Region(document, _past(check.after, document))]
    if part.unit == "field":
        own = [field for field in fields if field.name == part.name and field.text.strip()]
        regions = [_own_region(field) for field in _as_counted(check, own)]
    else:
        regions = [_Region(document, span) for span in parts_of(document, part)]
    if part.number is not None:
        if abs(part.number) > len(regions):
            return []
        return [replace(regions[part.number - (part.number > 0)], name=part_name(part))]
    if part.unit == "field" and len(regions) == 1:
        return [replace(regions[0], name=part_name(part))]
    return [replace(each, name=part_name(part, n)) for n, each in enumerate(regions, 1)]


def _own_region(field: Field) -> _Region:
    document = Document(field.text)
    return _Region(document, document.whole, field=field)


def _as_counted(check: Check, fields: Sequence[Field]) -> Iterator[Field]:
    """Each entry of a list is checked alone, unless it is the entries that are counted."""
    if check.count not in ("items", "hashtags"):
        yield from fields
        return
    for _, group in groupby(
        fields, key=lambda it: it.span if it.listed_at is None else it.listed_at
    ):
        first, *others = group
        entries = [entry for field in (first, *others) for entry in field.entries]
        if first.listed_at is None and len(entries) == 1:
            yield first
        else:
            marker = "1." if check.of == ("numbered",) else "-"
            listed = "\n".join(f"{marker} {' '.join(entry.split())}" for entry in entries)
            span = Span(first.span.start, (others or [first])[-1].span.end)
            yield first._replace(text=listed, span=span, listed_at=span.start)


def _placed(finding: Finding, region: _Region, text: str) -> Finding:
    """A finding in a field's own document, at its place in the whole text."""
    field = region.field
    if field is None:
        return finding
    if field.form == "object":
        return finding.but(span=None)
    written = field.span.of(text)
    if (offset := written.find(field.text)) >= 0:
        start, end = finding.span or region.span
        span = Span(field.span.start + offset + start, field.span.start + offset + end)
    elif field.listed_at is not None and field.text.startswith(("- ", "1. ")):
        return finding.but(span=None, quote="")  # no edit of one entry mends their number
    else:
        span = field.span
    return finding.but(span=span, quote=span.of(text))


def _past(opening: str, document: Document) -> Span:
    """The text after an opening, or all of it if it does not open so."""
    words = r"\W*".join(map(re.escape, re.findall(r"\w+", opening)))
    found = words and re.match(rf"\W*{words}[^\w\s]*\s*", document.text, re.IGNORECASE)
    whole = document.whole
    return Span(min(found.end(), whole.end), whole.end) if found else whole


def _readings(
    check: Check, regions: list[_Region], fields: Sequence[Field]
) -> tuple[list[_Reading], str]:
    """The regions that could be measured, and why one could not."""
    kind, readings, undecided = kind_of(check), [], ""
    for region in regions:
        try:
            if isinstance(kind, Fields):  # which label means which field depends on all the names
                tally = Tally(len(kind.among(check, fields)))
            else:
                tally = kind.measure(check, region.document, region.span)
        except UndecidedError as error:
            undecided = error.args[0]
            if kind.has_time_limit:  # one wait for it is enough
                break
        else:
            readings.append(_Reading(region, tally, _miss(check, tally)))
    return readings, undecided


def _miss(check: Check, tally: Tally) -> float:
    if check.allows(tally.count):
        return 0.0
    limit = (check.min if tally.amount < (check.min or 0) else check.max) or 0
    return tally.distance or abs(tally.amount - limit) / max(limit, 1)


def _evidence(check: Check, reading: _Reading, chinese: bool) -> str:
    return kind_of(check).evidence(check, reading.tally, reading.region.name, chinese)


def _findings(check: Check, reading: _Reading, chinese: bool) -> Iterator[Finding]:
    region, tally = reading.region, reading.tally
    for fault in tally.faults:
        yield fault.but(fix=fault.fix or Message("checks.mend", fault=fault.message))
    if not tally.faults:
        part, evidence = region.span if region.name else None, _evidence(check, reading, chinese)
        text = region.document.text
        yield from kind_of(check).findings(check, tally, text, part, evidence, chinese)
