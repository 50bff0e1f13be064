"""How long a text is, for a reader and for a model."""

import math

from redraft.text.document import parsed


def count_words(text: str) -> int:
    """Words as a word processor counts them, without Markdown syntax, front matter or code blocks.

    Han, kana and full-width punctuation count one each, as in Word's 字数.
    """
    return len(parsed(text).words)


def estimate_tokens(text: str) -> int:
    """A slightly generous guess: 3.5 letters to a token, and 1.2 tokens to a Han character."""
    plain = len(text.encode("ascii", "ignore"))
    extra_bytes = len(text.encode("utf-8", "replace")) - len(text)
    digits = sum(map(text.count, "0123456789"))  # many tokenizers spend a token on each
    return math.ceil(plain / 3.5 + 0.6 * extra_bytes + 0.7 * digits)
