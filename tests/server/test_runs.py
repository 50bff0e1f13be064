"""The routes under /api/runs."""

import io
import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import docx
import pytest
from support.chat_server import Fail
from support.command import wait_until
from support.fake_server import answers, questions, score, verdict
from support.serving import HeldModel, alone, serving

import redraft
from redraft import ScriptedModel
from redraft.server import preparation


def test_a_run_is_answered_at_once_and_ends_as_the_library_would_show_it():
    model = HeldModel()
    with serving(alone(model)) as server:
        created = server.post("/api/runs", json={"brief": "Describe tea in under 9 words."})
        run = created.json()
        assert run["status"] in ("queued", "running")
        assert (run["stop_reason"], run["passed"]) == (None, False)
        assert server.get(created.headers["Location"], params={"wait": 0.05}).json()["text"] == ""
        model.go.set()
        ended = server.ended(run["run_id"])
    shown = redraft.show(run["run_id"]).model_dump(mode="json")
    assert ended == shown | {"status": "finished", "forked_from": None}
    assert (ended["text"], ended["passed"]) == ("Tea is old.", True)


def test_options_and_sources_reach_the_run(fake_server):
    models = fake_server(writer=["Tea is old."])
    with serving(models.options | {"temperature": 1, "max_tokens": 50}) as server:
        run = server.run(
            "Describe tea in one paragraph.",
            sources=[{"name": "notes", "text": "Tea is older than coffee."}],
            checks=[{"count": "sentences", "max": 2}],
            ban=["synergy"],
            drop=[1],
            temperature=0.25,
            model=None,
        )
    checks = [r["description"] for r in run["requirements"] if r["by"] == "check"]
    assert checks[:2] == ["At most 2 sentences", "Does not use “synergy”"]
    assert "older than coffee" in models.prompts("writer")[0]
    assert (models.requests[0]["temperature"], models.requests[0]["max_tokens"]) == (0.25, 50)


def test_bad_input_is_refused_with_its_cause_and_leaves_no_run():
    cases = [
        ({"brief": " "}, "brief is empty"),
        ({"brief": "Tea.", "min_words": 50, "max_words": 5}, "cannot both hold"),
        ({"brief": "Tea.", "ban": [""]}, "cannot be blank"),
        ({"brief": "Tea.", "checks": [{"count": "wrods", "max": 1}]}, "Did you mean 'words'"),
        ({"brief": "Tea.", "checks": [{"self": 1}]}, "A check is an object"),
        ({"brief": "Tea.", "max_words": 10**400}, "max_words"),
        ({"brief": "Tea \ud83d."}, "surrogate"),
        ({"brief": "Tea.", "\ud83d": 1}, "surrogate"),
        ({"brief": "Tea.", "temperature": float("nan")}, "NaN"),
        ([], "JSON object"),
    ]
    bodies = [(json.dumps(body), cause) for body, cause in cases] + [("{brief", "not JSON")]
    with serving(alone(HeldModel())) as server:
        server.headers["Content-Type"] = "application/json"
        for body, cause in bodies:
            response = server.post("/api/runs", content=body)
            assert response.status_code == 422, body
            assert cause in response.json()["error"]["message"]
        for body in ("[" * 100_000, b'{"brief": "\xff"}'):
            assert server.post("/api/runs", content=body).status_code == 400
        assert server.get("/api/runs").json() == {"runs": [], "next": None}


def test_an_idempotency_key_gives_one_run_for_one_body():
    model, key = HeldModel(), {"Idempotency-Key": "order-1"}
    with serving(alone(model), max_runs=1, max_queue=0) as server:

        def create(brief):
            return server.post("/api/runs", json={"brief": brief}, headers=key)

        with ThreadPoolExecutor(6) as pool:
            (run_id,) = {reply.json()["run_id"] for reply in pool.map(create, ["Tea."] * 6)}
        assert create("Coffee.").json()["error"]["code"] == "idempotency_conflict"
        model.go.set()
        server.ended(run_id)
    with serving(alone(model)) as server:
        assert create("Tea.").json()["run_id"] == run_id
        assert model.calls == 1
        server.delete(f"/api/runs/{run_id}")
        assert create("Coffee.").status_code == 201


