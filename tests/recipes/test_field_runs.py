"""Runs whose texts have fields, a limit in characters, or a schema."""

import json

import pytest
from pydantic import BaseModel, Field, field_validator

import redraft
from redraft import Check, InputError, ModelError, Part, ScriptedModel

SHORT_TITLE = Check(count="characters", max=20, within=Part(unit="field", name="title"))
LONG = "Rain is coming to the whole town soon"


def written(*replies, brief="Warn of the weather.", **options):
    model = ScriptedModel(replies)
    result = redraft.write(brief, model=model, critic_model="none", **options)
    return result, [request.messages[-1].content for request in model.requests], model


@pytest.mark.parametrize(
    ("form", "reply", "value"),
    [
        ("**Title:** {}\n\nBring a coat.", "Rain is coming", "Rain is coming"),
        ("Title: {}\nBody: Bring a coat.", "Title: Rain is coming", "Rain is coming"),
        ("Title: {}\nBody: Bring a coat.", "Title: Rain soon\nBody: Other.", "Rain soon"),
        ('{{"title": "{}", "n": 1}}', 'Rain is "coming"', r"Rain is \"coming\""),
        ('{{"title": "{}", "n": 1}}', '"title": "Rain soon"', "Rain soon"),
        ('{{"title": "{}", "n": 1}}', '{"title": "Rain soon", "n": 2}', "Rain soon"),
        ("| Title | Day |\n|---|---|\n| {} | Monday |", "Rain | soon", r"Rain \| soon"),
    ],
)
def test_a_field_is_mended_alone_and_keeps_its_form(form, reply, value):
    result, prompts, _ = written(form.format(LONG), reply, checks=[SHORT_TITLE])
    assert (result.text, result.passed) == (form.format(value), True)
    assert "- Title (about" in prompts[0]
    assert f"<passage>\n{LONG}\n</passage>" in prompts[1]
    assert "17 characters" in prompts[1]


def test_a_value_that_is_still_too_long_is_asked_for_again_in_the_same_revision():
    replies = f"Title: {LONG}", "Rain is coming to the town", "Rain is coming"
    result, prompts, _ = written(*replies, checks=[SHORT_TITLE], max_revisions=1)
    assert result.text == "Title: Rain is coming"
    assert "26 characters, at most 20" in prompts[2]


def test_only_the_sentence_at_fault_in_a_body_is_edited():
    no_hype = Check(count="phrase", of="amazing", max=0, within=Part(unit="field", name="body"))
    draft = "Subject: An amazing day\nBody: The rain is amazing. Bring a coat."
    result, _, _ = written(draft, "The rain is heavy.", checks=[no_hype])
    assert result.text == draft.replace("is amazing", "is heavy")


def test_a_limit_in_characters_is_aimed_at_and_met_by_a_cut():
    kept = "The library opens late on Friday for the reading group."
    long = (
        "Everyone is welcome to come along and listen. We have tea and biscuits for all who stay."
    )
    short = "Everyone is welcome to come along and listen."
    limit = Check(count="characters", max=135)
    result, prompts, _ = written(f"{kept}\n\n{long}", short, checks=[limit])
    assert "(115 characters)" in prompts[0]
    assert (result.text, result.drafts[1].origin) == (f"{kept}\n\n{short}", "edit")


class Notice(BaseModel):
    title: str = Field(max_length=20)
    days: int

    @field_validator("days")
    @classmethod
    def within_a_week(cls, days):
        if days > 7:
            raise ValueError("must be within a week")
        return days


def test_output_is_an_instance_and_both_roles_see_the_schema():
    replies = {"title": LONG, "days": 2}, {"title": "Rain", "days": 2}
    result, prompts, model = written(*replies, output=Notice)
    assert (result.output, result.passed) == (Notice(title="Rain", days=2), True)
    assert all(json.dumps(Notice.model_json_schema()) in prompt for prompt in prompts)
    assert 'fits the schema ("maxLength": 20)' in prompts[1]
    assert model.requests[0].schema == Notice.model_json_schema()
    assert json.loads(result.model_dump_json())["output"] == replies[1]


def test_a_models_own_validators_count():
    result, prompts, _ = written(*[{"title": "Rain", "days": 9}] * 9, output=Notice)
    assert (result.passed, result.output) == (False, None)
    assert "must be within a week" in prompts[1]
    assert not redraft.check('{"title": "Rain", "days": 9}', checks=[Notice]).passed
    assert redraft.check('```json\n{"title": "Rain", "days": 2}\n```', checks=Notice).passed


def test_a_schema_is_read_from_a_file(tmp_path):
    file = tmp_path / "schema.json"
    file.write_text('{"required": ["title"]}', encoding="utf-8-sig")
    assert not redraft.check("{}", schema=file).passed
    for content, error in [("{", "not JSON"), ("[]", "not a JSON schema"), ('{"type": 3}', "bad")]:
        file.write_text(content)
        with pytest.raises(InputError, match=error):
            redraft.check("{}", schema=file)
    with pytest.raises(InputError, match="pydantic"):
        redraft.check("{}", output=dict)


def plain(prompt):
    return "Bring a coat." if "Warn of the weather." in prompt else ""


async def awaited(prompt):
    return plain(prompt)


async def scripted(request):
    return plain(request.messages[-1].content)


@pytest.mark.parametrize("model", [plain, awaited, ScriptedModel(scripted)])
def test_a_function_is_a_model(model):
    result = redraft.write("Warn of the weather.", model=model, critic_model="none", max_words=5)
    assert (result.text, result.passed) == ("Bring a coat.", True)


@pytest.mark.parametrize(
    ("model", "error"),
    [
        (lambda prompt: None, "returned a NoneType"),
        (lambda prompt: 1 / 0, "raised ZeroDivisionError"),
        (lambda prompt: next(iter(())), "StopIteration"),
    ],
)
def test_a_function_that_fails_is_a_model_error(model, error):
    with pytest.raises(ModelError, match=error):
        redraft.write("Warn of the weather.", model=model)
