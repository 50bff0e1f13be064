import tracemalloc
from datetime import date, datetime

import pytest
from openpyxl import Workbook

from redraft.errors import InputError
from redraft.files.tables import grid, read_table
from redraft.files.tables.number_formats import as_shown


@pytest.fixture
def table(tmp_path):
    def read(content, name="a.csv", codec="utf-8", wanted=("brief",)):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(codec))
        return read_table(path, wanted=wanted)

    return read


def briefs(table):
    return [(row.number, "error" if row.error else row.get("brief")) for row in table]


@pytest.mark.parametrize(
    "content",
    [
        'id,brief\n007,"Café, please"\n',
        "id;brief\r\n007;Café, please\r\n",
        "id\tbrief\r007\tCafé, please",
        "id|brief\n007|Café, please\n",
        "sep=^\nid^brief\n007^Café, please\n",
        '"id", "brief"\n"007", "Café, please"\n',
        'Spring plan, final\n\n ID , BRIEF \n,\n007,"Café, please"\n\n',
        'Brief\nid,brief\n007,"Café, please"\n',
        ";;;\n;id;;brief;\n;007;;Café, please;\n",
        '```csv\nid,brief\n007,"Café, please"\n```\n',
        'id,brief\n007\0,"Café, please"\n',
    ],
)
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_csv_as_it_is_really_saved(table, content, codec):
    found = table(content, codec=codec)
    assert len(found.columns) == 2
    assert [(row.get("id"), row.get("brief"), row.error) for row in found] == [
        ("007", "Café, please", None)
    ]


def test_rows_are_numbered_as_in_a_spreadsheet_and_can_be_read_twice(table):
    found = table('Title\r\nid,brief\r\n1,"a\r\n""b"""\r\n\r\n2,c\r\n')
    assert briefs(found) == briefs(found) == [(3, 'a\n"b"'), (5, "c")]
    assert found.row_count == 2


def test_one_column_keeps_its_commas(table):
    found = table('brief\nShort, sharp; sweet\n"Quoted, too"\n"Fresh" is our slogan\n')
    assert briefs(found) == [
        (2, "Short, sharp; sweet"),
        (3, "Quoted, too"),
        (4, '"Fresh" is our slogan'),
    ]


def test_every_column_with_values_gets_a_name_of_its_own(table):
    found = table("Product Name,note,,note,note (2),\nTea,a,b,c,d,\n", wanted=["product_name"])
    assert found.columns == ("Product Name", "note", "column 3", "note (3)", "note (2)")
    (row,) = found
    assert list(row.cells.values()) == ["Tea", "a", "b", "c", "d"]
    assert (row.get("productname"), row.get("absent")) == ("Tea", "")


@pytest.mark.parametrize(
    "bad_row", [b'2,"never closed', b"2,too,many", b"2,\xff"], ids=["quote", "cells", "bytes"]
)
@pytest.mark.parametrize("last_row", [b"3,c", b'3,"c"'])
def test_a_bad_row_spoils_only_itself(table, bad_row, last_row):
    content = b"\n".join(["id,brief\n1,写一首短诗".encode(), bad_row, last_row])
    assert briefs(table(content)) == [(2, "写一首短诗"), (3, "error"), (4, "c")]


def test_the_encoding_is_found_however_late_it_shows(table):
    found = table("brief\n" + ("x" * 1000 + "\n") * 1000 + "写一首诗\n", codec="gbk")
    assert briefs(found)[-1] == (1002, "写一首诗")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Plan\nid;prompt\n1;x", 'no column "brief". Its columns are "id", "prompt"'),
        ("a.csv", "prompt,tone\nWrite,brief", 'Its columns are "prompt", "tone"'),
        ("a.jsonl", '{"prompt": "x"}', 'Its columns are "prompt"'),
        ("a.csv", "\n", "is empty"),
        ("a.json", '[\n{\n"brief": "x"\n}\n]', "is not JSON Lines"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "old Office format"),
        ("a.xlsx", b"PK\x03\x04 cut off", "damaged"),
        ("a.ods", b"PK\x03\x04", "as .xlsx or .csv"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\2\3\4", "not text"),
    ],
)
def test_a_table_that_cannot_be_used_is_explained(table, name, content, cause):
    with pytest.raises(InputError, match=cause):
        table(content, name)


