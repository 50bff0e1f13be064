"""What a request's values must be like beyond their types."""

import json
import re
from collections.abc import Iterator
from math import prod
from typing import Any

from redraft.checks.check import Check
from redraft.checks.kinds import KINDS
from redraft.errors import InputError
from redraft.messages import Message
from redraft.server.options import MOST_NUMBER

_MOST_CHECK_BYTES = 100_000
_MOST_DEPTH = 40
_LONGEST_PATTERN = 1_000
_MOST_REPEATS = 100_000
_REPEAT = re.compile(r"\{([\d\s]+)[,}]")


def well_formed(body: Any) -> Any:
    """JSON can spell half of a surrogate pair, which no file or model can take."""
    try:
        json.dumps(body, ensure_ascii=False, allow_nan=False, default=str).encode()
    except UnicodeEncodeError:
        raise InputError(Message("server.body.half_character")) from None
    except (ValueError, RecursionError):
        raise InputError(Message("server.body.not_json")) from None
    return body


def few_enough(checks: Any) -> Any:
    if len(json.dumps(checks, ensure_ascii=False)) > _MOST_CHECK_BYTES:
        raise InputError(Message("server.check.too_many", most=_MOST_CHECK_BYTES))
    return checks


def harmless_check(fields: Any, *, flag: str = "--allow-recipe") -> Check:
    """A check that runs no outside code, reads no address and cannot stall the server.

    `flag` is the one with which the operator could allow what is refused.
    """
    if not isinstance(fields, dict) or "self" in fields:
        raise InputError(Message("server.check.not_an_object"))
    remedy = Message("server.check.in_a_recipe", flag=flag)
    # These come before the check is made, since making one compiles its pattern and its schema.
    if (kind := KINDS.get(str(fields.get("count")))) and kind.runs_user_code:
        raise InputError(Message("server.check.user_code", remedy=remedy))
    if fields.get("count") == "pattern" and _is_costly(str(fields.get("of"))):
        raise InputError(Message("server.check.costly_pattern", remedy=remedy))
    for key, value in _members(fields.get("json_schema"), 0):
        if key in ("$ref", "$dynamicRef") and isinstance(value, str) and value[:1] != "#":
            raise InputError(Message("server.check.foreign_reference"))
        # jsonschema matches with `re`, which has no time limit and holds up every thread.
        if (key == "pattern" and isinstance(value, str)) or key == "patternProperties":
            raise InputError(Message("server.check.schema_pattern", key=key, remedy=remedy))
    check = Check(**fields)
    place = check.within.number if check.within else None
    if any(abs(number or 0) > MOST_NUMBER for number in (check.min, check.max, place)):
        raise InputError(Message("server.check.large_number", most=MOST_NUMBER))
    return check


def _is_costly(pattern: str) -> bool:
    """Matching has a time limit, but compiling has none, and it unrolls counted repeats."""
    counts = ("".join(count.split()) for count in _REPEAT.findall(pattern))
    return len(pattern) > _LONGEST_PATTERN or prod(int(n or 1) or 1 for n in counts) > _MOST_REPEATS


def _members(value: Any, depth: int) -> Iterator[tuple[Any, Any]]:
    if depth > _MOST_DEPTH:
        raise InputError(Message("server.check.deep_schema", most=_MOST_DEPTH))
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield key, member
            yield from _members(member, depth + 1)
