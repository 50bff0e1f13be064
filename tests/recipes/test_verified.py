import pytest
from support.chat_server import Say
from support.fake_server import answers, between, questions

import redraft

NOTE = (
    "The checkout page was down on Tuesday morning, and we are sorry about that.\n\n"
    "A bad setting caused the trouble. We leverage new alarms to catch it sooner.\n\n"
    "Orders that failed were not charged, so please place them again."
)
REFUND = questions(("mention the refund window", "Does it mention the refund window?"))


def words(count):
    return " ".join(f"leaf{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(count)) + "."


def test_a_draft_that_meets_its_checks_costs_one_call(fake_server):
    server = fake_server(writer=["Tea is old."])
    result = redraft.write("Write about tea in under 10 words.", **server.options)
    assert (result.passed, result.usage.calls) == (True, 1)
    assert [(r.by, r.met) for r in result.requirements] == [("check", True), ("critic", None)]


def test_with_nothing_to_verify_the_run_says_so(fake_server):
    result = redraft.write("Write about tea.", **fake_server(writer=["Tea is old."]).options)
    assert (result.stop_reason, result.passed, result.text) == ("unverified", False, "Tea is old.")


def test_no_critic_reads_a_draft_that_fails_a_check(fake_server):
    server = fake_server(writer=[words(30)], reviser=[words(29)], critic=[questions()])
    result = redraft.write("Write about tea in under 10 words.", **server.options)
    assert (result.passed, server.roles.count("critic")) == (False, 1)
    assert result.requirements[-1].met is None


def test_contradictions_are_refused_before_any_call(fake_server):
    server = fake_server(writer=["Tea."])
    with pytest.raises(redraft.InputError, match="--drop"):
        redraft.write("Write at least 200 words on tea.", max_words=50, **server.options)
    assert not server.requests
    assert redraft.write("Write at least 200 words.", max_words=50, drop=1, **server.options).passed


def test_a_repair_in_code_is_free(fake_server):
    server = fake_server(writer=["Tea Is Old."])
    result = redraft.write("Write about tea in all lowercase letters.", **server.options)
    assert (result.text, result.passed, result.usage.calls) == ("tea is old.", True, 1)


def test_a_given_text_stays_draft_zero_when_code_repairs_it(fake_server):
    server = fake_server(writer=["unused"])
    term = redraft.Check(count="phrase", of=("leverage",), prefer="use")
    result = redraft.improve(NOTE, checks=term, max_revisions=0, **server.options)
    assert [draft.text for draft in result.drafts] == [NOTE, NOTE.replace("leverage", "use")]
    assert (result.passed, server.requests) == (True, [])


@pytest.mark.parametrize(
    "reply",
    [
        "We use new alarms to catch it sooner.",
        '"We use new alarms to catch it sooner."',
        "Here is the revised sentence:\n\nWe use new alarms to catch it sooner.",
        NOTE.replace("leverage", "use"),
    ],
)
def test_an_edit_touches_only_the_sentence_at_fault(fake_server, reply):
    server = fake_server(writer=["unused"], reviser=[reply])
    result = redraft.improve(NOTE, ban="leverage", **server.options)
    assert (result.passed, result.text) == (True, NOTE.replace("leverage", "use"))
    (prompt,) = server.prompts("reviser")
    assert between("passage", prompt) == "We leverage new alarms to catch it sooner."


def test_each_lacking_use_of_a_word_is_worked_into_a_sentence_of_its_own(fake_server):
    def reviser(prompt):
        passage = between("passage", prompt)
        # The first try at each changes the sentence and forgets the word.
        return passage[:-1] + (" today." if "could not be used" in prompt else " alas.")

    server = fake_server(writer=["unused"], reviser=reviser)
    twice = redraft.Check(count="phrase", of="today", min=2)
    result = redraft.improve(NOTE, checks=twice, **server.options)
    assert (result.passed, result.text.replace(" today.", ".")) == (True, NOTE)
    assert (len(result.drafts), len(server.requests)) == (2, 4)


@pytest.mark.parametrize("reply", ["Atlantis is a myth.", "Atlantis, Atlantis, Atlantis: {}"])
def test_a_word_is_not_worked_in_by_dropping_the_sense_or_by_stuffing(fake_server, reply):
    def reviser(prompt):
        return reply.format(between("passage", prompt)) if "<passage>" in prompt else NOTE

    server = fake_server(writer=["unused"], reviser=reviser)
    result = redraft.improve(NOTE, require="Atlantis", **server.options)
    assert (result.passed, result.text) == (False, NOTE)


def test_room_is_made_for_a_word_when_the_text_is_at_its_limit(fake_server):
    def reviser(prompt):
        passage = between("passage", prompt)
        return "Checkout was down." if "Shorten" in prompt else f"{passage[:-1]} from today."

    server = fake_server(writer=["unused"], reviser=reviser)
    result = redraft.improve(NOTE, require="today", max_words=39, **server.options)
    assert (result.passed, len(result.drafts)) == (True, 2)


def test_a_missing_postscript_is_added_inside_the_quotation_marks(fake_server):
    server = fake_server(writer=[f'"{NOTE}"'], reviser=["P.S. Thank you for waiting."])
    checks = [redraft.Check(count="postscripts"), redraft.Check(count="quoted")]
    result = redraft.write("Explain the outage.", checks=checks, **server.options)
    assert (result.passed, result.text) == (True, f'"{NOTE}\n\nP.S. Thank you for waiting."')


def test_words_that_the_brief_dictates_are_not_chosen_for_shortening(fake_server):
    opening = "Please read every word of this notice before you try to place your order again."
    server = fake_server(writer=["unused"], reviser=["We are sorry about Tuesday."])
    checks = redraft.Check(count="start", of=opening)
    redraft.improve(f"{opening}\n\n{NOTE}", checks=checks, max_words=50, **server.options)
    passages = {between("passage", prompt) for prompt in server.prompts("reviser")}
    assert passages - {""} and opening not in passages


def test_a_nearer_miss_is_kept_and_a_further_one_is_not(fake_server):
    server = fake_server(writer=[words(60)], reviser=[words(40), words(50), words(45)])
    result = redraft.write("Describe tea.", max_words=12, max_revisions=2, **server.options)
    assert [draft.kept for draft in result.drafts] == [True, True, False]
    assert (result.text, result.stop_reason) == (words(40), "max_revisions")


def test_every_remedy_is_tried_before_a_stall(fake_server):
    server = fake_server(
        writer=[NOTE], reviser=lambda p: between("passage", p) or between("draft", p)
    )
    result = redraft.write("Explain the outage.", ban="leverage", max_revisions=9, **server.options)
    assert (result.stop_reason, result.text, result.best) == ("stalled", NOTE, 0)
    assert [draft.origin for draft in result.drafts] == ["draft", "rewrite", "fresh draft"]


def test_a_users_text_is_never_started_afresh(fake_server):
    server = fake_server(writer=["Something else."], reviser=[NOTE])
    assert redraft.improve(NOTE, ban="leverage", **server.options).stop_reason == "stalled"
    assert "writer" not in server.roles


def test_a_critic_that_always_finds_a_flaw_cannot_keep_the_loop_going(fake_server):
    def critic(prompt):
        if "<text-A>" in prompt:
            return {"better": "A"}
        return answers(("", "Say more.")) if "<draft>" in prompt else REFUND

    drafts = iter(f"Returns are {word}." for word in ["easy", "free", "quick", "simple", "fair"])
    server = fake_server(
        writer=lambda _: next(drafts), reviser=lambda _: next(drafts), critic=critic
    )
    result = redraft.write("Write a note and mention the refund window.", **server.options)
    assert (result.stop_reason, result.passed, result.best) == ("stalled", False, 0)
    # The judge that prefers whatever comes first was asked in both orders.
    firsts = {between("text-A", p) for p in server.prompts("critic") if "Returns are free." in p}
    assert firsts >= {"Returns are easy.", "Returns are free."}


def test_a_level_draft_that_wins_in_both_orders_is_kept(fake_server):
    def critic(prompt):
        if "<text-A>" in prompt:
            return {"better": "A" if "free" in between("text-A", prompt) else "B"}
        return answers("yes") if "<draft>" in prompt else REFUND

    server = fake_server(writer=["Returns are easy."], reviser=["Returns are free."], critic=critic)
    result = redraft.write("Please mention the refund window.", min_revisions=1, **server.options)
    assert (result.passed, result.text) == (True, "Returns are free.")


def test_a_revision_that_breaks_what_held_is_rejected_and_the_next_starts_from_the_best(
    fake_server,
):
    replies = ["We use new alarms, sadly.", NOTE.replace("leverage", "use")]
    server = fake_server(writer=["unused"], reviser=replies)
    result = redraft.improve(NOTE, ban=["leverage", "sadly"], **server.options)
    assert [draft.kept for draft in result.drafts] == [True, False, True]
    second = server.prompts("reviser")[1]
    assert between("draft", second) == NOTE
    assert "rejected because it breaks what held" in second


def test_invented_figures_are_rejected(fake_server):
    sentence = "We use new alarms since 12,000 users lost 47 minutes."
    whole = NOTE.replace("We leverage new alarms to catch it sooner.", sentence)
    server = fake_server(
        writer=["unused"], reviser=lambda p: sentence if "<passage>" in p else whole
    )
    result = redraft.improve(NOTE, ban="leverage", **server.options)
    assert (result.text, result.passed) == (NOTE, False)
    assert "47" in result.drafts[1].reason and "47" in result.warnings[0]


def test_a_first_draft_may_take_figures_only_from_the_sources(fake_server):
    source = redraft.Source(name="log", text="The outage lasted 47 minutes.")
    server = fake_server(
        writer=["It lasted 47 minutes. It hit 900 shops."], reviser=["It hit many shops."]
    )
    result = redraft.write("Explain it in under 30 words.", sources=[source], **server.options)
    assert (result.passed, result.text) == (True, "It lasted 47 minutes. It hit many shops.")


def test_a_wrapper_is_removed_before_review(fake_server):
    email = "Dear team,\n\nThe refund window is one week.\n\nBest,\nSam"
    wrapped = f"Here is the revised version:\n\n{email}\n\nChanges made:\n- Added the window"
    server = fake_server(writer=["Dear team,\n\nHello.\n\nBest,\nSam"], reviser=[wrapped])
    assert redraft.write("Email the team.", require="refund", **server.options).text == email


@pytest.mark.parametrize("rest", ["week from today.", "window is one week from today."])
def test_a_cut_off_revision_is_continued(fake_server, rest):
    cut = Say("The refund window is one", finish="length")
    server = fake_server(writer=["Send it back."], reviser=[cut, rest])
    result = redraft.write("Explain.", require="refund", **server.options)
    assert result.text == "The refund window is one week from today."


@pytest.mark.parametrize("runaway", ["Tea is tea, and " * 30, words(150)])
def test_a_runaway_reply_is_asked_for_anew_and_not_continued(fake_server, runaway):
    server = fake_server(writer=[Say(runaway, finish="length"), "Tea is old."])
    result = redraft.write("Describe tea in at most 70 words.", **server.options)
    assert (result.text, result.passed) == ("Tea is old.", True)


def test_the_reviser_gets_the_rule_and_the_evidence(fake_server):
    critic = [REFUND, answers(("whenever you like", "Give the number of days.")), answers("yes")]
    server = fake_server(
        writer=["Hello. Return it whenever you like."],
        reviser=["Return it within the month."],
        critic=critic,
    )
    result = redraft.write("Write a note and mention the refund window.", **server.options)
    assert (result.passed, result.text) == (True, "Hello. Return it within the month.")
    (prompt,) = server.prompts("reviser")
    assert "Does it mention the refund window?" in prompt and "Give the number of days." in prompt
    assert result.drafts[0].findings[0].quote == "whenever you like"


def test_a_question_or_quote_that_is_not_in_the_text_is_no_evidence(fake_server):
    asked = questions(("rhyme", "Does it rhyme?"), ("about returns", "Is it about returns?"))
    critic = [asked, answers(("never written", "Cut it.")), answers("yes")]
    result = redraft.write(
        "Write about returns.", **fake_server(writer=["Return it."], critic=critic).options
    )
    assert [(r.description, r.met) for r in result.requirements] == [("Is it about returns?", True)]


def test_every_call_carries_the_brief_and_the_sources(fake_server):
    brief = "Answer in Spanish and mention code R7."
    source = redraft.Source(name="policy", text="Code R7 gives free returns.")
    server = fake_server(
        writer=["Puede devolver el pedido sin coste alguno cuando quiera."],
        reviser=["Con el código R7 puede devolver el pedido sin coste alguno."],
        critic=[questions(), answers("yes", "yes")],
    )
    assert redraft.write(brief, sources=source, **server.options).passed
    assert set(server.roles) == {"writer", "critic", "reviser"}
    for role in server.roles:
        assert all(brief in prompt and source.text in prompt for prompt in server.prompts(role))


def test_several_critics_each_have_their_questions_and_model(fake_server, tmp_path):
    recipe = tmp_path / "panel.toml"
    recipe.write_text(
        '[[critics]]\nname = "legal"\nmodel = "openai:lawyer"\nquestions = ["Is it lawful?"]\n'
        '[[critics]]\nname = "voice"\nquestions = ["Is it warm?"]\n'
    )
    server = fake_server(
        writer=["Tea is old."],
        lawyer=[answers("yes")],
        critic=lambda prompt: answers("yes") if "<draft>" in prompt else questions(),
    )
    result = redraft.write("Tea.", recipe=recipe, **server.options)
    assert result.passed and len(result.requirements) == 3
    (legal,) = server.prompts("lawyer")
    assert "q1. Is it lawful?" in legal and "q2." not in legal


def test_chinese_is_counted_by_character(fake_server):
    server = fake_server(writer=["茶" * 299 + "。"])
    for brief, said in (("Write at least 200 words.", "300 characters"), ("至少200字。", "300 字")):
        result = redraft.write(brief, **server.options)
        assert result.passed and said in result.requirements[0].evidence
