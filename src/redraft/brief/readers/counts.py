"""Reads counts: "under 150 words", "each bullet at most 12 words", "字数：800左右".

The length of a list may be asked for in two steps: "Name five rivers. Use bullets."
"""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.amounts import INFIX, NUMBER, Amount, amount_at, numbers_in
from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import clause_around
from redraft.brief.grammar.scope import (
    Name,
    Scope,
    scope_of_contents,
    scope_of_field,
    scope_of_size,
)
from redraft.brief.grammar.sentence import Cue, Reading, Sentence, run_of
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.units import UNITS, Unit
from redraft.brief.grammar.vocabulary import CLAUSE_END, WRITE
from redraft.brief.readers.text_length import (
    HAS_ITS_OWN_SUBJECT,
    as_a_ceiling,
    is_a_length,
    is_pointed_at,
)
from redraft.checks.check import Check
from redraft.text.field_names import is_one_line, is_plural

# From this length on, labels between variants are too small to matter to their total.
_LONG_VARIANT = 150
# "300 words with key terms in bold" gives a length: nobody asks for that many highlights.
_MOST_MARKED = 50
_LONG_IN_CHARACTERS = 500  # from here on, a bare size is as likely a length to aim for

_GAP = Cue(en=r"[ -]{0,3}", zh="")
_WORD_END = Cue(en=r"\b(?!')", zh="")
_NO_NOUN = Cue(
    en=rf"{CLAUSE_END.en}|(?= (?:max|min|or|and|but|please)\b)",
    zh=rf"{CLAUSE_END.zh}|(?=[左以之内]|个(?:[,;。]|$|以[内上下]|之间))",
)
# The unit of "min 100, max 200 words" serves both numbers.
_SHARES_UNIT = Cue(
    en=r"(?: long)?,? (?:and |but |to )?"
    + run_of(r"no|not|at|most|least|a|of|max\.?|min\.?|more|less|fewer|than|under|over|up|to", 4),
    zh=r",?[且但并]?(?:不?(?:超过|多于|少于|低于)|最多|至多|至少|最少)",
)
_AND = Cue(en=r",? (?:and|but) ", zh=r"[、且]|,[且但]")
_ENTRIES_OF_A_FIELD = Cue(zh=rf"[条个]{CLAUSE_END.zh}")
_ITEMS = Unit(Check(count="items", min=1), _ENTRIES_OF_A_FIELD)
_OWN_CLAUSE = Cue(en=r"\b(?:each|every) bullet\b[^.;:()]*, ")
_EACH_ALONE = Cue(en=r" each(?=\W*$)")
_HEADING_GAP = r"[ :=(~<>≤≥.-]*" + run_of(
    r"is|of|should|must|be|to|at|a|the|no|not|more|less|than|under|below|over|exceed|most|least"
    r"|max\.?|min\.?|about|around|approximately|exactly|up|within|stay|go"
    r"|in|your|range|response|answer|reply|entire|whole|needs|has|fewer|greater|used|kept",
    12,
)
_HEADINGS = {
    "words": Cue(
        en=r"\b(?:word (?:count|limit|length|cap|target|range)|number of words"
        rf"|(?:^|(?<=, ))words(?= must| should)|words(?=:)){_HEADING_GAP}",
        zh=r"(?:字数|词数)[^\d,;。]{0,8}",
    ),
    "characters": Cue(
        en=rf"\b(?:character (?:count|limit)|number of characters){_HEADING_GAP}",
        zh=r"字符数[^\d,;。]{0,8}",
    ),
    "sentences": Cue(
        en=rf"\b(?:sentence (?:count|limit)|number of sentences|sentences(?=:)){_HEADING_GAP}",
        zh=r"句(?:子?的?总?数|子(?=[不应要必最至]))[^\d,;。]{0,8}",
    ),
    "paragraphs": Cue(
        en=rf"\b(?:paragraph count|number of paragraphs|paragraphs(?=:)){_HEADING_GAP}",
        zh=r"段落?数[^\d,;。]{0,8}",
    ),
    "hashtags": Cue(en=rf"\bhashtags(?=:){_HEADING_GAP}"),
    "emoji": Cue(en=rf"\bemojis?(?=:){_HEADING_GAP}"),
}
_HEADING_LIMIT = Cue(
    en=r"(?P<at_most>\b(?:max|limit|cap)\b)|\bmin\b", zh=r"(?P<at_most>上限|限制|最多)|下限"
)

_NOT_EVEN = Cue(zh="[都也][不别没]")
_NO_SPACES = Cue(
    en=r"\b(?:without|excluding|not (?:counting|including)|excl\.?|no) spaces\b",
    zh="不[含计算包]括?空格",
)


