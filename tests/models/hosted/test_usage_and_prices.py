"""Tokens, cost and the silent cut."""

import pytest
from genai_prices import Usage, calc_price
from support.calls import call, model_at, request
from support.chat_server import ChatServer, Raw, Say

from redraft.models.protocol import ContextOverflowError, Traits
from redraft.models.specs import open_model

LONG = "The quick brown fox jumps again. " * 1000


def usage_for(usage, spec="openai:test", prompt="Write."):
    with ChatServer([Say("Some text.", usage=usage)]) as server:
        return call(model_at(server, spec), request(prompt)).usage


@pytest.mark.parametrize("usage", [None, (0, 0), {"prompt_tokens": "many"}])
@pytest.mark.parametrize("spec", ["azure:gpt-4o", "anthropic:claude-sonnet-4-5"])
def test_missing_usage_is_estimated_and_has_no_cost(usage, spec):
    used = usage_for(usage, spec)
    assert (used.estimated, used.cost) == (True, None)
    assert min(used.input_tokens, used.output_tokens) > 0


def test_thinking_left_out_of_the_completion_count_is_counted():
    usage = {"prompt_tokens": 35, "completion_tokens": 12, "total_tokens": 109}
    assert usage_for(usage, "gemini:test").output_tokens == 74


def test_usage_on_every_chunk_is_not_summed():
    chunks = [
        {
            "choices": [{"delta": {"content": "a"}, "finish_reason": finish}],
            "usage": {"prompt_tokens": 10, "completion_tokens": written},
        }
        for written, finish in [(1, None), (2, "stop")]
    ]
    with ChatServer([Raw(chunks)]) as server:
        assert call(model_at(server, "gemini:test")).usage.tokens == 12


def test_cached_tokens_are_input_at_their_own_price():
    usage = {
        "input_tokens": 600,
        "cache_read_input_tokens": 7000,
        "cache_creation_input_tokens": 400,
        "output_tokens": 50,
    }
    used = usage_for(usage, "anthropic:claude-sonnet-4-5", LONG)
    same = Usage(
        input_tokens=8000, cache_read_tokens=7000, cache_write_tokens=400, output_tokens=50
    )
    listed = calc_price(same, "claude-sonnet-4-5", provider_id="anthropic").total_price
    assert (used.input_tokens, used.cost) == (8000, float(listed))


def test_a_reported_cost_wins():
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "cost": 0.5}
    assert usage_for(usage, "openrouter:openai/gpt-4o").cost == 0.5


@pytest.mark.parametrize(
    ("spec", "cost"), [("ollama:test", 0), ("openai:gpt-4o", None), ("deepseek:unlisted", None)]
)
def test_a_price_is_never_guessed(spec, cost):
    assert usage_for((10, 5), spec).cost == cost


def test_traits_come_from_the_price_list():
    assert open_model("openai:gpt-4o").traits == Traits(window=128_000, priced=True)
    assert open_model("openai:gpt-4o", base_url="http://localhost:1/v1").traits == Traits()
    assert open_model("openai:unlisted").traits == Traits()
    assert open_model("ollama:test").traits == Traits(priced=True)


@pytest.mark.parametrize(
    ("prompt", "read"),
    [(LONG, 2048), (LONG, 4096), (LONG, 3000), ("春眠不觉晓，处处闻啼鸟。" * 600, 2048)],
    ids=["2048", "4096", "3000", "chinese"],
)
def test_a_silent_cut_is_an_overflow_that_was_paid_for(prompt, read):
    with pytest.raises(ContextOverflowError, match=r"silently.*OLLAMA_CONTEXT_LENGTH") as caught:
        usage_for((read, 5), prompt=prompt)
    assert caught.value.window == read
    assert (caught.value.usage.calls, caught.value.usage.tokens) == (1, read + 5)


@pytest.mark.parametrize(
    ("prompt", "read"),
    [
        (LONG, 10),
        (LONG, 7168),
        ("春眠不觉晓，处处闻啼鸟。" * 600, 4096),
        ("यह एक लंबा वाक्य है। " * 500, 3000),
        (f"| a |{' ' * 200}| {'-' * 200} |\n" * 100, 1024),
    ],
    ids=["placeholder", "english", "chinese", "hindi", "padding"],
)
def test_a_thrifty_tokenizer_is_not_taken_for_a_cut(prompt, read):
    assert usage_for((read, 5), prompt=prompt).input_tokens == read
