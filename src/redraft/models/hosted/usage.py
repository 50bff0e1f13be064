"""What a call used and cost."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from redraft.loop.usage import Usage
from redraft.models.hosted.providers import Provider
from redraft.models.hosted.wire import TokenCounts, WireReply
from redraft.models.protocol import Traits
from redraft.text.counting import estimate_tokens

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


class Pricing:
    """What a model charges and how much it reads, from the data that genai-prices ships with."""

    def __init__(self, provider: Provider, model: str) -> None:
        self._provider = provider
        self._model = model

    @cached_property
    def traits(self) -> Traits:
        listing = self._look_up(TokenCounts(input_tokens=1000, output_tokens=1000))
        if listing is None:
            return Traits(priced=self._provider.billing != "listed")
        return Traits(window=listing.model.context_window, priced=True)

    def cost(self, counts: TokenCounts, *, estimated: bool) -> float | None:
        """US dollars, or None if unknown."""
        if counts.cost is not None:
            return counts.cost
        if self._provider.billing == "free":
            return 0.0
        if estimated or not self.traits.priced:
            return None
        listing = self._look_up(counts)
        return float(listing.total_price) if listing else None

    def _look_up(self, counts: TokenCounts) -> "PriceCalculation | None":
        if self._provider.price_list is None:
            return None
        import genai_prices  # over a second, with its data

        usage = genai_prices.Usage(
            input_tokens=counts.input_tokens,
            output_tokens=counts.output_tokens,
            cache_read_tokens=counts.cache_read_tokens,
            cache_write_tokens=counts.cache_write_tokens,
        )
        try:
            return genai_prices.calc_price(
                usage, self._model, provider_id=self._provider.price_list
            )
        except (LookupError, ValueError):  # an unlisted model, or counts that contradict each other
            return None


def measure(prompt: str, reply: WireReply, pricing: Pricing) -> Usage:
    """What a call used. A count that the server left out is estimated, never taken for zero."""
    counts = reply.counts
    if not counts.input_tokens:
        counts = replace(counts, input_tokens=estimate_tokens(prompt))
    if not counts.output_tokens:
        counts = replace(counts, output_tokens=estimate_tokens(reply.text))
    estimated = counts != reply.counts
    return Usage(
        calls=1,
        input_tokens=counts.input_tokens,
        cached_tokens=counts.cache_read_tokens,
        output_tokens=counts.output_tokens,
        estimated=estimated,
        cost=pricing.cost(counts, estimated=estimated),
    )


def measure_broken(prompt: str, text: str, reported: TokenCounts, pricing: Pricing) -> Usage:
    """What a try used that gave no reply. Once a model has begun to write, its work is billed.

    Tokens that were not reported are estimated for the cost alone, so that one dropped stream
    does not make a whole run's counts unknown.
    """
    if not text and reported == TokenCounts():
        return Usage()
    billed = replace(
        reported,
        input_tokens=reported.input_tokens or estimate_tokens(prompt),
        # Anthropic reports one token at the start, and the rest only at the end.
        output_tokens=reported.output_tokens
        if reported.output_tokens > 1
        else estimate_tokens(text),
    )
    return Usage(
        input_tokens=reported.input_tokens,
        cached_tokens=reported.cache_read_tokens,
        output_tokens=reported.output_tokens,
        cost=pricing.cost(billed, estimated=False) or 0.0,
    )
