"""Notes, whole documents and feedback. The models are scripted: these show logic, not quality."""

import random
import re

import pytest

import redraft

BRIEF = "Tell members that the pool reopens."
BLAND = "We are thrilled to announce that the pool reopens. Bring a towel. It is a game-changer."
PLAIN = "The pool is open again. Bring a towel."
CHECKLIST = {
    "checks": [],
    "questions": [{"quote": "the pool reopens", "question": "Does it say that the pool reopens?"}],
}
YES = {"q1": {"quote": "pool", "answer": "yes"}}
NOTED = YES | {"notes": [{"kind": "opening", "quote": "", "fix": "Start with the news."}]}
WINS, LOSES = [{"better": "A"}, {"better": "B"}], [{"better": "A"}, {"better": "A"}]


def run(*script, **options):
    model = redraft.ScriptedModel([CHECKLIST, BLAND, *script])
    return redraft.write(BRIEF, model=model, **options), model


def asked(request):
    return request.messages[-1].content


def test_a_note_about_the_whole_earns_a_rewrite_that_is_kept_if_preferred():
    result, model = run(NOTED, PLAIN, YES, *WINS)
    assert (result.text, result.passed, result.usage.calls) == (PLAIN, True, 7)
    assert "We are thrilled to; game-changer" in asked(model.requests[2])
    assert "Start with the news." in asked(model.requests[3])


@pytest.mark.parametrize(
    ("script", "options"),
    [
        ([PLAIN, YES, *LOSES], {}),
        ([PLAIN, {"q1": {"answer": "no", "fix": "Say it."}}], {}),
        (["The pool is open again."], {"require": "towel"}),
        ([PLAIN, "?", "?", "?"], {}),
        ([redraft.ModelError("The server is down.")], {}),
        ([], {"polish": 0}),
        ([], {"max_revisions": 0}),
    ],
)
def test_notes_never_cost_a_pass(script, options):
    result, _ = run(NOTED, *script, **options)
    assert (result.text, result.passed, result.stop_reason) == (BLAND, True, "passed")
    assert result.usage.calls <= 3 + len(script)
    assert [note.fix for note in result.notes] == ["Start with the news."]


def test_a_reply_without_notes_earns_no_polish():
    result, _ = run(YES)
    assert (result.text, result.usage.calls) == (BLAND, 3)


@pytest.mark.parametrize(("wanted", "text"), [(False, BLAND), (True, PLAIN)])
def test_a_users_text_is_polished_only_if_the_brief_asks_for_better_writing(wanted, text):
    script = [CHECKLIST | {"better_writing": wanted}, NOTED, PLAIN, YES, *WINS]
    assert redraft.improve(BLAND, brief=BRIEF, model=redraft.ScriptedModel(script)).text == text


def page(faulty):
    """Ninety sentences that all differ, of which some have a fault."""
    plants = ["ash", "elm", "fir", "oak", "yew", "bay", "box", "ivy", "rue", "ume"]
    nouns = [f"{letter}{plant}" for letter in "bcdfghlmn" for plant in plants]
    sentences = [
        f"The {noun} shelf is {'basically ' * (n in faulty)}kept near the door of the workshop."
        for n, noun in enumerate(nouns)
    ]
    return "\n\n".join(" ".join(sentences[n : n + 5]) for n in range(0, 90, 5))


def thorough(request, skipped=()):
    prompt, keys = asked(request), request.schema["properties"] if request.schema else ()
    if "checks" in keys:
        return {"checks": [], "questions": [{"quote": "hedging", "question": "Is it unhedged?"}]}
    if request.role == "critic":
        draft = prompt.partition("<draft>")[2].partition("</draft>")[0]
        places = [{"quote": "basically", "fix": "Cut it."}] * draft.count("basically")
        first = places[0] | {"answer": "no", "more": places[1:]} if places else {"answer": "yes"}
        return {"q1": first, "notes": []}
    if not keys:
        return re.search(r"<passage>\n(.*)\n", prompt)[1].replace("basically ", "")
    given = re.findall(r"<(p\d+)>(.*)</\1>", prompt)
    return {key: text.replace("basically ", "") for key, text in given if key not in skipped}


@pytest.mark.parametrize("seed", range(3))
def test_every_place_is_mended_in_one_call_and_only_what_changed_is_read_again(seed):
    faulty = random.Random(seed).sample(range(90), 20)
    model = redraft.ScriptedModel(thorough)
    result = redraft.improve(page(faulty), brief="Remove all hedging.", model=model)
    assert (result.text, result.passed, result.usage.calls) == (page(()), True, 4)
    assert asked(model.requests[-1]).partition("<draft>")[2].count("shelf") == 20


def test_an_edit_that_a_joint_reply_leaves_out_is_asked_for_alone():
    model = redraft.ScriptedModel(lambda request: thorough(request, skipped=("p1",)))
    result = redraft.improve(page([3, 40, 77]), brief="Remove all hedging.", model=model)
    assert (result.text, result.usage.calls) == (page(()), 5)


def test_a_fault_that_was_not_mended_still_counts_though_it_is_not_read_again():
    def reply(request):
        is_alone = request.role == "reviser" and not request.schema
        return "" if is_alone else thorough(request, skipped=("p1",))

    model = redraft.ScriptedModel(reply)
    result = redraft.improve(
        page([3, 40]), brief="Remove all hedging.", model=model, max_revisions=1
    )
    assert (result.text, result.passed) == (page([3]), False)
    (left,) = result.requirements[0].findings
    assert left.span.of(result.text) == "basically"


