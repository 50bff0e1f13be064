"""The places in a text whose words the brief dictates. No remedy may touch them."""

import re
from collections.abc import Sequence

from redraft.checks.check import Check
from redraft.text.spans import Span, merged

_DICTATING = ("start", "end", "answer")


def dictated(checks: Sequence[Check], text: str) -> list[Span]:
    phrases = (p for check in checks if check.count in _DICTATING and check.min for p in check.of)
    patterns = (r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases)
    return merged(
        Span(*match.span())
        for pattern in patterns
        for match in re.finditer(rf"(?<![a-z]){pattern}(?![a-z])", text, re.IGNORECASE)
    )
