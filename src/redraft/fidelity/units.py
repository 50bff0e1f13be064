"""What stands around a number and changes its meaning: a sign, a currency, a unit and a rate."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from redraft.text.spans import Span

# A unit's spellings, with "~" for a plural ending. "Pound" and 度 spell several units.
_TIMES = """
    ms, millisecond~, 毫秒 | s, sec~, second~, 秒, 秒钟 | min~, minute~, m, 分钟
    | h, hr~, hour~, 小时, 个小时 | day~, business day~, working day~, 天, 工作日, 个工作日
    | wk~, week~, 周, 星期, 个星期 | month~, 个月 | yr~, year~, 年, 岁 | am, a.m | pm, p.m
"""
_CURRENCIES = """
    usd, us$, $, dollar~, us dollar~, buck~, 美元, 美金 | cad, c$, ca$, $, dollar~, 加元
    | aud, a$, au$, $, dollar~, 澳元 | hkd, hk$, $, dollar~, 港元, 港币 | eur, €, euro~, 欧元
    | gbp, £, pound~, 英镑 | cny, rmb, ¥, yuan, 元, 块钱, 人民币 | jpy, ¥, yen, 日元, 円
    | inr, ₹, rupee~, 卢比 | krw, ₩, 韩元 | chf, franc~, 法郎 | ₽, rouble~, ruble~, 卢布
    | ¢, cent~, 美分
"""
_MEASURES = """
    %, percent, per cent, pct | percentage point~, pp, 个百分点 | ‰, per mille
    | bps, basis point~, 个基点
    | μg, mcg, ug, microgram~, 微克 | mg, milligram~, 毫克 | g, gram~, gramme~, 克
    | kg, kilo~, kilogram~, 千克, 公斤 | 斤, jin | ton~, tonne~, 吨 | lb~, pound~, 磅
    | oz, ounce~, 盎司 | iu, international unit~, 国际单位 | mmol, 毫摩尔 | mol, 摩尔
    | ml, millilitre~, milliliter~, 毫升 | cl | dl | l, litre~, liter~, 升 | gal, gallon~, 加仑
    | tsp, teaspoon~, 茶匙 | tbsp, tablespoon~, 汤匙 | cup~
    | nm, nanometre~, nanometer~, 纳米 | μm, micron~, 微米 | mm, millimetre~, millimeter~, 毫米
    | cm, centimetre~, centimeter~, 厘米, 公分 | metre~, meter~, m, 米
    | km, kilometre~, kilometer~, 公里, 千米 | inch, inches, 英寸 | ft, foot, feet, 英尺
    | yd, yard~ | mi, mile~, mph, 英里 | m2, sq m, square metre~, square meter~, 平方米, 平米
    | m3, cubic metre~, cubic meter~, 立方米 | ft2, sq ft, square foot, square feet, 平方英尺
    | km2, square kilometre~, square kilometer~, 平方公里 | acre~, 英亩 | hectare~, 公顷
    | °c, celsius, degree~ celsius, 摄氏度, °, degree~, 度
    | °f, fahrenheit, degree~ fahrenheit, 华氏度, °, degree~, 度
    | byte~, 字节 | kb, kib, kilobyte~ | mb, mib, megabyte~ | gb, gib, gigabyte~ | tb, terabyte~
    | kbps | mbps | gbps | hz, hertz, 赫兹 | khz, 千赫 | mhz, 兆赫 | ghz | px, pixel~, 像素
    | w, watt~, 瓦 | kw, kilowatt~, 千瓦 | mw, megawatt~, 兆瓦 | gw, gigawatt~
    | kwh, kilowatt-hour~, kilowatt hour~, 千瓦时, 度 | mah, 毫安时 | v, volt~, 伏 | kv, 千伏
    | kcal, calorie~, 千卡, 大卡 | kj, kilojoule~, 千焦
