"""Which part of the text a requirement is about.

"Each bullet under 12 words" is about a part that a check can address. "The abstract is 200 words"
is about one that it cannot, and so gives no check at all.
"""

import re
from typing import Literal, NamedTuple

from redraft.checks.algebra import Part
from redraft.checks.brief.sentence import Cue, Sentence, run_of
from redraft.checks.brief.task import Task
from redraft.checks.brief.vocabulary import DELIVERABLE, PIECE, VARIANT, WHOLE

_Unit = Literal["paragraph", "sentence", "line", "item"]
_UNITS: dict[_Unit, Cue] = {
    "paragraph": Cue(en="paragraph", zh="自然段|段落|段话?"),
    "sentence": Cue(en="sentence", zh="句子|句话?"),
    "line": Cue(en="line", zh="行"),
    "item": Cue(en="bullet(?:[ -]point)?|(?:list )?item|point", zh="要点|点|项"),
}
_ORDINALS = {
    **dict.fromkeys(("first", "opening", "首", "开头"), 1),
    **dict.fromkeys(("last", "final", "closing", "concluding", "最后", "末", "结尾"), -1),
    **{word: n for n, word in enumerate(("second", "third", "fourth", "fifth", "sixth"), 2)},
    **{digit: n for n, digit in enumerate("一二三四五六七八九十", 1)},
}
_UNIT = Cue(
    en="|".join(cue.en for cue in _UNITS.values()), zh="|".join(cue.zh for cue in _UNITS.values())
)
_EN_ORDINAL = "|".join(word for word in _ORDINALS if word.isascii())
_NAME = Cue(
    en=rf"\b(?:(?P<each>each|every|per|no|any)(?: of the)?(?: \w+)?? "
    rf"|(?P<ordinal>{_EN_ORDINAL}|\d\d?(?=st|nd|rd|th))(?:st|nd|rd|th)? )?"
    rf"(?:(?P<piece>{PIECE.en})|(?P<unit>{_UNIT.en})|(?P<whole>{WHOLE.en})|(?P<text>{DELIVERABLE.en}|{VARIANT.en}))"
    r"(?P<plural>s)?\b(?: #?(?P<number>\d\d?)\b(?![ -]*(?:\d|to\b|word|sent|char|line)))?|\b(?P<bare>each|every \w+|per \w+)\b",
    zh=rf"(?:(?P<each>[每各单])一?[个条]?|第?(?P<ordinal>(?<=第)(?:\d\d?|[一二三四五六七八九十])|首|开头|最后|末|结尾)一?个?)"
    rf"(?P<unit>{_UNIT.zh})|(?P<bare>[每各])一?[个条篇封则首种份组页章]?(?:{DELIVERABLE.zh}|{VARIANT.zh})?(?![天年月周日])"
    rf"|(?P<piece>{PIECE.zh})|(?P<whole>{WHOLE.zh})|(?P<text>{DELIVERABLE.zh})",
)
# What may stand between a part's name and what is asked of it.
_SUBJECT_GAP = Cue(
    en=r"[ :(,-]*"
    + run_of(
        "should|must|needs?|has|have|to|is|are|be|being|can|of|with|that|which|contains?|containing"
        "|includes?|uses?|only|just|kept|keep|stay|do|does|not|never|also|always|short|length|one"
        "|at|all|in|written|consists?|run|may|limited|and|them"
    ),
    zh=r"(?:[:(,的中里内]|字数|长度|篇幅|[都均应该需要须必得只仅请在为是写用有约]|控制|保持|包含|使用|部分|严格)*",
)
_TRAILING = Cue(
    en=r"(?: long)?(?:,? (?=each\b(?! (?:with|of which|on|separated|under|no|at|\d))|per )"
    r"|(?: anywhere)? (?:in|for|on|within|to|of|at the (?:end|start|beginning) of) (?:the |your |its |an? )?| ?/ ?)",
    zh=r"/",
)
_PLACED = Cue(en=r"(?:^|, )(?:in|for) (?:the |your )?", zh="在")
_APIECE = Cue(en=r"(?: long)? apiece")
_NEW_CLAUSE = Cue(
    en=r"\b(?:it|and|but|total|overall)\b|;", zh=r";|总|共|整体|整个|字数|篇幅|,(?!约?[\d不])"
)
_TOTAL = Cue(
    en=r"\b(?:total|overall|altogether|combined|in all|entire|whole)\b",
    zh="总|共|合计|全文|全篇|整[体个篇]",
)


class Scope(NamedTuple):
    part: Part | None = None  # None for the whole text
    start: int | None = None  # where the part is named, if it is
    end: int | None = None

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """A stretch, widened to take in the part's name."""
        if self.start is None or self.end is None:
            return start, end
        return min(start, self.start), max(end, self.end)


def scope_of(sentence: Sentence, start: int, end: int, task: Task) -> Scope | None:
    """The scope of a rule about wording or form; None where no check can address it."""
    name = _name_after(sentence, end) or _name_before(sentence, start)
    if name is None or _names_the_text(name, task):
        return Scope()
    if name["bare"] or (name["text"] and (name["each"] or not task.several_texts)):
        # What holds of each variant holds of them all together.
        return Scope()
    return _unit_scope(sentence, name) if name["unit"] else None


