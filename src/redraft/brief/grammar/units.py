"""The things that a brief can put a number on."""

from dataclasses import dataclass

from redraft.brief.grammar.sentence import Cue, run_of
from redraft.checks.check import Check


@dataclass(frozen=True)
class Unit:
    check: Check  # for "at least one"; the brief gives the true range
    name: Cue  # as it stands after a number
    needs: Cue | None = None  # must be in the sentence too, where the name alone is ambiguous
    beside: Cue | None = None  # must be in the number's own clause
    is_size: bool = False  # says how long a text is, rather than what it contains
    bare_is_minimum: bool = False  # nobody who asks for three highlights minds a fourth


_PLAIN = run_of(
    "very|short|brief|concise|complete|full|separate|distinct|different|simple|clear|long|punchy"
    "|well-\\w+|crisp|tight|detailed|key|main|relevant|quick|markdown|trending|total",
    3,
)
_ZH_PLAIN = r"(?:非常|简短|简洁|完整|相关|核心|主要|关键|重要|不同|markdown|格式|使用|的)*"
_ZH_STOP = (
    r"(?=[\W左以之内的为或及即就来和且并但]|$|概括|总结|回答|回复|介绍|说明|描述|写|组成|构成|式"
    r"|结构)"
)
_MARKDOWN = Cue(
    en=r"markdown|\*|asterisk|\bbold|italic", zh=r"markdown|\*|星号|加粗|粗体|斜体|突出显示"
)
_LISTED = Cue(
    en=r"\b(?:bullet(?:ed|s)?|numbered)\b|\b(?:as|in) a (?:\w+ )?list\b|markdown list"
    r"|\beach (?:one )?(?:start|begin)\w* with an? (?:asterisk|dash|hyphen)\b",
    zh="列表|项目符号|分点|分条|编号",
)
_ENTRY = Cue(
    en=rf"{_PLAIN}(?:items?|points|tips|steps|reasons|ideas|names|ways|facts|benefits|takeaways"
    r"|entries)",
    zh=r"[个条项点](?:[^,;。\d]{0,4}?(?:建议|理由|步骤|名字|方法|原因|技巧))",
)
_PASSAGE = (
    r"(?:of (?:the|your) )?(?:[\w*]+ ){0,2}?"
    r"(?:sections?|parts?|phrases?|(?:key)?words?|terms?|passages?|texts?|points?"
    r"|bits?|spans?|pieces?|things?|places?|spots?|names?|ideas?|segments?|portions?|items?|areas?"
    r"|(?:lines|sentences)(?= (?:\w+ ){0,3}(?:highlighted|italic|bold))"
    r"|highlights?|facts?|times?)\b"
)
_ZH_PASSAGE = (
    r"[个处][^,;。\d]{0,16}?(?:部分|段落|文本|内容|词语?|重点|[特卖亮景要观]点|名[字称]|地方|句子"
    r"|篇章|短语)|处"
)

_STYLES = Cue(
    en=r"highlight|emphasi|stand out|\bbold|italic|asterisks (?:around|to)"
    r"|(?:in|with|between) asterisks|\b(?:mark|wrap|surround|enclose)(?:ed|ped|d)?\b",
    zh="突出|高亮|强调|标[注记出]|加粗|粗体|斜体",
)
_IN_CAPITALS = Cue(
    en=r"\b(?:all[ -](?:caps|capital)|capital letters|capitals|upper[ -]case|capitalize|in caps)",
    zh="大写",
)

