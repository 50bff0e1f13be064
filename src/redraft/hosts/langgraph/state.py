"""The graph's state. The run is its events; every other field is a view of them."""

from operator import add
from typing import Annotated, Any

from langgraph.types import Overwrite
from typing_extensions import TypedDict

from redraft.hosts.shared import progress
from redraft.hosts.shared.node_run import NodeRun
from redraft.hosts.shared.progress import Critique


class Input(TypedDict):
    topic: str


class _Latest(TypedDict, total=False):
    topic: str
    current_draft: str
    initial_draft: str
    critique: Critique | None
    score: int | float | None
    prev_score: int | float | None
    best_draft: str
    best_score: int | float | None
    reflection_round: int  # revisions so far
    final_article: str
    summary: str
    passed: bool
    result: dict[str, Any] | None  # a `Result`, as JSON


class WritingState(_Latest, total=False):
    """What the graph returns. A graph that holds it as a node can extend this.

    It has no reducers: they would add each run's whole history to that of the run before.
    """

    revision_history: list[str]
    critique_history: list[Critique]


class RunState(_Latest, total=False):
    revision_history: Annotated[list[str], add]
    critique_history: Annotated[list[Critique], add]
    redraft_run: str
    redraft_events: Annotated[list[str], add]


_TEXTS = ("current_draft", "initial_draft", "best_draft", "final_article", "summary")
_BLANK: dict[str, Any] = {
    **dict.fromkeys(_TEXTS, ""),
    **dict.fromkeys(("critique", "score", "prev_score", "best_score", "result")),
    "reflection_round": 0,
    "passed": False,
}
_APPENDED = ("revision_history", "critique_history", "redraft_events")


def update(node_run: NodeRun) -> dict[str, Any]:
    """What a node's turn changed."""
    changes = _drafted(node_run) | _judged(node_run) | {"redraft_events": node_run.added}
    if node_run.state.stopped:
        result = node_run.result()
        changes |= {"final_article": result.text, "summary": result.summary}
        changes |= {"passed": result.passed, "result": result.model_dump(mode="json")}
    return changes


def opening_update(node_run: NodeRun, earlier: RunState) -> dict[str, Any]:
    """The first node's, which also clears what an earlier topic left on the thread."""
    changes = _BLANK | update(node_run) | {"redraft_run": node_run.run_id}
    stale = (name for name in _APPENDED if earlier.get(name))
    return changes | {name: Overwrite(changes.get(name, [])) for name in stale}


def _drafted(node_run: NodeRun) -> dict[str, Any]:
    before, after = progress.drafts(node_run.before), progress.drafts(node_run.state)
    if after == before:
        return {}
    changes: dict[str, Any] = {
        "current_draft": after[-1],
        "revision_history": after[len(before) :],
        "reflection_round": node_run.state.revisions(),
    }
    return changes if before else changes | {"initial_draft": after[0]}


def _judged(node_run: NodeRun) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if judged := progress.newly_judged(node_run.before, node_run.state):
        critiques = [critique for _, critique in judged]
        scores = [None, None, *(r.review.score for r in node_run.state.rounds if r.review)]
        changes |= {"critique": critiques[-1], "critique_history": critiques}
        changes |= {"score": scores[-1], "prev_score": scores[-2]}
    if (best := node_run.state.best_round) and (
        judged or node_run.state.best != node_run.before.best
    ):
        changes |= {"best_draft": best.text, "best_score": best.review and best.review.score}
    return changes
