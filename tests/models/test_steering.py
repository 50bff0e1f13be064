"""Steering under a vocabulary like SmolLM3's, which joins a mark to the line ends after it."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from redraft.calls.request import ChatMessage, Steering
from redraft.models.embedded.engine import Token
from redraft.models.embedded.model import EmbeddedModel
from redraft.models.protocol import Request


class FakeEngine:
    """Stands for llama.cpp, and writes the tokens that it is given until it is stopped."""

    workers = ThreadPoolExecutor(1)

    def __init__(self, *script, then=()):
        self.scripts, self.vocabulary, self.bodies = [script, *then], [], []

    def prompt(self, messages):
        return messages[-1].content

    def tokens(self, text):
        pieces = re.findall(r" ?[A-Za-z]+| ?[一-鿿]{1,2}|[^\w\s]\n*|\s+|.", text)
        self.vocabulary += pieces
        return [Token(self.vocabulary.index(piece), piece.encode()) for piece in pieces]

    def complete(self, body, on_chunk):
        self.body = body
        self.bodies.append(body)
        chunks = [*((token, None) for token in self.scripts.pop(0)), ("", "stop")]
        any(on_chunk({"choices": [{"text": t, "finish_reason": end}]}) for t, end in chunks)

    def spelt(self, ids):
        return [self.vocabulary[token] for token in ids]


class Nowhere:
    def write(self, text):
        pass


def written(engine, **steering):
    request = Request((ChatMessage("user", "Tea."),), steering=Steering(**steering))
    return asyncio.run(EmbeddedModel("local:fake", engine).complete(request, Nowhere())).text


@pytest.mark.parametrize(
    ("script", "wanted"),
    [
        (["Tea", " is", " old", ".\n\n", "It", " is", " green", "."], "Tea is old."),
        (["Tea", " is", " old", ".", " It", " is", " green", "."], "Tea is old."),
        (["Tea", " costs", " 3", ".", "5", " euros", ".", " It"], "Tea costs 3.5 euros."),
        (["茶很", "古老", "。\n\n", "它是", "绿的", "。"], "茶很古老。"),
        (["茶很", "古老", "。它", "是绿的", "。"], "茶很古老。"),
    ],
)
def test_a_text_that_is_long_enough_stops_where_its_sentence_ends(script, wanted):
    assert written(FakeEngine(*script), enough_words=3).strip() == wanted


@pytest.mark.parametrize("lead_in", ["Here it is:\n\n", "正文如下：\n\n"])
def test_a_lead_in_ends_with_a_whole_token(lead_in):
    engine = FakeEngine("Tea", ".")
    assert written(engine, after=lead_in) == "Tea."
    assert engine.spelt(engine.body["prompt"][1:])[-1] == lead_in[-3:]


def test_a_space_that_belongs_to_the_next_word_is_left_to_the_model():
    engine = FakeEngine(" Come", " soon", ".")
    assert written(engine, opening="P.S. ") == "P.S. Come soon."
    assert "".join(engine.spelt(engine.body["prompt"][1:])) == "P.S."


def test_where_a_banned_comma_is_wanted_the_sentence_goes_on_without_it():
    engine = FakeEngine("It", " is", " hot", ",", " green", then=[[" and", " green", "."]])
    assert written(engine, avoided=",") == "It is hot and green."
    assert "".join(engine.spelt(engine.body["prompt"][1:])) == "It is hot"


def test_a_sentence_that_would_stop_at_a_banned_comma_is_written_again():
    first = ["Tea", " helps", ".", " Whether", " you", " run", " or", " swim", ",", " drink"]
    engine = FakeEngine(*first, then=[["."], [" Runners", " love", " it", "."]])
    assert written(engine, avoided=",") == "Tea helps. Runners love it."


def test_a_sentence_is_written_again_only_so_often():
    again = [["."], ["If", " you", " run", ","]]
    engine = FakeEngine("When", " you", " run", ",", then=[*again, *again, ["."], [" drink", "."]])
    assert written(engine, avoided=",") == "If you run drink."
    assert f"\\U{ord('.'):08X}" in engine.body["grammar"]


def test_a_chinese_word_is_favoured_without_a_space_before_it():
    engine = FakeEngine("好。")
    written(engine, favoured=("终身保修", "lifetime"), favour=2.0)
    assert engine.spelt(token for token, _ in engine.body["logit_bias"]) == ["终身", " lifetime"]


def test_a_word_is_favoured_until_it_has_been_used_as_often_as_wanted():
    engine = FakeEngine("Green", " tea", " is", " tea", " tea", then=[(" at", " its", " best.")])
    text = written(engine, favoured=("tea", "tea", "leaf"), favour=2.0, is_free=True)
    favoured = [engine.spelt(token for token, _ in body["logit_bias"]) for body in engine.bodies]
    assert (text, favoured) == ("Green tea is tea at its best.", [[" tea", " leaf"], [" leaf"]])
