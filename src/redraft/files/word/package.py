"""A Word file's zip archive. A part that is not changed is saved byte for byte."""

import posixpath
import shutil
from collections.abc import Iterator
from copy import copy
from io import BytesIO
from itertools import count
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree

from redraft.files.word.elements import MAIN, MATHS, RELATIONSHIPS, Element, new

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
# "Strict Open XML" has the same elements under other namespaces.
_STRICT = {
    MAIN: "http://purl.oclc.org/ooxml/wordprocessingml/main",
    MATHS: "http://purl.oclc.org/ooxml/officeDocument/math",
    RELATIONSHIPS: "http://purl.oclc.org/ooxml/officeDocument/relationships",
}


class Package:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._archive = ZipFile(BytesIO(data))
        self._names = set(self._archive.namelist())
        self._roots: dict[str, Element] = {}
        self._as_read: dict[str, bytes] = {}
        self._strict = False
        self._main = next(self._targets("", "officeDocument"), "word/document.xml")
        self._strict = _STRICT[MAIN].encode() in self._archive.read(self._main)
        self.document = self._root(self._main)

    def parts(self, kind: str) -> list[Element]:
        """The document's parts of a kind, such as "header" or "styles"."""
        return [self._root(name) for name in self._targets(self._main, kind)]

    def part(self, kind: str) -> Element:
        """The document's one part of that kind, which is added if it has none."""
        if found := self.parts(kind):
            return found[0]
        name = posixpath.join(posixpath.dirname(self._main), f"{kind}.xml")
        links, types = self._links(self._main), self._root("[Content_Types].xml")
        taken = {link.get("Id") for link in links}
        free = next(id for n in count(1) if (id := f"rId{n}") not in taken)
        link = {"Id": free, "Type": f"{RELATIONSHIPS}/{kind}", "Target": f"{kind}.xml"}
        etree.SubElement(links, f"{{{_PACKAGE}/relationships}}Relationship", link)
        if all(each.get("PartName") != f"/{name}" for each in types):
            override = {"PartName": f"/{name}", "ContentType": _CONTENT_TYPE.format(kind)}
            etree.SubElement(types, f"{{{_PACKAGE}/content-types}}Override", override)
        return self._roots.setdefault(name, new(kind))

    def addresses(self, root: Element) -> dict[str, str]:
        """Where the links in a part lead, by their ids."""
        name = next(name for name, each in self._roots.items() if each is root)
        return {link.get("Id"): link.get("Target", "") for link in self._links(name)}

    def saved(self) -> bytes:
        written = {name: self._written(root) for name, root in self._roots.items()}
        changed = {name: data for name, data in written.items() if data != self._as_read.get(name)}
        if not changed:
            return self._data
        with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for entry in self._archive.infolist():
                with archive.open(copy(entry), "w") as target, self._archive.open(entry) as source:
                    data = changed.pop(entry.filename, None)
                    shutil.copyfileobj(BytesIO(data) if data else source, target)
            for name, data in changed.items():
                archive.writestr(name, data)
        return file.getvalue()

    def _targets(self, source: str, kind: str) -> Iterator[str]:
        for link in self._links(source):
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(source), link.get("Target", ""))
                name = posixpath.normpath(path).lstrip("/")
                if name in self._names or name in self._roots:
                    yield name

    def _links(self, source: str) -> Element:
        folder, file = posixpath.split(source)
        empty = f'<Relationships xmlns="{_PACKAGE}/relationships"/>'
        return self._root(posixpath.join(folder, "_rels", f"{file}.rels"), empty.encode())

    def _root(self, name: str, empty: bytes = b"") -> Element:
        if name not in self._roots:
            data = self._archive.read(name) if name in self._names else empty
            for usual, strict in _STRICT.items() if self._strict else ():
                data = data.replace(f'="{strict}'.encode(), f'="{usual}'.encode())
            self._roots[name] = etree.fromstring(data, etree.XMLParser(resolve_entities=False))
            self._as_read[name] = self._written(self._roots[name])
        return self._roots[name]

    def _written(self, root: Element) -> bytes:
        data = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
        for usual, strict in _STRICT.items() if self._strict else ():
            data = data.replace(f'="{usual}'.encode(), f'="{strict}'.encode())
        return data
