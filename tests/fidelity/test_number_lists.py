"""Commas may part numbers as well as group a number's thousands."""

import pytest

from redraft.fidelity.guard import fidelity_faults


@pytest.mark.parametrize(
    ("before", "after", "is_faithful"),
    [
        ("Use 101,102,103 today.", "Use 101102103 today.", False),
        ("Rooms 204,118 are shut.", "Rooms 204118 are shut.", False),
        ("请到305,412室。", "请到305412室。", False),
        ("Rooms 101,102,103 are shut.", "Rooms 101 and 102 and 103 are shut.", True),
        ("We sold 123,456,789 cups.", "We sold 123456789 cups.", True),
        ("It cost $101,102.", "It cost $101102.", True),
    ],
)
def test_a_list_of_numbers_is_not_joined_into_one(before, after, is_faithful):
    faults = fidelity_faults(before, after, asked=(), shortening=False, allowed=None)
    assert (not faults) == is_faithful
