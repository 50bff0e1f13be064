import random

import pytest

from redraft.errors import InputError
from redraft.files.encoding import decode

CHINESE = [
    "你好",
    "写诗",
    "联通",
    "写一首诗",
    "用Python写",
    "A和B",
    "价格 5 元\n",
    "請寫一封關於這個產品的郵件。",
]
WESTERN = [
    "café",
    "It’s fine",
    "£5 ½",
    "ação não",
    "DESCRIÇÃO",
    "“Hi” – it’s €5",
    "Größe",
    "éléments",
]


@pytest.mark.parametrize(
    ("text", "codec"),
    [(text, codec) for text in CHINESE for codec in ("gbk", "utf-8")]
    + [(text, codec) for text in WESTERN for codec in ("cp1252", "utf-8")]
    + [(text, "utf-8") for text in ("", "да", "5 μm × 2", "ˈæpl", "ʻōlelo", "e\u0301")]
    + [("表情 😀 也能写", "gb18030")]
    + [("Напишите короткое письмо о нашем новом продукте и его цене.", "cp1251")],
)
def test_short_texts_are_read_rightly(text, codec):
    assert decode(text.encode(codec), "brief") == text


@pytest.mark.parametrize("text", ["Hi", "Café au lait\n", "一封信\n上一封\n", "Привет, мир\n"])
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_with_or_without_a_mark(text, codec):
    assert decode(text.encode(codec), "brief") == text


def test_line_ends_become_newlines():
    assert decode(b"a\r\nb\rc\n", "brief") == "a\nb\nc\n"


def test_damaged_utf8_is_reported_with_its_line():
    with pytest.raises(InputError, match="brief is UTF-8, but line 2"):
        decode("这是第一行文字\n".encode() + b"\xff", "brief")


@pytest.mark.parametrize(
    "data",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", bytes(64), b"stray\0 null\n"]
    + [random.Random(seed).randbytes(size) for seed in range(3) for size in (200, 4096)],
    ids=len,
)
def test_binary_data_is_refused(data):
    with pytest.raises(InputError, match="is not text"):
        decode(data, "brief")
