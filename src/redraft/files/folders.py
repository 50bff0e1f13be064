"""Finding the documents under a folder."""

import os
from pathlib import Path
from typing import NamedTuple

from redraft.files.documents import is_document_name

_OTHERS_WORK = ("node_modules", "site-packages", "__pycache__")
_HIDDEN = (".", "~$")  # Word keeps a lock file, "~$a.docx", beside each open document


class Contents(NamedTuple):
    documents: list[Path]
    skipped: list[Path]  # all else: files, and folders that were not entered


def contents_of(folder: Path) -> Contents:
    """Both lists are in the order of their paths."""
    found, waiting = Contents([], []), [folder]
    while waiting:
        path = waiting.pop()
        if path is not folder and _is_left_out(path):
            found.skipped.append(path)
            continue
        try:
            waiting += sorted(path.iterdir(), reverse=True)
        except OSError:  # a file, or else a folder for which reading gives the error
            found.documents.append(path)
    return found


def _is_left_out(path: Path) -> bool:
    if path.name.startswith(_HIDDEN):
        return True
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path's, it never raises)
        is_virtual_environment = os.path.exists(path / "pyvenv.cfg")  # noqa: PTH110
        return path.name in _OTHERS_WORK or is_virtual_environment or path.is_symlink()
    return not is_document_name(path)
