"""Which errors are retried, for how long, and what their messages show."""

import logging
import pickle
import re
import socket
import traceback
from email.utils import formatdate
from time import time

import pytest
from support.calls import Recorder, call, model_at
from support.chat_server import ChatServer, ErrorInStream, Fail, Raw, Say

from redraft.errors import ModelError
from redraft.messages import worded
from redraft.models.fallback import WithFallback
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.protocol import ContextOverflowError
from redraft.models.specs import open_model


def error(status, message="no", **members):
    return Fail(status, {"error": {"message": message, **members}})


def google(status, *details):
    return Fail(status, [{"error": {"code": status, "message": "no", "details": details}}])


def test_two_429s_are_waited_out(clock):
    sink = Recorder()
    with ChatServer([Fail(429, headers={"Retry-After": "7"})] * 2 + ["ok"]) as server:
        reply = call(model_at(server), sink=sink)
    assert (reply.text, reply.usage.calls, reply.usage.retries) == ("ok", 1, 2)
    assert clock.now == pytest.approx(14)
    assert ["429" in reason for reason in sink.resets] == [True, True]


@pytest.mark.parametrize(
    ("failure", "least", "most"),
    [
        (Fail(429, headers={"retry-after-ms": "2500", "Retry-After": "9"}), 2.5, 2.5),
        (Fail(503, headers={"Retry-After": "1.5"}), 1.5, 1.5),
        (google(429, {"retryDelay": "12s"}), 12, 12),
        (Fail(402, headers={"Retry-After": "3"}), 3, 3),
        (Fail(429, headers={"Retry-After": "nan"}), 0.1, 0.4),
        (Fail(429, headers={"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}), 0.1, 0.4),
        (Fail(502, b"<html>Bad gateway</html>"), 0.1, 0.4),
        (Fail(408), 0.1, 0.4),
        (error(529, type="overloaded_error"), 0.1, 0.4),
        (error(429, "input token count per minute exceeded"), 0.1, 0.4),
    ],
)
def test_the_first_wait_is_the_servers_or_else_short(failure, least, most, clock):
    with ChatServer([failure, "ok"]) as server:
        call(model_at(server))
    assert least <= clock.sleeps[0] <= most


def test_retry_after_may_be_a_date(clock):
    def script(_):
        date = formatdate(time() + 30, usegmt=True)
        return "ok" if clock.sleeps else Fail(429, headers={"Retry-After": date})

    with ChatServer(script) as server:
        call(model_at(server))
    assert 25 <= clock.sleeps[0] <= 30


@pytest.mark.parametrize("status", [429, 500])
def test_tries_are_bounded_counted_and_further_and_further_apart(status, clock):
    with ChatServer(lambda _: Fail(status)) as server, pytest.raises(ModelError) as caught:
        call(model_at(server))
    assert len(server.requests) == caught.value.usage.retries == 9
    assert "tried 9 times" in str(caught.value)
    assert 10 < clock.now < 90


@pytest.mark.parametrize(("wait", "timeout"), [("3600", 7200), ("30", 10)])
def test_a_wait_beyond_the_allowance_is_not_begun(wait, timeout, clock):
    script = [Fail(429, headers={"Retry-After": wait})]
    with ChatServer(script) as server, pytest.raises(ModelError, match=f"wait of {wait} s"):
        call(model_at(server, timeout=timeout))
    assert clock.sleeps == []


@pytest.mark.parametrize(
    ("name", "failure"),
    [
        *((name, Fail(401)) for name in PROVIDERS),
        ("openai", error(429, code="insufficient_quota")),
        ("openai", ErrorInStream(error={"code": "insufficient_quota"})),
        ("deepseek", Fail(402)),
        ("dashscope", error(400, code="Arrearage")),
        ("anthropic", error(400, "Your credit balance is too low", type="invalid_request_error")),
        ("anthropic", error(429, "You have reached your API usage limits")),
        ("gemini", google(429, {"violations": [{"quotaId": "RequestsPerDayPerProject"}]})),
        ("gemini", google(400, {"reason": "API_KEY_INVALID"})),
        ("openrouter", Fail(402)),
    ],
)
def test_key_and_quota_errors_are_final_and_name_the_variable(name, failure):
    variable = PROVIDERS[name].key_variable
    with ChatServer([failure]) as server, pytest.raises(ModelError, match=variable):
        call(model_at(server, f"{name}:test"))
    assert len(server.requests) == 1


def test_dashscopes_insufficient_quota_is_a_throttle(clock):
    with ChatServer([error(429, code="insufficient_quota"), "ok"]) as server:
        assert call(model_at(server, "dashscope:test")).text == "ok"


@pytest.mark.parametrize(
    ("failure", "window"),
    [
        (error(400, code="context_length_exceeded"), None),
        (error(400, "This model's maximum context length is 8192 tokens. Lower max_tokens."), 8192),
        (error(500, type="exceed_context_size_error", n_ctx=4096), 4096),
        (error(400, "prompt is too long: 210000 tokens > 200000 maximum"), 200000),
        (error(400, "Range of input length should be [1, 30720]"), 30720),
        (error(400, "The input token count (9) exceeds the maximum tokens allowed (1024)."), 1024),
        (Fail(400, {"error": "The model is loaded with context length of only 4096 tokens"}), 4096),
        (Fail(413, b"too large"), None),
    ],
)
def test_an_overflow_is_final_and_carries_the_window(failure, window):
    with ChatServer([failure]) as server, pytest.raises(ContextOverflowError) as caught:
        call(model_at(server))
    assert caught.value.window == window


def test_a_refused_connection_fails_soon_and_names_the_address(clock):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))  # ours, but not listening
        address = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        with pytest.raises(ModelError, match=f"{address} could not be reached.*--base-url"):
            call(open_model("openai:test", base_url=address))
    assert clock.now < 3


def test_an_unusable_proxy_setting_is_a_model_error(monkeypatch):
    monkeypatch.setenv("all_proxy", "nonsense://127.0.0.1")
    with ChatServer([]) as server, pytest.raises(ModelError, match="ALL_PROXY"):
        call(model_at(server))


@pytest.mark.parametrize("name", ["openai", "anthropic"])
@pytest.mark.parametrize("login", ["", "me:p%40ss-hunter2@"])
def test_echoed_credentials_reach_no_error_repr_or_log(name, login, monkeypatch, caplog, clock):
    def echo(_):
        said = f"{server.headers[-1]['authorization']} {server.paths[-1]} p@ss-hunter2"
        said = said if login else said.removesuffix("p@ss-hunter2")
        return Fail(500 if len(server.requests) == 1 else 401, f"{said} sk-hunter2****ends")

    caplog.set_level(logging.DEBUG)
    sink = Recorder()
    with ChatServer(echo) as server:
        address = server.url.replace("//", f"//{login}") + "?key=query-hunter2"
        monkeypatch.setenv(PROVIDERS[name].address_variable, address)
        monkeypatch.setenv(PROVIDERS[name].key_variable, "key-hunter2")
        model = open_model(f"{name}:test")
        with pytest.raises(ModelError) as caught:
            call(model, sink=sink)
    assert server.paths[0].endswith("?key=query-hunter2")
    scheme, credential = server.headers[0]["authorization"].split()
    assert scheme == ("Basic" if login else "Bearer")
    shown = [*traceback.format_exception(caught.value), repr(model), caplog.text, *sink.resets]
    assert not [text for text in shown if "hunter2" in text or credential in text]
    assert caught.value.__context__ is None


def test_a_servers_words_are_short_and_printable():
    noise = "\x1b[2Jwiped\x07\r\n\u202e" + "x" * 100_000
    with ChatServer([Fail(400, noise)]) as server, pytest.raises(ModelError) as caught:
        call(model_at(server))
    assert ": wiped xxx" in str(caught.value)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 600


KEY = "secret-of-OPENAI_API_KEY"


@pytest.mark.parametrize(
    "failure",
    [
        *(Fail(status, KEY, {"Retry-After": "1"}) for status in (400, 401, 402, 404, 413, 500)),
        ErrorInStream(error={"code": "insufficient_quota", "message": KEY}),
        Say("Odd", finish=KEY),
        Raw([{"choices": KEY}]),
        Raw([KEY.encode()], "text/html"),
    ],
)
def test_a_failure_can_be_said_in_chinese_and_its_arguments_hold_no_key(failure, clock):
    sink = Recorder()
    with ChatServer(lambda _: failure) as server, pytest.raises(ModelError) as caught:
        call(WithFallback(model_at(server), model_at(server, "openai:spare")), sink=sink)
    messages = [caught.value.message, *sink.resets]
    assert "[hidden]" in worded(caught.value.message, "zh")
    assert not [each for each in messages if re.search(r"[a-z]+ [a-z]+ ", worded(each, "zh"))]
    assert KEY.encode() not in pickle.dumps(messages)  # which holds the arguments at every depth
