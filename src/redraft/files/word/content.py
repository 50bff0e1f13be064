"""What a Word file shows once its tracked changes are accepted, with where each character lies."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from redraft.files.export.typeset import LINE_BREAK, Format
from redraft.files.limits import COLUMNS
from redraft.files.word.dialect import PLAIN, Objects, link_format, raised_or_lowered
from redraft.files.word.elements import (
    RELATIONSHIPS,
    Element,
    find,
    has,
    name_of,
    number,
    value,
    w,
)
from redraft.files.word.equations import as_latex
from redraft.files.word.lists import Counter, Item
from redraft.files.word.package import Package
from redraft.files.word.styles import Styles

CHARACTERS = {"tab": "\t", "br": LINE_BREAK, "noBreakHyphen": "\u2011"}
_SHOWN = CHARACTERS | {"cr": LINE_BREAK, "ptab": "\t"}
_GROUPS = {"sdt", "sdtContent", "customXml", "ins", "moveTo", "smartTag", "dir", "bdo"}
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"]*?)"?\s*(?:\\l\s+"([^"]*)".*|\\\w.*)?')
_GENERATED_FIELD = re.compile(r"\s*(TOC|INDEX)\b")


@dataclass(eq=False)
class Wrapper:
    """A link, field or content control, around some characters."""

    nodes: list[Element]  # the one element, or the marks and instructions of a field in runs
    is_field: bool = False
    instruction: str = ""
    address: str = ""
    shows: bool = True  # False until a field's instruction ends


@dataclass(slots=True, eq=False)
class Character:
    text: str
    node: Element  # a child of a run, an equation, or the paragraph that this mark ends
    offset: int = 0  # in the node's text
    format: Format = PLAIN
    wrappers: tuple[Wrapper, ...] = ()
    spaces: tuple["Character", ...] = ()  # those beside it that Markdown cannot show

    @property
    def is_mark(self) -> bool:
        return self.text == "\n" and self.node.tag == w("p")

    @property
    def in_run(self) -> bool:
        return name_of(self.node) not in ("p", "oMath", "oMathPara")


class Paragraph(NamedTuple):
    characters: list[Character]
    mark: Character
    role: str
    item: Item | None


class Row(NamedTuple):
    element: Element
    cells: list[list[Paragraph]]  # one a column; empty where a merged cell covers it


class Table(NamedTuple):
    element: Element
    rows: list[Row]


@dataclass
class Content:
    """Reads the body, and the notes that it refers to."""

    package: Package
    styles: Styles
    objects: Objects
    blocks: list[Paragraph | Table] = field(default_factory=list)
    notes: dict[str, list[Paragraph]] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)  # the kinds of text that were passed over

    def __post_init__(self) -> None:
        self._counter = Counter(self.package, self.styles)
        self._references: dict[tuple[str, str], str] = {}
        self._begin(self.package.document)
        self.blocks = list(self._blocks(find(self.package.document, "body")))
        for kind in ("footnote", "endnote"):
            for part in self.package.parts(f"{kind}s"):
                self._begin(part)
                for note in part:
                    if reference := self._references.get((kind, note.get(w("id")))):
                        self.notes[reference] = self._paragraphs(note)

    def _begin(self, part: Element) -> None:
        self._addresses = self.package.addresses(part)
        self._open: list[Wrapper] = []

    def _blocks(self, parent: Element) -> Iterator[Paragraph | Table]:
        characters: list[Character] = []
        for element in children(parent, "p", "tbl"):
            if element.tag == w("tbl"):
                if (table := self._table(element)).rows:
                    yield table
                continue
            characters += self._inline(element)
            if not is_deleted(element) or (characters and following(element) is None):
                yield self._paragraph(element, characters)
                characters = []

    def _paragraphs(self, parent: Element) -> list[Paragraph]:
        """Those that have text, or else the first. A table among them is read as its cells."""
        found: list[Paragraph] = []
        for block in self._blocks(parent):
            if isinstance(block, Table):
                found += [each for row in block.rows for cell in row.cells for each in cell]
            else:
                found.append(block)
        return [each for each in found if any(c.text.strip() for c in each.characters)] or found[:1]

    def _table(self, table: Element) -> Table:
        rows = []
        for row in children(table, "tr"):
            if has(row, "trPr", "del"):
                continue
            cells: list[list[Paragraph]] = [[]] * _columns(row, "trPr", "gridBefore")
            for cell in children(row, "tc"):
                cells.append([] if is_covered(cell) else self._paragraphs(cell))
                cells += [[]] * (_columns(cell, "tcPr", "gridSpan") - 1)
            rows.append(Row(row, cells))
        width = max((len(row.cells) for row in rows), default=0)
        for _, cells in rows:
            cells += [[]] * (width - len(cells))
        return Table(table, rows if width else [])

    def _paragraph(self, element: Element, characters: list[Character]) -> Paragraph:
        role, item = self.styles.role(element), self._counter.item(element)
        runs = (c.node.getparent() for c in characters if c.text.strip())
        if role == "Normal" and not item and (first := next(runs, None)) is not None:
            in_code_font = self.styles.in_code_font
            role = "Code" if in_code_font(first) and all(map(in_code_font, runs)) else role
        if role != "Code":
            _raise_and_lower(characters)
        mark = Character("\n", element, wrappers=tuple(self._open))
        return Paragraph(characters, mark, role, item if role == "Normal" else None)

    def _inline(self, parent: Element) -> Iterator[Character]:
        for child in parent:
            match name := name_of(child):
                case "r":
                    yield from self._run(child)
                case "oMath" | "oMathPara" if latex := as_latex(child):
                    fence = "$" if name == "oMath" else "$$"
                    yield Character(self.objects.character(fence + latex + fence), child)
                case "hyperlink" | "fldSimple" | "sdt" | "smartTag" | "customXml":
                    self._open.append(wrapper := self._wrapper(child))
                    yield from self._inline(child)
                    self._open.remove(wrapper)
                case _ if name in _GROUPS:
                    yield from self._inline(child)

    def _wrapper(self, element: Element) -> Wrapper:
        if instruction := element.get(w("instr")):
            return Wrapper([element], True, instruction, _address_in(instruction))
        address = self._addresses.get(element.get(f"{{{RELATIONSHIPS}}}id"), "")
        anchor = element.get(w("anchor"))
        return Wrapper([element], address=f"{address}#{anchor}" if address and anchor else address)

    def _run(self, run: Element) -> Iterator[Character]:
        own = self.styles.format(find(run, "rPr"))
        for node in run:
            name = name_of(node)
            if name in ("fldChar", "instrText"):
                self._follow_field(node)
            elif name == "ruby":
                yield from self._inline(find(node, "rubyBase"))
            elif name != "rPr" and all(each.shows for each in self._open):
                wrappers = tuple(self._open)
                if any(_GENERATED_FIELD.match(each.instruction) for each in wrappers):
                    self.skipped.add("contents")
                elif "hidden" in own:
                    self.skipped.add("hidden_text")
                else:
                    address = next((each.address for each in wrappers if each.address), "")
                    format = own | link_format(address) if name[-9:] != "Reference" else PLAIN
                    for offset, text in enumerate(self._text(node)):
                        yield Character(text, node, offset, format, wrappers)

    def _text(self, node: Element) -> str:
        match name := name_of(node):
            case "t":
                return re.sub("[\r\n]", " ", node.text or "")
            case "footnoteReference" | "endnoteReference":
                note = (name.removesuffix("Reference"), node.get(w("id")))
                return self._references.setdefault(note, self.objects.reference(note))
            case "br" if node.get(w("type")) in ("page", "column"):
                return "\f"
        return _SHOWN.get(name, "")

    def _follow_field(self, node: Element) -> None:
        """A field in runs is a "begin" mark, its instruction, "separate", its text and "end"."""
        stage = node.get(w("fldCharType"))
        if stage == "begin":
            self._open.append(Wrapper([node], is_field=True, shows=False))
            return
        fields = [each for each in self._open if each.nodes[0].tag == w("fldChar")]
        if not fields:
            return
        innermost = fields[-1]
        innermost.nodes.append(node)
        if stage == "end":
            self._open.remove(innermost)
            for outer in fields[-2:-1]:
                outer.nodes += innermost.nodes
        elif stage == "separate":
            innermost.shows, innermost.address = True, _address_in(innermost.instruction)
        else:
            innermost.instruction += node.text or ""


def children(parent: Element, *names: str) -> Iterator[Element]:
    """The children of those names, including those that a content control holds."""
    for child in parent:
        if name_of(child) in names:
            yield child
        elif name_of(child) in _GROUPS:
            yield from children(child, *names)


def is_deleted(paragraph: Element) -> bool:
    """Whether the mark that ends the paragraph is deleted, which joins it to the next."""
    mark = find(paragraph, "pPr", "rPr")
    return has(mark, "del") or has(mark, "moveFrom")


def is_covered(cell: Element) -> bool:
    merges = [find(cell, "tcPr", direction) for direction in ("vMerge", "hMerge")]
    return any(merge is not None and value(merge) != "restart" for merge in merges)


def next_block(element: Element) -> Element:
    return next(element.itersiblings(w("p"), w("tbl"), w("sdt"), w("customXml")), None)


def following(paragraph: Element) -> Element:
    """The paragraph that this one would join if its mark were deleted, or None."""
    block = next_block(paragraph)
    return block if block is not None and block.tag == w("p") else None


def _columns(element: Element, *path: str) -> int:
    return min(number(element, *path), COLUMNS.most)


def _address_in(instruction: str) -> str:
    link = _LINK_FIELD.fullmatch(instruction)
    return "#".join(filter(None, link.groups())) if link else ""


def _raise_and_lower(characters: list[Character]) -> None:
    for position, group in groupby(characters, lambda each: each.format & {"sup", "sub"}):
        if position:
            members = list(group)
            shown = raised_or_lowered("".join(each.text for each in members), position)
            for member, text in zip(members, shown, strict=True):
                member.text = text
