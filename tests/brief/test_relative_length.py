"""Lengths that a brief gives relative to the text that is being reworked."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.brief import read_brief
from redraft.brief.implied_lengths import relative_length

ORIGINAL = "The mill stood by the river for many long years. " * 10  # 100 words

Range = tuple[int | None, int | None]


def ranges(brief: str, original: str | None = None) -> list[Range]:
    return [
        (check.min, check.max) for check in read_brief(brief, original) if check.count == "words"
    ]


@pytest.mark.parametrize(
    ("brief", "expected"),
    [
        ("Cut by half.", (35, 60)),
        ("halve it", (35, 60)),
        ("Make it half as long", (35, 60)),
        ("Cut it by at least half.", (None, 50)),
        ("Tighten this up by about 30%.", (49, 84)),
        ("Make it 10% shorter", (63, 95)),
        ("Trim to a third of its length", (23, 40)),
        ("Expand it to at least double the length.", (200, None)),
        ("Make it friendlier, no longer than now", (None, 100)),
        ("Fix the tone but don't make it any longer", (None, 100)),
        ("Keep it about the same length (within 10%).", (90, 110)),
        ("Make it shorter.", (None, 99)),
        ("缩短一半", (35, 60)),
        ("篇幅减半", (35, 60)),
        ("删掉三成", (49, 84)),
        ("压缩到原来的三分之一", (23, 40)),
        ("扩写到两倍", (170, 260)),
        ("润色一下，字数不要超过原文。", (None, 100)),
        ("Cut it by half, to 40 words at most.", (None, 40)),
    ],
)
def test_a_relative_length_becomes_a_number(brief: str, expected: Range) -> None:
    assert ranges(brief, ORIGINAL) == [expected]


@pytest.mark.parametrize(
    "brief",
    [
        "Say that we cut onboarding time by half.",
        "Cut the intro by half.",
        "Make the sentences shorter.",
        "Don't shorten it.",
        "Mention that the offer is no longer valid.",
        "Double check the figures.",
        "Keep all bullets the same length.",
        "我们的成本减少一半，写个喜报",
        "第二段缩短一半",
    ],
)
def test_other_changes_give_no_length(brief: str) -> None:
    assert ranges(brief, ORIGINAL) == []


@pytest.mark.parametrize(
    "layout",
    [
        "Cut this by half.\n\n{}",
        "Cut by half: {}",
        "Cut this by half.\n```\n{}\n```",
        "Cut this by half.\n> {}",
        'Cut this by half: "{}"',
        "Cut this by half.\n\n{}\n\nUse no emojis.",
        "{}\n\nHalve the text above.",
        "缩短一半：\n{}",
    ],
)
def test_pasted_text_is_the_original(layout: str) -> None:
    assert ranges(layout.format(ORIGINAL.strip())) == [(35, 60)]


@pytest.mark.parametrize(
    "brief", ["Cut by half.", f"Halve it.\n```{ORIGINAL}```\n```{ORIGINAL}```"]
)
def test_nothing_is_derived_without_one_clear_original(brief: str) -> None:
    assert ranges(brief) == []


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(50, 400), st.sampled_from((0.25, 0.5, 0.7, 0.9, 1.2, 2, 3)))
def test_a_range_admits_its_target_and_not_the_unchanged_text(size: int, ratio: float) -> None:
    check = relative_length("word " * size, ratio)
    assert check is not None
    assert check.allows(round(size * ratio))
    assert not check.allows(size)
