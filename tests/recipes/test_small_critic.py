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
        if not request.messages:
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


def points_of(brief):
    result = redraft.write(brief, model=small_model([GOOD]), max_revisions=0)
    return [r.quote for r in result.requirements if r.description.startswith(("Says", "说到"))]


def test_points_are_the_briefs_own_words_with_their_negations():
    result = redraft.write(BRIEF, model=small_model([GOOD]))
    assert points(result) == {
        "The lift is out on 12 June": True,
        "no parcels are accepted that day": True,
    }
    assert (result.passed, result.usage.calls, result.headline) == (
        True,
        2,
        "Passed, with 1 requirement unverified",
    )


@pytest.mark.parametrize(
    ("brief", "wanted"),
    [
        (
            "Write to a customer. Their data is kept for a month and we can extend the trial.",
            ["Their data is kept for a month", "we can extend the trial"],
        ),
        (
            'Invitation for our members. "Pricing Without Panic", free entry.',
            ['"Pricing Without Panic"', "free entry"],
        ),
        (
            "Draft a memo reminding drivers to lock the yard. If a key is lost, ring the office.",
            ["lock the yard", "If a key is lost, ring the office"],
        ),
        (
            "A friendly post about our new oven. Use 2 hashtags, such as #fresh_bread. Cheery.",
            ["our new oven"],
        ),
        ("Say that the lift is out. Do not mention the old date of 3 March.", ["the lift is out"]),
        ("Write a notice. The pool is shut. Can you keep it friendly?", ["The pool is shut"]),
        ("帮我写个通知：泳池暂停开放，健身房照常。语气亲切。", ["泳池暂停开放", "健身房照常"]),
    ],
)
def test_a_point_is_a_clause_that_is_no_rule_question_or_order_for_a_text(brief, wanted):
    assert points_of(brief) == wanted


@pytest.mark.parametrize(
    ("before", "point"),
    [
        ("Write a reminder ", "not to leave food in the fridge"),
        ("Write a statement ", "denying that we are closing the plant"),
        ("Write an email ", "declining the offer from the bank"),
        ("Write a note telling the team ", "the server is down"),
        ("Write an email saying that ", "if it snows, the school is closed"),
        ("", "The monthly report is late because the server failed"),
        ("Write a notice. ", "The fair goes ahead, unless it rains"),
        ("Write a notice. ", "Cancelled: the evening class"),
        ("Write a notice. ", "The alarm will sound on March 3, 2025"),
        (
            "Write a notice. ",
            "Staff cannot park in the yard, stand near the main doors, or bring their dogs to work",
        ),
        ("写个通知：", "只有会员，才能进场"),
        ("写个通知：", "本店不提供塑料袋"),
        ("写通知告诉大家", "明天食堂关闭"),
    ],
)
def test_a_point_keeps_the_words_that_its_meaning_hangs_on(before, point):
    assert points_of(before + point) == [point]


@pytest.mark.parametrize(
    "more",
    [
        "\nDo not mention:\n- the old contractor\n- the legal dispute",
        " Skip the part about the 12 May outage.",
        " I need it by 5pm today.",
        " Don't tell them about the layoffs.",
        " Leave out the price, the launch date and the name of the venue.",
    ],
)
def test_what_is_not_for_the_reader_is_no_point(more):
    assert points_of(f"Write a notice. The lift is out.{more}") == ["The lift is out"]


def test_a_set_answer_is_held_to_no_point():
    brief = 'Is tea old? Answer with one of these phrases: "My answer is yes.", "My answer is no."'
    result = redraft.write(brief, model=small_model(["My answer is yes."], lambda *_: -9))
    assert (result.passed, result.usage.calls) == (True, 1)


@pytest.mark.parametrize(("second_from", "is_junk"), [(5, True), (1, False)])
def test_a_list_is_junk_if_it_goes_through_its_items_again(second_from, is_junk):
    steps = [f"Stretch your {part} for a minute" for part in ("arms", "legs", "back", "neck")]
    text = "\n\nThen:\n\n".join(
        "\n".join(f"{n}. {step}" for n, step in enumerate(steps, start))
        for start in (1, second_from)
    )
    assert redraft.write("List some stretches.", model=small_model([text])).passed != is_junk


def test_a_text_in_another_language_is_not_held_to_the_briefs_words():
    brief = "Write a notice. The lift is out on 12 June."
    assert points_of(f"{brief} Reply in English.") and not points_of(f"{brief} Reply in French.")


