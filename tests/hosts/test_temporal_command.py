"""`--temporal` and `redraft worker`, as processes that are killed."""

import json
import signal
import threading
from contextlib import contextmanager

import pytest
from support import temporal as support
from support.chat_server import KeepAlive
from support.command import redraft as command
from support.command import started, wait_until
from support.fake_server import score
from support.temporal import free_port, new_queue

import redraft
from redraft.api.history import resuming

temporal = support.temporal  # the fixture

BRIEF, TEXT = "Describe tea.", "Tea is old."


@pytest.fixture
def queue(temporal, monkeypatch):
    monkeypatch.setenv("REDRAFT_TASK_QUEUE", name := new_queue())
    return name


@contextmanager
def running(*arguments):
    with started(*arguments) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_run_outlives_its_client_and_its_worker(temporal, queue, fake_server, monkeypatch):
    cast, address = fake_server(writer=[TEXT], critic=[KeepAlive(), score(9)]), temporal.address
    with monkeypatch.context() as only_the_worker:
        only_the_worker.setenv("OPENAI_API_KEY", "sk-of-the-worker")
        doomed = started("worker", "--temporal", address, "--base-url", cast.url)
    flags = ("--model=openai:writer", "--critic-model=openai:critic", "--recipe=reflective")
    with doomed:
        try:
            assert any("Working on" in line for line in doomed.stderr)
            with running("write", BRIEF, "--temporal", address, "--run-id=orphan", *flags):
                wait_until(lambda: "critic" in cast.roles)
        finally:
            doomed.kill()
    assert cast.headers[0]["authorization"] == "Bearer sk-of-the-worker"
    with temporal.worker(queue=queue, base_url=cast.url):
        wait_until(lambda: len(cast.requests) == 3)
        done = command("resume", "orphan", "--json")
    assert (done.returncode, json.loads(done.stdout)["text"]) == (0, TEXT)
    assert cast.roles == ["writer", "critic", "critic"], "only the call in flight is repeated"


def test_resume_attaches_to_a_run_at_work(temporal, queue, fake_server):
    answered = threading.Event()
    cast = fake_server(writer=lambda _: answered.wait(300) and TEXT)
    with temporal.worker(queue=queue) as runner:
        with running("write", BRIEF, "--temporal", temporal.address, "--run-id=busy", *cast.flags):
            wait_until(lambda: cast.requests)
        for event in resuming("busy", runner=runner):
            if event.kind == "calling":
                answered.set()
    assert (event.result.text, len(cast.requests)) == (TEXT, 1)


def test_ctrl_c_stops_the_run_and_delete_ends_one_that_waits(temporal, queue, fake_server):
    cast = fake_server(writer=[KeepAlive(), TEXT])
    flags = ("--temporal", temporal.address, "--run-id=stopped", "--review", *cast.flags)
    with temporal.worker(queue=queue) as runner:
        with running("write", BRIEF, *flags) as client:
            wait_until(lambda: cast.requests)
            client.send_signal(signal.SIGINT)
            printed, told = client.communicate(timeout=300)
        assert (client.returncode, printed) == (130, "")
        assert "redraft resume stopped" in told
        assert redraft.resume("stopped", runner=runner).stop_reason == "needs_input"
    assert command("delete", "stopped").returncode == 0
    assert temporal.status("stopped") == "TERMINATED"


def test_a_worker_says_what_keeps_it_from_starting(temporal):
    done = command("worker", "--temporal", f"127.0.0.1:{free_port()}")
    assert (done.returncode, done.stdout) == (3, "")
    assert "could not be reached" in done.stderr
