import errno
import os
import subprocess
import sys

import pytest

from redraft.errors import InputError, StorageError
from redraft.files.atomic import ensure_writable, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@posix_only
def test_permissions_and_links_survive(tmp_path):
    real, link = tmp_path / "real.md", tmp_path / "link.md"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real.name)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o640)
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_new_file_gets_the_usual_permissions(tmp_path):
    (tmp_path / "usual").touch()
    write_atomically(tmp_path / "new", b"")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    file = tmp_path / "a.md"
    file.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        write_atomically(file, b"new")
    assert list(tmp_path.iterdir()) == [file]
    assert file.read_text() == "old"


@posix_only
def test_redirected_standard_output_is_appended_to(tmp_path):
    log = tmp_path / "log"
    log.write_text("before ")
    script = (
        "import pathlib, redraft.files.atomic as atomic;"
        "atomic.write_atomically(pathlib.Path('/dev/stdout'), b'text')"
    )
    with log.open("a") as output:
        subprocess.run([sys.executable, "-c", script], stdout=output, check=True)
    assert log.read_text() == "before text"


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"text")
        assert reader.read() == b"text"
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "cause"), [(".", "is a folder"), ("no/a.md", "no folder"), ("x" * 300, "Cannot write")]
)
def test_a_hopeless_path_is_refused(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        ensure_writable(tmp_path / name)
    with pytest.raises(StorageError, match=cause):
        write_atomically(tmp_path / name, b"")


def test_a_read_only_file_is_refused(tmp_path, monkeypatch):
    file = tmp_path / "a.md"
    file.touch()
    monkeypatch.setattr(os, "access", lambda path, mode: path.is_dir())  # root may write anything
    with pytest.raises(InputError, match="read-only"):
        ensure_writable(file)
