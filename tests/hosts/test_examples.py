"""The examples, and what both builders refuse."""

import runpy
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support.chat_server import Fail
from support.fake_server import score, verdict

import redraft
from redraft.hosts.agent_framework import build_workflow
from redraft.hosts.langgraph import build_graph

EXAMPLES = Path(__file__).parents[2] / "examples"
each_example = pytest.mark.parametrize(
    "example", ["langgraph_reflective", "langgraph_own_node", "agent_framework_writer_critic"]
)


@pytest.fixture
def run(fake_server, monkeypatch):
    def run(example, writer):
        server = fake_server(writer=writer)
        monkeypatch.setenv("REDRAFT_MODEL", "openai:writer")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setattr(sys, "argv", [example, "Describe tea."])
        runpy.run_path(str(EXAMPLES / f"{example}.py"), run_name="__main__")
        return server.prompts("writer")

    return run


@each_example
def test_an_example_prints_the_final_text_alone(example, run, capsys):
    prompts = run(example, lambda p: score(9) | verdict(True) if "JSON" in p else "Tea is old.")
    assert capsys.readouterr() == ("Tea is old.\n", "")
    assert "Describe tea." in prompts[0]
    assert ("The readers are new to the subject." in prompts[0]) == ("own_node" in example)


@each_example
def test_an_example_reports_a_failure_in_words(example, run, capsys):
    with pytest.raises(SystemExit, match="OPENAI_API_KEY"):
        run(example, [Fail(401)])
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("extra", ["langgraph", "agent-framework"])
def test_a_missing_extra_gives_the_command_that_installs_it(extra, monkeypatch):
    module = extra.replace("-", "_")
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"redraft.hosts.{module}")
    with pytest.raises(redraft.InputError, match=rf"pip install .*\[{extra}\]"):
        import_module(f"redraft.hosts.{module}")


class Runner:
    async def advance(self): ...


@pytest.mark.parametrize("build", [build_graph, build_workflow])
@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"max_revision": 1}, "Did you mean max_revisions"),
        ({"model": object()}, "is not a model"),
        ({"runner": Runner()}, "Leave runner= out"),
    ],
)
def test_a_bad_option_is_refused_when_building(build, options, problem):
    with pytest.raises(redraft.InputError, match=problem):
        build(**{"model": redraft.ScriptedModel([])} | options)
