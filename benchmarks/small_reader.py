"""A small model reads limits from the clauses that the grammar is unsure of.

Such a model copies numbers badly, so code takes the number and the model says only what it limits.
Even so it reads worse than the grammar alone, so this is not part of the product. `reading.py`
measures it.
"""

from typing import Any

from redraft.brief import unread
from redraft.calls import reading
from redraft.calls.exchange import TEXT, Exchange, one_of, record
from redraft.calls.prompting import wording
from redraft.calls.request import ChatMessage
from redraft.evaluators import checklist, rules
from redraft.loop.events import Questioned
from redraft.loop.steps import Ask
from redraft.loop.task import Task
from redraft.messages import Message

_MOST_CLAUSES = 4
_LONGEST_CLAUSE = 120
_TOKENS_EACH = 40
_UNITS = ("words", "characters", "sentences", "paragraphs", "items", "other")
_LIMIT = record(
    unit=one_of(*_UNITS), limit=one_of("at most", "at least", "exactly", "about"), part=TEXT
)
_QUESTION = {
    "en": "For each rule, say in JSON which unit of the text its number counts, what kind of limit "
    'it is, and which named part it is for ("" for the whole text).',
    "zh": "请用 JSON 说明每条规则中的数字数的是什么单位（字数是 words）、是哪种限制、"
    '针对哪个部分（针对全文则填 ""）。',
}


def clauses(task: Task) -> list[str]:
    """Those with one number. With two, the model would have to say which goes with what."""
    found = (span.of(task.brief) for span in unread(task.brief, task.checks))
    simple = (it for it in found if len(it) <= _LONGEST_CLAUSE and len(rules.numbers(it)) == 1)
    return list(simple)[:_MOST_CLAUSES]


def ask(step: Ask) -> Exchange:
    task = step.task
    asked = {f"r{n}": clause for n, clause in enumerate(clauses(task), start=1)}

    def read(reply: str, _whole: bool) -> Questioned:
        given = reading.json_object(reply, *asked)
        items = [_item(clause, given.get(key)) for key, clause in asked.items()]
        return Questioned(questions=(), checks=checklist.checks_read(task, items)[0])

    lines = [*(f"{key}. {clause}" for key, clause in asked.items()), _QUESTION[task.language]]
    system = ChatMessage("system", wording(task.language, "system"))
    prompt, schema = (system, ChatMessage("user", "\n".join(lines))), dict.fromkeys(asked, _LIMIT)
    job = Message("loop.job.checklist")
    return Exchange(job, prompt, read, _TOKENS_EACH * len(asked), record(**schema))


def _item(clause: str, given: object) -> dict[str, Any]:
    """The reply as a larger model would give it."""
    if not isinstance(given, dict):
        return {}
    (number,), limit = rules.numbers(clause), given.get("limit")
    part = " ".join(reading.texts(given.get("part")))
    return {
        "quote": clause,
        "count": given.get("unit"),
        "within": f"field:{part}" if part and part.casefold() in clause.casefold() else "",
        "min": None if limit == "at most" else number,
        "max": None if limit == "at least" else number,
        "bounds": "about" if limit == "about" else "exact",
    }
