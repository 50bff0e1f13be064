"""Choosing the places to change, so that a model is asked only for their replacement."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import ceil

import regex

from redraft.checks.check import Check, field_names
from redraft.checks.dictated import dictated
from redraft.checks.kinds import kind_of
from redraft.loop.plan import Piece
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.document import parsed
from redraft.text.fields import Field, find_fields
from redraft.text.spans import Span, covers, inside, merged, spliced
from redraft.text.stems import stems

_SENTENCE_END = regex.compile(r"""[.!?。！？…]["'”’)）*_]*$""")
_POSTSCRIPT = regex.compile(r"\W*(P\.? ?(P\.? ?)?S\b|附言|又及)", regex.IGNORECASE)
_LINE = regex.compile(r"\S(?:[^\n]*\S)?")
_SPACE = regex.compile(r"\s*")
_MARKER = regex.compile(r"[\s>]*(?:(?:[-*+]|#+|\d+[.)]) +)?")
_MOST_SPACE = 100
_SHORTEST_BODY_WORDS = 8
_SHORTEST_HOME_WORDS = 5
_POSTSCRIPT_WORDS = 25


def applied(text: str, edits: Sequence[tuple[Span, str]]) -> str:
    """The text with its edits. A passage that is cut takes the white space beside it along."""
    kept = [(span, new) for span, new in edits if new or span.start == span.end]
    runs: list[Span] = []
    for span in sorted(span for span, new in edits if not new and span.start < span.end):
        follows = runs and not text[runs[-1].end : span.start].strip()
        runs.append(Span(runs.pop().start, span.end) if follows else span)
    return spliced(text, [*kept, *((_with_its_space(text, run), "") for run in runs)])


def _with_its_space(text: str, span: Span) -> Span:
    line = text.rfind("\n", 0, span.start) + 1
    space = _SPACE.match(text, span.end)
    assert space
    if "\n" not in space[0] and space.end() < len(text):
        return Span(span.start, space.end())
    # It ends its line. If it is the whole line, the marker of its item or heading goes too.
    start = line if _MARKER.fullmatch(text, line, span.start) else span.start
    lead = text[max(0, start - _MOST_SPACE) : start]
    lead = lead[len(lead.rstrip()) :]
    if start == 0 or (space.end() < len(text) and lead.count("\n") > space[0].count("\n")):
        return Span(start, span.end + space[0].rfind("\n") + 1)
    return Span(start - len(lead), span.end)


def fields(text: str, checks: Sequence[Check]) -> list[Field]:
    """The fields that are edited alone. The strings of JSON always are, to keep it valid."""
    names = field_names(checks)
    return [
        field
        for field in find_fields(text, names)
        if (text[field.span.start] == '"' if field.form == "json" else names and field.text)
    ]


def replacements(
    text: str, findings: Sequence[Finding], fields: Sequence[Field] = ()
) -> list[Piece]:
    """A piece for each sentence or value at fault, with the findings that lie in it."""
    sentences = _sentences_and_verses(text)
    placed = [
        (_kept_to_a_field(_unwrapped(text, _widened(f.span, sentences)), f.span, fields), f)
        for f in findings
        if f.span
    ]
    spans = merged(span for span, _ in placed)
    grouped: dict[Span, list[Finding]] = {span: [] for span in spans}
    for span, finding in placed:
        grouped[spans[bisect_right(spans, span.start, key=lambda s: s.start) - 1]].append(finding)
    return [Piece(ask="replace", span=s, findings=tuple(found)) for s, found in grouped.items()]


def _kept_to_a_field(sentences: Span, fault: Span, fields: Sequence[Field]) -> Span:
    """An edit in a field leaves its label, its key and its neighbours alone."""
    first = bisect_right(fields, fault.start, key=lambda field: field.span.end)
    touched = [field for field in fields[first : first + 2] if field.span.overlaps(fault)]
    if len(touched) != 1:
        return sentences
    (field,) = touched
    if field.form == "json" or field.is_one_line:
        return field.span
    return Span(max(sentences.start, field.span.start), min(sentences.end, field.span.end))


def _sentences_and_verses(text: str) -> list[Span]:
    """A stanza may be one sentence. Unlike those of wrapped prose, its lines start in capitals."""
    spans = []
    for sentence in structure.sentences(text):
        lines = list(_LINE.finditer(text, *sentence))
        is_verse = len(lines) > 2 and all(line[0][0].isupper() for line in lines)
        spans += [Span(*line.span()) for line in lines] if is_verse else [sentence]
    return spans


def _widened(span: Span, sentences: list[Span]) -> Span:
    first = bisect_right(sentences, span.start, key=lambda sentence: sentence.end)
    last = bisect_left(sentences, span.end, key=lambda sentence: sentence.start)
    touched = [span, *sentences[first:last]]
    return Span(min(s.start for s in touched), max(s.end for s in touched))