@pytest.mark.parametrize(("brief", "statuses"), [("Tea.", [201, 201]), ("Coffee.", [201, 409])])
def test_one_key_sent_to_two_servers_at_once_gives_one_run(monkeypatch, brief, statuses):
    model, both, prepare = HeldModel("Tea is old."), threading.Barrier(2), preparation.new

    def together(*arguments):
        both.wait(120)  # by now, each server has found the key unused
        return prepare(*arguments)

    def create(server, brief):
        return server.post(
            "/api/runs?wait=100", json={"brief": brief}, headers={"Idempotency-Key": "order-1"}
        )

    monkeypatch.setattr(preparation, "new", together)
    with serving(alone(model)) as one, serving(alone(model)) as other, ThreadPoolExecutor() as pool:
        replies = list(pool.map(create, (one, other), ("Tea.", brief)))
    assert sorted(reply.status_code for reply in replies) == statuses
    runs = {(r.json()["run_id"], r.json()["text"]) for r in replies if r.is_success}
    assert (runs, model.calls) == ({(redraft.list_runs()[0].run_id, "Tea is old.")}, 1)


def test_a_server_waits_for_the_run_of_another():
    model = HeldModel()
    with serving(alone(model)) as one, serving(alone(model)) as other, ThreadPoolExecutor() as pool:
        run_id = one.start()["run_id"]
        wait_until(lambda: model.in_flight)
        waiting = pool.submit(other.ended, run_id)
        assert other.get(f"/api/runs/{run_id}?wait=0.2").json()["status"] == "running"
        assert not waiting.done()
        model.go.set()
        assert (waiting.result()["status"], waiting.result()["text"]) == ("finished", "Tea is old.")


def test_runs_are_paged_and_searched():
    texts = ["Éclairs, 100% butter.", "茶很古老。", "Plain [text]* \0 here."]
    with serving(alone(ScriptedModel(texts))) as server:
        briefs = ["Describe cake.", "介绍一下饮料。", "Say it. " * 50 + "Deep\0 down."]
        ids = [server.run(brief)["run_id"] for brief in briefs]

        def listed(**query):
            page = server.get("/api/runs", params=query).json()
            return [ids.index(run["run_id"]) for run in page["runs"]], page["next"]

        assert listed(limit=2) == ([2, 1], ids[1])
        assert listed(limit=1, before=ids[1]) == ([0], None)
        found = {"éCLAIRS CAKE": [0], "%": [0], "古老": [1], "deep": [2], "[text]*": [2], "?": []}
        for words, expected in (found | {ids[1]: [1], "cake 茶": [], "kind": []}).items():
            assert listed(q=words)[0] == expected, words
        assert server.get("/api/runs", params={"before": "gone"}).status_code == 404


def test_runs_beyond_the_limit_queue_in_order_and_then_are_refused():
    model = HeldModel()
    with serving(alone(model), max_runs=1, max_queue=2) as server:
        first, second, third = (server.start()["run_id"] for _ in range(3))
        wait_until(lambda: model.calls)
        statuses = [run["status"] for run in server.get("/api/runs").json()["runs"]]
        assert statuses == ["queued", "queued", "running"]
        refused = server.post("/api/runs", json={"brief": "Tea."})
        assert (refused.status_code, "Retry-After" in refused.headers) == (429, True)

        assert server.post(f"/api/runs/{third}/cancel").json()["stop_reason"] == "cancelled"
        assert server.post(f"/api/runs/{first}/resume").status_code == 409
        assert server.delete(f"/api/runs/{first}").status_code == 204
        wait_until(lambda: model.calls == 2)
        assert model.in_flight == 1
        assert server.get(f"/api/runs/{first}").status_code == 404
        assert server.post(f"/api/runs/{second}/cancel").json()["status"] == "finished"
        assert model.in_flight == 0

        model.go.set()
        for run_id in (second, third):
            assert (
                server.post(f"/api/runs/{run_id}/resume?wait=100").json()["text"] == "Tea is old."
            )
        assert server.post(f"/api/runs/{third}/cancel").json()["stop_reason"] == "unverified"
        assert server.post(f"/api/runs/{third}/resume").json()["status"] == "finished"
        assert model.calls == 4


