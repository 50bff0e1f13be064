"""Runs that are advanced on other machines, by a remote runner."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

from redraft.api.options import HostOptions
from redraft.errors import InputError, StorageError
from redraft.messages import Message
from redraft.models.protocol import Model
from redraft.runs.journal import open_journal
from redraft.runs.runner import LocalRunner, Runner


@dataclass(frozen=True)
class ModelConfig:
    """All that a client may say about a model that another machine opens. Never a key."""

    spec: str  # empty for that machine's default
    fallback: str | None = None
    base_url: str | None = None  # None for that machine's own
    timeout: float | None = None
    rate_limit: float | None = None


@runtime_checkable
class RemoteRunner(Runner, Protocol):
    """A runner whose models are opened elsewhere, and whose runs outlive this process."""

    def book(self, wanted: ModelConfig) -> tuple[ModelConfig, Model]:
        """The config with its blanks filled in, and a stand-in with the model's traits."""

    def catch_up(self, run_id: str) -> None:
        """Copy into the journal what the run has done unwatched."""

    def terminate(self, run_id: str) -> None:
        """End the run there, if it is at work or waits for a person."""


def runner_for(run_id: str, options: HostOptions) -> Runner:
    runner: Runner = options.get("runner") or LocalRunner(open_journal())
    if not isinstance(runner, RemoteRunner) and (address := RemoteMarker(run_id).address):
        raise InputError(Message("api.run.on_temporal", run=run_id, address=address))
    return runner


class RemoteMarker:
    """A file that says that a run is unfinished on Temporal, so that it is not advanced twice."""

    def __init__(self, run_id: str) -> None:
        name = hashlib.sha256(run_id.encode(errors="replace")).hexdigest()[:32]
        self._path: Path = open_journal().path.with_name("elsewhere") / name

    @property
    def address(self) -> str | None:
        try:
            return self._path.read_text(encoding="utf-8")
        except FileNotFoundError:
            return None

    def write(self, address: str) -> None:
        try:
            self._path.parent.mkdir(exist_ok=True)
            self._path.write_text(address, encoding="utf-8")
        except OSError as error:
            raise StorageError(
                Message("api.run.cannot_mark", path=str(self._path), cause=error.strerror)
            ) from None

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)
