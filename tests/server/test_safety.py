"""What a request cannot do. Every request here goes to the test's own server on loopback."""

import json
import sys

import pytest
from support.serving import HeldModel, alone, serving

import redraft
from redraft import Check, ScriptedModel


def code(response):
    return response.status_code, response.json()["error"]["code"]


def test_foreign_hosts_and_origins_are_refused():
    with serving(alone(HeldModel()), allowed_hosts=["Write.Example"]) as server:

        def status(path="/api/runs", **headers):
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            return server.get(path, headers=named).status_code

        for host in ("localhost", "LOCALHOST:1", "[::1]:8000", "write.example:443"):
            assert status(Host=host) == 200, host
        for host in (
            "other.example",
            "localhost.other.example",
            "other.example@localhost",
            "[",
            "",
        ):
            assert status(Host=host) == status("/", Host=host) == 403, host
        assert status(Origin=server.url) == status(Origin="https://write.example") == 200
        for origin in ("null", "http://other.example", "http://127.0.0.1:1", ""):
            assert status(Origin=origin) == 403, origin
        assert status(Host="write.example:8000", Origin="http://write.example:9000") == 403
        assert status(Sec_Fetch_Site="cross-site") == 403
        assert status("/", Sec_Fetch_Site="cross-site") == 200
        form = {"Content-Type": "text/plain"}
        assert server.post("/api/runs", content='{"brief": "A"}', headers=form).status_code == 422


def test_a_token_guards_all_but_the_pages_shell_and_the_health_check():
    with serving(alone(HeldModel()), token="open-sesame") as server:
        assert server.get("/api/runs").status_code == 200
        for wrong in (b"", b"Bearer open-sesam", b"Basic open-sesame", b"Bearer \xe9"):
            headers = {b"Authorization": wrong}
            for path in ("/api/runs", "/v1/models", "/page/any", "/openapi.json", "/unknown"):
                assert code(server.get(path, headers=headers)) == (401, "invalid_api_key")
        del server.headers["Authorization"]
        assert {server.get(path).status_code for path in ("/", "/healthz")} == {200}
        assert server.get("/assets/..%2Fapi%2Fruns").status_code == 404


def test_every_response_has_the_security_headers():
    with serving(alone(HeldModel())) as server:
        replies = [server.get(path) for path in ("/", "/healthz", "/docs", "/api/runs?limit=0")]
        replies.append(server.get("/", headers={"Host": "other.example"}))
    assert [reply.status_code for reply in replies] == [200, 200, 404, 422, 403]
    for reply in replies:
        policy = reply.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'self';") and "unsafe" not in policy
        assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_a_body_over_the_limit_is_refused_whether_or_not_it_is_chunked():
    body = json.dumps({"brief": "Describe tea."}).ljust(1000).encode()
    with serving(alone(HeldModel()), max_body_bytes=1000) as server:
        server.headers["Content-Type"] = "application/json"
        for content in (body, iter([body[:5], body[5:]])):
            assert server.post("/api/runs", content=content).status_code == 201
        for content in (body + b" ", iter([body, b" "]), iter([body] * 3000)):
            assert code(server.post("/api/runs", content=content)) == (413, "body_too_large")


