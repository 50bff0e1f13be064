"""How llama.cpp is set up. `benchmarks/embedded_speed.py` measures it against the defaults.

Layers go to a GPU without being asked, where the installed wheel has one.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from redraft.errors import InputError

WINDOW = 8192
# Calls at once. A CPU multiplies four rows in one pass over the weights; more slots gain nothing.
SLOTS = 4
# A call can be cancelled only between batches of its prompt.
_BATCH_TOKENS = 128
_PROMPT_CACHE_MIB = 1024
# When the last tokens have been seen before, what followed them is tried in one batch. A shorter
# match would also fire, and miss, in fresh prose.
_MATCH_TOKENS, _GUESS_TOKENS = 5, 11
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def tune(params: Any) -> None:
    import xllamacpp

    params.n_batch = params.n_ubatch = _BATCH_TOKENS
    params.n_parallel, params.kv_unified = SLOTS, True
    params.cache_ram_mib = _PROMPT_CACHE_MIB
    kinds = xllamacpp.common_speculative_type
    params.speculative.types = [kinds.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE]
    params.speculative.ngram_simple.size_n = _MATCH_TOKENS
    params.speculative.ngram_simple.size_m = _GUESS_TOKENS
    # On a CPU, flash attention reads a long prompt faster, but writes much more slowly.
    if all(device["name"] == "CPU" for device in xllamacpp.get_device_info()):
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    if count := threads():
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = count


def wait_gently() -> None:
    """Call before llama.cpp is imported, which is when OpenMP reads its settings.

    A thread that spins for long holds the core that the thread it waits for needs.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def threads() -> int | None:
    """None leaves it to llama.cpp, which takes every physical core, even those it may not use."""
    if wanted := os.environ.get("REDRAFT_THREADS", "").strip():
        if not (wanted.isdecimal() and 0 < int(wanted) <= 512):
            raise InputError(f"REDRAFT_THREADS cannot be {wanted!r}. Give a number of threads.")
        return int(wanted)
    allowed = present = os.cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        allowed = len(os.sched_getaffinity(0))
    with suppress(OSError, ValueError):  # no container, or no quota
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        allowed = min(allowed, max(1, quota // period))
    return allowed if allowed < present else None
