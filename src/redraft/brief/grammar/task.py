"""What a brief asks for as a whole: one text, several different ones, or variants of one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from redraft.brief.grammar.amounts import NUMBER, numbers_in
from redraft.brief.grammar.clauses import clause_around, negatives
from redraft.brief.grammar.fields import Fields, read_fields
from redraft.brief.grammar.sentence import QUOTE, Cue, Sentence
from redraft.brief.grammar.vocabulary import (
    DELIVERABLE,
    ONE_LINER,
    PIECE,
    REWORK,
    UNIT,
    VARIANT,
    WRITE,
    unit_named,
)
from redraft.checks.check import Part

_MOST_VARIANTS = 50

_MODIFIERS = (
    r"(?:(?!(?:about|on|for|of|with|to|that|in|and|words|sentences|paragraphs|lines)\b)"
    r"[\w'+,□-]+ ){0,4}?"
)
# Neither an aside, "(write [Name])", nor "give it a headline" asks for the text itself.
_REQUEST = Cue(
    en=rf"(?<!\()\b(?!give it )(?:{WRITE.en}|{REWORK.en})\b", zh=f"{WRITE.zh}|{REWORK.zh}"
)
# The last noun of a compound is the one that names the text: "email subject line".
_TEXT = Cue(
    en=rf"\b(?P<noun>{DELIVERABLE.en}|{PIECE.en})s?\b(?! (?:{DELIVERABLE.en}|{PIECE.en})s?\b)",
    zh=rf"(?P<noun>{DELIVERABLE.zh}|{PIECE.zh})(?!的?(?:{DELIVERABLE.zh}|{PIECE.zh}))",
)
_SIZES_A_NAME = Cue(en=r"\bnames?\b[^.;]{0,20}\d|(?:word|character) (?:\w+ )?name")
_SUMMARIZE = Cue(en=r"\b(?:summarize|sum up|tldr|condense)\b", zh="总结|概括|提炼")
_ANOTHER_TEXT = Cue(
    en=r"(?:\b(?:and|plus|then|also|as well as|along with|followed by)|\+)(?: also| then)?"
    rf"(?P<verb> (?:{WRITE.en}))? (?:an?|one|two|three|\d) {_MODIFIERS}"
    rf"(?P<noun>{DELIVERABLE.en}|version)s?\b",
    zh=r"(?:和|以及|及|并|再|另外|还要|外加|同时)"
    r"(?P<verb>写|生成|提供)?[一两二三\d][篇条封份段则首个]"
    rf"[^,。]{{0,12}}?(?P<noun>{DELIVERABLE.zh})",
)
_TWO_TEXTS = Cue(
    en=rf"\b(?P<first>{DELIVERABLE.en})s?(?: \([^()]*\))? (?:and|\+) (?:(?!{_REQUEST.en})\w+ )?"
    rf"(?P<second>{DELIVERABLE.en})s?(?=[,.:]|$| \(| for\b)",
    zh=rf"(?P<first>{DELIVERABLE.zh})(?:\([^()]*\))?[和及](?P<second>{DELIVERABLE.zh})",
)
_ATTACHED = Cue(
    en=r"\b(?:with|includ\w+|has|have|about|on|between)\b[^,;]*", zh="(?:包含|包括|其中|带有)[^,;]*"
)
_VARIANTS = Cue(
    en=rf" {_MODIFIERS}(?P<noun>{DELIVERABLE.en}|{VARIANT.en})s\b",
    zh=rf"[个条篇封则首句种份组](?!{UNIT.zh}|字|要点)[^,。\d]{{0,16}}?"
    rf"(?P<noun>{DELIVERABLE.zh}|{VARIANT.zh})|版|篇",
)
_SOME = Cue(en=r"\b(?:several|a few|multiple|a (?:series|set|batch) of)", zh="[几多]|一(?=组|系列)")
_ASKED_FOR = Cue(
    en=rf"(?:^|\b(?:{WRITE.en}|into|list|in)(?: me| us)? )(?:exactly |at least |up to )?",
    zh=rf"^|(?:{WRITE.zh}|成|出)(?:恰好|至少)?",
)
_COUNTED_UNIT = Cue(
    en=rf"[ -](?:(?!subject)\w+ )?(?P<unit>{UNIT.en})(?:s\b|(?<=paragraph))",
    zh=rf"[个条]?(?P<unit>{UNIT.zh})",
)
_ANNOTATED = Cue(
    en=r"\b(?:expla\w+|rationale|reason\w*|why|justif\w+|notes?|followed by)\b",
    zh="解释|说明|理由|寓意|含义|附",
)
_SEPARATES = Cue(
    en=r"\b(?:separat|divid|delimit|split)\w*|\bbetween (?!\d)",
    zh="分隔|隔开|分开|分割|间隔|之间",
)
_RULE = re.compile(rf"([*=_~#+|-])\1{{2,}}|{QUOTE}")
_ROW_OF_ASTERISKS = re.compile(r"(?<![a-z\d*])\*{3,}+(?![a-z\d])")
_DIVIDED = Cue(
    en=rf"{_SEPARATES.en}|\b(?:paragraph|section|part|stanza|{VARIANT.en})s\b|\bbreak|in between",
    zh=f"{_SEPARATES.zh}|段|部分|{VARIANT.zh}",
)
_SHOWN_BELOW = re.compile(r"[:：]?\s*\n(?:.{0,60}\n){0,3}?([*=-]{3,10})(?:\n|$)")
_SYMBOLS = {"asterisk": "*", "star": "*", "dash": "-", "hyphen": "-", "星号": "*", "短横线": "-"}
_SYMBOL_NAME = Cue(en=" (asterisk|star|dash|hyphen)", zh="个(星号|短横线)")


@dataclass(frozen=True)
class Task:
    request: Sentence | None  # the sentence that asks for the text
    subjects: frozenset[str]  # the nouns that name that text
    several_texts: bool  # "a blog post and a tweet"
    variants: bool  # "three taglines"
    variant_count: int | None
    each: Part | None  # what a bare "each" stands for, where a check can address it
    fields: Fields
    separator: str  # between variants or parts
    separated_in: Sentence | None  # where the separator is named


def read_task(sentences: Sequence[Sentence]) -> Task:
    """The facts about a brief that no single sentence holds."""
    request = next(filter(_REQUEST.within, sentences), None)
    subjects = frozenset(_subjects(request) if request else ()) or frozenset(
        _lone_subject(sentences)
    )
    separated_in = next(filter(_separator, sentences), None)
    separator = _separator(separated_in) if separated_in else ""
    variants = next((found for each in sentences for found in _variants(each)), None)
    fields = read_fields(sentences, subjects)
    if variants is None:
        each = _counted_unit(sentences)
    elif separator:
        each = Part(unit="part", separator=separator)
    else:
        on_bare_lines = variants[1] and not (
            fields.limited or any(map(_ANNOTATED.within, sentences))
        )
        each = Part(unit="line") if on_bare_lines else None
    return Task(
        request=request or next(iter(sentences), None),
        subjects=subjects,
        several_texts=any(_asks_for_another(sentence, subjects) for sentence in sentences),
        variants=variants is not None,
        variant_count=variants[0] if variants else None,
        each=each,
        fields=fields,
        separator=separator,
        separated_in=separated_in,
    )


def _subjects(request: Sentence) -> Iterator[str]:
    if _SUMMARIZE.within(request):
        yield from ("summary", "摘要", "总结")
    verb = _REQUEST.within(request)
    text = verb and _TEXT.within(request, verb.end())
    if text and not _ATTACHED.before(request, text.start()):
        yield text["noun"]


def _lone_subject(sentences: Sequence[Sentence]) -> set[str]:
    """A brief with no verb, such as "Blog intro, 100 words", is about the one text it names."""
    nouns = {text["noun"] for sentence in sentences for text in _TEXT.all_in(sentence)}
    if len(nouns) > 1 and not any(map(_SIZES_A_NAME.within, sentences)):
        nouns.discard("name")  # "leave out her name" asks for no second text
    opens_with_it = sentences and _TEXT.within(sentences[0], 0, 30)
    is_a_heading = opens_with_it and not re.search("should|must|不|应|须", sentences[0].text)
    return nouns if len(nouns) == 1 and is_a_heading and " the " not in sentences[0].text else set()


def _asks_for_another(sentence: Sentence, subjects: frozenset[str]) -> bool:
    pair = _TWO_TEXTS.within(sentence)
    if pair and pair["first"] in subjects and not ONE_LINER.after(sentence, pair.start("second")):
        return True
    for another in _ANOTHER_TEXT.all_in(sentence):
        if another["noun"] in subjects or ONE_LINER.after(sentence, another.start("noun")):
            continue
        # In "a report with a chart and a summary" the summary is no second text.
        coordinated = _REQUEST.within(sentence, 0, another.start()) and not (
            _ATTACHED.before(sentence, another.start())
            and PIECE.after(sentence, another.start("noun"))
        )
        if another["verb"] or coordinated:
            return True
    return False


def _variants(sentence: Sentence) -> Iterator[tuple[int | None, bool]]:
    """For each set of variants asked for: how many, if that is said, and whether of one line."""
    for number in (*NUMBER.all_in(sentence), *_SOME.all_in(sentence)):
        low, high = numbers_in(number) if number.groups() else (2, 9)
        named = _VARIANTS.after(sentence, number.end())
        if named and 1 < high <= _MOST_VARIANTS and _ASKED_FOR.before(sentence, number.start()):
            yield low if low == high else None, bool(ONE_LINER.within(sentence, *named.span()))


def _counted_unit(sentences: Sequence[Sentence]) -> Part | None:
    """The unit that a brief asks for several of, if there is just one such."""
    units = [
        unit_named(sentence, counted.start("unit"))
        for sentence in sentences
        for number in NUMBER.all_in(sentence)
        if (counted := _COUNTED_UNIT.after(sentence, number.end())) and numbers_in(number)[0] > 1
    ]
    # In "3 paragraphs, each of 2 sentences" the second unit is what is counted in each.
    return Part(unit=units[0]) if units and set(units[1:]) <= {units[0], "sentence"} else None


def _separator(sentence: Sentence) -> str:
    row = _DIVIDED.within(sentence) and _ROW_OF_ASTERISKS.search(sentence.text)
    if row and not negatives(sentence, clause_around(sentence, *row.span())[0], row.start()):
        return row[0]
    if not _SEPARATES.within(sentence):
        return ""
    for rule in _RULE.finditer(sentence.text):
        typed = "".join(sentence.quotations(*rule.span())) if rule[0] == QUOTE else rule[0]
        if re.fullmatch(r"[^\w\s\\]{2,}|_{2,}", typed):
            return typed
    for number in NUMBER.all_in(sentence):
        count = numbers_in(number)[0]
        if 3 <= count <= 20 and (name := _SYMBOL_NAME.after(sentence, number.end())):
            return _SYMBOLS[name[1]] * count
    shown = _SHOWN_BELOW.match(sentence.brief, sentence.end)
    return shown[1] if shown else ""
