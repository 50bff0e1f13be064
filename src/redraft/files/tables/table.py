"""A table as its users see it, whatever the format."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from redraft.errors import InputError

_COLUMNS_LISTED = 30


@dataclass(frozen=True)
class Row:
    number: int  # the row in a spreadsheet, or the line of a JSON Lines file
    cells: dict[str, Any]
    error: str | None = None

    def get(self, name: str) -> str:
        """The cell of that column as text, or "". A name as written wins over one merely alike."""
        if name in self.cells:
            return as_text(self.cells[name])
        key = column_key(name)
        return next((as_text(v) for c, v in self.cells.items() if column_key(c) == key), "")


@dataclass(frozen=True)
class Table:
    """Each iteration reads the file again, a row at a time."""

    columns: tuple[str, ...]
    row_count: int
    rows: Callable[[], Iterator[Row]]
    warnings: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Row]:
        return self.rows()


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """What "Product Name", "product_name" and " PRODUCTNAME" have in common."""
    return re.sub(r"[\s_\-\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def absent(wanted: Sequence[str], columns: Sequence[str]) -> list[str]:
    keys = {column_key(column) for column in columns}
    return [name for name in wanted if column_key(name) not in keys]


def missing_columns(name: str, wanted: Sequence[str], columns: Sequence[str]) -> InputError:
    missing = ", ".join(f'"{column}"' for column in absent(wanted, columns))
    named = [" ".join(column.split())[:60] for column in columns if column.strip()]
    if not named:
        needed = f" It needs a header with {missing}, and rows under it." if missing else ""
        return InputError(f"{name} is empty.{needed}")
    found = ", ".join(f'"{column}"' for column in named[:_COLUMNS_LISTED])
    more = " and more" if len(named) > _COLUMNS_LISTED else ""
    return InputError(
        f"{name} has no column {missing}. Its columns are {found}{more}. Rename one, or add it."
    )
