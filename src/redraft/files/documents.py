"""Reading a document as Markdown, and putting a new text back in its place."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from redraft.errors import InputError
from redraft.files import limits
from redraft.files.atomic import ensure_writable, write_atomically
from redraft.files.encoding import Encoding, decode, encoding_of, with_newlines
from redraft.files.office import OLD_OFFICE, ZIP
from redraft.files.opening import read_bytes
from redraft.messages import Message
from redraft.text.diff import matches
from redraft.text.markup import unparsed_markup

Format = Literal["text", "HTML", "Word", "PDF"]

_FORMAT_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    **dict.fromkeys((".docx", ".docm", ".dotx"), "Word"),
    ".pdf": "PDF",
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd", ".txt", ".text"), "text"),
}
# YAML must open with a key, or a text that starts with a horizontal rule would lose a section.
_FRONT_MATTER = re.compile(
    r"""
      ---[ \t]*\n
      (?: (?= (?:[ \t]*(?:\#.*)?\n)*+ ["']?[\w$][\w .$/-]*["']?:\s ) (?s:.*?) ^ )??
      (?:---|\.\.\.)[ \t]*(?:\n|\Z)
    | \+\+\+[ \t]*\n (?s:.*?) ^ \+\+\+[ \t]*(?:\n|\Z)
    """,
    re.VERBOSE | re.MULTILINE,
)
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*+")
_LINE_END = re.compile(r"(\r\n|\r|\n)")


@dataclass(frozen=True)
class Document:
    path: Path
    format: Format
    text: str  # the body, with "\n" line ends and no blank lines around it
    front_matter: str = ""
    before_text: str = ""  # blank lines
    after_text: str = "\n"  # the final newline, if any, and blank lines
    encoding: Encoding = Encoding("utf-8")  # noqa: RUF009 (a tuple)
    saved: str = field(default="", repr=False)  # a text file's characters, exactly as read
    data: bytes = field(default=b"", repr=False)  # the whole file, as read
    warnings: tuple[str, ...] = ()  # what had to be assumed, or could not be read
    pages: tuple[int, ...] = ()  # where each page of a PDF starts in `text`

    @property
    def first_line(self) -> int:
        """The line of the file on which `text` starts."""
        return (self.front_matter + self.before_text).count("\n") + 1

    @property
    def markup(self) -> str:
        """The name of the text's markup, if it is one that Redraft does not parse."""
        return unparsed_markup(self.text, self.suffix) or ""

    @property
    def suffix(self) -> str:
        """That of the markup which `text` is in. Other formats were converted to Markdown."""
        return self.path.suffix if self.format == "text" else ".md"

    def with_text(self, new_text: str) -> str:
        """The whole document around `new_text`, with "\\n" line ends."""
        _, body, _ = _split_margins(with_newlines(new_text))
        head = self.front_matter + self.before_text
        if body and head and not head.endswith("\n"):
            head += "\n"
        return head + body + self.after_text

    def as_saved(self, new_text: str) -> str:
        """Like `with_text`, with the file's own line ends: what a patch has to be made from."""
        return _with_line_ends_of(self.saved, self.with_text(new_text))

    def ensure_rewritable(self) -> None:
        name = str(self.path)
        if self.format not in ("text", "Word"):
            raise InputError(Message("files.in_place.formatting", name=name, format=self.format))
        if not self.path.is_file():
            raise InputError(Message("files.in_place.not_on_disk", name=name))
        ensure_writable(self.path)


def read_document(path: Path, *, as_source: bool = False, encoding: str | None = None) -> Document:
    """`encoding` is that of a text or HTML file which is not Unicode."""
    data, name = _bytes_of(path), str(path)
    format = _format_of(path, data)
    if format == "PDF" and not as_source:
        raise InputError(Message("files.pdf.only_a_source", name=name))
    if format == "text":
        return _text_document(path, data, encoding_of(data, name, encoding))
    if format == "PDF":
        from redraft.files.convert.pdf import pdf_to_text

        text, pages = pdf_to_text(data, name)
        return Document(path, format, text, data=data, pages=pages)
    text, warnings = _converted(data, format, name, encoding)
    return Document(path, format, text.strip("\n"), data=data, warnings=warnings)


def is_document_name(path: Path) -> bool:
    """Whether a file of this name holds a text that can be checked."""
    format = _FORMAT_BY_SUFFIX.get(path.suffix.lower())
    return format != "PDF" and bool(format or unparsed_markup("", path.suffix))


def rewrite(document: Document, new_text: str) -> None:
    """Replace the body of a text file, and leave all else byte for byte."""
    document.ensure_rewritable()
    assert document.format == "text"
    whole = document.as_saved(new_text)
    replace_file(document, document.data if whole == document.saved else _encoded(document, whole))


def replace_file(document: Document, data: bytes) -> None:
    """Write over the document's file, unless someone has changed it since it was read."""
    if _bytes_of(document.path) != document.data:
        raise InputError(Message("files.in_place.changed", name=str(document.path)))
    if data != document.data:
        write_atomically(document.path, data)


def _bytes_of(path: Path) -> bytes:
    is_packed = _FORMAT_BY_SUFFIX.get(path.suffix.lower()) in ("Word", "PDF")
    return read_bytes(path, limits.DOCUMENT_SIZE if is_packed else limits.TEXT_SIZE)


def _encoded(document: Document, whole: str) -> bytes:
    name, encoding = str(document.path), document.encoding
    about = {"name": name, "encoding": encoding.label}
    try:
        data = encoding.encode(whole)
    except UnicodeEncodeError as error:
        character = whole[error.start]
        raise InputError(
            Message("files.in_place.cannot_hold", character=character, **about)
        ) from None
    # Under a wrong guess the file's own characters get their bytes back, but a new one does not.
    at_risk = encoding.assumed and not "".join(set(whole) - set(document.saved)).isascii()
    if at_risk and decode(data, name) != with_newlines(whole):
        raise InputError(Message("files.in_place.unsure", **about))
    return data


def _format_of(path: Path, data: bytes) -> Format:
    """By content where that is certain, since files are often misnamed."""
    if data.startswith(b"%PDF-"):
        return "PDF"
    if data.startswith((ZIP, OLD_OFFICE)):
        return "Word"
    if data.startswith(b"{\\rtf"):
        raise InputError(Message("files.rich_text", name=str(path)))
    if not path.suffix and re.match(rb"\s*<(!doctype html|html)", data, re.IGNORECASE):
        return "HTML"
    return _FORMAT_BY_SUFFIX.get(path.suffix.lower(), "text")


def _converted(
    data: bytes, format: Format, name: str, named: str | None
) -> tuple[str, tuple[str, ...]]:
    # Each converter loads a library that a Markdown file should not have to wait for.
    if format == "Word":
        from redraft.files.word import read_word

        return read_word(data, name)
    from redraft.files.convert.html import html_to_markdown

    encoding = encoding_of(data, name, named)
    html = with_newlines(encoding.decode(data, name))
    return html_to_markdown(html, name), encoding.warnings(name)


def _text_document(path: Path, data: bytes, encoding: Encoding) -> Document:
    saved = encoding.decode(data, str(path))
    whole = with_newlines(saved)
    front_matter = match[0] if (match := _FRONT_MATTER.match(whole)) else ""
    before, text, after = _split_margins(whole[len(front_matter) :])
    warnings = encoding.warnings(str(path))
    return Document(
        path, "text", text, front_matter, before, after, encoding, saved, data, warnings
    )


def _split_margins(text: str) -> tuple[str, str, str]:
    """The blank lines before a text, the text, and the line ends after it."""
    start = match.end() if (match := _BLANK_LINES.match(text)) else 0
    end = text.find("\n", max(start, len(text.rstrip(" \t\n"))))
    end = len(text) if end < 0 else end
    return text[:start], text[start:end], text[end:]


def _with_line_ends_of(saved: str, text: str) -> str:
    """Lines that were in `saved` keep their ends; the others take its most common one."""
    pieces = _LINE_END.split(saved)
    old_lines, old_ends = pieces[:-1:2], pieces[1::2]
    usual = max(("\n", "\r\n", "\r"), key=old_ends.count)
    if len(set(old_ends)) <= 1:
        return text.replace("\n", usual)
    *lines, last = text.split("\n")
    ends = {new: old_ends[old] for old, new in matches(old_lines, lines)}
    written: list[str] = []
    for number, line in enumerate(lines):
        line += ends.get(number, usual)
        # After a lone "\r", a lone "\n" would fuse with it into one line end.
        written.append("\r" if line == "\n" and written and written[-1][-1] == "\r" else line)
    return "".join(written) + last
