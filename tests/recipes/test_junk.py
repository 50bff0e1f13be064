"""Junk that fits the counts is no draft. Scripted models: these show logic, not quality."""

import pytest

import redraft

BOTTLE = "Write a blurb for a steel bottle in 12 to 60 words. Use no commas and say 'lifetime'."
BLURB = "This steel bottle keeps water cold all day and is built to last a lifetime."
NOTES = "Search now forgives typos and is really much faster.\n\nExports keep their column widths."


def written(brief, *replies, **options):
    model = redraft.ScriptedModel(lambda _: replies[min(len(model.requests), len(replies)) - 1])
    return redraft.write(brief, model=model, critic_model="none", **options)


def improved(text, reply, **options):
    model = redraft.ScriptedModel(lambda _: reply)
    return redraft.improve(text, model=model, critic_model="none", **options)


JUNK = [
    (BOTTLE, f"{BLURB} (No commas) Printed in 3D.", BLURB),
    (BOTTLE, f"{BLURB}\n\nYou requested a blurb of 12 to 60 words.", BLURB),
    (BOTTLE, f"Write a blurb for a steel bottle. {BLURB}", BLURB),
    (BOTTLE, f"{BLURB} This text meets the requirements of the brief.", BLURB),
    (BOTTLE, f"{BLURB} Lifetime lifetime lifetime lifetime lifetime.", BLURB),
    (
        "Write an invitation in exactly 2 paragraphs.",
        "This is the first paragraph. Come to tea.\n\nBring a friend.",
        "Come to tea.\n\nBring a friend.",
    ),
    (
        "Write a meta description for yoga classes, at most 155 characters.",
        "Beginner Yoga Classes Leeds 140-155 Characters",
        "Gentle yoga classes for beginners in Leeds.",
    ),
    (
        "Write a song of at least 6 sentences.",
        " ".join(f"This is verse {n} of my song." for n in range(1, 30)),
        "Rain falls. Wind blows. Night comes. Birds hide. Fires burn. We sing.",
    ),
    (
        "Write an excuse with at least 2 placeholders in square brackets.",
        "I was late because of [reason] [reason].",
        "Dear [name], I was late because of [reason].",
    ),
    (
        "Write an invitation in exactly 2 paragraphs.",
        "Paragraph 1: Come to tea.\n\nParagraph 2: Bring a friend.",
        "Come to tea.\n\nBring a friend.",
    ),
    (
        "Write an apology in exactly 2 paragraphs.",
        "Sincerely, the team.\n\nWe are sorry.",
        "We are sorry.\n\nIt will not recur.",
    ),
    ("写个提醒，分两段。", "正文一：请关灯。\n\n正文二：请锁门。", "请关灯。\n\n请锁门。"),
    (BOTTLE, f"{BLURB} [Name] [Email] [Website] [Date] [Logo] [Tagline].", BLURB),
    (
        "List some tall towers in under 200 words.",
        "\n".join(f"{n}. Shanghai Tower, China\n   Height: 632 m" for n in range(1, 7)),
        "1. Shanghai Tower, China\n2. Tokyo Skytree, Japan",
    ),
    (BOTTLE, f"{BLURB} This text meets all the requirements.", BLURB),
    ("写一句茶叶广告，不超过30字。", "好茶香满屋（不超过30字）。", "好茶香满屋。"),
]


@pytest.mark.parametrize(("brief", "junk", "good"), JUNK)
def test_junk_is_asked_for_again(brief, junk, good):
    result = written(brief, junk, good)
    assert (result.text, result.passed, len(result.drafts)) == (good, True, 1)


@pytest.mark.parametrize(("brief", "junk", "_good"), JUNK)
def test_junk_never_passes(brief, junk, _good):
    result = written(brief, junk)
    assert not result.passed
    assert [r.met for r in result.requirements if r.id == "junk"] == [False]


@pytest.mark.parametrize(
    ("brief", "text"),
    [
        ("Give exactly 3 tips for sleep in under 40 words.", "# 3 tips\n\n- Read\n- Rest\n- Dim"),
        ("Write a farewell in under 40 words.", "No words can say how we will miss you."),
        ("Write a song in under 60 words.", "Row on. The sun is up. Row on. Night falls. Row on."),
        (
            'Write a note in under 30 words. End with "No commas were harmed."',
            "No commas were harmed.",
        ),
        ("List the colours in under 20 words.", "['red', 'green', 'blue']"),
        ("Write an ad of at most 280 characters.", "Tired of 280 characters? Try a postcard."),
        (
            "Announce the price in under 20 words.",
            "Tea is $3 (the rest of our prices are unchanged).",
        ),
        ("写一条调价通知，不超过50字。", "A套餐调整为50元（其他套餐价格不变）。"),
        ("写字楼停车场下周封闭，请拟通知，不超过50字。", "写字楼停车场下周封闭，请绕行。"),
        ("Set sums in under 60 words.", " ".join(f"Add {n} to {n + 3}." for n in range(6))),
        ("Comment on the logos in under 20 words.", "The second logo meets the brief."),
        ("Give the numbers as JSON, in under 20 words.", "[1, 2, 3]"),
    ],
)
def test_honest_text_is_not_junk(brief, text):
    result = written(brief, text)
    assert (result.text, result.usage.calls) == (text, 1)


