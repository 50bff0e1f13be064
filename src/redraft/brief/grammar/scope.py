"""Which part of the text a requirement is about, by the name that stands next to it.

"Each bullet under 12 words" and "subject under 50 characters" are about parts that a check can
address. "The intro is 200 words" is about one that it cannot, and "entries must be 500 words" is
about something else. There the scope is None, and no check is derived.
"""

import re
from typing import Literal, NamedTuple, get_args

from redraft.brief.grammar.amounts import Amount
from redraft.brief.grammar.clauses import strangers
from redraft.brief.grammar.fields import field_beside, is_apart
from redraft.brief.grammar.sentence import Cue, Sentence
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.vocabulary import (
    DELIVERABLE,
    PIECE,
    PREDICATE,
    REWORK,
    TOTAL,
    UNIT,
    VARIANT,
    WHOLE,
    WRITE,
    unit_named,
)
from redraft.checks.check import Counted, Part
from redraft.text.field_names import is_one_line

Kind = Literal["unit", "piece", "whole", "text", "bare", "field"]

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
    r"|\b(?P<bare>each|apiece|none(?= (?:of them )?(?:over|longer|more|above))|(?:every"
    r"|per) (?!time\b)\w+)\b",
    zh=r"(?:(?P<each>[每各单])一?[个条]?"
    r"|第?(?P<ordinal>(?<=第)(?:[1-9]\d?|[一二三四五六七八九十])|首|开头|最后|末|结尾)一?个?)"
    rf"(?P<unit>{UNIT.zh})"
    r"|(?P<bare>每|各(?=\d))(?![天年月周日次])一?[个条篇封则首种份组]?"
    rf"(?:{DELIVERABLE.zh}|{VARIANT.zh})?"
    rf"|(?P<piece>{PIECE.zh})|(?P<whole>{WHOLE.zh})|(?P<text>{DELIVERABLE.zh})",
)
_PLACES = Cue(
    en=r"(?: long)?(?:,? (?=each\W*$|each[,;]|apiece|per )"
    r"| (?=each\b(?! (?:with|of|on|separated|under|no|at|\d|\w+(?:ing|ed)\b|one|should|must)))"
    r"|(?: anywhere)? (?:in|for|on|about|within|to|of|under|at the (?:end|start|beginning) of) "
    r"(?:the |your |its )?|(?P<per> ?/ ?| a (?=sentence|paragraph|line|bullet)))",
    zh="(?P<per>/)",
)
_DESCRIBES = Cue(
    en=r" (?:(?!(?:and|with|on|about|for|of|in|to|or|per|each|the|an?)\b)[a-z-]+ ){0,2}",
    zh=r"(?:的[^,;。\d]{0,2}?)?(?=" + PIECE.zh + ")",
)
_HEADING = re.compile("(?:sub-?)?head(?:ing|er)")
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
        predicate = PREDICATE.after(sentence, name.end)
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
    if name.part and name.plural and " in " in link[0]:
        return name._replace(each=True)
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
    kind: Kind = next(kind for kind in get_args(Kind) if groups.get(kind))
    each = bool(groups["each"] or groups["bare"])
    governs = each and groups["each"] not in ("no", "any")
    name = Name(kind, match[kind], *match.span(), each, governs, bool(groups.get("plural")))
    if _HEADING.fullmatch(name.noun) and (each or name.plural):
        return name._replace(kind="unit", each=True, part=Part(unit="heading"))
    if kind != "unit":
        return name
    position = groups["ordinal"] or groups.get("number")
    number = ordinal(position) if position else None
    return name._replace(part=Part(unit=unit_named(sentence, match.start("unit")), number=number))


_OUTLINES = {"outline", "大纲"}
_LONGEST_LINE = 60  # in words; "title: catchy, 500 words" is not about the title
_BOOK_LENGTH = 9000  # beside an outline, this is the length of the work that it outlines