def test_a_request_names_no_file_address_command_or_model(tmp_path, fake_server):
    mark, recipe, other = tmp_path / "ran", tmp_path / "mine.toml", fake_server(writer=["Other."])
    recipe.write_text("max_revisions = 0")
    touch = [sys.executable, "-c", f"open({str(mark)!r}, 'w')"]
    deep = json.loads('{"not": ' * 60 + "{}" + "}" * 60)
    schemas = [{"$ref": f"{other.url}/schema"}, {"items": {"pattern": "a"}}, deep]
    refused = [
        {"recipe": str(recipe)},
        {"model": "openai:other"},
        {"model": f"local:{tmp_path}/a.gguf"},
        {"critic_model": "openai:other"},
        {"base_url": other.url},
        {"run_id": "mine"},
        {"sources": [str(recipe)]},
        {"checks": [{"count": "command", "of": touch}]},
        {"checks": [{"count": "function", "of": "os.path:exists"}]},
        {"checks": [{"count": "pattern", "of": "(a{999}){999}"}]},
        {"checks": [{"count": "words", "min": 10**400}]},
        *({"checks": [{"count": "json", "json_schema": schema}]} for schema in schemas),
    ]
    with serving(fake_server(writer=["{}"]).options) as server:
        for fields in refused:
            reply = server.post("/api/runs", json={"brief": "Tea."} | fields)
            assert reply.status_code in (403, 422), fields
        own = {"$defs": {"a": {"properties": {"pattern": {}}}}, "$ref": "#/$defs/a"}
        assert server.run(checks=[{"count": "json", "json_schema": own}])["passed"]
    assert not mark.exists() and not other.requests and len(redraft.list_runs()) == 1


def test_the_operator_allows_recipes_and_models_and_caps_budgets(tmp_path, fake_server):
    recipe, models = tmp_path / "house.toml", fake_server(writer=["Tea."], second=["Tea is old."])
    recipe.write_text('[[checks]]\ncount = "function"\nof = "builtins:str.isascii"')
    allowed = {"allowed_recipes": [str(recipe)], "allowed_models": ["openai:second"]}
    with serving(models.options | {"budget_tokens": 5000}, **allowed) as server:
        offered = server.get("/api/settings").json()
        assert offered["recipes"][::3] == ["verified", "house"]
        assert offered["models"] == ["openai:writer", "openai:second"]
        run = server.run(recipe="house", model="openai:second", budget_tokens=10**6)
        assert (run["text"], run["passed"]) == ("Tea is old.", True)
        task = next(server.events(run["run_id"])).data["task"]
        assert task["budget"]["tokens"] == offered["limits"]["budget_tokens"] == 5000
        path = f"/api/runs/{run['run_id']}/feedback?wait=100"
        assert server.post(path, json={"feedback": "Warmer."}).status_code == 200
    assert set(models.roles) == {"second"}


def test_a_journalled_run_leads_to_no_outside_code():
    check = Check(count="function", of="builtins:str.isascii")
    for run_id, review in (("ended", False), ("waiting", True)):
        model = ScriptedModel(["Tea."])
        redraft.write("Tea.", checks=[check], run_id=run_id, review=review, **alone(model))
    with serving(alone(HeldModel())) as server:
        for run_id in ("ended", "waiting"):
            replies = [server.post(f"/api/runs/{run_id}/resume")]
            for said in ({"feedback": "Warmer."}, {"text": "Mine."}):
                replies.append(server.post(f"/api/runs/{run_id}/feedback", json=said))
            assert set(map(code, replies)) == {(403, "run_not_allowed")}


@pytest.mark.parametrize("by_variable", [False, True])
def test_a_journalled_run_goes_on_with_the_servers_models_only(
    fake_server, monkeypatch, by_variable
):
    theirs = fake_server(writer=["Tea is old."], critic=[{"score": 9}], reviser=["No."])
    given = theirs.options | {"fallback_model": "openai:spare"}
    redraft.write("Tea.", recipe="reflective", run_id="theirs", **given)
    asked, ours = (
        len(theirs.requests),
        fake_server(own=lambda p: {"score": 9} if "JSON" in p else "Hot."),
    )
    if by_variable:
        monkeypatch.setenv("OPENAI_BASE_URL", ours.url)
    with serving({"model": "openai:own", "base_url": None if by_variable else ours.url}) as server:
        fork = server.post("/api/runs/theirs/feedback?wait=100", json={"feedback": "Warmer."})
        cast = next(server.events(fork.json()["run_id"])).data["task"]["cast"]
    assert (fork.json()["text"], len(theirs.requests)) == ("Hot.", asked)
    assert (set(cast["models"].values()), cast["fallback"]) == ({"openai:own"}, None)
    assert cast["base_url"] == ours.url
