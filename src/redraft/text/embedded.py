"""Other languages set into a text: code, maths, HTML, MDX, templates and placeholders.

One pass from left to right finds them, so whichever opens first holds the others: a tag in
backticks is code, and a backtick in a comment is part of the comment. What never closes is prose.
"""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from redraft.text.spans import Span

Kind = Literal[
    "code",  # between backticks
    "literal",  # a reader sees it, but it is not prose
    "placeholder",  # a program puts words in its place
    "markup",  # a reader never sees it, and it parts words
    "mark",  # a reader never sees it, and it can stand inside a word
    "footnote",
]


class Piece(NamedTuple):
    span: Span
    kind: Kind


def _between(opening: str, closing: str) -> str:
    """Stops at a second opening, so that many unclosed ones cost one pass in all."""
    return rf"{opening}(?s:(?!{opening}|{closing}).)*+{closing}"


def _braces(depth: int) -> str:
    return rf"\{{(?:[^{{}}]++|{_braces(depth - 1)})*+\}}" if depth else r"\{[^{}]*+\}"


def _elements(*names: str) -> str:
    return "|".join(_between(rf"<{name}(?=[\s>])", f"</{name}>") for name in names)


_BRACES = _braces(7)
_VALUE = rf"""(?:"[^"]{{0,5000}}+"|'[^']{{0,5000}}+'|{_BRACES}|[^\s"'<>{{}}]++)"""
TAG = re.compile(
    r"(?<!<)<(?P<slash>/?)(?P<name>[A-Za-z][A-Za-z\d_.-]*+(?::[A-Za-z]++)?)"
    rf"(?P<attributes>(?:\s++(?:[A-Za-z_:@#][\w:.-]*+(?:\s*+=\s*+{_VALUE})?|{_BRACES})){{0,60}}+)"
    r"\s*+/?>"
)
ADMONITION = re.compile(
    r":{3,}+(?: ?[A-Za-z][\w-]*+| ?\{[^{}\n]*+\}|(?=[ \t\r]*+$))"
    r"|(?:!!!|\?\?\?\+?) (?:[a-z][\w-]*+|[A-Z][a-z]++(?= \"|[ \t\r]*+$))",
    re.MULTILINE,
)
_UNSEEN = (
    _between("<!--", "-->"),
    _between(r"\{/\*", r"\*/\}"),
    _between(r"\{#\s", r"#\}"),
    _between(r"\{%-? *(?:comment|highlight)\b", r"\{%-? *end(?:comment|highlight) *-?%\}"),
    _between(r"\{\{< *highlight\b", r"\{\{< */highlight *>\}\}"),
    _between(r"\{%", r"%\}"),
    _between(r"\{\{[<%]", r"[>%]\}\}"),
    _between("<%(?!=)", "%>"),
    _between(r"<\?", r"\?>"),
    _elements("script", "style", "svg"),
    r"<!(?i:doctype)[^<>]*+>|</?>",
    r"\{\{-? ?(?:[#/^!>]|(?:if|else|end|range|with)\b)[^{}]*+\}\}",
    r"\{(?:[#:]|\.(?=[a-z]))[^{}\n]*+\}",  # {#anchor}, {.class} and {: attributes}
    r"\[!(?i:note|tip|important|warning|caution|info|danger|example)\]|\[TOC\]",
    rf"^[ \t]*+(?:{ADMONITION.pattern})",
    rf"^import (?:type )?(?:(?:[\w$]++,? |\* as |{_BRACES} ){{1,4}}from )?(?:'.+?'|\".+?\");?",
    r"^export (?=(?:const|let|var) [\w$]+ ?[=:]|(?:async )?function\b|default \S*[\w(]|[{*])"
    rf"(?:{_BRACES}|.|\n(?=[ \t\])]++\S|[\])]))++",
    r"^[ \t]*+\$\$(?:[^$\n]|\n(?![ \t\r]*+\n))++\$\$(?=[ \t\r]*+$)",
)
_MATHS = (
    r"\$\$(?![\s$]*+\$)(?:[^$\n]|\n(?![ \t\r]*+\n))*?[^$\s] ?\$\$(?![$\d])",
    # "$5 and $10" is money: maths has no space inside its signs, and no digit after them.
    r"(?<![A-Za-z\d$])\$(?![\s,.;)\"]|[\d.,]++(?:[ /-]++[a-z]{2}|[\",;]))"
    r"[^$`\n\u3000-\u9fff\uff00-\uffef]{1,300}+(?<![\s(])\$(?![A-Za-z\d])",
    r"\\\((?=[^\n()]{0,80}[\\^_=+][^)]|\w\\\))(?:(?!\\[()]).)++\\\)",
    r"\\\[(?=[^\[\]]{0,80}(?:[\^=]|\\[a-z]{2}))(?s:(?!\\[\[\]]).){1,2000}+\\\]",
)
_PIECE = re.compile(
    # Trying every alternative at every letter would be many times slower.
    r"(?:^|(?=[`<{$\\\[&%]))(?:"
    r"(?P<code>(?<!`)(?P<ticks>`{1,3})(?!`)"
    r"(?:[^`\n]|\n(?![ \t\r]*+\n)|(?!(?P=ticks)(?!`))`++){1,1000}+(?P=ticks))"
    rf"|(?P<markup>{'|'.join(_UNSEEN)})"
    rf"|(?P<literal>{_elements('code', 'pre', 'kbd', 'samp', 'tt', 'math')}|{'|'.join(_MATHS)})"
    r"|(?P<autolink><(?:[a-z][a-z\d+]{1,15}://|[\w.+-]{1,64}@)[^\s<>]++>)"
    rf"|(?P<placeholder>{_between('<%=', '%>')})"
    rf"|(?P<braces>[$%]?{_BRACES})"
    rf"|(?P<tag>{TAG.pattern})"
    r"|(?P<entity>&(?:[A-Za-z][A-Za-z\d]{1,30}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});)"
    r"|(?P<footnote>^\[\^[^\s\[\]]++\]:|\[\^[^\s\[\]]++\])"
    r"|\\[\\`$<])",
    re.MULTILINE,
)
_CLOSING_TAG = re.compile(r"</([\w.:-]++)\s*+>")
_HTML = re.compile(
    r"[abiup]|[bh]r|wbr|em|strong|span|div|img|su[bp]|kbd|code|pre|details|summary|center"
    r"|h[1-6]|[uod]l|li|d[dt]|t[rdh]|table|thead|tbody|blockquote"
)
# A model's reasoning is taken out of its reply, so those tags are not markup to keep.
_REASONING = re.compile(r"think|thinking|thought|reasoning", re.IGNORECASE)
_PROGRAM = re.compile(
    r"[$%]|\{\{|\{\s*+[\w.]++(?:\s*+,\s*+(?:plural|select|selectordinal)\s*+,|\(| (?:&&|\?|===?) )"
)
_DATA = re.compile(r"""\{\s*+(?:"[^"\n]*+"\s*+:|'[^'\n]*+'\s*+:|\w++:\s*+["'])""")
_MOST_WORDS_IN_A_NAME = 6
INVISIBLE = "\u00ad\u200b\u2060"  # soft hyphen, zero-width space and word joiner


