import pytest
from support.command import redraft as command

import redraft


@pytest.fixture(autouse=True)
def configured(own_home):
    (own_home / "house.toml").write_text(
        'instruction = "Sound like a neighbour."\n[glossary]\nwhilst = "while"'
    )
    (own_home / "config.toml").write_text('recipe = "house.toml"')


def test_the_config_files_recipe_applies_unless_another_is_named(tmp_path):
    assert not redraft.check("Wait whilst it brews.").passed
    assert redraft.check("Wait whilst it brews.", recipe="verified").passed
    assert command("check", "-", stdin="Wait whilst it brews.", cwd=tmp_path).returncode == 1


def test_its_instruction_is_added_to_the_built_in_prompt(fake_server):
    server = fake_server(writer=["Wait whilst it brews."])
    assert redraft.write("Advise on tea.", **server.options).text == "Wait while it brews."
    redraft.write("Advise on tea.", recipe="verified", **server.options)
    own, plain = server.prompts("writer")
    assert "Sound like a neighbour." in own and set(plain.splitlines()) <= set(own.splitlines())


def test_a_missing_recipe_is_blamed_on_the_config_file(own_home):
    (own_home / "house.toml").unlink()
    with pytest.raises(redraft.InputError, match=r"config file .* names the recipe"):
        redraft.check("Tea.")
