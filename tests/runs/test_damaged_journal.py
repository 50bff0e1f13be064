"""A damaged journal or run is named for what it is, at every door, and hides no other run."""

import gc
import sqlite3
from contextlib import closing

import pytest
from support.command import redraft as command
from support.serving import alone, serving

import redraft
from redraft.loop.events import Stopped
from redraft.runs.journal import open_journal

LAST = "run = 'bad' AND position = (SELECT max(position) FROM events WHERE run = 'bad')"
DAMAGES = {
    "event 0 is missing": "DELETE FROM events WHERE run = 'bad'",
    "event 2 is missing": "DELETE FROM events WHERE run = 'bad' AND position = 2",
    "cannot be read": f"UPDATE events SET event = substr(event, 1, 20) || x'ff' WHERE {LAST}",
    "stop reason 'bored'": (
        f"UPDATE events SET event = json_set(event, '$.reason', 'bored') WHERE {LAST};"
        "UPDATE runs SET stop_reason = 'bored' WHERE id = 'bad'"
    ),
    "records 'mused'": f"UPDATE events SET event = json_set(event, '$.kind', 'mused') WHERE {LAST}",
}


@pytest.fixture
def damage(own_home):
    for run_id in ("good", "bad"):
        model = redraft.ScriptedModel(["Tea is old."])
        redraft.write("Describe tea in at most 9 words.", run_id=run_id, **alone(model))

    def run(script):
        with closing(sqlite3.connect(own_home / "journal.sqlite3")) as database:
            database.executescript(script)

    return run


@pytest.mark.parametrize("cause", DAMAGES)
def test_a_damaged_run_gives_its_cause_and_hides_no_other(cause, damage):
    damage(DAMAGES[cause])
    for action in (redraft.show, redraft.resume, redraft.fork):
        with pytest.raises(redraft.StorageError, match=cause):
            action("bad")
    assert [run.run_id for run in redraft.list_runs()] == ["bad", "good"]
    with serving(alone(redraft.ScriptedModel(["Tea."]))) as server:
        for path in ("/api/runs/bad", "/api/runs/bad/export", "/page/runs/bad"):
            assert cause in server.get(path).json()["error"]["message"]
        assert len(server.get("/api/runs").json()["runs"]) == 2
        rows = server.get("/page/runs?q=tea").json()["rows"]
        assert [row["run_id"] for row in rows if not row["error"]] == ["good"]
        assert server.delete("/api/runs/bad").status_code == 204
    assert redraft.show("good").text == "Tea is old."


def test_whichever_event_is_missing_it_is_named(damage):
    events = open_journal().events("bad")
    for position in list(events)[:-1]:  # without its last event, a run is merely interrupted
        damage(f"UPDATE events SET run = 'aside' WHERE run = 'bad' AND position = {position}")
        with pytest.raises(redraft.StorageError, match=f"event {position} is missing"):
            redraft.show("bad")
        damage("UPDATE events SET run = 'bad' WHERE run = 'aside'")


def test_a_call_that_was_interrupted_is_no_damage(damage):
    damage("DELETE FROM events WHERE run = 'bad' AND position > 1")
    open_journal().append("bad", 4, Stopped(reason="cancelled"))
    model = redraft.ScriptedModel(["Tea is new."])
    assert redraft.resume("bad", model=model).text == redraft.show("bad").text == "Tea is new."


def test_the_command_lists_and_explains_an_unknown_stop_reason(damage):
    damage(DAMAGES["stop reason 'bored'"])
    listed, shown = command("runs"), command("show", "bad")
    assert listed.returncode == 0 and "good" in listed.stdout
    assert shown.returncode == 2 and "bored" in shown.stderr and "Traceback" not in shown.stderr


@pytest.mark.parametrize("start", [0, 4096])
def test_a_corrupt_journal_is_not_taken_for_a_full_disk(start, damage, own_home):
    damage("PRAGMA wal_checkpoint(TRUNCATE)")
    gc.collect()  # closes the journal, with the pages that it has read
    path = own_home / "journal.sqlite3"
    whole = path.read_bytes()
    path.write_bytes(whole[:start] + b"x" * (len(whole) - start))
    with pytest.raises(redraft.StorageError, match=r"is corrupt.*backup"):
        redraft.list_runs()
