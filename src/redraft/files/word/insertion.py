"""Inserting tracked text between two characters, with the look of its neighbours."""

from bisect import bisect_right
from itertools import groupby

from redraft.files.export.typeset import Format, Typeset
from redraft.files.word.comparison import paragraphs
from redraft.files.word.content import Character, Wrapper
from redraft.files.word.dialect import FULL_SIZE, OBJECT, address_of
from redraft.files.word.document import Document
from redraft.files.word.elements import Element, add, find, new, paragraph_of, remove, w
from redraft.files.word.formatting import without_link
from redraft.files.word.notes import Notes, is_reference
from redraft.files.word.revisions import Runs, look_of, new_run
from redraft.text.spans import Span


class Inserter:
    """Types at a cursor, which is an element that stands in the document for the while."""

    def __init__(self, document: Document, page: Typeset, runs: Runs, notes: Notes) -> None:
        self._document, self._page, self._runs, self._notes = document, page, runs, notes
        self._text = page.text + "\n"
        characters = [each for each in document.reading.characters if each]
        self._references = {c.text: c for c in characters if c.text > "\uffff" and is_reference(c)}
        # Where the author writes m² as a raised 2, so do we.
        self._positions = {name for c in characters if c.text in FULL_SIZE for name in c.format}
        self._ends = [span.end for span in paragraphs(page)]
        self._cursor = new("cursor")

    def fill(self, paragraph: Element, span: Span, model: Character | None) -> None:
        paragraph.append(self._cursor)
        for address, part in self._parts(span):
            self._type(part, [model] if model else [], new_link=address)
        paragraph.remove(self._cursor)

    def insert(
        self, span: Span, left: Character | None, replaced: list[Character], right: Character
    ) -> None:
        """Insert after the characters that are replaced, which lie between `left` and `right`."""
        if replaced and self._belongs_before(span, left, replaced, right):
            around = self._start(left, replaced[0])
        else:
            around = self._start(replaced[-1] if replaced else left, right)
        gone = {each for old in replaced for each in old.wrappers}
        words = [each for each in replaced if each.text.strip()]
        models = [each for each in (*words[:1], *words[-1:], left, right) if each]
        for address, part in self._parts(span):
            ends_paragraph = self._text[part.start] == "\n"
            while around and around[-1] not in right.wrappers:
                if not ends_paragraph and _takes_text(around[-1], address, left, gone):
                    break
                self._move(around.pop().nodes[-1], after=True)
            if address and part.end == span.end and address == address_of(right.format):
                if not _links_to(around, address):
                    self._runs.of(right).addprevious(self._cursor)
                around = list(right.wrappers)
            if not ends_paragraph:
                self._type(part, models, new_link="" if _links_to(around, address) else address)
                continue
            if right.is_mark:
                right.node.append(self._cursor)
            self._document.revisions.lift(self._cursor)
            self._document.revisions.split_before(self._cursor)
        self._cursor.getparent().remove(self._cursor)

    def _belongs_before(
        self, span: Span, left: Character | None, replaced: list[Character], right: Character
    ) -> bool:
        """Whether the replaced text ends in a wrapper that the new text has to stay out of."""
        address = address_of(self._page.formats[span.start])
        return any(
            each.address != address if each.address else each not in replaced[0].wrappers
            for each in replaced[-1].wrappers
            if each in right.wrappers and not (left and each in left.wrappers)
        )

    def _start(self, left: Character | None, right: Character) -> list[Wrapper]:
        """Place the cursor, and return the wrappers that it is then in."""
        if left and not left.is_mark:
            self._runs.of(left).addnext(self._cursor)
            return list(left.wrappers)
        if right.is_mark:
            right.node.append(self._cursor)
            return []
        self._runs.of(right).addprevious(self._cursor)
        for wrapper in reversed(right.wrappers):
            self._move(wrapper.nodes[0], after=False)
        return []

    def _move(self, node: Element, *, after: bool) -> None:
        element = node.getparent() if node.getparent().tag == w("r") else node
        if paragraph_of(element) is paragraph_of(self._cursor):
            (element.addnext if after else element.addprevious)(self._cursor)

    def _parts(self, span: Span) -> list[tuple[str, Span]]:
        """The span, cut at the edges of links and around each paragraph mark."""

        def likeness(index: int) -> tuple[str, int]:
            return address_of(self._page.formats[index]), index if self._text[index] == "\n" else -1

        groups = ((address, list(each)) for (address, _), each in groupby(range(*span), likeness))
        return [(address, Span(each[0], each[-1] + 1)) for address, each in groups]

    def _type(self, span: Span, models: list[Character], new_link: str) -> None:
        runs = []
        in_code = self._page.styles[bisect_right(self._ends, span.start)].name == "Code"
        for (format, reference), group in groupby(map(self._key, range(*span)), lambda k: k[1:]):
            text = "".join(each[0] for each in group)
            if reference:
                runs += [self._notes.copied(self._references[each]) for each in text]
            else:
                text = self._document.objects.spelled_out(text)
                runs.append(new_run(self._look(format, models, in_code=in_code), text))
        for run in _as_link(runs, new_link) if new_link else runs:
            self._document.revisions.lift(self._cursor)
            self._cursor.addprevious(run)
            self._document.revisions.track(run, "ins")

    def _key(self, index: int) -> tuple[str, Format, bool]:
        text, format = self._text[index], self._page.formats[index]
        if text in FULL_SIZE and FULL_SIZE[text][0] in self._positions:
            position, text = FULL_SIZE[text]
            format |= {position}
        return text, format, text in self._references

    def _look(self, format: Format, models: list[Character], *, in_code: bool) -> Element:
        """The properties of the neighbour that is most like the format, made to match it."""
        usable = [each for each in models if each.in_run and not OBJECT.match(each.text)]
        model = min(usable, key=lambda each: len(each.format ^ format), default=None)
        marks = [find(each.node, "pPr") for each in models if each.is_mark][-1:]
        look = look_of(self._runs.of(model) if model else next(iter(marks), None))
        styles = self._document.styles
        if bool(address_of(format)) != bool(model and address_of(model.format)):
            remove(look, "rStyle", "color", "u")
            if address_of(format):
                add(look, "rStyle", val=styles.id_of("Hyperlink"))
        remove(look, "vanish")
        off = styles.format(look) - format - ({"code"} if in_code else set())
        styles.reformat(look, without_link(format), off)
        return look


def _takes_text(wrapper: Wrapper, address: str, left: Character | None, gone: set[Wrapper]) -> bool:
    """Whether new text at a wrapper's end goes inside it. A field that is emptied takes none."""
    if wrapper.address:
        return wrapper.address == address
    return wrapper in gone and (not wrapper.is_field or bool(left and wrapper in left.wrappers))


def _links_to(wrappers: list[Wrapper], address: str) -> bool:
    return any(wrapper.address == address for wrapper in wrappers)


def _as_link(runs: list[Element], address: str) -> list[Element]:
    """A link as a field, since the insertion of a `w:hyperlink` cannot be tracked."""
    begin, instruction, separate, end = (new("r") for _ in range(4))
    add(begin, "fldChar", fldCharType="begin")
    add(instruction, "instrText").text = 'HYPERLINK "{}"'.format(address.replace('"', "%22"))
    add(separate, "fldChar", fldCharType="separate")
    add(end, "fldChar", fldCharType="end")
    return [begin, instruction, separate, *runs, end]
