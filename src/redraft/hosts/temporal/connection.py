"""The connection to Temporal, and plain words for a server or workers that are not there."""

import asyncio
import logging
import math
import os
import re
import secrets
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from time import monotonic
from typing import Any, NoReturn, TypeVar

from temporalio.client import Client, WorkflowFailureError
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.envconfig import ClientConfig
from temporalio.exceptions import ApplicationError
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError

from redraft.errors import InputError, ModelError, RedraftError
from redraft.hosts.temporal.workflows import PingWorkflow
from redraft.messages import Message, Text, Worded

_Result = TypeVar("_Result")
_ADDRESS = re.compile(r"(?:[\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?")
_SETTINGS = Message("api.temporal.settings")
# Seconds of silence before the workers are looked for, and before a client stops waiting for them.
_FIRST_SILENCE, _SILENCE, _LONGEST_SILENCE = 3, 15, 300

log = logging.getLogger("redraft.temporal")


class Connection:
    def __init__(self, address: str, task_queue: str | None, patience: float) -> None:
        if not (parts := _ADDRESS.fullmatch(address)):
            # It is not quoted, since it may hold a password.
            raise InputError("Temporal's address is a host and a port, such as localhost:7233.")
        self.address = address if parts[1] else f"{address}:7233"
        self.task_queue = task_queue or os.environ.get("REDRAFT_TASK_QUEUE") or "redraft"
        self.patience = patience
        self._client: Client | None = None
        self._ping_id = f"redraft/roll-call/{secrets.token_hex(8)}"
        self._heard = -math.inf
        self._warned = False

    async def client(self) -> Client:
        """Connected on first use. It then serves any thread and event loop."""
        if self._client is None:
            try:
                settings = ClientConfig.load_client_connect_config()
                settings["target_host"] = self.address
            except (RuntimeError, ValueError, OSError) as error:
                # The rest of a parser's complaint quotes the file, which may hold a key.
                cause = str(error).partition("\n")[0]
                raise InputError(f"Temporal's settings are wrong: {cause}. Mend them.") from None
            try:
                async with asyncio.timeout(self.patience):
                    self._client = await Client.connect(**settings, runtime=_runtime())
            except (RuntimeError, ValueError, TimeoutError) as error:
                said = re.findall(r'"([^"]+)"', str(error))[-1:] or [str(error) or "no answer"]
                raise ModelError(self._failure("unreachable", said[0])) from None
        return self._client

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except RPCError as error:
            raise ModelError(self._failure("failed", error.message.rstrip("."))) from None
        except WorkflowFailureError as error:
            raise from_a_worker(error) from None

    def heard_a_worker(self) -> None:
        self._heard, self._warned = monotonic(), False

    async def while_workers_answer(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        """The result of `work`, which waits for workers, or an error if there are none."""
        return await alongside(work, self._watch_for_workers())

    def _failure(self, code: str, cause: str) -> Message:
        return Message(
            f"api.temporal.{code}", address=self.address, cause=cause, settings=_SETTINGS
        )

    async def _watch_for_workers(self) -> NoReturn:
        began, silence = monotonic(), _FIRST_SILENCE
        absent = Message("api.temporal.absent", queue=repr(self.task_queue), address=self.address)
        while True:
            await asyncio.sleep(silence)
            if monotonic() - self._heard > silence and not await self._ping():
                # Workers that were there a moment ago may only be restarting.
                if self._heard < began or monotonic() - self._heard > _LONGEST_SILENCE:
                    raise ModelError(
                        Message("api.temporal.no_worker", absent=absent, address=self.address)
                    )
                if not self._warned:
                    self._warned = True
                    log.warning("%s. Waiting for one.", absent)
            silence = _SILENCE

    async def _ping(self) -> bool:
        try:
            await (await self.client()).execute_workflow(
                PingWorkflow.run,
                id=self._ping_id,
                id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                task_queue=self.task_queue,
                execution_timeout=timedelta(seconds=self.patience),
                task_timeout=timedelta(seconds=5),
            )
        except WorkflowFailureError:
            return False
        self.heard_a_worker()
        return True


@cache
def _runtime() -> Runtime:
    """The default one logs to standard output, which is for the final text alone."""
    logger = logging.getLogger("temporalio")
    logger.addHandler(logging.NullHandler())  # silent unless the program sets logging up
    forwarded = LoggingConfig(LoggingConfig.default.filter, LogForwardingConfig(logger))
    return Runtime(telemetry=TelemetryConfig(logging=forwarded))


async def alongside(
    work: Coroutine[Any, Any, _Result], companion: Coroutine[Any, Any, NoReturn]
) -> _Result:
    """The result of `work`. `companion` runs for as long as it does, and may end it by raising."""
    main, other = asyncio.create_task(work), asyncio.create_task(companion)
    try:
        await asyncio.wait((main, other), return_when=asyncio.FIRST_COMPLETED)
        return (main if main.done() else other).result()
    finally:
        main.cancel()
        other.cancel()
        await asyncio.gather(main, other, return_exceptions=True)


class _Detail(Worded):
    """An error's message with its code, so that the client can word it in another language."""

    message: Text


def for_the_client(error: RedraftError) -> ApplicationError:
    detail = _Detail(message=error.message).model_dump_json()
    return ApplicationError(str(error), detail, type=type(error).__name__, non_retryable=True)


def from_a_worker(failure: BaseException) -> RedraftError:
    """The error that an activity raised, as the kind that it was."""
    while failure.__cause__ and not isinstance(failure, ApplicationError):
        failure = failure.__cause__
    if not isinstance(failure, ApplicationError):
        return ModelError(Message("api.temporal.unfinished_step", cause=str(failure)))
    message = failure.message
    if failure.details:  # a worker of an earlier release sends none
        message = _Detail.model_validate_json(failure.details[0]).message
    return (InputError if failure.type == InputError.__name__ else ModelError)(message)
