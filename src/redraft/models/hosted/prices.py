"""What a model charges and how much it reads, from the data that genai-prices ships with."""

from functools import cached_property
from typing import TYPE_CHECKING

from redraft.models.hosted.providers import Provider
from redraft.models.hosted.wire import TokenCounts
from redraft.models.protocol import Traits

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


class Pricing:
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
