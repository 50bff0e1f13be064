"""The embedded model: llama.cpp in this process, with no key and no server to run."""

from pathlib import Path

from redraft.errors import InputError
from redraft.extras import is_installed
from redraft.messages import Message
from redraft.models.embedded.engine import engine_for
from redraft.models.embedded.model import EmbeddedModel
from redraft.models.embedded.store import HubModel, OnProgress

# The best first. The last is also what is reported as missing when none can be had.
_DEFAULTS = (
    HubModel("Qwen/Qwen3-4B-GGUF", "Q4_K_M"),
    HubModel("HuggingFaceTB/SmolLM3-3B"),
    HubModel("HuggingFaceTB/SmolLM2-1.7B-Instruct"),
)


def open_embedded(name: str, on_progress: OnProgress | None = None) -> EmbeddedModel:
    """The model after `local:`, fetched if need be. Its weights are loaded by the first call."""
    if not is_installed("embedded"):
        raise InputError(Message("embedded.not_installed"))
    if name.lower().endswith(".gguf"):
        path = _gguf_file(name)
        return EmbeddedModel(f"local:{path}", engine_for(path))
    chosen, notice = (HubModel.parse(name), "") if name else _default()
    return EmbeddedModel(f"local:{chosen}", engine_for(chosen.fetch(on_progress)), notice)


def _default() -> tuple[HubModel, str]:
    """One that is cached needs no network, and nobody's upgrade starts a download unasked."""
    for rank, model in enumerate(_DEFAULTS):
        if model.path.exists():
            better = [f"--model local:{other}" for other in _DEFAULTS[:rank]]
            return model, Message("embedded.stronger", flags=better) if better else ""
    return next(filter(HubModel.is_served, _DEFAULTS[:-1]), _DEFAULTS[-1]), ""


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
