"""The review call: a Critic answers the questions, judges claims and gives an editor's notes.

Only the answers are required of it. Of a long draft that it has read before, it sees what changed.
"""

from collections.abc import Iterator
from typing import Any

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, list_of, one_of, record
from redraft.calls.prompting import instruction, messages
from redraft.calls.reading import UnusableReplyError
from redraft.evaluators import claim_judging
from redraft.evaluators.stock_phrases import stock_phrases
from redraft.loop import sizes
from redraft.loop.events import Answer, Answered, Place
from redraft.loop.steps import Examine
from redraft.loop.task import Question
from redraft.loop.verdicts import NOTE
from redraft.messages import Message, worded
from redraft.requirements import Claim, Finding
from redraft.sources.specifics import added
from redraft.text import revisions, structure
from redraft.text.revisions import Revision
from redraft.text.spans import Span

_ANSWER_TOKENS = 200
_TOKENS_FOR_PLACES = 0.25  # for each character of the draft
_MOST_PLACES = 200
_MOST_NOTES = 8
_MOST_POINTERS = 12
_KINDS = (
    *("thin", "cliche", "filler", "vague", "repetition"),
    *("opening", "register", "invented", "awkward"),
)
_PLACES = list_of(record(quote=TEXT, fix=TEXT))
_ANSWER = record(quote=TEXT, answer=one_of("yes", "no"), fix=TEXT, more=_PLACES)
_NOTES = list_of(record(kind=one_of(*_KINDS), quote=TEXT, fix=TEXT))


