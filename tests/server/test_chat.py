"""/v1, driven by OpenAI's own client."""

import json
import re
import threading
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from textwrap import dedent

import openai
import pytest
from support.chat_server import Fail, Say
from support.command import wait_until
from support.fake_server import score
from support.serving import HeldModel, alone, serving

import redraft

TEA = [{"role": "user", "content": "Describe tea in under 9 words."}]
TOOL = {"type": "function", "function": {"name": "f"}}


@contextmanager
def chatting(options, **settings):
    with serving(options, token="key", **settings) as server:
        http = {"http_client": server, "max_retries": 0}
        yield openai.OpenAI(base_url=f"{server.url}/v1", api_key="key", **http), server


def checks(completion):
    return [r["description"] for r in completion.redraft["requirements"] if r["by"] == "check"]


def test_the_reply_is_the_final_text_with_summed_usage_and_the_verdict(fake_server):
    scores = [Say(json.dumps(score(value)), usage=(100, 10)) for value in (3, 9)] * 3
    writer, reviser = ([Say(text, usage=(20, 2))] for text in ("Tea is bad.", "Tea is old."))
    with chatting(fake_server(writer=writer, reviser=reviser, critic=scores).options) as (
        client,
        _,
    ):
        names = [model.id for model in client.models.list()]
        assert names == ["verified", "reflective", "writer-critic", "one-shot"]
        assert client.models.retrieve("reflective").id == "reflective"
        whole = client.chat.completions.create(model="reflective", messages=TEA)
        plain, counted = (
            list(client.chat.completions.create(model="reflective", messages=TEA, stream=True, **o))
            for o in ({}, {"stream_options": {"include_usage": True}})
        )
    assert whole.choices[0].message.content == "Tea is old."
    assert redraft.show(whole.redraft["run_id"]).passed and whole.redraft["passed"]
    for chunks in (plain, counted[:-1]):
        assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "Tea is old."
        assert (chunks[-1].choices[0].finish_reason, chunks[-1].redraft["passed"]) == ("stop", True)
    assert counted[-1].choices == []
    for usage in (whole.usage, plain[-1].usage, counted[-1].usage):
        assert (usage.prompt_tokens, usage.completion_tokens, usage.total_tokens) == (240, 24, 264)


def test_earlier_turns_are_context_and_set_no_checks(fake_server):
    models = fake_server(writer=["Tea is old."])
    messages = [
        {"role": "developer", "content": 'Write at least 50 words. Never use the word "synergy".'},
        {"role": "user", "content": "Write exactly 3 bullet points about oolong."},
        {"role": "assistant", "content": [{"type": "text", "text": "It is from Fujian."}]},
        {"role": "user", "name": "a", "content": [{"type": "text", "text": TEA[0]["content"]}]},
    ]
    usual = {"temperature": 0.5, "max_completion_tokens": 99, "seed": -1, "n": 1, "top_p": 1}
    idle = {"user": "u", "stop": None, "tools": [], "tool_choice": "auto", "stream_options": None}
    with chatting(models.options) as (client, _):
        done = client.chat.completions.create(model="verified", messages=messages, **usual, **idle)
    assert done.redraft["passed"]
    assert len(checks(done)) == 2 and "8 words" in checks(done)[0] and "synergy" in checks(done)[1]
    (request,), (prompt,) = models.requests, models.prompts("writer")
    assert all(words in prompt for words in ("Never use", "oolong", "Fujian", "Describe tea"))
    assert (request["temperature"], request["max_tokens"]) == (0.5, 99)


def test_a_response_format_holds_the_writer_and_is_checked(fake_server):
    class Drink(openai.BaseModel):
        name: str

    models = fake_server(writer=['{"name": 1}'], reviser=['```json\n{"name": "tea"}\n```'])
    with chatting(models.options) as (client, _):
        done = client.chat.completions.parse(model="verified", messages=TEA, response_format=Drink)
    assert done.choices[0].message.parsed == Drink(name="tea")
    assert done.redraft["output"] == {"name": "tea"}
    assert models.prompts("writer")[0].count('"properties"') == 1
    assert models.requests[0]["response_format"]["json_schema"]["schema"]["required"] == ["name"]


def test_what_cannot_be_honoured_is_refused_in_openais_shape():
    picture = [{"type": "image_url", "image_url": {"url": "data:,"}}]
    cases = [
        ("tool_choice", {"tools": [TOOL], "tool_choice": TOOL}),
        ("function_call", {"functions": [TOOL["function"]], "function_call": {"name": "f"}}),
        ("tool_choice", {"tool_choice": "required"}),
        ("n", {"n": 2}),
        ("stop", {"stop": ["."]}),
        ("logprobs", {"logprobs": True}),
        ("temperature", {"temperature": 3}),
        ("messages", {"messages": []}),
        ("messages", {"messages": [*TEA, {"role": "assistant", "content": "Tea"}]}),
        ("messages.0", {"messages": [{"role": "tool", "content": "1", "tool_call_id": "c"}, *TEA]}),
        ("messages.0.content.0", {"messages": [{"role": "user", "content": picture}]}),
    ]
    with chatting(alone(HeldModel())) as (client, _):
        create = client.chat.completions.create
        for param, fields in cases:
            with pytest.raises(openai.BadRequestError) as refused:
                create(**{"model": "verified", "messages": TEA} | fields)
            assert (refused.value.param, refused.value.type) == (param, "invalid_request_error")
        with pytest.raises(openai.NotFoundError, match="one of verified"):
            create(model="gpt-4o", messages=TEA)
        with pytest.raises(openai.AuthenticationError):
            client.with_options(api_key="wrong").models.list()
    assert redraft.list_runs() == []


