"""Tracking the words and paragraphs that a new text adds or drops.

A paragraph's properties belong to the mark that ends it. So a split inserts a mark, a join deletes
one, and the last mark of a body, cell or note can be neither inserted nor deleted.
"""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from redraft.files.export.typeset import Typeset
from redraft.files.word.comparison import Edit, edits, layout, paragraphs
from redraft.files.word.content import Character, Wrapper, following, is_deleted, next_block
from redraft.files.word.dialect import address_of
from redraft.files.word.document import Document
from redraft.files.word.elements import MATHS, Element, find, has, new, paragraph_of, w
from redraft.files.word.formatting import Model, Models
from redraft.files.word.insertion import Inserter
from redraft.files.word.notes import Notes, is_reference
from redraft.files.word.revisions import Runs, layout_of, look_of, new_paragraph
from redraft.files.word.tables import outermost
from redraft.text.spans import Span

# A paragraph that still holds one of these is not empty, and so keeps its mark.
_CONTENT = [*map(w, ("t", "drawing", "pict", "object", "sym", "sectPr")), f"{{{MATHS}}}oMath"]


class _Change(NamedTuple):
    left: Character | None  # None at the start of a stretch
    removed: list[Character]
    right: Character | None  # None at its end
    added: Span
    whole: bool  # both sides are whole paragraphs
    stretch: Span  # of the old text


def track_words(document: Document, page: Typeset) -> list[str]:
    """Returns the instructions of the fields whose text was edited."""
    return _Tracker(document, page).track()


