"""The specifics that a text adds to a brief which supplies the facts."""

from redraft.fidelity.facts import Mentions, facts
from redraft.fidelity.moments import moments
from redraft.text.document import parsed
from redraft.text.spans import Span, merged


def added(text: str, given: str) -> list[Span]:
    if not moments(given):
        return []
    mentions = Mentions(given)
    return merged(
        f.span
        for f in facts(parsed(text), own_text=False)
        if f.kind in ("number", "link") and f not in mentions
    )
