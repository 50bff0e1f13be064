"""Word's lists: the number that each item shows, and definitions for new lists."""

import re
from typing import NamedTuple

from redraft.files.export.typeset import Numbering
from redraft.files.word.elements import Element, add, find, has, new, number, value, w
from redraft.files.word.package import Package
from redraft.files.word.styles import Styles

LEVELS = 9
INDENT = 480  # twentieths of a point


class Item(NamedTuple):
    level: int
    number: int | None  # None for a bullet


class Counter:
    """Counts list items as Word does. It has to see the paragraphs in order."""

    def __init__(self, package: Package, styles: Styles) -> None:
        self._styles = styles
        entries = [entry for part in package.parts("numbering") for entry in part]
        self._lists = {each.get(w("numId")): each for each in entries if each.tag == w("num")}
        self._definitions = {each.get(w("abstractNumId")): each for each in entries}
        self._linked = {value(each, "styleLink"): each for each in entries}
        self._counts: dict[Element, dict[int, int]] = {}
        self._restarted: set[tuple[str, int]] = set()

    def item(self, paragraph: Element) -> Item | None:
        id = value(next(self._styles.inherited(paragraph, "numPr", "numId"), None))
        level = number(next(self._styles.inherited(paragraph, "numPr", "ilvl"), None))
        definition = self._definitions.get(value(self._lists.get(id), "abstractNumId"))
        if link := value(definition, "numStyleLink"):
            definition = self._linked.get(link)
        if definition is None:
            return None
        override = _at_level(self._lists[id], "lvlOverride", level)
        look = find(override, "lvl") if has(override, "lvl") else None
        look = _at_level(definition, "lvl", level) if look is None else look
        # Lists with one definition count on from each other, unless one says where it starts.
        counts = self._counts.get(definition, {})
        count = counts[level] + 1 if level in counts else number(look, "start", default=1)
        if has(override, "startOverride") and (id, level) not in self._restarted:
            self._restarted.add((id, level))
            count = number(override, "startOverride")
        self._counts[definition] = {k: n for k, n in counts.items() if k < level} | {level: count}
        if look is None or value(look, "numFmt") == "none":
            return None
        # Word's own styles nest by being separate lists that are indented further.
        if nested := re.fullmatch(r"list (?:bullet|number) (\d)", self._styles.name(paragraph)):
            level = max(level, int(nested[1]) - 1)
        return Item(level, None if value(look, "numFmt") == "bullet" else count)


class NewLists:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._ids: dict[Numbering, int] = {}
        self._last_id = max(
            (
                int(id)
                for part in package.parts("numbering")
                for entry in part
                if (id := entry.get(w("numId")) or entry.get(w("abstractNumId"), "")).isdecimal()
            ),
            default=0,
        )

    def add_item(self, properties: Element, numbering: Numbering, depth: int) -> None:
        """Make the paragraph with those properties an item of the list."""
        if numbering not in self._ids:
            self._ids[numbering] = self._define(numbering.start)
        item = add(properties, "numPr")
        add(item, "ilvl", val=min(depth, LEVELS) - 1)
        add(item, "numId", val=self._ids[numbering])

    def _define(self, start: int | None) -> int:
        id = self._last_id = self._last_id + 1
        definition, use = new("abstractNum", abstractNumId=id), new("num", numId=id)
        add(use, "abstractNumId", val=id)
        for depth in range(1, LEVELS + 1):
            level = add(definition, "lvl", ilvl=depth - 1)
            add(level, "start", val=1 if start is None else start)
            add(level, "numFmt", val="bullet" if start is None else "decimal")
            add(level, "lvlText", val="•" if start is None else f"%{depth}.")
            add(add(level, "pPr"), "ind", left=INDENT * depth, hanging=INDENT * 3 // 4)
        part = self._package.part("numbering")
        if has(part, "num"):  # all definitions must come before all uses
            find(part, "num").addprevious(definition)
            definition.addnext(use)
        else:
            part.extend([definition, use])
        return id


def _at_level(parent: Element, tag: str, level: int) -> Element:
    return next((e for e in parent.iterchildren(w(tag)) if e.get(w("ilvl")) == str(level)), None)