class _Tracker:
    def __init__(self, document: Document, page: Typeset) -> None:
        self._document, self._revisions = document, document.revisions
        self._reading, self._page, self._text = document.reading, page, page.text + "\n"
        self._characters = self._reading.characters
        self._old, self._paragraphs = layout(self._reading.page), paragraphs(page)
        self._changes = [change for pair in self._stretches() for change in self._compare(pair)]
        self._edited_fields: list[str] = []

    def track(self) -> list[str]:
        if not self._changes:
            return []
        self._models, notes = Models(self._document, self._page), Notes(self._document)
        inline = [change for change in self._changes if not change.whole]
        self._runs = Runs(
            self._to_isolate(),
            self._revisions,
            ending=[change.left for change in inline if change.left],
            starting=[change.right for change in inline if change.right],
        )
        self._inserter = Inserter(self._document, self._page, self._runs, notes)
        for change in self._changes:
            self._insert(change)
            self._delete(change)
        for reference in filter(is_reference, (c for each in self._changes for c in each.removed)):
            notes.delete(reference)
        self._document.changed()
        return self._edited_fields

    def _stretches(self) -> Iterator[Edit]:
        """The notes come first, so that one which is moved is copied as it was edited."""
        old, new = self._old, layout(self._page)
        for reference, span in old.notes.items():
            if reference in new.notes:
                yield Edit(span, new.notes[reference])
        if len(old.tables) == len(new.tables):
            yield from map(Edit, old.texts, new.texts)
            for old_rows, new_rows in zip(old.tables, new.tables, strict=True):
                for old_cells, new_cells in zip(old_rows, new_rows, strict=False):
                    yield from map(Edit, old_cells, new_cells)

    def _compare(self, stretch: Edit) -> Iterator[_Change]:
        if stretch.old.start < stretch.old.end and not self._characters[stretch.old.end - 1]:
            return  # a merged cell covers this one
        found = edits(self._reading.page, self._page, stretch)
        if found and found[-1].old.end == stretch.old.end > stretch.old.start:
            found[-1:] = self._keeping_last_mark(found[-1], stretch)
        for edit in found:
            for part, whole in self._whole_paragraphs_apart(edit, stretch.old):
                removed = [each for each in self._characters[slice(*part.old)] if each]
                left = self._first(range(part.old.start - 1, stretch.old.start - 1, -1))
                right = self._first(range(part.old.end, stretch.old.end))
                change = _Change(left, removed, right, part.new, whole, stretch.old)
                if self._can_be_tracked(change):
                    yield change

    def _can_be_tracked(self, change: _Change) -> bool:
        """An equation is never edited, and no paragraph can end within a link or control."""
        if not all(each.in_run or each.is_mark for each in change.removed):
            return False
        left, right = (each.wrappers if each else () for each in (change.left, change.right))
        enclosed = any(each in right and not _field_nodes(each) for each in left)
        return not (enclosed and "\n" in change.added.of(self._text))

    def _first(self, offsets: range) -> Character | None:
        return next(filter(None, (self._characters[offset] for offset in offsets)), None)

    def _keeping_last_mark(self, edit: Edit, stretch: Edit) -> list[Edit]:
        """Turn "b¶" at the very end into "¶b" before the last mark."""
        old, new = edit
        mark, before = self._first(range(old.end - 1, old.end)), None
        if old.start < old.end and new.start < new.end:
            return [Edit(Span(old.start, old.end - 1), Span(new.start, new.end - 1))]
        if old.start > stretch.old.start and new.start > stretch.new.start:
            before = self._characters[old.start - 1]
        if not (mark and before) or next_block(mark.node) is not None:
            return [edit]
        if new.start < new.end and outermost(mark.node) is not mark.node:
            return [edit]  # the new paragraphs go after the content control
        if old.start < old.end and before.is_mark and _joinable(before.node) is None:
            return [edit]
        return [Edit(Span(old.start - 1, old.end - 1), Span(new.start - 1, new.end - 1))]

    def _whole_paragraphs_apart(self, edit: Edit, stretch: Span) -> Iterator[tuple[Edit, bool]]:
        old, new = edit
        i, j = old.start, new.start
        if i == stretch.start or self._is_mark(i - 1):
            i = max((offset + 1 for offset in range(*old) if self._is_mark(offset)), default=i)
            j = max(j, self._text.rfind("\n", *new) + 1)
        if (i, j) != (old.start, new.start):
            yield Edit(Span(old.start, i), Span(new.start, j)), True
        if (i, j) != (old.end, new.end):
            yield Edit(Span(i, old.end), Span(j, new.end)), False

    def _is_mark(self, offset: int) -> bool:
        character = self._characters[offset]
        return character is not None and character.is_mark

    def _to_isolate(self) -> Iterator[list[Character]]:
        for change in self._changes:
            yield _with_spaces(change)
            near = filter(None, [change.left, *change.removed, change.right])
            for wrapper in {each for character in near for each in character.wrappers}:
                yield [Character("", node) for node in _field_nodes(wrapper)]

    def _insert(self, change: _Change) -> None:
        if change.added.start == change.added.end:
            return
        if change.whole:
            self._insert_paragraphs(change)
        elif change.right:
            self._inserter.insert(change.added, change.left, change.removed, change.right)

    def _insert_paragraphs(self, change: _Change) -> None:
        first, last = (bisect_right(self._paragraphs, (at, at)) for at in change.added)
        cursor = self._place_for_paragraphs(change, self._page.styles[first].name)
        for number in range(first, last):
            model = self._model(change, number)
            look = look_of(self._runs.of(model.character) if model.character else None)
            paragraph = new_paragraph(model.layout, look)
            self._revisions.track_mark(paragraph, "ins")
            cursor.addprevious(paragraph)
            span = self._paragraphs[number]
            self._inserter.fill(paragraph, Span(span.start, span.end - 1), model.character)
        cursor.getparent().remove(cursor)

    def _model(self, change: _Change, number: int) -> Model:
        in_body = self._page.styles[number].place is None
        return self._models.of(number) if in_body else self._models.at(change.stretch)

    def _place_for_paragraphs(self, change: _Change, style: str) -> Element:
        """Unread things may lie between the neighbours. A heading goes after them, text before."""
        cursor = new("cursor")
        before = change.removed[-1] if change.removed else change.left
        first = before is None or style.startswith("Heading") or following(before.node) is None
        if change.right and first:
            block = paragraph_of(change.right.node)
            (
                block
                if before and block.getparent() is before.node.getparent()
                else outermost(block)
            ).addprevious(cursor)
        elif before:
            (before.node if following(before.node) is not None else outermost(before.node)).addnext(
                cursor
            )
        elif index := self._old.texts.index(change.stretch):
            outermost(self._reading.tables[index - 1].element).addnext(cursor)
        else:
            find(self._document.package.document, "body").insert(0, cursor)
        return cursor

    def _delete(self, change: _Change) -> None:
        characters = _with_spaces(change)
        nodes = [node for wrapper in self._emptied(change) for node in _field_nodes(wrapper)]
        runs = [self._runs.of(each) for each in characters if each.in_run]
        for run in dict.fromkeys([*runs, *(node.getparent() for node in nodes)]):
            self._revisions.track(run, "del")
        for mark in (each.node for each in characters if each.is_mark):
            if change.whole:
                self._delete_paragraph(mark)
            else:
                self._join(mark)

    def _emptied(self, change: _Change) -> Iterator[Wrapper]:
        """The fields that lose all their text, and so go too. Edits of the others are noted."""
        left, right = (each.wrappers if each else () for each in (change.left, change.right))
        touched = [each for character in change.removed for each in character.wrappers]
        reused = {address_of(format) for format in self._page.formats[slice(*change.added)]}
        for wrapper in dict.fromkeys([*touched, *(each for each in left if each in right)]):
            whole = wrapper not in left + right and bool(_field_nodes(wrapper))
            if whole and (change.whole or wrapper.address not in reused - {""}):
                yield wrapper
            elif wrapper.is_field and not wrapper.address:
                self._edited_fields.append(wrapper.instruction.strip())

    def _delete_paragraph(self, paragraph: Element) -> None:
        after, before = next_block(paragraph), paragraph.getprevious()
        # Without a paragraph between them, two tables would become one.
        parts_tables = all(each is not None and each.tag == w("tbl") for each in (before, after))
        if after is not None and not parts_tables and _is_empty(paragraph):
            self._revisions.track_mark(paragraph, "del")

    def _join(self, paragraph: Element) -> None:
        if (joined := _joinable(paragraph)) is None:
            return
        for each in [paragraph, *joined[:-1]]:
            self._revisions.track_mark(each, "del")
        self._revisions.set_layout(joined[-1], layout_of(paragraph))


