"""Finds the name of the text, or of a part of it, that stands next to a requirement."""

import re
from typing import Literal, NamedTuple, get_args

from redraft.brief.sentence import Cue, Sentence, run_of
from redraft.brief.vocabulary import DELIVERABLE, PIECE, UNIT, VARIANT, WHOLE, unit_named
from redraft.checks.check import Part

Kind = Literal["unit", "piece", "whole", "text", "bare"]

_REACH = 120
_ORDINALS = {
    **dict.fromkeys(("first", "opening", "首", "开头"), 1),
    **dict.fromkeys(("last", "final", "closing", "concluding", "最后", "末", "结尾"), -1),
    **{word: n for n, word in enumerate(("second", "third", "fourth", "fifth", "sixth"), 2)},
    **{word: n for n, word in enumerate(("seventh", "eighth", "ninth", "tenth"), 7)},
    **{digit: n for n, digit in enumerate("一二三四五六七八九十", 1)},
}
_CARDINALS = {word: n for n, word in enumerate(("one", "two", "three", "four", "five", "six"), 1)}
ORDINAL = "|".join(word for word in _ORDINALS if word.isascii()) + r"|\d\d?(?=st|nd|rd|th)"
# "Your explanation" is all of the reply, though "the explanation" may be a piece of it.
_YOURS = r"(?:(?<=your )|(?<=entire )|(?<=whole ))(?:explanation|summary|question|rewrite)"
_NAME = Cue(
    en=r"\b(?:(?P<each>each|every|per|no|any)(?: of the)?(?: (?!and|or|in|of|per)[a-z]+)?? "
    rf"|(?P<ordinal>{ORDINAL})(?:st|nd|rd|th)? )?"
    rf"(?:(?P<piece>(?!{_YOURS})(?:{PIECE.en}))|(?P<unit>{UNIT.en})|(?P<whole>{WHOLE.en}|{_YOURS})"
    rf"|(?P<text>{DELIVERABLE.en}|{VARIANT.en}))(?P<plural>s)?\b"
    r"(?: (?:#|number )?(?P<number>[1-9]\d?|one|two|three|four|five|six)\b(?![ -]*(?:\d|to\b|word"
    r"|sent|char|line)))?"
    r"|\b(?P<bare>each|apiece|(?:every|per) (?!time\b)\w+)\b",
    zh=r"(?:(?P<each>[每各单])一?[个条]?"
    r"|第?(?P<ordinal>(?<=第)(?:[1-9]\d?|[一二三四五六七八九十])|首|开头|最后|末|结尾)一?个?)"
    rf"(?P<unit>{UNIT.zh})"
    r"|(?P<bare>每|各(?=\d))(?![天年月周日次])一?[个条篇封则首种份组]?"
    rf"(?:{DELIVERABLE.zh}|{VARIANT.zh})?"
    rf"|(?P<piece>{PIECE.zh})|(?P<whole>{WHOLE.zh})|(?P<text>{DELIVERABLE.zh})",
)
# What may stand between a name and what is asked of it.
_PREDICATE = Cue(
    en=r"[ :(,-]*"
    + run_of(
        "should|must|needs?|has|have|to|is|are|be|being|can|of|with|that|which|contains?|containing"
        "|includes?|uses?|only|just|kept|keep|stay|do|does|not|never|also|always|short|length|one"
        "|at|all|in|written|consists?|run|may|limited|and|them|a|exactly"
    ),
    zh=r"(?:[:(,的中里内都均应该需要须必得只仅请在为是写用有约]|字数|长度|篇幅|控制|保持|包含|使用"
    r"|部分|严格)*",
)
_PLACES = Cue(
    en=r"(?: long)?(?:,? (?=each\W*$|each[,;]|apiece|per )"
    r"| (?=each\b(?! (?:with|of|on|separated|under|no|at|\d|\w+(?:ing|ed)\b|one|should|must)))"
    r"|(?: anywhere)? (?:in|for|on|about|within|to|of|under|at the (?:end|start|beginning) of) "
    r"(?:the |your |its )?|(?P<per> ?/ ?))",
    zh="(?P<per>/)",
)
_DESCRIBES = Cue(
    en=r" (?:(?!(?:and|with|on|about|for|of|in|to|or|per|each|the|an?)\b)[a-z-]+ ){0,2}",
    zh=r"(?:的[^,;。\d]{0,2}?)?(?=" + PIECE.zh + ")",
)
_FRONTED = Cue(en=r"(?:^|, )(?:in|for) (?:the |your )?", zh="在")


