import pytest

from redraft.text.looping import loop_start

CHORUS = "Row the boat across the bay, and sing until the break of day.\n"


def test_a_loop_starts_after_its_first_turn():
    once = f"A start!{CHORUS}"
    assert loop_start(once + CHORUS * 5 + CHORUS[:9]) == len(once)


@pytest.mark.parametrize(
    "text", ["", "Tea.", CHORUS * 3, "".join(f"Verse {n}.\n{CHORUS}" for n in range(9)), "-" * 80]
)
def test_a_refrain_or_a_rule_is_no_loop(text):
    assert loop_start(text) is None
