"""Which part of the text a requirement is about.

"Each bullet under 12 words" is about a part that a check can address. "The abstract is 200 words"
is about one that it cannot: there each function here returns None, and no check is derived.
"""

from typing import NamedTuple

from redraft.brief.amounts import Amount
from redraft.brief.names import (
    ORDINAL,
    Name,
    name_after,
    name_before,
    name_described,
    names_in,
    ordinal,
)
from redraft.brief.sentence import Cue, Sentence
from redraft.brief.task import Task
from redraft.brief.vocabulary import PIECE, WHOLE, WRITE
from redraft.checks.check import Part

_TITLES = {"title", "headline", "标题"}
_BODIES = {"body", "正文"}
_OUTLINES = {"outline", "大纲"}
_LONG_BODY = 500
_BOOK_LENGTH = 9000  # beside an outline, this is the length of the work that it outlines

_ABSTRACT = Cue(en="abstract|summary", zh="摘要")
_NTH_ONE = Cue(
    en=rf"\bthe ({ORDINAL})(?:st|nd|rd|th)?(?: (?:one|section|part|of which)\b| ?$| (?=should"
    r"|must))"
)
_NEW_CLAUSE = Cue(en=r"\b(?:it|and|but)\b|;| \d\)", zh=r";|字数|篇幅|,(?!约?[\d不])|[,、].*,")
_TOTAL = Cue(
    en=r"\b(?:total|overall|altogether|combined|in all|entire|whole|complete)\b",
    zh="总(?!结)|共|合计|全文|全篇|整[体个篇]",
)
_TOTAL_BEFORE = Cue(en=rf"(?:{_TOTAL.en})[^,;]{{0,50}}", zh=rf"(?:{_TOTAL.zh})[^,;]{{0,12}}")
_TOTAL_AFTER = Cue(en=rf"(?: long)?,? (?:in )?{_TOTAL.en}")
# An outline's entry: "Background (200 words)", "Findings: 600 words".
_LABEL = Cue(en=r"[^:(]{1,80}(?: ?[:(]| [-—]) ?", zh=r"[^:(]{1,30}[:(]")
_PIECE_LABEL = Cue(
    en=rf"(?:\w+ ){{0,2}}(?:{PIECE.en})s? ?[:(]",
    zh=rf"[^:(,]{{0,4}}(?:{PIECE.zh})[^:(,]{{0,2}}[:(]",
)
_LABELS_THE_WHOLE = Cue(
    en=r"\b(?:it|short|concise\w*|brief\w*|length|long|words?|limits?|size|format|note|important"
    rf"|style|tone|structure|requirements?|constraints?|rules?|target|{WRITE.en}|{WHOLE.en})\b",
    zh="简|字数|篇幅|长度|要求|格式|注意|限制|写|结构",
)


class Scope(NamedTuple):
    part: Part | None = None  # None for the whole text
    name: Name | None = None  # the words that name the part
    each_variant: bool = False  # of each variant, though no check can tell them apart

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """A stretch, widened to take in the part's name."""
        name = self.name
        return (min(start, name.start), max(end, name.end)) if name else (start, end)


def scope_of(sentence: Sentence, start: int, end: int, task: Task) -> Scope | None:
    """The scope of a rule about wording or form."""
    name = name_after(sentence, end) or name_before(sentence, start)
    if name is None or _is_the_text(name, task):
        return Scope()
    if name.kind == "unit":
        return Scope(name.part, name) if name.picks_out else Scope()
    # What is asked of each variant also holds of them all together.
    is_another_text = name.kind == "text" and task.several_texts and not name.each
    return None if name.kind == "piece" or is_another_text else Scope()


def scope_of_contents(sentence: Sentence, amount: Amount, task: Task) -> Scope | None:
    """The scope of a count of things in the text: two hashtags a tweet are not two in all."""
    name = name_after(sentence, amount.end) or _last_each(sentence, amount)
    if name and name.each:
        return Scope(name.part, name) if name.part else None
    if task.several_texts or (task.variants and not _is_total(sentence, amount)):
        return None if amount.max else Scope()
    return scope_of(sentence, amount.start, amount.end, task)


def scope_of_size(sentence: Sentence, amount: Amount, task: Task) -> Scope | None:
    """The scope of a size, which unlike other rules is never true of both a part and the whole."""
    name = name_after(sentence, amount.end) or name_described(sentence, amount.end)
    if not (name and name.each):
        name = _last_each(sentence, amount) or name or _subject_of_size(sentence, amount, task)
    if name and name.part and (name.picks_out or _sizes_each(sentence, name, amount)):
        return Scope(name.part, name)
    if name and name.each:
        is_a_piece = name.end <= sentence.inherited and _is_an_outline_entry(sentence, amount, task)
        return None if is_a_piece else _each(name, task)
    if name and name.kind == "piece" and not _is_the_text(name, task):
        return _piece(sentence, name, amount, task)
    if _is_total(sentence, amount):
        return Scope()
    if task.several_texts or _is_an_outline_entry(sentence, amount, task):
        return None
    if task.variants and not (name and name.kind == "whole" and not name.plural):
        return Scope(task.each, each_variant=True)
    nouns = task.subjects | {each.noun for each in names_in(sentence, 0, amount.start)}
    sizes_the_book = nouns & _OUTLINES and (amount.min or 0) >= _BOOK_LENGTH
    return None if sizes_the_book else Scope()


