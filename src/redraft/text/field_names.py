"""What a field is called, and which labels mean the same field."""

import re
import unicodedata
from functools import lru_cache

# Each row is one field under its usual labels. The first is its name in this module.
_SYNONYMS = """
    subject, subject line, email subject, 主题, 邮件主题, 邮件标题, 主旨, 件名, betreff,
        betreffzeile, objet, asunto, assunto, oggetto, onderwerp
    preview, preview text, preview line, preheader, preheader text, 预览, 预览文字, 预览文本,
        预览语, vorschau, vorschautext
    body, body text, body copy, email body, message body, main text, primary text, text, copy,
        content, message, email, 正文, 内容, 文案, 邮件正文, 正文内容, 本文, inhalt,
        corps, texte, cuerpo, texto, corpo, testo
    title, title tag, 标题, 题目, 主标题, 標題, タイトル, titel, titre, título, titolo
    headline, heading, header, 大标题, 見出し, überschrift, titular
    subtitle, subhead, subheading, subheadline, subheader, 副标题, untertitel, sous titre, subtítulo
    description, desc, 描述, 简介, 说明, 介绍, beschreibung, descripción, descrição, descrizione
    summary, abstract, tl;dr, tldr, 摘要, 概要, 总结, zusammenfassung, résumé, resumen
    cta, call to action, button, button text, button label, cta button, cta text,
        按钮, 按钮文案, 行动号召
    tagline, slogan, strapline, 口号, 标语, 广告语
    tag, hashtag, 标签, 话题, 话题标签
    keyword, 关键词, 关键字
    caption, 配文, 图注
    alt, alt text, 替代文本
    question, q, 问, 问题
    answer, a, 答, 回答, 答案
    slug, url slug
    signature, sign off, 落款, 署名
"""
# A writer who is asked for one of these may label it as the other.
_NEAR = ({"title", "headline"}, {"title", "subject"}, {"body", "description"})
_ONE_LINE = {"subject", "preview", "title", "headline", "subtitle", "cta", "tagline", "slug"}
_SHORT_NAMES = {
    "subject line": "subject",
    "email subject": "subject",
    "email subject line": "subject",
    "preview text": "preview",
    "preview line": "preview",
    "preheader text": "preheader",
    "body text": "body",
    "body copy": "body",
    "email body": "body",
    "message body": "body",
    "call to action": "cta",
}
_REPEATED = {"headline", "description", "title", "subject", "subtitle", "caption", "tagline"}
_ASIDE = re.compile(r"\([^()]*\)")
_NUMBERED = re.compile(
    r"(?:\s+(?:option|variant|version))?(?:[\s#]*\d{1,3}|\s+[a-e]|(?<=[^\0-\x7f])[a-e一二三四五六七八九十])$"
)
_CHOICES = re.compile(r"s? (?:options|ideas|variants|variations|alternatives)$")
_WORD = re.compile(r"[^\W_]+(?:['’;][^\W_]+)?")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_OTHER_FIELD = ("副", "小", "子", "sub")  # 副标题 is no kind of 标题


def field_name(label: str) -> str:
    """The short name of a label, in the label's own language.

    "Subject line" is `subject`, "Headline 2" is `headline`, "Meta description" is
    `meta_description` and 【标题】 is `标题`.
    """
    words = " ".join(_words(label))
    single = _singular(words)
    name = _SHORT_NAMES.get(single) or (single if single in _REPEATED else words)
    return name.replace(" ", "_") or label.strip()


def usual_field(label: str) -> str:
    """Which of the usual fields a label means, by its English name. Empty if it is none."""
    return _USUAL.get(_key(label), "")


def is_one_line(label: str) -> bool:
    """Whether the field is a headline or the like, which never runs on into the next line."""
    return _head(label) in _ONE_LINE


def is_plural(label: str) -> bool:
    words = " ".join(_words(label))
    return _singular(words) != words


@lru_cache(maxsize=4096)
def likeness(name: str, label: str) -> int:
    """How surely a label means the named field: from 4, for the very same, down to 0."""
    if name.casefold() == label.casefold():
        return 4
    if re.search(r"\d$", name):  # "line1" is not "line2"
        return 4 * (_WORD.findall(name.casefold()) == _WORD.findall(label.casefold()))
    if _key(field_name(name)) == _key(field_name(label)):
        return 4
    if usual_field(name) and usual_field(name) == usual_field(label):
        return 3
    ours, theirs = ([*map(_singular, _words(each))] for each in (name, label))
    short, long = sorted((ours, theirs), key=len)
    heads = {_head(name), _head(label)}
    if "body" not in heads and len(heads) == 1 and "" not in heads:  # "Product title" is a title
        return 2 if usual_field(name) or usual_field(label) else 1
    is_part = short in (long[: len(short)], long[-len(short) :]) and len(long) - len(short) == 1
    return int(heads in _NEAR or bool(short and is_part and not usual_field(name)))


@lru_cache(maxsize=4096)
def _head(label: str) -> str:
    """The usual field of which the label names a kind: "title" for "SEO title" and 商品标题."""
    words = _words(label)
    if not words or usual_field(label):
        return usual_field(label)
    last = words[-1]
    if last.isascii():
        return usual_field(last) if len(words) <= 3 else ""
    ends = (last[n:] for n in range(min(len(last), 7)) if not last[:n].endswith(_OTHER_FIELD))
    return next(filter(None, map(usual_field, ends)), "")


def _words(label: str) -> list[str]:
    is_spaced = " " in label or not label[:1].islower()  # "seoTitle" is two words, "LinkedIn" one
    plain = _ASIDE.sub(
        "", unicodedata.normalize("NFKC", label if is_spaced else _CAMEL.sub(" ", label))
    ).lower()
    words = _CHOICES.sub("s", " ".join(_WORD.findall(plain)))
    return (_NUMBERED.sub("", words) or words).split()


def _singular(words: str) -> str:
    if words.endswith("ies") and len(words) > 5:
        return f"{words[:-3]}y"
    return words[:-1] if re.search(r"[a-z]{2}[^siu ]s$", words) else words


@lru_cache(maxsize=4096)
def _key(label: str) -> str:
    return "".join(map(_singular, _words(label)))


_USUAL = {
    _key(label): row.split(",")[0].strip()
    for row in re.split(r"(?<!,)\n", _SYNONYMS.strip())
    for label in row.split(",")
}
