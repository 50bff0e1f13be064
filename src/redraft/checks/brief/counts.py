"""Reads counts: "under 150 words", "each bullet at most 12 words", "字数：800左右"."""

import re
from collections.abc import Iterator

from redraft.checks.algebra import Check
from redraft.checks.brief.amounts import INFIX, Amount, amount_at
from redraft.checks.brief.numbers import NUMBER, numbers_in
from redraft.checks.brief.scope import Scope, scope_of, scope_of_size
from redraft.checks.brief.sentence import Cue, Reading, Sentence, run_of
from redraft.checks.brief.stance import is_binding, is_negated, is_reported
from redraft.checks.brief.task import Task
from redraft.checks.brief.units import UNITS, Unit
from redraft.checks.brief.vocabulary import CLAUSE_END, MATERIAL, REWORK, WRITE

# Below these, "words" and "characters" are more often a topic or a cast than a length.
_FEW_WORDS = 30
_FEW_CHARACTERS = 15

_GAP = Cue(en=r"[ -]{0,3}", zh="")
_WORD_END = Cue(en=r"\b(?!')", zh="")
_NO_NOUN = Cue(
    en=rf"{CLAUSE_END.en}|(?= (?:max|min|or|and|but|please)\b)",
    zh=rf"{CLAUSE_END.zh}|(?=[左以之内])",
)
# The unit of "min 100, max 200 words" serves both numbers.
_SHARES_UNIT = Cue(
    en=r",? (?:and |but |to )?"
    + run_of(r"no|not|at|most|least|a|of|max\.?|min\.?|more|less|fewer|than|under|over|up|to", 4),
    zh=r",?[且但并]?(?:不?(?:超过|多于|少于|低于)|最多|至多|至少|最少)",
)
_FIELD_GAP = r"[ :=(~<>≤≥.-]*" + run_of(
    r"is|of|should|must|be|to|at|a|the|no|not|more|less|than|under|below|over|exceed|most|least"
    r"|max\.?|min\.?|about|around|approximately|exactly|up|within|stay"
)
_FIELDS = {
    "words": Cue(
        en=rf"\b(?:word (?:count|limit|length|cap|target|range)|number of words|words(?=:)){_FIELD_GAP}",
        zh=r"(?:字数|词数)[^\d,;。]{0,8}",
    ),
    "characters": Cue(
        en=rf"\b(?:character (?:count|limit)|number of characters){_FIELD_GAP}",
        zh=r"字符数[^\d,;。]{0,8}",
    ),
    "sentences": Cue(en=rf"\b(?:sentence count|number of sentences|sentences(?=:)){_FIELD_GAP}"),
    "paragraphs": Cue(
        en=rf"\b(?:paragraph count|number of paragraphs|paragraphs(?=:)){_FIELD_GAP}",
        zh=r"段落?数[^\d,;。]{0,8}",
    ),
    "hashtags": Cue(en=rf"\bhashtags(?=:){_FIELD_GAP}"),
    "emoji": Cue(en=rf"\bemojis?(?=:){_FIELD_GAP}"),
}
_FIELD_LIMIT = Cue(
    en=r"(?P<at_most>\b(?:max|limit|cap)\b)|\bmin\b", zh=r"(?P<at_most>上限|限制|最多)|下限"
)

