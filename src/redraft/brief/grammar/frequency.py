"""Reads how often a thing may occur: "at least twice", "no more than 3 times", "至少出现5次"."""

from redraft.brief.grammar.amounts import INFIX, NUMBER, Amount, amount_at
from redraft.brief.grammar.binding import is_binding
from redraft.brief.grammar.clauses import clause_around, negatives, strangers
from redraft.brief.grammar.sentence import QUOTE, Cue, Sentence
from redraft.brief.grammar.stance import Stance
from redraft.brief.grammar.vocabulary import CLAUSE_END

_REACH = 110
_MOST_STRANGERS = 2

_TIMES = Cue(
    en=r" ?(?:(?:separate |different )?times?|x|occurrences?|instances?|uses?|mentions?|places"
    r"|such \w+|of (?:them|these|those))\b(?! (?:you|the|it|we|they)\b)",
    zh=r"[次遍回](?![^,;。]{0,3}□)|个(?=\))",
)
_NO_NOUN = Cue(
    en=rf"{CLAUSE_END.en}|(?= (?:max|min|or|but|and|in total|total|please|at (?:most|least))\b)",
    zh=rf"[个条处项](?:{CLAUSE_END.zh}|(?=以[上下内]))",
)
_NUMBER_OF = Cue(en=r"\b(?:number|count|frequency)\b", zh="数量|个数|次数")
# These take up the thing again: "Limit such words to five".
_THE_SAME = Cue(
    en=r"\b(?:th(?:is|at|ese|ose)|such|the)(?: \w+)? (?:(?:key)?words?|letters?|terms?|phrases?)\b"
    r"(?= (?:should|must|to|for|at|no|more|less|fewer|is|are|needs?|has|have|can|may|appears?|\d))",
    zh="(?:这[些个类]|该|全?大写的?)(?:单词|词语?|字母?)",
)
_PRONOUN = Cue(
    en=r"\b(?:they|it) (?:should |must )?(?:appear|occur|show|is used|are used)", zh="它们?"
)
# In Chinese the count may come first: 至少使用3次“环保”.
_COUNT_FIRST = Cue(
    en=r" (?:times|occurrences|instances|mentions|uses) of (?:the )?| (?=letter [a-z]\b|[a-z]'s)",
    zh="[次遍个]的?",
)
_ONLY = Cue(en=r"\b(?:may|can|allowed)\b.*\b(?:only|just) ", zh="只[能可].{0,4}")
# The comparator may stand before the verb: 至少重复“快来”四遍.
_EARLY_LIMIT = Cue(
    en=r"\bat (?:(?P<least>least)|most) [a-z]+ (?:the )?",
    zh=r"(?:(?P<least>至少|最少|起码)|最多|至多)[^,;。\d□]{0,8}",
)
_BUT = Cue(en=r",? (?:but|and) ", zh=r",?(?:但是?|且)|,")
_NOT_AT_ALL = Cue(zh="或不出现")


def frequency_of(sentence: Sentence, start: int, end: int, stance: Stance | None) -> Amount | None:
    """How often the thing in a stretch is to occur. The amount's span takes in the thing."""
    negated = stance is not None and stance.forbids and stance.start < start
    amount = _after(sentence, start, end, negated=negated) or _before(sentence, start)
    if amount is None and stance and not negated:
        amount = _in_the_next_sentence(sentence, start, end)
    if amount is None:
        return None
    start = min(start, amount.start, stance.start if stance else start)
    if not is_binding(sentence, start):
        return None
    amount = _with_its_other_end(sentence, amount)
    if _NOT_AT_ALL.after(sentence, amount.end) or _ONLY.before(sentence, amount.start):
        amount = amount._replace(min=None)
    return amount._replace(start=start, end=max(end, amount.end))


def _after(sentence: Sentence, start: int, end: int, *, negated: bool) -> Amount | None:
    """The first amount with no noun of its own, unless another subject comes between."""
    first, last = clause_around(sentence, start, end)
    for number in NUMBER.all_in(sentence, end, end + _REACH):
        after = (INFIX.after(sentence, number.end()) or number).end()
        times = _TIMES.after(sentence, after)
        if not (unit := times or _NO_NOUN.after(sentence, after)):
            continue
        in_clause = number.start() < last
        amount = amount_at(sentence, number, unit.end(), negated=negated and in_clause)
        if amount is None or not _is_linked(sentence, end, amount, in_clause=in_clause):
            return None
        if in_clause and negatives(sentence, end, amount.start):
            return amount_at(sentence, number, unit.end(), negated=True)
        if not amount.comparator and (limit := _EARLY_LIMIT.before(sentence, start)):
            return amount._replace(max=None) if limit["least"] else amount._replace(min=None)
        is_a_count = times or amount.is_firm or _NUMBER_OF.within(sentence, first, number.start())
        return amount if is_a_count else None
    return None


def _with_its_other_end(sentence: Sentence, amount: Amount) -> Amount:
    """As in "more than 3 times but less than 8 times"."""
    link = _BUT.after(sentence, amount.end)
    other = link and _after(sentence, link.end(), link.end(), negated=False)
    if not (link and other) or other.start > link.end() or amount.max is not None or other.min:
        return amount
    is_a_range = other.max is not None and other.max >= (amount.min or 0)
    return amount._replace(max=other.max, end=other.end) if is_a_range else amount


def _is_linked(sentence: Sentence, end: int, amount: Amount, *, in_clause: bool) -> bool:
    stop = max(end, amount.start)
    pronoun = None if in_clause else _PRONOUN.within(sentence, end, stop)
    if pronoun and QUOTE not in sentence.text[end:stop]:
        end = pronoun.start()
    same = _THE_SAME.within(sentence, end, amount.end)
    gaps = ((end, same.start()), (same.end(), stop)) if same else ((end, stop),)
    is_free = in_clause and end > 0 and QUOTE not in sentence.text[end:stop]
    return sum(strangers(sentence, *gap) for gap in gaps) <= _MOST_STRANGERS * is_free


def _in_the_next_sentence(sentence: Sentence, start: int, end: int) -> Amount | None:
    """As in 'Use the word "light". It should appear six times.'"""
    following = sentence.following
    if not following or strangers(sentence, end, len(sentence.text)) > _MOST_STRANGERS:
        return None
    amount = _after(following, 0, 0, negated=False)
    if not amount or not is_binding(following, amount.start):
        return None
    if QUOTE in following.text or strangers(following, amount.end, len(following.text)):
        return None
    return amount._replace(start=start, end=len(sentence.text) + 1)


def _before(sentence: Sentence, start: int) -> Amount | None:
    for number in NUMBER.all_in(sentence, max(0, start - 30), start):
        counter = _COUNT_FIRST.after(sentence, number.end())
        if counter and counter.start() < start <= counter.end():
            amount = amount_at(sentence, number, counter.end())
            # 一个 is the article, and 两个关键词 counts the terms rather than their uses.
            return amount if amount and (amount.is_firm or counter[0][0] != "个") else None
    return None
