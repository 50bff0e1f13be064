"""Kinds that either hold of a text or do not: how it starts and ends, its language, its format."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from redraft.checks.kinds.kind import (
    FAR,
    Property,
    Repair,
    Tally,
    UndecidedError,
)
from redraft.checks.paragraphs import ends_sentence, line_end, space_after
from redraft.checks.phrases import LETTER, find_phrases, folded, in_the_case_of, letters_of
from redraft.fidelity.facts import letters
from redraft.messages import Message
from redraft.messages.catalogue import catalogue
from redraft.requirements import Finding, Verdict
from redraft.text.document import Document
from redraft.text.json_values import read_json
from redraft.text.language import is_written_in, language_name
from redraft.text.places import excerpt
from redraft.text.spans import Span, inside

if TYPE_CHECKING:
    from jsonschema import ValidationError

    from redraft.checks.check import Check

_QUOTATION_MARKS = {'"': '"', "“": "”", "„": "“", "「": "」", "«": "»", "＂": "＂"}
_WORD_GOES_ON = re.compile(f"{LETTER}{{2}}")
_LEAD_IN = re.compile(r"[^\n{\[]{1,120}[:：]\s*")


class Dictating(Property):
    """A property that the words in `of` give to a text."""

    takes = "some"
    is_wording = adds_up = True

    def dictated(self, check: Check) -> Sequence[str]:
        return check.of if check.min else ()


class Edge(Dictating):
    """How a text starts or ends."""

    repair_order = 1
    step: ClassVar[int]  # the direction in which to read from that edge

    def holds(self, check: Check, views: Sequence[str]) -> bool:
        """Whether a view has one of the phrases at the edge, with no word running on past it."""
        phrases = (folded(each, match_case=check.match_case) or each for each in check.of)
        return any(
            view.startswith(phrase[:: self.step]) and not _WORD_GOES_ON.match(view, len(phrase) - 1)
            for phrase in phrases
            for view in (view[:: self.step] for view in views)
        )

    def views(self, check: Check, document: Document, region: Span) -> list[str]:
        """The region as it is written, and last as it is read."""
        fold = partial(folded, match_case=check.match_case)
        written = region.of(document.text)
        return [written, fold(written), fold(region.of(document.visible))]

    def sentence(self, check: Check, document: Document) -> str:
        """The required words, if they can stand alone. "Once upon a time" needs a writer."""
        if check.within or check.max == 0 or len(check.of) > 1 or not document.sentences:
            return ""
        words = check.of[0].strip()
        is_whole = self.stands_alone(words, document)
        return in_the_case_of(document, words, check.match_case) if is_whole else ""

    def stands_alone(self, words: str, document: Document) -> bool:
        is_fragment = words[0].islower() and not document.prose.islower()
        return ends_sentence(words) and not words.endswith("...") and not is_fragment

    def excludes(self, check: Check, other: Check) -> bool:
        if other.count != self.name or not (check.min and other.min):
            return False
        ours, theirs = ([letters_of(each)[:: self.step] for each in c.of] for c in (check, other))
        return not any(a.startswith(b) or b.startswith(a) for a in ours for b in theirs)

    def counts_all_of(self, limit: Check, demand: Check) -> bool:
        return demand.within == limit.within and super().counts_all_of(limit, demand)


class Start(Edge):
    name = "start"
    step = 1

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        views = self.views(check, document, region)
        holds = self.holds(check, [*views, views[-1].lstrip("\"'(<《「[ ")])
        one_word = all(len(phrase.split()) == 1 and phrase.isascii() for phrase in check.of)
        place = inside(document.words if one_word else document.sentences, region)[:1]
        opening = document.shown(place[0]) if place else region.of(document.text)
        return Tally(holds, place, Message("checks.start.seen", it=excerpt(opening)))

    def stands_alone(self, words: str, document: Document) -> bool:
        is_request = len(words.split()) >= 8 and words[-1] not in ",."
        return is_request or super().stands_alone(words, document)

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        if sentence := self.sentence(check, document):
            text, start, first = (
                document.text,
                _inside_quotes(document).start,
                document.sentences[0],
            )
            if letters(first.of(text)) == letters(sentence):
                yield Repair([(first, sentence)], self.say(check, "corrected"))
            elif letters(sentence) not in letters(text):
                edit = (Span(start, start), sentence + line_end(text) * 2)
                yield Repair([edit], self.say(check, "added"))

    def is_exempt(self, demand: Check, limit: Check) -> bool:
        return demand.of == (limit.after,)


class End(Edge):
    name = "end"
    step = -1

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        views = self.views(check, document, region)
        views += [views[-1].rstrip("\"')」 "), views[-1].rstrip("\"')」 .!?")]
        place = inside(document.sentences, region)[-1:]
        closing = document.shown(place[0]) if place else region.of(document.text)
        ending = closing if len(closing) < 60 else f"…{closing[-58:]}"
        return Tally(
            self.holds(check, views), place, Message("checks.end.seen", it=excerpt(ending))
        )

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        if not (sentence := self.sentence(check, document)):
            return
        text, end, last = document.text, _inside_quotes(document).end, document.sentences[-1]
        if letters(last.of(text)) == letters(sentence):
            yield Repair([(last, sentence)], self.say(check, "corrected"))
        elif letters(sentence) not in letters(text) and not _is_cut_off(document):
            gaps = [line_end(text) * 2]
            if (
                ends_sentence(last.of(text)) and last.end >= end
            ):  # this keeps the paragraphs' number
                gaps.append(space_after(last.of(text)))
            for gap in gaps:
                yield Repair([(Span(end, end), gap + sentence)], self.say(check, "added"))


def _inside_quotes(document: Document) -> Span:
    text = document.whole.of(document.text)
    is_wrapped = _QUOTATION_MARKS.get(text[0]) == text[-1] and text[0] not in text[1:-1]
    return Span(document.whole.start + is_wrapped, document.whole.end - is_wrapped)


def _is_cut_off(document: Document) -> bool:
    """Whether the text stops in the middle of a sentence, which a closing would only hide."""
    line = document.prose_lines[-1]
    shown = document.shown(line.content)
    is_signature = len(document.prose_lines) > 1 and len(shown) < 30
    return (
        line.kind == "text" and (shown[-1:].isalnum() or shown[-1:] in ",，") and not is_signature
    )


class Answer(Dictating):
    """Gives exactly one of `of` as its answer."""

    name = "answer"

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        options = tuple(option.rstrip(".。") or option for option in check.of)
        shown = document.shown(region)
        spans = find_phrases(options, shown, Span(0, len(shown)), match_case=check.match_case)
        given = {folded(span.of(shown)) for span in spans}
        # "Yes, and at no cost" answers once.
        leads = any(
            start == 0 and end < 8 and shown.startswith(tuple(",.!:，。！："), end)
            for start, end in spans[:1]
        )
        seen = self.say(check, "seen" if given else "seen_none", n=len(given))
        return Tally(len(given) == 1 or leads, seen=seen)

    def fixes_shape(self, check: Check) -> bool:
        return check.max is not None

    def wordings(self, check: Check) -> Sequence[str]:
        return [wording.rstrip(".。") for wording in super().wordings(check)]


class Quoted(Property):
    """Is wrapped in double quotation marks."""

    name = "quoted"
    repair_order = 6  # around all the rest

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        text = region.of(document.text)
        holds = len(text) > 1 and _QUOTATION_MARKS.get(text[0]) == text[-1]
        return Tally(holds, seen=self.say(check, "required" if holds else "seen_not"))

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        if check.within or check.max == 0:
            return
        (start, end), newline = document.whole, line_end(document.text)
        lines = [line for line in document.lines if line.kind != "blank"]
        first, last = lines[0], lines[-1]
        # On the same line, a mark would spoil a heading, a list marker, a fence or a tag.
        opens_with_prose = first.kind == "text" and not document.visible[start].isspace()
        opening = '"' if opens_with_prose else '"' + newline
        closing = '"' if last.span.end == last.content.end > last.content.start else newline + '"'
        edits = [(Span(start, start), opening), (Span(end, end), closing)]
        is_opened = document.text.rfind('"') == start
        yield Repair(edits[1:] if is_opened else edits, self.say(check, "repaired"))


class Language(Property):
    """Is in the language with an ISO 639-1 code."""

    name = "language"
    takes = "one"

    def problems(self, check: Check) -> Iterator[Message]:
        yield from super().problems(check)
        if not re.fullmatch("[a-z]{2}", check.of[0]):
            yield self.say(check, "unknown", value=repr(check.of[0]), what=self.say(check, "of"))

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        holds = is_written_in(region.of(document.prose), check.of[0])
        if holds is None:
            raise UndecidedError(self.say(check, "unclear"))
        return Tally(holds, seen=self.say(check, "seen" if holds else "seen_not"))

    def arguments(self, check: Check) -> dict[str, Any]:
        code = "".join(check.of[:1])
        if (named := f"checks.language.names.{code}") in catalogue("en", "checks"):
            return {"language": Message(named)}
        return {"language": Message("checks.language.other", name=language_name(code))}

    def excludes(self, check: Check, other: Check) -> bool:
        return other.count == self.name and bool(check.min and other.min) and check.of != other.of


class Json(Property):
    """Is JSON, and valid under `json_schema` if there is one."""

    name = "json"
    takes_schema = True
    repair_order = -1

    def problems(self, check: Check) -> Iterator[Message]:
        yield from super().problems(check)
        if check.json_schema is not None:
            from jsonschema import SchemaError
            from jsonschema.validators import validator_for

            try:
                validator_for(check.json_schema).check_schema(check.json_schema)
            except SchemaError as error:
                yield Message("checks.json.bad_schema", path=error.json_path, error=error.message)

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        try:
            value = read_json(region.of(document.text))
        except ValueError as error:
            return Tally(0, seen=Message("checks.json.broken", error=error.args[0]), distance=FAR)
        faults = _schema_faults(check.json_schema, value) if check.json_schema else []
        seen = self.say(check, "misfit" if faults else "required")
        return Tally(not faults, seen=seen, distance=len(faults), faults=faults)

    def variant(self, check: Check, chinese: bool) -> str:
        return "schema" if check.json_schema else ""

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Takes off a line that only introduces the value, which no JSON text could keep."""
        lead_in = _LEAD_IN.match(document.text, document.whole.start)
        if lead_in and not check.within:
            note = self.say(check, "repaired", removed=lead_in[0].strip())
            yield Repair([(Span(*lead_in.span()), "")], note)

    def fixes_shape(self, check: Check) -> bool:
        return True


def _schema_faults(schema: dict[str, Any], value: Any) -> list[Finding]:
    from jsonschema.validators import validator_for
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # Without a registry of its own, jsonschema would fetch a remote $ref.
    validator = validator_for(schema)(schema, registry=Registry())
    try:
        errors = list(validator.iter_errors(value))
    except Unresolvable as error:
        raise UndecidedError(Message("checks.json.outside_ref", ref=error.ref)) from None
    except RecursionError:
        raise UndecidedError(Message("checks.json.schema_too_deep")) from None
    return [
        Finding(
            requirement="",
            message=Message("checks.json.fault", path=error.json_path, error=error.message[:200]),
            fix=Message("checks.json.fix", path=error.json_path, rule=_rule(error)),
        )
        for error in errors
    ]


def _rule(error: ValidationError) -> str:
    """The part of the schema that is broken, which jsonschema's own message leaves out."""
    return json.dumps({error.validator: error.validator_value}, ensure_ascii=False)[1:-1][:200]
