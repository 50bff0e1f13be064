"""Writing an Excel workbook that loses nothing and computes nothing."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from redraft.files.limits import ROWS
from redraft.files.tables.table import as_text, column_key

_CELL_LENGTH = 32_767  # in UTF-16 code units
_EXACT_NUMBERS = 10**15  # Excel keeps 15 digits
_WIDTHS = range(10, 81)
# What XML cannot hold is written as _x001B_, so text that looks like that is escaped too.
_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WRAPPED = Alignment(wrap_text=True, vertical="top")

_Value = str | int | float | bool


def write_workbook(file: BinaryIO, columns: Sequence[str], grid: Iterable[list[Any]]) -> None:
    """A text too long for one cell goes on in further columns, such as "text (part 2)"."""
    is_id = [column_key(column) == "id" for column in columns]
    parts = [1] * len(columns)
    widths = [len(column) for column in columns]
    # The header comes first but depends on every row, so the rows wait on disk.
    with TemporaryFile("w+", encoding="ascii") as spool:
        for number, values in enumerate(grid, 2):
            ROWS.enforce(number, "The workbook")
            row = list(map(_pieces, values, is_id))
            parts = [max(most, len(pieces)) for most, pieces in zip(parts, row, strict=True)]
            widths = [max(w, len(str(pieces[0]))) for w, pieces in zip(widths, row, strict=True)]
            print(json.dumps(row), file=spool)
        spool.seek(0)
        header = [
            (_escaped(column) + (f" (part {part})" if part > 1 else ""), width)
            for column, width, most in zip(columns, widths, parts, strict=True)
            for part in range(1, most + 1)
        ]
        _save(file, header, (_spread(json.loads(line), parts) for line in spool))


def _pieces(value: Any, is_id: bool) -> list[_Value]:
    if isinstance(value, int | float) and not is_id and abs(value) < _EXACT_NUMBERS:
        return [value]
    text = as_text(value)
    pieces: list[_Value] = []
    start = 0
    while start < len(text):
        size = _CELL_LENGTH
        while len(_escaped(text[start : start + size]).encode("utf-16-le")) > 2 * _CELL_LENGTH:
            size = size * 9 // 10
        pieces.append(_escaped(text[start : start + size]))
        start += size
    return pieces or [""]


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _spread(row: list[list[_Value]], parts: list[int]) -> list[_Value]:
    padded = (pieces + [""] * (most - len(pieces)) for pieces, most in zip(row, parts, strict=True))
    return [piece for pieces in padded for piece in pieces]


def _save(file: BinaryIO, header: list[tuple[str, int]], rows: Iterable[list[_Value]]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    for number, (_, width) in enumerate(header, 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = min(max(width + 2, _WIDTHS[0]), _WIDTHS[-1])
    headings = [_cell(sheet, name) for name, _ in header]
    for heading in headings:
        heading.font = Font(name="Calibri", size=11, bold=True)
    try:
        sheet.append(headings)
        for values in rows:
            sheet.append([None if value == "" else _cell(sheet, value) for value in values])
    except BaseException:
        with suppress(Exception):  # left open, the sheet prints a traceback when it is collected
            sheet.close()
        raise
    book.save(file)


def _cell(sheet: Any, value: _Value) -> Cell:
    cell = WriteOnlyCell(sheet, value)
    cell.alignment = _WRAPPED
    if isinstance(value, str):
        cell.data_type = "s"  # openpyxl takes "=1+1" for a formula, and "#N/A" for an error
        if value.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True  # stays text even after someone edits it
    return cell
