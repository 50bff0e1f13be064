"""Reads the requirements that code can decide out of a brief, with no model.

    splitting         cuts the brief into lines and sentences
    instructions      sets pasted material aside, and sentences in `other_languages`
    readers/          read each kind of rule from the sentences, with the shared `grammar/`
    implied_lengths   turns "half as long" and "two minutes" into numbers of words
    reconcile         drops duplicates, and readings that the rest of the brief casts doubt on
    unread            lists the clauses that may state a rule and gave no check
    statements        lists the clauses that may be things for the text to say

A wrong check makes a good text fail, while a missing one only leaves a question for the Critic.
So wherever a reader is unsure, it derives nothing.
"""

from redraft.brief.grammar.task import read_task
from redraft.brief.instructions import instructions
from redraft.brief.readers.answers import read_answers
from redraft.brief.readers.conventions import read_conventions
from redraft.brief.readers.counts import read_counts, read_listing
from redraft.brief.readers.features import read_features
from redraft.brief.readers.fields import read_field_counts
from redraft.brief.readers.form import read_form
from redraft.brief.readers.language import read_language
from redraft.brief.readers.medium import read_medium
from redraft.brief.readers.parts import read_parts
from redraft.brief.readers.reading_level import read_level
from redraft.brief.readers.relative_length import read_relative_length
from redraft.brief.readers.repeat_request import read_restating, sparing_the_request
from redraft.brief.readers.start_and_end import read_edges
from redraft.brief.readers.terms import read_terms, read_wordlist
from redraft.brief.reconcile import reconcile
from redraft.brief.unread import unread
from redraft.checks.check import Check

__all__ = ["read_brief", "unread"]


def read_brief(brief: str, original: str | None = None) -> tuple[Check, ...]:
    """The checks that a brief states, in its order, each quoting the words that it came from.

    `original` is the text to be reworked, which a rule such as "cut it by half" is measured on.
    """
    sentences = instructions(brief)
    task = read_task(sentences)
    readings = [
        *read_terms(sentences, task),
        *read_parts(sentences, task),
        *read_field_counts(sentences, task),
        *read_language(sentences, task),
        *read_restating(sentences),
    ]
    for sentence in sentences:
        readings += read_counts(sentence, task)
        readings += read_features(sentence, task)
        readings += read_form(sentence, task)
        readings += read_edges(sentence, task)
        readings += read_answers(sentence)
        readings += read_wordlist(sentence)
        readings += read_level(sentence)
        readings += read_conventions(sentence, task)
    readings += list(read_listing(sentences, readings))
    if not any(r.check.count in ("words", "characters") and not r.check.within for r in readings):
        readings += read_relative_length(sentences, original)
    readings += list(read_medium(sentences, task, readings))
    return sparing_the_request(reconcile(readings), sentences)
