"""End to end on SmolLM2-135M. It shows that the parts fit; it is too small to show quality."""

import asyncio
import json
import subprocess
import sys

import pytest
from support.command import redraft as command

import redraft
from redraft.models.embedded.store import HubModel

pytestmark = pytest.mark.real_model

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
LOCAL = {"model": f"local:{REPOSITORY}", "seed": 1}
BRIEF = "Write two sentences about green tea."
SERVER = """
import sys, xllamacpp
params = xllamacpp.CommonParams()
params.model.path, params.n_ctx, params.verbosity = sys.argv[1], 4096, -1
params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1
server = xllamacpp.Server(params)
print(server.listening_address, flush=True)
sys.stdin.read()
"""


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Other tests have the other cores."""
    monkeypatch.setenv("REDRAFT_THREADS", "1")


def test_the_scored_loop_runs_in_process_with_verdicts_held_by_a_grammar():
    arguments = ("--recipe=reflective", "--min-revisions=1", "--max-revisions=1", "--json")
    done = command("write", BRIEF, f"--model={LOCAL['model']}", "--seed=1", *arguments)
    result = json.loads(done.stdout)
    assert done.returncode == (0 if result["passed"] else 1)
    assert "tea" in result["text"].lower()
    # So small a model may give no usable revision, but it is asked for one.
    assert {1 <= draft["score"] <= 10 for draft in result["drafts"]} == {True}
    assert result["usage"]["calls"] >= 4
    assert (result["usage"]["cost"], result["usage"]["output_tokens"] > 20) == (0, True)


def test_the_approval_loop_runs_against_a_llama_cpp_server():
    weights = HubModel(REPOSITORY).fetch()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", SERVER, weights], **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            options = {
                "base_url": f"{address}/v1",
                "temperature": 0.3,
                "max_tokens": 300,
                "seed": 1,
            }
            result = redraft.write(
                BRIEF, recipe="writer-critic", model="openai:smol", max_revisions=1, **options
            )
        finally:
            server.kill()
    assert "tea" in result.text.lower()
    assert result.drafts[0].approved in (True, False)
    assert result.usage.calls >= 5 and result.usage.input_tokens > 100


@pytest.mark.parametrize(
    "brief",
    [
        "Give exactly two bullet points about tea. Do not use any commas.",
        "Write exactly 2 sentences about tea, with a title in double angular brackets.",
        'Write exactly 2 paragraphs on tea. The second paragraph must start with the word "today".',
        'Is tea a drink? Answer with exactly one of "Yes" or "No".',
        'Say in one sentence what people brew from leaves. Do not use the word "tea".',
    ],
)
def test_checks_steer_the_first_draft(brief):
    # A seed gives another text on another processor, and now and then that one runs away.
    drafts = (redraft.write(brief, max_revisions=0, **LOCAL | {"seed": n}) for n in (1, 2, 3))
    assert any(result.passed for result in drafts)


def test_a_paragraph_is_shortened_by_whole_sentences():
    sentences = [
        "Our shop on Mill Lane sells loose tea from small gardens.",
        "Every leaf is picked by hand in the early spring.",
        'We pack each "first flush" on the day it is ordered.',
        "The tins are made of steel and can be refilled.",
        "Come in on a weekday and taste a cup with us.",
    ]
    result = redraft.improve(" ".join(sentences), max_words=50, max_revisions=1, **LOCAL)
    kept = [sentence for sentence in sentences if sentence in result.text]
    assert result.passed and result.text == " ".join(kept) and kept[0] == sentences[0]


def test_runs_at_once_share_the_model_and_each_gets_its_own_text():
    pairs = [(f"{n} cups", f"{n} pots") for n in range(2, 8)]

    async def write_all():
        checks = (redraft.Check(count="answer", of=pair) for pair in pairs)
        return await asyncio.gather(*(redraft.awrite("Tea?", checks=c, **LOCAL) for c in checks))

    for pair, result in zip(pairs, asyncio.run(write_all()), strict=True):
        assert result.text in pair and result.usage.output_tokens


def test_a_bad_number_of_threads_is_said_to_be():
    model = f"--model={LOCAL['model']}"
    done = command("write", BRIEF, model, env={"REDRAFT_THREADS": "many"})
    assert done.returncode == 2 and "REDRAFT_THREADS" in done.stderr


def test_a_prompt_that_does_not_fit_is_said_not_to():
    with pytest.raises(redraft.ModelError, match="does not fit"):
        redraft.write(f"{BRIEF} {'Tea is old. ' * 4000}", recipe="reflective", **LOCAL)
