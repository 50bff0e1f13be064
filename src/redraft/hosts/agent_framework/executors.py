"""An executor for each kind of stage. They hold nothing of a run: that is in the shared state.

A checkpoint fits only a workflow whose executors have the same class names and module.
"""

import asyncio
from collections.abc import Sequence
from typing import Any

from agent_framework import (
    AgentResponse,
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
from redraft.hosts.shared.node_run import Loop, NodeRun
from redraft.loop.live import Emit, StreamEvent, Token
from redraft.loop.result import Result
from redraft.loop.steps import Step
from redraft.runs.concurrency import for_each

_Context = WorkflowContext[Any, Any]
_Ending = WorkflowContext[Decision, Result | AgentResponse]
_Request = str | Message | list[Message]  # the last is what `as_agent()` sends
# "intermediate" would be the framework's word, but it cannot come from the executor of the output.
_PROGRESS: Any = "progress"


class Stage(Executor):
    def __init__(self, id: str, loop: Loop, layout: Layout) -> None:
        super().__init__(id)
        self._loop, self._layout = loop, layout

    def _begin(self, request: _Request, ctx: _Context) -> NodeRun:
        node_run = self._loop.begin(_brief(request))
        ctx.set_state("redraft_as_agent", isinstance(request, list))
        ctx.set_state("redraft_run", node_run.run_id)
        ctx.set_state("redraft_events", [])
        ctx.set_state("history", [])
        return node_run

    def _take_up(self, ctx: _Context) -> NodeRun:
        return self._loop.take_up(ctx.get_state("redraft_run"), ctx.get_state("redraft_events"))

    async def _work(self, node_run: NodeRun, ctx: _Context) -> None:
        sending: list[asyncio.Task[None]] = []

        def emit(event: StreamEvent) -> None:
            if ctx.is_streaming():
                shown = WorkflowEvent(_PROGRESS, _native(event), executor_id=self.id)
                sending.append(asyncio.create_task(ctx.add_event(shown)))

        try:
            for steps in node_run.work(self.id):
                node_run.record(await _perform_all(node_run, steps, emit))
        finally:
            await asyncio.gather(*sending)

    def _save(self, node_run: NodeRun, ctx: _Context) -> None:
        judged = progress.newly_judged(node_run.before, node_run.state)
        entries = [{"draft": text, **critique} for text, critique in judged]
        ctx.set_state("history", ctx.get_state("history") + entries)
        ctx.set_state("iteration", node_run.state.revisions())
        ctx.set_state("redraft_events", ctx.get_state("redraft_events") + node_run.added)

    async def _decide(self, node_run: NodeRun, ctx: WorkflowContext[Decision, Any]) -> None:
        await self._work(node_run, ctx)
        self._save(node_run, ctx)
        to = self._layout.towards(self.id, node_run.stage)
        if judged := progress.newly_judged(node_run.before, node_run.state):
            _, said = judged[-1]
            feedback = "\n".join(filter(None, [*said["weaknesses"], said["feedback"]]))
            await ctx.send_message(Decision(to, said["approved"], said["score"], feedback))
        else:
            await ctx.send_message(Decision(to))


class Checklist(Stage):
    @handler
    async def read(self, request: _Request, ctx: WorkflowContext[Decision]) -> None:
        await self._decide(self._begin(request, ctx), ctx)


class Reviser(Stage):
    @handler
    async def revise(self, decision: Decision, ctx: WorkflowContext[Draft]) -> None:
        await self._write(self._take_up(ctx), ctx)

    async def _write(self, node_run: NodeRun, ctx: WorkflowContext[Draft]) -> None:
        await self._work(node_run, ctx)
        self._save(node_run, ctx)
        *_, text = "", *progress.drafts(node_run.state)
        await ctx.send_message(Draft(self._layout.towards(self.id, node_run.stage), text))


class Writer(Reviser):
    """The message's type chooses the handler: a request gets a draft, a decision a revision."""

    @handler
    async def draft(self, request: _Request, ctx: WorkflowContext[Draft]) -> None:
        await self._write(self._begin(request, ctx), ctx)


class Critic(Stage):
    """Any stage that judges. In `verified` the checks and the ratchet are two more."""

    @handler
    async def judge(self, message: Draft | Decision, ctx: WorkflowContext[Decision]) -> None:
        await self._decide(self._take_up(ctx), ctx)


class Summary(Stage):
    """The last stage. It polishes where the recipe does, and yields the result."""

    @handler
    async def present(self, decision: Decision, ctx: _Ending) -> None:
        node_run = self._take_up(ctx)
        await self._work(node_run, ctx)
        await self._conclude(node_run, ctx)

    @response_handler
    async def hear(self, question: Question, answer: Answer, ctx: _Ending) -> None:
        node_run = self._take_up(ctx)
        if question.result["run_id"] != node_run.run_id:
            raise InputError(
                "That answer is for an earlier run of this workflow. Give it together with the "
                "checkpoint_id at which that run waits."
            )
        try:
            node_run.hear(answer.feedback, answer.text, answer.accept)
        except InputError as error:  # the request is spent, so the run would be lost with it
            await ctx.request_info(Question(question.text, question.result, str(error)), Answer)
        else:
            await self._conclude(node_run, ctx)

    async def _conclude(self, node_run: NodeRun, ctx: _Ending) -> None:
        if node_run.stage:
            await ctx.send_message(Decision(self._layout.towards(self.id, node_run.stage)))
        elif (result := node_run.stop()).stop_reason == "needs_input":
            await ctx.request_info(Question(result.text, result.model_dump(mode="json")), Answer)
        else:
            await ctx.yield_output(
                _response(result) if ctx.get_state("redraft_as_agent") else result
            )
        self._save(node_run, ctx)


async def _perform_all(node_run: NodeRun, steps: Sequence[Step], emit: Emit) -> list[str]:
    records: dict[str, str] = {}

    async def one(step: Step) -> None:
        records[step.id] = await node_run.perform(step, emit)

    await for_each(steps, one, at_once=len(steps))
    return [records[step.id] for step in steps]


def _brief(request: _Request) -> str:
    if isinstance(request, list):
        return "\n\n".join(each.text for each in request if each.role in ("system", "user"))
    return request if isinstance(request, str) else request.text


def _response(result: Result) -> AgentResponse:
    """An agent would show a `Result` as its repr. The message says whether its text passed."""
    about = {"redraft": result.model_dump(mode="json")}
    return AgentResponse(
        messages=Message(
            "assistant", [Content.from_text(result.text, additional_properties=about)]
        ),
        usage_details={
            "input_token_count": result.usage.input_tokens,
            "output_token_count": result.usage.output_tokens,
        },
    )


def _native(event: StreamEvent) -> AgentResponseUpdate | StreamEvent:
    if not isinstance(event, Token):
        return event
    contents = [Content.from_text(event.text)]
    return AgentResponseUpdate(
        contents=contents, role="assistant", author_name=event.role, message_id=event.step
    )
