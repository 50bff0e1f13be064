"""Get a model's GGUF file: from the cache if it is there, else from the hub, once."""

import json
import logging
import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from redraft.errors import InputError, ModelError, RedraftError
from redraft.messages import Message
from redraft.models.embedded import hub
from redraft.models.embedded.hub import HubFile

OnProgress = Callable[[str, int, int | None], None]  # label, done, total

_LONGEST_WAIT_SECONDS = 3 * 3600  # for another process's download, on a slow line
_CHECKPOINT_FILE = re.compile(
    r"model[\w-]*\.safetensors|(config|tokenizer|tokenizer_config)\.json|chat_template\.jinja"
)
# GGUF files that are no model: vision projectors, quantizing statistics and draft heads.
_COMPANION = re.compile(r"(?<![a-z])(mmproj|imatrix|mtp|eagle3|dflash|dspark)(?![a-z])", re.I)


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

    def is_served(self) -> bool:
        try:
            with hub.explained(self.repository):
                self._files()
        except RedraftError:
            return False
        return True

    def fetch(self, on_progress: OnProgress | None = None) -> Path:
        on_progress = on_progress or _logged()
        if not self.path.exists():
            with hub.explained(self.repository), self._alone(on_progress):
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
            try:
                lock.acquire(timeout=_LONGEST_WAIT_SECONDS)
            except Timeout:
                raise ModelError(f"Another process is still fetching {self}. Try later.") from None
            on_progress(waiting, 1, 1)
        try:
            yield
        finally:
            lock.release()

    def _make(self, on_progress: OnProgress) -> None:
        # Beside the final place, so that the model gets there by a rename.
        folder = self.path.with_suffix(".download")
        files = self._files()
        if "config.json" in files:
            made = self._converted(files, folder, on_progress)
        else:
            (made,) = self._download(files, folder, 0, on_progress).values()
            if made.parent != folder:
                folder.mkdir(exist_ok=True)
                made = Path(shutil.copy(made, folder))
        made.replace(self.path)
        shutil.rmtree(folder)

    def _converted(self, files: dict[str, HubFile], folder: Path, on_progress: OnProgress) -> Path:
        from redraft.models.embedded.convert import convert, converted_size

        config = json.loads(files["config.json"].download(folder).read_bytes())
        size = converted_size(config, self.repository, self.quant, _size_of(files))
        paths = self._download(files, folder, size, on_progress)
        folder.mkdir(exist_ok=True)
        target, label = folder / "converted.gguf", f"Converting {self.repository}, once"
        try:
            convert(paths, target, self.quant, lambda *done: on_progress(label, *done))
            with target.open("r+b") as written:
                os.fsync(written.fileno())
        except BaseException:
            target.unlink(missing_ok=True)
            raise
        return target

    def _download(
        self, files: dict[str, HubFile], folder: Path, converted: int, on_progress: OnProgress
    ) -> dict[str, Path]:
        """`converted` is the size of the file that will be made from these, if one will."""
        needed = sum(file.missing(folder) for file in files.values()) + converted
        if needed > (free := shutil.disk_usage(folder.parent).free):
            sizes = {"needed": _in_words(needed), "free": _in_words(free)}
            cause = Message("embedded.needs", folder=str(folder.parent), **sizes)
            raise hub.no_room(self.repository, cause)
        total, done, paths = _size_of(files), 0, {}
        kept = f"; about {_in_words(converted)} is kept" if converted else ""
        label = f"Downloading {self.repository} ({_in_words(total)}{kept}), once"

        def advance(of_this_file: int) -> None:
            on_progress(label, done + of_this_file, total)

        advance(0)
        for name, file in files.items():
            paths[name] = file.download(folder, advance)
            done += file.size
        advance(0)
        return paths

    def _files(self) -> dict[str, HubFile]:
        """The one GGUF file, or else the files of a checkpoint to convert."""
        names = hub.file_names(self.repository)
        if models := self._models_among(names):
            wanted = [self._quant_among(models)]
        else:
            wanted = list(filter(_CHECKPOINT_FILE.fullmatch, names))
            if "config.json" not in wanted or not any(n.endswith(".safetensors") for n in wanted):
                raise InputError(
                    f"{self.repository} has no model in GGUF or safetensors. "
                    "Name a GGUF repository, such as local:Qwen/Qwen3-4B-GGUF:Q4_K_M."
                )
        return {name: HubFile.find(self.repository, name) for name in wanted}

    def _models_among(self, names: list[str]) -> list[str]:
        """A word such as "MTP" may also be part of the model's own name, which its files repeat."""
        own = {word.lower() for word in _COMPANION.findall(self.repository)}
        return [
            name
            for name in names
            if name.endswith(".gguf")
            and not _COMPANION.match(Path(name).name)
            and own.issuperset(word.lower() for word in _COMPANION.findall(name))
        ]

    def _quant_among(self, models: list[str]) -> str:
        if len(models) == 1 and not self.quant:
            return models[0]
        ending = re.compile(rf"[-._]{self.quant or 'Q4_K_M'}\.gguf$", re.IGNORECASE)
        if fitting := list(filter(ending.search, models)):
            return min(fitting, key=len)
        raise InputError(
            f"{self.repository} has no single file for {self.quant or 'Q4_K_M'}. "
            f"Add the quant of one of these, as in {self.repository}:Q8_0: {', '.join(models)}."
        )


def _size_of(files: dict[str, HubFile]) -> int:
    return sum(file.size for file in files.values())


def _in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def _logged() -> OnProgress:
    """A program that follows no download is still told of each step, once."""
    said: set[str] = set()

    def log(label: str, _done: int, _total: int | None) -> None:
        if label not in said:
            said.add(label)
            logging.getLogger("redraft").warning(label)

    return log
