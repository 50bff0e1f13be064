import json
import re
import tomllib
from pathlib import Path

import docx
import pytest
from support.chat_server import Fail
from support.command import redraft as command
from support.fake_server import between

import redraft
from redraft.api.styles import import_style
from redraft.files.recipes import load_recipe
from redraft.models.protocol import Traits
from redraft.styles.guide import Guide

GUIDES = Path(__file__).parents[1] / "fixtures" / "guides"


@pytest.fixture
def house(tmp_path):
    return tmp_path / "house.toml"


def rules_in(house):
    """The glossary, each other check in short, and the questions as one string."""
    table = tomllib.loads(house.read_text(encoding="utf-8"))
    checks = {
        (c["count"], *c.get("of", ())[:1], *c.get("within", {}).values(), c.get("max"))
        for c in table.get("checks", ())
    }
    return table.get("glossary", {}), checks, " ".join(table.get("criteria", ()))


def bans(*phrases):
    return {("phrase", phrase, 0) for phrase in phrases}


def check(quote, count, of=(), within="", least=None, most=None):
    fields = {"of": list(of), "within": within, "min": least, "max": most, "bounds": "exact"}
    return {"quote": quote, "count": count} | fields


def test_with_no_model_only_what_holds_for_every_text_is_a_check(house):
    done = command("style", "import", GUIDES / "railway.md", "-o", house)
    assert done.returncode == 0 and "No model read the guide" in done.stderr
    glossary, checks, questions = rules_in(house)
    assert glossary == {
        "alight": "get off",
        "disembark": "get off",
        "time-table": "timetable",
        "approx.": "about",
    }
    assert checks == bans("kindly", "regrettably", "and/or") | {
        ("sentences", "paragraph", 4),
        ("words", "heading", 6),
        ("sentence_case", "heading", None),
    }
    for words in ('"sorry" in timetables', "average of 15", "off peak", "90 characters"):
        assert words in questions
    assert "# The guide: Keep paragraphs to 4 sentences or fewer." in house.read_text()
    assert load_recipe(house).instruction.startswith("Sound like a calm guard")


def test_a_chatty_guide_gives_its_table_and_none_of_what_it_only_mentions(house):
    import_style(GUIDES / "museum.md", house)
    glossary, checks, questions = rules_in(house)
    assert glossary == {"artifact": "artefact", "utilise": "use", "prior to": "before", "BC": "BCE"}
    assert checks == bans("very unique") | {("symbol", ";", 0), ("emoji", 0)}
    assert "donor scheme" in questions and "Marks & Spencer" in questions


def test_exceptions_notes_and_kinds_of_text_keep_a_rule_from_being_a_check(house):
    found = import_style(GUIDES / "charity.md", house)
    glossary, checks, questions = rules_in(house)
    assert glossary == {"commence": "start", "fund-raising": "fundraising"}
    assert checks == bans("synergy", "going forward", "service user") | {
        ("symbol", ";", 0),
        ("words", "sentence", 24),
    }
    assert '[Grant applications] Do not use "we"' in questions
    assert "Avoid: - jargon - the passive voice" in questions
    assert "Get approval" in found.unexpressed[-1].quote
    assert "Get approval" in house.read_text() and "Get approval" not in questions


def test_a_chinese_guide_gives_a_file_in_chinese(house):
    done = command("style", "import", GUIDES / "chinese.md", "-o", house)
    glossary, checks, questions = rules_in(house)
    assert glossary == {"登陆": "登录", "帐号": "账号", "帐户": "账号"}
    assert checks == bans("赋能", "抓手") | {("symbol", "!", 0), ("words", "sentence", 40)}
    assert "是否都遵守了这条规则？[短信] 不超过 70 字" in questions
    assert not re.search("。 [^-在]", questions)
    assert "3 条术语" in done.stdout and "# 规范原文：" in house.read_text(encoding="utf-8")


@pytest.mark.parametrize("guide", sorted(GUIDES.iterdir()), ids=lambda path: path.stem)
def test_no_statement_is_lost_and_a_second_import_changes_nothing(guide, house):
    import_style(guide, house)
    written = house.read_text(encoding="utf-8")
    letters = "".join(filter(str.isalnum, written))
    for statement in Guide(guide.read_text(encoding="utf-8")).statements:
        assert "".join(filter(str.isalnum, statement.words)) in letters
    assert import_style(guide, house).rules == ()
    assert house.read_text(encoding="utf-8") == written


