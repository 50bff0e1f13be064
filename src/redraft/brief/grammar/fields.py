"""The named parts that a brief gives its text, and which of them a rule stands next to.

A name is a field if it is a usual one ("subject line", 正文), if the brief declares it ("columns:
Day, Theme"), or if it is one of several labels that each have a limit ("Name: 30 characters").
A usual name that is all the brief asks for, as in "write a headline", is the text and no field.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from redraft.brief.grammar.amounts import NUMBER, amount_at
from redraft.brief.grammar.binding import is_binding, is_negated, is_reported
from redraft.brief.grammar.sentence import HAN, QUOTE, Cue, Sentence
from redraft.brief.grammar.vocabulary import DELIVERABLE, PREDICATE, TOTAL, UNIT, WHOLE, WRITE
from redraft.checks.check import Part
from redraft.text.fields import field_name

_MOST_DECLARED = 20
_REACH = 120

# Those in the group `also_a_text` are as often all of a text, or an unlabelled piece of it.
_USUAL = Cue(
    en=r"\b(?<!job )(?<!whole )(?<!entire )(?:(?:meta|seo|link|og)[ -](?:title|description)"
    r"|subject(?: line)?|preview(?: text| line)?|pre-?header(?: text)?|body(?: text| copy)?"
    r"|(?:main|primary|alt) text|title(?![ -]case)|headline|sub-?(?:title|headline|head(?!s))"
    r"|slug|(?P<also_a_text>cta(?: button)?|button(?: text| label)?|(?:(?:short"
    r"|long) (?=description))?(?:description|summary|abstract|caption"
    r"|tagline|slogan|excerpt|teaser|message|text|copy|content)))(?P<plural>s)?\b",
    zh=r"(?<![小级])(?:[主副]|邮件|seo)?标题|邮件主题|主题(?:行|(?=[:(]?(?:不超|最多|控制|限|[≤<]|\d+个?字)))|预览"
    r"(?:文[字本])?|正文(?:内容)?"
    r"|(?P<also_a_text>按钮(?:文[案字])?|摘要|简介|描述|口号|广告语|卖点|内容|文案|标签)",
)
_DECLARES = Cue(
    en=r"\b(?:(?P<named>keys|fields|columns|labels|properties)(?:(?<!fields) are| called| named"
    r"| for)?"
    r"|json(?: object| array| format)?,? (?:with|containing)(?! (?:\w+ ){0,2}(?:keys|fields))"
    r"(?: an?| the)?|(?:sections|parts)(?=:))(?:: ?| \(| )",
    zh=r"(?P<named>字段|列名|表头|[两三四五六\d]列|栏目)(?:分别)?(?:包[含括]|[为是有])?[:(]?"
    r"|json(?:格式|对象)?(?:输出|返回)?,?(?:包[含括]|含有?):?",
)
_HAS_NAMED_PARTS = Cue(
    en=r"\b(?:json|yaml|table|csv|sheet|labels|sections|parts)\b", zh="json|表格|表头|列名|栏目"
)
_NO_LABEL_WORD = (
    r"and|or|but|with|in|of|as|only|each|every|no|not|is|are|be|it|should|must|max|min|under|at"
    r"|up|less|fewer|for|please|keep|use|just"
)
_LABEL = Cue(
    en=rf"{QUOTE}|(?!(?:{_NO_LABEL_WORD}|to|an?)\b)[a-z][\w'-]*+"
    rf"(?: (?!(?:{_NO_LABEL_WORD})\b)[a-z][\w'-]*+){{0,3}}",
    zh=rf"{QUOTE}|[a-z][a-z\d_-]*+|(?:(?![和与及每不最各]|[两三四五六][个列])[{HAN}]){{1,6}}",
)
_NEXT_LABEL = Cue(
    en=r"(?: ?\([^()]*\))?(?:(?P<last>,? (?:and|&) )(?:an? )?|, (?:an? )?| ?[|/+] ?)",
    zh=r"(?:\([^()]*\))?(?:(?P<last>[和与及])|[、|/]|,(?=[a-z□]))",
)
_LABEL_ENDS = Cue(
    en=r" ?[(),.;:|/+]| (?:and|&) |$", zh=r"[(),。;:、|/和与及]|$|[两三四五六\d][个列]"
)
_OPENS_A_CLAUSE = Cue(
    en=r"(?:^|[,;:(] ?|[+/|] | - |\b(?:and|but) )\[?(?:(?:keep|make|the|an?|each|every|all|your) )*"
    r"(?:(?:email|ad|post|page|episode|video|product) )?",
    zh=r"(?:^|[,;:(、])\[?(?:其中|每[个条])?",
)
_FREE_LABEL = Cue(
    en=rf"(?:^|(?<=[,;] ))\[?(?P<label>{_LABEL.en})(?= ?[:(\]]| - | (?:max|under|up to|≤|<))",
    zh=rf"(?:^|(?<=[,;]))\[?(?P<label>(?:(?![每不最约控限])[{HAN}]){{2,6}}+)(?=[:(\]\d≤]|不超|最多)",
)
# These speak of the whole text or of the brief, whatever follows them.
_NO_FIELD = Cue(
    en=rf"\b(?:{TOTAL.en}|{WHOLE.en}|{WRITE.en}|{UNIT.en}|length|long|short|brief|concise|size"
    r"|limit|count|word|character|format|style|tone|note|important|structure|requirement|rule"
    r"|constraint|target|hashtag|emoji|something|ideally|about|around)s?\b"
    rf"|\b(?:{DELIVERABLE.en})s?$(?<!name)(?<!bio)",
    zh=rf"{TOTAL.zh}|{WHOLE.zh}|{WRITE.zh}|{UNIT.zh}|{DELIVERABLE.zh}"
    r"|字数|篇幅|长度|^要求|格式|注意|限制|语气|风格|大[概约]|尽量|保持|[用带加分列]",
)
# Beside a question with a limit, "answer" is no longer a name for the whole reply.
_QUESTION_AND_ANSWER = Cue(
    en=r"\bquestions?\b[^,;]{0,12}\d[^,;]*[,;] answers?",
    zh=r"问题[^,;]{0,5}\d[^,;]*[,;](?:回答|答案)",
)
# Running prose has these with no label, so code cannot tell where they or its body end.
_UNLABELLED = Cue(
    en=r"\b(?:intro\w*|open\w+|conclusion|closing|ending|outro|hook|middle|section|part|chapter)\b",
    zh="开头|开[篇场]|引言|导语|前言|结尾|结[语论]|中间|主体|部分|章",
)
_SIZE = Cue(
    en=r"[ -]?(?:(?P<characters>characters?)|words?|sentences?|paragraphs?|lines?|bullets?|max)\b"
    r"|(?= ?[),./]"
    r"|$)",
    zh=r"个?(?:(?P<characters>字符)|字|词|句)|(?P<entries>条)|个(?=[,;。]|$)",
)
_FOLLOWS_ITS_RULE = Cue(
    en=r"(?: long)? (?:(?:in|for|on) (?:the |your |each |every |any )?|per )(?:email )?|/"
)
_IS_ITS_ATTRIBUTE = Cue(en=r" of |(?<!s) ", zh="的")
_ASIDE = re.compile(r"\([^()]*\)")
_BREAK = Cue(en=r"[,;|]| / | (?:and|but|then) ", zh="[,;、且并]")
_ENDS_ITS_REACH = Cue(
    en=rf"{TOTAL.en}|\b(?:it|then|(?:each|every|per|no|any) (?:{UNIT.en})|{DELIVERABLE.en})\b|[;)]",
    zh=rf"{TOTAL.zh}|字数|篇幅|每一?[个条]?(?:{UNIT.zh})|[;)]",
)
_GOES_ON_AS_A_SUBJECT = Cue(
    en=r" ?[:\]]| - | (?:should|must|needs?|has|is|are|in|under|max|at|no|\d)", zh="[^,、和与及]"
)
_EACH = Cue(en=r"\b(?:each|apiece|none|all)\b", zh="每|各|均")
_COORDINATED = Cue(en=r"(?:\band|\+|&|\bplus) (?:[\w-]+ ){0,2}", zh=r"[和与及、+][^,;。]{0,4}")
# After a title, these show that it is not all of the text.
_MORE_FOLLOWS = Cue(
    en=r"(?:\b(?:then|followed by|plus|and)|\+) (?:write |add )?(?:an? |about |\d|one |two |three )"
    rf"(?:[\w-]* ){{0,3}}?(?:{UNIT.en}|blurb|text|copy|body|intro|post|article)s?\b",
    zh=r"(?:再|然后|接着|外加|[和加配+])[写上]?[\d一两二三]+[段句]",
)
_SEVERAL = Cue(zh=r"(?:每|[2-9两三四五六七八九十]|\d\d)[个条组][^,;。]{0,4}")
_FORM_GOES_ON = re.compile(r"\s*\n[^\n:：】]{1,30}[:：】][^\n\d]{0,12}\d")
_SAME_SUBJECT = Cue(en=r"\band (?:must|should|can) ", zh="[且并][必须需应要]*")
_IS_LIMITED = Cue(en=r":? (?:under|max|at most|no more|up to|[<≤\d])")
_BODIES = ("body", "正文")
_TITLES = ("title", "headline", "标题")


class Field(NamedTuple):
    """One place where a sentence names a field."""

    name: str
    start: int
    end: int
    plural: bool = False
    also_a_text: bool = False


class Declared(NamedTuple):
    """A field in a list of keys, columns or labels."""

    sentence: Sentence
    field: Field
    is_named: bool  # as opposed to described: "the keys a and b", but not "JSON with a and b"


@dataclass(frozen=True)
class Fields:
    places: dict[int, list[Field]]  # by the start of the sentence
    declared: list[Declared]
    limited: frozenset[str]  # the names that have a size

    def of(self, sentence: Sentence) -> list[Field]:
        return self.places.get(sentence.start, [])

    def part(self, field: Field) -> Part:
        """A title on its own needs no label: it is the text's opening line."""
        is_alone = not (self.declared or self.limited - {field.name} or field.plural)
        is_title = field.name in _TITLES and is_alone
        return Part(unit="title") if is_title else Part(unit="field", name=field.name)


