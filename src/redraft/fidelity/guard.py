"""The fidelity guard: a revision keeps what nobody asked it to change, and invents nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice, product

from redraft.fidelity.facts import Fact, Mentions, distinct, facts, letters
from redraft.fidelity.figures import altered_quantities
from redraft.fidelity.moments import absent_from, moments
from redraft.fidelity.request import KIND, Request
from redraft.fidelity.structure import Fault, Shape, lost_anchors
from redraft.messages import Message
from redraft.requirements import Finding, requirement_id
from redraft.text.document import Document, parsed
from redraft.text.language import is_chinese
from redraft.text.negation import NEGATION
from redraft.text.places import excerpt
from redraft.text.spans import Span, covers
from redraft.text.stems import stems

_MOST_FAULTS = 20  # of each kind: one is enough to reject, and a prompt has room for few
_MOST_COMPARED = 200  # changed sentences, each with each


def fidelity_faults(
    before: str,
    after: str,
    *,
    asked: Sequence[Finding],
    shortening: bool,
    allowed: str | None,
    own_text: bool = False,
    brief: str = "",
) -> tuple[Finding, ...]:
    """Why `after` may not replace `before`, which is empty for a fresh draft.

    `asked` holds the findings that the revision was to mend. `allowed` holds all that a factual
    task may take figures and links from, and is None for other tasks. `own_text` says that the
    text is a user's, whose shape is kept too unless `brief` changes it. Spans are in `after`.
    """
    old, new = parsed(before), parsed(after)
    request = Request(old, new, asked, brief, own_text=own_text)
    revision = _Revision(old, new, request, allowed or "", shortening=shortening, own_text=own_text)
    faults: list[Finding] = []
    if before.strip():
        shape = Shape(old, new, request, shortening=shortening).faults() if own_text else ()
        anchors = lost_anchors(old, new, shortening=shortening)
        for found in (
            revision.lost_facts(),
            revision.altered_quantities(),
            revision.altered_moments(),
            revision.lost_negations(),
            revision.new_placeholders(),
            (_finding("shape", fault) for fault in anchors),
            (_finding("shape", fault) for fault in shape),
            _repetition(old, new, asked),
        ):
            faults += islice(found, _MOST_FAULTS)
    if allowed is not None:
        reported = {fault.span for fault in faults}
        invented = [fact for fact in revision.added if fact.kind in ("number", "link")]
        faults += (
            _invention(fact) for fact in invented[:_MOST_FAULTS] if fact.span not in reported
        )
    return tuple(faults)


class _Revision:
    """Compares the facts of a text with its revision's."""

    def __init__(
        self,
        old: Document,
        new: Document,
        request: Request,
        allowed: str,
        *,
        shortening: bool,
        own_text: bool,
    ) -> None:
        self._old, self._new, self._request = old, new, request
        self._shortening, self._own_text = shortening, own_text
        self._were, self._are = facts(old, own_text=own_text), facts(new, own_text=own_text)
        self._was, self._is = (Counter(it.key for it in each) for each in (self._were, self._are))
        translated = bool(old.text.strip()) and request.translates
        self._kept = Mentions(new.text, earlier=old.text, translated=translated)
        known = Mentions(f"{old.text}\n\n{allowed}", translated=translated)
        self.added = [
            fact for fact in distinct(self._are) if not self._was[fact.key] and fact not in known
        ]

    def lost_facts(self) -> Iterator[Finding]:
        for fact in distinct(self._were):
            if self._is[fact.key] >= self._was[fact.key] or self._is_reworded(fact):
                continue
            if self._request.releases(fact):
                continue
            it, kind = excerpt(fact.text, 100), Message(f"fidelity.kind.{fact.kind}")
            if changed := self._successor(fact):
                if not self._request.replaces(fact, changed):
                    yield _change(kind, fact.text, changed.text, changed.span)
            elif self._is_missed(fact) and not self._request.renames(fact, self.added):
                message = Message("fidelity.loses.fact", kind=kind, it=it)
                yield _finding("facts", (message, Message("fidelity.fix.exactly", it=it)))

    def altered_quantities(self) -> Iterator[Finding]:
        old, new, request = self._old, self._new, self._request
        knows_the_words = not request.translates or is_chinese(new.prose)
        for was, now in altered_quantities(old.prose, new.prose, knows_the_words=knows_the_words):
            before, after = was.span.of(old.text), now.span.of(new.text)
            is_pinpointed = any(it.strip() in before for it in request.quotes if letters(it))
            if not (is_pinpointed or (now.measure.units and request.gives(after))):
                yield _change(Message("fidelity.kind.quantity"), before, after, now.span)

    def altered_moments(self) -> Iterator[Finding]:
        """All its numbers may be there, and 上午9点 still have become 下午9点."""
        were, are = (moments(each.prose) for each in (self._old, self._new))
        lost = [it for it in absent_from(are, were) if it.kind == "time"]
        news = absent_from(were, are)[:_MOST_FAULTS]
        for was, now in product(lost[:_MOST_FAULTS], news):
            before, after = was.span.of(self._old.text), now.span.of(self._new.text)
            is_asked_for = self._request.gives(after) or before in self._request.quotes
            if was.resembles(now) and not is_asked_for and not self._request.is_about_meaning:
                yield _change(Message("fidelity.kind.quantity"), before, after, now.span)

    def lost_negations(self) -> Iterator[Finding]:
        """A change of form may not turn "Do not, ever, mix them" into "Do mix them"."""
        old, new, request = self._old, self._new, self._request
        if request.is_about_meaning or any(NEGATION.search(quote) for quote in request.quotes):
            return
        were, are = ({span.of(each.prose): span for span in each.sentences} for each in (old, new))
        denials = [it for it in were if it not in are and NEGATION.search(it)][:_MOST_COMPARED]
        claims = [it for it in are if it not in were and not NEGATION.search(it)][:_MOST_COMPARED]
        said = {sentence: stems(NEGATION.sub("", sentence)) for sentence in (*denials, *claims)}
        for was, now in product(denials, claims):
            if said[now] <= said[was] and 4 * len(said[now]) >= 3 * len(said[was]) > 0:
                before, after = were[was].of(old.text), are[now].of(new.text)
                yield _change(Message("fidelity.kind.statement"), before, after, are[now])

    def new_placeholders(self) -> Iterator[Finding]:
        """The program that fills in a user's template has no value for a new one."""
        placeholders = [fact for fact in self._were if fact.kind == "placeholder"]
        is_whole = all(self._is[fact.key] >= self._was[fact.key] for fact in placeholders)
        if self._own_text and placeholders and is_whole:
            for fact in self.added:
                is_asked_for = self._request.gives(fact.text) or self._request.releases(fact)
                if fact.kind == "placeholder" and not is_asked_for:
                    yield _invention(fact)

    def _is_reworded(self, fact: Fact) -> bool:
        """Whether a fact that the revision has less often is there in another form."""
        if fact.kind in ("placeholder", "footnote", "markup") and self._is[fact.key]:
            return False
        # Only English and Chinese number words are known.
        is_foreign = self._request.translates and is_chinese(self._old.prose) == is_chinese(
            self._new.prose
        )
        is_spelt = fact.kind == "number" and not any(map(str.isdecimal, fact.text))
        return bool(self._is[fact.key]) or (is_spelt and is_foreign) or fact in self._kept

    def _is_missed(self, fact: Fact) -> bool:
        """Whether it is a fault that a fact, or one of its uses, has gone."""
        left = self._is[fact.key]
        match fact.kind:
            case "placeholder":
                is_positional = len(letters(fact.text)) < 2 or fact.text.startswith("%")
                return (is_positional or not left) and (self._own_text or not self._shortening)
            case "footnote":  # a mark and its note go together, or not at all
                return left == 1 or not (left or self._shortening)
            case "markup":
                is_in_sentence = covers(self._old.sentences, fact.span.start)
                may_go = self._shortening and (is_in_sentence or not self._own_text)
                return not may_go and (not left or fact.text.startswith(("<", "{")))
        return not self._shortening

    def _successor(self, fact: Fact) -> Fact | None:
        """The new fact in a lost one's place: it stands by the same words, or looks like it."""
        rivals = list(islice((it for it in self.added if it.kind == fact.kind), _MOST_FAULTS * 5))
        if fact.kind in ("number", "name", "placeholder"):
            place = _neighbours(self._old, fact.span)
            for rival in rivals:
                shared = place & _neighbours(self._new, rival.span)
                if len(shared) >= (2 if fact.kind == "name" else 1):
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


def _finding(rule: str, fault: Fault, quote: str = "", span: Span | None = None) -> Finding:
    return Finding(
        requirement=Message(f"fidelity.requirement.{rule}"),
        requirement_id=requirement_id("invention" if rule == "invention" else KIND, rule),
        message=fault[0],
        fix=fault[1],
        quote=quote,
        span=span,
    )


def _change(kind: Message, before: str, after: str, span: Span) -> Finding:
    it = excerpt(before, 100)
    message = Message("fidelity.changes", kind=kind, it=it, to=excerpt(after, 100))
    return _finding("facts", (message, Message("fidelity.fix.restore", it=it)), after, span)


def _invention(fact: Fact) -> Finding:
    it, kind = excerpt(fact.text, 100), Message(f"fidelity.kind.{fact.kind}")
    fault = Message("fidelity.adds", kind=kind, it=it), Message("fidelity.fix.remove", it=it)
    return _finding("invention", fault, fact.text, fact.span)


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
        message = Message("fidelity.repeats", it=excerpt(quote))
        yield _finding("repetition", (message, Message("fidelity.fix.once")), quote)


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
