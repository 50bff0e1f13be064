from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.oxml.ns import nsmap, qn
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from support.word_files import tracked, word_file

from redraft.errors import InputError
from redraft.files.documents import read_document
from redraft.files.export import export, export_with_warnings
from redraft.files.export.typeset import typeset
from redraft.loop.result import Draft, Requirement, Result, Spent
from redraft.requirements import Finding
from redraft.text.spans import Span

USAGE = Spent(calls=1, input_tokens=None, output_tokens=None, cost=None, seconds=0)
FORMATS = {qn("w:b"): "strong", qn("w:i"): "em", qn("w:strike"): "s", qn("w:rFonts"): "code"}
CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\v"}


def result_of(*drafts, **fields):
    drafts = tuple(Draft(text=draft) if isinstance(draft, str) else draft for draft in drafts)
    usual = {"text": drafts[-1].text, "best": len(drafts) - 1, "requirements": ()}
    return Result(
        run_id="r1",
        passed=False,
        stop_reason="stalled",
        drafts=drafts,
        usage=USAGE,
        **usual | fields,
    )


def body_of(file):
    return etree.fromstring(ZipFile(BytesIO(file)).read("word/document.xml"))[0]


def select(element, path):
    return element.xpath(path, namespaces=nsmap)


def resolved(file, *, accept):
    """Each paragraph's style and formatted characters, after Accept All or Reject All."""
    dropped = "w:del" if accept else "w:ins"

    def properties(element, tag):
        earlier = [] if accept else select(element, f"w:{tag}/w:{tag}Change/w:{tag}")
        return [*earlier, *select(element, f"w:{tag}"), ()][0]

    paragraphs, characters = [], []
    for paragraph in select(body_of(file), "w:p"):
        for run in select(paragraph, f".//w:r[not(parent::{dropped})]"):
            format = {FORMATS[tag.tag] for tag in properties(run, "rPr") if tag.tag in FORMATS}
            text = "".join(CHARACTERS.get(child.tag, child.text or "") for child in run)
            characters += [(character, format) for character in text]
        if not select(paragraph, f"w:pPr/w:rPr/{dropped}"):
            style = properties(paragraph, "pPr")
            name = select(style, "string(w:pStyle/@w:val)")
            paragraphs.append((name, bool(select(style, "w:numPr")), characters))
            characters = []
    assert not characters
    return paragraphs


def expected(markdown):
    page = typeset(markdown)
    formats = iter(page.formats)
    return [
        (
            style.name.replace(" ", ""),
            style.numbering is not None,
            [(character, next(formats)) for character in f"{line}\n"][:-1],
        )
        for style, line in zip(page.styles, page.text.split("\n"), strict=True)
    ]


PIECES = ["one", "two ", " three. ", "中", "文。", "\n", "\n\n", "\n\n# ", "\n- ", "\n1. ", "\n> "]
PIECES += ["**", "*", "`", "\n```\n", "\t", "<&>", "\x1b", "&#10;", "[a](b)", "\r\n"]
markdown = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(markdown, markdown, markdown, markdown, st.integers(0, 30))
def test_accepting_gives_the_final_text_and_rejecting_the_first(start, old, new, end, place):
    first, final = start + old + end, start + new + end
    finding = Finding(requirement="r", message="m\x1b", span=Span(place, place + 9))
    file = export(result_of(Draft(text=first, findings=(finding,)), final), "docx")
    assert resolved(file, accept=True) == expected(final)
    assert resolved(file, accept=False) == expected(first)
    marks = select(body_of(file), ".//*[starts-with(local-name(), 'comment')]")
    names = [etree.QName(mark).localname for mark in marks]
    assert names == ["commentRangeStart", "commentRangeEnd", "commentReference"]


def test_another_reader_sees_the_final_markdown(tmp_path):
    final = "# 标题\n\nA **bold** and *new* line.\n\n- one\n  - inner\n- two\n\n1. first\n2. second"
    (tmp_path / "a.docx").write_bytes(export(result_of("Old.\n\nA bold line.", final), "docx"))
    assert read_document(tmp_path / "a.docx").text == final


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("Regards,\nThe team", "Regards,\vThe team"),
        ("[site](https://example.com/中)", "site (https://example.com/中)"),
        ("<b>2 * 3</b> &amp; x", "<b>2 * 3</b> & x"),
        ("```py\na\n\n  b\n```", "a\n\n  b"),
    ],
)
def test_typesetting_keeps_the_words(source, shown):
    assert typeset(source).text == shown


def test_only_what_changed_is_tracked():
    body = body_of(
        export(
            result_of("我们今天发布。\n\nA long note.", "我们明天发布。\n\nA short note."), "docx"
        )
    )
    assert select(body, ".//w:del//text()") == ["今", "long"]
    assert select(body, ".//w:ins//text()") == ["明", "short"]


def comments_in(file):
    """Each comment's text, with the text that it is anchored to."""
    body = body_of(file)
    return {
        comment.text: "".join(
            select(
                body,
                f".//text()[preceding::w:commentRangeStart[@w:id={comment.comment_id}]]"
                f"[following::w:commentRangeEnd[@w:id={comment.comment_id}]]",
            )
        )
        for comment in docx.Document(BytesIO(file)).comments
    }


def test_findings_are_comments_at_their_places():
    first = "# Plan\n\nWe like **synergy**. More synergy now.\n\n价格很低。"
    place = first.rindex("synergy")
    banned = Finding(requirement="Ban", message="Found", fix="Cut", span=Span(place, place + 11))
    vague = Finding(requirement="具体", message="太笼统", quote="很低")
    result = result_of(
        Draft(text=first, findings=(banned,)),
        Draft(text="Worse", kept=False, findings=(Finding(requirement="x", message="y"),)),
        Draft(text="# Plan\n\nWe like **synergy**. More.\n\n价格很低。", findings=(vague,)),
        requirements=(Requirement(description="Long", by="check", met=False, evidence="9 words"),),
    )
    assert comments_in(export(result, "docx")) == {
        "Draft 0: Ban\nFound\nCut": "synergy now",
        "Still open: 具体\n太笼统": "很低",
        "Still open: Long\n9 words": "Plan",
    }


def test_a_run_without_a_draft_has_no_word_file():
    with pytest.raises(InputError, match="has no draft"):
        export(result_of("").but(drafts=(), best=None), "docx")


def test_an_original_gets_the_changes_to_the_final_text_and_only_the_open_findings():
    mended = Finding(requirement="简短", message="太长")
    vague = Finding(requirement="具体", message="太笼统", quote="很低")
    drafts = (
        Draft(text="售价很低。", findings=(mended,)),
        Draft(text="报价很低。", findings=(vague,)),
    )
    result = result_of(*drafts, text="今天报价很低。", language="zh")
    file, warnings = export_with_warnings(result, "docx", word_file("进价很低。"))
    assert (tracked(file, "del"), tracked(file, "ins"), warnings) == (["进"], ["今天报"], ())
    assert comments_in(file) == {"尚未解决：具体\n太笼统": "很低"}
