"""A user's function as a model: it takes the prompt as a string, and returns the reply."""

import asyncio
import json
from collections.abc import Callable
from inspect import isawaitable

from redraft.errors import ModelError
from redraft.loop.usage import Usage
from redraft.messages import Message
from redraft.models.protocol import Reply, Request, Sink, Traits
from redraft.text.counting import estimate_tokens

PREFIX = "function"


class FunctionModel:
    traits = Traits()

    def __init__(self, function: Callable[[str], object]) -> None:
        self._function = function
        self.name = f"{PREFIX}:{getattr(function, '__name__', type(function).__name__)}"

    async def complete(self, request: Request, sink: Sink) -> Reply:
        prompt = "\n\n".join(message.content for message in request.messages)
        try:
            # A plain function blocks, and would hold up every other run on this event loop.
            reply = await asyncio.to_thread(self._call, prompt)
            reply = await reply if isawaitable(reply) else reply
            text = json.dumps(reply, ensure_ascii=False) if isinstance(reply, dict) else reply
        except ModelError:
            raise
        except Exception as error:  # the user's code: the run is saved, and can be resumed
            kind, said = type(error).__name__, str(error)
            raised = Message("models.function.raised", model=self.name, kind=kind, error=said)
            raise ModelError(raised) from error
        if not isinstance(text, str):
            kind = type(text).__name__
            raise ModelError(Message("models.function.returned", model=self.name, kind=kind))
        sink.write(text)
        read, written = estimate_tokens(prompt), estimate_tokens(text)
        usage = Usage(calls=1, input_tokens=read, output_tokens=written, cost=None, estimated=True)
        return Reply(text, "stop", usage)

    async def aclose(self) -> None:
        """There is nothing to let go of."""

    def _call(self, prompt: str) -> object:
        try:
            return self._function(prompt)
        except StopIteration as error:  # a future cannot carry it, and would never finish
            raise RuntimeError("StopIteration") from error
