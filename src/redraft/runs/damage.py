"""Telling what is wrong with a journal, or with one run in it."""

import errno
import sqlite3
from collections.abc import Mapping
from pathlib import Path

from filelock import Timeout
from pydantic import ValidationError

from redraft.errors import StorageError
from redraft.loop.events import (
    Checked,
    Event,
    Heard,
    Planned,
    Resumed,
    Ruled,
    Started,
    Stopped,
    read_event,
)
from redraft.loop.state import fold
from redraft.messages import Message

_FAULTS = {  # by SQLite's primary result code
    sqlite3.SQLITE_FULL: "unusable",
    sqlite3.SQLITE_IOERR: "unusable",
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_CONSTRAINT: "refused",
    sqlite3.SQLITE_CORRUPT: "corrupt",
    sqlite3.SQLITE_NOTADB: "corrupt",
    sqlite3.SQLITE_ERROR: "corrupt",  # our queries are fixed, so a table or its JSON is at fault
}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_UNKNOWN_NAMES = ("union_tag_invalid", "extra_forbidden", "literal_error")


def journal_fault(path: Path, error: sqlite3.Error | OSError) -> Message:
    if isinstance(error, Timeout):
        fault = "locked"
    elif isinstance(error, OSError):
        fault = "unusable" if error.errno in _NO_ROOM else "closed"
    else:  # an error without a code is Python's own, about text that it cannot decode
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
        fault = _FAULTS.get(code & 0xFF, "closed")
    cause = getattr(error, "strerror", None) or str(error)
    return Message(f"runs.journal.{fault}", name=str(path), cause=cause)


def read_run(run_id: str, records: Mapping[int, bytes]) -> dict[int, Event]:
    """The events of a run's records, by position, if they are all there and can all be read."""
    try:
        events = {position: read_event(record.decode()) for position, record in records.items()}
    except ValueError as error:
        raise StorageError(unreadable(run_id, error)) from error
    if (position := _lost_position(events)) is not None:
        raise StorageError(Message("runs.incomplete", run=run_id, position=position))
    return events


def unreadable(run_id: str, error: ValueError) -> Message:
    """A well-formed record with a name that we do not know is a later release's."""
    fault = error.errors()[0] if isinstance(error, ValidationError) else None
    if fault is None or fault["type"] not in _UNKNOWN_NAMES:
        return Message("runs.damaged", run=run_id)
    field = fault["loc"][-1] if fault["loc"] else ""
    value = fault["input"] if fault["type"] == "literal_error" else field or fault["ctx"]["tag"]
    is_stop = fault["type"] == "literal_error" and field in ("reason", "stop_reason")
    code = "runs.unknown_stop" if is_stop else "runs.newer"
    return Message(code, run=run_id, value=str(value)[:80])


def _lost_position(events: Mapping[int, Event]) -> int | None:
    """Parallel calls that are interrupted leave gaps. A gap that the run went on from is a loss."""
    if not isinstance(events.get(0), Started):
        return 0
    first_gap = open_gap = None
    for before, (position, event) in zip([-1, *events], events.items(), strict=False):
        if position > before + 1:
            first_gap, open_gap = first_gap or before + 1, open_gap or before + 1
        if isinstance(event, Resumed) or (
            isinstance(event, Stopped) and event.reason == "cancelled"
        ):
            open_gap = None
        elif open_gap and isinstance(event, Planned | Checked | Ruled | Heard | Stopped):
            return open_gap
    try:
        if first_gap:
            fold(events.values())
    except (LookupError, AssertionError):
        return first_gap
    return None
