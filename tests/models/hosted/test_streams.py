"""Replies as servers really send them, and the life of connections."""

import asyncio
import gc
import gzip
import json
import threading
import warnings

import pytest
from support.calls import Recorder, call, model_at, request
from support.chat_server import ChatServer, Drop, ErrorInStream, Fail, KeepAlive, Raw, Say

from redraft.errors import ModelError

both_wires = pytest.mark.parametrize("spec", ["openai:test", "anthropic:test"])
DONE = b"data: [DONE]\n\n"


def chunk(finish=None, **delta):
    return {"choices": [{"delta": delta, "finish_reason": finish}]}


def event(value):
    return f"data: {json.dumps(value)}\n\n".encode()


@both_wires
@pytest.mark.parametrize(
    "broken", [Drop(), ErrorInStream(), Say("No reason", finish=None), Say("Odd", finish="odd")]
)
def test_an_unfinished_reply_is_void_and_asked_for_again(spec, broken, clock):
    sink = Recorder()
    with ChatServer([broken, "Whole."]) as server:
        reply = call(model_at(server, spec), sink=sink)
    assert (reply.text, sink.text, len(sink.resets)) == ("Whole.", "Whole.", 1)
    assert (reply.usage.calls, reply.usage.retries) == (1, 1)


@pytest.mark.parametrize(
    "broken",
    [
        Raw([]),
        Raw([chunk(content="Half"), b'data: {"choi']),
        Raw([chunk("", content="Half"), DONE]),
        Raw([chunk("stop", content="All?"), {"error": {"code": 502, "message": "upstream"}}, DONE]),
        Raw([chunk("stop", content="All?"), b'error: {"code": 500, "message": "slot"}\n\n', DONE]),
        Raw([chunk("insufficient_system_resource", content="Half"), DONE]),
        Raw([{"choices": "nonsense"}]),
        Raw([{"choices": [{"message": {"content": "Half"}}]}] * 2),
        Raw([b'{"choices": [{"message": {"content": "Half'], "application/json"),
        Fail(200, {"error": {"code": 503, "message": "busy"}}),
    ],
)
def test_no_odd_ending_passes_for_a_finished_reply(broken, clock):
    with ChatServer([broken, "Whole."]) as server:
        assert call(model_at(server)).text == "Whole."


def test_a_reply_in_one_body_needs_no_finish_reason():
    with ChatServer([Fail(200, {"choices": [{"message": {"content": "Whole."}}]})]) as server:
        assert call(model_at(server)).text == "Whole."


@pytest.mark.parametrize(
    "pieces",
    [
        [{"choices": []}, {"choices": None}, {"choices": [{}]}, chunk("stop", content="Hi 🙂")],
        [b": PROCESSING\n\n", chunk(reasoning="Hmm."), chunk("stop", content="Hi 🙂"), DONE],
        [event(chunk(content="Hi \ud83d")), event(chunk("stop", content="\ude42"))],
        [bytes([byte]) for byte in event(chunk("STOP", content="Hi 🙂")).replace(b"\n", b"\r\n")],
        [event(chunk("stop", content="Hi 🙂")).rstrip()],
        [chunk("stop", content=[{"type": "thinking"}, {"type": "text", "text": "Hi 🙂"}])],
        [b"\n\n", json.dumps(chunk("stop", content="Hi 🙂"), indent=2).encode()],
        [b": PROCESSING\n\n", json.dumps(chunk("stop", content="Hi 🙂")).encode()],
        [b"retry: 9\n\nevent: pi", b"ng\n\nid: 1\ndata:\n\n", chunk("stop", content="Hi 🙂")],
        [b"\xef\xbb\xbf", chunk("stop", content="Hi 🙂"), b": \xff\n\n", DONE],
    ],
)
@pytest.mark.parametrize("content_type", ["text/event-stream", "application/json"])
def test_harmless_oddities_are_read(pieces, content_type):
    sink = Recorder()
    with ChatServer([Raw(pieces, content_type)]) as server:
        assert call(model_at(server), sink=sink).text == "Hi 🙂"
    assert sink.text.encode().startswith(b"Hi ")


