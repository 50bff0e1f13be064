"""Whether a provider could read a run's sources from its cache, as the request bodies show."""

import json
from os.path import commonprefix

import pytest
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from support.calls import SCHEMA, call, model_at
from support.chat_server import ChatServer, Fail
from support.fake_server import answers, questions, score

import redraft
from redraft.calls.request import ChatMessage
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.protocol import Request
from redraft.models.specs import as_model

SOURCE = " ".join(f"Garden {n} grows green tea on a misty hill." for n in range(300))[:10_000]
FIRST = "Green tea grows on misty hills. " + "Each garden tends its own rows with care. " * 2
SECOND = "Many gardens grow green tea, and each of them lies on a misty hill."
MARKS = ("cache_control", "prompt_cache_breakpoint")
CHECKLIST = {"checks": [], "better_writing": False}
REVIEW = {"claims": [], "notes": []}
RUNS = {
    "reflective": [FIRST, score(4, "Vague."), SECOND, score(5, "Short."), FIRST, score(9)],
    "verified": [
        CHECKLIST | questions(("where tea grows", "Does the text say where tea grows?")),
        FIRST,
        REVIEW | answers(("Each garden tends its own rows", "Say what the source says."), "yes"),
        SECOND,
        REVIEW | answers("yes", "yes"),
    ],
}


def opened(server, spec, monkeypatch):
    if spec == "pydantic-ai":
        provider = AnthropicProvider(base_url=server.url.removesuffix("/v1"), api_key="key")
        return as_model(AnthropicModel("claude-sonnet-4-6", provider=provider))
    monkeypatch.setattr(Endpoint, "is_openai", spec.startswith("openai:"))
    return model_at(server, spec.replace("compatible:", "openai:"))


def as_read(body):
    """The prompt in the order that a provider reads it, and each prefix that ends at a mark."""
    schema = body.get("output_config") or body.get("response_format", {}).get("json_schema")
    prompt, marked = json.dumps(schema) if schema else "", []
    for content in [body.get("system", ""), *(each["content"] for each in body["messages"])]:
        for block in [{"text": content}] if isinstance(content, str) else content:
            prompt += block["text"]
            marked += [prompt] if block.keys() & MARKS else []
    return prompt, marked


def cached_share(bodies, *, needs_marks):
    """Of the characters sent after the first call, the share that an earlier call had stored."""
    read, total, earlier = 0, 0, []
    for prompt, marked in map(as_read, bodies):
        if needs_marks:
            hits = [prefix for prefix in marked if prefix in earlier]
        else:
            hits = [commonprefix([prompt, each]) for each in earlier]  # noqa: RUF071
        read += max((len(hit) for hit in hits if len(hit) > 4 * 1024), default=0)
        total += len(prompt) if earlier else 0
        earlier += marked if needs_marks else [prompt]
    return read / total


def long_request(**fields):
    return Request((ChatMessage("user", f"{SOURCE}\n\nReply in JSON.", len(SOURCE)),), **fields)


@pytest.mark.parametrize("recipe", RUNS)
@pytest.mark.parametrize(
    ("spec", "needs_marks"),
    [
        ("anthropic:claude-sonnet-4-5", True),
        ("openai:gpt-5.6", True),
        ("openai:gpt-4o", False),
        ("azure:mine", False),
        ("deepseek:deepseek-flash", False),
        ("openrouter:anthropic/claude-sonnet-4.5", True),
        ("pydantic-ai", True),
    ],
)
def test_most_of_a_runs_input_can_be_read_from_the_cache(spec, needs_marks, recipe, monkeypatch):
    script = [json.dumps(each) if isinstance(each, dict) else each for each in RUNS[recipe]]
    with ChatServer(script + script[-1:] * 6) as server:
        redraft.write(
            "Say where tea grows.",
            sources=redraft.Source(name="gardens", text=SOURCE),
            recipe=recipe,
            model=opened(server, spec, monkeypatch),
        )
    assert len(server.requests) >= 5
    share = cached_share(server.requests[:5], needs_marks=needs_marks)
    print(f"{spec}, {recipe}: {share:.1%}")
    assert share >= 0.7


@pytest.mark.parametrize(
    "spec",
    [
        "compatible:gpt-5.6",
        "azure:gpt-5.6",
        "gemini:test",
        "ollama:test",
        "openai:gpt-5.5",
        "openrouter:mistralai/large",
    ],
)
def test_no_mark_goes_to_a_server_that_is_not_known_to_take_it(spec, monkeypatch):
    with ChatServer(["ok"]) as server:
        call(opened(server, spec, monkeypatch), long_request())
    (body,) = server.requests
    assert isinstance(body["messages"][0]["content"], str)
    assert ("prompt_cache" in json.dumps(body)) == spec.startswith("openai:")  # its key alone


@pytest.mark.parametrize("complaint", ["Unknown parameter: prompt_cache_options", "Bad request"])
def test_a_mark_that_is_refused_is_not_sent_again(complaint, monkeypatch):
    with ChatServer([Fail(400, complaint), "ok", "ok"]) as server:
        model = opened(server, "openai:gpt-6", monkeypatch)
        call(model, long_request())
        call(model, long_request())
    assert ["prompt_cache" in json.dumps(each) for each in server.requests] == [True, False, False]


def test_the_schema_returns_once_words_alone_have_failed():
    with ChatServer(['{"approved": true}', "Looks fine.", '{"approved": true}']) as server:
        model = model_at(server, "anthropic:test")
        for _ in range(3):
            call(model, long_request(schema=SCHEMA))
    assert ["output_config" in each for each in server.requests] == [False, False, True]


def test_a_server_that_holds_replies_to_a_grammar_keeps_its_schema():
    with ChatServer(["{}"]) as server:
        call(model_at(server), long_request(schema=SCHEMA))
    assert server.requests[0]["response_format"]["type"] == "json_schema"
