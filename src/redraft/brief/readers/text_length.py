"""Tells the length of the text to be written from the other sizes that a brief mentions.

A size may describe the input ("this 2,000-word report"), be the topic ("the 10 words every writer
should know"), bind someone else ("remind students to write 500 words") or measure an addition
("add two sentences on pricing"). None of those is a requirement.
"""

from redraft.brief.grammar.amounts import Amount
from redraft.brief.grammar.binding import is_conditional, is_negated, is_reported
from redraft.brief.grammar.clauses import clause_around
from redraft.brief.grammar.sentence import Cue, Sentence
from redraft.brief.grammar.vocabulary import (
    CLAUSE_END,
    DELIVERABLE,
    REWORK,
    UNIT,
    WRITE,
)
from redraft.checks.check import Counted

# Below these, "words" and "characters" are more often a topic or a cast than a length.
_FEW_WORDS = 30
_FEW_CHARACTERS = 15
_A_LARGE_CAST = 50

_POINTS_AT_IT = Cue(
    en=r"\b(?:this|these|those|that(?= \d)|my|our|his|her|their|attached|following|original"
    r"|existing|current|currently|top|first|last|next|same|extra|additional|another|every|other"
    rf"|(?:{REWORK.en}|(?:i|we) (?:have|got)|(?:summary|review|critique|analysis) of|based on"
    r"|about|from|(?<!looking )(?<!hoping )(?<!asking )for) (?:an?|the)"
    r"|wrote(?: an?)?|written|(?:top|first|last) \w+"
    r"|(?<!sure )(?<!that )(?:it|this|draft) (?:is|was)(?: now| currently| already)?"
    r"|(?:summary|review|critique|analysis) of .*(?:that|which) is"
    r"|why|how|whether|by|cut|remove|delete|drop|trim|lose)(?: long| short)? ",
    zh=r"(?:[这那该此][篇份段封个本部]?|以下|下面|上面|上述|原文|原稿|[把将从]一?[篇份段封]?"
    r"|[给为]一[本部篇份]"
    r"|[前后□等]"
    r"|删[掉除减去]|减少|增加|(?:阅读|总结|概括|分析|点评|根据|基于|我有)一[篇份段封]"
    r"|写了一?[篇份段封]?)[约的]?",
)
_THE = Cue(en=r"\bthe ")
# "A post comparing 280-character tweets with 2,000-word articles".
_A_CLASS_OF_TEXTS = Cue(en=r" [a-z]+[^su]s\b")
_BRINGS_UP = Cue(en=r"\b(?:\w+ing|with|about|on|and|than|of|these|those|the|our|my|for) ")
_FROM = Cue(en=r"\bfrom ")
_A_RATE_OR_A_CHANGE = Cue(
    en=r" (?:a|an|per|every|each) (?:day|week|month|minute|hour|second)\b"
    r"| (?:shorter|longer|fewer|less|more|too|above|below|earlier|ago)\b(?! \d)"
    r"| of (?:code|dialogue|advice|wisdom|credit|business|defen[cs]e|context|introduction)\b",
    zh=r"的?(?:原文|原稿|材料|成语|路口|真言|方针|箴言|不差|不漏|不改|代码|/?每?分钟)"
    r"|[文经](?![案章字稿本])",
)
_NAMES_A_TOPIC = Cue(
    en=r" (?:every\w*|you|we|i|people|that|which|who|to (?:avoid|know|learn|use|describe|say)"
    r"|related|starting|beginning|ending|rhyming|commonly|often|from)\b"
)
_LEADS_TO_A_LENGTH = Cue(
    en=r"(?:^|[:,(] ?|\b(?:in|of|to|be|it|write|use|using|with|for|is|into)(?: only| just)? )",
    zh=r"^|[用在为到成写,:(]",
)
_ENDS_THE_CLAUSE = Cue(en=rf"{CLAUSE_END.en}| (?:each|long|per|and|or|please)\b")
_IS_THE_MANNER = Cue(en=r"\b(?:in|using|with|of)(?: only| just| an?)? ", zh="用")
_GOVERNED_BY_A_VERB = Cue(
    en=rf"\b(?:{WRITE.en}|submit|(?:keep|limit) \w+(?: \w+)?|use|be|is|are|was|were|has|have|had"
    r"|read|worth|wrote|chose|picked|allowed|require|(?!using)\w+ing|(?<=that )\w+"
    r"|(?<=which )\w+)s? "
    r"(?:an? |only |just |now )?",
    zh=r"(?:写好?|生成|提交|交|读|控制在)一?[篇份封]?",
)
# "Tell users that a nickname is now 8 characters": the size is the news, and no rule.
_TELLS_A_FACT = Cue(
    en=r"\b(?:tell|remind|warn|inform|announc|explain|say)(?:e|s|es|ing)? (?!me\b)"
    r"(?:(?! and | but )[^,;:(])*\b(?:is|are|has|have|now|allows?|accepts?) (?:\w+ ){0,2}",
    zh=rf"(?:提醒|告诉(?!我)|告知|通知(?:大家|员工|同[事学]|各|用户|客户|家长))"
    rf"(?:(?!的(?:{DELIVERABLE.zh})|字数|篇幅|控制)[^,;:(]){{2,}}",
)
_OF_THE_TEXT = Cue(en=r"\b(?:that|which|it) (?:should |must )?(?:is|be|has|have|uses?) (?:an? )?")
_ADDS = Cue(
    en=r"(?<!should )(?<!must )\b(?:add|include|including|insert|append|plus|then|followed by"
    r"|(?:devote|dedicate|spend)(?: [^.;]* and)?|(?:separated|divided) (?:by|with)"
    r"|(?:start|begin|open|end|close|finish|conclude)\w*(?: \w+){0,2}? with)"
    r"(?: an?| only| just)? ",
    zh=r"加上?|添加|附上?|补充|插入|配上?|最后用?|再[用写]|先用|空",
)
HAS_ITS_OWN_SUBJECT = Cue(
    en=r" (?:about|on|for|explaining|describing|that|to|summar\w+|intro\w*|conclu\w+|at the)\b"
)
_ONE_SHARE_OF_SEVERAL = Cue(en=r" (on|for|about) [^,;]{1,60}(?:,| and) (?:\d+|one|two) \1 ")
# "Split any sentence over 35 words" picks sentences out by their size, and asks for none.
_PICKS_OUT = Cue(
    en=r"\b(?:(?P<remedy>split|break(?: up)?|shorten|trim|cut|avoid) (?:any |all |every |the )?"
    rf"|(?:any|flag|find|mark|rewrite) )(?:{UNIT.en})s? (?:(?:that|which) (?:is|are|runs?) |of )?"
)
_PICKS_OUT_NEXT = Cue(zh=rf"的[长短]?(?:{UNIT.zh})")
_ON_AVERAGE = Cue(
    en=r"\b(?:averag\w+|avg|typical\w*|usually|mostly|(?<!at )(?<!the )most)\b",
    zh="平均|大部分|大多|多数",
)
_IS_A_SUBJECT = Cue(
    en=r" (?:are|were|have|will)\b(?! (?:be )?(?:enough|plenty|fine|ok|okay|required|needed|do"
    r"|ideal|expected|allowed|suffic\w+|the|to))"
)
_ANOTHER_STEP = Cue(en=r"(?:^|, | and )then (?!stop|end|nothing)", zh="然后|,再|接着")
_A_COUPLE = Cue(en="a couple")
_ZH_ARTICLE = Cue(zh=r"一(?:段|句|行|个?[字词])")
_ZH_ONLY = Cue(zh=r"[只仅用成为][写能要有用]?")


