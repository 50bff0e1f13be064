import json

import pytest
from support.chat_server import Fail
from support.command import redraft
from support.fake_server import between, questions, score, verdict

GOOD, BAD = "Tea is old.", "Tea is a really very old drink."


@pytest.fixture
def briefs(tmp_path):
    path = tmp_path / "briefs.csv"
    rows = [f"{kind} tea in at most 5 words." for kind in ("Praise", "Explain", "Sell")]
    path.write_text("\n".join(["brief", *rows, "Write about tea."]))
    return path


@pytest.fixture
def server(fake_server):
    def critic(prompt):
        if "<draft>" not in prompt:
            return questions()
        return score(9) | verdict(True) | {"q1": {"answer": "yes"}}

    return fake_server(
        writer=lambda prompt: GOOD if "Praise" in prompt and "<draft>" not in prompt else BAD,
        reviser=["Tea is <script>."],
        summary=[BAD],
        critic=critic,
    )


def arms_of(done):
    return {arm["arm"]: arm for arm in json.loads(done.stdout)["arms"]}


def test_each_arm_is_measured_against_one_shot_and_nothing_is_paid_twice(server, briefs, tmp_path):
    done = redraft("eval", briefs, "--json", *server.flags)
    arms = arms_of(done)
    assert {name: (a["met"]["count"], a["mended"], a["broken"]) for name, a in arms.items()} == {
        "one-shot": (1, 0, 0),
        "best-of-n": (1, 0, 0),
        "reflective": (1, 0, 0),
        "writer-critic": (0, 0, 1),
        "verified": (3, 2, 0),
    }
    assert (arms["verified"]["met"]["low"], arms["verified"]["met"]["high"]) == (0.4385, 1.0)
    spent = {name: arm["input_tokens"] + arm["output_tokens"] for name, arm in arms.items()}
    assert 0 <= spent["best-of-n"] - spent["verified"] < spent["one-shot"]
    assert arms["reflective"]["false_passes"] is None
    assert "state no check were left out: 1 of 4" in done.stderr

    calls, page = len(server.requests), tmp_path / "report.html"
    again = redraft("eval", briefs, "-o", page, *server.flags)
    assert len(server.requests) == calls
    assert "3/3 = 100% (44%–100%)" in again.stdout
    assert max(map(len, again.stdout.splitlines()[1:])) <= 80, "a table that wraps is unreadable"
    html = page.read_text(encoding="utf-8")
    assert "<svg" in html and "Tea is &lt;script&gt;." in html and "<script" not in html


def test_best_of_n_spends_the_same_however_many_briefs_run_at_once(server, briefs):
    arguments = ("eval", briefs, "--arm=best-of-n", "--json", *server.flags)
    together = arms_of(redraft(*arguments, "--concurrency=8"))
    calls = len(server.requests)
    assert together["best-of-n"]["output_tokens"] > together["one-shot"]["output_tokens"]
    assert arms_of(redraft(*arguments)) == together
    assert len(server.requests) == calls


def test_an_outside_grader_shows_false_passes(server, briefs, tmp_path):
    grader = tmp_path / "grader.py"
    grader.write_text("def faults(row, text): return ['long'] if len(text) > 20 else []")
    arguments = ("--arm=reflective", f"--grader={grader}:faults", "--json")
    arms = arms_of(redraft("eval", briefs, *arguments, *server.flags))
    assert (arms["reflective"]["said_passed"], arms["reflective"]["false_passes"]) == (4, 3)
    assert server.roles.count("writer") == 4, "the first drafts are shared"


def test_an_outage_is_no_result_and_the_evaluation_resumes(fake_server, briefs):
    server = fake_server(writer=[GOOD, Fail(401), GOOD])
    arguments = ("eval", briefs, "--arm=one-shot", "--json", *server.flags)
    assert redraft(*arguments).returncode == 3
    assert arms_of(redraft(*arguments))["one-shot"]["met"]["count"] == 3
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("critic", "right", "first", "trusted"),
    [
        (lambda p: {"better": "A" if between("text-A", p) == GOOD else "B"}, 8, 8, True),
        (lambda _: {"better": "A"}, 0, 16, False),
        (lambda _: "Both are lovely.", 0, 0, False),
    ],
)
def test_a_judge_is_trusted_only_if_it_is_right_in_both_orders(
    fake_server, tmp_path, critic, right, first, trusted
):
    pairs = tmp_path / "pairs.csv"
    rows = [f"Tea {n},{GOOD},{BAD},1" if n % 2 else f"Tea {n},{BAD},{GOOD},2.0" for n in range(8)]
    pairs.write_text("\n".join(["input,output_1,output_2,label", *rows]))
    server = fake_server(critic=critic)
    found = json.loads(redraft("eval", pairs, "--judge", "--json", *server.flags).stdout)
    assert found["right_in_both_orders"]["count"] == right
    assert (found["chose_the_first"]["count"], found["better_than_chance"]) == (first, trusted)
    calls = len(server.requests)
    assert "chance" in redraft("eval", pairs, "--judge", *server.flags).stdout
    assert len(server.requests) == calls


def test_a_bad_label_is_named_with_its_row(tmp_path):
    pairs = tmp_path / "pairs.csv"
    pairs.write_text("input,output_1,output_2,label\nTea,a,b,1\nTea,a,b,tie\n")
    done = redraft("eval", pairs, "--judge")
    assert done.returncode == 2
    assert "row 3: The label cannot be 'tie'" in done.stderr


def test_a_judge_compares_each_arm_with_one_shot_blind_and_in_both_orders(
    fake_server, briefs, tmp_path
):
    def judge(prompt):
        if "Explain" in prompt:  # it goes by the order alone
            return {"better": "A"}
        likes = BAD if "Sell" in prompt else GOOD
        return {"better": "A" if between("text-A", prompt) == likes else "B"}

    server = fake_server(writer=[BAD], reviser=[GOOD], judge=judge)
    flags = ("--arm", "verified", "--judge-model", "openai:judge", *server.flags)
    done = redraft("eval", briefs, "--json", *flags)
    assert arms_of(done)["verified"]["reading"] == {
        "better": 1,
        "worse": 1,
        "tie": 2,
        "better_and_shorter": 1,
        "words": 4,
        "one_shot_words": 7,
        "revisions": 3,
        "worse_revisions": 1,
    }
    reads = [case["arms"]["verified"]["reads"] for case in json.loads(done.stdout)["cases"]]
    assert reads == ["better", "tie", "worse", "tie"]
    prompts = server.prompts("judge")
    assert len(prompts) == 6 and len(set(prompts)) == 6
    assert not any(word in each for each in prompts for word in ("verified", "shot", "revis"))

    calls, page = len(server.requests), tmp_path / "report.html"
    again = redraft("eval", briefs, "-o", page, *flags)
    assert len(server.requests) == calls
    assert "verified  1 (1)             1      2    4/7             1/3" in again.stdout
    assert "reads worse than one shot" in page.read_text(encoding="utf-8")


def test_a_judge_that_wrote_the_texts_or_cannot_be_read_is_warned_of(fake_server, briefs):
    server = fake_server(writer=[BAD], reviser=[GOOD])
    flags = ("--arm", "verified", "--judge-model", "openai:writer", *server.flags)
    done = redraft("eval", briefs, "--json", *flags)
    assert arms_of(done)["verified"]["reading"]["tie"] == 4
    assert "may favour its own work" in done.stderr and "could not be read" in done.stderr
