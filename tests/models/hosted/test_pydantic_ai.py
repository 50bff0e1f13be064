import pytest
from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from support.calls import SCHEMA, Recorder, call, request
from support.chat_server import ChatServer, Drop, ErrorInStream, Fail, KeepAlive, Say

from redraft.calls.request import ChatMessage
from redraft.errors import InputError, ModelError
from redraft.models.protocol import ContextOverflowError, Request
from redraft.models.specs import as_model, open_model


def adapted(server, **options):
    provider = OpenAIProvider(base_url=server.url, api_key="key-hunter2")
    return as_model(OpenAIChatModel("gpt-4o", provider=provider), **options)


def test_a_model_object_streams_on_successive_loops():
    sink = Recorder()
    text = "A reply that takes several chunks to arrive."
    with ChatServer([Say(text, usage=(30, 9), reasoning="Hmm."), Say("Cut", "length")]) as server:
        model = adapted(server)
        first, second = call(model, request(temperature=0.5, schema=SCHEMA), sink), call(model)
    assert (first.text, sink.text, first.usage.tokens, first.usage.cost) == (text, text, 39, None)
    assert (second.finish, second.usage.retries) == ("length", 0)
    assert server.requests[0]["temperature"] == 0.5
    assert server.requests[0]["response_format"]["type"] == "json_schema"
    assert model.name == "pydantic-ai:openai:gpt-4o"


def test_a_model_that_cannot_stream_is_given_the_whole_conversation():
    def list_parts(messages, _):
        kinds = " / ".join(" ".join(part.part_kind for part in each.parts) for each in messages)
        return ModelResponse([ThinkingPart("Hmm."), TextPart(kinds)])

    roles = ("system", "user", "assistant", "user")
    sink = Recorder()
    asked = Request(tuple(ChatMessage(role, "text") for role in roles), schema=SCHEMA)
    reply = call(as_model(FunctionModel(list_parts)), asked, sink)
    assert reply.text == sink.text == "system-prompt user-prompt / text / user-prompt"


@pytest.mark.parametrize(
    "broken", [Fail(429), Fail(500), Drop(), ErrorInStream(), Say("No reason", finish=None)]
)
def test_passing_faults_are_retried_here_and_not_by_the_sdk(broken, clock):
    with ChatServer([broken, "Whole."]) as server:
        reply = call(adapted(server))
    assert (reply.text, reply.usage.retries) == ("Whole.", 1)


def test_a_rejected_schema_falls_to_the_prompt():
    with ChatServer([Fail(400, "response_format is unavailable"), "{}"]) as server:
        call(adapted(server), request(schema=SCHEMA))
    assert "response_format" not in server.requests[1]


@pytest.mark.parametrize(
    ("failure", "kind", "words"),
    [
        (Fail(401, "bad key key-hunter2"), ModelError, r"bad key \[hidden\].*OPENAI_API_KEY"),
        (Fail(400, {"error": {"code": "context_length_exceeded"}}), ContextOverflowError, "small"),
    ],
)
def test_final_faults_are_worded_as_for_any_provider(failure, kind, words):
    with ChatServer([failure]) as server, pytest.raises(kind, match=words):
        call(adapted(server))


def test_the_deadline_holds():
    with ChatServer([KeepAlive("Some")]) as server, pytest.raises(ModelError, match="--timeout"):
        call(adapted(server, timeout=0.2))


def test_a_spec_is_resolved_by_pydantic_ai(monkeypatch):
    with ChatServer(["ok"]) as server:
        monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
        assert call(open_model("pydantic-ai:ollama:qwen3:4b")).text == "ok"
    assert server.requests[0]["model"] == "qwen3:4b"


def test_a_prompt_that_ollama_cut_is_refused_here_too(monkeypatch):
    with ChatServer(lambda _: Say("ok", usage=(2050, 1))) as server:
        monkeypatch.setenv("OLLAMA_BASE_URL", server.url)
        with pytest.raises(ContextOverflowError):
            call(open_model("pydantic-ai:ollama:test"), request("12 " * 2000))


def test_what_pydantic_ai_cannot_open_is_explained():
    with pytest.raises(InputError, match="Unknown"):
        call(open_model("pydantic-ai:nobody:test"))
    with pytest.raises(ModelError, match="OLLAMA_BASE_URL"):
        call(open_model("pydantic-ai:ollama:test"))
