"""Temporal's development server on loopback, and workers in this process.

from support.temporal import temporal  # a fixture; the server is started once for a process

def test_something(temporal, fake_server):
    cast = fake_server(writer=["Tea is old."])
    with temporal.worker() as runner:
        redraft.write("Describe tea.", runner=runner, **cast.options)

A `ScriptedModel` goes to both sides: `temporal.worker(model)`, and `model=model`.
"""

import asyncio
import atexit
import os
import secrets
import socket
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from functools import cache

import pytest
from support.command import wait_until
from support.programs import program

from redraft.api.allowlist import Allowlist
from redraft.api.running import watched
from redraft.hosts.temporal import TemporalRunner
from redraft.hosts.temporal.connection import Connection
from redraft.hosts.temporal.worker import WorkerSettings, working
from redraft.recipes import VERIFIED

PATIENCE = 120
_SETTINGS = (
    "frontend.enableServerVersionCheck=false",  # it would ask temporal.io for the latest version
    "limit.historySize.suggestContinueAsNew=300000",  # so that a short text needs a second history
)


class Temporal:
    def __init__(self, address, pid):
        self.address, self.pid = address, pid

    def runner(self, queue):
        return TemporalRunner(self.address, task_queue=queue, patience=PATIENCE)

    @contextmanager
    def worker(self, *models, queue=None, base_url=None, other_urls=(), checks=(), **limits):
        """A worker on a thread, and a runner for its queue, which is new unless it is named."""
        queue = queue or new_queue()
        allowlist = Allowlist(
            "worker",
            models={model.name: model for model in models},
            recipes={"own": VERIFIED.recipe.but(checks=checks)},
            base_urls=(base_url, *other_urls),
        )
        settings = WorkerSettings("openai:writer", allowlist, **limits)

        async def work(put):
            async with working(Connection(self.address, queue, PATIENCE), settings, grace=0):
                put("started")
                await asyncio.Future()

        with closing(watched(work)) as thread:
            next(thread)
            yield self.runner(queue)

    def ask(self, question):
        """The result of `await question(client)`."""

        async def asking():
            return await question(await Connection(self.address, None, PATIENCE).client())

        return asyncio.run(asking())

    def history(self, run_id):
        return self.ask(lambda client: client.get_workflow_handle(run_id).fetch_history())

    def status(self, run_id):
        return self.ask(lambda client: client.get_workflow_handle(run_id).describe()).status.name


def new_queue():
    return f"queue-{secrets.token_hex(4)}"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def development_server(*settings):
    port = free_port()
    command = [program("temporal"), "server", "start-dev", "--headless", "--ip=127.0.0.1"]
    command += [f"--port={port}", *(f"--dynamic-config-value={s}" for s in _SETTINGS + settings)]
    env = os.environ | {"TEMPORAL_VERSION_CHECK_DISABLED": "1"}
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen(command, env=env, stdout=log, stderr=log) as process,
    ):

        def ready():
            said = os.pread(log.fileno(), 100_000, 0).decode()
            assert process.poll() is None, said
            return f":{port}\n" in said  # it names its address once the namespace is there

        try:
            wait_until(ready)
            yield Temporal(f"127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


@cache
def _shared_server():
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(development_server())


@pytest.fixture
def temporal(monkeypatch, tmp_path):
    """The server, out of reach of a developer's own Temporal settings."""
    for name in list(os.environ):
        if name.startswith("TEMPORAL_") or name == "REDRAFT_TASK_QUEUE":
            monkeypatch.delenv(name)
    (tmp_path / "temporal.toml").touch()
    monkeypatch.setenv("TEMPORAL_CONFIG_FILE", str(tmp_path / "temporal.toml"))
    return _shared_server()
