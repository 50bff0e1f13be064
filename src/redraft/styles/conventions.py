"""Conventions of form that an edit can show: marks, spelling, contractions, dates and so on."""

from typing import NamedTuple

from redraft.checks.check import Check, Part
from redraft.styles.rule import banning


class Convention(NamedTuple):
    """It shows where `check` fails before an edit and is met after it."""

    check: Check
    label: str = ""  # the code of its description, where the check's own is a pattern
    gains: str = ""  # a pattern that the edit has to add, too
    question: str = ""  # the code of what is asked instead, where the check is too rough to enforce
    group: str = ""  # of conventions among which only the first that shows is proposed


def _none(pattern: str) -> Check:
    return Check(count="pattern", of=(pattern,), max=0)


_CONTRACTION = (
    r"(?i)\b(?:\w+(?:n['’]t|['’](?:re|ve|ll|m|d))"
    r"|(?:it|that|there|here|what|who|let|he|she)['’]s)\b"
)
_NEGATIVES = (
    *(f"{verb} not" for verb in ("do", "does", "did", "is", "are", "was", "were", "will")),
    *(f"{verb} not" for verb in ("would", "could", "should", "have", "has")),
    "cannot",
)
_UNCONTRACTED = ("I am", "I will", "we are", "we will", "you are", "you will", "they are", "it is")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATES = (
    rf"\b\d\d? {_MONTH}(?<!\.)(?: \d{{4}})?",
    rf"\b\d\d?(?:st|nd|rd|th) (?:of )?{_MONTH}(?<!\.)(?: \d{{4}})?",
    rf"\b{_MONTH} \d\d?\b(?:, \d{{4}})?",
    rf"\b{_MONTH} \d\d?(?:st|nd|rd|th)\b(?:, \d{{4}})?",
    r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)",
    r"(?<!\d)\d{1,4}[/.]\d\d?[/.]\d{1,4}(?!\d)",
    r"(?:\d{4} ?年 ?)?\d\d? ?月 ?\d\d? ?日",
)
_TIMES = (r"(?i)\b\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b", r"(?i)(?<!\d)\d\d?:\d\d(?!\d| ?[ap]\.?m\b)")
_SMALL_NUMBERS = (
    r"(?i)\b(?:two|three|four|five|six|seven|eight|nine)\b",
    r"(?<=^|\s)[2-9](?= [a-z]{3})",
)
_SERIES = (r", \w+(?: \w+){0,2}, (?:and|or) \w+", r"\w+, \w+(?: \w+)? (?:and|or) \w+")
_UNSPACED, _SPACED = (rf"\p{{Han}}{gap}[A-Za-z0-9]|[A-Za-z0-9]{gap}\p{{Han}}" for gap in ("", " "))
_MARKS = ("!！", "?？", ";；", "—", "–", "&", "%", "(（", "~～", "“”", "「」", '"')

CONVENTIONS = (
    *(Convention(Check(count="symbol", of=tuple(marks), max=0)) for marks in _MARKS),
    Convention(Check(count="symbol", of=("…", "..."), max=0)),
    *(Convention(Check(count=kind, max=0)) for kind in ("emoji", "hashtags", "headings", "items")),
    # Someone who removes bold may still want a book's title in italics.
    *(Convention(Check(count="emphasis", of=(kind,), max=0)) for kind in ("bold", "italic")),
    Convention(Check(count="spelling", of=("british",))),
    Convention(Check(count="spelling", of=("american",))),
    Convention(Check(count="sentence_case", within=Part(unit="heading"))),
    Convention(Check(count="title_case", within=Part(unit="heading"))),
    Convention(_none(_CONTRACTION), "no_contractions"),
    *(
        Convention(banning(*forms), "contractions", _CONTRACTION, group="contractions")
        for forms in ((*_NEGATIVES, *_UNCONTRACTED), _NEGATIVES)
    ),
    Convention(_none(r"(?<=[.!?])  +(?=\S)"), "one_space"),
    Convention(_none(r"(?<=^#+ .*)(?<!\.)[.。]$"), "heading_stop"),
    Convention(_none(_UNSPACED), "spaced", _SPACED),
    Convention(_none(_SPACED), "unspaced", _UNSPACED),
    Convention(_none(r"(?<=\p{Han})[,;:!?]"), "full_width", "[，；：！？]"),
    Convention(_none(r"\b[A-Z]{4,}\b"), question="no_capitals"),
    Convention(_none(r"\b(?:is|are|was|were|been|be) \w+(?:ed|en) by\b"), question="active"),
    Convention(_none(_SERIES[1]), gains=_SERIES[0], question="serial_comma"),
    Convention(_none(_SERIES[0]), gains=_SERIES[1], question="no_serial_comma"),
    Convention(_none(_SMALL_NUMBERS[0]), gains=_SMALL_NUMBERS[1], question="numerals"),
    Convention(_none(_SMALL_NUMBERS[1]), gains=_SMALL_NUMBERS[0], question="number_words"),
    *(
        Convention(_none("|".join(f for f in forms if f != form)), gains=form, question=question)
        for question, forms in (("dates", _DATES), ("times", _TIMES))
        for form in forms
    ),
)
