"""Finds the clauses of a brief that may state a rule of form, and that no check accounts for.

Listing a clause too many costs a line in a report, while missing one hides a rule. So unlike the
readers, this goes by single words.
"""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.binding import is_reported
from redraft.brief.grammar.sentence import QUOTE, Cue, Sentence
from redraft.brief.grammar.vocabulary import NOT
from redraft.brief.instructions import own_sentences
from redraft.brief.other_languages import foreign_sentences
from redraft.checks.check import Check
from redraft.text.spans import Span, covers, merged

_READ = "\0"  # stands for each character that a check quotes

_COUNT = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|single|few|couple of|each|every)"
_UNITS = (
    "word|character|letter|sentence|paragraph|line|page|section|part|item|point|step|row|column"
    "|version|option|variant|idea|tip|title|headline|description|question|example|slide|stanza"
)
_TONES = (
    "(?:in)?formal|casual|friendly|warm|polite|professional|playful|punchy|upbeat|neutral|concise"
    "|brief|short|long|simple|plain|light|snappy|conversational"
)
_OF_FORM = Cue(
    en=rf"\b(?:{_COUNT}\+?[ -](?:\w+ ){{0,2}}?(?:{_UNITS})s?"
    r"|(?:than|under|about) a minute|one-liner|\d+[ -]?(?:minute|min|second|sec)"
    r"|(?:word|character) (?:count|limit)|length|shorter|longer|shorten|halve|(?:by|in|to) half"
    r"|max|min|at (?:most|least)|(?:more|fewer|less) than \d+|limit|fits?|\d+ times?|average"
    rf"|(?:keep|make|be|sound|stay)s?(?: \w+){{0,3}} (?:{_TONES})|(?:{_TONES})(?=\W*$)"
    r"|(?:title|sentence|lower|upper)[ -]case|caps|capital(?:s|iz\w+| letters?)|spelling|spell"
    r"|format\w*|markdown|json|yaml|html|csv|plain (?:text|english|language)|(?:an?|as) table"
    r"|bullet\w*|numbered|(?:as|in) a list|(?:sub-?)?head(?:ing|er)s?|bold|italics?|subject line"
    r"|emojis?|hashtags?|punctuation|commas?|full stops?|dash(?:es)?|semicolons?|exclamation"
    r"|question marks?|be a question|contractions|numerals|digits|acronyms|abbreviations|rhym\w+"
    r"|jargon|slang|buzzwords|cliches|clichés|keywords?|the (?:words?|phrases?|term)|verbatim"
    r"|tone|(?:active|passive|brand) voice|register|style|(?:first|second|third|\d\w\w)[ -]person"
    r"|tense|reading (?:level|age)|(?:plain|simple|same|inclusive) language|language(?=:)"
    r"|english|translate|sie|du|vous|tu|usted|keigo"
    r"|(?:in|into) (?:\w+(?:ish|ese)|german|french|italian|dutch|russian|korean|arabic|hindi)"
    r"|(?:start|begin|open|end|finish|close|sign off)(?:s|ing)?(?: \w+){0,3} (?:with|as)"
    r"|banned|forbidden|mandator\w+|must (?:include|contain|say|use|appear))\b"
    rf"|\b(?:use|using|say|include|mention|call \w+|terms) {QUOTE}|[≤≥]|[<>]=? ?\d",
    zh=r"(?!(?<=写)一段)[\d一两二三四五六七八九十百千几每]+多?个?"
    r"(?:[字词句段行页]|分钟|秒|标题|要点|部分|版本|条)|[分列][成为出]?.点"
    r"|字数|篇幅|长度|缩短|精简|简[洁短]|扩写|一半|格式|排版|表格|列表|分[点条段]|编号|小标题|加粗"
    r"|markdown|json|标点|[逗句叹问引]号|表情|emoji|标签|[大小]写|拼写|[中英日韩德法俄][文语]|[简繁]体"
    r"|语气|口吻|风格|文风|调性|人称|敬语|称呼|口语|书面|正式|术语|押韵|关键词|[禁违][用禁]"
    rf"|开头|结尾|落款|署名|(?:用|写|含|提到){QUOTE}|[≤≥]",
)
# A ban on anything else is a rule only as an order to the writer: "no data was lost" is a fact.
_ORDERS_A_BAN = Cue(
    en=rf"\bavoid\b|\b(?:{NOT.en}) (?:ever )?(?:use|say|write|call|mention|include|add|start|end"
    r"|put|remove|delete|change)\b"
    r"|^no (?!need|one\b)(?!.*\b(?:is|are|was|were|has|have|had|will)\b(?! allowed))",
    zh=rf"避免|(?:{NOT.zh})(?:使?用|出现|写|提|说|带|加|夹|超|删|去掉|漏|修?改|翻译)"
    r"|不(?:使用|出现|写|提(?!供)|带|夹|超)|^不[用加]",
)
# A bracket stays with the words before it, which say what it is about.
_PIECE = re.compile(
    rf"(?:\([^()]*\)|(?<=\d),(?=\d)|(?!(?<={_READ}) (?:and|but) | (?:and|but) {_READ})[^,;。])+"
)
_EDGE = re.compile(r"^(?:[\s:、.!?]|(?:and|but|so|or) )+|[\s:、.!?]+$")
_BANS = Cue(en=rf"\b(?:no|{NOT.en}|avoid|without|banned)\b", zh=rf"{NOT.zh}|避免|禁用")
_LISTED = Cue(
    en=rf"^(?!please|thank)[\w'{QUOTE}-]+(?: [\w'-]+)?(?:$| (?:or|and|nor) )",
    zh=rf"^[\w{QUOTE}]{{1,4}}$",
)
_NOTHING_ELSE = Cue(
    en=r"\b(?:no|not|do|never|use|avoid|or|and|but|the|an?|any|it|keep|please|in|of|must|should|be"
    r"|each|with|is|length|format|language|max|limit|write|words?|keywords?|banned|these|following"
    r"|include|translate|english|to|this|style)\b|\W",
    zh=rf"{NOT.zh}|字数|篇幅|长度|格式|要求|控制在|避免|禁用词?|使?用|出现|关键词|[请和或在的]|\W",
)


