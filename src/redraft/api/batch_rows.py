"""A table's rows as briefs, and results as rows."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from redraft.errors import InputError
from redraft.files.tables import Row, column_key, read_table
from redraft.loop.result import Result

# A JSON example in a template is no field; doubled braces stand for single ones.
_FIELD = re.compile(r"""\{\{|\}\}|\{([^{}"\n]*[^{}"\s][^{}"\n]*)\}""")
_SHEET_COLUMNS = ("text", "passed", "stop_reason", "unmet", "tokens", "cost", "run_id", "error")
_MOST_FIELD_COLUMNS = 200  # any further field is still in the column `text`


class Rows:
    """A copy of the table, so that editing the file cannot pair a result with the wrong row."""

    def __init__(
        self, path: Path, template: str | None, spool: IO[str], encoding: str | None
    ) -> None:
        fields = [field for field in _FIELD.findall(template or "") if field]
        if template is not None and not fields:
            raise InputError("The template names no column. Put one in braces, as in {product}.")
        table = read_table(path, wanted=fields or ["brief"], encoding=encoding)
        self.template, self._spool, self.columns = template, spool, table.columns
        self._text_is_material = "text" in map(column_key, fields)
        self.count, self.warnings = 0, table.warnings
        for row in table:
            spool.write(json.dumps(asdict(row)) + "\n")
            self.count += 1
        if not self.count:
            raise InputError(f"{path} has a header and no rows. Add a row for each text.")

    def __iter__(self) -> Iterator[Row]:
        self._spool.seek(0)
        return (Row(**json.loads(line)) for line in self._spool)

    def brief(self, row: Row) -> str:
        if self.template is None:
            return row.get("brief")
        return _FIELD.sub(lambda m: row.get(m[1]).strip() if m[1] else m[0][0], self.template)

    def cells(self, row: Row) -> dict[str, str]:
        """The row's value for each blank of the template."""
        return {m[0]: row.get(m[1]).strip() for m in _FIELD.finditer(self.template or "") if m[1]}

    def text(self, row: Row) -> str | None:
        """The text to improve, unless the template takes that column into the brief."""
        text = row.get("text").replace("\r\n", "\n")
        return text if text.strip() and not self._text_is_material else None

    def problem(self, row: Row) -> str | None:
        fields = [field for field in _FIELD.findall(self.template or "") if field]
        if fields and not row.error and not any(row.get(field).strip() for field in fields):
            return "Every column that the template names is empty. Fill one in."
        return row.error


class Sheet:
    """The results as a spreadsheet's rows, with a column for each field of their texts."""

    def __init__(
        self, columns: Sequence[str], results: Iterable[tuple[Row, Result]], spool: IO[str]
    ) -> None:
        self._spool = spool
        theirs = ["id", *_carried(dict.fromkeys(columns), _SHEET_COLUMNS)]
        self._taken = set(map(column_key, (*theirs, *_SHEET_COLUMNS)))
        self._field_columns: dict[str, str] = {}
        for row, result in results:
            spool.write(json.dumps(_as_sheet(row, result) | dict(self._fields(result))) + "\n")
        text, *verdict = _SHEET_COLUMNS
        self.columns = [*theirs, text, *self._field_columns.values(), *verdict]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        self._spool.seek(0)
        return map(json.loads, self._spool)

    def _fields(self, result: Result) -> Iterator[tuple[str, str]]:
        """A repeated field has a column for each value: headline_1, headline_2 and so on."""
        for name, value in result.fields.items():
            numbered = ((f"{name}_{n}", each) for n, each in enumerate(value, 1))
            for key, each in [(name, value)] if isinstance(value, str) else numbered:
                if column := self._column(key):
                    yield column, each

    def _column(self, field: str) -> str | None:
        """One whose name is taken becomes `output_NAME`."""
        if field not in self._field_columns and len(self._field_columns) < _MOST_FIELD_COLUMNS:
            column = field
            while column_key(column) in self._taken:
                column = f"output_{column}"
            self._taken.add(column_key(column))
            self._field_columns[field] = column
        return self._field_columns.get(field)


def row_id(row: Row) -> str:
    return row.get("id") or str(row.number)


def as_json(row: Row, result: Result) -> dict[str, Any]:
    fields = result.model_dump(mode="json")
    if fields["brief"] in ("", row.get("brief").strip()):  # the row's own column says it
        del fields["brief"]
    return {"id": row_id(row), **_carried(row.cells, tuple(fields)), **fields}


def _as_sheet(row: Row, result: Result) -> dict[str, Any]:
    usage = result.usage
    known = usage.input_tokens is not None and usage.output_tokens is not None
    values = (
        result.text,
        result.passed,
        result.stop_reason,
        "; ".join(r.description for r in result.requirements if r.met is False),
        (usage.input_tokens or 0) + (usage.output_tokens or 0) if known else "unknown",
        "unknown" if usage.cost is None else round(usage.cost, 6),
        result.run_id,
        result.error,
    )
    own = dict(zip(_SHEET_COLUMNS, values, strict=True))
    return {"id": row_id(row), **_carried(row.cells, _SHEET_COLUMNS), **own}


def _carried(cells: dict[str, Any], ours: Sequence[str]) -> dict[str, Any]:
    """The row's other columns. One with a name that we use becomes `input_NAME`."""
    taken, carried = {"id", *map(column_key, ours)}, {}
    for name, value in cells.items():
        if column_key(name) == "id" and name == next(n for n in cells if column_key(n) == "id"):
            continue
        while column_key(name) in taken or name in carried:
            name = f"input_{name}"
        carried[name] = value
    return carried
