"""Reads how a text is divided: "two versions separated by ***", "4 sections marked Section X"."""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.amounts import NUMBER, amount_at
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.vocabulary import DELIVERABLE, VARIANT
from redraft.checks.check import Check

_SECTION = Cue(en="section|part|chapter|scene|stanza|verse", zh="部分|章节|小节|场景|章|节|板块")
_PART = Cue(
    en=r"[ -](?:(?!words?\b|asterisk)[\w-]+,? ){0,3}?"
    rf"(?P<noun>paragraph|{_SECTION.en}|{VARIANT.en}|{DELIVERABLE.en}|way|repl(?:y|ie))s?\b",
    zh=r"(?:[个种篇条封则首份](?:(?!星号)[^,;。\d]){0,6}?)?"
    rf"(?P<noun>段落?|{_SECTION.zh}|{VARIANT.zh}|{DELIVERABLE.zh}|批评)",
)
_ANY_PLURAL = Cue(en=r" (?:\w+ )??(?P<noun>(?!asterisks|stars|symbols|words|dashes)[a-z]{3,}s)\b")
_THEM = Cue(en=r"\b(?:separat\w+|divid\w+|between) them\b")
_THEN_SEPARATED = Cue(en=r",? (?:separated|divided|delimited) (?:by|with)\b")
_THE_TWO = Cue(
    en=r"\b(?:separate|divide|between) (?:both|(?:the|your|these|those) two)\b"
    r"|\b(?:both|the two) (?:\w+ )?(?:(?:should|must) be|are) (?:separated|divided)\b"
)
_OF_THEM = Cue(en=r" of (?:them|these|those)\b")
_SECTIONS = Cue(
    en=rf"[ -](?:(?!and |or )\w+ )?(?:{_SECTION.en}|paragraph|day|{DELIVERABLE.en}"
    rf"|{VARIANT.en})s?\b",
    zh=f"个?(?:{_SECTION.zh}|段落?)",
)
_MARKS = Cue(
    en=r"\b(?:mark|label|head|begin|start|not(?:e|ed) |denot|introduc|titl|prefix|number|call"
    r"|nam(?:e|ed) |indicat|preced)\w*",
    zh="标记|标注|标明|开头|开始|标题",
)
_LABEL = Cue(en=r"□|\b(?:with|as|by|using):? [a-z]+ [xn1]\b", zh=r"□|[a-z]+ ?[xn1](?![a-z])")
_SERIES = re.compile(r"(?<![A-Za-z])([A-Z][A-Za-z]+) 1(?!\d)(?s:.{1,120}?)\1 2(?!\d)")
_SHOWS = Cue(en=r"\b(?:sections?|parts|format)\b", zh="部分|格式")
# An example of bullets or of a divider numbers its lines too.
_NO_LABELS = ("bullet", "point", "item", "paragraph", "response")
_SEPARATED = re.compile(r"\*{3}|\n[*-] ")
_EXAMPLE = 200
_EMPHASISED = Cue(en=r"\b(?:highlight|italicize|bold|emphasize) ", zh="(?:突出显示|加粗|标注出?)")
_HEADED = Cue(en=r"\b(?:sub-?)?head(?:ing|er)s?\b|\bheaded\b", zh="小标题")


def read_parts(sentences: Sequence[Sentence], task: Task) -> Iterator[Reading]:
    """The number of parts between a separator, and of sections under a label or a heading."""
    if task.separated_in:
        yield _separated(sentences, task.separated_in, task.separator)
    label = next(filter(None, map(_section_label, sentences)), None)
    for sentence in sentences:
        if label or _HEADED.within(sentence):
            check = Check(count="sections", of=(label,) if label else (), min=1)
            for _, reading in _counted(sentence, _sections_or(label), check):
                # A title or a closing heading may come on top of the sections asked for.
                if label or "section" in reading.check.quote or "部分" in reading.check.quote:
                    yield reading if label else reading._replace(check=reading.check.but(max=None))
                    return
    if label:
        yield from _enumerated(sentences, label)