# What comes before the size of something other than the text to be written.
_ABOUT_SOMETHING_ELSE = Cue(
    en=r"\b(?:this|these|those|that(?= \d)|my|our|his|her|their|attached|following|original|existing"
    r"|current|currently|top|first|last|next|same|from|by|extra|additional|another|every|other"
    rf"|(?:{REWORK.en}|(?:i|we) (?:have|wrote|got)|(?:summary|review|critique|analysis) of|based on"
    r"|about|from|for)(?: (?:an?|the))|(?:cut|remove|delete|drop|trim|lose|add)(?: about| around)?"
    r"|(?:top|first|last) \w+)(?: long| short)? ",
    zh=r"(?:[这那该此][篇份段封个本部]?|以下|下面|上面|上述|原文|原稿|[把将从]一?[篇份段封]?|前|后|删[掉除减去]|减少|增加|缩减"
    r"|(?:阅读|总结|概括|分析|点评|根据|基于|我有|写了)一[篇份段封]|□|[等这]|共有)[约的]?",
)
_THE = Cue(en=r"\bthe ")
_A_RATE_OR_REMARK = Cue(
    en=r" (?:a|an|per|every|each) (?:day|week|month|minute|hour|second)\b"
    r"| (?:shorter|longer|fewer|less|more|too|above|below|earlier|ago)\b(?! \d)"
    r"| of (?:code|dialogue|advice|wisdom|credit|business|defen[cs]e|context|introduction)\b",
    zh=r"的?(?:原文|原稿|材料|成语|路口|真言|方针|箴言|不差|不漏|不改|代码|开头|结尾|/?每?分钟)|文$",
)
_NAMES_A_TOPIC = Cue(
    en=r" (?:every\w*|you|we|i|people|that|which|who|to (?:avoid|know|learn|use|describe|say)"
    r"|related|starting|beginning|ending|rhyming|commonly|often|from)\b"
)
_LEADS_TO_LENGTH = Cue(
    en=r"(?:^|[:,(] ?|\b(?:in|of|to|be|it|write|use|using|with|within|for|is|into)(?: only| just)? )",
    zh=r"^|[用在为到成写,:(]",
)
_ATTRIBUTE = Cue(en=r"\ban? (?:\w+,? ){0,2}", zh="")
_IS_THE_MANNER = Cue(en=r"\b(?:in|using|with)(?: only| just)? ", zh=r"用")
# "Add two sentences on pricing" sizes an addition, not the text.
_SIZES_AN_ADDITION = Cue(
    en=r"(?<!should )(?<!must )\b(?:add|include|including|devote|dedicate|spend|insert|append|plus"
    r"|then|followed by|(?:start|begin|open|end|close|finish|conclude)\w*(?: \w+){0,2}? with"
    r"|(?:separated|divided) (?:by|with))(?: an?| only| just)? ",
    zh=r"(?:加上?|添加|附上?|补充|插入|配上?|最后用?|再用|再写|先用|空)",
)
_HAS_ITS_OWN_SUBJECT = Cue(
    en=r" (?:about|on|for|explaining|describing|that|to|summar\w+|intro\w*|conclu\w+|at the)\b"
)
_ZH_ARTICLE = Cue(zh=r"一(?:段|句|行|个?[字词])")
_ZH_ONLY = Cue(zh=r"(?:只|仅|用|成|为)[写能要有用]?")
_NO_SPACES = Cue(
    en=r"\b(?:without|excluding|not (?:counting|including)|excl\.?|no) spaces\b",
    zh="不[含计算包]括?空格",
)


