from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from redraft.errors import InputError
from redraft.files.convert import pdf
from redraft.files.documents import read_document
from redraft.loop.task import Source
from redraft.sources.claims import find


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


def test_a_claim_cites_its_page_of_a_long_pdf(tmp_path):
    pages = ["", *(f"Depot {n} holds {n * 7} crates." for n in range(2, 301))]
    (path := tmp_path / "a.pdf").write_bytes(pdf_file(*pages))
    document = read_document(path, as_source=True)
    source = Source(name="a.pdf", text=document.text, pages=document.pages)
    claims = find("Depot 2 holds 14 crates. Depot 287 holds 2009 crates.", [source])
    assert [claim.citations[0].page for claim in claims] == [2, 287]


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
