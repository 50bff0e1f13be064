"""Each framework's own kind of model, in the loop."""

import asyncio
import json
from dataclasses import dataclass
from typing import Any

import pytest
from agent_framework import BaseChatClient, ChatResponseUpdate, Content
from agent_framework import exceptions as agent_errors
from langchain_core import exceptions as langchain_errors
from langchain_core.language_models import BaseChatModel, FakeListChatModel, ParrotFakeChatModel
from langchain_core.messages import AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.runnables import RunnableLambda
from pydantic import SecretStr
from support.fake_server import score

import redraft
from redraft.hosts.agent_framework import build_workflow
from redraft.hosts.langgraph import build_graph

KEY = "sk-very-secret-key"
A, GOOD = "Tea is old.", json.dumps(score(9))


@dataclass
class Script:
    """Replies for either kind of model: text, (text, finish reason), or an exception."""

    lines: list

    def __post_init__(self):
        self.asked = []

    def reply(self, roles, settings):
        self.asked.append((roles, settings))
        line = self.lines[len(self.asked) - 1]
        if isinstance(line, Exception):
            raise line
        return line if isinstance(line, tuple) else (line, "stop")


class ChatModel(BaseChatModel):
    script: Any
    api_key: SecretStr = SecretStr(KEY)
    _llm_type = property(lambda _: "scripted")

    def _generate(self, *_, **__):
        raise AssertionError("it is to be streamed")

    def _stream(self, messages, stop=None, run_manager=None, **settings):
        roles = [message.type.replace("human", "user") for message in messages]
        text, finish = self.script.reply(roles, settings)
        used = {"input_tokens": 10, "output_tokens": 3, "total_tokens": 13}
        for chunk in (
            AIMessageChunk([{"type": "reasoning", "reasoning": "Hmm.", "index": 0}]),
            AIMessageChunk(text[:4]),
            AIMessageChunk(text[4:], response_metadata={"finish_reason": finish}),
            AIMessageChunk("", usage_metadata=used, response_metadata={"finish_reason": None}),
        ):
            yield ChatGenerationChunk(message=chunk)


class ChatClient(BaseChatClient):
    def __init__(self, script):
        super().__init__()
        self.script, self.api_key = script, KEY

    def _inner_get_response(self, *, messages, stream, options, **_):
        async def updates():
            text, finish = self.script.reply([message.role for message in messages], options)
            used = Content.from_usage({"input_token_count": 10, "output_token_count": 3})
            parts = [Content.from_text(text[:4]), Content.from_text(text[4:])]
            for part in (Content.from_text_reasoning(text="Hmm."), *parts, used):
                yield ChatResponseUpdate(contents=[part], role="assistant")
            yield ChatResponseUpdate(finish_reason=finish)

        return self._build_response_stream(updates())


def langgraph(script, **options):
    graph = build_graph(recipe="reflective", model=ChatModel(script=script), **options)
    return redraft.Result.model_validate(graph.invoke({"topic": "Describe tea."})["result"])


def agent_framework(script, **options):
    async def run():
        workflow = build_workflow(recipe="reflective", model=ChatClient(script), **options)
        return (await workflow.run("Describe tea.")).get_outputs()[0]

    return asyncio.run(run())


@pytest.fixture(params=[langgraph, agent_framework])
def write(request):
    return request.param


class StatusError(Exception):
    """As the providers' SDKs raise them."""

    def __init__(self, status_code, message):
        super().__init__(message)
        self.status_code = status_code


def wrapped(error):
    outer = RuntimeError("The service failed.")
    outer.__cause__ = error
    return outer


def test_it_gets_the_settings_and_its_usage_is_counted(write):
    script = Script([A, GOOD])
    result = write(script, temperature=0.3, max_tokens=200)
    assert (result.text, result.passed) == (A, True)
    assert script.asked == [(["system", "user"], {"temperature": 0.3, "max_tokens": 200})] * 2
    assert (result.usage.input_tokens, result.usage.output_tokens) == (20, 6)
    assert result.usage.cost is None


def test_a_reply_that_is_cut_off_or_filtered_is_no_draft(write):
    script = Script([("Tea is banned.", "content_filter"), ("Tea is ", "length"), "old.", GOOD])
    assert write(script).text == A


def test_a_setting_that_the_model_does_not_take_is_dropped_with_a_warning(write):
    result = write(Script([TypeError("unexpected keyword argument 'seed'"), A, GOOD]), seed=1)
    assert result.passed and "does not accept the seed" in result.warnings[0]


def test_a_passing_fault_is_tried_again(write):
    result = write(Script([wrapped(StatusError(503, "Busy.")), A, GOOD]))
    assert (result.passed, result.usage.retries) == (True, 1)


@pytest.mark.parametrize(
    "error", [StatusError(401, f"Bad key {KEY}."), ValueError(f"Bad key {KEY}")]
)
def test_a_failure_is_a_model_error_without_the_key(write, error):
    with pytest.raises(redraft.ModelError, match=r"Bad key \[hidden\]") as caught:
        write(Script([A, error]))
    assert caught.value.result.text == A
    assert KEY not in caught.value.result.model_dump_json()


@pytest.mark.parametrize(
    ("write", "error", "told"),
    [
        (langgraph, langchain_errors.ContextOverflowError("Long."), "does not fit"),
        (agent_framework, agent_errors.ChatClientInvalidAuthException("No."), "denied access"),
    ],
)
def test_a_frameworks_own_errors_are_understood(write, error, told):
    with pytest.raises(redraft.ModelError, match=told):
        write(Script([error]))


def test_it_can_be_the_fallback_and_has_no_price(write):
    with pytest.raises(redraft.InputError, match="price"):
        write(Script([]), budget_cost=1)
    spare = redraft.ScriptedModel([A, GOOD])
    assert write(Script([StatusError(401, "No.")]), fallback_model=spare).passed


def test_a_chat_models_tokens_stream_once_and_its_callbacks_see_the_node():
    def graph():
        model = FakeListChatModel(responses=[A, GOOD]).bind(stop=["END"])
        return build_graph(recipe="reflective", model=model)

    async def tokens():
        return [
            event["data"]["chunk"].text
            async for event in graph().astream_events({"topic": "Tea."}, version="v2")
            if event["event"] == "on_chat_model_stream"
            and event["metadata"]["langgraph_node"] == "writer"
        ]

    chunks = graph().stream({"topic": "Tea."}, stream_mode="messages")
    assert "".join(chunk.text for chunk, _ in chunks) == A + GOOD
    assert "".join(asyncio.run(tokens())) == A


@pytest.mark.parametrize("model", [RunnableLambda(lambda _: 7), ParrotFakeChatModel()])
def test_a_runnable_that_gives_no_reply_is_refused_plainly(model):
    with pytest.raises(redraft.ModelError, match="not a chat model's reply"):
        build_graph(recipe="reflective", model=model).invoke({"topic": "Tea."})