HIGHLIGHTING = Cue(
    en=r"\bhighlight\w*[^.;\d]{0,60}(?:markdown|asterisks|\*[^*]+\*)"
    r"|\b(?:mark|emphasize) [^.;\d]{0,60}(?<!\*)\*\w[^*]{0,40}\*"
    r"|\b(?:markdown|asterisks) (?:\w+ ){0,2}(?:highlight|emphasi)\w*(?: [a-z]+)*",
    zh=r"(?:markdown|星号).{0,6}(?:突出|高亮)(?:显示)?",
)
CAPITAL_WORDS = Cue(
    en=r"(?:words?|phrases?) (?:(?:that|which|are|be|should|must|written|typed|spelled|with|in|of"
    r"|made|only|entirely|fully|completely|have|has|use|using) ){1,5}"
    r"(?:all[ -])?(?:capital letters|capitals|caps|upper[ -]case(?: letters)?|capitalized)"
    r"|(?:(?:all|fully|completely|entirely)[ -])?(?:caps?|capitals?(?:[ -]letters?)?|upper[ -]case"
    r"|capitalized) (?:words?|phrases?)|capitaliz(?:e|ing) (?:entire|whole) words"
    r"|(?:all[ -])?(?:caps|capitals|capital letters)(?= (?:[a-z]+ ){0,4}\w+ times)",
    zh=r"全?部?大写(?:字母)?的?(?:英文|强调)?(?:单词|词语|词汇|词)"
    r"|(?:重要)?(?:单词|词语)[要用须]?全部?大写|全?大写字母(?=[^,;。]{0,4}\d+次)",
)

