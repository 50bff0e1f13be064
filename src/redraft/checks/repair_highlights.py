"""Repairs that make a text's key phrases stand out, where a check asks for more that do.

Key phrases are found as RAKE finds them, between function words, so this is for English alone.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from redraft.checks.check import Check
from redraft.checks.proposal import Proposal, edited
from redraft.requirements import Verdict
from redraft.text.document import Document
from redraft.text.spans import Span, inside, masked

_BEFORE_A_NOUN = (
    "a|an|the|your|our|their|his|its|my|of|in|on|for|with|from|by|about|into|through|these|those|"
    "every|some|many"
)
_FUNCTION_WORDS = (
    f"{_BEFORE_A_NOUN}|and|or|but|so|yet|nor|as|at|to|if|than|then|that|this|which|who|whom|whose|"
    "what|when|where|while|why|how|is|are|was|were|be|been|being|am|has|have|had|do|does|did|can|"
    "could|will|would|shall|should|may|might|must|not|no|i|you|he|she|it|we|they|me|him|her|us|"
    "them|all|any|each|both|more|most|other|such|very|too|also|just|only|up|out|off|over|under|"
    "after|before|between|during|like|there|here|because|without|within|one|own|same|few|lot|way"
)
_WORD = rf"(?!(?:{_FUNCTION_WORDS})(?![\w-]))[a-z]{{2,}}(?:-[a-z]+)*(?![\w'’])"
_NOUN_PHRASE = re.compile(
    rf"\b(?:{_BEFORE_A_NOUN}) ({_WORD}(?: {_WORD}){{0,2}})(?! {_WORD})(?!-)", re.IGNORECASE
)
_LABEL = re.compile(r"([A-Za-z][A-Za-z' -]{2,40}[a-z]): ")
_SET_APART = re.compile(r"\[[^\]\n]*\]|<<[^\n]*?>>")


def highlight(
    check: Check, outcome: Verdict, document: Document, fixed: Sequence[Span]
) -> Iterator[Proposal]:
    """Emphasis marks, or capitals, on as many key phrases as are lacking."""
    lacking, text = (check.min or 0) - outcome.count, document.text
    if check.within or lacking <= 0:
        return
    phrases = _key_phrases(document, fixed)
    if check.count == "emphasis":
        mark = "**" if "bold" in check.of else "*"
        edits = [(span, f"{mark}{span.of(text)}{mark}") for span in phrases]
        yield edited(text, edits[:lacking], "Emphasised key phrases")
    else:
        # The last word of a phrase is its noun.
        nouns = (Span(end - len(text[start:end].split()[-1]), end) for start, end in phrases)
        edits = [(span, span.of(text).upper()) for span in nouns if not span.of(text).isupper()]
        yield edited(text, edits[:lacking], "Set key words in capitals")


def _key_phrases(document: Document, fixed: Sequence[Span]) -> list[Span]:
    """The most telling first: labels, then a phrase from each sentence, then the others."""
    apart = (Span(*match.span()) for match in _SET_APART.finditer(document.text))
    taken = [*fixed, *apart, *document.headings, *(each.span for each in document.emphasis)]
    prose = masked(document.prose, taken, "\0")
    uses = Counter(re.findall(r"[a-z-]+", prose.lower()))

    def weight(span: Span) -> int:
        return sum(len(word) * min(uses[word], 3) for word in span.of(prose).lower().split())

    labels = (_LABEL.match(prose, *block.content) for block in document.blocks)
    ranked = [(-1, 0, Span(*label.span(1))) for label in labels if label]
    found = [Span(*match.span(1)) for match in _NOUN_PHRASE.finditer(prose)]
    for sentence in document.sentences:
        own = sorted(inside(found, sentence), key=weight, reverse=True)
        ranked += ((place, -weight(span), span) for place, span in enumerate(own))
    distinct: dict[str, Span] = {}
    for *_, span in sorted(ranked):
        distinct.setdefault(span.of(prose).lower(), span)
    return list(distinct.values())
