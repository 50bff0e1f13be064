"""What code cannot decide, as yes/no questions that Critics answer with a quote from the draft."""

from collections.abc import Iterator

from redraft.calls.exchange import Exchange
from redraft.calls.prompting import wording
from redraft.checks.run import run_checks
from redraft.evaluators import checklist, points
from redraft.evaluators.base import CriticEvaluator
from redraft.evaluators.examination import Examination
from redraft.loop import editing, sizes, tries, verdicts
from redraft.loop.events import Answer
from redraft.loop.state import Round, State
from redraft.loop.steps import Ask, Examine, Step
from redraft.loop.task import Question, Task
from redraft.messages import Message, worded
from redraft.requirements import Finding, Requirement, Verdict, requirement_id
from redraft.text.spans import Span
from redraft.text.stems import stems


class Questions(CriticEvaluator):
    name = "questions"
    optional = True

    def prepare(self, task: Task) -> Task:
        recipe = task.recipe
        weighs = "critic" in task.cast.weighing
        # The question needs the sources whole. Claims are judged by their passages in any case.
        asks_of_sources = task.sources and sizes.sources_fit(task) and not weighs
        sourced = [wording(task.language, "true_to_sources")] if asks_of_sources else []
        questions = [Question(text=text) for text in (*recipe.criteria, *sourced)]
        questions += [Question(text=t, role=c.role) for c in recipe.critics for t in c.questions]
        more = task.original is None or checklist.asks_more_than_checks(task.brief, task.checks)
        derives = more and "critic" in task.cast.models
        if derives and weighs:
            derives = False
            questions += points.points(task)
        elif more and not derives:  # nobody will answer it, and the result is to say so
            questions += [checklist.general_question(task), *checklist.left_over(task, ())]
        elif task.polish and not (derives or questions):  # the notes need a review to come with
            questions.append(checklist.general_question(task))
        if _translates(task) and not more:
            questions.append(Question(text=wording(task.language, "faithful"), optional=True))
        questions += (q for said in task.feedback for q in about_feedback(task, said))
        return task.but(questions=tuple(questions), derive_questions=derives)

    def requirements(self, state: State) -> list[Requirement]:
        return [_requirement(question, state) for question in _in_order(state)]

    def opening_steps(self, state: State) -> list[Step]:
        wanted = state.task.derive_questions and not state.questioned
        return [self._ask(state)] if wanted else []

    def steps(self, state: State) -> list[Step]:
        checked = state.current.checked
        assert checked, "only a draft reaches the Critic"
        reviews: list[Step] = [
            step
            for role in state.task.critics
            for index in range(len(checked.sections))
            for step in _examine(state, role, index)
        ]
        return reviews or ([self._ask(state)] if _needs_listing(state) else [])

    def _ask(self, state: State) -> Ask:
        return Ask(**tries.call(state, "questions", "critic"), evaluator=self.name)

    def exchange(self, step: Ask | Examine) -> Exchange:
        weighs = step.role in step.task.cast.weighing
        if isinstance(step, Ask):
            return points.listing(step) if weighs else checklist.ask(step)
        return points.weighing(step) if weighs else Examination(step).exchange()

    def verdicts(self, state: State, round_: Round) -> list[Verdict]:
        decided = [_verdict(state, round_, question) for question in _in_order(state)]
        # This is listed only where the Critic found something of the original lost.
        kept = Question(text=worded(Message("loop.lost.wanted"), state.task.language))
        if state.task.own_text and (found := _answers(state, round_, kept)):
            decided.append(_failed(_requirement(kept, state), round_.text, found))
        return decided


def about_feedback(task: Task, feedback: str) -> tuple[Question, ...]:
    """Feedback is a requirement: a question, unless checks say all that it does."""
    own = [check for check in task.checks if check.quote and check.quote in feedback]
    if own and not checklist.asks_more_than_checks(feedback, own):
        return ()
    text = worded(Message("loop.feedback.wanted", feedback=feedback), task.language)
    return (Question(text=text, quote=feedback, optional=True),)


def _translates(task: Task) -> bool:
    """No check can tell whether a translation says what its original does."""
    wanted = [check for check in task.checks if check.count == "language"]
    return task.own_text and any(it.met is False for it in run_checks(wanted, task.original or ""))


def _in_order(state: State) -> list[Question]:
    """Feedback comes last, so that it leaves the numbers of the other questions as they were."""
    return sorted({q.text: q for q in state.questions}.values(), key=lambda q: q.optional)


def _needs_listing(state: State) -> bool:
    """Whether the draft lacks a point, and the Critic has yet to say which points matter."""
    if state.questioned or not any(question.presumed for question in state.questions):
        return False
    wanted = (q for q in state.questions if q.point and not _may_be_withdrawn(q, state))
    answers = (_answers(state, state.current, question) for question in wanted)
    lacks = any(found and not any(it.yes or it.in_doubt for _, it in found) for found in answers)
    return lacks and tries.may_try(state, "questions")


