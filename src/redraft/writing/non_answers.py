"""Replies that hold no text: a refusal, a remark about the text, or a promise of one."""

import re

from redraft.calls.reading import UnusableReplyError
from redraft.checks.phrases import folded
from redraft.text.remarks import preamble_end
from redraft.text.stems import stems
from redraft.writing.unwrapping import Unwrapped

_I = re.IGNORECASE
_REFUSAL = re.compile(
    r"(?:(?:(?:i'm|i am) (?:\w+ )?sorry|sorry|i apologi[sz]e|unfortunately|i'm afraid|but|"
    r"as an ai[\w ]{0,20})[,.]? )*"
    r"i(?: can't| cannot| can not| won't| will not|(?:'m| am) (?:unable|not able) to"
    r"| must decline to) "
    r"(?:(?:help|assist|comply|continue|do|provide|fulfill?|complete|write|create|generate)"
    r"(?: you)?(?: with)? (?:(?:that|this|it)(?=[.,!]|$| for you| because| as )|"
    r"(?:\w+ ){0,4}(?:request|content)\b)|(?:write|generate|create|produce) (?:a|an|that|this)\b)"
    r"|(?:(?:很|非常)?抱歉|对不起|作为[^,.]{0,12}(?:ai|人工智能|语言模型)[^,.]{0,6}|但是?|[,.!])*"
    r"我(?:无法|不能|不会)(?:帮助?|协助|为)?[您你]?(?:满足|完成|提供|生成|撰写|创作|回答|处理)?"
    r"(?:[该此]|这[个类样一种]|[您你]的)[^,.]{0,6}(?:请求|要求|内容|任务|问题)"
)
_ASKS_TO_DECLINE = re.compile(r"declin|refus|reject|turn(?:ing)? down|say no|拒绝|婉拒|回绝", _I)
_REMARK = re.compile(
    r"(?:(?:it|this|that|everything|(?:the|this|your) "
    r"(?:draft|text|passage|version|email|writing)) )?"
    r"(?:already )?(?:looks? (?:good|great|fine)(?: to me)?|"
    r"(?:is|reads) (?:already )?(?:good|fine|great|well|well[- ]written)(?: as (?:it )?is)?|"
    r"(?:meets|satisfies) (?:all )?(?:of )?(?:the |your )?(?:brief|requirements|criteria)|"
    r"(?:needs|requires) no (?:further )?(?:changes|edits|revisions?))"
    r"|(?:there are |i have |i made )?no (?:further |more )?(?:changes?|edits?|revisions?)"
    r"(?: (?:are|is|were))?(?: (?:needed|required|necessary|made|to make))?"
    r"|lgtm|approved|unchanged|nothing to (?:change|fix)|i have nothing to add"
    r"|(?:please|(?:could|can) you(?: please)?) (?:provide|share|paste) the "
    r"(?:text|draft|passage)\b.*"
    r"|(?:这篇|该)?(?:文章|文本|草稿|内容)?(?:已经?|看起来|写得)?"
    r"(?:很好了?|不错|符合(?:所有|全部)?要求)"
    r"|(?:无需|不需要|没有需要)(?:再|任何|进一步)?(?:修改|改动)(?:的地方)?"
)
_FILLER = re.compile(r"sure|ok|okay|thanks|great|yes|overall|good job|好的|谢谢")
_CLAUSE_END = re.compile(r"[.,;!?:]|\s-+\s| and | so ")
_WORD = re.compile(r"[a-z]+|\w")
_LONGEST_NON_DRAFT = 800
_MOST_CUT = 3  # a passage many times as long has the words of a remark by chance


def ensure_answered(reply: Unwrapped, *, brief: str, previous: str = "") -> None:
    said = folded(reply.text)
    if not said:
        raise UnusableReplyError("empty")
    if len(said) > _LONGEST_NON_DRAFT or said == folded(previous):
        return
    if refusal := _REFUSAL.match(said):
        if not (reply.tagged or _declines_for_the_user(refusal[0], said, f"{brief}\n{previous}")):
            raise UnusableReplyError("refused")
        return
    clauses = [clause.strip() for clause in _CLAUSE_END.split(said) if clause.strip()]
    remarks = [clause for clause in clauses if not _FILLER.fullmatch(clause)]
    is_remark = bool(remarks) and all(_REMARK.fullmatch(clause) for clause in remarks)
    # A brief may ask for just such words: "answer approved or rejected". So may an edit that only
    # cuts: "It is good" for "It is really good".
    is_a_cut = set(_WORD.findall(said)) <= set(_WORD.findall(folded(previous)))
    is_wanted = all(it in folded(brief) for it in remarks) or (
        is_a_cut and len(previous) <= _MOST_CUT * len(said)
    )
    if is_remark and not is_wanted:
        raise UnusableReplyError("remark")
    if not reply.tagged and preamble_end(reply.text, brief) == len(reply.text):
        raise UnusableReplyError("announced")


def _declines_for_the_user(refusal: str, said: str, known: str) -> bool:
    """A model refuses "that request". A text turns down "your refund request"."""
    is_to_the_reader = re.search(r"\byour\b|[您你]的", refusal) and stems(said) & stems(known)
    return bool(is_to_the_reader or _ASKS_TO_DECLINE.search(known) or refusal in folded(known))
