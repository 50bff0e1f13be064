"""An edit of one field: the model sees and writes the bare value, and code keeps its form."""

import json
from contextlib import suppress

from redraft.checks.check import Part
from redraft.checks.kinds import kind_of
from redraft.checks.run import run_checks
from redraft.loop import edits
from redraft.loop.steps import Write
from redraft.requirements import Finding
from redraft.text.fields import Field, find_fields


def edited_field(step: Write) -> Field | None:
    """The field whose whole value the step replaces."""
    fields = edits.fields(step.base, step.task.checks) if step.piece.ask == "replace" else ()
    return next((field for field in fields if field.span == step.piece.span), None)


def passage(step: Write) -> str:
    """What the step replaces, as a model is to see it."""
    field = edited_field(step)
    return field.text if field else step.piece.span.of(step.base)


def bare_value(reply: str, field: Field, step: Write) -> str:
    """A model that is asked for a value may give its label too, or all the fields again."""
    if field.form == "json" and reply.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(reply))
        reply = f"{{{reply.rstrip(',')}}}" if '":' in reply else reply
    given = [each for each in find_fields(reply, (field.name,)) if each.name == field.name]
    if not given or given[0].span.start == 0 or (given[0].listed_at == 0 and not field.is_one_line):
        return reply
    had = [each for each in edits.fields(step.base, step.task.checks) if each.name == field.name]
    return given[had.index(field) if len(given) == len(had) else 0].text or reply


def wrong_size(value: str, field: Field, step: Write) -> Finding | None:
    """How a new value misses its field's length."""
    asked = {finding.requirement_id for finding in step.piece.findings}
    sizes = [
        check.but(within=None)
        for check in step.task.checks
        if check.within == Part(unit="field", name=field.name)
        and kind_of(check).is_size
        and (check.id in asked or check.count in ("words", "characters"))
    ]
    return next((v.findings[0] for v in run_checks(sizes, value) if v.met is False), None)
