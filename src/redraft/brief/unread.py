"""Finds the clauses of a brief that may state a rule of form, and that no check accounts for."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.instructions import instructions
from redraft.checks.check import Check
from redraft.text.spans import Span

_CLAUSE = re.compile(r"(?:\"[^\"]*\"|“[^“”]*”|(?<=\d),(?=\d)|[^,;，；。()（）])+")
_OF_FORM = re.compile(
    r"\b(?:words?|char(?:acter)?s?|sentences?|paragraphs?|lines?|bullets?|case|caps|tone|using"
    r"|format\w*|spelling|english|formal|informal|no|not|never|avoid|shorter|longer|half)\b"
    r"|字|句|段|格式|语气|口吻|不要|禁|避免",
    re.IGNORECASE,
)


def unread(brief: str, checks: Sequence[Check]) -> list[Span]:
    """The clauses that state, or may state, a rule of form which no check's quote covers."""
    rest = brief
    for quote in sorted({check.quote for check in checks}, key=len, reverse=True):
        rest = rest.replace(quote, " " * len(quote))
    return [Span(*span) for span in _clauses(brief) if _OF_FORM.search(rest, *span)]


def _clauses(brief: str) -> Iterator[tuple[int, int]]:
    for sentence in instructions(brief):
        for clause in _CLAUSE.finditer(brief, sentence.start, sentence.end):
            start = clause.end() - len(clause[0].lstrip())
            yield start, start + len(clause[0].strip().rstrip("."))
