"""Reads which fields a text must have, and how many: "5 headlines", "columns: Day, Theme"."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.amounts import NUMBER, amount_at
from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.brief.grammar.task import Task
from redraft.checks.check import Check

_COUNTS_IT = Cue(
    en=r"x? (?:(?!(?:word|character|sentence|line|and|or|for|with|per)s?\b)[a-z-]+ ){0,2}",
    zh=r"[个条](?:不同|备选|广告)?的?",
)
_ROWS = Cue(en=r" rows\b", zh="行(?![a-z])")
_IN_EACH = Cue(
    en=r"\b(?:each (?:with|has|gets|needs)|for each|per)\b", zh="每[个条组].{0,6}[含有配]"
)
_HEADER = Cue(en=r"\bheader", zh="含表头")


def read_field_counts(sentences: Sequence[Sentence], task: Task) -> Iterator[Reading]:
    """The keys, columns and labels that a brief names, and the number of each repeated field."""
    named = [each for each in task.fields.declared if each.is_named]
    for home, field, _ in named:
        check = Check(count="fields", of=(field.name,), min=1)
        yield home.reading(field.start, field.end, check, tentative=True)
    has_columns = any("column" in home.text or "列" in home.text for home, _, _ in named)
    for sentence in sentences:
        if not (_IN_EACH.within(sentence) and task.variants):
            yield from _repeated(sentence, task)
        if has_columns and not _HEADER.within(sentence):
            yield from _rows(sentence, named[0].field.name)


def _repeated(sentence: Sentence, task: Task) -> Iterator[Reading]:
    for field in task.fields.of(sentence):
        if not (field.plural and field.name in task.fields.limited):
            continue
        for number in NUMBER.all_in(sentence, max(0, field.start - 40), field.start):
            link = _COUNTS_IT.after(sentence, number.end())
            if link and link.start() < field.start <= link.end():
                yield from _counted(sentence, number, field.end, field.name)


def _rows(sentence: Sentence, column: str) -> Iterator[Reading]:
    """A table has as many rows as its first column has cells."""
    for number in NUMBER.all_in(sentence):
        if rows := _ROWS.after(sentence, number.end()):
            yield from _counted(sentence, number, rows.end(), column)


def _counted(sentence: Sentence, number: re.Match[str], end: int, name: str) -> Iterator[Reading]:
    amount = amount_at(sentence, number, end)
    if amount and is_binding(sentence, amount.start) and not is_negated(sentence, amount.start):
        check = Check(count="fields", of=(name,), min=amount.min, max=amount.max)
        yield sentence.reading(amount.start, amount.end, check)