class Name(NamedTuple):
    """A name such as "each bullet", "the subject line" or "your reply", or a bare "each"."""

    kind: Kind
    noun: str
    start: int
    end: int
    each: bool = False
    governs: bool = False  # "each line" rules the clauses after it; "no line" only its own
    plural: bool = False
    part: Part | None = None  # for a unit

    @property
    def picks_out(self) -> bool:
        """Whether it singles out parts, as "each line" and "paragraph 2" do."""
        return self.each or (self.part is not None and self.part.number is not None)


def ordinal(word: str) -> int | None:
    """The place that "second", "two" or "2" names; -1 is the last."""
    return _ORDINALS.get(word) or _CARDINALS.get(word) or int(word) or None


def names_in(sentence: Sentence, start: int, end: int) -> list[Name]:
    """The names in a stretch, of which only the end is searched if it is long."""
    matches = _NAME.all_in(sentence, max(start, end - _REACH), end)
    return [_name(sentence, match) for match in matches]


def name_before(sentence: Sentence, start: int, inside_to: int | None = None) -> Name | None:
    """The subject of what starts here. It may lie inside: "keep *the title* to 8 words"."""
    for name in names_in(sentence, 0, inside_to or start)[-1:]:
        predicate = _PREDICATE.after(sentence, name.end)
        # "Add a title, no emojis" is two rules; "in the title, no emojis" is one.
        separate = re.search(r",|\band\b", sentence.text[name.end : start])
        joined = not separate or name.governs or _FRONTED.before(sentence, name.start)
        if predicate and predicate.end() >= start and joined:
            return name
    return None


def name_after(sentence: Sentence, end: int) -> Name | None:
    """The place that follows a rule: "... in the first paragraph", "... per line"."""
    link = _PLACES.after(sentence, end)
    match = link and _NAME.after(sentence, link.end())
    if not link or not match:
        return None
    name = _name(sentence, match)
    if link["per"]:
        return name._replace(each=True)
    # In "200 words on questions of style" the noun is the topic.
    is_topic = link[0].endswith((" on ", " about ", " of ", " for ", " to ")) or name.kind == "unit"
    return name if name.picks_out or not is_topic else None


def name_described(sentence: Sentence, end: int) -> Name | None:
    """The noun that a size is an attribute of: "a 150-word *abstract*"."""
    link = _DESCRIBES.after(sentence, end)
    if link is None:
        return None
    names = names_in(sentence, end, min(len(sentence.text), link.end() + 25))
    attributes = [name for name in names if name.start <= link.end() - (" " in link[0][1:])]
    return attributes[-1] if attributes and attributes[-1].kind in ("piece", "text") else None


def _name(sentence: Sentence, match: re.Match[str]) -> Name:
    groups = match.groupdict()
    kind: Kind = next(kind for kind in get_args(Kind) if groups[kind])
    each = bool(groups["each"] or groups["bare"])
    governs = each and groups["each"] not in ("no", "any")
    name = Name(kind, match[kind], *match.span(), each, governs, bool(groups.get("plural")))
    if kind != "unit":
        return name
    position = groups["ordinal"] or groups.get("number")
    number = ordinal(position) if position else None
    return name._replace(part=Part(unit=unit_named(sentence, match.start("unit")), number=number))
