"""How one candidate is to be made: which parts of which draft a model is asked to write."""

from typing import Literal

from redraft.checks.check import Check
from redraft.frozen import Frozen
from redraft.requirements import Finding
from redraft.text.spans import Span

Remedy = Literal[
    "original",  # the text that the run was given
    "person",  # a person's own edit
    "draft",
    "repair",
    "edit",
    "continuation",
    "rewrite",
    "fresh draft",
    "polish",  # the last step of `writer-critic`, which no Critic reads
    "editing",  # the polish of `verified`, which acts on an editor's notes
]
REVISIONS: tuple[Remedy, ...] = ("edit", "continuation", "rewrite", "fresh draft")


class Piece(Frozen):
    """One text to ask a model for."""

    ask: Literal["draft", "section", "replace", "insert", "rewrite", "polish"]
    span: Span = Span(0, 0)  # what it replaces in the base
    findings: tuple[Finding, ...] = ()
    words: int | None = None  # the length to aim for
    characters: int | None = None  # the same length, where it is characters that are checked
    cut_to: int | None = None  # the words to keep, where a cut is all that is asked
    lead: str = ""  # white space that joins it to the text before
    needs: tuple[Check, ...] = ()  # what this piece is there to supply


class Plan(Frozen):
    stage: str
    remedy: Remedy
    pieces: tuple[Piece, ...] = ()
    base: int | None = None  # the round whose draft is changed
    given: str = ""  # the text, where no model writes it
    may_drop: bool = False  # shortening and a person's feedback may take facts out
    together: bool = False  # its edits may be asked for in one call
