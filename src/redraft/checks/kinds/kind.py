"""What a kind of check is: one class for its fields, its measure, its messages and its repair.

Defining a subclass with a `name` makes `Check(count=name)` valid. It has to say what it counts, in
`find` or `measure`, and to have the message `checks.NAME.things`. All else has a default.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from redraft.errors import InputError
from redraft.messages import Message
from redraft.messages.catalogue import catalogue
from redraft.requirements import Finding, Verdict
from redraft.text.document import Document
from redraft.text.places import excerpt
from redraft.text.spans import Span

if TYPE_CHECKING:
    from redraft.checks.check import Check

Edit = tuple[Span, str]

KINDS: dict[str, Kind] = {}
REQUIRED, FORBIDDEN = {"min": 1}, {"max": 0}
FAR = 1000.0  # the distance of a text that has nothing to measure, beyond that of any near miss


def kind_of(check: Check) -> Kind:
    return KINDS[check.count]


@dataclass(frozen=True)
class Tally:
    """What was measured in one region of a text."""

    amount: float
    spans: Sequence[Span] = ()  # what was counted; for a property, the place that decides it
    seen: str = ""  # for a property: what is there
    distance: float | None = None  # for a property: how far it is from holding, if that is known
    faults: Sequence[Finding] = ()  # where the measure words its own findings

    @property
    def count(self) -> int:
        return round(self.amount)


class UndecidedError(Exception):
    """A measure could not tell. The message says why, and the check is left unverified."""


class Repair(NamedTuple):
    """Edits that a kind proposes, and a note that tells the user what they did."""

    edits: Sequence[Edit]
    note: str


class Kind:
    """A kind that counts things. One instance serves every check of the kind."""

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            if cls.name in KINDS and KINDS[cls.name].__module__ != cls.__module__:
                raise InputError(Message("checks.error.name_taken", name=repr(cls.name)))
            KINDS[cls.name] = cls()

    # Fields

    default_range: ClassVar[Mapping[str, int]] = {}  # where a check gives neither end
    takes: ClassVar[Literal["nothing", "any", "one", "some"]] = "nothing"  # values in `of`
    narrowed_by: ClassVar[tuple[str, ...]] = ()  # the only values that `of` may hold
    takes_schema: ClassVar[bool] = False
    takes_prefer: ClassVar[bool] = False

    def problems(self, check: Check) -> Iterator[Message]:
        """Why a check cannot mean what its author meant. Only the first is asked for."""
        of = check.of
        if self.takes in ("one", "some") and not of:
            yield Message("checks.error.needs_of", what=self.say(check, "of"))
        if "" in of or (self.is_wording and not all(map(str.strip, of))):
            yield Message("checks.error.empty_of")
        if self.takes == "one" and len(of) > 1:
            yield Message("checks.error.one_of", n=len(of))
        if self.narrowed_by:
            for value in sorted(set(of) - set(self.narrowed_by)):
                advice = suggestion(value, self.narrowed_by)
                yield Message("checks.error.narrowed", value=repr(value), advice=advice)
        elif of and self.takes == "nothing":
            yield Message("checks.error.no_of")
        if check.json_schema is not None and not self.takes_schema:
            yield Message("checks.error.no_schema")
        if check.prefer and not (self.takes_prefer and check.max == 0):
            yield Message("checks.error.prefer")

    def ensure_runnable(self, check: Check) -> None:
        """Raises InputError if this machine lacks something that measuring needs."""

    # Measuring

    has_time_limit: ClassVar[bool] = False  # measuring may have to be given up
    runs_user_code: ClassVar[bool] = False  # a server runs it only if its owner allowed it

    @property
    def is_slow(self) -> bool:
        """Whether measuring should stay off an event loop."""
        return self.has_time_limit or self.runs_user_code

    def find(self, check: Check, document: Document, region: Span) -> Sequence[Span]:
        """The things that are counted, in order."""
        raise NotImplementedError(f"{type(self).__name__} needs `find` or `measure`.")

    def measure(self, check: Check, document: Document, region: Span) -> Tally:
        spans = self.find(check, document, region)
        return Tally(len(spans), spans)

    # Messages. With `chinese`, the text that they speak of is in Chinese.

    is_local: ClassVar[bool] = False  # each thing beyond the limit is a fault of its own

    def variant(self, check: Check, chinese: bool) -> str:
        """The name of a table of messages, within the kind's, that suits this check better."""
        return check.of[0] if self.narrowed_by and check.of else ""

    def say(self, check: Check, key: str, chinese: bool = False, /, **arguments: Any) -> Message:
        """The variant's message with that key, or else the kind's, or else the usual one."""
        tables = (f"{self.name}.{self.variant(check, chinese)}", self.name)
        codes = (f"checks.{table}.{key}" for table in tables)
        known = catalogue("en", "checks")
        code = next((code for code in codes if code in known), f"checks.usual.{key}")
        return Message(code, **self.arguments(check), **arguments)

    def arguments(self, check: Check) -> dict[str, Any]:
        """What any of the kind's messages may name."""
        return {} if self.takes == "nothing" else {"of": [f"“{value}”" for value in check.of]}

    def things(self, check: Check, n: int, chinese: bool = False) -> Message:
        return self.say(check, "things", chinese, n=n)

    def statement(self, check: Check) -> Message | None:
        """The check as a verb phrase, where that reads better than an amount."""
        return None

    def amount(self, check: Check, chinese: bool) -> Message:
        """What is wanted, such as "at most 150 words"."""
        things = self.things(check, check.max or (check.min or 0), chinese)
        if check.max == 0:
            return self.say(check, "none", chinese, things=things)
        return Message("checks.amount", limits=limits(check), things=things)

    def evidence(self, check: Check, tally: Tally, part: str, chinese: bool) -> str:
        """What was measured in a named part, or in the whole: "212 words, at most 150"."""
        n, things = tally.count, self.things(check, tally.count, chinese)
        if check.max == 0 and not n:
            said = self.say(check, "none", chinese, things=things)
        elif check.max == 0:
            said = Message("checks.evidence.forbidden", n=n, things=things)
        else:
            form = "range" if check.min and check.max is not None else "limit"
            said = Message(f"checks.evidence.{form}", n=n, things=things, limits=limits(check))
        return Message("checks.part_has", part=part, said=said) if part else said

    def findings(
        self, check: Check, tally: Tally, text: str, part: Span | None, evidence: str, chinese: bool
    ) -> Iterator[Finding]:
        """The faults of a part that misses the range, or of the whole text."""
        if not (self.is_local and check.max is not None and tally.count > check.max):
            fix = self.fix_for_amount(check, tally.count, chinese)
            yield finding(Message("checks.line", said=evidence), fix, text, part)
            return
        # The first uses are the allowed ones. Letters are counted singly but shown by the word.
        for span in tally.spans[min(check.max, len(tally.spans) - 1) :]:
            it = excerpt(span.of(text))
            message = (
                Message("checks.uses_too_often", it=it, evidence=evidence)
                if check.max
                else Message("checks.uses", it=it)
            )
            yield finding(message, self.fix_for_place(check, span.of(text)), text, span)

    def fix_for_place(self, check: Check, quote: str) -> Message:
        return self.say(check, "remove", it=excerpt(quote))

    def fix_for_amount(self, check: Check, count: int, chinese: bool) -> Message:
        """What to do about a text in which `count` were found."""
        is_short = count < (check.min or 0)
        wanted = (check.min if is_short else check.max) or 0
        n = abs(wanted - count)
        key, things = "too_few" if is_short else "too_many", self.things(check, n, chinese)
        return self.say(check, key, chinese, n=n, wanted=wanted, things=things)

    # Repairs: only those that cannot change meaning, or that are exactly what was asked for.

    repair_order: ClassVar[int] = 0  # a kind with a lower number is repaired earlier

    def repairs(self, check: Check, verdict: Verdict, document: Document) -> Iterator[Repair]:
        """Ways to mend a failed check, the best first."""
        yield from ()

    def joint_repairs(
        self, failed: Sequence[tuple[Check, Verdict]], document: Document
    ) -> Iterator[Repair]:
        """Ways to mend several checks at once, which saves running every check for each."""
        yield from ()

    # What planning asks

    is_size: ClassVar[bool] = False  # too many of these calls for a shorter text

    def fixes_shape(self, check: Check) -> bool:
        """Whether a new paragraph or a joined section would break the check."""
        return False

    def dictated(self, check: Check) -> Sequence[str]:
        """Words that have to stand in the text as they are."""
        return ()

    # What the search for contradictions asks. A default never finds one that is not certain.

    is_wording: ClassVar[bool] = False  # it counts uses of the words in `of`
    adds_up: ClassVar[bool] = False  # what is counted in a part is counted in the whole text too
    implies: ClassVar[tuple[str, ...]] = ()  # kinds that count at least as many in any text

    def excludes(self, check: Check, other: Check) -> bool:
        """Whether two checks of the same part rule each other out, apart from their ranges."""
        return False

    def counts_all_of(self, limit: Check, demand: Check) -> bool:
        """Whether `limit` counts each thing that another check of this kind does."""
        is_stricter = (limit.match_case and not demand.match_case) or (
            demand.inflected and not limit.inflected
        )
        if is_stricter or limit.prefer or demand.json_schema != limit.json_schema:
            return False
        if self.is_wording and not limit.match_case:
            return set(map(str.casefold, demand.of)) <= set(map(str.casefold, limit.of))
        return demand.of == limit.of or (bool(self.narrowed_by) and not limit.of)

    def wordings(self, check: Check) -> Sequence[str]:
        """The phrases of which a text that meets the check's minimum has to hold one."""
        return check.of if self.is_wording and not check.inflected else ()

    def is_exempt(self, demand: Check, limit: Check) -> bool:
        """Whether what is demanded lies in the opening that `limit` does not count."""
        return False

    def may_count_in(self, limit: Check, demand: Check, wording: str) -> bool:
        """Whether what `limit` counts in a demanded phrase stays counted in any text with it."""
        return False


