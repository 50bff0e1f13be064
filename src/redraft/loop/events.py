"""What has happened in a run. These are the journal's records: change them only by adding."""

from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from redraft.checks.check import Check
from redraft.loop.plan import Plan
from redraft.loop.result import StopReason
from redraft.loop.task import Budget, Cast, Question, Task
from redraft.loop.usage import Usage
from redraft.messages import Text, Worded
from redraft.requirements import Claim, Finding, Verdict
from redraft.text.spans import Span


class Record(Worded):
    step: str = ""  # the id of the step that led to it
    usage: Usage | None = None  # set where a model was called
    elapsed: float = 0.0  # seconds of work since the run began
    warnings: tuple[Text, ...] = ()
    reasoning: str = ""  # that the reply opened with


class Started(Record):
    kind: Literal["started"] = "started"
    task: Task


class Questioned(Record):
    """The Critic read the brief."""

    kind: Literal["questioned"] = "questioned"
    questions: tuple[Question, ...]
    checks: tuple[Check, ...] | None = None  # the whole checklist, where it read checks too
    better_writing: bool | None = None  # whether the brief asks for that


class Outlined(Record):
    kind: Literal["outlined"] = "outlined"
    topics: tuple[str, ...]


class Planned(Record):
    """A round begins."""

    kind: Literal["planned"] = "planned"
    plan: Plan


class Wrote(Record):
    kind: Literal["wrote"] = "wrote"
    piece: int
    text: str
    whole: bool = True  # false if the reply was cut off
    removed: tuple[str, ...] = ()  # the rest of the reply
    also: tuple["Wrote", ...] = ()  # the other pieces that the same reply gave


class Checked(Record):
    """A candidate was repaired in code and measured."""

    kind: Literal["checked"] = "checked"
    text: str
    repairs: tuple[Text, ...] = ()
    outcomes: tuple[Verdict, ...] = ()  # of every evaluator that is code
    lapses: tuple[Finding, ...] = ()  # what the fidelity guard found
    sections: tuple[Span, ...] = ()  # the parts that a Critic reads, one at a time
    window: int | None = None  # the context that they were cut to fit
    claims: tuple[Claim, ...] = ()  # as far as code can decide them


class Reviewed(Record):
    """A Critic's verdict: a score in `reflective`, an approval in `writer-critic`."""

    kind: Literal["reviewed"] = "reviewed"
    score: int | float | None = None
    strengths: tuple[str, ...] = ()
    weaknesses: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    approved: bool | None = None
    feedback: str = ""


class Place(Worded):
    span: Span
    fix: Text = ""


class Answer(Worded):
    question: str
    yes: bool
    span: Span | None = None  # the evidence, within the section; without it, something is absent
    fix: Text = ""
    in_doubt: bool = False  # it is neither a yes nor a no
    more: tuple[Place, ...] = ()  # the other places at fault

    @property
    def places(self) -> tuple[Place, ...]:
        """Every place at fault."""
        return (
            (Place(span=self.span, fix=self.fix), *self.more) if self.span and not self.yes else ()
        )


class Answered(Record):
    kind: Literal["answered"] = "answered"
    section: int
    answers: tuple[Answer, ...]
    notes: tuple[Finding, ...] | None = None  # an editor's, if it was asked for them and replied
    claims: dict[str, Claim | None] = Field(default_factory=dict)  # by text; None if it is no claim


class Evaluated(Record):
    """A Critic's verdicts, for an evaluator that has no event of its own."""

    kind: Literal["evaluated"] = "evaluated"
    verdicts: tuple[Verdict, ...]


class Compared(Record):
    kind: Literal["compared"] = "compared"
    candidate_first: bool
    candidate_won: bool
    both_orders: bool = False  # the one call weighed them together


class Ruled(Record):
    """The candidate became the best draft, or did not."""

    kind: Literal["ruled"] = "ruled"
    kept: bool
    reason: Text


class Unusable(Record):
    """A reply was paid for and is not what was asked."""

    kind: Literal["unusable"] = "unusable"
    reason: Text
    reply: str = ""
    starved: bool = False  # the token cap ran out before any answer


class Failed(Record):
    kind: Literal["failed"] = "failed"
    cause: Literal["model", "overflow", "deadline"]
    message: Text
    window: int | None = None  # after an overflow: the context to plan for from now on


class Heard(Record):
    """A person accepted the best draft, gave feedback on it, or edited it."""

    kind: Literal["heard"] = "heard"
    action: Literal["accept", "feedback", "edit"]
    text: str = ""
    checks: tuple[Check, ...] | None = None  # the checklist, where feedback changed it
    questions: tuple[Question, ...] = ()  # that the feedback adds


class Stopped(Record):
    kind: Literal["stopped"] = "stopped"
    reason: StopReason
    passed: bool = False
    error: Text | None = None


class Resumed(Record):
    kind: Literal["resumed"] = "resumed"
    cast: Cast
    budget: Budget


Event = Annotated[
    Started
    | Questioned
    | Outlined
    | Planned
    | Wrote
    | Checked
    | Reviewed
    | Answered
    | Evaluated
    | Compared
    | Ruled
    | Unusable
    | Failed
    | Heard
    | Stopped
    | Resumed,
    Field(discriminator="kind"),
]


def read_event(record: str) -> Event:
    """The event that `model_dump_json` made the record from."""
    return _adapter().validate_json(record)


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
