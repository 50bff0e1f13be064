"""A check in plain words."""

from redraft.checks.check import Check, Part
from redraft.checks.kinds import kind_of
from redraft.messages import Message


def describe(check: Check, *, chinese: bool = False) -> str:
    """A short line, such as "At most 150 words". With `chinese`, words are called characters."""
    if check.label:
        return check.label
    kind = kind_of(check)
    statement = kind.statement(check)
    said = statement or kind.amount(check, chinese)
    if check.within:
        code = "checks.part_does" if statement else "checks.part_has"
        said = Message(code, part=part_name(check.within), said=said)
    return Message("checks.line_after_request" if check.after else "checks.line", said=said)


def part_name(part: Part, number: int | None = None) -> Message:
    number = number or part.number
    if part.unit == "title":
        return Message("checks.part.title")
    unit = Message(f"checks.units.{part.unit}.name", name=part.name.replace("_", " "))
    if part.unit == "field" and (number is None or number > 0):
        code = "checks.part.field_numbered" if number else "checks.part.field"
        return Message(code, unit=unit, number=number)
    if number is None:
        return Message("checks.part.each", unit=unit)
    if number == -1:
        return Message("checks.part.last", unit=unit)
    code = "checks.part.numbered" if number > 0 else "checks.part.from_end"
    return Message(code, unit=unit, number=abs(number))
