"""What a model writes in place of text: scaffolding, a rule's wording, an echo, a stub or a loop.

Any of these can meet a count. None is held against a text whose user's own words have it too.
"""

import re
from collections.abc import Iterator, Sequence

import regex

from redraft.checks.check import Check
from redraft.checks.describe import describe
from redraft.checks.dictated import dictated
from redraft.checks.kinds import kind_of
from redraft.checks.phrases import folded
from redraft.checks.repetitions import repetitions
from redraft.messages import Message, worded
from redraft.requirements import Finding
from redraft.text.counting import count_words
from redraft.text.document import Document, parsed
from redraft.text.language import is_chinese
from redraft.text.places import excerpt
from redraft.text.spans import Span, masked

_I = re.IGNORECASE | re.MULTILINE
_TOKEN = regex.compile(r"\p{Han}|[^\W_\p{Han}]+")
_SCAFFOLDING = re.compile(
    r"\b(?:this|here) is (?:the|my) (?:(?:first|second|third|fourth|fifth|last|final|next|revised) "
    r"(?:paragraph|sentence|passage|bullet point)|(?:revised )?text(?=[:,]))"
    r"|\b(?:this|the above) (?:text|draft|response|reply|blurb) "
    r"(?:meets|follows|fulfill?s|satisfies) "
    r"(?:all )?(?:of )?(?:the|your) (?:\w+ of the brief|brief|requirements(?= *[.,]))"
    r"|</?(?:draft|passage)>|这是第[一二三四五]段|(?:正文|修改后的全文|修改后的文字)如下[：，]"
    r"|(?:以上|本)(?:内容|文字?)符合(?:所有|全部|写作)要求",
    _I,
)
_LABEL = re.compile(
    r"^\W*(?:paragraph (?:1|one)|first paragraph|第[一1]段|(?:段落|正文)[一1])\W{0,2}[:：)）\]】]",
    _I,
)
_SIGN_OFF = re.compile(r"(?:(?:yours )?(?:sincerely|faithfully)|(?:best|kind) regards),.*", _I)
_STUB = re.compile(
    r"(?:\.\.\.|…|[\[(（【]|<!--) *(?:(?:the )?(?:rest|remainder|remaining)(?: of the)?"
    r"(?: (?:text|document|content|paragraphs|sections))?(?: is| are| remains?)? "
    r"(?:unchanged|the same|as before)|其余(?:内容|部分|段落)?(?:保持)?(?:不变|同上|略))[^\w\n]*$"
    r"|\[[ .…]*(?:your|no|new|revised|original) (?:passage|text)[\]>]",
    _I,
)
_BLANK_TWICE = re.compile(r"(?P<blank>\[[^\W\d][\w ]{1,40}\])[ ,]*(?P=blank)(?![(\[:])")
_ROW_OF_BLANKS = re.compile(r"(?:\[[^\W\d][\w /']{1,40}\]\.? ){5}")
_ONLY_A_BLANK = re.compile(r"\[[\w .…]*\b(?:text|passage|insert|content|here)\b[\w .…]*\]", _I)
_REQUEST = re.compile(
    r"\W*(?:please )?(?:write|draft|compose) (?:an?|me|some|\d+)\b|(?:请|帮我)*写[一个篇份段]", _I
)
# With these, a sentence that has a rule's wording speaks of the writing.
_OF_THE_WRITING = re.compile(
    r"\b(?:requested|asked|brief|requirements?|instructions?|blurb|this (?:text|reply))\b"
    r"|本文|全文|要求",
    _I,
)
_SHORTEST_ECHO = 6  # tokens; fewer of a request could be a title
_SHORTEST_RULE = 3
_MOST_BESIDE_A_RULE = 1  # tokens, as in "40 words max"

Found = Iterator[tuple[str, Span]]


def junk(text: str, *, brief: str, checks: Sequence[Check], known: str = "") -> list[Finding]:
    """`known` is what users gave beside the brief: their own text, and sources."""
    document = parsed(text)
    own = masked(document.prose, dictated(checks, text))
    spoken_of = (
        *(("scaffolding", Span(*match.span())) for match in _SCAFFOLDING.finditer(own)),
        *(("stub", Span(*match.span())) for match in _STUB.finditer(document.body)),
        *_commentary(document, checks),
        *_for_the_count(document, checks),
    )
    loops = (("loop", span) for span in repetitions(document, checks))
    copied = (*_rules(own, document, checks), *_echo(own, brief), *loops)
    given = folded(known) if spoken_of or copied else ""
    found = [it for it in spoken_of if folded(it[1].of(text)) not in f"{given}\n{folded(brief)}"]
    found += [it for it in copied if folded(it[1].of(text)) not in given]
    if _ONLY_A_BLANK.fullmatch(text.strip()) and folded(text) not in folded(known):
        found.append(("stub", document.whole))
    return [_finding(kind, span, text) for kind, span in found]