def _may_be_withdrawn(point: Question, state: State) -> bool:
    """Whether feedback speaks of it. A small Critic cannot tell "drop it" from "stress it"."""
    feedback = " ".join(question.quote for question in state.questions if question.optional)
    return point.point and bool(stems(point.quote) & stems(feedback))


def _examine(state: State, role: str, index: int) -> Iterator[Examine]:
    round_, task = state.current, state.task
    assert round_.checked
    section = round_.checked.sections[index]
    text = section.of(round_.text)
    known = state.answers.get(text, {})
    questions = [
        q
        for q in _in_order(state)
        if q.role == role and q.text not in known and _is_asked(q, state)
    ]
    is_main = role == "critic"
    claims = [
        c for c in verdicts.open_claims(state, round_) if is_main and c.span.overlaps(section)
    ]
    claims = [claim for claim in claims if claim.span.start >= section.start]
    name = f"{role}.{index:03}" if questions else f"{role}.{index:03}.claims.{len(claims):05}"
    if not ((questions or claims) and tries.may_try(state, name)):
        return
    before = _read_before(state, index, questions)
    is_last_polish = round_.plan.remedy == "editing" and editing.rounds_left(state) <= 0
    wants_notes = task.polish if role in task.cast.weighing else not is_last_polish
    yield Examine(
        **tries.call(state, name, role),
        evaluator=Questions.name,
        text=round_.text,
        section=index,
        sections=round_.checked.sections,
        questions=questions,
        claims=claims,
        with_notes=bool(is_main and questions and wants_notes and text not in state.notes),
        before=before,
        earlier=tuple(state.answers.get(before, {}).values()),
    )


def _read_before(state: State, index: int, questions: list[Question]) -> str:
    """The section that this one was made from, if the Critic has answered these questions of it."""
    round_ = state.current
    base = None if round_.plan.base is None else state.rounds[round_.plan.base].checked
    if not (base and round_.checked and len(base.sections) == len(round_.checked.sections)):
        return ""
    before = base.sections[index].of(base.text)
    answers = state.answers.get(before, {})
    is_settled = all(q.text in answers and not answers[q.text].in_doubt for q in questions)
    # What was lost from the original is looked for in the whole of it.
    is_whole = worded(Message("loop.lost.wanted"), state.task.language) not in answers
    return before if is_settled and is_whole else ""


def _is_asked(question: Question, state: State) -> bool:
    """A Critic that gives odds has been measured only on points."""
    cast, role = state.task.cast, question.role
    if question.optional and state.feedback_owed:  # no draft has tried to follow it yet
        return False
    return role in cast.models and (question.point or role not in cast.weighing)


def _requirement(question: Question, state: State) -> Requirement:
    return Requirement(
        id=requirement_id("question", question.text),
        description=question.text,
        by="critic",
        quote=question.quote,
        blocking=_is_asked(question, state),
    )


def _answers(state: State, round_: Round, question: Question) -> list[tuple[Span, Answer]]:
    return [
        (section, answer)
        for section in (round_.checked.sections if round_.checked else ())
        if (answer := state.answers.get(section.of(round_.text), {}).get(question.text))
    ]


def _verdict(state: State, round_: Round, question: Question) -> Verdict:
    """One answer from those of the sections: a fault shown anywhere outweighs a yes elsewhere."""
    wanted, text = _requirement(question, state), round_.text
    found = _answers(state, round_, question)
    if not (found and round_.checked) or len(found) < len(round_.checked.sections):
        return wanted.decided(None)
    if faults := [(section, answer) for section, answer in found if answer.places]:
        return _failed(wanted, text, faults)
    for section, answer in found:
        if answer.yes:
            return wanted.decided(
                True, evidence=answer.span.of(section.of(text)) if answer.span else ""
            )
    if any(answer.in_doubt for _, answer in found):
        return wanted.but(blocking=False).decided(None, evidence=Message("loop.point.in_doubt"))
    if _may_be_withdrawn(question, state):
        return wanted.but(blocking=False).decided(None, evidence=Message("loop.point.withdrawn"))
    if question.presumed:  # it still blocks if the run stopped before the listing
        undecided = wanted.but(blocking=not state.questioned)
        return undecided.decided(None, evidence=Message("loop.point.presumed"))
    return _failed(wanted, text, found[:1])


def _failed(wanted: Requirement, text: str, answers: list[tuple[Span, Answer]]) -> Verdict:
    findings = [finding for pair in answers for finding in _findings(text, *pair)]
    return wanted.decided(False, evidence=findings[0].quote or findings[0].fix, findings=findings)


def _findings(text: str, section: Span, answer: Answer) -> Iterator[Finding]:
    asked = answer.question
    if not answer.span:
        yield Finding(requirement=asked, message=Message("loop.question.missing"), fix=answer.fix)
    for place in answer.places:
        span = Span(section.start + place.span.start, section.start + place.span.end)
        no = Message("loop.question.no")
        yield Finding(requirement=asked, message=no, fix=place.fix, quote=span.of(text), span=span)
