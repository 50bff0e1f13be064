"""`redraft mcp`, driven by MCP's TypeScript client, on which most agents' hosts are built.

MCP_TYPESCRIPT_SDK names the folder in which npm installed it. `.ci/run` has the command.
"""

import json
import os
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.command import COMMAND
from support.fake_server import score
from support.programs import missing, program

from redraft.server.settings import MCP_WAIT_SECONDS

CLIENT = Path(__file__).parents[1] / "support" / "mcp_client.cjs"


@pytest.fixture
def node():
    """The command and the environment with which Node.js finds the SDK."""
    if not (folder := os.environ.get("MCP_TYPESCRIPT_SDK")):
        missing("MCP_TYPESCRIPT_SDK is not set")
    return program("node"), os.environ | {"NODE_PATH": str(Path(folder, "node_modules"))}


@contextmanager
def connected(node, *flags):
    path, env = node
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([path, CLIENT, *COMMAND, "mcp", *flags], env=env, **pipes) as process:

        def call(name, **arguments):
            print(
                json.dumps({"name": name, "arguments": arguments}), file=process.stdin, flush=True
            )
            result = json.loads(process.stdout.readline())
            assert not (result.get("error") or result.get("isError")), result
            return result["structuredContent"]

        yield call


def test_a_call_is_answered_before_the_client_would_give_up(node):
    path, env = node
    module = "@modelcontextprotocol/sdk/shared/protocol.js"
    script = f'require("{module}").DEFAULT_REQUEST_TIMEOUT_MSEC'
    milliseconds = int(subprocess.check_output([path, "-p", script], env=env))
    assert milliseconds / 1000 >= MCP_WAIT_SECONDS + 10


def test_a_slow_run_gives_its_draft_and_then_its_result(node, fake_server):
    seen = threading.Event()
    models = fake_server(writer=["Tea is old."], critic=lambda _: seen.wait(120) and score(9))
    with connected(node, "--wait=0.1", *models.flags) as call:
        assert not call("check", text="Tea is old.", max_words=2)["passed"]
        found = call("write", brief="Describe tea.", recipe="reflective")
        while not found["text"]:
            found = call("collect", run_id=found["run_id"])
        assert (found["text"], found["status"], found["passed"]) == (
            "Tea is old.",
            "running",
            False,
        )
        seen.set()
        while "status" in found:
            found = call("collect", run_id=found["run_id"])
    assert (found["text"], found["stop_reason"]) == ("Tea is old.", "passed")
    assert models.roles == ["writer", "critic"]
