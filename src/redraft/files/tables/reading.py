"""Choosing how to read a table."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from redraft.errors import InputError
from redraft.files.limits import TABLE_SIZE
from redraft.files.office import OLD_OFFICE, ZIP
from redraft.files.opening import opened
from redraft.files.tables.delimited import read_delimited
from redraft.files.tables.json_lines import read_json_lines
from redraft.files.tables.lines import Lines
from redraft.files.tables.table import Table


def read_table(path: Path, *, wanted: Sequence[str], encoding: str | None = None) -> Table:
    """The table whose header has the `wanted` columns.

    The whole file is read once here, so that what is wrong with it as a whole is known before
    any row is paid for.
    """
    with opened(path, TABLE_SIZE) as file:
        if not file.seekable():
            raise InputError(f"{path} is a pipe, which cannot be read twice. Save it to a file.")
        start = file.read(8)
    suffix = path.suffix.lower()
    if suffix in (".ods", ".numbers", ".xlsb"):
        raise InputError(f"Redraft cannot read {suffix} files. Save {path} as .xlsx or .csv.")
    if start.startswith((ZIP, OLD_OFFICE)):
        from redraft.files.tables.workbook import read_workbook  # openpyxl is slow to import

        return read_workbook(path, wanted)
    lines = Lines.of(path, encoding)
    first_line = next((line for line in lines if line.strip()), "")
    is_json = suffix in (".jsonl", ".ndjson", ".json") or first_line.lstrip().startswith('{"')
    table = (read_json_lines if is_json else read_delimited)(lines, wanted)
    return replace(table, warnings=lines.encoding.warnings(str(path)))
