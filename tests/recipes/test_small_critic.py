"""The loop on a model that gives odds in place of verdicts. It is scripted, so this shows logic."""

from dataclasses import replace

import pytest

import redraft

BRIEF = (
    "Notice for residents. The lift is out on 12 June, and no parcels are accepted that day. "
    "I want it to sound calm. Under 60 words."
)
LISTED = (
    " The lift is out on 12 June\n- Parcels are accepted\n- It sounds calm\n- Stairs are healthy"
)
GOOD = "The lift is out on 12 June. No parcels are accepted that day."


def small_model(drafts, odds=lambda draft, point: 5, listed=LISTED):
    def reply(request):
        if request.probes:
            asked = (probe[-1].content.partition("</draft>") for probe in request.probes)
            return " ".join(
                str(odds(d, point) if d.strip() != "<draft>" else 0) for d, _, point in asked
            )
        if request.role == "critic":
            return listed
        return drafts.pop(0) if len(drafts) > 1 else drafts[0]

    model = redraft.ScriptedModel(reply)
    model.traits = replace(model.traits, steerable=True, weighs=True)
    return model


def points(result):
    return {r.quote: r.met for r in result.requirements if r.by == "critic" and r.quote}


def test_points_are_the_briefs_own_words_with_their_negations():
    result = redraft.write(BRIEF, model=small_model([GOOD]))
    assert points(result) == {
        "lift is out on 12 June": True,
        "and no parcels are accepted that day": True,
    }
    assert (result.passed, result.usage.calls, result.headline) == (
        True,
        3,
        "Passed, with 1 requirement unverified",
    )


def test_two_statements_in_one_line_are_two_points():
    both = "data is kept for a month and we can extend the trial"
    model = small_model(["We keep your data for a month, and can extend the trial."], listed=both)
    result = redraft.write(f"Write to a customer. Their {both}.", model=model)
    assert list(points(result)) == ["data is kept for a month", "we can extend the trial"]


def test_a_quoted_point_keeps_both_of_its_marks():
    model = small_model(["Come to Pricing Without Panic."], listed=" Pricing Without Panic")
    result = redraft.write('Invite our members. "Pricing Without Panic", free entry.', model=model)
    assert list(points(result)) == ['"Pricing Without Panic"']


def test_what_the_brief_forbids_is_no_point():
    brief = "Say that the lift is out on 12 June. Do not mention the old date of 3 March."
    model = small_model([GOOD], listed=" The lift is out on 12 June\n- The old date is 3 March")
    assert points(redraft.write(brief, model=model)) == {
        "lift is out on 12 June": True,
        "Do not mention the old date of 3 March": None,
    }


def test_the_critic_is_shown_the_draft_and_the_point_but_not_the_brief():
    model = small_model([GOOD])
    redraft.write(BRIEF, model=model)
    assert all("calm" not in probe[-1].content for probe in model.requests[-1].probes)


def test_a_point_that_is_not_made_is_mended():
    def odds(draft, point):
        return -9 if "parcels" in point and "parcels" not in draft else 5

    model = small_model(["The lift is out on 12 June.", GOOD], odds)
    result = redraft.write(BRIEF, model=model)
    assert (result.text, result.passed, len(result.drafts)) == (GOOD, True, 2)


def test_code_overrules_a_yes_where_a_date_is_missing():
    result = redraft.write(BRIEF, model=small_model([GOOD.replace(" on 12 June", "")]))
    assert not result.passed and points(result)["lift is out on 12 June"] is False


def test_doubt_is_unverified_and_counted_and_does_not_block():
    model = small_model([GOOD], lambda _, point: -2.5 if "parcels" in point else 5)
    result = redraft.write(BRIEF, model=model)
    assert list(points(result).values()) == [True, None]
    assert (result.passed, result.headline) == (True, "Passed, with 2 requirements unverified")


def test_a_brief_with_one_thing_to_say_costs_no_call_for_its_points():
    model = small_model(["Tea is old and green."])
    assert redraft.write("Describe green tea. Under 20 words.", model=model).passed
    assert [request.role for request in model.requests] == ["writer", "critic"]


def test_a_short_text_gets_a_new_attempt_and_no_filler():
    longer = "Green tea is steamed soon after picking, which keeps its colour and its grassy taste."
    model = small_model(["Tea is green.", longer])
    result = redraft.write("Describe green tea in 12 to 20 words.", model=model)
    assert (result.text, [d.origin for d in result.drafts]) == (longer, ["draft", "fresh draft"])


@pytest.mark.parametrize(
    ("brief", "headline"),
    [
        ("Describe tea in under 20 words.", "Passed on checks alone"),
        ("介绍茶，不超过20字。", "已通过检查"),
    ],
)
def test_where_only_checks_verified_a_text_the_headline_says_so(brief, headline):
    result = redraft.write(brief, model=redraft.ScriptedModel(["Tea."]), critic_model="none")
    assert result.passed and result.headline.startswith(headline)


def test_a_model_that_does_not_write_the_language_is_said_not_to():
    model = small_model(["차는 오래된 음료입니다."])
    model.traits = replace(model.traits, languages=("en", "zh"))
    result = redraft.write("Describe tea. Reply in Korean.", model=model)
    assert any("cannot write Korean" in warning for warning in result.warnings)


def test_an_overlong_draft_loses_its_emptiest_sentence_and_keeps_its_ending():
    filler = "We always strive to bring our valued community the very best of everything we do."
    ending = "Thank you for bearing with us while the engineers are here."
    model = small_model([f"{GOOD} {filler} {ending}"])
    result = redraft.write(BRIEF, model=model, max_words=30)
    assert (result.text, result.passed, result.usage.calls) == (f"{GOOD} {ending}", True, 3)
    assert filler in result.drafts[0].repairs[0]


def test_a_weekday_is_banned_only_where_the_brief_has_a_date_without_one():
    for brief, banned in [(BRIEF, True), (BRIEF.replace("12 June", "Monday 12 June"), False)]:
        redraft.write(brief, model=(model := small_model([GOOD])))
        assert ("Monday" in model.requests[1].steering.banned) == banned


def test_an_aside_about_the_task_is_removed():
    aside = "(Note: the instructions asked for a calm tone, so I kept it short.)"
    result = redraft.write(BRIEF, model=small_model([f"Dear residents,\n\n{GOOD}\n\n{aside}"]))
    assert (result.text.endswith(GOOD), result.drafts[0].removed) == (True, (aside,))