def read_fields(sentences: Sequence[Sentence], subjects: frozenset[str]) -> Fields:
    """The fields of a brief whose text is called by one of `subjects`."""
    has_named_parts = any(map(_HAS_NAMED_PARTS.within, sentences))
    declared = [each for s in sentences if has_named_parts for each in _declared(s)]
    declared = declared[:_MOST_DECLARED]
    named = [(s, _named_in(s, declared, opens_brief=s is sentences[0])) for s in sentences]
    limited = {f.name for s, fields in named for f in fields if _has_a_size(s, fields, f)}
    certain = {each.field.name for each in declared}
    has_pieces = any(_has_a_sized_piece(sentence) for sentence in sentences)
    joined = {f.name for s, fields in named if _are_coordinated(s, fields) for f in fields}

    def is_a_field(sentence: Sentence, field: Field) -> bool:
        if field.name in certain:
            return True
        if is_reported(sentence, field.start):
            return False
        if field.name in _BODIES:
            return not has_pieces
        has_company = bool(limited - {field.name})
        words = sentence.text[field.start : field.end].removesuffix("s")
        # "Subject under 50 characters" asks for no subject line, but limits an email's.
        if field.name == "subject" and _IS_LIMITED.after(sentence, field.end) and not field.start:
            return True
        if field.name in _TITLES and _MORE_FOLLOWS.within(sentence, field.end):
            return True
        if any(words.endswith(subject) for subject in subjects):
            return field.name in joined and (has_company or not field.also_a_text)
        if has_pieces and field.also_a_text:
            return False
        return not field.also_a_text or (has_company and field.name in limited)

    places = {s.start: [f for f in fields if is_a_field(s, f)] for s, fields in named}
    kept = {field.name for fields in places.values() for field in fields}
    return Fields(places, declared, frozenset(limited & kept))


