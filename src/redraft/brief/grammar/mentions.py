"""Finds the words and phrases that a sentence mentions rather than uses.

A term is literal when it is quoted, or introduced as one: "the word synergy", "keywords: a, b",
"code R7". "Mention the refund window" names no term, and is left to the Critic.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redraft.brief.grammar.sentence import HAN, QUOTE, Cue, Sentence

_LONGEST_QUOTED = 200
_MOST_WORDS_UNQUOTED = 5

NOUN = Cue(
    en=r"key ?(?:words?|phrases?|terms?)|(?:buzz)?words?|phrases?|terms?|expressions?|letters?"
    r"|strings?|concepts|hashtags?|codes?|sentence|line|names?|link|url|characters?|symbols?",
    zh=r"关键[词字]|禁用词|违禁词|词语|词汇|单词|字眼|短语|用语|术语|字母|汉字|字样|优惠码|折扣码"
    r"|代码|[词字]",
)
_QUOTED = Cue(
    en=rf"(?:\b(?P<noun>{NOUN.en})"
    r"(?: like| such as|,? e\.g\.,?|(?<=s)(?: [a-z]+){1,10}:)?[ :(\[]+)?"
    r"(?P<terms>□(?:(?:,? (?:and|or|nor|and/or|&) (?:the \w+ )?|, ?| ?/ ?| )□)*)\]?",
    zh=rf"(?:(?P<noun>{NOUN.zh})[:(\[]*)?(?P<terms>□(?:(?:[,、/和与及或]|或者|以及|,?和)?□)*)\]?"
    rf"(?:[等之这一那]?(?:类|样|种)?的?[一两二三四五几]?个?(?:负面)?(?P<noun_after>{NOUN.zh}))?",
)
_TOKEN = r"[#@]?\w(?:[\w'/:.-]*\w)?"
_NOT_A_TERM = (
    "count|limit|length|long|total|max|min|range|choice|order|for|by|that|which|with|in|of|to|as|at"
    "|on|or|and|like"
    "|such|is|are|should|must|from|you|i|we|below|above|naturally|only|sparingly|throughout|when"
    "|a|an|the|it|if|more|less|once|\\d+ times?|blocks?|snippets?|here|provided|listed|given|each"
    "|out|will|can|never|ha(?:s|ve)"
)
_BARE_TERM = rf"(?!(?:{_NOT_A_TERM})\b){_TOKEN}"
_LISTED = Cue(
    en=rf"\b(?P<noun>{NOUN.en}|these items)(?:(?: [\w'(),-]+){{0,14}}?: ?\[?"
    r"|(?<=words)(?: to \w+)? - |(?:(?<=buzzwords)|(?<=keywords)) \(|(?<=buzzwords) (?:like"
    r"|such as) )"
    r"(?P<terms>[^□:()\[\]]+?)(?:\)|\]?(?:\.?$|(?= ?\()))",
    zh=rf"(?P<noun>{NOUN.zh})[^,;。:□\d]{{0,8}}:\[?(?P<terms>[^□:;。()\[\]]+)",
)
_NAMED = Cue(
    en=r"\b(?:(?:(?:the |(?<=no )|(?<=any )|(?=letter [a-z]'s))letter "
    r"|(?=[a-z]'s\b)(?<![\w'.]))(?P<letter>[a-z])(?:'s\b|\b(?!'))"
    r"(?! (?!appearing|occurring|showing|exactly|only)\w+(?:ing|ly|al)\b)"
    r"|the (?:symbol|character) (?P<symbol>[#@*&%$+=~^])(?= )"
    r"|(?P<noun>(?:(?<=the )(?:term|phrase|name|letter(?=s))|(?:(?<=the )|(?<=use )"
    r"|(?<=include ))word|key ?word|hashtag)s?|code"
    r"|(?<![\d+] )(?<!dred )(?<!sand )(?<!more )(?<!less )(?<!ewer )words"
    rf"|(?:order|ticket|reference) number) (?P<terms>{_BARE_TERM}"
    rf"(?:(?:, {_BARE_TERM})*,? (?:and|or|nor) {_BARE_TERM}|(?:, {_BARE_TERM}){{2,}})?"
    r"(?=[,;.!?)]|$| (?:in|at|anywhere|should|must|appears?|does|is|are|to|and|or|but|\d|no|not"
    r"|more"
    r"|less|fewer|exactly|somewhere|throughout|for|only|as|when|while|never|itself|ha(?:s|ve)"
    r"|needs?"
    r"|can|may|shall|will|occurs?|shows?|appear|out|from|within|a (?:max|min)|up to|three|four"
    r"|five|ten|i|please)\b| \()))"
    r"|(?:\b(?:the |our |this )?(?:link|url):? )?(?P<url>https?://[^\s,;()]*[\w/])"
    r"|(?:\bthe hashtags? |(?<![\w#]))(?P<tags>#[a-z]\w+(?:(?:,? (?:and|or) |,? )#[a-z]\w+)*)",
    zh=r"字母(?P<letter>[a-z])(?![a-z])"
    r"|(?P<noun>优惠码|折扣码|单词|关键[词字])"
    rf"(?P<terms>[a-z][a-z\d-]+|(?<=关键[词字])[{HAN}]{{2,4}}(?:[、和][{HAN}]{{2,4}})+(?=[,;。]|$))"
    rf"|(?<=出现|使用|提到|包含)(?P<lone>[{HAN}]{{1,4}}?)(?:这个词|一词|这个字)"
    r"|(?:链接|网址)?(?P<url>https?://[!-+./-~-]*[a-z\d/])"
    rf"|(?P<tags>#[{HAN}a-z\d]+#)",
)
# "Avoid: cheap, basic" lists words, though "Avoid: long sentences, jargon" lists kinds of writing.
_BARE_LIST = Cue(
    en=r"(?:(?<=avoid: )|(?<=banned: )|(?<=forbidden: )|(?<=not use: )|(?<=not say: )"
    r"|(?<=never use: )|(?<=never say: )|(?<=exclude: ))(?P<terms>[\w'-]+(?:(?:,? (?:and|or) "
    r"|, )[\w'-]+)+)(?=\.?$)"
    r"|(?:(?<=banned: )|(?<=not say: )|(?<=never say: )|(?<=must include: )|(?<=must contain: )"
    r"|(?<=must say: ))(?P<wording>[\w'-]+(?:,? [\w'-]+){0,20})(?=\.?$)"
    r"|(?:(?<=not say )|(?<=never say ))(?!(?:any|some|wh|how|it|that|much|too)\w*\b)"
    r"(?P<said>[\w'-]+(?:, [\w'-]+)+,? or [\w'-]+)(?=\.?$)",
    zh=r"(?<=[用现])(?P<said>\w{2,4}(?:、\w{2,4})+)(?=(?:这[种类些]|等|之类的)(?:词|字眼))"
    r"|(?:(?<=避免:)|(?<=禁用:)|(?<=不要用:)|(?<=避免使用:)|(?<=禁止使用:))"
    r"(?P<terms>\w{1,4}(?:[、,]\w{1,4})+)(?=。?$)"
    r"|(?:(?<=禁用:)|(?<=必须包含:)|(?<=必须出现:))(?P<wording>\w{1,6})(?=[;。]?$)",
)
_KINDS_OF_WRITING = Cue(
    en=r"\b(?:jargon|clich|slang|buzzword|fluff|filler|hype|emoji|hashtag|comma|semicolon|dash"
    r"|politic|religio|profan|swear|adverb|adjective|acronym|abbreviation|contraction|repetition"
    r"|humou?r|jokes|spoiler|bullet|heading|markdown|link|passive|sarcasm|exclamation|pun)",
    zh="术语|套话|空话|口语|表情|[逗叹分]号|政治|夸张|说教|重复|俚语",
)
# "Must include: price, opening hours" asks for the facts, and not for those words.
_KINDS_OF_FACT = Cue(
    en=r"\b(?:price|pricing|cost|date|time|hour|deadline|location|venue|address|contact|phone|email"
    r"|name|detail|info|information|number|url|website|cta|action|title|headline|subject|greeting"
    r"|summary|intro|introduction|conclusion|example|benefit|feature|step|reason|quote|disclaimer"
    r"|salary|agenda|apology|source|statistic|figure|logo|image|description|requirement|overview"
    r"|timeline|budget|risk|goal|result|background|competitor|sign-off|signature|testimonial)s?\b",
    zh="时间|日期|地[点址]|价格|联系|电话|名称|标题|介绍|信息|背景|原因|分析|案例|数据|总结|建议|[优卖亮要特]点",
)
_SEPARATOR = Cue(en=r",? (?:and|or|nor|&) |[,;] ?| / ", zh=r"[、,/]|和|以及|或者?")
_EITHER = Cue(en=r"\bor\b|/", zh="或|/")
_PROSE = Cue(
    en=r"\b(?:the|an?|your|our|their|its|how|what|why|should|must|not|no|use|keep|any)\b|^\d+\+?$"
    r"|\?|\b(?:at (?:least|most)|(?:more|less|fewer) than|up to|exactly) \d"
    r"|\d (?:words?|characters|max)|\bmax\b",
    zh=r"的.|不[要得能少超]|字数|要求|\d+[个字]|^\d+$",
)


class Mention(NamedTuple):
    terms: tuple[str, ...]
    start: int
    end: int
    noun: str  # what introduced them, if anything did
    quoted: bool
    either: bool  # they are joined by "or"


def mentions(sentence: Sentence) -> Iterator[Mention]:
    """Each list of terms in a sentence, in order. A single term is a list of one."""
    taken = 0
    found = [*_quoted(sentence), *_listed(sentence), *_bare(sentence), *_named(sentence)]
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        if mention.terms and mention.start >= taken:
            taken = mention.end
            yield mention


def _quoted(sentence: Sentence) -> Iterator[Mention]:
    if QUOTE not in sentence.text:
        return
    for match in _QUOTED.all_in(sentence):
        terms = sentence.quotations(*match.span("terms"))
        if all(len(term) <= _LONGEST_QUOTED for term in terms):
            yield _mention(sentence, match, [_unpunctuated(term) for term in terms], quoted=True)


def _unpunctuated(term: str) -> str:
    """American style puts the sentence's comma or full stop inside the quotation marks."""
    return term[:-1] if re.search(r"\w[,.，。]\Z", term) and term.count(".") <= 1 else term


