import json
import random

import pytest
from support import edited_texts
from support.command import in_terminal
from support.command import redraft as command
from support.edited_texts import folders, sides

import redraft
from redraft.api.styles import add_rules, learn_style, remember
from redraft.files.recipes import load_recipe

ENGLISH = [text + edited_texts.ENGLISH_SIGN_OFF for text in edited_texts.ENGLISH]
CHINESE = [text + edited_texts.CHINESE_SIGN_OFF for text in edited_texts.CHINESE]


@pytest.fixture
def house(tmp_path):
    return tmp_path / "house.toml"


def proposed(house, marked):
    before, after = folders(house.parent, marked)
    return learn_style(house, before=before, after=after).proposals


def descriptions(rules):
    return [" ".join(rule.description.split()) for rule in rules]


def test_five_habits_in_english_are_found_and_the_next_draft_follows_them(house, fake_server):
    rules = proposed(house, ENGLISH)
    assert descriptions(rules) == [
        "Uses “use”, not “utilize”; Uses “uses”, not “utilizes”; Uses “used”, not “utilized”",
        "Does not use “really”",
        "No exclamation marks",
        "Uses British spelling",
        "Ends with “Cheers, The office team”",
    ]
    assert rules[1].evidence[0] == "Done in 5 of 10 edited texts."
    assert not house.exists()
    add_rules(rules, house)
    closing = "\n\nCheers,\nThe office team"
    server = fake_server(
        writer=[f"We utilize a really bright color on the door!{closing}"],
        reviser=["We use a bright colour on the door."],
    )
    result = redraft.write("Tell staff about the door.", recipe=house, **server.options)
    assert result.passed and result.text == f"We use a bright colour on the door.{closing}"
    assert "Does not use “really”" in server.prompts("writer")[0]


def test_five_habits_in_chinese_are_found_and_the_next_draft_follows_them(house, fake_server):
    rules = proposed(house, CHINESE)
    assert descriptions(rules) == [
        "Uses “客户”, not “用户”",
        "Does not use “非常”",
        "Uses “登录”, not “登陆”",
        "No exclamation marks",
        "Ends with “祝工作顺利。”",
    ]
    add_rules(rules, house)
    assert "10 篇修改过的文本中，有 5 篇这样改" in house.read_text(encoding="utf-8")
    server = fake_server(
        writer=["用户登陆后就能查看账单，非常方便！\n\n祝工作顺利。"],
        reviser=["客户登录后就能查看账单，很方便。"],
    )
    result = redraft.write("介绍账单功能。", recipe=house, **server.options)
    assert result.passed and result.text == "客户登录后就能查看账单，很方便。\n\n祝工作顺利。"


HABITS = {
    "“to”, not “in order to”": "Ring [in order |]to book./[In order to|To] join, reply./"
    "We met [in order |]to agree./Keep the files in order.",
    "“sign in”, not “log in”": "[Log|Sign] in first./Staff [log|sign] in./You can [log|sign] in./"
    "The log is kept.",
    "“GitHub”, not “Github”": "See [Github|GitHub]./Try [Github|GitHub]./On [Github|GitHub] too.",
    "“Acme Ltd”, not “Acme”": "Acme[| Ltd] pays./Write to Acme[| Ltd] now./Ask Acme[| Ltd].",
    "bold": "Come [**early**|early]./It is [**free**|free]./Bring [**cash**|cash].",
    "no contractions": "We [don't|do not] charge./[It's|It is] free./[You'll|You will] see.",
    "starts with “But”": "[But we|We] tried./[But it|It] works./[But so|So] do we./Old but sound.",
    "“I hope you are well”": "[I hope you are well. |]Read on./" * 3,
    "a comma before the last": "Pens, ink[|,] and paper./Tea, milk[|,] and cups./"
    "Ink, oil[|,] or wax.",
    "Is every date": "Due [March 3|3 March]./Open [May 12|12 May]./By [2026-04-01|1 April 2026].",
    "a space between Chinese": "支持[iOS| iOS ]系统。/共[3| 3 ]件。/请用[App| App ]下单。",
    "sentence has at most 15 words": "The board met on the first day of the month to look at the "
    "budget[, and after a long talk it|. After a long talk it] put off the new roof./" * 3,
}


@pytest.mark.parametrize("habit", HABITS)
def test_each_kind_of_habit_is_found_and_nothing_else(house, habit):
    texts = [sides(text)[1] for text in edited_texts.ENGLISH]
    sentences = HABITS[habit].strip("/").split("/")
    marked = [f"{text}\n\n{sentence}" for text, sentence in zip(texts, sentences, strict=False)]
    (found,) = descriptions(proposed(house, marked))
    assert habit in found


