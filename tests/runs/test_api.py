import asyncio

import pytest
from support.chat_server import Drop, Fail, KeepAlive, Say
from support.fake_server import score

import redraft
from redraft.events import Calling, Finished, Opened, Reset, Reviewed, Token


def reflective(server):
    return {"recipe": "reflective", **server.options}


def test_every_role_streams_typed_events(fake_server):
    server = fake_server(
        writer=["Tea is old."], reviser=["Tea is new."], critic=[score(5), score(9)]
    )
    events = list(redraft.stream("Tea.", **reflective(server)))
    assert isinstance(events[0], Opened) and isinstance(events[-1], Finished)
    calls = [(event.role, event.round) for event in events if isinstance(event, Calling)]
    assert calls == [("writer", 0), ("critic", 0), ("reviser", 1), ("critic", 1)]
    assert {event.role for event in events if isinstance(event, Token)} == set(server.roles)
    assert [event.score for event in events if isinstance(event, Reviewed)] == [5, 9]
    assert events[-1].result == redraft.show(events[0].run_id)


def test_a_retry_resets_the_stream_and_spends_no_revision(fake_server):
    waiting = Fail(429, headers={"Retry-After": "0"})
    server = fake_server(writer=[waiting, waiting, Drop("Cof"), "Tea is old."], critic=[score(9)])
    events = list(redraft.stream("Tea.", max_revisions=0, **reflective(server)))
    last_reset = max(n for n, event in enumerate(events) if isinstance(event, Reset))
    kept = (e.text for e in events[last_reset:] if isinstance(e, Token) and e.role == "writer")
    result = events[-1].result
    assert "".join(kept) == result.text == "Tea is old."
    assert (result.passed, result.usage.calls, result.usage.retries) == (True, 2, 3)


def test_the_synchronous_api_works_inside_a_running_loop(fake_server):
    options = reflective(fake_server(writer=["Tea is old."], critic=[score(9)]))

    async def notebook_cell():
        return redraft.write("Tea.", **options)

    assert asyncio.run(notebook_cell()).passed


def test_one_model_serves_overlapping_runs_each_with_its_own_allowance():
    unread = set()

    def reply(request):
        topic = request.messages[1].content.split()[1]
        if request.role == "writer":
            return f"All about {topic}"
        first_try = topic not in unread
        unread.add(topic)
        return "Hmm." if first_try else {"score": 9}

    async def five():
        model, two = redraft.ScriptedModel(reply), asyncio.Semaphore(2)

        async def one(topic):
            async with two:
                return await redraft.awrite(topic, recipe="reflective", model=model)

        return await asyncio.gather(*map(one, "abcde"))

    results = [(r.text, r.passed, r.usage.calls) for r in asyncio.run(five())]
    assert results == [(f"All about {topic}", True, 3) for topic in "abcde"]


def test_leaving_a_stream_stops_paying_and_the_run_can_go_on(fake_server):
    server = fake_server(writer=[KeepAlive("Tea"), "Tea is old."], critic=[score(9)])
    for event in redraft.stream("Tea.", run_id="left", **reflective(server)):
        if isinstance(event, Token):
            break
    assert server.client_left.wait(30)
    assert redraft.show("left").stop_reason == "cancelled"
    assert redraft.resume("left").passed


def test_a_stream_can_be_read_asynchronously(fake_server):
    options = reflective(fake_server(writer=["Tea is old."], critic=[Fail(401)]))
    seen = []

    async def read():
        async for event in redraft.stream("Tea.", **options):
            seen.append(event)

    with pytest.raises(redraft.ModelError, match="OPENAI_API_KEY") as caught:
        asyncio.run(read())
    assert seen[-1].result == caught.value.result
    assert caught.value.result.text == "Tea is old."


def test_only_what_was_set_is_sent(fake_server):
    server = fake_server(writer=["Tea is old."])
    redraft.write("Tea.", **server.options)
    redraft.write("Tea.", temperature=0, seed=7, **server.options)
    assert not server.requests[0].keys() & {"temperature", "seed", "max_tokens"}
    assert (server.requests[1]["temperature"], server.requests[1]["seed"]) == (0, 7)