def is_pointed_at(sentence: Sentence, amount: Amount) -> bool:
    """Whether an amount describes something that exists already, a rate or a change."""
    if _A_RATE_OR_A_CHANGE.after(sentence, amount.end):
        return True
    if amount.is_firm:
        return False
    if _IS_A_SUBJECT.after(sentence, amount.end):
        return True
    is_plural = sentence.text[amount.end - 1] == "s"
    if not is_plural and _A_CLASS_OF_TEXTS.after(sentence, amount.end):
        return _BRINGS_UP.before(sentence, amount.start) is not None
    return bool(
        _POINTS_AT_IT.before(sentence, amount.start)
        or (is_plural and _THE.before(sentence, amount.start))
        or (not amount.is_range and _FROM.before(sentence, amount.start))
    )


def as_a_ceiling(sentence: Sentence, amount: Amount) -> Amount:
    """To split every sentence over a size is to leave none over it."""
    picked = amount.comparator == "more" and _PICKS_OUT.before(sentence, amount.start)
    if not (picked and picked["remedy"] and amount.min) or is_negated(sentence, picked.start()):
        return amount
    return amount._replace(min=None, max=amount.min - 1, comparator="at_most", start=picked.start())


def is_a_length(sentence: Sentence, amount: Amount, counted: Counted, of_a_field: bool) -> bool:
    """Whether a size is asked of the text to be written, or of a part of it."""
    if is_conditional(sentence) or _binds_someone_else(sentence, amount):
        return False
    if _is_denied(sentence, amount) or _holds_of_only_some(sentence, amount):
        return False
    size = amount.max or amount.min or 0
    if of_a_field:
        return size > 0
    if _is_an_addition(sentence, amount):
        return False
    if counted == "characters":
        return size >= (_FEW_CHARACTERS if amount.comparator else _A_LARGE_CAST)
    if counted == "lines" and _A_COUPLE.after(sentence, amount.number):
        return False  # "a couple of lines" is a short text, however it is laid out
    if counted == "sentences" and _is_one_step(sentence, amount):
        return False
    if amount.is_firm or size == 0:
        return size > 0
    if _ZH_ARTICLE.after(sentence, amount.number):
        # 写一段话 is "write a passage"; only 只写一段 counts it.
        return _ZH_ONLY.before(sentence, amount.start) is not None
    return counted != "words" or not _are_the_topic(sentence, amount, size)


