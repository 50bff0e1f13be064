"""A node for each of a recipe's stages, and an edge for each of its routes."""

from dataclasses import replace
from typing import Any, Unpack

from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer, interrupt
from pydantic import StrictBool, ValidationError

from redraft.api.options import Options
from redraft.errors import InputError
from redraft.files.settings import invalid
from redraft.frozen import Frozen
from redraft.hosts.langgraph.chat_models import adapt
from redraft.hosts.langgraph.state import Input, RunState, WritingState, opening_update, update
from redraft.hosts.langgraph.tasks import Tasks
from redraft.hosts.shared.layout import Layout
from redraft.hosts.shared.node_run import Loop, NodeRun
from redraft.recipes import flow_of


class Answer(Frozen):
    """What a person says to a run that waits: one of these."""

    accept: StrictBool = False
    feedback: str | None = None
    text: str | None = None


def build_graph(
    *, checkpointer: Checkpointer = None, **options: Unpack[Options]
) -> CompiledStateGraph[RunState, None, Input, WritingState]:
    """A graph that takes `{"topic": brief}`. The options are those of `redraft.write`."""
    nodes = _Nodes(Loop(options, adapt))
    layout = nodes.layout
    graph = StateGraph(RunState, input_schema=Input, output_schema=WritingState)
    graph.add_edge(START, layout.first)
    for name, targets in layout.edges.items():
        if name == layout.last:
            graph.add_node(name, nodes.finalize)
            targets = (*targets, END)
        else:
            graph.add_node(name, nodes.stage(name))
        if len(targets) == 1:
            graph.add_edge(name, targets[0])
        else:
            graph.add_conditional_edges(name, nodes.router(name), list(targets))
    return graph.compile(checkpointer, name="redraft")


class _Nodes:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        layout = Layout.of(flow_of(loop.setup.recipe), last="finalize", review=loop.setup.review)
        # The first node starts a new run, so it must be one that no run comes back to.
        if any(layout.first in targets for targets in layout.edges.values()):
            layout = replace(layout, first="brief", edges={"brief": (layout.first,)} | layout.edges)
        self.layout = layout

    def stage(self, name: str) -> Runnable[RunState, dict[str, Any]]:
        def work(state: RunState) -> dict[str, Any]:
            node_run = self._turn(name, state)
            if node_run.stage == name:
                Tasks(node_run, name).do()
            return self._update(name, node_run, state)

        async def awork(state: RunState) -> dict[str, Any]:
            node_run = self._turn(name, state)
            if node_run.stage == name:
                await Tasks(node_run, name).ado()
            return self._update(name, node_run, state)

        return RunnableLambda(work, awork, name=f"redraft_{name}")

    def finalize(self, state: RunState) -> dict[str, Any]:
        node_run = self._take_up(state)
        if node_run.stop().stop_reason == "needs_input":
            _ask_a_person(node_run)
            if not node_run.stage:
                node_run.stop()
        return update(node_run)

    def router(self, name: str) -> Runnable[RunState, str]:
        def route(state: RunState) -> str:
            node_run = self._take_up(state)
            return END if node_run.state.stopped else self.layout.towards(name, node_run.stage)

        return RunnableLambda(route)

    def _turn(self, name: str, state: RunState) -> NodeRun:
        if name != self.layout.first:
            return self._take_up(state)
        if "topic" not in state:
            raise InputError('The graph was given no topic. Pass the brief as {"topic": ...}.')
        return self._loop.begin(state["topic"])

    def _take_up(self, state: RunState) -> NodeRun:
        return self._loop.take_up(state["redraft_run"], state["redraft_events"])

    def _update(self, name: str, node_run: NodeRun, state: RunState) -> dict[str, Any]:
        return opening_update(node_run, state) if name == self.layout.first else update(node_run)


def _ask_a_person(node_run: NodeRun) -> None:
    """LangGraph keeps every answer, so raising at a bad one would leave the thread stuck on it."""
    result = node_run.result()
    question = {"text": result.text, "result": result.model_dump(mode="json"), "problem": ""}
    while True:
        try:
            answer = _read(interrupt(question, response_schema=Answer.model_json_schema()))
            node_run.hear(answer.feedback, answer.text, answer.accept)
        except InputError as error:
            question = question | {"problem": str(error)}
        else:
            return


def _read(said: object) -> Answer:
    if not (isinstance(said, dict) and said.keys() <= Answer.model_fields.keys()):
        raise InputError('Answer with {"accept": True}, {"feedback": ...} or {"text": ...}.')
    try:
        return Answer.model_validate(said)
    except ValidationError as error:
        raise invalid(error) from None
