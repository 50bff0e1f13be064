"""Whether a brief demands a thing, forbids it or only talks about it.

First comes a verb and its object, with only small words and earlier items of the same list between
them: "no jargon, emojis or hashtags". Failing that, the thing's clause is weighed as a whole, and
then a later clause that refers back to it: "Avoid them". None of the three finds a rule in "do not
use too many hashtags" or "a guide to hashtags".
"""

import re
from typing import NamedTuple

from redraft.brief.grammar.binding import is_binding, is_conditional, is_negated
from redraft.brief.grammar.clauses import clause_around, is_a_stranger, is_against, strangers
from redraft.brief.grammar.sentence import HAN, QUOTE, Cue, Sentence, run_of
from redraft.brief.grammar.vocabulary import DELIVERABLE, NOT, WHOLE

_USE = (
    r"(?:us(?:e|es|ing)|includ(?:e|es|ing)|contain(?:s|ing)?|mention(?:s|ing)?|say(?:ing)?|have|has"
    r"|add(?:ing)?|insert|put|incorporat(?:e|ing)|featur(?:e|es|ing)|(?:work|weave) in|employ"
    r"|repeat"
    r"|want|need|offer|call (?:us|it|them|\w+s)|(?:refer to|describe) \w+(?: \w+)? as)"
)
_SMALL_WORDS = (
    "the|an?|any|all|all of|each of|both|these|this|those|following|exact|exactly|specific|such"
    "|kinds? of|sort of|form of|use of|mention of|usage of|some|its|markdown|seo|target|primary"
    "|promo|discount|coupon|brand|product|every one of|every|single|of the|of these|either"
)
_ITEM = rf"(?!{_USE}\b)[\w'□#-]++(?: (?!(?:and|or|nor|but)\b)[\w'□#-]++){{0,3}}(?: \([^()]*\))?"
_JOIN = r"(?:,? (?:and|or|nor) |, |/)"
_ZH_USE = (
    "使用|采用|出现|包含|包括|含有|提到|提及|加入|添加|加上|带上|带有|写上|写到|融入|植入|嵌入|附上"
    "|配上|用上|用到|夹杂|[用带加含有说提写配夹]"
)
_ZH_PLACE = r"(?:在[^,;。]{1,12}?[中里内方])?"
_ZH_SMALL = (
    r"(?:任何|所有|一切|以下|下列|如下|这些|这几个|一个|一些|直接|再|诸如|类似|像|全部|的|markdown"
    r"|:|\[)*"
)
_ZH_ITEMS = (
    rf"(?:(?!{_ZH_USE})(?:(?![和或与及])[{HAN}a-z□]){{1,8}}(?:、|和|或者?|与|以?及|/)){{0,8}}"
)

