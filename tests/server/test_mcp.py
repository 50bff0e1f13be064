"""The MCP door, driven by the official client: in this process, and through the command."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import asynccontextmanager

import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client
from support.chat_server import Fail, KeepAlive
from support.command import COMMAND, wait_until
from support.command import redraft as command
from support.fake_server import score
from support.serving import HeldModel

import redraft
from redraft.server import mcp

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def connect(*script, mode="legacy", wait=0, **options):
    """The legacy mode passes real messages, even within a process."""
    scripted = {"model": redraft.ScriptedModel(script), "critic_model": "none"}
    return Client(mcp.create_server(scripted | options, wait), mode=mode)


def words(result):
    return "\n".join(block.text for block in result.content)


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():  # noqa: ASYNC110 - other threads make it true
            await asyncio.sleep(0.01)


class Heard(list):
    """A progress callback that keeps the messages."""

    async def __call__(self, progress, total, message):
        assert progress == len(self) + 1
        self.append(message)


async def test_the_tools_say_what_they_take_and_give():
    async with connect() as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    needs = {name: tool.input_schema["required"] for name, tool in tools.items()}
    assert needs == {"write": ["brief"], "improve": ["text"], "check": ["text"]} | {
        "verify": ["text"],
        "collect": ["run_id"],
        "cancel": ["run_id"],
    }
    read_only = [name for name, tool in tools.items() if tool.annotations.read_only_hint]
    assert read_only == ["check", "verify", "collect"]
    for tool in tools.values():
        assert "passed" in tool.output_schema["required"]
        assert not any(word in json.dumps(tool.input_schema) for word in ("$ref", "command"))


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_write_reports_progress_and_gives_the_journalled_result(mode):
    heard, arguments = Heard(), {"brief": "Describe tea.", "recipe": "reflective", "ban": ["old"]}
    model = redraft.ScriptedModel(["Tea is old.", score(5), "Tea is ancient.", score(9)])
    async with connect(mode=mode, model=model, critic_model=model) as client:
        result = await client.call_tool("write", arguments, progress_callback=heard)
    found = result.structured_content
    assert found == redraft.show(found["run_id"]).model_dump(mode="json")
    assert (result.is_error, found["passed"]) == (False, True)
    assert result.content[0].text == "Tea is ancient."
    assert result.content[1].text.startswith("Passed")
    assert heard[0] == f"Run {found['run_id']} on scripted"
    assert [message.partition(":")[0] for message in heard[1:]] == [
        *("Writer, round 0", "0 of 1 checks met", "Critic, round 0"),
        *("Reviser, round 1", "1 of 1 checks met", "Critic, round 1"),
    ]


async def test_a_text_that_does_not_pass_is_a_result():
    arguments = {"text": "茶是一种很古老的饮料。", "brief": "不超过5个字。", "max_revisions": 0}
    async with connect() as client:
        result = await client.call_tool("improve", arguments)
    found = result.structured_content
    assert (result.is_error, found["passed"], found["text"]) == (False, False, arguments["text"])
    assert "- 未满足：" in words(result)


async def test_sources_are_text_and_a_name_is_never_opened(tmp_path):
    (tmp_path / "private.md").write_text("The vault code.")
    model = redraft.ScriptedModel(["Tea is old."])
    sources = [{"name": str(tmp_path / "private.md"), "text": "Tea came from Yunnan."}]
    async with connect(model=model) as client:
        await client.call_tool("write", {"brief": "Describe tea.", "sources": sources})
    prompt = model.requests[0].messages[-1].content
    assert "Yunnan" in prompt and "vault" not in prompt


async def test_check_adds_to_the_operators_rules_and_opens_no_model():
    text, checks = '["synergy", "leverage"]', [{"count": "json"}]
    arguments = {"text": text, "ban": ["leverage"], "max_words": 9, "checks": checks, "brief": None}
    async with connect(model="no-such:model", ban=["synergy"], max_words=1) as client:
        result = await client.call_tool("check", arguments)
    report = redraft.check(text, ban=["synergy", "leverage"], max_words=9, checks=checks)
    assert result.structured_content == report.model_dump(mode="json")
    assert [each.met for each in report.requirements] == [True, True, False, False]
    assert "Not passed" in words(result) and "At: “synergy”" in words(result)


TEA = {"brief": "Describe tea."}


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("write", {}, "brief is missing"),
        ("write", {"brief": " "}, "The brief is empty"),
        ("write", TEA | {"max_word": 5}, "Did you mean max_words?"),
        ("write", TEA | {"max_words": 0}, "max_words cannot be 0"),
        ("write", TEA | {"min_words": 9, "max_words": 5}, "cannot both hold"),
        ("write", TEA | {"model": "openai:other"}, "no setting 'model'"),
        ("write", TEA | {"base_url": "elsewhere"}, "no setting 'base_url'"),
        ("write", TEA | {"budget_tokens": 10**9}, "no setting 'budget_tokens'"),
        ("write", TEA | {"recipe": "house.toml"}, "recipe cannot be 'house.toml'"),
        ("write", TEA | {"recipe": "reflective"}, "operator has chosen the recipe"),
        ("write", TEA | {"sources": ["notes.md"]}, "sources.0 cannot be 'notes.md'"),
        ("write", TEA | {"checks": [{"count": "command", "of": ["true"]}]}, "with --recipe"),
        ("check", {"text": "Tea.", "checks": [{"count": "function", "of": "a:b"}]}, "cannot name"),
        ("check", {"text": "Tea.", "checks": [{"count": "word", "max": 1}]}, "mean 'words'?"),
        ("check", {"text": "Tea."}, "nothing to check"),
        ("improve", {"text": ""}, "The text is empty"),
        ("collect", {"run_id": "other"}, "has no run 'other'"),
        ("cancel", {}, "run_id is missing"),
    ],
)
async def test_a_bad_call_is_told_its_fault_and_starts_no_run(tool, arguments, said):
    async with connect(recipe="verified") as client:
        result = await client.call_tool(tool, arguments)
    assert result.is_error and said in words(result)
    assert not redraft.list_runs()


async def test_the_config_files_recipe_is_the_operators(own_home):
    (own_home / "house.toml").write_text('[[checks]]\ncount = "phrase"\nof = "old"\nmax = 0')
    (own_home / "config.toml").write_text('recipe = "house.toml"')
    async with connect() as client:
        assert "At: “old”" in words(await client.call_tool("check", {"text": "Tea is old."}))
        refused = await client.call_tool("write", TEA | {"recipe": "reflective"})
    assert "operator has chosen the recipe" in words(refused)


async def test_an_unknown_tool_is_a_protocol_error():
    async with connect() as client:
        with pytest.raises(MCPError, match="Choose from write, improve, check"):
            await client.call_tool("delete", {})


async def test_a_failed_model_leaves_the_best_draft(fake_server):
    server = fake_server(writer=["Tea is old."], critic=[Fail(401)])
    async with connect(recipe="reflective", **server.options) as client:
        result = await client.call_tool("write", TEA)
    found = result.structured_content
    assert (result.is_error, found["stop_reason"]) == (True, "model_failed")
    assert f"redraft resume {found['run_id']}" in words(result) and "Tea is old." in words(result)


async def test_a_slow_call_is_never_silent_and_cancelling_hangs_up(fake_server, monkeypatch):
    monkeypatch.setattr(mcp.progress, "LONGEST_SILENCE", 0.01)
    server, heard = fake_server(writer=[KeepAlive("Tea"), "Tea is old."]), Heard()
    async with connect(**server.options) as client:
        call = asyncio.create_task(client.call_tool("write", TEA, progress_callback=heard))
        await until(lambda: server.requests and len(heard) > 4)
        call.cancel()
        await until(lambda: server.client_left.is_set() and redraft.list_runs()[0].stop_reason)
        assert not (await client.call_tool("check", {"text": "Tea.", "max_words": 1})).is_error
    (run,) = redraft.list_runs()
    assert (run.stop_reason, redraft.resume(run.run_id).text) == ("cancelled", "Tea is old.")


async def collected(client, result, condition=lambda found: "status" not in found):
    async with asyncio.timeout(120):
        while result.structured_content and not condition(result.structured_content):
            run_id = result.structured_content["run_id"]
            result = await client.call_tool("collect", {"run_id": run_id})
    return result


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_a_long_run_gives_its_best_text_so_far_and_goes_on(mode):
    critic = HeldModel("|" + json.dumps(score(9)))
    options = {"recipe": "reflective", "critic_model": critic, "min_revisions": 0}
    async with connect("Tea is old.", mode=mode, wait=0.05, **options) as client:
        first = await client.call_tool("write", TEA)
        early = await collected(client, first, lambda found: found["text"])
        found = early.structured_content
        assert (found["status"], found["stop_reason"], found["passed"]) == ("running", None, False)
        assert (early.is_error, early.content[0].text) == (False, "Tea is old.")
        assert f'call `collect` with run_id "{found["run_id"]}"' in early.content[1].text

        given_up = asyncio.create_task(client.call_tool("collect", {"run_id": found["run_id"]}))
        await asyncio.sleep(0.01)
        given_up.cancel()
        critic.go.set()
        last, again = await collected(client, early), await collected(client, early)
    assert last.structured_content == redraft.show(found["run_id"]).model_dump(mode="json")
    assert (last.structured_content["passed"], critic.calls, again) == (True, 1, last)


async def test_a_run_that_went_on_is_stopped_by_cancel_or_by_the_clients_leaving(monkeypatch):
    monkeypatch.setattr(mcp.jobs, "MOST_RUNNING", 1)
    model = HeldModel()
    async with connect(model=model, wait=0.05) as client:
        runs = [await client.call_tool("write", {"brief": "介绍茶。"}) for _ in range(3)]
        ids = [run.structured_content["run_id"] for run in runs]
        assert "正在等待其他任务结束" in words(runs[1]) and "还没有文稿" in words(runs[1])
        await until(lambda: model.in_flight)
        for run_id in (ids[1], ids[0]):
            stopped = await client.call_tool("cancel", {"run_id": run_id})
            assert stopped.structured_content["stop_reason"] == "cancelled"
        await until(lambda: model.calls == 2)
    stops = {run.run_id: run.stop_reason for run in redraft.list_runs()}
    assert (stops, model.in_flight) == ({ids[0]: "cancelled", ids[2]: "cancelled"}, 0)


async def test_a_failure_after_the_call_has_ended_is_collected(fake_server):
    answered = threading.Event()
    server = fake_server(writer=lambda _: answered.wait(120) and Fail(401))
    async with connect(wait=0.05, **server.options) as client:
        early = await client.call_tool("write", TEA)
        answered.set()
        result = await collected(client, early)
    assert result.is_error and "401" in words(result)


async def test_runs_wait_their_turn_and_too_many_are_refused(fake_server, monkeypatch):
    monkeypatch.setattr(mcp.jobs, "MOST_RUNNING", 1)
    monkeypatch.setattr(mcp.jobs, "MOST_WAITING", 1)
    server, heard = fake_server(writer=[KeepAlive(), "Tea is old."]), Heard()
    async with connect(**server.options) as client:
        first = asyncio.create_task(client.call_tool("write", TEA))
        await until(lambda: server.requests)
        second = asyncio.create_task(client.call_tool("write", TEA, progress_callback=heard))
        await until(lambda: heard)
        assert "2 runs are unfinished" in words(await client.call_tool("write", TEA))
        assert (heard[0], len(server.requests)) == ("Waiting for other runs to end", 1)
        first.cancel()
        assert (await second).content[0].text == "Tea is old."


async def test_one_rate_limit_holds_for_all_runs(fake_server):
    server, heard = fake_server(writer=["Tea is old."]), Heard()
    async with connect(rate_limit=0.1, **server.options) as client:
        assert not (await client.call_tool("write", TEA)).is_error
        second = asyncio.create_task(client.call_tool("write", TEA, progress_callback=heard))
        await until(lambda: len(heard) > 1)
        ended, _ = await asyncio.wait([second], timeout=1)
        second.cancel()
    assert (ended, len(server.requests)) == (set(), 1)


async def test_a_bad_call_is_told_its_fault_before_a_model_is_opened():
    async with connect(model="no-such:model") as client:
        assert "The brief is empty" in words(await client.call_tool("write", {"brief": " "}))
        assert "no provider 'no-such'" in words(await client.call_tool("write", TEA))


async def test_a_download_holds_up_only_the_call_that_needs_it(monkeypatch):
    arrived, heard = threading.Event(), Heard()

    def slow_download(name, on_progress):
        on_progress("Downloading the model", 1, 4)
        assert arrived.wait(120)
        return redraft.ScriptedModel(["Tea is old."])

    monkeypatch.setattr("redraft.models.embedded.open_embedded", slow_download)
    async with connect(model="local") as client:
        call = asyncio.create_task(client.call_tool("write", TEA, progress_callback=heard))
        await until(lambda: heard)
        assert not (await client.call_tool("check", {"text": "Tea.", "max_words": 1})).is_error
        arrived.set()
        assert (await call).content[0].text == "Tea is old."
    assert heard[0] == "Downloading the model: 25%"


NOISY = """
import os, sys
print("noise at import")

