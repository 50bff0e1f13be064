"""Tracking the tables and rows that a new text adds or drops. New cells are left empty."""

from bisect import bisect_left
from copy import deepcopy

from redraft.files.export.typeset import Typeset
from redraft.files.word.comparison import Layout, layout, paired, paragraphs
from redraft.files.word.content import Row, Table, children, is_covered
from redraft.files.word.document import Document
from redraft.files.word.elements import Element, add, find, has, new, remove, w
from redraft.files.word.markdown import Reading
from redraft.files.word.revisions import layout_of, look_of, new_paragraph
from redraft.text.spans import Span, inside

_TABLE_WIDTH = 8_640  # twentieths of a point


def track_tables(document: Document, page: Typeset) -> None:
    reading = document.reading
    old, new = layout(reading.page), layout(page)
    if not (old.tables or new.tables):
        return
    old_rows, new_rows = _row_texts(reading.page, old), _row_texts(page, new)
    pairs = paired(list(map("".join, old_rows)), list(map("".join, new_rows)))
    # Word cannot track a change of columns, so such a table is replaced.
    pairs = {j: i for j, i in pairs.items() if len(old.tables[i][0]) == len(new.tables[j][0])}
    _add_tables(document, reading, page, pairs)
    for i in sorted(set(range(len(old.tables))) - set(pairs.values())):
        document.revisions.track_all(reading.tables[i].element, "del")
        document.changed()
    for j, i in pairs.items():
        _track_rows(document, reading.tables[i], paired(old_rows[i], new_rows[j]), len(new_rows[j]))


def _row_texts(page: Typeset, found: Layout) -> list[list[str]]:
    return [[page.text[row[0].start : row[-1].end - 1] for row in table] for table in found.tables]


def _track_rows(document: Document, table: Table, pairs: dict[int, int], count: int) -> None:
    last, following = None, 0
    for j in range(count):
        if j in pairs:
            last, following = table.rows[pairs[j]].element, pairs[j] + 1
            continue
        row = _row_before(table.rows, following)
        if last is None:
            table.rows[0].element.addprevious(row)
        else:
            last.addnext(row)
        document.revisions.track_all(last := row, "ins")
        document.changed()
    for i in sorted(set(range(len(table.rows))) - set(pairs.values())):
        document.revisions.track_all(table.rows[i].element, "del")
        document.changed()


def _row_before(rows: list[Row], index: int) -> Element:
    """An empty row like its neighbours, other than the heading or one with merged cells."""
    near = [row.element for row in rows[max(1, index - 1) : index + 1] or rows[:1]]
    model = max(near, key=lambda row: len(list(children(row, "tc"))))
    below = list(children(rows[index].element, "tc")) if index < len(rows) else []
    row = new("tr")
    row.extend(map(deepcopy, model.iterchildren(w("tblPrEx"), w("trPr"))))
    if has(row, "trPr"):
        remove(find(row, "trPr"), "ins", "del", "trPrChange", "tblHeader")
    for column, cell in enumerate(children(model, "tc")):
        copy = add(row, "tc")
        copy.append(
            properties := deepcopy(find(cell, "tcPr")) if has(cell, "tcPr") else new("tcPr")
        )
        remove(properties, "vMerge", "cellIns", "cellDel", "cellMerge", "tcPrChange")
        if column < len(below) and is_covered(below[column]):  # the new row is within a merge
            leading = ("cnfStyle", "tcW", "gridSpan", "hMerge")
            properties.insert(sum(has(properties, tag) for tag in leading), new("vMerge"))
        look = look_of(next(cell.iter(w("r")), None))
        copy.append(new_paragraph(layout_of(next(cell.iter(w("p")), None)), look))
    return row


def _add_tables(document: Document, reading: Reading, page: Typeset, pairs: dict[int, int]) -> None:
    """Put each new table after what the block before it was in the old text."""
    old, new = layout(reading.page), layout(page)
    old_lines, new_lines = paragraphs(reading.page), paragraphs(page)
    kept = sorted(pairs.items())
    bounds = zip([(-1, -1), *kept], [*kept, (len(new.tables), len(old.tables))], strict=True)
    for (j, i), (next_j, next_i) in bounds:
        if next_j == j + 1:
            continue
        was = [line for text in old.texts[i + 1 : next_i + 1] for line in inside(old_lines, text)]
        now = [line for text in new.texts[j + 1 : next_j + 1] for line in inside(new_lines, text)]
        same = paired([s.of(reading.page.text) for s in was], [s.of(page.text) for s in now])
        places = sorted((now[y].start, was[x]) for y, x in same.items())
        for rows in reversed(new.tables[j + 1 : next_j]):
            table = _new_table(len(rows), len(rows[0]))
            before = bisect_left(places, (rows[0][0].start, Span(0, 0)))
            if before and (mark := reading.characters[places[before - 1][1].end - 1]):
                outermost(mark.node).addnext(table)
            elif i >= 0:
                reading.tables[i].element.addnext(table)
            else:
                find(document.package.document, "body").insert(0, table)
            document.revisions.track_all(table, "ins")
            document.changed()


def outermost(element: Element) -> Element:
    """The block of the body, cell or note that holds the element, or is it."""
    while element.getparent().tag not in map(w, ("body", "tc", "footnote", "endnote")):
        element = element.getparent()
    return element


def _new_table(rows: int, columns: int) -> Element:
    table = new("tbl")
    properties = add(table, "tblPr")
    add(properties, "tblW", w=5000, type="pct")  # fiftieths of a percent
    borders = add(properties, "tblBorders")
    for side in ("top", "left", "bottom", "right", "insideH", "insideV"):
        add(borders, side, val="single", sz=4)
    grid = add(table, "tblGrid")
    for _ in range(columns):
        add(grid, "gridCol", w=_TABLE_WIDTH // columns)
    for _ in range(rows):
        row = add(table, "tr")
        for _ in range(columns):
            add(add(row, "tc"), "p")
    return table
