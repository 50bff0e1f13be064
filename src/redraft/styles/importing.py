"""From a guide, and what a model made of it, to rules.

A wrong check fails good writing, while a question is only put to a Critic. So whatever is in doubt
is a question. Every statement of the guide ends up in a rule, in the instruction or in the list of
what was not expressed.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from redraft.calls.reading import texts
from redraft.checks.check import Check
from redraft.checks.run import run_checks
from redraft.evaluators.rules import check_from
from redraft.messages import Language, Message, Text, Worded
from redraft.styles.guide import Guide, Statement
from redraft.styles.guide_reading import Reply, items
from redraft.styles.house_file import HouseFile
from redraft.styles.rule import Rule, preferring, question_of
from redraft.styles.scope import could_hold_for_all, has_exceptions, is_surely_general
from redraft.styles.statements import cue, is_term, sure_checks
from redraft.styles.term_lists import listed_checks
from redraft.text.places import locate
from redraft.text.spans import Span

MOST_QUESTIONS = 40  # every review asks them all
_LONGEST_QUESTION = 500  # characters of the guide
_LONGEST_INSTRUCTION = 600
_VOICE = cue("voice tone sound personality", "语气 文风 口吻 基调")
_ORDERS = cue(
    "should must never always avoid use write keep do_not don['’]t no prefer",
    "应 须 不 勿 禁 避免 使用 请 统一",
)
_NOT_OF_A_TEXT = cue(
    """this_(?:style_)?(?:guide|document) approv(?:e|ed|al) reviewed sign(?:ed)?-off_(?:by|from)
    contact ask_(?:the|your|an?) last_updated before_publishing""",
    "本(?:规范|指南|手册|文档) 审批 审核 联系 修订",
)


class Unexpressed(Worded):
    quote: str
    reason: Text

    @property
    def description(self) -> str:
        return Message("style.import.left", quote=self.quote, reason=self.reason)


class Imported(Worded):
    """What a guide gave that the recipe did not have."""

    rules: tuple[Rule, ...]
    instruction: str
    unexpressed: tuple[Unexpressed, ...]
    language: Language  # the guide's
    model: str | None = None  # that read it
    warnings: tuple[Text, ...] = ()


def import_into(file: HouseFile, guide: Guide, replies: Mapping[Span, Reply]) -> Imported:
    """`replies` are a model's, by the part of the guide. Any other part is read by code alone."""
    return _Import(file, guide, replies).done()


class _Import:
    def __init__(self, file: HouseFile, guide: Guide, replies: Mapping[Span, Reply]) -> None:
        self.file, self.guide, self.replies = file, guide, replies
        self.rules: list[Rule] = []
        self.unexpressed: list[Unexpressed] = []
        self.settled: set[Statement] = set()
        self.refused: set[Statement] = set()  # a check was read from these, and was not accepted
        self.instruction: list[str] = []
        self.voice: list[Statement] = []
        self.questions = 0
        self.sure = sure = {each: _sure_checks(each) for each in guide.statements}
        self.good = [check.prefer for checks in sure.values() for check in checks if check.prefer]
        for part, reply in replies.items():
            shown = texts(reply.get("good_examples"))
            self.good += (each for each in shown if each in part.of(guide.text))

    def done(self) -> Imported:
        for statement, checks in self.sure.items():
            if checks:
                self._add_checks(checks, [statement])
        for part, reply in self.replies.items():
            self._take_checks(part, reply)
            self._take_words(part, reply)
        self._take_the_rest()
        instruction = (" " if self.guide.language == "en" else "").join(self.instruction)
        if instruction:
            self.file.add_instruction(instruction, self._evidence(self.voice), self.guide.language)
        left = (each.description for each in self.unexpressed)
        self.file.add_remarks(Message("style.import.unexpressed"), left, self.guide.language)
        return Imported(
            rules=tuple(self.rules),
            instruction=instruction,
            unexpressed=tuple(self.unexpressed),
            language=self.guide.language,
        )

    def _take_checks(self, part: Span, reply: Reply) -> None:
        for key in ("glossary", "checks"):
            for item in items(reply, key):
                if not (source := self._quoted(part, item.get("quote"))):
                    continue
                quoted = Span(source[0].span.start, source[-1].span.end).of(self.guide.text)
                checks = _terms_in(item, quoted) if key == "glossary" else _check_in(item, quoted)
                if checks and not any(has_exceptions(s, c) for s in source for c in checks):
                    self._add_checks(checks, source)
                else:
                    self.refused |= {each for each in source if not self.sure[each]}

    def _take_words(self, part: Span, reply: Reply) -> None:
        for item in items(reply, "questions"):
            source, question = self._quoted(part, item.get("quotes")), _text(item.get("question"))
            if source and question:
                self._add_question(question, source)
        for item in items(reply, "instruction"):
            if source := self._quoted(part, item.get("quotes")):
                self._instruct(_text(item.get("text")), source)
        for item in items(reply, "unexpressed"):
            if source := self._quoted(part, item.get("quote")):
                self._leave(source, _text(item.get("reason")))

    def _take_the_rest(self) -> None:
        """What no check covers is asked in the guide's own words, a passage at a time."""
        rest = [s for s in self.guide.statements if s not in self.settled or s in self.refused]
        has_sections = any(each.headings for each in self.guide.statements)
        for source in _passages(rest):
            words, first = _words(source), source[0]
            is_refused = not self.refused.isdisjoint(source)
            is_preface = has_sections and not first.headings and not _ORDERS.search(words)
            if not is_refused and any(part.overlaps(first.span) for part in self.replies):
                self._leave(source, Message("style.import.passed_over"))
            elif (
                is_preface or _is_not_of_a_text(first) or not re.search(r"[.!?:。！？：]|^-", words)
            ):
                self._leave(source, Message("style.import.no_rule"))
            else:
                if not self.replies and _VOICE.search(" ".join(first.headings)):
                    self._instruct(words, source)
                self._add_question(
                    question_of("follows", self.guide.language, _placed(source)), source
                )

    def _quoted(self, part: Span, quotes: object) -> list[Statement]:
        """The statements that have these words. A rule is judged by all of its sentence."""
        found = (locate(part.of(self.guide.text), quote) for quote in texts(quotes))
        spans = (Span(part.start + at.start, part.start + at.end) for at in found if at)
        return list(dict.fromkeys(each for at in spans for each in self.guide.touched_by(at)))

    def _add_checks(self, checks: tuple[Check, ...], source: list[Statement]) -> None:
        rule = Rule(checks=checks, evidence=self._evidence(source), language=self.guide.language)
        new = self.file.lacking(rule)
        if new and (conflict := self.file.conflict(new)):
            self._leave(source, conflict)
        elif new and any(self._fails_an_example(check) for check in new.checks):
            self.refused.update(source)
        else:
            self._add(rule, source)

    def _fails_an_example(self, check: Check) -> bool:
        likely = (
            example
            for example in self.good
            if check.count != "phrase" or any(t.lower() in example.lower() for t in check.of)
        )
        return any(run_checks([check], example)[0].met is False for example in likely)

    def _add_question(self, question: str, source: list[Statement]) -> None:
        self.refused.difference_update(source)
        self.questions += 1
        if self.questions > MOST_QUESTIONS:
            self._leave(source, Message("style.import.too_many", n=MOST_QUESTIONS))
            return
        is_verbatim = _words(source) in question
        evidence = () if is_verbatim else self._evidence(source)
        self._add(Rule(question=question, evidence=evidence, language=self.guide.language), source)

    def _add(self, rule: Rule, source: list[Statement]) -> None:
        self.settled.update(source)
        if added := self.file.add(rule):
            self.rules.append(added)

    def _instruct(self, words: str, source: list[Statement]) -> None:
        if words and sum(map(len, [*self.instruction, words])) <= _LONGEST_INSTRUCTION:
            self.instruction.append(words)
            self.voice += source if words != _words(source) else ()
            self.settled.update(source)

    def _leave(self, source: list[Statement], reason: str) -> None:
        self.settled.update(source)
        self.unexpressed.append(Unexpressed(quote=_words(source), reason=reason))

    def _evidence(self, source: list[Statement]) -> tuple[str, ...]:
        words = _words(source).removeprefix("- ")
        return (Message("style.evidence.guide", words=words),) if source else ()


