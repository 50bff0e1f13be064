"""From a brief and options to the task that a run starts with."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redraft.api.checking import Rules, distinct, ensure_text, language_for
from redraft.api.models import RunModels
from redraft.api.options import BudgetOptions, Options
from redraft.calls.prompting import wording
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.errors import InputError
from redraft.files.documents import read_document
from redraft.files.recipes import with_limits
from redraft.loop import sizes
from redraft.loop.events import Started
from redraft.loop.recipe import Recipe
from redraft.loop.task import Budget, Cast, Sampling, Source, Task
from redraft.messages import Language, Message, in_language
from redraft.recipes import flow_of
from redraft.text.document import parsed
from redraft.text.language import is_chinese, language_name
from redraft.text.negation import is_negated
from redraft.text.places import locate

_LIMITS = ("max_revisions", "min_revisions", "pass_score", "polish")
_REMOVES = re.compile(
    r"\b(?:remove|delete|drop|cut|lose|omit|replace|get rid|(?:take|leave) out)\b|\bout$"
    r"|删|去掉|拿掉|换[成掉]",
    re.IGNORECASE,
)
_MISSES = re.compile(
    r"\b(?:did|does|has|have|is|was)(?:n['’]t| not)|\bforg[eo]t|没有?[提写说]|别忘", re.I
)
_ALLOWS = re.compile(r"\b(?:fine|ok(?:ay)?|allowed|may|can|put back|bring back)\b|可以|加回", re.I)


@dataclass(frozen=True)
class Setup:
    """The options, read once, for any number of briefs."""

    rules: Rules
    recipe: Recipe
    sources: tuple[Source, ...]
    sampling: Sampling
    budget: Budget
    review: bool
    warnings: tuple[str, ...] = ()  # from reading the sources

    @classmethod
    def of(cls, options: Options, parent: Task | None = None) -> "Setup":
        """A fork takes from its `parent` whatever the options leave unsaid."""
        given: dict[str, Any] = dict(options)
        rules = Rules.of(options, parent.recipe if parent else None)
        sampling = {name: given[name] for name in Sampling.model_fields if name in given}
        read = [_source(each, options.get("encoding")) for each in given.get("sources", ())]
        return cls(
            rules=rules,
            recipe=with_limits(rules.recipe, **{n: given[n] for n in _LIMITS if n in given}),
            sources=(*(parent.sources if parent else ()), *(source for source, _ in read)),
            sampling=(parent.sampling if parent else Sampling()).but(**sampling),
            budget=budget_of(options, parent.budget if parent else Budget()),
            review=bool(options.get("review")),
            warnings=tuple(warning for _, warnings in read for warning in warnings),
        )

    def task(self, brief: str, text: str | None = None) -> Task:
        """All that can be settled, and refused, before a model is opened."""
        brief = ensure_text(brief, Message("api.name.brief")).strip()
        if text is None and not brief:
            raise InputError(Message("api.empty.brief"))
        if text is not None and not ensure_text(text, Message("api.name.text")).strip():
            raise InputError(Message("api.empty.text"))
        language = language_for(brief, text)
        if not (brief or self.rules.explicit or self.recipe.criteria or self.recipe.critics):
            brief = wording(language, "improve")
        found = flow_of(self.recipe).checks_in(brief, text)
        return self.task_with(brief, language, found).but(original=text, own_text=text is not None)

    def task_with(self, brief: str, language: Language, found: Sequence[Check]) -> Task:
        """`found` are the checks that were read from the brief, which the options may overrule."""
        checks = self.rules.checks_for(brief, found)
        ensure_consistent(checks)
        dropped = tuple(item for item in self.rules.drop if not item.isdecimal())
        task = Task(
            brief=brief,
            language=language,
            recipe=self.recipe,
            cast=Cast(models={}),
            checks=found,
            dropped=dropped,
            withdrawn=[span.of(brief) for it in dropped if (span := locate(brief, it))],
            sources=self.sources,
            review=self.review,
            sampling=self.sampling,
            budget=self.budget,
        )
        return task.with_checks(checks)


def started(task: Task, models: RunModels, warnings: Sequence[str] = ()) -> Started:
    """`warnings` are those of the files that were read for the task, such as `Setup.warnings`."""
    models.ensure_priced(task.budget)
    task = task.but(cast=models.cast)
    for evaluator in flow_of(task.recipe).evaluators:
        task = evaluator.prepare(task)
    found = (*warnings, *_text_warnings(task), *models.warnings, *_language_warning(task, models))
    found += () if sizes.sources_fit(task) else (Message("api.warning.sources_in_part"),)
    return Started(task=task, warnings=in_language(tuple(dict.fromkeys(found)), task.language))


def budget_of(options: BudgetOptions, budget: Budget) -> Budget:
    given: dict[str, Any] = dict(options)
    limits = {name: given.get(f"budget_{name}", limit) for name, limit in budget}
    return Budget(**limits)


def ensure_consistent(checks: Sequence[Check]) -> None:
    if found := contradictions(checks):
        raise InputError(Message("api.contradictions", found=found))


def with_feedback(task: Task, feedback: str, text: str) -> tuple[Check, ...]:
    """The checklist once a person has spoken: what they ask for replaces what contradicts it.

    `text` is the draft that they spoke of.
    """
    if not ensure_text(feedback, Message("api.name.feedback")).strip():
        raise InputError(Message("api.empty.feedback"))
    new = flow_of(task.recipe).checks_in(feedback, text)
    ensure_consistent(new)
    standing = (
        c for c in task.checks if not (contradictions([c, *new]) or _is_reversed(c, feedback))
    )
    return tuple(distinct([*standing, *new]))


def _is_reversed(check: Check, feedback: str) -> bool:
    """Whether the feedback speaks against words that the check requires, or for those it bans."""
    if check.count not in ("phrase", "start", "end") or check.prefer:
        return False
    for clause in re.split(r"[.;!?,\n。；！？，](?!\S*[\"”'’])", feedback):
        if place := next(filter(None, (locate(clause, words) for words in check.of)), None):
            rest = f"{clause[: place.start]} {clause[place.end :]}"
            is_against = bool(_REMOVES.search(rest)) != is_negated(clause, place.start)
            if check.min:
                return is_against and not _MISSES.search(rest)
            return not is_against and bool(_ALLOWS.search(rest))
    return False


def _source(value: object, encoding: str | None) -> tuple[Source, tuple[str, ...]]:
    """The source, and the warnings from reading it."""
    warnings: tuple[str, ...] = ()
    if isinstance(value, Source):
        name = Message("api.name.source", name=value.name)
        source = value.but(text=ensure_text(value.text, name))
    elif isinstance(value, str | os.PathLike) and not re.search(r"[\n\0]", str(value)):
        path = Path(value).expanduser()
        document = read_document(path, as_source=True, encoding=encoding)
        source, warnings = (
            Source(name=path.name, text=document.text, pages=document.pages),
            document.warnings,
        )
    else:
        raise InputError("A source is a file's path, or redraft.Source(name=..., text=...).")
    if not source.text.strip():
        raise InputError(Message("api.empty.source", name=source.name))
    return source, warnings


def _text_warnings(task: Task) -> list[Message]:
    found = parsed(task.original).warnings if task.original else []
    if not task.markup:
        return found
    unparsed = Message("text.warning.unparsed_markup", markup=task.markup)
    return [unparsed, *(warning for warning in found if warning.code != unparsed.code)]


def _language_warning(task: Task, models: RunModels) -> tuple[str, ...]:
    named = [check.of[0] for check in task.checks if check.count == "language" and check.min]
    chinese = task.language == "zh" or is_chinese(task.original or "")
    wanted = named[0] if named else "zh" if chinese else "en"
    for model in models.by_role.values():
        if model.traits.languages and wanted not in model.traits.languages:
            code = "no_chinese" if wanted == "zh" else "no_language"
            return (
                Message(f"api.warning.{code}", model=model.name, language=language_name(wanted)),
            )
    return ()
