import pytest
from support.fake_server import score

import redraft


def short_enough(text):
    """Has at most 20 characters."""
    return len(text) <= 20 or "It is too long."


def test_a_recipe_replaces_prompts_and_adds_checks(fake_server, tmp_path):
    (tmp_path / "voice.md").write_text("Write like a sailor. {{ not_a_template }}")
    recipe = tmp_path / "house.toml"
    recipe.write_text(
        'extends = "reflective"\npass_score = 6\ncriteria = ["It is salty"]\n'
        '[prompts]\nwriter = {file = "voice.md"}\ncritic = "Be harsh."\n'
        '[prompts.zh]\ncritic = "从严。"\n[[checks]]\ncount = "words"\nmax = 5\n',
        encoding="utf-16",
    )
    server = fake_server(writer=["Tea ahoy."], critic=[score(6)])
    result = redraft.write("Write about tea.", recipe=recipe, **server.options)
    redraft.write("写一句关于茶的话。", recipe=recipe, **server.options)
    assert (result.passed, result.recipe, len(result.requirements)) == (True, "house", 2)
    assert "Write like a sailor. {{ not_a_template }}" in server.prompts("writer")[0]
    english, chinese = server.prompts("critic")
    assert all(part in english for part in ("Be harsh.", "It is salty", "Write about tea."))
    assert "从严。" in chinese


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("max_revison = 2", "no setting 'max_revison'. Did you mean max_revisions?"),
        ('extends = "reflectiv"', "Did you mean reflective?"),
        ("max_revisions = -1", "max_revisions cannot be -1"),
        ('max_revisions = "many"', "max_revisions cannot be 'many'"),
        ('[prompts]\nwritter = "x"', "Did you mean writer?"),
        ('[checks]\ncount = "words"', r"\[\[checks\]\]"),
        ('[[checks]]\ncount = "words"\nmaxx = 1', "maxx"),
        ('[[checks]]\ncount = "command"\nof = ["no-such-linter"]', "no-such-linter"),
        ('[[critics]]\nname = "a"', "questions is missing"),
        ('[[critics]]\nname = "a"\nquestion = ["x"]', "Did you mean questions?"),
        ("max_revisions = ", "not valid TOML"),
    ],
)
def test_a_bad_recipe_names_its_fault(tmp_path, toml, message):
    recipe = tmp_path / "bad.toml"
    recipe.write_text(toml)
    with pytest.raises(redraft.InputError, match=message):
        redraft.write("Tea.", recipe=recipe, model=redraft.ScriptedModel([]))


def test_a_python_function_is_a_check(fake_server):
    server = fake_server(writer=["Tea is a very old drink."], reviser=["Tea is old."])
    result = redraft.write("Write about tea.", checks=[short_enough], **server.options)
    assert (result.passed, result.text) == (True, "Tea is old.")
    assert "It is too long." in server.prompts("reviser")[0]
