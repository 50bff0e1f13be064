"""Reads the requirements that code can decide out of a brief, with no model."""

import re

from redraft.checks.algebra import Check

__all__ = ["read_brief"]

_WORD_LIMIT = re.compile(r"\b(at least|at most|under) (\d{1,6}) words\b", re.IGNORECASE)


def read_brief(brief: str) -> tuple[Check, ...]:
    """The checks that a brief states, in its order, each quoting the words that it came from."""
    checks = []
    for match in _WORD_LIMIT.finditer(brief):
        comparator, number = match[1].lower(), int(match[2])
        if comparator == "at least":
            checks.append(Check(count="words", min=number, quote=match[0]))
        else:
            checks.append(
                Check(count="words", max=number - (comparator == "under"), quote=match[0])
            )
    return tuple(checks)
