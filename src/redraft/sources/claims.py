"""A text's statements of fact, with what code alone can say of each."""

from collections.abc import Sequence

from redraft.fidelity.facts import letters
from redraft.requirements import Claim
from redraft.sources.passages import Material, source_texts
from redraft.sources.retrieval import indexed
from redraft.sources.statements import statements
from redraft.text.document import parsed


def find(text: str, sources: Sequence[Material], given: str = "") -> tuple[Claim, ...]:
    """Those that code cannot decide are unverified, and cite the sentences nearest to them.

    `given` is the brief with any feedback, which counts as a source named "brief".
    """
    document, index = parsed(text), indexed(source_texts(sources, given))
    found = []
    for span in statements(document):
        near = index.nearest(document.shown(span))
        same = near and letters(near[0].text) == letters(span.of(text))
        citations = tuple(it.cited() for it in near)
        verdict = "supported" if same else "unverified"
        found.append(Claim(text=span.of(text), span=span, verdict=verdict, citations=citations))
    return tuple(found)
