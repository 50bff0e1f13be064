"""A check says what is counted, in which part of the text, and within which range.

    Check(count="words", max=150)
    Check(count="phrase", of=("synergy",), max=0)
    Check(count="words", within=Part(unit="sentence"), max=20)
    Check(count="start", of=("Dear",), within=Part(unit="paragraph", number=1), min=1)

A property that either holds or does not, such as "is JSON", counts 1 or 0.
"""

from typing import TYPE_CHECKING, Any, Literal, Self

from pydantic import ValidationError, model_validator

from redraft.checks import validation
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.requirements import requirement_id

Counted = Literal[
    # Size and shape
    "words",  # as a word processor: Han, kana and full-width punctuation count one each
    "characters",  # with spaces; of=("no spaces",) leaves them out
    "sentences",
    "paragraphs",
    "lines",
    "items",  # list items; of=("bullet",) or ("numbered",) narrows them
    "parts",  # distinct, non-empty pieces between the separator of[0]
    "headings",
    "sections",  # headed by a label of `of` and a number ("Section 1"); without `of`, any heading
    "titles",  # of=("<<", ">>") names its brackets; without `of`, an opening title line
    "placeholders",  # [like this]
    "postscripts",  # `of` names the marker, such as "P.P.S"; without it, any usual one
    "emphasis",  # of=("bold",) or ("italic",) narrows it
    # Wording
    "phrase",  # occurrences of any of `of`, as whole words
    "symbol",  # occurrences of any of `of` (letters, punctuation), anywhere
    "pattern",  # matches of the regular expression of[0]
    "capital_words",
    "uppercase",  # letters
    "lowercase",  # letters
    "emoji",
    "hashtags",
    "leftovers",  # "[Your name]", a model's preamble or sign-off
    "grade",  # Flesch-Kincaid reading level, for English
    # 1 where it holds, else 0
    "start",  # starts with any of `of`
    "end",  # ends with any of `of`
    "answer",  # gives exactly one of `of` as its answer
    "quoted",  # is wrapped in double quotation marks
    "language",  # is in the language of[0], an ISO 639-1 code
    "json",  # is JSON, and valid under `json_schema` if there is one
    # Faults that outside code reports
    "function",  # of[0] is "module:name"
    "command",  # `of` is the program and its arguments
]


class Part(Frozen):
    """Where a check applies: one numbered part (-1 is the last) or, without a number, each."""

    unit: Literal["paragraph", "sentence", "line", "item", "part", "title"]
    number: int | None = None
    separator: str = ""  # between the parts, where the unit is "part"


class Check(Frozen):
    """A requirement that code decides. Both ends of the range are included."""

    count: Counted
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

    if not TYPE_CHECKING:  # type checkers keep the signature that the fields give

        def __init__(self, **fields):
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise InputError(validation.explained(error, Check, Part)) from None

    @model_validator(mode="before")
    @classmethod
    def _complete(cls, fields: Any) -> Any:
        return validation.completed(fields) if isinstance(fields, dict) else fields

    @model_validator(mode="after")
    def _validate(self) -> Self:
        if problem := next(validation.problems(self), None):
            raise ValueError(problem)
        return self

    @property
    def id(self) -> str:
        """Of the requirement that it is. Checks that differ only in their quote are one."""
        fields = self.model_dump_json(exclude={"quote"}, exclude_defaults=True)
        return requirement_id(self.count, fields)

    def allows(self, count: float) -> bool:
        return (self.min or 0) <= count and (self.max is None or count <= self.max)
