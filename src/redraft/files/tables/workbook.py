"""Reading an Excel workbook."""

import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from xml.parsers.expat import ParserCreate

from openpyxl import Workbook, load_workbook
from openpyxl.worksheet.cell_range import CellRange

from redraft.files.limits import ROWS, TABLE_SIZE, WORKBOOK_EXPANSION
from redraft.files.office import vet_archive
from redraft.files.opening import opened, parsing
from redraft.files.tables.grid import (
    Merges,
    Record,
    find_header,
    likeliest_header,
    table_of,
    top_of,
)
from redraft.files.tables.number_formats import as_shown
from redraft.files.tables.table import Table, absent

_KIND = "an Excel workbook"
_ROWS_AT_ONCE = 200
# How Excel stores what XML cannot hold, such as a carriage return. openpyxl leaves it so.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


def read_workbook(path: Path, wanted: Sequence[str]) -> Table:
    """The first sheet that has the wanted columns, visible sheets first."""
    with opened(path, TABLE_SIZE) as file, parsing(str(path), _KIND):
        vet_archive(file, str(path), ".xlsx", WORKBOOK_EXPANSION)
    with _loaded(path) as book:
        sheets = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        tops = {sheet.title: top_of(partial(_records, sheet, str(path))) for sheet in sheets}
        title = min(tops, key=lambda title: _misfit(tops[title], wanted), default="")
        with parsing(str(path), _KIND):
            merges = _merges(book[title]) if tops else {}
    grid = partial(_sheet_records, path, title)
    return table_of(grid, str(path), wanted, ragged=True, merges=merges)


def _misfit(top: list[Record], wanted: Sequence[str]) -> tuple[int, bool, bool]:
    header = find_header(top, wanted)
    cells = header.cells if header else likeliest_header(top, wanted)
    return len(absent(wanted, cells)), not top, header is None or header is top[-1]


def _merges(sheet: Any) -> Merges:
    """openpyxl reads these only where it holds the whole sheet in memory."""
    merges: dict[int, list[tuple[int, int]]] = {}

    def enter(tag: str, attributes: dict[str, str]) -> None:
        if tag.endswith("mergeCell") and (cells := CellRange(attributes["ref"])).size["rows"] > 1:
            merges.setdefault(cells.min_row, []).append((cells.min_col - 1, cells.max_row))

    parser = ParserCreate()
    parser.StartElementHandler = enter
    with sheet._get_source() as markup:
        parser.ParseFile(markup)
    return merges


@contextmanager
def _loaded(path: Path) -> Iterator[Workbook]:
    with opened(path, TABLE_SIZE) as file:
        with parsing(str(path), _KIND):
            book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        try:
            yield book
        finally:
            book.close()


def _sheet_records(path: Path, title: str) -> Generator[Record, None, None]:
    with _loaded(path) as book:
        if title in book:
            yield from _records(book[title], str(path))


def _records(sheet: Any, name: str) -> Generator[Record, None, None]:
    sheet.reset_dimensions()  # many programs declare a size that leaves rows out
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        # `parsing` silences warnings, so it must not stay in force while the caller runs.
        with parsing(name, _KIND):
            records = [Record(n, _texts(cells)) for n, cells in islice(rows, _ROWS_AT_ONCE)]
        if not records:
            return
        ROWS.enforce(records[-1].number, name)
        yield from (record for record in records if record.filled)


def _texts(cells: Sequence[Any]) -> list[str]:
    return [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, str):
        text = _ESCAPED.sub(lambda escape: chr(int(escape[1], 16)), cell.value)
        return text.replace("\r\n", "\n")
    return as_shown(cell.value, cell.number_format)