class Examination:
    def __init__(self, step: Examine) -> None:
        self._step, self._task = step, step.task
        self._text = step.sections[step.section].of(step.text)
        self._keys = [f"q{n}" for n in range(1, len(step.questions) + 1)]
        self._claims = step.claims[: sizes.claims_at_once(step.task)]
        self._change = revisions.in_part(step.before, self._text) if step.before else None
        self._original = self._original_shown() if step.questions else ""

    def exchange(self) -> Exchange:
        step, task, change = self._step, self._task, self._change
        shown = revisions.shown(self._text, change.new) if change else self._text
        parts = dict.fromkeys(self._keys, _ANSWER)
        parts |= {"lost": _PLACES} if self._original else {}
        parts |= {"claims": claim_judging.SCHEMA} if self._claims else {}
        parts |= {"notes": _NOTES} if step.with_notes else {}
        view = {
            "text": shown if step.questions else "",
            "in_part": bool(change),
            "original": self._original,
            "claims": claim_judging.asking(self._claims, task.language, sizes.sources_fit(task)),
            "stock": _words(shown, stock_phrases(shown)) if step.with_notes else [],
            "added": _words(shown, added(shown, task.instructions)) if self._is_from_brief else [],
        }
        prompt = messages(step, "examine", instruction(task, "critic"), step, view)
        tokens = _ANSWER_TOKENS * (len(self._keys) + 1 + 3 * step.with_notes)
        tokens += int(len(shown) * _TOKENS_FOR_PLACES)
        tokens += len(self._claims) * claim_judging.REPLY_TOKENS
        is_optional = all(question.optional for question in step.questions)
        unjudged = Answered(section=step.section, answers=(), claims=self._judged(None))
        return Exchange(
            Message("loop.job.review"),
            prompt,
            self._read,
            tokens,
            record(**parts),
            last_resort=self._without(unjudged) if is_optional else None,
            optional=is_optional and not self._claims,
        )

    @property
    def _is_from_brief(self) -> bool:
        return self._step.with_notes and not (self._task.sources or self._task.own_text)

    def _original_shown(self) -> str:
        """As much of the user's text as the Critic is shown of the draft."""
        step, original = self._step, self._task.original
        if not (self._task.own_text and original) or original == step.text:
            return ""
        if self._change:
            return revisions.shown(step.before, self._change.old)
        if len(step.sections) == 1:
            return original
        # Paragraphs are paired by their position, which holds in a translation too.
        were, are = structure.paragraphs(original), structure.paragraphs(step.text)
        here = [n for n, span in enumerate(are) if span.overlaps(step.sections[step.section])]
        if not (were and here):
            return ""
        first, last = (were[n * len(were) // len(are)] for n in (here[0], here[-1]))
        return original[first.start : last.end]

    def _read(self, reply: str, _whole: bool) -> Answered:
        step = self._step
        given = reading.json_object(reply, *self._keys, "claims", "notes")
        pairs = zip(self._keys, step.questions, strict=True)
        answers = [*filter(None, (self._answer(q, given.get(key)) for key, q in pairs))]
        if not (answers or (not step.questions and isinstance(given.get("claims"), list))):
            raise UnusableReplyError("no_answers")
        has_notes = step.with_notes and isinstance(given.get("notes"), list)
        answered = Answered(
            section=step.section,
            answers=(*answers, *self._lost(given.get("lost"))),
            notes=self._notes(given["notes"]) if has_notes else None,
            claims=self._judged(given.get("claims")),
        )
        return self._without(answered)

    def _without(self, answered: Answered) -> Answered:
        """With doubt for each optional question that went unanswered, which then is not asked."""
        done = {answer.question for answer in answered.answers}
        skipped = (q for q in self._step.questions if q.optional and q.text not in done)
        doubts = (Answer(question=q.text, yes=False, in_doubt=True) for q in skipped)
        return answered.but(answers=(*answered.answers, *doubts))

    def _answer(self, question: Question, given: object) -> Answer | None:
        fields = given if isinstance(given, dict) else {"answer": given}
        yes = reading.yes_or_no(fields.get("answer"))
        if yes is None:
            return None
        if yes:
            answer = Answer(
                question=question.text, yes=True, span=self._place(_field(fields, "quote"))
            )
        elif places := list(self._places([fields, *reading.records(fields.get("more"))])):
            answer = _no(question.text, places)
        # An invented quote is no evidence. If it is all that we get, the "no" stands without it.
        elif _field(fields, "quote") and not self._step.last_try:
            return None
        else:
            answer = Answer(question=question.text, yes=False, fix=_field(fields, "fix"))
        earlier = next((it for it in self._step.earlier if it.question == question.text), None)
        return _carried(earlier, answer, self._change) if earlier and self._change else answer

    def _places(self, items: list[dict[str, Any]]) -> Iterator[Place]:
        """Words that are quoted twice stand for their first two uses."""
        taken: set[Span] = set()
        for item in items[:_MOST_PLACES]:
            if span := self._place(_field(item, "quote"), taken):
                taken.add(span)
                yield Place(span=span, fix=_field(item, "fix"))

    def _place(self, quote: str, taken: set[Span] | None = None) -> Span | None:
        for start, end in [*(self._change.new if self._change else ()), (0, len(self._text))]:
            while found := structure.locate(self._text[start:end], quote):
                span = Span(start + found.start, start + found.end)
                if span not in (taken or ()):
                    return span
                start = span.end
        return None

    def _lost(self, given: object) -> list[Answer]:
        quoted = ((_field(it, "quote"), _field(it, "fix")) for it in reading.records(given))
        fixes = [
            Message("loop.lost.fix", words=span.of(self._original), fix=fix)
            for quote, fix in quoted
            if (span := structure.locate(self._original, quote))
        ]
        question = worded(Message("loop.lost.wanted"), self._task.language)
        fix = Message("loop.summary.whole", sentences=fixes)
        return [Answer(question=question, yes=False, fix=fix)] if fixes else []

    def _notes(self, given: object) -> list[Finding]:
        notes = []
        for item in reading.records(given):
            quote, fix, kind = (_field(item, key) for key in ("quote", "fix", "kind"))
            span = self._place(quote)
            if fix and (span or not quote):
                notes.append(note(kind if kind in _KINDS else "awkward", fix, self._text, span))
        return notes[:_MOST_NOTES]

    def _judged(self, given: object) -> dict[str, Claim | None]:
        """A Critic that ignores claims is not asked about the others either."""
        if not isinstance(given, list):
            return {claim.text: claim for claim in self._step.claims}
        task = self._task
        judged = claim_judging.judged(
            given, self._claims, task.sources, task.instructions, sizes.sources_fit(task)
        )
        return dict.fromkeys(it.text for it in self._claims) | {it.text: it for it in judged}


def note(kind: str, fix: str, text: str, span: Span | None) -> Finding:
    return Finding(
        requirement=Message("loop.note.editor"),
        requirement_id=NOTE,
        message=Message(f"loop.note.{kind}"),
        fix=fix,
        quote=span.of(text) if span else "",
        span=span,
    )


def _carried(earlier: Answer, answer: Answer, change: Revision) -> Answer:
    """The answer for the whole, from the earlier one and that for the passages which changed."""
    was_placed = earlier.span is not None
    left = [place.but(span=span) for place in earlier.places if (span := change.moved(place.span))]
    if faults := sorted({it.span: it for it in (*left, *answer.places)}.values(), key=_start):
        return _no(answer.question, faults)
    proof = change.moved(earlier.span) if earlier.yes and earlier.span else None
    # What the passages do not say may be said elsewhere, unless it was they that said it.
    if not answer.yes and earlier.yes and (proof or not was_placed):
        return earlier.but(span=proof)
    return answer


def _start(place: Place) -> int:
    return place.span.start


def _no(question: str, places: list[Place]) -> Answer:
    first, *more = places
    return Answer(question=question, yes=False, span=first.span, fix=first.fix, more=more)


def _field(item: dict[str, Any], key: str) -> str:
    return " ".join(reading.texts(item.get(key)))


def _words(text: str, spans: list[Span]) -> list[str]:
    return list(dict.fromkeys(span.of(text) for span in spans))[:_MOST_POINTERS]
