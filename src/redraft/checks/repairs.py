"""Repairs in code, where meaning cannot change or the change is exactly what was asked for.

A kind only proposes. A repair is kept if it changes nothing but prose, passes the fidelity guard,
makes its own checks and the whole list do better, and breaks no check that was met. As the list can
only improve, repairing ends, and repairing a repaired text changes nothing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.checks.check import Check, field_names
from redraft.checks.kinds import Repair, kind_of
from redraft.checks.kinds.kind import Edit
from redraft.checks.run import run_checks
from redraft.fidelity.guard import fidelity_faults
from redraft.requirements import Verdict
from redraft.text.document import Document, parsed
from redraft.text.json_values import read_json
from redraft.text.spans import Span, covers, inside, spliced


class Repaired(NamedTuple):
    text: str
    notes: tuple[str, ...]  # what was done, a line for each repair


def repair(text: str, checks: Sequence[Check]) -> Repaired:
    notes: list[str] = []
    verdicts = run_checks(checks, text)
    while kept := next(_improvements(parsed(text), checks, verdicts), None):
        text, note, verdicts = kept
        notes.append(note)
    return Repaired(text, tuple(dict.fromkeys(notes)))


def _improvements(
    document: Document, checks: Sequence[Check], verdicts: Sequence[Verdict]
) -> Iterator[tuple[str, str, tuple[Verdict, ...]]]:
    for own, (edits, note) in _proposals(document, checks, verdicts):
        if not edits or not _may_repair(document):
            continue
        text = spliced(document.text, _apart(edits))
        if text == document.text or not _changes_only_prose(document, edits, parsed(text)):
            continue
        before, after = (
            [verdicts[i] for i in own],
            run_checks([checks[i] for i in own], text, field_names(checks)),
        )
        if any(verdict.met is None for verdict in after) or _standing(after) >= _standing(before):
            continue
        after = run_checks(checks, text)
        breaks = any(old.met and not new.met for old, new in zip(verdicts, after, strict=True))
        if breaks or _standing(after) >= _standing(verdicts):
            continue
        asked = [finding for verdict in before for finding in verdict.findings]
        if not fidelity_faults(document.text, text, asked=asked, shortening=False, allowed=None):
            yield text, note, after


def _proposals(
    document: Document, checks: Sequence[Check], verdicts: Sequence[Verdict]
) -> Iterator[tuple[list[int], Repair]]:
    """Each repair, with the indexes of the checks that it is for."""
    if not document.whole.of(document.text):
        return
    failed = [index for index, verdict in enumerate(verdicts) if verdict.met is False]
    kinds = dict.fromkeys(kind_of(checks[index]) for index in failed)
    for kind in sorted(kinds, key=lambda kind: kind.repair_order):
        own = [index for index in failed if kind_of(checks[index]) is kind]
        if len(own) > 1:
            for joint in kind.joint_repairs([(checks[i], verdicts[i]) for i in own], document):
                yield own, joint
        for index in own:
            for single in kind.repairs(checks[index], verdicts[index], document):
                yield [index], single


def _standing(verdicts: Sequence[Verdict]) -> tuple[int, float]:
    return sum(not verdict.met for verdict in verdicts), sum(verdict.gap for verdict in verdicts)


def _apart(edits: Sequence[Edit]) -> list[Edit]:
    """Of two edits that overlap, the one that starts first, or else the longer."""
    apart: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: (edit[0].start, -edit[0].end)):
        if not apart or apart[-1][0].end <= edit[0].start:
            apart.append(edit)
    return apart


def _may_repair(document: Document) -> bool:
    """Whether we can tell the text's prose from the rest. In JSON, a word may be a key."""
    if document.unparsed:
        return False
    try:
        return not isinstance(read_json(document.text), dict | list)
    except ValueError:
        return True


def _changes_only_prose(before: Document, edits: Sequence[Edit], after: Document) -> bool:
    """Whether no edit touches what is verbatim, and all of that is still read as it was."""
    if any(_touches(before.verbatim, span) for span, _ in edits):
        return False
    remaining = (span.of(after.text) for span in after.verbatim)
    return all(span.of(before.text) in remaining for span in before.verbatim)


def _touches(spans: Sequence[Span], edit: Span) -> bool:
    starts_within = covers(spans, edit.start) and not inside(
        spans, Span(edit.start, edit.start + 1)
    )
    return starts_within or bool(inside(spans, edit))
