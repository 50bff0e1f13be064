"""What a request's values must be like beyond their types."""

import json
import re
from collections.abc import Iterator
from math import prod
from typing import Any

from redraft.checks.check import Check
from redraft.checks.validation import OUTSIDE_CODE

_IN_A_RECIPE = "The operator can put it in a recipe and name that with --allow-recipe."
_MOST_CHECK_BYTES = 100_000
_MOST_DEPTH = 40
_MOST_NUMBER = 10**9
_LONGEST_PATTERN = 1_000
_MOST_REPEATS = 100_000
_REPEAT = re.compile(r"\{([\d\s]+)[,}]")


def well_formed(body: Any) -> Any:
    """JSON can spell half of a surrogate pair, which no file or model can take."""
    try:
        json.dumps(body, ensure_ascii=False, allow_nan=False, default=str).encode()
    except UnicodeEncodeError:
        raise ValueError("The body has half of a surrogate pair. Send whole characters.") from None
    except (ValueError, RecursionError):
        raise ValueError("The body has NaN, Infinity or endless nesting. Remove it.") from None
    return body


def few_enough(checks: Any) -> Any:
    if len(json.dumps(checks, ensure_ascii=False)) > _MOST_CHECK_BYTES:
        raise ValueError(
            f"They are over the limit of {_MOST_CHECK_BYTES:,} characters. Send fewer."
        )
    return checks


def harmless_check(fields: Any) -> Check:
    """A check that runs no outside code, reads no address and cannot stall the server."""
    if not isinstance(fields, dict) or "self" in fields:
        raise ValueError('A check is an object such as {"count": "words", "max": 150}.')
    if fields.get("count") in OUTSIDE_CODE:
        raise ValueError(f"A request cannot name outside code. {_IN_A_RECIPE}")
    if fields.get("count") == "pattern":
        _ensure_cheap(str(fields.get("of")))
    for key, value in _members(fields.get("json_schema"), 0):
        if key in ("$ref", "$dynamicRef") and isinstance(value, str) and value[:1] != "#":
            raise ValueError("A schema may refer only to itself. Put the part under $defs.")
        # jsonschema matches with `re`, which has no time limit and holds up every thread.
        if (key == "pattern" and isinstance(value, str)) or key == "patternProperties":
            raise ValueError(f"A request's schema cannot have {key}. {_IN_A_RECIPE}")
    check = Check(**fields)
    place = check.within.number if check.within else None
    if any(abs(number or 0) > _MOST_NUMBER for number in (check.min, check.max, place)):
        raise ValueError(f"A check's numbers go up to {_MOST_NUMBER:,}. Give a smaller one.")
    return check


def _ensure_cheap(pattern: str) -> None:
    """Matching has a time limit, but compiling has none, and it unrolls counted repeats."""
    counts = ("".join(count.split()) for count in _REPEAT.findall(pattern))
    if len(pattern) > _LONGEST_PATTERN or prod(int(n or 1) or 1 for n in counts) > _MOST_REPEATS:
        raise ValueError(f"The pattern is too long or repeats too much. {_IN_A_RECIPE}")


def _members(value: Any, depth: int) -> Iterator[tuple[Any, Any]]:
    if depth > _MOST_DEPTH:
        raise ValueError(f"The schema is nested over {_MOST_DEPTH} deep. Flatten it with $defs.")
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield key, member
            yield from _members(member, depth + 1)
