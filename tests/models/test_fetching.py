"""Getting the embedded model, from a stand-in for the hub on loopback."""

import json
import re
import resource
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gguf
import numpy as np
import pytest
from support.command import redraft, started, wait_until

QWEN, SMOL = "Qwen/Qwen3-4B-GGUF", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
WEIGHTS = b"GGUF" + bytes(400_000)  # enough to be fetched, and no model
QUERY = np.arange(8 * 32, dtype=np.float32).reshape(8, 32)


def checkpoint():
    entry = {"dtype": "F32", "shape": QUERY.shape, "data_offsets": [0, QUERY.nbytes]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode().ljust(256)
    sizes = ("num_hidden_layers", "max_position_embeddings", "intermediate_size")
    config = dict.fromkeys((*sizes, "num_key_value_heads", "bos_token_id", "eos_token_id"), 1)
    config |= {"model_type": "llama", "vocab_size": 49152, "hidden_size": 8}
    config |= {"num_attention_heads": 2, "rms_norm_eps": 1e-5, "rope_theta": 1e5}
    tokenizer = {"added_tokens": [], "model": {"vocab": {"a": 0, "aa": 1}, "merges": ["a a"]}}
    return {
        "model.safetensors": len(header).to_bytes(8, "little") + header + QUERY.tobytes(),
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b"{}",
    }


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        listing = re.match(r"/api/models/([^/]+/[^/?]+)", self.path)
        file = re.match(r"/([^/]+/[^/]+)/resolve/\w+/([^?]+)", self.path)
        files = self.server.models.get((listing or file or "  ")[1])
        if files is None:
            self.send_error(403)
            return
        siblings = [{"rfilename": name} for name in files]
        body = files[file[2]] if file else json.dumps({"id": "m", "siblings": siblings}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{len(body):040x}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET":
            if file:
                self.server.downloads.append(file[2])
                self.server.flowing.wait(120)
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        """Tests are quiet."""


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.models, server.downloads, server.flowing = {}, [], threading.Event()
        server.flowing.set()
        server.cached = lambda: sorted((tmp_path / "cache/models").glob("*.gguf"))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
        monkeypatch.setenv("REDRAFT_CACHE", str(tmp_path / "cache"))
        monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.flowing.set()
        server.shutdown()


def test_local_is_the_first_model_that_is_served_and_then_works_offline(hub):
    hub.models[QWEN] = {"Qwen3-4B-Q8_0.gguf": b"", "Qwen3-4B-Q4_K_M.gguf": WEIGHTS}
    first = redraft("write", "Tea.")
    assert f"on local:{QWEN}:Q4_K_M" in first.stderr and "Downloading" in first.stderr
    assert (first.returncode, "cannot load" in first.stderr) == (3, True)
    assert f"on local:{QWEN}" in redraft("write", "Tea.", env={"HF_HUB_OFFLINE": "1"}).stderr
    assert hub.downloads == ["Qwen3-4B-Q4_K_M.gguf"]


def test_the_second_choice_is_converted_and_says_that_it_writes_no_chinese(hub):
    hub.models[SMOL] = checkpoint()
    told = redraft("write", "写一句关于茶的话。").stderr
    assert (
        told.index(f"on local:{SMOL}") < told.index("cannot write Chinese") < told.index("Writer")
    )
    (tensor,) = gguf.GGUFReader(hub.cached()[0]).tensors
    weights = gguf.dequantize(tensor.data, tensor.tensor_type)
    assert tensor.name == "blk.0.attn_q.weight"
    assert np.allclose(weights, QUERY[[0, 2, 1, 3, 4, 6, 5, 7]], atol=1.1)


@pytest.mark.parametrize(
    ("env", "message"), [({}, "refused to serve"), ({"HF_HUB_OFFLINE": "1"}, "not cached")]
)
def test_a_download_that_cannot_be_had_is_one_message(hub, env, message):
    done = redraft("write", "Tea.", env=env)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 3 and message in line


def test_a_killed_download_leaves_no_model_and_two_processes_fetch_once(hub):
    hub.models["an/other"] = {"only.gguf": WEIGHTS}
    hub.flowing.clear()
    arguments = ("doctor", "--model=local:an/other")
    with started(*arguments) as killed:
        wait_until(lambda: hub.downloads)
        killed.kill()
    assert hub.cached() == []
    with started(*arguments) as first:
        wait_until(lambda: len(hub.downloads) == 2)
        with started(*arguments) as second:
            assert "Waiting for another process" in second.stderr.readline()
            hub.flowing.set()
            second.communicate()
        first.communicate()
    assert (len(hub.downloads), hub.cached()[0].read_bytes()) == (2, WEIGHTS)


def test_a_full_disk_leaves_no_half_model(hub):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    hub.models["an/other"] = {"only.gguf": WEIGHTS}
    done = redraft("write", "Tea.", "--model=local:an/other", preexec_fn=little_room)
    assert (done.returncode, hub.cached()) == (2, [])
    assert "Free some space" in done.stderr
