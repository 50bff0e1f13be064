"""The checklist call: a Critic reads the brief into checks and questions.

Each item quotes its words. Whatever rule is left over is listed as unverified.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from redraft.brief import unread
from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, list_of, record
from redraft.calls.prompting import messages, rule, wording
from redraft.calls.reading import UnusableReplyError
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.checks.describe import describe
from redraft.evaluators import rules
from redraft.loop.events import Questioned
from redraft.loop.steps import Ask
from redraft.loop.task import NOBODY, Question, Task
from redraft.messages import Message, worded
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.spans import Span

_MOST_QUESTIONS = 8
_MOST_CHECKS = 50
_MOST_UNREAD = 20
_REPLY_TOKENS = 1500
_CONNECTING_WORDS = 3  # such as "Keep it" or "Make sure to", around the words of a check
_WITHDRAWALS = {"withdraw": list_of({"type": "integer"})}
_FIELDS = {
    "checks": list_of(rules.ITEM),
    "questions": list_of(record(quote=TEXT, question=TEXT)),
    "better_writing": {"type": "boolean"},
}


def asks_more_than_checks(words: str, checks: Sequence[Check]) -> bool:
    for span in structure.sentences(words):
        rest = sentence = span.of(words)
        for check in checks:
            rest = "" if sentence in check.quote else rest.replace(check.quote, "")
        if rest == sentence or count_words(rest) > _CONNECTING_WORDS:
            return True
    return bool(unread(words, checks))


def general_question(task: Task) -> Question:
    """Stands for all that the brief asks beyond its checks, until a Critic is more exact."""
    return Question(text=wording(task.language, "whole_brief"))


def left_over(task: Task, questions: Sequence[Question]) -> list[Question]:
    """The brief's rules that no check or question stands for. Nobody is asked about them."""
    quotes = filter(None, (*(question.quote for question in questions), *task.withdrawn))
    covered = [span for quote in quotes if (span := structure.locate(task.brief, quote))]
    spans = [it for it in unread(task.brief, task.checks) if not any(map(it.overlaps, covered))]
    return [_about(span.of(task.brief), task, role=NOBODY) for span in spans[:_MOST_UNREAD]]


def _about(words: str, task: Task, role: str = "critic") -> Question:
    text = worded(Message("loop.rule.wanted", rule=words), task.language)
    return Question(text=text, quote=words, role=role)


def ask(step: Ask) -> Exchange:
    task = step.task
    # Only what was read from the brief can be a misreading.
    found = [check for check in task.checks if check.quote]

    def read(reply: str, _whole: bool) -> Questioned:
        given = reading.json_object(reply, "questions", "checks")
        if not any(isinstance(given.get(key), list) for key in ("questions", "checks")):
            raise UnusableReplyError("no_questions")
        return _reading(task, found, given)

    listed = [(rule(check, task), check.quote) for check in found]
    others = [rule(check, task) for check in task.checks if not check.quote]
    prompt = messages(step, "questions", listed, others, _MOST_QUESTIONS)
    last_resort = Questioned(
        questions=(general_question(task), *left_over(task, ())),
        warnings=(Message("loop.warning.no_questions"),),
    )
    job = Message("loop.job.checklist")
    # Only the fields that the prompt asks for, since a reply in words is held to the schema too.
    schema = record(**(_WITHDRAWALS if found else {}), **_FIELDS)
    return Exchange(job, prompt, read, _REPLY_TOKENS, schema, last_resort=last_resort)


def _reading(task: Task, found: list[Check], given: dict[str, Any]) -> Questioned:
    numbers = reading.texts(given.get("withdraw"))
    misread = [check for n, check in enumerate(found, start=1) if str(n) in numbers]
    checks, refused = checks_read(task, given.get("checks"), without=misread)
    task = task.but(checks=checks)
    asked = [
        *filter(None, (_question(item, task) for item in reading.records(given.get("questions"))))
    ]
    known = {question.text for question in task.questions}
    new = [*{q.text: q for q in asked if q.text not in known}.values()][:_MOST_QUESTIONS]
    new += (_about(words, task) for words in refused if not any(words in q.quote for q in new))
    wants_better = reading.yes_or_no(given.get("better_writing"))
    return Questioned(
        questions=(*(new or [general_question(task)]), *left_over(task, new)),
        checks=checks if isinstance(given.get("checks"), list) or misread else None,
        better_writing=wants_better,
        warnings=[
            Message("loop.warning.misread", check=describe(check), quote=check.quote)
            for check in misread
            if not any(check.id == kept.id for kept in checks)
        ],
    )


def checks_read(
    task: Task, items: object, without: Sequence[Check] = ()
) -> tuple[tuple[Check, ...], list[str]]:
    """The task's checks with those that a model read, and the rules whose checks were refused."""
    checks = {check.id: check for check in task.checks if check not in without}
    refused = []
    for item in reading.records(items)[:_MOST_CHECKS]:
        quote = _quote(item, task)
        check = rules.check_from(item, task.instructions, task.original) if quote else None
        if check and len(contradictions([*checks.values(), check])) == 0:
            checks.setdefault(check.id, check)
        elif quote and not any(quote in each.quote for each in checks.values()):
            refused.append(quote)
    return tuple(checks.values()), list(dict.fromkeys(refused))


def _quote(item: dict[str, Any], task: Task) -> str:
    """The words that an item cites, if people really said them and have not withdrawn them."""
    said = task.instructions
    place = structure.locate(said, " ".join(reading.texts(item.get("quote"))))
    if place is None or any(_is_mostly(place, each) for each in _withdrawn(task)):
        return ""
    return place.of(said)


def _withdrawn(task: Task) -> Iterator[Span]:
    return filter(None, (structure.locate(task.instructions, words) for words in task.withdrawn))


def _is_mostly(span: Span, other: Span) -> bool:
    shared = min(span.end, other.end) - max(span.start, other.start)
    return 2 * shared >= span.end - span.start


def _question(item: dict[str, Any], task: Task) -> Question | None:
    text, quote = " ".join(reading.texts(item.get("question"))), _quote(item, task)
    covered = any(quote.strip(" .。") in check.quote for check in task.checks)
    dropped = any(words.casefold() in f"{text}\n{quote}".casefold() for words in task.dropped)
    return Question(text=text, quote=quote) if text and quote and not (covered or dropped) else None
