"""How new paragraphs should look, and tracked changes of style and emphasis."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from redraft.files.export.typeset import Format, Style, Typeset
from redraft.files.word.comparison import kind, paired, paragraphs
from redraft.files.word.content import Character
from redraft.files.word.dialect import OBJECT, address_of, link_format
from redraft.files.word.document import Document
from redraft.files.word.elements import Element, add, new, paragraph_of
from redraft.files.word.revisions import Runs, layout_of, look_of
from redraft.text.spans import Span


class Model(NamedTuple):
    layout: list[Element]
    character: Character | None = None  # a typical one


class Models:
    """For a paragraph of the new text, a paragraph of the same kind in the document to copy."""

    def __init__(self, document: Document, page: Typeset) -> None:
        self._document, self._reading, self._page = document, document.reading, page
        old = self._reading.page
        self._spans = paragraphs(old)
        self.pairs = paired(old.text.split("\n"), page.text.split("\n"))
        became = {i: j for j, i in self.pairs.items()}
        self._alike: defaultdict[Style, list[tuple[int, int]]] = defaultdict(list)
        j = 0
        for i, style in enumerate(old.styles):
            j = became.get(i, j)
            mark = self._reading.characters[self._spans[i].end - 1]
            if style.place is not None or not mark or not mark.is_mark:
                continue
            if style.numbering is None or style.numbering.start is None:
                if document.styles.name(mark.node) not in ("title", "subtitle", "caption"):
                    self._alike[style].append((j, i))
            elif i in became and kind(style) == kind(page.styles[j]):  # it must be the same list
                self._alike[page.styles[j]].append((j, i))

    def of(self, number: int) -> Model:
        style = self._page.styles[number]
        alike = self._alike[style]
        after = bisect_left(alike, (number, 0))
        near = [self._spans[i] for _, i in alike[max(0, after - 1) : after + 1]]
        if near:  # the longer is the more likely to be ordinary text
            return self.at(max(near, key=lambda span: span.end - span.start))
        name, depth, _ = kind(style)
        properties = new("pPr")
        if name != "Normal":
            add(properties, "pStyle", val=self._document.styles.id_of(name))
        elif depth and style.numbering is not None:
            self._document.new_lists.add_item(properties, style.numbering, depth)
        return Model(list(properties))

    def at(self, span: Span) -> Model:
        *found, mark = [each for each in self._reading.characters[slice(*span)] if each]
        found = [each for each in found if each.in_run and not OBJECT.match(each.text)]
        found = [each for each in found if not each.format] or found
        return Model(layout_of(paragraph_of(mark.node)), found[len(found) // 2] if found else mark)


def without_link(format: Format) -> Format:
    return format - link_format(address_of(format))


def track_formatting(document: Document, page: Typeset) -> None:
    """Follow the new text's styles and emphasis, in paragraphs that already have its words."""
    reading, models = document.reading, Models(document, page)
    old, old_spans, new_spans = reading.page, paragraphs(reading.page), paragraphs(page)
    stretches: list[tuple[list[Character], Format, Format]] = []
    for j, i in models.pairs.items():
        was, now = old_spans[i], new_spans[j]
        if was.of(old.text).rstrip("\n") != now.of(page.text).rstrip("\n"):
            continue
        characters = reading.characters[slice(*was)]
        if kind(old.styles[i]) != kind(page.styles[j]) and old.styles[i].place is None:
            layout = models.of(j).layout
            for node in dict.fromkeys(each.node for each in characters if each):
                document.revisions.set_layout(paragraph_of(node), layout)
            document.changed()
        stretches += _reformatted(characters, old.formats[slice(*was)], page.formats[slice(*now)])
    runs = Runs((characters for characters, _, _ in stretches), document.revisions)
    for stretch, on, off in stretches:
        for run in dict.fromkeys(map(runs.of, stretch)):
            document.styles.reformat(look := look_of(run), on, off)
            document.revisions.set_look(run, look)
        document.changed()


def _reformatted(
    characters: list[Character | None], old: list[Format], new: list[Format]
) -> Iterator[tuple[list[Character], Format, Format]]:
    """Stretches of characters, each with the formats to turn on and to turn off."""
    if old == new:
        return
    for (was, now), group in groupby(zip(characters, old, new, strict=True), lambda each: each[1:]):
        was, now = without_link(was), without_link(now)
        if was != now:
            yield [each for each, _, _ in group if each and each.in_run], now - was, was - now
