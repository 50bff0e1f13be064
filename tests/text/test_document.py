import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.messages import worded
from redraft.text.document import HIDDEN, OPAQUE, Document
from redraft.text.markup import unparsed_markup
from redraft.text.spans import covers

PLACEHOLDERS = [
    *("{name}", "{order_id}", "{0}", "{}", "{price:.2f}", "{{ user.name }}", "{{ a | b }}", "${x}"),
    *("%s", "%(n)d", "%1$s", "%.2f", "%@", "%{count}", "<%= user %>", "{props.a + 1}"),
    "{n, plural, one {One file. Open it.} other {# files. Open them.}}",
    "{n, plural,\n  one {# file}\n\n  other {# files}\n}",
]
LITERALS = [
    *("`user`", "``a ` b``", "https://a.org/user?x=1", "s3://bucket/user", "user@example.com"),
    *("example.com", "docs.example.co.uk/user", "/home/user/a.txt", "/usr/bin", ".github/", ".env"),
    *("__init__.py", "__init__", "src/user/main.py", "~/user", "../user", r"C:\Users\user"),
    *("--user", "--user=me", "-v", "snake_case", "MAX_SIZE", "getUser", "user()", "$HOME"),
    *("@acme/user", "#ff5733", "#fff", "a*b*c", "$x^2 + y$", "$2x$", "$$a. B$$", r"\(a_1\)"),
    *("&amp;", "&#39;", "<code>a. User</code>", "<user>", "/users/{id}/posts", "index.js"),
    *("<https://a.org/user>", "[user guide][]"),
]
UNSEEN = [
    *("<!-- A user. Note -->", "{/* user */}", "{# user #}", "{#user}", "{% hint user %}"),
    *('{{< ref "user. A" >}}', "<% user %>", "{{#if user}}", "<br>", '<img alt="A. B > c">'),
    *("<User a={{b: () => 1}} {...c} />", '<User\n  a="b"\n\n  c="d"\n/>', "[^user]", "&nbsp;"),
    *("<!-- one\n\n# Two\n\n- three -->", "<script>let user = 1</script>"),
]
seeded = settings(derandomize=True, max_examples=300, deadline=None)


def parts(text, name):
    return [span.of(text) for span in getattr(Document(text), name)]


def prose(text):
    return " ".join(Document(text).prose.replace(HIDDEN, "").replace(OPAQUE, " ").split())


@pytest.mark.parametrize("piece", [*PLACEHOLDERS, *LITERALS, *UNSEEN])
def test_what_is_not_prose_is_verbatim_and_hidden(piece):
    text = f"Take {piece} home. Then rest."
    assert parts(text, "verbatim") == [piece]
    assert prose(text) == "Take home. Then rest."
    assert parts(text, "sentences") == [f"Take {piece} home.", "Then rest."]


@pytest.mark.parametrize("piece", PLACEHOLDERS)
def test_a_placeholder_is_one_word(piece):
    assert parts(f"Take {piece} home", "placeholders") == [piece]
    assert parts(f"Take {piece} home", "words") == ["Take", piece, "home"]


@pytest.mark.parametrize("piece", ["/home/user/a.txt", "--user", "{name}", "%s", "example.com"])
def test_chinese_needs_no_space_around_a_piece(piece):
    assert parts(f"请使用{piece}完成。", "verbatim") == [piece]


@pytest.mark.parametrize(
    "text",
    [
        "Tea and/or cake, he/she/they, 24/7, 5 km/h, w/ milk, $5/month, 每斤5元/kg.",
        "It costs $5 and $10, or $5-$10, US$3 or A$4. Prices are $$ or $$$ here.",
        "I am 50% sure of a 5%discount, 100% done.",
        "At 5 p.m., e.g. in the U.S., i.e. a Ph.D. on Node.js, an iPhone, 3.5 and v1.2.",
        "Wait...what? Well--maybe -- or not - at -5 degrees. --Mark",
        "Tags: #facade #b2b #coffee #1, R&D; AT&T.",
        "If a < b and c > d, write <your name here> or [Name] [1][2].",
        "[Anna]: Hello.",
        "An open <!-- comment, an open { brace and an open ` tick.",
        "{This aside is a whole sentence and not a name.}",
        "import duties from China rose.\nexport controls did too.",
        "!!! Big sale today",
    ],
)
def test_prose_that_looks_like_markup(text):
    assert parts(text, "verbatim") == []
    assert Document(text).prose == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("import x from '@acme/x'\nimport {\n  a,\n} from \"b\";\n\nHello.", "Hello."),
        ("export const meta = {\n  a: 'b',\n\n  c: 1,\n}\n\nHello.", "Hello."),
        (
            "<Tabs>\n    <Tab a='b'>\n        use it\n\n        ```js\n        no()\n        ```\n"
            "\n        then stop\n    </Tab>\n</Tabs>\n\n    code()",
            "use it then stop",
        ),
        (":::note\nMind it.\n:::\n\n:::tip Title\nMore.\n:::", "Mind it. Title More."),
        ("!!! note\n\n    mind it\n\n        code()\n\nEnd.", "mind it End."),
        ("> [!NOTE]\n> Mind it.", "Mind it."),
        ("Intro.\n\n\tiPhones are sold to {name} in town.", "Intro. iPhones are sold to in town."),
        ("Run:\n\n    pip install it\n\nOr:\n\n\tx = f(y)\n\nEnd.", "Run: Or: End."),
        ("Run:\n\n    # Say what it is for.\n    make\n", "Run:"),
        ("A note.[^a]\n\n[^a]: First.\n\n    and second", "A note. First. and second"),
        ("Sum:\n\n$$\na\n- b\n$$\n\n\\begin{align}\nx\n\\end{align}\n\nEnd.", "Sum: End."),
        ("See [it][user] and [user].\n\n[user]: docs/a.md 'Title'", "See it and ."),
        ("[![Build](a.svg)](b) [it](<a b.md>) [me]({{ site.url }}/a)", "it me"),
        ("- [x] done\n1. [ ] open", "done open"),
        ("## Setup {#user}", "Setup"),
        ("syn\u00adergy and syn&shy;ergy", "synergy and synergy"),
        ("_see example.com_ and __bold__", "see and bold"),
    ],
)
def test_the_prose_of_a_text(text, expected):
    assert prose(text) == expected
    assert prose(text.replace("\n", "\r\n")) == expected


