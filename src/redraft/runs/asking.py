"""One question to a model, outside any run."""

from collections.abc import Callable
from typing import Any, TypeVar

from redraft.calls.prompting import wording
from redraft.calls.reading import UnusableReplyError
from redraft.calls.reasoning import split_reasoning
from redraft.calls.request import ChatMessage
from redraft.loop.tries import MOST_TRIES
from redraft.messages import Language
from redraft.models.protocol import Model, Request

_Answer = TypeVar("_Answer")


class _Unwatched:
    def write(self, text: str) -> None:
        pass

    def reset(self, reason: str) -> None:
        pass


async def ask(
    model: Model,
    language: Language,
    prompt: str,
    schema: dict[str, Any],
    read: Callable[[str], _Answer],
    expected_tokens: int,
) -> _Answer | None:
    """None where `read` raised UnusableReplyError at every try. A model's failure is raised."""
    system, asked = ChatMessage("system", wording(language, "system")), prompt
    for _ in range(MOST_TRIES):
        messages = (system, ChatMessage("user", asked))
        request = Request(messages, "critic", schema, expected_tokens=expected_tokens)
        reply = await model.complete(request, _Unwatched())
        try:
            return read(split_reasoning(reply.text, prompt)[1])
        except UnusableReplyError as problem:
            asked = f"{prompt}\n\n{wording(language, 'again', problem.reason)}"
            expected_tokens *= 4 if reply.finish == "length" else 1
    return None
