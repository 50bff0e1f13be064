"""The server as a client of Temporal."""

from support.chat_server import KeepAlive
from support.command import wait_until
from support.serving import serving
from support.temporal import temporal  # noqa: F401 - a fixture


def test_runs_are_restarted_answered_and_cancelled_on_the_workers(temporal, fake_server):  # noqa: F811
    models = fake_server(writer=[KeepAlive("Tea"), "Tea is old."], reviser=["Tea is warm."])
    with temporal.worker(base_url=models.url) as runner:
        options = models.options | {"runner": runner}
        with serving(options) as server:
            run_id = server.start(review=True)["run_id"]
            wait_until(lambda: models.roles)
        with serving(options) as server:
            assert server.ended(run_id)["status"] == "waiting"
            path = f"/api/runs/{run_id}"
            run = server.post(f"{path}/feedback?wait=100", json={"feedback": "Warmer."}).json()
            assert (run["status"], run["text"]) == ("waiting", "Tea is warm.")
            assert temporal.status(run_id) == "RUNNING"
            assert server.post(f"{path}/cancel").json()["stop_reason"] == "cancelled"
            assert temporal.status(run_id) == "TERMINATED"
            assert server.post(f"{path}/resume?wait=100").json()["status"] == "waiting"
            assert server.post(f"{path}/feedback?wait=100", json={"accept": True}).json()["text"]
    assert models.roles == ["writer", "writer", "reviser"]
