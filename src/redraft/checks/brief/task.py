"""What a brief asks for as a whole: one text, several different ones, or variants of one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from redraft.checks.brief.numbers import NUMBER, numbers_in
from redraft.checks.brief.sentence import QUOTE, Cue, Sentence
from redraft.checks.brief.vocabulary import DELIVERABLE, ONE_LINER, PIECE, REWORK, VARIANT, WRITE

_MODIFIERS = (
    r"(?:(?!(?:about|on|for|of|with|to|that|in|and|words|sentences|paragraphs|lines)\b)"
    r"[\w'+,□-]+ ){0,4}?"
)
_REQUEST = Cue(en=rf"\b(?:{WRITE.en}|{REWORK.en})\b", zh=f"{WRITE.zh}|{REWORK.zh}")
_TEXT = Cue(
    en=rf"\b(?P<noun>{DELIVERABLE.en}|{PIECE.en})s?\b(?! (?:{DELIVERABLE.en}|{PIECE.en})s?\b)",
    zh=rf"(?P<noun>{DELIVERABLE.zh}|{PIECE.zh})(?!的?(?:{DELIVERABLE.zh}|{PIECE.zh}))",
)
_SUMMARIZE = Cue(en=r"\b(?:summarize|sum up|tldr|condense)\b", zh="总结|概括|提炼")
_ANOTHER_TEXT = Cue(
    en=rf"(?:\b(?:and|plus|then|also|as well as|along with|followed by)|\+)"
    rf"(?: also| then)?(?: (?:{WRITE.en}))? (?:an?|one|two|three|\d) {_MODIFIERS}"
    rf"(?P<noun>{DELIVERABLE.en})s?\b",
    zh=r"(?:和|以及|及|并|再|另外|还要|外加|同时)(?:写|附上?|配|生成|提供)?[一两二三\d][篇条封份段则首个]"
    rf"[^,。]{{0,12}}?(?P<noun>{DELIVERABLE.zh})",
)
_ATTACHED = Cue(
    en=r"\b(?:with|includ\w+|has|have|about|on|between)\b[^,;]*", zh="(?:包含|包括|关于)[^,;]*"
)
_VARIANTS = Cue(
    en=rf" {_MODIFIERS}(?P<noun>{DELIVERABLE.en}|{VARIANT.en})s\b",
    zh=rf"[个条篇封则首句种份组段][^,。\d]{{0,16}}?(?P<noun>{DELIVERABLE.zh}|{VARIANT.zh})|版|篇",
)
_ASKED_FOR = Cue(
    en=rf"(?:^|\b(?:{WRITE.en}|into|list|in)(?: me| us)? )(?:exactly |at least |up to )?",
    zh=rf"^|(?:{WRITE.zh}|成|出)(?:恰好|至少)?",
)
_ONE_LINER = Cue(en=ONE_LINER.en, zh=ONE_LINER.zh)
_ANNOTATED = Cue(
    en=r"\b(?:expla\w+|rationale|reason\w*|why|justif\w+|notes?|followed by)\b",
    zh="解释|说明|理由|寓意|含义|附",
)
_SEPARATES = Cue(
    en=r"\b(?:separat|divid|delimit|split)\w*|\bbetween (?:them|each|the)\b",
    zh="分隔|隔开|分开|分割|间隔|之间",
)
_RULE = Cue(en=r"([*=_~#+|-])\1{2,}|□", zh=r"([*=_~#+|-])\1{2,}|□")
_SYMBOLS = {"asterisk": "*", "star": "*", "dash": "-", "hyphen": "-", "星号": "*", "短横线": "-"}
_SYMBOL_NAME = Cue(en=" (asterisk|star|dash|hyphen)", zh="个(星号|短横线)")


@dataclass(frozen=True)
class Task:
    subjects: frozenset[str]  # the names of the text that is asked for
    several_texts: bool  # "a blog post and a tweet"
    variants: bool  # "three taglines"
    variants_are_lines: bool
    separator: str  # between variants or parts
    separated_in: Sentence | None  # where the separator is named


def read_task(sentences: Sequence[Sentence]) -> Task:
    request = next((each for each in sentences if _REQUEST.within(each)), None)
    variants = next((found for each in sentences[:8] for found in _variants(each)), None)
    separator, separated_in = next(
        ((rule, each) for each in sentences if (rule := _separator(each))), ("", None)
    )
    subjects = frozenset(_subjects(request) if request else ())
    return Task(
        subjects=subjects,
        several_texts=any(_asks_for_another(each, subjects) for each in sentences),
        variants=variants is not None,
        variants_are_lines=bool(variants) and not any(map(_ANNOTATED.within, sentences)),
        separator=separator,
        separated_in=separated_in,
    )


def _subjects(request: Sentence) -> Iterator[str]:
    verb = _REQUEST.within(request)
    if _SUMMARIZE.within(request):
        yield from ("summary", "摘要", "总结")
    if verb and (text := _TEXT.within(request, verb.end())):
        if not _ATTACHED.before(request, text.start()) or request.language == "zh":
            yield text["noun"]


def _asks_for_another(sentence: Sentence, subjects: frozenset[str]) -> bool:
    if not _REQUEST.within(sentence):
        return False
    return any(
        another["noun"] not in subjects
        and not _ONE_LINER.after(sentence, another.start("noun"))
        and (
            _TEXT.within(sentence, 0, another.start()) or _REQUEST.within(sentence, *another.span())
        )
        and not _is_a_piece(sentence, another)
        for another in _ANOTHER_TEXT.all_in(sentence)
    )


def _is_a_piece(sentence: Sentence, another: re.Match[str]) -> bool:
    """In "a report with a chart and a summary" the summary is no second text."""
    attached = _ATTACHED.before(sentence, another.start())
    return (
        attached is not None
        and re.fullmatch(getattr(PIECE, sentence.language), another["noun"]) is not None
    )


def _variants(sentence: Sentence) -> Iterator[bool]:
    """For each set of variants that a sentence asks for, whether they are one line each."""
    for number in NUMBER.all_in(sentence):
        if 1 < numbers_in(number, sentence.language)[1] <= 50:
            named = _VARIANTS.after(sentence, number.end())
            if named and _ASKED_FOR.before(sentence, number.start()):
                yield _ONE_LINER.within(sentence, *named.span()) is not None


def _separator(sentence: Sentence) -> str:
    if not _SEPARATES.within(sentence):
        return ""
    for rule in _RULE.all_in(sentence):
        typed = "".join(sentence.quotations(*rule.span())) if rule[0] == QUOTE else rule[0]
        if len(typed) > 1 and re.fullmatch(r"[^\w\s\\]+|_+", typed):
            return typed
    for number in NUMBER.all_in(sentence):
        count = numbers_in(number, sentence.language)[0]
        if 3 <= count <= 20 and (name := _SYMBOL_NAME.after(sentence, number.end())):
            return _SYMBOLS[name[1]] * count
    return ""
