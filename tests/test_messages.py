"""Every message can be said in both languages, and keeps its code through the journal."""

import copy
import re
from pathlib import Path
from string import Formatter

import pytest

import redraft
from redraft.messages import Message, add_messages, in_language, plain, worded
from redraft.messages.catalogue import catalogue
from redraft.requirements import Finding

SOURCE = Path(redraft.__file__).parent
AREAS = sorted(file.stem for file in SOURCE.glob("messages/en/*.toml"))


def arguments(wording):
    forms = wording if isinstance(wording, list) else [wording]
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name}


@pytest.mark.parametrize("area", AREAS)
def test_chinese_has_every_wording_and_needs_no_other_argument(area):
    english, chinese = catalogue("en", area), catalogue("zh", area)
    assert english.keys() == chinese.keys()
    assert [c for c in chinese if arguments(chinese[c]) - arguments(english[c]) - {"n"}] == []


def test_every_code_in_the_source_has_a_wording():
    source = "".join(file.read_text(encoding="utf-8") for file in SOURCE.rglob("*.py"))
    codes = set(re.findall(r'Message\(\s*"(\w+\.[\w.-]+)"', source))
    assert {code for code in codes if code not in catalogue("en", code.split(".")[0])} == set()


@pytest.fixture
def message():
    add_messages("en", "tea", {"cups": ["{n} cup", "{n} cups"], "order": "{who} wants {cups:or}"})
    add_messages("zh", "tea", {"cups": "{n} 杯", "order": "{who}要{cups:or}"})
    return Message("tea.order", who="{Table 4}", cups=[Message("tea.cups", n=n) for n in (1, 2)])


def test_a_message_is_its_english_wording_until_it_is_worded(message):
    assert message == "{Table 4} wants 1 cup or 2 cups"
    assert worded(copy.deepcopy(message), "zh") == "{Table 4}要1 杯或2 杯"


def test_a_stored_message_keeps_its_wording_and_can_be_worded_again(message):
    stored = in_language(Finding(requirement="Tea", message=message), "zh").model_dump_json()
    finding = Finding.model_validate_json(stored)
    assert finding.message == "{Table 4}要1 杯或2 杯"
    assert (
        plain(finding, "en").model_dump()
        == Finding(requirement="Tea", message=str(message)).model_dump()
    )


def test_a_code_that_this_release_does_not_know_keeps_its_stored_wording():
    stored = {"requirement": "Tea", "message": "Cold", "codes": {"message": {"code": "tea.cold"}}}
    assert plain(Finding.model_validate(stored), "zh").message == "Cold"
