"""The XML of tracked changes, for which python-docx has no interface."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, pairwise

from redraft.files.word.content import CHARACTERS, Character
from redraft.files.word.elements import (
    Element,
    add,
    find,
    has,
    leading,
    name_of,
    new,
    outline,
    paragraph_of,
    remove,
    w,
)
from redraft.files.word.package import Package

AUTHOR = "Redraft"
_TAGS = {character: tag for tag, character in CHARACTERS.items()}
_INSERTIONS = (w("ins"), w("moveTo"))
_REVISIONS = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange")
_DELETED_TAGS = {w("t"): w("delText"), w("instrText"): w("delInstrText")}
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Revisions:
    def __init__(self, package: Package) -> None:
        kinds = ("footnotes", "endnotes", "comments", "header", "footer")
        parts = [package.document, *(part for kind in kinds for part in package.parts(kind))]
        ids = [each.get(w("id"), "") for part in parts for each in part.iter(w("*"))]
        # Word's ids have 32 bits, so counting on from the highest could overflow.
        taken = {int(id) for id in ids if id.isdecimal()}
        self.ids = (id for id in count(1) if id not in taken)
        self.date = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        self._ours: set[Element] = set()

    def new(self, tag: str) -> Element:
        revision = new(tag, id=next(self.ids), author=AUTHOR, date=self.date)
        self._ours.add(revision)
        return revision

    def track(self, run: Element, tag: str) -> None:
        """Mark a run as inserted ("ins") or deleted ("del"), along with the one before it."""
        if run.getparent().tag == w("del"):
            return
        if tag == "del" and (insertion := run.getparent()) in self._ours:
            insertion.remove(run)
            if not len(insertion):
                insertion.getparent().remove(insertion)
            return
        revision = run.getprevious()
        if revision not in self._ours or revision.tag != w(tag):
            run.addprevious(revision := self.new(tag))
        revision.append(run)
        for node in run if tag == "del" else ():
            node.tag = _DELETED_TAGS.get(node.tag, node.tag)

    def track_mark(self, paragraph: Element, tag: str) -> None:
        properties = leading(paragraph, "pPr")
        if not has(properties, "rPr"):
            properties.insert(len(layout_of(paragraph)), new("rPr"))
        mark = find(properties, "rPr")
        if not has(mark, tag):
            mark.insert(int(has(mark, "ins")), self.new(tag))

    def track_all(self, container: Element, tag: str) -> None:
        """Mark all that a table, row or note holds as inserted or deleted."""
        for run in list(container.iter(w("r"))):
            self.track(run, tag)
        for paragraph in container.iter(w("p")):
            self.track_mark(paragraph, tag)
        for row in container.iter(w("tr")):
            if not has(row, "trPr"):
                row.insert(int(has(row, "tblPrEx")), new("trPr"))
            properties = find(row, "trPr")
            if not has(properties, tag):
                properties.insert(len(properties) - has(properties, "trPrChange"), self.new(tag))

    def set_layout(self, paragraph: Element, layout: list[Element]) -> None:
        """Give a paragraph other properties, unless somebody else's change of them is pending."""
        old = layout_of(paragraph)
        change = find(paragraph, "pPr", "pPrChange")
        if _same(old, layout) or (change is not None and change not in self._ours):
            return
        properties = leading(paragraph, "pPr")
        properties[: len(old)] = map(deepcopy, layout)
        if change is None:
            properties.append(change := self.new("pPrChange"))
            add(change, "pPr").extend(old)
        elif _same(change[0], layout):
            properties.remove(change)

    def set_look(self, run: Element, look: Element) -> None:
        """Likewise for a run."""
        old = look_of(run)
        if _same(old, look) or has(run, "rPr", "rPrChange"):
            return
        look.append(change := self.new("rPrChange"))
        change.append(old)
        remove(run, "rPr")
        run.insert(0, look)

    def lift(self, element: Element) -> None:
        """Take an element out of the insertion that it is in, which is split around it."""
        while (parent := element.getparent()).tag in _INSERTIONS:
            if element.getnext() is None:
                parent.addnext(element)
                continue
            if before := list(element.itersiblings(preceding=True)):
                head = parent.makeelement(parent.tag, parent.attrib)
                parent.addprevious(head)
                parent.set(w("id"), str(next(self.ids)))
                head.extend(reversed(before))
            parent.addprevious(element)

    def split_before(self, element: Element) -> None:
        """End the paragraph with an inserted mark just before the element."""
        paragraph = paragraph_of(element)
        while (parent := element.getparent()) is not paragraph:  # a link or control stays whole
            parent.addnext(element)
        first = new_paragraph(layout_of(paragraph), look_of(find(paragraph, "pPr")))
        if (change := find(paragraph, "pPr", "pPrChange")) in self._ours:
            first[0].append(copy := self.new("pPrChange"))
            copy.append(deepcopy(change[0]))
        self.track_mark(first, "ins")
        paragraph.addprevious(first)
        before = reversed(list(element.itersiblings(preceding=True)))
        first.extend(each for each in before if each.tag != w("pPr"))


