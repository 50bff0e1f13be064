"""`redraft serve` as a process."""

import re
import signal
import socket
from contextlib import contextmanager

from support.chat_server import KeepAlive
from support.command import redraft, started, wait_until
from support.fake_server import score
from support.serving import Client, until


@contextmanager
def process_serving(*flags):
    with started("serve", "--port=0", *flags) as process:
        try:
            said = process.stderr.readline()
            with Client(re.search(r"http://\S+", said)[0], "open-sesame") as client:
                yield process, client
        finally:
            process.kill()


def test_runs_go_on_after_a_kill_and_after_ctrl_c_and_repeat_no_finished_call(
    fake_server, monkeypatch
):
    monkeypatch.setenv("REDRAFT_TOKEN", "open-sesame")
    models = fake_server(writer=["Tea is old."], critic=[KeepAlive("{"), KeepAlive("{"), score(9)])
    flags = (*models.flags, "--recipe=reflective", "--max-runs=1")
    with process_serving(*flags) as (process, server):
        assert server.get("/api/runs", headers={"Authorization": ""}).status_code == 401
        ids = [server.start()["run_id"] for _ in range(2)]
        wait_until(lambda: "critic" in models.roles)
    with process_serving(*flags) as (process, server):
        stream = server.events(ids[0])
        until(stream, "token")
        process.send_signal(signal.SIGINT)
        assert "finished" not in [event.kind for event in stream]
        assert (process.wait(120), process.stderr.read()) == (130, "")
    with process_serving(*flags) as (process, server):
        assert [server.ended(run_id)["passed"] for run_id in ids] == [True, True]
    assert models.roles == ["writer", "critic", "critic", "critic", "writer", "critic"]


def test_a_busy_port_is_told_plainly(fake_server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = redraft("serve", "--port", taken.getsockname()[1], *fake_server(writer=[""]).flags)
    assert done.returncode == 2 and "is in use" in done.stderr


def test_an_open_address_is_refused_without_a_token(fake_server):
    done = redraft(
        "serve", "--host=0.0.0.0", *fake_server(writer=[""]).flags, env={"REDRAFT_TOKEN": ""}
    )
    assert done.returncode == 2 and "REDRAFT_TOKEN" in done.stderr
