"""Classes of words that several readers share. Each is a bare alternation, to be put in a group."""

from typing import Literal

from redraft.brief.grammar.sentence import Cue, Sentence, run_of

NOT = Cue(
    en="not|never",
    zh="不要|不得|不能|不可以?|不应该?|不准|不许|不允许|不宜|不用|请勿|切勿|勿"
    "|(?<![分特区类级个性告识])别|禁止|严禁",
)

# Verbs that ask for a text.
WRITE = Cue(
    en="write|draft|compose|create|generate|produce|prepare|craft|develop|make|give|provide|suggest"
    "|brainstorm|come up with|put together|design|pen|need|want|would like|send|offer|propose",
    zh="撰写|编写|起草|草拟|创作|生成|拟|写|出具|制作|设计|整理|提供|给出|给我|想|来|起|取",
)
# Verbs that ask for a text made out of another.
REWORK = Cue(
    en="summarize|sum up|condense|shorten|trim|cut|reduce|rewrite|reword|rephrase|paraphrase|edit"
    "|proofread|revise|improve|polish|expand|translate|review|critique|criticize|analy[sz]e|turn"
    "|convert|adapt|simplify|fix|tighten|tldr|read|grade|(?:reply|respond) to",
    zh="总结|概括|缩写|压缩|精简|改写|重写|润色|修改|扩写|扩展|翻译|校对|点评|分析|阅读|提炼|回复",
)

# Names for all of the reply, whatever it is.
WHOLE = Cue(
    en="response|answer|reply|output|text|piece|draft|content|thing|everything|result",
    zh="回答|回复|答案|答复|回应|输出|全文|全篇|整篇|通篇|响应|文中|内容",
)
# Texts that are often one line long.
ONE_LINER = Cue(
    en="tagline|slogan|headline|subject line|title|name|motto|hook|one-liner|strapline",
    zh="口号|标语|广告语|宣传语|标题|名字|名称|slogan",
)
# Texts that can be asked for.
DELIVERABLE = Cue(
    en="e-?mail|post|article|essay|stor(?:y|ie)|poem|letter|tweet|report|speech|script|description"
    "|summar(?:y|ie)|bio|review|release|announcement|newsletter|memo|message|ad|advert|caption"
    "|proposal|song|haiku|limerick|joke|blurb|note|paper|pitch|copy|sms|notification|abstract"
    f"|toast|riddle|outline|{ONE_LINER.en}",
    zh="邮件|文章|作文|故事|小说|笑话|谜语|诗歌?|信(?![息任心用号])|微博|推文|报告|演讲稿|发言稿"
    "|新闻稿|脚本"
    "|文案|简介|摘要"
    f"|总结|通知|公告|短信|帖子|日记|论文|评论|描述|笔记|朋友圈|大纲|{ONE_LINER.zh}",
)
# Names for one of several attempts at the same text.
VARIANT = Cue(
    en="version|variant|variation|option|alternative|response|answer|draft|critique|idea|take",
    zh="版本|写法|说法|版|方案|答案|回答|回复|选项|备选",
)
# Texts that are usually a part of another.
PIECE = Cue(
    en="subject(?: line)?|title|headline|(?:sub-?)?head(?:ing|er)|intro(?:duction)?|opening|opener"
    "|conclusion|closing|abstract|summary|meta description|caption|call[ -]to[ -]action|cta|hook"
    "|section|chapter|body|preheader|preview text|tagline|teaser|excerpt|tl;?dr|footer|greeting"
    "|sign-?off|signature|postscript|p\\.s\\.?|quote|testimonial|disclaimer|boilerplate|chorus"
    "|verse"
    "|stanza|slide|scene|question|explanation|rationale|example|field|key|label|alt text|bio|faq",
    zh="小?标题|题目|主题行|开头|开篇|引言|导语|前言|结尾|结语|结论|摘要|正文|部分|章节|(?<!文)章"
    "|小节"
    "|板块|附言|称呼|落款"
    "|理由|解释|案例|致谢|简介|开场|中间|主体",
)
# Texts that a brief may come with.
MATERIAL = Cue(
    en="text|passage|paragraph|article|e-?mail|message|letter|report|document|draft|transcript|note"
    "|review|post|essay|story|excerpt|sentence|content|material|information|data|copy|ticket|thread"
    "|complaint|policy|guide|source|background|context|example|sample|input|original|memo|poem"
    "|conversation|announcement|feedback|abstract|speech|page|listing|comment|reference|brief",
    zh="原文|文本|文字|文章|材料|资料|素材|内容|邮件|来信|报告|段落|文档|记录|信息|数据|背景|草稿"
    "|初稿|示例|范文|样例"
    "|句子|这?段话|留言|评论|通知|新闻|文案|规范|启事",
)

TOTAL = Cue(
    en=r"\b(?:total|overall|altogether|combined|in all|entire|whole|complete)\b",
    zh="总(?!结)|共|合计|全文|全篇|整[体个篇]",
)
# What may stand between a name and what is asked of it.
PREDICATE = Cue(
    en=r"[ :(,\]-]*"
    + run_of(
        "should|must|needs?|has|have|to|is|are|be|being|can|of|with|that|which|contains?|containing"
        "|includes?|uses?|only|just|kept|keep|stay|do|does|not|never|also|always|short|length|one"
        "|at|all|in|written|consists?|run|may|limited|and|them|a|exactly|each|gets?"
        "|go|field|column"
    ),
    zh=r"(?:[:(,的中里内都均应该需要须必得只仅请在为是写用有约]|字数|长度|篇幅|控制|保持|包含|使用"
    r"|部分|严格|\]|每[个条])*",
)

# Where a clause stops, as a lookahead.
CLAUSE_END = Cue(en=r"(?= ?[,;:.!?()—]| - |$)", zh=r"(?=[,;:。.!?()、—]|$)")

# The parts of a text that a check can address.
Addressable = Literal["paragraph", "sentence", "line", "item"]
ADDRESSABLE: dict[Addressable, Cue] = {
    "paragraph": Cue(en="paragraph", zh="自然段|段落|段话?"),
    "sentence": Cue(en="sentence", zh="句子|句话?"),
    "line": Cue(en="line", zh="行"),
    "item": Cue(en="bullet(?:[ -]point)?|(?:list )?item|point", zh="要点|点|项"),
}
UNIT = Cue(
    en="|".join(cue.en for cue in ADDRESSABLE.values()),
    zh="|".join(cue.zh for cue in ADDRESSABLE.values()),
)


def unit_named(sentence: Sentence, position: int) -> Addressable:
    """Which unit a match of `UNIT` names."""
    return next(unit for unit, cue in ADDRESSABLE.items() if cue.after(sentence, position))