def read_counts(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """Each number in a sentence that counts something in the text to be written."""
    previous: tuple[Unit, int] | None = None
    passed_over: tuple[Unit, int] | None = None
    for number in NUMBER.all_in(sentence, sentence.inherited):
        counted = (
            _unit_after(sentence, number)
            or _unit_elsewhere(sentence, number, previous)
            or _unit_of_a_field(sentence, number, previous, task)
        )
        if counted is None:
            continue
        unit, end = counted
        approximate = unit.check.count in ("words", "characters")
        amount = amount_at(sentence, number, end, approximate=approximate)
        if amount is None:
            continue
        amount = as_a_ceiling(sentence, _with_its_heading(sentence, number, amount, unit))
        is_other_end = passed_over and _is_other_end(sentence, passed_over, unit, amount)
        scopes = [] if is_other_end else _scopes(sentence, amount, unit, task)
        if scopes:
            previous = unit, amount.end
        else:
            passed_over = unit, amount.end
        for scope in scopes:
            if check := _check(sentence, unit, amount, scope, task):
                start, end = scope.covering(sentence, amount.start, amount.end)
                reading = sentence.reading(start, end, check, tentative=not amount.is_firm)
                on_a_topic = HAS_ITS_OWN_SUBJECT.after(sentence, amount.end) is not None
                yield reading._replace(on_a_topic=on_a_topic)


def _is_other_end(sentence: Sentence, first: tuple[Unit, int], unit: Unit, amount: Amount) -> bool:
    """As in "under 500 words and at least 300 words", where both are said of the same thing."""
    link = _AND.after(sentence, first[1])
    return first[0] is unit and amount.is_firm and link is not None and link.end() >= amount.start


def _unit_of_a_field(
    sentence: Sentence, number: re.Match[str], previous: tuple[Unit, int] | None, task: Task
) -> tuple[Unit, int] | None:
    """A field's limit may leave out its unit: "headlines of 30 characters, descriptions of 90"."""
    if entries := _ENTRIES_OF_A_FIELD.after(sentence, number.end()):
        counted = _ITEMS, entries.end()
    elif previous and previous[0].is_size and _NO_NOUN.after(sentence, number.end()):
        counted = previous[0], number.end()
    else:
        return None
    amount = amount_at(sentence, number, counted[1])
    return counted if amount and scope_of_field(sentence, amount.start, amount.end, task) else None


def _unit_after(sentence: Sentence, number: re.Match[str]) -> tuple[Unit, int] | None:
    gap = _GAP.after(sentence, (INFIX.after(sentence, number.end()) or number).end())
    for unit in UNITS:
        name = gap and unit.name.after(sentence, gap.end())
        is_whole_word = name and _WORD_END.after(sentence, name.end())
        if unit.bare_is_minimum and numbers_in(number)[1] > _MOST_MARKED:
            continue
        if name and is_whole_word and (unit.needs is None or unit.needs.within(sentence)):
            clause = clause_around(sentence, number.start(), name.end())
            if unit.beside is None or unit.beside.within(sentence, *clause):
                return unit, name.end()
    return None


def _unit_elsewhere(
    sentence: Sentence, number: re.Match[str], previous: tuple[Unit, int] | None
) -> tuple[Unit, int] | None:
    """The unit of a number that has none: that of its neighbour, or of "Word count:"."""
    infix = INFIX.after(sentence, number.end())
    end = infix.end() if infix else number.end()
    if not _NO_NOUN.after(sentence, end):
        return None
    for unit in UNITS:
        heading = _HEADINGS.get(unit.check.count)
        if heading and heading.before(sentence, number.start()):
            return unit, end
    amount = amount_at(sentence, number, end)
    if amount is None or not amount.is_firm:
        return None
    link = previous and _SHARES_UNIT.after(sentence, previous[1])
    if previous and link and link.end() == number.start():
        return previous[0], end
    link = _SHARES_UNIT.after(sentence, end)
    following = link and NUMBER.after(sentence, link.end())
    shared = following and _unit_after(sentence, following)
    return (shared[0], end) if shared else None


def _with_its_heading(
    sentence: Sentence, number: re.Match[str], amount: Amount, unit: Unit
) -> Amount:
    """Take in a heading, which may hold the comparator: "Max word count: 200"."""
    cue = _HEADINGS.get(unit.check.count)
    heading = cue and cue.before(sentence, number.start())
    if not heading:
        return amount
    amount = amount._replace(start=min(amount.start, heading.start()), number=heading.start())
    limit = _HEADING_LIMIT.within(sentence, max(0, heading.start() - len("max ")), heading.end())
    low, high = numbers_in(number)
    if amount.comparator or not limit or low != high:
        return amount
    if limit["at_most"]:
        return amount._replace(min=None, max=high, comparator="at_most")
    return amount._replace(min=low, max=None, comparator="at_least")


def _scopes(sentence: Sentence, amount: Amount, unit: Unit, task: Task) -> list[Scope]:
    """After a list of labels, a size that is just said to be "each" is asked of every one."""
    declared = task.fields.declared
    following = declared[-1].sentence.following if declared else None
    each = _EACH_ALONE.after(sentence, amount.end) if unit.is_size and not amount.start else None
    if each and following and following.start == sentence.start and not task.variants:
        name = Name("bare", "each", *each.span())
        return [Scope(task.fields.part(label.field), name) for label in declared]
    scope = _scope(sentence, amount, unit, task)
    return [scope] if scope else []


def _scope(sentence: Sentence, amount: Amount, unit: Unit, task: Task) -> Scope | None:
    """What an amount is asked of, or None if it is no requirement."""
    if is_pointed_at(sentence, amount):
        return None
    if unit.is_size:
        scope = scope_of_size(sentence, amount, unit.check.count, task)
        is_of_a_field = bool(scope and scope.name and scope.name.kind == "field")
        return scope if is_a_length(sentence, amount, unit.check.count, is_of_a_field) else None
    denied = not amount.is_firm and (
        is_negated(sentence, amount.start) or _NOT_EVEN.after(sentence, amount.end)
    )
    if denied or not is_binding(sentence, amount.start):
        return None
    lists_the_variants = unit.check.count == "items" and amount.max == (task.variant_count or -1)
    # In "start each bullet with a verb, 4 bullets" the count stands on its own.
    is_alone = unit.check.count == "items" and _OWN_CLAUSE.before(sentence, amount.start)
    if is_alone and not (task.variants or task.several_texts):
        return Scope()
    return Scope() if lists_the_variants else scope_of_contents(sentence, amount, task)


def _is_room(unit: Unit, scope: Scope, size: int) -> bool:
    """A bare "30 characters" gives the room that there is, and not a length to reach."""
    field = scope.name.noun if scope.name and scope.name.kind == "field" else ""
    if unit.check.count == "characters":
        return bool(field) or size < _LONG_IN_CHARACTERS
    return unit.check.count == "words" and is_one_line(field)


def _check(
    sentence: Sentence, unit: Unit, amount: Amount, scope: Scope, task: Task
) -> Check | None:
    least, most = amount.min or None, amount.max
    if unit.bare_is_minimum and not amount.comparator and least == most:
        most = None
    is_bare_size = unit.is_size and not (amount.comparator or amount.is_range)
    stated = (least + most) // 2 if is_bare_size and least and most else 0
    if stated and _is_room(unit, scope, stated):
        least, most = None, stated
    if scope.each_variant and not scope.part:
        # Five entries of about 400 words make about 2,000 in all.
        if not (task.variant_count and least and least >= _LONG_VARIANT):
            return None
        least, most = least * task.variant_count, most and most * task.variant_count
    counts_itself = scope.part and unit.check.count == f"{scope.part.unit}s"
    if counts_itself or (least is None and most is None):
        return None
    check = unit.check.but(min=least, max=most, within=scope.part)
    field = scope.part.name if scope.part else ""
    if field and check.count == "items" and (is_plural(field) or not field.isascii()):
        # Each entry of a list under such a label is a field of that name.
        return Check(count="fields", of=(field,), min=least, max=most)
    without_spaces = check.count == "characters" and _NO_SPACES.within(sentence)
    return check.but(of=("no spaces",)) if without_spaces else check


_ASKS_FOR = Cue(
    en=rf"\b(?:{WRITE.en}|name|list|share|recommend|identify|tell|are|(?:check)?list (?:of|with))"
    r"(?: me| us| the| top)* ",
    zh=rf"(?:{WRITE.zh}|列出|列举|推荐|说出|写出)",
)
_ENTRIES = Cue(
    en=r" of them\b| (?:[a-z-]+ ){0,3}?(?!(?:words|sentences|paragraphs|lines|characters|sections"
    r"|parts|times"
    r"|versions|responses|asterisks|placeholders|hashtags|emojis|lists)\b)[a-z]{2,}[^su\W]s\b",
    zh="[个条项点种本部款道家位](?!字|词|单词|句|段|部分|版本|星号|占位)",
)
# Then the bullets are not the entries, but stand under them.
_NESTED = Cue(
    en=r"\b(?:(?:for|under|in) each|each (?:with|has|should have)|sub-?(?:bullet|point)\w*"
    r"|nested)\b",
    zh="每[个条项点种].{0,6}(?:下|列出|包含)|分别",
)


def read_listing(sentences: Sequence[Sentence], others: Sequence[Reading]) -> Iterator[Reading]:
    """Where the other readings ask for a list of no set length, the one count of its entries."""
    lists = [reading.check for reading in others if reading.check.count == "items"]
    is_open = all((check.min, check.max, check.within) == (1, None, None) for check in lists)
    if not (lists and is_open) or any(map(_NESTED.within, sentences)):
        return
    counts = [
        sentence.reading(amount.start, amount.end, lists[0].but(min=amount.min, max=amount.max))
        for sentence in sentences
        for number in NUMBER.all_in(sentence)
        if (entries := _ENTRIES.after(sentence, number.end()))
        and (amount := amount_at(sentence, number, entries.end()))
        and (amount.max or amount.min or 0) > 1
        and _is_asked_for(sentence, amount.start)
    ]
    if len(counts) == 1:
        yield counts[0]


def _is_asked_for(sentence: Sentence, start: int) -> bool:
    is_exact = sentence.text.startswith(("exactly ", "恰好", "正好"), start)
    return bool(is_exact or _ASKS_FOR.before(sentence, start)) and is_binding(sentence, start)
