"""The places in a text whose words the brief dictates. No remedy may touch them."""

import re
from collections.abc import Sequence

from redraft.checks.check import Check
from redraft.checks.kinds import kind_of
from redraft.text.spans import Span, merged


def dictated(checks: Sequence[Check], text: str) -> list[Span]:
    phrases = (phrase for check in checks for phrase in kind_of(check).dictated(check))
    patterns = (r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases)
    return merged(
        Span(*match.span())
        for pattern in patterns
        for match in re.finditer(rf"(?<![a-z]){pattern}(?![a-z])", text, re.IGNORECASE)
    )
