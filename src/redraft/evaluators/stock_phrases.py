"""Phrases that editors often strike out. A Critic is pointed to them, and decides each itself."""

import re

from redraft.text.document import parsed
from redraft.text.spans import Span

_ENGLISH = r"""
    a (?:testament to|tapestry of|mix of \w+ and \w+|(?:\w+ )?reminder (?:of|that)|sense of
        |beacon of|symphony of|wealth of|myriad of|plethora of|wide (?:range|array|variety) of)
    |in today['’]s (?:[\w-]+ ){0,2}(?:world|age|landscape|market|environment)
    |(?:ever-(?:changing|evolving)|fast-paced|cutting-edge|state-of-the-art|world-class|top-notch)
    |game-chang\w+|seamless(?:ly)?|unparalleled|delv(?:e|es|ing) into|leverag(?:e|es|ing)
    |(?:unlock|unleash|elevate|empower)\w* (?:your|the|their)|embark\w* on|navigat\w+ the complex\w+
    |(?:I am|I['’]m|we are|we['’]re) (?:\w+ )?(?:thrilled|excited|delighted|pleased|writing) to
    |hope this (?:\w+ )?finds you well|(?:do not|don['’]t) hesitate to|look no further|rest assured
    |proven track record|passionate about|team player|results-driven|(?:think\w*) outside the box
    |it['’]?s? (?:is )?(?:important|worth) (?:to note|noting)|needless to say|when it comes to
    |at the end of the day|in conclusion|last but not least|to the next level|at its core
    |plays? an? (?:crucial|vital|pivotal|key) role|(?:not|isn['’]t|more than) just (?:an?|about)
    |whether you['’]re an?|the perfect (?:choice|companion|blend|way)|valued (?:customer|member)s?
    |any inconvenience|unspoken|the weight of|hung in the air|grappl\w+ with|a world (?:of|where)
    |couldn['’]t help but|barely above a whisper|little did \w+ know
"""
_CHINESE = """
    在当今 在这个快节奏 随着社会的 随着科技的 随着时代的 众所周知 综上所述 总而言之 不言而喻
    毋庸置疑 值得一提的是 值得注意的是 不可或缺 至关重要 日新月异 与时俱进 保驾护航 添砖加瓦
    再创辉煌 再上新台阶 新篇章 共创美好 携手共进 砥砺前行 不二之选 不二选择 理想之选 匠心 极致
    赋能 抓手 闭环 全方位 一站式 视觉盛宴 味蕾 流连忘返 回味无穷 靓丽的风景线 亮丽的风景线
    不仅仅是 让我们一起 深远的影响 高度重视
"""
_PHRASE = re.compile(
    r"\b(?:{})\b|{}".format(re.sub(r"\n *", "", _ENGLISH), "|".join(_CHINESE.split())),
    re.IGNORECASE,
)


def stock_phrases(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _PHRASE.finditer(parsed(text).prose)]
