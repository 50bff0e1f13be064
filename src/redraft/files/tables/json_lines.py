"""JSON Lines: an object a line, whose keys are the columns."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from redraft.errors import InputError
from redraft.files.limits import COLUMNS, NESTING, ROWS
from redraft.files.tables.lines import BROKEN_CHARACTERS, Lines, is_broken, is_code_fence
from redraft.files.tables.table import Row, Table, absent, as_text, missing_columns

_TOO_DEEP = str(NESTING.error("It"))


def read_json_lines(lines: Lines, wanted: Sequence[str]) -> Table:
    name = str(lines.path)
    columns: dict[str, None] = {}
    row_count = 0
    first_fault = None
    for row in _rows(lines):
        row_count += 1
        columns |= dict.fromkeys(row.cells)
        ROWS.enforce(row.number, name)
        COLUMNS.enforce(len(columns), name)
        first_fault = first_fault or (row.error and f"Line {row.number}: {row.error}")
    if first_fault and not columns:
        raise InputError(f"{name} is not JSON Lines. {first_fault}")
    if absent(wanted, list(columns)):
        raise missing_columns(name, wanted, list(columns))
    return Table(tuple(columns), row_count, partial(_rows, lines))


def _rows(lines: Lines) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        # Joining files leaves their byte-order marks at the start of lines.
        if (content := line.lstrip("\ufeff").strip()) and not is_code_fence(content):
            try:
                yield Row(number, _object(content))
            except ValueError as error:
                yield Row(number, {}, str(error))


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line, strict=False)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"It is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno}). "
            "Put one whole object on each line."
        ) from None
    if not isinstance(value, dict):
        raise ValueError('It is not a JSON object. Put one on each line: {"brief": "..."}')
    if _depth(value) > NESTING.most:
        raise ValueError(_TOO_DEEP)
    if is_broken(as_text(value)):
        raise ValueError(BROKEN_CHARACTERS)
    return value


def _depth(value: dict[str, Any]) -> int:
    depth = 0
    level: list[Any] = [value]
    while level:
        depth += 1
        inner = (item for v in level for item in (v.values() if isinstance(v, dict) else v))
        level = [item for item in inner if isinstance(item, dict | list)]
    return depth