def unread(brief: str, checks: Sequence[Check]) -> list[Span]:
    """The clauses that state, or may state, a rule of form which no check's quote covers.

    In a brief whose language the grammar does not know, any clause may.
    """
    quoted = merged(
        Span(*place.span())
        for quote in {check.quote for check in checks if check.quote}
        for place in re.finditer(re.escape(quote), brief)
        if not (quote.isascii() and quote.isalpha() and _is_inside_a_word(brief, *place.span()))
    )
    sentences = own_sentences(brief)
    foreign = foreign_sentences(sentences)
    is_foreign = bool(sentences) and sentences[0].start in foreign
    return merged(
        span
        for sentence in sentences
        for span in _unread_in(sentence, quoted, is_foreign and sentence.start in foreign)
    )


def _is_inside_a_word(brief: str, start: int, end: int) -> bool:
    return any(
        side.isascii() and side.isalpha()
        for side in (brief[start - 1 : start], brief[end : end + 1])
    )


def _unread_in(sentence: Sentence, quoted: Sequence[Span], is_foreign: bool) -> Iterator[Span]:
    places = zip(sentence.text, sentence.origins, strict=True)
    rest = "".join(_READ if covers(quoted, start) else each for each, (start, _) in places)
    lead_in = sentence.text[: sentence.inherited]
    is_listed = bool(lead_in and _BANS.search(lead_in, sentence))
    for clause in _PIECE.finditer(rest, sentence.inherited):
        words = _EDGE.sub("", clause[0])
        if not words:
            continue
        start = rest.index(words, clause.start())
        end = start + len(words)
        if is_foreign:
            may_be_a_rule = re.search(r"\d" if _READ in words else r"\w", words) is not None
        else:
            may_be_a_rule = _may_be_a_rule(sentence, words, start, is_listed)
        # A lead-in such as "Avoid:" is judged by its items.
        if may_be_a_rule and not (rest[end:] == ":" and _is_empty(sentence, words)):
            yield Span(sentence.origins[start][0], sentence.origins[end - 1][1])
        is_short = len(words.split()) <= 3
        is_listed = bool(_BANS.within(sentence, start, end)) or (is_listed and is_short)


def _may_be_a_rule(sentence: Sentence, words: str, start: int, follows_a_ban: bool) -> bool:
    if _READ in words and _is_empty(sentence, words):
        return False
    is_an_item = follows_a_ban and _LISTED.search(words, sentence)
    is_beside_an_item = re.search(
        f"{_READ} (?:or|nor) \\w|\\w (?:or|nor) {_READ}|{_READ}[、或和]\\w", words
    )
    ban = _ORDERS_A_BAN.search(words, sentence)
    is_a_ban = ban and not is_reported(sentence, start + ban.start())
    return bool(is_an_item or is_beside_an_item or is_a_ban or _OF_FORM.search(words, sentence))


def _is_empty(sentence: Sentence, words: str) -> bool:
    """Whether it has only the small words that lead up to a rule."""
    return not re.sub(getattr(_NOTHING_ELSE, sentence.language), "", words.replace(QUOTE, "q"))
