"""`verify` over HTTP and as an MCP tool."""

import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest
from mcp import Client
from support.chat_server import Fail, Say
from support.command import wait_until
from support.serving import HeldModel, alone, call_tool, serving

import redraft
from redraft.server import mcp

NOTES = "The shop opened in 2019. Its owner blends every tea herself."
WRONG, OPEN = "The shop opened in 2018.", "The proprietor makes all the mixtures on her own."
ASKED = {"text": f"{WRONG} {OPEN}", "sources": [{"name": "notes", "text": NOTES}]}
QUOTE = "Its owner blends every tea herself."
SUPPORTED = {"claims": [{"id": 1, "quotes": [QUOTE], "verdict": "supported", "reason": ""}]}


def verdicts(report):
    return [claim["verdict"] for claim in report["claims"]]


def test_both_doors_give_verdicts_and_citations_and_store_nothing(fake_server):
    models = fake_server(critic=[SUPPORTED])
    with serving(models.options) as server:
        report = server.post("/api/verify", json=ASKED).json()
    result, words = call_tool(models.options, "verify", **ASKED)
    assert (report["passed"], verdicts(report)) == (False, ["contradicted", "supported"])
    assert (result.is_error, result.structured_content) == (False, report)
    assert f"Correct them from the passages quoted:\n- “{WRONG}”" in words
    assert words.count(WRONG) == 1 and f"notes: “{QUOTE}”" in words
    assert (models.roles, redraft.list_runs()) == (["critic", "critic"], [])


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"sources": ["notes.md"]}, "sources"),
        ({"sources": []}, "nothing to check the text against"),
        ({"text": " "}, "The text is empty"),
        ({"critic_model": "openai:other"}, "critic_model"),
        ({"base_url": "elsewhere"}, "base_url"),
    ],
)
def test_a_bad_request_calls_no_model(fake_server, tmp_path, monkeypatch, fields, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.md").write_text(NOTES)
    models = fake_server(critic=[SUPPORTED])
    with serving(models.options) as server:
        refused = server.post("/api/verify", json=ASKED | fields)
    result, words = call_tool(models.options, "verify", **ASKED | fields)
    assert (refused.status_code, result.is_error, models.requests) == (422, True, [])
    assert said in refused.json()["error"]["message"] and said in words


def test_the_allowlist_and_the_budget_hold(fake_server):
    models = fake_server(writer=[Say("No verdicts.", usage=(100, 10))])
    options = {"model": "openai:writer", "base_url": models.url, "budget_tokens": 50}
    with serving(options) as server:
        assert server.post("/api/verify", json=ASKED | {"model": "openai:other"}).status_code == 403
        report = server.post("/api/verify", json=ASKED | {"budget_tokens": 10**6}).json()
    result, _ = call_tool(options, "verify", **ASKED)
    assert (verdicts(report), len(models.requests)) == (["contradicted", "unverified"], 2)
    assert "budget" in report["warnings"][0] and result.structured_content == report


def test_a_failed_model_is_an_error_with_what_code_found(fake_server):
    options = fake_server(critic=[Fail(401)]).options
    with serving(options) as server:
        assert server.post("/api/verify", json=ASKED).json()["error"]["code"] == "model_failed"
    result, words = call_tool(options, "verify", **ASKED)
    assert result.is_error and "401" in result.content[0].text and WRONG in words


def test_it_takes_a_place_in_the_queue_until_its_client_leaves():
    critic = HeldModel()
    with serving(alone(HeldModel()) | {"critic_model": critic}, max_runs=1, max_queue=0) as server:
        with closing(HTTPConnection(server.url.removeprefix("http://"))) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request("POST", "/api/verify", json.dumps(ASKED), headers)
            wait_until(lambda: critic.in_flight)
            assert server.post("/api/verify", json=ASKED).status_code == 429
            assert server.post("/api/runs", json={"brief": "Tea."}).status_code == 429
        wait_until(lambda: not critic.in_flight)
        wait_until(lambda: server.post("/api/runs", json={"brief": "Tea."}).is_success)


def test_a_shutdown_is_told():
    critic = HeldModel()
    with ThreadPoolExecutor() as pool:
        with serving({"model": critic}) as server:
            reply = pool.submit(server.post, "/api/verify", json=ASKED)
            wait_until(lambda: critic.in_flight)
        assert reply.result().json()["error"]["code"] == "shutting_down"


def test_a_long_check_is_collected(fake_server):
    answered = threading.Event()
    options = fake_server(critic=lambda _: answered.wait(120) and SUPPORTED).options

    async def call():
        async with Client(mcp.create_server(options, wait=0.05)) as client:
            early = last = (await client.call_tool("verify", ASKED)).structured_content
            answered.set()
            while "status" in last:
                result = await client.call_tool("collect", {"run_id": early["run_id"]})
                last = result.structured_content
            return early, last

    early, last = asyncio.run(call())
    assert (early["status"], early["passed"], early["claims"]) == ("running", False, [])
    assert verdicts(last) == ["contradicted", "supported"]
