"""The words that turn what a clause says into its opposite."""

import re

NEGATION = re.compile(
    r"\b(?:no|not|cannot|never|nobody|nothing|none|without|stop|avoid)\b|n['’]t\b|[不无没勿别未禁]",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"(?:[^,;.!?，；。！？\n]|[,.]\d)*\Z")
_LONGEST_CLAUSE = 200


def is_negated(text: str, offset: int) -> bool:
    """Whether a negation comes before the offset, within its clause."""
    clause = _CLAUSE.search(text, max(0, offset - _LONGEST_CLAUSE), offset)
    return bool(clause and NEGATION.search(clause[0]))
