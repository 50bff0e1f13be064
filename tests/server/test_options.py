"""One declaration of an option serves every door, and the doors answer in the reader's language."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import pytest
from pydantic import ValidationError
from support.serving import alone, serving
from typing_extensions import TypedDict

import redraft
from redraft.api.idempotent import digest
from redraft.api.options import HTTP, MCP, Option, Phrase, Positive
from redraft.loop.recipe import MOST_REVISIONS
from redraft.server.options import taking
from redraft.server.schemas import Body, NewRun


def body_of(kind, door=HTTP):
    class Declared(TypedDict):
        new: Annotated[kind | None, Option("Its help.", HTTP)]

    return taking(Declared, door)(Body)


def test_a_declared_option_becomes_a_field_of_its_doors_only():
    body = body_of(Positive)
    assert body(new=3).given() == {"new": 3}
    assert body.model_json_schema()["properties"]["new"]["description"] == "Its help."
    assert not body_of(Positive, MCP).model_fields


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (Positive, 0),
        (Positive, 10**9 + 1),
        (Sequence[Phrase], [" "]),
        (Sequence[Phrase], ["a" * 1001]),
        (Sequence[Phrase], ["a"] * 501),
    ],
)
def test_a_field_has_the_options_range_and_the_limits_of_http(kind, value):
    with pytest.raises(ValidationError):
        body_of(kind)(new=value)


@pytest.mark.parametrize("kind", [str, Path, Any, Sequence[Any], Sequence[int | str]])
def test_a_type_that_could_name_a_path_or_code_is_never_taken_over(kind):
    with pytest.raises(TypeError, match="restricted type"):
        body_of(kind)


def test_an_option_allows_as_many_revisions_as_a_recipe():
    assert NewRun(max_revisions=MOST_REVISIONS).given("brief") == {"max_revisions": MOST_REVISIONS}
    with pytest.raises(ValidationError):
        NewRun(max_revisions=MOST_REVISIONS + 1)


def test_a_request_has_the_digest_that_earlier_releases_stored():
    stored = {
        "budget_tokens": 9,
        "brief": "Tea.",
        "ban": ["old"],
        "max_words": 5,
        "seed": 2**31 - 1,
    }
    assert NewRun(**stored).digest() == digest(stored)


@pytest.mark.parametrize(
    ("fields", "status", "english", "chinese"),
    [
        ({"brief": " "}, 422, "The brief is empty.", "写作要求是空的。"),
        ({"min_words": 9, "max_words": 2}, 422, "If the brief was misread", "被误读"),
        ({"drop": [7]}, 422, "has no item '7'", "没有 '7' 这一项"),
        ({"sources": [{"name": "a", "text": ""}]}, 422, "The source a has no", "资料“a”"),
        ({"checks": [{"count": "function", "of": ["a:b"]}]}, 422, "outside code", "外部代码"),
        ({"model": "other"}, 403, "offers no model 'other'", "不提供模型 'other'"),
        ({"encoding": "gbk"}, 422, "cannot set encoding", "encoding"),
    ],
)
def test_a_refusal_is_worded_in_either_language(fields, status, english, chinese):
    with serving(alone(redraft.ScriptedModel([]))) as server:
        for language, expected in (("en", english), ("zh", chinese)):
            body = {"brief": "Describe tea."} | fields
            response = server.post("/api/runs", params={"language": language}, json=body)
            assert response.status_code == status
            assert expected in response.json()["error"]["message"]
