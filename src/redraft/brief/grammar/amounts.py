"""Numbers, ranges and the comparators on either side of them: "at most 1.5k", "两三百左右".

Negation composes with the comparator, so "no more than", "must not exceed" and "不得超过" need
no entries of their own: each is "more than", negated.
"""

import re
from typing import NamedTuple

from redraft.brief.grammar.sentence import Cue, Sentence, run_of
from redraft.brief.grammar.vocabulary import DELIVERABLE, NOT, REWORK, WHOLE
from redraft.text.numbers import IN_CHINESE, IN_ENGLISH, SCALE_WORD, last_scale, value_of

_DIGITS = (
    r"(?:\d{1,3}(?:,\d{3}){1,2}|\d\d?[ .]\d00(?= words| characters)|\d{1,7}(?:\.\d{1,2})?)(?!\d)"
)
_ENGLISH = rf"{_DIGITS}(?:k\b|{SCALE_WORD})?|{IN_ENGLISH}"
_CHINESE = rf"{_DIGITS}(?:[百千万]|[kw](?![a-z]))?|{IN_CHINESE}"

NUMBER = Cue(
    en=rf"(?P<between>\bbetween )?(?<![\w.$£€#/])(?P<low>{_ENGLISH})"
    rf"(?:(?: ?[-~—] ?|-? to |-to-| or |(?(between) and |(?!)))(?P<high>{_ENGLISH}))?",
    zh=rf"(?<![\d.第几一二两三四五六七八九十百千万])(?!(?<=数)[十百千万])(?P<low>{_CHINESE})"
    rf"(?:(?:个?字|[个句段行条])?(?:[-~—]{{1,2}}|到|至|或)(?P<high>{_CHINESE}))?",
)
_THOUSANDS = re.compile(r"[ .](?=\d{3})")
_TWO_DIGITS = re.compile(r"(.*?)([一二两三四五六七八])([二两三四五六七八九])([十百千万]?)")


def numbers_in(match: re.Match[str]) -> tuple[int, int]:
    """Like `range_of`, for readers to whom an ill-formed number is as good as none."""
    return range_of(match) or (0, 0)


def range_of(match: re.Match[str]) -> tuple[int, int] | None:
    """Both ends of a match of `NUMBER`, equal unless it is a range. None if it is ill-formed."""
    low, high = match["low"], match["high"]
    if high is None and (loose := _TWO_DIGITS.fullmatch(low)):
        # Two digits in a row are a range: 两三百 is 200 to 300.
        low, high = (loose[1] + digit + loose[4] for digit in loose.group(2, 3))
    if high is None and low in ("a couple", "a couple of"):
        return 2, 3
    first, last = (value_of(_THOUSANDS.sub("", end)) for end in (low, high or low))
    if first is None or last is None:
        return None
    # The ends may share a scale: "two to three hundred", "1-2k".
    if high and first < 10 and first * last_scale(high) < last:
        first *= last_scale(high)
    return round(first), round(last)


_TOLERANCE_PERCENT = 10

