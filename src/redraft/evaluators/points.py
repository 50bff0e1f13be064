"""Questions for a small Critic: does the draft make each point of the brief?

Such a model inverts questions that it words itself, and its verdicts in JSON fail good drafts. So
it only points at words of the brief, and answers by how likely it finds "yes" against "no".
"""

import re
import string
from collections.abc import Iterator

from redraft.calls.exchange import Exchange
from redraft.calls.prompting import bare_messages, messages, wording
from redraft.calls.request import ChatMessage, Steering
from redraft.evaluators import checklist, claim_judging
from redraft.evaluators.examination import note
from redraft.evaluators.stock_phrases import stock_phrases
from redraft.fidelity.given import lacking
from redraft.fidelity.moments import moments
from redraft.loop import sizes
from redraft.loop.events import Answer, Answered, Questioned
from redraft.loop.steps import Ask, Examine
from redraft.loop.task import Question, Task
from redraft.messages import Message, worded
from redraft.requirements import Finding
from redraft.text import structure
from redraft.text.negation import NEGATION, is_negated
from redraft.text.spans import Span, masked, merged, trimmed
from redraft.text.stems import placed_stems, stems

_MOST_POINTS = 6
_LIST_TOKENS = 110
_OPENING = 20  # characters
_SHORTEST_HALF = 4  # words
_LIST = (
    f'reply ::= point ("\\n-" point){{0,{_MOST_POINTS - 1}}} "\\n\\n"?\npoint ::= [^\\n]{{2,200}}'
)
_LONGEST_BRIEF = 1200  # characters; a longer one holds material, most of which a text leaves out
_CLAUSE = re.compile(r"(?:[^,;，；]|,\d)+")
_IN_A_WORD = string.ascii_letters + string.digits + '$£€¥#@.-"“'
# These speak of how to write or of what to leave out, and not of what the reader is told.
_NO_POINT = re.compile(
    r"\b(?:tone|sounds?|style|voice|leave out|omit|(?:not|don['’]t|never|avoid|without|no) "
    r"(?:mention|say|writ|nam|includ|refer)\w*)\b|语气|口吻|风格|[不别勿]要?[提写说]",
    re.IGNORECASE,
)

# How much of its odds on an empty draft is a model's leaning, and not knowledge of the draft.
_LEANING = 0.5
# The worth, in log-odds, of the draft having all of the point's words against having none.
_OVERLAP = 4.0
_NO_BELOW, _YES_ABOVE = -1.0, 0.0


def listing(step: Ask) -> Exchange:
    task = step.task

    def read(reply: str, _whole: bool) -> Questioned:
        return Questioned(questions=points(task, reply.split("\n")))

    steering = Steering(after=wording(task.language, "points_lead_in"), grammar=_LIST)
    job = Message("loop.job.checklist")
    return Exchange(job, messages(step, "points"), read, _LIST_TOKENS, steering=steering)


def needs_listing(task: Task) -> bool:
    """Whether the brief has several things to say. A user's own text has its points already."""
    clauses = [
        clause for clause in _CLAUSE.findall(_requests(task, "，")) if len(stems(clause)) > 1
    ]
    return len(clauses) > 1 and len(task.brief) <= _LONGEST_BRIEF and not task.own_text


def points(task: Task, listed: list[str]) -> tuple[Question, ...]:
    """Each point is in the brief's own words, so nothing that the model adds can become one."""
    brief = _without_rules(task)
    spans = [span for line in listed if (span := _place(line, brief))]
    spans += [it.span for it in moments(brief) if listed and not is_negated(brief, it.span.start)]
    quotes = [half for span in merged(spans) for half in _halves(span.of(task.brief))]
    gone = (*task.dropped, *task.withdrawn)
    quotes = [q for q in quotes if not any(it.casefold() in q.casefold() for it in gone)]
    asked = [(Message("loop.point.wanted", point=quote), quote) for quote in quotes]
    asked = asked or ([] if task.own_text else [(Message("loop.point.subject"), "")])
    made = [Question(text=worded(text, task.language), quote=q, point=True) for text, q in asked]
    rest = Question(text=worded(Message("loop.point.rest"), task.language))  # stays unverified
    return (*made, *checklist.left_over(task, made), rest)


def _halves(point: str) -> tuple[str, ...]:
    """A small model says yes to two statements where a draft makes only one."""
    first, _, second = point.partition(" and ")
    are_two = min(len(first.split()), len(second.split())) >= _SHORTEST_HALF
    # A "no" in the first may reach into the second.
    return (first.rstrip(","), second) if are_two and not NEGATION.search(first) else (point,)


def _without_rules(task: Task) -> str:
    places = (structure.locate(task.brief, check.quote) for check in task.checks if check.quote)
    return masked(task.brief, filter(None, places))


