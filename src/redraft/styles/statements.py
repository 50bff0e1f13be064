"""Deciding, with no model, whether a sentence states a check that holds for every text.

The grammar reads briefs, which are about one text. A guide's sentence is often about headings
alone, or one kind of page, or one sense of a word. So a check is sure only if it accounts for the
whole sentence: without its terms and numbers, nothing is left but the words of a plain order.
"""

import re

from redraft.brief import read_brief
from redraft.checks.check import Check, Part
from redraft.text.numbers import IN_CHINESE, IN_ENGLISH

_LONGEST_TERM, _LONGEST_CHINESE_TERM = 4, 8  # words, characters


def cue(english: str, chinese: str) -> re.Pattern[str]:
    """Matches any of some words, which are patterns with spaces between. `_` is a space."""
    words = "|".join(word.replace("_", r"\s") for word in english.split())
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])|{'|'.join(chinese.split())}", re.I)


_ORDER = cue(
    """do(?:n['’]t)? not never no nor avoid(?:ed|ing)? ban(?:ned)? forbidden prohibited allowed stop
    us(?:e|ed|ing) writ(?:e|ing) say(?:ing)? spell prefer(?:red)? replace change call choose instead
    rather than of with to a an the any all and or words? terms? phrases? these following we you our
    it please always ever anywhere should must is are be keep limit at most under over below more
    fewer less longer exceed max(?:imum)? up each every per long length""",
    """不要 不得 不能 不可 不应 不用 不写 不说 不是 不 请勿 切勿 勿 禁止 禁用 严禁 避免 别 一律
    统一 始终 全文 文中 使用 出现 采用 改为 改成 改用 替换为 替换成 换成 代替 写作 写成 写为 称为
    而非 而 应当 应该 应 必须 请 把 将 用 写 说 和 或者? 与 及 以下 下列 这些 这个 一词 词语 词汇
    字眼 词 任何 所有 每一?个? 单个? 长度 控制在 超过 多于 最多 以内 之内 个 的 再 了""",
)
_UNITS = cue("sentences? paragraphs? characters?", "句子 句话? 段落? 字数? 汉字")
_MARKS = cue(
    """exclamation question marks? points? semi-?colons? em(?:_|-)?dash(?:es)? ellips[ei]s emojis?
    hashtags?""",
    "感叹号 惊叹号 叹号 问号 分号 破折号 省略号 表情符号 表情 话题标签",
)
_PARTS = ("sentence", "paragraph", "heading")
_CONVENTIONS = ("spelling", "sentence_case", "title_case")
_OF_CONVENTIONS = cue(
    "british american uk english spellings? (?:sentence|title)_case", "[英美]式 拼写"
)
_HEADINGS = cue("(?:for_|in_)?(?:sub-?)?headings? for in", "小?标题")
_NUMBER = re.compile(rf"\d+|\b{IN_ENGLISH}|{IN_CHINESE}", re.IGNORECASE)
_QUOTED = re.compile(r"\"[^\"]*\"|“[^“”]*”|「[^「」]*」|‘[^‘’]*’|(?<!\w)'[^']*'(?!\w)")
_REASON = re.compile(r"[:：]|,? (?:because|since|as (?:it|they))\b| [—–] |—|，?因为|，?以免")
_CONDITION = cue(
    """unless except(?:ions?)? only when(?:ever)? where(?:ver)? if but however sparingly usually
    generally normally rarely seldom average possible acceptable fine ok(?:ay)? (?:noun|verb)s?
    adjectives? meaning to_mean sense_of refer(?:ring|s)?_to""",
    """除非 除了 除外 例外 之外 以外 仅 只有 只在 只用 如果 若 但 尽量 一般 通常 平均 少用 慎用
    酌情 名词 动词 表示 指""",
)
KIND_OF_TEXT = cue(
    """headings? headlines? titles? subjects? captions? tables? lists? bullets? buttons? labels? ui
    interfaces? menus? tooltips? alt errors? warnings? alerts? notifications? releases? changelogs?
    tutorials? references? social tweets? posts? blogs? e-?mails newsletters? press marketing ads?
    adverts? legal contracts? sms chat slides? meta seo code commits? forms? footnotes? quotations?
    quotes instructions? steps? special exceptions? internal support faqs? summar(?:y|ies)
    abstracts? formal informal""",
    """标题 表格 列表 按钮 界面 菜单 提示语 错误提示 错误信息 报错 通知 公告 发布说明 更新日志 教程
    社交 微博 公众号 朋友圈 邮件 新闻稿 广告 营销 法律 合同 短信 代码 图注 脚注 引文 摘要
    特殊 例外 客服 内部 正式""",
)


