import csv
import json
import sys
import threading

import openpyxl
import pytest
from support.chat_server import Fail, KeepAlive, Say
from support.command import redraft, started, wait_until

from redraft import ScriptedModel
from redraft.api.idempotent import IdempotentRuns
from redraft.api.models import open_models
from redraft.api.tasks import Setup
from redraft.files.tables import read_table, write_table


def echo(prompt):
    return "On " + prompt.partition("Brief: ")[2].partition("\n")[0]


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("id,brief\n" + "".join(f"{n:03},topic {n}\n" for n in range(30)))
    return path


def test_a_sheet_as_people_save_it_keeps_its_columns_and_bad_rows_stop_nothing(
    fake_server, tmp_path
):
    table, out = tmp_path / "in.csv", tmp_path / "out.jsonl"
    sheet = "Spring copy;;\r\n\r\nID; Brief ;Owner\r\n"
    sheet += "007;café;Sales\r\n008;;Legal\r\n;;\r\n009;tea;=1+1\r\n"
    table.write_bytes(sheet.encode("cp1252"))
    done = redraft("batch", table, "-o", out, "--max-words=9", *fake_server(writer=echo).flags)
    rows = lines(out)
    assert [(row["id"], row["text"], row["passed"], row["Owner"]) for row in rows] == [
        ("007", "On café", True, "Sales"),
        ("008", "", False, "Legal"),
        ("009", "On tea", True, "=1+1"),
    ]
    assert (done.returncode, done.stdout) == (1, "")
    assert "Row 5: The brief is empty" in done.stderr and "Row 5" in rows[1]["error"]


def test_what_names_a_row_s_run_never_changes_or_an_upgrade_would_pay_again():
    options = {"model": ScriptedModel([]), "max_words": 9, "seed": 1}
    setup = Setup.of(options)
    assert (
        IdempotentRuns(setup, open_models(setup.recipe, options)).identity == "e9bd776acc0ecc7f035c"
    )


def test_a_template_builds_briefs_and_no_cell_becomes_a_formula(fake_server, tmp_path):
    table, out = tmp_path / "in.jsonl", tmp_path / "out.xlsx"
    table.write_text('{"id": "007", "Product Name": "{id}", "passed": "mine"}\n')
    server = fake_server(writer=["=SUM(A1)"])
    template = 'Sell {product name} as {"a": 1} {{b}}'
    assert redraft("batch", table, "-o", out, "--template", template, *server.flags).returncode == 0
    assert 'Sell {id} as {"a": 1} {b}' in server.prompts("writer")[0]
    header, row = openpyxl.load_workbook(out).active.rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert (cells["id"].value, cells["input_passed"].value) == ("007", "mine")
    assert (cells["text"].value, cells["text"].data_type) == ("=SUM(A1)", "s")


def test_a_text_column_is_improved(fake_server, tmp_path):
    table, out = tmp_path / "in.tsv", tmp_path / "out.csv"
    table.write_text("brief\ttext\nUse only lowercase letters.\tTea Is Old.\n")
    redraft("batch", table, "-o", out, *fake_server(writer=["unused"]).flags)
    (row,) = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    assert (row["input_text"], row["text"]) == ("Tea Is Old.", "tea is old.")


def test_fields_are_columns_that_clash_with_none_and_run_no_formula(fake_server, tmp_path):
    table, out = tmp_path / "in.csv", tmp_path / "out.csv"
    table.write_text("brief,Description\nSell tea.,mine\n")
    server = fake_server(writer=["Headline 1: =Tea\nHeadline 2: Hot\nDescription: Tea is old."])
    redraft("batch", table, "-o", out, *server.flags)
    (row,) = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    assert (row["headline_1"], row["headline_2"]) == ("'=Tea", "Hot")
    assert (row["Description"], row["output_description"]) == ("mine", "Tea is old.")


def test_a_csv_output_is_read_back_as_it_was_meant(tmp_path):
    cells = ["- a list", "=1+1", "@home", "'=kept", "'Tis so", "-5", "'-5", "plain"]
    write_table(tmp_path / "out.csv", ["text", "=n"], ({"text": it, "=n": 1} for it in cells))
    table = read_table(tmp_path / "out.csv", wanted=["text", "=n"])
    assert [row.get("text") for row in table] == cells


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_sigterm_leaves_the_finished_rows(fake_server, table, tmp_path):
    server = fake_server(writer=lambda p: KeepAlive() if len(server.requests) > 2 else echo(p))
    out = tmp_path / "out.jsonl"
    with started("batch", table, "-o", out, "--concurrency=1", *server.flags) as process:
        wait_until(lambda: len(server.requests) >= 3)
        process.terminate()
        assert "Interrupted" in process.communicate()[1]
    assert [row["text"] for row in lines(out)] == ["On topic 0", "On topic 1"] + [""] * 28


def test_the_same_command_finishes_only_what_is_missing(fake_server, table, tmp_path):
    hang = threading.Event()
    hang.set()
    server = fake_server(
        writer=lambda p: KeepAlive() if hang.is_set() and len(server.requests) > 10 else echo(p)
    )
    arguments = ("batch", table, "-o", tmp_path / "out.jsonl", "--concurrency=3", *server.flags)
    with started(*arguments) as process:
        wait_until(lambda: len(server.requests) >= 13)
        assert "Another process" in redraft(*arguments).stderr
        process.kill()
    before = len(server.requests)
    assert before <= 13, "no more rows are in flight than the concurrency allows"
    hang.clear()
    table.write_text(table.read_text().replace("brief\n", "brief\nnew,topic 0\n"))
    assert redraft(*arguments).returncode == 0
    assert len(server.requests) == 31 + 3
    expected = [("new", "On topic 0")] + [(f"{n:03}", f"On topic {n}") for n in range(30)]
    assert [(row["id"], row["text"]) for row in lines(tmp_path / "out.jsonl")] == expected
    assert redraft(*arguments).returncode == 0
    assert len(server.requests) == 34


def test_a_bad_key_stops_the_batch_early_and_it_can_go_on(fake_server, table, tmp_path):
    server = fake_server(writer=[Say("Tea.")] + [Fail(401)] * 20 + ["Tea."])
    out = tmp_path / "out.jsonl"
    arguments = ("batch", table, "-o", out, "--concurrency=1", *server.flags)
    done = redraft(*arguments)
    assert (done.returncode, len(server.requests)) == (3, 21)
    assert [bool(row["error"]) for row in lines(out)] == [False] + [True] * 29
    assert redraft(*arguments).returncode == 0
    assert {row["text"] for row in lines(out)} == {"Tea."}


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (["--template", "Sell {product}"], 'no column "product"'),
        (["--concurrency=0"], "--concurrency"),
    ],
)
def test_a_bad_batch_is_refused_before_any_call(fake_server, table, tmp_path, extra, message):
    server = fake_server(writer=echo)
    done = redraft("batch", table, "-o", tmp_path / "out.csv", *extra, *server.flags)
    assert (done.returncode, server.requests) == (2, [])
    assert message in done.stderr
    assert "overwrite" in redraft("batch", table, "-o", table, *server.flags).stderr
