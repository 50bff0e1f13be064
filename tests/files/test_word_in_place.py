"""Edits of a Word file's Markdown, as tracked changes in that file."""

import random
import re
from io import BytesIO

import docx
import pytest
from markdown_it import MarkdownIt
from support.word_files import (
    OURS,
    PICTURE,
    STORIES,
    cell,
    commented,
    deleted,
    field,
    footnote,
    inserted,
    item,
    link,
    paragraph,
    parts,
    resolved,
    run,
    select,
    structure,
    table,
    tracked,
    word_file,
    xml_of,
)

from redraft.files.word import Comment, read_word, with_tracked_changes
from redraft.text.spans import Span

RED = '<w:color w:val="FF0000"/>'
STYLES = "word/styles.xml"
URL = "https://example.com/a"


def text_of(file):
    return read_word(file, "a.docx")[0]


def edited(original, *replacements):
    """The file with those edits tracked, once it is shown that they can be accepted or rejected."""
    new = text_of(original)
    for old, replacement in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in new
        new = new.replace(old, replacement)
    file, warnings = with_tracked_changes(original, new)
    assert structure(resolved(file, accept=False)) == structure(original)
    assert (text_of(resolved(file, accept=True)), warnings) == (new, ())
    return file


def comments_in(file):
    return [(each.author, each.text) for each in docx.Document(BytesIO(file)).comments]


def test_an_unchanged_text_gives_the_same_file():
    original = word_file("One *two*", table(["a", "b"]), paragraph(PICTURE), header="Top")
    text = text_of(original)
    assert with_tracked_changes(original, text) == (original, ())
    assert with_tracked_changes(original, f"\n{text.replace('---', '-')}\n") == (original, ())


@pytest.mark.parametrize(
    ("old", "new", "removed", "added"),
    [
        ("A very big red car.", "A quite big blue car.", ["very", "red"], ["quite", "blue"]),
        ("It costs 5 dollars.", "It costs 5 euros, net.", ["dollars"], ["euros, net"]),
        ("我们今天发布新产品。", "我们明天发布产品。", ["今", "新"], ["明"]),
    ],
)
def test_only_the_changed_words_are_tracked(old, new, removed, added):
    file = edited(word_file("Before.", old, "After."), old, new)
    assert (tracked(file, "del"), tracked(file, "ins")) == (removed, added)


def test_inserted_words_look_like_those_they_replace_or_follow():
    original = word_file(
        paragraph("A ", run("warm", RED), " day ", run("for us", '<w:sz w:val="40"/>'))
    )
    body = xml_of(edited(original, "warm", "hot", "for us", "for all of us"))
    assert select(body, f"//w:ins{OURS}/w:r[w:rPr/w:color]/w:t/text()") == ["hot"]
    assert select(body, f"//w:ins{OURS}/w:r[w:rPr/w:sz]/w:t/text()") == [" all of"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One. Two.", "One.\n\nTwo."),
        ("Two.\n\nThree.", "Two. Three."),
        ("Three.\n\n", ""),
        ("# Plan", "First.\n\n# Plan"),
        ("# Plan", "## Plan"),
        ("# Plan\n\n", ""),
        ("# Plan\n\nOne.", "Plan one."),
        ("Three.", "Three.\n\n### More\n\n> Said\n\n```\nx = 1\n```\n\n- a\n  - b"),
        ("Three.", "**Three** *and* `four`, 1<sup>st</sup>."),
        ("2. b", "2. new\n3. b"),
        ("1. a\n2. b", "1. b"),
        ("1. a\n2. b", "- a\n- b"),
        ("1. a\n2. b", "a and b"),
        ("End.", "End.\n\nAfter the end."),
        ("End.", "End.  \nA new line."),
        ("\n\nEnd.", ""),
        ("End.", "| a | b |\n| --- | --- |\n| 1 | 2 |\n\nEnd."),
    ],
)
def test_paragraphs_are_added_dropped_split_joined_and_restyled(old, new):
    heading = paragraph("Plan", style="Heading1")
    blocks = [heading, "One. Two.", paragraph(), "Three.", item("a", 50), item("b", 50), "End."]
    edited(word_file(*blocks), old, new)


def test_a_new_paragraph_looks_like_the_body_and_not_like_the_heading_before_it():
    heading = paragraph(run("Plan", '<w:sz w:val="60"/>'), style="Heading1")
    body = paragraph(run("Old text.", RED), layout='<w:jc w:val="both"/>')
    file = edited(word_file(heading, body), "Old", "Fresh words!\n\nOld")
    [new] = select(xml_of(file), f"//w:p[w:pPr/w:rPr/w:ins{OURS}]")
    assert select(new, "w:pPr/w:jc") and select(new, ".//w:r/w:rPr/w:color")
    assert not select(new, ".//w:sz | .//w:pStyle")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Tea", "Green tea"),
        ("| 3 |  |", "| 3 | none |"),
        ("Cake", "Cake<br>and pie"),
        ("| Cake | 3 |  |", "| Cake | 3 |  |\n| Pie | 4 | new |"),
        ("\n| Tea | 2 | hot |", ""),
        ("|\n\nEnd.", "|\n\nBetween.\n\nEnd."),
        ("| Item", "Before.\n\n| Item"),
    ],
)
def test_tables_are_edited_cell_by_cell(old, new):
    rows = ["Item", "Price", "Note"], ["Tea", "2", "hot"], ["Cake", "3", ""]
    file = edited(word_file(table(*rows), "End."), old, new)
    assert len(select(xml_of(file), "//w:tbl")) == 1