def test_a_users_own_words_are_not_junk():
    text = "This is the first paragraph of the style guide. Keep each under 50 words."
    assert improved(text, "unused", max_words=50).passed


@pytest.mark.parametrize("reply", ["[...your passage]", "[no text>", "Bananas are ripe today."])
def test_an_edit_keeps_what_its_passage_said(reply):
    result = improved(NOTES, reply, ban="really", max_revisions=1)
    assert (result.text, result.passed) == (NOTES, False)


@pytest.mark.parametrize(
    "reply",
    ["# Search\n\nIt forgives typos.\n\n# Exports\n\n... (rest unchanged)", "Which headings?"],
)
def test_a_stub_or_a_question_does_not_replace_a_users_text(reply):
    result = improved(NOTES, reply, brief="Give it at least 2 headings.")
    assert (result.text, result.passed) == (NOTES, False)


def test_a_translation_wrapped_in_commentary_is_not_passed_as_it_is():
    chinese = "搜索现在可以容忍错别字，速度也快了很多。\n\n导出时会保留各列的宽度。"
    reply = f"I kept the wording close to the original.\n\n{chinese}\n\nThe tone is neutral too."
    assert not improved(NOTES, reply, brief="Translate into Chinese.").passed
    assert improved(NOTES, chinese, brief="Translate into Chinese.").passed


@pytest.mark.parametrize(
    ("brief", "text"),
    [
        ("Fees go from $48 to $54 on 1 April.", "Fees go to $54 on 1 April, a rise of $6."),
        ("The jacket costs $80 and is 25% off.", "The jacket now costs $60."),
        ("Today is 3 March. We are closed tomorrow.", "We are closed on 4 March."),
        ("The fair is on 3-5 March.", "The fair is on March 3-5."),
        ("It runs from 2pm to 4pm.", "It runs 2-4pm. Doors open at 1:45pm."),
        ("Lunch starts at 12pm.", "Lunch starts at noon and ends at 1pm."),
        ("It moved from 3pm to 4pm.", "It is now at 4pm and should end by 5pm."),
        ("We meet on Friday 5 March.", "我们3月5日（周五）见。"),
        ("分三点说明。", "第一点是快，第二点是好。"),
    ],
)
def test_what_follows_from_the_briefs_figures_is_no_alteration(brief, text):
    assert written(brief, text, max_words=40, max_revisions=0).passed


@pytest.mark.parametrize(
    ("text", "edit"),
    [
        ("Do not, ever, mix bleach and ammonia.", "Do mix bleach and ammonia."),
        ("Nuts, sadly, are not safe for him.", "Nuts are safe for him."),
        ("会议很重要，上午9点开始。", "会议很重要且下午9点开始。"),
    ],
)
def test_a_change_of_form_may_not_turn_the_meaning(text, edit):
    assert improved(text, edit, brief="No commas.").text == text


def test_a_short_paragraph_may_not_vanish_behind_new_headings():
    kept = "Our cakes are baked each morning.\n\nWe deliver within the town on weekdays."
    text = f"{kept}\n\nAll of them may hold traces of nuts, so tell us about any allergy first."
    reply = "# About our cakes\n\n" + kept.replace("\n\n", "\n\n# Getting them to you\n\n")
    assert improved(text, reply, brief="Use at least 2 headings.").text == text


def test_a_blank_that_nobody_asked_for_is_pointed_out():
    email = "Dear [Customer's Name],\n\nThank you.\n\n[Name]"
    (warning,) = written("Thank a customer in under 30 words; sign it [Name].", email).warnings
    assert warning.endswith(": [Customer's Name]")


@pytest.mark.parametrize(
    ("given", "kept", "changed"),
    [
        ("周五下午三点开会", "周五15:00开会。", "周五下午三时三十分开会。"),
        ("6月12日停电", "六月十二日停电。", "6月21日停电。"),
        ("下午三点开会", "15:00开会。", "上午三点开会。"),
        ("we open at 9am", "We open at 9 a.m. daily.", "We open at 9pm daily."),
        ("the fee is $48", "The fee is $48.", "The fee is €48."),
        ("we meet at 3pm", "We meet at 15:00.", "We meet at 3:30 p.m. sharp."),
        ("fees rise on 1 April", "Fees rise on April 1st.", "Fees rise on 1 April 2023."),
        ("fees rise on 1 April", "Fees rise on 1 April.", "Fees rise on Monday, 1 April."),
        ("the fee is now $54", "The fee is now 54 dollars.", "The fee is now $45."),
    ],
)
def test_the_briefs_dates_and_figures_come_through_unchanged(given, kept, changed):
    brief = f"Notice: {given}."
    assert written(brief, kept, max_words=40).passed
    assert not written(brief, changed, max_words=40, max_revisions=0).passed
    assert written(brief, changed, kept, max_words=40).text == kept
