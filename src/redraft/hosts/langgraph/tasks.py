"""Doing a node's steps, each as a LangGraph task, under `invoke` or `ainvoke`.

A checkpointer saves a task's result as soon as it exists. A node that is run again after a crash
gets those results back, so it does not pay again for the calls that it had finished. The tasks
live in a hidden entrypoint, because a graph's own tasks would show in its stream of updates.
"""

import asyncio
import os
import threading
from collections import defaultdict
from concurrent.futures import Future
from contextvars import copy_context
from functools import cache
from uuid import uuid4

from langchain_core.messages import AIMessageChunk
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_stream_writer
from langgraph.constants import TAG_HIDDEN
from langgraph.func import entrypoint, task
from langgraph.graph.message import push_message

from redraft.hosts.shared.node_run import NodeRun
from redraft.loop.live import Reset, StreamEvent, Token
from redraft.loop.steps import Step

# A stream of subgraphs' values shows the entrypoint's too, so it has the shape of a state.
_Added = dict[str, list[str]]
_KEY = "redraft_events"
_WORKERS = 8  # more than the policy ever asks for at once


class Tasks:
    def __init__(self, node_run: NodeRun, stage: str) -> None:
        self._turn, self._stage = node_run, stage
        self._earlier = len(node_run.added)
        # In the node's context, tokens and a chat model's callbacks are credited to the node.
        self._node = copy_context()
        self._message_ids: dict[str, str] = defaultdict(lambda: str(uuid4()))  # by step

    def do(self) -> None:
        running: list[Future[str]] = []

        @task
        def perform(step: Step) -> str:
            work, loop = self._turn.perform(step, self._emit), _background_loop(os.getpid())
            future = self._node.copy().run(asyncio.run_coroutine_threadsafe, work, loop)
            running.append(future)
            return future.result()

        @entrypoint()
        def steps(stage: str) -> _Added:
            try:
                for batch in self._turn.work(stage):
                    self._turn.record([future.result() for future in list(map(perform, batch))])
            finally:
                for future in running:
                    future.cancel()
            return {_KEY: self._added()}

        steps.stream_eager = False  # so that it runs on this thread, where Ctrl-C reaches it
        self._catch_up(steps.invoke(self._stage, _hidden()))

    async def ado(self) -> None:
        @task
        async def perform(step: Step) -> str:
            work = self._turn.perform(step, self._emit)
            return await asyncio.create_task(work, context=self._node.copy())

        @entrypoint()
        async def steps(stage: str) -> _Added:
            for batch in self._turn.work(stage):
                self._turn.record(await asyncio.gather(*map(perform, batch)))
            return {_KEY: self._added()}

        self._catch_up(await steps.ainvoke(self._stage, _hidden()))

    def _added(self) -> list[str]:
        return self._turn.added[self._earlier :]

    def _catch_up(self, added: _Added) -> None:
        """After a crash between the entrypoint's end and the node's, it is not run again."""
        self._turn.record(added[_KEY][len(self._added()) :])

    def _emit(self, event: StreamEvent) -> None:
        # The embedded model's tokens come from a thread that has no context.
        self._node.copy().run(self._stream, event)

    def _stream(self, event: StreamEvent) -> None:
        get_stream_writer()(event)
        if isinstance(event, Token):
            message_id = self._message_ids[event.step]
            chunk = AIMessageChunk(content=event.text, id=message_id, name=event.role)
            push_message(chunk, state_key=None)
        elif isinstance(event, Reset):
            self._message_ids.pop(event.step, None)


def _hidden() -> RunnableConfig:
    # The entrypoint takes up a worker itself, so an inherited limit of one would stall its tasks.
    return {"tags": [TAG_HIDDEN], "max_concurrency": _WORKERS}


@cache
def _background_loop(process: int) -> asyncio.AbstractEventLoop:
    """One for all of a process's synchronous runs: a model's connections belong to one loop."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="redraft", daemon=True).start()
    return loop
