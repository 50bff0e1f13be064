"""What an agent may say in a call: no path, address, command, function or model."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self

from mcp.types import Tool, ToolAnnotations
from pydantic import BaseModel, Field, ValidationError, WithJsonSchema

from redraft.api.options import MCP, CheckOptions, Options
from redraft.checks.check import Part
from redraft.checks.kinds import KINDS
from redraft.errors import InputError
from redraft.files.settings import ensure_known, invalid
from redraft.frozen import Frozen
from redraft.loop.result import Report, Result, StopReason
from redraft.loop.task import Source
from redraft.messages import Message
from redraft.recipes import FLOWS
from redraft.server.options import taking
from redraft.server.schemas import harmless_schema
from redraft.server.validation import few_enough, harmless_check

# Written out, because several clients cannot follow a $ref in a tool's input.
_CHECK = {
    "type": "object",
    "properties": {
        "count": {
            "type": "string",
            "enum": [name for name, kind in KINDS.items() if not kind.runs_user_code],
        },
        "of": {"type": "array", "items": {"type": "string"}, "description": "What to look for."},
        "min": {"type": "integer"},
        "max": {"type": "integer"},
        "within": Part.model_json_schema(),
        "match_case": {"type": "boolean"},
    },
    "required": ["count"],
}
_Check = Annotated[dict[str, Any], WithJsonSchema(_CHECK)]
_Source = Annotated[Source, WithJsonSchema(Source.model_json_schema())]
_BRIEF = "in plain English or Chinese, such as: 'At most 150 words. End with a question.'"


class _Running(BaseModel):
    status: Literal["running"] | None = Field(None, description="If so, call `collect`.")


class _RunReply(Result, _Running):
    stop_reason: StopReason | None  # type: ignore[assignment]


class _VerifyReply(Report, _Running):
    run_id: str | None = None  # only while it is running


class _AnyReply(_Running):
    """What the tool that started the run returns."""

    passed: bool


class _Call(Frozen):
    """A subclass's docstring is what the agent reads of its tool."""

    returns: ClassVar[type[BaseModel]]
    read_only: ClassVar[bool] = False
    calls_a_model: ClassVar[bool] = False

    @classmethod
    def tool(cls, name: str) -> Tool:
        schema = cls.model_json_schema()
        hints = ToolAnnotations(
            read_only_hint=cls.read_only, destructive_hint=False, open_world_hint=cls.calls_a_model
        )
        return Tool(
            name=name,
            description=" ".join(schema.pop("description").split()),
            input_schema=schema,
            output_schema=cls.returns.model_json_schema(mode="serialization"),
            annotations=hints,
        )

    @classmethod
    def read(cls, arguments: dict[str, Any]) -> Self:
        ensure_known(arguments, [f.alias or n for n, f in cls.model_fields.items()], "This tool")
        try:
            call = cls.model_validate({k: v for k, v in arguments.items() if v is not None})
            for check in few_enough(dict(call).get("checks", [])):
                harmless_check(check, flag="--recipe")
        except ValidationError as error:
            raise invalid(error) from None
        except InputError as error:
            raise InputError(Message("server.mcp.bad_checks", problem=error.message)) from None
        if schema := arguments.get("schema"):
            harmless_schema(schema, "--recipe")
        return call

    def changes(self, operators: Mapping[str, Any]) -> dict[str, Any]:
        """The options that it sets. Its lists add to the operator's."""
        return {
            type(self).model_fields[name].alias or name: (
                [*operators.get(name, ()), *value] if isinstance(value, list) else value
            )
            for name, value in self
            if name in self.model_fields_set - {"brief", "text"}
        }


@taking(
    CheckOptions,
    MCP,
    but=("recipe",),
    checks=(list[_Check], "More limits, such as count=items, max=3."),
)
class _BriefCall(_Call):
    brief: str = Field("", description=f"What the text must meet, {_BRIEF}")
    json_schema: dict[str, Any] | None = Field(
        None, alias="schema", description="A JSON schema that the text must fit."
    )


@taking(
    Options,
    MCP,
    recipe=(Literal[*FLOWS], "The loop to run. Usually left out."),
    sources=(list[_Source], "Facts must come from these. Give their text."),
)
class _RunCall(_BriefCall):
    returns, calls_a_model = _RunReply, True

    def changes(self, operators: Mapping[str, Any]) -> dict[str, Any]:
        changes = super().changes(operators)
        # Another recipe would shed the checks that the operator's holds.
        if "recipe" in changes and operators.get("recipe") not in (None, changes["recipe"]):
            raise InputError(Message("server.mcp.recipe_chosen"))
        return changes


class WriteCall(_RunCall):
    """Write a text that meets a brief. A model drafts it; it is then checked, reviewed and revised
    until it passes or a limit is reached. Returns the best text, and each requirement as met,
    failed or unverified. A long run answers early, with `status` running: then call `collect`."""

    brief: str = Field(description=f"What to write and what it must meet, {_BRIEF}")


class ImproveCall(_RunCall):
    """Mend an existing text until it meets a brief, changing only what is wrong and keeping its
    facts. Returns the best text, and each requirement as met, failed or unverified. A long run
    answers early, with `status` running: then call `collect`."""

    text: str = Field(description="The text itself, not a file's name.")


class CheckCall(_BriefCall):
    """Measure a text against what code can decide in a brief: length, structure, format, language,
    required and banned words. Exact, instant and free; it does not judge tone or truth. Returns
    each requirement that it found, with the faults and how to mend them."""

    returns, read_only = Report, True

    text: str = Field(description="The text itself, not a file's name.")


class VerifyCall(_Call):
    """Check the statements of fact in a text against sources. Returns each claim as supported,
    unsupported, contradicted or unverified, with the passages that bear on it. It calls a model
    and does not change the text. A long check answers early, with `status` running: then call
    `collect`."""

    returns, read_only, calls_a_model = _VerifyReply, True, True

    text: str = Field(description="The text itself, not a file's name.")
    sources: list[_Source] = Field([], description="What to check it against. Give their text.")
    brief: str = Field("", description="What the text was written to. Its facts count as a source.")


class _LaterCall(_Call):
    returns = _AnyReply

    run_id: str = Field(description="From the reply that had `status` running.")


class CollectCall(_LaterCall):
    """Wait for a run that is still at work, and get its result. If the reply has `status` running
    again, call this again. It starts nothing and costs nothing."""

    read_only = True


class CancelCall(_LaterCall):
    """Stop a run that is still at work, and get what it has made so far."""


TextCall = WriteCall | ImproveCall | CheckCall | VerifyCall
TOOLS: dict[str, type[TextCall | CollectCall | CancelCall]] = {
    "write": WriteCall,
    "improve": ImproveCall,
    "check": CheckCall,
    "verify": VerifyCall,
    "collect": CollectCall,
    "cancel": CancelCall,
}
