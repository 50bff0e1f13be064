"""An executor for each kind of stage. They hold nothing of a run: that is in the shared state.

A checkpoint fits only a workflow whose executors have the same class names and module.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

from agent_framework import (
    AgentResponseUpdate,
    Content,
    Executor,
    Message,
    WorkflowContext,
    WorkflowEvent,
    handler,
    response_handler,
)

from redraft.errors import InputError
from redraft.hosts.agent_framework.messages import Answer, Decision, Draft, Question
from redraft.hosts.shared import progress
from redraft.hosts.shared.layout import Layout
from redraft.hosts.shared.turns import Loop, Turn
from redraft.loop.live import Emit, StreamEvent, Token
from redraft.loop.result import Result
from redraft.loop.steps import Step
from redraft.runs.together import for_each

_Context = WorkflowContext[Any, Any]
# "intermediate" would be the framework's word, but it cannot come from the executor of the output.
_PROGRESS: Any = "progress"


class Stage(Executor):
    def __init__(self, id: str, loop: Loop, layout: Layout) -> None:
        super().__init__(id)
        self._loop, self._layout = loop, layout

    def _begin(self, request: str | Message, ctx: _Context) -> Turn:
        turn = self._loop.begin(request if isinstance(request, str) else request.text)
        ctx.set_state("redraft_run", turn.run_id)
        ctx.set_state("redraft_events", [])
        ctx.set_state("history", [])
        return turn

    def _take_up(self, ctx: _Context) -> Turn:
        return self._loop.take_up(ctx.get_state("redraft_run"), ctx.get_state("redraft_events"))

    async def _work(self, turn: Turn, ctx: _Context) -> None:
        sending: list[asyncio.Task[None]] = []

        def emit(event: StreamEvent) -> None:
            if ctx.is_streaming():
                shown = WorkflowEvent(_PROGRESS, _native(event), executor_id=self.id)
                sending.append(asyncio.create_task(ctx.add_event(shown)))

        try:
            for steps in turn.work(self.id):
                turn.record(await _perform_all(turn, steps, emit))
        finally:
            await asyncio.gather(*sending)

    def _save(self, turn: Turn, ctx: _Context) -> None:
        judged = progress.newly_judged(turn.before, turn.state)
        entries = [{"draft": text, **critique} for text, critique in judged]
        ctx.set_state("history", ctx.get_state("history") + entries)
        ctx.set_state("iteration", turn.state.revisions())
        ctx.set_state("redraft_events", ctx.get_state("redraft_events") + turn.added)

    async def _decide(self, turn: Turn, ctx: WorkflowContext[Decision, Any]) -> None:
        await self._work(turn, ctx)
        self._save(turn, ctx)
        to = self._layout.towards(self.id, turn.stage)
        if judged := progress.newly_judged(turn.before, turn.state):
            _, said = judged[-1]
            feedback = "\n".join(filter(None, [*said["weaknesses"], said["feedback"]]))
            await ctx.send_message(Decision(to, said["approved"], said["score"], feedback))
        else:
            await ctx.send_message(Decision(to))


class Checklist(Stage):
    @handler
    async def read(self, request: str | Message, ctx: WorkflowContext[Decision]) -> None:
        await self._decide(self._begin(request, ctx), ctx)


class Reviser(Stage):
    @handler
    async def revise(self, decision: Decision, ctx: WorkflowContext[Draft]) -> None:
        await self._write(self._take_up(ctx), ctx)

    async def _write(self, turn: Turn, ctx: WorkflowContext[Draft]) -> None:
        await self._work(turn, ctx)
        self._save(turn, ctx)
        *_, text = "", *progress.drafts(turn.state)
        await ctx.send_message(Draft(self._layout.towards(self.id, turn.stage), text))


class Writer(Reviser):
    """The message's type chooses the handler: a request gets a draft, a decision a revision."""

    @handler
    async def draft(self, request: str | Message, ctx: WorkflowContext[Draft]) -> None:
        await self._write(self._begin(request, ctx), ctx)


class Critic(Stage):
    """Any stage that judges. In `verified` the checks and the ratchet are two more."""

    @handler
    async def judge(self, message: Draft | Decision, ctx: WorkflowContext[Decision]) -> None:
        await self._decide(self._take_up(ctx), ctx)


class Summary(Stage):
    """The last stage. It polishes where the recipe does, and yields the result."""

    @handler
    async def present(self, decision: Decision, ctx: WorkflowContext[Decision, Result]) -> None:
        turn = self._take_up(ctx)
        await self._work(turn, ctx)
        await self._conclude(turn, ctx)

    @response_handler
    async def hear(
        self, question: Question, answer: Answer, ctx: WorkflowContext[Decision, Result]
    ) -> None:
        turn = self._take_up(ctx)
        if question.result["run_id"] != turn.run_id:
            raise InputError(
                "That answer is for an earlier run of this workflow. Give it together with the "
                "checkpoint_id at which that run waits."
            )
        try:
            turn.hear(answer.feedback, answer.text, answer.accept)
        except InputError as error:  # the request is spent, so the run would be lost with it
            await ctx.request_info(Question(question.text, question.result, str(error)), Answer)
        else:
            await self._conclude(turn, ctx)

    async def _conclude(self, turn: Turn, ctx: WorkflowContext[Decision, Result]) -> None:
        if turn.stage:
            await ctx.send_message(Decision(self._layout.towards(self.id, turn.stage)))
        elif (result := turn.stop()).stop_reason == "needs_input":
            await ctx.request_info(Question(result.text, result.model_dump(mode="json")), Answer)
        else:
            await ctx.yield_output(result)
        self._save(turn, ctx)


async def _perform_all(turn: Turn, steps: Sequence[Step], emit: Emit) -> list[str]:
    records: dict[str, str] = {}

    async def one(step: Step) -> None:
        records[step.id] = await turn.perform(step, emit)

    await for_each(steps, one, at_once=len(steps))
    return [records[step.id] for step in steps]


def _native(event: StreamEvent) -> AgentResponseUpdate | StreamEvent:
    if not isinstance(event, Token):
        return event
    contents = [Content.from_text(event.text)]
    return AgentResponseUpdate(
        contents=contents, role="assistant", author_name=event.role, message_id=event.step
    )