def test_too_many_rows_are_refused_before_any_is_used(table, monkeypatch):
    monkeypatch.setattr(grid, "ROWS", grid.ROWS._replace(most=3))
    with pytest.raises(InputError, match="limit of 3 rows"):
        table("brief\na\nb\nc\n")


def test_memory_does_not_grow_with_the_rows(table):
    found = table("id,brief\n" + f"1,{'word ' * 200}\n" * 5_000)
    tracemalloc.start()
    count = sum(1 for _ in found)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 5_000
    assert peak < 500_000


def test_json_lines_keep_their_types_and_report_bad_lines(table):
    deep = ['{"brief": ' + "[" * depth + "]" * depth + "}" for depth in (300, 100_000)]
    lines = ['{"id": 7, "Brief": "a\u2028b"}', "", "{oops", "[1]", '{"brief": "\\ud800"}', *deep]
    found = table("\n".join([*lines, '{"brief": null, "tags": ["x"]}']), "a.jsonl")
    assert found.columns == ("id", "Brief", "brief", "tags")
    assert briefs(found) == [(1, "a\u2028b"), *((line, "error") for line in range(3, 8)), (8, "")]
    first, *_, last = found
    assert (first.cells["id"], first.get("id"), last.cells["tags"]) == (7, "7", ["x"])


def test_a_cell_that_is_merged_down_applies_to_each_row(tmp_path):
    book = Workbook()
    rows = [
        ["product", "brand"],
        [],
        ["jug", "Acme"],
        ["cup"],
        [],
        ["pot"],
        ["pan"],
        ["lid", "Zen"],
    ]
    for row in rows:
        book.active.append(row)
    for cells in ("A1:A2", "B1:B2", "B3:B6", "A8:A9", "B8:B9"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    found = read_table(tmp_path / "a.xlsx", wanted=["brand"])
    assert [(row.get("product"), row.get("brand")) for row in found] == [
        ("jug", "Acme"),
        ("cup", "Acme"),
        ("pot", "Acme"),
        ("pan", ""),
        ("lid", "Zen"),
    ]


def test_a_tables_assumed_encoding_is_named_and_can_be_overridden(table, tmp_path):
    (warning,) = table("brief\n東京 Sale\n", codec="shift_jis").warnings
    assert "Shift-JIS" in warning
    table("brief\n£5 ∂\n", codec="mac_roman")
    found = read_table(tmp_path / "a.csv", wanted=["brief"], encoding="mac_roman")
    assert (briefs(found), found.warnings) == ([(2, "£5 ∂")], ())


def test_a_workbook_with_its_table_on_a_later_sheet(tmp_path):
    book = Workbook()
    book.active.append(["Read me"])
    hidden = book.create_sheet("Old")
    hidden.sheet_state = "hidden"
    hidden.append(["brief"])
    hidden.append(["stale"])
    sheet = book.create_sheet("Plan")
    for row in [
        ["Plan"],
        [],
        [None, "ID", "Brief"],
        [None, 7, "a_x000D_\nb", 12.0],
        [],
        [None, "08", 0.3],
    ]:
        sheet.append(row)
    sheet["B4"].number_format = "000"
    book.save(tmp_path / "a.xlsx")
    assert [
        (row.number, row.cells) for row in read_table(tmp_path / "a.xlsx", wanted=["brief"])
    ] == [
        (4, {"ID": "007", "Brief": "a\nb", "column 4": "12"}),
        (6, {"ID": "08", "Brief": "0.3", "column 4": ""}),
    ]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (12345678901234.0, "General", "12345678901234"),
        (2.675, "0.00", "2.68"),
        (1.5, "0.0#", "1.5"),
        (0.256, "0.0%", "25.6%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (1234.5, "#,##0.00\\ [$€-407]", "1,234.50 €"),
        (-5, "#,##0_);[Red](#,##0)", "(5)"),
        (-5, '0" kg"', "-5 kg"),
        (5551234, "000-0000", "555-1234"),
        (1500, "0.00E+00", "1500"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime(2024, 3, 1, 9, 30), "m/d/yy h:mm", "2024-03-01 09:30"),
        (date(2024, 3, 1), "d mmm", "2024-03-01"),
    ],
)
def test_numbers_read_as_they_are_shown(value, number_format, shown):
    assert as_shown(value, number_format) == shown
