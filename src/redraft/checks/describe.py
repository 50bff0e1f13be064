"""A check in plain English."""

from pathlib import PurePath

from redraft.checks.check import Check, Counted, Part
from redraft.checks.given import function_name
from redraft.checks.validation import OUTSIDE_CODE, PROPERTIES
from redraft.text.language import language_name

# "{s}" marks the plural.
_NOUNS: dict[Counted, str] = {
    "words": "word{s}",
    "characters": "character{s}",
    "sentences": "sentence{s}",
    "paragraphs": "paragraph{s}",
    "lines": "line{s}",
    "items": "list item{s}",
    "parts": "different part{s} separated by {of}",
    "headings": "heading{s}",
    "sections": "section{s}",
    "titles": "title{s}",
    "placeholders": "placeholder{s} in square brackets",
    "postscripts": "postscript{s}",
    "emphasis": "emphasised phrase{s}",
    "phrase": "use{s} of {of}",
    "symbol": "use{s} of {of}",
    "pattern": "occurrence{s} of the pattern {of}",
    "capital_words": "word{s} in capitals",
    "uppercase": "capital letter{s}",
    "lowercase": "lowercase letter{s}",
    "emoji": "emoji",
    "hashtags": "hashtag{s}",
    "leftovers": "leftover placeholder{s} or assistant remark{s}",
    "function": "fault{s}",
    "command": "fault{s}",
}
_NOUNS_WITH_OF: dict[Counted, str] = {
    "characters": "character{s} without spaces",
    "items": "{first} item{s}",
    "sections": "section{s} headed like “{first} 1”",
    "titles": "title{s} written as {first}title{last}",
    "postscripts": "postscript{s} starting with {of}",
    "emphasis": "{first} phrase{s}",
}
_SYMBOL_NAMES = {
    "、": "enumeration comma{s} (、)",
    ",，、": "comma{s}",
    "!！": "exclamation mark{s}",
    "?？": "question mark{s}",
    ";；": "semicolon{s}",
    ":：": "colon{s}",
    "—": "em dash{es}",
}
# What is said where it must hold, and where it must not.
_STATEMENTS: dict[Counted, tuple[str, str]] = {
    "phrase": ("uses {of}", "does not use {of}"),
    "pattern": ("matches the pattern {of}", "does not match the pattern {of}"),
    "start": ("starts with {of}", "does not start with {of}"),
    "end": ("ends with {of}", "does not end with {of}"),
    "answer": ("gives one answer: {of}", "does not answer {of}"),
    "quoted": ("is wrapped in double quotation marks", "is not wrapped in quotation marks"),
    "language": ("is written in {language}", "is not written in {language}"),
    "json": ("is valid JSON{schema}", "is not JSON"),
}


def describe(check: Check, *, chinese: bool = False) -> str:
    """A short line, such as "At most 150 words". With `chinese`, words are called characters."""
    if check.label:
        return check.label
    statement = _statement(check)
    said = statement or _amount(check, chinese)
    if check.within:
        said = f"{part_name(check.within)} {said if statement else f'has {said}'}"
    return capitalised(f"{said} after the restated request" if check.after else said)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def part_name(part: Part, number: int | None = None) -> str:
    number = number or part.number
    unit = "list item" if part.unit == "item" else part.unit
    if part.unit == "title":
        return "the title"
    if number is None:
        return f"each {unit}"
    if number < 0:
        return f"the last {unit}" if number == -1 else f"{unit} {-number} from the end"
    return f"{unit} {number}"


def limits(check: Check) -> str:
    """The range, such as "at most 150"."""
    if check.max is None:
        return f"at least {check.min}"
    if check.min == check.max:
        return f"exactly {check.max}"
    return f"{check.min} to {check.max}" if check.min else f"at most {check.max}"


def noun(check: Check, number: int, chinese: bool = False) -> str:
    """What the check counts, in the singular or plural that `number` takes."""
    template = (len(check.of) > 0 and _NOUNS_WITH_OF.get(check.count)) or _NOUNS[check.count]
    if check.count == "words" and chinese:
        template = _NOUNS["characters"]
    if check.count == "symbol":
        names = (name for signs, name in _SYMBOL_NAMES.items() if set(check.of) <= set(signs))
        template = next(names, template)
    return filled(template, check, s="s" * (number != 1), es="es" * (number != 1))


def filled(template: str, check: Check, **more: str) -> str:
    first, last = (check.of[0], check.of[-1]) if check.of else ("", "")
    return template.format(
        of=" or ".join(f"“{value}”" for value in check.of),
        first=first,
        last=last,
        language=language_name(first),
        schema=" that fits the schema" if check.json_schema else "",
        **more,
    )


def _statement(check: Check) -> str | None:
    """The check as a verb phrase, where that reads better than an amount."""
    if check.prefer:
        return f"uses “{check.prefer}”, not {filled('{of}', check)}"
    if check.count == "grade":
        return f"has a reading grade of {limits(check)}"
    if check.count in OUTSIDE_CODE:
        path = check.of[0]
        name = function_name(path) if check.count == "function" else PurePath(path).name
        return f"passes {name}" + (f" with at most {check.max} faults" if check.max else "")
    is_plain = check.max == 0 or (check.min, check.max) == (1, None) or check.count in PROPERTIES
    if check.count in _STATEMENTS and is_plain:
        return filled(_STATEMENTS[check.count][check.max == 0], check)
    return None


def _amount(check: Check, chinese: bool) -> str:
    if check.max == 0:
        return f"no {noun(check, 0, chinese)}"
    return f"{limits(check)} {noun(check, check.max or check.min or 0, chinese)}"
