"""A run that a release left in a framework's checkpoints must go on after an upgrade.

Never record `langgraph-1.sqlite3` or `agent-framework-1/` again: add a fixture beside them.
Of each Agent Framework run, only the checkpoint to go on from is kept.
"""

import asyncio
import base64
import io
import json
import pickle
import pkgutil
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from agent_framework import FileCheckpointStorage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from released.outer import outer_workflow

from redraft import Result, ScriptedModel
from redraft.hosts.agent_framework import Answer, build_workflow
from redraft.hosts.langgraph import build_graph

FIXTURES = Path(__file__).parents[1] / "fixtures"
FIRST = (
    "Tea is a drink made from leaves. It is dull.\n\n"
    "People brew it in pots and share it with friends.\n\n"
    "It grows on green hills in many lands. Its fans are fools."
)
EDITS = {"It is dull.": "It is soothing.", "Its fans are fools.": "Its fans are wise."}
MENDED = re.sub("|".join(EDITS), lambda found: EDITS[found[0]], FIRST)
GENTLE, WARM = "Tea is a gentle drink.", "Tea is a warm and gentle drink."
OLD, ANCIENT = "Tea is old.", "Tea is ancient."
YES = {name: {"quote": "", "answer": "yes", "fix": ""} for name in ("q1", "q2")}


def mending(request):
    """Edits are asked for at once, in any order. Each names the one passage that it is about."""
    if request.role == "critic":
        return YES
    return EDITS[max(EDITS, key=request.messages[-1].content.count)]


# By run: its options, its script, its drafts, the calls still owed and the calls in all.
INTERRUPTED = {
    "edit-pending": ({}, mending, [FIRST, MENDED], 3, 6),
    "edit-under-way": ({}, mending, [FIRST, MENDED], 2, 6),
    "reflective": ({"recipe": "reflective"}, [{"score": 9}], [OLD, ANCIENT], 1, 4),
    "writer-critic": (
        {"recipe": "writer-critic", "min_revisions": 0},
        [ANCIENT, {"approved": True, "feedback": ""}, ANCIENT],
        [OLD, ANCIENT],
        3,
        5,
    ),
}
CLASSES = {
    "redraft.checks.algebra": {"Finding"},
    "redraft.hosts.agent_framework.messages": {"Answer", "Decision", "Draft", "Question"},
    "redraft.loop.result": {"Draft", "Requirement", "Result", "Spent"},
    "redraft.text.spans": {"Span"},
}


@pytest.fixture
def langgraph(tmp_path):
    """Takes a thread on with some answers, and gives its result."""
    copy = shutil.copy(FIXTURES / "langgraph-1.sqlite3", tmp_path)

    def go_on(run, answers=(), **options):
        with SqliteSaver.from_conn_string(str(copy)) as saver:
            graph = build_graph(checkpointer=saver, **options)
            for given in [Command(resume=answer) for answer in answers] or [None]:
                state = graph.invoke(given, {"configurable": {"thread_id": run}})
        result = Result.model_validate(state["result"])
        assert state["final_article"] == result.text
        assert state["revision_history"] == [draft.text for draft in result.drafts]
        return result

    return go_on


@pytest.fixture
def agent_framework(tmp_path):
    """Takes a checkpoint on with some answers, and gives the workflow's output."""

    async def go_on(run, answers=(), around=lambda workflow: workflow, **options):
        folder = shutil.copytree(FIXTURES / "agent-framework-1" / run, tmp_path / run)
        storage = FileCheckpointStorage(folder)
        for answer in answers or [None]:
            workflow = around(build_workflow(**options))
            last = await storage.get_latest(workflow_name=workflow.name)
            responses = answer and dict.fromkeys(last.pending_request_info_events, Answer(**answer))
            ran = await workflow.run(
                checkpoint_id=last.checkpoint_id, checkpoint_storage=storage, responses=responses
            )
        (output,) = ran.get_outputs()
        return output

    return lambda *arguments, **options: asyncio.run(go_on(*arguments, **options))


@pytest.mark.parametrize(
    ("host", "run"),
    [
        *(("langgraph", run) for run in INTERRUPTED),
        # Agent Framework saves between executors, so there an edit is never half done.
        *(("agent_framework", run) for run in INTERRUPTED if run != "edit-under-way"),
    ],
)
def test_an_interrupted_run_ends_without_paying_again(host, run, request):
    options, script, drafts, owed, calls = INTERRUPTED[run]
    model = ScriptedModel(script)
    result = request.getfixturevalue(host)(run, model=model, **options)
    assert (result.run_id, result.text, result.stop_reason) == (run, drafts[-1], "passed")
    assert [draft.text for draft in result.drafts] == drafts
    assert (len(model.requests), result.usage.calls) == (owed, calls)


@pytest.mark.parametrize("host", ["langgraph", "agent_framework"])
@pytest.mark.parametrize(
    ("answers", "script", "text"),
    [([], [], GENTLE), ([{"text": WARM}], [YES], WARM)],
    ids=["accepted", "edited"],
)
def test_a_waiting_run_hears_its_person(host, answers, script, text, request):
    go_on, model = request.getfixturevalue(host), ScriptedModel(script)
    result = go_on("waiting", [*answers, {"accept": True}], model=model, review=True)
    assert (result.text, result.stop_reason, result.passed) == (text, "accepted", True)
    assert result.usage.calls == 3 + len(script)


def test_an_answer_that_was_saved_is_heard(agent_framework):
    result = agent_framework("answered", model=ScriptedModel([]), review=True)
    assert (result.text, result.stop_reason) == (GENTLE, "accepted")


def test_a_result_on_its_way_through_an_outer_workflow_arrives_whole(agent_framework):
    options = {"recipe": "reflective", "model": ScriptedModel([])}
    published = agent_framework("nested", around=outer_workflow, **options)
    result = Result.model_validate_json(published)
    assert (result.text, result.passed, result.usage.calls) == (ANCIENT, True, 4)
    assert [requirement.met for requirement in result.requirements] == [True, True]
    assert "old" in [finding.quote for finding in result.drafts[0].findings]


def classes_named(text):
    """Those in a checkpoint's pickles, as (module, name), and those that it names in words."""
    named = set(re.findall(r'"(redraft\.[\w.]+)[:.](\w+)"', text))

    class Noting(pickle.Unpickler):
        def find_class(self, module, name):
            named.add((module, name))
            return super().find_class(module, name)

    def unpickle(fields):
        if "__pickled__" in fields:
            Noting(io.BytesIO(base64.b64decode(fields["__pickled__"]))).load()

    json.loads(text, object_hook=unpickle)
    return named


def test_every_class_that_agent_framework_names_is_still_in_its_module():
    ours = {}
    for path in (FIXTURES / "agent-framework-1").glob("*/*.json"):
        for module, name in classes_named(path.read_text(encoding="utf-8")):
            if module.startswith("redraft."):
                # An alias is not enough: the framework compares the class's own module.
                kind = pkgutil.resolve_name(f"{module}:{name}")
                assert (kind.__module__, kind.__qualname__) == (module, name)
                ours.setdefault(module, set()).add(name)
    assert ours == CLASSES


def test_langgraph_names_no_class_of_ours(tmp_path):
    with closing(sqlite3.connect(shutil.copy(FIXTURES / "langgraph-1.sqlite3", tmp_path))) as db:
        stored = db.execute(
            "SELECT type, checkpoint FROM checkpoints UNION ALL SELECT type, value FROM writes"
        ).fetchall()
    assert {kind for kind, _ in stored} - {"null"} == {"msgpack"}
    assert not [value for _, value in stored if b"redraft." in value]