def _sections_or(label: str | None) -> Cue:
    """What a brief may count its sections as: "two acts", where they are labelled "Act 1"."""
    if not (label and label.isascii() and label.isalpha()):
        return _SECTIONS
    return Cue(en=rf"{_SECTIONS.en}|[ -](?:(?!and |or )\w+ )?{label.lower()}s?\b", zh=_SECTIONS.zh)


def _enumerated(sentences: Sequence[Sentence], label: str) -> Iterator[Reading]:
    """Where no count is given, there are at least as many sections as labels are spelt out."""
    for sentence in sentences:
        typed = sentence.brief[sentence.start : sentence.end]
        if numbers := set(re.findall(rf"{re.escape(label)} ?([\dXN])(?![a-z\d])", typed)):
            check = Check(count="sections", of=(label,), min=len(numbers))
            yield sentence.reading(0, len(sentence.text), check)
            return


def _separated(sentences: Sequence[Sentence], home: Sentence, separator: str) -> Reading:
    check = Check(count="parts", of=(separator,), min=1)
    counts = [
        (sentence is home, noun in home.text, reading)
        for sentence in sentences
        for noun, reading in _counted(sentence, _PART, check)
        if (reading.check.max or reading.check.min or 0) > 1
    ]
    counts = counts or [
        (True, True, reading)
        for sentence in sentences
        for noun, reading in _counted(sentence, _ANY_PLURAL, check)
        if _takes_up(home, noun, sentence)
    ]
    counts = counts or [
        (True, True, reading)
        for sentence in filter(None, (home, home.following))
        for _, reading in _counted(sentence, _OF_THEM, check)
    ]
    if not counts:
        most = 2 if _THE_TWO.within(home) else None
        return home.reading(0, len(home.text), check.but(min=2, max=most))
    return max(counts, key=lambda count: count[:2])[2]


def _takes_up(home: Sentence, noun: str, counted_in: Sentence) -> bool:
    """Whether the sentence that names the separator speaks of what was counted."""
    is_adjacent = counted_in.start <= home.start <= (counted_in.following or counted_in).start
    named = home.text.count(noun) > (counted_in is home)
    leads_to_it = counted_in is home and _THEN_SEPARATED.after(
        home, home.text.find(noun) + len(noun)
    )
    return bool(named or leads_to_it) or (is_adjacent and _THEM.within(home) is not None)


def _counted(sentence: Sentence, noun: Cue, check: Check) -> Iterator[tuple[str, Reading]]:
    for number in NUMBER.all_in(sentence):
        named = noun.after(sentence, number.end())
        amount = named and amount_at(sentence, number, named.end())
        if named and amount and not _EMPHASISED.before(sentence, amount.start):
            counted = check.but(min=amount.min, max=amount.max)
            yield (
                named.groupdict().get("noun", ""),
                sentence.reading(amount.start, amount.end, counted),
            )


def _section_label(sentence: Sentence) -> str | None:
    """The word before the number in "mark each section with SECTION X"."""
    # The example may stand on the lines below.
    reach = _EXAMPLE if ":" in sentence.brief[sentence.end - 1 : sentence.end + 1] else 0
    series = _SERIES.search(sentence.brief, sentence.start, sentence.end + reach)
    is_shown = _MARKS.within(sentence) or _SHOWS.within(sentence)
    labels_nothing = series and (series[1].lower() in _NO_LABELS or _SEPARATED.search(series[0]))
    if series and is_shown and not labels_nothing:
        return series[1]
    if not _MARKS.within(sentence):
        return None
    for example in _LABEL.all_in(sentence):
        words = sentence.typed(*example.span()).strip("\"'“”‘’「」`:：.").split()
        if numbered := re.fullmatch(r"第[XxN1一](\w{1,2})", "".join(words)):
            return numbered[1]
        if len(words) >= 2 and words[-1] in ("X", "x", "N", "1") and words[-2].isalpha():
            return words[-2]
    return None
