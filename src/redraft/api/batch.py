"""One run for each row of a table. Running it again finishes only what is missing."""

import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import IO, Unpack

from redraft.api import batch_rows
from redraft.api.batch_rows import Rows
from redraft.api.history import show
from redraft.api.idempotent import IdempotentRuns, Numbering
from redraft.api.models import open_models
from redraft.api.options import Options, validated
from redraft.api.running import watched
from redraft.api.tasks import Setup
from redraft.api.templates import TemplateReading
from redraft.errors import InputError, ModelError, StorageError
from redraft.files.atomic import ensure_spared
from redraft.files.tables import Row, ensure_table_path, write_table
from redraft.loop.result import Result, StopReason, no_result
from redraft.loop.task import Task
from redraft.runs.concurrency import for_each
from redraft.runs.journal import RunEntry, open_journal

# So many model failures in a row are an outage or a bad key, and no fault of the rows.
_FAILURES_IN_A_ROW = 20
_SETTLED = ("passed", "max_revisions", "regressed", "stalled", "unverified", "accepted")


@dataclass(frozen=True)
class RowDone:
    number: int
    passed: bool
    stop_reason: StopReason | None  # None where the row could not run
    cost: float | None
    error: str | None = None
    warnings: tuple[str, ...] = ()
    earlier: bool = False  # it was finished before this command


@contextmanager
def open_batch(
    table: Path, out: Path, template: str | None, concurrency: int, **options: Unpack[Options]
) -> Iterator["Batch"]:
    """A batch to iterate over. `out` is written on leaving, however the batch ended."""
    options = validated(options, Options)
    ensure_spared(table, out)
    ensure_table_path(out)
    setup, journal = Setup.of(options), open_journal()
    with (
        journal.owning(f"the batch for {out.resolve()}"),
        tempfile.TemporaryFile("w+", encoding="ascii") as spool,
    ):
        try:
            rows = Rows(table, template, spool, options.get("encoding"))
            spool.flush()
        except OSError as error:
            raise StorageError(f"Cannot copy {table}: {error.strerror}. Free some space.") from None
        setup = replace(setup, warnings=rows.warnings + setup.warnings)
        models = open_models(setup.recipe, options)
        models.ensure_priced(setup.budget)
        work = Batch(rows, out, IdempotentRuns(setup, models, options.get("runner")), concurrency)
        try:
            yield work
        finally:
            work.write()


@contextmanager
def _spool(out: Path) -> Iterator[IO[str]]:
    try:
        with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
            yield spool
    except OSError as error:
        raise StorageError(f"Cannot write {out}: {error.strerror}. Free some space.") from None


class Batch:
    def __init__(self, rows: Rows, out: Path, runs: IdempotentRuns, at_once: int) -> None:
        self._rows, self._out, self._runs, self._at_once = rows, out, runs, at_once
        self._journal, self.count = runs.journal, rows.count
        self._errors: dict[int, str] = {}
        self._failures = 0
        self._template = TemplateReading(rows.template or "", runs.setup, runs.models)

    def __iter__(self) -> Generator[RowDone, None, None]:
        """Each row, as it finishes."""
        return watched(self._run)

    async def _run(self, emit: Callable[[RowDone], None]) -> None:
        async def one(item: tuple[Row, str]) -> None:
            emit(await self._finish(*item))

        try:
            await for_each(self._with_ids(), one, self._at_once)
        finally:
            await self._runs.models.aclose()

    def write(self) -> None:
        results = ((row, self._result(row, run_id)) for row, run_id in self._with_ids())
        if self._out.suffix.lower() in (".jsonl", ".ndjson"):
            write_table(self._out, (), starmap(batch_rows.as_json, results))
            return
        # The header names every row's fields, so the rows wait on disk until all are known.
        with _spool(self._out) as spool:
            sheet = batch_rows.Sheet(self._rows.columns, results, spool)
            write_table(self._out, sheet.columns, sheet)

    def _with_ids(self) -> Iterator[tuple[Row, str]]:
        """An id comes from what a row asks, so rows may be added, moved or mended between tries."""
        rows, numbering = self._rows, Numbering()
        batch = (self._runs.identity, str(self._out.resolve()))
        for row in rows:
            yield row, f"row-{numbering(batch, row.get('id'), rows.brief(row), rows.text(row))}"

    async def _finish(self, row: Row, run_id: str) -> RowDone:
        entry = self._journal.entry(run_id)
        if entry and entry.stop_reason in _SETTLED:
            return replace(self._done(row, entry), earlier=True)
        cells = self._rows.cells(row)
        reading = partial(self._template.for_row, cells=cells) if cells else None
        try:
            state = await self._runs.finish(run_id, lambda: self._task(row), reading)
        except InputError as error:
            self._errors[row.number] = str(error)
            return RowDone(row.number, False, None, 0.0, str(error))
        entry = self._journal.entry(run_id)
        assert entry and state.stopped
        self._failures = self._failures + 1 if entry.stop_reason == "model_failed" else 0
        if self._failures >= _FAILURES_IN_A_ROW:
            raise ModelError(f"{self._failures} rows in a row failed. {state.stopped.error}")
        return replace(self._done(row, entry), error=state.stopped.error, warnings=state.warnings)

    def _task(self, row: Row) -> Task:
        if problem := self._rows.problem(row):
            raise InputError(problem)
        return self._runs.setup.task(self._rows.brief(row), self._rows.text(row))

    def _done(self, row: Row, entry: RunEntry) -> RowDone:
        return RowDone(row.number, entry.passed, entry.stop_reason, entry.cost)

    def _result(self, row: Row, run_id: str) -> Result:
        if row.number in self._errors:
            return no_result().but(error=f"Row {row.number}: {self._errors[row.number]}")
        result = show(run_id) if self._journal.entry(run_id) else None
        if result and result.stop_reason != "cancelled":
            return result
        unfinished = f"Row {row.number} is not finished. Run the same command again."
        return (result or no_result()).but(error=unfinished)
