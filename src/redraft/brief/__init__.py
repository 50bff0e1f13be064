"""Reads the requirements that code can decide out of a brief, with no model.

    instructions   drop pasted material, and cut the rest into sentences (`cutting`)
    task           see what is asked for: one text, several, or variants of one
    readers        one file for each kind of rule: counts, terms, features, form, edges and so on
    settle         drop duplicates, and readings that the rest of the brief casts doubt on

The readers share one grammar: `numbers` and `amounts` say how many, `binding` whether words are
meant as a rule, `stance` whether a thing is demanded or forbidden, `clauses` which way a freely
worded clause leans, and `names` and `scope` of which part. Each pattern is a `Cue`, which holds
its English and its Chinese side by side.

A wrong check makes a good text fail, while a missing one only leaves a question for the Critic.
So wherever a reader is unsure, it derives nothing.
"""

from redraft.brief.answers import read_answers
from redraft.brief.counts import read_counts
from redraft.brief.edges import read_edges
from redraft.brief.features import read_features
from redraft.brief.form import read_form
from redraft.brief.instructions import instructions
from redraft.brief.language import read_language
from redraft.brief.level import read_level
from redraft.brief.listing import read_listing
from redraft.brief.parts import read_parts
from redraft.brief.restating import read_restating, sparing_the_request
from redraft.brief.settle import settle
from redraft.brief.task import read_task
from redraft.brief.terms import read_terms
from redraft.brief.wordlists import read_wordlist
from redraft.checks.check import Check

__all__ = ["read_brief"]


def read_brief(brief: str) -> tuple[Check, ...]:
    """The checks that a brief states, in its order, each quoting the words that it came from."""
    sentences = instructions(brief)
    task = read_task(sentences)
    readings = [
        *read_terms(sentences, task),
        *read_parts(sentences, task),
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
    readings += list(read_listing(sentences, readings))
    return sparing_the_request(settle(readings), sentences)