def _listed(sentence: Sentence) -> Iterator[Mention]:
    for match in _LISTED.all_in(sentence):
        spans = _split(sentence, match.start("terms"), end := _end_of_list(sentence, match))
        short = all(sentence.text.count(" ", *span) < _MOST_WORDS_UNQUOTED for span in spans)
        is_prose = len(spans) < 8 and any(_PROSE.within(sentence, *span) for span in spans)
        has_letters = any(map(str.isalpha, match["terms"]))
        if short and not is_prose and has_letters:
            terms = [sentence.typed(*span) for span in spans]
            mention = _mention(sentence, match, terms)
            yield mention._replace(end=end) if end < match.end("terms") else mention


def _end_of_list(sentence: Sentence, match: re.Match[str]) -> int:
    """In Chinese, a comma after items that are joined by 、 starts another clause."""
    start, end = match.span("terms")
    comma = sentence.text.rfind(",", start, end)
    if sentence.language == "en" or comma < 0:
        return end
    first_comma = sentence.text.index(",", start, end)
    if "、" in sentence.text[start:first_comma]:
        return first_comma
    return comma if sentence.text.startswith((QUOTE, ":"), end) else end


def _bare(sentence: Sentence) -> Iterator[Mention]:
    for match in _BARE_LIST.all_in(sentence):
        spans = _split(sentence, *match.span())
        is_wording = all(
            sentence.text.count(" ", *span) < 3 and not _PROSE.within(sentence, *span)
            for span in spans
        )
        # A longer list of things to include is usually a list of contents.
        is_contents = len(spans) > 2 and sentence.text.endswith(
            ("include: ", "contain: "), 0, match.start()
        )
        is_contents = is_contents or _KINDS_OF_FACT.within(sentence, *match.span()) is not None
        if match.lastgroup == "wording" and (is_contents or not is_wording):
            continue
        if not _KINDS_OF_WRITING.within(sentence, *match.span()):
            terms = (sentence.typed(*span) for span in spans)
            yield Mention(tuple(terms), *match.span(), "words", False, False)


