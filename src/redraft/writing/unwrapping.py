"""From a model's reply to its draft: what to take off, and when there is no draft at all."""

import re

from redraft.checks.phrases import folded
from redraft.text.blocks import TEXT_LANGUAGES
from redraft.text.document import parsed
from redraft.text.remarks import preamble_end, sign_off_start
from redraft.text.spans import Span, covers, spliced

_I = re.IGNORECASE
_THOUGHT = re.compile(r"<(/?)(?:think|thinking|reasoning|thought)>", _I)
_TAG = re.compile(r"<(/?)((?:revised_|final_)?(?:draft|text|passage)|revision|replacement)>", _I)
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[ \t]*([\w-]*)[ \t\r]*\n(.*)\n\1", re.DOTALL)
_ASKS_FOR_FENCE = re.compile(r"code[ -]?(?:block|fence)|fenced|backticks|代码块", _I)
_ASKS_FOR_CODE = re.compile(r"\b(?:function|snippet|sql|regex|python|bash|shell)\b|代码|函数", _I)
_OPENING_RULE = re.compile(r"(?:-{3,}|\*{3,}|_{3,}|\"{3})[ \t\r]*\n")
_CLOSING_RULE = re.compile(r"\n(?:-{3,}|\*{3,}|_{3,}|\"{3})\Z")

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
_LONGEST_NON_DRAFT = 800


def without_reasoning(reply: str) -> str:
    """The reply without <think> blocks, even one that is cut off or whose opening tag is absent."""
    tags = list(_THOUGHT.finditer(reply))
    if not tags:
        return reply.strip()
    # A reply may be about these tags, and then it shows them as code.
    code = parsed(reply).verbatim
    thoughts: list[Span] = []
    opened: int | None = None
    for tag in tags:
        if opened is not None and tag[1]:
            thoughts.append(Span(opened, tag.end()))
            opened = None
        elif opened is None and not covers(code, tag.start()):
            if tag[1]:  # the chat template wrote the opening tag
                thoughts = [Span(0, tag.end())]
            else:
                opened = tag.start()
    since = thoughts[-1].end if thoughts else 0
    if opened is not None and not reply[since:opened].rpartition("\n")[2].strip():
        thoughts.append(Span(opened, len(reply)))
    return spliced(reply, ((thought, "") for thought in thoughts)).strip()


def unwrapped(reply: str, *, brief: str, previous: str = "") -> str:
    """The draft in a reply. What the brief asks for, or `previous` already had, stays."""
    is_about_tags = _THOUGHT.search(previous) and not _THOUGHT.match(reply.lstrip())
    text = reply.strip() if is_about_tags else without_reasoning(reply)
    known = folded(f"{brief}\n{previous}")
    has_preamble = False
    for _ in range(4):  # wrappers nest: a preamble, then rules, then a fence
        start = preamble_end(text, brief)
        if start and text[start:].strip() and folded(text[:start]) not in known:
            text, has_preamble = text[start:].strip(), True
        text = _without_sign_off(text, brief, known, has_preamble)
        for unwrap in (_without_tags, _without_rules, _without_fence):
            text = unwrap(text, brief, previous.strip()).strip()
    is_shown = has_preamble or previous or "\n" in text or re.search(r"[.!?] [A-Z]", text)
    return _without_quotation_marks(text, brief, previous) if is_shown else text


def _without_sign_off(text: str, brief: str, known: str, has_preamble: bool) -> str:
    end = sign_off_start(text, brief, has_preamble=has_preamble)
    # Keep up to the last paragraph whose opening line the user's own text had.
    for paragraph in re.compile(r"\S.*(?:\n.*\S.*)*").finditer(text, end):
        if folded(paragraph[0].partition("\n")[0]) in known:
            end = paragraph.end()
    return text[:end].rstrip() or text


def _without_tags(text: str, brief: str, previous: str) -> str:
    known = brief + previous
    tags = [tag for tag in _TAG.finditer(text) if f"<{tag[2]}>" not in known]
    match tags:
        case [opening, closing] if (opening[1], closing[1]) == ("", "/") and (
            opening.start() == 0 or text[: opening.start()].rstrip().endswith((":", "："))
        ):
            return text[opening.end() : closing.start()]
        case [only] if not text[: only.start()] or not text[only.end() :]:
            return text.replace(only[0], "")
    return text


def _without_rules(text: str, brief: str, previous: str) -> str:
    opening, closing = _OPENING_RULE.match(text), _CLOSING_RULE.search(text)
    if closing and closing[0].strip() not in brief and not _CLOSING_RULE.search(previous):
        text = text[: closing.start()]
    if opening and opening[0].strip() not in brief and not _OPENING_RULE.match(previous):
        return text if parsed(text).front_matter.end else text[opening.end() :]
    return text


def _without_fence(text: str, brief: str, previous: str) -> str:
    fenced = _FENCE.fullmatch(text)
    if not fenced or _ASKS_FOR_FENCE.search(brief) or _FENCE.fullmatch(previous):
        return text
    fence, language, inner = fenced[1], fenced[2].lower(), fenced[3]
    is_code = language not in TEXT_LANGUAGES or (not language and _ASKS_FOR_CODE.search(brief))
    # Two code blocks with prose between them also start and end with a fence.
    is_two_blocks = f"\n{fence}" in inner and language not in ("markdown", "md")
    return text if is_code or is_two_blocks else inner


def _without_quotation_marks(text: str, brief: str, previous: str) -> str:
    """Around a revision or a whole letter, the marks are the model's way of showing it."""
    is_wanted = re.search("quot|引号|slogan|dialog", brief, _I) or previous.lstrip()[:1] in (
        '"',
        "“",
    )
    quoted = re.fullmatch('["“]([^"“”]+)["”]', text)
    return quoted[1] if quoted and not is_wanted else text


def not_a_draft(text: str, *, brief: str, previous: str = "") -> str | None:
    """Why an unwrapped reply cannot stand as a draft, or None if it can."""
    if not text.strip():
        return "empty"
    said = folded(text)
    if len(said) > _LONGEST_NON_DRAFT or said == folded(previous):
        return None
    if refusal := _REFUSAL.match(said):
        is_wanted = _ASKS_TO_DECLINE.search(brief) or refusal[0] in folded(f"{brief}\n{previous}")
        return None if is_wanted else "refused"
    clauses = [clause.strip() for clause in _CLAUSE_END.split(said) if clause.strip()]
    remarks = [clause for clause in clauses if not _FILLER.fullmatch(clause)]
    is_remark = bool(remarks) and all(_REMARK.fullmatch(clause) for clause in remarks)
    # A brief may ask for just such words: "answer approved or rejected".
    if is_remark and not all(clause in folded(brief) for clause in remarks):
        return "remark"
    if preamble_end(text.strip(), brief) == len(text.strip()):
        return "announced"
    return None
