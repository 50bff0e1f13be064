"""An open Word file: what reading it and changing it both need."""

from functools import cached_property

from redraft.files.word.content import Content
from redraft.files.word.dialect import Objects
from redraft.files.word.elements import MAIN, name_of, w
from redraft.files.word.lists import NewLists
from redraft.files.word.markdown import Reading
from redraft.files.word.package import Package
from redraft.files.word.revisions import Revisions
from redraft.files.word.styles import Styles

# What is not read, by the element that gives it away.
_UNREAD = {
    "txbxContent": "text_boxes",
    "pic": "pictures",
    "imagedata": "pictures",
    "chart": "charts",
    "relIds": "diagrams",
    "object": "objects",
    "altChunk": "objects",
    "sym": "symbols",
}


class Document:
    def __init__(self, data: bytes) -> None:
        self.package = Package(data)
        if self.package.document.tag != w("document"):
            raise ValueError(f"The main part is not in the namespace {MAIN}")
        self.styles = Styles(self.package)
        self.objects = Objects()

    @cached_property
    def revisions(self) -> Revisions:
        return Revisions(self.package)

    @cached_property
    def new_lists(self) -> NewLists:
        return NewLists(self.package)

    @cached_property
    def reading(self) -> Reading:
        return Reading(Content(self.package, self.styles, self.objects))

    def changed(self) -> None:
        """Have the next `reading` made afresh."""
        vars(self).pop("reading", None)

    def unread(self) -> list[str]:
        """The kinds of thing in the file that its Markdown leaves out."""
        telling = self.package.document.iter(*(f"{{*}}{name}" for name in _UNREAD))
        found = {_UNREAD[name_of(element)] for element in telling} | self.reading.content.skipped
        for kind in ("header", "footer", "comments"):
            parts = self.package.parts(kind)
            if any((text.text or "").strip() for part in parts for text in part.iter(w("t"))):
                found.add(kind)
        return sorted(found)