def test_a_waiting_run_takes_feedback_an_edit_and_acceptance(fake_server):
    models = fake_server(writer=["Tea is old."], reviser=["Tea is warm."], critic=[score(9)])
    with serving(models.options) as server:
        run = server.run(recipe="reflective", review=True)
        assert (run["status"], run["stop_reason"]) == ("waiting", "needs_input")

        def say(**said):
            return server.post(f"/api/runs/{run['run_id']}/feedback?wait=100", json=said)

        assert [say().status_code, say(text="A", accept=True).status_code] == [422, 422]
        assert say(feedback="Make it warmer.").json()["text"] == "Tea is warm."
        assert say(text="Tea is mine.").json()["status"] == "waiting"
        ended = say(accept=True).json()
        assert (ended["run_id"], ended["stop_reason"]) == (run["run_id"], "accepted")
        assert ended["text"] == "Tea is mine."
        assert say(accept=True).status_code == 409

        other = server.run(recipe="reflective", review=True)["run_id"]
        assert server.post(f"/api/runs/{other}/cancel").json()["stop_reason"] == "cancelled"


def test_feedback_on_a_finished_run_forks_it(fake_server):
    models = fake_server(writer=["Tea is old."], reviser=["Tea is warm."])
    with serving(models.options) as server:
        parent = server.run("Describe tea in under 9 words.")
        path = f"/api/runs/{parent['run_id']}"
        fork = server.post(f"{path}/feedback?wait=100", json={"feedback": "Warmer."}).json()
        assert (fork["forked_from"], fork["text"]) == (parent["run_id"], "Tea is warm.")
        assert server.get(path).json() == parent


@pytest.mark.parametrize("recipe", ["verified", "reflective", "writer-critic"])
def test_an_edit_of_a_finished_run_is_checked_and_never_changed(fake_server, recipe):
    def critic(prompt):
        return questions(("tea", "Is it about tea?")) | answers("yes") | score(9) | verdict(True)

    models = fake_server(writer=["Tea is old."], critic=critic)
    with serving(models.options) as server:
        parent = server.run(recipe=recipe, max_words=5, max_revisions=0)
        written = models.roles.count("writer")
        for text, passed in (
            ("Tea is mine.", True),
            ("Sure!\n\nTea is far too long a word.", False),
        ):
            path = f"/api/runs/{parent['run_id']}/feedback?wait=100"
            run = server.post(path, json={"text": text}).json()
            assert (run["text"], run["passed"]) == (text, passed)
            assert len(run["requirements"]) == len(parent["requirements"])
        assert models.roles.count("writer") == written


def test_a_failed_model_is_a_result_and_the_run_resumes(fake_server):
    with serving(fake_server(writer=[Fail(401), "Tea is old."]).options) as server:
        run = server.run()
        assert (run["status"], run["stop_reason"]) == ("finished", "model_failed")
        assert "401" in run["error"]
        assert server.post(f"/api/runs/{run['run_id']}/resume?wait=100").json()["text"]


def test_a_bug_in_a_run_ends_that_run_alone():
    with serving(alone(ScriptedModel([KeyError("secret"), "Tea is old."]))) as server:
        broken = server.run()
        assert broken["status"] == "finished" and "bug" in broken["error"]
        assert server.run()["text"] == "Tea is old."


def test_a_run_is_exported_as_an_attachment():
    with serving(alone(ScriptedModel(["Tea is <b>old</b>."]))) as server:
        path = f"/api/runs/{server.run()['run_id']}/export"
        files = {f: server.get(path, params={"format": f}) for f in ("md", "json", "html", "docx")}
        assert server.get(path, params={"format": "pdf"}).status_code == 422
    assert all(f.headers["Content-Disposition"].startswith("attachment") for f in files.values())
    assert files["json"].json()["text"] in files["md"].text
    assert "<b>old" not in files["html"].text
    assert docx.Document(io.BytesIO(files["docx"].content)).paragraphs