def read_counts(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """Each number in a sentence that counts something in the text to be written."""
    previous: tuple[Unit, int] | None = None
    for number in NUMBER.all_in(sentence):
        counted = _unit_after(sentence, number) or _unit_elsewhere(sentence, number, previous)
        if counted is None or number.start() < sentence.inherited:
            continue
        unit, end = counted
        approximate = unit.check.count in ("words", "characters")
        amount = amount_at(sentence, number, end, approximate=approximate)
        amount = amount and _limited_by_field(sentence, number, amount, unit)
        if amount is None or not _is_required(sentence, number, amount, unit):
            continue
        find_scope = scope_of_size if unit.is_size else _scope_of_contents
        if scope := find_scope(sentence, amount.start, amount.end, task):
            previous = unit, amount.end
            yield from _reading(sentence, unit, amount, scope)


def _unit_after(sentence: Sentence, number: re.Match[str]) -> tuple[Unit, int] | None:
    infix = INFIX.after(sentence, number.end())
    gap = _GAP.after(sentence, infix.end() if infix else number.end())
    for unit in UNITS:
        name = gap and unit.name.after(sentence, gap.end())
        if name and _WORD_END.after(sentence, name.end()):
            if unit.needs is None or unit.needs.within(sentence):
                return unit, name.end()
    return None


def _unit_elsewhere(
    sentence: Sentence, number: re.Match[str], previous: tuple[Unit, int] | None
) -> tuple[Unit, int] | None:
    """The unit of a number that has none: that of its neighbour, or of "Word count:"."""
    infix = INFIX.after(sentence, number.end())
    end = infix.end() if infix else number.end()
    link = _SHARES_UNIT.after(sentence, end)
    neighbour = link and NUMBER.after(sentence, link.end())
    if neighbour and (shared := _unit_after(sentence, neighbour)):
        own = amount_at(sentence, number, end)
        return (shared[0], end) if own and own.is_firm else None
    if not _NO_NOUN.after(sentence, end):
        return None
    link = previous and _SHARES_UNIT.after(sentence, previous[1])
    if previous and link and link.end() == number.start() and len(link[0]) > len(", and "):
        return previous[0], end
    for unit in UNITS:
        field = _FIELDS.get(unit.check.count)
        if field and field.before(sentence, number.start()):
            return unit, end
    return None


def _limited_by_field(
    sentence: Sentence, number: re.Match[str], amount: Amount, unit: Unit
) -> Amount:
    """Take in a field's name, which may hold the comparator: "Max word count: 200"."""
    cue = _FIELDS.get(unit.check.count)
    field = cue and cue.before(sentence, number.start())
    if not field:
        return amount
    amount = amount._replace(start=min(amount.start, field.start()))
    limit = _FIELD_LIMIT.within(sentence, max(0, field.start() - len("max ")), field.end())
    low, high = numbers_in(number, sentence.language)
    if amount.comparator or not limit or low != high:
        return amount
    if limit["at_most"]:
        return amount._replace(min=None, max=high, comparator="at_most")
    return amount._replace(min=low, max=None, comparator="at_least")


def _is_required(sentence: Sentence, number: re.Match[str], amount: Amount, unit: Unit) -> bool:
    if _A_RATE_OR_REMARK.after(sentence, amount.end):
        return False
    if not amount.is_firm and is_negated(sentence, amount.start):
        if not _IS_THE_MANNER.before(sentence, amount.start):
            return False
    if _ABOUT_SOMETHING_ELSE.before(sentence, amount.start) and not amount.is_firm:
        return False
    if _THE.before(sentence, amount.start) and not amount.is_firm:
        if sentence.text[amount.end - 1] == "s" or _ABOUT_SOMETHING_ELSE.before(
            sentence, amount.start
        ):
            return False
    if not unit.is_size:
        return is_binding(sentence, amount.start)
    if _is_someone_elses(sentence, amount) or _is_an_addition(sentence, amount, unit):
        return False
    return _is_a_length(sentence, number, amount, unit)


_GOVERNED_BY_A_VERB = Cue(
    en=rf"\b(?:{WRITE.en}|submit|keep \w+(?: \w+)?|limit \w+|use|be|is|are|has|have|read)(?:s|ing)? "
    r"(?:an? |only |just )?|\b(?:writing|wrote|using) (?:an? )?",
    zh=r"(?:写好?|提交|交|读|控制在)一?[篇份封]?",
)


def _is_someone_elses(sentence: Sentence, amount: Amount) -> bool:
    """As in "an email asking staff to write a 500-word report"."""
    verb = _GOVERNED_BY_A_VERB.before(sentence, amount.start)
    if verb is None:
        return not is_binding(sentence, 0)
    return is_reported(sentence, verb.end()) and not _RELATIVE.before(sentence, verb.start())


_RELATIVE = Cue(en=r"\b(?:that|which|it) (?:should |must )?")


def _is_an_addition(sentence: Sentence, amount: Amount, unit: Unit) -> bool:
    if not _SIZES_AN_ADDITION.before(sentence, amount.start):
        return False
    return not amount.is_firm or _HAS_ITS_OWN_SUBJECT.after(sentence, amount.end) is not None


def _is_a_length(sentence: Sentence, number: re.Match[str], amount: Amount, unit: Unit) -> bool:
    size = numbers_in(number, sentence.language)[1]
    if unit.check.count == "characters":
        return size >= _FEW_CHARACTERS
    if _ZH_ARTICLE.after(sentence, number.start()) and not amount.is_firm:
        # 写一段话 is "write a passage"; only 只写一段 counts it.
        return _ZH_ONLY.before(sentence, amount.start) is not None
    if unit.check.count != "words" or amount.is_firm:
        return True
    if _LEADS_TO_LENGTH.before(sentence, amount.start):
        return size >= _FEW_WORDS or not _NAMES_A_TOPIC.after(sentence, amount.end)
    if sentence.text[amount.end - 1] == "d" or sentence.language == "zh":
        return size > 4
    is_alone = _NO_NOUN.after(sentence, amount.end) or sentence.text.startswith(" each", amount.end)
    return not _NAMES_A_TOPIC.after(sentence, amount.end) and (
        size >= _FEW_WORDS or bool(is_alone and amount.comparator != "about")
    )


def _scope_of_contents(sentence: Sentence, start: int, end: int, task: Task) -> Scope | None:
    """Two hashtags in each of three tweets are not two in all."""
    scope = scope_of(sentence, start, end, task)
    if scope is None or scope.part:
        return scope
    each = _EACH.within(sentence, max(0, start - 80), start) or _EACH_AFTER.after(sentence, end)
    return (
        None
        if each or task.variants and not _IS_LIST.within(sentence, start, end) or task.several_texts
        else scope
    )


_EACH = Cue(en=r"\b(?:each|every|per)\b", zh="[每各]")
_EACH_AFTER = Cue(
    en=r" (?:each|per|(?:in|for|under) (?:each|every))\b(?! (?:under|with|no|at|of|\d))"
)
_IS_LIST = Cue(en="names|ideas", zh="名字")


def _reading(sentence: Sentence, unit: Unit, amount: Amount, scope: Scope) -> Iterator[Reading]:
    check = unit.check.but(min=amount.min or None, max=amount.max, within=scope.part)
    if unit.bare_is_minimum and not amount.comparator and amount.min == amount.max != 0:
        check = check.but(max=None)
    if check.count == "characters" and _NO_SPACES.within(sentence):
        check = check.but(of=("no spaces",))
    if _is_meaningful(check):
        start, end = scope.covering(amount.start, amount.end)
        yield sentence.reading(start, end, check, tentative=not amount.is_firm)


def _is_meaningful(check: Check) -> bool:
    if check.within and check.count == f"{check.within.unit}s":
        return False
    return check.min is not None or check.max is not None
