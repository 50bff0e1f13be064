"""The wordings of each language.

A wording is a format string. A pair of them is the singular and the plural, chosen by the argument
`n`. Beside Python's own, a field may have one of these formats:

    {things:or}  {things:and}  {things:clauses}  {things:sentences}    joins a sequence
    {thing:capital}                                                    capitalises its first letter
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, Literal

Language = Literal["en", "zh"]

_JOINTS = {
    "en": {"or": " or ", "and": ", ", "clauses": "; ", "sentences": " "},
    "zh": {"or": "或", "and": "、", "clauses": "；", "sentences": ""},
}
_parse = cache(lambda wording: list(Formatter().parse(wording)))


def add_messages(language: Language, area: str, wordings: Mapping[str, Any]) -> None:
    """Add wordings, nested as in a catalogue's file, for a program's own checks or evaluators."""
    catalogue(language, area).update(_flattened(area, wordings))


@cache
def catalogue(language: Language, area: str) -> dict[str, str | list[str]]:
    file = Path(__file__).with_name(language) / f"{area}.toml"
    table = tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    return dict(_flattened(area, table))


def filled(language: Language, code: str, arguments: Mapping[str, Any]) -> str:
    """The code's wording, or its English one if the language has none. KeyError if neither has."""
    area = code.partition(".")[0]
    wording = catalogue(language, area).get(code)
    if wording is None:
        wording = catalogue("en", area)[code]
    if isinstance(wording, list):
        wording = wording[arguments["n"] != 1]
    return "".join(
        literal + (_formatted(arguments[name], spec or "", language) if name else "")
        for literal, name, spec, _ in _parse(wording)
    )


def _formatted(value: Any, spec: str, language: Language) -> str:
    if spec in _JOINTS[language]:
        return _JOINTS[language][spec].join(filter(None, value))
    if spec == "capital":
        return str(value[:1].upper() + value[1:])
    return format(value, spec)


def _flattened(prefix: str, table: Mapping[str, Any]) -> Iterator[tuple[str, str | list[str]]]:
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _flattened(f"{prefix}.{key}", value)
        else:
            yield f"{prefix}.{key}", value
