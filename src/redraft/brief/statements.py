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
_CLAUSE = re.compile(r"(?:[^,;。]|(?<=\d),(?=\d| (?:19|20)\d\d\b))++")
_WORDS = re.compile(r"(?:[\s:]|(?:and|but|so|also|that) )*+(.*[^\s.!:])")
# Cut off from one of these, the rest of a statement would say something else.
_REVERSES = Cue(
    en=r"\b(?:(?:not|never) to|against|(?:deny|declin|refus|reject|oppos|disput)ing)\b",
    zh="否认|拒绝|反对|辟谣",
)
_GOVERNS_THE_NEXT = Cue(en=r"(?:^|\bthat )(?:if|when|unless) ", zh="如果|若|只有|只要|除非")
_QUALIFIES_THE_LAST = Cue(en=r"(?:unless|except|provided|as long as|only|if|when) ", zh="除")
_ENDS_A_LIST = Cue(en=r"\bn?or\b", zh="或")
_ORDERS_A_TEXT = Cue(
    en=rf"(?:(?:please|help me|i|\w+ly) )*(?:{WRITE.en}|{REWORK.en}|explain|describe|answer)\b",
    zh=r"(?:请|[帮给为替][^,]{1,8}?){0,3}(?:撰写|编写|起草|写|拟|介绍)",
)
_NAMES_A_TEXT = Cue(
    en=rf"\b(?:{DELIVERABLE.en}|notice|invite|invitation|apology|warning|update|reply|piece"
    r"|instructions|follow-up|reminder)\b",
    zh=DELIVERABLE.zh,
)
_TELLS = Cue(en=r"\b(?:is|are|was|were|has|have|had|will)\b", zh="[了是已]")
# In a request, what the text is to say follows one of these.
_TOPIC = Cue(
    en=r"\b(?:that|whose|(?:say|announc)ing(?: that)?|about(?! \d)|on|for(?= \w+ing\b)|looking for"
    r"|(?:ask|tell|remind|invit)\w* (?:\w+ ){1,3}?to) |: ",
    zh=":|关于|(?:告诉|告知|提醒)(?:大家|..们)",
)
_LOOSE_TOPIC = Cue(
    en=r"\b(?:tell|remind|inform)ing (?:(?:the|my|our|all) )?\w+ "
    r"|\b(?=\w{3,}ing (?:the|an?|our|their|my) )"
)
_LEAD_UP = Cue(
    en=r"(?:please )?(?:(?:say|mention|add|note|stress|tell \w+)(?: that)? |about (?!\d)"
    r"|(?:ask|remind) (?:\w+ ){1,3}?to |(?:(?:key|main) \w+|piece|task|topic|get across|include"
    r"|facts|details|points|message|note|background|context): )",
    zh="(?:要|请)?(?:提到|写明|说明|强调)",
)
_OF_MANNER = Cue(
    en=r"\b(?:tone|audience|(?:(?:it|not|should)(?: to)? |^)sounds?|(?:style|voice)(?=$|:| of)"
    r"|your (?:entire )?(?:response|answer|reply)|(?:following|this) format)\b"
    r"|^(?:i\.e\.|e\.g\.|not \w+$|(?:make|keep) it\b|(?:i|we) (?:need|want) (?:it|this)\b)",
    zh="语气|口吻|风格|^给.*看$",
)
_LEAVES_OUT = Cue(
    en=r"\b(?:(?:leave|keep) (?:\w+ ){0,4}?out(?! of)|omit|skip|confidential"
    r"|(?:not|never|avoid|without|no) (?:to |need to )?"
    r"(?:(?:mention|say|writ|includ|refer|tell|reveal|disclos|promis)\w*|bring up|name|naming))\b",
    zh=rf"(?:{NOT.zh}|不)(?:提(?![供前交高])|[写说]|透露|承诺)|保密",
)