def field_beside(
    sentence: Sentence, fields: Sequence[Field], start: int, end: int, number: int | None = None
) -> Field | None:
    """The field that the rule in a stretch is about. A size gives the place of its `number`."""
    links = [_FOLLOWS_ITS_RULE, *([] if number is None else [_IS_ITS_ATTRIBUTE])]
    ends = [link.end() for cue in links if (link := cue.after(sentence, end))]
    if following := next((field for field in fields if field.start in ends), None):
        return following
    field = next((f for f in reversed(fields) if f.end <= (number or start)), None)
    if field is None or start - field.end > _REACH:
        return None
    if field.end >= start:  # "keep the title to 8 words"
        return field
    between = _ASIDE.sub("", sentence.text[field.end : start])
    opening = _OPENS_A_CLAUSE.before(sentence, field.start)
    if _ENDS_ITS_REACH.search(between, sentence) or TOTAL.within(sentence, start, end + 9):
        return None
    if between.lstrip().startswith("(") or (between.startswith(("]", ":")) and opening):
        return field
    if not _BREAK.search(between, sentence):
        linking = PREDICATE.after(sentence, field.end)
        is_its_predicate = linking is not None and linking.end() >= start
        # "A post with a title in 100 words" is 100 words in all.
        if is_its_predicate and (opening or number is None or not between.endswith(" in ")):
            return field
    is_subject = opening and _GOES_ON_AS_A_SUBJECT.after(sentence, field.end)
    if number is None:
        return field if is_subject and _SAME_SUBJECT.before(sentence, start) else None
    is_of_each = field.plural and _EACH.within(sentence, field.end, end + len(", each"))
    return field if is_of_each or is_subject else None


def is_apart(sentence: Sentence, field: Field, start: int) -> bool:
    """Whether another clause lies between a field and a rule."""
    return _BREAK.search(_ASIDE.sub("", sentence.text[field.end : start]), sentence) is not None