_NTH_ONE = Cue(
    en=rf"\bthe ({ORDINAL})(?:st|nd|rd|th)?(?: (?:one|section|part|of which)\b| ?$| (?=should"
    r"|must))"
)
_NEW_CLAUSE = Cue(en=r"\b(?:it|and|but)\b|;| \d\)", zh=r";|字数|篇幅|,(?!约?[\d不])|[,、].*,")
_TOTAL_BEFORE = Cue(en=rf"(?:{TOTAL.en})[^,;]{{0,50}}", zh=rf"(?:{TOTAL.zh})[^,;]{{0,12}}")
_TOTAL_AFTER = Cue(en=rf"(?: long)?,? (?:in )?{TOTAL.en}")
_LEAVES_OUT = Cue(
    en=r"[ ,(]*(?:not (?:counting|including)|excluding|excl\b\.?) (?!spaces|punctuation)"
    r"(?P<heading>(?:the )?subject(?: line)?(?! and| or))?",
    zh=r"[,(]*不(?:含|计入?|算|包[括含])(?:(?P<heading>标题(?![和及、]))|标题|称呼|落款|署名|标签|话题)",
)
# A size on either side of a plus is one piece's: "tagline (5 words) + pitch (50 words)".
_MORE_IS_JOINED = Cue(
    en=r"(?: [\w-]+){0,2}\)?,? (?:\+|plus|followed by|then(?= an? | \d| two| three))"
    r" (?!or minus|(?:[\w-]+ ){0,3}(?:hashtag|emoji|cta|link))"
    rf"|\) and (?:one|two|three|\d) (?:{UNIT.en})s? of ",
    zh=r"\)\+",
)
_IS_JOINED = Cue(
    en=r"\) (?:\+|plus) [^,;()]{1,30}\(|\) (?:\+|plus|and) ", zh=r"\)\+[^,;()]{1,12}\("
)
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
_SUBJECT = Cue(
    en=r"(?:^|[,;:(] ?|\b(?:and|but|that|saying) )(?P<words>(?:(?!and |but |that )[\w'-]+ ){1,5}?)"
    r"(?:must|should|can|may|will|is|are|needs?|has|have|accepts?|allows?|takes?|requires?)\b"
    rf"{PREDICATE.en}",
    zh=rf"(?<=[,;:。、和])(?P<words>[^\W\d]{{2,8}}?)(?:要求)?{PREDICATE.zh}",
)
_LIMITED = Cue(en=r"(?:keep|limit|restrict|cap|hold) (?P<words>(?:the|each|any|all) (?:[\w'-]+ )+)")
_MEANS_THE_TEXT = Cue(
    en=rf"\b(?:it|this|that|which|there|they|i|we|you|your|please|length|count|limit|number"
    rf"|{TOTAL.en}|{WHOLE.en}|{DELIVERABLE.en}|{VARIANT.en}|{UNIT.en}|list)\b",
    zh=rf"{TOTAL.zh}|{WHOLE.zh}|{DELIVERABLE.zh}|写|{REWORK.zh}|{UNIT.zh}"
    r"|字数|篇幅|长度|^要求|格式|大[概约致]|尽量|最好|建议$|限|[分列带缩简短]",
)


class Scope(NamedTuple):
    part: Part | None = None  # None for the whole text
    name: Name | None = None  # the words that name the part
    each_variant: bool = False  # of each variant, though no check can tell them apart

    def covering(self, sentence: Sentence, start: int, end: int) -> tuple[int, int]:
        """A stretch, widened to take in the part's name unless another rule may lie between."""
        name = self.name
        linking = name and PREDICATE.after(sentence, name.end)
        if not (name and linking) or linking.end() < start:
            return start, end
        first, last = min(start, name.start), max(end, name.end)
        is_open = sentence.text.count("(", first, last) > sentence.text.count(")", first, last)
        first -= sentence.text.endswith("[", 0, first)
        return first, last + (is_open and sentence.text.startswith(")", last))


def scope_of_field(
    sentence: Sentence, start: int, end: int, task: Task, number: int | None = None
) -> Scope | None:
    """The field that a rule stands next to, if any. A size gives the place of its `number`."""
    field = field_beside(sentence, task.fields.of(sentence), start, end, number)
    if field is None:
        return None
    # In "Subject: Q3 budget, no emojis" the label gives the subject, and opens no list of rules.
    if (
        number is None
        and field.name not in task.fields.limited
        and is_apart(sentence, field, start)
    ):
        return None
    part = task.fields.part(field)
    if task.variants and part.unit == "title":
        part = Part(unit="field", name=field.name)
    return Scope(part, Name("field", field.name, field.start, field.end, part=part))


