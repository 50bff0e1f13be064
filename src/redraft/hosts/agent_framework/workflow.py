"""An executor for each of a recipe's stages, and a switch wherever its routes part."""

from collections.abc import Callable
from typing import Unpack

from agent_framework import Case, CheckpointStorage, Default, Workflow, WorkflowBuilder

from redraft.api.options import Options
from redraft.hosts.agent_framework import executors
from redraft.hosts.agent_framework.chat_clients import adapt
from redraft.hosts.agent_framework.messages import Decision
from redraft.hosts.shared.layout import Layout
from redraft.hosts.shared.node_run import Loop
from redraft.recipes import flow_of

_EXECUTORS: dict[str, type[executors.Stage]] = {
    "checklist": executors.Checklist,
    "writer": executors.Writer,
    "reviser": executors.Reviser,
    "repair": executors.Reviser,
    "checks": executors.Critic,
    "critic": executors.Critic,
    "ratchet": executors.Critic,
    "summary": executors.Summary,
    "finalize": executors.Summary,
}
# The recipe bounds the loop. The framework's default of 100 would cut a long run short.
_MOST_SUPERSTEPS = 10_000


def build_workflow(
    *,
    checkpoint_storage: CheckpointStorage | None = None,
    name: str = "redraft",
    **options: Unpack[Options],
) -> Workflow:
    """A workflow from a brief to a `Result`. The options are those of `redraft.write`.

    Storage lists checkpoints by the workflow's `name`.
    """
    loop = Loop(options, adapt)
    flow = flow_of(loop.setup.recipe)
    last = "summary" if "summary" in flow.routing else "finalize"
    layout = Layout.of(flow, last=last, review=loop.setup.review)
    stages = {stage: _EXECUTORS[stage](stage, loop, layout) for stage in layout.edges}
    builder = WorkflowBuilder(
        name=name,
        start_executor=stages[layout.first],
        output_from=[stages[layout.last]],
        checkpoint_storage=checkpoint_storage,
        max_iterations=_MOST_SUPERSTEPS,
    )
    for source, targets in layout.edges.items():
        if len(targets) == 1:
            builder.add_edge(stages[source], stages[targets[0]])
        elif targets:
            cases = [Case(_leads_to(target), stages[target]) for target in targets[:-1]]
            otherwise = Default(stages[targets[-1]])
            builder.add_switch_case_edge_group(stages[source], [*cases, otherwise])
    return builder.build()


def _leads_to(target: str) -> Callable[[Decision], bool]:
    def leads_there(decision: Decision) -> bool:
        return decision.to == target

    return leads_there
