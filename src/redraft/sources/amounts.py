"""A claim's figures, dates and times against those of its passages.

A figure is at fault only if neither rounding, a step of arithmetic nor a conversion explains it.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain, combinations, permutations
from typing import NamedTuple

from redraft.fidelity.facts import facts
from redraft.fidelity.figures import figures, values
from redraft.fidelity.moments import moments
from redraft.fidelity.units import quantity_at
from redraft.messages import Message
from redraft.sources.directions import without_directions
from redraft.sources.evidence import Evidence, Fault, clauses, share
from redraft.sources.passages import Excerpt, SourceText
from redraft.sources.retrieval import terms
from redraft.text.document import Document
from redraft.text.spans import Span, covers, masked, merged

_HEDGE = re.compile(
    r"\b(?:about|around|nearly|almost|roughly|approximately|some|over|under|than|least|most"
    r"|(?:up|close) to) \W?\Z|(?:约|近|超过?|逾|不到|不足|至少)\Z",
    re.IGNORECASE,
)
_HEDGE_AFTER = re.compile(r"[多余+s]|.{0,3}(?:左右|以上|以下)")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d(?![\d.,]?\d|[名人个件台万亿])")
_END_OF_RANGE = re.compile(
    r"(?:(?P<start>\bfrom|[从由])|\bto|[至到]|(?:调整|[调改变升降增减涨])为)\s*\Z", re.IGNORECASE
)
_PROPORTION = re.compile(
    r"\b(?:hal[fv]|third|quarter|fifth|tenth|doubl|tripl|twice|times|\w+fold|out of|one in|all\b)"
    r"|[半倍番]|[一二两三四五六七八九\d][成折]|(?<!百)分之|全部",
    re.IGNORECASE,
)
_RELATIVE = re.compile(
    r"\b(?:today|tomorrow|yesterday|ago|later|earlier|(?:last|next|this|previous|following) "
    r"(?:year|month|week|day))\b|[今明昨去前次翌上下本][天日年周月]|[天年][前后]",
    re.IGNORECASE,
)
_COUNTABLE = 12  # so few things may have been counted in a list
_MOST_OPERANDS = 12


class Amount(NamedTuple):
    text: str
    kind: str  # "number", "year", "date" or "time"
    readings: frozenset[object]
    units: frozenset[str] = frozenset()
    per: frozenset[str] = frozenset()
    span: Span = Span(0, 0)
    subject: frozenset[str] = frozenset()
    role: str = ""  # "from" or "to", in a change
    is_rough: bool = False

    @property
    def numbers(self) -> list[Decimal]:
        return [value for value in self.readings if isinstance(value, Decimal)]

    def is_like(self, other: "Amount") -> bool:
        """Whether one could stand in the other's place."""
        return self.kind == other.kind and bool(
            self.units & other.units or self.units == other.units
        )

    def gives(self, other: "Amount") -> bool:
        """Whether it is the other's value, exactly or rounded."""
        if self.kind in ("date", "time") and self.kind != other.kind:
            return False
        return bool(self.readings & other.readings) or any(map(self.rounds, other.numbers))

    def rounds(self, exact: Decimal) -> bool:
        for value in self.numbers if self.kind == "number" else ():
            place = Decimal(10) ** int(value.normalize().as_tuple().exponent)
            slack = min(place, value / 3) if self.is_rough else min(place / 2, value / 10)
            if abs(value - exact) <= slack:
                return True
        return False


Placed = tuple[Amount, Excerpt]  # a source's figure, with its sentence


@lru_cache(maxsize=1024)
def amounts(sentence: str) -> tuple[Amount, ...]:
    found = [
        Amount(it.span.of(sentence), it.kind, it.readings, span=it.span) for it in moments(sentence)
    ]
    timed = merged(it.span for it in found)
    for span, readings, _ in figures(sentence):
        if not covers(timed, span.start):
            found.append(_number(sentence, span, max(readings.values()), frozenset(readings)))
    parts = clauses(sentence, without_directions(masked(sentence, (it.span for it in found))))
    placed = []
    for it in found:
        before = sentence[max(it.span.start - 20, 0) : it.span.start]
        end = _END_OF_RANGE.search(before)
        placed.append(
            it._replace(
                subject=next(part for part in parts if part.span.end > it.span.start).subject,
                role="" if not end else "from" if end["start"] else "to",
            )
        )
    return tuple(placed)


def _number(sentence: str, span: Span, end: int, readings: frozenset[object]) -> Amount:
    whole, (_, units, per), _ = quantity_at(sentence, Span(span.start, end))
    units = frozenset(unit.rstrip("~") for unit in units)
    before = sentence[max(whole.start - 20, 0) : whole.start]
    is_rough = _HEDGE.search(before) or _HEDGE_AFTER.match(sentence, end)
    is_year = _YEAR.match(sentence, span.start) and units <= {"yr"} and not is_rough
    kind, units = ("year", frozenset()) if is_year else ("number", units)
    return Amount(whole.of(sentence), kind, readings, units, per, whole, is_rough=bool(is_rough))


