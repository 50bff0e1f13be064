"""Word files made from XML, and Accept All and Reject All, done apart from the code under test."""

import struct
import zlib
from io import BytesIO
from zipfile import ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap, qn
from lxml import etree

THEIRS = 'w:author="Legal" w:date="2024-01-01T00:00:00Z"'
OURS = "[@w:author='Redraft']"
STORIES = ("word/document.xml", "word/footnotes.xml")
_FOOTNOTES = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, style="", layout=""):
    style = f'<w:pStyle w:val="{style}"/>' if style else ""
    runs = "".join(each if each.startswith("<") else run(each) for each in content)
    return f"<w:p><w:pPr>{style}{layout}</w:pPr>{runs}</w:p>"


def item(text, list_id, level=0):
    numbering = f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'
    return paragraph(text, layout=numbering)


def cell(content, merge=""):
    content = content if content.startswith(("<w:p>", "<w:tbl>")) else paragraph(content)
    return f"<w:tc><w:tcPr>{merge}</w:tcPr>{content}</w:tc>"


def table(*rows):
    cells = ["".join(c if c.startswith("<w:tc>") else cell(c) for c in row) for row in rows]
    grid = '<w:gridCol w:w="2800"/>' * max(map(len, rows))
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        + "".join(f"<w:tr>{row}</w:tr>" for row in cells)
        + "</w:tbl>"
    )


def field(instruction, text):
    def mark(stage):
        return f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>'

    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return mark("begin") + code + mark("separate") + run(text) + mark("end")


def link(text):
    look = '<w:color w:val="0000FF"/><w:u w:val="single"/>'
    return f'<w:hyperlink r:id="LINK">{run(text, look)}</w:hyperlink>'


def footnote(id):
    look = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    return f'<w:r>{look}<w:footnoteReference w:id="{id}"/></w:r>'


def inserted(content, id=900):
    return f'<w:ins w:id="{id}" {THEIRS}>{content}</w:ins>'


def deleted(text, id=901):
    return f'<w:del w:id="{id}" {THEIRS}><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def commented(content):
    start, end = '<w:commentRangeStart w:id="0"/>', '<w:commentRangeEnd w:id="0"/>'
    return f'{start}{content}{end}<w:r><w:commentReference w:id="0"/></w:r>'


PICTURE = "<PICTURE/>"