"""


def _spellings(table: str) -> dict[str, frozenset[str]]:
    """For each spelling, the units that it may stand for."""
    units = defaultdict(set)
    for row in table.split("|"):
        names = [name.strip() for name in row.split(",")]
        for name in names:
            for ending in ("", "s"):
                units[name.replace("~", ending)].add(names[0])
    return {spelling: frozenset(meant) for spelling, meant in units.items()}


def _any_of(spellings: dict[str, frozenset[str]]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(
        re.escape(name) + ("(?![a-z])" if name[-1].isascii() and name[-1].isalpha() else "")
        for name in longest_first
    )


_UNITS = _spellings("|".join((_TIMES, _CURRENCIES, _MEASURES)))
_TIME = frozenset().union(*_spellings(_TIMES).values())
_UNIT = re.compile(f"(?<![a-z])(?:{_any_of(_UNITS)})")
_AFTER = re.compile(rf"(?!s\b)[ \-多余]?(?P<unit>{_UNIT.pattern})")  # "1990s" has no unit
_RATE = re.compile(rf" ?(?:/|per |an? |each |every |每)(?P<unit>{_UNIT.pattern}|月|日)")
_BEFORE = re.compile(
    r"(?P<sign>(?<![\da-z%°)\]+一二三四五六七八九十-])[-−–±]|\b(?:minus|negative) |负|零下)?"
    rf"(?:(?<![a-z])(?P<currency>{_any_of(_spellings(_CURRENCIES))})(?<![a-z]{{4}}) ?"
    r"(?P<inner_sign>[-−])?|(?P<percent>百分之))?\Z"
)
_BELOW_ZERO = re.compile(" below (?:zero|freezing)")
_DECLINE = re.compile(
    r"\b(?:f[ae]ll|drop|declin|decreas|down|los[st]|shr[aiu]nk|lower|less|deficit|reduc|cut|off\b)"
    r"|[降跌减亏]|下滑"
)
_NEARBY = 40


class Measure(NamedTuple):
    sign: str  # "", "-" or "±"
    units: frozenset[str]  # any of these; empty where none is given
    per: frozenset[str]


class Quantity(NamedTuple):
    span: Span  # with the sign and units
    measure: Measure
    nearby: str

    @property
    def is_amount(self) -> bool:
        """Whether it is a price or a measure, as opposed to a bare number or a length of time."""
        return not self.measure.units <= _TIME

    def alters(self, earlier: "Quantity", *, knows_the_words: bool) -> bool:
        """Whether it says something else of the same number. Units may be in any language."""
        now, was = self.measure, earlier.measure
        if _differ(now.units, was.units) or _differ(now.per, was.per):
            return True
        signed, bare = (self, earlier) if now.sign else (earlier, self)
        says_so = len(_DECLINE.findall(bare.nearby)) > len(_DECLINE.findall(signed.nearby))
        if now.sign != was.sign and not says_so:  # "-5%" may become "fell 5%"
            return True
        # "From 5% to 9%" may become "from 5 to 9%", and "5 years old" "aged 5".
        is_dropped = knows_the_words and not now.units and was.units and not was.units <= _TIME
        return bool(is_dropped) and not any(
            _UNITS[unit] & was.units for unit in _UNIT.findall(self.nearby)
        )


def is_unit(word: str) -> bool:
    return word.lower() in _UNITS


def quantity_at(prose: str, number: Span) -> Quantity:
    head = _plain(prose[max(number.start - _NEARBY, 0) : number.start])
    tail = _plain(prose[number.end : number.end + _NEARBY])
    before = _BEFORE.search(head, max(len(head) - 16, 0))
    assert before  # it may be empty
    after = _AFTER.match(tail)
    end = after.end() if after else 0
    rate = _RATE.match(tail, end)
    unit = before["currency"] or (before["percent"] and "%") or (after and after["unit"])
    is_negative = before["sign"] or before["inner_sign"] or _BELOW_ZERO.match(tail, end)
    sign = "±" if before["sign"] == "±" else "-" if is_negative else ""
    per = {"月": "month", "日": "day"}.get(rate["unit"], rate["unit"]) if rate else ""
    measure = Measure(sign, *(_UNITS.get(name or "", frozenset()) for name in (unit, per)))
    span = Span(number.start - len(before[0]), number.end + (rate.end() if rate else end))
    return Quantity(span, measure, f"{head} {tail}")


def _plain(text: str) -> str:
    """Lower case and half-width, without hidden marks, and with ℃ and m² spelt out."""
    return unicodedata.normalize("NFKC", text).lower().replace("\0", "")


def _differ(first: frozenset[str], second: frozenset[str]) -> bool:
    return bool(first and second) and first.isdisjoint(second)
