import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.checks.check import Check, Part
from redraft.checks.describe import describe
from redraft.checks.given import glossary
from redraft.checks.kinds import wording
from redraft.checks.run import run_checks

LETTER = "Dear Sam,\n\nIt shipped.\n\nIt works.\n\nBest regards,\nAlex"
# The fields of a check, a text, and what the check counts there.
COUNTS = [
    ({"count": "characters"}, "# Hi\n\n**a** b", 5),
    ({"count": "characters", "of": "no spaces"}, "a b c", 3),
    ({"count": "sentences"}, "# Title\n\nOne. Two!\n\n- three", 3),
    ({"count": "paragraphs"}, "<<Title>>\n\nOne.\n\n***\n\nTwo.", 2),
    ({"count": "lines"}, "# Rain\n\none\ntwo\n\nthree", 3),
    ({"count": "items"}, "1. a\n   - b\n2. c", 2),
    ({"count": "items", "of": "bullet"}, "1. a\n   - b\n\n*not* one", 1),
    ({"count": "parts", "of": "***"}, "a ***bold*** b\n***\nc\n* * *\nd *** e\n******", 4),
    ({"count": "headings"}, "# a\n\nb\n===\n\n#hashtag", 2),
    ({"count": "sections", "of": "Section"}, "## Section 1\nsee section 3\n**SECTION II**", 2),
    ({"count": "sections", "of": "章"}, "第一章 起\n正文\n第2章 承", 2),
    ({"count": "titles", "of": ("<<", ">>")}, "<<Rain>> and << >>", 1),
    ({"count": "titles"}, "Spring Rain\n\nIt fell.", 1),
    ({"count": "titles"}, LETTER, 0),
    ({"count": "placeholders"}, "[name] [a](b) [1] `[x]` 【地址】", 2),
    ({"count": "postscripts"}, "Bye. P.S. one\np.p.s two, PS5", 2),
    ({"count": "postscripts", "of": "P.P.S"}, "P.S. one", 0),
    ({"count": "emphasis"}, "*a* **b** _c_ snake_case_name 2*3*4 * d *", 3),
    ({"count": "emphasis", "of": "bold"}, "**a *b* c** ***d*** **标题：**正文", 3),
    ({"count": "phrase", "of": "can"}, "Can we? Scan, can't, `can`, 我can做", 2),
    ({"count": "phrase", "of": "don't go"}, "**Don’t**\ngo", 1),
    ({"count": "phrase", "of": "Go", "match_case": True}, "go Go", 1),
    ({"count": "phrase", "of": ("refund", "run"), "inflected": True}, "refunded ran running", 3),
    ({"count": "phrase", "of": "C++"}, "C++ and C", 1),
    ({"count": "phrase", "of": "退款"}, "申请退款后", 1),
    ({"count": "symbol", "of": (",", "，")}, "a, b，`c,d` https://e.org/f,g", 2),
    ({"count": "symbol", "of": "*"}, "**a** `*`", 4),
    ({"count": "pattern", "of": r"R\d"}, "R7 r8 `R9`", 1),
    ({"count": "capital_words"}, "I AM so WELL-KNOWN, 好", 2),
    ({"count": "uppercase"}, "McDonald https://A.org `B`", 2),
    ({"count": "lowercase"}, "ABc", 1),
    ({"count": "emoji"}, "👨‍👩‍👧 🇫🇷 👍🏽 ❤️ © → 1", 4),
    ({"count": "hashtags"}, "# Title\n#one C# #2 https://a.org/#b #话题#", 2),
    ({"count": "hashtags"}, "#like_this #throwbackThursday #ff5733 `#code`", 2),
    ({"count": "phrase", "of": "hop", "inflected": True}, "hopping hoping hops", 2),
    ({"count": "leftovers"}, "Sure! Here is the email:\n\nHi [Your name], see [1] [sic].", 2),
    ({"count": "grade"}, "The cat sat on the mat.", 0),
    ({"count": "start", "of": "dear"}, "**Dear** Sam", 1),
    ({"count": "start", "of": "Dear"}, "Dearest Sam", 0),
    ({"count": "start", "of": "# Notes"}, "# Notes\n\nText", 1),
    ({"count": "end", "of": "Any questions?"}, '"Done. *Any questions?*"', 1),
    ({"count": "end", "of": "peace"}, "Go in peace.", 1),
    ({"count": "end", "of": "ace"}, "Go in peace", 0),
    ({"count": "answer", "of": ("yes", "no")}, "Yes, at no cost.", 1),
    ({"count": "answer", "of": ("yes", "no")}, "Maybe yes, maybe no.", 0),
    ({"count": "quoted"}, "“All of it.”\n", 1),
    ({"count": "quoted"}, '"', 0),
    ({"count": "language", "of": "zh"}, "今天用 Python 写了一个小工具。", 1),
    ({"count": "json"}, '```json\n{"a": 1}\n```', 1),
    ({"count": "json"}, '{"a": NaN}', 0),
    ({"count": "json"}, "[" * 5000, 0),
]


def outcome(text, **fields):
    return run_checks([Check(**fields)], text)[0]


@pytest.mark.parametrize(("fields", "text", "count"), COUNTS, ids=lambda value: str(value)[:30])
def test_what_is_counted(fields, text, count):
    found = outcome(text, **fields, min=count, max=count)
    assert (found.count, found.met, found.gap, found.findings) == (count, True, 0, ())


@pytest.mark.parametrize(("text", "count"), [("Yes.\n***\nyes.", 1), ("A\n***\nB\n***\nA", 3)])
def test_a_repeated_part_makes_up_no_number_but_can_be_one_too_many(text, count):
    found = outcome(text, count="parts", of="***", min=2, max=2)
    assert (found.count, found.met) == (count, False)


