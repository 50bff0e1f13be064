"""What is not prose though nothing marks it: addresses, paths, flags, identifiers and `%s`."""

import re
from collections.abc import Iterator

from redraft.text.embedded import Piece
from redraft.text.inline import URL
from redraft.text.spans import Span

# Chinese puts no space around a path, so its characters end one. U+FFFC stands for a piece that is
# already found, as in /users/{id}/posts.
_LETTER = r"(?:[^\W\u2e80-\U0010ffff]|\ufffc)"
_CANDIDATE = re.compile(
    rf"(?P<address>(?ai:{URL.pattern})(?:[\ufffc/=?&]++[\w/-]*+(?a:\.\w++)?(?<![?&]))*+)"
    r"|(?P<placeholder>(?<![\d%])%(?:[A-Z_]{2,}+%|(?:\(\w++\)|\d\$)?[-+#0]?\d{0,2}(?:\.\d{1,2})?"
    r"(?:[sd@]|l{0,2}[difuxrgv](?![A-Za-z]))))"
    # A word of hexadecimal letters, such as #facade or #b2b, is a hashtag.
    r"|(?P<colour>(?<![A-Za-z\d&])#(?ai:(?![a-f]2[a-f]\b|\d++\b)(?=[a-f]*\d|f{3}|(?P<f>\w)(?P=f){2})"
    r"(?:[\da-f]{8}|[\da-f]{6}|[\da-f]{3})\b))"
    rf"|(?:--?|~(?=/)|[A-Z]:(?=\\)|\$(?=[A-Za-z_]))?"
    rf"(?:{_LETTER}|[/@]|\.{{1,2}}(?=[/\\]|{_LETTER})|(?:[-\\]|::|(?<=\w)\*)(?={_LETTER}))++"
    r"(?:\(\)|=[\w./-]*\w)?"
)
_LITERAL = re.compile(
    r"""
      [^\W_]\\?__?[^\W_]                        # snake_case
    | \b[a-z]{2,}+[A-Z][a-z]                    # camelCase
    | \w\(\) | \w::\w | ^\$[A-Za-z_]{2}         # call(), a::b, $HOME
    | [A-Za-z_\ufffc]\d*+\.(?!js\b)[a-z][a-z\d] # example.com, notes.txt
    | ^[^A-Z].*\.js\b | \w\w\.[ch]$             # index.js but not Node.js, main.c
    | ^(?:~|\.\.?)/ | ^[A-Z]:\\                 # ~/notes, ./run, C:\Users
    | ^/[^/]++/[^/] | [A-Za-z]{2}/$             # /usr/bin, docs/
    | ^\.\w++/ | ^@[A-Za-z] | /\ufffc/          # .github/workflows, @acme/ui
    | ^[A-Za-z]\w*+\*\w++\*\w | ^[a-z]\*\w$     # a*b*c
    """,
    re.VERBOSE,
)
# Straight after a word, these are a dash, a rate such as "元/kg" or a missing space.
_LITERAL_ALONE = re.compile(r"--[a-z]|-(?:[a-z]{1,2}|[A-Z])$|[./][a-z][\w-]")
_BEFORE_A_LITERAL = re.compile(r"""(?<![^\s(\["'“‘*|（：，、])|(?<=[\u4e00-\u9fff])(?=--|\.)""")
# Markdown would read these as bold.
_SPECIAL_NAME = re.compile(
    r"__\w+__[.(/]|.*[./]__\w+__|__(?:init|main|name|file|all|version|call|str|repr|dict|doc|class"
    r"|future|pycache|slots|enter|exit|proto|[gs]et(?:attr|item))__"
)


def literals(text: str) -> Iterator[Piece]:
    """The pieces in order. None overlaps another."""
    for match in _CANDIDATE.finditer(text):
        word, (start, end) = match[0], match.span()
        if word.isalpha() and word[1:].islower():
            continue
        if match["placeholder"]:
            yield Piece(Span(start, end), "placeholder")
        elif match.lastgroup or ("__" in word and _SPECIAL_NAME.match(word[:200])):
            yield Piece(Span(start, end), "literal")
        elif _LITERAL.search(core := word.strip("_")) or (
            _LITERAL_ALONE.match(core) and _BEFORE_A_LITERAL.match(text, start)
        ):
            start = end - len(word.lstrip("_"))  # underscores around it are emphasis
            yield Piece(Span(start, start + len(core)), "literal")
