"""What must hold of a text, and whether it does."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

from redraft.frozen import Frozen
from redraft.messages import Message, Text, Worded
from redraft.text.spans import Span


class Requirement(Worded):
    id: str = ""  # by which it is matched; empty only in events that an earlier release stored
    description: Text
    by: Literal["check", "critic"] = "check"  # whether code or a model decides it
    quote: str = ""  # the words of the brief that it came from
    blocking: bool = True  # a text passes only if this is met

    def decided(self, met: bool | None, **grounds: Any) -> "Verdict":
        """The verdict on it. None means that nothing verified it."""
        findings = tuple(
            finding.but(requirement=finding.requirement or self.description, requirement_id=self.id)
            for finding in grounds.pop("findings", ())
        )
        own = {name: getattr(self, name) for name in Requirement.model_fields}
        return Verdict(**own, met=met, findings=findings, **grounds)

    def unless(self, faults: Sequence["Finding"]) -> "Verdict":
        """The verdict on a requirement that holds unless there are faults."""
        evidence = Message("loop.ruling.lapses", lapses=[fault.message for fault in faults[:3]])
        count = len(faults)
        return self.decided(not faults, evidence=evidence, count=count, gap=count, findings=faults)


class Finding(Worded):
    """One fault: a measured gap, a quote that is really in the text, or something absent."""

    requirement: Text  # its description
    message: Text
    fix: Text = ""
    quote: str = ""
    span: Span | None = None  # set where changing just this place would mend the fault
    requirement_id: str = ""


class Citation(Frozen):
    """Words that are really in a source."""

    source: str  # its name
    quote: str
    span: Span  # in the source's text
    page: int | None = None  # from 1, in a PDF


class Claim(Worded):
    """A statement of fact in a text, and what its sources say of it."""

    text: str
    span: Span
    verdict: Literal["supported", "unsupported", "contradicted", "unverified"] = "unverified"
    citations: tuple[Citation, ...] = ()
    reason: Text = ""  # what is wrong with it, where that is known

    @property
    def is_at_fault(self) -> bool:
        return self.verdict in ("unsupported", "contradicted")


class Verdict(Requirement):
    """A requirement, decided for one text. Selection, planning and reports read nothing else."""

    met: bool | None  # None where nothing could decide it
    evidence: Text = ""  # "212 words, at most 150"
    count: int = 0  # what was counted; with several parts, in the part that misses furthest
    gap: float = 0.0  # how far it misses: 0 when met, and smaller as the text gets nearer
    score: int | float | None = None  # where a Critic gave one
    findings: tuple[Finding, ...] = ()
    notes: tuple[Finding, ...] = ()  # what could be better, whether or not it is met


def requirement_id(kind: str, content: str) -> str:
    """The same for the same requirement in any run or language, such as "words:3f2a9c1b07de"."""
    return f"{kind}:{hashlib.sha256(content.encode(errors='replace')).hexdigest()[:12]}"
