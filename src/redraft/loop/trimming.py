"""Bringing a small model's own draft within its length, by leaving out its emptiest sentences.

Asked to shorten a paragraph, such a model garbles it or drops its facts. Its drafts have sentences
that carry nothing of the brief, so those go instead. Each cut is recorded, and the Critic reads
the result. A user's text is never trimmed.
"""

import re
from itertools import pairwise

from redraft.checks.run import run_checks
from redraft.fidelity.given import lacking
from redraft.loop import edits, sizes
from redraft.loop.task import Task
from redraft.messages import Message
from redraft.sources.specifics import added
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.places import excerpt
from redraft.text.spans import Span, inside
from redraft.text.stems import stems

_MOST_CUTS = 12
_LONGEST = 600  # words; in a longer text the sentences carry an argument, and not only the brief
_LEANS_BACK = re.compile(
    r"(?:Th(?:is|at|ese|ose|ey|eir|en)|It|Its|He|She|His|Her|Such|But|However|So|Instead|Yet"
    r"|Second(?:ly)?|Third(?:ly)?)\b|[这该此它他她但]|然而|因此|所以|其次"
)


def trimmed(text: str, task: Task) -> tuple[str, tuple[Message, ...]]:
    """The text as it was, unless cuts can meet the limit and break no other check."""
    least, most = sizes.word_range(task.checks, text)
    if most is None or not most < count_words(text) <= min(2 * most, _LONGEST):
        return text, ()
    shorter, cuts = text, list[Message]()
    while len(cuts) < _MOST_CUTS and (span := _emptiest(shorter, task, least, most)):
        cuts.append(Message("loop.cut.sentence", words=excerpt(span.of(shorter), 1000)))
        shorter = _without(shorter, span)
        if count_words(shorter) <= most:
            return shorter, tuple(cuts)
    return text, ()


def _emptiest(text: str, task: Task, least: int, most: int) -> Span | None:
    said, held = stems(task.instructions), _met(text, task)
    invented = added(text, task.instructions)
    costs = {}
    for span in _loose(text, task):
        rest, own = _without(text, span), stems(span.of(text))
        lost = len((said & own) - stems(rest))
        keeps_facts = len(lacking(task.brief, rest)) == len(lacking(task.brief, text))
        if lost < 2 and keeps_facts and count_words(rest) >= least and held <= _met(rest, task):
            is_enough, invents = count_words(rest) <= most, bool(inside(invented, span))
            costs[span] = (lost, not invents, not is_enough, len(said & own) / max(1, len(own)))
    return min(costs, key=costs.__getitem__, default=None)


def _loose(text: str, task: Task) -> list[Span]:
    """The sentences that are neither the opening nor the ending, and that none refers back to."""
    everywhere, items = structure.sentences(text), structure.items(text)
    body = [it for part in edits.body(text, task.checks) for it in inside(everywhere, part)]
    return [
        span
        for span, following in pairwise(body[1:])
        if not (_LEANS_BACK.match(text, following.start) or any(map(span.overlaps, items)))
    ]


def _met(text: str, task: Task) -> set[str]:
    return {verdict.id for verdict in run_checks(task.checks, text) if verdict.met}


def _without(text: str, span: Span) -> str:
    return edits.applied(text, [(span, "")])
