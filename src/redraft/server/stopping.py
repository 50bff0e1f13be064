"""Recording the end of a run that its runner did not bring to a stop. These block."""

import logging
from contextlib import suppress
from typing import Any

from redraft.api.remote import RemoteMarker, runner_for
from redraft.errors import InputError, RedraftError
from redraft.loop.events import Stopped
from redraft.messages import Message
from redraft.runs.queue_store import QueueStore
from redraft.server.refusals import BUG, RefusalError, known_run

log = logging.getLogger("redraft.server")


def ensure_idle(store: QueueStore, run_id: str, server: str) -> None:
    known_run(store, run_id)
    if store.claimed_by(run_id) not in (None, server) or store.is_owned(f"run {run_id}"):
        message = Message("server.run.at_work_elsewhere", run=run_id)
        raise RefusalError(409, "run_at_work", message)


def settle(store: QueueStore, run_id: str, error: BaseException | None) -> None:
    """After a run's work, however that ended. It may have broken down, or never left the queue."""
    message: str | None = None
    if isinstance(error, RedraftError):
        log.warning("Run %s failed. %s", run_id, message := error.message)
    elif error:
        log.error("Run %s broke down.", run_id, exc_info=error)
        message = BUG
    entry = store.entry(run_id)
    # A run on other machines may be going on, and its events would clash with one of ours.
    if entry and entry.stop_reason is None and not RemoteMarker(run_id).address:
        with suppress(InputError):  # another process has taken it up
            _record_stop(store, run_id, message)
    store.release(run_id)


def cancel_idle(store: QueueStore, run_id: str, runner: Any, *, record: bool) -> None:
    """End a run that is not at work here: it may wait for a person, or be a dead server's.

    A run that is about to be deleted needs no `record` of its end, and may be too damaged for one.
    """
    if RemoteMarker(run_id).address:
        runner_for(run_id, {"runner": runner})  # refuses unless this server can reach it
        runner.terminate(run_id)
        runner.catch_up(run_id)
    entry = store.entry(run_id)
    if record and entry and entry.stop_reason in (None, "needs_input"):
        _record_stop(store, run_id, None)
    store.release(run_id)


def _record_stop(store: QueueStore, run_id: str, error: str | None) -> None:
    with store.owning(f"run {run_id}"):
        position = max(store.events(run_id)) + 1
        store.append(run_id, position, Stopped(reason="cancelled", error=error))
