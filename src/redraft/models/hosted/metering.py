"""From a server's token counts to a call's usage, and what those counts can give away."""

from dataclasses import replace

import regex

from redraft.loop.usage import Usage
from redraft.models.hosted.prices import Tariff
from redraft.models.hosted.wire import Answer
from redraft.text.counting import estimate_tokens

_SMALLEST_WINDOW = 512
_PADDING = regex.compile(r"([^\w]|_)\1{2,}")
_HAN_RUN = regex.compile(r"\p{Han}+")


def measure(prompt: str, answer: Answer, tariff: Tariff, retries: int) -> Usage:
    """What a call used. A count that the server left out is estimated, never taken for zero."""
    metered = answer.metered
    if not metered.input_tokens:
        metered = replace(metered, input_tokens=estimate_tokens(prompt))
    if not metered.output_tokens:
        metered = replace(metered, output_tokens=estimate_tokens(answer.text))
    estimated = metered != answer.metered
    return Usage(
        calls=1,
        retries=retries,
        input_tokens=metered.input_tokens,
        output_tokens=metered.output_tokens,
        estimated=estimated,
        cost=tariff.cost(metered, estimated=estimated),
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
