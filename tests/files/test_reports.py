import re
from base64 import b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import docx
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from redraft.errors import InputError
from redraft.files.export import export, format_of
from redraft.loop.result import Draft, Requirement, Result, Spent
from redraft.requirements import Citation, Claim, Finding
from redraft.text.spans import Span

RESULT = Result(
    run_id="r1",
    text="# 标题\n\nA short note.",
    passed=False,
    stop_reason="max_revisions",
    best=2,
    brief="Write a note.",
    drafts=(
        Draft(text="# 标题\n\nA long note."),
        Draft(text="# 标题\n\nA long note on 47 things.", kept=False, reason="It invents 47."),
        Draft(text="# 标题\n\nA short note."),
    ),
    requirements=(
        Requirement(description="At most 9 words", by="check", met=True, evidence="5 words"),
        Requirement(description="Has a date", by="critic", met=False),
        Requirement(description="Is kind", by="critic", met=None),
    ),
    usage=Spent(calls=3, input_tokens=1200, output_tokens=None, cost=None, seconds=2),
)


def page(result):
    return BeautifulSoup(export(result, "html").decode(), "lxml")


def texts(nodes):
    return [node.get_text() for node in nodes]


def test_the_format_comes_from_the_suffix():
    assert [format_of(Path(name)) for name in ("a.MD", "a.htm", "a.docx")] == ["md", "html", "docx"]
    with pytest.raises(InputError, match="End its name"):
        format_of(Path("a.pdf"))
    with pytest.raises(InputError, match="Choose from"):
        export(RESULT, "pdf")


def test_json_is_the_result_itself():
    assert Result.model_validate_json(export(RESULT, "json")) == RESULT


def test_markdown_is_the_text_and_then_a_report():
    report = export(RESULT, "md").decode()
    assert report.startswith(f"{RESULT.text}\n\n---\n")
    for line in ("**Not passed.**", "**Met:** At most 9 words (5 words)", "Cost: unknown"):
        assert line in report


def test_an_open_code_block_does_not_swallow_the_report():
    report = export(RESULT.but(text="```\ncode"), "md").decode()
    assert "<h2>Report</h2>" in MarkdownIt().render(report)


def test_the_page_shows_verdict_evidence_and_unknowns():
    found = page(RESULT)
    assert texts(found.select("h1")) == ["Not passed", "标题"]
    assert texts(found.select(".requirements .badge")) == ["met", "failed", "unverified"]
    assert texts(found.select("dd")) == ["3", "0", "1,200", "unknown", "unknown", "2.0 s"]


def test_each_draft_is_compared_with_the_best_before_it():
    _, rejected, chosen = page(RESULT).select("details")
    assert "It invents 47." in rejected.get_text()
    assert texts(rejected.select(".badge, del, ins")) == ["rejected", " on 47 things"]
    assert texts(chosen.select(".badge, del, ins")) == ["kept", "chosen", "long", "short"]


def test_a_run_without_a_draft_still_has_a_page():
    failed = RESULT.but(text="", best=None, drafts=(), stop_reason="model_failed", error="No key.")
    assert texts(page(failed).select(".notice, article")) == ["No key."]


def test_all_text_stays_text():
    text = '"></title><script>x()</script> <img src=//a.test>'
    text += " ![i](https://a.test/i) [a](javascript:x) [b](//a.test)"
    finding = Finding(requirement=text, message=text, fix=text, quote=text)
    draft = Draft(text=text, findings=(finding,), origin=text, reason=text, repairs=(text,))
    requirement = Requirement(description=text, by="check", met=False, evidence=text, quote=text)
    fields = dict.fromkeys(["run_id", "text", "brief", "recipe", "summary", "error"], text)
    found = page(
        RESULT.but(**fields, drafts=(draft,) * 3, requirements=(requirement,), warnings=(text,))
    )
    assert not found.select("script, img, a, link, [src], [href], [style]")
    assert "<script>x()</script>" in found.article.get_text()


def test_the_policy_allows_only_the_pages_own_style():
    found = page(RESULT)
    digest = b64encode(sha256(found.style.string.encode()).digest()).decode()
    policy = found.select_one("meta[http-equiv]")["content"]
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")


def test_deep_nesting_drops_no_text():
    assert "needle" in page(RESULT.but(text="> " * 80 + "needle")).article.get_text()


@pytest.mark.parametrize("format", ["md", "html"])
def test_a_chinese_run_is_reported_wholly_in_chinese(format):
    drafts = (
        Draft(text="旧稿", origin="original", score=5, repairs=("去掉逗号", "改为小写")),
        Draft(text="差稿", origin="fresh draft", kept=False),
    )
    requirements = tuple(
        Requirement(description="不超过九字", by=by, met=met, evidence="两字", quote="九字")
        for by, met in [("check", True), ("critic", False), ("critic", None)]
    )
    own = {"run_id": "1", "text": "定稿", "brief": "写通知", "warnings": ("小心",), "best": 0}
    result = RESULT.but(**own, language="zh", drafts=drafts, requirements=requirements)
    report = export(result, format).decode()
    if format == "html":
        assert page(result).html["lang"] == "zh"
        report = page(result).title.get_text() + page(result).body.get_text()
    assert "未通过" in report
    assert set(re.findall("[A-Za-z]+", report)) <= {"Redraft"}


CITED = Citation(source="notes.pdf", quote="It is <b>brief</b>.", span=Span(0, 19), page=12)
SOURCED = RESULT.but(
    claims=(
        Claim(text="A short note.", span=Span(6, 19), verdict="supported", citations=(CITED,)),
    ),
    notes=(Finding(requirement="", message="Say what it is about.", quote="short"),),
    fields={"title": "标题", "tags": ["note"]},
)
SHOWN = ("notes.pdf, page 12: “It is <b>brief</b>.”", "Say what it is about.", "title", "tags")


def test_the_html_report_shows_citations_notes_and_fields():
    shown = page(SOURCED).get_text()
    assert [words for words in SHOWN if words not in shown] == []
    assert "notes.pdf 第 12 页" in page(SOURCED.but(language="zh")).get_text()


@pytest.mark.parametrize("has_original", [False, True])
def test_word_comments_carry_citations_notes_and_fields(has_original):
    original = docx.Document()
    original.add_heading("标题")
    original.add_paragraph("A long note.")
    original.save(file := BytesIO())
    made = export(SOURCED, "docx", file.getvalue() if has_original else None)
    shown = "\n".join(comment.text for comment in docx.Document(BytesIO(made)).comments)
    assert [words for words in SHOWN if words not in shown] == []
