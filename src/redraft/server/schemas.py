"""The bodies of /api. A request can set the fields that are here, and nothing else."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from redraft.api.idempotent import digest
from redraft.api.options import HTTP, Options, ResumeOptions
from redraft.checks.check import Check
from redraft.loop.result import Result, StopReason
from redraft.loop.task import Source
from redraft.runs.journal import RunEntry
from redraft.server.options import MOST_ITEMS, taking
from redraft.server.validation import few_enough, harmless_check, well_formed

Status = Literal["queued", "running", "waiting", "finished"]

_Checks = Annotated[
    list[Annotated[Check, BeforeValidator(harmless_check)]],
    Field(max_length=MOST_ITEMS),
    BeforeValidator(few_enough),
]
_Sources = Annotated[list[Source], Field(max_length=100)]
# Stored digests of requests have their fields in this order. Later fields follow, as declared.
_DIGEST_ORDER = (
    "model budget_tokens budget_cost budget_seconds brief text recipe sources checks drop require "
    "ban min_words max_words max_revisions min_revisions pass_score temperature max_tokens seed "
    "review"
)


def harmless_schema(schema: dict[str, Any], flag: str = "--allow-recipe") -> dict[str, Any]:
    harmless_check({"count": "json", "json_schema": few_enough(schema)}, flag=flag)
    return schema


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _well_formed(cls, body: Any) -> Any:
        return well_formed(body)

    def given(self, *but: str) -> dict[str, Any]:
        fields = type(self).model_fields
        given = {fields[name].alias or name: value for name, value in self if value is not None}
        return {name: value for name, value in given.items() if name not in but}


@taking(ResumeOptions, HTTP, model=(str, "One of the `models` of /api/settings."))
class Means(Body):
    """The model and budgets. A budget can only be lower than the server's."""


@taking(
    Options,
    HTTP,
    recipe=(str, "One of the `recipes` of /api/settings."),
    sources=(_Sources, "Facts must come from these."),
    checks=(_Checks, "More checks. None may name a command or a function."),
)
class NewRun(Means):
    brief: str = Field("", examples=["Describe tea in under 50 words."])
    text: str | None = Field(None, description="A text to improve, which is draft 0.")
    # Under another name, since pydantic's models have a `schema` of their own.
    json_schema: Annotated[dict[str, Any], AfterValidator(harmless_schema)] | None = Field(
        None, alias="schema", description="A JSON schema that the text must fit."
    )

    def digest(self) -> str:
        body = self.model_dump(mode="json", exclude_defaults=True)
        return digest({name: body[name] for name in _DIGEST_ORDER.split() if name in body} | body)


class Verification(Means):
    text: str = Field(examples=["The shop opened in 2019."])
    sources: _Sources = Field([], description="Each with its text. No file is read.")
    brief: str = Field("", description="Its facts count as a source too.")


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
