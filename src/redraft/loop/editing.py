"""The polish of `verified`: rounds that act on an editor's notes, once the requirements are met."""

from redraft.loop import edits, verdicts
from redraft.loop.plan import Piece, Plan
from redraft.loop.state import State
from redraft.text.counting import count_words
from redraft.text.spans import Span

_MOST_PLACES = 12
_LONGEST_REWRITE = 1500  # words; a longer text is polished only where the notes point


def rounds_left(state: State) -> int:
    """None are left after a person has spoken: the text is then as they want it."""
    if state.task.feedback or any(round_.plan.remedy == "person" for round_ in state.rounds):
        return 0
    return state.task.polish - sum(round_.plan.remedy == "editing" for round_ in state.rounds)


def is_due(state: State) -> bool:
    return rounds_left(state) > 0 and verdicts.passes(state) and bool(_pieces(state))


def plan(state: State) -> Plan:
    return Plan(
        stage="reviser",
        remedy="editing",
        base=state.best,
        pieces=_pieces(state),
        may_drop=not state.task.own_text,
        together=not state.task.cast.steered,
    )


def _pieces(state: State) -> list[Piece]:
    best = state.best_round
    assert best
    assert best.checked
    text, notes = best.text, verdicts.notes(state, best)
    local = edits.replacements(text, notes, edits.fields(text, best.checks))[:_MOST_PLACES]
    is_about_whole = any(note.span is None for note in notes)
    # Sentences that are each mended alone no longer follow from one another.
    is_all_over = 3 * sum(piece.span.end - piece.span.start for piece in local) > len(text)
    fits = len(best.checked.sections) == 1 and count_words(text) <= _LONGEST_REWRITE
    if fits and (is_about_whole or (is_all_over and not state.task.own_text)):
        # Each note adds a little, so without a length to keep to, a rewrite pads.
        words = None if state.task.own_text else count_words(text)
        return [Piece(ask="rewrite", span=Span(0, len(text)), findings=notes, words=words)]
    return local
