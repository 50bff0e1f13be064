"""From a grid of cells to a table: finding the header, and naming the columns."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from redraft.files.limits import COLUMNS, ROWS
from redraft.files.tables.table import Row, Table, absent, missing_columns

_ROWS_SEARCHED = 50


class Record(NamedTuple):
    """A row of the grid that is not empty."""

    number: int
    cells: list[str]
    error: str | None = None

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


Grid = Callable[[], Generator[Record, None, None]]
# By the row in which they start, the cells that are merged down: each one's place and last row.
Merges = Mapping[int, Sequence[tuple[int, int]]]


def top_of(grid: Grid) -> list[Record]:
    with closing(grid()) as records:
        return list(islice(records, _ROWS_SEARCHED))


def find_header(top: list[Record], wanted: Sequence[str]) -> Record | None:
    named = [row for row in top if not absent(wanted, row.cells) and not _is_data(row, top)]
    # A lone cell may be a title that happens to be a column's name.
    return next((row for row in named if row.filled > 1), named[0] if named else None)


def likeliest_header(top: list[Record], wanted: Sequence[str]) -> list[str]:
    """The cells to show the user when no row has all the wanted names."""
    rows = [row for row in top if not _is_data(row, top)]
    best = min(rows, key=lambda row: (len(absent(wanted, row.cells)), row.filled < 2), default=None)
    return best.cells if best else []


def _is_data(row: Record, top: list[Record]) -> bool:
    """Under unbroken rows of its own width, a cell that says "brief" is a value, not a name."""
    above = top[: top.index(row)]
    unbroken = bool(above) and row.number - above[0].number == len(above)
    return unbroken and row.filled > 1 and all(other.filled == row.filled for other in above)


def table_of(
    grid: Grid, name: str, wanted: Sequence[str], *, ragged: bool, merges: Merges | None = None
) -> Table:
    """`ragged` says whether a row may be longer than the header, or has then been split wrongly."""
    top = top_of(grid)
    header = find_header(top, wanted)
    if header is None:
        raise missing_columns(name, wanted, likeliest_header(top, wanted))
    COLUMNS.enforce(len(header.cells), name)
    width = COLUMNS.most if ragged else len(header.cells)

    def records() -> Iterator[Record]:
        below = (record for record in grid() if record.number > header.number)
        return _filled_down(below, merges) if merges else below

    used: set[int] = set()
    row_count = 0
    for record in records():
        row_count += 1
        ROWS.enforce(record.number, name)
        used.update(place for place, cell in enumerate(record.cells[:width]) if cell.strip())
    columns = _named_columns(header.cells, used)
    return Table(
        tuple(columns.values()),
        row_count,
        lambda: (_row(record, columns, width) for record in records()),
    )


def _filled_down(records: Iterable[Record], merges: Merges) -> Iterator[Record]:
    """A merged cell's value is stored in its first row alone, and applies to each."""
    running: dict[int, tuple[int, str]] = {}
    for record in records:
        running = {place: held for place, held in running.items() if held[0] >= record.number}
        cells = record.cells + [""] * (max(running, default=-1) + 1 - len(record.cells))
        for place, (_, value) in running.items():
            cells[place] = value
        for place, last in merges.get(record.number, ()):
            if place < len(cells):
                running[place] = (last, cells[place])
        yield record._replace(cells=cells)


def _named_columns(header: list[str], used: set[int]) -> dict[int, str]:
    """A distinct name for each place that has a heading or a value."""
    written = {place: cell for place, cell in enumerate(header) if cell.strip()}
    reserved = set(written.values())
    places: dict[str, int] = {}
    copies: Counter[str] = Counter()
    for place in sorted(used | written.keys()):
        name = base = written.get(place, f"column {place + 1}")
        while name in places or (name != written.get(place) and name in reserved):
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        places[name] = place
    return {place: name for name, place in places.items()}


def _row(record: Record, columns: dict[int, str], width: int) -> Row:
    cells, error = record.cells, record.error
    if not error and any(cell.strip() for cell in cells[width:]):
        error = (
            f"It has {len(cells)} cells, and the header has {width}. "
            "Put double quotes around each cell that contains the separator."
        )
    named = {name: cells[place] if place < len(cells) else "" for place, name in columns.items()}
    return Row(record.number, named, error)
