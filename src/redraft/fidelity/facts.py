"""What a revision has to keep: a text's numbers, names, quotations and all that is not prose."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from redraft.fidelity.figures import Value, figures, values
from redraft.fidelity.units import is_unit
from redraft.text import inline
from redraft.text.document import HAN, OPAQUE, Document
from redraft.text.letters import SIGNATURE
from redraft.text.remarks import remarks
from redraft.text.spans import Span, covers, inside, masked, merged

_NOT_FACTS = re.compile(
    r"\[[^\[\]\n]{0,80}\]|【[^【】\n]{0,40}】"  # blanks to fill in, and citations
    r"|^[ \0]*+\d{1,2}(?:(?:\.\d{1,2})*[.)、]|(?:\.\d{1,2})+(?= \0*(?-i:[A-Z])))(?!\d)"
    r"|\b(?:section|step|part|chapter|option|version|phase|tip|verse|paragraph|figure|table) "
    r"\d{1,2}\b(?!\.\d)|^[ \0]*+(?:day|week|q) ?\d{1,2}(?=\0*[:.])|(?<!\S)\(\d\)"
    r"|\b24/7\b|第 ?\d+ ?(?:[章节步条点段]|部分)",
    re.IGNORECASE | re.MULTILINE,
)
_HEADING_NUMBER = re.compile(r"\0*\d{1,2}(?:\.\d{1,2})*\s")
# The digits of "R7" or "COVID-19" are part of a name.
_IDENTIFIER = re.compile(r"\b(?!USD|EUR|GBP|RMB|CNY)[A-Z]{1,6}-?\d[A-Z\d]*+\b(?!\.\d)", re.ASCII)
_SPEAKS = re.compile(r" (?:said|says|wrote|told|asked|replied|approved|signed|joined|joins)\b")
_QUOTATION = re.compile(r'"[^"\n]++"|“[^“”]++”|「[^「」]++」')
_WORD = re.compile(rf"[^\W\d_{HAN}]+")
_STARTS_AFRESH = re.compile(r"""[:"“‘'(—–|\n.!?>-][\s\0]*$|\s\s$""")
_SURNAME = "[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁宋唐韩冯邓曹彭肖田董袁潘蒋蔡]"
_CHINESE_NAME = re.compile(
    rf"《[^《》\n]{{1,40}}》|{_SURNAME}(?:[{HAN}]{{0,2}}(?=先生|女士)|"
    rf"(?:经理|老师|教授|博士|医生|主任))"
)
_NOT_NAMES = re.compile(
    r"mr|mrs|ms|dr|sir|madam|team|all|everyone|regards|wishes|customers?|colleagues|valued|hiring|"
    r"manager|you|am|pm|ok|ps|asap|fyi|not?|now|new|free|very|must|do|only|never|and|the|sale|big|"
    r"he|she|we|they|it|who|this|that|some|many|one|(?:some|no|every)(?:one|body)|people|experts"
)
_CALENDAR = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|jan(?:uary)?|feb(?:ruary)?|"
    r"mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)"
    r"(?:ember)?"
)
_ADDRESS_PREFIX = re.compile(r"https?://|www\.|mailto:")
_BEFORE_WORDS = re.compile(r"""(?<==)(?=["'])|(?<=\w,)|(?<=^---)\n""")
_SEPARATORS = re.compile(r"[.,\s]")
_GROUPED_DIGITS = re.compile(r"\d++(?:[.,]\d++|\s\d{3}(?!\d))*+")
_FENCE_LINE = re.compile(r"^[ \t>]*(?:```|~~~).*", re.MULTILINE)


class Fact(NamedTuple):
    kind: Literal[
        "number", "name", "link", "quotation", "code", "placeholder", "footnote", "markup"
    ]
    span: Span
    text: str
    readings: frozenset[Value] = frozenset()

    @property
    def key(self) -> tuple[str, str]:
        """The same for `{{x}}` and `{{ x }}`, and for a footnote's mark and its note's."""
        return self.kind, "".join(self.text.split()).removesuffix(":")


