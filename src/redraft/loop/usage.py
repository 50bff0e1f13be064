"""What calls cost."""

from redraft.frozen import Frozen


class Usage(Frozen):
    """The tokens and money of some calls. What is unknown is never taken for zero."""

    calls: int = 0
    retries: int = 0  # tries that broke in transport, and so have no usage of their own
    input_tokens: int = 0
    cached_tokens: int = 0  # of the input, those that a provider read from its cache
    output_tokens: int = 0
    estimated: bool = False  # a server reported no usage: the tokens are good for budgets alone
    cost: float | None = 0.0  # US dollars; None once a call has no known price

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            retries=self.retries + other.retries,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            estimated=self.estimated or other.estimated,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )
