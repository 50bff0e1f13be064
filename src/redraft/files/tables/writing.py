"""Writing a table, in which no cell may turn into a formula."""

import codecs
import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from redraft.errors import InputError
from redraft.files.atomic import ensure_writable, replacing
from redraft.files.tables.formulas import guarded
from redraft.files.tables.table import as_text

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")


def ensure_table_path(path: Path) -> None:
    """Refuse a path that `write_table` could not write."""
    _suffix(path)
    ensure_writable(path)


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """JSON Lines takes each row whole; the other formats take its `columns`."""
    suffix = _suffix(path)
    grid = ([row.get(column) for column in columns] for row in rows)
    with replacing(path) as file:
        if suffix == ".xlsx":
            from redraft.files.tables.workbook_writing import write_workbook

            write_workbook(file, columns, grid)
        elif suffix in (".csv", ".tsv"):
            _write_delimited(file, columns, grid, "," if suffix == ".csv" else "\t")
        else:
            for row in rows:
                line = json.dumps(dict(row), ensure_ascii=False) + "\n"
                # For half a surrogate pair, Python's backslash escape is also JSON's.
                file.write(line.encode(errors="backslashreplace"))


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"Cannot tell the format of {path}. End its name in .csv, .tsv, .xlsx or .jsonl."
        )
    return path.suffix.lower()


def _write_delimited(
    file: BinaryIO, columns: Sequence[str], grid: Iterable[list[Any]], separator: str
) -> None:
    # Without a byte-order mark, Excel reads the file in the system's legacy encoding.
    text = codecs.getwriter("utf-8-sig")(file, "backslashreplace")
    writer = csv.writer(text, delimiter=separator)
    writer.writerows([guarded(as_text(value)) for value in row] for row in chain([columns], grid))