_FORBIDS = Cue(
    en=rf"\b(?:(?:{NOT.en}|no|zero|without|avoid(?:s|ing)?|refrain from"
    r"|(?:steer|stay) (?:clear of|away from)"
    r"|skip|omit|exclud(?:e|ing)|ban|banned|forbidden|prohibited|remove|drop|leave out|free of"
    r"|ditch"
    r"|get rid of|cut out|lose|none of|neither|sans)[ :]+)"
    + run_of(rf"{_USE}|ever|to|from|you|be|write|output|allowed|permitted|see|do", 5)
    + run_of(_SMALL_WORDS)
    + rf"(?:(?:{_ITEM}{_JOIN}){{1,8}}(?:(?<=or ){_USE} )?(?:any |the |(?<=or )an? )?)?"
    + r"(?:(?:[\w-]+,? ){1,3}\(?(?:like|such as|including|e\.g\.,?) )?",
    zh=rf"(?:{NOT.zh}|避免|禁用|无需|不需要|杜绝|去掉|删除|删掉|忌用?|没有|无|(?<!从)不|(?<=^我们)从不){_ZH_PLACE}"
    r"(?:直接|再|给我)?"
    rf"(?:{_ZH_USE})?{_ZH_SMALL}{_ZH_ITEMS}{_ZH_SMALL}",
)
_DEMANDS = Cue(
    en=rf"\b(?:{_USE}|with|not forget|required|mandatory|must-have|give it|give|provide)[ :]+"
    + run_of(_SMALL_WORDS)
    + rf"(?:(?:{_ITEM}(?:,? and |, )){{1,8}}{run_of(_SMALL_WORDS)})?",
    zh=rf"(?:{_ZH_USE}|要|需|必备|必含){_ZH_SMALL}{_ZH_ITEMS}{_ZH_SMALL}",
)
_PREDICATE = run_of("should|must|may|can|shall|is|are|does|do|needs?|has|have|to|also|strictly", 4)
_FORBIDDEN = Cue(
    en=rf"(?:{_JOIN}{_ITEM}){{0,4}}:? {_PREDICATE}(?:(?:{NOT.en}) (?:to )?(?:be )?"
    r"(?:appear|occur|show up|used|included|mentioned|present|allowed|permitted|in (?:the|your))"
    r"|(?:be )?(?:avoided|banned|forbidden|prohibited|off[ -]limits))\b|: ?(?:no|none)\b(?! \w)"
    r"|-free",
    zh=rf"{_ZH_PLACE}[都均也]?(?:一律)?(?:(?:{NOT.zh}){_ZH_PLACE}(?:出现|使用|用|提)|是?禁用)"
    r"(?![^,;。]*□)",
)
_DEMANDED = Cue(
    en=rf" {_PREDICATE}(?:appears?|occurs?|shows? up"
    r"|(?:be )?(?:used|included|mentioned|required))\b",
    zh=r"[^,;。不□]{0,12}?出现",
)
_PERMITTED = Cue(
    en=r" (?:(?:is|are) )?(?:ok|okay|fine|welcome|optional|encouraged)\b| ?\(optional"
    r"|[^.;]{0,40}\b(?:except|unless|other than|apart from|besides|if(?! possible| you can\b)"
    r"|where (?!ever)|when(?:ever)?(?! you| writing| answering| responding| describing))\b"
    r"| (?:too (?:much|often)|excessively|repeatedly|a lot|as an? (?:verb|noun))\b",
    zh=r"[^;。]{0,12}(?:除非|除了|除外)|可有可无|可选|太多|过多",
)
# "No dashes for bullets" and "no full stop at the end" allow them elsewhere.
_IN_ONE_ROLE = Cue(
    en=r" (?:at the (?:start|beginning|end)|for (?!this|the|your|now)|to separate|as bullets?)",
    zh="(?:来|作为?)?(?:结尾|开头|收尾)",
)
_IN_ONE_PLACE = Cue(
    en=r"\b(?:end|start|begin|finish|open|close)\w*(?: [\w'-]+){0,4} (?:with|in|on)(?: an?| the)? ",
    zh=r"(?:[前后]面|[句行段][首末尾]|末尾|[题句]后)[^,;。]{0,6}",
)
_DO_NOT = Cue(
    en=rf"\b(?:{NOT.en}|without|avoid|refrain from|no need to) (?:ever )?",
    zh=rf"(?:{NOT.zh}|不必|避免)(?:随意|擅自)?",
)
# "Do not remove the emojis" keeps those that a text has, and asks for none where it has none.
_LEAVES_ALONE = Cue(
    en=rf"{_DO_NOT.en}(?:\w+ or )?"
    r"(?:remov|delet|drop|strip|cut|los|ditch|get rid|tak|avoid|ban|eliminat)"
    r"(?:e|[npt]?ing)?\b",
    zh=rf"{_DO_NOT.zh}(?:增|..或)?(?:删|去[掉除]|避[免开]|回避)",
)
_RULES_OUT_ALL = Cue(en=r"\b(?:do not|never|avoid) (?:\w+ ){1,3}(?:that|which) (?:\w+ )?")
# A neighbour may narrow the thing to some of its uses: "stray commas", "a comma after the name".
_NARROWED_BEFORE = Cue(
    en=r"\b(?:oxford|serial|stray|extra|double|trailing|random|other|more|first|last|same|by"
    r"|after|before|between|around|than|for|(?:end|start|begin|finish)\w* with"
    r"|(?:\d+|two|three|four|five|some|any) of(?: these| the following)?)(?: the| an?)? ",
    zh="多余的?|连续的?|英文|半角|其他",
)
_NARROWED_AFTER = Cue(
    en=rf" (?:after|before|between|around|to (?!appear|be|show|occur|come)|as an? (?!key)"
    rf"|(?:in|inside|within) (?!(?:\w+ ){{0,3}}(?:it|there|this|{WHOLE.en}|{DELIVERABLE.en})\b))",
    zh="[前后]面?|之[前后间]|分隔|隔开",
)
_REFERS_BACK = Cue(
    en=r"\b(?:(?:these|those|this|that)(?: (?:key)?words?| terms?| phrases?)?|them|they|both|it)\b"
    r"|(?=none\W*$)|\bany(?=\W*$)",
    zh=r"它们?|这[些个两几]*(?:词语?|字)?|(?=[都均])",
)
_SOMEONE_ELSE = Cue(
    en=r"\b(?:(?:who|whose|why|how|whether|where (?:an?|someone|people|he|she|they))\b"
    r"|(?:ask|tell|remind|urg|advis|warn|teach|instruct|encourag)"
    r"(?:e?s|ing)? (?!me\b|you\b)|(?:tips|guide|advice|reasons|ways) (?:on|for|to)"
    r"|(?:explain|announc|saying|stating)\w* that"
    r"|(?:our|my|their|most|many) \w+ (?:do|does|did|always|often|never))(?:(?! and "
    r"| but )[^,;:(])*",
    zh=r"(?:提醒|告诉(?!我)|劝|试图|呼吁)[^,;:(]*",
)
_MAY = Cue(en=r"\b(?:may|might|can|could)\b(?! you| not| only)", zh="(?<![不只])(?:可以|允许)")
_LISTS_OTHERS = Cue(en=r"\w(?:,|/| and| or| nor) ?(?!no\b)", zh=r"[、和或与及/]")
_MOST_STRANGERS = 3


