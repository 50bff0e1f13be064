"""Planning the next candidate: which remedy, and which parts of which draft it changes."""

from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from math import ceil
from typing import ClassVar

from redraft.checks.check import Check, Counted
from redraft.checks.kinds import kind_of
from redraft.loop import editing, edits, sizes, verdicts
from redraft.loop.plan import Piece, Plan, Remedy
from redraft.loop.state import Round, State
from redraft.messages import Message
from redraft.requirements import Finding, Requirement, Verdict
from redraft.text import structure
from redraft.text.counting import count_words
from redraft.text.fields import Field
from redraft.text.spans import Span

_MOST_EDITS = 100  # in one revision
_MOST_CUTS = 900
_MOST_SECTIONS = 200
_LONGEST_NEW_ATTEMPT = 250  # words; a longer text is too costly to throw away
_LONGEST_SNIPPET = 60  # words; such a text has no room for another paragraph
_WORDS_TO_WORK_ONE_IN = 6
_WORDS_OF_A_SENTENCE = 20


class Remedies:
    # Whether faults are mended where they lie: by repairs in code, by steering the model, and by
    # edits of spans or sections. Otherwise a model only ever writes the whole text.
    targeted: ClassVar[bool] = False

    def plan(self, state: State, stage: str) -> Plan:
        best = state.best_round
        if best is None:
            return _first(state)
        if stage == "summary":
            polish = Piece(ask="polish", span=Span(0, len(best.text)))
            wanted = () if best.plan.remedy == "person" else (polish,)
            return Plan(stage=stage, remedy="polish", base=state.best, pieces=wanted)
        if stage == "repair":
            return Plan(stage=stage, remedy="repair", base=state.best, may_drop=True)
        return self.revision(state, stage)

    def revision(self, state: State, stage: str) -> Plan:
        raise NotImplementedError

    def exhausted(self, state: State) -> bool:
        """Whether every remedy that fits has been tried on the best draft."""
        return False

    def sections_wanted(self, state: State) -> int:
        """More than one where the first draft is to be written from an outline."""
        return 1


class Rewrites(Remedies):
    """The latest draft is rewritten whole, or the best one after a person's feedback."""

    def revision(self, state: State, stage: str) -> Plan:
        latest = max(n for n, round_ in enumerate(state.rounds) if round_.checked)
        return _rewrite(state, stage, state.best if state.feedback_owed else latest)


class CheapestFirst(Remedies):
    """The best draft gets the cheapest remedy that fits and has not just failed."""

    targeted = True

    def revision(self, state: State, stage: str) -> Plan:
        if verdicts.passes(state):
            return editing.plan(state)
        return _untried(state) or _rewrite(state, stage, state.best)

    def exhausted(self, state: State) -> bool:
        return _untried(state) is None

    def sections_wanted(self, state: State) -> int:
        task = state.task
        low, _ = sizes.word_range(task.checks, task.brief)
        if (
            task.original is not None
            or _shape_is_fixed(task.checks)
            or low <= sizes.reply_words(task)
        ):
            return 1
        return min(_MOST_SECTIONS, ceil(2 * low / sizes.reply_words(task)))


def _untried(state: State) -> Plan | None:
    assert state.best is not None
    since = max(state.best + 1, state.heard_at)
    window = state.task.cast.window
    tried = Counter(r.plan.remedy for r in state.rounds[since:] if r.window == window)
    for plan in _fitting(state):
        if not tried[plan.remedy]:
            return plan
        tried[plan.remedy] -= 1
    return None


def _fitting(state: State) -> Iterator[Plan]:
    best = state.best_round
    assert best
    if state.feedback_owed or not verdicts.findings(state, best):
        return
    task = state.task
    may_start_afresh = not (task.own_text or task.feedback or state.heard_at)
    if may_start_afresh and _needs_new_attempt(state, best):
        yield from repeat(_fresh_draft(state, best), task.recipe.max_revisions)
        return
    local, mends_all = _local(state, best)
    # An edit is wasted on a text that has to be rewritten anyway.
    if local and mends_all:
        yield local
    yield _rewrite(state, "reviser", state.best)
    if local and not mends_all:
        yield local
    if may_start_afresh:
        yield _fresh_draft(state, best)


def _needs_new_attempt(state: State, best: Round) -> bool:
    """A small model pads or garbles a text to fit, and cannot mend junk or work a point in."""
    is_short = count_words(best.text) <= _LONGEST_NEW_ATTEMPT
    length, target = _length_fault(best), sizes.word_target(best.checks, best.text) or 0
    failing = {verdict.id for verdict in verdicts.failing(best)}
    lacks_point = any(
        v.met is False and v.id != verdicts.CLAIMS for v in verdicts.judged(state, best)
    )
    return state.task.cast.steered and bool(
        "junk" in failing
        or (length and target <= _LONGEST_NEW_ATTEMPT)
        or (is_short and (lacks_point or "given" in failing))
    )