def _named(sentence: Sentence) -> Iterator[Mention]:
    for match in _NAMED.all_in(sentence):
        if sign := match["letter"] or match.groupdict().get("symbol"):
            yield Mention((sign,), *match.span(), "letter", False, False)
        elif match.groupdict().get("lone"):
            yield Mention((sentence.typed(*match.span("lone")),), *match.span(), "词", False, False)
        elif match["url"]:
            yield Mention((sentence.typed(*match.span("url")),), *match.span(), "", False, False)
        elif match["tags"]:
            tags = re.findall(r"#\w+#?", sentence.typed(*match.span()))
            yield Mention(tuple(tags), *match.span(), "hashtag", False, " or " in match[0])
        else:
            terms = [sentence.typed(*span) for span in _split(sentence, *match.span("terms"))]
            if _are_terms(match["noun"], terms):
                yield _mention(sentence, match, terms)


def _are_terms(noun: str, terms: list[str]) -> bool:
    if noun.endswith(("code", "number")):
        return all(re.search(r"\d", term) or term.isupper() for term in terms)
    if noun.startswith("name") and not all(map(str.istitle, terms)):
        return False
    return len(terms) > 1 or not noun.endswith("s")


def _split(sentence: Sentence, start: int, end: int) -> list[tuple[int, int]]:
    spans = []
    for separator in _SEPARATOR.all_in(sentence, start, end):
        spans.append((start, separator.start()))
        start = separator.end()
    return [(first, last) for first, last in (*spans, (start, end)) if first < last]


def _mention(
    sentence: Sentence, match: re.Match[str], terms: list[str], *, quoted: bool = False
) -> Mention:
    noun = match["noun"] or match.groupdict().get("noun_after") or ""
    either = _EITHER.within(sentence, *match.span("terms")) is not None
    kept = tuple(filter(None, map(str.strip, terms)))
    return Mention(kept, match.start(), match.end(), noun, quoted, either)
