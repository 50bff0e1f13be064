"""Exact repairs in code, where meaning is untouched.

A repair only proposes. A proposal is kept if its check does better, the whole list does better,
and no check that was met breaks. As the list can only improve, repairing ends, and repairing a
repaired text changes nothing.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.checks import repair_shape, repair_wording
from redraft.checks.check import Check
from redraft.checks.properties import read_json
from redraft.checks.proposal import Proposal
from redraft.checks.run import run_checks
from redraft.requirements import Verdict
from redraft.text.document import parsed

# Wrappers come off before anything is added, letter case is set on the final words, and quotation
# marks go around it all.
_REPAIRS = {
    "json": repair_shape.unwrap_json,
    "phrase": repair_wording.use_preferred_terms,
    "emoji": repair_wording.drop_emoji,
    "emphasis": repair_wording.drop_emphasis,
    "items": repair_shape.change_markers,
    "titles": repair_shape.bracket_title,
    "postscripts": repair_shape.mark_postscript,
    "start": repair_shape.add_opening,
    "end": repair_shape.add_closing,
    "parts": repair_shape.add_separators,
    "paragraphs": repair_shape.regroup_paragraphs,
    "symbol": repair_wording.replace_punctuation,
    "uppercase": repair_wording.set_case,
    "lowercase": repair_wording.set_case,
    "quoted": repair_shape.add_quotation_marks,
}


class Repaired(NamedTuple):
    text: str
    notes: tuple[str, ...]  # what was done, a line for each repair


def repair(text: str, checks: Sequence[Check]) -> Repaired:
    notes: list[str] = []
    outcomes = run_checks(checks, text)
    while kept := next(_improvements(text, checks, outcomes), None):
        (text, note), outcomes = kept
        notes.append(note)
    return Repaired(text, tuple(dict.fromkeys(notes)))


def _improvements(
    text: str, checks: Sequence[Check], outcomes: Sequence[Verdict]
) -> Iterator[tuple[Proposal, tuple[Verdict, ...]]]:
    for index, proposal in _proposals(text, checks, outcomes):
        if proposal.text == text or not _is_intact(text, proposal.text, checks[index]):
            continue
        (own,) = run_checks([checks[index]], proposal.text)
        if own.met is None or own.gap >= outcomes[index].gap:
            continue
        after = run_checks(checks, proposal.text)
        breaks = any(old.met and not new.met for old, new in zip(outcomes, after, strict=True))
        if not breaks and _standing(after) < _standing(outcomes):
            yield proposal, after


def _proposals(
    text: str, checks: Sequence[Check], outcomes: Sequence[Verdict]
) -> Iterator[tuple[int, Proposal]]:
    document = parsed(text)
    if not document.whole.of(text):
        return
    for kind, propose in _REPAIRS.items():
        failing = [
            i for i, it in enumerate(checks) if it.count == kind and outcomes[i].met is False
        ]
        # A whole glossary is tried at once, which saves a run of every check for each term.
        if len(terms := [i for i in failing if checks[i].prefer]) > 1:
            faults = [(checks[i], outcomes[i]) for i in terms]
            yield terms[0], repair_wording.use_glossary(faults, document)
        for index in failing:
            for proposal in propose(checks[index], outcomes[index], document):
                yield index, proposal


def _standing(outcomes: Sequence[Verdict]) -> tuple[int, float]:
    return sum(not outcome.met for outcome in outcomes), sum(outcome.gap for outcome in outcomes)


def _is_intact(before: str, after: str, check: Check) -> bool:
    """Whether front matter, code and the validity of JSON came through."""
    if check.count == "json":  # the code block was the answer
        return True
    return _fixed_parts(before) == _fixed_parts(after) and (_is_json(after) or not _is_json(before))


def _fixed_parts(text: str) -> list[str]:
    document = parsed(text)
    return [span.of(text) for span in (document.front_matter, *document.code_blocks)]


def _is_json(text: str) -> bool:
    try:
        return isinstance(read_json(text), dict | list)
    except ValueError:
        return False
