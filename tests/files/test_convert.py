from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from redraft.errors import InputError
from redraft.files.convert import pdf
from redraft.files.documents import read_document


@pytest.fixture
def text_of(tmp_path):
    def read(data, name):
        (tmp_path / name).write_bytes(data)
        return read_document(tmp_path / name, as_source=True).text

    return read


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Hi</h2><p>A <b>b</b>\n <i>c</i> &amp; d", "## Hi\n\nA **b** *c* & d"),
        ('<a href="https://example.com">site</a>', "[site](https://example.com)"),
        ("<ul><li>a<ol><li>b<li>c</ol><li>d</ul>", "- a\n  1. b\n  2. c\n- d"),
        (
            "<table><tr><td>a|b<td>c<tr><td>1<td>2</table>",
            "| a\\|b | c |\n| --- | --- |\n| 1 | 2 |",
        ),
        ("<title>T</title><style>p{}</style><script>x()</script><p>a<p hidden>b", "a"),
        ("<?xml version='1.0' encoding='utf-8'?><p><![if x]>a<![endif]><!-- b -->", "a"),
        ("<table><thead><tr><th>a<tbody><tr><td>1</table>", "| a |\n| --- |\n| 1 |"),
        ("<header>a</header><footer>b</footer>", "a\n\nb"),
        ("<p>a<br>\n b <del>c</del><ins>d</ins>", "a  \nb d"),
        ("<p>中文\n换行", "中文换行"),
        ("<p>2 * 3, snake_case, *star*", "2 * 3, snake_case, \\*star\\*"),
        ("<pre>a *\n  b</pre>", "```\na *\n  b\n```"),
        ('<p>a<img src="data:image/png;base64,AAAA">', "a"),
        ("<p>x" * 300, "\n\n".join("x" * 300)),
        ("<div>" * 190 + "deep", "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_html_becomes_markdown(text_of, html, markdown):
    assert text_of(html.encode(), "a.html") == markdown


def test_a_huge_embedded_picture_hides_nothing_after_it(text_of):
    html = b'<p>a<img src="data:image/png;base64,' + b"A" * 11_000_000 + b'"><p>b'
    assert text_of(html, "a.html") == "a\n\nb"


def test_html_nested_too_deeply_is_refused(text_of):
    with pytest.raises(InputError, match="200 levels of nesting"):
        text_of(b"<div>" * 100_000, "a.html")


def word_file(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_word_becomes_markdown(text_of):
    document = docx.Document()
    document.add_heading("标题", 0)
    document.add_heading("Part", 2)
    paragraph = document.add_paragraph("Plain ")
    paragraph.add_run("bo").bold = True
    paragraph.add_run("ld").bold = True
    for style in ("List Bullet", "List Number"):
        document.add_paragraph("one", style)
        document.add_paragraph("two", style)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, "ab", strict=True):
        cell.text = text
    assert text_of(word_file(document), "a.docx") == (
        "# 标题\n\n## Part\n\nPlain **bold**\n\n- one\n- two\n\n1. one\n2. two\n\n"
        "| a | b |\n| --- | --- |"
    )


def test_tracked_changes_are_read_as_accepted(text_of):
    document = docx.Document()
    tracked = (
        f"<w:p {nsdecls('w')}><w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>new</w:t></w:r></w:ins>"
        "<w:moveFrom><w:r><w:t>-left</w:t></w:r></w:moveFrom>"
        "<w:moveTo><w:r><w:t>-moved</w:t></w:r></w:moveTo></w:p>"
    )
    document.element.body.insert(0, parse_xml(tracked))
    assert text_of(word_file(document), "a.docx") == "new-moved"


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        (lambda: "<a>" + " " * 51_000_000, "50 MB of unpacked"),
        (lambda: "<a>" * 300, "levels of nesting"),
        (lambda: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "damaged"),
        (lambda: "<a><b></a>", "damaged"),
    ],
)
def test_an_archive_is_vetted_before_it_is_parsed(text_of, markup, cause):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", markup())
    with pytest.raises(InputError, match=cause):
        text_of(file.getvalue(), "a.docx")


def pdf_file(*pages, password=None):
    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = names(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page = writer.add_blank_page(200, 200)
        page.update(names(Resources=names(Font=names(F=font))))
        content = StreamObject()
        content.set_data(f"BT /F 12 Tf 20 100 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("password", [None, ""])
def test_a_pdf_gives_its_text(text_of, password):
    assert text_of(pdf_file("One", "", "Two", password=password), "a.pdf") == "One\n\nTwo"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (lambda: pdf_file("One", password="secret"), "has a password"),
        (lambda: pdf_file(""), "probably a scan"),
        (lambda: pdf_file("One")[:200], "damaged"),
        (lambda: pdf_file(*"abcd"), "limit of 3 pages"),
    ],
)
def test_a_pdf_that_cannot_be_read_is_explained(text_of, monkeypatch, data, cause):
    monkeypatch.setattr(pdf, "PDF_PAGES", pdf.PDF_PAGES._replace(most=3))
    with pytest.raises(InputError, match=cause):
        text_of(data(), "a.pdf")