def scope_of_edge(
    sentence: Sentence, verb: int, its_object: tuple[int, int] | None, task: Task
) -> Scope | None:
    """The scope of "start" or "end": their object ("start paragraph 2 with"), else subject."""
    names = names_in(sentence, *its_object) if its_object else []
    name = names[0] if names else name_before(sentence, verb)
    if name and name.part and (name.picks_out or name.plural):
        return Scope(name.part, name)
    if nth := _NTH_ONE.within(sentence, *(its_object or (max(0, verb - 30), verb))):
        # "The second one" is of whatever the brief counted.
        number = ordinal(nth[1])
        return Scope(task.each.but(number=number)) if task.each and not task.variants else None
    is_whole = name is not None and name.kind == "whole" and not name.each
    if (task.variants and not is_whole) or (name and name.each):
        addressable = (
            task.each and task.each.unit != "line" and (task.separator or not task.variants)
        )
        return Scope(task.each) if addressable and not (name and name.kind == "piece") else None
    is_piece = name and name.kind in ("piece", "unit") and not _is_the_text(name, task)
    return None if is_piece or task.several_texts else Scope()


def _piece(sentence: Sentence, name: Name, amount: Amount, task: Task) -> Scope | None:
    if task.variants or name.plural:
        return None
    if name.noun in _TITLES:
        return Scope(Part(unit="title"), name)
    # A long body is the whole text, but for a title that is too short to matter.
    is_long_body = name.noun in _BODIES and (amount.min or 0) >= _LONG_BODY
    return Scope() if is_long_body and not _ABSTRACT.within(sentence) else None


def _is_the_text(name: Name, task: Task) -> bool:
    return name.kind == "whole" or name.noun in task.subjects


def _is_total(sentence: Sentence, amount: Amount) -> bool:
    inside = _TOTAL.within(sentence, amount.start, amount.end)
    before = _TOTAL_BEFORE.before(sentence, amount.start)
    return bool(inside or before or _TOTAL_AFTER.after(sentence, amount.end))


def _last_each(sentence: Sentence, amount: Amount) -> Name | None:
    """The "each ..." that an amount falls under, even from several clauses away."""
    adjacent = name_before(sentence, amount.start, amount.number)
    if adjacent and adjacent.each:
        return adjacent
    earlier = [name for name in names_in(sentence, 0, amount.number) if name.governs]
    if not earlier or _is_total(sentence, amount):
        return None
    # Far from its rule, a bare "each" has a noun of its own: "each speaker gets 50 words".
    return earlier[-1]._replace(kind="piece") if earlier[-1].kind == "bare" else earlier[-1]


def _subject_of_size(sentence: Sentence, amount: Amount, task: Task) -> Name | None:
    """The name next to a size, or else the head of "a conclusion on the risks (100 words)"."""
    if adjacent := name_before(sentence, amount.start, amount.number):
        return adjacent
    names = names_in(sentence, 0, amount.start)
    if _is_total(sentence, amount) or any(name.noun in task.subjects for name in names):
        return None
    for name in reversed(names):
        if _NEW_CLAUSE.within(sentence, name.end, amount.start):
            return None
        if name.kind == "piece" or name.picks_out:
            is_one_of_a_list = sentence.text.endswith("、", 0, name.start)
            return None if is_one_of_a_list else name
    return None


def _sizes_each(sentence: Sentence, name: Name, amount: Amount) -> bool:
    """True of "bullets of ten words", but not of "three paragraphs in 200 words"."""
    in_all = sentence.text.startswith(" in ", name.end) or _is_total(sentence, amount)
    return name.plural and not in_all


def _each(name: Name, task: Task) -> Scope | None:
    if task.variants and (name.kind != "piece" or name.noun in task.subjects):
        return Scope(task.each, name, each_variant=True)
    is_bare = name.kind == "bare" and " " not in name.noun
    return Scope(task.each, name) if task.each and is_bare and not task.several_texts else None


def _is_an_outline_entry(sentence: Sentence, amount: Amount, task: Task) -> bool:
    if sentence is task.request:
        return False
    label = _LABEL.after(sentence, sentence.inherited)
    if label is None or label.end() > amount.number:
        return False
    named = {name.noun for name in names_in(sentence, *label.span())}
    if named & task.subjects and not task.variants:
        return False
    if _PIECE_LABEL.after(sentence, sentence.inherited):
        return True
    return label.end() >= amount.start and not _LABELS_THE_WHOLE.within(sentence, *label.span())
