"""Vetting a Word or Excel file, which is a zip archive of XML, before a library unpacks it."""

from typing import IO

from redraft.errors import InputError
from redraft.files.limits import NESTING, Limit
from redraft.messages import Message

ZIP = b"PK\x03\x04"
# The container of .doc and .xls files, and of newer ones that have a password.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_XML = (".xml", ".rels")


def vet_archive(file: IO[bytes], name: str, suffix: str, size: Limit) -> None:
    from zipfile import ZipFile

    if file.read(len(OLD_OFFICE)) == OLD_OFFICE:
        raise InputError(Message("files.old_office", name=name, suffix=suffix))
    with ZipFile(file) as archive:
        unpacked = 0
        for part in archive.infolist():
            is_xml = part.filename.endswith(_XML)
            with archive.open(part) as content:
                # Pictures are never unpacked, and zipfile holds the rest to their declared size.
                unpacked += part.file_size if is_xml or _may_be_xml(content.read(16)) else 0
            size.enforce(unpacked, name)
        for part in archive.infolist():
            if part.file_size and part.filename.endswith(_XML):
                with archive.open(part) as markup:
                    _vet_markup(markup, name)


def _may_be_xml(start: bytes) -> bool:
    return start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"<", b"")


def _vet_markup(markup: IO[bytes], name: str) -> None:
    from xml.parsers.expat import ParserCreate

    depth = 0

    def enter(tag: str, attributes: object) -> None:
        nonlocal depth
        depth += 1
        if depth > NESTING.most:
            raise NESTING.error(name)

    def leave(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entities(*declaration: object) -> None:
        raise ValueError("Office never declares entities, and they can expand without bound")

    parser = ParserCreate()
    parser.StartElementHandler = enter
    parser.EndElementHandler = leave
    parser.EntityDeclHandler = refuse_entities
    parser.ParseFile(markup)
