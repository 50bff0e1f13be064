import codecs
import csv
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from redraft.errors import InputError
from redraft.files.tables import ensure_table_path, read_table, write_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "- a list"]


def written(path, columns, rows):
    write_table(path, columns, iter(rows))
    return [row.cells for row in read_table(path, wanted=columns[:1])]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl"])
@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('a0 ,;\t"\n中😀\\_x', max_size=12).map("text".__add__), max_size=4))
def test_what_is_written_reads_back(tmp_path, suffix, texts):
    rows = [{"id": "007", "text": text} for text in ["first", *texts]]
    assert written(tmp_path / f"out{suffix}", ["id", "text"], rows) == rows


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_no_delimited_cell_is_a_formula(tmp_path, name):
    rows = [{"id": 1, "=head": value} for value in [*FORMULAS, "-5", -1.5]]
    write_table(tmp_path / name, ["id", "=head"], rows)
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:  # as a spreadsheet does
        reader = csv.DictReader(file, delimiter="," if name == "out.csv" else "\t")
        cells = [row["'=head"] for row in reader]
    assert cells == [*(f"'{formula}" for formula in FORMULAS), "-5", "-1.5"]
    assert (tmp_path / name).read_bytes().startswith(codecs.BOM_UTF8)


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers(tmp_path):
    rows = [{"ID": 12, "=head": value} for value in [*FORMULAS, "#N/A", 10**17, -5, True]]
    write_table(tmp_path / "out.xlsx", ["ID", "=head"], rows)
    ids, values = load_workbook(tmp_path / "out.xlsx").active.columns
    assert {cell.value for cell in ids[1:]} == {"12"}
    assert [cell.value for cell in values] == ["=head", *FORMULAS, "#N/A", str(10**17), -5, True]
    assert {cell.data_type for cell in values[:-2]} == {"s"}


@pytest.mark.parametrize(
    "text", ["\x1b[0m \0 _x001B_", "word " * 20_000, "😀\x01" * 9_000], ids=len
)
def test_a_workbook_loses_no_text(tmp_path, text):
    rows = [{"id": "1", "text": "short", "note": "a"}, {"id": "2", "text": text, "note": "b"}]
    first, second = written(tmp_path / "out.xlsx", ["id", "text", "note"], rows)
    assert "".join(cell for name, cell in second.items() if name.startswith("text")) == text
    assert all(len(cell.encode("utf-16-le")) <= 2 * 32_767 for cell in second.values())
    assert (first["text"], first["note"], second["note"]) == ("short", "a", "b")


def test_json_lines_are_written_as_given(tmp_path):
    row = {"id": 7, "text": "=中\ud800", "usage": {"cost": None}}
    write_table(tmp_path / "out.jsonl", ["id"], [row])
    assert json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8")) == row


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_an_interruption_leaves_the_old_file(tmp_path, name):
    def rows():
        yield {"id": "1"}
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_table(tmp_path / name, ["id"], rows())
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "cause"), [("out.pdf", "End its name"), ("no/out.csv", "no folder")]
)
def test_a_hopeless_path_is_refused_early(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        ensure_table_path(tmp_path / name)
