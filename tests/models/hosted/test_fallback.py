import asyncio

import pytest
from support.calls import Recorder, call, model_at, request
from support.chat_server import ChatServer, Drop, Fail, Say

from redraft.errors import ModelError
from redraft.models.fallback import WithFallback
from redraft.models.protocol import ContextOverflowError


@pytest.fixture
def spare():
    with ChatServer(lambda _: "spare") as server:
        yield model_at(server, "ollama:spare")


def test_a_working_primary_is_all_that_is_seen(spare):
    with ChatServer(["first"]) as server:
        model = WithFallback(model_at(server), spare)
        reply = call(model)
    assert (model.name, reply.text, reply.warnings) == ("openai:test", "first", ())
    assert not model.traits.priced


def test_the_primarys_ladder_is_paid_once(spare, clock):
    sink = Recorder()
    with ChatServer(lambda _: Drop()) as server:
        model = WithFallback(model_at(server), spare)
        first, second = call(model, sink=sink), call(model)
    assert (first.text, sink.text, second.text) == ("spare",) * 3
    assert (len(server.requests), first.usage.retries, second.usage.retries) == (9, 9, 0)
    assert first.warnings == second.warnings
    assert "ollama:spare answered instead. openai:test" in first.warnings[0]


def test_after_a_rest_one_call_tries_the_primary_and_wins_it_back(spare, clock):
    async def together(model):
        replies = await asyncio.gather(*(model.complete(request(), Recorder()) for _ in range(3)))
        return [reply.text for reply in replies]

    with ChatServer([Fail(401), "back", "back"]) as server:
        model = WithFallback(model_at(server), spare)
        call(model)
        clock.now += 61
        assert asyncio.run(together(model)) == ["back", "spare", "spare"]
        assert call(model).text == "back"


@pytest.mark.parametrize(("failure", "paid"), [(Fail(400), 1), (Say("cut", usage=(2048, 1)), 2)])
def test_one_bad_request_does_not_rest_the_primary(failure, paid, spare):
    with ChatServer([failure, "first"]) as server:
        model = WithFallback(model_at(server), spare)
        reply = call(model, request("word " * 6000))
        assert (reply.text, reply.usage.calls) == ("spare", paid)
        assert call(model).text == "first"


@pytest.mark.parametrize(("status", "kind"), [(401, ModelError), (413, ContextOverflowError)])
def test_when_both_fail_both_are_named_and_tried_again(status, kind):
    with ChatServer([Fail(status), Fail(404), "first"]) as server:
        model = WithFallback(model_at(server), model_at(server, "ollama:spare"))
        with pytest.raises(kind, match=r"openai:test.*failed too: ollama:spare"):
            call(model)
        assert call(model).warnings == ()