class Runs:
    """Splits runs, each at most once, so that every stretch of characters has runs of its own."""

    def __init__(
        self,
        stretches: Iterable[Iterable[Character]],
        revisions: Revisions,
        starting: Iterable[Character] = (),
        ending: Iterable[Character] = (),
    ) -> None:
        """A run also starts with each character of `starting`, and ends with each of `ending`."""
        cuts: defaultdict[Element, set[int]] = defaultdict(set)
        for characters, past in ((starting, 0), (ending, 1)):
            for each in characters:
                if each.in_run:
                    cuts[each.node].add(each.offset + past)
        for stretch in stretches:
            edges: defaultdict[Element, set[int]] = defaultdict(set)
            for each in stretch:
                if each.in_run:  # the edge between two neighbours cancels out
                    edges[each.node] ^= {each.offset, each.offset + 1}
            for node, offsets in edges.items():
                cuts[node] |= offsets
        self._pieces: dict[Element, tuple[list[int], list[Element]]] = {}
        for run in dict.fromkeys(node.getparent() for node in cuts):
            self._split(run, cuts, revisions)

    def of(self, character: Character) -> Element:
        """The character's run, or the equation that it stands for."""
        if character.node not in self._pieces:
            return character.node.getparent() if character.in_run else character.node
        starts, nodes = self._pieces[character.node]
        return nodes[bisect_right(starts, character.offset) - 1].getparent()

    def _split(self, run: Element, cuts: dict[Element, set[int]], revisions: Revisions) -> None:
        nodes = []
        for node in run:
            text = node.text or ""
            if node.tag == w("t") and (inner := cuts.get(node, set()) - {0, len(text)}):
                edges = [0, *sorted(inner), len(text)]
                pieces = [node, *(new("t") for _ in inner)]
                for piece, (start, end) in zip(pieces, pairwise(edges), strict=True):
                    _set_text(piece, text[start:end])
                self._pieces[node] = (edges, pieces)
                nodes += pieces
            elif node.tag != w("rPr"):
                nodes.append(node)
        for node in reversed(nodes[1:]):
            run.addnext(piece := run.makeelement(run.tag, run.attrib))
            piece.extend([*map(deepcopy, run.iterchildren(w("rPr"))), node])
            for change in piece.iter(w("rPrChange")):
                change.set(w("id"), str(next(revisions.ids)))


def layout_of(paragraph: Element) -> list[Element]:
    """A paragraph's properties, without those of its mark and section or their history."""
    properties = find(paragraph, "pPr")
    others = ("rPr", "sectPr", "pPrChange")
    return [] if properties is None else [e for e in properties if name_of(e) not in others]


def look_of(run: Element) -> Element:
    """A copy of a run's properties, without their history."""
    look = deepcopy(find(run, "rPr")) if has(run, "rPr") else new("rPr")
    remove(look, *_REVISIONS)
    return look


def new_paragraph(layout: list[Element], mark_look: Element) -> Element:
    paragraph = new("p")
    add(paragraph, "pPr").extend([*map(deepcopy, layout), deepcopy(mark_look)])
    return paragraph


def new_run(look: Element, text: str = "") -> Element:
    run = new("r")
    if len(look):
        run.append(deepcopy(look))
    for piece in filter(None, re.split(f"([{''.join(_TAGS)}])", text)):
        node = add(run, _TAGS.get(piece, "t"))
        if piece not in _TAGS:
            _set_text(node, piece)
    return run


def _set_text(node: Element, text: str) -> None:
    node.text = text
    node.set(_SPACE, "preserve")


def _same(first: Iterable[Element], second: Iterable[Element]) -> bool:
    return list(map(outline, first)) == list(map(outline, second))
