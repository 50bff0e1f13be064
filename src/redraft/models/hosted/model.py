"""A model behind a server: tries, waits and a deadline around a wire protocol."""

import asyncio
import math
import random
from dataclasses import dataclass
from time import monotonic

from redraft.errors import InputError
from redraft.loop.usage import Usage
from redraft.messages import Message
from redraft.models.hosted import cuts
from redraft.models.hosted.endpoints import Endpoint
from redraft.models.hosted.failures import Cause, FailureWording, Fault
from redraft.models.hosted.negotiation import Negotiation, eased, unmet_settings
from redraft.models.hosted.providers import Provider
from redraft.models.hosted.usage import Pricing, measure, measure_broken
from redraft.models.hosted.wire import TokenCounts, Wire, WireReply, WireRequest
from redraft.models.pacing import Pacer
from redraft.models.protocol import Reply, Request, Sink, Traits, Unwatched
from redraft.text.counting import estimate_tokens

_FIRST_WAIT = 0.25
_LONGEST_TOTAL_WAIT = 180.0


@dataclass(frozen=True)
class _RetryLimit:
    tries: int  # that may fail for this cause
    longest_wait: float


_RETRY_LIMITS = {
    # With one try in ten failing, nine in a row fail once in a thousand million calls.
    Cause.BROKEN: _RetryLimit(tries=9, longest_wait=4),
    # These waits add up to a minute, the period over which most rate limits are counted.
    Cause.THROTTLED: _RetryLimit(tries=9, longest_wait=32),
    # Most often a wrong address or a server not started, which its user wants to hear of at once.
    Cause.UNREACHABLE: _RetryLimit(tries=4, longest_wait=1),
    # Each of these is a whole reply that was paid for.
    Cause.ABORTED: _RetryLimit(tries=3, longest_wait=1),
    Cause.DEADLINE: _RetryLimit(tries=1, longest_wait=0),
}


class _Backoff:
    """The allowance of one call."""

    def __init__(self) -> None:
        self._causes: list[Cause] = []
        self._waited = 0.0

    @property
    def broken_tries(self) -> int:
        return len(self._causes)

    def wait_after(self, fault: Fault) -> float | None:
        """Seconds until the next try, or None if there is to be none."""
        limit = _RETRY_LIMITS.get(fault.cause)
        if limit is None:
            return None
        self._causes.append(fault.cause)
        failures = self._causes.count(fault.cause)
        doubled = min(_FIRST_WAIT * 2.0 ** (failures - 1), limit.longest_wait)
        wait = max(doubled * random.uniform(0.75, 1.25), fault.retry_after or 0)
        self._waited += wait
        if failures >= limit.tries or self._waited > _LONGEST_TOTAL_WAIT:
            return None
        return wait


class _Transcript:
    """A sink that keeps what one try wrote, which is paid for even if the try breaks."""

    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self.pieces: list[str] = []

    def write(self, text: str) -> None:
        self.pieces.append(text)
        self._sink.write(text)

    def reset(self, reason: str) -> None:
        self._sink.reset(reason)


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
            raise InputError(Message("models.setup.bad_timeout", given=f"{timeout:g}"))
        self._name = name
        self._wire = wire
        self._provider = provider
        self._pricing = pricing
        self._timeout = timeout
        self._pacer = pacer or Pacer()
        self._negotiation = Negotiation(provider.profile)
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
        backoff = _Backoff()
        suspects: set[str] = set()
        asked, wasted, time_left = request, Usage(), self._timeout
        while True:
            await self._pacer.wait_turn()  # queueing is not the server's time, and is not counted
            deadline = monotonic() + time_left
            sent = self._negotiation.propose(asked, suspects)
            transcript = _Transcript(sink)
            outcome = await self._try(sent, transcript, time_left)
            if isinstance(outcome, WireReply):
                self._pacer.succeeded()
                self._negotiation.confirm(sent, outcome, suspects)
                usage = wasted + measure(sent.prompt, outcome, self._pricing)
                usage = await self._rule_out_cut(asked, sent, outcome, usage, deadline)
                warnings = unmet_settings(self._name, request, sent)
                written = outcome.counts.cache_write_tokens
                return Reply(outcome.text, outcome.finish, usage, warnings, outcome.model, written)

            text, counts = "".join(transcript.pieces), outcome.counts or TokenCounts()
            wasted += measure_broken(sent.prompt, text, counts, self._pricing)
            easier = eased(asked, sent, outcome)
            asked = easier or asked
            adapted = easier or self._negotiation.adapt(sent, outcome, suspects)
            wait = 0.0 if adapted else backoff.wait_after(outcome)
            wasted = wasted.but(retries=backoff.broken_tries)
            if wait is None or monotonic() + wait >= deadline:
                raise self._wording.failure(outcome, wasted)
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
            return Fault(Cause.DEADLINE, Message("models.detail.deadline", seconds=self._timeout))
        except Fault as fault:
            if fault.cause is Cause.FILTERED:
                return WireReply("", "refusal", fault.counts or TokenCounts())
            return fault

    async def _rule_out_cut(
        self, request: Request, sent: WireRequest, reply: WireReply, usage: Usage, deadline: float
    ) -> Usage:
        """Refuse a reply to part of the prompt. Returns `usage`, with the cost of making sure."""
        prompt, counts = sent.prompt, reply.counts
        ollama = reply.from_ollama or self._provider.profile.is_ollama
        cut = cuts.was_cut(prompt, counts.input_tokens, from_ollama=reply.from_ollama)
        unsure = self._provider.may_cut and not (cut or reply.read_whole)
        if unsure and cuts.is_doubtful(prompt, counts, ollama=ollama):
            longer = self._negotiation.propose(cuts.lengthened(request, counts), set())
            await self._pacer.wait_turn()
            second = await self._try(longer, Unwatched(), deadline - monotonic())
            if isinstance(second, WireReply):
                usage += measure_broken(longer.prompt, second.text, second.counts, self._pricing)
                cut = not cuts.had_room(counts, second.counts)
            else:
                cut = ollama  # which is known to cut, and so gets no benefit of the doubt
        if cut:
            raise self._wording.silent_cut(counts.input_tokens, estimate_tokens(prompt), usage)
        return usage
