"""The examples in the docs run, on a stand-in model."""

import re
import shlex
from pathlib import Path

import docx
import pytest
from support.command import redraft as command
from support.fake_server import answers, questions, score

import redraft
from redraft.files.config import read_config
from redraft.files.recipes import load_recipe
from redraft.loop.diagram import mermaid
from redraft.recipes import VERIFIED

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILES = {
    "post.md": "Tea is old.",
    "brief.md": "Describe tea.",
    "notes.md": "Tea is old.",
    "briefs.csv": "brief\nDescribe tea.",
    "products.csv": "product\ntea",
}


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        )
    ]


@pytest.fixture
def stand_in(fake_server, monkeypatch, tmp_path):
    def reply(prompt):
        return questions() | answers("yes", "yes") | score(9) if "JSON" in prompt else "Tea is old."

    monkeypatch.setenv("REDRAFT_MODEL", "openai:writer")
    monkeypatch.setenv("OPENAI_BASE_URL", fake_server(writer=reply).url)
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    report = docx.Document()
    report.add_paragraph("Tea is old.")
    report.save("report.docx")
    redraft.write("Describe tea.", run_id="RUN")


@pytest.mark.parametrize("code", examples("python"))
def test_python(code, stand_in):
    exec(code, {"__name__": "example"})


@pytest.mark.parametrize("code", examples("sh"))
def test_commands(code, stand_in):
    lines = re.findall(r"^(?:redraft|python3 run.py) (?!test)(.*)", code, re.MULTILINE)
    assert lines
    for line in lines:
        own_model = re.sub(r" --(fallback-model|model|base-url) \S+", "", line)
        own_model = re.sub(r"(--(?:critic|judge)-model) \S+", r"\1 openai:writer", own_model)
        done = command(*shlex.split(own_model, comments=True))
        assert done.returncode in (0, 1), (line, done.stderr)


@pytest.mark.parametrize("code", examples("toml"))
def test_toml(code, own_home):
    (own_home / "config.toml").write_text(code, encoding="utf-8")
    if code.startswith("# config.toml"):
        assert read_config()
    else:
        assert load_recipe(own_home / "config.toml").checks


@pytest.mark.parametrize("code", examples("mermaid"))
def test_the_diagram_is_the_real_routing(code):
    assert code.strip() == mermaid(VERIFIED)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file if file else page).read_bytes().decode(errors="replace")
        headings = re.findall(r"^#+ (.*)", target, re.MULTILINE)
        assert anchor in (
            "",
            *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
        )
