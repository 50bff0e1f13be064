"""Get a model's GGUF file: from the cache if it is there, else from the hub, once."""

import errno
import io
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from redraft.errors import InputError, ModelError, RedraftError, StorageError

OnProgress = Callable[[str, int, int | None], None]

_PROBE_SECONDS = 5
_LONGEST_WAIT_SECONDS = 3 * 3600  # for another process's download, on a slow line
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class HubModel:
    repository: str
    quant: str = ""

    @classmethod
    def parse(cls, name: str) -> "HubModel":
        match = re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)(?::(\w+))?", name)
        if not match:
            raise InputError(
                f"local:{name} is neither a GGUF file nor a hub repository. Write local:FILE.gguf, "
                "local:OWNER/REPOSITORY or local:OWNER/REPOSITORY:QUANT."
            )
        return cls(match[1], (match[2] or "").upper())

    def __str__(self) -> str:
        return f"{self.repository}:{self.quant}" if self.quant else self.repository

    @property
    def path(self) -> Path:
        """Where the finished file is. It appears whole or not at all."""
        cache = Path(os.environ.get("REDRAFT_CACHE") or user_cache_path("redraft"))
        return cache / "models" / f"{re.sub('[/:]', '--', str(self))}.gguf"

    def is_available(self) -> bool:
        if self.path.exists():
            return True
        try:
            with _explained(self):
                self._files(_PROBE_SECONDS)
        except RedraftError:
            return False
        return True

    def fetch(self, on_progress: OnProgress) -> Path:
        if not self.path.exists():
            with _explained(self), self._alone(on_progress):
                if not self.path.exists():  # another process may have made it while we waited
                    self._make(on_progress)
        return self.path

    @contextmanager
    def _alone(self, on_progress: OnProgress) -> Iterator[None]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            waiting = f"Waiting for another process to fetch {self}"
            on_progress(waiting, 0, None)
            lock.acquire(timeout=_LONGEST_WAIT_SECONDS)
            on_progress(waiting, 1, 1)
        try:
            yield
        finally:
            lock.release()

    def _make(self, on_progress: OnProgress) -> None:
        files = self._files(timeout=30)
        partial = self.path.with_suffix(".partial")
        try:
            if any(name.endswith(".gguf") for name in files):
                # Downloaded beside its final place, so that it is stored once and can resume.
                folder = self.path.with_suffix(".download")
                self._download(self._gguf_among(files), on_progress, folder).replace(self.path)
            else:
                self._convert(files, partial, on_progress)
                with partial.open("r+b") as written:
                    os.fsync(written.fileno())
                partial.replace(self.path)
        finally:
            partial.unlink(missing_ok=True)

    def _convert(self, files: list[str], target: Path, on_progress: OnProgress) -> None:
        from redraft.models.embedded.convert import QUANTS, convert, ensure_convertible

        weights = [name for name in files if re.fullmatch(r"model[\w-]*\.safetensors", name)]
        config = self._download("config.json", on_progress) if weights else None
        ensure_convertible(json.loads(config.read_bytes()) if config else {}, self.repository)
        if self.quant and self.quant not in QUANTS:
            raise InputError(f"Cannot convert to {self.quant}. Choose from {', '.join(QUANTS)}.")
        paths = [self._download(name, on_progress) for name in (*_TOKENIZER_FILES, *weights)]
        label = f"Converting {self.repository}, once"
        convert(paths[0].parent, target, self.quant, lambda *done: on_progress(label, *done))

    def _gguf_among(self, files: list[str]) -> str:
        ggufs = [name for name in files if name.endswith(".gguf") and "mmproj" not in name]
        if len(ggufs) == 1 and not self.quant:
            return ggufs[0]
        ending = rf"[-._]{self.quant or 'Q4_K_M'}\.gguf$"
        for name in ggufs:
            if re.search(ending, name, re.IGNORECASE):
                return name
        raise InputError(
            f"{self.repository} has no single file for {self.quant or 'Q4_K_M'}. "
            f"Add the quant of one of these, as in {self.repository}:Q8_0: {', '.join(ggufs)}."
        )

    def _files(self, timeout: float) -> list[str]:
        from huggingface_hub import model_info

        info = model_info(self.repository, timeout=timeout)
        return [sibling.rfilename for sibling in info.siblings or ()]

    def _download(self, name: str, on_progress: OnProgress, folder: Path | None = None) -> Path:
        from huggingface_hub import hf_hub_download

        bar = _progress_bar(f"Downloading {name}", on_progress)
        return Path(hf_hub_download(self.repository, name, local_dir=folder, tqdm_class=bar))


def _progress_bar(label: str, on_progress: OnProgress) -> Any:
    """The hub reports progress only to a tqdm class; this one passes it on and draws nothing."""
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def display(self, *_: Any, **__: Any) -> None:
            on_progress(label, int(self.n), int(self.total or 0) or None)

    return Relay


@contextmanager
def _explained(model: HubModel) -> Iterator[None]:
    """Turn the hub's and the disk's failures into errors that say what to do."""
    from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError

    other = "or name another model with --model"
    try:
        yield
    except RedraftError:
        raise
    except Timeout as error:
        raise ModelError(f"Another process is still fetching {model}. Try again later.") from error
    except HfHubHTTPError as error:
        status = error.response.status_code
        if isinstance(error, RepositoryNotFoundError) and status != 403:
            raise InputError(
                f"The hub has no public model {model.repository}. Check the spelling, "
                "or set HF_TOKEN if it is private."
            ) from error
        raise ModelError(
            f"The hub refused to serve {model} (HTTP {status}). "
            f"Set HF_TOKEN or HF_ENDPOINT if it needs them, {other}."
        ) from error
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        if _is_disk_fault(error):
            raise StorageError(
                f"Cannot store {model}: {getattr(error, 'strerror', None) or 'the disk is full'}. "
                "Free some space, or point REDRAFT_CACHE and HF_HOME at a folder with room."
            ) from error
        raise ModelError(
            f"{model} is not cached and could not be fetched ({type(error).__name__}). "
            f"Connect to the internet once, {other}."
        ) from error


def _is_disk_fault(error: Exception) -> bool:
    refusals = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR}
    # NumPy reports a short write as a bare OSError, with no number.
    return isinstance(error, OSError) and (error.errno in refusals or "requested and" in str(error))
