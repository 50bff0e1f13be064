"""A worker does for a client only what its operator allowed, and keeps its secrets."""

import sys
from base64 import b64encode

import pytest
from support import temporal as support
from support.chat_server import Fail

import redraft

temporal = support.temporal  # the fixture

BRIEF, TEXT, KEY = "Describe tea.", "Tea is old.", "sk-of-the-worker"
ALONE = {"critic_model": "none"}


def everything_in(temporal, *run_ids):
    """The histories of these runs, and of every booking."""

    async def read(client):
        bookings = client.list_workflows("WorkflowType = 'redraft.booking'")
        ids = [*run_ids, *[booking.id async for booking in bookings]]
        return [await client.get_workflow_handle(id_).fetch_history() for id_ in ids]

    return b"".join(e.SerializeToString() for h in temporal.ask(read) for e in h.events)


def test_the_key_goes_only_where_the_operator_said(temporal, fake_server, monkeypatch):
    own, allowed, other = (fake_server(writer=[TEXT]) for _ in range(3))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with temporal.worker(base_url=own.url, other_urls=(allowed.url,)) as runner:
        assert redraft.write(BRIEF, runner=runner, **ALONE).text == TEXT
        assert redraft.write(BRIEF, runner=runner, **allowed.options).text == TEXT
        with pytest.raises(redraft.InputError, match=f"--allow-base-url {other.url}"):
            redraft.write(BRIEF, runner=runner, **other.options)
    assert [server.headers[0]["authorization"] for server in (own, allowed)] == [
        f"Bearer {KEY}"
    ] * 2
    assert other.requests == []


def test_each_call_is_guarded_and_not_only_the_booking(temporal, fake_server, monkeypatch):
    other = fake_server(writer=[TEXT])
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with temporal.worker(queue="guarded", other_urls=(other.url,)) as runner:
        redraft.write(BRIEF, runner=runner, **other.options)
    with temporal.worker(queue="guarded"), pytest.raises(redraft.InputError, match="will not send"):
        redraft.write(BRIEF, runner=runner, **other.options)  # the runner remembers its booking
    assert len(other.requests) == 1


def test_no_key_or_password_enters_a_history(temporal, fake_server, monkeypatch):
    cast = fake_server(writer=[Fail(401, f"Neither {KEY} nor workers-word will do.")])
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with (
        temporal.worker(base_url=cast.url.replace("//", "//me:workers-word@")) as runner,
        pytest.raises(redraft.ModelError),
    ):
        ours = cast.url.replace("//", "//me:clients-word@") + "?api_key=clients-key"
        redraft.write(BRIEF, run_id="secrets", runner=runner, base_url=ours, **ALONE)
    assert cast.headers[0]["authorization"] == f"Basic {b64encode(b'me:workers-word').decode()}"
    stored = everything_in(temporal, "secrets")
    assert b"will do" in stored
    for secret in (KEY, "workers-word", "clients-word", "clients-key"):
        assert secret.encode() not in stored


def test_outside_code_runs_only_if_it_was_allowed(temporal, fake_server, tmp_path):
    def touching(name):
        code = f"open({str(tmp_path / name)!r}, 'w')"
        return redraft.Check(count="command", of=(sys.executable, "-c", code))

    cast, function = (
        fake_server(writer=[TEXT]),
        redraft.Check(count="function", of=("os.path:isabs",)),
    )
    with temporal.worker(checks=(touching("allowed"),)) as runner:
        for check in (touching("other"), function):
            with pytest.raises(redraft.InputError, match=r"will not run .* --allow-recipe"):
                redraft.write(BRIEF, checks=check, runner=runner, **cast.options)
        assert cast.requests == []
        assert redraft.write(
            BRIEF, checks=touching("allowed"), runner=runner, **cast.options
        ).passed
    assert ((tmp_path / "allowed").exists(), (tmp_path / "other").exists()) == (True, False)


def test_a_client_chooses_no_model_for_a_worker_to_load(temporal, tmp_path):
    with temporal.worker() as runner, pytest.raises(redraft.InputError, match="does not offer"):
        redraft.write(BRIEF, model=f"local:{tmp_path}/model.gguf", runner=runner)


def test_a_fallback_and_a_cost_budget_go_by_the_worker_s_models(temporal, fake_server):
    cast = fake_server(writer=[Fail(401)], spare=[TEXT])
    with temporal.worker(base_url=cast.url) as runner:
        result = redraft.write(BRIEF, fallback_model="openai:spare", runner=runner, **ALONE)
        assert (result.text, cast.roles) == (TEXT, ["writer", "spare"])
        with pytest.raises(redraft.InputError, match="price of openai:writer is not known"):
            redraft.write(BRIEF, budget_cost=1, runner=runner, **ALONE)
