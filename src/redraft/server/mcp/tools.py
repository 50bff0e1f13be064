"""What an agent may say in a call: no path, address, command, function or model."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from mcp.types import Tool, ToolAnnotations
from pydantic import Field, ValidationError, WithJsonSchema

from redraft.checks.check import Counted, Part
from redraft.checks.validation import OUTSIDE_CODE
from redraft.errors import InputError
from redraft.files.settings import ensure_known, invalid
from redraft.frozen import Frozen
from redraft.loop.recipe import MOST_REVISIONS
from redraft.loop.result import Report, Result
from redraft.loop.task import Source
from redraft.recipes import FLOWS
from redraft.server.validation import few_enough, harmless_check

# Written out, because several clients cannot follow a $ref in a tool's input.
_CHECK = {
    "type": "object",
    "properties": {
        "count": {
            "type": "string",
            "enum": [c for c in get_args(Counted) if c not in OUTSIDE_CODE],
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


class _Call(Frozen):
    """A subclass's docstring is what the agent reads of its tool."""

    returns: ClassVar[type[Result | Report]] = Result

    brief: str = Field("", description=f"What the text must meet, {_BRIEF}")
    min_words: int | None = Field(None, ge=0, description="In Chinese, characters.")
    max_words: int | None = Field(None, gt=0, description="In Chinese, characters.")
    require: list[str] = Field([], description="Phrases that must appear.")
    ban: list[str] = Field([], description="Phrases that must not appear.")
    checks: list[_Check] = Field([], description="More limits, such as count=items, max=3.")
    drop: list[str] = Field([], description="Words of the brief that were misread as a limit.")

    @classmethod
    def tool(cls, name: str) -> Tool:
        schema = cls.model_json_schema()
        hints = ToolAnnotations(
            read_only_hint=cls.returns is Report,  # a run is added to the journal
            destructive_hint=False,
            open_world_hint=cls.returns is Result,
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
        ensure_known(arguments, cls.model_fields, "This tool")
        try:
            call = cls.model_validate({k: v for k, v in arguments.items() if v is not None})
            for check in few_enough(call.checks):
                harmless_check(check)
        except ValidationError as error:
            raise invalid(error) from None
        except ValueError as error:  # worded for `serve`, whose flag has another name
            raise InputError(f"checks: {error}".replace("--allow-recipe", "--recipe")) from None
        return call

    def changes(self, operators: Mapping[str, Any]) -> dict[str, Any]:
        """The options that it sets. Its lists add to the operator's."""
        return {
            name: [*operators.get(name, ()), *value] if isinstance(value, list) else value
            for name, value in self
            if name in self.model_fields_set - {"brief", "text"}
        }


class _RunCall(_Call):
    sources: list[_Source] = Field([], description="Facts must come from these. Give their text.")
    recipe: Literal[*FLOWS] | None = Field(  # type: ignore[valid-type]
        None, description="The loop to run. Usually left out."
    )
    max_revisions: int | None = Field(None, ge=0, le=MOST_REVISIONS)

    def changes(self, operators: Mapping[str, Any]) -> dict[str, Any]:
        # Another recipe would shed the checks that the operator's holds.
        if self.recipe and operators.get("recipe") not in (None, self.recipe):
            raise InputError("This server's operator has chosen the recipe. Leave `recipe` out.")
        return super().changes(operators)


class WriteCall(_RunCall):
    """Write a text that meets a brief. A model drafts it; it is then checked, reviewed and revised
    until it passes or a limit is reached. Returns the best text, and each requirement as met,
    failed or unverified. Can take minutes."""

    brief: str = Field(description=f"What to write and what it must meet, {_BRIEF}")


class ImproveCall(_RunCall):
    """Mend an existing text until it meets a brief, changing only what is wrong and keeping its
    facts. Returns the best text, and each requirement as met, failed or unverified. Can take
    minutes."""

    text: str = Field(description="The text itself, not a file's name.")


class CheckCall(_Call):
    """Measure a text against what code can decide in a brief: length, structure, format, language,
    required and banned words. Exact, instant and free; it does not judge tone or truth. Returns
    each requirement that it found, with the faults and how to mend them."""

    returns = Report

    text: str = Field(description="The text itself, not a file's name.")


TOOLS: dict[str, type[WriteCall | ImproveCall | CheckCall]] = {
    "write": WriteCall,
    "improve": ImproveCall,
    "check": CheckCall,
}