def test_two_long_drafts_are_compared_by_what_changed():
    note = {"kind": "filler", "quote": "basically", "fix": "Cut it."}
    mended = page(()).split(". ")[1] + "."
    script = [CHECKLIST, page([1]), YES | {"notes": [note]}, mended, YES, *WINS]
    model = redraft.ScriptedModel(script)
    assert redraft.write(BRIEF, model=model).text == page(())
    assert asked(model.requests[-1]).count("shelf") == 2


def test_the_critic_sees_the_original_and_a_dropped_clause_fails():
    original = "Open the valve slowly, and never leave it unattended."
    lost = YES | {"lost": [{"quote": "never leave it unattended", "fix": "Add it."}]}
    model = redraft.ScriptedModel(["请慢慢地打开这个阀门。", lost])
    result = redraft.improve(
        original, brief="Translate into Chinese.", model=model, max_revisions=1
    )
    assert original in asked(model.requests[-1])
    assert not result.passed
    assert "never leave it unattended" in result.requirements[-1].findings[0].fix


def test_a_translation_whose_review_fails_is_returned_as_unverified():
    model = redraft.ScriptedModel(["请慢慢地打开这个阀门。", redraft.ModelError("It is down.")])
    result = redraft.improve("Open the valve slowly.", brief="Translate into Chinese.", model=model)
    assert (result.headline, result.requirements[-1].met) == ("Passed on checks alone", None)
    assert "It is down." in result.warnings[0]


def test_a_few_words_short_is_not_made_up_by_a_new_paragraph():
    short = " ".join(page(()).split(". ")[:8]) + "."
    model = redraft.ScriptedModel([short, short])
    count = len(short.split())
    options = {"min_words": count + 6, "max_words": count + 56, "max_revisions": 1}
    result = redraft.write("Describe the shelves.", model=model, critic_model="none", **options)
    assert result.drafts[1].origin == "rewrite"
    assert "no filler" in asked(model.requests[1])


def test_the_reviser_hears_of_no_attempt_that_was_not_made():
    model = redraft.ScriptedModel(["The pool is open."])
    redraft.improve("Sadly the pool is open.", ban="sadly", model=model)
    assert "earlier attempt" not in asked(model.requests[0])


def answering(*drafts):
    """Its Critic finds the hours missing unless the draft has them."""
    drafts = list(drafts)

    def reply(request):
        prompt = asked(request)
        if request.role != "critic":
            return drafts.pop(0)
        if "<draft>" not in prompt:
            return {"questions": []}
        has_hours = "nine" in prompt.partition("<draft>")[2]
        return {
            key: {"answer": "yes" if has_hours or "when we open" not in text else "no"}
            for key, text in re.findall(r"^(q\d)\. (.*)", prompt, re.MULTILINE)
        }

    return redraft.ScriptedModel(reply)


@pytest.mark.parametrize("waits", [False, True])
def test_feedback_is_verified(waits):
    model = answering(
        PLAIN, "The pool is open again. Do bring a towel.", f"{PLAIN} We open at nine."
    )
    first = redraft.write(BRIEF, model=model, review=waits)
    go_on = redraft.resume if waits else redraft.fork
    result = go_on(first.run_id, feedback="Say when we open", model=model)
    assert result.text.endswith("nine.")
    assert (result.requirements[-1].quote, result.requirements[-1].met) == (
        "Say when we open",
        True,
    )


def test_feedback_that_nobody_verifies_is_shown_as_unverified():
    model = redraft.ScriptedModel([PLAIN, "The pool is open again. Do bring a towel."])
    first = redraft.write(BRIEF, model=model, critic_model="none", max_words=50)
    result = redraft.fork(first.run_id, feedback="Say when we open", model=model)
    assert (result.requirements[-1].quote, result.requirements[-1].met) == (
        "Say when we open",
        None,
    )


def test_feedback_adds_up():
    model = answering(PLAIN, f"{PLAIN} We open at nine.", "Dive in from nine. Bring a towel.")
    first = redraft.write(BRIEF, model=model)
    second = redraft.fork(first.run_id, feedback="Say when we open", model=model)
    del model.requests[:]
    third = redraft.fork(second.run_id, feedback="Sound warmer", model=model)
    assert all("Say when we open" in asked(request) for request in model.requests)
    assert [r.quote for r in third.requirements[-2:]] == ["Say when we open", "Sound warmer"]


@pytest.mark.parametrize(
    ("rule", "feedback", "text", "passed"),
    [
        ({"require": "oolong"}, "Remove the word oolong", "We sell green tea.", True),
        ({"require": "oolong"}, "Please don't bring up oolong", "We sell green tea.", True),
        ({"require": "oolong"}, "把 oolong 删掉", "We sell green tea.", True),
        ({"require": "oolong"}, "Don't remove oolong, but sound warmer", "We sell tea.", False),
        ({"require": "oolong"}, "You didn't say why oolong is good", "We sell tea.", False),
        ({"ban": "cheap"}, "Actually cheap is fine", "We sell cheap oolong.", True),
        ({"ban": "cheap"}, "It should not sound cheap", "We sell cheap oolong.", False),
    ],
)
def test_later_words_overrule_what_they_contradict(rule, feedback, text, passed):
    drafts = iter(["We sell oolong."])
    model = redraft.ScriptedModel(lambda _: next(drafts, text))
    first = redraft.write("Write a line.", model=model, critic_model="none", max_words=9, **rule)
    assert (redraft.fork(first.run_id, feedback=feedback, model=model).text == text) == passed