def test_a_length_fault_says_how_far_and_what_to_do():
    found = outcome("word " * 212, count="words", max=150)
    (finding,) = found.findings
    assert (finding.message, finding.fix) == ("212 words, at most 150", "Remove about 62 words.")
    assert finding.span is None


def test_chinese_is_counted_and_shown_in_characters():
    found = outcome("字" * 300, count="words", min=200)
    assert (found.met, found.evidence) == (True, "300 characters, at least 200")


def test_the_gap_shrinks_as_the_text_gets_nearer():
    gaps = [outcome("word " * n, count="words", min=100, max=150).gap for n in (0, 1, 50, 99, 100)]
    assert gaps == sorted(set(gaps), reverse=True)
    each = {"count": "words", "within": Part(unit="sentence"), "max": 2}
    assert outcome("A b c d. E f g.", **each).gap > outcome("A b c d. E f.", **each).gap


def test_each_use_beyond_the_limit_has_a_place():
    text = "Very very\n\n```\nvery\n```\n\nVERY"
    found = outcome(text, count="phrase", of="very", max=1)
    assert [finding.span.of(text) for finding in found.findings] == ["very", "VERY"]


def test_code_can_hold_what_is_required():
    assert outcome("Run:\n\n```sh\ngit push --force\n```", count="phrase", of="--force").met


def test_a_term_is_not_at_fault_inside_its_preferred_term():
    (found,) = run_checks(glossary({"Code": "VS Code"}), "VS Code or Code")
    assert [finding.span.start for finding in found.findings] == [11]


@pytest.mark.parametrize(
    ("part", "at_fault"),
    [
        (Part(unit="title"), ["Red fox"]),
        (Part(unit="paragraph", number=1), ["One. Two words."]),
        (Part(unit="sentence"), ["Two words.", "an item"]),
        (Part(unit="item"), ["an item"]),
        (Part(unit="line", number=-1), ["an item"]),
        (Part(unit="part", number=2, separator="***"), ["- an item"]),
    ],
)
def test_a_check_within_parts_points_at_those_at_fault(part, at_fault):
    text = "# Red fox\n\nOne. Two words.\n\n***\n\n- an item"
    found = outcome(text, count="words", within=part, max=1)
    assert [finding.span.of(text) for finding in found.findings] == at_fault


def test_the_wrong_first_word_and_a_missing_part():
    second = {"count": "start", "of": "Then", "within": Part(unit="paragraph", number=2)}
    assert outcome("One.\n\nNext we ate.", **second).findings[0].quote == "Next"
    assert outcome("One.", **second).evidence == "paragraph 2 is missing"


@pytest.mark.parametrize("paragraphs", [2, 4])
def test_a_letter_may_count_its_greeting_and_signature_or_not(paragraphs):
    assert outcome(LETTER, count="paragraphs", min=paragraphs, max=paragraphs).met


def test_an_empty_text_meets_nothing():
    found = outcome(" \n", count="words", max=150)
    assert (found.met, found.evidence) == (False, "the text is empty")


def test_a_slow_pattern_is_undecided(monkeypatch):
    monkeypatch.setattr(wording, "PATTERN_SECONDS", 0.05)
    found = outcome("a" * 60 + "!", count="pattern", of="(a|aa)+$")
    assert found.met is None
    assert "time" in found.evidence


def test_reading_level():
    hard = "Organizational interdependencies necessitate comprehensive administrative evaluation."
    assert outcome(hard, count="grade", max=8).met is False
    assert outcome("这是中文。", count="grade", max=8).met is None


def test_json_nearer_to_its_schema_has_a_smaller_gap():
    check = {"count": "json", "json_schema": {"required": ["a", "b"]}}
    found = [outcome(text, **check) for text in ("no", "{}", '{"a": 1}', '{"a": 1, "b": 2}')]
    assert found[0].gap > found[1].gap > found[2].gap > found[3].gap == 0
    assert "'b' is a required property" in found[2].findings[0].message


def test_a_schema_reference_is_not_followed(tmp_path):
    schema = tmp_path / "schema.json"
    schema.write_text('{"type": "object"}')
    assert outcome("{}", count="json", json_schema={"$ref": schema.as_uri()}).met is None


@pytest.mark.parametrize(
    ("fields", "line"),
    [
        ({"count": "words", "max": 150}, "At most 150 words"),
        ({"count": "phrase", "of": "synergy", "max": 0}, "Does not use “synergy”"),
        ({"count": "symbol", "of": (",", "，"), "max": 0}, "No commas"),
        ({"count": "items", "of": "bullet", "min": 1, "max": 1}, "Exactly 1 bullet item"),
        (
            {"count": "words", "within": {"unit": "sentence"}, "min": 5, "max": 20},
            "Each sentence has 5 to 20 words",
        ),
        ({"count": "language", "of": "es"}, "Is written in Spanish"),
        ({"count": "emoji", "label": "Sober"}, "Sober"),
    ],
)
def test_descriptions(fields, line):
    assert describe(Check(**fields)) == line


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.text('aB 好。.,\n\r\0#*_`[]()"<>|-{🎉', max_size=40),
    st.sampled_from([None, *(Part(unit=unit) for unit in ("sentence", "line", "item", "title"))]),
    st.sampled_from([{"min": 1}, {"max": 0}]),
)
def test_any_text_gets_consistent_outcomes(text, part, limits):
    checks = [Check(**fields, **limits, within=part) for fields, _, _ in COUNTS]
    for found in run_checks(checks, text):
        assert (found.met is False) == (found.gap > 0) == bool(found.findings)
        assert all(it.span.of(text) == it.quote for it in found.findings if it.span)
