"""A thread with an event loop of its own, where runs are advanced.

A run waits for the disk, imports an SDK and checks drafts without ever yielding. Two hundred that
did so on the server's loop would keep every request waiting for seconds.
"""

import asyncio
import threading
from collections import deque
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from redraft.loop.live import Emit

_PARTING_SECONDS = 3
_Value = TypeVar("_Value")


class RunThread:
    def __init__(self) -> None:
        self._here = asyncio.get_running_loop()
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._there, self._closing = self._runner.get_loop(), asyncio.Event()
        self._mail: deque[tuple[Callable[[Any], None], Any]] = deque()
        self._rung = False
        self._thread = threading.Thread(target=self._work, name="redraft-runs", daemon=True)
        self._thread.start()

    async def do(self, work: Callable[[Emit], Coroutine[Any, Any, _Value]], emit: Emit) -> _Value:
        """`emit` is called on this loop. A cancellation returns only once the work has ended."""
        ended: asyncio.Future[asyncio.Task[_Value]] = self._here.create_future()
        tasks: list[asyncio.Task[_Value]] = []

        def begin() -> None:
            tasks.append(asyncio.create_task(work(partial(self._post, emit))))
            tasks[0].add_done_callback(partial(self._post, ended.set_result))

        self._there.call_soon_threadsafe(begin)
        try:
            await asyncio.shield(ended)
        except asyncio.CancelledError:
            self._there.call_soon_threadsafe(lambda: tasks[0].cancel())
        return (await ended).result()

    async def close(self) -> None:
        """This closes the models' connections too, which belong to the loop."""
        self._there.call_soon_threadsafe(self._closing.set)
        await asyncio.to_thread(self._thread.join, _PARTING_SECONDS)

    def _work(self) -> None:
        with self._runner:
            self._runner.run(self._closing.wait())

    def _post(self, receiver: Callable[[Any], None], value: Any) -> None:
        """Waking the other loop costs more than a token does, so it is woken once for many."""
        self._mail.append((receiver, value))
        if not self._rung:
            self._rung = True
            self._here.call_soon_threadsafe(self._deliver)

    def _deliver(self) -> None:
        self._rung = False
        for _ in range(len(self._mail)):
            receiver, value = self._mail.popleft()
            receiver(value)
