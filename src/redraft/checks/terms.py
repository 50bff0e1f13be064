"""A glossary's terms: where one is used, and where code can safely put another in its place."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from redraft.checks.parts import touching
from redraft.checks.phrases import LETTER, find_phrases, folded, letters_of
from redraft.fidelity.facts import quotations
from redraft.text.document import HAN, HIDDEN, KANA, OPAQUE, Document
from redraft.text.language import is_written_in
from redraft.text.spans import Span, covers, inside, merged

if TYPE_CHECKING:
    from redraft.checks.check import Check
    from redraft.checks.kinds.kind import Edit

_NEARBY = 30  # characters on each side that decide a question about a term
# "user-agent" and "client/server" may be names, or may not.
_JOINED_BEFORE = re.compile(rf"(?:(?:{LETTER}|{OPAQUE})[-/:=+]|[@#$\\_{OPAQUE}]|{LETTER}\.)\Z")
_JOINED_AFTER = re.compile(rf"[-/:=+@(._](?:{LETTER}|{OPAQUE})|{OPAQUE}")
_FRAGMENT = re.compile(r"#([\w%.-]+)")
_ABBREVIATION = re.compile(r"(?:[a-z]\.)+[a-z]|etc|vs|cf|viz|approx|incl", re.IGNORECASE)
_NEVER_LAST = re.compile(r"(?:e\.g|i\.e|vs|cf|viz|approx|incl|mrs?|ms|dr)\.", re.IGNORECASE)
_ARTICLE = re.compile(r"(?<![\w'’/-])(an?)\s[\s\0\"“‘'(]*\Z", re.IGNORECASE)
# Only beginnings that leave no doubt. "REST" and "SQL" may be read as words or letter by letter.
_TAKES = {
    "an": re.compile(
        r"(?i:(?!eu|ew|one|once)[aeio]|hour|honest|hono|heir)|[Uu](?:n(?!i|an)|[lmp])"
    ),
    "a": re.compile(
        r"(?i:[bcdgjkpqtvwyz])|[Uu](?:s[eau]|ti)|[Ee]u[a-z]|(?![Hh](?:our|on[eo]|eir|erb|istor))"
        r"(?:[FHLMNRSfhlmnrs]|[Ff][lr]|[Ss](?:[chklmnptw]|ch|[cpt]r|pl|qu))[aeiouy][a-z]"
    ),
}


def uses_of_term(
    check: Check, spans: Sequence[Span], document: Document, region: Span
) -> list[Span]:
    """Those matches of an avoided term that are the term, and no piece of something else."""
    if not spans:
        return []
    prose = document.prose
    # "Code" is not at fault inside its own preferred term, "VS Code".
    right = find_phrases((check.prefer,), prose, region, match_case=check.match_case)
    return [
        span
        for span in spans
        if not (covers(right, span.start) and covers(right, span.end - 1))
        and _is_whole_in_chinese(prose, span)
    ]


def term_edits(check: Check, spans: Sequence[Span], document: Document) -> list[Edit]:
    """The preferred term in each of the places where that needs no judgement."""
    forms = set(map(folded, check.of))
    edits = []
    for span in spans:
        used = span.of(document.prose)
        if (
            folded(used) not in forms  # another form of the term needs grammar
            or HIDDEN in used
            or used != span.of(document.text)
            or covers(_spared(document), span.start)
            or _is_joined(document.prose, span)
        ):
            continue
        term = _in_its_case(check, span, document)
        swap = _with_stop(span, term, document) if term else None
        if swap and (article := _article(check, span, document)) is not None:
            edits += [*article, swap]
    return edits


def _around(prose: str, span: Span) -> tuple[str, str]:
    return prose[max(span.start - _NEARBY, 0) : span.start], prose[span.end : span.end + _NEARBY]


def _is_joined(prose: str, span: Span) -> bool:
    before, after = _around(prose, span)
    return span.of(prose).isascii() and bool(
        _JOINED_BEFORE.search(before) or _JOINED_AFTER.match(after)
    )


def _is_whole_in_chinese(prose: str, span: Span) -> bool:
    """Whether a segmenter puts a boundary at both ends: 你 is no word of 迷你."""
    before, after = _around(prose, span)
    nearby = before + span.of(prose) + after
    if not re.search(f"[{HAN}]", span.of(prose)) or re.search(f"[{KANA}]", nearby):
        return True
    import rjieba

    # Without the hidden Markov model, which makes up words such as 请你.
    ends = {0, *(end for _, _, end in rjieba.tokenize(nearby, "default", False))}
    return {len(before), len(nearby) - len(after)} <= ends


@lru_cache(maxsize=1)
def _spared(document: Document) -> list[Span]:
    """Someone else's words, and the headings that a link points to."""
    addresses = " ".join(span.of(document.text) for span in document.verbatim)
    # Generators of sites agree on an anchor's letters, though not on its hyphens and numbers.
    targets = {_anchor(unquote(fragment)) for fragment in _FRAGMENT.findall(addresses)}
    linked = (span for span in document.headings if _anchor(document.shown(span)) in targets)
    return merged([*quotations(document), *linked])


