"""A requirement as the page shows it: in the reader's language, with its places in the text."""

from itertools import zip_longest
from typing import Literal

from redraft.checks.check import Check
from redraft.checks.run import run_checks
from redraft.frozen import Frozen
from redraft.loop.result import Requirement
from redraft.messages import Language
from redraft.requirements import Verdict
from redraft.server.page import chinese
from redraft.text.spans import Span

_MOST_PLACES = 200  # for one requirement
# Things that are worth pointing at when a text has them as it should.
_SHOWN_WHEN_MET = ("phrase", "start", "end", "emphasis", "placeholders", "hashtags", "emoji")


class RequirementView(Frozen):
    description: str
    by: Literal["check", "critic"]
    met: bool | None
    evidence: str
    fix: str
    quote: str  # the words of the brief that it came from
    places: tuple[Span, ...]


def standings(
    requirements: tuple[Requirement, ...],
    measured: list[tuple[Check, Verdict]],
    text: str,
    language: Language,
) -> tuple[RequirementView, ...]:
    """The first requirements are those that were `measured`, in the same order."""
    return tuple(
        _standing(requirement, pair, text, language)
        for requirement, pair in zip_longest(requirements, measured)
    )


def _standing(
    requirement: Requirement, measured: tuple[Check, Verdict] | None, text: str, language: Language
) -> RequirementView:
    faults = [finding.span for finding in requirement.findings if finding.span]
    places = _proofs(requirement, measured and measured[0], text) if requirement.met else faults
    fix = requirement.findings[0].fix if requirement.findings else ""
    description, evidence = requirement.description, requirement.evidence
    if language == "zh" and measured:
        description, evidence, fix = chinese.describe(measured[0]), chinese.evidence(*measured), ""
    elif language == "zh":
        description, evidence = chinese.sentence(description), chinese.sentence(evidence)
        fix = fix if requirement.by == "critic" else ""  # a Critic answers in the brief's language
    return RequirementView(
        description=description,
        by=requirement.by,
        met=requirement.met,
        evidence=evidence,
        fix="" if fix == evidence else fix,
        quote=requirement.quote,
        places=tuple(places[:_MOST_PLACES]),
    )


def _proofs(requirement: Requirement, check: Check | None, text: str) -> list[Span]:
    if check is None:
        start = text.find(requirement.evidence) if requirement.evidence else -1
        return [Span(start, start + len(requirement.evidence))] if start >= 0 else []
    if not (check.min and check.count in _SHOWN_WHEN_MET):
        return []
    # A check records only its faults. Its proofs are the faults of its opposite.
    (opposite,) = run_checks([check.but(min=None, max=0)], text)
    return [finding.span for finding in opposite.findings if finding.span]
