"""Ollama is given the context that a prompt needs, and a reply to a cut prompt is never used."""

import pytest
from support.calls import SCHEMA, Recorder, call, model_at, request
from support.ollama_server import OllamaServer

import redraft
from redraft.models.protocol import ContextOverflowError

either_spec = pytest.mark.parametrize("spec", ["ollama:test", "openai:test"])
OWN_WORDS = 2  # of the system message


def words(count, word="tea", **fields):
    return request(f"{word} " * (count - OWN_WORDS), **fields)


def test_settings_go_in_ollamas_own_fields_and_the_temperature_is_left_to_the_model():
    sink = Recorder()
    with OllamaServer() as server:
        server.reply = "Tea\x85is\u2028古老."
        model = model_at(server, "ollama:test")
        reply = call(model, sink=sink)
        call(model, request(schema=SCHEMA, max_tokens=77, temperature=0, seed=0))
    plain, set_ = server.chats
    assert (reply.text, sink.text, reply.usage.cost) == (server.reply, server.reply, 0)
    assert (plain["options"], plain["truncate"], plain["shift"]) == (
        {"num_ctx": 8192},
        False,
        False,
    )
    assert set_["options"] == {"num_ctx": 8192, "num_predict": 77, "temperature": 0, "seed": 0}
    assert set_["format"] == SCHEMA


def test_the_context_grows_to_fit_and_the_model_is_loaded_again_only_then():
    with OllamaServer() as server:
        model = model_at(server, "ollama:test")
        sizes = [100, 5000, 9000, 100, 11_000]
        assert [call(model, words(size)).usage.input_tokens for size in sizes] == sizes
        call(model_at(server, "ollama:test"))  # as the next command would
    assert server.loads == [8192, 16_384]


@pytest.mark.parametrize("old", [False, True])
@either_spec
def test_a_prompt_with_more_tokens_than_was_guessed_is_still_read_whole(spec, old):
    sink = Recorder()
    with OllamaServer(old=old) as server:
        reply = call(model_at(server, spec), words(9000, "a"), sink)
    assert (reply.usage.input_tokens, sink.text) == (9000, server.reply)


def test_ollama_behind_a_base_url_is_known_by_its_first_reply():
    with OllamaServer() as server:
        model = model_at(server)
        call(model), call(model)
    assert ["options" in chat for chat in server.chats] == [False, True]
    assert server.loads == [4096]


@either_spec
def test_a_prompt_beyond_the_models_own_limit_is_refused(spec):
    with OllamaServer(limit=8192) as server, pytest.raises(ContextOverflowError) as caught:
        call(model_at(server, spec), words(9000))
    assert caught.value.window == 8192
    assert "Choose a model with a larger context" in str(caught.value)


def test_a_context_that_memory_cannot_hold_is_given_up():
    with OllamaServer() as server:
        server.memory = 8192
        model = model_at(server, "ollama:test")
        with pytest.raises(ContextOverflowError, match="Free some memory"):
            call(model, words(9000))
        assert call(model).text == server.reply


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("signed", [False, True])
@either_spec
def test_a_slight_cut_is_refused_where_only_chat_completions_are_served(spec, signed, old):
    with (
        OllamaServer(native=False, signed=signed, old=old) as server,
        pytest.raises(ContextOverflowError, match="OLLAMA_CONTEXT_LENGTH"),
    ):
        call(model_at(server, spec), words(4100))


@either_spec
def test_a_prompt_that_has_the_size_of_a_cut_one_by_chance_is_kept(spec):
    with OllamaServer(native=False) as server:
        reply = call(model_at(server, spec), words(2050))
    assert (reply.text, reply.usage.calls, server.chats[1]["max_tokens"]) == (server.reply, 1, 1)


def test_a_reply_that_pushed_the_prompt_out_of_the_context_is_refused():
    with OllamaServer(native=False) as server:
        server.reply = "tea " * 300
        with pytest.raises(ContextOverflowError):
            call(model_at(server), words(3900))
        server.context = 8192
        assert call(model_at(server), words(3900)).text == server.reply


def test_chat_completions_are_given_ollamas_usual_temperature():
    with OllamaServer(native=False) as server:
        model = model_at(server)
        call(model), call(model), call(model, request(temperature=0))
    assert [chat.get("temperature") for chat in server.chats] == [None, 0.8, 0]


@pytest.mark.parametrize("path", ["/api/version", "/api/show", "/api/ps", "/api/chat"])
def test_a_proxy_may_block_any_part_of_ollamas_own_api(path):
    with OllamaServer() as server:
        server.blocked = [path]
        assert call(model_at(server, "ollama:test")).text == server.reply


def test_a_run_whose_sources_were_cut_does_not_pass():
    source = redraft.Source(name="long", text="tea " * 4200)
    with OllamaServer(native=False) as server, pytest.raises(redraft.ModelError, match="cut"):
        redraft.write("Describe tea.", sources=source, model="openai:test", base_url=server.url)
