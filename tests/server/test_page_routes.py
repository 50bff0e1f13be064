"""What the page asks the server, without a browser."""

import io
import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import docx
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from support.chat_server import Fail
from support.fake_server import answers, questions, verdict
from support.serving import serving

from redraft.loop.plan import Remedy
from redraft.loop.result import StopReason
from redraft.messages import Message, worded
from redraft.messages.catalogue import catalogue
from redraft.runs.journal import open_journal
from redraft.server import page
from redraft.server.page.rendering import rendered
from redraft.server.page.wording import for_editor
from redraft.text.spans import Span

EDITOR = {"Redraft-Reader": "editor"}
FIXTURES = Path(__file__).parents[1] / "fixtures"
ASSETS = Path(page.__file__).parent / "assets"
MARKDOWN = [
    "tea",
    " ",
    "\n",
    "\n\n",
    "**",
    "`",
    "```",
    "# ",
    "- ",
    "1. ",
    "> ",
    "|",
    "&lt;",
    "茶🍵",
]
MARKUP = ["<script>", "<img src=x onerror=x>", "![a](//x)", "[a](javascript:x)", "</mark>"]


def marks(html):
    found = BeautifulSoup(html, "html.parser").find_all("mark")
    return [(mark.text, mark["data-for"]) for mark in found]


def checklist(server, brief, **more):
    return server.post("/page/checklist", json={"brief": brief, "recipe": "verified", **more})


def test_marks_overlap_cross_formatting_and_count_code_points():
    text = "# 🍵 Tea\n\nTea is **very old** & `tea` too."
    last = text.index("tea")
    evidence = {0: [Span(9, 22)], 1: [Span(18, 26)], 2: [Span(last, last + 3)]}
    assert marks(rendered(text, evidence)) == [
        ("Tea is ", "0"),
        ("very", "0 1"),
        (" old", "1"),
        ("tea", "2"),
    ]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(MARKDOWN + MARKUP), max_size=25).map("".join), st.data())
def test_marks_change_no_text_and_nothing_can_run_or_load(text, data):
    offsets = st.integers(0, len(text))
    spans = data.draw(st.lists(st.tuples(offsets, offsets).map(lambda pair: Span(*sorted(pair)))))
    html = rendered(text, {number: [span] for number, span in enumerate(spans)})
    assert re.sub("</?mark[^>]*>", "", html) == rendered(text, {})
    for tag in BeautifulSoup(html, "html.parser").find_all():
        assert tag.name not in ("script", "img", "a") and set(tag.attrs) <= {"data-for", "start"}


def test_a_dropped_check_does_not_come_back_as_a_question(fake_server):
    brief = 'Describe tea. Use at most 3 words. Avoid "old" and "hot".'
    asked = questions(("at most 3 words", "Is it short?"), ("Describe tea", "Is it about tea?"))
    models = fake_server(writer=["Tea is very old."], critic=[asked, answers("yes")])
    with serving(models.options) as server:
        length, old, _ = checklist(server, brief).json()["items"]
        dropped = checklist(server, brief, corrections={length["key"]: None, old["key"]: None})
        run = server.run(**{name: dropped.json()[name] for name in ("brief", "checks", "drop")})
    descriptions = [requirement["description"] for requirement in run["requirements"]]
    assert descriptions == ["Does not use “hot”", "Is it about tea?"]


def test_a_request_names_no_path_and_no_code(fake_server, tmp_path):
    recipe = tmp_path / "house.toml"
    recipe.write_text('[[checks]]\ncount = "function"\nof = "builtins:len"\n')
    with serving(fake_server(writer=["Tea."]).options, allowed_recipes=[str(recipe)]) as server:
        assert checklist(server, "Tea.", recipe=str(recipe)).status_code == 422
        (item,) = checklist(server, "Tea.", recipe="house").json()["items"]
        reworded = {item["key"]: {"of": ["builtins:print"]}}
        assert not checklist(server, "Tea.", recipe="house", corrections=reworded).json()["checks"]
        recast = {item["key"]: {"count": "command"}}
        assert checklist(server, "Tea.", corrections=recast).status_code == 422

        upload = server.post("/page/document", params={"name": str(recipe)}, content=b"Sent.")
        assert upload.json()["text"] == "Sent." and "checks" in recipe.read_text()
        assert server.get("/assets/..%2Froutes.py").status_code == 404
        assert not [path for path in server.get("/openapi.json").json()["paths"] if "page" in path]


