"""What a model writes in place of text: scaffolding, a rule's wording, an echo, a stub or a loop.

Any of these can meet a count. None is held against a text whose user's own words have it too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from redraft.checks.check import Check
from redraft.checks.describe import describe
from redraft.checks.dictated import dictated
from redraft.checks.kinds import kind_of
from redraft.checks.phrases import folded
from redraft.messages import Message, worded
from redraft.requirements import Finding
from redraft.text.counting import count_words
from redraft.text.document import Document, parsed
from redraft.text.language import is_chinese
from redraft.text.looping import loop_start
from redraft.text.places import excerpt
from redraft.text.spans import Span, masked

_I = re.IGNORECASE | re.MULTILINE
_TOKEN = regex.compile(r"\p{Han}|[^\W_\p{Han}]+")
_SCAFFOLDING = re.compile(
    r"\b(?:this|here) is (?:the|my) (?:(?:first|second|third|fourth|fifth|last|final|next|revised) "
    r"(?:paragraph|sentence|passage|bullet point)|(?:revised )?text(?=[:,]))"
    r"|\b(?:meets?|follows?|fulfill?s?|satisf\w+) (?:all )?(?:the (?:\w+ of the )?|your )brief\b"
    r"|</?(?:draft|passage)>|这是第[一二三四五]段|(?:正文|修改后的全文|修改后的文字)如下[：，]",
    _I,
)
_STUB = re.compile(
    r"[\[(（【][ .…]*(?:(?:the )?(?:rest|remainder)\b[^\n\])]{0,40}\b(?:unchanged|same|as before)"
    r"|(?:your|no|new|revised|original) (?:passage|text)\b|其[余他][^\n）】]{0,10}(?:不变|同上|略))"
    r"[^\n\])）】>]{0,30}[\])）】>]?|(?P<blank>\[[^\[\]\n]{1,40}\])[ ,]*(?P=blank)(?![(\[:])",
    _I,
)
_BLANK = re.compile(r"\[[^\[\]\n]*[\]>]|<[^<>\n]*>|【[^【】\n]*】")
_REQUEST = re.compile(r"\W*(?:please )?(?:write|draft|compose|rewrite)\b|(?:请|帮我)*写", _I)
_SHORTEST_ECHO = 6  # tokens; fewer of a request could be a title
_SHORTEST_RULE = 3
_MOST_TURNS = 4  # of a sentence, or of a keyword in a row; a refrain has fewer

Found = Iterator[tuple[str, Span]]


def junk(text: str, *, brief: str, checks: Sequence[Check], known: str = "") -> list[Finding]:
    """`known` is what users gave beside the brief: their own text, and sources."""
    document = parsed(text)
    own = masked(document.prose, dictated(checks, text))
    spoken_of = (
        *(("scaffolding", Span(*match.span())) for match in _SCAFFOLDING.finditer(own)),
        *(("stub", Span(*match.span())) for match in _STUB.finditer(document.body)),
        *_commentary(document, checks),
    )
    copied = (*_rules(own, checks), *_echo(own, brief), *_loops(document, checks))
    given = folded(known) if spoken_of or copied else ""
    found = [it for it in spoken_of if folded(it[1].of(text)) not in f"{given}\n{folded(brief)}"]
    found += [it for it in copied if folded(it[1].of(text)) not in given]
    if _BLANK.search(text) and not _TOKEN.search(_BLANK.sub("", text)) and text[:1] in "[<【":
        is_asked_for = text[:2] in ('["', "[{", "[\n", "<<") or re.fullmatch(r"[\W\d]+", text)
        found += [] if is_asked_for or folded(text) in folded(known) else [("stub", document.whole)]
    return [_finding(kind, span, text) for kind, span in found]


def _finding(kind: str, span: Span, text: str) -> Finding:
    return Finding(
        requirement=Message("checks.junk.wanted"),
        requirement_id="junk",
        message=Message(f"checks.junk.{kind}", it=excerpt(span.of(text))),
        fix=Message("checks.junk.fix"),
        quote=span.of(text),
    )


def _rules(own: str, checks: Sequence[Check]) -> Found:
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
        for pattern in patterns:
            if match := re.search(pattern, own, _I):
                yield "rule", Span(*match.span())
                break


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


def _loops(document: Document, checks: Sequence[Check]) -> Found:
    text, sentences = document.text, document.sentences
    if (start := loop_start(text)) is not None:
        yield "loop", Span(start, len(text))
    # Sentences that differ only in a number are one, unless they are rows of data.
    prose = [s for s in sentences if s.of(text).rstrip()[-1:] in ".!?。！？"]
    shapes = {span: re.sub(r"\d+", "0", folded(span.of(text))) for span in prose}
    for shape, turns in Counter(shapes.values()).most_common(1):
        if turns > _MOST_TURNS and turns * 3 > len(sentences) * 2:
            first, *_, last = (span for span in prose if shapes[span] == shape)
            yield "loop", Span(first.start, last.end)
    for keyword in {w for check in checks if check.min for w in kind_of(check).wordings(check)}:
        in_a_row = rf"(?:{re.escape(keyword)}\W{{0,3}}){{{_MOST_TURNS},}}"
        if len(keyword) > 1 and (match := re.search(in_a_row, document.prose, _I)):
            yield "loop", Span(*match.span())


def _commentary(document: Document, checks: Sequence[Check]) -> Found:
    """English around a text that is to be in Chinese, or the reverse, is not for its reader."""
    wanted = {check.of[0] for check in checks if check.count == "language" and check.min}
    if wanted in ({"zh"}, {"en"}) and len(document.paragraphs) > 1:
        for span in (document.paragraphs[0], document.paragraphs[-1]):
            prose = span.of(document.prose)
            is_foreign = bool(regex.search(r"\p{Han}", prose)) != (wanted == {"zh"})
            is_foreign = is_foreign and is_chinese(prose) != (wanted == {"zh"})
            if is_foreign and count_words(prose) >= 4 and prose.rstrip()[-1:] in ".:!?。：！？":
                yield "commentary", span


def _in_a_row(words: Sequence[str]) -> str:
    return r"(?<![a-z\d])" + r"[\W_]{0,4}".join(map(re.escape, words)) + r"(?![a-z\d])"


def _length(words: Sequence[str]) -> float:
    """In words, of which a Chinese character is about half."""
    return sum(1 if word.isascii() or len(word) > 1 else 0.5 for word in words)
