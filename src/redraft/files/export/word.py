"""A Word file with tracked changes from the first draft to the final text."""

import re
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.shared import Inches, Pt
from lxml.etree import SubElement

from redraft.errors import InputError
from redraft.files.export.comments import Comment, comments
from redraft.files.export.redline import Edge, Paragraph, Run, redline
from redraft.files.export.typeset import LINE_BREAK, Format, Numbering, Style, fit_for_xml, typeset
from redraft.loop.result import Result

_AUTHOR = "Redraft"
_TRACKED = {"added": "ins", "removed": "del"}
_TOGGLES = {"strong": "b", "em": "i", "s": "strike"}  # in the order that Word's schema demands
_SPECIAL_CHARACTERS = {"\t": "tab", LINE_BREAK: "br"}
_MONOSPACE = "Consolas"
_LIST_LEVELS = 9
_INDENT = 480  # twentieths of a point


def word_redline(result: Result) -> bytes:
    if not result.drafts:
        raise InputError(
            f"Run {result.run_id} has no draft, so there are no changes to show in Word. "
            "Resume it, or export it as html, md or json."
        )
    first, final = typeset(result.drafts[0].text), typeset(result.text)
    notes = comments(result, first, final)
    document = _blank_document()
    writer = _Writer(document, [_add_comment(document, note) for note in notes])
    for paragraph in redline(first, final, [note.anchor for note in notes]):
        writer.add(paragraph)
    document.save(file := BytesIO())
    return file.getvalue()


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    named = {qn(f"w:{name}"): str(value) for name, value in attributes.items()}
    return SubElement(parent, qn(f"w:{tag}"), named)


def _blank_document() -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.last_modified_by = _AUTHOR
    properties.created = properties.modified = datetime.now(UTC)
    properties.comments = ""
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    document.styles["Normal"].font.name = "Calibri"
    code = document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    code.font.name, code.font.size = _MONOSPACE, Pt(9.5)
    _add(code.element.get_or_add_pPr(), "contextualSpacing")
    # python-docx's template draws Han in a Japanese font, and opens in compatibility mode.
    settings = document.settings.element
    settings.find(qn("w:themeFontLang")).set(qn("w:eastAsia"), "zh-CN")
    for setting in settings.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    return document


def _add_comment(document: Document, note: Comment) -> int:
    comment = document.comments.add_comment(author=_AUTHOR, initials=_AUTHOR[0])
    comment.paragraphs[0].add_run(fit_for_xml(note.heading)).bold = True
    for line in note.lines:
        comment.add_paragraph(fit_for_xml(line))
    return comment.comment_id


class _Writer:
    """Writes the XML of tracked changes, for which python-docx has no interface."""

    def __init__(self, document: Document, comment_ids: list[int]) -> None:
        self._page_setup = document.element.body.sectPr
        self._numberings = document.part.numbering_part.element
        self._style_ids = {style.name: style.style_id for style in document.styles}
        self._comment_ids = comment_ids
        self._list_ids: dict[Numbering, int] = {}
        self._revision_ids = count(max(comment_ids, default=0) + 1)
        self._now = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"

    def add(self, paragraph: Paragraph) -> None:
        element = _add(self._page_setup.getparent(), "p")
        self._page_setup.addprevious(element)
        properties = self._style(element, paragraph.new_style)
        if paragraph.mark in _TRACKED:
            self._revision(_add(properties, "rPr"), _TRACKED[paragraph.mark])
        if paragraph.old_style != paragraph.new_style:
            self._style(self._revision(properties, "pPrChange"), paragraph.old_style)
        for item in paragraph.content:
            if isinstance(item, Edge):
                self._edge(element, item)
            else:
                self._run(element, item)

    def _revision(self, parent: Any, tag: str) -> Any:
        return _add(parent, tag, id=next(self._revision_ids), author=_AUTHOR, date=self._now)

    def _edge(self, paragraph: Any, edge: Edge) -> None:
        comment_id = self._comment_ids[edge.number]
        _add(paragraph, "commentRangeStart" if edge.opens else "commentRangeEnd", id=comment_id)
        if not edge.opens:
            _add(_add(paragraph, "r"), "commentReference", id=comment_id)

    def _run(self, paragraph: Any, run: Run) -> None:
        tracked = run.kind in _TRACKED
        element = _add(self._revision(paragraph, _TRACKED[run.kind]) if tracked else paragraph, "r")
        properties = _format(element, run.new_format)
        if run.old_format != run.new_format:
            _format(self._revision(properties, "rPrChange"), run.old_format)
        for piece in filter(None, re.split(f"([\t{LINE_BREAK}])", run.text)):
            if piece in _SPECIAL_CHARACTERS:
                _add(element, _SPECIAL_CHARACTERS[piece])
            else:
                text = _add(element, "delText" if run.kind == "removed" else "t")
                text.text = piece
                text.set(qn("xml:space"), "preserve")

    def _style(self, parent: Any, style: Style) -> Any:
        properties = _add(parent, "pPr")
        _add(properties, "pStyle", val=self._style_ids[style.name])
        depth = min(style.depth, _LIST_LEVELS)
        if style.numbering is not None:
            numbering = _add(properties, "numPr")
            _add(numbering, "ilvl", val=depth - 1)
            _add(numbering, "numId", val=self._list_id(style.numbering))
        elif depth:
            _add(properties, "ind", left=_INDENT * depth)
        return properties

    def _list_id(self, numbering: Numbering) -> int:
        if numbering not in self._list_ids:
            number = self._list_ids[numbering] = 100 + len(self._list_ids)  # past the template's
            definition = _add(self._numberings, "abstractNum", abstractNumId=number)
            self._numberings.insert(0, definition)  # definitions must come before their uses
            for depth in range(1, _LIST_LEVELS + 1):
                _list_level(definition, depth, numbering.start)
            _add(_add(self._numberings, "num", numId=number), "abstractNumId", val=number)
        return self._list_ids[numbering]


def _list_level(definition: Any, depth: int, start: int | None) -> None:
    level = _add(definition, "lvl", ilvl=depth - 1)
    _add(level, "start", val=1 if start is None else start)
    _add(level, "numFmt", val="bullet" if start is None else "decimal")
    _add(level, "lvlText", val="•" if start is None else f"%{depth}.")
    _add(_add(level, "pPr"), "ind", left=_INDENT * depth, hanging=_INDENT * 3 // 4)


def _format(parent: Any, format: Format) -> Any:
    properties = _add(parent, "rPr")
    if "code" in format:
        _add(properties, "rFonts", ascii=_MONOSPACE, hAnsi=_MONOSPACE)
    for name, tag in _TOGGLES.items():
        if name in format:
            _add(properties, tag)
    return properties