def test_a_table_with_other_columns_is_replaced():
    original = word_file("Start.", table(["a", "b"], ["1", "2"]), "End.")
    edited(original, "| b |", "| b | c |", "| --- |\n", "| --- | --- |\n", "| 2 |", "| 2 | 3 |")


@pytest.mark.parametrize(
    ("old", "new", "in_link"),
    [
        ("our site", "our new site", [" new"]),
        ("our site", "this page", ["this page"]),
        (") now", ") right now", []),
        (URL, "https://example.com/b", []),
        (f"[our site]({URL})", "our site", []),
        ("[our site]", "our [site]", []),
        (f"our site]({URL})", f"our]({URL}) own [site]({URL})", []),
        ("now", "[now](https://example.com/c)", []),
    ],
)
def test_links_are_edited_within(old, new, in_link):
    file = edited(word_file(paragraph("See ", link("our site"), " now.")), old, new)
    assert select(xml_of(file), f"//w:hyperlink/w:ins{OURS}//w:t/text()") == in_link


def test_footnotes_are_edited_moved_and_deleted():
    text = paragraph("Tea", footnote(2), " is good, and so is cake.", footnote(3))
    original = word_file(text, notes=["An old note.", "Another."])
    assert tracked(edited(original, "old", "older"), "ins", STORIES[1]) == ["older"]
    edited(original, "Tea[^1] is good, and so is", "Tea is good, and so is[^1]", "old", "older")
    edited(original, "cake.[^2]", "cake.", "\n\n[^2]: Another.", "")


def test_a_field_goes_with_its_text_and_an_edit_of_it_is_pointed_out():
    original = word_file(paragraph("As ", field("REF t1", "Table 1"), " shows."))
    accepted = resolved(edited(original, "Table 1", "it"), accept=True)
    assert not select(xml_of(accepted), "//w:fldChar | //w:instrText")
    after = xml_of(edited(original, "1 shows", "1, above, shows"))
    assert not select(after, "//w:ins/following::w:fldChar")
    _, [warning] = with_tracked_changes(original, "As Table 2 shows.")
    assert "REF t1" in warning


def test_other_peoples_changes_and_comments_survive():
    theirs = paragraph(
        commented(run("We pay ")), deleted("late"), inserted(run("in ten full days"))
    )
    file = edited(word_file(theirs), "ten full", "nine full working", "pay", "settle")
    assert select(xml_of(file), f"//w:ins[@w:author='Legal']/w:del{OURS}//text()") == ["ten"]
    assert not select(xml_of(file), "//w:ins//w:ins")
    assert comments_in(file) == [("Legal", "Is this agreed?")]


def test_a_picture_outlives_the_text_around_it():
    file = edited(
        word_file("One.", paragraph("Look ", PICTURE, " here."), "Two."), "Look  here.\n\n", ""
    )
    assert select(xml_of(resolved(file, accept=True)), "//w:drawing")


MERGED = table([cell("a", '<w:vMerge w:val="restart"/>'), "b"], [cell("", "<w:vMerge/>"), "c"])
EQUATION = "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"


@pytest.mark.parametrize(
    ("blocks", "old", "new"),
    [
        ([MERGED], "|  | c", "| lost | c"),
        ([paragraph("So ", EQUATION, ".")], "x=1", "x=lost"),
        (["One", paragraph(PICTURE), "two."], "One\n\ntwo", "One lost two"),
    ],
)
def test_a_change_that_cannot_be_tracked_becomes_a_comment_and_a_warning(blocks, old, new):
    original = word_file(*blocks)
    file, [warning] = with_tracked_changes(original, text_of(original).replace(old, new))
    assert warning.code == "word.untracked.warning"
    [(_, comment)] = comments_in(file)
    assert "could not be tracked" in comment and "lost" in comment
    assert structure(resolved(file, accept=False)) == structure(original)


def test_comments_lie_at_their_places_after_those_of_others():
    original = word_file(paragraph(commented(run("Tea"))), table(["tea", "more **tea** here"]))
    new = text_of(original).replace("more", "less")
    start = new.rindex("tea")
    comments = [Comment("Ban", ["Cut it"], Span(start, start + 3)), Comment("Too short")]
    file, _ = with_tracked_changes(original, new, comments)
    assert [text for _, text in comments_in(file)] == [
        "Is this agreed?",
        "Ban\nCut it",
        "Too short",
    ]
    body = xml_of(file)
    _, ban, whole = select(xml_of(file, "word/comments.xml"), "*/@w:id")
    between = (
        "//w:t[preceding::w:commentRangeStart[@w:id={0}]][following::w:commentRangeEnd[@w:id={0}]]"
    )
    assert select(body, between.format(ban) + "[preceding::w:ins]/text()") == ["tea"]
    assert select(body, between.format(whole) + "/text()") == ["Tea"]


