"""The real Ollama, serving SmolLM2-135M with a default context of only 256 tokens."""

import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest
from support.calls import SCHEMA, call, model_at, request
from support.programs import program

from redraft.errors import ModelError
from redraft.models.embedded.store import HubModel
from redraft.models.protocol import ContextOverflowError

pytestmark = pytest.mark.real_model

LONG = "Green tea is old. " * 60  # 300 tokens


@dataclass
class Running:
    url: str
    log: Path

    def said(self, words):
        return self.log.read_text().count(words)


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    binary, home = program("ollama"), tmp_path_factory.mktemp("ollama")
    weights = HubModel("HuggingFaceTB/SmolLM2-135M-Instruct").fetch()
    with socket.create_server(("127.0.0.1", 0)) as free:
        host = f"127.0.0.1:{free.getsockname()[1]}"
    env = {"HOME": str(home), "OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    env["OLLAMA_CONTEXT_LENGTH"] = "256"
    running, modelfile = Running(f"http://{host}/v1", home / "log"), home / "Modelfile"
    modelfile.write_text(f"FROM {weights}\nPARAMETER num_thread 1\n")  # other tests need cores too
    with (
        running.log.open("w") as log,
        subprocess.Popen([binary, "serve"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            while not running.said("Listening on"):
                assert server.poll() is None, running.log.read_text()
                time.sleep(0.05)
            create = [binary, "create", "tiny", "-f", modelfile]
            subprocess.run(create, env=env, check=True, capture_output=True)
            yield running
        finally:
            server.terminate()


def test_a_prompt_is_read_whole_or_refused(ollama):
    asked = request(LONG, max_tokens=2)
    assert call(model_at(ollama, "openai:tiny"), asked).usage.input_tokens > 300
    assert ollama.said("truncating input") == 1  # in the reply that showed which server this is
    loads = ollama.said("starting runner")

    model = model_at(ollama, "ollama:tiny")
    assert call(model, asked).usage.input_tokens > 300
    assert call(model, request(schema=SCHEMA, max_tokens=2)).text.startswith("{")
    with pytest.raises(ContextOverflowError) as caught:
        call(model, request(LONG * 30))
    assert caught.value.window == 8192
    assert (ollama.said("truncating input"), ollama.said("starting runner")) == (1, loads)
    (loaded,) = httpx2.get(ollama.url.replace("/v1", "/api/ps")).json()["models"]
    assert loaded["context_length"] == 8192


def test_a_model_that_was_not_pulled_is_said_to_be_missing(ollama):
    with pytest.raises(ModelError, match=r"ollama:absent .* was not found"):
        call(model_at(ollama, "ollama:absent"))
