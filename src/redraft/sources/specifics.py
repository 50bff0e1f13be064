"""The specifics that a text adds to a brief which supplies the facts, for its user to confirm."""

import re
from collections.abc import Iterator

from redraft.fidelity.facts import Fact, Mentions, facts, letters
from redraft.fidelity.moments import absent_from, moments
from redraft.sources.amounts import Amount, amounts, follows_from
from redraft.sources.evidence import language_of
from redraft.sources.names import names, placed_names, weekdays
from redraft.text.document import Document, parsed
from redraft.text.spans import Span, covers, masked, merged
from redraft.text.stems import stems

# What is asked for is the writer's to invent, or to know.
_FREE = re.compile(
    r"\b(?:(?<!news )(?<!success )(?<!customer )(?<!user )story|stories|fiction(?:al)?|novel|tale"
    r"|poem|haiku|sonnet|limerick|song|lyrics|rap|joke|riddle|screenplay|imagine|imaginary|invent"
    r"|pretend|make up|made-up|essay|itinerary|tips|ideas|recipe for|history of|explain|research"
    r" paper)\b|^(?:what|why|how|who|which)\b|什么|如何|行程|小说|故事"
    r"|童话|寓言|诗|歌词|剧本|虚构|想象|编造|作文|论文|散文|攻略|科普|解释",
    re.IGNORECASE,
)
_ASK = re.compile(r"[^.:\n。：]{0,160}")
# Figures that say how to write, and not what.
_RULE = re.compile(
    r"(?:\d[\d,]* ?(?:[-–~～至到]|to|and|or) ?)?\d[\d,]*\+?[ -]?(?:[a-z]+ ){0,2}(?:word|char|"
    r"letter|sentence|paragraph|line|bullet|point|section|step|item|hashtag|emoji|headline|page|"
    r"version|option|variant|placeholder|time)[a-z]*|(?:than|least|most|max|under|grade|section|"
    r"paragraph) \d+(?=[.,;)]|$)|(?:\d+ ?[-–~～至到] ?)?\d+ ?[个多]?"
    r"(?:字|词|单词|句|段|条|行|点(?=建议|要求|理由)|部分|标题|次|版)",
    re.IGNORECASE,
)
_PHONE = re.compile(
    r"(?<![\d.,])(?:\+\d{1,3}[ -]?)?(?:\(\d{2,4}\) ?|\d{2,5}[ -])\d{3,4}[ -]?\d{3,4}\b"
)
_ORIGIN = re.compile(
    r"\b(?i:(?:hand-?)?(?:made|crafted|built|designed|manufactured|grown|sourced|imported) "
    r"(?:in|from) (?:the )?)(?P<place>[A-Z]\w+(?: [A-Z]\w+)*)"
    r"|(?P<maker>[\u4e00-\u9fff]国|日本|欧洲|澳洲|瑞士|意大利)(?:制造|原装|进口|原产)"
    r"|(?:产自|产地[：:为是]|原产于)(?P<land>[\u4e00-\u9fff]{2,3})"
)
# Capitalised in letters and notices, but nobody's name.
_COMMON = """
    team staff management office department committee board member parent guardian family resident
    editor council councillor teacher head director president support service care customer friend
    supporter donor school community volunteer manager officer coordinator chief executive subject
    date time location venue cost price contact name title sincerely faq rsvp ceo hr it id qr pdf
    tv diy q a wi fi internet cv engineering sales finance operations security marketing
    valued guest client colleague neighbour neighbor patient student tenant sir madam hiring
"""
_RESTATED = re.compile(
    r"(?:12|twelve)[ -]?(?:months?|个月)|24[ -]?(?:hours?|小时)"
)  # a year, a day
_AT_A_PLACE = re.compile(r"[在于自到往赴]\Z")
_BEFORE_A_PERSON = re.compile(r"(?:联系人?|负责人|主讲人?|讲师|我是|我叫|经理|主任)[：: ]?\Z")
_ENOUGH = 2
_FEW = 20  # a smaller count is usually of things to write: "five reasons"


