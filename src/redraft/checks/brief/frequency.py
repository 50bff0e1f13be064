"""Reads how often a thing may occur: "at least twice", "no more than 3 times", "至少出现5次"."""

from redraft.checks.brief.amounts import INFIX, Amount, amount_at
from redraft.checks.brief.numbers import NUMBER
from redraft.checks.brief.sentence import Cue, Sentence, run_of
from redraft.checks.brief.stance import Stance, is_binding
from redraft.checks.brief.vocabulary import CLAUSE_END, DELIVERABLE, WHOLE

_TIMES = Cue(
    en=r" ?(?:times?|x|occurrences?|instances?|uses?|mentions?)\b(?! (?:you|the|it|we|they)\b)",
    zh=r"[次遍](?![^,;。]{0,3}□)|个(?=\))",
)
_LINK = Cue(
    en=r"(?: ?\([^()]*\))?[ ,(:]*"
    + run_of(
        "should|must|can|may|needs?|has|have|to|be|is|are|does|do|appears?|appearing|occurs?|shows?"
        "|up|used|repeated|included|mentioned|for|only|just|in|your|the|entire|whole|it|them|each"
        f"|naturally|and|use|but|{WHOLE.en}|{DELIVERABLE.en}",
        10,
    ),
    zh=r"(?:在[^,;。□]{1,8}?[中里])?(?:[(,但的都各均应该须需要只仅能可]|必须|出现|使用|次数|频率"
    r"|重复|提及|提到|来?突出重点)*",
)
# In Chinese the count may come first: 至少使用3次“环保”.
_COUNT_FIRST = Cue(
    en=r" (?:times|occurrences|instances|mentions|uses) of (?:the )?", zh="[次遍个]的?"
)
_BUT = Cue(en=r",? but (?!\d)", zh=",但")
_NOT_AT_ALL = Cue(zh="或不出现")


def frequency_of(sentence: Sentence, start: int, end: int, stance: Stance | None) -> Amount | None:
    """How often the thing in a stretch is to occur. The amount's span takes in the thing."""
    negated = stance is not None and stance.forbids and stance.start < start
    amount = _after(sentence, end, negated=negated) or _before(sentence, start)
    if amount is None:
        return None
    start = min(start, amount.start, stance.start if stance else start)
    if not is_binding(sentence, start):
        return None
    if _NOT_AT_ALL.after(sentence, amount.end):
        amount = amount._replace(min=None)
    return amount._replace(start=start, end=max(end, amount.end))


def _after(sentence: Sentence, end: int, *, negated: bool) -> Amount | None:
    number = NUMBER.within(sentence, end, end + 90)
    if number is None:
        return None
    infix = INFIX.after(sentence, number.end())
    times = _TIMES.after(sentence, infix.end() if infix else number.end())
    if times is None and _BUT.after(sentence, end):
        times = CLAUSE_END.after(sentence, number.end())  # "use emojis, but no more than three"
    amount = times and amount_at(sentence, number, times.end(), negated=negated)
    link = _LINK.after(sentence, end)
    return amount if amount and link and link.end() >= amount.start else None


def _before(sentence: Sentence, start: int) -> Amount | None:
    for number in NUMBER.all_in(sentence, max(0, start - 30), start):
        counter = _COUNT_FIRST.after(sentence, number.end())
        if counter and counter.start() < start <= counter.end():
            amount = amount_at(sentence, number, counter.end())
            # 一个 is the article, and 两个关键词 counts the terms rather than their uses.
            return amount if amount and (amount.is_firm or counter[0][0] != "个") else None
    return None
