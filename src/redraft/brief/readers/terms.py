"""Reads required, repeated, banned and preferred words, phrases and letters."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import has_a_leaning, is_against, is_the_topic, negatives
from redraft.brief.grammar.frequency import frequency_of
from redraft.brief.grammar.mentions import Mention, mentions
from redraft.brief.grammar.scope import scope_of
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.brief.grammar.stance import Stance, is_narrowed, own_words, stance_on
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.vocabulary import CLAUSE_END
from redraft.brief.readers.preferred_terms import preferences_in
from redraft.checks.check import Check
from redraft.checks.phrases import stays_whole

_MOST_QUOTED = 30  # the checks of a longer list quote their own term, and not the whole list
_LETTERS = ("letter", "letters", "字母", "character", "characters", "symbol", "symbols")
_VAGUE_NOUNS = ("", "name", "names", "line", "sentence", "character", "characters", "link", "url")
_ANY_FORM = Cue(
    en=r"\b(?:any|other|different) (?:form|tense)s?\b|\b(?:variant|variation|inflect|plural)\w*"
)
_EXACT_FORM = Cue(
    en=r"\b(?:exact (?:(?:key)?words?|terms?|forms?|spelling)|verbatim|as (?:written|is)"
    r"|(?<=□ )exactly(?! \d)|exactly as)\b",
    zh="原样|原形|一字不",
)
_BASE_FORM = re.compile("[a-z]+(?<![^su]s)")
_REFERS_TO_THEM = Cue(en=r"\b(?:them|it|these|those|each|words|forms?)\b")
_ONE_OF = Cue(
    en=r"(?<!every )(?<!each )\b(?:at least |any )?one of (?:the |these |following |exact )*"
    r"|\beither (?:the )?",
    zh=r"(?:以下|下列)?(?:任意|任一|其中)一?个?",
)
_KEYWORDS_FIELD = Cue(
    en=r"^(?:(?:seo|target|primary|secondary|main|focus|required|mandatory) )*(?:key ?words?"
    r"|concepts)"
    r"(?: to (?:be )?(?:used?|included?|mention(?:ed)?|work in))?(?::| -)"
    r"|^(?:words|terms|phrases)(?: to (?:use|include))?(?::| -)|^word list:"
    r"|^(?:mandator(?:y|ies)|must[ -]haves?):(?= □)",
    zh=r"^(?:seo|核心|必含)关键词:",
)
_BANNED_FIELD = Cue(
    en=r"(?:(?:key)?words?|terms?|phrases?) (?:to avoid|not to use"
    r"|(?:that )?(?:are (?:banned|forbidden|not allowed)"
    r"|(?:must|should|may|can) not \w+(?: \w+){0,4}))"
    r"(?=:|$)",
    zh="禁用词|违禁词",
)
_REQUIRED_FIELD = Cue(
    en=r"(?:(?:key)?words?|terms?|phrases?) (?:that )?(?:must|should) (?:all )?"
    r"(?:appear|be used|be included)(?: \w+){0,4}(?=:|$)"
)
# A quotation with no noun before it is a term only if the clause does not go on to describe it.
_LEAVES_IT_LITERAL = Cue(
    en=rf"{CLAUSE_END.en}| (?:in|at|and|or|but|anywhere|somewhere|throughout|exactly|verbatim|\d|no"
    r"|more"
    r"|less|fewer|only|should|must|may|can|is|are|appears?|does|please|as (?:an? |the )?key"
    r"|word for word"
    r"|naturally|for at|when|while|under|up to|a (?:max|min)|out\b|has to|needs to|to appear|never"
    r"|i will)",
    zh=r"(?!的?(?:风格|语气|口吻|格式|结构|方式|手法|形式|概念|理念|精神|主题|元素|部分|板块"
    r"|为[主标]?题|作为(?!关键)|[来做开结标分隔]))",
)
_WEAK_VERB = Cue(
    en=r"(?:with|give|provide|want|need|has|have|put|says"
    r"|(?<=.)(?<!and )(?<!it )(?<!should )(?<!must )say|saying|using|featuring)\b|\w+ an? ",
    zh=r"[用有说写要需配加]|带(?!上)|融入|采用",
)
_ADJECTIVE = Cue(en=r"\b[a-z-]+ ")
_EXAMPLES = Cue(en=r"\b(?:like|such as|e\.g)\b", zh="例如|比如|诸如|类似")
_AS_AN_EXAMPLE = Cue(en=rf"(?:{_EXAMPLES.en})[., ]+", zh=f"{_EXAMPLES.zh}|如")
# "End with the phrase X" is read as an ending, not as a phrase that may stand anywhere.
_AT_AN_EDGE = Cue(
    en=r"\b(?:start|begin|open|end|finish|close|conclude)\w*(?: (?!and\b)[\w#]+){0,6} "
)


def read_terms(sentences: Sequence[Sentence], task: Task) -> Iterator[Reading]:
    """What a brief asks of the terms that it mentions."""
    readings = [reading for sentence in sentences for reading in _read_sentence(sentence, task)]
    exact = [sentence for sentence in sentences if _EXACT_FORM.within(sentence)]
    starts = [sentence.start for sentence in exact]
    # A word with an upper limit too is counted one way for both.
    limited = {term for r in readings if r.check.max is not None for term in r.check.of}
    for reading in readings:
        at = bisect_right(starts, reading.position)
        is_exact = at > 0 and reading.position < exact[at - 1].end
        is_exact = is_exact or any(
            each.start > reading.position
            for each in exact[at : at + 1]
            if _REFERS_TO_THEM.within(each)
        )
        inflect = (
            not is_exact
            and _are_common_words(reading.check)
            and limited.isdisjoint(reading.check.of)
        )
        yield reading._replace(check=reading.check.but(inflected=True)) if inflect else reading


def _are_common_words(check: Check) -> bool:
    """Such a word is met by its other forms, as a name, a code or a plural is not."""
    common = (_BASE_FORM.fullmatch(term) and stays_whole(term) for term in check.of)
    return check.count == "phrase" and all(common)


def _read_sentence(sentence: Sentence, task: Task) -> Iterator[Reading]:
    found = list(mentions(sentence))
    preferences = preferences_in(sentence, found)
    for start, end, check in preferences:
        yield sentence.reading(start, end, check)
    for mention in found:
        if not any(start <= mention.start < end for start, end, _ in preferences):
            yield from _read_mention(sentence, mention, task)


def _read_mention(sentence: Sentence, mention: Mention, task: Task) -> Iterator[Reading]:
    one_of = _ONE_OF.before(sentence, mention.start)
    start = one_of.start() if one_of else mention.start
    stance = (
        _stance_by_field(sentence, mention)
        or _stance_before_the_list(sentence, mention)
        or stance_on(sentence, start, mention.end, distinctive=mention.noun not in _VAGUE_NOUNS)
        or _stance_on_a_class(sentence, mention)
        or _stance_on_keywords(sentence, mention)
    )
    is_an_example = _AS_AN_EXAMPLE.before(sentence, start)
    amount = None if is_an_example else frequency_of(sentence, start, mention.end, stance)
    if amount:
        start, end, least, most = amount.start, amount.end, amount.min or None, amount.max
    elif stance and _is_literal(sentence, mention, stance):
        start, end = stance.start, stance.end
        least, most = (None, 0) if stance.forbids else (1, None)
    else:
        return
    scope = scope_of(sentence, start, end, task)
    if scope is None or (least is None and most is None):
        return
    if amount and not scope.part and (task.variants or task.several_texts):
        most = None if most else most  # the limit may be for each of them
    any_will_do = least is not None and (mention.either or one_of is not None)
    for terms in [mention.terms] if any_will_do else [(term,) for term in mention.terms]:
        check = _counting(sentence, mention, terms, merely_named=bool(least and not amount))
        if check and (least or most is not None):
            check = check.but(min=least, max=most, within=scope.part)
            if len(mention.terms) > _MOST_QUOTED and not any_will_do:
                yield Reading(
                    sentence.origins[mention.end - 1][0],
                    check.but(quote=terms[0]),
                    sentence.after_material,
                )
            else:
                first = own_words(sentence, start, mention.start)
                yield sentence.reading(*scope.covering(sentence, first, end), check)


def _stance_by_field(sentence: Sentence, mention: Mention) -> Stance | None:
    """The stance of a heading such as "Words to avoid:", which may be part of the mention."""
    colon = len(sentence.text[: mention.start].rstrip(": "))
    for cue in (_BANNED_FIELD, _REQUIRED_FIELD):
        if cue.after(sentence, mention.start) or cue.before(sentence, colon):
            return Stance(cue is _BANNED_FIELD, mention.start, mention.end)
    field = _KEYWORDS_FIELD.after(sentence, 0)
    return Stance(False, 0, mention.end) if field and mention.start <= field.end() + 1 else None


def _stance_before_the_list(sentence: Sentence, mention: Mention) -> Stance | None:
    """The stance between a noun and its list: "two words I can't stand: a, b"."""
    colon = sentence.text.find(":", mention.start, mention.end)
    noun = mention.start, sentence.text.find(mention.noun, mention.start) + len(mention.noun)
    if mention.noun in _VAGUE_NOUNS or not has_a_leaning(sentence, noun[1], colon):
        return None
    against = is_against(sentence, *noun, most_strangers=2)
    if against is None or is_narrowed(sentence, *noun) or not is_binding(sentence, mention.start):
        return None
    return Stance(against, mention.start, mention.end)


def _stance_on_keywords(sentence: Sentence, mention: Mention) -> Stance | None:
    """A keyword is named in order to be used, unless something is said against it."""
    span = mention.start, mention.end
    if not (mention.quoted and mention.noun.startswith(("key", "关键"))):
        return None
    is_doubtful = negatives(sentence, 0, len(sentence.text)) or is_the_topic(sentence, *span)
    return None if is_doubtful or not is_binding(sentence, span[0]) else Stance(False, *span)


def _stance_on_a_class(sentence: Sentence, mention: Mention) -> Stance | None:
    """Examples of a banned class are banned: 'no gloomy words such as "sad"'."""
    adjective = _ADJECTIVE.before(sentence, mention.start)
    if not adjective or not _EXAMPLES.within(sentence, mention.start, mention.end):
        return None
    return stance_on(sentence, adjective.start(), mention.end)


def _is_literal(sentence: Sentence, mention: Mention, stance: Stance) -> bool:
    if sentence.text.startswith("with ", stance.start) and _AT_AN_EDGE.before(
        sentence, stance.start
    ):
        return False
    if _EXAMPLES.within(sentence, stance.start, mention.end) and not stance.forbids:
        return False
    if mention.noun:
        return mention.noun not in ("name", "line", "sentence") or not _WEAK_VERB.after(
            sentence, stance.start
        )
    if not stance.forbids and _WEAK_VERB.after(sentence, stance.start):
        return False
    return _LEAVES_IT_LITERAL.after(sentence, mention.end) is not None


def _counting(
    sentence: Sentence, mention: Mention, terms: tuple[str, ...], *, merely_named: bool
) -> Check | None:
    """The check for at least one use of some terms."""
    if mention.noun in _LETTERS:
        are_letters = all(len(term) == 1 for term in terms)
        return Check(count="symbol", of=terms, min=1) if are_letters else None
    if not all(any(map(str.isalnum, term)) for term in terms):
        # A required "*" or "---" is usually a format being described.
        return None if merely_named and not mention.noun else Check(count="symbol", of=terms, min=1)
    inflected = mention.noun == "concepts" or _ANY_FORM.within(sentence) is not None
    return Check(count="phrase", of=terms, min=1, inflected=inflected)


_DEMANDS_THEM_ALL = Cue(
    en=r"\b(?:us|includ|contain|incorporat|featur|works? in|weav|with)(?:e|es|s|ing)? "
    r"(?:(?:all|every|each|one of|of|the|these|following|\d+) ){1,6}"
    r"(?:words?|concepts?|following)\b"
)
_ONLY_SOME = Cue(en=r"(?<!every )(?<!each )\b(?:one|\d+) of\b")
_ENTRY = r"[a-z]+(?:-[a-z]+)?"
# The list starts soon after the demand, with no other rule in between.
_LIST = re.compile(
    r"(?:(?!\b(?:not|no|never|avoid|banned)\b|n['’]t)[^\0]){0,100}?"
    rf"\b(?P<words>(?:{_ENTRY}, ){{7,}}+(?:and )?{_ENTRY}(?: and {_ENTRY})?)(?=[.\n]|$)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\b(?!and\b)[\w-]+")
_EXACT = Cue(en=r"\b(?:exact|exactly as|verbatim)\b")


def read_wordlist(sentence: Sentence) -> Iterator[Reading]:
    """One check for each word of a list that a sentence demands in full."""
    demand = _DEMANDS_THEM_ALL.within(sentence, sentence.inherited)
    if not demand or _ONLY_SOME.within(sentence, *demand.span()):
        return
    listed = _LIST.match(sentence.brief, sentence.origins[demand.end() - 1][1])
    if listed and is_binding(sentence, demand.start()) and not is_negated(sentence, demand.start()):
        inflected = not _EXACT.within(sentence)
        for word in _WORD.finditer(sentence.brief, *listed.span("words")):
            check = Check(count="phrase", of=(word[0],), min=1, inflected=inflected, quote=word[0])
            yield Reading(word.start(), check)
