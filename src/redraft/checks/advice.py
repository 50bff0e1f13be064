"""The words of a finding: what is wrong, and what to do, plainly enough for a small model."""

import re

from redraft.checks.check import Check, Counted
from redraft.checks.describe import filled, limits, noun
from redraft.text.places import excerpt

# Faults that lie in single places, and how to mend one. "{it}" is the quoted place.
_MEND_ONE: dict[Counted, str] = {
    "phrase": "Say this without {it}.",
    "symbol": "Reword this so that it has no {it}.",
    "pattern": "Reword or remove {it}.",
    "capital_words": "Write {it} in ordinary letter case.",
    "uppercase": "Write {it} in lowercase letters.",
    "lowercase": "Write {it} in capital letters.",
    "emoji": "Remove {it}.",
    "hashtags": "Remove the hashtag {it}.",
    "leftovers": "Remove {it}, or put real content in its place.",
    "placeholders": "Remove {it}, or put real content in its place.",
    "emphasis": "Remove the emphasis marks from {it}.",
}
# "{n}" is how many are missing or too many, and "{things}" names them.
_TOO_FEW: dict[Counted, str] = {
    "words": "Add about {n} {things} of real content.",
    "characters": "Add about {n} {things} of real content.",
    "paragraphs": "Add {n} more {things}, with a blank line between paragraphs.",
    "items": "Add {n} more {things}, each on its own line starting with “{marker}”.",
    "parts": "Write {wanted} different parts, with a line holding only {of} between them.",
    "headings": "Add {n} more {things}, each on its own line starting with “## ”.",
    "titles": "Put a {one} on the first line.",
    "placeholders": "Add {n} more {things}, such as [name].",
    "postscripts": "Add a {one} at the end, on its own line.",
    "emphasis": "Mark {n} more {things} with asterisks, like {stars}this{stars}.",
    "phrase": "Use {of} {times}, where it fits the meaning.",
    "capital_words": "Write {n} more {things}, like THIS.",
    "grade": "Use longer sentences and more precise words.",
}
_TOO_MANY: dict[Counted, str] = {
    "words": "Remove about {n} {things}.",
    "characters": "Remove about {n} {things}.",
    "sentences": "Join or remove sentences until there are {n} fewer.",
    "paragraphs": "Join or remove paragraphs until there are {n} fewer.",
    "parts": "Keep only {wanted} parts, with a line holding only {of} between them.",
    "grade": "Use shorter sentences and simpler words.",
}
_MAKE_IT_HOLD: dict[Counted, str] = {
    "start": "Start with exactly {of}, with nothing before it.",
    "end": "End with exactly {of}, with nothing after it.",
    "answer": "Answer with exactly one of these: {of}.",
    "quoted": 'Put " before the first word and " after the last.',
    "language": "Write all of it in {language}.",
    "json": "Reply with valid JSON{schema} and nothing else.",
}
_UNDO: dict[Counted, str] = {
    "start": "Start with other words than {of}.",
    "end": "End with other words than {of}.",
    "answer": "Do not answer {of}.",
    "quoted": "Remove the quotation marks around it.",
    "language": "Write it in another language than {language}.",
    "json": "Write prose, not JSON.",
}


def is_local(check: Check) -> bool:
    """Whether each thing counted beyond the limit is a fault of its own."""
    return check.count in _MEND_ONE


def measured(check: Check, count: int, chinese: bool) -> str:
    """The gap, such as "212 words, at most 150"."""
    if check.count == "grade":
        return f"reading grade {count}, {limits(check)}"
    things = noun(check, count, chinese)
    if check.max == 0:
        return f"{count} {things}, none allowed" if count else f"no {things}"
    wanted = " wanted" if check.min and check.max is not None else ""
    return f"{count} {things}, {limits(check)}{wanted}"


def about_place(check: Check, quote: str, evidence: str) -> tuple[str, str]:
    """The message and the fix for one place."""
    it = excerpt(quote)
    fix = _MEND_ONE[check.count].format(it=it)
    if check.prefer:
        fix = f"Write “{check.prefer}” in place of {it}."
    if check.count == "symbol" and not quote.isalnum():
        fix = f"Reword this so that it has no {noun(check, 1).removeprefix('use of ')}."
    return f"Uses {it}" + (f" ({evidence})" if check.max else ""), fix


def fix_for_amount(check: Check, count: int, chinese: bool) -> str:
    is_short = count < (check.min or 0)
    wanted = (check.min if is_short else check.max) or 0
    miss = abs(wanted - count)
    table, usual = (_TOO_FEW, "Add {n} more") if is_short else (_TOO_MANY, "Remove {n}")
    template = table.get(check.count, usual + " {things}.")
    if check.count == "words" and check.within and check.within.unit == "sentence" and not is_short:
        template = "Split this sentence in two, or remove about {n} {things}."
    times = "once" if miss == 1 else f"{miss} times"
    if check.count == "phrase" and check.match_case:
        template += " Keep its letter case."
    return filled(
        template,
        check,
        n=str(miss),
        wanted=str(wanted),
        things="" if check.count == "grade" else noun(check, miss, chinese),
        one="" if check.count == "grade" else noun(check, 1),
        times=f"{times} more" if count else times,
        marker="1. " if "numbered" in check.of else "- ",
        stars="**" if "bold" in check.of else "*",
    )


def about_property(check: Check, seen: str) -> tuple[str, str]:
    """The message and the fix where a property is wrongly absent, or wrongly present."""
    if check.max == 0:
        return re.sub(r"\b(is|does) not\b", r"\1", seen, count=1), filled(_UNDO[check.count], check)
    return seen, filled(_MAKE_IT_HOLD[check.count], check)
