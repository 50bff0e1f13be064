"""A style guide as statements, each with the headings and the lead-in that say what it is about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from redraft.styles.rule import language_of
from redraft.text.document import Block, Document
from redraft.text.spans import Span, inside

_LONGEST_HEADING, _LONGEST_CHINESE_HEADING = 8, 16  # in words, of one that has no markup
_UNMARKED = 7  # the level of such a heading
_ENDS = tuple(".!?:;,。！？：；，、")
_BULLET = re.compile(r"^[ \t]*[•●▪◦·\x7f\uf0b7][ \t]*", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    """A sentence, or a row of a table."""

    span: Span
    words: str
    headings: tuple[str, ...]  # above it, without the guide's title
    passage: int  # the same for those of one paragraph, list or table
    lead_in: str = ""  # of its list or table
    is_item: bool = False
    cells: tuple[tuple[str, str], ...] = ()  # of a row, each after its column's header
    earlier: tuple[str, ...] = ()  # the sentences before it in its paragraph
    following: str = ""  # and the next one


class Guide:
    def __init__(self, text: str) -> None:
        has_markup = bool(Document(text).headings)
        self.text = text if has_markup else _with_headings_apart(_BULLET.sub("- ", text))
        self.language, self._document = language_of(text), Document(self.text)
        self.statements = list(self._statements())

    def touched_by(self, span: Span) -> list[Statement]:
        return [each for each in self.statements if each.span.overlaps(span)]

    def _statements(self) -> Iterator[Statement]:
        document, levels = self._document, self._heading_levels()
        rows = {row[0].start: (t[0], row) for t in document.tables for row in t[1:] if row}
        above: dict[int, str] = {}
        passage, lead_in, previous = 0, "", ""
        for block in document.blocks:
            words = document.shown(block.content)
            if (level := levels.get(block)) is not None:
                above = {n: title for n, title in above.items() if n < level}
                above |= {level: words} if level else {}
                passage, lead_in, previous = passage + 1, "", "heading"
                continue
            headings, kind = tuple(above.values()), str(block.kind)
            is_nested = {kind, previous} == {"bullet", "numbered"}
            if kind == "text" or not (previous in (kind, "lead-in") or is_nested):
                passage, lead_in = passage + 1, ""
            if kind == "row":
                if found := next((rows[at] for at in range(*block.span) if at in rows), None):
                    cells = tuple(zip(*(map(document.shown, row) for row in found), strict=False))
                    words = "; ".join(f"{header}: {cell}" for header, cell in cells if cell)
                    yield Statement(block.span, words, headings, passage, lead_in, cells=cells)
            else:
                spans = inside(document.sentences, block.span)
                said = [*map(self._shown, spans), ""]
                for n, span in enumerate(spans):
                    context = (lead_in, kind != "text", (), tuple(said[:n][-20:]), said[n + 1])
                    yield Statement(span, said[n], headings, passage, *context)
                if kind == "text" and spans and words.endswith((":", "：")):
                    lead_in, kind = said[-2], "lead-in"
            previous = kind

    def _shown(self, span: Span) -> str:
        """A line break between Chinese characters is no space."""
        shown = self._document.shown(span)
        return re.sub(r"(?<=[^\0-\u2fff]) (?=[^\0-\u2fff])", "", shown)

    def _heading_levels(self) -> dict[Block, int]:
        """The title's is 0. A short line with no stop is a heading if sentences follow it."""
        document, levels = self._document, {}
        blocks = document.blocks
        is_short = {b: b.kind == "text" and _is_label(document.shown(b.content)) for b in blocks}
        for block, following in pairwise([*blocks, None]):
            assert block
            source = block.span.of(self.text).lstrip()
            if block.kind == "heading":
                levels[block] = len(source) - len(source.lstrip("#")) or 2
            elif is_short[block] and following and (block is blocks[0] or not is_short[following]):
                levels[block] = _UNMARKED
        first = levels.get(blocks[0]) if blocks else None
        if first == _UNMARKED or (first and list(levels.values()).count(first) == 1):
            levels[blocks[0]] = 0
        return levels


def _is_label(line: str) -> bool:
    if line.rstrip("\"”'’」)）").endswith(_ENDS) or line.startswith(("- ", "* ", "|")):
        return False
    is_short = len(line.split()) <= _LONGEST_HEADING
    return is_short and (language_of(line) == "en" or len(line) <= _LONGEST_CHINESE_HEADING)


def _with_headings_apart(text: str) -> str:
    """A PDF's text has no blank lines around its headings, and numbered ones look like items."""
    lines, is_open = [], False
    for line in text.split("\n"):
        stands_alone = bool(line.strip()) and not is_open and _is_label(line.strip())
        unnumbered = re.sub(r"^\s*\d+[.)]\s+", "", line)
        lines.append(f"\n{unnumbered}\n" if stands_alone else line)
        has_ended = line.rstrip(" \"”'’」)）").endswith(tuple(".!?:。！？：")) or len(line) < 40
        is_open = not (stands_alone or has_ended)
    return "\n".join(lines)
