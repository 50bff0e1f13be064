"""Reads the requirements that code can decide out of a brief, with no model.

    instructions   drop pasted material, and cut the rest into sentences
    task           see what is asked for: one text, several, or variants of one
    readers        counts, terms, features, form, edges, parts, language, restating
    settle         drop duplicates, and readings that the rest of the brief casts doubt on

A wrong check makes a good text fail, while a missing one only leaves a question for the Critic.
So wherever a reader is unsure, it derives nothing.
"""

from redraft.checks.algebra import Check
from redraft.checks.brief.counts import read_counts
from redraft.checks.brief.edges import read_answers, read_edges
from redraft.checks.brief.features import read_features
from redraft.checks.brief.form import read_form
from redraft.checks.brief.instructions import instructions
from redraft.checks.brief.language import read_language
from redraft.checks.brief.parts import read_parts
from redraft.checks.brief.restating import read_restating
from redraft.checks.brief.settle import settle
from redraft.checks.brief.task import read_task
from redraft.checks.brief.terms import read_terms

__all__ = ["read_brief"]

_SENTENCE_READERS = (read_counts, read_features, read_form, read_edges)


def read_brief(brief: str) -> tuple[Check, ...]:
    """The checks that a brief states, in its order, each quoting the words that it came from."""
    sentences = instructions(brief)
    task = read_task(sentences)
    return settle(
        [
            *(
                found
                for each in sentences
                for read in _SENTENCE_READERS
                for found in read(each, task)
            ),
            *read_terms(sentences, task),
            *read_parts(sentences, task),
            *read_language(sentences, task),
            *read_answers(sentences),
            *read_restating(sentences),
        ]
    )
