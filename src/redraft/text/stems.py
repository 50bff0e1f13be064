"""What two wordings have in common if they are about the same thing."""

from collections.abc import Iterator

import regex

from redraft.text.spans import Span

_WORD = regex.compile(r"(?=(\p{Han}{2}))\p{Han}|(\d+|[^\W\d_\p{Han}]+)")
_STEM_LETTERS = 5
_FUNCTION_WORDS = """
    a about all also an and any are as at be been but by can do does for from had has have he her
    his i if in into is it its me my of on or our s she so that the their them then there they this
    to us was we were what when which who will with would you your
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())


def placed_stems(text: str) -> Iterator[tuple[str, Span]]:
    """The openings of the words that carry meaning, and in Chinese each pair of characters."""
    for match in _WORD.finditer(text):
        if match[1]:
            yield match[1], Span(*match.span(1))
        elif (word := match[2].lower()) not in _IGNORED:
            yield (
                regex.sub(r"(?<=...)(?:ing|ed|es|e|s)$", "", word)[:_STEM_LETTERS],
                Span(*match.span()),
            )


def stems(text: str) -> set[str]:
    return {stem for stem, _ in placed_stems(text)}
