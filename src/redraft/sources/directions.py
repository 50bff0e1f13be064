"""A claim that says "fell" of what its passage says "rose"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from redraft.fidelity.figures import Value, figures
from redraft.fidelity.units import quantity_at
from redraft.messages import Message
from redraft.sources.evidence import Evidence, Fault, clauses, share
from redraft.text.negation import NEGATION
from redraft.text.spans import Span, masked

# Comparatives are left out, since "A is above B" is a true rewording of "B is below A".
_OPPOSITES = (
    (
        r"rose|ris(?:es?|en|ing)|grew|grow(?:s|n|ing|th)?|increas(?:e[sd]?|ing)|climb(?:s|ed)?"
        r"|jump(?:s|ed)|surge[sd]?|soar(?:s|ed)?|raise[sd]|gained|(?:went|go(?:es|ne)?) up"
        r"|up(?= \W?\d| by| from)",
        r"fell|fall(?:s|en|ing)?|drop(?:s|ped|ping)?|(?:decreas|declin)(?:e[sd]?|ing)|shr[aiu]nks?"
        r"|plunge[sd]?|slump(?:s|ed)?|slipped|dipped|reduc(?:e[sd]?|tion)|lowered|cuts?"
        r"|(?:went|go(?:es|ne)?) down|down(?= \W?\d| by| from)",
        "增长|增加|上升|上涨|提高|提升|上调|攀升|扩大|[增升涨](?=[至到了幅])",
        "下降|减少|下跌|降低|下滑|下调|回落|缩小|萎缩|[减降跌](?=[至到了幅])",
    ),
    ("approved|accepted", "rejected|refused", "批准|通过了", "否决|驳回"),
    ("profit|surplus", "loss|deficit", "盈利|顺差|盈余", "亏损|逆差|赤字"),
    ("extended|lengthened", "shortened", "延长", "缩短"),
    ("brought forward", "postponed|delayed", "提前", "推迟|延后"),
    ("improved", "worsened|deteriorated", "改善|好转", "恶化"),
)
_PAIRS = [
    re.compile(rf"(\b(?:{up})\b|{up_zh})|\b(?:{down})\b|{down_zh}", re.IGNORECASE)
    for up, down, up_zh, down_zh in _OPPOSITES
]


class Direction(NamedTuple):
    word: str
    is_up: bool
    subject: frozenset[str]
    figures: frozenset[Value]


def without_directions(sentence: str) -> str:
    return masked(sentence, (Span(*match.span()) for match in _PAIRS[0].finditer(sentence)))


def faults(claim: str, evidence: Evidence) -> Iterator[Fault]:
    for pair in _PAIRS:
        for said in _directions(claim, pair):
            known = [(it, p) for p in evidence.related for it in _directions(p.text, pair)]
            agreeing = [_closeness(said, it) for it, _ in known if it.is_up == said.is_up]
            for given, passage in known:
                is_nearest = _closeness(said, given) > max(agreeing, default=0)
                if is_nearest and passage in evidence.cited and _is_same_matter(said, given):
                    reason = Message("claims.reason.direction", said=said.word, given=given.word)
                    yield Fault("contradicted", reason, passage)


def _closeness(said: Direction, given: Direction) -> float:
    return share(said.subject, given.subject) + bool(said.figures & given.figures)


def _is_same_matter(said: Direction, given: Direction) -> bool:
    """ "Costs fell 5%" does not contradict "savings rose 5%", so the subjects have to agree."""
    ours, theirs = share(said.subject, given.subject), share(given.subject, said.subject)
    if said.figures & given.figures:
        return max(ours, theirs) == 1
    return ours == 1 and not said.figures and theirs >= 0.25


@lru_cache(maxsize=1024)
def _directions(sentence: str, pair: re.Pattern[str]) -> tuple[Direction, ...]:
    """One for each clause that plainly has one: not "did not rise", nor "growth fell"."""
    words = list(pair.finditer(sentence))
    numbers = list(figures(sentence)) if words else []
    blanks = [Span(*word.span()) for word in words]
    blanks += (quantity_at(sentence, it.span).span for it in numbers)
    found = []
    for span, subject in clauses(sentence, masked(sentence, blanks)) if words else ():
        own = [word for word in words if span.start <= word.start() < span.end]
        if len({bool(word[1]) for word in own}) == 1 and not NEGATION.search(sentence, *span):
            values = (
                v for it in numbers if it.is_fact and it.span.overlaps(span) for v in it.readings
            )
            found.append(Direction(own[0][0], bool(own[0][1]), subject, frozenset(values)))
    return tuple(found)
