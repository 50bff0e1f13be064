"""/v1, driven by langchain-openai."""

import asyncio

import openai
import pytest
from langchain_openai import ChatOpenAI
from pydantic import BaseModel
from support.chat_server import Fail
from support.serving import HeldModel, alone, serving

BRIEF = "Describe tea in under 9 words."


class Drink(BaseModel):
    name: str


def chat(server, **options):
    return ChatOpenAI(model="verified", base_url=f"{server.url}/v1", api_key="none", **options)


def test_chunks_keep_coming_while_the_text_is_made():
    """The model is held until the client has parsed several, which comments would never give."""
    model, texts = HeldModel(), []

    async def read(server):
        async for chunk in chat(server, stream_chunk_timeout=20).astream(BRIEF):
            texts.append(chunk.text)
            if len(texts) == 5:
                model.go.set()

    with serving(alone(model), keep_alive_seconds=0.01) as server:
        asyncio.run(read(server))
    assert (texts[:5], "".join(texts)) == ([""] * 5, "Tea is old.")


def test_bound_tools_go_unused_and_structured_output_is_parsed(fake_server):
    models = fake_server(writer=["Tea is old.", '{"name": "tea"}'])
    with serving(models.options) as server:
        reply = chat(server).bind_tools([Drink]).invoke(BRIEF)
        assert (reply.text, reply.tool_calls) == ("Tea is old.", [])
        assert chat(server).with_structured_output(Drink).invoke(BRIEF) == Drink(name="tea")
        with pytest.raises(openai.BadRequestError, match="use response_format"):
            chat(server).with_structured_output(Drink, method="function_calling").invoke(BRIEF)


def test_a_failure_in_a_stream_is_raised_with_its_cause(fake_server):
    models = fake_server(writer=[Fail(401)])
    with serving(models.options) as server, pytest.raises(openai.APIError, match="401"):
        list(chat(server).stream(BRIEF))