def _requests(task: Task, joint: str = " ") -> str:
    """The brief's sentences, less those that only state rules which code checks."""
    brief = _without_rules(task)
    sentences = (" ".join(span.of(brief).split()) for span in structure.sentences(task.brief))
    return joint.join(sentence for sentence in sentences if len(stems(sentence)) > 1)


def _place(line: str, brief: str) -> Span | None:
    """The shortest stretch of one of the brief's sentences that holds most of the line's words."""
    wanted = stems(line)
    found = max(
        _stretches(wanted, brief), key=lambda it: (it[0], it[1].start - it[1].end), default=None
    )
    if found is None or found[0] < 2 or found[0] * 2 < len(wanted):
        return None
    span = found[1]
    sentence = next(each for each in structure.sentences(brief) if each.end > span.start)
    clauses = [Span(*match.span()) for match in _CLAUSE.finditer(brief, *sentence)]
    first, last = (next(c for c in clauses if c.end > at) for at in (span.start, span.end - 1))
    if _NO_POINT.search(brief, first.start, last.end):
        return None
    # Without its "no", a point would say the opposite. Otherwise it starts with a whole word, such
    # as "$48", and leaves out what leads up to it, such as "Write an email saying that".
    lead = NEGATION.search(brief, first.start, span.start + 1)
    start = first.start + len(brief[first.start : span.start].rstrip(_IN_A_WORD))
    words = brief[: last.end].rstrip(" .。!！\n")
    return trimmed(brief, Span(first.start if lead else start, len(words)))


def _stretches(wanted: set[str], brief: str) -> Iterator[tuple[int, Span]]:
    for sentence in structure.sentences(brief):
        hits = [hit for hit in placed_stems(sentence.of(brief)) if hit[0] in wanted]
        for first, (_, opening) in enumerate(hits):
            for last, (_, closing) in enumerate(hits[first:], start=first):
                span = Span(sentence.start + opening.start, sentence.start + closing.end)
                yield len({stem for stem, _ in hits[first : last + 1]}), span


def weighing(step: Examine) -> Exchange:
    """The first question is also put about an empty draft, which shows how the model leans."""
    task, text = step.task, step.sections[step.section].of(step.text)
    lacks = {q: lacking(q.quote, text) for q in step.questions}
    open_ = [question for question in step.questions if not lacks[question]]
    probes = [probe(task, question, "") for question in open_[:1]]
    probes += (probe(task, question, text) for question in open_)
    claims = step.claims[: sizes.claims_at_once(task)]

    def read(reply: str, _whole: bool) -> Answered:
        odds = list(map(float, reply.split()))
        weighed = dict(zip(open_, odds[1:], strict=False))
        answers = (
            _answer(task, q, text, weighed[q], odds[0]) if q in weighed else _no(q, lacks[q])
            for q in step.questions
        )
        judged = claim_judging.weighed(claims, odds[len(probes) :])
        return Answered(
            section=step.section,
            answers=tuple(answers),
            notes=_notes(text) if step.with_notes else None,
            claims={claim.text: claim for claim in judged},
        )

    asked = (*probes, *claim_judging.probes(claims, task.language))
    return Exchange(Message("loop.job.review"), (), read, 1, probes=asked)


def _notes(text: str) -> list[Finding]:
    """Such a model cannot give notes of its own."""
    return [note("cliche", Message("loop.note.plainly"), text, it) for it in stock_phrases(text)]


def probe(task: Task, question: Question, draft: str) -> tuple[ChatMessage, ...]:
    """Without the brief, in which the model would find the point. The draft is a shared prefix."""
    if question.quote:
        return bare_messages(task.language, "makes_point", draft, question.quote)
    return bare_messages(task.language, "meets_request", draft, _requests(task)[:_LONGEST_BRIEF])


def belief(point: str, text: str, odds: float, odds_if_empty: float) -> float:
    """Log-odds that the text makes the point, from the model and from the words they share."""
    wanted = stems(point)
    shared = len(wanted & stems(text)) / len(wanted) if wanted else 0.5
    return odds - _LEANING * odds_if_empty + _OVERLAP * (shared - 0.5)


def is_made(believed: float) -> bool | None:
    return True if believed > _YES_ABOVE else False if believed < _NO_BELOW else None


def _answer(task: Task, question: Question, text: str, odds: float, odds_if_empty: float) -> Answer:
    made = is_made(belief(question.quote, text, odds, odds_if_empty))
    # The brief's first words say what to write, as in "a welcome email", which no text need say.
    if made is False and question.quote and 0 <= task.brief.find(question.quote) < _OPENING:
        made = None
    fix = (
        Message("loop.point.say", point=question.quote) if made is False and question.quote else ""
    )
    return Answer(question=question.text, yes=bool(made), in_doubt=made is None, fix=fix)


def _no(question: Question, lacks: list[str]) -> Answer:
    fix = Message("loop.point.give", point=question.quote, lacks=[f"“{it}”" for it in lacks])
    return Answer(question=question.text, yes=False, fix=fix)
