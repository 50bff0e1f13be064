"""Measures that count 1 where something holds, and 0 where it does not."""

import json
import re
from collections.abc import Iterable
from functools import partial
from typing import Any, NoReturn

from redraft.checks.check import Check, Counted
from redraft.checks.phrases import LETTER, folded, phrase_pattern
from redraft.checks.tally import FAR, Measure, Tally, UndecidedError
from redraft.requirements import Finding
from redraft.text.document import Document
from redraft.text.language import is_written_in, language_name
from redraft.text.places import excerpt
from redraft.text.spans import Span, inside

QUOTATION_MARKS = {'"': '"', "“": "”", "„": "“", "「": "」", "«": "»", "＂": "＂"}
_FENCED = re.compile(r"(`{3,}+)(?:json\w?)?(.*)\1", re.DOTALL | re.IGNORECASE)
_WORD_GOES_ON = re.compile(f"{LETTER}{{2}}")


def _opens_with(phrase: str, views: Iterable[str]) -> bool:
    """Whether a view starts with the phrase, and no word runs on past it."""
    return any(
        view.startswith(phrase) and not _WORD_GOES_ON.match(view, len(phrase) - 1) for view in views
    )


def _comparable(check: Check, document: Document, region: Span) -> tuple[list[str], list[str]]:
    """The check's phrases, and the region both as it is written and as it is read."""
    fold = partial(folded, match_case=check.match_case)
    written, read = region.of(document.text), region.of(document.visible)
    return [fold(phrase) or phrase for phrase in check.of], [written, fold(written), fold(read)]


def _start(check: Check, document: Document, region: Span) -> Tally:
    phrases, views = _comparable(check, document, region)
    views.append(views[-1].lstrip("\"'(<《「[ "))
    holds = any(_opens_with(phrase, views) for phrase in phrases)
    one_word = all(len(phrase.split()) == 1 and phrase.isascii() for phrase in check.of)
    place = inside(document.words if one_word else document.sentences, region)[:1]
    opening = document.shown(place[0]) if place else region.of(document.text)
    return Tally(holds, place, f"starts with {excerpt(opening)}")


def _end(check: Check, document: Document, region: Span) -> Tally:
    phrases, views = _comparable(check, document, region)
    views += [views[-1].rstrip("\"')」 "), views[-1].rstrip("\"')」 .!?")]
    holds = any(_opens_with(phrase[::-1], (view[::-1] for view in views)) for phrase in phrases)
    place = inside(document.sentences, region)[-1:]
    closing = document.shown(place[0]) if place else region.of(document.text)
    ending = closing if len(closing) < 60 else f"…{closing[-58:]}"
    return Tally(holds, place, f"ends with {excerpt(ending)}")


def _answer(check: Check, document: Document, region: Span) -> Tally:
    options = tuple(option.rstrip(".。") or option for option in check.of)
    shown = document.shown(region)
    matches = list(phrase_pattern(options, match_case=check.match_case).finditer(shown))
    given = {folded(match[0]) for match in matches}
    # "Yes, and at no cost" answers once.
    leads = bool(matches) and re.match(rf"{re.escape(matches[0][0])}[,.!:，。！：]", shown)
    holds = len(given) == 1 or (bool(leads) and len(matches[0][0]) < 8)
    return Tally(holds, seen=f"gives {len(given) or 'none'} of the answers")


def _quoted(check: Check, document: Document, region: Span) -> Tally:
    text = region.of(document.text)
    holds = len(text) > 1 and QUOTATION_MARKS.get(text[0]) == text[-1]
    return Tally(holds, seen="is not wrapped in double quotation marks")


def _language(check: Check, document: Document, region: Span) -> Tally:
    name = language_name(check.of[0])
    holds = is_written_in(region.of(document.prose), check.of[0])
    if holds is None:
        raise UndecidedError(f"too short or too mixed to tell whether it is in {name}")
    return Tally(holds, seen=f"is not in {name}")


def read_json(text: str) -> Any:
    """The value of strict JSON, bare or in a code fence. Raises ValueError if there is none."""

    def refuse(constant: str) -> NoReturn:
        raise ValueError(f"{constant} is not a JSON value")

    fenced = _FENCED.fullmatch(text.strip())
    try:
        return json.loads(fenced[2] if fenced else text.lstrip("\ufeff"), parse_constant=refuse)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _json(check: Check, document: Document, region: Span) -> Tally:
    try:
        value = read_json(region.of(document.text))
    except ValueError as error:
        return Tally(0, seen=f"is not JSON ({error})", distance=FAR)
    faults = _schema_faults(check.json_schema, value) if check.json_schema else []
    return Tally(not faults, seen="does not fit the schema", distance=len(faults), faults=faults)


def _schema_faults(schema: dict[str, Any], value: Any) -> list[Finding]:
    from jsonschema.validators import validator_for
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # Without a registry of its own, jsonschema would fetch a remote $ref.
    validator = validator_for(schema)(schema, registry=Registry())
    try:
        errors = list(validator.iter_errors(value))
    except Unresolvable as error:
        raise UndecidedError(f"the schema refers to {error.ref}, which is not in it") from None
    except RecursionError:
        raise UndecidedError("the schema or the value is nested too deeply") from None
    return [
        Finding(
            requirement="",
            message=f"{error.json_path}: {error.message[:200]}",
            fix=f"Change the value at {error.json_path} so that it fits the schema.",
        )
        for error in errors
    ]


MEASURES: dict[Counted, Measure] = {
    "start": _start,
    "end": _end,
    "answer": _answer,
    "quoted": _quoted,
    "language": _language,
    "json": _json,
}