def _png():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 60, 20, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress((b"\0" + b"\x20\x90\x70" * 60) * 20))
    return BytesIO(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


def word_file(*blocks, notes=(), header=""):
    """Lists 50 and 51 are numbered, the second from 3, and list 52 has bullets."""
    document = docx.Document()
    xml = "".join(each if each.startswith("<") else paragraph(each) for each in blocks)
    address = document.part.relate_to("https://example.com/a", RELATIONSHIP_TYPE.HYPERLINK, True)
    if PICTURE in xml:
        picture = etree.tostring(document.part.new_pic_inline(_png()), encoding="unicode")
        xml = xml.replace(PICTURE, f"<w:r><w:drawing>{picture}</w:drawing></w:r>")
    namespaces = nsdecls("w", "r", "m")
    xml = xml.replace('"LINK"', f'"{address}"')
    for block in list(parse_xml(f"<w:body {namespaces}>{xml}</w:body>")):
        document.element.body.sectPr.addprevious(block)
    _add_lists(document.part.numbering_part.element)
    if "commentReference" in xml:
        document.comments.add_comment("Is this agreed?", author="Legal")
    if header:
        document.sections[0].header.paragraphs[0].text = header
    if notes:
        texts = [paragraph("<w:r><w:footnoteRef/></w:r>", f" {note}") for note in notes]
        xml = "".join(f'<w:footnote w:id="{n}">{p}</w:footnote>' for n, p in enumerate(texts, 2))
        rules = (
            f'<w:footnote w:type="{kind}" w:id="{id}">'
            f"<w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>"
            for id, kind in enumerate(["separator", "continuationSeparator"])
        )
        blob = f"<w:footnotes {namespaces}>{''.join(rules)}{xml}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), _FOOTNOTES, blob, document.part.package)
        document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(file := BytesIO())
    return file.getvalue()


def _add_lists(numbering):
    for id, start, form in [(50, 1, "decimal"), (51, 3, "decimal"), (52, 1, "bullet")]:
        levels = "".join(
            f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
            f'<w:lvlText w:val="{"•" if form == "bullet" else f"%{level + 1}."}"/></w:lvl>'
            for level in range(2)
        )
        definition = (
            f'<w:abstractNum {nsdecls("w")} w:abstractNumId="{id}">{levels}</w:abstractNum>'
        )
        numbering.insert(0, parse_xml(definition))
        use = f'<w:num {nsdecls("w")} w:numId="{id}"><w:abstractNumId w:val="{id}"/></w:num>'
        numbering.append(parse_xml(use))


def parts(file):
    archive = ZipFile(BytesIO(file))
    return {name: archive.read(name) for name in archive.namelist()}


def select(element, path):
    return element.xpath(path, namespaces=nsmap)


def xml_of(file, name="word/document.xml"):
    return etree.fromstring(parts(file)[name])


def tracked(file, tag, name="word/document.xml"):
    """The text of each of our insertions ("ins") or deletions ("del")."""
    found = select(xml_of(file, name), f"//w:{tag}{OURS}[w:r]")
    return ["".join(select(each, ".//w:t/text() | .//w:delText/text()")) for each in found]


def resolved(file, *, accept):
    """The file after accepting or rejecting all of our changes, and deleting our comments."""
    found = parts(file)
    roots = {name: etree.fromstring(found[name]) for name in STORIES if name in found}
    comments = etree.fromstring(found.get("word/comments.xml", b"<none/>"))
    for root in roots.values():
        for id in select(comments, f"w:comment{OURS}/@w:id"):
            _drop(root, f"//*[starts-with(local-name(), 'commentRange')][@w:id={id}]")
            _drop(root, f"//w:r[w:commentReference/@w:id={id}]")
        _resolve(root, accept)
    referred = select(roots[STORIES[0]], "//w:footnoteReference/@w:id")
    for note in roots.get(STORIES[1], [])[2:]:
        if note.get(qn("w:id")) not in referred:
            note.getparent().remove(note)
    with ZipFile(result := BytesIO(), "w") as archive:
        for name, data in found.items():
            archive.writestr(name, etree.tostring(roots[name]) if name in roots else data)
    return result.getvalue()


def _drop(root, path):
    for element in select(root, path):
        element.getparent().remove(element)


def _resolve(root, accept):
    goes, stays = (f"w:{tag}{OURS}" for tag in (("del", "ins") if accept else ("ins", "del")))
    _drop(root, f"//w:tr[w:trPr/{goes}]")
    _drop(root, "//w:tbl[not(.//w:tr)]")
    _drop(root, f"//{goes}[w:r]")
    for change in select(root, f"//w:pPrChange{OURS} | //w:rPrChange{OURS}"):
        properties = change.getparent()
        properties.remove(change)
        if not accept:
            properties[:] = [*change[0], *select(properties, "w:rPr | w:sectPr")]
    for first in select(
        root, f"//w:body//w:p[w:pPr/w:rPr/{goes}] | //w:footnote//w:p[w:pPr/w:rPr/{goes}]"
    ):
        content = select(first, "*[not(self::w:pPr)]")
        after = select(first, "following-sibling::*[self::w:p or self::w:tbl or self::w:sdt][1]")
        if after and after[0].tag == qn("w:p"):
            at = len(select(after[0], "w:pPr"))
            after[0][at:at] = content
        else:
            assert not select(first, ".//w:t[normalize-space()] | .//w:drawing")
        first.getparent().remove(first)
    for change in select(root, f"//{stays}"):
        for node in select(change, ".//w:delText | .//w:delInstrText") if not accept else ():
            node.tag = qn("w:t" if node.tag == qn("w:delText") else "w:instrText")
        parent = change.getparent()
        at = parent.index(change)
        parent[at : at + 1] = list(change)


def structure(file):
    """The body and notes, element by element, however their text is divided into runs."""
    return [list(_events(xml_of(file, name), ())) for name in STORIES if name in parts(file)]


def _events(element, look):
    name = etree.QName(element).localname
    if name == "r":
        look = [event for each in select(element, "w:rPr/*") for event in _events(each, ())]
        for child in select(element, "*[not(self::w:rPr)]"):
            yield from _events(child, look)
    elif name in ("t", "delText"):
        author = select(element, "ancestor::w:ins/@w:author")
        yield from ((name, character, look, author) for character in element.text or "")
    elif name == "ins" and element.getparent().tag != qn("w:rPr"):
        for child in element:
            yield from _events(child, look)
    else:
        inner = [event for child in element for event in _events(child, look)]
        if inner or name not in ("pPr", "rPr", "trPr"):
            yield from [(name, dict(element.attrib), element.text, look), *inner, f"/{name}"]
