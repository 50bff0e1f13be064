import asyncio

import pytest
from support.calls import Recorder, call, model_at, request
from support.chat_server import ChatServer, Fail

from redraft.errors import InputError
from redraft.models.pacing import Pacer


def starts(pacer, clock, calls):
    """When each of some concurrent calls gets its turn."""

    async def turn():
        await pacer.wait_turn()
        return round(clock.now, 3)

    async def together():
        return await asyncio.gather(*(turn() for _ in range(calls)))

    return asyncio.run(together())


def test_turns_are_evenly_spaced_in_order_across_event_loops(clock):
    pacer = Pacer(per_minute=30)
    assert starts(pacer, clock, 3) + starts(pacer, clock, 2) == [0, 2, 4, 6, 8]


def test_models_share_a_pacer_and_queueing_spends_no_deadline(clock):
    pacer = Pacer(per_minute=1)
    with ChatServer(["1", "2"]) as server:
        call(model_at(server, pacer=pacer, timeout=30))
        assert call(model_at(server, "ollama:test", pacer=pacer, timeout=30)).text == "2"
    assert clock.now == pytest.approx(60)


def test_429s_hold_and_slow_everyone_until_calls_succeed(clock):
    pacer = Pacer()
    pacer.throttled(5)
    first, second = starts(pacer, clock, 2)
    assert 5 == first < second
    for _ in range(20):
        pacer.succeeded()
    assert starts(pacer, clock, 2) == [second, second]


def test_one_calls_retry_after_holds_back_another_model(clock):
    async def interrupt_the_wait(model):
        sink = Recorder()
        task = asyncio.create_task(model.complete(request(), sink))
        sink.reset = lambda _: task.cancel()
        await asyncio.wait([task])

    pacer = Pacer()
    with ChatServer([Fail(429, headers={"Retry-After": "9"})]) as server:
        asyncio.run(interrupt_the_wait(model_at(server, pacer=pacer)))
    clock.now = 0
    assert starts(pacer, clock, 1) == [9]


def test_stray_429s_cost_the_others_nothing(clock):
    async def three_thousand_calls(pacer):
        for number in range(1, 3001):
            await pacer.wait_turn()
            if number % 30:
                pacer.succeeded()
            else:
                pacer.throttled(1)

    asyncio.run(three_thousand_calls(Pacer()))
    assert clock.now == 0


@pytest.mark.parametrize("rate", [0, -5, float("nan")])
def test_a_rate_must_be_positive(rate):
    with pytest.raises(InputError, match="per minute"):
        Pacer(rate)