def _binds_someone_else(sentence: Sentence, amount: Amount) -> bool:
    is_manner = _IS_THE_MANNER.before(sentence, amount.start)
    if _TELLS_A_FACT.before(sentence, amount.start) and not is_manner:
        return True
    verb = _GOVERNED_BY_A_VERB.before(sentence, amount.start)
    if verb is None or _OF_THE_TEXT.before(sentence, verb.end()):
        return False
    return is_reported(sentence, verb.end())


def _holds_of_only_some(sentence: Sentence, amount: Amount) -> bool:
    """As an average does, and a size by which some sentences are picked out."""
    if _ON_AVERAGE.within(sentence, *clause_around(sentence, amount.start, amount.end)):
        return True
    before, after = (
        _PICKS_OUT.before(sentence, amount.start),
        _PICKS_OUT_NEXT.after(sentence, amount.end),
    )
    return amount.comparator == "more" and bool(before or after)


def _is_one_step(sentence: Sentence, amount: Amount) -> bool:
    """As in "apologise in one sentence, then explain the fix"."""
    following = sentence.following
    goes_on = following and _ANOTHER_STEP.after(following, 0)
    is_manner = _IS_THE_MANNER.before(sentence, amount.start)
    return bool(is_manner and (goes_on or _ANOTHER_STEP.within(sentence, amount.end)))


def _is_denied(sentence: Sentence, amount: Amount) -> bool:
    """As in "it need not be 500 words"."""
    if amount.is_firm or _IS_THE_MANNER.before(sentence, amount.start):
        return False
    return is_negated(sentence, amount.start)


def _is_an_addition(sentence: Sentence, amount: Amount) -> bool:
    if _ONE_SHARE_OF_SEVERAL.after(sentence, amount.end):
        return True
    if not _ADDS.before(sentence, amount.start):
        return False
    return not amount.is_firm or HAS_ITS_OWN_SUBJECT.after(sentence, amount.end) is not None


def _are_the_topic(sentence: Sentence, amount: Amount, size: int) -> bool:
    names_a_topic = _NAMES_A_TOPIC.after(sentence, amount.end) is not None
    if _LEADS_TO_A_LENGTH.before(sentence, amount.start):
        return names_a_topic and size < _FEW_WORDS
    if sentence.language == "zh":
        return size < 5  # 四字成语
    if sentence.text.endswith("word", 0, amount.end):
        return False
    stands_alone = _ENDS_THE_CLAUSE.after(sentence, amount.end) and not amount.comparator
    return names_a_topic or (size < _FEW_WORDS and not stands_alone)