def scope_of(sentence: Sentence, start: int, end: int, task: Task) -> Scope | None:
    """The scope of a rule about wording or form."""
    if field := scope_of_field(sentence, start, end, task):
        return field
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
    if field := scope_of_field(sentence, amount.start, amount.end, task):
        return field
    name = name_after(sentence, amount.end) or _last_each(sentence, amount)
    if name and name.each:
        return Scope(name.part, name) if name.part else None
    if task.several_texts or (task.variants and not _is_total(sentence, amount)):
        return None if amount.max else Scope()
    scope = scope_of(sentence, amount.start, amount.end, task)
    is_in_doubt = scope == Scope() and sentence.language == "en"
    return None if is_in_doubt and _is_of_something_else(sentence, amount, task) else scope


def scope_of_size(sentence: Sentence, amount: Amount, counted: Counted, task: Task) -> Scope | None:
    """The scope of a size, which unlike other rules is never true of both a part and the whole."""
    field = scope_of_field(sentence, amount.start, amount.end, task, amount.number)
    if field and _has_another_label(field, sentence, amount):
        return None
    if field and (counted == "characters" or not _is_too_long_for(field, sentence, amount)):
        return field
    name = name_after(sentence, amount.end) or name_described(sentence, amount.end)
    if not (name and name.each):
        name = _last_each(sentence, amount) or name or _subject_of_size(sentence, amount, task)
    if name and name.part and (name.picks_out or _sizes_each(sentence, name, amount)):
        return Scope(name.part, name)
    if name and name.each:
        is_a_piece = name.end <= sentence.inherited and _is_an_outline_entry(sentence, amount, task)
        return None if is_a_piece else _each(name, task)
    if name and name.kind == "piece" and not _is_the_text(name, task):
        return None
    return _scope_of_the_rest(sentence, amount, name, task)


def _scope_of_the_rest(
    sentence: Sentence, amount: Amount, name: Name | None, task: Task
) -> Scope | None:
    """A size that names no part is the whole text's, unless the brief asks for more besides."""
    if left_out := _LEAVES_OUT.after(sentence, amount.end):
        body = Part(unit="field", name="正文" if sentence.language == "zh" else "body")
        return Scope(body) if left_out["heading"] and not task.variants else None
    if _is_total(sentence, amount):
        return Scope()
    if _MORE_IS_JOINED.after(sentence, amount.end) or _IS_JOINED.before(sentence, amount.start):
        return None
    if task.several_texts or _is_an_outline_entry(sentence, amount, task):
        return None
    if _is_of_something_else(sentence, amount, task):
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
    last = its_object[1] if its_object else verb
    if field := scope_of_field(sentence, last, last, task):
        return field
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


def _has_another_label(field: Scope, sentence: Sentence, amount: Amount) -> bool:
    """In "body 200 words, boilerplate 1 sentence" the second size is not the body's."""
    comma = sentence.text.rfind(",", 0, amount.start)
    if not (field.name and field.name.end <= comma < amount.start - len(", ")):
        return False
    return strangers(sentence, comma, amount.start) > 0


def _is_too_long_for(field: Scope, sentence: Sentence, amount: Amount) -> bool:
    name = field.name
    if not (name and is_one_line(name.noun)):
        return False
    is_far = "," in sentence.text[name.end : amount.start]
    return (amount.min or amount.max or 0) > (_LONGEST_LINE // 2 if is_far else _LONGEST_LINE)


def _is_of_something_else(sentence: Sentence, amount: Amount, task: Task) -> bool:
    """Whether an amount has a subject of its own that is not known to be the text."""
    subject = _SUBJECT.before(sentence, amount.start) or _LIMITED.within(
        sentence, max(0, amount.start - 30), amount.number
    )
    if (
        not subject
        or "," in subject[0][1:]
        or _MEANS_THE_TEXT.within(sentence, *subject.span("words"))
    ):
        return False
    if not strangers(sentence, *subject.span("words")):
        return not task.variants and subject["words"].endswith("s ")
    # "Write a manifesto. The manifesto must be 300 words."
    noun, request = subject["words"].split()[-1], task.request
    asked = request.text[: subject.start() if request is sentence else None] if request else ""
    return noun not in asked


def _is_the_text(name: Name, task: Task) -> bool:
    return name.kind == "whole" or name.noun in task.subjects


def _is_total(sentence: Sentence, amount: Amount) -> bool:
    inside = TOTAL.within(sentence, amount.start, amount.end)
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
