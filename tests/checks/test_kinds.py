"""A kind is one class with its messages, and each can speak Chinese."""

import re

import pytest

import redraft
from redraft.checks.check import Check, Part
from redraft.checks.contradictions import contradictions
from redraft.checks.kinds import BUILT_IN, KINDS, Kind, Repair, kind_of
from redraft.checks.repairs import repair
from redraft.checks.run import run_checks
from redraft.errors import InputError
from redraft.messages import add_messages, plain, worded
from redraft.requirements import Verdict
from redraft.text.spans import Span

OF = {
    "parts": "***",
    "pattern": "雨",
    "language": "zh",
    "spelling": "british",
    "fields": "标题",
    "function": "builtins:str",
    **dict.fromkeys(("phrase", "symbol", "start", "end", "answer"), "雨"),
}


@pytest.fixture
def tabs():
    class Tabs(Kind):
        name = "tabs"
        is_local = True

        def find(self, check, document, region):
            return [Span(at, at + 1) for at in range(*region) if document.prose[at] == "\t"]

        def repairs(self, check, verdict, document):
            yield Repair([(finding.span, " ") for finding in verdict.findings], "Replaced tabs")

    add_messages("en", "checks", {"tabs": {"things": ["tab", "tabs"]}})
    add_messages("zh", "checks", {"tabs": {"things": "个制表符"}})
    yield Check(count="tabs", max=1)
    del KINDS["tabs"]


def test_a_program_adds_a_kind_with_one_class(tabs):
    text = "One\ttwo\tthree."
    assert not redraft.check(text, checks=[{"count": "tabs", "max": 1}]).passed
    (verdict,) = run_checks([tabs], text)
    assert (verdict.description, verdict.evidence) == ("At most 1 tab", "2 tabs, at most 1")
    assert worded(verdict.description, "zh") == "不超过 1 个制表符"
    assert repair(text, [tabs]) == ("One\ttwo three.", ("Replaced tabs",))
    assert contradictions([tabs, Check(count="tabs", min=2)])
    with pytest.raises(InputError, match="Did you mean 'tabs'"):
        Check(count="tabz", max=1)


def test_a_built_in_kind_cannot_be_replaced():
    with pytest.raises(InputError, match="already"):
        type("Words", (Kind,), {"name": "words", "__module__": __name__})


def test_the_schema_lists_the_built_in_kinds(tabs):
    listed = Check.model_json_schema()["properties"]["count"]["enum"]
    assert (len(listed), "words" in listed, "tabs" in listed) == (35, True, False)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if name != "command"])
def test_every_kind_speaks_chinese_after_it_is_stored(name):
    ranges = [{"max": 0}, *([] if KINDS[name].runs_user_code else [{"min": 1}])]
    checks = [
        Check(count=name, of=OF.get(name, ()), within=part, **limits)
        for limits in ranges
        for part in (None, Part(unit="sentence"), Part(unit="paragraph", number=-9))
        if not (part and name == "fields")
    ]
    for verdict in run_checks(checks, "# 雨\n\n雨停了，**天**晴了。[姓名] 🎉 #雨\n\n- 好"):
        stored = plain(Verdict.model_validate_json(verdict.model_dump_json()), "zh")
        said = [stored.description, stored.evidence]
        said += (words for it in stored.findings for words in (it.requirement, it.message, it.fix))
        # Python's own account of broken JSON is in English.
        assert not re.search("[a-z]{4}", re.sub("（Expecting.*", "", " ".join(said)))


@pytest.mark.parametrize(
    ("text", "fix"), [("字" * 9, "删去约 4 字。"), ("a " * 9, "删去约 4 个词。")]
)
def test_words_are_named_for_the_language_of_the_text(text, fix):
    (verdict,) = run_checks([Check(count="words", max=5)], text)
    assert worded(verdict.findings[0].fix, "zh") == fix


def test_errors_and_contradictions_speak_chinese():
    with pytest.raises(InputError) as raised:
        Check(count="words", min=5, max=2)
    assert "下限 5 大于上限 2" in worded(raised.value.message, "zh")
    (message,) = contradictions([Check(count="words", min=9), Check(count="words", max=3)])
    assert worded(message, "zh").startswith("“至少 9 个词”与“不超过 3 个词”无法同时满足")


def test_what_planning_asks_of_a_kind():
    lines, pattern = Check(count="lines", max=4), Check(count="pattern", of=("a",))
    assert kind_of(lines).is_size and kind_of(lines).fixes_shape(lines)
    assert not kind_of(lines).fixes_shape(lines.but(min=1, max=None))
    assert kind_of(pattern).is_slow and not kind_of(pattern).runs_user_code
    assert kind_of(lines).fix_for_amount(lines, 6, False) == "Remove 2 lines."
