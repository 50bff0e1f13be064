"""A recipe as it is stored: which flow runs, what it asks for, and when it stops."""

from typing import Literal

from pydantic import Field

from redraft.checks.check import Check
from redraft.frozen import Frozen
from redraft.messages import Language

Role = Literal["writer", "critic", "reviser", "summary"]

MOST_REVISIONS = 100


class Critic(Frozen):
    """One more Critic for `verified`, with questions of its own."""

    name: str = Field(min_length=1)
    questions: tuple[str, ...] = Field(min_length=1)
    model: str | None = None  # the run's Critic model, if none is named

    @property
    def role(self) -> str:
        return f"critic:{self.name}"


class Recipe(Frozen):
    name: str
    flow: str  # the declared recipe whose parts it has
    max_revisions: int = Field(ge=0, le=MOST_REVISIONS)
    min_revisions: int = Field(default=0, ge=0, le=MOST_REVISIONS)
    pass_score: float = Field(default=8, ge=1, le=10)
    regression: float = Field(default=2, gt=0)  # the fall in score that stops `reflective`
    polish: int | None = Field(default=None, ge=0, le=MOST_REVISIONS)  # None: as suits the run
    instruction: str = ""  # a house style in a few sentences, which every role is given
    history: bool = False  # show earlier drafts and reviews to whoever revises
    prompts: dict[Language, dict[Role, str]] = Field(default_factory=dict)
    criteria: tuple[str, ...] = ()  # what the Critic judges by; in `verified`, yes/no questions
    critics: tuple[Critic, ...] = ()
    checks: tuple[Check, ...] = ()