@pytest.mark.parametrize(("joint", "is_junk"), [(" ", True), ("\n", False)])
def test_a_paragraph_is_junk_if_most_of_it_is_one_sentence_with_new_ends(joint, is_junk):
    things = ["rain", "snow", "hail", "wind", "fog", "frost", "sleet", "thunder", "dew"]
    text = joint.join(f"I will have to learn about the {thing}." for thing in things)
    assert redraft.write("Muse on the weather.", model=small_model([text])).passed != is_junk


@pytest.mark.parametrize(("joint", "is_junk"), [(" ", True), ("\n", False)])
def test_a_paragraph_is_junk_if_it_says_its_sentences_again(joint, is_junk):
    refrain = ["How could I have been so blind?", "The world is a big round ball."]
    sights = ("I saw the stars.", "Tides came in.", "The moon was full.")
    text = joint.join(line for sight in sights for line in (sight, *refrain))
    assert redraft.write("Muse on the earth.", model=small_model([text])).passed != is_junk


def test_a_second_version_is_not_announced():
    model = small_model(["Tea is old.\n\n******\n\nHere is the second one:\n\nTea is green."])
    result = redraft.write("Give two different responses on tea, separated by ******.", model=model)
    assert result.text == "Tea is old.\n\n******\n\nTea is green."


def test_a_quotation_that_was_left_open_is_only_closed():
    brief = "Describe tea. Wrap your entire response in double quotation marks."
    assert redraft.write(brief, model=small_model(['"Tea is old.'])).text == '"Tea is old."'


def test_a_new_attempt_is_not_told_to_cover_mere_background():
    model = small_model(["The lift is out.", GOOD], lambda _, it: -9 if "complain" in it else 5)
    assert redraft.write(f"{BRIEF} The residents complain a lot.", model=model).passed
    _, again = (it.messages[-1].content for it in model.requests if it.role == "writer")
    assert (
        "parcels" in again.partition("Cover")[2] and "complain" not in again.partition("Cover")[2]
    )


def test_no_budget_lets_a_draft_pass_without_a_point():
    def run(budget):
        model = small_model(["The lift is out on 12 June."], lambda _, it: 5 - 14 * ("parc" in it))
        return redraft.write(BRIEF, model=model, budget_tokens=budget)

    assert not any(run(budget).passed for budget in range(90, 400, 20))


def test_feedback_can_withdraw_a_point():
    def odds(draft, point):
        return -9 if "parcels" in point and "parcels" not in draft else 5

    first = redraft.write(BRIEF, model=small_model([GOOD], odds))
    model = small_model(["The lift is out on 12 June."], odds)
    result = redraft.fork(first.run_id, feedback="Drop the bit about parcels.", model=model)
    assert (result.passed, result.text) == (True, "The lift is out on 12 June.")


@pytest.mark.parametrize(("count", "met"), [("six", True), ("6", True), ("several", False)])
def test_code_holds_a_figure_that_the_brief_spells_out(count, met):
    model = small_model([f"Sorry that the alarm rang {count} times."], listed=" The alarm rang")
    assert redraft.write("Write an apology. The alarm rang six times.", model=model).passed == met


def test_a_word_is_not_favoured_where_that_would_cost_the_texts_form():
    brief = 'Describe tea. Use the word "leaf".'
    for more, favoured in [("", ("leaf",)), (" Give it a title in double angular brackets.", ())]:
        redraft.write(brief + more, model=(model := small_model(["<<Tea>>\n\nIt is a leaf."])))
        assert model.requests[0].steering.favoured == favoured


def test_a_clause_that_the_critic_does_not_list_is_not_forced_into_the_text():
    brief = f"{BRIEF} The residents complain a lot."
    model = small_model([GOOD], lambda _, point: -9 if "complain" in point else 5)
    result = redraft.write(brief, model=model)
    assert (result.passed, points(result)["The residents complain a lot"]) == (True, None)
    assert [request.role for request in model.requests] == ["writer", "critic", "critic"]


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
    _, again = (it.messages[-1].content for it in model.requests if it.role == "writer")
    assert "The lift is out on 12 June; no parcels are accepted that day." in again


def test_the_points_are_listed_once_however_many_drafts_lack_one():
    drafts = [f"The lift is out on 12 June, {when}." for when in ("alas", "sadly", "all day")]
    model = small_model(drafts, lambda _, point: -9 if "parcels" in point else 5)
    result = redraft.write(BRIEF, model=model)
    listings = [it for it in model.requests if it.role == "critic" and not it.probes]
    assert (result.passed, len(listings)) == (False, 1)


def test_code_overrules_a_yes_where_a_date_is_missing():
    result = redraft.write(BRIEF, model=small_model([GOOD.replace(" on 12 June", "")]))
    assert not result.passed and points(result)["The lift is out on 12 June"] is False


