"""`verify`, from Python and as a command, with a Critic behind HTTP."""

import asyncio
import json
import re

import docx
import pytest
from support.chat_server import Fail
from support.command import redraft as command

import redraft
from redraft.api.verifying import averify
from redraft.loop.usage import Usage
from redraft.models.protocol import Reply, Traits
from redraft.text.counting import estimate_tokens

NOTES = "Revenue rose 40% in 2023. The hall reopened after repairs to its roof."
SOURCE = redraft.Source(name="notes", text=NOTES)
REOPENED = "The hall is open again."


def answer(verdict, *quotes, id=1):
    return {"id": id, "quotes": list(quotes), "verdict": verdict, "reason": ""}


def numbered(prompt):
    return re.findall(r"^(\d+)\. ", prompt, re.MULTILINE)


def all_unsupported(prompt):
    return {"claims": [answer("unsupported", id=int(n)) for n in numbered(prompt)]}


@pytest.mark.parametrize(
    ("given", "verdicts"),
    [
        ([answer("supported", "the hall  reopened")], ["supported"]),
        ([answer("supported", "The hall is in use")], ["unverified"]),
        ([answer("supported", "The")], ["unverified"]),
        ([answer("contradicted", "repairs to its roof")], ["contradicted"]),
        ([answer("contradicted", "It stays shut")], ["unsupported"]),
        ([answer("no_claim")], []),
        ([answer("perhaps"), 7, None], ["unverified"]),
        ([answer("unsupported", id=2)], ["unverified"]),
        ([answer("unsupported"), answer("supported", "hall reopened")], ["unverified"]),
    ],
)
def test_a_critic_judges_what_code_left_open(fake_server, given, verdicts):
    server = fake_server(critic=[{"claims": given}])
    report = redraft.verify(f"Revenue fell 40%. {REOPENED}", sources=SOURCE, **server.options)
    assert [claim.verdict for claim in report.claims] == ["contradicted", *verdicts]
    assert all(it.span.of(NOTES) == it.quote for c in report.claims for it in c.citations)
    (prompt,) = server.prompts("critic")
    assert "Revenue fell" not in prompt
    assert prompt.count("repairs to its roof") == 1


def many(count):
    source = "\n\n".join(f"Depot {n} keeps its crates dry all winter." for n in range(3000))
    text = " ".join(f"Crates stay dry in depot {n}." for n in range(100, 100 + count))
    return text, redraft.Source(name="depots", text=source)


def test_many_claims_on_a_long_source_go_in_batches_that_fit(fake_server):
    (text, source), server = many(40), fake_server(critic=all_unsupported)
    report = redraft.verify(text, sources=source, context_tokens=2048, **server.options)
    assert [claim.verdict for claim in report.claims] == ["unsupported"] * 40
    assert max(map(estimate_tokens, server.prompts("critic"))) < 1024


def test_a_spent_budget_leaves_the_rest_unverified(fake_server):
    (text, source), server = many(30), fake_server(critic=all_unsupported)
    report = asyncio.run(averify(text, sources=source, budget_tokens=1, **server.options))
    assert len(server.requests) == 1
    assert report.warnings == ("The budget was spent, so 5 claims are unverified.",)


@pytest.mark.parametrize(("reply", "calls"), [("No idea.", 3), (Fail(401), 1)])
def test_a_failing_critic_loses_nothing(fake_server, reply, calls):
    server = fake_server(critic=[reply])
    with pytest.raises(redraft.ModelError) as caught:
        redraft.verify(f"Revenue fell 40%. {REOPENED}", sources=SOURCE, **server.options)
    assert [it.verdict for it in caught.value.result.claims] == ["contradicted", "unverified"]
    assert len(server.requests) == calls


class Weigher:
    """Finds "yes" likelier unless a claim speaks of a storm, and leans one way throughout."""

    name, traits = "weigher", Traits(weighs=True)

    def __init__(self, leaning):
        self._leaning, self.asked = leaning, ""

    async def complete(self, request, sink):
        self.asked += str(request.probes)
        storms = (re.search("storm|[风雨]", it[-1].content) for it in request.probes)
        odds = (self._leaning + (-3 if storm else 3) for storm in storms)
        return Reply(" ".join(map(str, odds)), "stop", Usage(calls=1))

    async def aclose(self):
        pass


@pytest.mark.parametrize("leaning", [-8, 0, 8])
def test_odds_are_read_against_the_models_own_leaning(leaning):
    text = "The hall reopened once its roof was repaired. A storm tore the old roof off the hall."
    report = redraft.verify(text, sources=SOURCE, model=Weigher(leaning))
    assert [claim.verdict for claim in report.claims] == ["supported", "unsupported"]


@pytest.mark.parametrize(
    ("source", "text", "verdict", "is_asked"),
    [
        (NOTES, "Thanks to you, we got through the storm!", "unverified", False),
        (NOTES, "What you saw of the hall was a storm of activity.", "unverified", True),
        (NOTES, "Bicycles are free.", "unsupported", False),
        ("The storms fell from 48 to 36.", "The storms dropped by 25%.", "unverified", True),
        ("开放时间为每天8:30至17:30。", "每天上午八点半开门，下午五点半关门。", "supported", True),
    ],
)
def test_a_small_critic_is_trusted_no_further_than_it_can_judge(source, text, verdict, is_asked):
    model = Weigher(0)
    report = redraft.verify(text, sources=redraft.Source(name="a", text=source), model=model)
    assert [claim.verdict for claim in report.claims] == [verdict]
    assert (text in model.asked) == is_asked


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" ", {"sources": SOURCE}, "text is empty"),
        ("Tea.", {}, "Give a source"),
        ("Tea.", {"sources": SOURCE, "max_words": 3}, "max_words"),
    ],
)
def test_bad_input_is_refused(text, options, cause):
    with pytest.raises(redraft.InputError, match=cause):
        redraft.verify(text, **options)


def test_the_command_prints_places_and_citations(tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    (tmp_path / "post.md").write_text(f"---\ntitle: News\n---\n\n{REOPENED} Revenue fell 40%.\n")
    arguments = ["--source", "notes.md", "--critic-model", "none"]
    done = command("verify", "post.md", *arguments, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines()[-3:] == [
        "post.md:5:25: contradicted: Revenue fell 40%.",
        "    Reverses the source: “fell”, where it says “rose”",
        "    notes.md: “Revenue rose 40% in 2023.”",
    ]
    done = command("verify", "-", "--json", *arguments, stdin=REOPENED, cwd=tmp_path)
    assert (done.returncode, json.loads(done.stdout)["claims"][0]["verdict"]) == (0, "unverified")


def test_a_word_file_gets_its_verdicts_as_comments(tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    original = docx.Document()
    original.add_paragraph("Revenue fell 40%.")
    original.save(tmp_path / "post.docx")
    arguments = ["--source", "notes.md", "--critic-model", "none", "-o", "checked.docx"]
    assert command("verify", "post.docx", *arguments, cwd=tmp_path).returncode == 1
    checked = docx.Document(tmp_path / "checked.docx")
    assert [it.text for it in checked.paragraphs] == ["Revenue fell 40%."]
    (comment,) = checked.comments
    assert "contradicted" in comment.text
    assert "notes.md: “Revenue rose 40% in 2023.”" in comment.text
