import pytest

from redraft.text.language import is_chinese, is_written_in

ENGLISH = "The meeting has moved to Friday, and we hope that you can come with your team."
SPANISH = "La reunión se ha trasladado al viernes y esperamos que puedas venir con tu equipo."
CHINESE = "会议改到周五举行，希望你能和团队一起来参加。"
JAPANESE = "会議は金曜日に変更になりましたので、ぜひご参加ください。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CHINESE, True),
        ("写一篇关于 Kubernetes Operator 和 GitOps 的博客", True),
        ('把这句话翻译成中文："The quick brown fox jumps over the lazy dog again and again"', True),
        ("Explain “塞翁失马，焉知非福” briefly", False),
        ("Write a story about the idiom 塞翁失马焉知非福", False),
        (JAPANESE, False),
        ("", False),
    ],
)
def test_is_chinese(text, expected):
    assert is_chinese(text) is expected


@pytest.mark.parametrize(
    ("text", "code", "expected"),
    [
        (ENGLISH, "en", True),
        (ENGLISH.upper(), "en", True),
        (ENGLISH, "es", False),
        (ENGLISH, "zh", False),
        (SPANISH.upper(), "es", True),
        (SPANISH, "en", False),
        (CHINESE, "zh", True),
        (CHINESE, "ja", False),
        (JAPANESE, "ja", True),
        (JAPANESE, "zh", False),
        ("회의가 금요일로 옮겨졌습니다", "ko", True),
        ("Встреча перенесена на пятницу, и мы надеемся, что вы придёте.", "ru", True),
        ("OK", "de", None),
        ("12345", "en", None),
        (ENGLISH, "xx", None),
    ],
)
def test_a_language_is_told_or_left_undecided(text, code, expected):
    assert is_written_in(text, code) is expected
