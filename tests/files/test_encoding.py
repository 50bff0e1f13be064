import random

import pytest

from redraft.errors import InputError
from redraft.files.encoding import decode, encoding_of

CHINESE = [
    "你好",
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
    "ação não",
    "“Hi” – it’s €5",
    "Größe",
    "éléments",
]


@pytest.mark.parametrize(
    ("text", "codec"),
    [(text, codec) for text in CHINESE for codec in ("gbk", "utf-8")]
    + [(text, codec) for text in WESTERN for codec in ("cp1252", "utf-8")]
    + [(text, "utf-8") for text in ("", "да", "5 μm × 2", "ˈæpl", "ʻōlelo", "e\u0301")]
    + [("東京 Sale", "shift_jis"), ("台北 特價", "big5"), ("안녕하세요 세일", "euc_kr")]
    + [("Příliš žluťoučký kůň úpěl ódy", "cp1250"), ("Zażółć gęślą jaźń", "cp1250")]
    + [(text, "utf-8") for text in ("BM is a make", "~{hi~}", "写诗")]
    + [("表情 😀 也能写", "gb18030")]
    + [("Напишите короткое письмо о нашем новом продукте и его цене.", "cp1251")],
)
def test_short_texts_are_read_rightly(text, codec):
    assert decode(text.encode(codec), "brief") == text


@pytest.mark.parametrize(
    "text", ["Hi there", "Café au lait\n", "一封信\n上一封\n", "Привет, мир\n"]
)
@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_with_or_without_a_mark(text, codec):
    assert decode(text.encode(codec), "brief") == text


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("Café au lait", "cp1252", "Windows-1252"),
        ("東京 Sale", "shift_jis", "Shift-JIS"),
        ("写一首诗", "gbk", "GB18030"),
    ],
)
def test_an_assumed_encoding_is_named_in_words_that_the_option_takes(text, codec, label):
    data = text.encode(codec)
    (warning,) = encoding_of(data, "a.txt").warnings("a.txt")
    assert f"was read as {label}." in warning
    assert decode(data, "a.txt", label) == text
    assert not encoding_of(data, "a.txt", label).warnings("a.txt")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("£5 ½", "cp1252"),
        ("Price: £5", "cp1252"),
        ("DESCRIÇÃO", "latin-1"),
        ("Hi", "utf-16-le"),
        ("東京", "iso2022_jp"),
    ],
)
def test_a_named_encoding_settles_what_no_guess_can(text, codec):
    assert decode(text.encode(codec), "brief", codec) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_guess_and_is_not_misread_under_another_files_encoding(codec):
    data = "写一首诗".encode(codec)
    assert decode(data, "brief", "gbk") == "写一首诗"
    assert not encoding_of(data, "brief").warnings("brief")


@pytest.mark.parametrize("name", ["klingon", "zip", "", "a\0"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match="There is no encoding"):
        decode(b"Hi", "brief", name)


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
