"""All that a release offered is still offered. Adding is allowed.

Never record `surface-1.json`, `recipe-1.toml` or `config-1.toml` again: add files beside them.
"""

import json
import tomllib
from pathlib import Path

import pytest
from released.surface import DOORS, losses
from support.chat_server import ChatServer

import redraft

FIXTURES = Path(__file__).parents[1] / "fixtures"
RELEASED = json.loads((FIXTURES / "surface-1.json").read_text(encoding="utf-8"))
RECIPE, CONFIG = FIXTURES / "recipe-1.toml", FIXTURES / "config-1.toml"
YES = json.dumps({"q1": {"quote": "", "answer": "yes", "fix": ""}})


@pytest.mark.parametrize("door", DOORS)
def test_nothing_that_was_released_is_lost(door):
    assert RELEASED[door]
    assert losses(RELEASED[door], DOORS[door]()) == []


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        ({"positional": ["a", "b", "c"], "takes": ["a", "b", "c"], "needs": ["c.d"]}, []),
        ({"positional": ["b", "a"]}, ["f no longer starts with ['a', 'b']"]),
        ({"takes": ["a", "c"]}, ["f lost b (takes)"]),
        ({"needs": ["a", "b"]}, ["f now needs b"]),
        ({"needs": ["b.c"]}, ["f now needs b.c"]),
        ({"gives": []}, ["f lost x (gives)"]),
    ],
)
def test_a_loss_would_be_caught_and_a_gain_would_not(change, lost):
    old = {"positional": ["a", "b"], "takes": ["a", "b"], "needs": ["a"], "gives": ["x"]}
    assert losses({"f": old}, {"f": old | change, "g": old}) == lost
    assert losses({"f": old}, {"g": old}) == ["f is gone"]


def keys(value, prefix=""):
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix)}
    items = value.items() if isinstance(value, dict) else ()
    return {key for name, item in items for key in (prefix + name, *keys(item, f"{prefix}{name}."))}


@pytest.mark.parametrize(("kind", "path"), [("recipe", RECIPE), ("config", CONFIG)])
def test_the_released_files_use_every_key(kind, path):
    used = keys(tomllib.loads(path.read_text(encoding="utf-8")))
    assert set(RELEASED["files"][kind]["takes"]) <= used


def test_a_released_recipe_gives_its_checks():
    words, phrase, shape, term = redraft.checklist("", recipe=RECIPE)
    written = tomllib.loads(RECIPE.read_text(encoding="utf-8"))["checks"]
    for check, fields in zip((words, phrase, shape), written, strict=True):
        assert check.model_dump(mode="json", include=fields.keys()) == fields
    assert (term.of, term.prefer, term.max) == (("utilize",), "use", 0)


def test_a_released_recipe_runs():
    def critic(request):
        asked = "".join(message.content for message in request.messages)
        return YES if "Is it friendly?" in asked else {"questions": []}

    text = '{"tea": "Tea is old."}'
    writer = redraft.ScriptedModel([text])
    with ChatServer(lambda _: YES) as server:
        models = {"model": writer, "critic_model": redraft.ScriptedModel(critic)}
        result = redraft.write("Describe tea.", recipe=RECIPE, base_url=server.url, **models)
    assert (result.recipe, result.text) == ("house", text)
    assert any("Write in plain English." in each.content for each in writer.requests[0].messages)
    assert {request["model"] for request in server.requests} == {"legal"}
    met = {requirement.description: requirement.met for requirement in result.requirements}
    assert met["Is it friendly?"] and met["Is it free of promises?"] and met["A short opening"]


@pytest.mark.parametrize(
    ("recipe", "asked"),
    [
        ("reflective", ["writer", "critic", "reviser", "critic"]),
        ("writer-critic", ["writer", "critic", "writer", "critic", "summary"]),
    ],
)
def test_a_released_config_names_the_models(recipe, asked, tmp_path, monkeypatch):
    verdicts = iter([{"score": 5, "approved": False}, {"score": 9, "approved": True}])
    texts = iter(["Tea is old.", "Tea is ancient.", "Tea is ancient."])

    def reply(request):
        if request["model"] == "critic":
            return json.dumps(next(verdicts) | {"feedback": "Say how old."})
        return next(texts)

    with ChatServer(reply) as server:
        config = CONFIG.read_text(encoding="utf-8").replace("http://models.invalid/v1", server.url)
        (tmp_path / "config.toml").write_text(config, encoding="utf-8")
        monkeypatch.setenv("REDRAFT_CONFIG", str(tmp_path / "config.toml"))
        result = redraft.write("Describe tea.", recipe=recipe, min_revisions=0)
    assert (result.text, result.passed) == ("Tea is ancient.", True)
    assert [request["model"] for request in server.requests] == asked
