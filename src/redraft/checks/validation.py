"""Refusing a check that could not mean what its author meant, in words that say how to mend it."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, get_args

import regex
from pydantic import BaseModel, ValidationError

if TYPE_CHECKING:
    from redraft.checks.check import Check

PROPERTIES = ("start", "end", "answer", "quoted", "language", "json")
OUTSIDE_CODE = ("function", "command")
_WANTED = (*PROPERTIES, "phrase", "pattern", "titles", "postscripts")
_UNWANTED = ("leftovers", "emoji", *OUTSIDE_CODE)
_NEEDS_OF = {
    "parts": "the separator",
    "phrase": "the words to look for",
    "symbol": "the characters to look for",
    "pattern": "a regular expression",
    "start": "the opening words",
    "end": "the closing words",
    "answer": "the answers to choose from",
    "language": "an ISO 639-1 code such as 'en'",
    "function": "'module:name'",
    "command": "the program and its arguments",
}
_TAKES_OF = (*_NEEDS_OF, "sections", "titles", "postscripts")
_TAKES_ONE = ("parts", "pattern", "language", "function")
_NARROWED_BY = {
    "characters": ("no spaces",),
    "items": ("bullet", "numbered"),
    "emphasis": ("bold", "italic"),
}


def completed(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields with what may be left out filled in."""
    fields = dict(fields)
    if isinstance(fields.get("of"), str):
        fields["of"] = (fields["of"],)
    if fields.get("min") is None and fields.get("max") is None:
        if fields.get("count") in _UNWANTED or fields.get("prefer"):
            fields["max"] = 0
        elif fields.get("count") in _WANTED:
            fields["min"] = 1
    return fields


def problems(check: "Check") -> Iterator[str]:
    for found in (_range(check), _of(check), _options(check)):
        yield from (f"The {check.count!r} check {problem}" for problem in found)


def _range(check: "Check") -> Iterator[str]:
    if check.min is None and check.max is None:
        yield "has no range. Give `min`, `max` or both."
    if min(check.min or 0, check.max or 0) < 0:
        yield "has a negative limit. Give 0 or more."
    if check.min is not None and check.max is not None and check.min > check.max:
        yield f"has `min` {check.min} above `max` {check.max}. Lower `min` or raise `max`."
    if check.count in PROPERTIES and (check.min or 0) > 1:
        yield "counts 1 or 0. Give `min` = 1 to require it, or `max` = 0 to forbid it."
    if check.count in OUTSIDE_CODE and check.min:
        yield "counts faults, so it takes no `min`. Remove it."


def _of(check: "Check") -> Iterator[str]:
    kind, of = check.count, check.of
    if kind in _NEEDS_OF and not of:
        yield f"needs `of`: give {_NEEDS_OF[kind]}."
    elif "" in of or (kind in ("phrase", "start", "end", "answer") and not all(map(str.strip, of))):
        yield "has an empty value in `of`. Remove it or fill it in."
    elif kind in _TAKES_ONE and len(of) > 1:
        yield f"takes one value in `of`, not {len(of)}. Write a check for each."
    elif kind in _NARROWED_BY:
        for value in set(of) - set(_NARROWED_BY[kind]):
            yield f"cannot be narrowed to {value!r}. {_suggestion(value, _NARROWED_BY[kind])}"
    elif of and kind not in _TAKES_OF:
        yield "takes no `of`. To count particular words, use count = 'phrase'."
    elif kind == "titles" and len(of) not in (0, 2):
        yield "takes an opening and a closing bracket in `of`, such as ['<<', '>>']."
    elif kind == "language" and not regex.fullmatch("[a-z]{2}", of[0]):
        yield f"does not know {of[0]!r}. Give {_NEEDS_OF[kind]}."
    elif kind == "function" and not regex.fullmatch(r"[^:\s]+:\S+", of[0]):
        yield f"cannot find {of[0]!r}. Give {_NEEDS_OF[kind]}."


def _options(check: "Check") -> Iterator[str]:
    if check.count == "pattern":
        try:
            regex.compile(check.of[0])
        except (regex.error, RecursionError) as error:
            yield f"has a bad regular expression, {check.of[0]!r}: {error}. Correct it."
    if check.json_schema is not None:
        yield from _schema(check.json_schema) if check.count == "json" else ["takes no schema."]
    if check.prefer and (check.count != "phrase" or check.max != 0):
        yield "cannot have `prefer`, which is for a banned phrase. Remove it, or give `max` = 0."
    if check.within and check.within.number == 0:
        yield "is within part 0. Parts count from 1, and -1 is the last."
    if check.within and check.within.unit == "part" and not check.within.separator:
        yield "is within parts, but nothing separates them. Give `within.separator`."


def _schema(schema: dict[str, Any]) -> Iterator[str]:
    from jsonschema import SchemaError
    from jsonschema.validators import validator_for

    try:
        validator_for(schema).check_schema(schema)
    except SchemaError as error:
        yield f"has a bad JSON schema at {error.json_path}: {error.message}. Correct it."


def explained(error: ValidationError, check: type[BaseModel], part: type[BaseModel]) -> str:
    """Pydantic's complaint as one line. A misspelt key comes first: it causes the others."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    if not fault["loc"]:
        return fault["msg"].removeprefix("Value error, ")
    fields = (part if fault["loc"][0] == "within" and fault["loc"][1:] else check).model_fields
    name, path = str(fault["loc"][-1]), ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        return f"A check has no key {path!r}. {_suggestion(name, list(fields))}"
    if fault["type"] in ("literal_error", "missing"):
        choices = get_args(fields[name].annotation)
        if fault["type"] == "missing":
            return f"A check needs `{path}`. Choose from: {', '.join(choices)}."
        value = str(fault["input"])
        return f"A check's `{path}` cannot be {value!r}. {_suggestion(value, choices)}"
    return f"A check's `{path}` cannot be {fault['input']!r}. {fault['msg']}."


def _suggestion(wrong: str, choices: Sequence[str]) -> str:
    if nearest := get_close_matches(wrong.lower(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(choices)}."
