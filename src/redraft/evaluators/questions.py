"""What code cannot decide, as yes/no questions that Critics answer with a quote from the draft."""

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, list_of, one_of, record
from redraft.calls.prompting import instruction, messages, wording
from redraft.calls.reading import UnusableReplyError
from redraft.checks.describe import describe
from redraft.evaluators import points
from redraft.evaluators.base import VERDICT_TOKENS, CriticEvaluator
from redraft.loop import tries
from redraft.loop.events import Answer, Answered, Questioned
from redraft.loop.state import Round, State
from redraft.loop.steps import Ask, Examine, Step
from redraft.loop.task import Question, Task
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict, requirement_id
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.spans import Span

_MOST_QUESTIONS = 8
_ANSWER_TOKENS = 200
_CONNECTING_WORDS = 3  # such as "Keep it" or "Make sure to", around the words of a check
_QUESTIONS = record(questions=list_of(record(quote=TEXT, question=TEXT)))
_ANSWER = record(quote=TEXT, answer=one_of("yes", "no"), fix=TEXT)


class Questions(CriticEvaluator):
    name = "questions"
    optional = True

    def prepare(self, task: Task) -> Task:
        recipe = task.recipe
        sourced = [wording(task.language, "true_to_sources")] if task.sources else []
        questions = [Question(text=text) for text in (*recipe.criteria, *sourced)]
        questions += [Question(text=t, role=c.role) for c in recipe.critics for t in c.questions]
        more, has_critic = _asks_more_than_checks(task), "critic" in task.cast.models
        derives = more and has_critic
        if derives and "critic" in task.cast.weighing and not points.needs_listing(task):
            derives = False
            questions += points.points(task, [])
        elif more and not has_critic:  # nobody will answer it, and the result is to say so
            questions.append(_general_question(task))
        return task.but(questions=tuple(questions), derive_questions=derives)

    def requirements(self, state: State) -> list[Requirement]:
        return [_requirement(question, state.task) for question in state.questions]

    def opening_steps(self, state: State) -> list[Step]:
        wanted = state.task.derive_questions and not state.questioned
        return (
            [Ask(**tries.call(state, "questions", "critic"), evaluator=self.name)] if wanted else []
        )

    def steps(self, state: State) -> list[Step]:
        checked = state.current.checked
        assert checked, "only a draft reaches the Critic"
        steps: list[Step] = []
        for role in state.task.critics:
            for index, section in enumerate(checked.sections):
                known = state.answers.get(section.of(checked.text), {})
                open_ = tuple(
                    q
                    for q in state.questions
                    if q.role == role and q.text not in known and _is_asked(q, state.task)
                )
                name = f"{role}.{index:03}"
                if open_ and tries.may_try(state, name):
                    call = tries.call(state, name, role) | {"evaluator": self.name}
                    parts = {"text": checked.text, "section": index, "sections": checked.sections}
                    steps.append(Examine(**call, **parts, questions=open_))
        return steps

    def exchange(self, step: Ask | Examine) -> Exchange:
        weighs = step.role in step.task.cast.weighing
        if isinstance(step, Ask):
            return points.listing(step) if weighs else _ask(step)
        return points.weighing(step) if weighs else _examine(step)

    def verdicts(self, state: State, round_: Round) -> list[Verdict]:
        return [_verdict(state, round_, question) for question in state.questions]


def _is_asked(question: Question, task: Task) -> bool:
    """A Critic that gives odds has been measured only on points."""
    role = question.role
    return role in task.cast.models and (question.point or role not in task.cast.weighing)


def _requirement(question: Question, task: Task) -> Requirement:
    return Requirement(
        id=requirement_id("question", question.text),
        description=question.text,
        by="critic",
        quote=question.quote,
        blocking=_is_asked(question, task),
    )


def _verdict(state: State, round_: Round, question: Question) -> Verdict:
    """One answer from those of the sections: a fault shown anywhere outweighs a yes elsewhere."""
    wanted, text = _requirement(question, state.task), round_.text
    sections = round_.checked.sections if round_.checked else ()
    found = [
        (section, answer)
        for section in sections
        if (answer := state.answers.get(section.of(text), {}).get(question.text))
    ]
    if not found or len(found) < len(sections):
        return wanted.decided(None)
    faults = [(section, answer) for section, answer in found if answer.span and not answer.yes]
    if not faults and (proofs := [pair for pair in found if pair[1].yes]):
        return wanted.decided(True, evidence=_finding(text, *proofs[0]).quote)
    if not faults and any(answer.in_doubt for _, answer in found):
        return wanted.but(blocking=False).decided(None, evidence=Message("loop.point.in_doubt"))
    findings = [_finding(text, *pair) for pair in faults or found[:1]]
    return wanted.decided(False, evidence=findings[0].quote or findings[0].fix, findings=findings)


