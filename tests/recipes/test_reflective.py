import pytest
from support.chat_server import Say
from support.fake_server import score

import redraft

BRIEF = "Write about tea."
DRAFTS = ["Tea is old.", "Tea is green.", "Tea is calm.", "Tea is warm."]


def run(server, **options):
    return redraft.write(BRIEF, recipe="reflective", **server.options, **options)


@pytest.mark.parametrize(
    ("scores", "stop", "best"),
    [
        ([8], "passed", 0),
        ([5, 7, 9], "passed", 2),
        ([5, 6, 7, 8], "passed", 3),
        ([5, 7, 6, 6], "max_revisions", 1),
        ([6, 6, 6, 6], "max_revisions", 3),
        ([7, 5], "regressed", 0),
        ([4, 7.5, 5.5], "regressed", 1),
        ([5, 6, 7, 2], "max_revisions", 2),
    ],
)
def test_stops_by_its_rules_and_returns_the_best_draft(fake_server, scores, stop, best):
    server = fake_server(writer=DRAFTS[:1], reviser=DRAFTS[1:], critic=[score(s) for s in scores])
    result = run(server)
    assert (result.stop_reason, result.best, result.text) == (stop, best, DRAFTS[best])
    assert result.passed == (stop == "passed")
    assert [draft.score for draft in result.drafts] == scores
    assert server.roles == ["writer", "critic"] + ["reviser", "critic"] * (len(scores) - 1)
    assert result.usage.calls == len(server.requests)


def test_the_summary_gives_rounds_scores_lengths_choice_and_reason(fake_server):
    server = fake_server(
        writer=["Tea is old."], reviser=["Tea is very old."], critic=[score(4), score(9)]
    )
    assert run(server).summary == (
        "1 revision. Scores: 4 → 9. Length: 3 → 4 words. Chose draft 1. "
        "Stopped because it met the recipe's bar."
    )


def test_a_minimum_of_revisions_does_not_lose_a_draft_that_passed(fake_server):
    server = fake_server(writer=DRAFTS[:1], reviser=DRAFTS[1:], critic=[score(9), score(3)])
    result = run(server, min_revisions=1)
    assert (result.passed, result.text, len(result.drafts)) == (True, DRAFTS[0], 2)


def test_a_failing_check_blocks_a_passing_score(fake_server):
    server = fake_server(writer=DRAFTS[:1], reviser=DRAFTS[1:], critic=[score(10), score(8)])
    result = run(server, ban="old")
    assert (result.passed, result.text) == (True, DRAFTS[1])
    assert "old" in server.prompts("reviser")[0].partition("</draft>")[2]


def test_no_check_is_derived_from_the_brief(fake_server):
    server = fake_server(writer=DRAFTS, critic=[score(9)])
    result = redraft.write("Write 500 words on tea.", recipe="reflective", **server.options)
    assert result.passed
    assert [requirement.by for requirement in result.requirements] == ["critic"]


@pytest.mark.parametrize(
    "reply",
    ["", "I'm sorry, but I can't help with that.", "Looks good.", Say("Tea is", finish="length")],
)
def test_a_reply_that_is_no_draft_never_replaces_one(fake_server, reply):
    result = run(fake_server(writer=DRAFTS[:1], reviser=[reply], critic=[score(5), score(10)]))
    assert (result.text, result.passed, result.stop_reason) == (DRAFTS[0], False, "max_revisions")
    assert "discarded" in result.warnings[0]


def test_a_writer_that_gives_nothing_is_a_model_failure(fake_server):
    server = fake_server(writer=["", "", "", "Tea is old."], critic=[score(9)])
    with pytest.raises(redraft.ModelError, match="no draft in 3 tries") as caught:
        run(server)
    assert (caught.value.result.text, caught.value.result.best) == ("", None)
    assert redraft.resume(caught.value.result.run_id).text == "Tea is old."


def test_a_first_draft_that_stays_cut_off_is_returned_but_cannot_pass(fake_server):
    server = fake_server(writer=[Say("Tea is one of the", finish="length")], critic=[score(10)])
    result = run(server, max_revisions=0)
    assert (result.text, result.passed) == ("Tea is one of the", False)


def test_a_chinese_brief_gets_chinese_prompts(fake_server):
    server = fake_server(writer=["茶很香。"], critic=["评分：9"])
    assert redraft.write("写一句关于茶的话。", recipe="reflective", **server.options).passed
    assert "审稿人" in server.prompts("critic")[0]
    assert "Reply" not in server.prompts("writer")[0]