_LINKING = run_of(
    "a|an|of|is|be|to|at|total|about|around|approximately|length|word|character|count|limit"
    "|use|include|write|contain|have|only|just|the|should|must"
)
_KEPT = r"(?:[\w'□-]+ ){0,7}?"
_ZH_LINKING = r"[^\d,;。!?、和且但□一两二三四五六七八九十]{0,10}?[:为]?"
_BEFORE = Cue(
    en=r"(?:(?P<at_most>\b(?:at (?:the |very )*most|max\.?|up to|within|as many as|upper limit"
    rf"|(?:limit|restrict|cap|confine)(?:ed|ped|s)? {_KEPT}(?:to|at)(?! about| around| approx)"
    rf"|(?:keep|kept|hold) {_KEPT}to(?! about| around| approx)|limit|cap|ceiling|budget"
    r"|fits? (?:in|into|on)(?: an? \w+)?|(?:room|space) for|cuts? off (?:at|after)"
    r"|less than or equal to)\b|≤|<=|=<)"
    r"|(?P<at_least>\b(?:at (?:the |very )*least|min\.?|upwards of|lower limit"
    r"|(?:more|greater) than or equal to)\b|≥|>=)"
    r"|(?P<more>\b(?:(?:more|longer|greater|higher) than|over|above|beyond|past|exceed\w*"
    r"|in excess of)\b|(?<![>-])>)"
    r"|(?P<less>\b(?:(?:less|fewer|shorter|lower) than|under|below|sub)\b|(?<!<)<)"
    r"|(?P<exactly>\b(?:exactly|precisely)\b)"
    r"|(?P<about>\b(?:about|around|approximately|close to|near|nearly|some|ca)\b|~|≈))"
    rf"[ .:=(-]*{_LINKING}~?",
    zh=rf"(?P<at_least>至少|最少|少说|起码|最低|最短|下限){_ZH_LINKING}|(?P<at_least_sign>≥|>="
    r"|大于等于)"
    rf"|(?P<at_most>至多|最多|最长|顶多|上限){_ZH_LINKING}"
    r"|(?P<at_most_sign>≤|<=|小于等于|限制?[在为于:]?|限定[在为]?|只能[放填]下?|(?:发得?完|[放装]得下)\()"
    r"|(?P<more>超过|超出|多于|大于|高于|长于|多过|超|(?<!>)>)"
    r"|(?P<less>少于|小于|低于|短于|少过|不到|不足|(?<!<)<)"
    r"|(?P<exactly>恰好|正好|刚好|严格|精确)(?:包含|使用|写|有|为|是|出现|用)?"
    r"|(?P<about>大约|大概|约|~|≈)[为在要有写]?",
)
_AFTER = Cue(
    en=r"(?: long| in length| total| in total)?[ ,(]*(?:(?:absolute|hard|strict) )?"
    r"(?:(?P<at_most>or (?:less|fewer|under|below|shorter)|and under|at (?:the |very |a )*(?:most"
    r"|max)|tops"
    r"|(?:(?:is|would be|as) (?:the|your|my|an?) (?:\w+ )?)?(?:limit|cap|ceiling|max)"
    r"|no (?:more|longer)(?! than|,? (?:and )?no less))"
    r"|(?P<at_least>or (?:more|longer|over|above)|and (?:up|above|over)|at (?:the |very "
    r"|a )*(?:least|min)"
    r"|(?:(?:is|would be|as) (?:the|your|my|an?) (?:\w+ )?)?(?:min|floor))"
    r"|(?P<exactly>exactly|precisely|no more,? (?:and )?no less)|(?P<about>or so))"
    # In "100 words, max 3 emojis" the comparator belongs to the next number.
    r"\b(?![ .:]*(?:of )?(?:\d|one\b|two\b|three\b|four\b|five\b))"
    r"|(?P<at_least_sign> ?\+(?![/ ]?[-\d]| a))",
    zh=r"(?P<at_most>[及或]?以[内下]|之内|内(?!容)|为限|封顶|打住|为止|或更少|为上限)"
    r"|(?P<at_least>[及或]?以上|起步?(?![\u4e00-\u9fff])|或更多|打底|\+)|(?P<about>左右|上下)"
    r"|(?P<exactly>整(?![\u4e00-\u9fff]))",
)
# Comparators that stand between a number and its unit: "500+ words", "45 or fewer words".
INFIX = Cue(
    en=r"(?:(?P<at_least> ?\+|[ -]plus| or more)|(?P<at_most> or (?:less|fewer)| max)"
    r"|(?P<about>-?ish| or so|-odd))",
    zh=r"(?P<at_least>\+|多|余)|(?P<about>来|左右)",
)
_NEGATION = Cue(
    en=rf"\b(?:{NOT.en}|no|nothing|none|without|avoid)[ :]+"
    + run_of(
        r"be|being|go|going|run|running|use|using|write|writing|make|making|let|get|take|have"
        r"|contain|include|add|appear|used|ever|any|anything|to|it|them|the|your|a|an|want|need"
        r"|should|must|may|can|single|of|with|that|is|are|sentences?|paragraphs?|lines?|items?"
        rf"|bullets?|points?|{WHOLE.en}|{DELIVERABLE.en}"
    ),
    zh=rf"(?:{NOT.zh}|不|避免)(?:使用|出现|写|用|包含)?",
)
# "I don't want to read more than", but not "a poem that does not rhyme with more than".
_FAR_NEGATION = Cue(
    en=r"\b(?:not|never) (?:(?!(?:and|but|with|in|using|that|which|forget|fail|only|just)\b)"
    r"[a-z]+ ){1,6}"
)
# "Anything under 200 words won't do" asks for the opposite.
_REJECTED = Cue(
    en=r",? (?:and )?(?:(?:i|it|you) )?(?:is|are|will|would|gets?)(?: be)? "
    r"(?:not (?:do|work|be )?(?:accept\w+|allowed|enough|ok|okay|read)?(?=\W*$|,)|too (?:long|short"
    r"|much|many)"
    r"|unacceptable|rejected|penali[sz]ed|useless|fail)",
    zh=r"的?话?,?(?:就|都|会|将|一律|算)*(?:不行|不合格|不收|扣分|太[长短]|无效|作废)",
)
_MARGIN = Cue(
    en=r"[ ,(]*(?:±|\+/?-|plus or minus|give or take) ?(?P<size>\d{1,4}) ?"
    r"(?P<percent>%| ?percent)?",
    zh=r"[,(]*(?:±|\+/?-|上下浮动|误差)(?:不超过)?(?P<size>\d{1,4})(?P<percent>%)?",
)
_CHANGES_FROM = Cue(en=rf"\b(?:{REWORK.en})\b.* from ", zh="从")
_NEGATED = {"more": "at_most", "less": "at_least"}