class Property(Kind):
    """A kind that counts 1 where something holds, and 0 where it does not."""

    default_range = REQUIRED

    def problems(self, check: Check) -> Iterator[Message]:
        if (check.min or 0) > 1:
            yield Message("checks.error.property")
        yield from super().problems(check)

    def statement(self, check: Check) -> Message:
        return self.say(check, "forbidden" if check.max == 0 else "required")

    def evidence(self, check: Check, tally: Tally, part: str, chinese: bool) -> str:
        if check.allows(tally.count):
            return ""
        seen = tally.seen or self.say(check, "required" if tally.count else "forbidden")
        return Message("checks.part_does", part=part, said=seen) if part else seen

    def findings(
        self, check: Check, tally: Tally, text: str, part: Span | None, evidence: str, chinese: bool
    ) -> Iterator[Finding]:
        place = tally.spans[0] if tally.spans else part
        return super().findings(check, tally, text, place, evidence, chinese)

    def fix_for_amount(self, check: Check, count: int, chinese: bool) -> Message:
        return self.say(check, "undo" if check.max == 0 else "do")


def finding(message: str, fix: str, text: str, span: Span | None) -> Finding:
    quote = span.of(text) if span else ""
    return Finding(requirement="", message=message, fix=fix, quote=quote, span=span)


def places(verdict: Verdict) -> list[Span]:
    return [finding.span for finding in verdict.findings if finding.span]


def limits(check: Check) -> Message:
    """The range, such as "at most 150"."""
    if check.max is None:
        return Message("checks.limits.at_least", min=check.min)
    if check.min == check.max:
        return Message("checks.limits.exactly", max=check.max)
    if check.min:
        return Message("checks.limits.between", min=check.min, max=check.max)
    return Message("checks.limits.at_most", max=check.max)


def suggestion(wrong: str, choices: Sequence[str]) -> Message:
    if nearest := get_close_matches(wrong.lower(), choices, n=1):
        return Message("checks.error.did_you_mean", nearest=repr(nearest[0]))
    return Message("checks.error.choose", choices=list(choices))
