"""Reads how a text is divided: "two versions separated by ***", "4 sections marked Section X"."""

import re
from collections.abc import Iterator, Sequence

from redraft.checks.algebra import Check
from redraft.checks.brief.amounts import amount_at
from redraft.checks.brief.numbers import NUMBER
from redraft.checks.brief.sentence import Cue, Reading, Sentence
from redraft.checks.brief.task import Task
from redraft.checks.brief.vocabulary import DELIVERABLE, VARIANT

_SECTION = Cue(en="section|part|chapter|scene|stanza|verse", zh="部分|章节|小节|场景|章|节|板块")
_PART = Cue(
    en=r"[ -](?:(?!words?\b|asterisk)[\w-]+,? ){0,3}?"
    rf"(?P<noun>paragraph|{_SECTION.en}|{VARIANT.en}|{DELIVERABLE.en}|way|repl(?:y|ie))s?\b",
    zh=r"(?:[个种篇条封则首份](?:(?!星号)[^,;。\d]){0,6}?)?"
    rf"(?P<noun>段落?|{_SECTION.zh}|{VARIANT.zh}|{DELIVERABLE.zh}|批评)",
)
_SECTIONS = Cue(
    en=rf"[ -](?:\w+ )?(?:{_SECTION.en}|paragraph|day|{DELIVERABLE.en}|{VARIANT.en})s?\b",
    zh=f"个?(?:{_SECTION.zh}|段落?)",
)
_MARKS = Cue(
    en=r"\b(?:mark|label|head|begin|start|not(?:e|ed) |denot|introduc|titl|prefix|number)\w*",
    zh="标记|标注|标明|开头|开始|标题",
)
_LABEL = Cue(en=r"□|\b(?:with|as|by|using):? [a-z]+ [xn1]\b", zh=r"□|[a-z]+ ?[xn1](?![a-z])")
_HEADED = Cue(en=r"\b(?:sub-?)?head(?:ing|er)s?\b|\bheaded\b", zh="小标题")


def read_parts(sentences: Sequence[Sentence], task: Task) -> Iterator[Reading]:
    """The number of parts between a separator, and of sections under a label or a heading."""
    if task.separated_in:
        yield _separated(sentences, task.separated_in, task.separator)
    label = next(filter(None, map(_section_label, sentences)), None)
    for sentence in sentences:
        if label or _HEADED.within(sentence):
            check = Check(count="sections", of=(label,) if label else (), min=1)
            for _, reading in _counted(sentence, _SECTIONS, check):
                # A title or a closing heading may come on top of the sections asked for.
                if label or "section" in reading.check.quote or "部分" in reading.check.quote:
                    yield reading if label else reading._replace(check=reading.check.but(max=None))
                    return


def _separated(sentences: Sequence[Sentence], home: Sentence, separator: str) -> Reading:
    check = Check(count="parts", of=(separator,), min=1)
    counts = [
        (sentence is home, noun in home.text, reading)
        for sentence in sentences
        for noun, reading in _counted(sentence, _PART, check)
        if (reading.check.max or reading.check.min or 0) > 1
    ]
    if not counts:
        return home.reading(0, len(home.text), check.but(min=2))
    return max(counts, key=lambda count: count[:2])[2]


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


_EMPHASISED = Cue(en=r"\b(?:highlight|italicize|bold|emphasize) ", zh="(?:突出显示|加粗|标注出?)")


def _section_label(sentence: Sentence) -> str | None:
    """The word before the number in "mark each section with SECTION X"."""
    if not _MARKS.within(sentence):
        return None
    for example in _LABEL.all_in(sentence):
        words = sentence.typed(*example.span()).strip("\"'“”‘’「」`:：.").split()
        if numbered := re.fullmatch(r"第[XxN1一](\w{1,2})", "".join(words)):
            return numbered[1]
        if len(words) >= 2 and words[-1] in ("X", "x", "N", "1") and words[-2].isalpha():
            return words[-2]
    return None
