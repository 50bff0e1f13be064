"""Telling from its token counts whether a server has silently cut a prompt."""

from dataclasses import replace

import regex

from redraft.models.hosted.wire import TokenCounts
from redraft.models.protocol import Request
from redraft.text.counting import estimate_tokens

_SMALLEST_WINDOW = 512
_SMALLEST_PROMPT = 32
_USUAL_WINDOWS = tuple(2048 << doublings for doublings in range(8))
_EXTRA_TOKENS = 16
_PADDING = regex.compile(r"([^\w]|_)\1{2,}")
_HAN_RUN = regex.compile(r"\p{Han}+")


def was_cut(prompt: str, tokens_read: int, *, from_ollama: bool) -> bool:
    """Whether a server read far less than it was sent."""
    # Some servers give a small number as a placeholder. Ollama drops whole messages, however long.
    if tokens_read < (_SMALLEST_PROMPT if from_ollama else _SMALLEST_WINDOW):
        return False
    # A count that is just the size of a window needs no further margin to be suspect.
    suspect = from_ollama or (tokens_read + 8) % 1024 <= 16
    return tokens_read < _fewest_tokens(prompt) * (1.0 if suspect else 0.6)


def is_doubtful(prompt: str, counts: TokenCounts, *, ollama: bool) -> bool:
    """Whether the counts are what a cut would leave, though they may be so by chance.

    A cut prompt fills a window or half of one, give or take the few tokens kept from its start.
    Ollama also forgets the prompt's start when its reply runs past the end of the window.
    """
    read, guess = counts.input_tokens, estimate_tokens(prompt)
    if not ollama:
        return guess > read and any(-1 <= read - window <= 4 for window in _USUAL_WINDOWS)
    round_size = read >= 255 and any((read + 1) % step <= 5 for step in (256, 500))
    overran = any(read < window < read + counts.output_tokens for window in _USUAL_WINDOWS)
    return overran or (round_size and 2 * guess > read)


def lengthened(request: Request, counts: TokenCounts) -> Request:
    """A request for one token, whose prompt is longer than the doubtful prompt and reply were."""
    *earlier, last = request.messages
    filler = " the" * (counts.output_tokens + _EXTRA_TOKENS)
    longer = replace(last, content=last.content + filler)
    return replace(request, messages=(*earlier, longer), max_tokens=1, schema=None)


def had_room(doubtful: TokenCounts, longer: TokenCounts) -> bool:
    return longer.input_tokens > doubtful.input_tokens + doubtful.output_tokens


def _fewest_tokens(text: str) -> float:
    """A floor for any tokenizer.

    The usual estimate errs upwards, several times over for Hindi or Thai, and a false alarm here
    throws away a good reply.
    """
    text = _PADDING.sub(r"\1", text)
    han = sum(map(len, _HAN_RUN.findall(text)))
    return max(len(text.split()), 0.4 * han + (len(text) - han) / 6)
