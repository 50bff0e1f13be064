"""Checks as limits on generation itself, for a backend that takes a grammar.

A small model ignores "no commas" and "exactly three bullets". It cannot ignore a grammar, and it
writes better inside one than it mends afterwards. Only form is steered; the words are its own.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from redraft.calls.request import Steering
from redraft.checks.check import Check, field_names
from redraft.fidelity.given import WEEKDAY
from redraft.fidelity.moments import moments
from redraft.loop import edits
from redraft.loop.flow import flow_of
from redraft.loop.steps import Write
from redraft.loop.task import Task
from redraft.models.protocol import Traits
from redraft.requirements import Finding
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.writing import grammars, values
from redraft.writing.grammars import asked_for

_WORDS_PER_SENTENCE = 22
# Enough to tip a choice between fitting words, too little to put one where it makes no sense.
_FAVOUR, _FAVOUR_IN_A_PASSAGE = 2.0, 4.0
_MOST_FAVOURED_USES = 20
_LONGEST_PLAIN_BRIEF = 150  # words; a longer one holds material
_WHOLE_TEXT = ("draft", "rewrite")
_WEEKDAYS = (
    *("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    *("星期", *(f"周{day}" for day in "一二三四五六日")),
)
_OTHER_FORM = re.compile(r"\b(?:json|table|columns?)\b|表格", re.IGNORECASE)


def json_schema_for(step: Write, traits: Traits) -> dict[str, Any] | None:
    """The schema to hold the reply to. Hosted models can be held only to an object."""
    if step.piece.ask not in _WHOLE_TEXT:
        return None
    whole = (check for check in step.task.checks if check.within is None and check.min)
    schema = next((check.json_schema for check in whole if check.json_schema), None)
    if not traits.steerable:
        return schema if schema and schema.get("type") == "object" else None
    return schema or ({"type": "object"} if asked_for(_steered(step), "json") else None)


def steering_for(step: Write, traits: Traits) -> Steering:
    checks = _steered(step)
    loose = Steering(
        banned=(*_banned_words(checks, step.piece.findings), *_unknown_weekdays(step)),
        favoured=tuple(
            (check.of or ("[",))[0]
            for check in to_work_in(step)
            for _ in range(min(check.min or 1, _MOST_FAVOURED_USES))
        ),
        favour=_FAVOUR_IN_A_PASSAGE + bool(step.problem) if step.piece.needs else _FAVOUR,
        no_repeats=(traits.loops or bool(step.problem)) and _has_nothing_to_copy(step, traits),
    )
    if not _is_steered(step) or json_schema_for(step, traits):
        return loose
    piece, opening, enough = step.piece, "", None
    if piece.ask in _WHOLE_TEXT:
        opening = _opening(checks)
        runs_on = opening and not opening.endswith("\n")
        root = "rest" if runs_on else _whole_text(step)
        is_free = root in ("rest", grammars.free_text(checks))
        # Elsewhere the favour could not end with a word's use, so it would come again and again.
        loose = replace(loose, is_free=is_free, favoured=loose.favoured if is_free else ())
        if root.endswith("rest"):
            marks, free = grammars.banned_marks(checks), grammars.grammar(root, ())
            return replace(loose, opening=opening, grammar=free, avoided=marks)
    elif shorter := _abridged(step, checks):
        root = shorter
    elif piece.ask == "replace":
        old, field = values.passage(step), values.edited_field(step)
        is_one_line = field and field.is_one_line
        root = "value" if is_one_line else grammars.passage(old, shorter=step.may_drop)
        # Left to itself, a small model goes on to write the next sentences too.
        enough = piece.words or count_words(old) if len(structure.sentences(old)) == 1 else None
    elif postscript := asked_for(piece.needs, "postscripts"):
        opening, root, enough = grammars.postscript_marker(postscript), "line", piece.words
    else:
        # Stopping at a sentence's end costs nothing where other text follows.
        words = piece.words or 0
        last = piece.ask == "section" and step.index + 1 == len(step.outline)
        enough = None if last else max(1, words - _WORDS_PER_SENTENCE // 2)
        root = grammars.sentences(words // _WORDS_PER_SENTENCE or 1)
    grammar = grammars.grammar(root, checks)
    return replace(loose, opening=opening, grammar=grammar, enough_words=enough)


def _whole_text(step: Write) -> str:
    checks = step.task.checks
    return grammars.labelled(checks) if is_labelled(step.task) else grammars.whole_text(checks)


def is_labelled(task: Task) -> bool:
    """Whether the text has fields, each under its label."""
    return bool(field_names(task.checks)) and not _OTHER_FORM.search(task.brief)


def _abridged(step: Write, checks: list[Check]) -> str:
    piece = step.piece
    if piece.cut_to is None or step.problem:
        return ""
    is_the_end = all(span.end <= piece.span.end for span in edits.body(step.base, checks))
    return grammars.abridged(values.passage(step), piece.cut_to, checks, keep_end=is_the_end)


def _opening(checks: list[Check]) -> str:
    """The words that the text must start with, as a paragraph if they can stand alone."""
    start = asked_for(checks, "start")
    if start is None or asked_for(checks, "quoted") or asked_for(checks, "answer"):
        return ""
    words = start.of[0]
    stands_alone = words.rstrip("\"”'").endswith(tuple(".!?。！？")) or len(words) > 60
    return f"{words}\n\n" if stands_alone else words


def to_work_in(step: Write) -> list[Check]:
    """The phrases and placeholders that this reply is to supply."""
    checks = step.piece.needs if step.piece.ask == "replace" else _steered(step)
    return [check for check in checks if check.count in ("phrase", "placeholders") and check.min]


def _has_nothing_to_copy(step: Write, traits: Traits) -> bool:
    """Discouraging repeats keeps a small model out of loops, but also from quoting its prompt."""
    if step.piece.ask != "draft":
        return step.piece.ask in ("section", "insert")
    task = step.task
    to_quote = (phrase for check in to_work_in(step) for phrase in check.of)
    has_material = task.sources or count_words(task.brief) > _LONGEST_PLAIN_BRIEF
    quotes = has_material or any(count_words(phrase) > 3 for phrase in to_quote)
    is_free = _is_steered(step) and not quotes and not json_schema_for(step, traits)
    return bool(step.problem) or is_free


def _steered(step: Write) -> list[Check]:
    return [check for check in step.task.checks if check.within is None and _is_steered(step)]


def _is_steered(step: Write) -> bool:
    return flow_of(step.task.recipe).remedies.targeted


def _unknown_weekdays(step: Write) -> tuple[str, ...]:
    """Given a date, a small model adds a weekday, which is wrong six times in seven."""
    task = step.task
    known = f"{task.instructions}\n{task.material}"
    if not (_is_steered(step) and any(it.kind == "date" for it in moments(task.brief))):
        return ()
    return () if WEEKDAY.search(known) else _WEEKDAYS


def _banned_words(checks: list[Check], faults: Sequence[Finding]) -> tuple[str, ...]:
    """A word that is merely rationed is banned once it has been used too often."""
    overused = {fault.quote.lower() for fault in faults}
    words = [
        phrase
        for check in checks
        if check.count == "phrase" and not check.min
        for phrase in check.of
        if " " not in phrase and (check.max == 0 or phrase.lower() in overused)
    ]
    # Kept from "capsule", a model writes "capsules", which meets the check but not the brief.
    return (*words, *(f"{word}s" for word in words if word.isascii() and len(word) > 3))
