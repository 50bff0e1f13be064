"""A finished run as a Chat Completions reply."""

import json
from collections.abc import Iterator
from time import time
from typing import Any, Literal

from pydantic import BaseModel

from redraft.api.history import state_of
from redraft.errors import ModelError
from redraft.loop import report
from redraft.loop.result import Requirement, Spent, StopReason
from redraft.messages import Message
from redraft.requirements import Claim, Finding
from redraft.server.chat.request import ChatRequest


class Verdict(BaseModel):
    run_id: str
    passed: bool
    stop_reason: StopReason
    requirements: tuple[Requirement, ...]
    usage: Spent
    warnings: tuple[str, ...]
    error: str | None
    fields: dict[str, str | list[str]]
    output: Any
    claims: tuple[Claim, ...]
    notes: tuple[Finding, ...]


class Said(BaseModel):
    role: Literal["assistant"] = "assistant"
    content: str
    refusal: None = None


class Choice(BaseModel):
    index: int = 0
    message: Said
    finish_reason: Literal["stop"] = "stop"
    logprobs: None = None


class PromptDetails(BaseModel):
    cached_tokens: int


class Tokens(BaseModel):
    """Summed over every call of the run. They are estimates if `redraft.usage` has no tokens."""

    prompt_tokens: int
    completion_tokens: int
    total_tokens: int
    prompt_tokens_details: PromptDetails


class Completion(BaseModel):
    id: str
    object: Literal["chat.completion"] = "chat.completion"
    created: int
    model: str
    choices: list[Choice]
    usage: Tokens
    redraft: Verdict


class Reply:
    def __init__(self, run_id: str, request: ChatRequest) -> None:
        self._run_id, self._request = run_id, request
        self._head: dict[str, Any] = {
            "id": f"chatcmpl-{run_id}",
            "created": int(time()),
            "model": request.model,
        }

    def whole(self) -> Completion:
        """A run that failed late still gives its best text. Only one without any is an error."""
        state = state_of(self._run_id)
        result, usage = report.result(self._run_id, state), state.usage
        if not (text := result.text):
            no_text = Message("server.run.no_text", run=self._run_id, summary=result.summary)
            raise ModelError((state.stopped and state.stopped.error) or no_text)
        # The check takes JSON in a code fence; a client that asked for JSON does not.
        if self._request.wants_json and text.startswith("```") and "\n" in text:
            text = text.partition("\n")[2].rstrip("`\n ")
        return Completion(
            **self._head,
            choices=[Choice(message=Said(content=text))],
            usage=Tokens(
                prompt_tokens=usage.input_tokens,
                completion_tokens=usage.output_tokens,
                total_tokens=usage.tokens,
                prompt_tokens_details=PromptDetails(cached_tokens=usage.cached_tokens),
            ),
            redraft=Verdict(**{name: getattr(result, name) for name in Verdict.model_fields}),
        )

    def first_chunk(self) -> str:
        return self._chunk({"role": "assistant", "content": ""})

    def empty_chunk(self) -> str:
        """A keep-alive. Clients such as langchain-openai time the gaps between chunks, to which a
        comment makes no difference."""
        return self._chunk({"content": ""})

    def last_chunks(self, whole: Completion) -> Iterator[str]:
        """The last one has the usage and the verdict, whichever that is."""
        totals = whole.model_dump(mode="json", include={"usage", "redraft"})
        yield self._chunk({"content": whole.choices[0].message.content})
        if self._request.stream_options and self._request.stream_options.include_usage:
            yield self._chunk({}, "stop", redraft=totals["redraft"])
            yield self._chunk({}, choices=[], **totals)
        else:
            yield self._chunk({}, "stop", **totals)
        yield "[DONE]"

    def _chunk(self, delta: dict[str, str], finish: str | None = None, **more: Any) -> str:
        choices = [{"index": 0, "delta": delta, "finish_reason": finish, "logprobs": None}]
        return json.dumps(
            self._head | {"object": "chat.completion.chunk", "choices": choices} | more
        )
