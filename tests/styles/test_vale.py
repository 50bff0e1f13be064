"""A recipe that runs the real Vale."""

import json

import pytest
from support.command import redraft as command
from support.programs import program

import redraft

TEXT = "# Café 🎉\n\nThe naïve 茶 🎉 plan is very unique.\n\n- We **utilize** tea, not `utilize`.\n"


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "styles/House").mkdir(parents=True)
    (tmp_path / "styles/House/Plain.yml").write_text(
        "extends: substitution\nmessage: \"Use '%s' instead of '%s'.\"\nlevel: warning\n"
        "swap:\n  utilize: use\n  very unique: unique\n"
    )
    config = tmp_path / ".vale.ini"
    config.write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = House\n")
    arguments = [program("vale"), f"--config={config}", "--output=line", "{file}"]
    path = tmp_path / "house.toml"
    path.write_text(f'[[checks]]\ncount = "command"\nof = {json.dumps(arguments)}')
    return path


def test_vales_findings_have_their_places(recipe, tmp_path):
    (vale,) = redraft.check(TEXT, recipe=recipe).requirements
    assert [finding.span.of(TEXT) for finding in vale.findings] == ["very unique", "utilize"]
    (tmp_path / "page.md").write_text(f"---\ntitle: Tea\n---\n{TEXT}", encoding="utf-8")
    done = command("check", "page.md", "--recipe", recipe, cwd=tmp_path)
    assert done.returncode == 1 and "page.md:6:23" in done.stdout and "page.md:8:8" in done.stdout


def test_only_the_sentence_that_vale_faults_is_rewritten(recipe, fake_server):
    server = fake_server(writer=["We use tea daily."])
    result = redraft.improve("Tea is old. We utilize tea daily.", recipe=recipe, **server.options)
    assert result.passed and result.text == "Tea is old. We use tea daily."
    assert "Use 'use' instead of 'utilize'" in server.prompts("writer")[0]


def test_a_vale_that_cannot_start_decides_nothing(recipe, tmp_path):
    (tmp_path / ".vale.ini").unlink()
    assert redraft.check(TEXT, recipe=recipe).requirements[0].met is None