def _anchor(words: str) -> str:
    return letters_of(words).strip("0123456789")


def _in_its_case(check: Check, span: Span, document: Document) -> str:
    """The preferred term with the capitals of the place, or nothing if those may mark a name."""
    used, term = span.of(document.text), check.prefer
    if check.match_case or not used[0].isupper():
        return term
    before, after = _around(document.prose, span)
    is_heading = covers(document.headings, span.start)
    follows_label_or_cell = before.rstrip(" \0").endswith(":") or before.endswith("  ")
    opens = follows_label_or_cell or _opens_sentence(document, span.start)
    if used in check.of and not opens:
        return term
    is_name = not opens or re.match(r"\0* \0*[A-Z][a-z]", after)  # "Simple Storage Service"
    if used.isupper() and len(used) > 1 and used not in check.of:
        beside = after[:6] if opens else before[-6:] + after[:6]
        return "" if re.search("[a-z]", beside) else term.upper()  # alone, it may be a constant
    if is_name and not is_heading and used not in check.of and not used.endswith("."):
        return ""
    if not term.islower():
        return term
    return term.title() if " " in used and used.istitle() else term[0].upper() + term[1:]


def _opens_sentence(document: Document, at: int) -> bool:
    starts = [span.start for span in inside(document.sentences, Span(at - _NEARBY, at + 1))]
    return bool(starts) and not re.search(rf"[\w{OPAQUE}]", document.prose[starts[-1] : at])


def _with_stop(span: Span, term: str, document: Document) -> Edit | None:
    """An abbreviation takes its stop with it, but a sentence keeps its end. None where unsure."""
    prose = document.prose
    if prose.startswith(".", span.end) and _ABBREVIATION.fullmatch(span.of(prose)):
        span = Span(span.start, span.end + 1)
    if term.endswith("."):
        return Span(span.start, span.end + prose.startswith(".", span.end)), term
    if not span.of(prose).endswith(".") or _NEVER_LAST.fullmatch(span.of(prose)):
        return span, term
    ends = [block.content.end for block in touching(document.blocks, span)]
    rest = prose[span.end : min([span.end + _NEARBY, *ends])].lstrip(' \t\r\n\0"”’')
    if rest and (rest[0].islower() or rest[0].isdigit() or rest[0] in ",;:.!?)]"):
        return span, term
    is_last = not rest or (folded(span.of(prose)) == "etc." and rest[0].isupper())
    return (span, f"{term}.") if is_last else None


def _article(check: Check, span: Span, document: Document) -> list[Edit] | None:
    """The edit, if any, of an "a" or "an" before the term. None where unsure."""
    prose = document.prose
    article = _ARTICLE.search(prose, max(span.start - _NEARBY, 0), span.start)
    # Where only capitals or hyphens change, the author's article stays right.
    if not article or letters_of(check.prefer) == letters_of(span.of(prose)):
        return []
    needed = next((name for name, sound in _TAKES.items() if sound.match(check.prefer)), None)
    if needed == article[1].lower():
        return []
    is_label = article[1] == "A" and not _opens_sentence(document, article.start())  # "plan A"
    if not needed or is_label or not _is_english(document):  # in Spanish, "a" means "to"
        return None
    ending = needed[1:].upper() if article[1].isupper() and span.of(prose).isupper() else needed[1:]
    return [(Span(*article.span(1)), article[1][0] + ending)]


@lru_cache(maxsize=1)
def _is_english(document: Document) -> bool:
    return bool(is_written_in(document.prose, "en"))