def scope_of_size(sentence: Sentence, start: int, end: int, task: Task) -> Scope | None:
    """The scope of a size, which unlike other rules is never true of both a part and the whole."""
    name = _name_after(sentence, end) or _name_before(sentence, start)
    name = name or _name_further_back(sentence, start, task)
    if _APIECE.after(sentence, end):
        return _each(sentence, start, task)
    if name and (name["bare"] or (name["each"] and not name["unit"])):
        each = _each(sentence, name.start(), task) if not name["piece"] or task.variants else None
        return each and Scope(each.part, *name.span())
    if name and name["unit"] and (scope := _unit_scope(sentence, name)):
        return scope
    if _TOTAL.within(sentence, max(0, start - 30), end + 12):
        return Scope()
    if name and not name["whole"] and not _names_the_text(name, task):
        if name["piece"] in ("title", "headline", "标题") and not task.variants:
            return Scope(Part(unit="title"), *name.span())
        if name["piece"]:
            return None
    if task.variants and not (name and name["whole"]):
        return _variant(task)
    return None if task.several_texts else Scope()


def _names_the_text(name: re.Match[str], task: Task) -> bool:
    return bool(name["whole"]) or (name["piece"] or name["text"]) in task.subjects


def _name_after(sentence: Sentence, end: int) -> re.Match[str] | None:
    link = _TRAILING.after(sentence, end)
    name = link and _NAME.after(sentence, link.end())
    # In "200 words on customer questions" or "in a paragraph" nothing narrows the rule.
    if not name or (name["unit"] and not _picks_out(name) and "/" not in link[0]):
        return None
    is_topic = link[0].endswith((" on ", " of ", " a ", " an ")) and not _picks_out(name)
    return None if is_topic else name


def _names_before(sentence: Sentence, start: int) -> list[re.Match[str]]:
    return list(_NAME.all_in(sentence, max(0, start - 120), start))


def _name_before(sentence: Sentence, start: int) -> re.Match[str] | None:
    for name in _names_before(sentence, start)[-1:]:
        gap = _SUBJECT_GAP.after(sentence, name.end())
        if not gap or gap.end() < start:
            return None
        # "Add a title, no emojis" is two rules; "in the title, no emojis" is one.
        separate = re.search(r",|\band\b", sentence.text[name.end() : start])
        if not separate or name["bare"] or _PLACED.before(sentence, name.start()):
            return name
    return None


def _name_further_back(sentence: Sentence, start: int, task: Task) -> re.Match[str] | None:
    """The subject of "a conclusion that sums up the risks (100 words)"."""
    names = _names_before(sentence, start)
    for name in reversed(names):
        if name["bare"] or name["each"]:
            return None if _TOTAL.within(sentence, name.end(), start + 30) else name
        if _NEW_CLAUSE.within(sentence, name.end(), start):
            return None
        if name["piece"] or (name["unit"] and _picks_out(name)):
            in_request = any(_names_the_text(other, task) for other in names)
            return None if in_request else name
    return None


def _picks_out(name: re.Match[str]) -> bool:
    return any(map(name.groupdict().get, ("each", "bare", "ordinal", "number")))


def _unit_scope(sentence: Sentence, name: re.Match[str]) -> Scope | None:
    groups = name.groupdict()
    if not _picks_out(name) and not groups.get("plural"):
        return (
            Scope()
            if sentence.text[name.start() - 1 : name.start()] != "/"
            else Scope(Part(unit=_unit_named(sentence, name)), *name.span())
        )
    if groups.get("plural") and not name["each"] and sentence.text.startswith(" in ", name.end()):
        return Scope()  # "three paragraphs in 200 words"
    position = name["ordinal"] or groups.get("number")
    number = _ORDINALS.get(position) or int(position) if position else None
    return Scope(Part(unit=_unit_named(sentence, name), number=number or None), *name.span())


def _unit_named(sentence: Sentence, name: re.Match[str]) -> _Unit:
    return next(unit for unit, cue in _UNITS.items() if cue.after(sentence, name.start("unit")))


_PLURAL_UNIT = Cue(
    en=rf"(?<!subject )\b(?P<unit>{_UNIT.en})s\b",
    zh=rf"[\d一二两三四五六七八九十][个条]?(?P<unit>{_UNIT.zh})",
)


def _each(sentence: Sentence, position: int, task: Task) -> Scope | None:
    """What a bare "each" stands for: the units just named, or else the variants."""
    units = list(_PLURAL_UNIT.all_in(sentence, max(0, position - 120), position))
    if task.variants:
        return _variant(task)
    if units and not task.several_texts:
        return Scope(Part(unit=_unit_named(sentence, units[-1])))
    return None


def _variant(task: Task) -> Scope | None:
    if task.separator:
        return Scope(Part(unit="part", separator=task.separator))
    return Scope(Part(unit="line")) if task.variants_are_lines else None


def scope_named_in(
    sentence: Sentence, span: tuple[int, int] | None, verb: int, task: Task
) -> Scope | None:
    """The scope of a verb's object ("start paragraph 2 with"), or else of its subject."""
    name = _NAME.within(sentence, *span) if span else _name_before(sentence, verb)
    if name and name["unit"] and _picks_out(name):
        return _unit_scope(sentence, name)
    if task.variants and not (name and name["whole"] and not name["each"]):
        return _variant(task) if task.separator else None
    if name and (name["bare"] or name["each"]):
        return _each(sentence, name.start(), task)
    is_piece = name and (name["piece"] or name["unit"]) and not _names_the_text(name, task)
    return None if is_piece or task.several_texts else Scope()
