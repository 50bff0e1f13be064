"""Reading a file that was dropped on the page."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from redraft.errors import InputError
from redraft.files.documents import read_document
from redraft.loop.task import Source


def read_upload(name: str, data: bytes) -> Source:
    """Its text as Markdown. `name` only labels it and hints at its format: it is never opened."""
    suffix = re.search(r"\.[A-Za-z]{1,8}\Z", name)
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload" + (suffix[0] if suffix else ""))
        path.write_bytes(data)
        try:
            text = read_document(path, as_source=True).text
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    if not text.strip():
        raise InputError(f"{name} has no text. Choose another file.")
    return Source(name=name, text=text)
