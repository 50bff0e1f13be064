"""Turn a SmolLM2 checkpoint in safetensors into the GGUF file that llama.cpp loads."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np

from redraft.errors import InputError

QUANTS = ("Q4_0", "Q8_0", "F16")

_DTYPES: dict[str, Any] = {"BF16": ml_dtypes.bfloat16, "F16": np.float16, "F32": np.float32}
_SMOLLM_VOCABULARY = 49152
# Below this width, four bits a weight cost more in sense than they save in time.
_NARROWEST_FOR_FOUR_BITS = 2048


def ensure_convertible(config: dict[str, Any], repository: str) -> None:
    # Another family needs its own pre-tokenizer; with the wrong one it would load and babble.
    if (config.get("model_type"), config.get("vocab_size")) != ("llama", _SMOLLM_VOCABULARY):
        raise InputError(
            f"{repository} has no GGUF file, and Redraft converts only SmolLM2 models. "
            "Name a GGUF repository, such as local:Qwen/Qwen3-4B-GGUF:Q4_K_M."
        )


def convert(folder: Path, target: Path, quant: str, advance: Callable[[int, int], None]) -> None:
    """Write the checkpoint in `folder` to `target`. An empty `quant` is chosen by size."""
    config = json.loads((folder / "config.json").read_bytes())
    quant = quant or ("Q4_0" if config["hidden_size"] >= _NARROWEST_FOR_FOUR_BITS else "Q8_0")
    writer = gguf.GGUFWriter(target, "llama")
    try:
        _add_architecture(writer, config)
        _add_tokenizer(writer, folder, config)
        _add_weights(writer, folder, config, gguf.GGMLQuantizationType[quant], advance)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _add_architecture(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if template := settings.get("chat_template"):
        writer.add_chat_template(template)


def _add_weights(
    writer: gguf.GGUFWriter,
    folder: Path,
    config: dict[str, Any],
    quant: gguf.GGMLQuantizationType,
    advance: Callable[[int, int], None],
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    tensors = dict(_read_tensors(folder))
    done, total = 0, sum(stored.nbytes for stored in tensors.values())
    for name, stored in tensors.items():
        weights = np.asarray(stored, dtype=np.float32)
        if name.endswith("q_proj.weight"):
            weights = _interleaved(weights, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            weights = _interleaved(weights, config["num_key_value_heads"])
        kind = _storage_for(name, weights.ndim, quant)
        gguf_name = names.get_name(name, try_suffixes=(".weight",)) or name
        writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)
        done += stored.nbytes
        advance(done, total)


def _storage_for(
    name: str, dimensions: int, quant: gguf.GGMLQuantizationType
) -> gguf.GGMLQuantizationType:
    if dimensions == 1:
        return gguf.GGMLQuantizationType.F32
    # The embedding is also the output layer, where rounding shows most.
    if "embed_tokens" in name and quant == gguf.GGMLQuantizationType.Q4_0:
        return gguf.GGMLQuantizationType.Q8_0
    return quant


def _interleaved(weights: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates each head's two halves; llama.cpp rotates neighbouring pairs."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, -1, columns).swapaxes(1, 2).reshape(rows, columns)


def _read_tensors(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Map each tensor from disk, so that only the one being converted is in memory at full size."""
    for path in sorted(folder.glob("model*.safetensors")):
        data = np.memmap(path, dtype=np.uint8, mode="r")
        body = 8 + int.from_bytes(data[:8].tobytes(), "little")
        for name, entry in json.loads(data[8:body].tobytes()).items():
            if name != "__metadata__":
                start, end = entry["data_offsets"]
                flat = data[body + start : body + end].view(_DTYPES[entry["dtype"]])
                yield name, flat.reshape(entry["shape"])
