"""Runs on Temporal's development server, from Python, with workers in this process."""

import itertools
import json
import random
import string
import time
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import temporal as support
from support.chat_server import Drop, Fail, KeepAlive
from support.fake_server import answers, between, questions, score
from support.temporal import free_port, new_queue

import redraft
from redraft.api.batch import open_batch
from redraft.hosts.temporal import TemporalRunner
from redraft.hosts.temporal import payloads as pages
from redraft.loop.events import Wrote

temporal = support.temporal  # the fixture

BRIEF = "Describe tea."
A, B = "Tea is old.", "Tea is ancient."


@pytest.fixture
def runner(temporal):
    with temporal.worker() as runner:
        yield runner


def timeless(result):
    return result.but(run_id="", usage=result.usage.but(seconds=0))


def told(events):
    """A stream's kinds, with each run of tokens as its text."""
    groups = itertools.groupby(events, key=lambda event: event.kind)
    return ["".join(e.text for e in group) if kind == "token" else kind for kind, group in groups]


def noise(size, seed=0):
    """Sentences that hardly compress."""
    chance = random.Random(seed)
    words = ("".join(chance.choices(string.ascii_lowercase, k=9)) for _ in itertools.count())
    sentences = (" ".join(itertools.islice(words, 10)).capitalize() for _ in range(size // 100))
    return ".\n\n".join(sentences) + "."


def test_a_run_streams_and_is_journalled_as_on_the_built_in_runner(runner, fake_server):
    def run(**host):
        cast = fake_server(writer=[Drop("Tea w"), A], critic=[score(5), score(9)], reviser=[B])
        return list(redraft.stream(BRIEF, recipe="reflective", **cast.options, **host))

    here, there = run(), run(runner=runner)
    assert told(there) == told(here)
    result = there[-1].result
    assert (result.text, result.passed) == (B, True)
    assert timeless(result) == timeless(here[-1].result)
    assert redraft.show(result.run_id) == result
    assert redraft.list_runs()[0].stop_reason == "passed"


def test_tokens_come_during_a_call_and_leaving_ends_it(temporal, runner, fake_server):
    cast = fake_server(writer=[KeepAlive("Tea is"), A])
    with closing(iter(redraft.stream(BRIEF, run_id="left", runner=runner, **cast.options))) as run:
        assert next(event for event in run if event.kind == "token").text == "Tea is"
    assert redraft.list_runs()[0].stop_reason == "cancelled"
    assert temporal.status("left") == "TERMINATED"
    assert cast.client_left.wait(120)
    assert redraft.resume("left", runner=runner).text == A


def test_the_workflow_waits_for_a_person_whose_answer_is_a_signal(temporal, runner, fake_server):
    cast = fake_server(writer=[A], critic=[score(9)], reviser=[B])
    options = {"recipe": "reflective", "review": True, "run_id": "asks"} | cast.options
    assert redraft.write(BRIEF, runner=runner, **options).stop_reason == "needs_input"
    assert temporal.status("asks") == "RUNNING"
    with pytest.raises(redraft.InputError, match=f"--temporal {temporal.address}"):
        redraft.resume("asks", accept=True)
    assert redraft.resume("asks", runner=runner).stop_reason == "needs_input"
    assert redraft.resume("asks", feedback="Older.", runner=runner).text == B
    assert redraft.resume("asks", accept=True, runner=runner).stop_reason == "accepted"
    assert temporal.history("asks").to_json().count("EXECUTION_SIGNALED") == 2
    assert temporal.status("asks") == "COMPLETED"
    assert redraft.resume("asks").stop_reason == "accepted", "a finished run needs no Temporal"


def test_an_answer_counts_after_the_workflow_has_closed(runner, fake_server):
    cast = fake_server(writer=[A])
    redraft.write(BRIEF, review=True, run_id="late", runner=runner, **cast.options)
    runner.terminate("late")
    assert redraft.resume("late", text=B, runner=runner).text == B


def test_a_failed_model_leaves_a_run_to_resume_or_fork(runner, fake_server):
    cast = fake_server(writer=[A], critic=[Fail(401), score(9)], reviser=[B])
    with pytest.raises(redraft.ModelError, match="denied access") as caught:
        redraft.write(BRIEF, recipe="reflective", runner=runner, **cast.options)
    run_id = caught.value.result.run_id
    assert redraft.resume(run_id, runner=runner).passed
    assert cast.roles == ["writer", "critic", "critic"]
    assert redraft.fork(run_id, feedback="Older.", runner=runner).text == B


def test_another_machine_can_take_a_run_up_but_not_its_id(
    runner, fake_server, monkeypatch, tmp_path
):
    cast = fake_server(writer=[A])
    options = {"review": True, "run_id": "shared", "runner": runner} | cast.options
    redraft.write(BRIEF, **options)
    with pytest.raises(redraft.InputError, match="exists"):
        redraft.write(BRIEF, **options)
    monkeypatch.setenv("REDRAFT_HOME", str(tmp_path))
    with pytest.raises(redraft.InputError, match="Another run 'shared' is at work"):
        redraft.write("Describe coffee.", **options)
    assert redraft.list_runs() == []
    assert redraft.resume("shared", accept=True, runner=runner).text == A
    assert len(cast.requests) == 1


def test_a_deleted_run_s_id_can_be_used_again(runner, fake_server):
    cast = fake_server(writer=[A, B])
    redraft.write(BRIEF, run_id="again", runner=runner, **cast.options)
    redraft.delete("again")
    assert redraft.write(BRIEF, run_id="again", runner=runner, **cast.options).text == B


def test_a_repeated_batch_finishes_only_what_is_missing(runner, fake_server, tmp_path):
    down = {"coffee"}
    cast = fake_server(writer=lambda prompt: Fail(401) if any(w in prompt for w in down) else A)
    table, out = tmp_path / "in.csv", tmp_path / "out.jsonl"
    table.write_text("brief\nDescribe tea.\nDescribe coffee.\nDescribe milk.\n")

    def texts():
        with open_batch(table, out, None, 3, runner=runner, **cast.options) as batch:
            list(batch)
        return [json.loads(line)["text"] for line in out.read_text().splitlines()]

    assert texts() == [A, "", A]
    down.clear()
    assert (texts(), len(cast.requests)) == ([A, A, A], 4)


def test_a_stopped_worker_s_call_goes_to_another(temporal, fake_server):
    cast, queue = fake_server(writer=[A], critic=[KeepAlive("{"), score(9)]), new_queue()
    stream = redraft.stream(
        BRIEF, recipe="reflective", runner=temporal.runner(queue), **cast.options
    )
    with temporal.worker(queue=queue):
        events = iter(stream)
        next(event for event in events if event.kind == "token" and event.role == "critic")
    with temporal.worker(queue=queue):
        rest = list(events)
    assert (rest[0].kind, rest[-1].result.passed) == ("reset", True)
    assert cast.roles == ["writer", "critic", "critic"]


def test_a_step_that_an_earlier_release_ordered_is_planned_anew(runner, fake_server):
    def as_before(orders):
        monkeypatch.undo()
        return orders.model_dump_json().replace('"kind":"write"', '"kind":"scribble"')

    cast, monkeypatch = fake_server(writer=[A]), pytest.MonkeyPatch()
    monkeypatch.setattr(pages.StepBatch, "packed", as_before)
    assert redraft.write(BRIEF, runner=runner, **cast.options).text == A
    assert len(cast.requests) == 1


def test_a_worker_s_own_fault_is_not_paid_for_again(temporal):
    model = redraft.ScriptedModel([KeyError("sk-secret"), A])
    options = {"model": model, "critic_model": "none"}
    with temporal.worker(model) as runner:
        with pytest.raises(redraft.ModelError, match=r"fault \(KeyError\)"):
            redraft.write(BRIEF, run_id="fault", runner=runner, **options)
        assert len(model.requests) == 1
        assert "sk-secret" not in str(temporal.history("fault").events)
        assert redraft.resume("fault", runner=runner, **options).text == A


@pytest.mark.parametrize("whose", ["operator", "client"])
def test_a_rate_limit_holds_across_workers(temporal, fake_server, tmp_path, whose):
    rows, per_second, times, queue = 12, 2, [], new_queue()
    cast = fake_server(writer=lambda _: times.append(time.monotonic()) or A)
    limit = {"rate_limit": 60 * per_second}
    operators, asked = (limit, {}) if whose == "operator" else ({}, limit)
    table = tmp_path / "in.csv"
    table.write_text("brief\n" + "Describe tea.\n" * rows)
    with (
        temporal.worker(queue=queue, concurrency=2, **operators),
        temporal.worker(queue=queue, concurrency=2, **operators),
        temporal.worker(queue=queue, concurrency=2, **operators) as runner,
    ):
        options = cast.options | asked | {"runner": runner}
        with open_batch(table, tmp_path / "out.csv", None, rows, **options) as batch:
            began = time.monotonic()
            assert {row.stop_reason for row in batch} == {"unverified"}
    # A second's worth may go at once. A slow machine only makes calls later.
    assert all(at - began >= (n + 1) / per_second - 1.5 for n, at in enumerate(times)), times


def test_a_long_text_outlives_many_histories(temporal, runner, fake_server):
    def critic(prompt):
        if "<draft>" not in prompt:
            return questions(("polite", "Is it polite?"))
        return answers(
            ("Shut up.", "Be kind.") if "Shut up." in between("draft", prompt) else "yes"
        )

    text = f"{noise(40_000)}\n\nShut up."
    cast = fake_server(writer=["unused"], reviser=["Please listen."], critic=critic)
    options = {"run_id": "long", "context_tokens": 4000, "runner": runner} | cast.options
    result = redraft.improve(text, brief="Keep it polite.", **options)
    assert (result.passed, result.text) == (True, text.replace("Shut up.", "Please listen."))
    assert result.usage.calls == len(cast.requests)
    first = temporal.history("long").events[0].workflow_execution_started_event_attributes
    assert first.continued_execution_run_id


def test_a_run_that_outgrows_the_limit_keeps_its_drafts(runner, fake_server, monkeypatch):
    monkeypatch.setattr(pages, "MOST_IN_A_PAGE", 15_000)
    cast = fake_server(writer=[A], critic=[score(5)], reviser=[noise(30_000)])
    with pytest.raises(redraft.InputError, match=r"outgrown .* `redraft fork`") as caught:
        redraft.write(BRIEF, recipe="reflective", runner=runner, **cast.options)
    assert redraft.fork(caught.value.result.run_id, max_revisions=0).text == A


@pytest.mark.parametrize("dense", [True, False])
def test_a_task_over_the_limit_is_refused_before_any_call(runner, fake_server, dense):
    cast, source = fake_server(writer=[A]), noise(1_700_000) if dense else "Tea. " * 900_000
    with pytest.raises(redraft.InputError, match="over the limit for Temporal: 1,100 kB"):
        sources = redraft.Source(name="notes", text=source)
        redraft.write(BRIEF, sources=sources, runner=runner, **cast.options)
    assert (cast.requests, redraft.list_runs()) == ([], [])


def test_a_long_source_is_stored_once(temporal, runner, fake_server):
    cast = fake_server(writer=[A], critic=[score(5), score(9)], reviser=[B])
    source = redraft.Source(name="notes", text=f"Tea came from Yunnan.\n\n{noise(900_000)}")
    options = {"run_id": "sourced", "recipe": "reflective", "runner": runner} | cast.options
    assert redraft.write(BRIEF, sources=source, **options).text == B
    assert all("Tea came from Yunnan." in cast.prompts(role)[0] for role in ("writer", "reviser"))
    sizes = sorted(event.ByteSize() for event in temporal.history("sourced").events)
    assert sum(sizes[:-1]) < sizes[-1] / 4


@settings(max_examples=25)
@given(st.text(), st.integers(1, 3000))
def test_a_page_is_read_as_it_was_packed(text, repeats):
    page = pages.Page(events={3: Wrote(piece=0, text=text * repeats)})
    assert pages.Page.read(page.packed()) == page
    assert len(page.packed()) < 17_000


def test_an_unreachable_server_is_named(temporal):
    address = f"127.0.0.1:{free_port()}"
    with pytest.raises(redraft.ModelError, match=f"Temporal at {address} could not be reached"):
        redraft.write(BRIEF, runner=TemporalRunner(address))


def test_a_queue_without_workers_is_named(temporal):
    runner = TemporalRunner(temporal.address, task_queue="nobody", patience=3)
    with pytest.raises(redraft.ModelError, match=r"No worker .* 'nobody' .*redraft worker"):
        redraft.write(BRIEF, runner=runner)
    assert redraft.list_runs() == []


def test_the_namespace_is_temporal_s_own_setting(temporal, monkeypatch):
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "elsewhere")
    with pytest.raises(redraft.ModelError, match=r"elsewhere.*TEMPORAL_NAMESPACE"):
        redraft.write(BRIEF, runner=temporal.runner("any"))


@pytest.mark.parametrize("address", ["", "http://localhost:7233", "me:hunter2@localhost:7233"])
def test_a_malformed_address_is_refused_and_not_quoted(address):
    with pytest.raises(redraft.InputError, match="a host and a port") as caught:
        TemporalRunner(address)
    assert "hunter2" not in str(caught.value)
