"""Reads a clause by the kinds of word in it, in whatever order they come.

Most words of a rule come from a small stock: "must", "never", "appear", "anywhere", "your reply".
Any other word is a stranger. A clause that names a thing and has few strangers is a rule about
that thing, and its negative words, which cancel in pairs, say which way it leans:

    The word "cheap" is taboo.             one negative: against
    Don't leave out the word "cheap".      two: for
    I will be upset if I see a comma.      displeasure at a condition is one
"""

import re

from redraft.brief.grammar.sentence import HAN, Cue, Sentence
from redraft.brief.grammar.vocabulary import DELIVERABLE, WHOLE

_REACH = 160

AGAINST = Cue(
    en=r"\b(?:no[ -](?:go|no)|(?:not|no)(?! (?:matter|only|just|even|exceptions?|\w+ than)\b)"
    r"|never|none"
    r"|nothing(?! but| else| other)|nowhere|neither|zero|without(?! fail| exception)"
    r"|(?:avoid|refrain|abstain|resist|skip|omit|exclud|eliminat|remov|drop|ditch|strip|delet"
    r"|forbid|prohibit|disallow|outlaw|blacklist|forgo|forget|neglect|ax|scrap|shun|eschew)"
    r"(?:e|e?s|[pt]?ed|den|[pt]?ing)?|ban(?:s|ned)?|(?:steer|stay|keep)\w* (?:clear|away)|rid"
    r"|except|other than|outside(?= of)|apart from|besides"
    r"|taboo|off[ -](?:limits|the table)|un(?:acceptable|welcome|wanted)|illegal|absent|devoid"
    r"|(?<!feel )free|(?<!without )fail(?= to)|missing|hates?|dislikes?|detests?|allergic"
    r"|(?:sick|tired) of|(?<!spell )(?<!write )(?<!stand )(?<!point )(?<!call )out(?! loud))\b",
    zh=r"避免|禁止|严禁|禁忌|避开|回避|杜绝|去掉|去除|删[掉除去]|讨厌|拒绝|排除|省略|省[掉去]|屏蔽"
    r"|不(?!同|仅|但|错|管|论)|(?<![分特区类级个性告识])别(?!的)|[勿没禁免忌忘漏缺]|无(?!论)"
    r"|少(?=不了)|(?<=不[能可得])少(?!于)",
)
FOR = Cue(
    en=r"\b(?:(?:us|includ|contain|mention|incorporat|featur|employ|insert|add|appear|occur|repeat"
    r"|requir|need|want|expect|plac|integrat|embed|sprinkl|weav|utiliz|appreciat|prefer|accept"
    r"|append|attach|tack|stick|squeez|sneak|slip|throw|fit|work|show|remember|ensur)"
    r"(?:e|e?s|r?ed|r?ing)?|say(?:ing)?|put(?:ting)?|must|should|shall|ha(?:s|ve) to|having|sure"
    r"|(?:come|turn|pop|crop)s? up|mandatory|essential|present|in there|would (?:like|love)|only"
    r"|please"
    r"|everything|every|entire(?:ly)?|whole|throughout|nothing but)\b",
    zh=r"使用|采用|出现|包含|包括|提到|提及|加入|添加|融入|植入|嵌入|必须|务必|一定|确保|记得|希望"
    r"|需要|写[进入]|一律|通篇|全[部程文篇]|[用带加含有放附写要得需须应请只仅都]",
)
_NEUTRAL = Cue(
    en=r"\b(?:i|we|you|your|yourself|me|us|my|the|an?|any|all|each|both|either|one|single|some|it"
    r"|its|this|that|these|those|them|they|there|here|itself|themselves|is|are|be|being|been|am"
    r"|do|does|did|can|could|may|might|will|would|has|have|get|gets|make|let|keep|kept|leave|left"
    r"|cut|see|seeing|hear|hearing|find|spot|stand|try|go|write|writing|written|type|to|of|in|into"
    r"|from|at|on|for|with"
    r"|within|inside|under|as|by|up|if|and|or|but|so|then|also|too|just|even|ever|really|very"
    r"|strictly|absolutely|completely|totally|altogether|somewhere|anywhere|anything|whatsoever"
    r"|often|sparingly|always|again|however|though|allowed|permitted|welcome|supposed"
    r"|circumstances?"
    r"|costs?|point"
    r"|means|way|total|overall|following|above|exact|exactly|emphasis|markdown|number|count|times"
    rf"|limit|frequency|(?:{WHOLE.en}|{DELIVERABLE.en})s?)\b",
    zh=rf"{WHOLE.zh}|{DELIVERABLE.zh}|它们?|这[些个两几]*|那些|任何|一[个律次概]|所有|以上|上述"
    r"|绝对"
    r"|千万|允许|可以|看[到见]|次数|数量|个数|总[数共]|频率|控制|保持|限制|突出|重点|强调|[重反]复"
    r"|markdown|[去我你您的了地在中里内上把将被是为也就还再很想见能可该许准均各但并且和或会让给个止词字]",
)
_WORD = Cue(en=r"[a-z]+(?:'[a-z]+)?|□", zh=rf"[{HAN}□]|[a-z]+")
# Asides and examples of a format say nothing about which way a rule leans.
_ASIDE = Cue(
    en=r"\([^()]*\)|\[[^\[\]]*\]|\*[^*]+\*|<<[^<>]*>>|\b(?:such as|like|e\.g|i\.e|for example)\b",
    zh=r"\([^()]*\)|\[[^\[\]]*\]|\*[^*]+\*|<<[^<>]*>>|[例比]?如",
)
_STOCK = (_ASIDE, AGAINST, FOR, _NEUTRAL)
_BREAK = Cue(
    en=r"[,;:—]| - |--|\((?![^()]*\))|\b(?:and|(?<!nothing )but|so|while|whilst|where|which|because"
    r"|since|then|with(?= nothing | no other )|that(?= \w))\b",
    zh=r"[,;:—]|但是?|并且?|而?且|所以|因为",
)
_DISPLEASURE = Cue(
    en=r"\b(?:upset|angry|mad|furious|annoyed|unhappy|disappointed|sad|shame|pity|scream|cry|fired"
    r"|fails?|reject\w*|penal\w+|punish\w*|lose|disqualif\w+|deduct\w*|crash\w*|breaks?|trouble"
    r"|wrong|invalid|useless)\b",
    zh="生气|不高兴|失望|扣分|不合格|不及格|重写|打回|作废|崩溃|抓狂|遗憾|可惜|零分|报错",
)
_CONDITION = Cue(en=r"\b(?:if|whenever|(?P<negative>unless))\b", zh="如果|要是|一旦|假如|若|只要")
_TOPIC = Cue(
    en=r"\b(?:about|regarding|explain\w*|defin\w+|describ\w+|discuss\w*|analy[sz]\w+|compar\w+"
    r"|mean(?:ing|s|t)?(?! of)|meanings?|origins?|history|etymology|translat\w+|rhym\w+|synonyms?"
    r"|pronounc\w+|differen\w+|why|how|what|when|who|whether|was|were|had|replac\w+|instead"
    r"|titled|called|named|learn\w*|teach\w*|convert\w*|versus|vs)\b",
    zh="关于|解释|介绍|讲讲|分析|讨论|含义|意思|来源|起源|历史|翻译|区别|用法|为什么|如何|怎[么样]"
    "|什么|学习|替换|代替|围绕|主题|为题",
)
_HEDGE = Cue(
    en=r"\b(?:too (?:many|much|often)|over-?\w+|sparingly|many|much|few|lots?|excessive\w*|worry"
    r"|mind|care|afraid|hesitate|shy|necessar\w+|unnecessar\w+|optional|need not|no need|feel free"
    r"|not (?:have|need) to|not (?:required|needed)|rely\w*|correct\w*|proper\w*|misus\w+"
    r"|maybe|perhaps|can be|may be)\b",
    zh="太多|过多|过度|滥用|少用|尽量少|不必|不一定|不介意|无所谓|可有可无|正确|错误|乱用|除[了非]"
    "|[写用拼]错",
)


