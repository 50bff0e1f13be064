"""Reads the conventions of a house style: title case, sentence case and a variety of spelling."""

from collections.abc import Iterator

from redraft.brief.grammar.binding import is_binding, is_negated
from redraft.brief.grammar.clauses import clause_around, negatives, strangers
from redraft.brief.grammar.scope import Name, Scope, scope_of, scope_of_field
from redraft.brief.grammar.sentence import Cue, Reading, Sentence
from redraft.brief.grammar.task import Task
from redraft.brief.grammar.vocabulary import ONE_LINER
from redraft.checks.check import Check, Part

_CASE = Cue(
    en=r"\b(?:(?P<title_case>title[ -]?cased?|capitalize (?:the first letter of )?(?:each|every"
    r"|all)"
    r"(?: the)? (?:major|main|important|principal) words?)"
    r"|(?P<sentence_case>sentence[ -]?cased?))\b"
)
_HEADINGS = Cue(en=r"\b(?:sub-?)?head(?:ing|er)s\b|\bsubheads\b|\bh[23]s\b")
_IN = Cue(en=r"\b(?:in|use|using) ")
_SPELLING = Cue(
    en=r"\b(?:(?P<british>british|uk|u\.k\.)|american|us|u\.s\.)[ -]"
    r"(?:english(?: spellings?)?|spellings?)\b|\ben[-_](?:(?P<british_code>gb|uk)|us)\b",
    zh=r"(?:(?P<british>英)|美)式(?:英[语文]|拼[写法])(?:拼写)?",
)
_IS_ASKED = Cue(
    en=r"(?:^|[,;:(] ?|\b(?:in|into|to|use|using|with|follow|keep|and|so) )",
    zh=r"^|[,;:(用成为按照]",
)
_IS_DISCUSSED = Cue(en=r" (?:is|was|vs|versus|or)\b")
_LINKS = Cue(en=r" (?:(?:for|in|on) (?:all |the )*)?")
_IS_A_NOUN = Cue(
    en=r" (?:courses?|class|lessons?|teacher|tutor|speakers?|is|are|and|vs|or)\b(?! no)"
)


def read_conventions(sentence: Sentence, task: Task) -> Iterator[Reading]:
    """The case and the spelling that a sentence asks for."""
    for match in _CASE.all_in(sentence):
        lead = _IN.before(sentence, match.start())
        start, end = (lead or match).start(), match.end()
        if _is_a_rule(sentence, start, end):
            for scope in _cased(sentence, start, end, task):
                check = Check(count=str(match.lastgroup), min=1, within=scope.part)
                yield sentence.reading(*scope.covering(sentence, start, end), check)
    for match in _SPELLING.all_in(sentence):
        start, end = match.span()
        is_asked = _IS_ASKED.before(sentence, start) and not _IS_A_NOUN.after(sentence, end)
        whole_or_part = scope_of(sentence, start, end, task)
        if is_asked and whole_or_part and _is_a_rule(sentence, start, end):
            variety = "british" if match.lastgroup else "american"
            check = Check(count="spelling", of=(variety,), min=1, within=whole_or_part.part)
            yield sentence.reading(start, end, check)


def _is_a_rule(sentence: Sentence, start: int, end: int) -> bool:
    first = clause_around(sentence, start, end)[0]
    is_refused = is_negated(sentence, start) or negatives(sentence, first, start)
    return is_binding(sentence, start) and not (is_refused or _IS_DISCUSSED.after(sentence, end))


def _cased(sentence: Sentence, start: int, end: int, task: Task) -> Iterator[Scope]:
    """Running prose is in neither case, so the rule needs a line that it can be about."""
    first, last = clause_around(sentence, start, end)
    if field := scope_of_field(sentence, start, end, task, start):
        yield field
    elif headings := _HEADINGS.within(sentence, first, last):
        link = _LINKS.after(sentence, end)
        is_beside = headings.end() <= start or (link and link.end() == headings.start())
        name = Name("unit", "heading", *headings.span()) if is_beside else None
        yield Scope(Part(unit="heading"), name)
    elif not task.fields.limited and strangers(sentence, end, last) <= 1:
        # The "letter" of "the first letter of every word" names no text.
        rest = sentence.text[:start] + sentence.text[end:]
        texts = {text for text in task.subjects if text in rest or text not in sentence.text}
        is_alone = not (texts or strangers(sentence, first, start))
        if is_alone or any(ONE_LINER.search(text, sentence) for text in texts):
            yield Scope()
