"""Two typeset texts as one, in which each piece belongs to the old, the new or both."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from redraft.files.export.typeset import Format, Style, Typeset
from redraft.text.diff import Change, changes
from redraft.text.spans import Span


class Anchor(NamedTuple):
    """The place of a comment, which does not end with a paragraph mark."""

    in_new: bool  # else in the old text
    span: Span


class Run(NamedTuple):
    """Text with one fate and one format. What only one side has takes that side's format twice."""

    kind: str
    text: str
    old_format: Format
    new_format: Format


class Edge(NamedTuple):
    """Where the anchor of that number opens or closes."""

    number: int
    opens: bool


class Paragraph(NamedTuple):
    content: list[Run | Edge]
    mark: str  # the kind of its paragraph mark
    old_style: Style
    new_style: Style


def redline(old: Typeset, new: Typeset, anchors: list[Anchor]) -> Iterator[Paragraph]:
    content: list[Run | Edge] = []
    old_paragraph = new_paragraph = 0
    for item in _characters(old, new, anchors):
        if isinstance(item, Edge) or item.text != "\n":
            content.append(item)
            continue
        yield _paragraph(content, item.kind, old.styles[old_paragraph], new.styles[new_paragraph])
        content = []
        old_paragraph += item.kind != "added"
        new_paragraph += item.kind != "removed"


def _characters(old: Typeset, new: Typeset, anchors: list[Anchor]) -> Iterator[Run | Edge]:
    """A run for each character, between the edges that lie before and after it."""
    opening: dict[tuple[bool, int], list[Edge]] = {}
    closing: dict[tuple[bool, int], list[Edge]] = {}
    for number, (in_new, span) in enumerate(anchors):
        opening.setdefault((in_new, span.start), []).append(Edge(number, opens=True))
        # An empty anchor closes as soon as it opens; any other, after its last character.
        edges = closing if span.end > span.start else opening
        last = max(span.start, span.end - 1)
        edges.setdefault((in_new, last), []).append(Edge(number, opens=False))
    formats, at = (old.formats, new.formats), [0, 0]
    # Word cannot track the document's last paragraph mark, so both sides share it.
    for kind, text in [*changes(old.text, new.text), Change("same", "\n")]:
        sides = {"removed": [False], "added": [True], "same": [False, True]}[kind]
        was, now = sides[0], sides[-1]
        for character in text:
            for side in sides:
                yield from opening.get((side, at[side]), ())
            yield Run(kind, character, formats[was][at[was]], formats[now][at[now]])
            for side in sides:
                yield from closing.get((side, at[side]), ())
                at[side] += 1


def _paragraph(items: list[Run | Edge], mark: str, old_style: Style, new_style: Style) -> Paragraph:
    # Where a mark goes, two paragraphs join. Word keeps the style of the second and LibreOffice
    # that of the first, so each part that has text carries the style that the whole will have.
    kinds = {mark, *(item.kind for item in items if isinstance(item, Run))}
    if kinds == {"added"}:
        old_style = new_style
    elif kinds == {"removed"}:
        new_style = old_style
    return Paragraph(list(_joined(items)), mark, old_style, new_style)


def _joined(items: list[Run | Edge]) -> Iterator[Run | Edge]:
    def likeness(item: Run | Edge) -> Run | Edge:
        return (
            Run(item.kind, "", item.old_format, item.new_format) if isinstance(item, Run) else item
        )

    for like, group in groupby(items, likeness):
        text = "".join(item.text for item in group if isinstance(item, Run))
        yield like._replace(text=text) if isinstance(like, Run) else like
