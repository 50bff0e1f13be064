"""Checks alone: what a brief requires, and whether a text has it. No model, no network."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from redraft.api.options import CheckOptions, validated
from redraft.api.output import given_checks
from redraft.brief import unread
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.checks.describe import describe
from redraft.checks.given import function_at
from redraft.checks.run import run_checks
from redraft.errors import InputError
from redraft.files import limits
from redraft.files.recipes import default_recipe, load_recipe
from redraft.loop.flow import Flow
from redraft.loop.recipe import Recipe
from redraft.loop.result import Report, Requirement
from redraft.messages import Language, Message, plain
from redraft.recipes import VERIFIED
from redraft.requirements import Requirement as Wanted
from redraft.requirements import Verdict, requirement_id
from redraft.text.document import parsed
from redraft.text.language import is_chinese


def check(text: str, *, brief: str = "", **options: Unpack[CheckOptions]) -> Report:
    """Measure a text against the checks of a brief, a recipe and the options."""
    return report(
        ensure_text(text, Message("api.name.text")), checklist(brief, **options), brief=brief
    )


def checklist(brief: str, **options: Unpack[CheckOptions]) -> tuple[Check, ...]:
    """The checks that a brief is understood to state, then those given explicitly."""
    rules = Rules.of(validated(options, CheckOptions))
    return rules.checks_for(ensure_text(brief, Message("api.name.brief")), flow=VERIFIED)


def unread_rules(brief: str) -> list[Verdict]:
    """The brief's rules that the grammar gives no check for. Nothing verifies them."""
    rules = dict.fromkeys(span.of(brief) for span in unread(brief, VERIFIED.checks_in(brief)))
    return [
        Wanted(
            id=requirement_id("rule", rule),
            description=Message("loop.rule.wanted", rule=rule),
            by="critic",
            quote=rule,
        ).decided(None)
        for rule in rules
    ]


def report(
    text: str,
    checks: Sequence[Check],
    *,
    brief: str = "",
    suffix: str = "",
    judged: Sequence[Verdict] | None = None,
) -> Report:
    """`suffix` is that of the text's file, which may name its markup. `judged` is by a Critic."""
    outcomes = run_checks(checks, text, lenient=True)
    warnings = [*contradictions(checks), *parsed(text, suffix).warnings]
    warnings += [
        Message("api.warning.undecided", what=outcome.description, why=outcome.evidence)
        for outcome in outcomes
        if outcome.met is None
    ]
    if not (checks or judged):
        warnings.append(Message("api.warning.nothing_checked"))
    elif judged is None and (left := unread_rules(brief)):
        warnings.append(Message("api.warning.unread", rules=[f"“{it.quote}”" for it in left]))
    outcomes = (*outcomes, *(unread_rules(brief) if judged is None else judged))
    found = Report(
        passed=all(outcome.met is not False for outcome in outcomes),
        requirements=tuple(map(Requirement.of, outcomes)),
        warnings=tuple(warnings),
    )
    return plain(found, language_for(brief, text))


def language_for(brief: str, text: str | None) -> Language:
    """The language that Redraft answers in: the brief's or, with no brief, the text's."""
    return "zh" if is_chinese(brief.strip() or text or "") else "en"


@dataclass(frozen=True)
class Rules:
    """What the options require of every text, whatever its brief."""

    recipe: Recipe
    explicit: tuple[Check, ...]
    drop: tuple[str, ...]

    @classmethod
    def of(cls, options: CheckOptions, recipe: Recipe | None = None) -> "Rules":
        if options.get("recipe") or recipe is None:
            recipe = load_recipe(options.get("recipe") or default_recipe())
        checks = [*recipe.checks, *given_checks(options)]
        if (least := options.get("min_words")) is not None:
            checks.append(Check(count="words", min=least))
        if (most := options.get("max_words")) is not None:
            checks.append(Check(count="words", max=most))
        checks += [Check(count="phrase", of=(p,), min=1) for p in options.get("require") or ()]
        checks += [Check(count="phrase", of=(p,), max=0) for p in options.get("ban") or ()]
        for each in checks:
            _ensure_runnable(each)
        return cls(recipe, tuple(checks), tuple(str(item) for item in options.get("drop") or ()))

    def checks_for(
        self, brief: str, found: Sequence[Check] = (), *, flow: Flow | None = None
    ) -> tuple[Check, ...]:
        """Those that were found in the brief and the explicit ones, less any that are dropped."""
        listed = distinct([*found, *(flow.checks_in(brief) if flow else ()), *self.explicit])
        limits.CHECKS.enforce(len(listed), "")
        dropped = {check.id for item in self.drop for check in _named(item, listed, brief)}
        return tuple(check for check in listed if check.id not in dropped)


def distinct(checks: Sequence[Check]) -> list[Check]:
    unique: dict[str, Check] = {}
    for each in checks:
        unique.setdefault(each.id, each)
    return list(unique.values())


def _named(item: str, checks: list[Check], brief: str) -> list[Check]:
    if item.isdecimal():
        named = checks[int(item) - 1 : int(item)]
    else:
        named = [c for c in checks if item.casefold() in f"{describe(c)}\n{c.quote}".casefold()]
    # Other words of the brief name questions, which do not exist yet.
    if not named and (item.isdecimal() or item.casefold() not in brief.casefold()):
        raise InputError(Message("api.no_such_item", item=repr(item)))
    return named


def _ensure_runnable(check: Check) -> None:
    """Found out now, and not after a draft has been paid for."""
    if check.count == "function":
        function_at(check.of[0])
    if check.count == "command" and not shutil.which(check.of[0]):
        raise InputError(Message("api.no_such_program", program=repr(check.of[0])))


def ensure_text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(Message("api.not_a_string", what=what, kind=type(value).__name__))
    try:
        size = len(value.encode())
    except UnicodeEncodeError:
        raise InputError(Message("api.not_text", what=what)) from None
    limits.TEXT_SIZE.enforce(size, what)
    return value
