"""The journal: every run's events, in one SQLite file that many processes may share."""

import hashlib
import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_data_path
from pydantic import ValidationError

from redraft.errors import InputError, StorageError
from redraft.frozen import Frozen
from redraft.loop.events import Event, Heard, Resumed, Started, Stopped
from redraft.loop.result import StopReason
from redraft.messages import Message, Text
from redraft.runs.damage import journal_fault, read_run, unreadable

# Migration n takes a journal from schema version n to n + 1. Add to the end; never edit one.
_MIGRATIONS = (
    (
        """CREATE TABLE runs (
            id TEXT PRIMARY KEY, started TEXT NOT NULL, recipe TEXT NOT NULL, brief TEXT NOT NULL,
            stop_reason TEXT, passed INTEGER NOT NULL DEFAULT 0, cost REAL DEFAULT 0)""",
        """CREATE TABLE events (
            run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, position INTEGER NOT NULL,
            event TEXT NOT NULL, PRIMARY KEY (run, position))""",
        # What `redraft serve` keeps about its own runs: see runs/queue_store.py.
        """CREATE TABLE served (
            run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE, server TEXT,
            since INTEGER NOT NULL, lasting INTEGER NOT NULL, key TEXT UNIQUE, digest TEXT)""",
    ),
    (
        # A run and the forks that were made of it are one piece of work, and share its number.
        "ALTER TABLE runs ADD COLUMN work INTEGER",
        """WITH RECURSIVE
            forks AS MATERIALIZED (
                SELECT run, json_extract(event, '$.task.forked_from') AS parent
                FROM events WHERE position = 0 AND json_valid(event)),
            lineage (number, id, work) AS (
                SELECT rowid, id, rowid FROM runs UNION ALL
                SELECT runs.rowid, runs.id, lineage.work FROM lineage
                JOIN forks ON parent = lineage.id
                JOIN runs ON runs.id = forks.run AND runs.rowid > lineage.number)
        UPDATE runs SET work = first.work
        FROM (SELECT id, min(work) AS work FROM lineage GROUP BY id) AS first
        WHERE first.id = runs.id""",
        "CREATE INDEX runs_by_work ON runs (work)",
    ),
)
SCHEMA_VERSION = len(_MIGRATIONS)

_BUSY_SECONDS = 60
_BRIEF_SHOWN = 200

Row = tuple[str, int, Event]  # a run's id, a position in it, and the event there


class RunEntry(Frozen):
    """A run in a listing. All of it can be derived from the run's events."""

    run_id: str
    started: str
    recipe: str
    brief: str  # its opening
    stop_reason: StopReason | None  # None while it runs, and if its process died
    passed: bool
    cost: float | None
    error: Text | None = None  # why the rest of its row could not be read


