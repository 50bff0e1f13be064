"""What a run returns. `Result.model_dump_json()` is the object that `--json` prints."""

from typing import Any, Literal

from pydantic import Field

from redraft.frozen import Frozen
from redraft.messages import Language, Text
from redraft.requirements import Claim, Finding, Verdict

StopReason = Literal[
    "passed",
    "max_revisions",
    "regressed",
    "stalled",
    "unverified",
    "budget",
    "critic_failed",
    "model_failed",
    "needs_input",
    "accepted",
    "cancelled",
]


class Requirement(Frozen):
    """A verdict, as users see it. Checkpoints name the classes here by this module."""

    description: Text
    by: Literal["check", "critic"]
    met: bool | None  # None where nothing verified it
    evidence: Text = ""
    quote: str = ""  # the words of the brief that it came from
    findings: tuple[Finding, ...] = ()
    id: str = ""  # its findings carry this too

    @classmethod
    def of(cls, verdict: Verdict) -> "Requirement":
        return cls(**{name: getattr(verdict, name) for name in cls.model_fields})


class Report(Frozen):
    """What `check` or `verify` found in a text."""

    passed: bool  # no check failed
    requirements: tuple[Requirement, ...]
    warnings: tuple[Text, ...] = ()
    claims: tuple[Claim, ...] = ()  # from `verify`


class Draft(Frozen):
    text: str
    score: int | float | None = None
    approved: bool | None = None
    findings: tuple[Finding, ...] = ()  # their spans are places in this draft's text
    origin: str = "draft"  # how it was made: "draft", "original", "person" or a remedy
    kept: bool = True  # whether it became the best draft when it was made
    reason: Text = ""  # why it did or did not
    repairs: tuple[Text, ...] = ()
    removed: tuple[str, ...] = ()  # what its model said beside it: reasoning, a lead-in and so on


class Spent(Frozen):
    """A run's usage. None means unknown."""

    calls: int
    input_tokens: int | None
    output_tokens: int | None
    cost: float | None
    seconds: float
    retries: int = 0
    cached_tokens: int = 0  # of the input, those that a provider read from its cache


class Result(Frozen):
    run_id: str
    text: str
    passed: bool
    stop_reason: StopReason
    best: int | None  # indexes `drafts`; None where no draft was finished
    drafts: tuple[Draft, ...]
    requirements: tuple[Requirement, ...]
    usage: Spent
    warnings: tuple[Text, ...] = ()
    brief: str = ""
    recipe: str = ""
    summary: Text = ""  # rounds, scores, lengths, the draft chosen and why the run stopped
    error: Text | None = None
    headline: Text = ""  # "Passed", and how much of that was verified
    language: Language = "en"  # of the descriptions, findings, warnings and summary
    fields: dict[str, str | list[str]] = Field(default_factory=dict)  # the text's named parts
    output: Any = None  # the text as data, where it was held to a schema
    claims: tuple[Claim, ...] = ()  # its statements of fact, where there were sources
    notes: tuple[Finding, ...] = ()  # an editor's, on what could still be better


def no_result(run_id: str = "") -> Result:
    """Stands for a run that has not begun."""
    return Result(
        run_id=run_id,
        text="",
        passed=False,
        stop_reason="cancelled",
        best=None,
        drafts=(),
        requirements=(),
        usage=Spent(calls=0, input_tokens=0, output_tokens=0, cost=0.0, seconds=0.0),
    )
