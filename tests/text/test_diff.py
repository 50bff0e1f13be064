import random
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.text.diff import changes, unified

PIECES = [
    "the",
    "cat",
    "3.5",
    "it's",
    " ",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    ". ",
    ",",
    "我",
    "们",
    "。",
    "👩‍🔬",
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.text(max_size=20)


def marked(before, after):
    forms = {"same": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
    return "".join(forms[kind].format(text) for kind, text in changes(before, after))


def sides(pieces):
    return tuple(
        "".join(text for kind, text in pieces if kind != other) for other in ("added", "removed")
    )


@settings(derandomize=True, deadline=None, max_examples=400)
@given(texts, texts)
def test_the_pieces_join_into_both_texts(before, after):
    pieces = changes(before, after)
    assert sides(pieces) == (before, after)
    assert all(piece.text for piece in pieces)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "", ""),
        ("Same.", "Same.", "Same."),
        ("The quick brown fox", "The slow brown dog", "The [-quick-][+slow+] brown [-fox-][+dog+]"),
        ("It's 3.5 m long", "It's 3.7 m long", "It's [-3.5-][+3.7+] m long"),
        ("Well we left", "Well, we left", "Well[+,+] we left"),
        ("Go 👩‍🔬", "Go 👩‍🔧", "Go [-👩‍🔬-][+👩‍🔧+]"),
        ("欢迎大家试用新产品。", "欢迎试用新产品！", "欢迎[-大家-]试用新产品[-。-][+！+]"),
        (
            "Old words stay\nEnd",
            "Title\nNew words stay\nEnd",
            "[+Title\n+][-Old-][+New+] words stay\nEnd",
        ),
        (
            "We leverage the synergy of the platform.",
            "We rewrote the core of our editor.",
            "We [-leverage the synergy of the platform-][+rewrote the core of our editor+].",
        ),
    ],
)
def test_changes_read_well(before, after, expected):
    assert marked(before, after) == expected


def prose(seed, sentences):
    chance = random.Random(seed)
    words = [f"w{number}" for number in range(3000)]
    return [" ".join(chance.choices(words, k=10)) + ". " for _ in range(sentences)]


@pytest.mark.parametrize(
    ("before", "after"),
    [("".join(prose(1, 10_000)), "".join(prose(2, 10_000))), ("la " * 100_000, "la di " * 50_000)],
    ids=["wholly different", "repetitive"],
)
def test_a_hundred_thousand_words_are_compared(before, after):
    pieces = changes(before, after)
    assert sides(pieces) == (before, after)


def test_a_long_insertion_does_not_hide_what_follows_it():
    old, inserted = prose(1, 2_000), "".join(prose(2, 2_000))
    pieces = changes("".join(old), "".join([*old[:50], inserted, *old[50:]]))
    assert [(kind, len(text)) for kind, text in pieces if kind != "same"] == [
        ("added", len(inserted))
    ]


def test_a_patch_has_three_lines_of_context():
    before = "".join(f"{number}\n" for number in range(1, 11))
    assert unified(before, before, "a", "b") == ""
    assert unified(before, before.replace("5", "five"), "a", "b") == (
        "--- a\n+++ b\n@@ -2,7 +2,7 @@\n 2\n 3\n 4\n-5\n+five\n 6\n 7\n 8\n"
    )


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a\nb", "a\nb\n"),
        ("a\nb\n", "a\nc"),
        ("a\r\nb\r\n", "a\r\nc\r\n"),
        ("", "新\n"),
        ("a\n", ""),
        ("a\fb\rc\nd\n", "a\fb\rc\ne\n"),
        ("x\n" + "same\n" * 20 + "y\n", "same\n" * 20 + "z\nz\n"),
    ],
)
def test_git_applies_the_patch(tmp_path, before, after):
    file = tmp_path / "my notes.md"
    file.write_bytes(before.encode())
    patch = unified(before, after, "a/my notes.md", "b/my notes.md").encode()
    command = ["git", "-c", "core.autocrlf=false", "apply"]
    subprocess.run(command, input=patch, cwd=tmp_path, check=True, capture_output=True)
    assert file.read_bytes() == after.encode()
