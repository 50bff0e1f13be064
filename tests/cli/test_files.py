"""The command's files: encodings, folders, markups, Word, and inputs that must survive."""

import json
import re
import stat
import sys

import docx
import pytest
from support.command import redraft

import redraft as api
from redraft.runs.originals import original_of


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def server(fake_server):
    return fake_server(writer=["Tea is old."], reviser=["We use good beans."])


@pytest.fixture
def letter(folder):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Our letterhead"
    document.add_paragraph("We leverage good beans.")
    document.add_table(1, 2).cell(0, 0).text = "Price"
    document.save(folder / "a.docx")
    return folder / "a.docx"


def tracked(path):
    """The words removed and added, once the file is seen to be the author's own."""
    document = docx.Document(path)
    assert document.sections[0].header.paragraphs[0].text == "Our letterhead"
    assert len(document.tables) == 1
    paths = ("//w:delText/text()", "//w:ins//w:t/text()")
    return tuple("".join(document.element.xpath(each)).strip() for each in paths)


def test_a_word_file_comes_back_with_tracked_changes(server, letter, folder, own_home):
    before, flags = letter.read_bytes(), ("--ban=leverage", *server.flags)
    assert redraft("improve", letter, "-o", "b.docx", "--run-id=r", *flags).returncode == 0
    assert (tracked("b.docx"), letter.read_bytes()) == (("leverage", "use"), before)
    redraft("improve", letter, "--in-place", "--run-id=same", *flags)
    redraft("fork", "r", "-o", "fork.docx", "--run-id=f")
    redraft("improve", "b.docx", "--run-id=r", *flags)  # refused, as the id is taken
    assert original_of("r") == before
    api.delete("r")
    redraft("export", "f", "-o", "export.docx")
    for name in (letter, "fork.docx", "export.docx"):
        assert tracked(name) == ("leverage", "use")
    copies = list((own_home / "originals").iterdir())
    assert (len(copies), original_of("r")) == (2, None)
    assert sys.platform == "win32" or {stat.S_IMODE(c.stat().st_mode) for c in copies} == {0o600}


def test_a_hand_edit_is_tracked_in_the_word_file_too(server, letter, folder):
    done = redraft("improve", letter, "--ban=leverage", "--review", "--run-id=r", *server.flags)
    (folder / "mine.md").write_bytes(done.stdout.replace("use", "sauté").encode("mac_roman"))
    redraft("resume", "r", "--edited=mine.md", "--encoding=mac_roman", "-o", "b.docx")
    assert tracked("b.docx") == ("leverage", "sauté")


def test_a_word_file_that_changed_during_the_run_is_left_alone(fake_server, letter):
    def revise(prompt):
        letter.write_bytes(b"saved meanwhile")
        return "We use good beans."

    flags = fake_server(writer=["unused"], reviser=revise).flags
    done = redraft("improve", letter, "--in-place", "--ban=leverage", *flags)
    assert (done.returncode, letter.read_bytes()) == (2, b"saved meanwhile")
    assert "changed since it was read" in done.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ("improve", "a.docx", "--json"),
        ("improve", "a.docx", "--diff"),
        ("export", "r", "--format=md"),
        ("show", "r"),
    ],
)
def test_plain_text_is_never_written_under_a_word_files_name(letter, folder, arguments):
    done = redraft(*arguments, "-o", "x.docx")
    assert "would hold plain text" in done.stderr and not (folder / "x.docx").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("write", "Tea.", "--source=notes.md", "-o", "notes.md"),
        ("write", "--brief-file=notes.md", "-o", "other-name.md"),
        ("write", "Tea.", "--recipe=notes.md", "-o", "./notes.md"),
        ("improve", "notes.md", "--brief-file=other-name.md", "--in-place"),
        ("fork", "r", "--source=notes.md", "-o", "notes.md"),
        ("batch", "a.csv", "--template-file=notes.md", "-o", "notes.md"),
    ],
)
def test_an_output_that_is_an_input_is_refused_before_any_call(server, folder, arguments):
    (folder / "notes.md").write_text("Tea is green.")
    (folder / "other-name.md").hardlink_to(folder / "notes.md")
    done = redraft(*arguments, *server.flags)
    assert (done.returncode, server.requests) == (2, [])
    assert "would overwrite" in done.stderr
    assert (folder / "notes.md").read_text() == "Tea is green."


def test_each_assumed_encoding_is_a_warning_of_the_run(server, folder):
    for name in ("text.md", "brief.md", "source.md"):
        (folder / name).write_bytes("Our café is open.".encode("cp1252"))
    arguments = ("improve", "text.md", "--brief-file=brief.md", "--source=source.md", "--json")
    flags = (*server.flags, "--critic-model=none")
    done = redraft(*arguments, *flags)
    named = [w.split()[0] for w in json.loads(done.stdout)["warnings"] if "Windows-1252" in w]
    assert named == ["text.md", "brief.md", "source.md"] and done.stderr.count("Windows-1252") == 3
    assert "Windows-1252" not in redraft(*arguments, "--encoding=latin-1", *flags).stderr


def test_check_takes_an_encoding_for_standard_input(folder):
    done = redraft(
        "check",
        "-",
        "--ban=東京",
        "--encoding=iso2022_jp",
        stdin="東京".encode("iso2022_jp").decode(),
    )
    assert done.returncode == 1 and done.stdout.startswith("<stdin>:1:1:")


def test_check_takes_folders_and_says_what_it_skips(folder):
    for name in ("b.md", "a/z.txt", "c.rst", ".git/x.md", "node_modules/y.md", "a/logo.png"):
        (folder / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / name).write_text("We leverage beans.")
    done = redraft("check", "docs", "--ban=leverage")
    files = [line.split(":")[0].replace("\\", "/") for line in done.stdout.splitlines()]
    assert (done.returncode, files) == (1, ["docs/a/z.txt", "docs/b.md", "docs/c.rst"])
    assert ".git, a/logo.png, node_modules" in done.stderr
    assert "c.rst: This text is in reStructuredText" in done.stderr
    (folder / "empty").mkdir()
    assert redraft("check", "empty", "--ban=leverage").returncode == 2


def test_code_repairs_nothing_in_a_markup_that_only_the_files_name_shows(server, folder):
    (folder / "a.rst").write_text("Tea is OLD.")
    flags = (
        "--brief=Write in all lowercase.",
        "--max-revisions=0",
        "--run-id=r",
        "--critic-model=none",
    )
    assert redraft("improve", "a.rst", *server.flags, *flags).stdout == "Tea is OLD.\n"
    fork = api.fork("r")
    assert fork.text == "Tea is OLD." and any("reStructuredText" in w for w in fork.warnings)


def test_a_chinese_brief_is_answered_wholly_in_chinese(fake_server, folder):
    (folder / "甲.md").write_text("绿茶很香！", encoding="utf-8")
    brief, server = "不超过20字，不要用感叹号。", fake_server(writer=["绿茶很香。"])
    flags = (*server.flags, "--critic-model=none", "--run-id=1")
    for arguments in (
        ("write", brief, *flags),
        ("show", "1"),
        ("checklist", brief),
        ("check", "甲.md", "--brief", brief),
        ("check", "乙.md", "--brief", brief),
    ):
        done = redraft(*arguments)
        shown = re.sub(r"openai:\w+|--\w+|redraft|\.md", "", done.stdout + done.stderr)
        assert shown.strip() and not re.search("[A-Za-z]", shown), shown
