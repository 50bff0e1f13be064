"""Repairs of a text's layout and of its two ends."""

import re
from collections.abc import Iterator
from itertools import pairwise

from redraft.checks.check import Check
from redraft.checks.parts import title, without_letter_frame
from redraft.checks.properties import QUOTATION_MARKS
from redraft.checks.proposal import Edit, Proposal, edited, line_end
from redraft.checks.shape import POSTSCRIPT
from redraft.fidelity.facts import letters
from redraft.requirements import Verdict
from redraft.text.counting import count_words
from redraft.text.document import Document, parsed
from redraft.text.spans import Span, covers, inside

_FINISHED = re.compile(r"[.!?。！？][\"'”’」)）*]*\Z")
_VARIANTS = re.compile(
    r"response|answer|version|variant|option|alternative|different|回答|回复|答案|版本|方案|不同",
    re.I,
)
_PARAGRAPHS = re.compile("paragraph|段", re.IGNORECASE)
_MOST_WORDS_AROUND_JSON = 60
_MOST_NEW_PARAGRAPHS = 50


def unwrap_json(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    text = document.text
    opening = re.compile(r"[\[{]").search(text, document.whole.start)
    if opening and not check.within:
        value = Span(opening.start(), max(text.rfind("}"), text.rfind("]")) + 1)
        lead, rest = text[document.whole.start : value.start], text[value.end :]
        is_set_apart = lead.rstrip(" ").endswith((":", "：", "\n")) or opening[0] == "{"
        around = f"{lead} {rest}".replace("`", "")
        if is_set_apart and count_words(around) <= _MOST_WORDS_AROUND_JSON:
            yield edited(text, [(document.whole, value.of(text))], "Took the JSON out of its prose")


def add_quotation_marks(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if check.within or check.max == 0:
        return
    text, (start, end) = document.text, document.whole
    lines = [line for line in document.lines if line.kind != "blank"]
    # On the same line, a mark would spoil a heading, a list marker or a fence.
    opening = '"' if lines[0].kind == "text" else '"' + line_end(text)
    closing = '"' if lines[-1].span.end == lines[-1].content.end > lines[-1].content.start else ""
    edits = [(Span(start, start), opening), (Span(end, end), closing or line_end(text) + '"')]
    yield edited(text, edits, "Wrapped the text in quotation marks")


def bracket_title(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if check.of and not outcome.count and (span := title(document, document.whole)):
        label = document.text[document.prose_lines[0].content.start : span.start]
        unclosed = "**" if label.count("**") % 2 else ""  # "**Title: Rain**"
        words = span.of(document.text).strip("*_<>《》 ")
        bracketed = f"{check.of[0]}{words}{check.of[1]}{unclosed}"
        yield edited(document.text, [(span, bracketed)], "Put the title in its brackets")


def mark_postscript(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if check.of and not outcome.count:
        for marker in list(POSTSCRIPT.finditer(document.prose))[-1:]:
            edit = (Span(*marker.span()), _in_the_case_of(document, check.of[0], check))
            yield edited(document.text, [edit], f"Marked the postscript with “{check.of[0]}”")


def change_markers(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    items = document.blocks_of("bullet", "numbered")
    if len(check.of) == 1 and not outcome.count and check.allows(len(items)):
        edits = [
            (
                Span(item.span.start, item.content.start),
                "- " if check.of == ("bullet",) else f"{number}. ",
            )
            for number, item in enumerate(items, 1)
        ]
        if len({item.indent for item in items}) == 1:
            yield edited(document.text, edits, f"Changed the list to {check.of[0]} items")


def add_opening(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if sentence := _whole_sentence(check, document):
        text, start = document.text, _inside_quotes(document).start
        first = document.sentences[0]
        if letters(first.of(text)) == letters(sentence):
            yield edited(text, [(first, sentence)], "Corrected the opening words")
        elif letters(sentence) not in letters(text):
            edit = (Span(start, start), sentence + line_end(text) * 2)
            yield edited(text, [edit], "Added the required opening")


def add_closing(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if not (sentence := _whole_sentence(check, document)):
        return
    text, end = document.text, _inside_quotes(document).end
    last = document.sentences[-1]
    if letters(last.of(text)) == letters(sentence):
        yield edited(text, [(last, sentence)], "Corrected the closing words")
    elif letters(sentence) not in letters(text) and not _is_cut_off(document):
        # The second keeps the number of paragraphs.
        for gap in [line_end(text) * 2, _space_after(text[:end])][: 1 + _ends_sentence(text, last)]:
            yield edited(text, [(Span(end, end), gap + sentence)], "Added the required closing")


def _whole_sentence(check: Check, document: Document) -> str:
    """The required words, if they can stand alone. "Once upon a time" needs a writer."""
    if check.within or check.max == 0 or len(check.of) > 1 or not document.sentences:
        return ""
    words = check.of[0].strip()
    is_request = check.count == "start" and len(words.split()) >= 8 and words[-1] not in ",."
    stands_alone = _FINISHED.search(words) and not words.endswith("...")
    is_fragment = words[0].islower() and not document.prose.islower()
    is_whole = is_request or (stands_alone and not is_fragment)
    return _in_the_case_of(document, words, check) if is_whole else ""


def _in_the_case_of(document: Document, words: str, check: Check) -> str:
    if check.match_case:
        return words
    if document.prose.isupper() and document.prose.isascii():
        return words.upper()
    return words.lower() if document.prose.islower() and document.prose.isascii() else words


def _inside_quotes(document: Document) -> Span:
    text = document.whole.of(document.text)
    is_wrapped = QUOTATION_MARKS.get(text[0]) == text[-1] and text[0] not in text[1:-1]
    return Span(document.whole.start + is_wrapped, document.whole.end - is_wrapped)


def _is_cut_off(document: Document) -> bool:
    """Whether the text stops in the middle of a sentence, which a closing would only hide."""
    line = document.prose_lines[-1]
    shown = document.shown(line.content)
    is_signature = len(document.prose_lines) > 1 and len(shown) < 30
    return (
        line.kind == "text" and (shown[-1:].isalnum() or shown[-1:] in ",，") and not is_signature
    )


def _ends_sentence(text: str, span: Span) -> bool:
    return bool(_FINISHED.search(span.of(text)[-6:]))


def _space_after(text: str) -> str:
    return "" if text.rstrip("”’*").endswith(tuple("。！？」）")) else " "


def add_separators(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    separator, text = check.of[0].strip(), document.text
    if check.within or not separator:
        return
    note = f"Separated the parts with “{separator}”"
    rules = [line.span for line in document.lines if line.kind == "rule"]
    if rules:
        yield edited(text, ((rule, separator) for rule in rules), note)
    # Two paragraphs of one answer are not two answers.
    asked = f"{check.quote} {check.label}"
    if rules or outcome.count > 1 or (_VARIANTS.search(asked) and not _PARAGRAPHS.search(asked)):
        return
    if not check.allows(len(document.paragraphs)) and _PARAGRAPHS.search(asked):
        document = parsed(_regrouped(check, len(document.paragraphs), document).text)
    if check.allows(len(document.paragraphs)):
        mark = line_end(text) * 2 + separator
        edits = ((Span(span.end, span.end), mark) for span in document.paragraphs[:-1])
        yield edited(document.text, edits, note)


def regroup_paragraphs(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if not check.within:
        yield _regrouped(check, outcome.count, document)


def _regrouped(check: Check, count: int, document: Document) -> Proposal:
    """All the way to the range or not at all: half a regrouping helps nobody."""
    blocks = {block.span for block in document.blocks_of("text") if block.span == block.content}
    running = [
        span
        for span in without_letter_frame(document, document.paragraphs)
        if span in blocks
        and _ends_sentence(document.text, span)
        and not POSTSCRIPT.match(document.text, span.start)
    ]
    if check.max is not None and count > check.max:
        needed, note = count - check.max, "Joined neighbouring paragraphs"
        edits = _joins(document, running)[:needed]
    else:
        needed, note = (check.min or 0) - count, "Split paragraphs between sentences"
        edits = _splits(document, running, min(needed, _MOST_NEW_PARAGRAPHS))
    return edited(document.text, edits if len(edits) == needed else [], note)


def _joins(document: Document, paragraphs: list[Span]) -> list[Edit]:
    """The breaks that can go, those between the shortest paragraphs first."""
    text = document.text
    pairs = sorted(pairwise(paragraphs), key=lambda pair: pair[1].end - pair[0].start)
    return [
        (gap, _space_after(first.of(text)))
        for first, second in pairs
        if (gap := Span(first.end, second.start)).of(text).isspace()
        and text[second.start] not in '"“「'  # a new speaker keeps a new paragraph
    ]


def _splits(document: Document, paragraphs: list[Span], needed: int) -> list[Edit]:
    """Halves the paragraph with the most sentences, again and again."""
    text = document.text
    quoted = [Span(*match.span()) for match in re.finditer(r'"[^"\n]++"|“[^“”]++”', text)]
    groups = [
        [
            Span(first.end, second.start)
            for first, second in pairwise(inside(document.sentences, paragraph))
            if _ends_sentence(text, first)
            and not (covers(quoted, first.end) and covers(quoted, first.end - 1))
        ]
        for paragraph in paragraphs
    ]
    edits: list[Edit] = []
    while len(edits) < needed and (gaps := max(groups, key=len, default=None)):
        middle = len(gaps) // 2
        edits.append((gaps[middle], line_end(text) * 2))
        groups.remove(gaps)
        groups += [gaps[:middle], gaps[middle + 1 :]]
    return edits
