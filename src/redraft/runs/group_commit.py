"""Group commit: events that are ready in the same turn of the event loop share one transaction.

Each is on disk before its run goes on, but many runs wait for the disk only once.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from redraft.runs.journal import Journal, Row


@dataclass
class _Group:
    rows: list[Row] = field(default_factory=list)
    written: bool = False


_gathering: dict[tuple[Journal, asyncio.AbstractEventLoop], _Group] = {}


async def append_together(journal: Journal, row: Row, then: Callable[[], None]) -> None:
    """Write the row and call `then`, even if the task is cancelled meanwhile."""
    key = (journal, asyncio.get_running_loop())
    group = _gathering.setdefault(key, _Group())
    group.rows.append(row)
    try:
        await asyncio.sleep(0)
    finally:
        if _gathering.get(key) is group:  # the first to wake writes for all
            del _gathering[key]
            with suppress(Exception):
                journal.append_all(group.rows)
                group.written = True
        if not group.written:  # alone, a bad row fails only its own run, with its own error
            journal.append(*row)
        then()
