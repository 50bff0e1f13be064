"""`check --critic-model`, `checklist --questions` and a batch's template. Scripted replies."""

import json

import pytest
from support.command import redraft
from support.fake_server import answers, between

PAGE = "# Delivery\n\nParcels are sent daily. We pack with care.\nRefunds are paid weekly.\n"
BRIEF = "Schreib über {product}, genau zwei Sätze."
TWO = {"quote": "genau zwei Sätze", "count": "sentences", "min": 2, "max": 2}


def critic_flags(server):
    return ["--critic-model=openai:critic", f"--base-url={server.url}"]


@pytest.fixture
def recipe(tmp_path):
    path = tmp_path / "house.toml"
    path.write_text('criteria = ["Is it in the active voice?"]\n')
    return path


def test_check_gives_a_place_for_each_fault_that_a_critic_finds(fake_server, tmp_path, recipe):
    def critic(prompt):
        if "are sent" not in between("draft", prompt):
            return answers("yes")
        reply = answers(("Parcels are sent", "Say who sends them."))
        reply["q1"]["more"] = [{"quote": "are paid", "fix": "Say who pays."}]
        return reply

    bad, good = tmp_path / "bad.md", tmp_path / "good.md"
    bad.write_text(PAGE)
    good.write_text("We send parcels daily.\n")
    flags = ["--recipe", recipe, "--ban=care", *critic_flags(fake_server(critic=critic))]
    done = redraft("check", bad, good, *flags)
    places = [line.partition(": ")[0] for line in done.stdout.splitlines()]
    assert (done.returncode, places) == (1, [f"{bad}:3:1", f"{bad}:3:38", f"{bad}:4:9"])
    assert "Say who pays." in done.stdout
    assert redraft("check", good, *flags).returncode == 0


def test_check_says_so_when_the_critic_gives_no_verdict(fake_server, tmp_path, recipe):
    (page := tmp_path / "page.md").write_text(PAGE)
    done = redraft("check", page, "--recipe", recipe, *critic_flags(fake_server(critic=["Hm."])))
    assert (done.returncode, done.stdout) == (3, "")


def test_checklist_shows_who_read_each_item(fake_server):
    brief = "A note on the move, under 50 words. Genau zwei Sätze. Sound calm."
    calm = {"quote": "Sound calm", "question": "Does it sound calm?"}
    server = fake_server(critic=[{"checks": [TWO], "questions": [calm]}])
    done = redraft("checklist", brief, "--questions", "--json", *critic_flags(server))
    assert [
        (it["quote"], it["by"], it["read_by"]) for it in json.loads(done.stdout)["requirements"]
    ] == [
        ("under 50 words", "check", "grammar"),
        ("Genau zwei Sätze", "check", "model"),
        ("Sound calm", "critic", "model"),
    ]


def test_a_batch_reads_its_template_once(fake_server, tmp_path):
    def critic(prompt):
        about = {"quote": "über {product}", "question": "Is it about {product}?"}
        return answers("yes") if "<draft>" in prompt else {"checks": [TWO], "questions": [about]}

    server = fake_server(writer=["Es ist gut. Es ist neu."], critic=critic)
    table, out = tmp_path / "in.csv", tmp_path / "out.jsonl"
    table.write_text("product\nTee\nKaffee\nKakao\n")
    done = redraft("batch", table, "-o", out, "--template", BRIEF, *server.flags)
    rows = [json.loads(line) for line in out.read_text(encoding="utf-8").splitlines()]
    assert done.returncode == 0
    assert [[it["description"] for it in row["requirements"]] for row in rows] == [
        ["Exactly 2 sentences", f"Is it about {product}?"] for product in ("Tee", "Kaffee", "Kakao")
    ]
    assert sum("<draft>" not in prompt for prompt in server.prompts("critic")) == 1
    assert sum(row["usage"]["calls"] for row in rows) == len(server.requests)
