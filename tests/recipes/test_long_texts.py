import itertools
import re

from support.chat_server import Fail
from support.fake_server import answers, between, questions

import redraft
from redraft.text.counting import count_words, estimate_tokens

_NAMES = ("".join(letters) for letters in itertools.product("bdfgklmnprst", "aeiou", repeat=3))


def prose(count):
    """Paragraphs of 50 words that never repeat."""
    sentences = [
        " ".join(itertools.islice(_NAMES, 10)).capitalize() + "." for _ in range(count // 10)
    ]
    return "\n\n".join(" ".join(sentences[n : n + 5]) for n in range(0, len(sentences), 5))


def rude_critic(prompt):
    if "<draft>" not in prompt:
        return questions(("polite", "Is it polite?"))
    return answers(("Shut up.", "Be kind.") if "Shut up." in between("draft", prompt) else "yes")


def test_a_document_longer_than_the_context_is_read_whole_by_sections(fake_server):
    text = f"{prose(2000)}\n\nShut up.\n\n{prose(500)}"
    server = fake_server(writer=["unused"], reviser=["Please listen."], critic=rude_critic)
    result = redraft.improve(text, brief="Keep it polite.", context_tokens=2500, **server.options)
    assert (result.passed, result.text) == (True, text.replace("Shut up.", "Please listen."))
    assert max(estimate_tokens(p) for role in server.roles for p in server.prompts(role)) < 2500
    read = [between("draft", prompt) for prompt in server.prompts("critic")]
    assert set(text.split()) <= set(" ".join(read).split())
    assert sum(text[:50] in section for section in read) == 1, "an unchanged section is read once"


def test_a_context_that_was_not_known_is_learnt_from_the_overflow(fake_server):
    def critic(prompt):
        too_long = {"error": {"code": "context_length_exceeded", "message": "Too long."}}
        return Fail(400, too_long) if estimate_tokens(prompt) > 2500 else rude_critic(prompt)

    text = f"{prose(3000)}\n\nShut up."
    server = fake_server(writer=["unused"], reviser=["Please listen."], critic=critic)
    result = redraft.improve(text, brief="Keep it polite.", **server.options)
    assert (result.passed, result.text) == (True, text.replace("Shut up.", "Please listen."))


def test_a_long_target_is_reached_by_outline_and_sections(fake_server):
    def writer(prompt):
        if parts := re.search(r"in (\d+) consecutive parts", prompt):
            return {f"part{n + 1}": f"Topic {n + 1}" for n in range(int(parts[1]))}
        return prose(int(re.search(r"in about (\d+) words", prompt)[1]) * 9 // 10)

    server = fake_server(writer=writer)
    result = redraft.write("Write a report of about 6,000 words on tea.", **server.options)
    assert (result.passed, len(result.drafts)) == (True, 1)
    assert "Write only part 2" in server.prompts("writer")[2]
    assert between("draft", server.prompts("writer")[2]) in result.text


def test_a_short_text_is_continued_ahead_of_its_close(fake_server):
    body, more, close = prose(100), prose(100), "\n\nYours,\nSam"
    server = fake_server(writer=[body + close], reviser=[more])
    result = redraft.write("Write a letter of about 200 words.", **server.options)
    assert (result.passed, result.text) == (True, f"{body}\n\n{more}{close}")
    assert result.drafts[1].origin == "continuation"


def test_a_text_slightly_too_long_loses_words_from_one_paragraph(fake_server):
    text = prose(300)
    server = fake_server(
        writer=["unused"], reviser=lambda p: between("passage", p).partition(". ")[2]
    )
    result = redraft.improve(text, min_words=280, max_words=295, **server.options)
    assert (result.passed, count_words(result.text), len(server.requests)) == (True, 290, 1)
