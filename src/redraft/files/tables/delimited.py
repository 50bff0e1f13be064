"""CSV and TSV, whatever their separator."""

import csv
import re
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count
from typing import NamedTuple

from redraft.files.encoding import with_newlines
from redraft.files.limits import ROW_LENGTH
from redraft.files.tables.formulas import unguarded
from redraft.files.tables.grid import Record, find_header, likeliest_header, table_of, top_of
from redraft.files.tables.lines import BROKEN_CHARACTERS, Lines, is_broken, is_code_fence, mended
from redraft.files.tables.table import Table, absent

_SEPARATORS = ",\t;|，"
_NO_SEPARATOR = "\x1f"  # in a table of one column, a comma is just a comma
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_UNCLOSED = 'It opens a quote that is not closed properly. Close it, and write a " inside as "".'


class _Dialect(NamedTuple):
    separator: str
    spaced: bool = False  # typed by hand, with a space after each separator


def read_delimited(lines: Lines, wanted: Sequence[str]) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), ROW_LENGTH.most))
    grid = partial(_records, lines, _dialect(lines, wanted))
    return table_of(grid, str(lines.path), wanted, ragged=False)


def _dialect(lines: Lines, wanted: Sequence[str]) -> _Dialect:
    """The one that best splits the header. `csv.Sniffer` is misled by the commas in prose."""
    if declared := _DECLARATION.fullmatch(next(iter(lines), "")):
        return _Dialect(declared[1])
    headers = {}
    for dialect in (_Dialect(mark, spaced) for mark in _SEPARATORS for spaced in (False, True)):
        top = top_of(partial(_records, lines, dialect))
        header = find_header(top, wanted)
        headers[dialect] = header.cells if header else likeliest_header(top, wanted)

    def fit(dialect: _Dialect) -> tuple[int, bool, int, int]:
        cells = headers[dialect]
        untidy = sum(cell.startswith(" ") or '"' in cell for cell in cells)
        return -len(absent(wanted, cells)), len(cells) > 1, -untidy, len(cells)

    best = max(headers, key=fit)
    return best if len(headers[best]) > 1 else _Dialect(_NO_SEPARATOR)


def _records(lines: Lines, dialect: _Dialect) -> Generator[Record, None, None]:
    source = iter(lines)
    first = next(source, "")
    feed = _Feed(chain([] if _DECLARATION.fullmatch(first) else [first], source), str(lines.path))
    reader = csv.reader(
        feed, delimiter=dialect.separator, skipinitialspace=dialect.spaced, strict=True
    )
    for number in count(1):
        feed.start_row(number)
        error = None
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Read leniently, an unclosed quote would swallow the rows after it.
            line = feed.keep_first_line()
            cells = _split_loosely(line, dialect.separator)
            if any(cell.lstrip().startswith('"') and cell.count('"') % 2 for cell in cells):
                error = _UNCLOSED
        if any(map(is_broken, cells)):
            cells, error = [mended(cell) for cell in cells], BROKEN_CHARACTERS
        if (content := "".join(cells).strip()) and not is_code_fence(content):
            yield Record(number, [with_newlines(unguarded(cell)) for cell in cells], error)


def _split_loosely(line: str, separator: str) -> list[str]:
    """Cells whose quotes are not CSV's, as in `"Fresh" is our slogan`, keep them."""
    mark = re.escape(separator)
    cell = re.compile(rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}')
    found = cell.findall(line.rstrip("\r\n") + separator)
    return [quoted.replace('""', '"') or bare for quoted, bare in found]


class _Feed:
    """Lines for `csv.reader`, of which those taken for a bad row can be put back."""

    def __init__(self, lines: Iterable[str], name: str) -> None:
        self._lines, self._name = iter(lines), name
        self._taken: list[str] = []
        self._put_back: deque[str] = deque()
        self._row = self._row_length = self._read_twice = 0

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = self._put_back.popleft() if self._put_back else next(self._lines)
        self._taken.append(line)
        self._row_length += len(line)
        # Counting what was put back keeps a file full of bad quotes from taking quadratic time.
        if self._row_length + self._read_twice > ROW_LENGTH.most:
            raise ROW_LENGTH.error(f"Row {self._row} of {self._name}")
        return line

    def start_row(self, number: int) -> None:
        self._taken.clear()
        self._row, self._row_length = number, 0

    def keep_first_line(self) -> str:
        first, *others = self._taken
        self._put_back.extendleft(reversed(others))
        self._read_twice += self._row_length - len(first)
        return first
