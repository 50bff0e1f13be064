"""What is said of the texts that were given, and in which language."""

import pytest

import redraft
from redraft.api import history
from redraft.api.batch import open_batch

UNCLOSED = "Tea is old.\n\n```sh\nmake tea"
CHINESE = "茶起源于中国云南，至今已有几千年的历史，是世界上最受欢迎的饮料之一。"


def alone(*script):
    return {"model": redraft.ScriptedModel(script), "critic_model": "none"}


@pytest.mark.parametrize(
    ("text", "brief", "expected"),
    [
        ("Tea.", "", "Nothing was checked"),
        (CHINESE, "", "未做任何检查"),
        (CHINESE, "Be kind.", "Nothing was checked"),
        ("Tea.", "语气要友好。", "未做任何检查"),
    ],
)
def test_a_report_is_in_the_language_of_the_brief_or_else_the_text(text, brief, expected):
    (warning,) = redraft.check(text, brief=brief).warnings
    assert warning.startswith(expected)


def test_a_report_and_a_run_say_where_the_text_may_be_misread():
    (warning,) = redraft.check(UNCLOSED, max_words=50).warnings
    assert "never closed" in warning
    assert warning in redraft.improve(UNCLOSED, max_words=50, **alone()).warnings


def test_a_run_says_once_that_code_repairs_nothing():
    result = redraft.improve(".. note:: Tea is old.", max_words=50, **alone())
    assert sum("reStructuredText" in warning for warning in result.warnings) == 1


def test_a_source_is_read_in_the_named_encoding(tmp_path):
    (source := tmp_path / "notes.txt").write_bytes("Чай".encode("koi8-r"))
    options = alone("Tea is old.")
    redraft.write("Describe tea.", sources=source, encoding="koi8-r", **options)
    assert "Чай" in options["model"].requests[0].messages[-1].content


@pytest.mark.parametrize(("encoding", "warned"), [(None, True), ("gbk", False)])
def test_a_batch_says_which_encoding_it_assumed(tmp_path, encoding, warned):
    (table := tmp_path / "briefs.csv").write_bytes(f"brief\n介绍一下：{CHINESE}\n".encode("gbk"))
    options = alone(CHINESE) | {"encoding": encoding}
    with open_batch(table, tmp_path / "out.csv", None, 1, **options) as batch:
        (row,) = batch
    assert any("briefs.csv" in warning for warning in row.warnings) is warned


def test_a_new_run_and_a_resumed_one_open_in_the_runs_language():
    opened, *_ = redraft.stream("介绍一下茶。", review=True, **alone(CHINESE))
    resumed, *_ = history.resuming(opened.run_id, accept=True)
    assert (opened.language, resumed.language) == ("zh", "zh")
