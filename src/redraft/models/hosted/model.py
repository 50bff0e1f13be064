"""A model behind a server: tries, waits and a deadline around a wire protocol."""

import asyncio
import math
from time import monotonic

from redraft.errors import InputError
from redraft.loop.usage import Usage
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.failures import FailureWording
from redraft.models.hosted.faults import Cause, Fault
from redraft.models.hosted.negotiation import Negotiation, unmet_settings
from redraft.models.hosted.prices import Pricing
from redraft.models.hosted.providers import Provider
from redraft.models.hosted.retries import Backoff
from redraft.models.hosted.usage import measure, was_cut
from redraft.models.hosted.wire import TokenCounts, Wire, WireReply, WireRequest
from redraft.models.pacing import Pacer
from redraft.models.protocol import Reply, Request, Sink, Traits
from redraft.text.counting import estimate_tokens


class HostedModel:
    def __init__(
        self,
        name: str,
        wire: Wire,
        provider: Provider,
        endpoint: Endpoint,
        pricing: Pricing,
        timeout: float,
        pacer: Pacer | None,
    ) -> None:
        if not 0 < timeout < math.inf:
            raise InputError(f"A timeout is a number of seconds above 0, not {timeout:g}.")
        self._name = name
        self._wire = wire
        self._pricing = pricing
        self._timeout = timeout
        self._pacer = pacer or Pacer()
        self._negotiation = Negotiation(provider)
        self._wording = FailureWording(name, provider, endpoint)

    def __repr__(self) -> str:
        return f"HostedModel({self._name!r})"

    @property
    def name(self) -> str:
        return self._name

    @property
    def traits(self) -> Traits:
        return self._pricing.traits

    async def complete(self, request: Request, sink: Sink) -> Reply:
        self._wire.prepare()
        backoff = Backoff()
        suspects: set[str] = set()
        time_left = self._timeout
        while True:
            await self._pacer.wait_turn()  # queueing is not the server's time, and is not counted
            deadline = monotonic() + time_left
            sent = self._negotiation.propose(request, suspects)
            outcome = await self._try(sent, sink, time_left)
            if isinstance(outcome, WireReply):
                self._pacer.succeeded()
                self._negotiation.confirm(suspects)
                return self._reply(request, sent, outcome, backoff.broken_tries)

            adapted = self._negotiation.adapt(sent, outcome, suspects)
            wait = 0.0 if adapted else backoff.wait_after(outcome)
            if wait is None or monotonic() + wait >= deadline:
                raise self._wording.failure(outcome, Usage(retries=backoff.broken_tries))
            if outcome.cause is Cause.THROTTLED:
                self._pacer.throttled(outcome.retry_after)
            sink.reset(self._wording.reason(outcome))
            await asyncio.sleep(wait)
            time_left = deadline - monotonic()

    async def aclose(self) -> None:
        await self._wire.aclose()

    async def _try(self, sent: WireRequest, sink: Sink, seconds: float) -> WireReply | Fault:
        """A fault is returned, so that no error raised later has the server's words as context."""
        try:
            # A read timeout would not do: keep-alive comments put it off for ever.
            async with asyncio.timeout(seconds):
                return await self._wire.send(sent, sink)
        except TimeoutError:
            return Fault(Cause.DEADLINE, f"no finished reply by the {self._timeout:g} s deadline")
        except Fault as fault:
            return (
                WireReply("", "refusal", TokenCounts()) if fault.cause is Cause.FILTERED else fault
            )

    def _reply(self, request: Request, sent: WireRequest, reply: WireReply, retries: int) -> Reply:
        prompt = "\n".join(message.content for message in request.messages)
        usage = measure(prompt, reply, self._pricing, retries)
        if was_cut(prompt, reply.counts.input_tokens):
            raise self._wording.silent_cut(estimate_tokens(prompt), usage)
        return Reply(reply.text, reply.finish, usage, unmet_settings(self._name, request, sent))
