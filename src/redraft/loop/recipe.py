"""A recipe is frozen data: which loop runs, what it asks for, and when it stops."""

from typing import Literal

from pydantic import Field

from redraft.checks.check import Check
from redraft.frozen import Frozen

Flow = Literal["verified", "reflective", "writer-critic"]
Language = Literal["en", "zh"]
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
    flow: Flow
    max_revisions: int = Field(ge=0, le=MOST_REVISIONS)
    min_revisions: int = Field(default=0, ge=0, le=MOST_REVISIONS)
    pass_score: float = Field(default=8, ge=1, le=10)
    regression: float = Field(default=2, gt=0)  # the fall in score that stops `reflective`
    history: bool = False  # show earlier drafts and reviews to whoever revises
    prompts: dict[Language, dict[Role, str]] = Field(default_factory=dict)
    criteria: tuple[str, ...] = ()  # what the Critic judges by; in `verified`, yes/no questions
    critics: tuple[Critic, ...] = ()
    checks: tuple[Check, ...] = ()


BUILT_IN = {
    recipe.name: recipe
    for recipe in (
        Recipe(name="verified", flow="verified", max_revisions=4),
        Recipe(name="reflective", flow="reflective", max_revisions=3),
        Recipe(name="writer-critic", flow="writer-critic", max_revisions=2, min_revisions=2),
    )
}