class Mentions:
    """Answers whether a text holds a fact, in any form that leaves the fact the same."""

    def __init__(self, text: str, earlier: str = "", *, translated: bool = False) -> None:
        self._text, self._earlier, self._translated = text, earlier, translated

    def __contains__(self, fact: Fact) -> bool:
        match fact.kind:
            case "number":
                is_localised = self._translated and _SEPARATORS.sub("", fact.text) in self._digits
                return is_localised or not fact.readings.isdisjoint(self._values)
            case "name" if _WORD.fullmatch(fact.text):
                return _name_key(fact.text) in self._names
            case "link":
                address = re.escape(_ADDRESS_PREFIX.sub("", fact.text.lower()).rstrip("/"))
                return bool(re.search(rf"{address}(?!/?[\w-])", self._lowercase, re.ASCII))
            case "code":
                return "".join(_FENCE_LINE.sub("", fact.text).strip("`").split()) in self._unspaced
            case "placeholder" | "footnote" | "markup":
                return self._has_literal(fact.text.removesuffix(":"))
            case _:
                return letters(fact.text) in self._letters

    def _has_literal(self, literal: str) -> bool:
        if self._translated:  # an attribute's value and an ICU message's branches are in words
            literal = _BEFORE_WORDS.split(literal, maxsplit=1)[0] or literal
        literal = " ".join(literal.split())
        ending = r"(?![\w-]|[./]\w)" if literal[-1:].isalnum() else r"(?!\})"
        opening = r"(?<![\w{$-])" if literal[:1].isalnum() else r"(?<![{$-])"
        is_there = literal in self._spaced  # many times faster than the search
        return is_there and bool(
            re.search(opening + re.escape(literal) + ending, self._spaced, re.ASCII)
        )

    @cached_property
    def _spaced(self) -> str:
        return " ".join(self._text.split())

    @cached_property
    def _digits(self) -> set[str]:
        """Other languages write 1,250.5 as 1.250,5 or 1 250,5."""
        grouped = _GROUPED_DIGITS.findall(self._text)
        return {*(_SEPARATORS.sub("", it) for it in grouped), *re.findall(r"\d+", self._text)}

    @cached_property
    def _values(self) -> set[Value]:
        return values(self._text, self._earlier)

    @cached_property
    def _names(self) -> set[str]:
        return set(map(_name_key, set(_WORD.findall(self._text))))

    @cached_property
    def _lowercase(self) -> str:
        return self._text.lower()

    @cached_property
    def _unspaced(self) -> str:
        return "".join(self._text.split())

    @cached_property
    def _letters(self) -> str:
        return letters(self._text)


def letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def facts(document: Document, *, own_text: bool) -> list[Fact]:
    """In order. A model's remarks hold none, but a user's own text has no such remarks."""
    text = document.text
    prose = masked(document.prose, _numbering_and_blanks(document))
    prose = prose if own_text else masked(prose, remarks(document))
    identifiers = [Span(*match.span()) for match in _IDENTIFIER.finditer(prose)]
    prose = masked(prose, identifiers, OPAQUE)
    found = [
        Fact("number", span, span.of(text), frozenset(readings))
        for span, readings, is_fact in figures(prose)
        if is_fact
    ]
    found += (
        Fact("name", span, span.of(text)) for span in [*identifiers, *_names(document, prose)]
    )
    found += (Fact("link", span, span.of(text)) for span in links(document))
    found += (Fact("quotation", span, span.of(text)) for span in quotations(document))
    code = [*document.code_blocks, *document.inline_code]
    found += (Fact("code", span, span.of(text)) for span in code)
    found += (Fact("placeholder", span, span.of(text)) for span in document.placeholders)
    found += (Fact("footnote", span, span.of(text)) for span in document.footnotes)
    told = merged(fact.span for fact in found if fact.kind != "quotation")
    found += (
        Fact("markup", span, span.of(text))
        for span in document.verbatim
        if not covers(told, span.start) and text[span.start] != "&"  # "&amp;" may become "and"
    )
    return sorted(found, key=lambda fact: fact.span)