def _finding(text: str, section: Span, answer: Answer) -> Finding:
    span = answer.span and Span(section.start + answer.span.start, section.start + answer.span.end)
    return Finding(
        requirement=answer.question,
        message=Message("loop.question.no" if span else "loop.question.missing"),
        fix=answer.fix,
        quote=span.of(text) if span else "",
        span=span,
    )


def _asks_more_than_checks(task: Task) -> bool:
    if task.original is None:
        return True
    for span in structure.sentences(task.brief):
        rest = sentence = span.of(task.brief)
        for check in task.checks:
            rest = "" if sentence in check.quote else rest.replace(check.quote, "")
        if rest == sentence or count_words(rest) > _CONNECTING_WORDS:
            return True
    return False


def _general_question(task: Task) -> Question:
    """Stands for all that the brief asks beyond its checks, until a Critic is more exact."""
    return Question(text=wording(task.language, "whole_brief"))


def _ask(step: Ask) -> Exchange:
    task = step.task

    def read(reply: str, _whole: bool) -> Questioned:
        listed = reading.json_object(reply, "questions").get("questions")
        if not isinstance(listed, list):
            raise UnusableReplyError("no_questions")
        found = {q.text: q for item in listed if (q := _grounded(item, task))}
        new = [q for text, q in found.items() if text not in {q.text for q in task.questions}]
        return Questioned(questions=tuple(new[:_MOST_QUESTIONS]) or (_general_question(task),))

    prompt = messages(step, "questions", [describe(c) for c in task.checks], _MOST_QUESTIONS)
    warning = Message("loop.warning.no_questions")
    last_resort = Questioned(questions=(_general_question(task),), warnings=(warning,))
    job = Message("loop.job.checklist")
    return Exchange(job, prompt, read, VERDICT_TOKENS, _QUESTIONS, last_resort=last_resort)


def _grounded(item: object, task: Task) -> Question | None:
    """The question, if the brief really has the words that it cites and no check covers them."""
    if not isinstance(item, dict):
        return None
    text, cited = (" ".join(reading.texts(item.get(key))) for key in ("question", "quote"))
    place = structure.locate(task.brief, cited) if text and cited else None
    if place is None:
        return None
    quote = place.of(task.brief)
    covered = any(quote.strip(" .。") in check.quote for check in task.checks)
    dropped = any(words.casefold() in f"{text}\n{quote}".casefold() for words in task.dropped)
    return None if covered or dropped else Question(text=text, quote=quote)


def _examine(step: Examine) -> Exchange:
    text = step.sections[step.section].of(step.text)
    keys = [f"q{n}" for n in range(1, len(step.questions) + 1)]

    def read(reply: str, _whole: bool) -> Answered:
        given = reading.json_object(reply, *keys)
        read_answers = (
            _answer(question, given.get(key), text, lenient=step.last_try)
            for key, question in zip(keys, step.questions, strict=True)
        )
        if not (answers := tuple(filter(None, read_answers))):
            raise UnusableReplyError("no_answers")
        return Answered(section=step.section, answers=answers)

    prompt = messages(step, "examine", instruction(step.task, "critic"), step, text)
    schema, tokens = record(**dict.fromkeys(keys, _ANSWER)), _ANSWER_TOKENS * (len(keys) + 1)
    return Exchange(Message("loop.job.review"), prompt, read, tokens, schema)


def _answer(question: Question, given: object, text: str, *, lenient: bool) -> Answer | None:
    fields = given if isinstance(given, dict) else {"answer": given}
    yes = reading.yes_or_no(fields.get("answer"))
    quote, fix = (" ".join(reading.texts(fields.get(key))) for key in ("quote", "fix"))
    span = structure.locate(text, quote) if quote else None
    # An invented quote is no evidence. If it is all that we get, the "no" stands without it.
    if yes is None or (not yes and quote and span is None and not lenient):
        return None
    return Answer(question=question.text, yes=yes, span=span, fix="" if yes else fix)
