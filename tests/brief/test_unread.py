"""Every rule of form is either a check or listed as unread."""

import pytest

from redraft.brief import read_brief, unread
from redraft.checks.check import Check


def listed(brief: str) -> list[str]:
    return [span.of(brief) for span in unread(brief, read_brief(brief))]


@pytest.mark.parametrize(
    ("brief", "expected"),
    [
        ("Translate into German, using Sie", ["using Sie"]),
        ("Write a post, 20 words a sentence on average.", ["20 words a sentence on average"]),
        (
            "Under 90 words. Do not end a heading with a colon.",
            ["Do not end a heading with a colon"],
        ),
        ("Avoid jargon, emojis and passive voice.", ["Avoid jargon", "passive voice"]),
        ("Avoid:\n- emojis\n- long intros", ["long intros"]),
        ("Tone: playful. End with a question.", ["Tone: playful", "End with a question"]),
        (
            "Bio for a cellist, the box only takes 150 characters",
            ["the box only takes 150 characters"],
        ),
        (
            "Write an apology. No excuses. Don't mention the vendor.",
            ["No excuses", "Don't mention the vendor"],
        ),
        ("写个道歉，别提供应商", ["别提供应商"]),
        ("Cut by half.", ["Cut by half"]),
        ("周报，语气正式，200字以内", ["语气正式"]),
        ("Un correo con las rebajas. Asunto corto.", ["Un correo con las rebajas", "Asunto corto"]),
    ],
)
def test_a_rule_that_gave_no_check_is_listed(brief: str, expected: list[str]) -> None:
    assert listed(brief) == expected


def test_a_quote_does_not_hide_the_rule_beside_it() -> None:
    (clause,) = listed("Each bullet starts with a verb and is under 12 words")
    assert "starts with a verb" in clause


@pytest.mark.parametrize(
    "brief",
    [
        "Headline in sentence case, at most 12 words",
        "Subject line under 50 characters, body under 120 words",
        "Write a short post about our 3 new stores. We open on 3 May. Mention the 20% discount.",
        "Length: 60 words max\nBanned: cheap\nNo emojis or hashtags.",
        "写个通知，周五下午三点开会，地点在二楼。字数控制在100字以内。",
        "Write an incident summary. No data was lost.",
        "Explain how to join the wifi: enter your email, accept the terms.",
        "Explain the scanner to staff who don't use computers much.",
        "给客户写个道歉，样品寄错了，寄错的不用退回。",
        "Summarize the text below.\n\nStaff use a formal tone and never write more than 3 lines.",
    ],
)
def test_topics_facts_material_and_checked_rules_are_not_listed(brief: str) -> None:
    assert listed(brief) == []


def test_anyones_check_accounts_for_the_words_that_it_quotes() -> None:
    brief = "Escribe un correo, máximo 40 palabras."
    check = Check(count="words", max=40, quote="máximo 40 palabras")
    assert [span.of(brief) for span in unread(brief, [check])] == ["Escribe un correo"]
