import json
import sys

import pytest
from support.command import in_terminal
from support.command import redraft as command
from support.fake_server import score, verdict

import redraft


def test_without_a_terminal_the_run_waits_for_feedback_and_acceptance(fake_server):
    server = fake_server(writer=["Tea is old."], reviser=["Tea is ancient."])
    first = command("write", "Tea.", "--review", "--run-id=r", "--max-words=9", *server.flags)
    assert (first.returncode, first.stdout) == (4, "Tea is old.\n")
    assert command("resume", "r").returncode == 4
    second = command("resume", "r", "--feedback", "Use a grander word.")
    assert (second.returncode, second.stdout) == (4, "Tea is ancient.\n")
    assert "Use a grander word." in server.prompts("reviser")[0]
    last = command("resume", "r", "--accept", "--json")
    assert (last.returncode, json.loads(last.stdout)["stop_reason"]) == (0, "accepted")
    assert len(server.requests) == 2


def test_acceptance_does_not_mark_a_failed_check_as_met(fake_server):
    options = fake_server(writer=["Tea is old."]).options
    waiting = redraft.write("Tea.", require="coffee", max_revisions=0, review=True, **options)
    result = redraft.resume(waiting.run_id, accept=True)
    assert (result.stop_reason, result.passed, result.requirements[0].met) == (
        "accepted",
        False,
        False,
    )
    with pytest.raises(redraft.InputError, match="not waiting"):
        redraft.resume(waiting.run_id, feedback="More.")


def test_feedback_replaces_a_requirement_that_it_contradicts(fake_server):
    server = fake_server(writer=["Tea is a very old and very calm drink."], reviser=["Tea is old."])
    waiting = redraft.write("Write at least 8 words on tea.", review=True, **server.options)
    result = redraft.resume(waiting.run_id, feedback="Use at most 4 words.")
    assert result.text == "Tea is old."
    assert [r.description for r in result.requirements if r.by == "check"] == ["At most 4 words"]


@pytest.mark.parametrize("recipe", ["reflective", "writer-critic"])
def test_feedback_and_edits_outrank_a_critics_score(fake_server, recipe):
    texts = ["Tea is old.", "Tea is ancient."]
    server = fake_server(
        writer=texts,
        reviser=texts[1:],
        summary=[""],
        critic=[score(9) | verdict(True), score(4) | verdict(False)],
    )
    run = redraft.write(
        "Tea.", recipe=recipe, max_revisions=0, review=True, **server.options
    ).run_id
    assert redraft.resume(run, feedback="Grander.").text == "Tea is ancient."
    edited = redraft.resume(run, text="My own words.")
    assert (edited.text, edited.drafts[-1].origin) == ("My own words.", "person")
    assert not redraft.resume(run, accept=True).passed


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_at_a_terminal_a_person_gives_feedback_edits_and_accepts(fake_server, tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('Drink it.')")
    server = fake_server(writer=["Tea is old."], reviser=["Tea is ancient."])
    status, _ = in_terminal(
        *("write", "Tea.", "--review", "--run-id=r", "--max-words=9", *server.flags),
        typed="f\nGrander.\ne\na\n",
        env={"VISUAL": f"{sys.executable} {editor}"},
    )
    assert (status, redraft.show("r").text) == (0, "Tea is ancient.\nDrink it.")


def test_a_fork_starts_from_any_draft_and_leaves_its_parent_alone(fake_server):
    server = fake_server(
        writer=["Tea is old."],
        reviser=["Tea is new.", "Tea is ancient."],
        critic=[score(5), score(9)],
        other=["Tea is calm."],
    )
    parent = redraft.write("Tea.", recipe="reflective", **server.options)
    child = redraft.fork(parent.run_id, draft=0, feedback="Grander.")
    assert [draft.text for draft in child.drafts] == ["Tea is old.", "Tea is ancient."]
    assert "Grander." in server.prompts("reviser")[1]
    other = redraft.fork(parent.run_id, ban="new", reviser_model="openai:other")
    assert (other.text, other.passed) == ("Tea is calm.", True)
    assert redraft.show(parent.run_id) == parent
    with pytest.raises(redraft.InputError, match="0 to 1"):
        redraft.fork(parent.run_id, draft=2)