@pytest.mark.parametrize(
    "refusal",
    [
        Raw([chunk(refusal="I cannot."), chunk("stop")]),
        Raw([chunk("stop", content="Text"), chunk("content_filter")]),
        Say("Text", finish="content_filter: RECITATION"),
        Fail(400, {"error": {"code": "content_filter", "message": "blocked"}}),
        ErrorInStream(error={"code": "data_inspection_failed", "message": "blocked"}),
    ],
)
def test_every_form_of_refusal_is_one(refusal):
    with ChatServer([refusal]) as server:
        assert call(model_at(server)).finish == "refusal"


def test_anthropics_reply_ends_at_its_last_event():
    pieces = [
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "Whole."}},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
        {"type": "message_stop"},
        b"event: done\ndata: [DONE]\n\n",
    ]
    with ChatServer([Raw(pieces)]) as server:
        assert call(model_at(server, "anthropic:test")).text == "Whole."


def test_a_compressed_reply_is_read():
    body = gzip.compress(json.dumps(chunk("stop", content="Whole.")).encode())
    with ChatServer([Fail(200, body, {"Content-Encoding": "gzip"})]) as server:
        assert call(model_at(server)).text == "Whole."


@both_wires
def test_calls_in_turn_share_one_connection(spec):
    handlers = set()  # the server has a thread for each connection

    def note_handler(_):
        handlers.add(threading.current_thread())
        return "Whole."

    async def in_turn(model):
        for _ in range(3):
            await model.complete(request(), Recorder())

    with ChatServer(note_handler) as server:
        asyncio.run(in_turn(model_at(server, spec)))
    assert len(handlers) == 1


def test_a_web_page_is_not_retried():
    page = Raw([b"<!doctype html>\n<title>Welcome</title>"], "text/html")
    with ChatServer([page]) as server, pytest.raises(ModelError, match=r"not a chat API.*/v1"):
        call(model_at(server))
    assert len(server.requests) == 1


@both_wires
@pytest.mark.parametrize("endless", [KeepAlive("Some text"), Say("Late", delay=60)])
def test_a_call_ends_at_its_deadline(spec, endless):
    with ChatServer([endless]) as server, pytest.raises(ModelError, match="--timeout"):
        call(model_at(server, spec, timeout=0.2))


@both_wires
def test_cancelling_hangs_up(spec):
    async def cancel_at_first_text(model):
        sink = Recorder()
        task = asyncio.create_task(model.complete(request(), sink))
        sink.write = lambda _: task.cancel()
        await asyncio.wait([task])
        return task.cancelled() and await asyncio.to_thread(server.client_left.wait, 10)

    with ChatServer([KeepAlive("Some text")]) as server:
        assert asyncio.run(cancel_at_first_text(model_at(server, spec)))


@both_wires
def test_a_model_outlives_event_loops_and_leaves_no_socket_open(spec):
    async def close_between(model):
        await model.complete(request(), Recorder())
        await model.aclose()
        return await model.complete(request(), Recorder())

    with ChatServer(["1", "2", "3"]) as server, warnings.catch_warnings(record=True) as seen:
        gc.collect()
        warnings.simplefilter("always", ResourceWarning)
        model = model_at(server, spec)
        replies = [call(model), asyncio.run(close_between(model))]
        del model
        gc.collect()
    assert [(reply.text, reply.usage.retries) for reply in replies] == [("1", 0), ("3", 0)]
    assert not [each for each in seen if each.category is ResourceWarning]


def test_closing_spares_the_calls_in_flight():
    arrived, closed = threading.Event(), threading.Event()

    def answer_after_close(_):
        arrived.set()
        closed.wait(10)
        return "Whole."

    async def close_midway(model):
        task = asyncio.create_task(model.complete(request(), Recorder()))
        await asyncio.to_thread(arrived.wait, 10)
        await model.aclose()
        closed.set()
        return await task

    with ChatServer(answer_after_close) as server:
        reply = asyncio.run(close_midway(model_at(server)))
    assert (reply.text, reply.usage.retries) == ("Whole.", 0)


def test_concurrent_calls_keep_their_own_text_and_allowance(clock):
    failed = set()

    def fail_each_once(body):
        prompt = body["messages"][-1]["content"]
        if prompt in failed:
            return prompt
        failed.add(prompt)
        return Fail(503)

    async def together(model):
        calls = (model.complete(request(f"Brief {n}"), Recorder()) for n in range(30))
        return await asyncio.gather(*calls)

    with ChatServer(fail_each_once) as server:
        replies = asyncio.run(together(model_at(server)))
    assert [(r.text, r.usage.retries) for r in replies] == [(f"Brief {n}", 1) for n in range(30)]