def statements(brief: str, checks: Sequence[Check]) -> list[Span]:
    """In the brief's order, without its rules, its questions and the words that order a text."""
    quoted = (re.finditer(re.escape(check.quote), brief) for check in checks if check.quote)
    read = [Span(*match.span()) for matches in quoted for match in matches]
    rules = [*read, *(span for span in unread(brief, checks) if not moments(span.of(brief)))]
    return [
        half
        for number, sentence in enumerate(own_sentences(brief))
        if not (sentence.text.endswith("?") or _is_ruled_out(sentence))
        for span in _stated(sentence, rules, opens_brief=number == 0)
        if _says_something(span.of(brief)) and not any(map(span.overlaps, rules))
        for half in _halves(brief, span)
    ]


def _is_ruled_out(item: Sentence) -> bool:
    """Whether it is in a list that is headed by words such as "Do not mention"."""
    lead_in = item.text[: item.inherited]
    return bool(NEGATION.search(lead_in) or _LEAVES_OUT.search(lead_in, item))


def _stated(sentence: Sentence, rules: Sequence[Span], *, opens_brief: bool) -> Iterator[Span]:
    may_order, follows_a_rule = True, False
    for start, end in _clauses(sentence, rules):
        whole = _in_brief(sentence, start, end)
        if may_order and _orders_a_text(sentence, start, end, opens_brief=opens_brief):
            start, may_order = _topic(sentence, start, end), False
        elif lead_up := _LEAD_UP.after(sentence, start):
            start = lead_up.end()
        elif follows_a_rule:  # it gives an example of the rule, or more of it
            continue
        words = sentence.text[start:end]
        leaves_out = bool(_LEAVES_OUT.search(words, sentence))
        follows_a_rule = leaves_out or (not opens_brief and any(map(whole.overlaps, rules)))
        may_order = may_order and opens_brief
        if words and not (leaves_out or _OF_MANNER.search(words, sentence)):
            yield _in_brief(sentence, start, end)


def _orders_a_text(sentence: Sentence, start: int, end: int, *, opens_brief: bool) -> bool:
    """A brief may open with just the name of a text, but "The report is late" is no order."""
    topic = _TOPIC.within(sentence, start, end)
    tells = _TELLS.within(sentence, start, topic.start() if topic else end)
    only_names = opens_brief and not tells and _NAMES_A_TEXT.within(sentence, start, end)
    return bool(only_names or _ORDERS_A_TEXT.after(sentence, start))


def _topic(order: Sentence, start: int, end: int) -> int:
    """Where an order for a text starts to say what is to be in it."""
    topic = _TOPIC.within(order, start, end) or _LOOSE_TOPIC.within(order, start, end)
    if reverses := _REVERSES.within(order, start, topic.end() if topic else end):
        return reverses.start()
    if topic:
        return topic.end()
    return start if moments(order.typed(start, end)) else end


def _clauses(sentence: Sentence, rules: Sequence[Span]) -> list[tuple[int, int]]:
    """A condition stays with the clause that it governs, and a list with the "not" before it."""
    found = _CLAUSE.finditer(sentence.text, sentence.inherited)
    words = (_WORDS.match(sentence.text, *clause.span()) for clause in found)
    clauses: list[tuple[int, int]] = []
    governs, negated = False, None
    for start, end in (match.span(1) for match in words if match):
        own = sentence.text[start:end]
        is_a_rule = any(map(_in_brief(sentence, start, end).overlaps, rules))
        is_last = end >= len(sentence.text) - 1
        qualifies = is_last and _QUALIFIES_THE_LAST.after(sentence, start)
        has_and = sentence.text.endswith("and ", 0, start) and len(clauses) - 1 != negated
        if is_a_rule:
            first, negated = len(clauses), None
        elif negated is not None and (has_and or _ENDS_A_LIST.search(own, sentence)):
            first = negated
        else:
            first = len(clauses) - bool(clauses and (governs or qualifies))
        clauses[first:] = [(clauses[first][0] if clauses[first:] else start, end)]
        governs = bool(_GOVERNS_THE_NEXT.search(own, sentence))
        if NEGATION.search(own) and not is_a_rule:
            negated = first
    return clauses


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
