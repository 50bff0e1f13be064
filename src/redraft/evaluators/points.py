"""Questions for a small Critic: does the draft make each point of the brief?

Such a model inverts questions that it words itself, and its verdicts in JSON fail good drafts. So
it is asked about the brief's own clauses, and answers by how likely it finds "yes" against "no".
Only where a draft lacks one does it have to say which clauses the reader must be told.
"""

from redraft.brief.statements import statements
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
from redraft.text.language import is_chinese
from redraft.text.negation import is_negated
from redraft.text.spans import masked
from redraft.text.stems import stems

_MOST_POINTS = 8
_LIST_TOKENS = 130
_LIST = (
    f'reply ::= point ("\\n-" point){{0,{_MOST_POINTS - 1}}} "\\n\\n"?\npoint ::= [^\\n]{{2,200}}'
)
_LONGEST_BRIEF = 1200  # characters; a longer one holds material, most of which a text leaves out

# How much of its odds on an empty draft is a model's leaning, and not knowledge of the draft.
_LEANING = 0.5
# The worth, in log-odds, of the draft having all of the point's words against having none.
_OVERLAP = 4.0
_NO_BELOW, _YES_ABOVE = -1.0, 0.0


def points(task: Task) -> tuple[Question, ...]:
    """Each point is in the brief's own words. A user's own text has its points already."""
    # A reply that is one of a few set answers has no room for a point.
    is_open = not (task.own_text or any(it.count == "answer" and it.min for it in task.checks))
    is_plain = is_open and len(task.brief) <= _LONGEST_BRIEF and not _is_translated(task)
    quotes = [it.of(task.brief) for it in statements(task.brief, task.checks)] if is_plain else []
    gone = (*task.dropped, *task.withdrawn)
    quotes = [q for q in quotes if not any(it.casefold() in q.casefold() for it in gone)]
    kept = sorted(quotes, key=lambda quote: not _has_date(quote))[:_MOST_POINTS]
    made = [_point(task, quote) for quote in quotes if quote in kept]
    if is_open and not made:
        made = [Question(text=worded(Message("loop.point.subject"), task.language), point=True)]
    rest = Question(text=worded(Message("loop.point.rest"), task.language))  # stays unverified
    return (*made, *checklist.left_over(task, ()), rest)


def _is_translated(task: Task) -> bool:
    """A text in another language than the brief's has none of a point's words, names or dates."""
    own = "zh" if is_chinese(task.brief) else "en"
    return any(it.count == "language" and it.min and own not in it.of for it in task.checks)


def _point(task: Task, quote: str) -> Question:
    text = worded(Message("loop.point.wanted", point=quote), task.language)
    return Question(text=text, quote=quote, point=True, presumed=not _has_date(quote))


def _has_date(quote: str) -> bool:
    return any(not is_negated(quote, it.span.start) for it in moments(quote))


def listing(step: Ask) -> Exchange:
    """Confirms the presumed points that the model takes for something to tell the reader."""
    task = step.task

    def read(reply: str, _whole: bool) -> Questioned:
        lines = [stems(line) for line in reply.split("\n")]
        listed = (q for q in task.questions if q.presumed and _is_listed(stems(q.quote), lines))
        return Questioned(questions=[question.but(presumed=False) for question in listed])

    steering = Steering(after=wording(task.language, "points_lead_in"), grammar=_LIST)
    job = Message("loop.job.checklist")
    return Exchange(job, messages(step, "points"), read, _LIST_TOKENS, steering=steering)


def _is_listed(point: set[str], lines: list[set[str]]) -> bool:
    """A line may hold several points, or only the core of one."""
    return any(2 * len(point & line) >= min(len(point), len(line)) for line in lines if line)


def _requests(task: Task) -> str:
    """The brief's sentences, less those that only state rules which code checks."""
    places = (structure.locate(task.brief, check.quote) for check in task.checks if check.quote)
    brief = masked(task.brief, filter(None, places))
    sentences = (" ".join(span.of(brief).split()) for span in structure.sentences(task.brief))
    return " ".join(sentence for sentence in sentences if len(stems(sentence)) > 1)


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
            _answer(q, text, weighed[q], odds[0]) if q in weighed else _no(q, lacks[q])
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


def _answer(question: Question, text: str, odds: float, odds_if_empty: float) -> Answer:
    made = is_made(belief(question.quote, text, odds, odds_if_empty))
    fix = (
        Message("loop.point.say", point=question.quote) if made is False and question.quote else ""
    )
    return Answer(question=question.text, yes=bool(made), in_doubt=made is None, fix=fix)


def _no(question: Question, lacks: list[str]) -> Answer:
    fix = Message("loop.point.give", point=question.quote, lacks=[f"“{it}”" for it in lacks])
    return Answer(question=question.text, yes=False, fix=fix)
