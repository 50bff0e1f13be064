"""From a server's token counts to a call's usage, and what those counts can give away."""

from dataclasses import replace

import regex

from redraft.loop.usage import Usage
from redraft.models.hosted.prices import Pricing
from redraft.models.hosted.wire import WireReply
from redraft.text.counting import estimate_tokens

_SMALLEST_WINDOW = 512
_PADDING = regex.compile(r"([^\w]|_)\1{2,}")
_HAN_RUN = regex.compile(r"\p{Han}+")


def measure(prompt: str, reply: WireReply, pricing: Pricing, retries: int) -> Usage:
    """What a call used. A count that the server left out is estimated, never taken for zero."""
    counts = reply.counts
    if not counts.input_tokens:
        counts = replace(counts, input_tokens=estimate_tokens(prompt))
    if not counts.output_tokens:
        counts = replace(counts, output_tokens=estimate_tokens(reply.text))
    estimated = counts != reply.counts
    return Usage(
        calls=1,
        retries=retries,
        input_tokens=counts.input_tokens,
        output_tokens=counts.output_tokens,
        estimated=estimated,
        cost=pricing.cost(counts, estimated=estimated),
    )


def was_cut(prompt: str, tokens_read: int) -> bool:
    """Whether a server read far less than it was sent, which is the only sign of a silent cut."""
    if tokens_read < _SMALLEST_WINDOW:  # a placeholder, not a count
        return False
    # A count that is just the size of a window needs no further margin to be suspect.
    fills_a_window = (tokens_read + 8) % 1024 <= 16
    return tokens_read < _fewest_tokens(prompt) * (1.0 if fills_a_window else 0.6)


def _fewest_tokens(text: str) -> float:
    """A floor for any tokenizer.

    The usual estimate errs upwards, several times over for Hindi or Thai, and a false alarm here
    throws away a good reply.
    """
    text = _PADDING.sub(r"\1", text)
    han = sum(map(len, _HAN_RUN.findall(text)))
    return max(len(text.split()), 0.4 * han + (len(text) - han) / 6)
