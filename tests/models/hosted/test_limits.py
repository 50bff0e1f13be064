"""What servers say when money or context runs short, and what a call then really costs."""

import json

import pytest
from genai_prices import Usage, calc_price
from support.calls import SCHEMA, Recorder, call, model_at, request
from support.chat_server import ChatServer, Drop, Fail, Raw, Say

import redraft
from redraft.errors import ModelError
from redraft.models.protocol import ContextOverflowError

CLAUDE = "anthropic:claude-sonnet-4-5"
BYOK = {
    "prompt_tokens": 10,
    "completion_tokens": 5,
    "cost": 0.002,
    "is_byok": True,
    "cost_details": {"upstream_inference_cost": 0.108},
}


def claudes_price(read, written):
    usage = Usage(input_tokens=read, output_tokens=written)
    return float(calc_price(usage, "claude-sonnet-4-5", provider_id="anthropic").total_price)


@pytest.mark.parametrize(
    "code",
    [
        "credit_balance_exhausted",
        "project_spend_limit_exceeded",
        "organization_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    ],
)
def test_a_spend_limit_is_not_waited_out(code):
    script = [Fail(429, {"error": {"message": "no", "code": code, "type": "rate_limit_error"}})]
    with ChatServer(script) as server, pytest.raises(ModelError, match="no quota or credit"):
        call(model_at(server))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "words",
    [
        "prompt too long; exceeded max context length by 12 tokens",
        "the input is longer than the context length",
        "The input (9000 tokens) is longer than the model's context length (8192 tokens).",
        "the input length exceeds the context length",
        "Context size has been exceeded.",
    ],
)
@pytest.mark.parametrize("status", [400, 500])
def test_an_overflow_is_known_in_any_wording(words, status):
    with ChatServer([Fail(status, words)]) as server, pytest.raises(ContextOverflowError):
        call(model_at(server))


@pytest.mark.parametrize(
    "words",
    [
        "'max_tokens' or 'max_completion_tokens' is too large: 8000. This model's maximum context "
        "length is 8192 tokens and your request has 500 input tokens (8000 > 8192 - 500).",
        "This model's maximum context length is 8192 tokens. However, you requested 8500 tokens "
        "(500 in the messages, 8000 in the completion).",
        "input length and `max_tokens` exceed context limit: 500 + 8000 > 8192",
    ],
)
def test_a_cap_that_does_not_fit_beside_the_prompt_is_lowered_for_that_call(words):
    with ChatServer([Fail(400, words), "ok", "ok"]) as server:
        model = model_at(server)
        reply = call(model, request(max_tokens=8000))
        call(model, request(max_tokens=8000))
    assert [each["max_tokens"] for each in server.requests] == [8000, 7692, 8000]
    assert "7692 was sent" in reply.warnings[0]


def test_a_prompt_that_leaves_no_room_for_a_reply_is_an_overflow():
    words = (
        "'max_tokens' is too large: 900. This model's maximum context length is 8192 tokens and "
        "your request has 8150 input tokens"
    )
    with ChatServer([Fail(400, words)]) as server, pytest.raises(ContextOverflowError) as caught:
        call(model_at(server), request(max_tokens=900))
    assert caught.value.window == 8192


def affording(tokens):
    return Fail(402, f"You requested up to 64000 tokens, but can only afford {tokens}.")


def test_openrouter_is_asked_for_no_more_than_the_credit_covers():
    with ChatServer([affording(3000), "ok"]) as server:
        assert call(model_at(server, "openrouter:a/b")).warnings == ()
    assert [each.get("max_tokens") for each in server.requests] == [None, 3000]


@pytest.mark.parametrize(("tokens", "tries"), [(12, 1), (3000, 2)])
def test_credit_that_covers_no_reply_is_final(tokens, tries):
    with (
        ChatServer(lambda _: affording(tokens)) as server,
        pytest.raises(ModelError, match="Add credit"),
    ):
        call(model_at(server, "openrouter:a/b"))
    assert len(server.requests) == tries


def test_a_reply_that_broke_its_schema_is_paid_for_and_asked_for_in_words():
    failed = Say("{", finish="schema_enforcement_failed", usage=(100, 40))
    with ChatServer([failed, Say("{}", usage=(100, 2)), "{}"]) as server:
        model = model_at(server, CLAUDE)
        reply = call(model, request(schema=SCHEMA))
        call(model, request(schema=SCHEMA))
    assert ["output_config" in each for each in server.requests] == [True, False, True]
    assert (reply.text, reply.usage.tokens) == ("{}", 242)
    assert reply.usage.cost == pytest.approx(claudes_price(200, 42))


def test_a_call_that_fails_for_good_counts_every_billed_try(clock):
    odd = Say("Text", finish="odd", usage=(100, 40))
    with ChatServer(lambda _: odd) as server, pytest.raises(ModelError) as caught:
        call(model_at(server, CLAUDE))
    assert caught.value.usage.cost == pytest.approx(claudes_price(300, 120))


@pytest.mark.parametrize(("broken", "billed"), [(Drop("Word " * 200), True), (Fail(500), False)])
def test_a_try_costs_money_once_the_model_has_begun_to_write(broken, billed, clock):
    whole = Say("Whole.", usage=(30, 9))
    with ChatServer([whole, broken, whole]) as server:
        model = model_at(server, "azure:gpt-4o")
        plain, retried = call(model).usage, call(model).usage
    assert (retried.cost > plain.cost, retried.tokens, retried.estimated) == (billed, 39, False)


def test_what_the_vendor_bills_to_ones_own_key_counts_against_the_budget():
    with ChatServer(lambda _: Say("Tea.", usage=BYOK)) as server:
        model = model_at(server, "openrouter:a/b")
        result = redraft.write("Describe tea.", model=model, recipe="reflective", budget_cost=0.01)
    assert (len(server.requests), result.stop_reason) == (1, "budget")
    assert result.usage.cost == pytest.approx(0.11)


@pytest.mark.parametrize(
    ("change", "cost"), [({"is_byok": False}, 0.002), ({"cost_details": None}, None)]
)
def test_the_vendors_bill_is_neither_counted_twice_nor_taken_for_nothing(change, cost):
    with ChatServer([Say("Tea.", usage=BYOK | change)]) as server:
        assert call(model_at(server, "openrouter:a/b")).usage.cost == cost


def test_an_anthropic_gateway_need_not_name_its_events():
    events = [
        {"type": "message_start", "message": {"usage": {"input_tokens": 7}}},
        {"type": "ping"},
        {"delta": {"type": "text_delta", "text": "Tea."}, "type": "content_block_delta"},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
    ]
    lines = [f"data: {json.dumps(event)}\n\n".encode() for event in events]
    sink = Recorder()
    with ChatServer([Raw([*lines, b"data: [DONE]\n\n"])]) as server:
        reply = call(model_at(server, CLAUDE), sink=sink)
    assert (reply.text, sink.text, reply.usage.input_tokens) == ("Tea.", "Tea.", 7)