# The first that fits is taken, so "3 words in capitals" comes before "3 words".
UNITS = (
    Unit(
        Check(count="capital_words", min=1),
        Cue(en=CAPITAL_WORDS.en, zh=f"个(?:{CAPITAL_WORDS.zh})"),
        bare_is_minimum=True,
    ),
    Unit(
        Check(count="capital_words", min=1),
        Cue(
            en=r"(?:\w+ )?(?<!\d{3} )words?(?= (?:\w+ ){0,3}(?:them|that|which|be|are) )",
            zh="个(?:英文)?单词",
        ),
        beside=_IN_CAPITALS,
        bare_is_minimum=True,
    ),
    Unit(
        Check(count="capital_words", min=1),
        Cue(en=r"(?<!\d{3} )words"),
        beside=Cue(en=rf"(?:{_IN_CAPITALS.en})s? (?:on|for) "),
        bare_is_minimum=True,
    ),
    *(
        Unit(
            Check(count="emphasis", of=of, min=1),
            Cue(en=_PASSAGE, zh=_ZH_PASSAGE),
            needs=style,
            beside=_STYLES,
            bare_is_minimum=True,
        )
        for of, style in (
            (("italic",), Cue(en=r"^(?!.*\bbold).*italic", zh="^(?!.*粗).*斜体")),
            (("bold",), Cue(en=r"^(?!.*italic).*\bbold", zh="^(?!.*斜体).*(?:加粗|粗体)")),
            (
                (),
                Cue(
                    en=rf"^(?=.*(?:{_MARKDOWN.en}|highlight\w* .{{0,25}}sections|highlighted)).*"
                    r"(?:highlight|emphasi|stand out|\*[a-z][^*]*\*|(?:in|between) asterisks)",
                    zh=rf"^(?=.*(?:{_MARKDOWN.zh})).*(?:突出|高亮|强调|标注?出|标记)",
                ),
            ),
        )
    ),
    Unit(
        Check(count="emphasis", min=1),
        Cue(en=r"(?:\w+ )??(?!words|sentences|paragraphs|lines|bullets|placeholders)[a-z]{3,}s\b"),
        needs=_MARKDOWN,
        beside=Cue(en=r"\bhighlight (?:the \w+ of )?(?:at least |exactly )?(?:\d|t[wh]|f[oi]|six)"),
        bare_is_minimum=True,
    ),
    Unit(
        Check(count="words", min=1),
        Cue(
            en=r"(?:total |english )?words?|(?:chinese|han) characters?",
            zh=r"个?(?:汉字|中文字符?|字(?![符母段节体幕样眼典])"
            r"|(?:英[文语])?(?:单词|词(?![语汇组条]))|words?)",
        ),
        is_size=True,
    ),
    Unit(Check(count="characters", min=1), Cue(en="characters?", zh="个?字符"), is_size=True),
    Unit(
        Check(count="sentences", min=1),
        Cue(en=rf"{_PLAIN}sentences?", zh=rf"个?{_ZH_PLAIN}句子|句(?:话|{_ZH_STOP})"),
        is_size=True,
    ),
    Unit(
        Check(count="paragraphs", min=1),
        Cue(
            en=rf"{_PLAIN}paragraphs?",
            zh=rf"个?{_ZH_PLAIN}(?:段落|自然段)|段(?:文字|话|{_ZH_STOP})",
        ),
        is_size=True,
    ),
    Unit(
        Check(count="lines", min=1),
        Cue(en=rf"{_PLAIN}lines?", zh=rf"行(?:{_ZH_STOP}|(?=诗|文字))"),
        is_size=True,
    ),
    Unit(
        Check(count="items", of=("numbered",), min=1),
        Cue(en=rf"{_PLAIN}numbered (?:list )?\w+", zh=r"[个条]带?编号的?"),
    ),
    Unit(
        Check(count="items", of=("bullet",), min=1),
        Cue(
            en=rf"{_PLAIN}bullet(?:s|[ -]points?|ed \w+)?",
            zh=rf"[个条]{_ZH_PLAIN}(?:项目符号|bullet)",
        ),
    ),
    Unit(Check(count="items", min=1), Cue(en=rf"{_PLAIN}list items?", zh=r"个列表项")),
    Unit(Check(count="items", of=("numbered",), min=1), _ENTRY, needs=Cue(en="numbered list of")),
    Unit(Check(count="items", min=1), _ENTRY, needs=_LISTED),
    Unit(
        Check(count="items", min=1),
        Cue(zh=r"[个条][^,;。\d]{0,12}?要[点素]"),
        needs=Cue(
            zh=r"恰好|正好|列出|列举|写下|罗列|格式|列表|markdown|\*|(?:[用以分成为]"
            r"|含).{1,5}个要点(?!:)"
        ),
    ),
    Unit(
        Check(count="headings", min=1),
        Cue(en=rf"{_PLAIN}(?:sub-?)?(?:headings?|headers?|heads)|h[23]s?", zh="个(?:小|二级)标题"),
        bare_is_minimum=True,
    ),
    # Titles that are used, as opposed to suggested, are headings.
    Unit(
        Check(count="headings", min=1),
        Cue(zh="个标题"),
        beside=Cue(zh=r"(?:用|包含|设置?|分)(?:至少|不少于)?[2-9两三四五六七八九]个标题"),
        bare_is_minimum=True,
    ),
    Unit(
        Check(count="placeholders", min=1),
        Cue(
            en=r"(?:[\w-]+ ){0,2}place[ -]?holders?|(?:\w+ ){1,4}(?:square )brackets|bracketed \w+",
            zh=r"[个处][^,;。\d]{0,10}?(?:占位|方括号)",
        ),
        bare_is_minimum=True,
    ),
    Unit(
        Check(count="placeholders", min=1),
        Cue(
            en=r"(?:[\w-]+ ){0,2}(?:fields|blanks|slots|gaps|variables|spots|spaces|places|details"
            r"|things)",
            zh="[个处][^,;。\\d]{0,6}?(?:空|字段|变量)",
        ),
        needs=Cue(en=r"square brackets|\[[a-z ]+\]", zh="[方中]括号"),
        bare_is_minimum=True,
    ),
    Unit(
        Check(count="hashtags", min=1),
        Cue(
            en=rf"{_PLAIN}hash ?tags?", zh=rf"个{_ZH_PLAIN}(?:话题标签|#?话题(?!的)|hashtags?|标签)"
        ),
    ),
    Unit(
        Check(count="emoji", min=1),
        Cue(en=rf"{_PLAIN}emojis?", zh=rf"个{_ZH_PLAIN}(?:emojis?|表情(?!包)(?:符号)?)"),
    ),
    Unit(
        Check(count="symbol", of=("!", "！"), min=1),
        Cue(en=r"exclamation (?:marks?|points?)", zh="[个处次]?[感惊]?叹号"),
    ),
    Unit(
        Check(count="symbol", of=("?", "？"), min=1), Cue(en=r"question marks?", zh="[个处次]?问号")
    ),
    Unit(
        Check(count="symbol", of=(",", "，"), min=1), Cue(en=r"commas?\b(?!-)", zh="[个处次]?逗号")
    ),
)
