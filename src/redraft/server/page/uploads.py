"""Reading a file that was dropped on the page."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from redraft.errors import InputError
from redraft.files.documents import read_document
from redraft.frozen import Frozen
from redraft.messages import Language, Message, worded
from redraft.server.page.wording import for_editor


class Upload(Frozen):
    name: str
    text: str  # as Markdown
    pages: tuple[int, ...]  # where each page of a PDF starts in the text
    is_word: bool
    warnings: dict[Language, list[str]]  # the page keeps them, and its reader may switch language


def read_upload(name: str, data: bytes, language: Language) -> Upload:
    """`name` only labels the file and hints at its format: it is never opened."""
    suffix = re.search(r"\.[A-Za-z]{1,8}\Z", name)
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload" + (suffix[0] if suffix else ""))
        path.write_bytes(data)

        def renamed(message: str, language: Language) -> str:
            return worded(for_editor(message), language).replace(str(path), name)

        try:
            document = read_document(path, as_source=True)
        except InputError as error:
            raise InputError(renamed(error.message, language)) from None
    if not document.text.strip():
        raise InputError(Message("page.no_text", name=name))
    warnings = {
        each: [renamed(warning, each) for warning in document.warnings]
        for each in get_args(Language)
    }
    is_word = document.format == "Word"
    return Upload(
        name=name, text=document.text, pages=document.pages, is_word=is_word, warnings=warnings
    )
