"""A Word file as Markdown, and an edit of that Markdown as tracked changes in the same file.

    package, elements, document        the archive and its XML
    content, styles, lists, equations  what the file shows, and where each character lies
    markdown, dialect                  that content as Markdown, and Markdown parsed again
    comparison                         what differs between two texts
    tables, tracking, formatting       the three passes that track it: rows, words, then looks
    insertion, notes, revisions        the XML that those write
    untracked, comments                what could not be tracked, and comments

Importing this loads lxml and markdown-it, so import it on first use.
"""

from collections.abc import Iterable, Iterator
from io import BytesIO

from redraft.files.export.typeset import Typeset
from redraft.files.limits import WORD_EXPANSION
from redraft.files.office import vet_archive
from redraft.files.opening import parsing
from redraft.files.word.comments import Comment, add_comments, first_word
from redraft.files.word.comparison import counterparts
from redraft.files.word.dialect import parse
from redraft.files.word.document import Document
from redraft.files.word.formatting import track_formatting
from redraft.files.word.tables import track_tables
from redraft.files.word.tracking import track_words
from redraft.files.word.untracked import differences
from redraft.messages import Language, Message, worded
from redraft.text.spans import Span

__all__ = ["Comment", "read_word", "with_tracked_changes"]

_QUOTED_LENGTH = 60


def read_word(data: bytes, name: str) -> tuple[str, tuple[Message, ...]]:
    """The Markdown, as if tracked changes were accepted, and warnings of what it leaves out."""
    document = _opened(data, name)
    warnings = []
    if unread := [Message(f"word.thing.{kind}") for kind in document.unread()]:
        warnings.append(Message("word.unread", name=name, things=unread))
    if any(source.startswith("$") for source in document.objects.characters):
        warnings.append(Message("word.equations", name=name))
    return document.reading.markdown, tuple(warnings)


def with_tracked_changes(
    original: bytes, new_text: str, comments: Iterable[Comment] = (), language: Language = "en"
) -> tuple[bytes, tuple[Message, ...]]:
    """The file, with the difference between its Markdown and `new_text` as tracked changes.

    A change that Word cannot track becomes a comment in `language`, and a warning.
    """
    document = _opened(original, Message("word.original"))
    page = parse(new_text, document.objects)
    warnings = []
    if new_text != document.reading.markdown:
        track_tables(document, page)
        if fields := list(dict.fromkeys(track_words(document, page))):
            warnings.append(Message("word.fields", fields=[_short(field) for field in fields]))
        track_formatting(document, page)
    found = document.reading.page
    placed = list(_placed(list(comments), page, found))
    if untracked := list(differences(found, page)):
        quote = document.objects.spelled_out(untracked[0].place.of(found.text))
        warnings.append(Message("word.untracked.warning", n=len(untracked), quote=_short(quote)))
    for place, wanted in untracked:
        heading = Message("word.untracked.replace" if wanted else "word.untracked.delete")
        lines = document.objects.spelled_out(wanted).splitlines()
        placed.append((Comment(worded(heading, language), lines), place))
    add_comments(document, placed)
    return document.package.saved(), tuple(warnings)


def _opened(data: bytes, name: str) -> Document:
    with parsing(name, "a Word file"):
        vet_archive(BytesIO(data), name, ".docx", WORD_EXPANSION)
        document = Document(data)
        document.unread()  # which reads every part, so that a damaged one is found here
    return document


def _placed(
    comments: list[Comment], page: Typeset, found: Typeset
) -> Iterator[tuple[Comment, Span]]:
    offsets = dict(counterparts(page.text, found.text)) if comments else {}
    for comment in comments:
        span = (comment.span and page.place_of(comment.span)) or Span(0, 0)
        shared = [offsets[offset] for offset in range(*span) if offset in offsets]
        yield comment, Span(shared[0], shared[-1] + 1) if shared else first_word(found.text)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "…"
