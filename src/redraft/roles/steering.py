"""Checks as limits on generation itself, for a backend that takes a grammar.

A small model ignores "no commas" and "exactly three bullets". It cannot ignore a grammar, and it
writes better inside one than it mends afterwards. Only form is steered; the words are its own.
"""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from redraft.checks.algebra import Check
from redraft.loop.steps import Write
from redraft.models.protocol import Steering
from redraft.text import structure
from redraft.text.counting import count_words

_WORDS_PER_SENTENCE = 22
_MOST_REPEATS = 60  # llama.cpp unrolls repetitions
_WHOLE_TEXT = ("draft", "rewrite")

# {0} is the banned characters, ready to stand inside a character class.
_RULES = r"""
char ::= [^\n{0}]
line ::= [^\n {0}] char*
prose ::= [^\n #*<>0-9{0}-] char* stop
block ::= line ("\n" line)*
plain ::= [^\n *0-9{0}-] char* [^\n :{0}]
verse ::= plain ("\n" plain)*
text ::= line ("\n" "\n"? " "* line)*
stop ::= [.!?。！？] ["”')]?
sentence ::= [^\n .!?。！？#*0-9{0}-] ([^\n.!?。！？{0}] | "." [0-9a-z])* stop
gap ::= " " | "\n\n"
"""


def json_schema_for(step: Write) -> dict[str, Any] | None:
    wanted = _find(_steered(step), "json") if step.piece.ask in _WHOLE_TEXT else None
    return (wanted.json_schema or {"type": "object"}) if wanted else None


def steering_for(step: Write) -> Steering:
    checks = _steered(step)
    if not step.guarded or json_schema_for(step):
        return Steering(banned=_banned_words(checks))
    marks = _banned_marks(checks)
    opening, root, enough = "", "", None
    if step.piece.ask in _WHOLE_TEXT:
        opening, root = _whole_text(step.task.checks)
    elif step.piece.ask == "replace":
        opening, root = _passage(step)
    else:
        # Stopping at a sentence's end costs nothing where other text follows.
        words = step.piece.words or 0
        last = step.piece.ask == "section" and step.index + 1 == len(step.outline)
        enough = None if last else max(1, words - _WORDS_PER_SENTENCE // 2)
        root = _joined("sentence", "gap", words // _WORDS_PER_SENTENCE or 1, None)
    root = root or ("text" if marks else "")
    grammar = f"reply ::= {root}{_RULES.format(marks)}" if root else ""
    return Steering("", opening, grammar, _banned_words(checks), enough)


def _steered(step: Write) -> list[Check]:
    return [check for check in step.task.checks if step.guarded and check.within is None]


def _find(checks: Iterable[Check], counted: str) -> Check | None:
    """The first check that asks for at least one of something."""
    return next((check for check in checks if check.count == counted and check.min), None)


def _banned_words(checks: list[Check]) -> tuple[str, ...]:
    phrases = (
        p for check in checks if check.count == "phrase" and check.max == 0 for p in check.of
    )
    return tuple(phrase for phrase in phrases if " " not in phrase)


def _banned_marks(checks: list[Check]) -> str:
    """Punctuation alone: without a letter, a small model writes nonsense."""
    symbols = (
        s for check in checks if check.count == "symbol" and check.max == 0 for s in check.of
    )
    return "".join(f"\\U{ord(s):08X}" for s in symbols if len(s) == 1 and not s.isalnum())


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _joined(item: str, between: str, least: int, most: int | None) -> str:
    limit = "" if most is None or most > _MOST_REPEATS else most - 1
    return f"{item} ({between} {item}){{{min(least, _MOST_REPEATS) - 1},{limit}}}"


def _passage(step: Write) -> tuple[str, str]:
    passage = step.piece.span.of(step.base)
    if "\n" in passage:
        return "", ""
    sentences = len(structure.sentences(passage))
    if step.may_drop and sentences > 1:
        return "", _joined("sentence", '" "', 1, sentences - 1)
    return "", "line" if count_words(passage) else ""


def _whole_text(checks: Sequence[Check]) -> tuple[str, str]:
    """An opening to prefill, and a grammar for the rest, or "" where nothing constrains it."""
    whole = [check for check in checks if check.within is None]
    if answer := _find(whole, "answer"):
        return "", " | ".join(map(_literal, answer.of))
    opening, head, tail = "", "", ""
    if (start := _find(whole, "start")) and not _find(whole, "quoted"):
        opening = start.of[0]
        stands_alone = opening.rstrip("\"”'").endswith(tuple(".!?。！？")) or len(opening) > 60
        if not stands_alone:
            return opening, 'char* ("\\n" "\\n"? text)?'
        opening += "\n\n"
    if (title := _find(whole, "titles")) and len(title.of) == 2:
        head = f'{_literal(title.of[0])} [^\\n<>,]{{3,80}} {_literal(title.of[1])} "\\n\\n" '
    if postscript := _find(whole, "postscripts"):
        tail = f' "\\n\\n" {_literal((postscript.of or ("P.S.",))[0] + " ")} line'
    body = _body(whole, [check for check in checks if check.count == "start" and check.within])
    # A free text would run on for ever, since it may not stop before the postscript.
    if not body:
        return opening, head and f"{head}text"
    return opening, f"{head}{body}{tail}"


def _body(checks: list[Check], starts: list[Check]) -> str:
    if (parts := _find(checks, "parts")) and parts.min:
        part = 'verse ("\\n\\n" verse)?' if parts.min == 2 else "verse"
        return _joined(part, _literal(f"\n\n{parts.of[0]}\n\n"), parts.min, parts.max)
    if (sections := _find(checks, "sections")) and sections.of and sections.min:
        numbers = range(1, min(sections.min, _MOST_REPEATS) + 1)
        heads = (_literal(f"{sections.of[0]} {n}") for n in numbers)
        return ' "\\n\\n" '.join(f'{head} (": " line)? "\\n" "\\n"? block' for head in heads)
    if (items := _find(checks, "items")) and items.min:
        if "numbered" in items.of:
            numbers = range(1, min(items.min, _MOST_REPEATS) + 1)
            return ' "\\n" '.join(f'"{n}. " line' for n in numbers)
        return _joined('"* " line', '"\\n"', items.min, items.max)
    if (paragraphs := _find(checks, "paragraphs")) and paragraphs.min:
        return _paragraphs(paragraphs, starts)
    if (lines := _find(checks, "lines")) and lines.min:
        return _joined("line", '"\\n"', lines.min, lines.max)
    for check in checks:
        if check.count == "sentences":
            return _joined("sentence", "gap", check.min or 1, check.max)
    return ""


def _paragraphs(check: Check, starts: list[Check]) -> str:
    count = min(check.min or 1, _MOST_REPEATS)
    first_words = {
        start.within.number: start.of[0][:1].upper() + start.of[0][1:]
        for start in starts
        if start.within and start.within.unit == "paragraph" and start.min
    }
    if not first_words:
        return _joined("prose", '"\\n\\n"', count, check.max)
    words = (first_words.get(n + 1) or first_words.get(n - count) for n in range(count))
    each = (f"{_literal(word)} [^\\na-z] char* stop" if word else "prose" for word in words)
    return ' "\\n\\n" '.join(each)