def test_an_unknown_run_is_404_on_every_route():
    routes = [("GET", ""), ("DELETE", ""), ("GET", "/events"), ("GET", "/export")]
    routes += [("POST", "/cancel"), ("POST", "/resume")]
    with serving(alone(HeldModel())) as server:
        replies = [server.request(method, f"/api/runs/no%00ne{end}") for method, end in routes]
        replies.append(server.post("/api/runs/none/feedback", json={"accept": True}))
    assert {reply.json()["error"]["code"] for reply in replies} == {"run_not_found"}


def test_a_journal_that_refuses_writes_ends_the_run_and_says_so(own_home):
    model = HeldModel()
    refuse = "CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(FAIL, 'full'); END"
    with (
        serving(alone(model)) as server,
        closing(sqlite3.connect(own_home / "journal.sqlite3")) as db,
    ):
        run_id = server.start()["run_id"]
        wait_until(lambda: model.calls)
        db.execute(refuse)
        model.go.set()
        run = server.ended(run_id)
        assert run["status"] == "finished" and "refused a record: full" in run["error"]
        assert server.post("/api/runs", json={"brief": "Tea."}).status_code == 503
        db.execute("DROP TRIGGER full")
        run = server.post(f"/api/runs/{run_id}/resume?wait=100").json()
        assert (run["text"], run["error"]) == ("Tea is old.", None)


def test_the_fallback_does_not_wait_for_the_failed_models_next_turn(fake_server):
    models = fake_server(writer=[Fail(401)], spare=["Tea is old."])
    with serving(models.options | {"fallback_model": "openai:spare", "rate_limit": 0.1}) as server:
        assert server.run()["text"] == "Tea is old."


def test_requests_are_answered_while_a_run_blocks():
    blocking, go = threading.Event(), threading.Event()
    model = ScriptedModel(lambda _: blocking.set() or (go.wait(200) and "Tea is old."))
    with serving(alone(model)) as server:
        run_id = server.start()["run_id"]
        blocking.wait(100)
        assert server.get("/healthz").json() == {"status": "ok"}
        assert server.get(f"/api/runs/{run_id}").json()["status"] == "running"
        go.set()
        assert server.ended(run_id)["text"] == "Tea is old."


def test_the_config_files_recipe_is_the_default(own_home):
    (own_home / "house.toml").write_text('[[checks]]\ncount = "words"\nmax = 5')
    (own_home / "config.toml").write_text('recipe = "house.toml"')
    with serving(alone(HeldModel("Tea is old."))) as server:
        assert server.get("/api/settings").json()["recipes"][0] == "house"
        assert server.run()["recipe"] == "house"


def test_a_damaged_run_spoils_no_search_and_is_refused_before_its_stream(own_home):
    with serving(alone(HeldModel("Tea is old."))) as server:
        damaged, sound = (server.run()["run_id"] for _ in range(2))
        with closing(sqlite3.connect(own_home / "journal.sqlite3")) as db, db:
            db.execute("UPDATE events SET event = '{' WHERE run = ?", (damaged,))
        assert [run["run_id"] for run in server.get("/api/runs?q=tea").json()["runs"]] == [sound]
        assert "damaged" in server.get(f"/api/runs/{damaged}/events").json()["error"]["message"]


def test_a_damaged_run_that_was_waiting_can_be_deleted(own_home):
    with serving(alone(HeldModel("Tea is old."))) as server:
        run_id = server.run(review=True)["run_id"]
        with closing(sqlite3.connect(own_home / "journal.sqlite3")) as db, db:
            db.execute("UPDATE events SET event = '{'")
        assert server.delete(f"/api/runs/{run_id}").status_code == 204
    assert redraft.list_runs() == []
