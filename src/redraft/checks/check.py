"""A check says what is counted, in which part of the text, and within which range.

    Check(count="words", max=150)
    Check(count="phrase", of=("synergy",), max=0)
    Check(count="words", within=Part(unit="sentence"), max=20)
    Check(count="start", of=("Dear",), within=Part(unit="paragraph", number=1), min=1)

A property that either holds or does not, such as "is JSON", counts 1 or 0. What each `count`
means is up to its class in `kinds/`.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from pydantic import Field, ValidationError, field_validator, model_validator

from redraft.checks.kinds import BUILT_IN, KINDS, kind_of
from redraft.checks.kinds.kind import suggestion
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.messages import Message
from redraft.requirements import requirement_id

if TYPE_CHECKING:
    Counted = str
else:
    Counted = Literal[BUILT_IN]


class Part(Frozen):
    """Where a check applies: one numbered part (-1 is the last) or, without a number, each."""

    unit: Literal["paragraph", "sentence", "line", "item", "part", "title", "heading", "field"]
    number: int | None = None
    separator: str = ""  # between the parts, where the unit is "part"
    # Of the field, where the unit is "field". Other parts keep the stored form that they had.
    name: str = Field(default="", exclude_if=lambda name: not name)


class Check(Frozen):
    """A requirement that code decides. Both ends of the range are included."""

    count: str = Field(json_schema_extra={"enum": list(BUILT_IN)})
    of: tuple[str, ...] = ()
    within: Part | None = None
    min: int | None = None
    max: int | None = None
    match_case: bool = False
    inflected: bool = False  # a phrase also counts in its other forms: refunds, refunded
    after: str = ""  # an opening that is not counted, such as a request that has to be restated
    prefer: str = ""  # a glossary's term to use in place of a banned phrase
    json_schema: dict[str, Any] | None = None
    label: str = ""  # shown in place of the generated description
    quote: str = ""  # the words of the brief that it came from
    by_model: bool = False  # a model read it from the brief

    if not TYPE_CHECKING:  # type checkers keep the signature that the fields give

        def __init__(self, **fields):
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise InputError(_explained(error)) from None

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        fields = dict(fields)
        if isinstance(fields.get("of"), str):
            fields["of"] = (fields["of"],)
        if fields.get("min") is None and fields.get("max") is None:
            if fields.get("prefer"):
                fields["max"] = 0
            elif kind := KINDS.get(str(fields.get("count"))):
                fields.update(kind.default_range)
        return fields

    @field_validator("count", mode="before")
    @classmethod
    def _is_known(cls, count: Any) -> Any:
        if not (isinstance(count, str) and count in KINDS):
            raise ValueError(_not_among("count", str(count), list(KINDS)))
        return count

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if problem := next(self._problems(), None):
            raise ValueError(
                Message("checks.error.of_kind", kind=repr(self.count), problem=problem)
            )
        return self

    def _problems(self) -> Iterator[Message]:
        if self.min is None and self.max is None:
            yield Message("checks.error.no_range")
        if min(self.min or 0, self.max or 0) < 0:
            yield Message("checks.error.negative")
        if self.min is not None and self.max is not None and self.min > self.max:
            yield Message("checks.error.min_above_max", min=self.min, max=self.max)
        yield from kind_of(self).problems(self)
        if self.within and self.within.number == 0:
            yield Message("checks.error.part_zero")
        if self.within and self.within.unit == "part" and not self.within.separator:
            yield Message("checks.error.no_separator")
        if self.within and (self.within.unit == "field") != bool(self.within.name.strip()):
            yield Message("checks.error.field_name")

    @property
    def id(self) -> str:
        """Of the requirement that it is. Checks that differ only in how they were read are one."""
        fields = self.model_dump_json(exclude={"quote", "by_model"}, exclude_defaults=True)
        return requirement_id(self.count, fields)

    @property
    def field_names(self) -> tuple[str, ...]:
        """The fields that it speaks of."""
        counted = self.of if self.count == "fields" else ()
        return (self.within.name,) if self.within and self.within.name else counted

    def allows(self, count: float) -> bool:
        return (self.min or 0) <= count and (self.max is None or count <= self.max)


def field_names(checks: Iterable[Check]) -> tuple[str, ...]:
    """The fields that some checks speak of, each once."""
    return tuple(dict.fromkeys(name for check in checks for name in check.field_names))


def _explained(error: ValidationError) -> str:
    """Pydantic's complaint as one line. A misspelt key comes first: it causes the others."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    if fault["type"] == "value_error":
        said: str = fault["ctx"]["error"].args[0]
        return said
    place, path = fault["loc"], ".".join(map(str, fault["loc"]))
    is_in_part = place[:1] == ("within",) and len(place) > 1
    if fault["type"] == "extra_forbidden":
        advice = suggestion(str(place[-1]), list((Part if is_in_part else Check).model_fields))
        return Message("checks.error.unknown_key", key=repr(path), advice=advice)
    choices = list(get_args(Part.model_fields["unit"].annotation) if is_in_part else KINDS)
    if fault["type"] == "missing":
        return Message("checks.error.missing", key=path, choices=choices)
    if fault["type"] == "literal_error":
        return _not_among(path, str(fault["input"]), choices)
    wanted = fault["type"].partition("_")[0]  # of "int_parsing", "tuple_type" and the like
    is_plain = wanted in ("int", "bool", "string", "tuple")
    advice = Message(f"checks.error.give.{wanted if is_plain else 'table'}")
    return Message("checks.error.bad_value", key=path, value=repr(fault["input"]), advice=advice)


def _not_among(key: str, value: str, choices: list[str]) -> Message:
    advice = suggestion(value, choices)
    return Message("checks.error.bad_value", key=key, value=repr(value), advice=advice)