def embedded(text: str) -> Iterator[Piece]:
    """The pieces in order. None overlaps another."""
    closed = set(_CLOSING_TAG.findall(text))
    at = 0
    while match := _PIECE.search(text, at):
        kind = _kind(match, closed)
        if kind:
            yield Piece(Span(match.end() - len(match[0].lstrip()), match.end()), kind)
        # What was turned down may hold pieces, as a string in JSON holds a placeholder.
        at = match.end() if kind or not match.lastgroup else match.start() + 1


def components(text: str) -> Iterator[Span]:
    """MDX components that open a line and are closed, each with all that it holds."""
    opened: dict[str, list[int]] = {}
    for tag in TAG.finditer(text):
        if not tag["name"][0].isupper() or tag[0].endswith("/>"):
            continue
        starts = opened.setdefault(tag["name"], [])
        if tag["slash"] and starts:
            yield Span(starts.pop(), tag.end())
        elif not tag["slash"] and text[tag.start() - 1 : tag.start()] in ("", "\n", " ", "\t"):
            starts.append(tag.start())


def _kind(match: re.Match[str], closed: set[str]) -> Kind | None:
    if match["tag"]:
        return _tag_kind(match, closed)
    if match["autolink"]:
        return "literal"
    if match["braces"]:
        return "placeholder" if _is_placeholder(match) else None
    if match["entity"]:
        character = html.unescape(match[0])
        if character == match[0]:
            return None
        return "markup" if character.isspace() else "mark" if character in INVISIBLE else "literal"
    kinds: tuple[Kind, ...] = ("code", "markup", "literal", "placeholder", "footnote")
    return next((kind for kind in kinds if match[kind]), None)


def _tag_kind(tag: re.Match[str], closed: set[str]) -> Kind | None:
    if _REASONING.fullmatch(tag["name"]):
        return None
    if tag["name"] in closed or "=" in tag["attributes"] or tag[0].endswith("/>"):
        return "markup"
    if tag["attributes"]:  # <your name here>
        return None
    return "markup" if _HTML.fullmatch(tag["name"].lower()) else "literal"


def _is_placeholder(braces: re.Match[str]) -> bool:
    """Whether braces hold a name or an expression, and not JSON or a remark."""
    if _PROGRAM.match(braces[0]):
        return True
    if braces[0] == "{}":
        return not braces.string.endswith(('":', '": ', "["), 0, braces.start())
    is_short = len(braces[0]) < 200 and len(braces[0].split()) <= _MOST_WORDS_IN_A_NAME
    is_sentence = "\n" in braces[0] or "。" in braces[0]
    return is_short and not is_sentence and not _DATA.match(braces[0])