def test_json_keeps_its_prose():
    value = {"title": "Hello there, {name}.", "more": {}, "items": [{"text": "Good tea"}]}
    for text in (json.dumps(value), json.dumps(value, indent=4)):
        assert parts(text, "verbatim") == ["{name}"]
        assert len(Document(text).words) == 9


def test_a_comment_holds_no_heading_item_or_table():
    text = "# One\n\n<!--\n# Two\n\n- item\n\n| a |\n|---|\n-->\n\nText."
    document = Document(text)
    assert parts(text, "headings") == ["# One"]
    assert parts(text, "paragraphs") == ["Text."]
    assert document.blocks_of("bullet") == document.tables == []


def test_a_closing_tag_stays_with_its_sentence():
    assert parts("<b>One.</b> Two.", "sentences") == ["<b>One.</b>", "Two."]


def test_footnotes_and_tables():
    text = "A[^1]: b.\n\n| a | b |\n|---|---|\n| c \\| d | |\n\nx | y\n-|-\n1 | 2\n\n[^1]: Note."
    tables = [[[cell.of(text) for cell in row] for row in table] for table in Document(text).tables]
    assert tables == [[["a", "b"], ["c \\| d", ""]], [["x", "y"], ["1", "2"]]]
    assert parts(text, "footnotes") == ["[^1]", "[^1]:"]


@pytest.mark.parametrize("divider", ["~~~", "~~~~~~~", "```", "~~~ * ~~~"])
def test_a_divider_hides_no_words(divider):
    document = Document(f"Title\n\n{divider}\n\n" + "We walked to town today. " * 100)
    assert (len(document.words), document.warnings) == (501, [])


def test_two_dividers_are_no_fence():
    assert prose("One.\n\n~~~\n\nTwo is here.\n\n~~~\n\nThree.") == "One. Two is here. Three."
    assert prose("One.\n\n~~~\nmake all\n~~~\n\nThree.") == "One. Three."


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("---\na: b\n---\nRun:\n```sh\nmake\n\nThen rest.", "unclosed_fence"),
        ("One.\n\nTwo:\n\n```\n" + "We walked to town today. " * 20 + "\n```", "fenced_prose"),
    ],
)
def test_skipped_text_is_warned_of(text, code):
    (warning,) = Document(text).warnings
    assert warning.code == f"text.warning.{code}"
    assert "line 5" in warning
    assert "第 5 行" in worded(warning, "zh")


@pytest.mark.parametrize(
    ("text", "suffix", "name"),
    [
        ("Plain.", ".RST", "reStructuredText"),
        ("Title\n=====\n\n.. code-block:: python\n\n   x = 1", "", "reStructuredText"),
        ("See :func:`open`.", ".txt", "reStructuredText"),
        ("See `the site <https://a.org>`_.", "", "reStructuredText"),
        ("\\section{Intro}\nText.", "", "LaTeX"),
        ("= Title\n\n[source,ruby]\n----\nx\n----", "", "AsciiDoc"),
        ("#+TITLE: Notes\n* One", "", "Org"),
        ("== History ==\nThe [[town]] grew.", "", "MediaWiki"),
        ("Title\n=====\n\nWell.. fine: $\\frac{a}{b}$ and [[a note]].", "", None),
        ("Write `\\cite{a}`:\n\n```rst\n.. note:: Hi\n```", "", None),
        (".. note:: Hi", ".md", None),
    ],
)
def test_unparsed_markup(text, suffix, name):
    assert unparsed_markup(text, suffix) == name
    warnings = Document(text, suffix).warnings
    assert [warning.arguments["markup"] for warning in warnings] == [name] * bool(name)


GLUE = [
    "Word",
    " ",
    ". ",
    "。",
    "\n",
    "\n\n",
    "# ",
    "- ",
    "> ",
    "    ",
    "*",
    "|",
    "~~~\n",
    "[",
    "]",
]


@seeded
@given(st.lists(st.sampled_from([*PLACEHOLDERS, *LITERALS, *UNSEEN, *GLUE * 6])).map("".join))
def test_prose_hides_all_that_is_verbatim_and_no_sentence_cuts_it(text):
    document = Document(text)
    assert len(document.prose) == len(document.visible) == len(text)
    for span in document.verbatim:
        assert not span.of(document.prose).strip(f" {HIDDEN}{OPAQUE}")
    assert all(covers(document.verbatim, span.start) for span in document.placeholders)
    edges = [edge for sentence in document.sentences for edge in sentence]
    assert not any(start < edge < end for start, end in document.verbatim for edge in edges)
