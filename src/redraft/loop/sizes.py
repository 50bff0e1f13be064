"""How much text goes into one call, and how much is asked back."""

from collections.abc import Sequence
from math import ceil, floor

from redraft.checks.check import Check, Part
from redraft.checks.kinds import kind_of
from redraft.loop.flow import flow_of
from redraft.loop.task import Task
from redraft.sources.retrieval import fit
from redraft.text.counting import estimate_tokens
from redraft.text.document import parsed
from redraft.text.language import is_chinese

LENGTHS = ("words", "characters")
_CHARACTERS_PER_WORD = 6
_FEWEST_WORDS_FOR_A_RATE = 4
_INSTRUCTION_TOKENS = 500
_SMALLEST_SECTION = 200
# Models fall short when asked for more than this at once, however large their context.
_LONGEST_REPLY_WORDS = 2000
_LONGEST_SECTION_TOKENS = 12_000
_WINDOW_TOKENS_PER_REPLY_WORD = 12
_MOST_SOURCE_TOKENS = 24_000
_TOKENS_PER_CLAIM = 300  # with its passages and its verdict
_MOST_CLAIMS, _MOST_WEIGHED_CLAIMS = 40, 8


def section_tokens(task: Task) -> int | None:
    """The largest section: one that fits twice, as draft and reply, beside brief and sources."""
    if task.cast.window is None or not flow_of(task.recipe).remedies.targeted:
        return None
    sources = min(source_tokens(task), sum(estimate_tokens(it.text) for it in task.sources))
    free = task.cast.window - estimate_tokens(task.brief) - sources - _INSTRUCTION_TOKENS
    return min(_LONGEST_SECTION_TOKENS, max(_SMALLEST_SECTION, free * 2 // 5))


def source_tokens(task: Task) -> int:
    """The most of the sources that one call is given."""
    window = task.cast.window
    return min(_MOST_SOURCE_TOKENS, window // 2) if window else _MOST_SOURCE_TOKENS


def sources_fit(task: Task) -> bool:
    return fit(task.sources, source_tokens(task))


def claims_at_once(task: Task) -> int:
    if task.cast.weighing:
        return _MOST_WEIGHED_CLAIMS
    window = task.cast.window
    return max(1, min(_MOST_CLAIMS, window // 2 // _TOKENS_PER_CLAIM)) if window else _MOST_CLAIMS


def reply_words(task: Task) -> int:
    """The most words to ask for in one call."""
    if task.cast.window is None:
        return _LONGEST_REPLY_WORDS
    return max(100, min(_LONGEST_REPLY_WORDS, task.cast.window // _WINDOW_TOKENS_PER_REPLY_WORD))


def word_range(
    checks: Sequence[Check], sample: str = "", within: Part | None = None
) -> tuple[int, int | None]:
    """The length that the checks allow the whole text, or a part of it.

    Models aim better at words than at characters, so a limit in characters is turned into words,
    at the rate of `sample`: the draft or, before there is one, the brief.
    """
    ranges = [
        (ceil((check.min or 0) / rate), None if check.max is None else floor(check.max / rate))
        for check in checks
        if check.count in LENGTHS and check.within == within
        for rate in [_per_word(check, sample or check.quote)]
    ]
    high = min((most for _, most in ranges if most is not None), default=None)
    return max((least for least, _ in ranges), default=0), high


def word_target(
    checks: Sequence[Check], sample: str = "", within: Part | None = None
) -> int | None:
    """A length to aim for, far enough inside the range that a small miss still meets it."""
    return _target(*word_range(checks, sample, within))


def character_target(checks: Sequence[Check], within: Part | None = None) -> int | None:
    """Likewise, where a check counts characters."""
    own = [check for check in checks if check.count == "characters" and check.within == within]
    high = min((check.max for check in own if check.max is not None), default=None)
    return _target(max((check.min or 0 for check in own), default=0), high)


def _target(low: int, high: int | None) -> int | None:
    if high is None:
        return round(low * 1.15) or None
    return (low + high) // 2 if low else max(1, round(high * 0.85))


def _per_word(check: Check, sample: str) -> float:
    """How many of what the check counts go to a word."""
    if check.count == "words":
        return 1
    document = parsed(sample)
    if len(document.words) < _FEWEST_WORDS_FOR_A_RATE:
        return 1 if is_chinese(sample) else _CHARACTERS_PER_WORD
    return kind_of(check).measure(check, document, document.whole).amount / len(document.words)
