import sys

import pytest

from redraft.checks import functions
from redraft.checks.check import Check, Part
from redraft.checks.given import as_check, glossary
from redraft.checks.kinds import outside
from redraft.checks.run import run_checks
from redraft.errors import InputError
from redraft.requirements import Finding


def outcome(value, text="Some text.\nIt is very good."):
    return run_checks([as_check(value)], text)[0]


def python(program, *arguments):
    return {"count": "command", "of": [sys.executable, "-c", program, *arguments]}


def test_a_table_gets_its_natural_range_and_survives_json():
    check = as_check({"count": "phrase", "of": "refund", "within": {"unit": "title"}})
    assert check == Check(count="phrase", of=("refund",), within=Part(unit="title"), min=1)
    assert Check.model_validate_json(check.model_dump_json()) == check
    assert as_check({"count": "emoji"}).max == 0


@pytest.mark.parametrize(
    ("value", "said"),
    [
        ({"count": "words", "maxx": 3}, "'maxx'. Did you mean 'max'"),
        ({"count": "word", "max": 3}, "'word'. Did you mean 'words'"),
        ({"count": "words", "max": 3, "within": {"unit": "sentense"}}, "mean 'sentence'"),
        ({"count": "items", "of": "bullets", "max": 3}, "mean 'bullet'"),
        ({"max": 3}, "needs `count`"),
        ({"count": ["words"], "max": "many"}, "cannot be"),
        ({"count": "words"}, "no range"),
        ({"count": "words", "min": 5, "max": 2}, "above `max`"),
        ({"count": "words", "max": -1}, "negative"),
        ({"count": "words", "of": "synergy", "max": 0}, "'phrase'"),
        ({"count": "phrase"}, "needs `of`"),
        ({"count": "phrase", "of": " "}, "empty"),
        ({"count": "pattern", "of": "("}, "bad regular expression"),
        ({"count": "json", "json_schema": {"type": "text"}}, "bad JSON schema"),
        ({"count": "language", "of": "Spanish"}, "ISO 639-1"),
        ({"count": "words", "max": 3, "within": {"unit": "part"}}, "separator"),
        ("short", "is not a check"),
    ],
)
def test_a_bad_check_is_refused_with_its_remedy(value, said):
    with pytest.raises(InputError, match=said):
        as_check(value)


def test_a_glossary_of_spellings_matches_case():
    checks = glossary({"Github": "GitHub"})
    assert [run_checks(checks, text)[0].met for text in ("GitHub", "Github")] == [True, False]
    with pytest.raises(InputError, match="term to use"):
        glossary({"utilize": ""})


@pytest.mark.parametrize(
    ("returned", "faults"),
    [(True, 0), (None, 0), ([], 0), (False, 1), ("Too dull", 1), (iter(["a", "b"]), 2)],
)
def test_what_a_function_may_return(returned, faults):
    found = outcome(lambda text: returned)
    assert (found.met, len(found.findings)) == (not faults, faults)


def test_a_function_s_quote_is_located():
    found = outcome(lambda text: [Finding(requirement="", message="Weak", quote="VERY")])
    assert (found.findings[0].quote, found.findings[0].span) == ("very", (17, 21))


def test_a_function_that_raises_is_undecided():
    found = outcome(lambda text: 1 / 0)
    assert found.met is None
    assert "ZeroDivisionError" in found.evidence


def test_functions_are_stored_by_import_path(monkeypatch):
    from keyword import iskeyword
    from textwrap import dedent

    assert as_check(dedent).of == ("textwrap:dedent",)
    local = as_check(iskeyword)
    assert outcome(local, "while").met
    monkeypatch.setattr(functions, "_local_functions", {})  # as in another process
    with pytest.raises(InputError, match="top level"):
        outcome(local)


def test_a_linter_s_lines_become_findings():
    program = (
        "import sys; assert sys.argv[1].endswith('.md') and 'very' in open(sys.argv[1]).read();"
        "print(sys.argv[1] + \":2:7:Style.Weasel:Avoid 'very good'.\")"
    )
    (finding,) = outcome(python(program, "{file}")).findings
    assert (finding.message, finding.quote) == ("Style.Weasel:Avoid 'very good'.", "very good")


def test_a_command_reads_standard_input_and_sees_no_keys(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    program = "import os, sys; sys.exit('OPENAI_API_KEY' in os.environ or not sys.stdin.read())"
    assert outcome(python(program)).met


def test_a_command_that_rejects_breaks_or_hangs(monkeypatch):
    assert "too dull" in outcome(python("exit('too dull')")).findings[0].message
    assert outcome(python("exit(2)")).met is None
    monkeypatch.setattr(outside, "COMMAND_SECONDS", 0.1)
    assert outcome(python("import time; time.sleep(9)")).met is None


def test_a_missing_program_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot be run"):
        outcome({"count": "command", "of": str(tmp_path / "absent")})
