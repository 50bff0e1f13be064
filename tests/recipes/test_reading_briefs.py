"""A model reads the brief, and code validates what it read. Scripted: logic, not quality."""

import pytest

import redraft

BRIEF = "Schreib einen Hinweis zum Umzug, genau drei Sätze, ohne das Wort leider."
THREE = "Wir ziehen um. Das Büro bleibt offen. Post wird nachgesandt."
YES = {"q1": {"answer": "yes"}, "q2": {"answer": "yes"}}


def item(quote, count, **fields):
    return {"quote": quote, "count": count, "of": [], "within": "", "bounds": "exact"} | fields


def model_that_reads(*checks, withdraw=(), draft=THREE):
    def reply(request):
        if request.role != "critic":
            return draft
        is_checklist = "checks" in request.schema["properties"]
        return {"withdraw": withdraw, "checks": checks, "questions": []} if is_checklist else YES

    return redraft.ScriptedModel(reply)


def checks_of(result):
    return {r.quote: r.met for r in result.requirements if r.by == "check"}


def test_a_brief_in_another_language_gives_checks_that_code_enforces():
    three = item("genau drei Sätze", "sentences", min=3, max=3)
    ban = item("ohne das Wort leider", "phrase", of=["leider"], max=0)
    model = model_that_reads(three, ban, draft=f"{THREE} Es geht leider nicht anders.")
    result = redraft.write(BRIEF, model=model, max_revisions=0)
    assert checks_of(result) == {"genau drei Sätze": False, "ohne das Wort leider": False}
    assert redraft.write(BRIEF, model=model_that_reads(three, ban)).passed


@pytest.mark.parametrize(
    "misread",
    [
        item("genau drei Sätze", "sentences", min=7, max=7),
        item("genau drei Sätze", "sentences", min="many"),
        item("genau drei Sätze", "sentences", min=float("inf")),
        item("genau drei Sätze", "phrase", of=["Hamburg"], min=1),
        item("genau drei Sätze", "command", of=["true"]),
        item("genau drei Sätze", "pattern", of=["x"]),
        item("genau drei Sätze", "sentences", min=3, within="chapter:one"),
        item("genau drei Sätze", "words", max=50, bounds="percent"),
    ],
)
def test_a_check_that_its_words_do_not_bear_out_becomes_a_question(misread):
    result = redraft.write(BRIEF, model=model_that_reads(misread))
    assert [(r.by, r.quote) for r in result.requirements if r.met is not None] == [
        ("critic", "genau drei Sätze")
    ]


def test_a_rule_that_the_brief_does_not_have_is_ignored():
    result = redraft.write(
        BRIEF, model=model_that_reads(item("höchstens 5 Wörter", "words", max=5))
    )
    assert (result.passed, checks_of(result)) == (True, {})


@pytest.mark.parametrize(
    ("quote", "fields", "allowed"),
    [
        ("etwa 100 Wörter", {"min": 100, "max": 100, "bounds": "about"}, "90 to 110"),
        ("unter 1.200 Wörter", {"max": 1199}, "1,199"),
        ("mindestens 20% kürzer", {"max": 80, "bounds": "percent"}, "8 words"),
    ],
)
def test_code_does_the_arithmetic(quote, fields, allowed):
    model = model_that_reads(item(quote, "words", **fields))
    result = redraft.improve(THREE, brief=f"Neu schreiben: {quote}", model=model, max_revisions=0)
    assert allowed.replace(",", "") in result.requirements[0].description.replace(",", "")


def test_a_model_withdraws_a_misreading_but_never_a_users_own_check():
    model = model_that_reads(withdraw=[1, 2], draft="We are moving.")
    result = redraft.write("Write at least 200 words.", model=model, ban="sorry")
    assert result.passed
    assert [r.quote for r in result.requirements if r.by == "check"] == [""]
    assert "withdrew" in result.warnings[0]


def test_a_rule_that_nothing_reads_is_listed_as_unverified():
    brief = "Translate into German, using Sie."
    report = redraft.check("Bitte kommen Sie morgen wieder in unser Büro.", brief=brief)
    assert ("using Sie", None) in [(r.quote, r.met) for r in report.requirements]
    model = redraft.ScriptedModel(lambda _: "Bitte kommen Sie morgen wieder in unser Büro.")
    result = redraft.improve("Please come back.", brief=brief, model=model, critic_model="none")
    assert ("using Sie", None) in [(r.quote, r.met) for r in result.requirements]


def test_a_persons_correction_reaches_every_role():
    model = model_that_reads(item("at least 200 words", "words", min=200), draft="We are moving.")
    result = redraft.write(
        "Announce our move in at least 200 words.", model=model, drop=1, max_words=9
    )
    assert result.passed
    assert {request.role for request in model.requests} == {"writer", "critic"}
    for request in model.requests:
        told = request.messages[-1].content
        assert "no longer apply: “at least 200 words”" in told
        assert "At most 9 words" in told


@pytest.mark.parametrize(
    ("brief", "told"), [("写一段绿茶介绍。", "40 字"), ("写一段绿茶介绍，用英文回答。", "40 个词")]
)
def test_a_model_is_told_a_length_in_the_unit_of_the_language_that_it_writes(brief, told):
    model = redraft.ScriptedModel(["绿茶清香。"])
    redraft.write(brief, model=model, critic_model="none", max_words=40, max_revisions=0)
    assert f"不超过 {told}" in model.requests[0].messages[-1].content
