import json
import socket
import sys

import docx
import pytest
from support.chat_server import Fail
from support.command import in_terminal, redraft
from support.fake_server import score

from redraft.recipes import FLOWS

PAGE = (
    "---\r\ntitle: Café\r\n---\r\n\r\nOur café is open.\r\n\r\n"
    "We leverage good beans.\r\n\r\n```\r\nleverage = 1\r\n```\r\n"
)


@pytest.fixture
def server(fake_server):
    return fake_server(
        writer=["Tea is old. 🍵"], reviser=["Tea is new."], critic=[score(5), score(9)]
    )


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "page.md"
    path.write_bytes(PAGE.encode("cp1252"))
    return path


def test_a_pipe_gets_the_final_text_alone_in_utf8(server):
    arguments = ("write", "-", "--recipe=reflective", "--max-revisions=0", *server.flags)
    done = redraft(*arguments, stdin="Write about tea.", env={"PYTHONIOENCODING": "gbk"})
    assert (done.returncode, done.stdout) == (1, "Tea is old. 🍵\n")
    assert "Write about tea." in server.prompts("writer")[0]


def test_json_has_the_fields_of_the_contract(server, tmp_path):
    out = tmp_path / "out.json"
    done = redraft("write", "Tea.", "--recipe=reflective", "--json", "-o", out, *server.flags)
    result = json.loads(out.read_text(encoding="utf-8"))
    assert (done.returncode, done.stdout) == (0, "")
    assert (result["text"], result["passed"], result["best"]) == ("Tea is new.", True, 1)
    assert result.keys() >= {"run_id", "stop_reason", "warnings"}
    assert result["drafts"][0].keys() >= {"text", "score", "findings"}
    assert result["requirements"][0].keys() >= {"description", "by", "met"}
    assert result["usage"].keys() >= {"calls", "input_tokens", "output_tokens", "cost", "seconds"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_work_and_obeys_no_escape_in_it(fake_server):
    draft = "[bold]Tea\x1b]0;owned\x07 is old."
    server = fake_server(writer=[draft], reviser=[draft], critic=[score(5, "Flat."), score(9)])
    status, shown = in_terminal("write", "Tea.", "--recipe=reflective", *server.flags)
    assert status == 0 and "\x1b]" not in shown
    expected = [
        "Writer · round 0",
        "[bold]Tea",
        "Score: 5/10",
        "Reviser · round 1",
        "5 → 9",
        " out",
    ]
    places = [shown.index(text) for text in expected]
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["write", " "], "The brief is empty"),
        (["write", "Tea.", "--recipe=nope"], "no recipe 'nope'"),
        (["write", "Tea.", "--model=nope:x"], "no provider 'nope'"),
        (["write", "Tea.", "--pass-score=11"], "--pass-score cannot be 11"),
        (["write", "Tea.", "--max-words=many"], "valid integer"),
        (["write", "Tea.", "-o", "no/such/folder/out.md"], "folder"),
        (["write", "Tea.", "--check", 'count="command", of=["ls"]'], "belongs in a recipe"),
        (["write", "Tea.", "-o", "out.docx"], "redraft export"),
        (["write", "Tea.", "--ban", " "], "--ban cannot be blank"),
        (["show", "nope"], "no run 'nope'"),
        (["check", "-"], "nothing to check"),
    ],
)
def test_bad_input_is_one_message_and_status_2(arguments, message):
    done = redraft(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("command", "name"),
    [(["improve"], "page.html"), (["improve", "--diff"], "page.md"), (["check"], "page.md")],
)
def test_a_document_is_not_overwritten_by_what_cannot_stand_in_for_it(tmp_path, command, name):
    path = tmp_path / name
    path.write_text("<p>Tea is old.</p>")
    done = redraft(*command, path, "--max-words=9", "-o", path)
    assert (done.returncode, path.read_text()) == (2, "<p>Tea is old.</p>")
    assert "would overwrite" in done.stderr


def test_a_brief_that_turns_out_empty_is_not_taken_for_no_brief(server):
    done = redraft("improve", "-", "--brief", "-", *server.flags, stdin="Tea is old.")
    assert (done.returncode, server.requests) == (2, [])
    assert "nothing was read from <stdin>" in done.stderr


def test_an_unreachable_server_is_status_3():
    with socket.socket() as bound:  # ours, and not listening
        bound.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{bound.getsockname()[1]}/v1"
        done = redraft("write", "Tea.", "--model=openai:x", f"--base-url={address}", "--json")
    assert (done.returncode, json.loads(done.stdout)["stop_reason"]) == (3, "model_failed")
    assert done.stderr.count("could not be reached") == 1 and "redraft resume" in done.stderr


