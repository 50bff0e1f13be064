"""Server-sent events, and runs that outlive their server."""

import asyncio
import random
import threading
from contextlib import closing

from support.command import wait_until
from support.serving import HeldModel, alone, serving, tokens, until

import redraft
from redraft.api.history import resuming
from redraft.runs.journal import open_journal

LIVE = ("opened", "calling", "token", "reset", "finished")


def journalled(events):
    return [event.data for event in events if event.kind not in LIVE]


def in_journal(run_id):
    return [event.model_dump(mode="json") for event in open_journal().events(run_id).values()]


def test_a_new_reader_gets_the_past_then_the_call_in_flight_then_the_rest():
    class Second(HeldModel):
        async def complete(self, request, sink):
            self.text = "Tea is |new\u2028here." if self.calls else "Tea is far too old for this."
            return await super().complete(request, sink)

    model = Second()
    with serving(alone(model)) as server:
        run_id = server.start(max_words=4, max_revisions=1)["run_id"]
        wait_until(lambda: model.calls == 2)
        stream = server.events(run_id)
        seen = until(stream, "token")
        assert tokens(seen) == "Tea is "
        assert [e.kind for e in seen].count("calling") == 1 and "wrote" in [e.kind for e in seen]
        model.go.set()
        seen += stream
        assert tokens(seen) == "Tea is new\u2028here."
        assert journalled(seen) == in_journal(run_id)
        assert all(event.kind == event.data["kind"] for event in seen)
        assert seen[-1].data == {"kind": "finished", "result": server.ended(run_id)}

        late = list(server.events(run_id))
        assert [e.data for e in late] == [*in_journal(run_id), seen[-1].data]
        assert list(server.events(run_id, after=seen[-1].id)) == []
        for wrong in ("soon", "999"):
            reply = server.get(f"/api/runs/{run_id}/events", headers={"Last-Event-ID": wrong})
            assert reply.status_code == 422


def test_resuming_from_any_id_loses_and_repeats_nothing():
    model = HeldModel("Tea 茶 |is old.")
    with serving(alone(model)) as server:
        run_id = server.start()["run_id"]
        stream = server.events(run_id)
        seen = until(stream, "token")
        model.go.set()
        seen += stream
        assert len({event.id for event in seen}) == len(seen)
        others = [event.data for event in seen if event.kind != "token"]
        for number, event in enumerate(seen[1:], start=2):
            again = [*seen[:number], *server.events(run_id, after=event.id)]
            assert tokens(again) == "Tea 茶 is old."  # however they are grouped into events
            assert [e.data for e in again if e.kind != "token"] == others


def test_parallel_calls_that_end_out_of_order_are_each_sent_once():
    class Editor(HeldModel):
        async def complete(self, request, sink):
            await asyncio.sleep(0.1 / (self.calls + 1) * next(slower))
            return await super().complete(request, sink)

    slower = iter([3, 2, 1, *[0] * 50])
    filler = "\n\n".join(f"Paragraph {word} is here. It is plain." for word in "abcdefgh")
    text = "\n\n".join(f"We love synergy {word}.\n\n{filler}" for word in ("now", "too", "still"))
    chance = random.Random(1)
    with serving(alone(Editor("We love it."))) as server:
        run_id = server.start("", text=text, ban=["synergy"], max_revisions=1)["run_id"]
        seen = []
        while not seen or seen[-1].kind != "finished":
            with closing(server.events(run_id, after=seen[-1].id if seen else None)) as stream:
                seen += (
                    event for _, event in zip(range(chance.randint(1, 3)), stream, strict=False)
                )
        assert journalled(server.events(run_id)) == journalled(seen)
    assert journalled(seen) != in_journal(run_id), "the calls ended in order"
    assert sorted(journalled(seen), key=str) == sorted(in_journal(run_id), key=str)


def test_a_stream_goes_on_across_a_restart_and_voids_the_broken_call():
    model = HeldModel()
    with serving(alone(model), max_runs=1) as server:
        run_id, queued, cancelled = (server.start()["run_id"] for _ in range(3))
        server.post(f"/api/runs/{cancelled}/cancel")
        with closing(server.events(run_id)) as stream:
            seen = until(stream, "token")
    with serving(alone(model), max_runs=1) as server:
        stream = server.events(run_id, after=seen[-1].id)
        seen += until(stream, "token")
        model.go.set()
        seen += stream
        assert tokens(seen) == "Tea is old."
        assert journalled(seen) == in_journal(run_id)
        assert server.ended(queued)["text"] == "Tea is old."
        assert server.ended(cancelled)["stop_reason"] == "cancelled"
    assert model.calls == 3


def test_a_server_takes_up_no_run_of_the_library_or_of_a_living_server():
    theirs, ours = HeldModel(), HeldModel()
    with closing(iter(redraft.stream("Tea.", run_id="mine", **alone(theirs)))) as events:
        next(event for event in events if event.kind == "token")
    with serving(alone(theirs), max_runs=1) as first:
        ids = [first.start()["run_id"] for _ in range(2)]
        wait_until(lambda: theirs.calls == 2)
        with serving(alone(ours)) as second:
            statuses = [run["status"] for run in second.get("/api/runs").json()["runs"]]
            assert statuses == ["queued", "running", "finished"]
            assert {second.post(f"/api/runs/{each}/cancel").status_code for each in ids} == {409}
            threading.Timer(0.2, theirs.go.set).start()
            seen = list(second.events(ids[1]))
            assert journalled(seen) == in_journal(ids[1])
            assert seen[-1].data["result"]["text"] == "Tea is old."
    assert ours.calls == 0


def test_a_run_that_a_person_took_over_and_interrupted_is_no_longer_the_servers():
    model = HeldModel()
    with serving(alone(model)) as server:
        run_id = server.start()["run_id"]
        wait_until(lambda: model.calls)
    with closing(iter(resuming(run_id, model=model))) as events:
        next(event for event in events if event.kind == "token")
    with serving(alone(model)) as server:
        assert server.get(f"/api/runs/{run_id}").json()["stop_reason"] == "cancelled"


def test_a_stream_goes_on_after_feedback_and_idles_with_keep_alives():
    model = HeldModel("Tea is old.")
    with serving(alone(model), keep_alive_seconds=0.02) as server:
        run_id = server.start(review=True)["run_id"]
        seen = list(server.events(run_id))
        assert seen[-1].data["result"]["status"] == "waiting"
        model.text = "Tea is |warm."
        server.post(f"/api/runs/{run_id}/feedback", json={"feedback": "Warmer."})
        with server.stream("GET", f"/api/runs/{run_id}/events") as response:
            assert any(line.startswith(":") for line in response.iter_lines())
        model.go.set()
        seen += server.events(run_id, after=seen[-1].id)
        assert journalled(seen) == in_journal(run_id)
        assert seen[-1].data["result"]["text"] == "Tea is warm."


def test_a_reader_that_stalls_holds_up_nothing_and_misses_nothing():
    class Torrent(HeldModel):
        async def complete(self, request, sink):
            reply = await super().complete(request, sink)
            for _ in range(3000):  # more than a socket's buffers hold
                sink.write("tea " * 1000)
            return reply

    model = Torrent()
    with serving(alone(model)) as server:
        run_id = server.start()["run_id"]
        stream = server.events(run_id)
        seen = until(stream, "token")
        model.go.set()
        assert server.ended(run_id)["status"] == "finished"
        seen += stream
    assert sum(len(e.data["text"]) for e in seen if e.kind == "token") == 11 + 3000 * 4000
