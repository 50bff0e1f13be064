"""Runs on one event loop share their commits, and lose nothing by it."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from support.fake_server import score

import redraft
from redraft.api.writing import stream
from redraft.loop.events import Record
from redraft.runs.journal import open_journal

SCRIPT = ("Tea.", score(5), "Green tea.", score(9))


def prepared(run_id, script=SCRIPT):
    model = redraft.ScriptedModel(script)
    return stream("Describe tea.", recipe="reflective", model=model, run_id=run_id).prepare()


def together(runs):
    async def go():
        return await asyncio.gather(*(r.go(lambda _: None) for r in runs), return_exceptions=True)

    return asyncio.run(go())


def test_each_reply_is_committed_before_the_next_call():
    seen = {f"run-{n}": [] for n in range(8)}

    def script(run_id):
        def reply(request):
            query = "SELECT count(*) FROM events WHERE run = ? AND event LIKE '%\"calls\":1%'"
            seen[run_id] += other.execute(query, (run_id,)).fetchone()
            return SCRIPT[len(seen[run_id]) - 1]

        return reply

    with closing(sqlite3.connect(open_journal().path)) as other:
        together([prepared(run_id, script(run_id)) for run_id in seen])
    assert list(seen.values()) == [[0, 1, 2, 3]] * 8


@pytest.mark.parametrize("turns", range(1, 12))
def test_a_cancelled_run_has_journalled_just_what_it_told(turns):
    told = []

    async def go():
        runs = [prepared("one").go(told.append), prepared("two").go(lambda _: None)]
        one, two = map(asyncio.create_task, runs)
        for _ in range(turns):
            await asyncio.sleep(0)
        one.cancel()
        await asyncio.wait([one, two])

    asyncio.run(go())
    events = list(open_journal().events("one").values())
    assert events == [event for event in told if isinstance(event, Record)]
    assert redraft.show("one").usage.calls == sum(event.kind == "calling" for event in told)
    assert (events[-1].reason, redraft.show("two").passed) == ("cancelled", True)


def test_a_row_that_is_refused_fails_only_its_own_run():
    with closing(sqlite3.connect(open_journal().path)) as other:
        other.execute(
            "CREATE TRIGGER refuse BEFORE INSERT ON events "
            "WHEN new.run = 'bad' AND new.position = 2 BEGIN SELECT raise(ABORT, 'refused'); END"
        )
    before, bad, after = together([prepared(name) for name in ("before", "bad", "after")])
    assert isinstance(bad, redraft.StorageError) and bad.result.run_id == "bad"
    assert [redraft.show(result.run_id) for result in (before, after)] == [before, after]
    assert before.passed and after.passed