def test_a_polish_is_the_best_draft_and_a_timeline_outlives_its_first_run(fake_server):
    models = fake_server(
        writer=["Tea is old."], critic=[verdict(True)], summary=["Tea is ancient."]
    )
    with serving(models.options) as server:
        first = server.run(recipe="writer-critic", max_revisions=0)["run_id"]
        timeline = server.get(f"/page/runs/{first}").json()
        assert [(e["origin"], e["met"]) for e in timeline["entries"]] == [
            ("draft", 1),
            ("polish", 1),
        ]
        best = server.get(f"/page/runs/{first}/drafts/{timeline['best']}").json()
        assert best["text"] == "Tea is ancient."
        assert server.get(f"/page/runs/{first}/drafts/-1").status_code == 422

        fork = server.post(f"/api/runs/{first}/feedback?wait=100", json={"text": "Tea."}).json()
        place = f"/page/runs/{fork['run_id']}"
        calls = server.get(place).json()["usage"]["calls"]
        assert calls == len(models.requests) > fork["usage"]["calls"]
        server.delete(f"/api/runs/{first}")
        assert server.get(place).json()["entries"][0]["origin"] == "person"
        assert server.get(f"/page/runs/{first}").status_code == 404


def in_chinese(server, path, **query):
    return server.get(path, params={"language": "zh", **query}).json()


@pytest.mark.parametrize(
    ("brief", "text", "language", "description", "evidence"),
    [
        ("Use at most 3 words.", "Tea is very old.", "zh", "不超过 3 个词", "4 个词"),
        ("不超过3字。", "茶很古老。", "en", "At most 3 characters", "5 characters"),
    ],
)
def test_requirements_are_in_the_readers_language_and_not_the_runs(
    brief, text, language, description, evidence, fake_server
):
    with serving(fake_server(writer=[text]).options | {"critic_model": "none"}) as server:
        place = f"/page/runs/{server.run(brief, max_revisions=0)['run_id']}"
        query = {"language": language}
        stored = server.get(f"{place}/drafts/0", params=query).json()
        typed = server.post(f"{place}/measure", params=query, json={"text": text}).json()
    assert stored["requirements"] == typed["requirements"]
    length, general = stored["requirements"]
    assert length["description"] == description and evidence in length["evidence"]
    for words in (length["fix"], general["description"]):
        assert words and bool(re.search("[a-z]", words)) == (language == "en")


def test_a_failed_runs_error_is_in_the_readers_language(fake_server):
    with serving(fake_server(writer=[""]).options) as server:
        run = server.run()
        error = in_chinese(server, f"/page/runs/{run['run_id']}")["error"]
    assert "the reply is empty" in run["error"] and not re.search("[a-z]", error)


@pytest.mark.parametrize(
    ("body", "english", "chinese"),
    [
        (
            {"max_revisions": -1},
            "max_revisions: Input should be greater than or equal to 0.",
            "“最多修改次数”不能小于 0。",
        ),
        (
            {"sources": [{"name": "a", "text": "b"}] * 101},
            "sources: List should have at most 100 items after validation, not 101.",
            "参考资料最多 100 项，请删去一些。",
        ),
        ({"checks": [{"count": "words", "min": 3, "max": 2}]}, "3 above `max` 2", "大于"),
    ],
)
def test_errors_are_in_english_unless_the_page_asks(body, english, chinese, fake_server):
    with serving(fake_server(writer=["Tea."]).options) as server:
        browser = {"Accept-Language": "zh-CN"}
        usual = server.post("/api/runs", json=body, headers=browser).json()["error"]
        asked = server.post("/api/runs?language=zh", json=body).json()["error"]
    assert english in usual.pop("message") and chinese in asked.pop("message")
    assert usual == asked


def test_the_engines_reasons_for_a_rejection_are_told_in_chinese(fake_server):
    replies = ["It came in 1611.", "It came in 1610, lovely.", "It came.", "It came in 1610."]
    models = fake_server(writer=["It came in 1610, so lovely."], reviser=replies)
    with serving(models.options) as server:
        run = server.run('Describe tea. Do not use the word "lovely".')
        entries = server.get(f"/page/runs/{run['run_id']}?language=zh").json()["entries"]
    reasons = [entry["reason"] for entry in entries[1:]]
    assert len(set(reasons)) > 2 and not re.search("[a-z]", "".join(reasons).replace("lovely", ""))