def _sure_checks(statement: Statement) -> tuple[Check, ...]:
    checks = listed_checks(statement)
    # Under "Never:", an item means the opposite of what it says.
    if not (checks or statement.cells or _is_under_a_ban(statement)):
        checks = sure_checks(statement.words)
    is_sure = all(could_hold_for_all(c) and is_surely_general(statement, c) for c in checks)
    return checks if is_sure else ()


def _is_under_a_ban(statement: Statement) -> bool:
    above = statement.lead_in or "".join(statement.headings[-1:])
    return statement.is_item and bool(re.search("(?i)not|n['’]t|never|avoid|不|勿|禁|避免", above))


def _is_not_of_a_text(statement: Statement) -> bool:
    return bool(_NOT_OF_A_TEXT.search(statement.words))


def _terms_in(item: dict[str, Any], quoted: str) -> tuple[Check, ...]:
    avoided, preferred = texts(item.get("avoid")), _text(item.get("use"))
    terms = (*avoided, preferred)
    if preferred in avoided or not all(is_term(t) and locate(quoted, t) for t in terms):
        return ()
    return tuple(preferring(preferred, each) for each in avoided)


def _check_in(item: dict[str, Any], quoted: str) -> tuple[Check, ...]:
    check = check_from(item, quoted)
    if check is None or item.get("bounds", "exact") != "exact" or not could_hold_for_all(check):
        return ()
    return (check.but(quote="", by_model=False),)


def _passages(statements: Sequence[Statement]) -> Iterator[list[Statement]]:
    """Those of one paragraph, list or table, in pieces that are short enough to ask about."""
    for _, group in groupby(statements, lambda each: (each.passage, _is_not_of_a_text(each))):
        piece: list[Statement] = []
        for statement in group:
            if piece and len(_words([*piece, statement])) > _LONGEST_QUESTION:
                yield piece
                piece = []
            piece.append(statement)
        yield piece


def _words(source: Sequence[Statement]) -> str:
    marked = ((s.is_item and not s.earlier) or bool(s.cells) for s in source)
    pieces = (("- " if mark else "") + s.words for s, mark in zip(source, marked, strict=True))
    return re.sub(r"(?<=[。！？]) (?!- )", "", " ".join(pieces))


def _placed(source: Sequence[Statement]) -> str:
    """The words with all that says what they are about: their headings, label and lead-in."""
    first = source[0]
    titles = (
        re.sub(r"^(?:[\d.]+|[一二三四五六七八九十]+、)\s*", "", each) for each in first.headings
    )
    heading = f"[{' > '.join(titles)}]" if first.headings else ""
    label = next((each for each in first.earlier[:1] if re.search("[:：]", each[:40])), "")
    return " ".join(filter(None, (heading, first.lead_in, label, _words(source))))


def _text(value: object) -> str:
    return " ".join(texts(value))
