"""What executors send. Checkpoints name these classes by their module, so they must not move."""

from dataclasses import dataclass
from typing import Any

from agent_framework import register_checkpoint_type

from redraft.loop import result
from redraft.requirements import Finding
from redraft.text.spans import Span


@dataclass(frozen=True)
class Draft:
    """A text on its way to be judged."""

    to: str  # the executor that is next
    text: str


@dataclass(frozen=True)
class Decision:
    """Where the run goes next, with the Critic's verdict if it has just given one."""

    to: str
    approved: bool | None = None
    score: int | float | None = None
    feedback: str = ""


@dataclass(frozen=True)
class Question:
    """A run waits for a person's word on its best text."""

    text: str
    result: dict[str, Any]  # the run so far: a `Result`, as JSON
    problem: str = ""  # what was wrong with the last answer


@dataclass(frozen=True)
class Answer:
    """What the person says: one of these."""

    accept: bool = False
    feedback: str | None = None
    text: str | None = None


# A class is loaded only by the name that it is registered under, so this keeps its old one.
Finding.__module__ = "redraft.checks.algebra"
# File storage reads back only registered types. To an outer workflow a `Result` is a message too.
_RESULT = (result.Result, result.Draft, result.Requirement, result.Spent, Finding, Span)
for _kind in (Draft, Decision, Question, Answer, *_RESULT):
    register_checkpoint_type(_kind)