class Stance(NamedTuple):
    """What is said of a thing, and the stretch of the sentence that says it."""

    forbids: bool
    start: int
    end: int


def stance_on(
    sentence: Sentence, start: int, end: int, *, distinctive: bool = False
) -> Stance | None:
    """Whether the thing named in a stretch is demanded or forbidden; None if neither is sure.

    A `distinctive` thing is seldom named but in a rule, so its clause may be worded more freely.
    """
    if is_relaxed(sentence, end):
        return None
    stance = _governed(sentence, start, end) or _weighed(sentence, start, end, distinctive)
    stance = stance or _referred_to(sentence, start, end, distinctive)
    if stance is None:
        return None
    if _LEAVES_ALONE.within(sentence, clause_around(sentence, stance.start, end)[0], start):
        return None
    if stance.forbids:
        in_one_place = _IN_ONE_PLACE.before(sentence, start)
        return None if in_one_place or _IN_ONE_ROLE.after(sentence, end) else stance
    return stance


def _governed(sentence: Sentence, start: int, end: int) -> Stance | None:
    stance = _stated(sentence, start, end)
    if stance is None or not is_binding(sentence, stance.start):
        return None
    reversal = (_DO_NOT if stance.forbids else _RULES_OUT_ALL).before(sentence, stance.start)
    if reversal:
        return Stance(not stance.forbids, reversal.start(), stance.end)
    return None if not stance.forbids and is_negated(sentence, stance.start) else stance


def _weighed(sentence: Sentence, start: int, end: int, distinctive: bool) -> Stance | None:
    if is_narrowed(sentence, start, end):
        return None
    against = is_against(sentence, start, end, _MOST_STRANGERS if distinctive else 0)
    first, last = clause_around(sentence, start, end)
    if against is None or _SOMEONE_ELSE.before(sentence, start):
        return None
    if not against and _MAY.within(sentence, first, last):
        return None
    # "Do not misspell the word" forbids one thing that is done to it, and not the word.
    do_not = _DO_NOT.within(sentence, first, start)
    if do_not and do_not.end() < start and is_a_stranger(sentence, do_not.end()):
        return None
    return Stance(against, first, last)


def _referred_to(sentence: Sentence, start: int, end: int, distinctive: bool) -> Stance | None:
    """The stance of the next clause or sentence, where a pronoun stands for the thing."""
    last = clause_around(sentence, start, end)[1]
    if is_conditional(sentence) or QUOTE in sentence.text[end:]:
        return None
    for later, begin in ((sentence, last), (sentence.following, 0)):
        pronoun = later and _REFERS_BACK.within(later, begin)
        if not (later and pronoun and (distinctive or _named(pronoun))):
            continue
        if strangers(later, begin, len(later.text)) <= _named(pronoun):
            is_vague = pronoun[0] in ("it", "this", "that") and not _stated(later, *pronoun.span())
            stance = None if is_vague else stance_on(later, *pronoun.span())
            if stance:
                return Stance(stance.forbids, start, len(sentence.text) + (later is not sentence))
    return None


def _named(pronoun: re.Match[str]) -> bool:
    """Whether it comes with a noun, as in "these words"."""
    return " " in pronoun[0]


def _stated(sentence: Sentence, start: int, end: int) -> Stance | None:
    forbids, demanded = _FORBIDS.before(sentence, start), _DEMANDED.after(sentence, end)
    # In 'no fluff, and "Acme" must appear' the list of bans has stopped short of the thing.
    if forbids and not (demanded and (" and " in forbids[0] or "," in forbids[0])):
        return Stance(True, forbids.start(), end)
    demands, forbidden = _DEMANDS.before(sentence, start), _FORBIDDEN.after(sentence, end)
    # And in 'mention "Acme", and jargon is banned' the ban has a subject of its own.
    if forbidden and not (demands and forbidden[0].startswith((",", " and "))):
        return Stance(True, start, forbidden.end())
    if demands:
        return Stance(False, demands.start(), end)
    return Stance(False, start, demanded.end()) if demanded else None


def own_words(sentence: Sentence, start: int, thing: int) -> int:
    """Where a rule's quote starts: at the thing itself, if others are listed before it."""
    return thing if _LISTS_OTHERS.within(sentence, start, thing) else start


def is_relaxed(sentence: Sentence, end: int) -> bool:
    """Whether a permission or an exception follows: "lower case only, except for names"."""
    return _PERMITTED.after(sentence, end) is not None


def is_ruled_out(sentence: Sentence, end: int) -> bool:
    """Whether what stops here is the subject of a ban: "using capitals is not allowed"."""
    ban = _FORBIDDEN.after(sentence, end)
    return ban is not None and not ban[0].startswith((",", " and "))


def is_narrowed(sentence: Sentence, start: int, end: int) -> bool:
    """Whether only some uses of the thing in a stretch are meant."""
    return bool(_NARROWED_BEFORE.before(sentence, start) or _NARROWED_AFTER.after(sentence, end))
