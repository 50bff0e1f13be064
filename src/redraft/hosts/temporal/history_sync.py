"""Copying a run's events from its workflow's history into the client's journal.

Reading a history needs no worker, and adds nothing to it.
"""

import asyncio
from collections.abc import Sequence
from typing import NoReturn, TypeVar

from temporalio.api.common.v1 import Payload
from temporalio.api.enums.v1 import EventType
from temporalio.api.history.v1 import HistoryEvent
from temporalio.client import Client

from redraft.errors import InputError
from redraft.hosts.temporal.connection import Connection, alongside, from_a_worker
from redraft.hosts.temporal.payloads import Page
from redraft.hosts.temporal.tokens import Player
from redraft.hosts.temporal.workflows import Plan, RunInput
from redraft.loop.events import Event, Stopped
from redraft.loop.live import Emit
from redraft.loop.state import State, fold
from redraft.messages import Message
from redraft.runs.journal import Journal

_Value = TypeVar("_Value")
_TOKENS_EVERY = 0.4  # seconds
_STOPPED_FROM_OUTSIDE = (
    EventType.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED,
    EventType.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED,
    EventType.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT,
)


class AnotherRunError(InputError):
    def __init__(self, run_id: str) -> None:
        super().__init__(Message("api.temporal.another_run", run=repr(run_id)))


class HistorySync:
    """Whoever makes one must own the run in the journal."""

    def __init__(
        self, connection: Connection, client: Client, journal: Journal, run_id: str, emit: Emit
    ) -> None:
        self._connection, self._client, self._journal = connection, client, journal
        self._run_id, self._emit, self._player = run_id, emit, Player(emit)
        self.events: dict[int, Event] = journal.events(run_id) if journal.entry(run_id) else {}
        self._last = -1  # the highest position in the history that is being read

    @property
    def state(self) -> State:
        return fold(self.events[position] for position in sorted(self.events))

    def after(self, events: Sequence[Event]) -> dict[int, Event]:
        """The events, in the positions that come next."""
        return dict(enumerate(events, start=max(self.events, default=-1) + 1))

    def record(self, events: dict[int, Event]) -> None:
        if any(self.events.get(position, event) != event for position, event in events.items()):
            raise AnotherRunError(self._run_id)
        for position in sorted(events.keys() - self.events.keys()):
            self._journal.append(self._run_id, position, events[position])
            self.events[position] = events[position]
            self._emit(events[position])

    async def catch_up(self) -> None:
        """The latest execution is enough: it began with all that came before it."""
        self._last = -1
        async for entry in self._client.get_workflow_handle(self._run_id).fetch_history_events():
            self._take(entry)

    async def follow(self, *, tokens: bool) -> None:
        """Until the run next stops."""
        following = self._connection.while_workers_answer(self._follow())
        await (alongside(following, self._relay_tokens()) if tokens else following)

    async def _follow(self) -> None:
        known, execution, self._last = max(self.events), None, -1
        while execution != "":
            handle = self._client.get_workflow_handle(self._run_id, run_id=execution)
            execution = ""
            async for entry in handle.fetch_history_events(wait_new_event=True):
                count = len(self.events)
                self._take(entry)
                if len(self.events) > count and entry.event_id > 1:
                    self._connection.heard_a_worker()
                if self._last > known and self._at_a_stop():
                    return
                if entry.HasField("workflow_execution_failed_event_attributes"):
                    failure = entry.workflow_execution_failed_event_attributes.failure
                    raise from_a_worker(await self._client.data_converter.decode_failure(failure))
                continued = entry.workflow_execution_continued_as_new_event_attributes
                execution = continued.new_execution_run_id

    async def _relay_tokens(self) -> NoReturn:
        while True:
            await asyncio.sleep(_TOKENS_EVERY)
            about = await self._client.get_workflow_handle(self._run_id).describe()
            for pending in about.raw_description.pending_activities:
                if payloads := pending.heartbeat_details.payloads:
                    self._show(Page.read(self._decoded(payloads, str)))

    def _take(self, entry: HistoryEvent) -> None:
        if packed := self._page_in(entry):
            page = Page.read(packed)
            self._show(page)
            self.record(page.events)
            self._last = max([self._last, *page.events])
        elif entry.event_type in _STOPPED_FROM_OUTSIDE and not self._at_a_stop():
            self.record({self._last + 1: Stopped(reason="cancelled")})

    def _at_a_stop(self) -> bool:
        return isinstance(self.events[self._last], Stopped)

    def _show(self, page: Page) -> None:
        if page.transcript and page.transcript.position not in self.events:
            self._player.play(page.transcript)

    def _page_in(self, entry: HistoryEvent) -> str | None:
        if given := entry.workflow_execution_started_event_attributes.input.payloads:
            return self._decoded(given, RunInput).page
        if done := entry.activity_task_completed_event_attributes.result.payloads:
            return self._decoded(done, str)
        # A local activity's result is in a marker: a plan, or a page of events that came before.
        marked = entry.marker_recorded_event_attributes.details
        if "result" in marked and (result := marked["result"].payloads):
            converter = self._client.data_converter.payload_converter
            if not isinstance(converter.from_payload(result[0]), str):
                return self._decoded(result, Plan).page
        return None

    def _decoded(self, payloads: Sequence[Payload], kind: type[_Value]) -> _Value:
        return self._client.data_converter.payload_converter.from_payload(payloads[0], kind)
