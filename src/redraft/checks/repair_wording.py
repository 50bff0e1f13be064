"""Repairs of single words and signs."""

import re
from collections.abc import Iterator, Sequence

from redraft.checks.check import Check
from redraft.checks.phrases import folded
from redraft.checks.proposal import Edit, Proposal, edited, places
from redraft.fidelity.facts import quotations
from redraft.requirements import Verdict
from redraft.text.document import HIDDEN, Document
from redraft.text.spans import Span, covers, inside

_ARTICLE = re.compile(r"\b(an?)[\s\0]+$", re.IGNORECASE)
_VOWEL_SOUND = re.compile(
    r"(?i:(?!uni(?![nm])|us[eau]|uti|ur[il]|ubi|eu|one\b|once)[aeiou]|hour|honest|hono|heir)"
    r"(?<!^U(?=[A-Z]))|[FHLMNRSX](?:[A-Z]{1,3}|-\w+)\b|8|1[18]\b"
)
_PLAIN_SIGNS = {"“": '"', "”": '"', "‘": "'", "’": "'", "…": "..."}
_SENTENCE_MARKS = tuple(".!?。！？…")


def set_case(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if check.max == 0:
        lower = check.count == "uppercase"
        convert = str.lower if lower else str.upper
        edits = ((span, convert(span.of(document.text))) for span in places(outcome))
        yield edited(
            document.text, edits, f"Set the text in {'lowercase' if lower else 'capitals'}"
        )


def use_preferred_terms(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    if check.prefer:
        yield use_glossary([(check, outcome)], document)


def use_glossary(faults: Sequence[tuple[Check, Verdict]], document: Document) -> Proposal:
    quoted = quotations(document)
    edits = [
        edit
        for check, outcome in faults
        for span in places(outcome)
        # Another form of the term needs grammar, and a quotation is someone else's words.
        if folded(span.of(document.prose)) in map(folded, check.of)
        and HIDDEN not in span.of(document.prose)
        and not covers(quoted, span.start)
        for edit in _term_edits(check, span, document)
    ]
    swaps = ", ".join(f"“{check.of[0]}” with “{check.prefer}”" for check, _ in faults)
    return edited(document.text, edits, f"Replaced {swaps}")


def _term_edits(check: Check, span: Span, document: Document) -> Iterator[Edit]:
    used, term = span.of(document.text), check.prefer
    opens_sentence = inside(document.sentences, Span(span.start, span.start + 1))
    if used.isupper() and len(used) > 1 and used not in check.of:
        term = term.upper()
    elif used[0].isupper() and term.islower() and (used not in check.of or opens_sentence):
        term = term.title() if " " in used and used.istitle() else term[0].upper() + term[1:]
    yield span, term
    if article := _ARTICLE.search(document.prose, max(span.start - 8, 0), span.start):
        before = document.prose[max(article.start() - 3, 0) : article.start()].strip()
        if article[1] != "A" or not before[-1:].islower():  # "plan A" has no article
            ending = "N" if article[1].isupper() and term.isupper() else "n"
            needed = ending if _VOWEL_SOUND.match(check.prefer) else ""
            yield Span(*article.span(1)), article[1][0] + needed


def replace_punctuation(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    signs = ((span, span.of(document.text)) for span in places(outcome))
    edits = [(span, _PLAIN_SIGNS[sign]) for span, sign in signs if sign in _PLAIN_SIGNS]
    yield edited(document.text, edits, f"Took out “{check.of[0]}” where the sense is unchanged")


def drop_emphasis(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    at_fault = set(places(outcome))
    edits = [
        (marks, "")
        for span, width in document.emphasis
        if span in at_fault
        for marks in (Span(span.start, span.start + width), Span(span.end - width, span.end))
    ]
    yield edited(document.text, edits, "Removed emphasis marks")


def drop_emoji(check: Check, outcome: Verdict, document: Document) -> Iterator[Proposal]:
    """Those that decorate. In "I ❤️ it", after "Rating:" or in a table, one stands for words."""
    rows = [row.span for row in document.blocks_of("row")]
    runs = [
        run
        for run, before, after in _runs(document, places(outcome))
        if not covers(rows, run.start)
        and not before.endswith((":", "："))
        and (
            not before or not after or before.endswith(_SENTENCE_MARKS) or after[0] in ".,!?，。！"
        )
    ]
    yield _without(document, runs, "Removed emoji")


def _runs(document: Document, spans: list[Span]) -> Iterator[tuple[Span, str, str]]:
    """Neighbouring spans as one, with a little of its line on each side."""
    prose = document.prose
    runs: list[Span] = []
    for span in spans:
        is_near = runs and not prose[runs[-1].end : span.start].strip(" ")
        runs.append(Span(runs.pop().start, span.end) if is_near else span)
    for run in runs:
        before = prose[max(run.start - 40, 0) : run.start].rpartition("\n")[2]
        after = prose[run.end : run.end + 40].partition("\n")[0]
        yield run, before.strip(" \0"), after.strip(" \0\r")


def _without(document: Document, runs: list[Span], note: str) -> Proposal:
    """The text without the runs, and without the space or the line that each would leave."""
    text, cuts = document.text, []
    for start, end in runs:
        left = text[max(start - 40, 0) : start]
        right = text[end : end + 40]
        fills_line = not left.rpartition("\n")[2].strip() and not right.partition("\n")[0].strip()
        if fills_line and left.strip():
            start -= len(left) - len(left.rstrip())
        elif fills_line:
            end += len(right) - len(right.lstrip())
        elif left.endswith(" ") and not right[:1].isalnum():
            start -= 1
        elif right.startswith(" ") and not left.endswith(_SENTENCE_MARKS):
            end += 1
        cuts.append((Span(start, end), ""))
    return edited(text, cuts, note)
