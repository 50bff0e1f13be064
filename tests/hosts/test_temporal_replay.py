"""A history that an earlier release recorded must go on replaying, or an upgrade strands runs.

Never record `temporal-1.json` again: when the workflow changes, add a file beside it.
"""

import asyncio
import json
from pathlib import Path

import pytest
from temporalio import workflow
from temporalio.client import WorkflowHistory
from temporalio.worker import Replayer

from redraft.hosts.temporal.payloads import events_of
from redraft.hosts.temporal.workflows import WORKFLOWS, RunInput, RunWorkflow
from redraft.loop import flow, report
from redraft.loop.state import fold

RECORDED = sorted((Path(__file__).parents[1] / "fixtures").glob("temporal-*.json"))


@pytest.fixture(params=RECORDED, ids=lambda path: path.stem)
def recorded(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


def histories(recorded):
    return [WorkflowHistory.from_json("recorded", each) for each in recorded["executions"]]


def replay(recorded, workflows):
    async def each():
        for history in histories(recorded):
            yield history

    asyncio.run(Replayer(workflows=workflows).replay_workflows(each()))


def test_the_recordings_take_every_path_of_the_workflow():
    text = "".join(path.read_text(encoding="utf-8") for path in RECORDED)
    for kind in ("CONTINUED_AS_NEW", "SIGNALED", "TIMER_STARTED", "EXECUTION_COMPLETED"):
        assert kind in text


def test_it_replays_whatever_the_routing_rules_have_become(recorded, monkeypatch):
    monkeypatch.setattr(flow, "FLOWS", {})
    replay(recorded, WORKFLOWS)


@workflow.defn(name="redraft.run", sandboxed=False)
class Changed(RunWorkflow):
    @workflow.run
    async def run(self, given: RunInput) -> None:
        await workflow.sleep(1)
        await super().run(given)


def test_a_changed_workflow_would_be_caught(recorded):
    with pytest.raises(workflow.NondeterminismError):
        replay(recorded, [Changed])


def test_its_events_still_give_its_result(recorded):
    pages = []
    for entry in histories(recorded)[-1].events:
        marked = entry.marker_recorded_event_attributes.details
        for payload in (
            *entry.workflow_execution_started_event_attributes.input.payloads,
            *entry.activity_task_completed_event_attributes.result.payloads,
            *(marked["result"].payloads if "result" in marked else ()),
        ):
            value = json.loads(payload.data)
            pages.append(value if isinstance(value, str) else value["page"])
    result = report.result("recorded", fold(events_of(pages).values()))
    found = {"text": result.text, "stop_reason": result.stop_reason, "calls": result.usage.calls}
    assert found == recorded["result"]