def clause_around(sentence: Sentence, start: int, end: int) -> tuple[int, int]:
    """The clause that holds a stretch."""
    earlier = [each.end() for each in _BREAK.all_in(sentence, max(0, start - _REACH), start)]
    aside = _ASIDE.after(sentence, end + sentence.text.startswith(" ", end))
    later = _BREAK.within(sentence, aside.end() if aside else end, end + _REACH)
    last = later.start() if later else min(len(sentence.text), end + _REACH)
    first = max(earlier, default=max(0, start - _REACH))
    return first + (first < start and sentence.text[first] == " "), last


def strangers(sentence: Sentence, start: int, end: int) -> int:
    """How many words in a stretch are not from the stock that rules are made of."""
    known = {
        at
        for cue in _STOCK
        for match in cue.all_in(sentence, start, end)
        for at in range(*match.span())
    }
    found = sum(word.start() not in known for word in _WORD.all_in(sentence, start, end))
    return found if sentence.language == "en" else (found + 1) // 2


def is_a_stranger(sentence: Sentence, start: int) -> bool:
    """Whether the word that starts here is not from that stock."""
    return not any(cue.after(sentence, start) for cue in _STOCK)


def negatives(sentence: Sentence, start: int, end: int) -> int:
    return sum(1 for _ in AGAINST.all_in(sentence, start, end))


def has_a_leaning(sentence: Sentence, start: int, end: int) -> bool:
    return any(cue.within(sentence, start, end) for cue in (AGAINST, FOR))


def is_the_topic(sentence: Sentence, start: int, end: int) -> bool:
    """Whether the clause discusses the thing in a stretch, or only advises on it."""
    first, last = clause_around(sentence, start, end)
    sides = (first, start), (end, last)
    return any(cue.within(sentence, *side) for cue in (_TOPIC, _HEDGE) for side in sides)


def is_against(sentence: Sentence, start: int, end: int, most_strangers: int) -> bool | None:
    """Which way the clause leans on the thing in a stretch; None if it is no rule about it."""
    first, last = clause_around(sentence, start, end)
    sides = (first, start), (end, last)
    if is_the_topic(sentence, start, end):
        return None
    count = sum(negatives(sentence, *side) for side in sides)
    if condition := _CONDITION.within(sentence, max(0, start - _REACH), last):
        return _is_threatened(sentence, condition, start, end)
    if sum(strangers(sentence, *side) for side in sides) > most_strangers:
        return None
    is_a_rule = count or any(FOR.within(sentence, *side) for side in sides)
    return count % 2 == 1 if is_a_rule else None


def _is_threatened(
    sentence: Sentence, condition: re.Match[str], start: int, end: int
) -> bool | None:
    """A condition is a rule only where meeting it displeases the asker."""
    displeasure = _DISPLEASURE.within(sentence)
    if (
        not displeasure
        or condition.start() > start
        or strangers(sentence, condition.end(), start) > 1
    ):
        return None
    last = clause_around(sentence, start, end)[1]
    last = min(last, displeasure.start()) if displeasure.start() >= end else last
    count = negatives(sentence, condition.end(), start) + negatives(sentence, end, last)
    return (count + bool(condition.lastgroup)) % 2 == 0
