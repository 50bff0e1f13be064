"""The text of a PDF, page after page."""

import logging
import re
import unicodedata
from io import BytesIO
from itertools import accumulate

from pypdf import PdfReader

from redraft.errors import InputError
from redraft.files.encoding import with_newlines
from redraft.files.limits import PDF_PAGES, TEXT_SIZE
from redraft.files.opening import parsing
from redraft.messages import Message

# pypdf logs each flaw that it works around, and Python prints what no handler takes.
logging.getLogger("pypdf").addHandler(logging.NullHandler())

# Fonts map glyphs to look-alikes (the ligature "ﬁ", the radical "⽂") that no search would find.
_LOOK_ALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_BETWEEN_PAGES = "\n\n"
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")


def pdf_to_text(data: bytes, name: str) -> tuple[str, tuple[int, ...]]:
    """The text, and where each page starts in it. A blank page starts where the next one does."""
    pages: list[str] = []
    size = 0
    with parsing(name, "a PDF"):
        reader = PdfReader(BytesIO(data))
        # Many PDFs are encrypted only to restrict printing, and open with an empty password.
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError(Message("files.pdf.password", name=name))
        PDF_PAGES.enforce(len(reader.pages), name)
        for page in reader.pages:
            pages.append(_tidied(page.extract_text()))
            size += len(pages[-1])
            TEXT_SIZE.enforce(size, name)
    if not size:
        raise InputError(Message("files.pdf.scan", name=name))
    lengths = (len(page) + len(_BETWEEN_PAGES) if page else 0 for page in pages[:-1])
    return _BETWEEN_PAGES.join(filter(None, pages)), tuple(accumulate(lengths, initial=0))


def _tidied(page: str) -> str:
    text = with_newlines(_UNPRINTABLE.sub("", page)).strip()
    return _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
