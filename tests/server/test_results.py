"""Fields, data, claims, notes and cached tokens reach whoever uses HTTP, MCP or the terminal."""

import json

import pytest
from support.chat_server import Say
from support.command import redraft as command
from support.fake_server import answers, questions
from support.serving import call_tool, serving

SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


def through_every_door(options, brief, **more):
    """What /api and MCP return, and MCP's words."""
    with serving(options) as server:
        over_http = server.run(brief, **more)
    result, words = call_tool(options, "write", brief=brief, **more)
    return (over_http, result.structured_content), words


def test_a_schema_gives_data(fake_server):
    options = fake_server(writer=['{"name": "tea"}']).options
    results, words = through_every_door(options, "Name a drink.", schema=SCHEMA)
    assert [each["output"] for each in results] == [{"name": "tea"}] * 2
    assert "`output` has it as data" in words
    checked, _ = call_tool(options, "check", text='{"name": 1}', schema=SCHEMA)
    assert not checked.structured_content["passed"]


@pytest.mark.parametrize(
    ("schema", "said"),
    [
        ("schema.json", "schema"),
        ({"$ref": "schema.json"}, "only to itself"),
        ({"type": 1}, "schema"),
    ],
)
def test_a_schema_is_given_whole_and_never_by_name(
    fake_server, tmp_path, monkeypatch, schema, said
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    models = fake_server(writer=["{}"])
    with serving(models.options) as server:
        refused = server.post("/api/runs", json={"brief": "Name a drink.", "schema": schema})
    result, words = call_tool(models.options, "write", brief="Name a drink.", schema=schema)
    assert (refused.status_code, result.is_error, models.requests) == (422, True, [])
    assert said in refused.json()["error"]["message"] and said in words


def test_fields_are_given_by_name(fake_server):
    options = fake_server(writer=["Subject: Tea at four\n\nBody: Come and have tea."]).options
    checks = [{"count": "words", "max": 5, "within": {"unit": "field", "name": "subject"}}]
    results, words = through_every_door(options, "Invite a friend to tea.", checks=checks)
    assert [each["fields"]["subject"] for each in results] == ["Tea at four"] * 2
    assert '"subject": "Tea at four"' in words


def test_cached_tokens_are_counted(fake_server):
    usage = {"prompt_tokens": 90, "completion_tokens": 4}
    usage |= {"prompt_tokens_details": {"cached_tokens": 64}}
    models = fake_server(writer=[Say("Tea is old.", usage=usage)])
    results, words = through_every_door(models.options, "Describe tea.")
    with serving(models.options) as server:
        chat = {"model": "verified", "messages": [{"role": "user", "content": "Describe tea."}]}
        completion = server.post("/v1/chat/completions", json=chat).json()
    assert [each["usage"]["cached_tokens"] for each in results] == [64, 64]
    assert completion["usage"]["prompt_tokens_details"] == {"cached_tokens": 64}
    assert "cache: 64" in words
    assert "90 tokens in (64 cached)" in command("write", "Describe tea.", *models.flags).stderr


def test_claims_in_doubt_are_told_with_their_citations(fake_server, tmp_path):
    notes = "The shop opened in 2019. Its owner blends every tea herself."
    text = "The shop opened in 2018. The owner mixes all the tea on her own."
    (tmp_path / "notes.md").write_text(notes)
    models, brief = fake_server(writer=[text]), "Describe the shop."
    given = {"sources": [{"name": "notes.md", "text": notes}], "max_revisions": 0}
    results, words = through_every_door(models.options, brief, **given)
    for result in results:
        assert [claim["verdict"] for claim in result["claims"]] == ["contradicted", "unverified"]
    flags = [f"--source={tmp_path / 'notes.md'}", "--max-revisions=0", *models.flags]
    summary = command("write", brief, *flags).stderr.partition("The sources support 0 of 2")[2]
    assert "✗ Contradicted: “The shop opened in 2018.”" in summary
    assert "? Unverified: “The owner mixes" in summary
    for told in (summary, words):
        assert "notes.md: “The shop opened in 2019." in told and "Nearest in notes.md" in told


def test_an_editors_notes_are_told_and_the_terminal_shows_a_few(fake_server):
    text = "Tea is old, nice, good, warm and brown."
    vague = ("old", "nice", "good", "warm")
    notes = [{"quote": word, "kind": "vague", "fix": "Be exact."} for word in vague]
    asked = questions(("Describe tea", "Does it describe tea?"))
    models = fake_server(writer=[text], critic=[asked | answers("yes") | {"notes": notes}])
    results, words = through_every_door(models.options, "Describe tea.", polish=0)
    assert [len(result["notes"]) for result in results] == [4, 4]
    assert "Be exact. At: “warm”" in words
    summary = command("write", "Describe tea.", "--polish=0", *models.flags).stderr
    assert "Note on “old”: " in summary and "and 1 more" in summary
