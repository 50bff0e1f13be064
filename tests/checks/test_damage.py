"""Code changes only what cannot change meaning, and hands the rest to a model with its place."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.checks.check import Check
from redraft.checks.given import glossary
from redraft.checks.repairs import repair
from redraft.checks.run import run_checks

NO_COMMAS = Check(count="symbol", of=(",",), max=0)
NO_EXCLAIMING = Check(count="symbol", of=("!",), max=0)
NO_EMPHASIS = Check(count="emphasis", max=0)
NO_HASHTAGS = Check(count="hashtags", max=0)
NO_EMOJI = Check(count="emoji")
LEFTOVERS = Check(count="leftovers")
LOWER = Check(count="uppercase", max=0)
NUMBERED = Check(count="items", of=("numbered",), min=2)
BULLETS = Check(count="items", of=("bullet",), min=2)
LATIN = {"e.g.": "for example", "i.e.": "that is", "vs.": "versus", "etc.": "and so on"}


@pytest.mark.parametrize(
    ("check", "text", "place"),
    [
        (NO_EMOJI, "- ❌ Nut free", "❌"),
        (NO_EMOJI, "Tested on Windows. ❌", "❌"),
        (NO_EMOJI, "What a great idea. 🙄", "🙄"),
        (NO_COMMAS, "Rooms 101,102,103", ","),
        (NO_COMMAS, "Nehmen Sie 1,250 mg.", ","),
        (NO_EXCLAIMING, "So 5! = 120", "!"),
        (NO_EXCLAIMING, "See Yahoo! Finance", "!"),
        (NO_HASHTAGS, "I love this cream. #ad", "#ad"),
        (LEFTOVERS, "Sure! Here is the poem:\n\nRain.", "Sure! Here is the poem:"),
        (LEFTOVERS, "Hello {{ name }} and welcome.", "{{ name }}"),
        (Check(count="placeholders", max=0), "From [Your name]", "[Your name]"),
        (*glossary({"error": "SQL fault"}), "It is an error.", "error"),
        (*glossary({"user": "customer"}), "Set the user-agent.", "user"),
        (*glossary({"simple": "easy"}), "Try Amazon Simple Storage.", "Simple"),
        (*glossary({"U.S.": "United States"}), "He left the U.S. Army life suited him.", "U.S."),
        (*glossary({"utilizar": "emplear"}), "Vamos a utilizar la nueva herramienta.", "utilizar"),
        (*glossary({"setup": "installation"}), "See [below](#setup).\n\n## Setup\n\nGo.", "Setup"),
    ],
)
def test_what_may_carry_meaning_goes_to_the_model_with_its_place(check, text, place):
    assert repair(text, [check]) == (text, ())
    assert run_checks([check], text)[0].findings[0].span.of(text) == place


@pytest.mark.parametrize(
    ("check", "text"),
    [
        (NO_HASHTAGS, "The colour is orange. #ff5733"),
        (NO_EMPHASIS, "Edit __init__.py and __len__, then work out a*b*c and 长*宽*高."),
        (NUMBERED, "- [x] Pack\n- [ ] Post"),
        (BULLETS, "1. [x] Pack\n2. [ ] Post"),
        (BULLETS, "1. Pack\n2. Post\n\nRepeat step 2."),
        (BULLETS, "1986. A good year\n1987. A bad one"),
        (Check(count="parts", of=("***",), min=2), "Sizes:\n\n| S | M |\n|---|---|\n| 1 | 2 |"),
        (Check(count="titles", of=("<<", ">>")), "<h1>Rain</h1>\n\nIt fell."),
        (Check(count="emphasis", min=2), "We pick the young leaves by hand in the mountain air."),
        (Check(count="postscripts", of=("P.P.S",)), "She teaches at P.S. 118 in Queens."),
        (LEFTOVERS, "We have a new policy.\n\nKey changes:\n\n- We keep data for a year."),
        (LEFTOVERS, "It is out.\n\nThis version adds grammar checking and costs $5."),
        (LOWER, "Install\n=======\n\n.. code-block:: sh\n\n  make ALL\n"),
        (LOWER, "\\section{Intro}\nSee \\Cref{Fig}."),
        (LOWER, '{"Name": "Rain"}'),
    ],
)
def test_what_only_looks_like_a_fault_is_untouched(check, text):
    assert repair(text, [check]) == (text, ())


@pytest.mark.parametrize(
    ("terms", "before", "after"),
    [
        (
            LATIN,
            "That is left to others. Use a slice vs. a range.",
            "That is left to others. Use a slice versus a range.",
        ),
        ({"vs": "versus"}, "A slice vs. a range.", "A slice versus a range."),
        (LATIN, "An egg, e.g. Bantam eggs.", "An egg, for example Bantam eggs."),
        (LATIN, "Bring tea, etc. Then sit.", "Bring tea, and so on. Then sit."),
        (LATIN, "Tea (milk, etc.) and cups, etc.", "Tea (milk, and so on) and cups, and so on."),
        ({"and so on": "etc."}, "Tea, milk and so on.", "Tea, milk etc."),
        (
            {"repo": "repository"},
            "Clone the repo. npm is next.",
            "Clone the repository. npm is next.",
        ),
        ({"你": "您"}, "请你试用迷你音箱。", "请您试用迷你音箱。"),
        ({"帐号": "账号"}, "请输入帐号和密码。", "请输入账号和密码。"),
        (
            {"user": "admin"},
            "ASK THE USER NOW. Set USER first.",
            "ASK THE ADMIN NOW. Set USER first.",
        ),
        ({"rest": "REST"}, "Call a rest endpoint.", "Call a REST endpoint."),
        ({"user": "admin"}, "Add a user to the team.", "Add an admin to the team."),
        (
            {"setup": "installation"},
            "[Go](#setup) to setup.\n\n## Setup\n\n## After setup",
            "[Go](#setup) to installation.\n\n## Setup\n\n## After installation",
        ),
    ],
)
def test_a_glossary_replaces_whole_words(terms, before, after):
    assert repair(before, glossary(terms)).text == after


def test_a_piece_of_a_chinese_word_is_no_use_of_a_term():
    assert run_checks(glossary({"你": "您"}), "这是一款迷你音箱。")[0].met


@pytest.mark.parametrize(
    ("banned", "text", "used"),
    [
        ("synergy", "Real syn\u00adergy here.", "syn\u00adergy"),
        ("synergy", "Real syn\u200bergy\u00ad here.", "syn\u200bergy"),
        ("synergy", "**Real** syn**ergy** here.", "syn**ergy"),
        ("café", "Ne\u0301e in a cafe\u0301 here.", "cafe\u0301"),
        ("cafe\u0301", "A café here.", "café"),
        ("synergy", "Notes:\n\n\tWe value synergy in all that we do.", "synergy"),
        ("synergy", "<Note>\n\n    We value synergy here.\n\n</Note>", "synergy"),
        ("fund", "A re\u00adfund.", None),
        ("cafe", "A cafe\u0301.", None),
    ],
)
def test_a_word_is_found_as_a_reader_sees_it(banned, text, used):
    (verdict,) = run_checks([Check(count="phrase", of=(banned,), max=0)], text)
    assert [finding.quote for finding in verdict.findings] == [used] * bool(used)


NOT_PROSE = [
    *("`User, “x”!`", "{user}", "{{ User }}", "{% hint User %}", "%s", "/home/user/A.txt"),
    *(".github/", "--user", "user_id", "https://a.org/User", "<!-- A user. 🎉 -->", "$U_{ser}$"),
    *('<Tab name="User" />', "&amp;", "\n\n```py\nUser, **b**\n```\n\n"),
    "\n\nimport User from '@acme/user'\n\n",
]
PROSE = ["A user", "GitHub", "won! 🎉", "**so**", "it’s", "e.g.", "Done.", "\n\n", "\n- ", "\n# "]
REPAIRABLE = [
    *glossary({"user": "customer", "github": "GitLab", "hint": "tip", "acme": "Acme", **LATIN}),
    *(LOWER, NO_EMOJI, NO_EMPHASIS, NUMBERED),
    Check(count="lowercase", max=0),
    Check(count="symbol", of=("“", "’"), max=0),
    Check(count="titles", of=("<<", ">>")),
    Check(count="paragraphs", min=2, max=2),
    Check(count="parts", of=("***",), min=2),
    Check(count="start", of=("Read this.",)),
    Check(count="end", of=("Any questions?",)),
    Check(count="quoted"),
]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*PROSE, *PROSE, *NOT_PROSE]), min_size=2, max_size=12),
    st.lists(st.sampled_from(REPAIRABLE), min_size=2, max_size=6),
)
def test_no_repair_changes_a_byte_outside_prose(pieces, checks):
    rest = repair(" ".join(pieces), checks).text
    for piece in filter(NOT_PROSE.__contains__, pieces):
        _, kept, rest = rest.partition(piece.strip())
        assert kept
