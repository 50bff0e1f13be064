"""The package works away from the checkout: its prompts and templates travel with it."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAM = """
import pathlib, redraft
from redraft.files.export import export
assert pathlib.Path.cwd() in pathlib.Path(redraft.__file__).parents, redraft.__file__
for brief in ("Write at most 5 words.", "写一句话，不超过5个字。"):
    result = redraft.write(brief, model=redraft.ScriptedModel(["Tea."]), critic_model="none")
    assert result.passed and b"Tea." in export(result, "html")
"""


def pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", *arguments, "--quiet", "--no-deps"], check=True)


def wheel(folder):
    pip("wheel", ROOT, "--wheel-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-C", folder]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "All", "--no-gpg-sign"]):
        subprocess.run([*git, *arguments], check=True)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_writes_and_exports(source, tmp_path):
    site = tmp_path / "site"
    pip("install", source(tmp_path / "source"), "--target", site)
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=site, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert (site / "bin" / "redraft").exists() or sys.platform == "win32"
