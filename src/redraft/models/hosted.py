"""A model behind a server: tries, waits and a deadline around a wire protocol."""

import asyncio
import re
from dataclasses import replace
from time import monotonic

from redraft.loop.usage import Usage
from redraft.models.dialect import Dialect, unmet_settings
from redraft.models.endpoints import Endpoint
from redraft.models.failures import Wording
from redraft.models.faults import Cause, Fault
from redraft.models.pacing import Pacer
from redraft.models.prices import Tariff
from redraft.models.protocol import Reply, Request, Sink, Traits
from redraft.models.providers import Provider
from redraft.models.retries import Backoff
from redraft.models.wire import Answer, Ask, Metered, Wire
from redraft.text.counting import estimate_tokens

_SMALLEST_WINDOW = 512
_RUN_OF_ONE_CHARACTER = re.compile(r"(.)\1{2,}", re.DOTALL)


class HostedModel:
    def __init__(
        self,
        name: str,
        wire: Wire,
        *,
        provider: Provider,
        endpoint: Endpoint,
        tariff: Tariff,
        timeout: float,
        pacer: Pacer,
    ) -> None:
        self._name = name
        self._wire = wire
        self._tariff = tariff
        self._timeout = timeout
        self._pacer = pacer
        self._dialect = Dialect(provider)
        self._wording = Wording(name, provider, endpoint)

    def __repr__(self) -> str:
        return f"HostedModel({self._name!r})"

    @property
    def name(self) -> str:
        return self._name

    @property
    def traits(self) -> Traits:
        return self._tariff.traits

    async def complete(self, request: Request, sink: Sink) -> Reply:
        self._wire.prepare()
        backoff = Backoff()
        suspects: set[str] = set()
        time_left = self._timeout
        while True:
            await self._pacer.wait_turn()  # queueing is not the server's time, and is not counted
            deadline = monotonic() + time_left
            ask = self._dialect.phrase(request, suspects)
            outcome = await self._try(ask, sink, time_left)
            if isinstance(outcome, Answer):
                self._pacer.succeeded()
                self._dialect.confirm(suspects)
                usage = self._usage(request, outcome, backoff.broken_tries)
                warnings = unmet_settings(self._name, request, ask)
                return Reply(outcome.text, outcome.finish, usage, warnings)

            adapted = self._dialect.adapt(ask, outcome, suspects)
            wait = 0.0 if adapted else backoff.wait_after(outcome)
            if wait is None or monotonic() + wait >= deadline:
                raise self._wording.failure(outcome, Usage(retries=backoff.broken_tries))
            if outcome.cause is Cause.THROTTLED:
                self._pacer.throttled(wait)
            sink.reset(self._wording.reason(outcome))
            await asyncio.sleep(wait)
            time_left = deadline - monotonic()

    async def aclose(self) -> None:
        await self._wire.aclose()

    async def _try(self, ask: Ask, sink: Sink, seconds: float) -> Answer | Fault:
        """A fault is returned, so that no error raised later has the server's words as context."""
        try:
            # A read timeout would not do: keep-alive comments put it off for ever.
            async with asyncio.timeout(seconds):
                return await self._wire.send(ask, sink)
        except TimeoutError:
            return Fault(Cause.DEADLINE, f"no finished reply by the {self._timeout:g} s deadline")
        except Fault as fault:
            return Answer("", "refusal", Metered()) if fault.cause is Cause.FILTERED else fault

    def _usage(self, request: Request, answer: Answer, retries: int) -> Usage:
        """What the call used, or an error if the counts show that the prompt was cut."""
        prompt = "\n".join(message.content for message in request.messages)
        reported = metered = answer.metered
        if not metered.input_tokens:
            metered = replace(metered, input_tokens=estimate_tokens(prompt))
        if not metered.output_tokens and answer.text:
            metered = replace(metered, output_tokens=estimate_tokens(answer.text))
        usage = Usage(
            calls=1,
            retries=retries,
            input_tokens=metered.input_tokens,
            output_tokens=metered.output_tokens,
            estimated=metered != reported,
            cost=self._tariff.cost(metered, estimated=metered != reported),
        )
        if _was_cut(prompt, reported.input_tokens):
            raise self._wording.silent_cut(estimate_tokens(prompt), usage)
        return usage


def _was_cut(prompt: str, tokens_read: int) -> bool:
    """Whether a server read far less than it was sent, which is the only sign of a silent cut."""
    if tokens_read < _SMALLEST_WINDOW:  # a placeholder, not a count
        return False
    # Tokenizers differ by up to a half, so a count must fall short by more, unless it is also
    # just the size that windows have. Rules and padding are nearly free in all of them.
    fills_a_window = -tokens_read % 2048 <= 4
    estimate = estimate_tokens(_RUN_OF_ONE_CHARACTER.sub(r"\1", prompt))
    return tokens_read < estimate * (0.7 if fills_a_window else 0.45)
