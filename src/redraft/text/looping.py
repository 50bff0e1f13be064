"""Noticing a model that has got stuck."""

_SAMPLE = 40
_SHORTEST_LOOP = 240  # characters; a refrain or a table's rule is shorter
_TURNS = 3


def loop_start(text: str) -> int | None:
    """Where the text starts to repeat itself, if it ends in the same stretch over and over."""
    if len(text) < _SHORTEST_LOOP:
        return None
    previous = text.rfind(text[-_SAMPLE:], 0, len(text) - 1)
    if previous < 0:
        return None
    period = len(text) - _SAMPLE - previous
    start = len(text)
    while start > period and text[start - 1] == text[start - 1 - period]:
        start -= 1
    return start if len(text) - start >= max(_SHORTEST_LOOP, (_TURNS - 1) * period) else None