@lru_cache(maxsize=16)
def _stated(claim: str) -> list[Amount]:
    """Not the "one" of "one of them", nor the number of a section."""
    stated = [fact.span for fact in facts(Document(claim), own_text=True) if fact.kind == "number"]
    return [
        it
        for it in amounts(claim)
        if it.kind in ("date", "time") or any(map(it.span.overlaps, stated))
    ]


def _known(evidence: Evidence) -> list[Placed]:
    return [(it, passage) for passage in evidence.related for it in amounts(passage.text)]


def grounds(claim: str, evidence: Evidence) -> list[Excerpt]:
    """The first passage to give each figure. Words do not lead from "£12.5m" to "£12,480,000"."""
    said = [it for it in _stated(claim) if it.units]
    known = _known(evidence) if said else []
    places = ([p for other, p in known if it.is_like(other) and it.gives(other)] for it in said)
    return [found[0] for found in places if found]


def figures_agree(claim: str, passages: str) -> bool:
    """Whether it has figures besides years, and the passages give or lead to every one."""
    said, given = _stated(claim), list(amounts(passages))
    return any(it.kind != "year" for it in said) and all(
        any(map(it.gives, given)) or follows_from(it, given) for it in said
    )


def takes_arithmetic(claim: str, passages: str) -> bool:
    """Whether its figures agree with the passages, but one of them only by calculation."""
    given = list(amounts(passages))
    is_calculated = any(not any(map(it.gives, given)) for it in _stated(claim))
    return is_calculated and figures_agree(claim, passages)


def faults(claim: str, evidence: Evidence) -> Iterator[Fault]:
    said = _stated(claim)
    known = _known(evidence) if said else []
    for it in said:
        same = [(other, passage) for other, passage in known if it.gives(other)]
        if not same:
            yield from _absent(it, known, evidence)
        elif all(_in_other_units(it, other) for other, _ in same):
            exact = [pair for pair in same if it.readings & pair[0].readings]
            if exact and exact[0][1] in evidence.cited and not _is_derived(it, evidence, True):
                yield _contradiction("unit", it, *exact[0])
        elif _follows_closely(claim, evidence) and not _is_derived(it, evidence, exactly=True):
            yield from _misplaced(it, said, [other for other, _ in same], evidence.cited[0])
    yield from _swapped(said, known)


def _follows_closely(claim: str, evidence: Evidence) -> bool:
    words = {word for word in terms(claim) if not word[0].isdigit()}
    return share(words, set(terms(evidence.cited[0].text))) >= 0.8


def _contradiction(code: str, said: Amount, given: Amount, passage: Excerpt) -> Fault:
    reason = Message(f"claims.reason.{code}", said=said.text, given=given.text)
    return Fault("contradicted", reason, passage)


def _in_other_units(said: Amount, given: Amount) -> bool:
    pairs = ((said.units, given.units), (said.per, given.per))
    return any(ours and theirs and not ours & theirs for ours, theirs in pairs)


def _absent(said: Amount, known: list[Placed], evidence: Evidence) -> Iterator[Fault]:
    if said.kind == "number" and any(it.is_row for it in evidence.cited):
        return  # it may be a column's total, or a cell in the units of its header
    alike = [pair for pair in known if said.is_like(pair[0]) and pair[1] in evidence.cited]
    rival = max(alike, key=lambda pair: share(said.subject, pair[0].subject), default=None)
    agreement = share(said.subject, rival[0].subject) if rival else 0
    if _is_derived(said, evidence) or (agreement < 1 and _may_be_implied(said, known, evidence)):
        return
    if rival and agreement >= 0.5:
        yield _contradiction("figure", said, *rival)
    else:
        yield Fault("unsupported", Message("claims.reason.absent", said=said.text))


def _may_be_implied(said: Amount, known: list[Placed], evidence: Evidence) -> bool:
    """Whether it is elsewhere in the sources, or could follow from what the passages say."""
    given = [_values(source) for source in evidence.whole.sources]
    if any(said.readings & each for each in given):
        return True
    if said.kind != "number":
        # A date may be written in digits alone, as 2024-03-05 is.
        in_digits = any({a, b or a} <= each for a, b in _pairs(said) for each in given)
        return evidence.mentions(_RELATIVE) or (
            in_digits and not any(said.is_like(it) for it, _ in known)
        )
    if "%" in said.units:
        return False
    if said.units:  # converted, or the time between two dates
        return any(
            it.units - said.units - {"%"} or it.kind != "number" for it, _ in known
        ) and not any(said.is_like(it) and said.subject & it.subject for it, _ in known)
    return said.is_rough or not said.numbers or min(said.numbers) <= _COUNTABLE


