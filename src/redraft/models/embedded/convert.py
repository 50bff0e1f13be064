"""Turn a SmolLM2 or SmolLM3 checkpoint in safetensors into the GGUF file that llama.cpp loads."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gguf
import ml_dtypes
import numpy as np
from gguf.utility import SafetensorsLocal

from redraft.errors import InputError

_Files = dict[str, Path]  # a checkpoint, by the names that its files have on the hub


class _Family(NamedTuple):
    architecture: str
    pre_tokenizer: str


# By the config's model type and vocabulary size. With another family's pre-tokenizer, a model
# would load and babble.
_FAMILIES = {
    ("llama", 49152): _Family("llama", "smollm"),
    ("smollm3", 128256): _Family("smollm3", "smaug-bpe"),
}
_BITS_PER_WEIGHT = {"Q4_0": 5, "Q8_0": 8.5, "F16": 16}  # Q4_0 keeps its embedding at eight bits
_DTYPES: dict[str, Any] = {"BF16": ml_dtypes.bfloat16, "F16": np.float16, "F32": np.float32}
# Below this width, four bits a weight cost more in sense than they save in time.
_NARROWEST_FOR_FOUR_BITS = 2048


def converted_size(config: dict[str, Any], repository: str, quant: str, size: int) -> int:
    """About how many bytes a checkpoint of this size becomes. Refuses what cannot be converted."""
    if _family(config) is None:
        raise InputError(
            f"{repository} has no GGUF file, and Redraft converts only SmolLM2 and SmolLM3 models. "
            "Name a GGUF repository, such as local:Qwen/Qwen3-4B-GGUF:Q4_K_M."
        )
    if quant and quant not in _BITS_PER_WEIGHT:
        raise InputError(f"Cannot convert to {quant}. Choose from {', '.join(_BITS_PER_WEIGHT)}.")
    return int(size * _BITS_PER_WEIGHT[quant or _usual_quant(config)] / 16)


def convert(files: _Files, target: Path, quant: str, advance: Callable[[int, int], None]) -> None:
    """Write the checkpoint to `target`. An empty `quant` is chosen by size."""
    config = json.loads(files["config.json"].read_bytes())
    family = _family(config)
    assert family, "converted_size has refused any other"
    storage = gguf.GGMLQuantizationType[quant or _usual_quant(config)]
    writer = gguf.GGUFWriter(target, family.architecture)
    try:
        _add_architecture(writer, config)
        _add_tokenizer(writer, files, config, family)
        _add_weights(writer, files, config, storage, advance)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _family(config: dict[str, Any]) -> _Family | None:
    return _FAMILIES.get((config.get("model_type", ""), config.get("vocab_size", 0)))


def _usual_quant(config: dict[str, Any]) -> str:
    return "Q4_0" if config["hidden_size"] >= _NARROWEST_FOR_FOUR_BITS else "Q8_0"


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


def _add_tokenizer(
    writer: gguf.GGUFWriter, files: _Files, config: dict[str, Any], family: _Family
) -> None:
    tokenizer = json.loads(files["tokenizer.json"].read_bytes())
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(vocabulary, key=vocabulary.get)
    kinds = {
        token["content"]: gguf.TokenType["CONTROL" if token["special"] else "USER_DEFINED"]
        for token in added
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(family.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if template := _chat_template(files):
        writer.add_chat_template(template)


def _chat_template(files: _Files) -> str:
    if file := files.get("chat_template.jinja"):
        return file.read_text(encoding="utf-8")
    return str(json.loads(files["tokenizer_config.json"].read_bytes()).get("chat_template", ""))


def _add_weights(
    writer: gguf.GGUFWriter,
    files: _Files,
    config: dict[str, Any],
    quant: gguf.GGMLQuantizationType,
    advance: Callable[[int, int], None],
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    shards = [path for name, path in files.items() if name.endswith(".safetensors")]
    tensors = [pair for shard in shards for pair in SafetensorsLocal(shard).tensors.items()]
    done, total = 0, sum(tensor.data_range.size for _, tensor in tensors)
    for name, tensor in tensors:
        # Mapped from disk, so that only one tensor is in memory at full size.
        stored = tensor.mmap_bytes().view(_DTYPES[tensor.dtype]).reshape(tensor.shape)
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
