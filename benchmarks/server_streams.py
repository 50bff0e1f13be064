"""Does the server stream many runs at once, whole, in little memory, and stay responsive?

    python benchmarks/server_streams.py [RUNS]

`redraft serve` takes RUNS (200) at once, each a draft, a review, a revision and a review, from a
scripted server that streams 20 tokens a second to each. No draft gets past its first token until
every run's reader has seen one. Readers drop their connection at random, and come back with
Last-Event-ID. Another process asks for /healthz ten times a second. Linux only.
"""

import asyncio
import json
import multiprocessing
import os
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
from processes import cpu_seconds

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.command import started

WORDS, SECONDS_A_TOKEN, CHANCE_TO_DROP = 100, 0.05, 0.03
LIVE = ("opened", "calling", "token", "reset", "finished")


def replies(number):
    def text(word):
        return " ".join(f"{word}{number}x{place}" for place in range(WORDS)) + "."

    return [text("old"), '{"score": 3}', text("new"), '{"score": 9}']


class Models(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Paced)
        self.all_streaming, self.turns = threading.Event(), {}
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Paced(BaseHTTPRequestHandler):
    def do_POST(self):
        number = int(
            re.search(rb"item (\d+)", self.rfile.read(int(self.headers["Content-Length"])))[1]
        )
        reply = next(self.server.turns.setdefault(number, iter(replies(number))))
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
        for token in re.findall(r"\S+\s*", reply):
            self._send(delta={"content": token})
            self.server.all_streaming.wait()
            time.sleep(SECONDS_A_TOKEN)
        self._send(delta={}, finish_reason="stop")
        self.wfile.write(b"data: [DONE]\n\n")

    def _send(self, **choice):
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())


class Reader:
    def __init__(self, number):
        self.number, self.events, self.connections = number, [], 0
        self.streaming = asyncio.Event()
        self._chance, self._headers = random.Random(number), {}

    async def follow(self, url, context):
        # A client each: one pool of many connections costs more CPU time than the server does.
        async with httpx2.AsyncClient(
            base_url=url, timeout=600, trust_env=False, verify=context
        ) as client:
            body = {"brief": f"Describe item {self.number}."}
            created = (await client.post("/api/runs", json=body)).raise_for_status()
            self.run_id = created.json()["run_id"]
            while not self.events or self.events[-1]["kind"] != "finished":
                path = f"/api/runs/{self.run_id}/events"
                async with client.stream("GET", path, headers=self._headers) as response:
                    await self._read(response.raise_for_status())

    async def _read(self, response):
        self.connections += 1
        async for line in response.aiter_lines():
            if line.startswith("data: "):
                self.events.append(json.loads(line[6:]))
                if self.events[-1]["kind"] == "token":
                    self.streaming.set()
            elif line.startswith("id: "):
                self._headers["Last-Event-ID"] = line[4:]
                if self._chance.random() < CHANCE_TO_DROP:
                    return

    def is_whole(self, journal):
        """It saw the journal's events and the model's tokens, each once and in order."""
        query = "SELECT event FROM events WHERE run = ? ORDER BY position"
        recorded = [json.loads(event) for (event,) in journal.execute(query, (self.run_id,))]
        said = defaultdict(str)
        for event in self.events:
            if event["kind"] == "token":
                said[event["step"]] += event["text"]
        return (
            [event for event in self.events if event["kind"] not in LIVE] == recorded
            and [event["step"] for event in self.events if event["kind"] == "calling"] == [*said]
            and list(said.values()) == replies(self.number)
            and self.events[-1]["result"]["passed"]
        )


async def read_all(url, readers, models):
    context = httpx2.create_ssl_context()
    async with asyncio.TaskGroup() as group:
        for reader in readers:
            group.create_task(reader.follow(url, context))
        for reader in readers:
            await reader.streaming.wait()
        models.all_streaming.set()


def probe(url, pid, pipe):
    """Each health check's seconds, and the server's CPU time within them, are sent on request."""
    checks = []
    while True:
        began, spent = time.perf_counter(), cpu_seconds(pid)
        with closing(HTTPConnection(url.removeprefix("http://"))) as connection:
            connection.request("GET", "/healthz")
            assert connection.getresponse().status == 200
        checks.append((time.perf_counter() - began, cpu_seconds(pid) - spent))
        if pipe.poll(0.1):
            pipe.recv()
            pipe.send(checks)
            checks = []


def health(pipe):
    pipe.send(None)
    return [
        sorted(1000 * seconds for seconds in column) for column in zip(*pipe.recv(), strict=True)
    ]


def measure(runs, home):
    models, readers = Models(), [Reader(number) for number in range(runs)]
    flags = ["--port=0", f"--max-runs={runs}", "--recipe=reflective", "--model=openai:writer"]
    flags.append(f"--base-url=http://127.0.0.1:{models.server_port}/v1")
    with started("serve", *flags) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            pipe, theirs = multiprocessing.Pipe()
            spawn = multiprocessing.get_context("spawn")
            prober = spawn.Process(target=probe, args=(url, server.pid, theirs), daemon=True)
            prober.start()
            health(pipe)
            time.sleep(2)
            (idle, _), began = health(pipe), time.monotonic()
            asyncio.run(read_all(url, readers, models))
            (loaded, busy), seconds = health(pipe), time.monotonic() - began
            prober.kill()
            status, cpu = Path(f"/proc/{server.pid}/status").read_text(), cpu_seconds(server.pid)
            peak = int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024
        finally:
            server.kill()
    with closing(sqlite3.connect(home / "journal.sqlite3")) as journal:
        whole = sum(reader.is_whole(journal) for reader in readers)
    print(
        f"{whole} of {runs} streams whole; {sum(len(r.events) for r in readers)} events, "
        f"{sum(r.connections - 1 for r in readers)} reconnections, {seconds:.0f} s "
        f"({cpu:.0f} s of the server's CPU); peak {peak:.0f} MB"
    )
    for name, times in (
        ("idle", idle),
        ("loaded", loaded),
        ("loaded, in the server's CPU time", busy),
    ):
        print(
            f"/healthz {name}: median {statistics.median(times):.1f} ms, "
            f"95th percentile {times[len(times) * 95 // 100]:.0f} ms, most {times[-1]:.0f} ms"
        )
    return whole == runs and peak < 400 and loaded[-1] < 1000


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["REDRAFT_HOME"] = home
        os.environ.pop("REDRAFT_TOKEN", None)
        return not measure(int(sys.argv[1]) if len(sys.argv) > 1 else 200, Path(home))


if __name__ == "__main__":
    sys.exit(main())
