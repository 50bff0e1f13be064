"""Shorthand for tests that call a hosted model."""

import asyncio
from typing import Any

import pytest
from support.chat_server import ChatServer

from redraft.calls.request import ChatMessage
from redraft.models.hosted.providers import PROVIDERS
from redraft.models.protocol import Model, Reply, Request
from redraft.models.specs import open_model

SCHEMA = {
    "type": "object",
    "properties": {"approved": {"type": "boolean"}},
    "required": ["approved"],
    "additionalProperties": False,
}


class Recorder:
    """A sink that keeps what a reader would be left seeing."""

    def __init__(self) -> None:
        self.text = ""
        self.resets: list[str] = []

    def write(self, text: str) -> None:
        self.text += text

    def reset(self, reason: str) -> None:
        self.text = ""
        self.resets.append(reason)


def request(prompt: str = "Write a note, or JSON.", **fields: Any) -> Request:
    return Request((ChatMessage("system", "You write."), ChatMessage("user", prompt)), **fields)


def call(model: Model, asked: Request | None = None, sink: Recorder | None = None) -> Reply:
    return asyncio.run(model.complete(asked or request(), sink or Recorder()))


def model_at(server: ChatServer, spec: str = "openai:test", **options: Any) -> Model:
    """`spec`, opened with its provider's variables naming `server` and a key."""
    provider = PROVIDERS[spec.partition(":")[0]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(provider.address_variable, server.url)
        patch.setenv(provider.key_variable, f"secret-of-{provider.key_variable}")
        return open_model(spec, **options)
