import subprocess
import sys

import pytest
from support.calls import call
from support.chat_server import ChatServer

from redraft.errors import InputError, ModelError
from redraft.models import specs
from redraft.models.hosted.endpoints import find_endpoint
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.specs import as_model, open_model, recorded_address


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ("opnai:gpt-4o", "Did you mean openai:gpt-4o?"),
        ("google:gemini-2.5-flash", "Did you mean gemini:gemini-2.5-flash?"),
        ("gpt-4o", "Did you mean openai:gpt-4o?"),
        ("locl", "Did you mean local?"),
        ("", "PROVIDER:NAME"),
        ("openai:", "openai:NAME"),
        ("ollama", "ollama:NAME"),
        ("pydantic-ai:groq", "pydantic-ai:PROVIDER:NAME"),
        ("azure:mine", "AZURE_OPENAI_ENDPOINT"),
    ],
)
def test_a_bad_spec_is_told_how_to_mend_it(spec, advice):
    with pytest.raises(InputError) as caught:
        open_model(spec)
    assert advice in str(caught.value)


@pytest.mark.parametrize(
    "address",
    [
        "localhost:8000",
        "ftp://localhost",
        "http://",
        "http://me:hunter2@localhost:x",
        "http://[::1",
    ],
)
def test_a_malformed_address_is_refused_without_being_repeated(address):
    with pytest.raises(InputError, match="not a valid address") as caught:
        open_model("openai:test", base_url=address)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf")])
def test_a_timeout_must_be_a_length_of_time(timeout):
    with pytest.raises(InputError, match="timeout"):
        open_model("ollama:test", timeout=timeout)


@pytest.mark.parametrize("spec", ["anthropic:claude", "pydantic-ai:groq:llama"])
def test_a_missing_extra_gives_its_command(spec, monkeypatch):
    monkeypatch.setattr("redraft.extras.find_spec", lambda _: None)
    with pytest.raises(InputError) as caught:
        open_model(spec)
    assert f'pip install ".[{spec.partition(":")[0]}]"' in str(caught.value)


def test_opening_imports_nothing_heavy():
    program = """
import sys
from redraft.models.specs import as_model, open_model
for spec in ("openai:gpt-4o", "anthropic:claude", "pydantic-ai:groq:llama"):
    as_model(open_model(spec))
print({"openai", "anthropic", "pydantic_ai", "genai_prices", "httpx2"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


@pytest.mark.parametrize("name", sorted(set(PROVIDERS) - {"openai", "ollama"}))
def test_a_missing_key_fails_the_first_call_and_sends_nothing(name, monkeypatch):
    with ChatServer([]) as server:
        monkeypatch.setenv(PROVIDERS[name].address_variable, server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
        model = open_model(f"{name}:test")
        with pytest.raises(ModelError, match=f"Set {PROVIDERS[name].key_variable}"):
            call(model)
    assert not server.requests


def test_openai_itself_needs_a_key(monkeypatch):
    monkeypatch.setattr(specs.OpenAIWire, "send", None)  # whatever happens, nothing is sent
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        call(open_model("openai:gpt-4o"))


def test_a_key_with_a_stray_character_is_named_but_not_shown(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-abc\u200bdef")
    with ChatServer([]) as server, pytest.raises(ModelError, match="OPENAI_API_KEY") as caught:
        call(open_model("openai:test", base_url=server.url))
    assert "sk-abc" not in str(caught.value)


def test_base_url_wins_over_the_variable_and_is_for_openai_alone(monkeypatch):
    with ChatServer(["chosen"]) as chosen, ChatServer(["own"]) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        monkeypatch.setenv("OLLAMA_BASE_URL", other.url)
        assert call(open_model("openai:test", base_url=chosen.url)).text == "chosen"
        assert call(open_model("ollama:qwen3:4b", base_url=chosen.url)).text == "own"
    assert other.requests[0]["model"] == "qwen3:4b"


@pytest.mark.parametrize(
    ("name", "given", "used"),
    [
        ("azure", "https://example.test/", "https://example.test/openai/v1"),
        ("azure", "https://example.test/openai/v1/", "https://example.test/openai/v1"),
        ("ollama", "http://example.test:11434", "http://example.test:11434/v1"),
        ("openai", "http://example.test/v1/chat/completions", "http://example.test/v1"),
        ("anthropic", "http://example.test/v1", "http://example.test"),
    ],
)
def test_an_address_is_taken_as_people_paste_it(name, given, used):
    assert find_endpoint(PROVIDERS[name], given).url == used


def test_the_recorded_address_holds_no_credentials(monkeypatch):
    assert recorded_address(None) is None
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:pw@localhost:1/v1?api_key=k&api-version=2")
    assert recorded_address(None) == "http://localhost:1/v1?api-version=2"
    assert recorded_address("http://localhost:2/v1") == "http://localhost:2/v1"


def test_as_model_takes_specs_and_models_only():
    model = as_model("ollama:test")
    assert model.name == "ollama:test"
    assert as_model(model) is model
    with pytest.raises(InputError, match="not a model"):
        as_model(42)