def test_doubt_is_unverified_and_counted_and_does_not_block():
    model = small_model([GOOD], lambda _, point: -2.5 if "parcels" in point else 5)
    result = redraft.write(BRIEF, model=model)
    assert list(points(result).values()) == [True, None]
    assert (result.passed, result.headline) == (True, "Passed, with 2 requirements unverified")


def test_a_brief_with_no_point_is_asked_about_as_a_whole():
    model = small_model(["Tea is old and green."], lambda _, asked: -9 if "tea" in asked else 5)
    assert not redraft.write("Describe green tea. Under 20 words.", model=model).passed


@pytest.mark.parametrize(
    ("more", "adds_nothing"),
    [("", True), (" At least 10 words.", False), (" Make it a poem.", False)],
)
def test_a_brief_that_has_all_its_content_is_not_to_be_added_to(more, adds_nothing):
    redraft.write(BRIEF + more, model=(model := small_model([GOOD])))
    assert ("add no facts" in model.requests[0].messages[-1].content) == adds_nothing


def test_a_count_of_paragraphs_is_met_by_a_repair_and_not_by_writing_on():
    result = redraft.write(f"{BRIEF} Two paragraphs.", model=(model := small_model([GOOD])))
    assert model.requests[0].steering.is_free
    assert (result.passed, result.text) == (True, GOOD.replace(". ", ".\n\n"))


def test_a_body_is_written_and_checked_without_a_label():
    model = small_model([f"Subject: Lift\n\n{GOOD}"])
    brief = "Write an email. Subject line under 50 characters, body under 40 words."
    result = redraft.write(brief, model=model)
    grammar = model.requests[0].steering.grammar
    assert "Subject" in grammar and "Body" not in grammar
    assert (result.passed, result.fields["body"]) == (True, GOOD)


@pytest.mark.parametrize("brief", ["A numbered list of 3 steps.", "3 tips as a numbered list."])
def test_a_numbered_list_is_steered_to_its_numbers(brief):
    redraft.write(f"Help with tea. {brief}", model=(model := small_model(["1. A\n2. B\n3. C"])))
    assert '"3. " line' in model.requests[0].steering.grammar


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
    assert (result.text, result.passed, result.usage.calls) == (f"{GOOD} {ending}", True, 2)
    assert filler in result.drafts[0].repairs[0]


def test_a_weekday_is_banned_only_where_the_brief_has_a_date_without_one():
    for brief, banned in [(BRIEF, True), (BRIEF.replace("12 June", "Monday 12 June"), False)]:
        redraft.write(brief, model=(model := small_model([GOOD])))
        assert ("Monday" in model.requests[0].steering.banned) == banned


def test_an_aside_about_the_task_is_removed():
    aside = "(Note: the instructions asked for a calm tone, so I kept it short.)"
    result = redraft.write(BRIEF, model=small_model([f"Dear residents,\n\n{GOOD}\n\n{aside}"]))
    assert (result.text.endswith(GOOD), result.drafts[0].removed) == (True, (aside,))


@pytest.mark.parametrize(
    ("more", "is_invented"),
    [
        ("Call 01234 567890.", True),
        ("Call (555) 123-4567.", True),
        ("Book by calling 555 123 4567.", True),
        ("We are on 01234 567890.", True),
        ("Call 555.123.4567.", True),
        ("Ring 020 7946 0000 (24 hours).", False),
        ("It takes sizes 10 12 14 16 18 and has carried 1 250 000 000 kg.", False),
        ("Write to desk@example.org.", True),
        ("Call +44 20 7946 0000.", False),
        ("See www.example.com/lift.", False),
        ("It has served 1,250,000,000 riders in 2012-2016.", False),
    ],
)
def test_a_draft_may_not_invent_contact_details(more, is_invented):
    brief = f"{BRIEF} Ring 020 7946 0000 or see example.com/lift."
    said = f"{GOOD} Ring 020 7946 0000 or see example.com/lift."
    result = redraft.write(brief, model=small_model([f"{said} {more}", said]))
    assert (result.passed, more in result.text) == (True, not is_invented)


def test_a_rule_is_junk_with_one_more_word_beside_it():
    model = small_model([f"{GOOD} Under 60 words total.", GOOD])
    assert redraft.write(BRIEF, model=model).text == GOOD


def test_a_label_that_repeats_the_lead_in_is_removed():
    result = redraft.write("写一句话介绍绿茶。", model=small_model(["正文：\n绿茶清香。"]))
    assert (result.text, result.drafts[0].removed) == ("绿茶清香。", ("正文：",))