def test_a_word_guide_and_one_without_markup_keep_their_sections(tmp_path):
    lines = ["Our style", "Punctuation", "Never use semicolons.", "Tweets", "Do not use emojis."]
    word = docx.Document()
    for line in lines:
        word.add_paragraph(line, "Normal" if line.endswith(".") else "Heading 2")
    word.save(tmp_path / "guide.docx")
    (tmp_path / "guide.txt").write_text("\n".join(lines))
    for name in ("guide.docx", "guide.txt"):
        import_style(tmp_path / name, tmp_path / f"{name}.toml")
        _, checks, questions = rules_in(tmp_path / f"{name}.toml")
        assert checks == {("symbol", ";", 0)} and "[Tweets] Do not use emojis." in questions


def test_a_models_reading_is_accepted_only_where_the_guide_bears_it_out(fake_server, house):
    split = "Break up any sentence that passes 30 words."
    reply = {
        "glossary": [
            {
                "quote": 'Say "passengers" rather than "customers"',
                "avoid": ["customers"],
                "use": "passengers",
            },
            {"quote": "Use the serial comma", "avoid": ["will"], "use": "does"},
            {"quote": "| timetable | time-table |", "avoid": ["timetable"], "use": "time-table"},
        ],
        "checks": [
            check(split, "words", within="sentence", most=30),
            check("Use British spelling", "spelling", ["british"], least=1),
            check(split, "words", within="sentence", most=20),
            check("Never use emojis.", "emoji", most=0),
            check("Aim for an average of 15 words", "words", within="sentence", most=15),
            check("no emojis", "emoji", most=0),
            check("90 characters max", "characters", most=90),
            check("A list should have at least 3 items", "items", least=3),
            check('Do not say "sorry"', "phrase", ["sorry"], most=0),
            check('Use the serial comma: "Leeds, York, and Hull".', "phrase", [", and"], most=0),
            check('Avoid "kindly" and "regrettably"', "phrase", ["kindly", "regrettably"], most=0),
            "not an item",
        ],
        "questions": [{"quotes": ["Do not number them."], "question": "Is no heading numbered?"}],
        "instruction": {"quotes": ["Sound like a calm guard"], "text": "Be calm."},
        "unexpressed": [{"quote": "Never alter a fare", "reason": "It is about editing."}],
        "good_examples": ["Leeds, York, and Hull"],
    }
    server = fake_server(writer=["Here you are!", reply])
    flags = ("--model=openai:writer", f"--base-url={server.url}", "--json")
    done = command("style", "import", GUIDES / "railway.md", "-o", house, *flags)
    glossary, checks, questions = rules_in(house)
    plain = house.with_name("plain.toml")
    import_style(GUIDES / "railway.md", plain)
    assert glossary == rules_in(plain)[0]
    assert checks == rules_in(plain)[1] | {("words", "sentence", 30), ("spelling", "british", None)}
    assert sum("kindly" in each.of for each in load_recipe(house).checks) == 1
    assert "Is no heading numbered?" in questions
    assert all(words in questions for words in ("average of 15", "no emojis", "serial comma"))
    assert load_recipe(house).instruction == "Be calm."
    left = {each["reason"]: each["quote"] for each in json.loads(done.stdout)["unexpressed"]}
    assert left["It is about editing."] == "Never alter a fare when you edit a list."
    assert "The model made no rule of this." in left


def test_a_long_guide_is_read_in_parts_and_a_failure_loses_none(fake_server, tmp_path, house):
    guide, failing = tmp_path / "guide.md", ["Topic 39"]
    guide.write_text("".join(f"## Topic {n}\n\nBe brief on matter {n}.\n\n" for n in range(40)))

    def reader(prompt):
        if any(words in between("guide", prompt) for words in failing):
            return Fail(400)
        first = between("guide", prompt).split("\n\n")[1]
        return {"questions": [{"quotes": [first], "question": f"{first}?"}]}

    server = fake_server(writer=reader)
    options = {"model": "openai:writer", "base_url": server.url, "context_tokens": 1024}
    with pytest.raises(redraft.ModelError):
        import_style(guide, house, **options)
    assert not house.exists()
    failing.clear()
    found = import_style(guide, house, **options)
    assert len(found.rules) > 1
    assert sum("matter 0." in prompt for prompt in server.prompts("writer")) == 1


def test_a_small_model_is_not_asked(house):
    model = redraft.ScriptedModel([])
    model.traits = Traits(weighs=True)
    found = import_style(GUIDES / "charity.md", house, model=model)
    assert not model.requests and found.rules and "too small" in found.warnings[0]


@pytest.mark.parametrize(
    ("guide", "output", "said"),
    [("", "house.toml", "no sentences"), ("Be kind.", "house.md", "End its name in .toml")],
)
def test_bad_input_is_refused(tmp_path, guide, output, said):
    (tmp_path / "guide.md").write_text(guide)
    with pytest.raises(redraft.InputError, match=said):
        import_style(tmp_path / "guide.md", tmp_path / output)
    assert not (tmp_path / output).exists()
