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

QWEN = "Qwen/Qwen3-4B-GGUF"
SMOL3, SMOL = "HuggingFaceTB/SmolLM3-3B", "HuggingFaceTB/SmolLM2-1.7B-Instruct"
WEIGHTS = b"GGUF" + bytes(400_000)  # enough to be fetched, and no model
QUERY = np.arange(8 * 32, dtype=np.float32).reshape(8, 32)


def checkpoint(model_type="llama", vocab_size=49152):
    entry = {"dtype": "F32", "shape": QUERY.shape, "data_offsets": [0, QUERY.nbytes]}
    header = json.dumps({"model.layers.0.self_attn.q_proj.weight": entry}).encode().ljust(256)
    sizes = ("num_hidden_layers", "max_position_embeddings", "intermediate_size")
    config = dict.fromkeys((*sizes, "num_key_value_heads", "bos_token_id", "eos_token_id"), 1)
    config |= {"model_type": model_type, "vocab_size": vocab_size, "hidden_size": 8}
    config |= {"num_attention_heads": 2, "rms_norm_eps": 1e-5, "rope_theta": 1e5}
    added = [{"id": 2, "content": "<|im_end|>", "special": True}]
    tokenizer = {"added_tokens": added, "model": {"vocab": {"a": 0, "aa": 1}, "merges": ["a a"]}}
    return {
        "model.safetensors": len(header).to_bytes(8, "little") + header + QUERY.tobytes(),
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b"{}",
        "chat_template.jinja": b"{{ messages }}",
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
        size = self.server.claimed_size or len(body)
        start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str((size if file else len(body)) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.send_header("ETag", f'"{size:040x}"')
        self.send_header("X-Repo-Commit", "a" * 40)
        self.end_headers()
        if self.command == "GET" and file:
            self.server.downloads.append(f"{file[2]} from {start}" if start else file[2])
            self.wfile.write(body[start:-1])
            self.server.flowing.wait(120)
            self.wfile.write(body[-1:])
        elif self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        """Tests are quiet."""


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.models, server.downloads, server.flowing = {}, [], threading.Event()
        server.flowing.set()
        server.claimed_size = None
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


def test_smollm3_is_announced_and_converted_and_only_the_model_stays(hub, tmp_path):
    hub.models = {SMOL3: checkpoint("smollm3", 128256), SMOL: checkpoint()}
    told = redraft("write", "写一句关于茶的话。").stderr
    assert re.search(rf"Downloading {SMOL3} \([\d.]+ MB; about [\d.]+ MB is kept\)", told)
    assert f"local:{SMOL3}" in told and "Chinese" not in told
    (model,) = hub.cached()
    files = {path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".lock"}
    assert files == {model}
    said = {name: field.contents() for name, field in gguf.GGUFReader(model).fields.items()}
    assert (said["general.architecture"], said["tokenizer.ggml.pre"]) == ("smollm3", "smaug-bpe")
    assert said["tokenizer.ggml.tokens"] == ["a", "aa", "<|im_end|>"]
    assert said["tokenizer.chat_template"] == "{{ messages }}"
    assert said["tokenizer.ggml.add_bos_token"] is False


def test_local_keeps_to_a_cached_model_and_names_the_better_ones(hub):
    hub.models[SMOL] = checkpoint()
    redraft("doctor")
    hub.models[SMOL3], hub.downloads = checkpoint("smollm3", 128256), []
    told = redraft("write", "Tea.").stderr
    assert f"on local:{SMOL}" in told and f"--model local:{SMOL3}" in told
    assert hub.downloads == []


def test_a_checkpoint_in_the_users_own_hub_cache_is_used_and_left_there(hub, tmp_path):
    hub.models[SMOL] = files = checkpoint()
    theirs = tmp_path / "hub/hub" / f"models--{SMOL.replace('/', '--')}"
    for name, content in (
        ("refs/main", b"a" * 40),
        *((f"snapshots/{'a' * 40}/{n}", c) for n, c in files.items()),
    ):
        (theirs / name).parent.mkdir(parents=True, exist_ok=True)
        (theirs / name).write_bytes(content)
    redraft("doctor")
    assert (len(hub.cached()), hub.downloads) == (1, [])
    assert len(list(theirs.glob("snapshots/*/*"))) == len(files)


@pytest.mark.parametrize(
    ("repository", "model"),
    [
        ("an/other", "Other-Q4_K_M.gguf"),
        ("an/other-MTP", "Other-MTP-Q4_K_M.gguf"),
        ("an/one", "a.gguf"),
    ],
)
def test_files_that_accompany_a_model_are_not_taken_for_it(hub, repository, model):
    heads = [f"{kind}-O-Q4_K_M.gguf" for kind in ("mtp", "eagle3", "dflash", "dspark", "mmproj")]
    hub.models[repository] = dict.fromkeys([*heads, "O.imatrix.gguf", model], WEIGHTS)
    redraft("doctor", f"--model=local:{repository}")
    assert hub.downloads == [model]


def test_a_model_that_the_disk_has_no_room_for_is_not_begun(hub):
    hub.models["an/other"], hub.claimed_size = {"only.gguf": WEIGHTS}, 10**15
    done = redraft("write", "Tea.", "--model=local:an/other")
    assert (done.returncode, hub.downloads) == (2, [])
    assert "needs 1000000.0 GB" in done.stderr and "REDRAFT_CACHE" in done.stderr


def test_the_last_resort_is_converted_and_says_that_it_writes_no_chinese(hub):
    hub.models[SMOL] = checkpoint()
    told = redraft("write", "写一句关于茶的话。").stderr
    assert told.index(f"local:{SMOL}") < told.index("不会写中文") < told.index("作者")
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


def test_a_killed_download_is_resumed_and_two_processes_fetch_once(hub, tmp_path):
    weights = WEIGHTS + bytes(range(256)) * 50_000  # more than the client holds before it writes
    hub.models["an/other"] = {"only.gguf": weights}
    hub.flowing.clear()
    arguments = ("doctor", "--model=local:an/other")
    with started(*arguments) as killed:
        wait_until(lambda: any(p.stat().st_size for p in tmp_path.rglob("*-only.gguf")))
        killed.kill()
    assert hub.cached() == []
    with started(*arguments) as first:
        wait_until(lambda: len(hub.downloads) == 2)
        with started(*arguments) as second:
            assert "Waiting for another process" in second.stderr.readline()
            hub.flowing.set()
            second.communicate()
        first.communicate()
    assert (len(hub.downloads), hub.cached()[0].read_bytes()) == (2, weights)
    assert hub.downloads[1].startswith("only.gguf from ")


def test_a_full_disk_leaves_no_half_model(hub):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    hub.models["an/other"] = {"only.gguf": WEIGHTS}
    done = redraft("write", "Tea.", "--model=local:an/other", preexec_fn=little_room)
    assert (done.returncode, hub.cached()) == (2, [])
    assert "Free some space" in done.stderr
