"""A Word file's content as Markdown, and the map from that Markdown's text back to the file."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby

from redraft.files.export.typeset import LINE_BREAK, Typeset
from redraft.files.word.comparison import counterparts
from redraft.files.word.content import Character, Content, Paragraph, Table
from redraft.files.word.dialect import FULL_SIZE, OBJECT, TAG, address_of, parse

_MARKS = {
    "strong": ("**", "**"),
    "em": ("*", "*"),
    "s": ("~~", "~~"),
    "sup": ("<sup>", "</sup>"),
    "sub": ("<sub>", "</sub>"),
}
# Only what could be taken for markup is escaped, so "2 * 3" and "snake_case" stay as they are.
_HARMLESS = r"(?<= )[*_]++(?= )|(?<=[^\W_])_++(?=[^\W_])"
_LIKE_MARKUP = re.compile(
    rf"(?P<harmless>{_HARMLESS})|[*_`]|\\(?![^\W_]| )|~(?=~|$)|^~|&(?=#?\w+;)|\[(?=\^)|\](?=\()"
    rf"|(?={TAG.pattern})<"
)
_LIKE_A_BLOCK = re.compile(
    r"^(?:\d{1,9}(?=[.)](?:[ \t]|$))|(?=#{1,6}(?:[ \t]|$)|>|[-+](?:[ \t]|$)|[-=|: \t]+$))", re.M
)


class Reading:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.tables = [block for block in content.blocks if isinstance(block, Table)]
        self._shown: list[Character] = []
        self._depths: list[tuple[int, bool, int]] = []  # each open list's level, kind and indent
        self.markdown = "".join(self._blocks()).lstrip("\n")

    @cached_property
    def page(self) -> Typeset:
        """The Markdown, parsed as an edited copy will be, so that only edits tell them apart."""
        return parse(self.markdown, self.content.objects)

    @cached_property
    def characters(self) -> list[Character | None]:
        """The character of the file behind each of the page's, and behind its last mark."""
        text = self.page.text + "\n"
        found: list[Character | None] = [None] * len(text)
        for i, j in counterparts(text, "".join(each.text for each in self._shown)):
            found[i] = None if self._shown[j].node is None else self._shown[j]
        return found

    def _blocks(self) -> Iterator[str]:
        blocks = self.content.blocks
        for role, group in groupby(blocks, lambda block: getattr(block, "role", "")):
            members = list(group)
            if role == "Code":
                yield from self._code([each for each in members if isinstance(each, Paragraph)])
                continue
            gap = "\n\n"
            for block in members:
                if isinstance(block, Table):
                    yield "\n\n" + self._table(block)
                elif _is_visible(block):
                    yield self._paragraph(block, gap)
                    gap = "\n>\n" if role == "Quote" else gap
        if not self._shown:
            self._shown += [block.mark for block in blocks if isinstance(block, Paragraph)][-1:]
        for reference, paragraphs in sorted(self.content.notes.items()):
            label = self.content.objects.sources[reference]
            yield f"\n\n{label}: {self._one_line(paragraphs)}".rstrip()

    def _paragraph(self, paragraph: Paragraph, gap: str) -> str:
        characters = _trimmed(paragraph)
        self._shown += [*characters, paragraph.mark]
        text = self._inline(characters)
        if paragraph.role.startswith("Heading"):
            self._depths = []
            text = re.sub(r"(?<!\S)#+$", r"\\\g<0>", text.replace(LINE_BREAK, "<br>"))
            return f"{gap}{'#' * int(paragraph.role[-1])} {text}"
        text = text.replace(LINE_BREAK, "<br>" if LINE_BREAK * 2 in text else "\n")
        text = _LIKE_A_BLOCK.sub(r"\g<0>\\", text)
        if paragraph.item:
            gap, marker = self._list_marker(*paragraph.item)
            return gap + marker + text.replace("\n", "  \n" + " " * len(marker))
        self._depths = []
        marker = "> " if paragraph.role == "Quote" else ""
        return gap + marker + text.replace("\n", f"  \n{marker}")

    def _list_marker(self, level: int, number: int | None) -> tuple[str, str]:
        """What parts an item from the block before it, and the item's indented marker."""
        parents = [each for each in self._depths if each[0] < level]
        numbered = number is not None
        goes_on = [each[1] for each in self._depths[len(parents) :][:1]] == [numbered]
        # Markdown lets a list start on the line after some text only if it starts at 1.
        tight = goes_on or (parents and number in (None, 1))
        marker = " " * (parents[-1][2] if parents else 0) + (f"{number}. " if numbered else "- ")
        self._depths = [*parents, (level, numbered, len(marker))]
        return "\n" if tight else "\n\n", marker

    def _code(self, paragraphs: list[Paragraph]) -> Iterator[str]:
        if not any(map(_is_visible, paragraphs)):
            return
        characters = [each for one in paragraphs for each in [*one.characters, one.mark]]
        characters = _with_line_ends([each for each in characters if each.text != "\f"])
        self._shown += characters
        self._depths = []
        code = self.content.objects.spelled_out("".join(each.text for each in characters))
        fence = _backticks(code, at_least=3)
        yield f"\n\n{fence}\n{code}{fence}"

    def _table(self, table: Table) -> str:
        self._depths = []
        rows = [[self._one_line(c).replace("|", r"\|") for c in row.cells] for row in table.rows]
        rows.insert(1, ["---"] * len(rows[0]))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _one_line(self, paragraphs: list[Paragraph]) -> str:
        lines = []
        for paragraph in paragraphs:
            characters = _trimmed(paragraph)
            lines.append(self._inline(characters).replace(LINE_BREAK, "<br>"))
            self._shown += [*_with_line_ends(characters), paragraph.mark]
        if not paragraphs:
            self._shown.append(Character("\n", None))
        return "<br>".join(lines)

    def _inline(self, characters: list[Character]) -> str:
        pieces: list[str] = []
        for address, group in groupby(characters, lambda each: address_of(each.format)):
            text = _emphasised(list(group), list(_MARKS), in_link=bool(address))
            if address and text.strip():
                if pieces and pieces[-1].endswith("!"):  # or the link would be a picture
                    pieces[-1] = pieces[-1][:-1] + r"\!"
                address = re.sub(r"[\\<>]|&(?=#?\w+;)", r"\\\g<0>", address)
                text = (
                    f"[{text}](<{address}>)"
                    if re.search(r"[\s()]", address)
                    else f"[{text}]({address})"
                )
            pieces.append(text)
        return self.content.objects.spelled_out("".join(pieces))


