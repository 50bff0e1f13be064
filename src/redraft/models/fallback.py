"""A second model for when the first has failed for good."""

from dataclasses import replace
from time import monotonic

from redraft.errors import ModelError
from redraft.messages import Message
from redraft.models.hosted.failures import (
    CallFailedError,
    PromptTooLongError,
    RequestRejectedError,
    usage_of,
)
from redraft.models.protocol import ContextOverflowError, Model, Reply, Request, Sink, Traits

_FIRST_REST = 60.0
_LONGEST_REST = 900.0


class WithFallback:
    """Calls `primary`, and `fallback` where that fails.

    A primary that is down is left to rest. After the rest one call tries it again, while the
    others stay with the fallback, and each further failure doubles the rest.
    """

    def __init__(self, primary: Model, fallback: Model) -> None:
        self._primary = primary
        self._fallback = fallback
        self._outage: str | None = None  # why the primary is resting
        self._rest = _FIRST_REST
        self._rests_until = 0.0

    @property
    def name(self) -> str:
        return self._primary.name

    @property
    def traits(self) -> Traits:
        first, second = self._primary.traits, self._fallback.traits
        return replace(
            first,
            priced=first.priced and second.priced,
            weighs=first.weighs and second.weighs,
            judges=first.judges and (second.weighs or not first.weighs),
            steerable=first.steerable and second.steerable,
        )

    async def complete(self, request: Request, sink: Sink) -> Reply:
        if self._outage is not None:
            if monotonic() < self._rests_until:
                return await self._fall_back(request, sink, ModelError(self._outage))
            self._rest = min(2 * self._rest, _LONGEST_REST)
            self._rests_until = monotonic() + self._rest
        try:
            reply = await self._primary.complete(request, sink)
        except ModelError as error:
            if not isinstance(error, ContextOverflowError | RequestRejectedError):
                self._outage = self._outage or error.message
                self._rests_until = monotonic() + self._rest
            sink.reset(Message("models.fallback.turning", model=self.name, to=self._fallback.name))
            return await self._fall_back(request, sink, error)
        self._outage, self._rest = None, _FIRST_REST
        return reply

    async def aclose(self) -> None:
        try:
            await self._primary.aclose()
        finally:
            await self._fallback.aclose()

    async def _fall_back(self, request: Request, sink: Sink, failure: ModelError) -> Reply:
        try:
            reply = await self._fallback.complete(request, sink)
        except ModelError as error:
            self._rests_until = 0.0  # with both down, the next call may as well try both
            message = Message("models.fallback.failed", first=failure.message, second=error.message)
            usage = usage_of(failure) + usage_of(error)
            for each in (failure, error):
                if isinstance(each, ContextOverflowError):  # a shorter prompt may yet succeed
                    raise PromptTooLongError(message, each.window, usage) from None
            raise CallFailedError(message, usage) from None
        warning = Message(
            "models.fallback.answered", model=self._fallback.name, failure=failure.message
        )
        return replace(
            reply, usage=usage_of(failure) + reply.usage, warnings=(warning, *reply.warnings)
        )
