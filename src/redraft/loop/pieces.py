"""Choosing the places to change, so that a model is asked only for their replacement."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import ceil

import regex

from redraft.checks.algebra import Finding
from redraft.loop.plan import Piece
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.spans import Span, merged

_TERM = regex.compile(r"\p{Han}{2}|\w{4,}")
_SENTENCE_END = regex.compile(r"""[.!?。！？…]["'”’)）*_]*$""")
_POSTSCRIPT = regex.compile(r"\W*(P\.? ?(P\.? ?)?S\b|附言|又及)", regex.IGNORECASE)
_SHORTEST_BODY_WORDS = 8


def replacements(text: str, findings: Sequence[Finding]) -> list[Piece]:
    """A piece for each sentence at fault, with the findings that lie in it."""
    sentences = structure.sentences(text)
    placed = [(_widened(f.span, sentences), f) for f in findings if f.span]
    spans = merged(span for span, _ in placed)
    grouped: dict[Span, list[Finding]] = {span: [] for span in spans}
    for span, finding in placed:
        grouped[spans[bisect_right(spans, span.start, key=lambda s: s.start) - 1]].append(finding)
    return [Piece(ask="replace", span=s, findings=tuple(found)) for s, found in grouped.items()]


def _widened(span: Span, sentences: list[Span]) -> Span:
    first = bisect_right(sentences, span.start, key=lambda sentence: sentence.end)
    last = bisect_left(sentences, span.end, key=lambda sentence: sentence.start)
    touched = [span, *sentences[first:last]]
    return Span(min(s.start for s in touched), max(s.end for s in touched))


def body(text: str) -> list[Span]:
    """The paragraphs of running prose: no heading, greeting, signature or postscript."""
    return [
        span
        for span in structure.paragraphs(text)
        if _SENTENCE_END.search(paragraph := span.of(text))
        and count_words(paragraph) >= _SHORTEST_BODY_WORDS
        and not _POSTSCRIPT.match(paragraph)
    ]


def homes(text: str, absent: Sequence[Finding]) -> list[Finding]:
    """Place each absent thing in the paragraph that shares most words with its finding."""
    terms = {span: _terms(span.of(text)) for span in body(text)}
    load = dict.fromkeys(terms, 0)
    placed = []
    for finding in absent if terms else ():
        wanted = _terms(f"{finding.requirement} {finding.fix}")
        # A paragraph that is given too much to add turns into a list of keywords.
        home = max((len(wanted & terms[span]) - load[span], span) for span in terms)[1]
        load[home] += 1
        placed.append(finding.but(span=home))
    return placed


def _terms(text: str) -> set[str]:
    return set(_TERM.findall(text.lower(), overlapped=True))


def cuts(text: str, excess: int, requirement: str) -> list[Finding]:
    """Spread a cut over the longest paragraphs, or give nothing if they cannot bear it."""
    lengths = sorted(((count_words(span.of(text)), span) for span in body(text)), reverse=True)
    planned = []
    for length, span in lengths:
        if excess <= 0:
            break
        # A cut of a word or two is one that models do not make.
        cut = min(length // 2, max(excess, length // 5))
        excess -= cut
        planned.append(
            Finding(
                requirement=requirement,
                message=f"This passage has {length} words",
                fix=f"Shorten it to about {length - cut} words.",
                span=span,
            )
        )
    return planned if excess <= 0 else []


def insertions(text: str, words: int, most_at_once: int, finding: Finding) -> list[Piece]:
    """New prose, spread through the body and kept ahead of its conclusion."""
    paragraphs = body(text)
    places = paragraphs[:-1] if len(paragraphs) > 2 else paragraphs
    count = min(len(places), ceil(words / most_at_once))
    chosen = [places[len(places) * (n + 1) // count - 1] for n in range(count)]
    return [
        Piece(
            ask="insert",
            span=Span(place.end, place.end),
            findings=(finding,),
            words=min(most_at_once, ceil(words / count)),
            lead="\n\n",
        )
        for place in chosen
    ]
