"""How much text goes into one call, and how much is asked back."""

from redraft.checks.check import Check
from redraft.loop.flow import flow_of
from redraft.loop.task import Task
from redraft.text.counting import estimate_tokens

_INSTRUCTION_TOKENS = 500
_SMALLEST_SECTION = 200
# Models fall short when asked for more than this at once, however large their context.
_LONGEST_REPLY_WORDS = 2000
_LONGEST_SECTION_TOKENS = 12_000
_WINDOW_TOKENS_PER_REPLY_WORD = 12


def section_tokens(task: Task) -> int | None:
    """The largest section: one that fits twice, as draft and reply, beside brief and sources."""
    if task.cast.window is None or not flow_of(task.recipe).remedies.targeted:
        return None
    fixed = sum(map(estimate_tokens, [task.brief, *(source.text for source in task.sources)]))
    free = task.cast.window - fixed - _INSTRUCTION_TOKENS
    return min(_LONGEST_SECTION_TOKENS, max(_SMALLEST_SECTION, free * 2 // 5))


def reply_words(task: Task) -> int:
    """The most words to ask for in one call."""
    if task.cast.window is None:
        return _LONGEST_REPLY_WORDS
    return max(100, min(_LONGEST_REPLY_WORDS, task.cast.window // _WINDOW_TOKENS_PER_REPLY_WORD))


def word_range(checks: tuple[Check, ...]) -> tuple[int, int | None]:
    """The length that the checks allow the whole text."""
    lengths = [check for check in checks if check.count == "words" and check.within is None]
    low = max((check.min or 0 for check in lengths), default=0)
    return low, min((check.max for check in lengths if check.max is not None), default=None)


def word_target(checks: tuple[Check, ...]) -> int | None:
    """A length to aim for, far enough inside the range that a small miss still meets it."""
    low, high = word_range(checks)
    if high is None:
        return round(low * 1.15) or None
    return (low + high) // 2 if low else max(1, round(high * 0.85))