def _unwrapped(text: str, span: Span) -> Span:
    """The span without the quotation marks around the whole text, which an edit would lose."""
    wrapped = len(text) > 2 and text[0] == text[-1] == '"'
    return Span(max(span.start, 1), min(span.end, len(text) - 1)) if wrapped else span


def _free(text: str, checks: Sequence[Check], spans: list[Span]) -> list[Span]:
    """Those that are not made of words which the brief dictates."""
    given = dictated(checks, text)
    own = [word for word in parsed(text).words if not covers(given, word.start)]
    return [_unwrapped(text, span) for span in spans if inside(own, span)]


def _length(text: str, span: Span) -> int:
    """In words, from the whole text's one parse: a long text has thousands of sentences."""
    return len(inside(parsed(text).words, span))


def body(text: str, checks: Sequence[Check]) -> list[Span]:
    """The paragraphs of running prose: no heading, greeting, signature or postscript."""
    return [
        span
        for span in _free(text, checks, structure.paragraphs(text))
        if _SENTENCE_END.search(paragraph := span.of(text))
        and _length(text, span) >= _SHORTEST_BODY_WORDS
        and not _POSTSCRIPT.match(paragraph)
    ]


def homes(text: str, places: Sequence[Span], absent: Sequence[Finding]) -> list[Finding]:
    """Put each absent thing in the place that shares most words with its finding."""
    known = {span: stems(span.of(text)) for span in (places if absent else ())}
    load = dict.fromkeys(known, 0)
    placed = []
    for finding in absent if known else ():
        wanted = stems(f"{finding.requirement} {finding.fix}")
        # A place that is given too much to add turns into a list of keywords.
        home = max((len(wanted & known[span]) - load[span], span) for span in known)[1]
        load[home] += 1
        placed.append(finding.but(span=home))
    return placed


def supplies(
    text: str, checks: Sequence[Check], lacking: Sequence[tuple[Check, Verdict]]
) -> list[Finding]:
    """A sentence for each phrase or placeholder that is lacking, or nothing if there are too few.

    Each check's sentences are spread through the text, those that are nearest in wording first.
    """
    if not lacking:
        return []
    headings = structure.headings(text)
    free = {
        span: stems(span.of(text))
        for span in _free(text, checks, _sentences_and_verses(text))
        if _length(text, span) >= _SHORTEST_HOME_WORDS and not covers(headings, span.start)
    }
    placed = []
    for check, verdict in lacking:
        sign, wanted = (check.of or ("[",))[0].lower(), stems(check.quote)
        fit = [span for span in free if sign not in span.of(text).lower()]
        count = (check.min or 0) - verdict.count
        if len(fit) <= count:
            return []
        one = verdict.findings[0].but(fix=kind_of(check).fix_for_amount(just_one(check), 0, False))
        for n in range(count):
            stretch = fit[len(fit) * n // count : len(fit) * (n + 1) // count]
            middle = stretch[len(stretch) // 2].start
            home = max((len(wanted & free[s]), -abs(s.start - middle), s) for s in stretch)[2]
            del free[home]
            placed.append(one.but(span=home))
    return placed


def just_one(check: Check) -> Check:
    """The check that one piece must meet. More than two uses of a phrase would be stuffing."""
    return check.but(min=1, max=2 if check.count == "phrase" else None, after="")


def postscript(text: str, check: Check, finding: Finding) -> Piece:
    end = _unwrapped(text, Span(0, len(text))).end
    return Piece(
        ask="insert",
        span=Span(end, end),
        findings=(finding,),
        words=_POSTSCRIPT_WORDS,
        lead="\n\n",
        needs=(just_one(check),),
    )


def cuts(
    text: str, paragraphs: Sequence[Span], excess: int, requirement: Requirement, least: int = 0
) -> dict[Finding, int]:
    """Spread a cut over the longest paragraphs, or give nothing if they cannot bear it.

    Each finding comes with the number of words that its paragraph keeps. `least` is the shortest
    that the text may become.
    """
    spare = count_words(text) - least - excess
    lengths = sorted(((_length(text, span), span) for span in paragraphs), reverse=True)
    planned = {}
    for length, span in lengths:
        if excess <= 0:
            break
        # A cut of a word or two is one that models do not make.
        cut = min(length // 2, max(excess, min(length // 5, excess + spare // 2)))
        excess -= cut
        finding = Finding(
            requirement=requirement.description,
            requirement_id=requirement.id,
            message=Message("loop.cut.fault", length=length),
            fix=Message("loop.cut.fix", wanted=length - cut),
            span=span,
        )
        planned[finding] = length - cut
    return planned if excess <= 0 else {}


def insertions(
    paragraphs: Sequence[Span], words: int, most_at_once: int, finding: Finding
) -> list[Piece]:
    """New prose, spread through the body and kept ahead of its conclusion."""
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
