"""The apostrophe that keeps a spreadsheet from running a text file's cell as a formula."""

import re

_LIKE_FORMULA = re.compile(r"'*+(?:[\s\0]*[=+\-@＝＋－＠]|[\t\r])")
_PLAIN_NUMBER = re.compile(r"'*+[+-](?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+|%)?")


def guarded(cell: str) -> str:
    """A cell that has an apostrophe there already gets another, so that it is read back whole."""
    return f"'{cell}" if _needs_guard(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_guard(cell) else cell


def _needs_guard(cell: str) -> bool:
    return bool(_LIKE_FORMULA.match(cell)) and not _PLAIN_NUMBER.fullmatch(cell)
