import pytest

from redraft.text.counting import count_words, estimate_tokens


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 0),
        ("Don't use well-known tricks.", 4),
        ("It cost $1,000.50 — or so—we hear", 7),
        ("# Title\n\n1. one\n2. two\n\n> three\n\n---\n\n- [x] four", 5),
        ("**un**believable *and* ~~gone~~", 3),
        ('See [the guide](https://example.com/a_(b) "A title") ![a chart](c.png)', 3),
        ("Visit https://example.com/a,b today", 3),
        ("Run `make all` now\n\n```sh\nmake clean all\n```", 4),
        ("---\ntitle: Not counted\n---\nOne two", 2),
        ("\ufeff---\r\ntitle: Not counted\r\n---\r\nOne two\r\n", 2),
        ("---\nRules, not front matter\n---\nOne", 5),
        ("```\nA fenced reply\n```", 3),
        ("| a | b |\n|---|---|\n| c | d |", 4),
        ("one<br>two <!-- not this --> <<three>>", 3),
        ("\tAn indented paragraph.\n\n\tAnd another.", 5),
        ("Code:\n\n    x = f(y)\n", 1),
        ("    wholly indented\n    text", 3),
        ("---\nSubject: Hi\n\nBetween rules.\n---", 4),
        ("[Anna]: Hello", 2),
        ("你好，世界。", 6),
        ("他说：“你好。”", 8),
        ("使用Python 3写**代码**", 7),
        ("ひらがな", 4),
        ("“Quoted words” 🎉", 2),
    ],
)
def test_words_are_counted_as_a_word_processor_would(text, words):
    assert count_words(text) == words


def test_token_estimates_are_slightly_generous():
    assert estimate_tokens("") == 0
    assert 100 < estimate_tokens("The quick brown fox jumps over the lazy dog. " * 10) < 150
    assert 100 <= estimate_tokens("字" * 100) <= 130
