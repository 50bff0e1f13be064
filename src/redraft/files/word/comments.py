"""Comments in a Word file's margin."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from redraft.files.export.typeset import fit_for_xml
from redraft.files.word.document import Document
from redraft.files.word.elements import Element, add, find, new
from redraft.files.word.revisions import AUTHOR, Runs, new_run
from redraft.text.spans import Span


class Comment(NamedTuple):
    heading: str
    lines: Sequence[str] = ()
    span: Span | None = None  # in the text's Markdown; without one, it goes on the first word


def first_word(text: str) -> Span:
    word = re.search(r"\S{1,12}", text)
    return Span(*word.span()) if word else Span(0, 0)


def new_comment(document: Document, comment: Comment) -> tuple[Element, Element, Element]:
    """Add a comment. Returns its start, end and reference, which are still to be placed."""
    id, date = next(document.revisions.ids), document.revisions.date
    part = document.package.part("comments")
    element = add(part, "comment", id=id, author=AUTHOR, date=date, initials=AUTHOR[0])
    add(bold := new("rPr"), "b")
    for look, line in [(bold, comment.heading), *((new("rPr"), line) for line in comment.lines)]:
        add(element, "p").append(new_run(look, fit_for_xml(line).replace("\n", "\v")))
    add(reference := new("r"), "commentReference", id=id)
    return new("commentRangeStart", id=id), new("commentRangeEnd", id=id), reference


def add_comments(document: Document, comments: Sequence[tuple[Comment, Span]]) -> None:
    """Each span is in the document's text as it now reads."""
    characters = document.reading.characters
    places = []
    for _, span in comments:
        within = [each for each in characters[slice(*span)] if each]
        visible = [each for each in within if each.text.strip()] or within
        earlier = (characters[offset] for offset in range(span.start, -1, -1))
        places.append(visible or [each for each in [next(filter(None, earlier), None)] if each])
    starting, ending = ([place[at] for place in places if place] for at in (0, -1))
    runs = Runs([], document.revisions, starting, ending)
    for (comment, _), place in zip(comments, places, strict=True):
        start, end, reference = marks = new_comment(document, comment)
        if not place or place[0].is_mark:
            body = find(document.package.document, "body")
            paragraph = place[0].node if place else next(body.iter("{*}p"), None)
            if paragraph is None:
                body.insert(0, paragraph := new("p"))
            paragraph.extend(marks)
            continue
        runs.of(place[0]).addprevious(start)
        last = runs.of(place[-1])
        if place[-1].is_mark:
            last.append(end)
        else:
            last.addnext(end)
        # Rejecting an insertion must not take half of a comment with it.
        document.revisions.lift(start)
        document.revisions.lift(end)
        end.addnext(reference)
