"""A request and its steering, as llama.cpp's sampling settings."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from redraft.calls.request import Steering
from redraft.models.embedded.engine import Engine
from redraft.models.protocol import Request
from redraft.text.language import is_chinese

_PROSE_TEMPERATURE = 0.5
_VERDICT_TEMPERATURE = 0.2
_LONGEST_JSON_STRING = 240
_LONGEST_JSON_ARRAY = 2
# llama.cpp's DRY sampler. Only long repeats count, so that names and figures can still be copied,
# and by default a line end would hide a repeat from it.
_NO_REPEATS = {
    "dry_multiplier": 0.8,
    "dry_allowed_length": 6,
    "dry_penalty_last_n": 1024,
    "dry_sequence_breakers": ["/"],
}


def sampling(request: Request, steering: Steering, gap: str, written: int) -> dict[str, Any]:
    """`gap` is white space that the reply must start with, and `written` its tokens so far."""
    usual = _VERDICT_TEMPERATURE if request.role == "critic" else _PROSE_TEMPERATURE
    body: dict[str, Any] = {
        "temperature": usual if request.temperature is None else request.temperature,
        # A small model that has lost its way would otherwise write until the context is full.
        "n_predict": max(1, (request.max_tokens or request.expected_tokens) - written),
        "stream": True,
        "return_progress": True,
        "timings_per_token": True,
    }
    if request.seed is not None:
        body["seed"] = request.seed + written
    if request.schema is not None:
        critic = request.role == "critic"
        body["json_schema"] = _bounded(request.schema) if critic else request.schema
    elif steering.grammar or gap:
        rules = steering.grammar or "reply ::= [^ \\n] .*"
        body["grammar"] = f"root ::= {json.dumps(gap)} reply\n{rules}"
    if steering.no_repeats:
        body |= _NO_REPEATS
    return body


def _bounded(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with limits on its strings and arrays, so that a verdict has to end."""
    match schema.get("type"):
        case "object":
            return schema | {
                "properties": {k: _bounded(v) for k, v in schema["properties"].items()}
            }
        case "array":
            return schema | {"items": _bounded(schema["items"]), "maxItems": _LONGEST_JSON_ARRAY}
        case "string" if "enum" not in schema:
            return schema | {"maxLength": _LONGEST_JSON_STRING}
    return schema


def biases(engine: Engine, steering: Steering) -> list[tuple[int, float | bool]]:
    """A bias on the token that each spelling starts with. False bans it."""
    banned = (
        spelling
        for word in steering.banned
        for case in {word, word.lower(), word.capitalize(), word.upper()}
        for spelling in (case, f" {case}")
    )
    # Chinese puts no space before a word.
    favoured = (word if is_chinese(word) else f" {word}" for word in steering.favoured)
    biases: dict[int, float | bool] = dict.fromkeys(
        _first_tokens(engine, favoured), steering.favour
    )
    return list((biases | dict.fromkeys(_first_tokens(engine, banned), False)).items())


def _first_tokens(engine: Engine, spellings: Iterable[str]) -> Iterator[int]:
    """But for a token so short that it starts too many other words."""
    for spelling in spellings:
        first = engine.tokens(spelling)[0]
        letters = first.spelling.decode(errors="ignore").strip()
        if len(letters) >= min(len(spelling.strip()), 2 if is_chinese(spelling) else 3):
            yield first.id
