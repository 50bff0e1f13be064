"""`redraft serve` on a thread and a free port."""

import asyncio
import json
import re
import threading
from contextlib import contextmanager
from typing import NamedTuple

import httpx2
from support.command import wait_until

from redraft.loop.usage import Usage
from redraft.models.protocol import Reply, Traits
from redraft.server.addresses import address_of, listen
from redraft.server.app import Server
from redraft.server.settings import Settings


class Sent(NamedTuple):
    id: str
    kind: str
    data: dict


class Client(httpx2.Client):
    """Sends the token, if the server has one. `url` is the server's address."""

    def __init__(self, url, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=120, trust_env=False)
        self.url = url

    def start(self, brief="Describe tea.", *, wait=0, **fields):
        response = self.post("/api/runs", params={"wait": wait}, json={"brief": brief, **fields})
        assert response.status_code == 201, response.text
        return response.json()

    def run(self, brief="Describe tea.", **fields):
        return self.start(brief, wait=100, **fields)

    def ended(self, run_id):
        return self.get(f"/api/runs/{run_id}", params={"wait": 100}).json()

    def events(self, run_id, after=None):
        """Yields a `Sent` for each event. Closing it drops the connection."""
        headers = {"Last-Event-ID": after} if after else {}
        with self.stream("GET", f"/api/runs/{run_id}/events", headers=headers) as response:
            assert response.status_code in (200, 204), response.read()
            fields = {}
            for line in response.iter_lines():
                name, _, value = line.partition(": ")
                fields[name] = value
                if not line and "data" in fields:
                    yield Sent(fields["id"], fields["event"], json.loads(fields.pop("data")))


@contextmanager
def serving(options, **settings):
    """A `Client` of a server with these options of the Python API, such as a fake server's.

    The journal is the one under REDRAFT_HOME, which must stay the same while the server lives.
    """
    server = Server(Settings(options=options, **settings))
    with listen("127.0.0.1", 0, None) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        with Client(address_of(listener), settings.get("token")) as client:
            thread.start()
            try:
                wait_until(lambda: server.started or not thread.is_alive())
                yield client
            finally:
                server.should_exit = True
                thread.join(120)


def call_tool(options, name, **arguments):
    """An MCP tool's result, and its words."""

    import mcp

    from redraft.server.mcp import create_server

    async def call():
        async with mcp.Client(create_server(options, wait=0)) as client:
            return await client.call_tool(name, arguments)

    result = asyncio.run(call())
    return result, result.content[-1].text


def alone(model):
    """Options for a Writer with no Critic."""
    return {"model": model, "critic_model": "none"}


def until(events, kind):
    """The events up to and including the first of a kind."""
    seen = [next(events)]
    while seen[-1].kind != kind:
        seen.append(next(events))
    return seen


def tokens(events):
    """The text that a client would show: the tokens since the last reset."""
    text = ""
    for event in events:
        if event.kind in ("token", "reset"):
            text = text + event.data["text"] if event.kind == "token" else ""
    return text


class HeldModel:
    """Writes `text` word by word, and waits at each `|` in it until `go` is set."""

    name = "held"
    traits = Traits(priced=True)

    def __init__(self, text="Tea is |old."):
        self.text, self.go = text, threading.Event()
        self.calls = self.in_flight = 0

    async def complete(self, request, sink):
        self.calls += 1
        self.in_flight += 1
        try:
            for word in re.findall(r"\||[^|\s]+\s*", self.text):
                if word != "|":
                    sink.write(word)
                while word == "|" and not self.go.is_set():  # noqa: ASYNC110 - a thread sets it
                    await asyncio.sleep(0.01)
        finally:
            self.in_flight -= 1
        return Reply(self.text.replace("|", ""), "stop", Usage(calls=1))

    async def aclose(self):
        pass