def sure_checks(sentence: str) -> tuple[Check, ...]:
    """The checks that say all that the sentence does, apart from its reason; else none."""
    if checks := _accounting_for(sentence):
        return checks
    reason = _REASON.search(_without_quotations(sentence))
    if reason is None or is_qualified(sentence[reason.end() :]):
        return ()
    return _accounting_for(sentence[: reason.start()])


def is_qualified(words: str) -> bool:
    """Whether they have a condition, or name a part or a kind of text."""
    return has_condition(words) or bool(KIND_OF_TEXT.search(_without_quotations(words)))


def has_condition(words: str) -> bool:
    return bool(_CONDITION.search(_without_quotations(words)))


def is_plain_order(words: str) -> bool:
    return not re.search(r"[^\W_]", _ORDER.sub(" ", words))


def is_term(words: str) -> bool:
    """A term is not an example: "Write 3 March, not March 3" is about every date."""
    size, most = len(words.split()), _LONGEST_TERM
    if re.search(r"[\u4e00-\u9fff]", words):
        size, most = len(words), _LONGEST_CHINESE_TERM
    return 0 < size <= most and not re.search(r"[\d()（）,，。!?:：;；]", words)


def with_full_terms(check: Check, sentence: str) -> Check:
    """An abbreviation keeps a stop that is its own, or a ban on "vs." would find "VS Code"."""
    own_stop = r"\.[\"”’'](?:[.,;]| [a-z])"
    terms = (t + "." if re.search(re.escape(t) + own_stop, sentence) else t for t in check.of)
    return check.but(of=tuple(terms), quote="")


def _accounting_for(sentence: str) -> tuple[Check, ...]:
    checks, rest = read_brief(sentence), sentence
    if not all(map(_suits_any_text, checks)):
        return ()
    terms = {t for c in checks if c.count == "phrase" for t in (*c.of, c.prefer) if t}
    if not all(map(is_term, terms)):
        return ()
    for term in sorted(terms, key=len, reverse=True):
        rest = re.sub(rf"(?<![a-z]){re.escape(term)}(?![a-z])", " ", rest, flags=re.IGNORECASE)
    rest = _ORDER.sub(" ", rest)
    if limits := [check for check in checks if check.within and check.count not in _CONVENTIONS]:
        rest = _NUMBER.sub(" ", _UNITS.sub(" ", rest), count=len(limits))
    if any(check.count in _CONVENTIONS for check in checks):
        rest = _OF_CONVENTIONS.sub(" ", rest)
    if any(check.within and check.within.unit == "heading" for check in checks):
        rest = _HEADINGS.sub(" ", rest)
    if any(check.count in ("symbol", "emoji", "hashtags") for check in checks):
        rest = _MARKS.sub(" ", rest)
    return tuple(with_full_terms(c, sentence) for c in checks) if is_plain_order(rest) else ()


def _suits_any_text(check: Check) -> bool:
    """A limit, that is, and no demand: what one text must have, another need not."""
    if check.count in _CONVENTIONS:
        return check.count == "spelling" or check.within == Part(unit="heading")
    if check.min or check.max is None:
        return False
    if check.within:
        is_each = check.within.number is None and check.within.unit in _PARTS
        return is_each and check.count in ("words", "sentences", "characters")
    return check.max == 0 and check.count in ("phrase", "symbol", "emoji", "hashtags")


def _without_quotations(words: str) -> str:
    return _QUOTED.sub(lambda quotation: " " * len(quotation[0]), words)
