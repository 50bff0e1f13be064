"""Reads the language that a brief names for the reply."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.binding import is_binding, is_conditional, is_negated
from redraft.brief.grammar.clauses import clause_around, negatives, strangers
from redraft.brief.grammar.scope import scope_of
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.vocabulary import CLAUSE_END, DELIVERABLE, WHOLE, WRITE
from redraft.checks.check import Check

# An ISO 639-1 code, then the language's names; the Chinese ones lack their final 语 or 文.
_TABLE = """
    ar arabic 阿拉伯 | bg bulgarian 保加利亚 | bn bengali 孟加拉 | cs czech 捷克 | da danish 丹麦
    de german 德 | el greek 希腊 | en english 英 | es spanish 西班牙 | fa persian farsi 波斯
    fi finnish 芬兰 | fr french 法 | gu gujarati 古吉拉特 | he hebrew 希伯来 | hi hindi 印地
    hu hungarian 匈牙利 | id indonesian 印尼 | it italian 意大利 | ja japanese 日 | ko korean 韩
    kn kannada 卡纳达 坎纳达 | ml malayalam 马拉雅拉姆 | mr marathi 马拉地 | ne nepali 尼泊尔
    nl dutch 荷兰 | no norwegian 挪威 | pa punjabi 旁遮普 | pl polish 波兰 | pt portuguese 葡萄牙
    ro romanian 罗马尼亚 | ru russian 俄 | sv swedish 瑞典 | sw swahili 斯瓦希里 | ta tamil 泰米尔
    te telugu 泰卢固 | th thai 泰 | tr turkish 土耳其 | uk ukrainian 乌克兰 | ur urdu 乌尔都
    vi vietnamese 越南 | zh chinese mandarin 中 汉
