"""Filling the prompt files in `prompts/`."""

import re
from functools import cache
from importlib.resources import files
from itertools import count, groupby
from typing import Any

from redraft.calls.request import ChatMessage
from redraft.checks.check import Check
from redraft.checks.describe import describe
from redraft.loop import sizes
from redraft.loop.recipe import Role
from redraft.loop.steps import Call, Outline, Review, Write
from redraft.loop.task import Task
from redraft.messages import Language, in_language
from redraft.sources.retrieval import excerpts
from redraft.text.revisions import GAP

_TOKENS_FOR_AN_EDIT = 1000  # of long sources


def wording(language: Language, macro: str, *values: Any) -> str:
    """One macro of the language's prompt files. Values are inserted as text, never rendered."""
    # A run in English has no other wording, and walking its values would be most of a call's cost.
    values = values if language == "en" else in_language(values, language)
    return str(getattr(_macros(language), macro)(*values)).strip()


def instruction(task: Task, role: Role) -> str:
    """The recipe's own instruction for the role, else the built-in one."""
    own = task.recipe.prompts.get(task.language, {}).get(role)
    return own or _read(task.language, f"{role}.md").strip()


def messages(step: Call, macro: str, *values: Any, tag: str = "") -> tuple[ChatMessage, ...]:
    """The brief and sources, which every call carries, and then what this call asks."""
    task, language = step.task, step.task.language
    # A check that came from the brief is there already, in the user's own words.
    rules = [
        rule(check, task)
        for check in task.checks
        if not check.quote or _is_changed(check.quote, task)
    ]
    rules += [question.text for question in task.questions if question.role.startswith("critic:")]
    rules += task.recipe.criteria
    parts = [
        wording(language, "material", task, rules, _sources(step)),
        wording(language, macro, *values),
    ]
    if tag:
        parts.append(wording(language, "between", tag))
    if step.problem:
        parts.append(wording(language, "again", step.problem))
    asked = ChatMessage("user", "\n\n".join(parts), shared=len(parts[0]))
    return ChatMessage("system", wording(language, "system")), asked


def rule(check: Check, task: Task) -> str:
    """A check as a model is told it. A Chinese text is counted in characters."""
    wanted = [it.of[0] for it in task.checks if it.count == "language" and it.min]
    return describe(check, chinese=(wanted or [task.language])[0] == "zh")


def _is_changed(quote: str, task: Task) -> bool:
    return any(quote in words or words in quote for words in task.withdrawn)


def _sources(step: Call) -> list[str]:
    """Short sources whole. Of long ones, whoever writes gets the passages that the job needs."""
    task = step.task
    if sizes.sources_fit(task):
        return [source.text for source in task.sources]
    if not isinstance(step, Write | Outline):  # a claim comes with its own passages
        return []
    query, tokens = task.instructions, sizes.source_tokens(task)
    if isinstance(step, Write) and step.piece.ask == "replace":
        pieces = (step.piece, *step.also.values())
        query = "\n".join(piece.span.of(step.base) for piece in pieces)
        query += "".join(f"\n{it.fix}" for piece in pieces for it in piece.findings)
        tokens = min(tokens, _TOKENS_FOR_AN_EDIT * len(pieces))
    elif isinstance(step, Write) and step.piece.ask == "section":
        query = step.outline[step.index] or query
    elif isinstance(step, Write):
        query += "\n" + step.piece.span.of(step.base)
    found, _ = excerpts(task.sources, query, tokens)
    return [
        GAP.join(excerpt.text for excerpt in group)
        for _, group in groupby(found, key=lambda excerpt: excerpt.source)
    ]


def about_draft(step: Review, question: str) -> tuple[ChatMessage, ...]:
    """The brief, the draft and one question, for an evaluator that has no macro of its own."""
    return messages(step, "judged", question, step)


def bare_messages(language: Language, macro: str, *values: Any) -> tuple[ChatMessage, ...]:
    """A call that carries no brief."""
    asked = wording(language, macro, *values)
    return ChatMessage("system", wording(language, "system")), ChatMessage("user", asked)


def free_tag(name: str, text: str) -> str:
    """The name, or a numbered form of it, such that the text has no such tag."""
    lowered = text.lower()
    names = (name if n == 1 else f"{name}-{n}" for n in count(1))
    return next(tag for tag in names if not re.search(f"</?{tag.lower()}[> ]", lowered))


def _tagged(name: str, text: str) -> str:
    tag = free_tag(name, text)
    return f"<{tag}>\n{text}\n</{tag}>"


@cache
def _read(language: Language, name: str) -> str:
    return (files("redraft.calls") / "prompts" / language / name).read_text(encoding="utf-8")


@cache
def _macros(language: Language) -> Any:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(trim_blocks=True, undefined=StrictUndefined)
    names = sorted(file.name for file in (files("redraft.calls") / "prompts" / language).iterdir())
    source = "\n".join(_read(language, name) for name in names if name.endswith(".jinja"))
    return environment.from_string(source, {"tagged": _tagged}).module