def added(text: str, given: str) -> list[Span]:
    """In order. There are none if the brief asks for fiction, or leaves its topic open."""
    if not supplies_facts(given):
        return []
    document = parsed(text)
    prose, found = document.prose, facts(document, own_text=False)
    if not language_of(text):  # its capitals and its figures follow other rules
        found = [fact for fact in found if fact.kind == "link"]
    mentions = Mentions(given)
    days = {day for day, _ in weekdays(given)}
    phones = [Span(*match.span()) for match in _PHONE.finditer(prose)]
    spans = [span for span in phones if letters(span.of(text)) not in letters(given)]
    spans += (it.span for it in absent_from(moments(given), moments(prose)))
    spans += (span for day, span in weekdays(prose) if day not in days)
    spans += (fact.span for fact in found if fact.kind == "link" and fact not in mentions)
    spans += (
        Span(*match.span())
        for match in _ORIGIN.finditer(prose)
        if letters("".join(match.groups(""))) not in letters(given)
    )
    told = merged([*phones, *(it.span for it in moments(prose)), *(s for _, s in weekdays(prose))])
    rest = [fact for fact in found if not covers(told, fact.span.start) and fact not in mentions]
    return merged([*spans, *_figures(document, rest, given), *_names(prose, rest, given)])


def supplies_facts(brief: str) -> bool:
    """Whether a brief gives a date, a price or an address, or several lesser specifics."""
    ask = _ASK.match(brief.strip())
    if ask and _FREE.search(ask[0]):
        return False
    document = Document(_without_rules(brief))
    found = facts(document, own_text=True)
    numbers = merged(fact.span for fact in found if fact.kind == "number")
    stated = [
        it
        for span, it in _placed_amounts(document)
        if it.kind != "number" or any(map(span.overlaps, numbers))
    ]
    # Any topic may have years and names, so together they count once.
    has_topic = any(it.kind == "year" for it in stated) or any(
        " " in name for name in names(document.prose)
    )
    weight = sum(map(_weight, stated)) + _ENOUGH * any(fact.kind == "link" for fact in found)
    return weight + has_topic >= _ENOUGH


def _weight(amount: Amount) -> int:
    if amount.kind == "number" and not amount.units:
        return max(amount.numbers, default=0) > _FEW
    if amount.kind == "year":
        return 0
    is_length_of_time = amount.units & {"s", "min", "h", "day", "wk", "month", "yr"}
    return _ENOUGH if amount.kind != "number" or not is_length_of_time else 1


def _without_rules(brief: str) -> str:
    return masked(brief, (Span(*match.span()) for match in _RULE.finditer(brief)))


def _placed_amounts(document: Document) -> Iterator[tuple[Span, Amount]]:
    for start, end in document.sentences:
        for it in amounts(document.prose[start:end]):
            yield Span(start + it.span.start, start + it.span.end), it


def _figures(document: Document, new: list[Fact], brief: str) -> Iterator[Span]:
    """With their units. A rounded figure is no addition, and nor is a sum or a difference."""
    given = [it for _, it in _placed_amounts(Document(_without_rules(brief)))]
    starts = {fact.span.start for fact in new if fact.kind == "number"}
    for span, it in _placed_amounts(document):
        is_new = not starts.isdisjoint(range(*span))
        if (
            is_new
            and not _RESTATED.fullmatch(it.text)
            and not any(map(it.gives, given))
            and not follows_from(it, given)
        ):
            yield span


def _names(prose: str, new: list[Fact], brief: str) -> Iterator[Span]:
    """Each whole, as "Jane Hill" is."""
    known = stems(brief) | stems(_COMMON)
    words = [it.span for it in new if it.kind == "name" and not stems(it.text) <= known]
    starts = {span.start for span in words}
    yield from words
    for span in placed_names(prose):
        name, before = span.of(prose), prose[max(span.start - 6, 0) : span.start]
        if not starts.isdisjoint(range(*span)):
            yield span
        elif not name.isascii() and name not in brief:
            # The segmenter takes many plain words for names, so their setting has to agree.
            is_place = _AT_A_PLACE.search(before) or re.search("..[省市区县路街]$", name)
            yield from [span] if is_place or _BEFORE_A_PERSON.search(before) else []
