"""The fidelity guard: a revision keeps what nobody asked it to change, and invents nothing."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from redraft.fidelity.facts import Fact, Mentions, facts, letters
from redraft.requirements import Finding
from redraft.text.document import Document, parsed
from redraft.text.language import is_chinese
from redraft.text.places import excerpt
from redraft.text.spans import Span

KEEPS_FACTS = "Keeps the numbers, names, links, quotations and code"
INVENTS_NOTHING = "Adds no figure or link that was not given"
DOES_NOT_REPEAT = "Does not repeat itself"
_MOST_FAULTS = 20  # of each kind: one is enough to reject, and a prompt has room for few


def fidelity_faults(
    before: str, after: str, *, asked: Sequence[Finding], shortening: bool, allowed: str | None
) -> tuple[Finding, ...]:
    """Why `after` may not replace `before`, which is empty for a fresh draft.

    `asked` holds the findings that the revision was to mend. `allowed` holds all that a factual
    task may take figures and links from, and is None for other tasks. Spans are in `after`.
    """
    old, new = parsed(before), parsed(after)
    known = Mentions(f"{before}\n\n{allowed or ''}")
    added = [fact for fact in facts(new) if fact not in known]
    faults: list[Finding] = []
    if before.strip():
        faults += _losses(old, new, _missing(old, new, asked)[:_MOST_FAULTS], added, shortening)
        faults += _repetition(old, new, asked)
    if allowed is not None:
        invented = [fact for fact in added if fact.kind in ("number", "link")]
        reported = {fault.span for fault in faults}
        faults += (
            _invention(fact) for fact in invented[:_MOST_FAULTS] if fact.span not in reported
        )
    return tuple(faults)


def _missing(old: Document, new: Document, asked: Sequence[Finding]) -> list[Fact]:
    kept = Mentions(new.text, earlier=old.text)
    released = Mentions("\n".join(f"{it.quote}\n{it.message}\n{it.fix}" for it in asked))
    quotes = {it.quote for it in asked if it.quote.strip()}
    is_translation = is_chinese(old.prose) != is_chinese(new.prose) or any(
        it.requirement_id.startswith("language:") for it in asked
    )
    return [
        fact
        for fact in facts(old)
        if fact not in kept
        and fact not in released
        and not (is_translation and fact.kind in ("name", "quotation"))
        # A fault inside a quotation cannot be mended without changing it.
        and not (fact.kind == "quotation" and any(_is_word_of(q, fact.text) for q in quotes))
    ]


def _is_word_of(quote: str, quotation: str) -> bool:
    return bool(letters(quote)) and quote.casefold() in quotation.casefold()


def _losses(
    old: Document, new: Document, missing: list[Fact], added: list[Fact], shortening: bool
) -> Iterator[Finding]:
    for fact in missing:
        it = excerpt(fact.text, 100)
        if changed := _successor(fact, old, new, added):
            yield Finding(
                requirement=KEEPS_FACTS,
                message=f"Changes the {fact.kind} {it} to {excerpt(changed.text, 100)}",
                fix=f"Write {it} exactly as it was.",
                quote=changed.text,
                span=changed.span,
            )
        elif not shortening:
            message, fix = f"Loses the {fact.kind} {it}", f"Keep {it} exactly as it was."
            yield Finding(requirement=KEEPS_FACTS, message=message, fix=fix)


def _successor(fact: Fact, old: Document, new: Document, added: list[Fact]) -> Fact | None:
    """The new fact that took a lost one's place: it stands by the same words, or looks like it."""
    rivals = [rival for rival in added if rival.kind == fact.kind][: _MOST_FAULTS * 5]
    if fact.kind in ("number", "name"):
        place = _neighbours(old, fact.span)
        for rival in rivals:
            shared = place & _neighbours(new, rival.span)
            if len(shared) >= (1 if fact.kind == "number" else 2):
                return rival
    if fact.kind == "number":
        return None
    by_opening = {rival.text[:300]: rival for rival in rivals}
    alike = get_close_matches(fact.text[:300], by_opening, n=1, cutoff=0.7)
    return by_opening[alike[0]] if alike else None


def _neighbours(document: Document, span: Span) -> set[tuple[str, str]]:
    token = re.compile(r"[a-z]+|[^\s\0]")
    before = token.findall(document.prose[max(span.start - 20, 0) : span.start].lower())[-1:]
    after = token.findall(document.prose[span.end : span.end + 20].lower())[:1]
    return {*(("before", word) for word in before), *(("after", word) for word in after)}


def _invention(fact: Fact) -> Finding:
    it = excerpt(fact.text, 100)
    return Finding(
        requirement=INVENTS_NOTHING,
        message=f"Adds the {fact.kind} {it}, which is not in the brief, sources or original",
        fix=f"Remove {it}. Use only figures and links that you were given.",
        quote=fact.text,
        span=fact.span,
    )


def _repetition(old: Document, new: Document, asked: Sequence[Finding]) -> Iterator[Finding]:
    required = letters(" ".join({it.fix for it in asked}))  # such as a request to restate
    was = _repeats(old)
    now = [run for run in _repeats(new) if letters(run.of(new.visible)) not in required]
    more = len(now) - len(was)
    share_grew = len(now) / max(len(new.words), 1) - len(was) / max(len(old.words), 1)
    # In a long text a looping edit hardly moves the share, but it is most of what was added.
    is_mostly_repeats = more >= 40 and more * 2 > len(new.words) - len(old.words) and share_grew > 0
    if (more >= 5 and share_grew > 0.1) or (is_mostly_repeats and len(was) < more):
        quote = now[-1].of(new.text)
        yield Finding(
            requirement=DOES_NOT_REPEAT,
            message=f"Repeats itself more than before, as in {excerpt(quote)}",
            fix="Say each thing once.",
            quote=quote,
        )


def _repeats(document: Document) -> list[Span]:
    """Runs of a few words that the text has had already."""
    size = 7 if is_chinese(document.prose) else 4
    spans = document.words
    words = [letters(span.of(document.visible)) for span in spans]
    seen: set[tuple[str, ...]] = set()
    repeats = []
    for index in range(len(words) - size + 1):
        run = tuple(words[index : index + size])
        if run in seen:
            repeats.append(Span(spans[index].start, spans[index + size - 1].end))
        seen.add(run)
    return repeats
