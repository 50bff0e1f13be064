import json
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.chat_server import Fail, KeepAlive
from support.command import redraft as command
from support.command import started, wait_until
from support.fake_server import score

import redraft

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def stuck(fake_server):
    """A run that has had its first review, and whose Reviser hangs."""
    server = fake_server(
        writer=["Tea is old."], critic=[score(5), score(9)], reviser=[KeepAlive(), "Tea is new."]
    )
    with started("write", "Tea.", "--recipe=reflective", "--run-id=r", *server.flags) as process:
        wait_until(lambda: "reviser" in server.roles)
        yield server, process
        process.kill()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_resume_needs_only_the_id_and_repeats_only_the_call_in_flight(stuck, how):
    server, process = stuck
    process.send_signal(how)
    printed, _ = process.communicate()
    if how == signal.SIGINT:
        assert (process.returncode, printed) == (130, "Tea is old.\n")
    done = command("resume", "r")
    assert (done.returncode, done.stdout) == (0, "Tea is new.\n")
    assert server.roles == ["writer", "critic", "reviser", "reviser", "critic"]


def test_two_processes_never_advance_one_run(stuck):
    server, _ = stuck
    for action in (redraft.resume, redraft.delete):
        with pytest.raises(redraft.InputError, match="Another process"):
            action("r")
    assert len(server.requests) == 3


def test_an_id_is_not_used_twice(fake_server):
    options = fake_server(writer=["Tea is old."]).options
    redraft.write("Tea.", run_id="r", **options)
    with pytest.raises(redraft.InputError, match="exists"):
        redraft.write("Coffee.", run_id="r", **options)


def test_no_key_is_stored_and_a_deleted_text_is_gone(fake_server, own_home, monkeypatch):
    def stored():
        return b"".join(path.read_bytes() for path in own_home.rglob("*") if path.is_file())

    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    server = fake_server(writer=["A private matter."], critic=[Fail(401, "Bad key sk-very-secret")])
    options = server.options | {"base_url": server.url.replace("//", "//me:hunter22@")}
    with pytest.raises(redraft.ModelError):
        redraft.write("Tea.", recipe="reflective", run_id="r", **options)
    assert b"A private matter." in stored()
    assert b"very-secret" not in stored() and b"hunter22" not in stored()
    redraft.delete("r")
    assert b"A private matter." not in stored()
    assert redraft.list_runs() == []


def test_eight_processes_share_one_new_journal():
    program = (
        "import redraft\n"
        "model = redraft.ScriptedModel(lambda r: {'score': 5} if r.role == 'critic' else 'Tea.')\n"
        "for _ in range(15): redraft.write('Tea.', recipe='reflective', model=model)"
    )
    processes = [
        subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE) for _ in range(8)
    ]
    assert [process.communicate()[1] for process in processes] == [b""] * 8
    assert [run.stop_reason for run in redraft.list_runs(999)] == ["max_revisions"] * 120


def test_a_full_disk_is_one_message_and_the_best_text(fake_server):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    server = fake_server(
        writer=["Tea is old."], critic=[score(5)], reviser=["Tea is new. " * 50_000]
    )
    arguments = ("write", "Tea.", "--recipe=reflective", "-q", *server.flags)
    done = command(*arguments, preexec_fn=little_room)
    assert (done.returncode, done.stdout) == (2, "Tea is old.\n")
    assert "Free some disk space" in done.stderr


def test_a_newer_journal_is_left_alone(own_home):
    with closing(sqlite3.connect(own_home / "journal.sqlite3")) as database:
        database.execute("PRAGMA user_version = 999")
    with pytest.raises(redraft.StorageError, match="newer Redraft"):
        redraft.list_runs()


@pytest.mark.parametrize(
    "journal", sorted(FIXTURES.glob("journal-*.sqlite3")), ids=lambda p: p.stem
)
def test_a_released_journal_opens_whole_and_goes_on(journal, own_home):
    """Never rewrite these fixtures. A new schema version adds one."""
    shutil.copy(journal, own_home / "journal.sqlite3")
    expected = json.loads(journal.with_suffix(".json").read_text(encoding="utf-8"))
    assert {run.run_id for run in redraft.list_runs()} == expected.keys()
    for run_id, fields in expected.items():
        result = redraft.show(run_id)
        drafts = [draft.text for draft in result.drafts]
        assert result.model_dump(mode="json", include=fields.keys()) | {"drafts": drafts} == fields
    model = redraft.ScriptedModel(["Tea is new.", {"score": 9}])
    assert redraft.resume("interrupted", model=model).text == "Tea is new."
    assert redraft.resume("waiting", accept=True).stop_reason == "accepted"
