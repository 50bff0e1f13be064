"""A text's statements of fact, with what code alone can say of each.

No model overrules code, so code decides only what is plain: a sentence that a source has word for
word, or a quotation, figure, direction or name that differs from its passage.
"""

import re
from collections.abc import Sequence
from itertools import chain

from redraft.fidelity.facts import quotations as quotations_in
from redraft.messages import Message
from redraft.requirements import Claim
from redraft.sources import amounts, directions, names, quotations
from redraft.sources.evidence import Evidence, Fault, language_of
from redraft.sources.passages import BRIEF, Excerpt, Material, source_texts
from redraft.sources.retrieval import Index, indexed
from redraft.sources.statements import statements
from redraft.text.document import Document, parsed
from redraft.text.spans import Span

_MARKS = re.compile(r"""[\s*_`"'“”‘’]+|[,，;；](?!\d)|[.。!！]\W*$""")
_CONTEXT = 400  # characters on each side of a claim
_MOST_FAULTS = 3
_LONGEST = 2000  # characters; what runs on for longer is no sentence, and code leaves it alone


def find(text: str, sources: Sequence[Material], given: str = "") -> tuple[Claim, ...]:
    """Those that code cannot decide are unverified, and cite the sentences nearest to them.

    `given` is the brief with any feedback, which counts as a source named "brief".
    """
    document, index = parsed(text), indexed(source_texts(sources, given))
    quoted = quotations_in(document)
    return tuple(_claim(document, span, quoted, index) for span in statements(document))


def _claim(document: Document, span: Span, quoted: list[Span], index: Index) -> Claim:
    said = document.shown(span)
    before = document.text[max(span.start - _CONTEXT, 0) : span.start]
    evidence = Evidence.of(said, f"{before} {document.text[span.end : span.end + _CONTEXT]}", index)
    claim = Claim(text=span.of(document.text), span=span)
    if same := [it for it in evidence.related if _bare(it.text) == _bare(said)]:
        return claim.but(verdict="supported", citations=(same[0].cited(),))
    if len(said) > _LONGEST:
        return claim.but(citations=tuple(it.cited() for it in evidence.cited))
    # A quotation may run over several sentences.
    parts = [
        Span(max(it.start, span.start), min(it.end, span.end)) for it in quoted if it.overlaps(span)
    ]
    faults = _faults(said, list(map(document.shown, parts)), evidence, document.text)
    passages = [it.passage for it in faults if it.passage]
    passages = passages or [*evidence.cited, *amounts.grounds(said, evidence)]
    passages = passages or _in_another_language(document, span, index)
    claim = claim.but(citations=tuple(it.cited() for it in dict.fromkeys(passages)))
    if not faults:
        return claim
    reasons = list(dict.fromkeys(it.reason for it in faults))[:_MOST_FAULTS]
    reason = Message("claims.reason.several", reasons=reasons) if reasons[1:] else reasons[0]
    return claim.but(verdict=min(it.verdict for it in faults), reason=reason)


def _bare(sentence: str) -> str:
    return _MARKS.sub("", sentence).casefold()


def _faults(said: str, quoted: list[str], evidence: Evidence, text: str) -> list[Fault]:
    found = list(
        chain(
            quotations.faults(said, quoted, evidence),
            directions.faults(said, evidence),
            amounts.faults(said, evidence),
            names.faults(said, evidence),
        )
    )
    if not found or not (language := language_of(text)):
        return []
    # A translation changes quotations and names, and may write its figures differently.
    foreign = {it.name for it in evidence.whole.sources if language_of(it.text) != language}
    return [
        it
        for it in found
        if (it.passage.source not in foreign if it.passage else foreign <= {BRIEF})
    ]


def _in_another_language(document: Document, span: Span, index: Index) -> list[Excerpt]:
    """Words find nothing in such a source, so its passage at the same place has to serve."""
    language = language_of(document.text)
    foreign = {it.name for it in index.sources if language_of(it.text) != language} - {BRIEF}
    passages = [passage for _, passage in index.passages if passage.source in foreign]
    return passages[len(passages) * span.start // len(document.text) :][:1]
