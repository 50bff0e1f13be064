"""Falling back from what a server rejects, and remembering it."""

import asyncio

import pytest
from support.calls import SCHEMA, Recorder, call, model_at, request
from support.chat_server import ChatServer, Fail

from redraft.errors import ModelError


def formats(server):
    return [body.get("response_format", {}).get("type") for body in server.requests]


def rejecting(field, failure):
    return ChatServer(lambda body: failure if field in body else "{}")


@pytest.mark.parametrize(
    "failure",
    [
        Fail(400, "response_format is unavailable"),
        Fail(422, "no"),
        Fail(500, "bad response_format"),
    ],
)
def test_schema_falls_to_json_mode_then_to_the_prompt_and_is_remembered(failure):
    with rejecting("response_format", failure) as server:
        model = model_at(server)
        replies = [call(model, request(schema=SCHEMA)) for _ in range(2)]
    assert formats(server) == ["json_schema", "json_object", None, None]
    assert [(reply.usage.retries, reply.warnings) for reply in replies] == [(0, ())] * 2


def test_concurrent_rejections_fall_one_step_only():
    def json_mode_only(body):
        return "{}" if "json_schema" not in body["response_format"] else Fail(400, "json_schema?")

    async def together(model):
        asked = request("Judge it.", schema=SCHEMA)
        await asyncio.gather(*(model.complete(asked, Recorder()) for _ in range(8)))
        await model.complete(asked, Recorder())

    with ChatServer(json_mode_only) as server:
        asyncio.run(together(model_at(server)))
    assert formats(server).count("json_object") == 9
    assert formats(server).count("json_schema") <= 8
    assert "JSON" in server.requests[-1]["messages"][-1]["content"]


def test_a_rejection_for_another_reason_costs_later_calls_nothing():
    with ChatServer([Fail(400, "no")] * 3 + ["{}"]) as server:
        model = model_at(server)
        with pytest.raises(ModelError, match="rejected the request"):
            call(model, request(schema=SCHEMA))
        call(model, request(schema=SCHEMA))
    assert formats(server) == ["json_schema", "json_object", None, "json_schema"]


def test_anthropic_falls_straight_to_the_prompt():
    with rejecting("output_config", Fail(400, "output_config.format: not supported")) as server:
        call(model_at(server, "anthropic:test"), request(schema=SCHEMA))
    assert ["output_config" in body for body in server.requests] == [True, False]


@pytest.mark.parametrize(
    ("field", "body"),
    [
        ("temperature", {"error": {"param": "temperature", "message": "Only 1 is supported."}}),
        ("seed", [{"error": {"code": 400, "message": 'Unknown name "seed"'}}]),
        ("seed", {"detail": [{"loc": ["body", "seed"], "input": {"temperature": 0.2}}]}),
    ],
)
def test_a_rejected_setting_is_dropped_once_with_a_warning(field, body):
    with rejecting(field, Fail(400, body)) as server:
        model = model_at(server)
        replies = [call(model, request(temperature=0.2, seed=7, schema=SCHEMA)) for _ in range(2)]
    assert formats(server) == ["json_schema"] * 3
    assert set(server.requests[0]) - set(server.requests[-1]) == {field}
    assert all(len(reply.warnings) == 1 and field in reply.warnings[0] for reply in replies)


def test_a_server_that_refuses_to_stream_is_asked_for_whole_replies():
    with rejecting("stream", Fail(400, "You must be verified to stream this model")) as server:
        model = model_at(server)
        replies = [call(model), call(model)]
    assert [(reply.text, reply.usage.estimated) for reply in replies] == [("{}", False)] * 2
    assert [body.keys() & {"stream", "stream_options"} for body in server.requests[1:]] == [
        set(),
        set(),
    ]


def test_a_stream_that_failed_is_no_refusal_to_stream(clock):
    with ChatServer([Fail(500, "stream closed"), "Whole."]) as server:
        assert call(model_at(server)).usage.retries == 1
    assert server.requests[-1]["stream"] is True


def test_rejected_stream_options_leave_usage_estimated():
    with rejecting("stream_options", Fail(400, "Unknown field: stream_options")) as server:
        reply = call(model_at(server))
    assert (reply.usage.estimated, reply.warnings) == (True, ())


@pytest.mark.parametrize(
    ("spec", "first", "second"),
    [
        ("openai:test", "max_tokens", "max_completion_tokens"),
        ("azure:test", "max_completion_tokens", "max_tokens"),
    ],
)
def test_a_rejected_cap_field_is_swapped(spec, first, second):
    with rejecting(first, Fail(400, f"'{first}' is not supported. Use '{second}'.")) as server:
        model = model_at(server, spec)
        replies = [call(model, request(max_tokens=50)) for _ in range(2)]
    assert [body.get(second) for body in server.requests] == [None, 50, 50]
    assert replies[0].warnings == ()


@pytest.mark.parametrize(("cap", "warnings"), [(None, 0), (9000, 1)])
def test_a_cap_above_the_models_ceiling_is_lowered(cap, warnings):
    def up_to_4096(body):
        complaint = f"max_tokens: {body['max_tokens']} > 4096, the maximum for claude-2024-03"
        return Fail(400, complaint) if body["max_tokens"] > 4096 else "ok"

    with ChatServer(up_to_4096) as server:
        reply = call(model_at(server, "anthropic:test"), request(max_tokens=cap))
    assert (server.requests[-1]["max_tokens"], len(reply.warnings)) == (4096, warnings)


def test_adapting_ends_when_nothing_is_left_to_drop():
    everything = Fail(400, "temperature seed max_tokens max_completion_tokens json_schema")
    with ChatServer(lambda _: everything) as server, pytest.raises(ModelError):
        call(model_at(server), request(temperature=1, seed=1, max_tokens=9, schema=SCHEMA))
    assert len(server.requests) == 7