class Journal:
    def __init__(self, home: Path) -> None:
        self.path = home / "journal.sqlite3"
        self._locks = home / "locks"
        self._originals = home / "originals"
        self._turn = threading.RLock()
        with self._explained():
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._locks.mkdir(exist_ok=True)
            self._originals.mkdir(mode=0o700, exist_ok=True)
            self._db = sqlite3.connect(
                self.path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            weakref.finalize(self, self._db.close)
            # SQLite does not wait for a lock while it changes its journal mode.
            with FileLock(self._locks / "set-up", timeout=_BUSY_SECONDS):
                self._set_up()

    def append(self, run_id: str, position: int, event: Event) -> None:
        self.append_all([(run_id, position, event)])

    def append_all(self, rows: Sequence[Row]) -> None:
        # Only a record that was paid for, in money or a person's time, waits for the disk.
        paid = any(event.usage or isinstance(event, Heard) for _, _, event in rows)
        with self._transaction(durable=paid):
            for run_id, position, event in rows:
                self._index(run_id, event)
                record = event.model_dump_json()
                self._db.execute("INSERT INTO events VALUES (?, ?, ?)", (run_id, position, record))

    def events(self, run_id: str) -> dict[int, Event]:
        """A run's events by position, in order."""
        # One query, since the run may be starting or being deleted meanwhile.
        query = (
            "SELECT position, CAST(event AS BLOB) FROM runs LEFT JOIN events ON run = id "
            "WHERE id = ? ORDER BY position"
        )
        with self._explained():
            rows = self._db.execute(query, (run_id,)).fetchall()
        if not rows:
            raise InputError(Message("runs.unknown", run=run_id))
        return read_run(run_id, {position: record for position, record in rows if record})

    def entry(self, run_id: str) -> RunEntry | None:
        return next(iter(self._entries("WHERE id = ?", run_id)), None)

    def latest(self, limit: int) -> list[RunEntry]:
        return self._entries("ORDER BY rowid DESC LIMIT ?", limit)

    def runs_of_work(self, run_id: str) -> list[RunEntry]:
        """The piece of work that a run belongs to: a first run and its forks, oldest first."""
        same_work = "id = ?1 OR work = (SELECT work FROM runs WHERE id = ?1)"
        return self._entries(f"WHERE {same_work} ORDER BY rowid", run_id)

    def works(self) -> list[str]:
        """The latest run of each piece of work, newest first."""
        query = "SELECT id, max(rowid) FROM runs GROUP BY coalesce(work, id) ORDER BY 2 DESC"
        with self._explained():
            return [run_id for run_id, _ in self._db.execute(query)]

    def texts(self, run_id: str) -> list[str]:
        """A run's brief, feedback and drafts, for a search. A damaged event gives none."""
        query = """
            SELECT DISTINCT atom FROM events, json_tree(iif(json_valid(event), event, '{}'))
            WHERE run = ? AND type = 'text'
            AND (fullkey IN ('$.text', '$.task.brief') OR path = '$.task.feedback')"""
        with self._explained():
            return [text for (text,) in self._db.execute(query, (run_id,))]

    def delete(self, run_id: str) -> None:
        with self.owning(f"run {run_id}"):
            with self._transaction(durable=True):
                deleted = self._db.execute("DELETE FROM runs WHERE id = ?", (run_id,)).rowcount
            with self._explained():
                self.original_path(run_id).unlink(missing_ok=True)
                # The text would otherwise linger in the write-ahead log.
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if not deleted:
            raise InputError(Message("runs.unknown", run=run_id))

    def original_path(self, run_id: str) -> Path:
        """Where runs/originals.py keeps the run's Word file."""
        return self._originals / f"{_file_name(run_id)}.docx"

    def _lock_path(self, what: str) -> Path:
        return self._locks / _file_name(what)

    @contextmanager
    def owning(self, what: str) -> Iterator[None]:
        """Be the only one at work on something. The system frees the lock when a process dies."""
        path = self._lock_path(what)
        lock = FileLock(path, thread_local=False)
        with self._explained():
            try:
                lock.acquire(blocking=False)
            except Timeout:
                raise InputError(Message("runs.busy", what=what)) from None
        try:
            yield
        finally:
            with suppress(OSError):  # Windows cannot remove a file that is open
                path.unlink()
            lock.release()

    def _set_up(self) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise StorageError(
                Message(
                    "runs.journal.newer", name=str(self.path), found=version, known=SCHEMA_VERSION
                )
            )
        for setting in ("journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
            self._db.execute(f"PRAGMA {setting}")
        for number, statements in enumerate(_MIGRATIONS[version:], start=version + 1):
            with self._transaction(durable=True):
                for statement in (*statements, f"PRAGMA user_version = {number}"):
                    self._db.execute(statement)

    def _index(self, run_id: str, event: Event) -> None:
        if isinstance(event, Started):
            now, task = datetime.now(UTC).isoformat(timespec="seconds"), event.task
            self._db.execute(
                """INSERT INTO runs (id, started, recipe, brief, work) VALUES (?, ?, ?, ?, coalesce(
                    (SELECT work FROM runs WHERE id = ?), (SELECT max(work) + 1 FROM runs), 1))""",
                (run_id, now, task.recipe.name, task.brief[:_BRIEF_SHOWN], task.forked_from),
            )
        elif isinstance(event, Stopped | Resumed | Heard):
            stop = (event.reason, event.passed) if isinstance(event, Stopped) else (None, False)
            query = "UPDATE runs SET stop_reason = ?, passed = ? WHERE id = ?"
            self._db.execute(query, (*stop, run_id))
        elif event.usage:
            query = "UPDATE runs SET cost = cost + ? WHERE id = ?"
            self._db.execute(query, (event.usage.cost, run_id))

    def _entries(self, clause: str, *values: object) -> list[RunEntry]:
        with self._explained():
            query = (
                f"SELECT id, started, recipe, brief, stop_reason, passed, cost FROM runs {clause}"
            )
            rows = self._db.execute(query, values).fetchall()
        return [_entry(row) for row in rows]

    @contextmanager
    def _transaction(self, *, durable: bool) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self._turn:
                yield
        except (sqlite3.Error, OSError) as error:
            raise StorageError(journal_fault(self.path, error)) from error


def _entry(row: Sequence[Any]) -> RunEntry:
    """A row that cannot be read is still listed, so that it hides no other and can be deleted."""
    fields = dict(zip(RunEntry.model_fields, row, strict=False))
    try:
        return RunEntry(**fields)
    except ValidationError as error:
        unknown = {"stop_reason": "cancelled", "passed": False, "cost": None}
        named = {name: str(value) for name, value in fields.items()}
        return RunEntry.model_validate(named | unknown | {"error": unreadable(row[0], error)})


def _file_name(name: str) -> str:
    """A run's id may hold a colon, and may differ from another's only in case."""
    return hashlib.sha256(name.encode()).hexdigest()[:32]


_in_use: weakref.WeakValueDictionary[tuple[Path, int], Journal] = weakref.WeakValueDictionary()


def open_journal() -> Journal:
    """The journal under REDRAFT_HOME. Runs that overlap in a process share one connection."""
    home = Path(os.environ.get("REDRAFT_HOME") or user_data_path("redraft")).expanduser().absolute()
    key = (home, os.getpid())  # a connection must not cross a fork
    return _in_use.get(key) or _in_use.setdefault(key, Journal(home))