@pytest.mark.parametrize(
    "offer",
    [
        {"tools": [TOOL]},
        {"tools": [TOOL], "tool_choice": "auto", "parallel_tool_calls": True},
        {"tool_choice": {"type": "allowed_tools", "allowed_tools": {"mode": "auto", "tools": []}}},
        {"functions": [TOOL["function"]]},
    ],
)
def test_tools_that_are_only_offered_are_ignored(fake_server, offer):
    """Open WebUI offers its built-in tools with every message."""
    models = fake_server(writer=["Tea is old."])
    with chatting(models.options) as (client, _):
        chunks = client.chat.completions.create(
            model="verified", messages=TEA, stream=True, **offer
        )
        assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == "Tea is old."
    assert "tools" not in models.requests[0]


@pytest.mark.parametrize("answer", ['{"title": "Tea"}', '{"tags": ["茶", "历史"]}', "Tea, briefly"])
def test_one_shot_is_one_call_and_takes_no_rules_from_the_prompt(fake_server, answer):
    """A chat program's prompt for a title quotes the chat, and so the chat's rules."""
    prompt = "Name this chat, as JSON.\n<chat>\nUSER: Write at least 300 words on tea.\n</chat>"
    models = fake_server(writer=[answer], critic=[score(1)])
    with chatting(models.options | {"min_revisions": 2, "polish": 1}) as (client, _):
        done = client.chat.completions.create(
            model="one-shot", messages=[{"role": "user", "content": prompt}], max_tokens=1000
        )
    assert (done.choices[0].message.content, models.roles) == (answer, ["writer"])
    assert (done.redraft["passed"], done.redraft["stop_reason"]) == (False, "unverified")
    assert redraft.list_runs()[0].recipe == "one-shot"


@pytest.mark.parametrize(
    ("retries", "error", "said"),
    [(2, openai.InternalServerError, "401"), (0, openai.APIConnectionError, "Connection")],
)
def test_a_late_failure_is_an_error_of_the_sdk_and_is_paid_once(fake_server, retries, error, said):
    begun = threading.Event()  # the status has reached the client
    models = fake_server(writer=lambda _: begun.wait(120) and Fail(401))
    with chatting(models.options, keep_alive_seconds=0.01) as (client, server):
        server.event_hooks["response"] = [lambda _: begun.set()]
        create = client.with_options(max_retries=retries).chat.completions.create
        for calls in (1, 2):  # the caller's own second try is a new run
            begun.clear()
            with pytest.raises(error, match=said):
                create(model="verified", messages=TEA)
            assert len(models.requests) == calls


def test_a_failed_model_is_an_error_unless_there_is_a_text(fake_server):
    models = fake_server(writer=[Fail(401), Fail(401), "Tea is old."], critic=[Fail(401)])
    with chatting(models.options) as (client, _):
        create = client.with_options(max_retries=2).chat.completions.create
        with pytest.raises(openai.InternalServerError, match="401"):
            create(model="reflective", messages=TEA)
        with pytest.raises(openai.APIError, match="401"):
            list(create(model="reflective", messages=TEA, stream=True))
        done = create(model="reflective", messages=TEA)
    assert done.choices[0].message.content == "Tea is old."
    assert (done.redraft["passed"], done.redraft["stop_reason"]) == (False, "model_failed")


@pytest.mark.parametrize("stream", [False, True])
def test_keep_alives_come_while_the_text_is_made(stream):
    model, body = HeldModel(), {"model": "verified", "messages": TEA, "stream": stream}
    with (
        serving(alone(model), keep_alive_seconds=0.01) as server,
        server.stream("POST", "/v1/chat/completions", json=body) as response,
    ):
        lines = response.iter_lines()
        early = [next(lines) for _ in range(6)]
        assert ('"delta": {"content": ""}' in early[2]) if stream else ("" in early)
        assert "Tea" not in "".join(early)
        model.go.set()
        assert '"Tea is old."' in "".join(lines)


@pytest.mark.parametrize(("stream", "keep_alive"), [(False, 60), (False, 0.01), (True, 60)])
def test_a_client_that_leaves_cancels_its_run(stream, keep_alive):
    model, body = HeldModel(), {"model": "verified", "messages": TEA, "stream": stream}
    with serving(alone(model), keep_alive_seconds=keep_alive) as server:
        with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", "/v1/chat/completions", json.dumps(body), headers)
            wait_until(lambda: model.in_flight)
        wait_until(lambda: redraft.list_runs()[0].stop_reason == "cancelled")
        assert not model.in_flight


def test_a_shutdown_is_told_and_the_run_is_not_taken_up_again():
    model = HeldModel()
    with openai.DefaultHttpxClient(trust_env=False) as http:
        with serving(alone(model)) as server:
            client = openai.OpenAI(base_url=f"{server.url}/v1", api_key="none", http_client=http)
            chunks = client.chat.completions.create(model="verified", messages=TEA, stream=True)
        with pytest.raises(openai.APIError, match="shutting down"):
            list(chunks)
    with serving(alone(model)) as server:
        assert server.get("/api/runs").json()["runs"][0]["status"] == "finished"


def test_the_manuals_example_runs(capsys):
    page = (Path(__file__).parents[2] / "docs" / "server.md").read_text(encoding="utf-8")
    example = dedent(re.search(r"(?s)    client = .*?\n\n", page)[0])
    with serving(alone(HeldModel("Tea is old."))) as server:
        exec(example.replace("http://127.0.0.1:8000", server.url), {"openai": openai})
    assert capsys.readouterr().out == "Tea is old. True\n"