def check(text):
    print("noise from Python")
    os.write(1, b"noise from C")
    return "FastAPI was imported" if "fastapi" in sys.modules else None
"""


@asynccontextmanager
async def launched(folder, *flags):
    """Gives the client. What is not the protocol would reach its handler as an exception."""
    strays = []

    async def on_message(message):
        strays.extend([message] if isinstance(message, Exception) else [])

    env = os.environ | {"PYTHONPATH": str(folder), "PYTHONUNBUFFERED": ""}
    server = StdioServerParameters(command=sys.executable, args=[*COMMAND[1:], *flags], env=env)
    with (folder / "errors").open("w") as errors:
        async with Client(stdio_client(server, errors), message_handler=on_message) as client:
            yield client
    assert not strays


async def test_the_command_keeps_standard_output_for_the_protocol(fake_server, tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    recipe = tmp_path / "house.toml"
    recipe.write_text('[[checks]]\ncount = "function"\nof = "noisy:check"')
    flags, heard = fake_server(writer=["茶很古老。"]).flags, Heard()
    async with launched(tmp_path, "mcp", f"--recipe={recipe}", *flags) as client:
        result = await client.call_tool("write", {"brief": "介绍茶。"}, progress_callback=heard)
    assert (result.content[0].text, heard[-1]) == ("茶很古老。", "1 项检查中有 1 项通过")
    said = (tmp_path / "errors").read_text()
    assert all(f"noise {kind}" in said for kind in ("at import", "from Python", "from C"))
    assert "Traceback" not in said


@pytest.mark.parametrize("ending", ["input closes", "Ctrl-C"])
def test_the_command_ends_in_mid_run(fake_server, ending):
    server = fake_server(writer=[KeepAlive()])
    me = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "write", "arguments": TEA}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "mcp", *server.flags], text=True, **pipes) as process:
        try:
            for message in messages:
                print(json.dumps({"jsonrpc": "2.0"} | message), file=process.stdin, flush=True)
            wait_until(lambda: server.requests)
            if ending == "Ctrl-C":
                process.send_signal(signal.SIGINT)
                process.wait(120)
            _, said = process.communicate(timeout=120)
        finally:
            process.kill()
    expected = (-signal.SIGINT, None) if ending == "Ctrl-C" else (0, "cancelled")
    assert (process.returncode, redraft.list_runs()[0].stop_reason, said) == (*expected, "")


def test_a_bad_flag_stops_the_command_at_once():
    done = command("mcp", "--recipe", "reflectiv")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Did you mean reflective?" in done.stderr
