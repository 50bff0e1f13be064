"""A model that says what it is told to, for testing programs that use Redraft."""

import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any

from redraft.errors import ModelError
from redraft.loop.usage import Usage
from redraft.models.protocol import Reply, Request, Sink, Traits
from redraft.text.counting import estimate_tokens


@dataclass(frozen=True)
class CutOff:
    """A reply that ends because the token cap was reached."""

    text: str


Line = str | dict[str, Any] | CutOff | Exception


class ScriptedModel:
    """Gives the replies of `script` in order, or calls it with each request. It may be async.

    A reply is text, a dict to send as JSON, a `CutOff`, or an exception to raise.
    `requests` keeps what was asked.
    """

    name = "scripted"

    def __init__(
        self,
        script: Sequence[Line] | Callable[[Request], Line | Awaitable[Line]],
        *,
        window: int | None = None,
    ) -> None:
        self.requests: list[Request] = []
        self.traits = Traits(window=window, priced=True)
        self._script = script

    async def complete(self, request: Request, sink: Sink) -> Reply:
        self.requests.append(request)
        said = self._next_line(request)
        line = await said if isawaitable(said) else said
        if isinstance(line, Exception):
            raise line
        if isinstance(line, dict):
            line = json.dumps(line, ensure_ascii=False)
        text = line.text if isinstance(line, CutOff) else line
        for token in re.findall(r"\S+\s*|\s+", text):
            sink.write(token)
        read = sum(estimate_tokens(message.content) for message in request.messages)
        usage = Usage(calls=1, input_tokens=read, output_tokens=estimate_tokens(text))
        return Reply(text, "length" if isinstance(line, CutOff) else "stop", usage)

    async def aclose(self) -> None:
        """There is nothing to let go of."""

    def _next_line(self, request: Request) -> Line | Awaitable[Line]:
        if callable(self._script):
            return self._script(request)
        if len(self.requests) > len(self._script):
            return ModelError(
                f"The script has {len(self._script)} replies, and the {request.role} asked for "
                "one more. Add a reply."
            )
        return self._script[len(self.requests) - 1]