def distinct(found: list[Fact]) -> list[Fact]:
    """Each fact once, at its first place."""
    first_places: dict[tuple[str, str], Fact] = {}
    for fact in found:
        first_places.setdefault(fact.key, fact)
    return list(first_places.values())


def quotations(document: Document) -> list[Span]:
    """Quoted passages. A quoted term is none, nor is a JSON string or a text wrapped in quotes."""
    if document.prose.lstrip().startswith(("{", '["', "[\n", "[{")):
        return []
    start, end = document.whole
    is_wrapped = document.text[start : start + 1] + document.text[end - 1 : end] in ('""', "“”")
    matches = _QUOTATION.finditer(document.prose, start + is_wrapped, end - is_wrapped)
    return [
        span
        for match in matches
        if len(inside(document.words, span := Span(*match.span()))) >= (4 if " " in match[0] else 9)
        and not match[0][1].isspace()
    ]


def _numbering_and_blanks(document: Document) -> Iterator[Span]:
    yield from (Span(*match.span()) for match in _NOT_FACTS.finditer(document.prose))
    for heading in document.blocks_of("heading"):
        if number := _HEADING_NUMBER.match(document.prose, *heading.content):
            yield Span(*number.span())


def links(document: Document) -> list[Span]:
    body = masked(document.body, document.inline_code)
    addresses = [Span(*link.span("address")) for link in inline.LINK.finditer(body)]
    addresses += (Span(*url.span()) for url in inline.URL.finditer(body))
    return merged(span for span in addresses if span.of(body).strip("#"))


def _names(document: Document, prose: str) -> Iterator[Span]:
    """Words whose capital only a name explains."""
    yield from (Span(*match.span()) for match in _CHINESE_NAME.finditer(prose))
    ordinary = {word for word in _WORD.findall(prose) if word.islower()}
    labels = [span for span, _ in document.emphasis if ":" in prose[span.end - 3 : span.end + 1]]
    titled = merged([*document.headings, *labels])
    for sentence in document.sentences:
        words = list(_WORD.finditer(prose, *sentence))
        if _is_title_case([word[0] for word in words], sentence.of(prose)):
            continue
        for word in words:
            name, start = word[0], word.start()
            if name.lower() in ordinary or _NOT_NAMES.fullmatch(name.lower()) or len(name) < 2:
                continue
            before = prose[max(sentence.start, start - 8) : start]
            opens = not letters(before) or _STARTS_AFRESH.search(before) or covers(titled, start)
            if name.isupper():
                is_name = len(name) <= 5 and not covers(titled, start) and not is_unit(name)
            else:
                is_name = not name[1:].islower() or (name[0].isupper() and not opens)
                is_name = is_name or _is_person(prose, word)
            if is_name and name != name.lower():
                yield Span(*word.span())


def _is_person(prose: str, word: re.Match[str]) -> bool:
    """Whether a word that opens a sentence or a line speaks, or signs a letter."""
    line_before = prose[max(word.start() - 30, 0) : word.start()].removesuffix("\n")
    signs = prose[word.start() - 1 : word.start()] == "\n" and SIGNATURE.fullmatch(
        line_before.rpartition("\n")[2] + "\n"
    )
    is_last = len(prose) - word.end() < 80 and "." not in prose[word.end() :].partition("\n")[0]
    return bool(_SPEAKS.match(prose, word.end()) or (signs and is_last))


def _is_title_case(words: list[str], sentence: str) -> bool:
    if re.search(f"[{HAN}]", sentence):
        return False
    is_line = sentence.rstrip("\0")[-1:] not in ".," and "," not in sentence and len(words) > 2
    return sentence.isupper() or (is_line and not any(w.islower() for w in words if len(w) > 4))


def _name_key(name: str) -> str:
    """The same for a name's plural, and for "Jan" and "January"."""
    key = name.casefold()
    return key[:3] if _CALENDAR.fullmatch(key) else key.removesuffix("s")
