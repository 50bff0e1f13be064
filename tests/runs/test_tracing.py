"""Spans, as a program's own tracer provider and a collector get them."""

import asyncio
import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from opentelemetry import trace
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support.chat_server import Fail, KeepAlive, Say
from support.command import redraft as command
from support.fake_server import answers, questions, score

import redraft
from redraft.cli.telemetry import export_traces

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
SECRET = "zanzibar"


@pytest.fixture
def spans(monkeypatch):
    """Gives the finished spans whose names start with a word, in the order that they began."""
    exporter, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    # The real setter works only once in a process.
    monkeypatch.setattr(trace, "get_tracer_provider", lambda: provider)
    return lambda word="": sorted(
        (span for span in exporter.get_finished_spans() if span.name.startswith(word)),
        key=lambda span: span.start_time,
    )


def everything_in(spans):
    assert spans()
    return "".join(span.to_json() for span in spans())


def test_a_run_holds_its_steps_and_a_step_its_call(spans, fake_server):
    server = fake_server(writer=[Fail(500), Say("Tea is old.", usage=(30, 4))], critic=[score(9)])
    result = redraft.write("Describe tea.", recipe="reflective", seed=7, **server.options)

    names = {span.context.span_id: span.name for span in spans()}
    run = "invoke_workflow reflective"
    assert [(span.name, span.parent and names[span.parent.span_id]) for span in spans()] == [
        (run, None),
        ("step decide", run),
        ("step write", run),
        ("chat writer", "step write"),
        ("step inspect", run),
        ("step decide", run),
        ("step review", run),
        ("chat critic", "step review"),
    ]
    assert spans(run)[0].attributes == {
        "gen_ai.operation.name": "invoke_workflow",
        "gen_ai.workflow.name": "reflective",
        "redraft.run.id": result.run_id,
        "redraft.run.stop_reason": "passed",
        "redraft.run.passed": True,
        "redraft.run.revisions": 0,
    }
    writer, critic = spans("chat")
    assert writer.kind is trace.SpanKind.CLIENT
    assert writer.attributes == {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "writer",
        "gen_ai.request.seed": 7,
        "gen_ai.output.type": "text",
        "gen_ai.response.model": "writer",
        "gen_ai.response.finish_reasons": ("stop",),
        "gen_ai.usage.input_tokens": 30,
        "gen_ai.usage.output_tokens": 4,
        "server.address": "127.0.0.1",
        "server.port": int(re.search(r":(\d+)/", server.url)[1]),
        "redraft.call.retries": 1,
    }
    assert critic.attributes["gen_ai.output.type"] == "json"
    assert spans("step review")[0].attributes["redraft.review.score"] == 9
    assert all(span.status.is_ok for span in spans())


def test_runs_at_once_stay_under_their_own_callers(spans):
    async def shop(name):
        with trace.get_tracer("shop").start_as_current_span(name) as span:
            model = redraft.ScriptedModel(["Tea.", score(9)])
            await redraft.awrite("Describe tea.", recipe="reflective", model=model, run_id=name)
            return span.get_span_context().trace_id

    async def both():
        return await asyncio.gather(shop("one"), shop("two"))

    for name, trace_id in zip(("one", "two"), asyncio.run(both()), strict=True):
        own = [span for span in spans() if span.context.trace_id == trace_id]
        assert (len(own), own[1].attributes["redraft.run.id"]) == (9, name)


def test_cached_tokens_are_in_the_span_and_the_result(spans, fake_server):
    details = {"cached_tokens": 20, "cache_write_tokens": 6}
    usage = {"prompt_tokens": 30, "completion_tokens": 4, "prompt_tokens_details": details}
    result = redraft.write(
        "Describe tea.", **fake_server(writer=[Say("Tea.", usage=usage)]).options
    )
    said = spans("chat")[0].attributes
    assert said["gen_ai.usage.cache_read.input_tokens"] == result.usage.cached_tokens == 20
    assert said["gen_ai.usage.cache_creation.input_tokens"] == 6


@pytest.mark.parametrize(
    ("ours", "theirs"), [("mistral", "mistral_ai"), ("bedrock", "aws.bedrock")]
)
def test_a_provider_has_the_name_that_the_conventions_give_it(ours, theirs, spans):
    class Named(redraft.ScriptedModel):
        name = f"pydantic-ai:{ours}:large"

    redraft.write("Describe tea.", model=Named(["Tea."]), critic_model="none")
    assert spans("chat")[0].attributes["gen_ai.provider.name"] == theirs


def test_usage_that_a_server_did_not_report_is_left_out(spans, fake_server):
    redraft.write("Describe tea.", **fake_server(writer=[Say("Tea.", usage=None)]).options)
    assert "gen_ai.usage" not in everything_in(spans)


