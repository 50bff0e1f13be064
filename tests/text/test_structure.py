from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.text import structure
from redraft.text.counting import estimate_tokens

GUIDE = (
    "---\ntitle: Guide\n---\n# Setup\n\nInstall it.\nThen run it.\n\n"
    "- first\n  goes on\n  - nested\n\n```sh\n# no heading\n\n- no item\n```\n\n**Notes**\n\nDone."
)
PIECES = [
    "word ",
    "Dr. ",
    ". ",
    "\n",
    "\n\n",
    "\r\n",
    "# ",
    "- ",
    "```\n",
    "*",
    "好。",
    "> ",
    "    ",
]
texts = st.lists(st.sampled_from([*PIECES, "---\n", "|", "`", "\u3000"]), max_size=40).map("".join)
seeded = settings(derandomize=True, max_examples=150, deadline=None)


def pieces(find, text):
    return [span.of(text) for span in find(text)]


def test_the_parts_of_a_markdown_document():
    assert pieces(structure.headings, GUIDE) == ["# Setup", "**Notes**"]
    assert pieces(structure.items, GUIDE) == ["- first\n  goes on", "- nested"]
    assert pieces(structure.code_blocks, GUIDE) == ["```sh\n# no heading\n\n- no item\n```"]
    assert pieces(structure.paragraphs, GUIDE) == [
        "Install it.\nThen run it.",
        "- first\n  goes on\n  - nested",
        "Done.",
    ]
    assert len(structure.lines(GUIDE)) == 8


def test_plain_text_habits():
    assert len(structure.items("• one\n• two\n1、三\n（2）四\n3.5 is a number")) == 4
    assert len(structure.paragraphs("One ends.\n---\nTwo ends.")) == 2
    assert (
        len(
            structure.paragraphs(
                "\n".join(["这是一个没有空行隔开的段落，它比一行诗要长得多。"] * 3)
            )
        )
        == 3
    )
    assert len(structure.paragraphs("床前明月光，疑是地上霜。\n举头望明月，低头思故乡。")) == 1


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee paid $3.50, e.g. for tea.", "It was cold."],
        ["J. K. Rowling left the U.S. on Jan. 5.", "We met at 5 p.m.", "Then we ate."],
        ['"Stop!" she said.', '"Why?"', "He ran... and fell."],
        ["all lowercase.", "still splits."],
        ["See example.com/a.b or `x. y` now.", "**Bold.**", "It isn't.", "Next."],
        ["P.S. Call me."],
        ["So 5! = 120.", "他读了《你好吗？》这本书。"],
        ["It rose (Fig. 3b) and fell (Fig. S1).", "See Eq. (2)."],
        ["他说：“走吧！”", "我们就走了。", "价格是3.5元？"],
    ],
)
def test_sentences(expected):
    assert pieces(structure.sentences, " ".join(expected)) == expected


def test_sentences_leave_out_markers():
    assert pieces(structure.sentences, "## A title ##\n1. One. Two\n> Three") == [
        "A title",
        "One.",
        "Two\n> Three",
    ]


def test_sections_prefer_headings_and_keep_code_whole():
    first = "# A\n\n" + "One two three. " * 5 + "End."
    second = "# B\n\nIntro.\n\n```\na = b\n\nc = d\n```"
    text = f"{first}\n\n{second}\n"
    assert pieces(lambda t: structure.sections(t, 30), text) == [first, second]
    assert "```\na = b\n\nc = d\n```" in pieces(lambda t: structure.sections(t, 6), text)


@seeded
@given(texts, st.integers(3, 30))
def test_sections_cover_the_text_within_the_limit(text, limit):
    found = pieces(lambda t: structure.sections(t, limit), text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(estimate_tokens(piece) <= limit for piece in found)


@seeded
@given(texts)
def test_spans_are_ordered_and_trimmed(text):
    for name in ("paragraphs", "sentences", "lines", "items", "headings", "code_blocks"):
        spans = getattr(structure, name)(text)
        assert all(first.end <= second.start for first, second in pairwise(spans))
        assert all(span.of(text) == span.of(text).strip() != "" for span in spans)


def test_positions():
    assert structure.position("ab\ncd", 4) == (2, 2)
    assert structure.positions("a\r\nb\rc", [0, 3, 5]) == [(1, 1), (2, 1), (3, 1)]


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("WE DON'T   ship", "We don’t\n**ship"),
        ('"on Fridays."', "on Fridays"),
        ("We don't … Fridays", "We don’t\n**ship** on Fridays"),
        ("你好,世界", "你好，世界"),
        ("on Mondays", None),
        ("...", None),
        ("", None),
    ],
)
def test_locate(quote, found):
    text = "Straße. We don’t\n**ship** on Fridays, ever. 你好，世界"
    span = structure.locate(text, quote)
    assert (span and span.of(text)) == found
