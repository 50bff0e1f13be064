"""A new Word file, with tracked changes from the first draft to the final text."""

from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.shared import Inches, Pt

from redraft.errors import InputError
from redraft.files.export.comments import all_comments
from redraft.files.export.redline import Edge, Paragraph, Run, redline
from redraft.files.export.typeset import Format, Style, typeset
from redraft.files.word.comments import new_comment
from redraft.files.word.document import Document
from redraft.files.word.elements import Element, add, find, new, w
from redraft.files.word.lists import INDENT, LEVELS
from redraft.files.word.revisions import AUTHOR, new_run
from redraft.files.word.styles import MONOSPACE, SWITCHES
from redraft.loop.result import Result
from redraft.messages import Message

_TRACKED = {"added": "ins", "removed": "del"}


def word_redline(result: Result) -> bytes:
    if not result.drafts:
        raise InputError(Message("word.no_draft", run=result.run_id))
    first, final = typeset(result.drafts[0].text), typeset(result.text)
    comments = all_comments(result, first, final)
    document = Document(_blank_file())
    marks = [new_comment(document, comment) for comment, _ in comments]
    page_setup = find(document.package.document, "body", "sectPr")
    for paragraph in redline(first, final, [anchor for _, anchor in comments]):
        page_setup.addprevious(element := _paragraph(document, paragraph))
        for item in paragraph.content:
            if isinstance(item, Edge):
                start, *end = marks[item.number]
                element.extend([start] if item.opens else end)
            else:
                _add_run(document, element, item)
    return document.package.saved()


def _blank_file() -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.author = properties.last_modified_by = AUTHOR
    properties.created = properties.modified = datetime.now(UTC)
    properties.comments = ""
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    document.styles["Normal"].font.name = "Calibri"
    code = document.styles.add_style("Code", WD_STYLE_TYPE.PARAGRAPH)
    code.font.name, code.font.size = MONOSPACE, Pt(9.5)
    add(code.element.get_or_add_pPr(), "contextualSpacing")
    # python-docx's template draws Han in a Japanese font, and opens in compatibility mode.
    settings = document.settings.element
    find(settings, "themeFontLang").set(w("eastAsia"), "zh-CN")
    for setting in settings.iter(w("compatSetting")):
        if setting.get(w("name")) == "compatibilityMode":
            setting.set(w("val"), "15")
    document.save(file := BytesIO())
    return file.getvalue()


def _paragraph(document: Document, paragraph: Paragraph) -> Element:
    element = new("p")
    element.append(_layout(document, paragraph.old_style))
    document.revisions.set_layout(element, list(_layout(document, paragraph.new_style)))
    if paragraph.mark in _TRACKED:
        document.revisions.track_mark(element, _TRACKED[paragraph.mark])
    return element


def _layout(document: Document, style: Style) -> Element:
    properties = new("pPr")
    add(properties, "pStyle", val=document.styles.id_of(style.name))
    if style.numbering is not None:
        document.new_lists.add_item(properties, style.numbering, style.depth)
    elif style.depth:
        add(properties, "ind", left=INDENT * min(style.depth, LEVELS))
    return properties


def _add_run(document: Document, paragraph: Element, run: Run) -> None:
    paragraph.append(element := new_run(_look(run.old_format), run.text))
    document.revisions.set_look(element, _look(run.new_format))
    if run.kind in _TRACKED:
        document.revisions.track(element, _TRACKED[run.kind])


def _look(format: Format) -> Element:
    properties = new("rPr")
    if "code" in format:
        add(properties, "rFonts", ascii=MONOSPACE, hAnsi=MONOSPACE)
    for name, tag in SWITCHES.items():
        if name in format:
            add(properties, tag)
    return properties