def test_a_fallback_model_takes_over(fake_server):
    server = fake_server(writer=[Fail(401)], spare=["Tea is old."])
    result = redraft.write("Tea.", fallback_model="openai:spare", **server.options)
    assert result.text == "Tea is old." and "openai:spare" in result.warnings[0]


def test_models_come_from_the_option_then_the_environment_then_the_config(
    fake_server, own_home, monkeypatch
):
    server = fake_server(**{name: ["Tea."] for name in ("given", "variable", "config")})
    config = f'model = "openai:config"\ncritic_model = "none"\nbase_url = "{server.url}"'
    (own_home / "config.toml").write_text(config)
    redraft.write("Tea.")
    monkeypatch.setenv("REDRAFT_MODEL", "openai:variable")
    redraft.write("Tea.", critic_model="none")
    redraft.write("Tea.", critic_model="none", model="openai:given")
    assert server.roles == ["config", "variable", "given"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_word": 5}, "Did you mean max_words?"),
        ({"max_revisions": -1}, "max_revisions cannot be -1"),
        ({"temperature": float("nan")}, "temperature cannot be nan"),
        ({"ban": [" "]}, "ban"),
        ({"model": "opnai:x"}, "Did you mean openai:x"),
        ({"model": "local:/no/such.gguf"}, "Check the path"),
        ({"recipe": "verifed"}, "Did you mean verified?"),
        ({"run_id": "../up"}, "cannot be a run's id"),
        ({"sources": ["absent.md"]}, "absent.md"),
        ({"drop": [9]}, "no item '9'"),
        ({"model": "openai:x", "base_url": "http://127.0.0.1:9/v1", "budget_cost": 1}, "price"),
    ],
)
def test_bad_options_are_refused_before_a_run_starts(options, message):
    with pytest.raises(redraft.InputError, match=message):
        redraft.write("Tea.", **{"model": redraft.ScriptedModel([])} | options)
    assert redraft.list_runs() == []


def test_a_spent_token_budget_ends_with_the_best_draft_and_can_be_raised(fake_server):
    server = fake_server(
        writer=[Say("Tea is old.", usage=(50, 10))],
        critic=[Say('{"score": 5}', usage=(50, 10)), score(9)],
        reviser=["Tea is new."],
    )
    result = redraft.write("Tea.", budget_tokens=100, **reflective(server))
    assert (result.stop_reason, result.text, result.passed) == ("budget", "Tea is old.", False)
    assert redraft.resume(result.run_id) == result
    assert redraft.resume(result.run_id, budget_tokens=9000).text == "Tea is new."


def test_a_time_budget_ends_a_call_in_flight(fake_server):
    server = fake_server(writer=["Tea is old."], critic=[KeepAlive()])
    redraft.write("Warm up.", **server.options | {"critic_model": "none"})
    result = redraft.write("Tea.", budget_seconds=2, **reflective(server))
    assert (result.stop_reason, result.text) == ("budget", "Tea is old.")


def test_a_cost_budget_counts_all_roles(fake_server, monkeypatch):
    server = fake_server(
        **{
            "deepseek-chat": [
                Say("Tea is old.", usage=(10**6, 9)),
                Say("Score: 5", usage=(10**6, 9)),
            ]
        }
    )
    monkeypatch.setenv("DEEPSEEK_API_KEY", "a-test-key")
    monkeypatch.setenv("DEEPSEEK_BASE_URL", server.url)
    options = {"model": "deepseek:deepseek-chat", "recipe": "reflective"}
    one_call = redraft.write("Tea.", budget_cost=0.001, **options)
    assert (one_call.stop_reason, one_call.usage.calls) == ("budget", 1)
    two_calls = redraft.resume(one_call.run_id, budget_cost=one_call.usage.cost * 1.5)
    assert (two_calls.stop_reason, two_calls.usage.calls) == ("budget", 2)


def test_unknown_usage_is_unknown_and_still_bounded(fake_server):
    server = fake_server(writer=[Say("Tea is old.", usage=None)], critic=[score(5)])
    result = redraft.write("Tea.", budget_tokens=10, **reflective(server))
    assert (result.usage.input_tokens, result.usage.cost) == (None, None)
    assert result.stop_reason == "budget" and "estimates" in result.warnings[0]
