"""The checklist of a brief as it is typed, with a person's corrections."""

from functools import partial

from pydantic import Field

from redraft.api.checking import distinct, ensure_text
from redraft.brief import read_brief
from redraft.checks.check import Check
from redraft.checks.contradictions import contradictions
from redraft.checks.describe import describe
from redraft.checks.kinds import Property, kind_of
from redraft.frozen import Frozen
from redraft.loop.recipe import Recipe
from redraft.messages import Message, Text
from redraft.recipes import flow_of
from redraft.server.schemas import Body
from redraft.text.language import is_chinese

_LONGEST_DROP = 1000  # characters, as the API allows


class Terms(Frozen):
    """What a person may change in a check."""

    min: int | None = None
    max: int | None = None
    of: tuple[str, ...] | None = None


class ChecklistRequest(Body):
    brief: str
    recipe: str
    added: tuple[str, ...] = Field(default=(), max_length=100)  # requirements in plain words
    corrections: dict[str, Terms | None] = Field(default_factory=dict)  # by key; None drops


class Item(Frozen):
    key: str  # its check's id, which stays the same while the rest of the brief changes
    description: Text
    quote: str
    terms: dict[str, object]  # those of `Terms` that apply, with their values
    dropped: bool = False
    was: Text = ""  # its description before it was corrected
    added: int | None = None  # the added line that it came from


class Checklist(Frozen):
    items: tuple[Item, ...]
    unread: tuple[int, ...]  # added lines that code cannot decide, and a Critic will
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
    by_line = [read_brief(line) for line in asked.added]
    added = [check for checks in by_line for check in checks]
    lines = {check.id: number for number, checks in enumerate(by_line) for check in checks}
    derived = flow_of(recipe).checks_in(brief)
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
                terms=_terms(new or old),
                dropped=new is None,
                was=said(old) if new and new != old else "",
                added=lines.get(old.id),
            )
            for old, new in zip(listed, corrected, strict=True)
        ),
        unread=tuple(number for number, checks in enumerate(by_line) if not checks),
        conflicts=contradictions(kept),
        derives=bool(flow_of(recipe).reader),
        brief=brief,
        checks=(*added, *(check for check in kept if check not in listed)),
        drop=_drops(listed, kept, brief),
    )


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
    # It keeps its quote, so that the Critic makes no question of the words that it replaces.
    return Check(**dict(check) | changes | {"label": ""}) if changes else check


def _drops(listed: list[Check], kept: list[Check], brief: str) -> tuple[int | str, ...]:
    """By number, and then by their words, or the Critic would ask about these instead."""
    keys = {check.id for check in kept}
    gone = {n: check for n, check in enumerate(listed, start=1) if check.id not in keys}
    spared = "\n".join(f"{describe(check)}\n{check.quote}" for check in kept).casefold()
    quotes = (check.quote[:_LONGEST_DROP] for check in gone.values() if check.quote in brief)
    return (*gone, *(q for q in quotes if q.casefold() not in spared and not q.isdecimal()))
