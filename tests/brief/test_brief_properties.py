"""What holds of every brief, whatever it says."""

import time
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.brief import read_brief, unread
from redraft.checks.check import Check
from redraft.text.numbers import value_of

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)

FRAGMENTS = (
    "write|a|use|do not|no|each|at least|under|about|more than|exactly|or|and|to|0|1|3|200|1.5k|two"
    "|hundred|words|characters|sentences|paragraphs|paragraph|bullets|times|taglines|title|commas"
    '|the word|the letter|"tea"|" "|"..."|start with|end with|separated by|***|in French|keywords:'
    "|answer|one of|grade|level|P.S.|the following text|,|.|:|(|)|\n|\n\n|\n- |```|□|İ|\0"
    "|subject|headlines|body|JSON with|columns|cut it by|half|%|minute|speech|tweet|title case|und"
    "|标题|正文|【|】|缩短|分钟|写|不要|至少|每段|两三百|零|字|个|次|“茶”|以|开头|，|。|："
)
jumbles = st.lists(st.sampled_from(FRAGMENTS.split("|")), max_size=16).map(" ".join)


@quick
@given(st.one_of(jumbles, jumbles.map(lambda text: text.replace(" ", "")), st.text()))
def test_any_text_gives_valid_distinct_checks_that_quote_it(brief: str) -> None:
    checks = read_brief(brief, "A text to rework.")
    assert all(check.quote and check.quote in brief for check in checks)
    assert all(span.of(brief).strip() for span in unread(brief, checks))
    assert [Check(**check.model_dump()) for check in checks] == list(checks)
    assert len({check.but(quote="") for check in checks}) == len(checks)


@quick
@given(st.integers(31, 99_999))
def test_strict_and_inclusive_limits_differ_by_one(limit: int) -> None:
    def bounds(phrase: str) -> tuple[int | None, int | None]:
        (check,) = read_brief(f"Write a story, {phrase} {limit:,} words.")
        return check.min, check.max

    assert bounds("at most") == bounds("no more than") == (None, limit)
    assert bounds("at least") == bounds("not under") == (limit, None)
    assert bounds("fewer than") == (None, limit - 1)
    assert bounds("over") == (limit + 1, None)


@quick
@given(st.integers(1, 9), st.integers(1, 9), st.integers(1, 9))
def test_chinese_numerals_agree_with_digits(thousands: int, hundreds: int, tens: int) -> None:
    digit = "零一二三四五六七八九"
    in_han = f"{digit[thousands]}千{digit[hundreds]}百{digit[tens]}十"
    (check,) = read_brief(f"写一篇文章，不超过{in_han}字。")
    assert check.max == 1000 * thousands + 100 * hundreds + 10 * tens


RULES = ("No emojis.", "Use at most 90 words.", 'Mention "R7".', "Reply in French.", "No commas.")


@quick
@given(st.permutations(RULES))
def test_checks_come_in_the_order_of_the_brief(rules: list[str]) -> None:
    checks = read_brief(" ".join(rules))
    assert all(check.quote in rule for check, rule in zip(checks, rules, strict=True))


@quick
@given(st.lists(st.sampled_from(RULES), min_size=1), st.sampled_from(("```", '"""')))
def test_fenced_material_adds_nothing(pasted: list[str], fence: str) -> None:
    brief = "Summarize this in two sentences."
    assert read_brief("\n".join((brief, fence, *pasted, fence))) == read_brief(brief)


def test_a_rule_given_twice_is_one_check() -> None:
    (check,) = read_brief("No emojis. Really, do not use any emojis.")
    assert check.quote == "No emojis"


def test_the_quote_is_as_typed() -> None:
    quotes = [check.quote for check in read_brief("Blurb, Max. 60 WDS; don’t say “cheap”.")]
    assert quotes == ["Max. 60 WDS", "don’t say “cheap”"]


@pytest.mark.parametrize(
    "filler", ["The mill stood by the river. ", "“", "'a ", "<ab>", " ", "1", "一", "no a, ", "."]
)
def test_a_huge_brief_is_read_quickly(filler: str) -> None:
    material = filler * (200_000 // len(filler))
    started = time.process_time()
    checks = read_brief(f"Summarize the text below in under 50 words.\n\n{material}")
    assert [check.max for check in checks] == [49]
    assert time.process_time() - started < 10  # quadratic time would take minutes


WORDS = ["".join(letters) + "ous" for letters in product("bdfgklmnprst", "aeiou", repeat=2)]


@pytest.mark.parametrize("size", [200, 2500])
@pytest.mark.parametrize(
    ("opening", "item", "joint"),
    [
        ("Avoid these words: ", "{}", ", "),
        ("Avoid these words:\n", "{}", ", "),
        ("Never use ", '"{}"', ", "),
        ("禁用词：", "{}茶茶茶茶", "、"),
    ],
)
def test_a_long_list_is_read_to_its_end(opening: str, item: str, joint: str, size: int) -> None:
    items = [item.format(word) for word in WORDS[:size]]
    checks = read_brief(opening + joint.join(items))
    assert [check.of for check in checks] == [(item.strip('"'),) for item in items]
    assert {check.max for check in checks} == {0}


def test_a_long_list_of_alternatives_stays_one_check() -> None:
    (check,) = read_brief("Use at least one of " + ", ".join(f'"{word}"' for word in WORDS[:300]))
    assert len(check.of) == 300


def test_a_rule_at_the_end_of_a_long_sentence_is_read() -> None:
    (check,) = read_brief(f"Write a post {'about the old mill and ' * 200}me, in under 50 words.")
    assert check.max == 49


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,200", 1200),
        ("１．５万", 15_000),
        ("1.5 million", 1_500_000),
        ("Two hundred and five", 205),
        ("a thousand two hundred", 1200),
        ("one hundred and twenty-five thousand", 125_000),
        ("half a dozen", 6),
        ("a couple of hundred", 200),
        ("一千五", 1500),
        ("一千零五", 1005),
        ("一千五百万", 15_000_000),
        ("二〇二四", 2024),
        ("十五", 15),
        ("两百", 200),
        ("两三百", None),
        ("two hundred six hundred", None),
    ],
)
def test_the_value_of_a_number(written: str, value: int | None) -> None:
    assert value_of(written) == value
