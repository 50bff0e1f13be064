"""Footnotes and endnotes whose references are deleted or moved."""

from copy import deepcopy

from lxml.etree import strip_elements, strip_tags

from redraft.files.word.content import Character
from redraft.files.word.document import Document
from redraft.files.word.elements import Element, add, name_of, w
from redraft.files.word.revisions import look_of, new_run

# What has an id of its own, or is already gone, and so stays out of a copy.
_NOT_COPIED = """del moveFrom rPrChange pPrChange bookmarkStart bookmarkEnd commentRangeStart
    commentRangeEnd commentReference moveFromRangeStart moveFromRangeEnd moveToRangeStart
    moveToRangeEnd"""


def is_reference(character: Character) -> bool:
    return name_of(character.node) in ("footnoteReference", "endnoteReference")


class Notes:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._notes = {
            (kind, note.get(w("id"))): note
            for kind in ("footnote", "endnote")
            for part in document.package.parts(f"{kind}s")
            for note in part
        }

    def delete(self, reference: Character) -> None:
        if (note := self._notes.get(_key(reference))) is not None:
            self._document.revisions.track_all(note, "del")

    def copied(self, reference: Character) -> Element:
        """A run that refers to an inserted copy of the note. This is how Word moves one."""
        kind, _ = key = _key(reference)
        id = str(next(self._document.revisions.ids))
        self._document.objects.references[kind, id] = reference.text
        if (note := self._notes.get(key)) is not None:
            note.getparent().append(copy := deepcopy(note))
            copy.set(w("id"), id)
            strip_elements(copy, *map(w, _NOT_COPIED.split()))
            strip_tags(copy, w("ins"), w("moveTo"))
            for paragraph in copy.iter(w("p")):
                paragraph.attrib.clear()
            self._document.revisions.track_all(copy, "ins")
        run = new_run(look_of(reference.node.getparent()))
        add(run, f"{kind}Reference", id=id)
        return run


def _key(reference: Character) -> tuple[str, str]:
    return name_of(reference.node).removesuffix("Reference"), reference.node.get(w("id"))
