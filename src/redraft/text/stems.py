"""What two wordings have in common if they are about the same thing."""

import regex

_WORD = regex.compile(r"(?=(\p{Han}{2}))\p{Han}|(\d+|[^\W\d_\p{Han}]+)")
_ENDING = regex.compile(r"(?<=...)(?:ing|ed|es|e|s)$")
_STEM_LETTERS = 5
_FUNCTION_WORDS = """
    a about all also an and any are as at be been but by can do does for from had has have he her
    his i if in into is it its me my of on or our s she so that the their them then there they this
    to us was we were what when which who will with would you your
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())


def stems(text: str) -> set[str]:
    """The openings of the words that carry meaning, and in Chinese each pair of characters."""
    found = ((pair, word.lower()) for pair, word in _WORD.findall(text))
    return {
        pair or _ENDING.sub("", word)[:_STEM_LETTERS]
        for pair, word in found
        if word not in _IGNORED
    }