class Amount(NamedTuple):
    min: int | None
    max: int | None
    start: int
    end: int
    number: int  # where the number itself starts
    comparator: str  # "" for a bare number
    is_range: bool

    @property
    def is_firm(self) -> bool:
        """Whether the brief sets a limit, as opposed to naming a size."""
        return self.comparator not in ("", "about")


def amount_at(
    sentence: Sentence,
    number: re.Match[str],
    end: int,
    *,
    approximate: bool = False,
    negated: bool = False,
) -> Amount | None:
    """The amount around a match of `NUMBER` whose unit stops at `end`.

    A bare number is exact unless `approximate`. `negated` is for a negation too far away to be seen
    from here: "do not use the word very more than twice".
    """
    if (ends := range_of(number)) is None:
        return None
    low, high = ends
    is_range = low != high
    if is_range and _CHANGES_FROM.before(sentence, number.start()):
        low = high
    comparator, start, end = _comparator_around(sentence, number, end)
    negation = _NEGATION.before(sentence, start)
    if not negation and comparator in _NEGATED:
        negation = _FAR_NEGATION.before(sentence, start)
    if negation:
        start, negated = negation.start(), True
    elif comparator in _NEGATED and (rejection := _REJECTED.after(sentence, end)):
        end, negated = rejection.end(), True
    if low > high or (negated and comparator not in _NEGATED):
        return None
    comparator = _NEGATED[comparator] if negated else comparator
    least, most = _bounds(comparator, low, high, approximate)
    if margin := _MARGIN.after(sentence, end):
        size = int(margin["size"]) * high // 100 if margin["percent"] else int(margin["size"])
        least, most, end, comparator = max(0, low - size), high + size, margin.end(), "about"
    if most is not None and most < 0:
        return None
    return Amount(least, most, start, end, number.start(), comparator, is_range)


def _comparator_around(sentence: Sentence, number: re.Match[str], end: int) -> tuple[str, int, int]:
    """The comparator that governs a number, and the stretch that holds them both."""
    before, after = _BEFORE.before(sentence, number.start()), _AFTER.after(sentence, end)
    comparator, trailing = _comparator(before), _comparator(after)
    loosens = after and comparator == "exactly" and "no more" not in after[0]
    if comparator in ("", "about") or loosens:
        comparator = trailing or _comparator(INFIX.after(sentence, number.end())) or comparator
    start = before.start() if before else number.start()
    return comparator, start, after.end() if after and trailing == comparator else end


def _comparator(match: re.Match[str] | None) -> str:
    return (match.lastgroup or "").removesuffix("_sign") if match else ""


def _bounds(
    comparator: str, low: int, high: int, approximate: bool
) -> tuple[int | None, int | None]:
    match comparator:
        case "at_least":
            return low, None
        case "more":
            return low + 1, None
        case "at_most":
            return None, high
        case "less":
            return None, high - 1
        case "about" | "" if low == high and (approximate or comparator):
            # "About five sentences" allows four or six, though 10% of five is less than one.
            slack = max(low * _TOLERANCE_PERCENT // 100, 1 if comparator else 0)
            return max(low - slack, min(low, 1)), high + slack
    return low, high
