"""The checklist of a brief as it is typed, with a person's corrections."""

from functools import partial
from typing import Literal

from pydantic import Field

from redraft.api.checking import distinct, ensure_text
from redraft.brief import read_brief, unread
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.checks.describe import describe
from redraft.checks.kinds import Property, kind_of
from redraft.errors import InputError
from redraft.frozen import Frozen
from redraft.loop.recipe import Recipe
from redraft.loop.task import Task
from redraft.messages import Message, Text
from redraft.recipes import VERIFIED, flow_of
from redraft.server.schemas import Body
from redraft.text.language import is_chinese

_LONGEST_DROP = 1000  # characters, as the API allows

Reader = Literal["grammar", "model", "recipe", "person"]  # who made a check


class Terms(Frozen):
    """What a person may change in a check."""

    min: int | None = None
    max: int | None = None
    of: tuple[str, ...] | None = None


class ChecklistRequest(Body):
    brief: str
    recipe: str
    text: str = ""  # to improve: a rule may be relative to its length
    added: tuple[str, ...] = Field(default=(), max_length=100)  # requirements in plain words
    corrections: dict[str, Terms | None] = Field(default_factory=dict)  # by key; None drops


class Item(Frozen):
    key: str  # its check's id, which stays the same while the rest of the brief changes
    description: Text
    quote: str
    reader: Reader
    terms: dict[str, object]  # those of `Terms` that apply, with their values
    dropped: bool = False
    was: Text = ""  # its description before it was corrected
    added: int | None = None  # the added line that it came from


class Checklist(Frozen):
    items: tuple[Item, ...]
    unread: tuple[int, ...]  # added lines that code cannot decide, and a Critic will
    left: tuple[str, ...]  # the brief's rules that nothing has read, likewise
    questions: tuple[str, ...]  # the recipe's
    conflicts: tuple[Text, ...]
    derives: bool  # whether the recipe reads checks from a brief
    # The fields of a new run that has this checklist.
    brief: str
    checks: tuple[Check, ...]
    drop: tuple[int | str, ...]


def checklist(asked: ChecklistRequest, recipe: Recipe) -> Checklist:
    # Added lines join the brief, so that the Writer and the Critic read them too.
    whole = "\n\n".join([asked.brief.strip(), *asked.added])
    brief = ensure_text(whole, Message("api.name.brief")).strip()
    text = asked.text if asked.text.strip() else None
    by_line = [VERIFIED.checks_in(line, text) for line in asked.added]
    added = [check for checks in by_line for check in checks]
    lines = {check.id: number for number, checks in enumerate(by_line) for check in checks}
    derived = flow_of(recipe).checks_in(brief, text)
    listed = distinct([*derived, *recipe.checks, *added])
    corrected = [_corrected(check, asked.corrections) for check in listed]
    kept = distinct([check for check in corrected if check])
    said = partial(describe, chinese=is_chinese(brief))
    return Checklist(
        items=tuple(
            Item(
                key=old.id,
                description=said(new or old),
                quote=old.quote,
                reader=reader_of(old, recipe),
                terms=_terms(new or old),
                dropped=new is None,
                was=said(old) if new and new != old else "",
                added=lines.get(old.id),
            )
            for old, new in zip(listed, corrected, strict=True)
        ),
        unread=tuple(number for number, checks in enumerate(by_line) if not checks),
        left=tuple(dict.fromkeys(span.of(asked.brief) for span in unread(asked.brief, derived))),
        questions=(*recipe.criteria, *(q for critic in recipe.critics for q in critic.questions)),
        conflicts=contradictions(kept),
        derives=bool(flow_of(recipe).reader),
        brief=brief,
        checks=(*added, *(check for check in kept if check not in listed)),
        drop=_drops(listed, kept, brief),
    )


def reader_of(check: Check, recipe: Recipe) -> Reader:
    if check in recipe.checks:
        return "recipe"
    if not check.quote:
        return "person"
    return "model" if check.by_model else "grammar"


def request_for(task: Task) -> ChecklistRequest:
    """What gives the checklist that a run began with. The run does not store its corrections."""
    flow, has = flow_of(task.recipe), {check.id for check in task.checks}
    brief, *added = [task.brief] if flow.reader else _with_added_lines(task.brief, has)
    text = task.original if task.own_text else None
    listed = distinct([*flow.checks_in(task.brief, text), *task.recipe.checks])
    changed = [check for check in task.checks if check not in listed]
    corrections = {old.id: _correction(old, changed) for old in listed if old.id not in has}
    return ChecklistRequest(
        brief=brief, recipe=task.recipe.name, text=text or "", added=added, corrections=corrections
    )


def _with_added_lines(brief: str, has: set[str]) -> list[str]:
    """Where a recipe reads no brief, a line that gave a check was added, as were those after it."""
    first, *rest = brief.split("\n\n")
    gave = (n for n, line in enumerate(rest) if any(each.id in has for each in read_brief(line)))
    start = next(gave, len(rest))
    return ["\n\n".join([first, *rest[:start]]), *rest[start:]]


def _correction(old: Check, changed: list[Check]) -> Terms | None:
    """The terms that made it one of `changed`, which is used up. None if it was dropped."""
    kin = [c for c in changed if (c.count, c.within, c.quote) == (old.count, old.within, old.quote)]
    if not kin:
        return None
    new = max(kin, key=lambda check: check.of == old.of)
    changed.remove(new)
    return Terms(min=new.min, max=new.max, of=new.of)


def _terms(check: Check) -> dict[str, object]:
    kind = kind_of(check)
    if kind.is_slow:  # a request may drop a pattern or a user's code, but not change it
        return {}
    names = ["of"] * (kind.takes == "some") + ["min", "max"] * (not isinstance(kind, Property))
    return {name: getattr(check, name) for name in names}


def _corrected(check: Check, corrections: dict[str, Terms | None]) -> Check | None:
    terms = corrections.get(check.id, Terms())
    if terms is None:
        return None
    changes = {name: getattr(terms, name) for name in terms.model_fields_set & _terms(check).keys()}
    if changes.get("min", check.min) is None and changes.get("max", check.max) is None:
        raise InputError(Message("page.no_limit"))  # or its kind's default would reverse a ban
    # It keeps its quote, so that the Critic makes no question of the words that it replaces.
    return Check(**dict(check) | changes | {"label": ""}) if changes else check


def _drops(listed: list[Check], kept: list[Check], brief: str) -> tuple[int | str, ...]:
    """By number, and then by their words, or the Critic would ask about these instead."""
    keys = {check.id for check in kept}
    gone = {n: check for n, check in enumerate(listed, start=1) if check.id not in keys}
    spared = "\n".join(f"{describe(check)}\n{check.quote}" for check in kept).casefold()
    quotes = (check.quote[:_LONGEST_DROP] for check in gone.values() if check.quote in brief)
    return (*gone, *(q for q in quotes if q.casefold() not in spared and not q.isdecimal()))
