"""A Word file as Markdown."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from support.word_files import (
    PICTURE,
    THEIRS,
    cell,
    field,
    footnote,
    item,
    link,
    paragraph,
    parts,
    run,
    table,
    tracked,
    word_file,
)

from redraft.errors import InputError
from redraft.files.word import read_word, with_tracked_changes
from redraft.messages import worded


def text_of(file):
    return read_word(file, "a.docx")[0]


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_word_becomes_markdown():
    document = docx.Document()
    document.add_heading("标题", 0)
    document.add_heading("Part", 2)
    paragraph = document.add_paragraph("Plain ")
    paragraph.add_run("bo").bold = True
    paragraph.add_run("ld").bold = True
    for style in ("List Bullet", "List Number"):
        document.add_paragraph("one", style)
        document.add_paragraph("two", style)
    for each, text in zip(document.add_table(1, 2).rows[0].cells, "ab", strict=True):
        each.text = text
    assert text_of(saved(document)) == (
        "# 标题\n\n## Part\n\nPlain **bold**\n\n- one\n- two\n\n1. one\n2. two\n\n"
        "| a | b |\n| --- | --- |"
    )


def test_tracked_changes_are_read_as_accepted():
    document = docx.Document()
    tracked = (
        f"<w:p {nsdecls('w')}><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
        "<w:moveFrom><w:r><w:t>-left</w:t></w:r></w:moveFrom>"
        "<w:moveTo><w:r><w:t>-moved</w:t></w:r></w:moveTo></w:p>"
    )
    document.element.body.insert(0, parse_xml(tracked))
    assert text_of(saved(document)) == "new-moved"


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (lambda: "<a>" + " " * 51_000_000, "50 MB of unpacked"),
        (lambda: "<a>" * 300, "levels of nesting"),
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "damaged"),
        (lambda: "<a><b></a>", "damaged"),
    ],
)
def test_an_archive_is_vetted_before_it_is_parsed(markup, cause):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", markup())
    with pytest.raises(InputError, match=cause):
        text_of(file.getvalue())


UP, DOWN = (f'<w:vertAlign w:val="{way}script"/>' for way in ("super", "sub"))
COURIER = '<w:rFonts w:ascii="Courier New"/>'
EQUATION = (
    "<m:oMath><m:r><m:t>E=m</m:t></m:r><m:sSup><m:e><m:r><m:t>c</m:t></m:r></m:e>"
    "<m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath>"
)
MERGED = table(
    [cell("Wide", '<w:gridSpan w:val="2"/>'), "c"],
    [cell("Tall", '<w:vMerge w:val="restart"/>'), "1", "2"],
    [cell("", "<w:vMerge/>"), "3", paragraph("a|b") + paragraph("c")],
)
JOINED = paragraph("One ", layout=f'<w:rPr><w:del w:id="1" {THEIRS}/></w:rPr>')
CASES = {
    "10⁶ m², H₂O, 1<sup>st</sup>": [
        paragraph(
            "10", run("6", UP), " m", run("2", UP), ", H", run("2", DOWN), "O, 1", run("st", UP)
        )
    ],
    "So $E=mc^{2}$.": [paragraph("So ", EQUATION, ".")],
    "1. a\n2. b\n\nText\n\n3. c\n   1. d": [
        *(item("a", 50), item("b", 50), "Text", item("c", 50), item("d", 50, 1))
    ],
    "3. a\n   - b": [item("a", 51), item("b", 52, 1)],
    "| Wide |  | c |\n| --- | --- | --- |\n| Tall | 1 | 2 |\n|  | 3 | a\\|b<br>c |": [MERGED],
    "Run `ls`:\n\n```\n# list\n\n  ls *\n```": [
        paragraph("Run ", run("ls", COURIER), ":"),
        paragraph(run("# list", COURIER)),
        paragraph(style="MacroText"),
        paragraph("  ls *", style="MacroText"),
    ],
    "Typed throughout.": [paragraph(run("Typed throughout.", COURIER))],
    "\\# a \\*b\\* 2 * 3 c_d\n\n1\\. e\n\n\\- [f\\](g) \\<br>": [
        *("# a *b* 2 * 3 c_d", "1. e", "- [f](g) &lt;br>")
    ],
    "**Note:** a, **标题**：正文": [
        paragraph(run("Note: ", "<w:b/>"), "a, ", run("标题：", "<w:b/>"), "正文")
    ],
    "[a](https://example.com/a) [b](https://example.com/b) 7": [
        paragraph(
            link("a"), " ", field('HYPERLINK "https://example.com/b"', "b"), " ", field("PAGE", "7")
        )
    ],
    "One two": [JOINED, "two"],
    "a  \nb": [paragraph("\u3000a ", "<w:r><w:br/></w:r>", " b ")],
    "": [paragraph()],
}


@pytest.mark.parametrize("markdown", CASES)
def test_what_a_document_says_is_kept(markdown):
    file = word_file(*CASES[markdown])
    assert text_of(file) == markdown
    edited, warnings = with_tracked_changes(file, f"{markdown}\n\nMore.")
    assert (tracked(edited, "del"), tracked(edited, "ins"), warnings) == ([], ["More."], ())


def test_notes_follow_the_text():
    file = word_file(paragraph("Tea", footnote(3), "."), notes=["Unused.", "A drink."])
    assert text_of(file) == "Tea[^1].\n\n[^1]: A drink."


def test_what_is_not_read_is_named():
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></w:pict></w:r>"
    hidden = run("secret", "<w:vanish/>")
    blocks = [paragraph(field("TOC \\o", "Part 1")), paragraph("Text", box, PICTURE, hidden)]
    text, [warning] = read_word(word_file(*blocks, header="Top"), "a.docx")
    assert text == "Text"
    assert warning.endswith("contents or index, page headers, hidden text, pictures, text boxes.")
    assert "页眉、隐藏文字、图片、文本框" in worded(warning, "zh")
    assert read_word(word_file("Text"), "a.docx") == ("Text", ())


def test_strict_open_xml_is_read_and_stays_strict():
    usual = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, data in parts(word_file("Old text")).items():
            strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
            archive.writestr(name, data.replace(usual, strict))
    edited, _ = with_tracked_changes(file.getvalue(), "New text")
    assert text_of(edited) == "New text"
    assert usual not in parts(edited)["word/document.xml"]