class Generator:
    """Documents with a little of everything, and edits of their Markdown."""

    WORDS = ("tea", "cake", "river", "stone", "lamp", "north", "42", "我们", "发布", "it's", "end.")

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.notes = []
        self.ids = iter(range(100, 900))

    def words(self, most=4):
        return " ".join(self.random.choices(self.WORDS, k=self.random.randint(1, most)))

    def inline(self):
        text, id = self.words(), next(self.ids)
        bookmark = (
            f'<w:bookmarkStart w:id="{id}" w:name="b{id}"/>{run(text)}<w:bookmarkEnd w:id="{id}"/>'
        )
        control = f"<w:sdt><w:sdtPr/><w:sdtContent>{run(self.words(1))}</w:sdtContent></w:sdt>"
        looks = [run(text, look) for look in ("", "", "", "", RED, "<w:b/>", "<w:i/>")]
        if self.random.random() < 0.08:
            self.notes.append(self.words())
            return run(text) + footnote(len(self.notes) + 1)
        others = [inserted(run(text), id), deleted("gone", id) + run(text), run(text) + PICTURE]
        return self.random.choice(
            [*looks, *others, link(text), field("REF a", text), bookmark, control]
        )

    def paragraph(self, **properties):
        inlines = [self.inline() for _ in range(self.random.randint(1, 3))]
        return paragraph(run(" ").join(inlines), **properties)

    def block(self):
        match self.random.randrange(9):
            case 0:
                return self.paragraph(style=self.random.choice(["Heading2", "Quote"]))
            case 1:
                return item(self.words(), 52) + item(self.words(), 52)
            case 2:
                rows = [[self.paragraph(), self.words()] for _ in range(2)]
                return table(*rows) + self.paragraph()
            case 3:
                return paragraph() + self.paragraph()
        return self.paragraph(layout=self.random.choice(["", '<w:jc w:val="center"/>']))

    def file(self):
        blocks = [self.block() for _ in range(self.random.randint(1, 6))]
        return word_file(*blocks, notes=self.notes, header="Top")

    def with_other_words(self, text):
        def changed(word):
            other = self.words(2).replace(".", "")
            return self.random.choice([other, f"{word[0]} {other}", *[word[0]] * 8])

        return re.sub("tea|cake|river|stone|lamp|north|我们", changed, text)

    def with_other_paragraphs(self, text):
        blocks = []
        for block in text.split("\n\n"):
            plain = re.match(r"[^-#>|]", block) and "[^" not in block
            match self.random.randrange(8):
                case 0 if not block.startswith("[^"):
                    blocks += [self.random.choice(["", "## ", "> "]) + self.words(), block]
                case 1 if "[^" not in block:
                    pass
                case 2 if plain and not re.search(r"[*\[]", block):
                    blocks += block.split(" ", 1)
                case 3 if plain and blocks and re.match(r"[^-#>|]", blocks[-1]):
                    blocks[-1] += f" {block}"
                case 4 if block.startswith("|"):
                    blocks.append(f"{block}\n| {self.words()} | {self.words()} |")
                case 5 if not block.startswith("[^"):
                    blocks += [block, self.words()]
                case _:
                    blocks.append(block)
        return "\n\n".join(blocks)


def as_read(markdown):
    """The blocks and formatted words of a text, however its Markdown is spelled."""
    html = MarkdownIt("js-default").disable("reference").render(markdown)
    html = re.sub(r"</?(blockquote|ul)>|(?<=<li>)\s*<p>|</p>\s*(?=</li>)", "", html)
    html = re.sub(r"</(strong|em)>(\s*)<\1>|</a>(\s*)<a [^>]*>", r"\2\3", html)
    return re.findall(r"<[^>]*>|[^<\s]+", html)


@pytest.mark.parametrize("seed", range(40))
def test_rejecting_gives_the_original_and_accepting_the_new_text(seed):
    generator = Generator(seed)
    original = generator.file()
    new = generator.with_other_words(generator.with_other_paragraphs(text_of(original)))
    place = generator.random.randrange(len(new) + 1)
    file, warnings = with_tracked_changes(original, new, [Comment("c", [], Span(place, place + 9))])
    assert structure(resolved(file, accept=False)) == structure(original)
    assert as_read(text_of(resolved(file, accept=True))) == as_read(new)
    assert {warning.code for warning in warnings} <= {"word.fields"}
    changed = {name for name, data in parts(original).items() if parts(file)[name] != data}
    if changed >= {STYLES}:  # a new link needs a style, which this document lacks
        styles = [select(xml_of(each, STYLES), "*/@w:styleId") for each in (original, file)]
        assert styles[1] == [*styles[0], "Hyperlink"]
    assert changed <= {*STORIES, STYLES, "[Content_Types].xml", "word/_rels/document.xml.rels"}
    ids = select(xml_of(file), "//w:ins/@w:id | //w:del/@w:id | //w:bookmarkStart/@w:id")
    assert len(ids) == len(set(ids))