def test_a_run_can_be_listed_shown_compared_exported_and_deleted(server, tmp_path):
    redraft("write", "Tea.", "--recipe=reflective", "--run-id=r1", *server.flags)
    assert redraft("runs").stdout.split()[::3] == ["r1", "passed"]
    assert redraft("show", "r1").stdout == "Tea is new.\n"
    assert redraft("show", "r1", "--draft=0").stdout == "Tea is old. 🍵\n"
    assert "\n-Tea is old. 🍵\n+Tea is new.\n" in redraft("diff", "r1").stdout
    assert json.loads(redraft("export", "r1", "--format=json").stdout)["run_id"] == "r1"
    redraft("export", "r1", "-o", tmp_path / "r1.docx")
    assert docx.Document(tmp_path / "r1.docx").element.xpath("//w:ins")
    assert redraft("fork", "r1", "--draft=0", "--max-revisions=0").stdout == "Tea is old. 🍵\n"
    assert redraft("delete", "r1").returncode == 0
    assert len(json.loads(redraft("runs", "--json").stdout)["runs"]) == 1


def test_improve_prints_patches_or_changes_the_file_in_its_own_encoding(fake_server, page):
    flags = (
        "--ban=leverage",
        *fake_server(writer=["unused"], reviser=["We use good beans."]).flags,
    )
    mended = PAGE.replace("We leverage", "We use")
    assert redraft("improve", page, *flags).stdout == mended.replace("\r\n", "\n")
    assert "\n+We use good beans." in redraft("improve", page, "--diff", *flags).stdout
    assert page.read_bytes() == PAGE.encode("cp1252")
    assert redraft("improve", page, "--in-place", *flags).returncode == 0
    assert page.read_bytes() == mended.encode("cp1252")


def test_in_place_never_loses_code_or_formatting(fake_server, page, tmp_path):
    server = fake_server(
        writer=["unused"], reviser=["Our café uses good beans."], critic=[score(3), score(9)]
    )
    done = redraft("improve", page, "--in-place", "--recipe=reflective", *server.flags)
    assert (done.returncode, page.read_bytes()) == (2, PAGE.encode("cp1252"))
    assert "code blocks" in done.stderr
    html, calls = tmp_path / "page.html", len(server.requests)
    html.write_text("<p>Tea.</p>")
    assert redraft("improve", html, "--in-place", *server.flags).returncode == 2
    assert len(server.requests) == calls


def test_check_gives_file_line_and_column(page):
    done = redraft("check", page, "--brief", 'Do not use the word "leverage".')
    (finding,) = done.stdout.splitlines()
    assert done.returncode == 1 and finding.startswith(f"{page}:7:4: ")
    assert redraft("check", page, "--max-words=50").returncode == 0
    both = redraft("check", "absent.md", page, "--min-words=9", "--max-words=2", "--json")
    assert both.returncode == 2 and "absent.md" in both.stderr
    assert json.loads(both.stdout)["warnings"]


def test_check_loads_no_model_code(page):
    done = redraft("check", page, "--max-words=50", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "redraft.checks.run" in done.stderr
    assert not any(name in done.stderr for name in ("redraft.models", "sqlite3", "numpy"))


def test_checklist_shows_each_item_with_its_origin_and_lets_it_be_replaced(fake_server):
    brief = "Write a warm note in under 80 words."
    assert redraft("checklist", brief).stdout.startswith("1. At most 79 words  ← “")
    replaced = redraft("checklist", brief, "--drop=1", "--check", 'count="sentences", max=3')
    assert replaced.stdout == "1. At most 3 sentences\n"
    server = fake_server(
        writer=["unused"], critic=[{"questions": [{"quote": "warm", "question": "Warm?"}]}]
    )
    assert "?. Warm?" in redraft("checklist", brief, "--questions", *server.flags).stdout


@pytest.mark.parametrize("recipe", FLOWS)
def test_the_graph_has_every_route(recipe):
    head, *edges = redraft("graph", "--recipe", recipe).stdout.splitlines()
    assert head == "flowchart TD"
    assert len(edges) == sum(len(stage.routes) for stage in FLOWS[recipe].routing.values())


def test_doctor_makes_one_call_and_says_what_to_mend(fake_server):
    server = fake_server(writer=['{"ready": true}', Fail(401)])
    assert redraft("doctor", *server.flags).returncode == 0
    done = redraft("doctor", *server.flags)
    assert (done.returncode, len(server.requests)) == (3, 2)
    assert "OPENAI_API_KEY" in done.stdout
