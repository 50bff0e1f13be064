"""Reads a length that is relative to the original: "cut it by half", "字数不要超过原文"."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import clause_around
from redraft.brief.grammar.sentence import Cue, Reading, Sentence, run_of
from redraft.brief.grammar.vocabulary import CLAUSE_END, DELIVERABLE, MATERIAL, PIECE, UNIT, WHOLE
from redraft.brief.implied_lengths import Bound, relative_length
from redraft.brief.instructions import pasted_text
from redraft.checks.check import Check
from redraft.text.numbers import value_of

_SHARES = {
    "half": 1 / 2,
    "halve": 1 / 2,
    "third": 1 / 3,
    "quarter": 1 / 4,
    "fifth": 1 / 5,
    "double": 2.0,
    "triple": 3.0,
    "一半": 1 / 2,
    "半": 1 / 2,
    "翻倍": 2.0,
    "翻一倍": 2.0,
}
_DIGIT = "[一二两三四五六七八九十]"
_SHARE = Cue(
    en=r"(?P<share>\d{1,3} ?(?:%|percent)|(?:an? |one[ -]|two[ -]|three[ -])?(?:half|thirds?"
    r"|quarters?|fifth)\b|[1-3]/[2-5]|(?:\d(?:\.\d)?|two|three|four) ?(?:times|x)\b|double|triple)",
    zh=rf"(?P<share>\d{{1,3}}%|一半|{_DIGIT}分之{_DIGIT}|[1-3]/[2-5]|{_DIGIT}成"
    rf"|(?:{_DIGIT}|\d(?:\.\d)?)倍)",
)
_ROUGHLY = Cue(
    en=r"(?:(?:about|around|approximately|at least|at most|no more than|less than|more than"
    r"|under|over|up to|just) |~)?",
    zh=r"(?:大?约|大概|至少|最多)?",
)
_IT = (
    r"(?: (?:it|this|that|(?:the|this|my|our|its)(?: following| below| \w+(?= \w))?"
    rf" (?:{WHOLE.en}|{DELIVERABLE.en}|{MATERIAL.en}|length|word count))(?: below| above)?)?"
    r"(?: down| up| back| out)?"
)
_LESS = r"cut|shorten|trim|reduce|tighten|condense|shrink|compress|slim|(?:get|bring)(?= \w+ down)"
_MORE = "expand|lengthen|extend|increase|grow"
_LENGTH = r"(?:(?:the|its|current|original|present|of) )+(?:length|size|word count|words)\b"
_ORIGINAL = (
    r"(?:now|before|it (?:already )?(?:is|was)(?: now)?|this|mine"
    r"|(?:the|my) (?:original|source|current|draft)(?: length| one| text| version| draft)?)"
)
_ZH_LESS = "缩短|缩减|精简|压缩|删减|删掉|砍掉?|减少|缩写|[缩减删压短]"
_ZH_MORE = "扩写|扩充|扩展|加长|增加|扩"
_ZH_ORIGINAL = "(?:原文|原稿|原来|现在|原先|原有|原)的?(?:字数|长度|篇幅)?"

# The result is that share of the original.
_TO_A_SHARE = Cue(
    en=rf"(?:\b(?:{_LESS}|{_MORE}){_IT} (?:to|in) )?{_ROUGHLY.en}{_SHARE.en}"
    rf"(?: as long(?: as {_ORIGINAL})?| {_LENGTH}| of {_ORIGINAL})",
    zh=rf"(?:(?:{_ZH_LESS}|{_ZH_MORE})[到至成为]|不超过(?={_ZH_ORIGINAL})|(?={_ZH_ORIGINAL}))"
    rf"{_ROUGHLY.zh}(?:{_ZH_ORIGINAL}的?)?{_SHARE.zh}(?:的?(?:长度|篇幅|字数))?(?:左右|以[内下上])?",
)
_CUT_TO_A_SHARE = Cue(
    en=rf"\b(?:{_LESS}|{_MORE}){_IT} (?:to|in) {_ROUGHLY.en}{_SHARE.en}",
    zh=r"(?:字数|篇幅|长度)减?(?P<share>(?<=减)半|翻一?倍)",
)
_MULTIPLIES = Cue(en=rf"\b(?P<share>halve|double|triple)(?= \w){_IT}(?: in length)?")
# The result differs from the original by that share.
_BY_A_SHARE = Cue(
    en=rf"\b(?:{_LESS}|(?P<more>{_MORE})){_IT} (?:by )?{_ROUGHLY.en}{_SHARE.en}(?: or so)?",
    zh=rf"{_ROUGHLY.zh}(?:{_ZH_LESS}|(?P<more>{_ZH_MORE})){_ROUGHLY.zh}{_SHARE.zh}"
    r"(?:左右|以上)?(?:的?(?:字数|篇幅|长度))?",
)
_A_SHARE_SHORTER = Cue(
    en=rf"{_ROUGHLY.en}{_SHARE.en} (?:shorter|fewer words|(?P<more>longer))(?: than {_ORIGINAL})?"
)
_NO_LONGER = Cue(
    en=rf"\b(?:no|not(?: be| get| end up| make (?:it|this))?|without (?:making it|it getting))"
    rf"(?: any)? (?:longer|(?P<more>shorter))(?: than {_ORIGINAL})?"
    rf"|\bnot (?:exceed|go over|increase|add to) (?:{_LENGTH}|the original)"
    r"|\b(?:the )?same length or (?:shorter|less)",
    zh=rf"[不别][要能得可]?(?:(?:超过|多于|长于|超出|(?P<more>少于|短于)){_ZH_ORIGINAL}"
    rf"|比{_ZH_ORIGINAL}更?[长多]|变长|增加(?:字数|篇幅))|(?:字数|篇幅)[不别][要能得]?(?:增加|变多)",
)
_THE_SAME = Cue(
    en=rf"\b(?:(?:about|around|approximately) )?(?:the )?(?:same|similar) (?:length|word count)"
    rf"(?: as {_ORIGINAL})?|\b(?:length|word count) (?:about |approximately )?(?:the same"
    r"|unchanged)",
    zh=rf"(?:字数|篇幅|长度)(?:[和与跟]{_ZH_ORIGINAL})?(?:保持|基本|大致)*(?:不变|差不多|相当|相近|一致)"
    rf"|保持{_ZH_ORIGINAL}(?<=[数度幅])",
)
_SHORTER = Cue(
    en=rf"\b(?:(?:shorten|condense){_IT}|make (?:it|this) (?:a bit |much )?(?:shorter"
    r"|(?P<more>longer))"
    rf"|shorter than {_ORIGINAL})",
    zh=rf"(?:缩短|精简|压缩)一[下点些]|改短一?[点些]?|比{_ZH_ORIGINAL}更?短",
)
_TOLERANCE = Cue(
    en=r"[ ,(]*(?:within|±|\+/?-|give or take|plus or minus) ?(?P<size>\d\d?) ?(?:%|percent)\)?",
    zh=r"[,(]*(?:±|上下浮动|上下|误差)(?:不超过)?(?P<size>\d\d?)%(?:以内)?\)?",
)
_AT_LEAST = Cue(en=r"at least|(?<!no )more than|\bover\b", zh="至少|以上")
_AT_MOST = Cue(en="at most|no more than|less than|under|up to", zh="最多|不超过|以[内下]")
# Only small words may share the rule's clause, so "we cut it by half" is a fact and no rule.
_LEADS_IN = Cue(
    en=run_of(
        "please|can|could|you|just|try|to|keep|make|get|aim|for|it|this|the|should|must|be|needs?"
        r"|do|i|want|at|a|is|in|stay|result|rewrite|version|new|also|now|least|of|with|length",
        10,
    )
    + "$",
    zh=rf"(?:请|帮我|麻烦|[把将]?(?:下面|以下|这|它)[^,;。]{{0,8}}?|{WHOLE.zh}|{DELIVERABLE.zh}|字数"
    r"|篇幅|长度|整体|控制在|保持|但|要求?|需要?|再|总|改[完后]+|给我|为|是)*$",
)
_ENDS = Cue(
    en=rf"{CLAUSE_END.en}| (?:and|but|without|while|please|so|or so|for|if|to (?:fit|make))\b",
    zh=rf"{CLAUSE_END.zh}|[吧就即并且但]",
)
_OF_A_PART = Cue(
    en=rf"\b(?:each|every|the (?:\w+ )?(?:{PIECE.en}))\b", zh=rf"每|第.(?:{UNIT.zh})|{PIECE.zh}"
)
_CUES = (
    *(_TO_A_SHARE, _CUT_TO_A_SHARE, _A_SHARE_SHORTER, _BY_A_SHARE, _MULTIPLIES),
    *(_NO_LONGER, _THE_SAME, _SHORTER),
)


def read_relative_length(sentences: Sequence[Sentence], original: str | None) -> Iterator[Reading]:
    """The most exact such rule. With no `original`, it is about the text pasted in the brief."""
    for cue in _CUES:
        for sentence in sentences:
            for match in cue.all_in(sentence):
                if _is_a_rule(sentence, match):
                    yield from _read(sentence, cue, match, original or pasted_text(sentence))
                    return


def _is_a_rule(sentence: Sentence, match: re.Match[str]) -> bool:
    start, end = match.span()
    lead = sentence.text[clause_around(sentence, start, end)[0] : start]
    small_words = _LEADS_IN.search(lead, sentence)
    if not (small_words and small_words.start() == 0 and _ENDS.after(sentence, end)):
        return False
    if _OF_A_PART.within(sentence, 0, start) or match[0] in ("halve", "double", "triple"):
        return False
    return is_binding(sentence, start) and not is_negated(sentence, start)


def _read(sentence: Sentence, cue: Cue, match: re.Match[str], original: str) -> Iterator[Reading]:
    margin = _TOLERANCE.after(sentence, match.end())
    tolerance = int(margin["size"]) / 100 if margin else None
    if check := _length(sentence, cue, match, original, tolerance):
        yield sentence.reading(match.start(), (margin or match).end(), check, tentative=True)


def _length(
    sentence: Sentence, cue: Cue, match: re.Match[str], original: str, tolerance: float | None
) -> Check | None:
    grows = bool(match.groupdict().get("more"))
    if cue is _NO_LONGER:
        return relative_length(original, 1, "at_least" if grows else "at_most")
    if cue is _SHORTER:
        return relative_length(original, 1, "more" if grows else "less")
    if cue is _THE_SAME:
        return relative_length(original, 1, tolerance=tolerance)
    ratio = _value(match["share"])
    stated = max(0, match.start() - len("at least ")), match.end()
    at_least, at_most = (bool(each.within(sentence, *stated)) for each in (_AT_LEAST, _AT_MOST))
    if cue in (_BY_A_SHARE, _A_SHARE_SHORTER):
        if ratio > 1:  # "three times longer" may mean three times or four
            return None
        ratio = 1 + ratio if grows else 1 - ratio
        if not grows:
            at_least, at_most = at_most, at_least
    bound: Bound = "at_least" if at_least else "at_most" if at_most else "about"
    return relative_length(original, ratio, bound, tolerance)


def _value(share: str) -> float:
    if share in _SHARES:
        return _SHARES[share]
    if "/" in share or "分之" in share:
        above, below = share.split("/") if "/" in share else share.split("分之")[::-1]
        return float((value_of(above) or 0) / (value_of(below) or 1))
    number, unit = re.split(r"[ -]?(%|percent|times|x$|倍|成|half|third|quarter|fifth)", share)[:2]
    scale = {"%": 0.01, "percent": 0.01, "成": 0.1, **_SHARES}.get(unit, 1)
    return scale * (1 if number in ("", "a", "an") else float(value_of(number) or 0))
