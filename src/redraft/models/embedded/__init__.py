"""The embedded model: llama.cpp in this process, with no key and no server to run."""

from pathlib import Path

from redraft.errors import InputError
from redraft.models.embedded.engine import engine_for
from redraft.models.embedded.model import EmbeddedModel
from redraft.models.embedded.store import HubModel, OnProgress

# In order of preference. The last is also what is reported as missing when none can be had.
_DEFAULTS = (
    HubModel("Qwen/Qwen3-4B-GGUF", "Q4_K_M"),
    HubModel("HuggingFaceTB/SmolLM2-1.7B-Instruct"),
)


def open_embedded(name: str, on_progress: OnProgress | None = None) -> EmbeddedModel:
    """The model after `local:`, fetched if need be. Its weights are loaded by the first call."""
    if name.lower().endswith(".gguf"):
        path = _gguf_file(name)
        return EmbeddedModel(f"local:{path}", engine_for(path))
    if name:
        chosen = HubModel.parse(name)
    else:
        chosen = next((model for model in _DEFAULTS[:-1] if model.is_available()), _DEFAULTS[-1])
    path = chosen.fetch(on_progress or (lambda *_: None))
    return EmbeddedModel(f"local:{chosen}", engine_for(path))


def _gguf_file(name: str) -> Path:
    path = Path(name).expanduser().absolute()
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InputError(
            f"Cannot read the model {name}: {error.strerror}. Check the path."
        ) from None
    if magic != b"GGUF":
        raise InputError(f"{name} is not a GGUF model. Download it again, or name another.")
    return path
