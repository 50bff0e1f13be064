"""What a document still lacks of a new text once the changes are tracked.

Reading the result back finds every change that Word cannot track, whatever the reason.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from redraft.files.export.typeset import Typeset
from redraft.files.word.comparison import kind, paragraphs
from redraft.files.word.dialect import address_of
from redraft.text.diff import matches
from redraft.text.spans import Span


class Difference(NamedTuple):
    place: Span  # in the document's text
    wanted: str  # the paragraphs that should be there, with their links spelled out


def differences(found: Typeset, wanted: Typeset) -> Iterator[Difference]:
    old, new = paragraphs(found), paragraphs(wanted)
    if (found.text, found.formats, found.styles) == (wanted.text, wanted.formats, wanted.styles):
        return
    old_keys, new_keys = _keys(found, old), _keys(wanted, new)
    i = j = 0
    for next_i, next_j in [*matches(old_keys, new_keys), (len(old), len(new))]:
        text = "\n".join(_spelled_out(wanted, span) for span in new[j:next_j]).strip()
        at = old[i:next_i] or old[max(0, i - 1) :][:1]
        place = Span(at[0].start, at[-1].end - 1)
        if text or (i < next_i and place.of(found.text).strip()):
            yield Difference(place, text)
        i, j = next_i + 1, next_j + 1


def _keys(page: Typeset, spans: list[Span]) -> list[str]:
    """Each paragraph's kind, words and formats. Spaces and punctuation may be formatted freely."""
    keys = []
    for style, span in zip(page.styles, spans, strict=True):
        text = span.of(page.text)
        formats = (page.formats[i] for i, each in enumerate(text, span.start) if each.isalnum())
        runs = [(sorted(format), len(list(group))) for format, group in groupby(formats)]
        keys.append(repr((kind(style), text.split(), runs)))
    return keys


def _spelled_out(page: Typeset, span: Span) -> str:
    pieces = []
    for address, group in groupby(
        range(span.start, span.end - 1), lambda i: address_of(page.formats[i])
    ):
        pieces += [*(page.text[i] for i in group), f" ({address})" if address else ""]
    return "".join(pieces)
