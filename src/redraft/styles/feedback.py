"""Rules from what people have said about drafts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.brief import read_brief
from redraft.messages import Message
from redraft.styles.rule import Rule, language_of, question_of
from redraft.styles.statements import is_qualified, sure_checks, with_full_terms
from redraft.text.document import parsed
from redraft.text.places import excerpt
from redraft.text.stems import stems

_TIMES = 2  # pieces of work in which something must be said before it is a habit
_ALIKE = 0.6  # the share of their stems that two wordings of one remark have in common
_SHOWN = 3
# These ask for a change and do not say which: "Make it warmer, please" is "Warmer".
_ASKING = stems("make please bit little more much keep could just text draft 请再 一点 一些 一下")


class Feedback(NamedTuple):
    text: str
    run_id: str
    work: str  # the same for runs on one text, in which a remark that is repeated counts once


def rule_from(feedback: str) -> Rule:
    """The checks that it states and, where it says more than they do, a question."""
    read = list(_readings(feedback))
    language = language_of(feedback)
    rest = " ".join(sentence for sentence, rule in read if rule.question)
    return Rule(
        checks=tuple(check for _, rule in read for check in rule.checks),
        question=question_of("heeds", language, rest) if rest else "",
        evidence=(Message("style.evidence.feedback", words=feedback),),
        language=language,
    )


def recurring(feedback: Sequence[Feedback]) -> list[Rule]:
    """A rule for each thing that was asked of several texts."""
    rules: dict[str, Rule] = {}
    said: dict[str, dict[str, Feedback]] = defaultdict(dict)
    topics: list[tuple[set[str], str]] = []
    for each in feedback:
        for sentence, rule in _readings(each.text):
            found = {c.id: rule.but(checks=(c,), question="") for c in rule.checks}
            if not found and (topic := stems(sentence) - _ASKING):
                key = next((key for known, key in topics if _are_alike(topic, known)), None)
                if key is None:
                    topics.append((topic, key := sentence))
                found = {key: rule}
            for key, one in found.items():
                rules.setdefault(key, one)
                said[key].setdefault(each.work, each)
    return [
        rules[key].but(evidence=_evidence(list(where.values())))
        for key, where in said.items()
        if len(where) >= _TIMES
    ]


def _readings(feedback: str) -> Iterator[tuple[str, Rule]]:
    language = language_of(feedback)
    for sentence in [span.of(feedback) for span in parsed(feedback).sentences] or [feedback]:
        if checks := sure_checks(sentence):
            yield sentence, Rule(checks=checks, language=language)
            continue
        read = () if is_qualified(sentence) else read_brief(sentence)
        rest = sentence
        for check in read:
            rest = rest.replace(check.quote, " ")
        says_more = not read or stems(rest) - _ASKING
        question = question_of("heeds", language, sentence) if says_more else ""
        checks = tuple(with_full_terms(check, sentence) for check in read)
        yield sentence, Rule(checks=checks, question=question, language=language)


def _are_alike(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= _ALIKE * len(one | other)


def _evidence(feedback: list[Feedback]) -> tuple[str, ...]:
    examples = (
        Message("style.evidence.said", where=each.run_id, words=excerpt(each.text, 120))
        for each in feedback[:_SHOWN]
    )
    return (Message("style.evidence.asked", n=len(feedback)), *examples)