def test_every_phrase_that_a_script_asks_for_exists():
    known = set(
        re.findall(r'^  "?([\w ]+)"?: \[', (ASSETS / "phrases.js").read_text("utf-8"), re.M)
    )
    scripts = "".join(path.read_text("utf-8") for path in ASSETS.glob("*.js"))
    wanted = set(re.findall(r'\bt\("(\w+)"', scripts))
    wanted |= {f"why_{reason}" for reason in get_args(StopReason)}
    wanted |= {f"by_{remedy}" for remedy in get_args(Remedy)}
    assert not wanted - known


def test_only_a_word_file_within_the_limit_is_kept_and_only_for_a_users_text(fake_server):
    word = io.BytesIO()
    document = docx.Document()
    document.add_paragraph("Tea is old.")
    document.save(word)
    options = fake_server(writer=["Tea."]).options | {"critic_model": "none"}
    with serving(options, max_body_bytes=100_000) as server:
        written, improved = (
            f"/page/runs/{server.run(**given)['run_id']}/original"
            for given in ({}, {"text": "Tea is old."})
        )
        assert server.put(written, content=word.getvalue()).status_code == 422
        assert server.put("/page/runs/none/original", content=word.getvalue()).status_code == 404
        for data, status in [(b"Tea is old.", 422), (b"PK\3\4 torn", 422), (b"x" * 100_001, 413)]:
            assert server.put(improved, content=data).status_code == status
        assert server.get(improved).status_code == 404
        assert server.put(improved, content=word.getvalue()).status_code == 204
        assert server.get(improved).content == word.getvalue()


def go_on(server, run_id, **answer):
    """Answer as the page does, and give the timeline once the work has stopped."""
    seen = server.get(f"/page/runs/{run_id}").json()
    place = f"/page/runs/{seen['run_id']}"
    response = server.post(f"{place}/feedback", json={"seen": seen["stamp"], **answer})
    assert response.status_code == 200, response.text
    server.ended(response.json())
    return server.get(place).json()


def found(server, words=""):
    return [row["brief"] for row in server.get("/page/runs", params={"q": words}).json()["rows"]]


def test_a_piece_of_work_has_one_row_one_timeline_one_export_and_one_delete(fake_server):
    models = fake_server(
        writer=["The café sells walnut cakes."], reviser=["It sells walnut cakes."]
    )
    with serving(models.options) as server:
        first = server.run("Describe the shop.")["run_id"]
        other = server.run("Cakes, walnut.", text="Rice is old.")["run_id"]
        go_on(server, first, feedback="Be pithier.")
        go_on(server, first, feedback="Be pithier.")
        timeline = go_on(server, first, text="It sells walnut buns.")
        origins = [entry["origin"] for entry in timeline["entries"]]
        assert (origins[0], origins[-1]) == ("draft", "person") and "original" not in origins
        said = [text for entry in timeline["entries"] for text in entry["feedback"]]
        assert said == ["Be pithier."] * 2

        assert found(server) == ["Describe the shop.", "Cakes, walnut."]
        for words in ('"walnut cakes"', "“WALNUT  cakes”", "cafe", "pithier", "shop buns"):
            assert found(server, words) == ["Describe the shop."]
        assert len(found(server, "walnut cakes")) == 2 and not found(server, "*")

        place = f"/page/runs/{first}/drafts/{timeline['best']}/export"
        for format in ("md", "html", "docx", "json"):
            export = server.post(place, params={"format": format}, json={"text": "It sells buns."})
            assert export.status_code == 200
        texts = [draft["text"] for draft in json.loads(export.content)["drafts"]]
        assert (texts[0], texts[-1]) == ("The café sells walnut cakes.", "It sells buns.")

        assert server.delete(f"/page/runs/{timeline['run_id']}").status_code == 204
        assert [run["run_id"] for run in server.get("/api/runs").json()["runs"]] == [other]


def test_forks_from_before_the_upgrade_join_their_piece_of_work(own_home):
    shutil.copy(FIXTURES / "journal-1.sqlite3", own_home / "journal.sqlite3")
    with closing(sqlite3.connect(own_home / "journal.sqlite3")) as database, database:
        for fork, parent in (("child", "waiting"), ("grandchild", "child"), ("orphan", "gone")):
            database.execute("INSERT INTO runs VALUES (?, '', '', '', NULL, 0, 0)", (fork,))
            database.execute(
                "INSERT INTO events SELECT ?, 0, json_set(event, '$.task.forked_from', ?) "
                "FROM events WHERE run = 'waiting' AND position = 0",
                (fork, parent),
            )
    journal = open_journal()
    work = [run.run_id for run in journal.runs_of_work("child")]
    assert work == ["waiting", "child", "grandchild"]
    assert journal.works()[:2] == ["orphan", "grandchild"] and "waiting" not in journal.works()