@pytest.mark.parametrize("seed", range(4))
def test_unrelated_edits_give_no_rule(house, seed):
    chance, texts = random.Random(seed), [sides(text)[0] for text in edited_texts.ENGLISH]
    pool = [word for word in " ".join(texts).split() if word.isalpha()]

    def edited(word):
        is_changed = word.isalpha() and chance.random() < 0.25
        return f"[{word}|{chance.choice(pool)}]" if is_changed else word

    assert proposed(house, [" ".join(map(edited, text.split())) for text in texts]) == ()


def test_a_word_that_the_editor_often_keeps_is_not_banned(house):
    marked = ["It is [quite |]warm.", "Rooms feel [quite |]dry.", "We got [quite |]lost."]
    marked += [f"Hall {n} is quite [cold|cool]{'.' * n}" for n in range(2)]
    assert not any("quite" in each for each in descriptions(proposed(house, marked)))


def test_nothing_is_added_without_consent_and_nothing_twice(house):
    before, after = folders(house.parent, ENGLISH)
    own = '# Ours.\r\ncriteria = ["Is it kind?"]  # keep\r\n\r\n[glossary]\r\nwhilst = "while"\r\n'
    house.write_bytes(own.encode())
    learn = ("style", "learn", "-o", house, "--before", before, "--after", after)
    listed = command(*learn)
    assert "2. Does not use “really”" in listed.stdout and "--yes" in listed.stderr
    assert house.read_bytes() == own.encode()

    assert "Added 1 rule" in command(*learn, "--accept", 2).stderr
    status, shown = in_terminal(*learn, typed="n\ny\nq\n")
    assert status == 0 and "really" not in shown.partition("Add this rule")[0].partition("\n   ")[0]
    assert [check.of[0] for check in load_recipe(house).checks] == ["really", "!", "whilst"]

    rest = json.loads(command(*learn, "--yes", "--json").stdout)["proposals"]
    assert [each["added"] for each in rest] == [True] * 3
    assert house.read_bytes().startswith(b'# Ours.\r\ncriteria = ["Is it kind?"]  # keep\r\n')
    assert learn_style(house, before=before, after=after).proposals == ()


def test_the_journal_gives_edits_and_feedback_that_recur_across_texts(house, fake_server):
    server = fake_server(
        writer=["Whilst it rains, we read."], reviser=["Whilst it pours, we read."]
    )
    for number, remark in enumerate(
        ["Make it warmer. No emojis.", "Warmer, please.", "No emojis!"]
    ):
        run = redraft.write(f"Describe day {number}.", review=True, **server.options)
        redraft.resume(run.run_id, text="While it rains, we read.", **server.options)
        redraft.fork(run.run_id, feedback=remark, max_revisions=1, **server.options)
    for _ in range(2):  # of one text, so it does not recur
        redraft.fork(run.run_id, feedback="Mention the cat.", max_revisions=1, **server.options)
    found = descriptions(learn_style(house).proposals)
    assert len(found) == 3 and found[0] == "Uses “while”, not “whilst”"
    assert "No emoji" in " ".join(found) and "Warmer, please." in " ".join(found)


def test_files_that_do_not_pair_up_are_refused(house, tmp_path):
    before, after = folders(tmp_path, ENGLISH[:2])
    with pytest.raises(redraft.InputError, match="one of each"):
        learn_style(house, before=before)
    with pytest.raises(redraft.InputError, match="not both folders"):
        learn_style(house, before=before, after=after / "0.md")
    (after / "1.md").unlink()
    assert "1.md has no file" in learn_style(house, before=before, after=after).warnings[0]
    (after / "1.md").write_text("")
    assert "1.md has no text" in learn_style(house, before=before, after=after).warnings[0]


@pytest.mark.parametrize("start", ["", 'checks = [{count = "emoji"}]\nglossary = {a1 = "b1"}'])
def test_feedback_is_remembered_as_a_check_or_else_a_question(house, start):
    house.write_text(start)
    had = len(load_recipe(house).checks)
    assert remember('Say "clients", not "users".', house).description.startswith("Uses “clients”")
    assert remember("不要用分号。", house).description == "No semicolons"
    assert remember("No semicolons", house) is None
    awkward = 'No emoji in headings,\n"""ever""" \x1b # \\'
    assert not remember(awkward, house).checks
    recipe = load_recipe(house)
    assert len(recipe.checks) == had + 2 and "No emoji in headings" in recipe.criteria[0]


def test_feedback_that_contradicts_the_file_leaves_it_as_it_is(house):
    remember('Say "clients", not "users".', house)
    written = house.read_text()
    with pytest.raises(redraft.InputError, match="contradicts"):
        remember('Say "users", not "clients".', house)
    assert house.read_text() == written