def _is_visible(paragraph: Paragraph) -> bool:
    return any(each.text.strip() for each in paragraph.characters)


def _trimmed(paragraph: Paragraph) -> list[Character]:
    """Without the spaces at the ends of lines. A neighbour keeps them, to be deleted with it."""
    shown: list[Character] = []
    for blank, group in groupby(
        [*paragraph.characters, paragraph.mark], lambda c: c.text.isspace()
    ):
        members = list(group)
        breaks = [each for each in members if each.text == LINE_BREAK]
        spaces = tuple(each for each in members if each.text not in "\n\f")
        if not blank:
            shown += members
        elif members[-1] is paragraph.mark:
            paragraph.mark.spaces = spaces
        elif not shown:
            paragraph.characters[len(members)].spaces = spaces
        elif breaks:
            breaks[0].spaces = tuple(each for each in spaces if each not in breaks)
            shown += breaks
        else:  # a page break between two words parts them as a line break does
            shown += spaces or [Character(LINE_BREAK, members[0].node)]
    return shown


def _with_line_ends(characters: list[Character]) -> list[Character]:
    """In code, cells and notes, Markdown cannot tell a line break from a paragraph's end."""
    for character in characters:
        if character.text == LINE_BREAK:
            character.text = "\n"
    return characters


def _emphasised(characters: list[Character], names: list[str], *, in_link: bool) -> str:
    present = frozenset().union(*{each.format for each in characters})
    if not (names := [name for name in names if name in present]):
        return "".join(_literal(characters, in_link=in_link))
    name, *inner = names
    pieces, done, start = [], 0, 0
    for marked, group in groupby(characters, lambda each: _needs_mark(each, name)):
        end = start + len(list(group))
        first, last = _markable(characters, start, end, name) if marked else (end, end)
        if first < last:
            opening, closing = _MARKS[name]
            pieces += [_emphasised(characters[done:first], inner, in_link=in_link), opening]
            pieces += [_emphasised(characters[first:last], inner, in_link=in_link), closing]
            done = last
        start = end
    return "".join([*pieces, _emphasised(characters[done:], inner, in_link=in_link)])


def _needs_mark(character: Character, name: str) -> bool:
    return name in character.format and FULL_SIZE.get(character.text, "-")[0] != name


def _markable(characters: list[Character], start: int, end: int, name: str) -> tuple[int, int]:
    """Emphasis cannot begin or end with a space, nor with punctuation in the middle of a word."""

    def unfit(edge: int, outside: int) -> bool:
        text = characters[edge].text
        in_word = 0 <= outside < len(characters) and characters[outside].text.isalnum()
        return text.isspace() or (in_word and not text.isalnum() and name not in ("sup", "sub"))

    while start < end and unfit(start, start - 1):
        start += 1
    while start < end and unfit(end - 1, end):
        end -= 1
    return start, end


def _literal(characters: list[Character], *, in_link: bool) -> Iterator[str]:
    def is_code(each: Character) -> bool:
        return "code" in each.format and each.text != LINE_BREAK and not OBJECT.match(each.text)

    for code, group in groupby(characters, is_code):
        text = "".join(each.text for each in group)
        if code and (core := text.strip()):
            fence = _backticks(core, at_least=1)
            padded = f" {core} " if "`" in core else core
            yield text.replace(core, f"{fence}{padded}{fence}", 1)
        else:
            text = _LIKE_MARKUP.sub(lambda found: found["harmless"] or f"\\{found[0]}", text)
            yield re.sub(r"\[(?!\^)|\](?!\()", r"\\\g<0>", text) if in_link else text


def _backticks(code: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", code))])
