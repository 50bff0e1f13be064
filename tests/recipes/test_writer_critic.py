import pytest
from support.chat_server import Fail, Say
from support.fake_server import verdict

import redraft

DRAFTS = ["Tea costs 4 euros.", "Green tea costs 4 euros.", "Our green tea costs 4 euros."]
POLISH = "Our green tea costs just 4 euros."


def run(server, **options):
    return redraft.write("Sell tea.", **{"recipe": "writer-critic"} | server.options | options)


def test_an_approval_counts_only_after_two_revisions(fake_server):
    server = fake_server(writer=DRAFTS, critic=[verdict(True)], summary=[POLISH])
    result = run(server)
    assert server.roles == ["writer", "critic"] * 3 + ["summary"]
    assert (result.passed, result.text, result.drafts[result.best].text) == (
        True,
        POLISH,
        DRAFTS[2],
    )
    told = ["before an approval counts" in prompt for prompt in server.prompts("critic")]
    assert told == [True, True, False]


def test_the_limit_is_no_approval_and_still_goes_to_summary(fake_server):
    result = run(fake_server(writer=DRAFTS, critic=[verdict(False)], summary=[POLISH]))
    assert (result.passed, result.stop_reason, result.text) == (False, "max_revisions", POLISH)
    assert [draft.approved for draft in result.drafts] == [False] * 3


@pytest.mark.parametrize("limit", [{"max_revisions": 0}, {"min_revisions": 0}])
def test_the_minimum_can_be_lowered(fake_server, limit):
    server = fake_server(writer=DRAFTS, critic=[verdict(True)], summary=DRAFTS)
    assert run(server, **limit).passed
    assert server.roles == ["writer", "critic", "summary"]


@pytest.mark.parametrize(
    "polish",
    [
        "Our green tea is cheap.",
        "Our green tea costs 4 euros, or 9 with cake.",
        "Our amazing green tea costs 4 euros.",
        Say("Our green tea", finish="length"),
        "",
    ],
)
def test_a_bad_polish_is_discarded(fake_server, polish):
    result = run(
        fake_server(writer=DRAFTS, critic=[verdict(True)], summary=[polish]), ban="amazing"
    )
    assert (result.passed, result.text) == (True, DRAFTS[2])
    assert result.warnings[0].startswith("The polish was discarded")


def test_a_failing_check_blocks_an_approval(fake_server):
    result = run(
        fake_server(writer=DRAFTS, critic=[verdict(True)], summary=[POLISH]), require="cake"
    )
    assert not result.passed


@pytest.mark.parametrize("history", [True, False])
def test_the_writer_sees_its_draft_and_feedback_and_history_on_request(
    fake_server, tmp_path, history
):
    recipe = tmp_path / "own.toml"
    recipe.write_text(f'extends = "writer-critic"\nhistory = {str(history).lower()}')
    reviews = [verdict(False, "Name the colour."), verdict(False, "Say whose.")]
    server = fake_server(writer=DRAFTS, critic=reviews, summary=[POLISH])
    run(server, recipe=recipe)
    last = server.prompts("writer")[2]
    assert DRAFTS[1] in last and "Say whose." in last
    assert (DRAFTS[0] in last, "Name the colour." in last) == (history, history)


def test_a_failed_summary_loses_nothing(fake_server):
    server = fake_server(writer=DRAFTS, critic=[verdict(True)], summary=[Fail(401), POLISH])
    with pytest.raises(redraft.ModelError) as caught:
        run(server)
    assert caught.value.result.text == DRAFTS[2]
    assert redraft.resume(caught.value.result.run_id).text == POLISH
    assert server.roles.count("writer") == 3