def _fresh_draft(state: State, best: Round) -> Plan:
    plan = _from_scratch(state, "reviser", "fresh draft", verdicts.findings(state, best))
    if not state.task.cast.steered or state.outline:
        return plan
    (draft,), length = plan.pieces, _length_fault(best)
    others = [f for f in draft.findings if f.requirement_id not in (length and length.id, "junk")]
    last = state.current if state.current.checked else best
    aimed = next((piece.words for piece in last.plan.pieces if piece.ask == "draft"), None)
    words = aimed or draft.words
    if draft.words and words and _length_fault(last):
        # Part of the last miss is the model's habit, and part is chance.
        words += (draft.words - count_words(last.text)) * 2 // 3
        words = min(max(words, draft.words // 2), 2 * draft.words)
    return plan.but(pieces=(draft.but(findings=tuple(others), words=words),))


def _first(state: State) -> Plan:
    if state.task.original is not None:
        return Plan(stage="writer", remedy="original", given=state.task.original)
    return _from_scratch(state, "writer", "draft", ())


def _from_scratch(state: State, stage: str, remedy: Remedy, faults: tuple[Finding, ...]) -> Plan:
    checks = state.task.checks
    if state.outline:
        sections = (
            Piece(ask="section", lead="\n\n" if n else "") for n in range(len(state.outline))
        )
        return Plan(stage=stage, remedy=remedy, pieces=tuple(sections))
    words, characters = sizes.word_target(checks, state.task.brief), sizes.character_target(checks)
    least, most = sizes.word_range(checks, state.task.brief)
    if state.task.cast.steered and least and most and not characters:
        words = most  # a small model's draft can be trimmed, but not filled out
    draft = Piece(ask="draft", findings=faults, words=words, characters=characters)
    return Plan(stage=stage, remedy=remedy, pieces=(draft,))


def _rewrite(state: State, stage: str, base: int | None) -> Plan:
    assert base is not None
    draft, task = state.rounds[base], state.task
    if state.feedback_owed:
        heard = Finding(requirement=Message("loop.note.feedback"), message=task.feedback[-1])
        found: tuple[Finding, ...] = (heard,)
    else:
        found = verdicts.findings(state, draft)
    size = sizes.section_tokens(task)
    spans = structure.sections(draft.text, size) if size else []
    if len(spans) > 1:
        parts = _by_section(draft, spans, found)
    else:
        parts = [Piece(ask="rewrite", span=Span(0, len(draft.text)), findings=found)]
        if (characters := sizes.character_target(draft.checks)) and _length_fault(draft):
            words = sizes.word_target(draft.checks, draft.text)
            parts = [parts[0].but(words=words, characters=characters)]
    may_drop = state.feedback_owed or _too_much(draft)
    return Plan(stage=stage, remedy="rewrite", base=base, pieces=tuple(parts), may_drop=may_drop)


def _by_section(draft: Round, spans: list[Span], found: tuple[Finding, ...]) -> list[Piece]:
    """Each section gets its own findings, those about the whole, and its share of the words."""
    length = _length_fault(draft)
    scale = length and (sizes.word_target(draft.checks, draft.text) or 0) / max(1, length.count)
    others = [finding for finding in found if not (length and finding in length.findings)]
    parts = []
    for span in spans:
        own = tuple(f for f in others if f.span is None or f.span.overlaps(span))
        words = round(count_words(span.of(draft.text)) * scale) if scale else None
        if own or words or not found:
            parts.append(Piece(ask="replace", span=span, findings=own, words=words))
    return parts


def _local(state: State, best: Round) -> tuple[Plan | None, bool]:
    """Edits and insertions for the faults that have a place, and whether that is all of them."""
    text, body = best.text, edits.body(best.text, best.checks)
    unplaced = [finding for finding in verdicts.findings(state, best) if finding.span is None]
    placed = [finding for finding in verdicts.findings(state, best) if finding.span]

    lacking = _lacking(best, "phrase", "placeholders")
    supplied = edits.supplies(text, best.checks, lacking)
    absent = [f for answer in verdicts.judged(state, best) for f in answer.findings if not f.span]
    absent += [] if supplied else [o.findings[0] for c, o in lacking if c.count == "phrase"]
    placed += supplied + (edits.homes(text, body, absent) if len(body) > 2 else [])

    cuts = _room_for(supplied, best, body)
    added: list[Piece] = []
    if length := _length_fault(best):
        target = sizes.word_target(best.checks, text) or 0
        missing, (least, _) = target - length.count, sizes.word_range(best.checks, text)
        cuts = edits.cuts(text, body, -missing, length, least)
        is_snippet = sizes.character_target(best.checks) and target <= _LONGEST_SNIPPET
        # A paragraph that is written to make up a few words is filler.
        is_near = least - length.count <= min(least // 8, _WORDS_OF_A_SENTENCE)
        if missing > 0 and not (is_snippet or is_near or _shape_is_fixed(best.checks)):
            at_once = sizes.reply_words(state.task) // 2
            added = edits.insertions(body, missing, at_once, length.findings[0])
    placed += cuts
    for check, verdict in _lacking(best, "postscripts")[:1]:
        added.append(edits.postscript(text, check, verdict.findings[0]))

    needs = {verdict.id: edits.just_one(check) for check, verdict in lacking}
    most = min(max(_MOST_EDITS, len(cuts)), _MOST_CUTS)  # half of a cut meets no limit
    fields = {field.span: field for field in edits.fields(text, best.checks)}
    changes = [
        _aimed(edit, fields.get(edit.span), best.checks).but(
            needs=tuple(
                needs[f.requirement_id] for f in edit.findings if f.requirement_id in needs
            ),
            cut_to=cuts.get(edit.findings[0]) if len(edit.findings) == 1 else None,
        )
        for edit in edits.replacements(text, placed, list(fields.values()))[:most]
    ]
    seen_to = {f.requirement_id for f in (*placed, *(f for piece in added for f in piece.findings))}
    mends_all = all(finding.requirement_id in seen_to for finding in unplaced)
    if not (changes or added):
        return None, False
    # Many edits that cover most of a short text cost more than one rewrite.
    covered = sum(piece.span.end - piece.span.start for piece in changes)
    if len(changes) > 2 and covered > len(text) * 0.7 and not (state.task.own_text or fields):
        mends_all = False
    return Plan(
        stage="reviser",
        remedy="edit" if changes else "continuation",
        base=state.best,
        pieces=(*changes, *added),
        may_drop=_too_much(best) or bool(cuts),
        together=state.thorough and not state.task.cast.steered,
    ), mends_all


def _aimed(edit: Piece, field: Field | None, checks: tuple[Check, ...]) -> Piece:
    """The edit of a field that has the wrong length, with the length to aim for."""
    at_fault = {finding.requirement_id for finding in edit.findings}
    parts = [
        check.within
        for check in (checks if field else ())
        if check.count in sizes.LENGTHS and check.field_names and check.id in at_fault
    ]
    if not (field and parts):
        return edit
    words = sizes.word_target(checks, field.text, parts[0])
    return edit.but(words=words, characters=sizes.character_target(checks, parts[0]))


def _room_for(supplied: list[Finding], draft: Round, body: list[Span]) -> dict[Finding, int]:
    """Cuts elsewhere, where working words in would take a text over a limit that it meets."""
    _, most = sizes.word_range(draft.checks, draft.text)
    if most is None or not supplied or _length_fault(draft):
        return {}
    excess = count_words(draft.text) + _WORDS_TO_WORK_ONE_IN * len(supplied) - most
    others = [span for span in body if not any(f.span and f.span.overlaps(span) for f in supplied)]
    room = Requirement(id="room", description=Message("loop.cut.room", most=most))
    return edits.cuts(draft.text, others, excess, room)


def _failing_checks(draft: Round) -> Iterator[tuple[Check, Verdict]]:
    failing = {verdict.id: verdict for verdict in verdicts.failing(draft)}
    return ((check, failing[check.id]) for check in draft.checks if check.id in failing)


def _length_fault(draft: Round) -> Verdict | None:
    """The verdict on a whole text that is too long or too short, with its count in words."""
    for check, verdict in _failing_checks(draft):
        if check.count in sizes.LENGTHS and check.within is None:
            return verdict if check.count == "words" else verdict.but(count=count_words(draft.text))
    return None


def _lacking(draft: Round, *kinds: Counted) -> list[tuple[Check, Verdict]]:
    """The checks of which the whole text has too little."""
    return [
        (check, verdict)
        for check, verdict in _failing_checks(draft)
        if check.count in kinds and check.within is None and verdict.count < (check.min or 0)
    ]


def _too_much(draft: Round) -> bool:
    """Whether something has to go. A schema may limit a value's length or leave out a key."""
    return any(
        check.json_schema is not None
        or (kind_of(check).is_size and check.max is not None and verdict.count > check.max)
        for check, verdict in _failing_checks(draft)
    )


def _shape_is_fixed(checks: tuple[Check, ...]) -> bool:
    """Whether a new paragraph or a joined section would break a check."""
    return any(kind_of(check).fixes_shape(check) for check in checks)
