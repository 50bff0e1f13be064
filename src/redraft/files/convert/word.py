"""A Word file as plain Markdown, read as if its tracked changes were accepted."""

import re
from io import BytesIO

import mammoth  # type: ignore[import-untyped]

from redraft.files.convert.html import html_to_markdown
from redraft.files.limits import WORD_EXPANSION
from redraft.files.office import vet_archive
from redraft.files.opening import parsing

# In addition to mammoth's own rules, which cover headings and numbered or bulleted paragraphs.
_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
r[style-name='Emphasis'] => em
"""
# Notes are read at the end of the text; the links to and from them lead nowhere in Markdown.
_LINK_BACK_FROM_NOTE = re.compile(r' ?<a href="#(?:foot|end)note-ref-\d+">↑</a>')
_LINK_WITHIN_DOCUMENT = re.compile(r'<a href="#[^"]*"')


def word_to_markdown(data: bytes, name: str) -> str:
    with parsing(name, "a Word file"):
        vet_archive(BytesIO(data), name, ".docx", WORD_EXPANSION)
        html: str = mammoth.convert_to_html(
            BytesIO(data),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    html = _LINK_WITHIN_DOCUMENT.sub("<a", _LINK_BACK_FROM_NOTE.sub("", html))
    return html_to_markdown(html, name)
