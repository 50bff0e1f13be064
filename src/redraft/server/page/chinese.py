"""The engine's checks, measurements and rulings in Chinese. What is not listed stays English."""

import re

from redraft.checks.check import Check, Counted, Part
from redraft.checks.describe import describe as describe_in_english
from redraft.checks.validation import OUTSIDE_CODE, PROPERTIES
from redraft.requirements import Verdict

# What is counted, with its measure word. "{n}" is the number or the range.
_AMOUNTS: dict[Counted, str] = {
    "words": "{n} 字",
    "characters": "{n} 个字符",
    "sentences": "{n} 句",
    "paragraphs": "{n} 段",
    "lines": "{n} 行",
    "items": "{n} 个{kind}列表项",
    "parts": "{n} 个以{of}分隔的部分",
    "headings": "{n} 个小标题",
    "sections": "{n} 个章节",
    "titles": "{n} 个标题",
    "placeholders": "{n} 个方括号占位符",
    "postscripts": "{n} 条附言",
    "emphasis": "{n} 处{kind}强调",
    "phrase": "{n} 处{of}",
    "symbol": "{n} 处{of}",
    "pattern": "{n} 处匹配{of}的文字",
    "capital_words": "{n} 个全大写单词",
    "uppercase": "{n} 个大写字母",
    "lowercase": "{n} 个小写字母",
    "emoji": "{n} 个表情符号",
    "hashtags": "{n} 个话题标签",
    "leftovers": "{n} 处残留的占位符或助手用语",
    "grade": "{n} 年级的阅读难度",
}
_STATEMENTS: dict[Counted, str] = {
    "phrase": "使用{of}",
    "start": "以{of}开头",
    "end": "以{of}结尾",
    "answer": "回答{of}",
    "quoted": "用双引号括起全文",
    "language": "用{language}写作",
    "json": "写成有效的 JSON",
}
_KINDS = {"bullet": "无序", "numbered": "编号", "bold": "加粗", "italic": "斜体"}
_UNITS = {"paragraph": "段", "sentence": "句", "line": "行", "item": "项", "part": "部分"}
_LANGUAGES = {"zh": "中文", "en": "英文", "ja": "日文", "ko": "韩文", "fr": "法文", "de": "德文"}
_FACT = r"the \w+ (“.*?”)"
_SENTENCES = {
    "a faithful polish": "润色忠于原稿",
    "the latest whole draft": "最新的完整稿",
    "it answers a person's feedback": "回应了你的意见",
    "it changes nothing": "没有任何改动",
    "it is not clearly better": "没有明显更好",
    "by how far the checks miss": "按与各项检查的差距判定",
    r"it fails none of the checks, against (\d+)": r"检查全部通过，此前有 \1 项未通过",
    r"it fails (\d+) of the checks, against (\d+)": r"有 \1 项检查未通过，此前为 \2 项",
    r"it scores ([\d.]+), against ([\d.]+)": r"得 \1 分，此前为 \2 分",
    r"it misses by less \(.*": "离要求更近了",
    r"it comes no nearer \(.*": "没有更接近要求",
    "it breaks what held: .*": "破坏了原已满足的要求",
    "the Critic answers yes to more questions": "评审认可的要求更多了",
    "the Critic prefers it in both orders": "两种顺序下评审都更认可这一稿",
    rf"Changes {_FACT} to (“.*?”).*": r"把\1改成了\2",
    rf"Loses {_FACT}.*": r"丢失了\1",
    rf"Adds {_FACT}.*": r"加入了没有出处的\1",
    "Repeats itself more than before, as in (“.*?”).*": r"重复变多了，如\1",
    "Has no figure or link that the brief and sources lack": "数字和链接都有出处",
    "Is complete": "全文完整",
    "The text was cut off": "文字被截断了",
    "The Critic approves it": "评审通过",
    r"The Critic scores it ([\d.]+) or more": r"评审打分不低于 \1",
    r"scored ([\d.]+)": r"得 \1 分",
}


def describe(check: Check) -> str:
    if check.label or not (check.count in _AMOUNTS or check.count in _STATEMENTS):
        return describe_in_english(check)
    said = _statement(check) or _amount(check)
    return f"{_part(check.within)}：{said}" if check.within else said


def evidence(check: Check, outcome: Verdict) -> str:
    if outcome.met is None or check.count in OUTSIDE_CODE:
        return outcome.evidence
    if check.count in PROPERTIES:
        quote = outcome.findings[0].quote if outcome.findings else ""
        return quote and f"现为“{quote}”"
    amount = _filled(_AMOUNTS[check.count], check, n=outcome.count)
    return f"{'其中一处' if check.within and not check.within.number else '现'}有 {amount}"


def sentence(english: str) -> str:
    """A ruling's reason, or a requirement that the loop adds of its own."""
    for pattern, chinese in _SENTENCES.items():
        if found := re.fullmatch(pattern, english, re.DOTALL):
            return found.expand(chinese)
    return english


def _statement(check: Check) -> str:
    if check.prefer:
        return f"用“{check.prefer}”，不用{_filled('{of}', check)}"
    is_plain = check.max == 0 or (check.min, check.max) == (1, None) or check.count in PROPERTIES
    if not (is_plain and check.count in _STATEMENTS):
        return ""
    return "不" * (check.max == 0) + _filled(_STATEMENTS[check.count], check)


def _amount(check: Check) -> str:
    template = _AMOUNTS[check.count]
    if check.max == 0:
        return "不含" + _filled(re.sub("^{n} [个处条]?", "", template), check)
    if check.max is None:
        limits = f"至少 {check.min}"
    elif check.min == check.max:
        limits = f"恰好 {check.max}"
    else:
        limits = f"{check.min} 至 {check.max}" if check.min else f"不超过 {check.max}"
    return _filled(template, check, n=limits)


def _part(part: Part) -> str:
    if part.unit == "title":
        return "标题"
    unit = _UNITS[part.unit]
    if part.number is None:
        return f"每{unit}"
    if part.number < 0:
        return f"最后一{unit}" if part.number == -1 else f"倒数第 {-part.number} {unit}"
    return f"第 {part.number} {unit}"


def _filled(template: str, check: Check, n: object = "") -> str:
    first = check.of[0] if check.of else ""
    return template.format(
        n=n,
        of="或".join(f"“{value}”" for value in check.of),
        kind=_KINDS.get(first, ""),
        language=_LANGUAGES.get(first, f"“{first}”语"),
    )
