import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.brief import read_brief
from redraft.checks.check import Check, Part
from redraft.checks.contradictions import contradictions
from redraft.checks.run import run_checks


@pytest.mark.parametrize(
    "brief",
    [
        "Write at least 300 words but keep it under 200 words.",
        "Write a 500-word essay in under 100 words.",
        "不少于800字，不超过500字。",
        'Include the word "Free" but never use the word "free".',
        'Use "tea" at least 3 times. Use "tea" at most twice.',
        'Mention "free shipping". Avoid the word "free".',
        'Start with "Hello, friend". No commas.',
        'End with "See you!" and use no exclamation marks.',
        'Include the exact word "tree". Do not use the letter e.',
        "Include the hashtag #Sale. No hashtags.",
        "Write in all caps and all lowercase.",
        "Use at least 3 all-caps words. No capital letters.",
        "Write at least 12 sentences in at most 10 words.",
        "Write at least 100 words. Stay under 80 characters.",
        'Start with "Dear team". Start with "Hello".',
        'End with "Thank you all so very much". Use at most 4 words.',
        "Each paragraph must have at least 50 words. Use at most 40 words in total.",
    ],
)
def test_an_impossible_brief_is_reported_with_both_quotes(brief: str) -> None:
    first, second = checks = read_brief(brief)
    (message,) = contradictions(checks)
    assert first.quote in message
    assert second.quote in message


@pytest.mark.parametrize(
    "brief",
    [
        "Write at least 200 words and at most 200 words.",
        'Mention "Acme". Write in all lowercase.',
        'Start with "Dear team". Write in all caps.',
        'Mention "freedom". Avoid the word "free".',
        'Mention either "free" or "gift". Avoid the word "free".',
        'Start with "Dear". Start with "Dear team".',
        'Start with "Yes". Paragraph 2 must start with "No".',
        'Mention "tea". Do not start with "tea".',
        "Write at least 300 words. Keep sentences under 20 words.",
        'Mention "Smith, Jones". No commas in the first paragraph.',
        "Write 3 bullet points. No numbered lists.",
        "Write 5 sentences. Use at most 2 paragraphs.",
        'Use "VS Code" instead of "Code". Mention "VS Code".',
    ],
)
def test_a_possible_brief_is_not_reported(brief: str) -> None:
    checks = read_brief(brief)
    assert len(checks) == 2
    assert contradictions(checks) == ()


def test_checks_without_quotes_are_named_by_their_descriptions() -> None:
    (message,) = contradictions([Check(count="words", min=9), Check(count="words", max=3)])
    assert "At least 9 words" in message
    assert "At most 3 words" in message


def test_two_languages_cannot_both_hold() -> None:
    assert contradictions([Check(count="language", of=(code,), min=1) for code in ("fr", "de")])


def test_another_form_or_case_may_escape_a_ban() -> None:
    required = Check(count="phrase", of=("run",), min=1)
    banned = Check(count="phrase", of=("run",), max=0)
    assert contradictions([required, banned])
    assert not contradictions([required.but(inflected=True), banned])
    assert not contradictions([required, banned.but(match_case=True)])


WORDS = ("tea", "Tea,", "teapot", "GREEN", "no!", "#tea", "茶", "7.", "\n", "\n\n", "\n- ", "\n# ")
KINDS = (
    *("words", "characters", "sentences", "paragraphs", "lines", "items", "hashtags"),
    *("capital_words", "uppercase", "lowercase"),
)
PLACES = (None, Part(unit="paragraph"), Part(unit="paragraph", number=1), Part(unit="item"))


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join))
def test_checks_that_one_text_meets_never_contradict(middle: str) -> None:
    text = f"Go on.\n\n{middle}"  # so that there is a paragraph, and a letter
    probes = [
        *(Check(count=kind, max=0) for kind in KINDS),
        *(Check(count="symbol", of=(symbol,), max=0) for symbol in ",!e"),
        *(
            Check(count=kind, of=(term,), max=0)
            for kind in ("phrase", "start", "end")
            for term in ("tea", "green tea", "no!", "#tea", "茶")
        ),
    ]
    placed = [probe.but(within=place) for probe in probes for place in PLACES]
    tight = [
        probe.but(min=outcome.count, max=outcome.count)
        for probe, outcome in zip(placed, run_checks(placed, text), strict=True)
    ]
    met = [
        check for check, result in zip(tight, run_checks(tight, text), strict=True) if result.met
    ]
    assert contradictions(met) == ()


def test_a_restated_request_may_hold_what_the_answer_may_not() -> None:
    request = 'Describe a fig, but avoid the word "sweet".'
    checks = read_brief(f"{request}\nFirst repeat the request above word for word.")
    assert not contradictions(checks)
    assert all(outcome.met for outcome in run_checks(checks, f"{request}\n\nIt is soft."))
    assert not all(outcome.met for outcome in run_checks(checks, f"{request}\n\nIt is sweet."))


def test_a_contradiction_is_found_among_many_phrases():
    checks = [Check(count="phrase", of=f"old{n}x", max=0) for n in range(300)]
    checks += [Check(count="phrase", of=f"new{n}y") for n in range(300)]
    checks += [Check(count="phrase", of="run", inflected=True, max=0)]
    assert not contradictions(checks)
    for wording in ("the Old7x way", "we ran"):
        assert len(contradictions([*checks, Check(count="phrase", of=wording)])) == 1