def test_work_goes_on_after_feedback_that_failed_at_its_first_call(fake_server):
    failing = []
    asked = questions(("Describe tea", "Is it about tea?"))

    def critic(prompt):
        return Fail(401) if failing else asked | answers(*["yes"] * 4)

    models = fake_server(writer=["Tea is old."], reviser=["Tea is dear."], critic=critic)
    with serving(models.options) as server:
        first = server.run()["run_id"]
        failing.append(True)
        failed = go_on(server, first, feedback="Be warm.")
        assert failed["best"] is not None and "denied access" in failed["error"]
        assert not re.search("_KEY|http://", failed["error"])
        failing.clear()
        timeline = go_on(server, first, text="Tea is new.")
    assert timeline["entries"][timeline["best"]]["origin"] == "person" and not timeline["error"]


def test_an_edit_is_measured_against_its_sources_and_passes_if_approved(fake_server):
    models = fake_server(
        writer=["Tea came in 1610."], critic=[verdict(True)], summary=["Tea came in 1610."]
    )
    with serving(models.options) as server:
        run = server.run(recipe="writer-critic")["run_id"]
        assert go_on(server, run, text="Tea is old.")["headline"] == "Passed"
    with serving(models.options | {"critic_model": "none"}) as server:
        run = server.run(sources=[{"name": "notes", "text": "Tea came in 1610."}])["run_id"]
        typed = server.post(f"/page/runs/{run}/measure", json={"text": "Tea came in 1611."}).json()
        assert server.post(f"/page/runs/{run}/measure", json={"text": ""}).json()["words"] == 0
    assert any(each["met"] is False and each["places"] for each in typed["requirements"])


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_editor_is_told_of_no_field_flag_or_route(language, fake_server):
    jargon = re.compile(r"`|--[a-z]|[A-Za-z]+_[A-Za-z]+|/api/")
    with serving(fake_server().options, max_body_bytes=10_000) as server:
        server.headers.update(EDITOR)
        server.params = {"language": language}
        refusals = [
            server.get("/api/runs/none"),
            server.get("/page/nothing"),
            server.post("/api/runs", json={"brief": "Tea.", "max_revisions": -1}),
            server.post("/api/runs", json={"brief": "Tea.", "model": "other"}),
            server.post("/api/runs", json={"brief": "Tea.", "min_words": 9, "max_words": 2}),
            server.post("/api/runs", json={"checks": [{"count": "phrase", "max": 0}]}),
            server.post("/api/runs", json={"brief": "Tea. " * 3000}),
            server.post("/page/document", params={"name": "1"}, content=bytes(range(256))),
        ]
    for message in (response.json()["error"]["message"] for response in refusals):
        assert not jargon.search(message) and bool(re.search("[一-龥]", message)) == (
            language == "zh"
        )
    for area in ("api", "embedded", "files", "models", "runs", "server"):
        for code in catalogue("en", area):
            stored = for_editor(Message.saying("", code, {}))
            said = str(catalogue(language, stored.code.partition(".")[0])[stored.code])
            assert not re.search("`|--[a-z]|/api/", said), code
    own = Message("page.no_text", name="my_file --x.txt")
    assert "my_file --x.txt" in worded(for_editor(own), language)


def test_the_checklist_says_who_read_each_item_and_what_nothing_did(fake_server):
    rule = "Sound warm"
    with serving(fake_server(writer=["Tea."]).options) as server:
        listed = checklist(server, f"Describe tea. Use at most 9 words. {rule}.").json()
        assert [item["reader"] for item in listed["items"]] == ["grammar"]
        assert listed["left"] == [rule]
        run = server.run()["run_id"]
        refused = server.post(f"/page/runs/{run}/rules", json={"text": "Be brief."})
    assert "no house style" in refused.json()["error"]["message"]


def test_a_brief_is_reused_with_the_lines_that_were_added_to_it(fake_server):
    asked = {"brief": "Describe tea.", "recipe": "reflective", "added": ["At most 9 words."]}
    with serving(fake_server(writer=["Tea."]).options) as server:
        listed = checklist(server, **asked).json()
        run = server.run(listed["brief"], checks=listed["checks"], recipe="reflective")
        reused = server.get(f"/page/runs/{run['run_id']}/inputs").json()["checklist"]
    assert {name: reused[name] for name in asked} == asked
