"""The Critic: it asks questions of a brief, and scores, approves, examines and compares drafts."""

from typing import Any

from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, list_of, one_of, record
from redraft.calls.prompting import instruction, messages, wording
from redraft.calls.reading import UnusableReplyError
from redraft.checks.describe import describe
from redraft.loop.events import Answer, Answered, Compared, Questioned
from redraft.loop.steps import Ask, Compare, Examine, Review
from redraft.loop.task import Question, Task
from redraft.text.structure import locate

_MOST_QUESTIONS = 8
_VERDICT_TOKENS = 1000
_ANSWER_TOKENS = 200

# A model writes fields in the schema's order, so each verdict comes after its reasons.
_SCORE = record(
    strengths=list_of(TEXT),
    weaknesses=list_of(TEXT),
    suggestions=list_of(TEXT),
    score={"type": "integer", "enum": list(range(1, 11))},
)
_APPROVAL = record(feedback=TEXT, approved={"type": "boolean"})
_QUESTIONS = record(questions=list_of(record(quote=TEXT, question=TEXT)))
_ANSWER = record(quote=TEXT, answer=one_of("yes", "no"), fix=TEXT)
_PREFERENCE = record(reason=TEXT, better=one_of("A", "B"))


def review(step: Review) -> Exchange:
    scored = step.task.recipe.flow == "reflective"
    read = reading.scored if scored else reading.approval

    def read_review(reply: str, whole: bool) -> Any:
        # "Score: 1" may be the start of "Score: 10"; only closed JSON proves that it is all there.
        if not (whole or reading.json_object(reply, "score", "approved")):
            raise UnusableReplyError("it was cut off")
        return read(reply)

    prompt = messages(
        step, "score" if scored else "approve", instruction(step.task, "critic"), step
    )
    return Exchange("review", prompt, read_review, _VERDICT_TOKENS, _SCORE if scored else _APPROVAL)


def general_question(task: Task) -> Question:
    """Stands for all that the brief asks beyond its checks, until a Critic is more exact."""
    return Question(text=wording(task.language, "whole_brief"))


def ask(step: Ask) -> Exchange:
    task = step.task

    def read(reply: str, _whole: bool) -> Questioned:
        listed = reading.json_object(reply, "questions").get("questions")
        if not isinstance(listed, list):
            raise UnusableReplyError('it has no list of "questions"')
        found = {q.text: q for item in listed if (q := _grounded(item, task))}
        new = [q for text, q in found.items() if text not in {q.text for q in task.questions}]
        return Questioned(questions=tuple(new[:_MOST_QUESTIONS]) or (general_question(task),))

    prompt = messages(step, "questions", [describe(c) for c in task.checks], _MOST_QUESTIONS)
    last_resort = Questioned(
        questions=(general_question(task),),
        warnings=("The Critic gave no readable questions, so it is asked one general question.",),
    )
    return Exchange("checklist", prompt, read, _VERDICT_TOKENS, _QUESTIONS, last_resort=last_resort)


def _grounded(item: object, task: Task) -> Question | None:
    """The question, if the brief really has the words that it cites and no check covers them."""
    if not isinstance(item, dict):
        return None
    text, cited = (" ".join(reading.texts(item.get(key))) for key in ("question", "quote"))
    place = locate(task.brief, cited) if text and cited else None
    if place is None:
        return None
    quote = place.of(task.brief)
    covered = any(quote.strip(" .。") in check.quote for check in task.checks)
    dropped = any(words.casefold() in f"{text}\n{quote}".casefold() for words in task.dropped)
    return None if covered or dropped else Question(text=text, quote=quote)


def examine(step: Examine) -> Exchange:
    text = step.sections[step.section].of(step.text)
    keys = [f"q{n}" for n in range(1, len(step.questions) + 1)]

    def read(reply: str, _whole: bool) -> Answered:
        given = reading.json_object(reply, *keys)
        read_answers = (
            _answer(question, given.get(key), text, lenient=step.last_try)
            for key, question in zip(keys, step.questions, strict=True)
        )
        answers = tuple(filter(None, read_answers))
        if not answers:
            raise UnusableReplyError(
                'no question has a "yes", or a "no" whose quote is in the draft or empty'
            )
        return Answered(section=step.section, answers=answers)

    prompt = messages(step, "examine", instruction(step.task, "critic"), step, text)
    schema = record(**dict.fromkeys(keys, _ANSWER))
    return Exchange("review", prompt, read, _ANSWER_TOKENS * (len(keys) + 1), schema)


def _answer(question: Question, given: object, text: str, *, lenient: bool) -> Answer | None:
    fields = given if isinstance(given, dict) else {"answer": given}
    yes = reading.yes_or_no(fields.get("answer"))
    quote, fix = (" ".join(reading.texts(fields.get(key))) for key in ("quote", "fix"))
    span = locate(text, quote) if quote else None
    # An invented quote is no evidence. If it is all that we get, the "no" stands without it.
    if yes is None or (not yes and quote and span is None and not lenient):
        return None
    return Answer(question=question.text, yes=yes, span=span, fix="" if yes else fix)


def compare(step: Compare) -> Exchange:
    pair = (step.candidate, step.best) if step.candidate_first else (step.best, step.candidate)

    def read(reply: str, _whole: bool) -> Compared:
        better = str(reading.json_object(reply, "better").get("better", reply)).strip(" .").upper()
        if better not in ("A", "B", "TIE"):
            raise UnusableReplyError('"better" is neither A nor B')
        won = better == ("A" if step.candidate_first else "B")
        return Compared(candidate_first=step.candidate_first, candidate_won=won)

    last_resort = Compared(
        candidate_first=step.candidate_first,
        candidate_won=False,
        warnings=("A comparison could not be read, so the earlier draft was kept.",),
    )
    prompt = messages(step, "compare", *pair)
    return Exchange("compare", prompt, read, _ANSWER_TOKENS, _PREFERENCE, last_resort=last_resort)
