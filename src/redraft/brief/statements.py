"""The clauses of a brief that may be things for the text to say.

Some are only background, or advice to the writer. Code cannot tell which, so whoever holds a text
to one of them has to make sure of it first.
"""

import re
from collections.abc import Iterator, Sequence

from redraft.brief.grammar.sentence import Cue, Sentence
from redraft.brief.grammar.vocabulary import DELIVERABLE, NOT, REWORK, WRITE
from redraft.brief.instructions import own_sentences
from redraft.brief.unread import unread
from redraft.checks.check import Check
from redraft.fidelity.moments import moments
from redraft.text.negation import NEGATION
from redraft.text.spans import Span
from redraft.text.stems import stems

_SHORTEST_HALF = 3  # words
# A condition stays with the clause that it governs.
_CLAUSE = re.compile(r"(?:(?:if|when|unless) [^,;]+,|(?:如果?|若)[^,;]+,)?(?:[^,;。]|(?<=\d),\d)+")
_WORDS = re.compile(r"(?:[\s:]|(?:and|but|so|also|that) )*+(.*[^\s.!:])")
_ORDERS_A_TEXT = Cue(
    en=rf"(?:(?:please|help me|i|\w+ly) )*(?:{WRITE.en}|{REWORK.en}|explain|describe|answer)\b",
    zh=r"(?:请|[帮给为替][^,]{1,8}?)*(?:撰写|编写|起草|写|拟|介绍)",
)
_NAMES_A_TEXT = Cue(
    en=rf"\b(?:{DELIVERABLE.en}|notice|invite|invitation|apology|warning|update|reply|piece"
    r"|instructions|follow-up|reminder)\b",
    zh=DELIVERABLE.zh,
)
# In a request, what the text is to say follows one of these.
_TOPIC = Cue(
    en=r"\b(?:that|whose|saying|announcing|about(?! \d)|on|for(?= \w+ing\b)|looking for"
    r"|(?:ask|tell|remind|invit)\w* (?:\w+ ){1,3}?to) |: ",
    zh=":|关于",
)
_LEAD_UP = Cue(
    en=r"(?:please )?(?:(?:say|mention|add|note|stress|tell \w+)(?: that)? |about (?!\d)"
    r"|(?:ask|remind) (?:\w+ ){1,3}?to |(?!audience)[a-z ]{1,20}: )",
    zh="(?:要|请)?(?:提到|写明|说明|强调)",
)
# These speak of how to write, for whom, or of what to leave out.
_NO_POINT = Cue(
    en=r"\b(?:tone|audience|sounds?|style|voice|leave out|omit|(?:not|never|avoid|without|no) "
    r"(?:mention|say|writ|nam|includ|refer)\w*|your (?:entire )?(?:response|answer|reply))\b"
    r"|^(?:not \w+$|(?:make|keep) it\b)",
    zh=rf"语气|口吻|风格|(?:{NOT.zh}|不)[提写说]|^给.*看$",
)


def statements(brief: str, checks: Sequence[Check]) -> list[Span]:
    """In the brief's order, without its rules, its questions and the words that order a text."""
    quoted = (re.finditer(re.escape(check.quote), brief) for check in checks if check.quote)
    read = [Span(*match.span()) for matches in quoted for match in matches]
    rules = [*read, *(span for span in unread(brief, checks) if not moments(span.of(brief)))]
    return [
        half
        for number, sentence in enumerate(own_sentences(brief))
        if not sentence.text.endswith("?")
        for span in _stated(sentence, rules, opens_brief=number == 0)
        if _says_something(span.of(brief)) and not any(map(span.overlaps, rules))
        for half in _halves(brief, span)
    ]


def _stated(sentence: Sentence, rules: Sequence[Span], *, opens_brief: bool) -> Iterator[Span]:
    may_order, follows_a_rule = True, False
    for start, end in _clauses(sentence):
        whole = _in_brief(sentence, start, end)
        names_a_text = opens_brief and _NAMES_A_TEXT.within(sentence, start, end)
        if may_order and (names_a_text or _ORDERS_A_TEXT.after(sentence, start)):
            topic = _TOPIC.within(sentence, start, end)
            start = topic.end() if topic else start if moments(whole.of(sentence.brief)) else end
            may_order = False
        elif lead_up := _LEAD_UP.after(sentence, start):
            start = lead_up.end()
        elif follows_a_rule:  # it gives an example of the rule, or more of it
            continue
        follows_a_rule = not opens_brief and any(map(whole.overlaps, rules))
        may_order = may_order and opens_brief
        if start < end and not _NO_POINT.search(sentence.text[start:end], sentence):
            yield _in_brief(sentence, start, end)


def _clauses(sentence: Sentence) -> list[tuple[int, int]]:
    found = _CLAUSE.finditer(sentence.text, sentence.inherited)
    words = (_WORDS.match(sentence.text, *clause.span()) for clause in found)
    return [match.span(1) for match in words if match]


def _in_brief(sentence: Sentence, start: int, end: int) -> Span:
    return Span(sentence.origins[start][0], sentence.origins[end - 1][1])


def _says_something(clause: str) -> bool:
    """One word alone, such as "Proud", more often tells how to write."""
    return len(stems(clause)) > 1 or any(map(str.isdigit, clause))


def _halves(brief: str, clause: Span) -> tuple[Span, ...]:
    """A small model says yes to two statements where a draft makes only one."""
    words = clause.of(brief)
    first, joint, second = words.partition(": " if ": " in words else " and ")
    # A "no" in the first may reach into the second.
    if min(len(first.split()), len(second.split())) < _SHORTEST_HALF or NEGATION.search(first):
        return (clause,)
    middle = clause.start + len(first)
    return Span(clause.start, middle), Span(middle + len(joint), clause.end)
