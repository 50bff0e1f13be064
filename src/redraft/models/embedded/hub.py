"""The Hugging Face hub: which files a repository has, and a download that can be resumed."""

import errno
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from redraft.errors import InputError, ModelError, RedraftError, StorageError
from redraft.messages import Message

_ANSWER_SECONDS = 10


@dataclass(frozen=True)
class HubFile:
    repository: str
    name: str
    size: int
    version: str  # its ETag, so that parts of two versions are never joined

    @classmethod
    def find(cls, repository: str, name: str) -> "HubFile":
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        found = get_hf_file_metadata(hf_hub_url(repository, name), timeout=_ANSWER_SECONDS)
        return cls(
            repository, name, found.size or 0, "".join(filter(str.isalnum, found.etag or ""))
        )

    def place(self, folder: Path) -> Path:
        """The user's own copy in the hub client's cache, if there is one, else ours in `folder`."""
        from huggingface_hub import try_to_load_from_cache

        theirs = try_to_load_from_cache(self.repository, self.name)
        if isinstance(theirs, str) and Path(theirs).stat().st_size == self.size:
            return Path(theirs)
        return folder / f"{self.version}-{Path(self.name).name}"

    def missing(self, folder: Path) -> int:
        path = self.place(folder)
        return self.size - (path.stat().st_size if path.exists() else 0)

    def download(self, folder: Path, advance: Callable[[int], None] = lambda _: None) -> Path:
        """Fetch what is missing. `hf_hub_download` would throw an interrupted download away."""
        from huggingface_hub import hf_hub_url
        from huggingface_hub.file_download import http_get
        from huggingface_hub.utils._headers import build_hf_headers

        path = self.place(folder)
        if self.missing(folder) or not path.exists():
            folder.mkdir(exist_ok=True)
            with path.open("ab") as file:
                http_get(
                    hf_hub_url(self.repository, self.name),
                    file,
                    resume_size=file.tell(),
                    headers=build_hf_headers(),
                    expected_size=self.size,
                    tqdm_class=_progress_bar(advance),
                )
                file.flush()
                os.fsync(file.fileno())
        return path


def file_names(repository: str) -> list[str]:
    from huggingface_hub import model_info

    info = model_info(repository, timeout=_ANSWER_SECONDS)
    return [sibling.rfilename for sibling in info.siblings or ()]


def _progress_bar(advance: Callable[[int], None]) -> Any:
    """The hub reports progress only to a tqdm class; this one passes it on and draws nothing."""
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            options.update(file=io.StringIO(), disable=False)
            super().__init__(*args, **options)

        def display(self, *_: Any, **__: Any) -> None:
            advance(int(self.n))

    return Relay


@contextmanager
def explained(repository: str) -> Iterator[None]:
    """Turn the hub's and the disk's failures into errors that say what to do."""
    from huggingface_hub.errors import HfHubHTTPError, RepositoryNotFoundError

    try:
        yield
    except RedraftError:
        raise
    except HfHubHTTPError as error:
        status = error.response.status_code
        if isinstance(error, RepositoryNotFoundError) and status != 403:
            raise InputError(Message("embedded.no_such_model", model=repository)) from error
        raise ModelError(Message("embedded.refused", model=repository, status=status)) from error
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        if _is_disk_fault(error):
            cause = getattr(error, "strerror", None) or Message("embedded.disk_full")
            raise no_room(repository, cause) from error
        cause = type(error).__name__
        raise ModelError(Message("embedded.unreachable", model=repository, cause=cause)) from error


def no_room(repository: str, cause: str) -> StorageError:
    return StorageError(Message("embedded.no_room", model=repository, cause=cause))


def _is_disk_fault(error: Exception) -> bool:
    refusals = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR}
    # NumPy reports a short write as a bare OSError, with no number.
    return isinstance(error, OSError) and (error.errno in refusals or "requested and" in str(error))
