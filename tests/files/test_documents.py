import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from redraft.errors import InputError
from redraft.files.documents import read_document, rewrite


@pytest.fixture
def saved(tmp_path):
    def save(data, name="a.md"):
        path = tmp_path / name
        path.write_bytes(data)
        return path

    return save


@pytest.mark.parametrize(
    ("content", "front_matter", "text", "first_line"),
    [
        ("Hi\n", "", "Hi", 1),
        ("\n \n  Hi \n\n", "", "  Hi ", 3),
        ("---\r\ntitle: A\r\n---\r\n\r\nHi\r\n", "---\ntitle: A\n---\n", "Hi", 5),
        ("---\n# note\n标题: 甲\n...\nHi", "---\n# note\n标题: 甲\n...\n", "Hi", 5),
        ("+++\na = 1\n+++\nHi", "+++\na = 1\n+++\n", "Hi", 4),
        ("---\n---\nHi\n---\n", "---\n---\n", "Hi\n---", 3),
        ("---\nA rule, then prose.\n---\nHi", "", "---\nA rule, then prose.\n---\nHi", 1),
        ("---\ntitle: never closed", "", "---\ntitle: never closed", 1),
    ],
)
def test_the_body_is_told_from_what_surrounds_it(saved, content, front_matter, text, first_line):
    document = read_document(saved(content.encode()))
    assert (document.front_matter, document.text) == (front_matter, text)
    assert document.first_line == first_line
    assert document.with_text(document.text) == content.replace("\r\n", "\n")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("codec", "word"),
    [
        ("utf-8", "😀"),
        ("utf-8-sig", "é"),
        ("utf-16", "字"),
        ("utf-16-be", "é"),
        ("gbk", "中文"),
        ("cp1252", "é"),
    ],
)
def test_rewriting_changes_only_the_body(saved, codec, word, end):
    def content(body):
        return f"---\ntitle: {word}\n---\n\n{body}\n".replace("\n", end).encode(codec)

    path = saved(content("Old\ntext"))
    rewrite(read_document(path), f"New {word}\n\ntext\n\n")
    assert path.read_bytes() == content(f"New {word}\n\ntext")


def test_unchanged_lines_keep_their_own_ends(saved):
    path = saved(b"one\r\ntwo\nthree\r\nfour\rfive\r\nlast")
    rewrite(read_document(path), "zero\none\ntwo\nfour\n5\nlast\n")
    assert path.read_bytes() == b"zero\r\none\r\ntwo\nfour\r5\r\nlast"


PIECES = ["a", "é", " ", "\n", "\r\n", "\r", "---", "k: v"]
contents = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(contents, contents)
def test_any_file_can_be_put_back(saved, content, new_text):
    document = read_document(saved(content.encode()))
    assert document.as_saved(document.text) == content
    with_newlines = document.as_saved(new_text).replace("\r\n", "\n").replace("\r", "\n")
    assert with_newlines == document.with_text(new_text)


@pytest.mark.parametrize(("text", "codec"), [("café", "cp1252"), ("台北特價", "big5")])
def test_a_character_that_the_encoding_lacks_is_refused(saved, text, codec):
    path = saved(text.encode(codec))
    with pytest.raises(InputError, match="cannot hold '😀'"):
        rewrite(read_document(path), "😀")
    assert path.read_bytes() == text.encode(codec)


@pytest.mark.parametrize(
    ("codec", "word"),
    [("shift_jis", "東京"), ("big5", "台北特價"), ("cp1250", "Zażółć gęślą jaźń")],
)
def test_a_legacy_file_is_read_named_and_kept_in_its_encoding(saved, codec, word):
    path = saved(f"{word} Sale\r\n".encode(codec))
    document = read_document(path)
    assert (document.text, len(document.warnings)) == (f"{word} Sale", 1)
    rewrite(document, f"{word} Offer")
    assert path.read_bytes() == f"{word} Offer\r\n".encode(codec)


@pytest.mark.parametrize(("codec", "word"), [("windows-1250", "Łódź"), ("big5", "台北")])
def test_html_is_read_in_the_encoding_that_it_declares(saved, codec, word):
    html = f'<head>\n<meta charset="{codec}">\n</head>\n<p>{word}</p>'
    assert read_document(saved(html.encode(codec), "a.html")).text == word


def test_a_new_character_is_not_written_on_a_guess_that_would_not_read_it_back(saved):
    path = saved("Größe".encode("cp1252"))
    with pytest.raises(InputError, match="only assumed"):
        rewrite(read_document(path), "Ïðèâåò ìèð")  # these bytes are Russian in Windows-1251
    rewrite(read_document(path, encoding="cp1252"), "Ïðèâåò ìèð")
    assert path.read_bytes() == "Ïðèâåò ìèð".encode("cp1252")


def test_an_edit_made_meanwhile_is_not_overwritten(saved):
    document = read_document(saved(b"mine"))
    path = saved(b"ours")
    with pytest.raises(InputError, match="changed since it was read"):
        rewrite(document, "new")
    assert path.read_bytes() == b"ours"


def test_a_format_that_would_be_lost_is_not_rewritten(saved):
    with pytest.raises(InputError, match="HTML formatting would be lost"):
        rewrite(read_document(saved(b"<p>Hi</p>", "a.html")), "new")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old Office format or has a password"),
        ("a.docx", b"PK\x03\x04 cut off", "damaged or is not a Word file"),
        ("a.docx", b"", "damaged or is not a Word file"),
        ("a.rtf", b"{\\rtf1 Hi}", "Rich Text"),
        ("a.txt", b"%PDF-1.7", "only be a source"),
        ("a.md", b"\x7fELF\2\1\1\0\0\0\0\0", "not text"),
        ("a.md", b"x" * 20_000_001, "limit of 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_explained(saved, name, data, cause):
    with pytest.raises(InputError, match=cause):
        read_document(saved(data, name))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="There is no file"):
        read_document(tmp_path / "a.md")
    with pytest.raises(InputError, match="is a folder"):
        read_document(tmp_path)


def test_markdown_loads_no_heavy_library(saved):
    script = (
        "import pathlib, sys, redraft.files.documents as documents;"
        "documents.read_document(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, saved("Café 中文".encode())]
    loaded = set(subprocess.check_output(command, text=True).split())
    heavy = {
        "bs4",
        "charset_normalizer",
        "docx",
        "lxml",
        "mammoth",
        "openpyxl",
        "pypdf",
        "rapidfuzz",
    }
    assert not loaded & heavy