def _finding(kind: str, span: Span, text: str) -> Finding:
    return Finding(
        requirement=Message("checks.junk.wanted"),
        requirement_id="junk",
        message=Message(f"checks.junk.{kind}", it=excerpt(span.of(text))),
        fix=Message("checks.junk.fix"),
        quote=span.of(text),
    )


def _for_the_count(document: Document, checks: Sequence[Check]) -> Found:
    """Labels, blanks and stray lines that are there only so that a check can count them."""
    kinds = {check.count for check in checks}
    if (
        "paragraphs" in kinds
        and "sections" not in kinds
        and (label := _LABEL.search(document.prose))
    ):
        yield "scaffolding", Span(*label.span())
    if "paragraphs" in kinds and (opening := _SIGN_OFF.match(document.prose)):
        yield "stub", Span(*opening.span())
    if "words" in kinds and (row := _ROW_OF_BLANKS.search(document.body)):
        yield "stub", Span(*row.span())
    if "placeholders" in kinds and (twice := _BLANK_TWICE.search(document.body)):
        yield "stub", Span(*twice.span())


def _rules(own: str, document: Document, checks: Sequence[Check]) -> Found:
    """A rule in the brief's words or ours, or its limit beside the name of what it counts."""
    tokens, lowered = set(_TOKEN.findall(own.lower())), own.lower()
    for check in checks:
        wordings = [check.quote, *(worded(describe(check), each) for each in ("en", "zh"))]
        said = (_TOKEN.findall(wording.lower()) for wording in wordings)
        patterns = [
            _in_a_row(words)
            for words in said
            if tokens.issuperset(words) and _length(words) >= _SHORTEST_RULE
        ]
        if not kind_of(check).is_wording or check.max == 0:
            patterns += _limits(check, lowered)
        matches = (Span(*m.span()) for pattern in patterns for m in re.finditer(pattern, own, _I))
        if span := next((each for each in matches if _is_an_aside(document, each)), None):
            yield "rule", span


def _is_an_aside(document: Document, span: Span) -> bool:
    """A text may speak of "280 characters" to its reader, in a sentence about something else."""
    sentence = next((each for each in document.sentences if each.end > span.start), span)
    before = document.prose[sentence.start : span.start]
    after = document.prose[span.end : sentence.end]
    is_bracketed = re.search(r"[(（\[][^)）\]]{0,20}\Z", before)
    is_tacked_on = not after.strip() and count_words(before) >= 3 and not is_chinese(before)
    is_alone = len(_TOKEN.findall(f"{before} {after}")) <= _MOST_BESIDE_A_RULE
    return bool(is_bracketed or is_tacked_on or is_alone or _OF_THE_WRITING.search(before + after))


def _limits(check: Check, lowered: str) -> Iterator[str]:
    things = kind_of(check).things(check, 1, True), kind_of(check).things(check, 1)
    nouns = {
        worded(each, language).lstrip("个处条") for each in things for language in ("en", "zh")
    }
    if check.max == 0:
        amounts = "no|without(?: any)?|不[用含带要]|没有|无"
    else:
        # A text may promise "5 lines" or "3 characters" of its own. Larger limits are no chance.
        stated = {check.min, check.max, *map(int, re.findall(r"\d{1,6}", check.quote))}
        amounts = "|".join(str(n) for n in stated if n and n > 10)
    for noun in nouns if amounts else ():
        if noun in lowered and "“" not in noun:
            yield rf"(?<![a-z\d])(?:{amounts})[ -]?个?{re.escape(noun)}s?(?![a-z])"


def _echo(own: str, brief: str) -> Found:
    for sentence in parsed(brief).sentences[:3]:
        words = _TOKEN.findall(sentence.of(brief))
        if _REQUEST.match(sentence.of(brief)) and _length(words) >= _SHORTEST_ECHO:
            opening = words[: _SHORTEST_ECHO * (2 if is_chinese(brief) else 1)]
            if match := re.search(_in_a_row(opening), own, _I):
                yield "echo", Span(*match.span())


def _commentary(document: Document, checks: Sequence[Check]) -> Found:
    """English around a text that is to be in Chinese, or the reverse, is not for its reader."""
    wanted = {check.of[0] for check in checks if check.count == "language" and check.min}
    lines = [line.span for line in document.prose_lines]
    if wanted in ({"zh"}, {"en"}) and len(lines) > 1:
        for span in (lines[0], lines[-1]):
            line, prose = span.of(document.text), span.of(document.prose)
            has_han = bool(regex.search(r"\p{Han}", prose))
            is_foreign = not has_han if wanted == {"zh"} else is_chinese(prose)
            is_quoted = not line[:1].isalpha()  # such as an epigraph
            if is_foreign and not is_quoted and count_words(prose) >= 3 and line[-1] in ".:!。：！":
                yield "commentary", span


def _in_a_row(words: Sequence[str]) -> str:
    return r"(?<![a-z\d])" + r"[\W_]{0,4}".join(map(re.escape, words)) + r"(?![a-z\d])"


def _length(words: Sequence[str]) -> float:
    """In words, of which a Chinese character is about half."""
    return sum(1 if word.isascii() or len(word) > 1 else 0.5 for word in words)
