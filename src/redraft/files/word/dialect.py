"""The Markdown that stands for a Word file, and how it is parsed.

Beside CommonMark it has tables, `<sup>`, `<sub>` and `<br>`, and two kinds of object that count as
one character each: references to notes, such as `[^1]`, and equations, such as `$x^{2}$`.
"""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

from redraft.files.export.markup import Parser
from redraft.files.export.typeset import LINE_BREAK, Format, Page, Typeset, fit_for_xml

PLAIN: Format = frozenset()
OBJECT = re.compile("[\U000f0000-\U000ffffd]")  # for private use
TAG = re.compile(r"<(/?)(su[bp]|br) ?/?>")
_OBJECT_SOURCE = re.compile(r"\[\^\d+\]|\$\$[^$\n]+\$\$|\$[^$\n]+\$")
_NOTE = re.compile(r"(\[\^\d+\]):(.*)")
_SMALL = {
    "sup": dict(zip("0123456789+−=()n-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ⁻", strict=True)),
    "sub": dict(zip("0123456789+−=()-", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎₋", strict=True)),
}
# Each small character, with its position and the character of full size.
FULL_SIZE = {
    small: (position, full) for position, each in _SMALL.items() for full, small in each.items()
}
_LINK = "link to "


def link_format(address: str) -> Format:
    return frozenset([_LINK + address] if address else [])


@lru_cache(maxsize=256)
def address_of(format: Format) -> str:
    return next((name.removeprefix(_LINK) for name in format if name.startswith(_LINK)), "")


def raised_or_lowered(text: str, format: Format) -> str:
    """The text in Unicode's small characters, as in m², if Unicode has all of them."""
    small = _SMALL["sup" if "sup" in format else "sub"]
    return text.translate(str.maketrans(small)) if set(text) <= {*small, " "} else text


@dataclass
class Objects:
    """The character for each object of a document. It stays the same while that is edited."""

    characters: dict[str, str] = field(default_factory=dict)  # by the object's Markdown
    sources: dict[str, str] = field(default_factory=dict)  # the reverse
    references: dict[tuple[str, str], str] = field(default_factory=dict)  # by a note's kind and id

    def character(self, source: str) -> str:
        character = self.characters.setdefault(source, chr(0xF0000 + len(self.characters)))
        self.sources[character] = source
        return character

    def reference(self, note: tuple[str, str]) -> str:
        if note not in self.references:
            self.references[note] = self.character(f"[^{len(self.references) + 1}]")
        return self.references[note]

    def spelled_out(self, text: str) -> str:
        return OBJECT.sub(lambda found: self.sources.get(found[0], found[0]), text)


def parse(source: str, objects: Objects) -> Typeset:
    """The text's body, and then its notes in the order of their numbers."""
    page = _Page()
    tokens = _Parser(objects).tokens(source)
    for token in sorted(tokens, key=lambda token: token.meta.get("note", "")):
        page.take(token)
    return page.finished(source)


class _Parser(Parser):
    def __init__(self, objects: Objects) -> None:
        super().__init__()
        self._characters = objects.characters
        self.block.ruler.before("table", "note", self._note, {"alt": ["paragraph", "blockquote"]})
        self.inline.ruler.before("link", "object", self._object)
        self.inline.ruler.before("link", "tag", _tag)
        self.inline.ruler.at("emphasis", _emphasis)

    def validateLink(self, url: str) -> bool:
        return True  # the document may link to files, and nothing here follows a link

    def with_links(self, tokens: list[Token]) -> list[Token]:
        return tokens

    def _note(self, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        note = _NOTE.match(state.src, state.bMarks[line], state.eMarks[line])
        if not note or note[1] not in self._characters:
            return False
        if not silent:
            token = state.push("inline", "", 0)
            token.content, token.children = note[2].strip(), []
            token.meta["note"] = self._characters[note[1]]
            state.line = line + 1
        return True

    def _object(self, state: StateInline, silent: bool) -> bool:
        found = _OBJECT_SOURCE.match(state.src, state.pos, state.posMax)
        if not found or found[0] not in self._characters:
            return False
        if not silent:
            state.pending += self._characters[found[0]]
        state.pos = found.end()
        return True


def _tag(state: StateInline, silent: bool) -> bool:
    if not (tag := TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("tag", tag[2], 0).markup = tag[1]
    state.pos = tag.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark sees no emphasis in `**标题：**正文`, which everybody means as such."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src[start] == "*" and (state.pos - start > 1 or not (before + after).isascii()):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


@dataclass
class _Page(Page):
    tables: int = 0
    row: int = 0
    column: int = 0

    def take(self, token: Token) -> None:
        match token.type:
            case "table_open":
                self.tables, self.row = self.tables + 1, 0
            case "tr_close":
                self.row, self.column = self.row + 1, 0
            case "th_open" | "td_open":
                self.place = (self.tables - 1, self.row, self.column)
            case "th_close" | "td_close":
                self.place, self.column = None, self.column + 1
            case _:
                self.place = token.meta.get("note", self.place)
                super().take(token)

    def add_inline(self, tokens: list[Token]) -> None:
        pieces: list[tuple[str, Format]] = []
        opened: list[str] = []
        position: Format = PLAIN
        for token in tokens:
            format = frozenset(filter(None, opened)) | position
            if token.nesting > 0:
                address = token.attrs.get("href")
                link = f"{_LINK}{fit_for_xml(str(address))}" if address else ""
                opened.append(token.tag if address is None else link)
            elif token.nesting < 0:
                opened.pop()
            elif token.tag == "br":
                pieces.append((LINE_BREAK, format))
            elif token.type == "tag":
                position = PLAIN if token.markup else frozenset([token.tag])
            elif token.type == "image":
                token.content = f"![{token.content}]({token.attrs['src']})"
                pieces.append((self.text_of(token), format))
            else:
                pieces.append((self.text_of(token), format | {token.tag} - {""}))
        for format, group in groupby(pieces, lambda piece: piece[1]):
            self._add_lines("".join(text for text, _ in group), format)

    def _add_lines(self, text: str, format: Format) -> None:
        if format & {"sup", "sub"} and (small := raised_or_lowered(text, format)) != text:
            text, format = small, format - {"sup", "sub"}
        # In a cell or a note, `<br>` is the only way to part paragraphs.
        first, *others = [text] if self.place is None else text.split(LINE_BREAK)
        self.add(first, format)
        for line in others:
            self.end_paragraph()
            self.add(line, format)