@lru_cache(maxsize=16)
def _values(source: SourceText) -> set[object]:
    return {*values(source.text), *(each for it in moments(source.text) for each in it.readings)}


def _is_derived(said: Amount, evidence: Evidence, exactly: bool = False) -> bool:
    """Rough results are many, so only the nearest figures may give one."""
    if "%" in said.units and any(_PROPORTION.search(it.text) for it in evidence.cited):
        return True
    passages = evidence.cited if exactly or said.is_rough else evidence.related
    given = [it for passage in passages for it in amounts(passage.text)]
    return follows_from(said, [it for it in given if not said.gives(it)], exactly)


def follows_from(said: Amount, given: list[Amount], exactly: bool = False) -> bool:
    """Whether one step of arithmetic leads from the given figures to this one."""
    results = _results(said, [it for it in given if it.numbers][:_MOST_OPERANDS])
    if said.units & {"min", "h"}:  # from one time of day to another
        times = [60 * h + m for it in given if it.kind == "time" for h, m in _pairs(it)]
        gaps = (Decimal(abs(a - b)) for a, b in combinations(times[:_MOST_OPERANDS], 2))
        results = chain(results, (gap if "min" in said.units else gap / 60 for gap in gaps))
    return any(it in said.readings or (not exactly and said.rounds(it)) for it in results)


def _pairs(moment: Amount) -> list[tuple[int, int]]:
    """A date's month and day, or a time's hour and minute."""
    return [each for each in moment.readings if isinstance(each, tuple)]


def _results(said: Amount, operands: list[Amount]) -> Iterator[Decimal]:
    alike = [max(it.numbers) for it in operands if said.is_like(it)]
    for size in (2, 3, len(alike)):
        yield from (sum(some, Decimal(0)) for some in combinations(alike, size))
    for it in operands:
        value = max(it.numbers)
        if "%" in it.units and "%" in said.units:
            yield 100 - value
        if "%" not in it.units and it.units & said.units:  # so much a month is so much a year
            periods = (7, 12, 24, 52, 365) if it.per else (12,)
            yield from (each for n in periods for each in (value * n, value / n))
    for first, second in permutations(operands, 2):
        yield from _of_two(said, first, second)


def _of_two(said: Amount, first: Amount, second: Amount) -> Iterator[Decimal]:
    a, b = max(first.numbers), max(second.numbers)
    if said.kind == "year":
        yield from (a + b, a - b) if first.kind == "year" else ()
    elif first.is_like(second):
        yield a - b
        if b and "%" in said.units:
            yield from (100 * a / b, abs(100 * (a - b) / b))
            yield from [100 * b / (a - b)] if a > b else []  # a total, and by how much it grew
        elif b and not said.units:
            yield a / b
    elif "%" in second.units and said.is_like(first):
        yield from (a * b / 100, a * (100 + b) / 100, a * (100 - b) / 100, 100 * a / (100 + b))
    elif b and said.is_like(first) and second.kind == "number":
        yield from (a * b, a / b)


def _swapped(said: list[Amount], known: list[Placed]) -> Iterator[Fault]:
    """Two figures, each of which stands with the words that the passages have with the other."""
    for first, second in combinations(said, 2):
        if not first.is_like(second) or first.gives(second):
            continue
        places = [
            [pair for pair in known if it.readings & pair[0].readings and it.gives(pair[0])]
            or [pair for pair in known if it.gives(pair[0])]  # rounded
            for it in (first, second)
        ]
        pairs = [(ours, theirs) for ours, _ in places[0] for theirs, _ in places[1]]
        if pairs and all(_are_crossed(first, second, *pair) for pair in pairs):
            yield _contradiction("misplaced", first, *places[1][0])


def _are_crossed(first: Amount, second: Amount, ours: Amount, theirs: Amount) -> bool:
    if (first.role, second.role) == (theirs.role, ours.role) == ("from", "to"):
        return ours.subject == theirs.subject
    a, b = first.subject - second.subject, second.subject - first.subject
    c, d = ours.subject - theirs.subject, theirs.subject - ours.subject
    return bool(a & d and b & c) and len(a & d) + len(b & c) > len(a & c) + len(b & d)


def _misplaced(
    it: Amount, said: list[Amount], own: list[Amount], nearest: Excerpt
) -> Iterator[Fault]:
    """The nearest passage gives another figure for just this, and this one for something else."""
    for rival in amounts(nearest.text):
        is_rival = it.is_like(rival) and it.subject == rival.subject
        if (
            is_rival
            and not any(other.gives(rival) for other in said)
            and all(
                it.subject - mine.subject and len(mine.subject - it.subject) in (1, 2)
                for mine in own
            )
        ):
            yield _contradiction("misplaced", it, rival, nearest)
