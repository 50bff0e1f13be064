"""What each span says, in the names of OpenTelemetry's GenAI conventions where they have one.

Nobody's text is in a span unless `text_wanted()`.
"""

import json
import os
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from redraft.loop import events as e
from redraft.loop.state import State
from redraft.loop.steps import Call, Step
from redraft.loop.task import Task
from redraft.models.protocol import Reply, Request

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
# From our names and pydantic-ai's to the conventions'. The others are the same in both.
_PROVIDERS = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "google": "gcp.gemini",
    "google-gla": "gcp.gemini",
    "google-cloud": "gcp.vertex_ai",
    "google-vertex": "gcp.vertex_ai",
    "grok": "x_ai",
    "mistral": "mistral_ai",
    "openai-chat": "openai",
    "openai-responses": "openai",
    "xai": "x_ai",
}
_FINISHES = {"refusal": "content_filter"}

Facts = dict[str, Any]  # attributes; those that are None are left out


class Opening(NamedTuple):
    name: str
    facts: Facts
    remote: bool = False


class Closing(NamedTuple):
    facts: Facts
    error: str | None = None  # its kind, in a word
    message: str | None = None


def text_wanted() -> bool:
    return os.environ.get(_CAPTURE, "").strip().lower() in ("true", "span_only", "span_and_event")


def run(run_id: str, task: Task) -> Opening:
    facts = {
        "gen_ai.operation.name": "invoke_workflow",
        "gen_ai.workflow.name": task.recipe.name,
        "redraft.run.id": run_id,
    }
    return Opening(f"invoke_workflow {task.recipe.name}", facts)


def stopped(state: State) -> Closing:
    stop = state.stopped
    assert stop, "only a run that has stopped has an outcome"
    facts = {
        "redraft.run.stop_reason": stop.reason,
        "redraft.run.passed": stop.passed,
        "redraft.run.revisions": state.revisions(),
    }
    return Closing(facts, stop.reason if stop.error else None, stop.error)


def step(step: Step) -> Opening:
    facts = {
        "redraft.step.id": step.id,
        "redraft.step.round": step.round,
        "redraft.step.role": step.role if isinstance(step, Call) else None,
    }
    return Opening(f"step {step.kind}", facts)


def performed(event: e.Event) -> Closing:
    facts: Facts = {"redraft.step.event": event.kind}
    match event:
        case e.Planned():
            facts["redraft.remedy"] = event.plan.remedy
        case e.Checked():
            facts["redraft.checks.failed"] = sum(each.met is False for each in event.outcomes)
        case e.Reviewed():
            facts["redraft.review.score"] = None if event.score is None else float(event.score)
            facts["redraft.review.approved"] = event.approved
        case e.Ruled():
            facts["redraft.kept"] = event.kept
        case e.Failed():
            return Closing(facts, event.cause, event.message)
    return Closing(facts)


def call(step: Call, model: str, request: Request) -> Opening:
    provider, _, name = model.removeprefix("pydantic-ai:").partition(":")
    remote, name = bool(name) and provider != "local", name or model
    server = urlsplit(step.task.cast.base_url or "") if model.startswith("openai:") else None
    facts = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
        "gen_ai.request.model": name,
        "gen_ai.request.temperature": request.temperature,
        "gen_ai.request.max_tokens": request.max_tokens,
        "gen_ai.request.seed": request.seed,
        "gen_ai.output.type": "json" if request.schema else "text",
        "server.address": server and server.hostname,
        "server.port": server and server.port,
    }
    if text_wanted():
        messages = [_message(each.role, each.content) for each in request.messages]
        facts["gen_ai.input.messages"] = json.dumps(messages, ensure_ascii=False)
    return Opening(f"chat {name}", facts, remote)


def replied(reply: Reply) -> Closing:
    usage, finish = reply.usage, _FINISHES.get(reply.finish, reply.finish)
    facts: Facts = {
        "gen_ai.response.model": reply.model or None,
        "gen_ai.response.finish_reasons": (finish,),
        "gen_ai.usage.input_tokens": None if usage.estimated else usage.input_tokens,
        "gen_ai.usage.output_tokens": None if usage.estimated else usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens or None,
        "gen_ai.usage.cache_creation.input_tokens": reply.cache_write_tokens or None,
        "redraft.call.cost": usage.cost,
        "redraft.call.retries": usage.retries,
    }
    if text_wanted():
        message = _message("assistant", reply.text) | {"finish_reason": finish}
        facts["gen_ai.output.messages"] = json.dumps([message], ensure_ascii=False)
    return Closing(facts)


def _message(role: str, text: str) -> dict[str, Any]:
    # Half of a surrogate pair, which a server can send, would fail the export of a whole batch.
    content = text.encode(errors="replace").decode()
    return {"role": role, "parts": [{"type": "text", "content": content}]}
