"""The bodies of /api. A request can set the fields that are here, and nothing else."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from redraft.checks.check import Check
from redraft.loop.recipe import MOST_REVISIONS
from redraft.loop.result import Result, StopReason
from redraft.loop.task import Source
from redraft.runs.journal import RunEntry
from redraft.server.validation import few_enough, harmless_check, well_formed

Status = Literal["queued", "running", "waiting", "finished"]

Positive = Annotated[int, Field(gt=0, le=10**9)]
Temperature = Annotated[float, Field(ge=0, le=2)]
_Count = Annotated[int, Field(ge=0, le=10**9)]
_Amount = Annotated[float, Field(gt=0, le=10**9)]
_Revisions = Annotated[int, Field(ge=0, le=MOST_REVISIONS)]
_Phrase = Annotated[str, Field(pattern=r"\S", max_length=1000)]
_Phrases = Annotated[list[_Phrase], Field(max_length=500)]
_Checks = Annotated[
    list[Annotated[Check, BeforeValidator(harmless_check)]],
    Field(max_length=500),
    BeforeValidator(few_enough),
]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _well_formed(cls, body: Any) -> Any:
        return well_formed(body)

    def given(self, *but: str) -> dict[str, Any]:
        return {name: value for name, value in self if value is not None and name not in but}


class Means(Body):
    """The model and budgets. A budget can only be lower than the server's."""

    model: str | None = Field(None, description="One of the `models` of /api/settings.")
    budget_tokens: Positive | None = None
    budget_cost: _Amount | None = None
    budget_seconds: _Amount | None = None


class NewRun(Means):
    brief: str = Field("", examples=["Describe tea in under 50 words."])
    text: str | None = Field(None, description="A text to improve, which is draft 0.")
    recipe: str | None = Field(None, description="One of the `recipes` of /api/settings.")
    sources: Annotated[list[Source], Field(max_length=100)] | None = None
    checks: _Checks | None = None
    drop: Annotated[list[Positive | _Phrase], Field(max_length=500)] | None = None
    require: _Phrases | None = None
    ban: _Phrases | None = None
    min_words: _Count | None = None
    max_words: Positive | None = None
    max_revisions: _Revisions | None = None
    min_revisions: _Revisions | None = None
    pass_score: Annotated[float, Field(ge=1, le=10)] | None = None
    temperature: Temperature | None = None
    max_tokens: Positive | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    review: bool | None = Field(None, description="Wait for feedback before finishing.")


class Feedback(Means):
    """Exactly one of `feedback`, `text` and `accept`."""

    feedback: str | None = Field(None, description="What should change.")
    text: str | None = Field(None, description="The whole text, as a person edited it.")
    accept: bool | None = None


class RunView(Result):
    """A run's result as far as it has come. `stop_reason` is null while it is queued or running."""

    status: Status
    stop_reason: StopReason | None  # type: ignore[assignment]
    forked_from: str | None


class ListedRun(RunEntry):
    status: Status


class RunList(BaseModel):
    runs: list[ListedRun]
    next: str | None = Field(description="The `before` of the next page, if there is one.")


class Limits(BaseModel):
    max_runs: int
    max_queue: int
    max_body_bytes: int
    budget_tokens: int | None = None
    budget_cost: float | None = None
    budget_seconds: float | None = None


class Offered(BaseModel):
    """What a request may name. The first recipe and the first model are the defaults."""

    version: str
    recipes: list[str]
    models: list[str]
    limits: Limits


class Health(BaseModel):
    status: Literal["ok"] = "ok"