"""
_ROWS = [row.split() for line in _TABLE.strip().splitlines() for row in line.split("|")]
_CODES = {name: code for code, *names in _ROWS for name in names}

_NAME = Cue(
    en=rf"\b(?P<name>{'|'.join(name for name in _CODES if name.isascii())})\b(?: language)?",
    zh=rf"(?P<name>{'|'.join(name for name in _CODES if not name.isascii())})[语文]",
)
_INTRODUCES = Cue(
    en=r"\b(?:in|into|use|using|(?<=\w )to|language:|only)(?: only| entirely)?(?: the)?"
    r"(?: (?:simplified|traditional|british|american|us|uk|brazilian|mexican|formal|simple|plain"
    r"|fluent))? ",
    zh=r"(?:用|以|译[成为]|写成|改成|语言[:为是]|[篇封首份段则]|(?<=写)个|[一两]句|一个"
    r"|(?<=[\d百千万][字词])的?"
    r"|(?<=左右|以[内上])的|[篇封首则]关于[^,;。]{1,12}的)(?:简体|繁体|纯|全)?",
)
_NOT_THE_REPLY = Cue(
    en=r"\b(?:interested|fluent|proficient|degree|major\w*|skills?|lessons?|class(?:es)?|courses?"
    r"|say|said|means?|called|words?(?: for \S+)?(?<!\d words)|names?|terms?|quotes?|is|are|was"
    r"|were|learn\w*|teach\w*"
    r"|(?:is|are|was) written|new|introduction|guide|how|including) (?=in|to|use)\w+ (?:the )?",
    zh=r"(?:学习?|教|会|擅长|可以|能够|如何|怎么|开头|结尾|标题|摘要)[使]?用?",
)
_ALL_OF_IT = Cue(en=rf"\b(?:{WHOLE.en}|it|sure \w+ \w+) is (?:written )?in ")
_CLOSES = Cue(
    en=rf"{CLAUSE_END.en}| (?:only|please|rather|not|about|for|to|that|\w+ly|is|as|so|but|instead"
    r"|script|alone"
    r"|with|without|using|in|on|at|and|under"
    r"|throughout|the|an?)\b",
    zh=rf"{CLAUSE_END.zh}|{WRITE.zh}|.{{0,2}}(?:{DELIVERABLE.zh})|回答|回复|作答|书写|输出|表达"
    r"|介绍|小写|大写"
    r"|且|并|以|广告|短文|重新|进行|完成",
)
_SEVERAL = Cue(
    en=r"\bbilingual|\bboth languages|\bwith (?:an? )?(?:\w+ )?translation"
    r"|\btranslat\w+ .{0,60} and (?:then )?\w+ (?:it|the)\b",
    zh="双语|中英|英汉|对照|附.{0,4}翻译|翻译.{0,20}然后",
)
_JOINS = Cue(en=r",? (?:and|or) (?:then )?(?:in )?|/|, ", zh="[和与及或、]")
_INSISTS = Cue(
    en=r"\b(?:no|any) other language|\bonly (?:the )?\w+ language\b"
    r"|\bentirely in\b|\blanguage (?:only|other than|except|besides)"
    r"|\ban? \w+-language |\bin that language",
    zh="其他语言",
)
_SOLE = Cue(
    en=r"\b(?:only|nothing but|exclusively|solely|language (?:of|must|should|is)|stick to)\b",
    zh="[只仅]|语言",
)
_SPEAKS = Cue(
    en=r"\b(?:language|speaks?|understands?|reads?|exclusively|solely)\b",
    zh="语言|限定|[说讲懂]",
)
_TRANSLATES = Cue(en=r"\btranslat.*")


def read_language(sentences: Sequence[Sentence], task: Task) -> Iterator[Reading]:
    """The language of the reply, if the brief names exactly one."""
    if any(map(_SEVERAL.within, sentences)) and not any(map(_INSISTS.within, sentences)):
        return
    readings = [reading for sentence in sentences for reading in _named(sentence, task)]
    if insisted := [each for each in sentences if _INSISTS.within(each)]:
        # "No other language" outweighs a language that is named for a piece of the text.
        readings = [reading for each in insisted for reading in _named(each, task)] or readings
    if len({reading and reading.check.of for reading in readings}) == 1:
        yield from filter(None, readings[:1])


def _named(sentence: Sentence, task: Task) -> Iterator[Reading | None]:
    """Each language asked for, or None where it is one of two, or for a piece of the text."""
    for name in _NAME.all_in(sentence):
        link = _INTRODUCES.before(sentence, name.start())
        is_linked = link and _is_for_the_reply(sentence, link, name)
        if is_linked or _is_the_only_one(sentence, name):
            start = link.start() if link else name.start()
            scope = scope_of(sentence, start, name.end(), task)
            joined = _JOINS.after(sentence, name.end())
            paired = joined and _NAME.after(sentence, joined.end())
            check = Check(count="language", of=(_CODES[name["name"]],), min=1)
            is_whole = scope and not scope.part and not paired
            yield sentence.reading(start, name.end(), check) if is_whole else None


def _is_the_only_one(sentence: Sentence, name: re.Match[str]) -> bool:
    """As in "Hindi only", "nothing but German" and "the language must be Korean"."""
    first, last = clause_around(sentence, *name.span())
    if is_conditional(sentence) or negatives(sentence, first, name.start()) % 2:
        return False
    if _INSISTS.within(sentence):
        return True
    sole = _SOLE.within(sentence, first, last)
    others = strangers(sentence, first, name.start()) + strangers(sentence, name.end(), last)
    spoken = sum(1 for _ in _SPEAKS.all_in(sentence, first, name.start()))
    return bool(sole and others <= spoken and _CLOSES.after(sentence, name.end()))


def _is_for_the_reply(sentence: Sentence, link: re.Match[str], name: re.Match[str]) -> bool:
    if not _CLOSES.after(sentence, name.end()) or is_negated(sentence, link.start()):
        return False
    if link[0].startswith("to ") and not _TRANSLATES.before(sentence, link.start()):
        return False
    if _ALL_OF_IT.before(sentence, name.start()) or _INSISTS.within(sentence):
        return not is_conditional(sentence)
    return is_binding(sentence, link.start()) and not _NOT_THE_REPLY.before(sentence, name.start())
