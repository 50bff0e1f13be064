"""A user's workflow around Redraft's. A checkpoint names `Publish` by this module."""

from agent_framework import Executor, WorkflowBuilder, WorkflowContext, WorkflowExecutor, handler

import redraft


class Publish(Executor):
    @handler
    async def publish(self, result: redraft.Result, ctx: WorkflowContext[None, str]) -> None:
        await ctx.yield_output(result.model_dump_json())


def outer_workflow(inner):
    write, publish = WorkflowExecutor(inner, id="write"), Publish("publish")
    builder = WorkflowBuilder(name="outer", start_executor=write, output_from=[publish])
    return builder.add_edge(write, publish).build()