def _named_in(sentence: Sentence, declared: Sequence[Declared], opens_brief: bool) -> list[Field]:
    """Of two names that overlap, the one that starts first or else the longer."""
    found = [*_mentioned(sentence, declared), *_usual(sentence)]
    # The opening words of a brief name the text, unless they start a form with a label a line.
    names_the_text = opens_brief and not _FORM_GOES_ON.match(sentence.brief, sentence.end)
    found += [each for each in _labelled(sentence) if each.start > 1 or not names_the_text]
    fields: list[Field] = []
    for field in sorted(found, key=lambda field: (field.start, -field.end)):
        if not fields or field.start >= fields[-1].end:
            fields.append(field)
    return fields


def _usual(sentence: Sentence) -> Iterator[Field]:
    for match in _USUAL.all_in(sentence):
        plural = match.groupdict().get("plural") or _SEVERAL.before(sentence, match.start())
        yield Field(field_name(match[0]), *match.span(), bool(plural), bool(match["also_a_text"]))


def _labelled(sentence: Sentence) -> Iterator[Field]:
    """Any short label straight before an upper limit. Bare sizes belong to an outline."""
    for match in _FREE_LABEL.all_in(sentence, sentence.inherited):
        start, end = match.span("label")
        is_usual = _ends_as_usual(sentence, start, end) or _QUESTION_AND_ANSWER.before(
            sentence, end
        )
        if _NO_FIELD.within(sentence, start, end) and not is_usual:
            continue
        number = NUMBER.within(sentence, end, end + 20)
        size = number and _SIZE.after(sentence, number.end())
        amount = number and size and amount_at(sentence, number, size.end())
        if not (size and amount) or amount.start > end + len(" - "):
            continue
        is_a_limit = amount.min is None or size.lastgroup
        if is_a_limit and not _UNLABELLED.within(sentence, start, end):
            yield Field(field_name(sentence.typed(start, end)), start, end, also_a_text=True)


def _ends_as_usual(sentence: Sentence, start: int, end: int) -> bool:
    """As "promo text" and "short version" do, though "text" alone may be all of it."""
    is_total = TOTAL.within(sentence, start, end)
    return not is_total and sentence.text.endswith((" text", " version"), start, end)


def _declared(sentence: Sentence) -> list[Declared]:
    cue = _DECLARES.within(sentence)
    if not cue or not is_binding(sentence, cue.start()) or is_negated(sentence, cue.start()):
        return []
    fields, at, is_last = [], cue.end(), False
    while (label := _LABEL.after(sentence, at)) and _LABEL_ENDS.after(sentence, label.end()):
        if label[0] != QUOTE and TOTAL.within(sentence, *label.span()):
            break
        fields.append(Field(field_name(sentence.typed(*label.span())), *label.span()))
        link = _NEXT_LABEL.after(sentence, label.end())
        if is_last or not link:
            break
        at, is_last = link.end(), bool(link["last"])
    is_a_list = len(fields) > 1 or "json" in cue[0]
    return [Declared(sentence, field, bool(cue["named"])) for field in fields if is_a_list]


def _mentioned(sentence: Sentence, declared: Sequence[Declared]) -> Iterator[Field]:
    for home, field, _ in declared:
        if home is sentence:
            yield field
        words = re.escape(field.name).replace("_", "[ _]")
        for match in re.finditer(rf"(?<![a-z]){words}(s?)(?![a-z])", sentence.text):
            yield Field(field.name, *match.span(), bool(match[1]))
    names = {each.field.name for each in declared}
    for match in re.finditer(QUOTE, sentence.text) if names else ():
        if (name := field_name(sentence.typed(*match.span()))) in names:
            yield Field(name, *match.span())


def _has_a_size(sentence: Sentence, fields: Sequence[Field], field: Field) -> bool:
    for number in NUMBER.all_in(sentence, max(0, field.start - 30), field.end + _REACH):
        size = _SIZE.after(sentence, number.end())
        amount = size and amount_at(sentence, number, size.end())
        if amount and field == field_beside(
            sentence, fields, amount.start, amount.end, amount.number
        ):
            return True
    return False


def _has_a_sized_piece(sentence: Sentence) -> bool:
    pieces = [Field("", *match.span()) for match in _UNLABELLED.all_in(sentence)]
    return any(_has_a_size(sentence, pieces, piece) for piece in pieces)


def _are_coordinated(sentence: Sentence, fields: Sequence[Field]) -> bool:
    """Whether it asks for them side by side, as in "a title and a description"."""
    others = (field for field in fields[1:] if field.name != fields[0].name)
    return any(
        _COORDINATED.before(sentence, field.start)
        or (fields[0].plural and field.plural)
        or (not fields[0].also_a_text and _OPENS_A_CLAUSE.before(sentence, field.start))
        for field in others
    )
