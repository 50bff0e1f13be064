"""Every row of the table, as the server sees it."""

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support.calls import SCHEMA, Recorder, call, model_at, request
from support.chat_server import ChatServer, Say

from redraft.calls.request import ChatMessage, Steering
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.protocol import Request
from redraft.models.specs import open_model

every_provider = pytest.mark.parametrize("name", PROVIDERS)


@every_provider
@pytest.mark.parametrize("whole", [False, True])
def test_text_reaches_reply_and_sink_and_reasoning_neither(name, whole):
    text = "A note\u2028of several chunks, 有中文, and an emoji 🙂.\n"
    sink = Recorder()
    with ChatServer([Say(text, usage=(30, 9), reasoning="Hmm.", whole=whole)]) as server:
        reply = call(model_at(server, f"{name}:test"), sink=sink)
    assert (reply.text, sink.text, reply.finish) == (text, text, "stop")
    assert (reply.usage.calls, reply.usage.input_tokens, reply.usage.output_tokens) == (1, 30, 9)
    assert not reply.usage.estimated


@every_provider
def test_only_what_was_set_is_sent(name):
    with ChatServer(["ok"]) as server:
        call(model_at(server, f"{name}:test"), request(steering=Steering(opening="Dear")))
    required = {"anthropic": {"max_tokens", "system"}, "openrouter": {"stream_options", "plugins"}}
    sent = set(server.requests[0]) - {"model", "messages", "stream"}
    assert sent == required.get(name, {"stream_options"})
    assert "Dear" not in str(server.requests[0])


@pytest.mark.parametrize(
    ("name", "cap_field", "output_format"),
    [
        ("openai", "max_tokens", "json_schema"),  # at an address that is not OpenAI's
        ("azure", "max_completion_tokens", "json_schema"),
        ("deepseek", "max_tokens", "json_object"),
        ("dashscope", "max_tokens", "json_schema"),
        ("gemini", "max_tokens", "json_schema"),
        ("openrouter", "max_tokens", "json_schema"),
        ("ollama", "max_tokens", "json_schema"),
    ],
)
def test_settings_go_in_the_providers_own_fields(name, cap_field, output_format):
    asked = request(schema=SCHEMA, max_tokens=77, temperature=0, seed=0)
    with ChatServer(["{}"]) as server:
        assert call(model_at(server, f"{name}:test"), asked).warnings == ()
    body = server.requests[0]
    assert (body[cap_field], body["temperature"], body["seed"]) == (77, 0, 0)
    assert body["response_format"]["type"] == output_format
    assert server.paths == ["/v1/chat/completions"]


def test_openai_itself_gets_the_newer_cap_and_the_organisation(monkeypatch):
    monkeypatch.setattr(Endpoint, "is_openai", True)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    with ChatServer(["{}"]) as server:
        call(model_at(server), request(max_tokens=77, schema=SCHEMA))
    assert server.requests[0]["max_completion_tokens"] == 77
    described = server.requests[0]["response_format"]["json_schema"]
    assert (described["schema"], described["strict"]) == (SCHEMA, True)
    assert server.headers[0]["openai-organization"] == "org-1"


@pytest.mark.parametrize("name", sorted(set(PROVIDERS) - {"openai"}))
def test_a_provider_gets_its_own_key_and_nothing_of_anothers(name, monkeypatch):
    for variable in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{variable}", "foreign")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: foreign\nauthorization: Bearer foreign")
    with ChatServer(["ok"]) as server:
        call(model_at(server, f"{name}:test"))
    assert server.headers[0]["authorization"] == f"Bearer secret-of-{PROVIDERS[name].key_variable}"
    assert "foreign" not in str(server.headers)


def test_a_server_that_needs_no_key_is_sent_none(monkeypatch):
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "foreign")
    monkeypatch.setenv("OPENAI_ORG_ID", "foreign")
    with ChatServer(["ok", "ok"]) as server:
        call(open_model("openai:test", base_url=server.url))
        monkeypatch.setenv("OPENAI_API_KEY", "foreign")
        monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
        call(open_model("ollama:test"))
    assert not any("authorization" in headers for headers in server.headers)
    assert "foreign" not in str(server.headers)


def test_anthropic_gets_a_generous_cap_a_schema_and_a_cached_prefix():
    turns = [("system", "Rules"), ("user", "Brief"), ("assistant", "Draft"), ("user", "Mend it")]
    messages = tuple(ChatMessage(*turn) for turn in turns)
    asked = Request(messages, schema=SCHEMA, expected_tokens=3000, seed=1)
    with ChatServer(["{}"]) as server:
        reply = call(model_at(server, "anthropic:test"), asked)
    body = server.requests[0]
    assert server.paths == ["/v1/messages"]
    assert body["max_tokens"] > 6000
    assert body["output_config"] == {"format": {"type": "json_schema", "schema": SCHEMA}}
    blocks = body["system"] + [turn["content"][0] for turn in body["messages"]]
    assert [block["text"] for block in blocks if "cache_control" in block] == ["Rules", "Draft"]
    assert "seed" not in body
    assert "seed" in reply.warnings[0]


@pytest.mark.parametrize("name", ["openai", "anthropic"])
@pytest.mark.parametrize(("sent", "read"), [("length", "length"), ("content_filter", "refusal")])
def test_an_empty_reply_is_returned_with_its_reason(name, sent, read):
    with ChatServer([Say("", finish=sent, reasoning="Long thoughts.")]) as server:
        reply = call(model_at(server, f"{name}:test"))
    assert (reply.text, reply.finish) == ("", read)


@pytest.mark.parametrize("name", ["openai", "anthropic"])
def test_an_sdk_adds_no_span_of_its_own(name, monkeypatch):
    spans, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(spans))
    monkeypatch.setattr("opentelemetry.trace._TRACER_PROVIDER", provider)
    with ChatServer(["ok"]) as server:
        call(model_at(server, f"{name}:test"))
    assert spans.get_finished_spans() == ()