@pytest.mark.parametrize("setting", ["", "false", "NO_CONTENT", "EVENT_ONLY"])
def test_no_text_is_in_a_span_by_default(spans, monkeypatch, setting):
    monkeypatch.setenv(CAPTURE, setting)
    asked = questions((SECRET, f"Is it about {SECRET}?"))
    script = [asked, f"{SECRET} is far.", answers((SECRET, SECRET), "yes")]
    model = redraft.ScriptedModel([*script, *[redraft.ModelError(SECRET)] * 4])
    sources = [redraft.Source(name=SECRET, text=SECRET)]
    with pytest.raises(redraft.ModelError, match=SECRET):
        redraft.write(f"Describe {SECRET}.", require=SECRET, sources=sources, model=model)
    with pytest.raises(KeyError, match=SECRET):
        redraft.write("Describe tea.", model=redraft.ScriptedModel([KeyError(SECRET)]))

    assert SECRET not in everything_in(spans)
    errors = [span.attributes["error.type"] for span in spans() if not span.status.is_ok]
    assert errors == ["model_failed", "model", "ModelError", *["KeyError"] * 3]


@pytest.mark.parametrize("setting", ["true", "SPAN_ONLY"])
def test_text_is_there_when_asked_for(spans, monkeypatch, setting):
    monkeypatch.setenv(CAPTURE, setting)
    model = redraft.ScriptedModel(["茶很古老。", redraft.ModelError(SECRET)])
    with pytest.raises(redraft.ModelError):
        redraft.write("Describe tea.", recipe="reflective", model=model)

    writer, critic = spans("chat")
    assert json.loads(writer.attributes["gen_ai.input.messages"]) == [
        {"role": message.role, "parts": [{"type": "text", "content": message.content}]}
        for message in model.requests[0].messages
    ]
    parts = [{"type": "text", "content": "茶很古老。"}]
    assert json.loads(writer.attributes["gen_ai.output.messages"]) == [
        {"role": "assistant", "parts": parts, "finish_reason": "stop"}
    ]
    assert critic.status.description == SECRET


def test_a_cancelled_run_ends_its_spans_without_an_error(spans, fake_server):
    for event in redraft.stream("Describe tea.", **fake_server(writer=[KeepAlive("Tea")]).options):
        if event.kind == "token":
            break
    assert spans("invoke")[0].attributes["redraft.run.stop_reason"] == "cancelled"
    assert spans("chat")[0].status.is_ok


def python(code, **env):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | env
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_opentelemetry_is_not_imported_until_it_is_configured():
    code = """
import sys, redraft, redraft.cli.telemetry
redraft.cli.telemetry.export_traces()
redraft.write("Describe tea.", model=redraft.ScriptedModel(["Tea."]), critic_model="none")
print([name for name in sys.modules if name.startswith("opentelemetry")])
"""
    assert python(code) == "[]\n"


def test_the_manuals_example(fake_server):
    """In a process of its own, because it sets the global provider."""
    page = (Path(__file__).parents[2] / "docs" / "tracing.md").read_text(encoding="utf-8")
    verdict = questions() | answers("yes", "yes")
    server = fake_server(writer=lambda prompt: verdict if "JSON" in prompt else "Tea is old.")
    code = re.search(r"```py\n(.*?)```", page, re.DOTALL)[1]
    shown = python(code, REDRAFT_MODEL="openai:writer", OPENAI_BASE_URL=server.url)
    assert '"chat writer"' in shown
    assert len(set(re.findall(r'"trace_id": "(\w+)"', shown))) == 1


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts.append((self.path, self.headers["x-team"], body))
        self.send_response(self.server.status)
        self.end_headers()

    def log_message(self, *_):
        """Tests are quiet."""


@pytest.fixture
def collector(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        server.posts, server.status = [], 200
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("status", [200, 403])
def test_the_command_exports_and_a_refusal_does_it_no_harm(collector, fake_server, status):
    collector.status = status
    flags, env = fake_server(writer=[SECRET]).flags, {"OTEL_EXPORTER_OTLP_HEADERS": "x-team=tea"}
    done = command("write", f"Name {SECRET} in at most 5 words.", "-q", *flags, env=env)
    assert (done.returncode, done.stdout) == (0, f"{SECRET}\n")
    assert ("403" in done.stderr) == (status == 403)

    names = []
    for path, team, body in collector.posts:
        assert (path, team, SECRET.encode() in body) == ("/v1/traces", "tea", False)
        (sent,) = ExportTraceServiceRequest.FromString(body).resource_spans
        resource = {each.key: each.value.string_value for each in sent.resource.attributes}
        assert resource["service.name"] == "redraft"
        names += [span.name for scope in sent.scope_spans for span in scope.spans]
    assert {"invoke_workflow verified", "step write", "chat writer"} <= set(names)


@pytest.mark.parametrize(
    ("name", "value", "warning"),
    [
        ("OTEL_SDK_DISABLED", "TRUE", ""),
        ("OTEL_TRACES_EXPORTER", "none", ""),
        ("OTEL_TRACES_EXPORTER", "zipkin", "otlp, console or none"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "http/protobuf"),
        ("OTEL_ATTRIBUTE_COUNT_LIMIT", "many", "OTEL_ATTRIBUTE_COUNT_LIMIT"),
    ],
)
def test_settings_that_leave_tracing_off(collector, monkeypatch, capsys, name, value, warning):
    monkeypatch.setenv(name, value)
    export_traces()
    assert isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)
    said = capsys.readouterr().err
    assert warning in said if warning else not said


def test_a_missing_extra_is_a_warning(collector, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "opentelemetry.exporter.otlp.proto.http", None)
    export_traces()
    assert 'pip install ".[otel]"' in capsys.readouterr().err
