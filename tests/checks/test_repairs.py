import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.checks.check import Check
from redraft.checks.given import glossary
from redraft.checks.repairs import repair
from redraft.checks.run import run_checks
from redraft.text.structure import code_blocks

LOWER = Check(count="uppercase", max=0)
UPPER = Check(count="lowercase", max=0)
NO_COMMAS = Check(count="symbol", of=(",",), max=0)
EMOJI = Check(count="emoji")
HASHTAGS = Check(count="hashtags", max=0)
QUOTED = Check(count="quoted")
CLOSING = Check(count="end", of=("Any questions?",))
TITLE = Check(count="titles", of=("<<", ">>"))
TWO_PARAGRAPHS = Check(count="paragraphs", min=2, max=2)
TWO_PARTS = Check(count="parts", of=("***",), min=2, max=2)
TERMS = glossary({"utilize": "use", "user": "administrator", "error": "URL"})


@pytest.mark.parametrize(
    ("checks", "before", "after"),
    [
        ([LOWER], "See `Make` At https://A.org/B", "see `Make` at https://A.org/B"),
        ([UPPER], "---\na: b\n---\nGo [on](x.md)", "---\na: b\n---\nGO [ON](x.md)"),
        (TERMS, "Utilize a user. The error! USER", "Use an administrator. The URL! ADMINISTRATOR"),
        ([EMOJI], "We won! 🎉🎉 Thanks. ✨", "We won! Thanks."),
        ([QUOTED], "Rain.\n", '"Rain."\n'),
        ([QUOTED], "# Rain\n\nIt fell.", '"\n# Rain\n\nIt fell."'),
        ([Check(count="json")], 'Here:\n{"a": [1]}', '{"a": [1]}'),
        ([TITLE], "**Rain**\n\nIt fell.", "<<Rain>>\n\nIt fell."),
        ([TITLE], "Title: Rain\n\nIt fell.", "Title: <<Rain>>\n\nIt fell."),
        ([CLOSING], "Done.", "Done.\n\nAny questions?"),
        ([CLOSING], "Done. Any questions.", "Done. Any questions?"),
        ([CLOSING, TWO_PARAGRAPHS], "One.\n\nTwo.", "One.\n\nTwo. Any questions?"),
        ([CLOSING, LOWER, QUOTED], '"done."', '"done.\n\nany questions?"'),
        ([Check(count="start", of=("Name a colour.",))], "Red.", "Name a colour.\n\nRed."),
        ([TWO_PARTS], "One.\r\n\r\nTwo.", "One.\r\n\r\n***\r\n\r\nTwo."),
        ([TWO_PARTS], "One.\n\n---\n\nTwo.", "One.\n\n***\n\nTwo."),
        ([TWO_PARTS.but(quote="2 paragraphs")], "One. Two.", "One.\n\n***\n\nTwo."),
        ([TWO_PARAGRAPHS], "The first.\n\nTwo.\n\nSix.", "The first.\n\nTwo. Six."),
        ([TWO_PARAGRAPHS], "一。二。三。四。", "一。二。\n\n三。四。"),
        ([Check(count="items", of=("bullet",), min=2)], "1. a\n2. b", "- a\n- b"),
        ([Check(count="postscripts", of=("P.P.S",))], "Bye.\n\nPS: call", "Bye.\n\nP.P.S call"),
        ([Check(count="symbol", of=("’", "…"), max=0)], "It’s late…", "It's late..."),
        ([Check(count="emphasis", max=0)], "A **bold *new*** day", "A bold new day"),
    ],
)
def test_exact_repairs(checks, before, after):
    repaired = repair(before, checks)
    assert repaired.text == after
    assert repaired.notes


@pytest.mark.parametrize(
    ("checks", "text"),
    [
        ([NO_COMMAS], "Let's eat, Grandma. Bring ham, eggs, and tea."),
        ([NO_COMMAS], '{\n"a": 1,\n"b": 2\n}'),
        ([UPPER], '{"ok": true}'),
        ([EMOJI], "I ❤️ rain.\n\nRating: ⭐⭐"),
        ([HASHTAGS], "We love #rain"),
        ([TITLE], "It fell.\n\nIt stopped."),
        ([CLOSING], "It stopped in the middle of a"),
        ([CLOSING, Check(count="words", max=2)], "All done."),
        ([Check(count="end", of=("happily ever after.",))], "They wed."),
        ([Check(count="start", of=("Once upon a time",))], "A fox ran."),
        ([Check(count="words", min=50), Check(count="phrase", of=("refund",))], "Too short."),
        ([Check(count="words", max=1)], "Much too long."),
        ([TWO_PARTS.but(quote="two different responses")], "One.\n\nAnd so on."),
        ([TWO_PARAGRAPHS], '"Stay. Please stay."'),
        ([Check(count="json")], 'Cut off: {"a": {"b": 1}, "c":'),
        (TERMS, 'She said, "we utilize it every day".'),
        ([QUOTED, CLOSING], ""),
    ],
)
def test_what_needs_a_writer_is_left_alone(checks, text):
    assert repair(text, checks) == (text, ())


PIECES = ["Utilize it. ", "a user, ", "1,000 ", "\n\n", "🎉", " #tag", "# Rain\n", "- item\n", '"']
CHECKS = [
    LOWER,
    UPPER,
    NO_COMMAS,
    EMOJI,
    HASHTAGS,
    QUOTED,
    CLOSING,
    TITLE,
    TWO_PARAGRAPHS,
    TWO_PARTS,
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES, "\n```py\nA, b\n```\n", "---\n"]), max_size=10).map("".join),
    st.lists(st.sampled_from([*CHECKS, *TERMS]), max_size=5),
)
def test_a_repair_is_idempotent_breaks_nothing_and_leaves_code(text, checks):
    mended = repair(text, checks).text
    assert repair(mended, checks) == (mended, ())
    for before, after in zip(run_checks(checks, text), run_checks(checks, mended), strict=True):
        assert after.met or not before.met
    assert all(block.of(text) in mended for block in code_blocks(text))