def _with_spaces(change: _Change) -> list[Character]:
    """The removed characters, with the spaces beside them that the Markdown left out."""
    found: list[Character] = []
    for each in change.removed:
        keeps_indent = not (found or change.whole or each.text.isspace())
        found += [each] if keeps_indent else [*each.spaces, each]
    if found and found[-1].is_mark and change.right and not change.whole:
        found += change.right.spaces
    return found


def _field_nodes(wrapper: Wrapper) -> list[Element]:
    return wrapper.nodes if wrapper.nodes[0].tag == w("fldChar") else []


def _is_empty(paragraph: Element) -> bool:
    def is_left(element: Element) -> bool:
        return next(element.iterancestors(w("del"), w("moveFrom")), None) is None

    left = [each for each in paragraph.iter(*_CONTENT, w("br")) if is_left(each)]
    return not any(each.tag != w("t") or (each.text or "").strip() for each in left)


def _joinable(paragraph: Element) -> list[Element] | None:
    """The paragraphs after this one, up to the next with text. None if something is in the way."""
    found = []
    while not has(paragraph, "pPr", "sectPr") and (paragraph := following(paragraph)) is not None:
        found.append(paragraph)
        texts = paragraph.iter(w("t"), w("delText"), f"{{{MATHS}}}t", w("footnoteReference"))
        has_text = any(each.text is None or each.text.strip() for each in texts)
        if has_text and not (is_deleted(paragraph) and _is_empty(paragraph)):
            return found
        if not _is_empty(paragraph):
            break
    return None
