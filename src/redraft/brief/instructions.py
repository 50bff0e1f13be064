"""Separates what a brief asks for from the material that is pasted into it.

Material is whatever is fenced, follows an announcement ("Summarise the email below:") or is a long
stretch of prose that asks for nothing. It runs on until the brief plainly speaks up again.
"""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import zip_longest

from redraft.brief.grammar.sentence import HAN, QUOTE, Cue, Sentence, sentence_at
from redraft.brief.grammar.vocabulary import DELIVERABLE, MATERIAL, REWORK, WHOLE, WRITE
from redraft.brief.other_languages import foreign_sentences
from redraft.brief.splitting import (
    HIDDEN,
    fenced_texts,
    lines_of,
    opening_of_list,
    parts_of,
    sentence_spans,
)

_Span = tuple[int, int]

_LONGEST_LINE_OF_CONTEXT = 400
_LONGEST_AFTERTHOUGHT = 400
_LONGEST_BARE_ITEM = 40
_SHORTEST_TEXT = 8  # words

_POLITE = (
    r"(?:(?:please|also|and|then|now|finally|but|just|so|(?:can|could|would) you|help me),? )*"
)
_ORDER = (
    rf"{WRITE.en}|{REWORK.en}|keep|use|avoid|do not|never|no|limit|include|mention|answer|respond"
    "|reply|end|start|begin|finish|add|ensure|be sure|format|wrap|aim|stay|max|min|at least|under"
    "|about|around|approximately|explain|describe|output|return|put|list|highlight|tell"
)
_ASKS = Cue(
    en=rf"(?:^|[,;:] ){_POLITE}(?:{_ORDER})\b|\b(?:should|must|please|make sure|needs? to|has to"
    r"|(?:i|we) (?:just )?(?:need|want|would (?:like|prefer|love|rather)|(?:a[mr]e? )?expect\w*"
    r"|require|prefer|do not want|a[mr]e? (?:writing|drafting|looking for|hoping|asking))"
    r"|(?:can|could|would) you|your (?:task|job)"
    r"|^we (?:never|do not|always) (?:say|use|write|call)(?= (?:the \w+ )?□)"
    r"|can not (?:say|use)(?= (?:the \w+ )?□)"
    r"|^have|(?:is|are) (?:plenty|enough|to be)|important|allowed|permitted|banned|forbidden"
    r"|prohibited|required"
    r"|limit|count|length|max|min)\b",
    zh=r"请|帮|要求|需要?|应|须|务必|确保|不[要得能超少]|禁|别|避免|字数|篇幅|控制|至少|最多"
    r"|以[内上]|左右"
    r"|(?:写|改|缩|扩|压|生成|创作)(?![了过的着])",
)
_NARRATES = Cue(
    en=r"^(?:(?!\b(?:that|which|where|who|what|how|why|if|when|and)\b)[^,;:])*?"
    r"\b(?:is|are|was|were|has|had|have|wrote|said|says|gave|did|got|took|ran|runs|came|sent"
    r"|(?:i|we|he|she|they) \w+)\b(?! (?:separated|divided|marked|wrapped))",
    zh=r"[写用花发读看说]了|[写用说]过|已经?|曾|目前|现在|现有|原文|原稿|(?<!其)[他她]",
)
# A statement can be a rule too: "Commas are a no-go", "Your reply has two parts".
_SPEAKS_OF_FORM = Cue(
    en=rf"\byour (?:\w+ )?(?:{WHOLE.en}|options|choices)\b|\b(?:commas?|json|(?:lower|upper) case"
    r"|caps|capital letters?|capitals|emojis?|hashtags?|exclamation|semicolons?|dashes|keywords?"
    r"|(?:the|these|some|two|three|few) (?:words?|letter|phrases?)|postscript|placeholders?"
    r"|language|only|anything|them|bullets?)\b|\*\*\*|<<|\bp\.s|^□"
    r"|\b(?:term|word|phrase|letter)s? □",
    zh="逗号|json|[大小]写|[个些]词|关键词|它们",
)
_OF_ANOTHER_TEXT = Cue(
    en=r"\b(?:was|were|had|wrote|said|says|gave|got|he|she|their|currently|original|draft)\b"
    r"|^(?:our|my|this|that) (?:\w+ ){1,2}(?:has|uses|is)\b",
    zh="[写用说][了过]|曾|目前|原[文稿]|(?<!其)[他她]",
)
# What was asked or given before, or is laid down elsewhere, may not hold for this text.
_CITES = Cue(
    en=r"(?:last time|previously|earlier)\b|(?:our|my|the)(?: \w+){1,2} says\b", zh="上次|之前"
)
_RULES = Cue(
    en=r"requirements?|constraints?|rules?|guidelines?|instructions?|specs?|format(?:ting)?|style",
    zh=r"要求|规则|注意事项|注意|限制|格式|约束",
)
# As a label, these head a part of the brief itself.
_NO_LABEL = "example:$|note:|background|context|content|information|brief|sentence|paragraph"
_ANNOUNCES = Cue(
    en=r"\b(?:following|below|attached|here (?:is|are)(?: the| my| our| an?| some)?)"
    rf" (?:[\w',-]+ ){{0,3}}?(?:{MATERIAL.en})s?\b(?! (?:{_RULES.en}))"
    rf"|\b(?:{MATERIAL.en})s? below|\b(?:wrote|writes|said|says|reads)(?=:)"
    rf"|\b(?:{REWORK.en}|based on) (?:this|these|my|our|the following)\b(?! (?:{_RULES.en}))"
    rf"|^(?:{REWORK.en})(?=:)"
    rf"|^(?!(?:write|compose|create) )(?:\w+ )?(?!{_NO_LABEL})(?:{MATERIAL.en})s?(?: \d)?(?=:)"
    r"|(?P<example>\b(?:example|such as|like(?: this| so| below)?|e\.g\.|format below)(?=:$))",
    zh=rf"(?:以下|下面|下列|如下|下方)[^,:。]{{0,8}}?(?:{MATERIAL.zh})(?!要求)"
    rf"|(?:{MATERIAL.zh})如下"
    rf"|(?:{REWORK.zh})(?:一下)?(?:这|以下|下面)|写道(?=:)"
    rf"|^(?!.{{0,3}}(?:写|拟|起草|生成|[发来出]一?[个条份]))[^,:。]{{0,4}}(?!背景|内容|信息)(?:{MATERIAL.zh})\d?(?=:)"
    r"|(?P<example>(?:例如|比如|如下所示)(?=:$))",
)
# "Include the following information:" announces more of the brief, not material.
_PRESCRIBES = Cue(
    en=r"\b(?:includ|contain|cover|with|us|avoid|repeat|echo|restat)(?:e|es|s|ing)? (?:the "
    r"|this )?",
    zh=r"(?:包含|包括|涵盖|使用|避免|重复|复述)",
)
# So does a label such as "Text:" that is followed by the size of that text.
_GIVES_A_SIZE = Cue(
    en=r": ?(?:[a-z.-]+,? ){0,5}[~<≤=(]* ?[\d,-]+ (?:words|characters|sentences?)\b",
    zh=r":[^\d。]{0,14}[\d~到-]+个?字",
)
_SPEAKS_UP = Cue(
    en=rf"{_POLITE}(?:(?:\w+ )?(?:{_RULES.en}|task|length|word count|word limit)(?::|$)"
    rf"|keep (?:it|(?:the|your) (?:{WHOLE.en}|summary|rewrite))\b"
    rf"|(?:in )?(?:your|the) (?:entire |whole |final )?(?:{WHOLE.en}|summary|rewrite)"
    r"(?:,| should| must)"
    rf"|(?:based on|using|from|given) (?:the|this|these)\b.{{0,80}}\b(?:{WRITE.en}|{REWORK.en})\b"
    rf"|(?:{WRITE.en}|{REWORK.en}|halve)\b.{{0,120}}\babove\b|(?:{REWORK.en}) (?:it|this)\b"
    rf"|(?:write|draft|compose) (?:me )?an? .{{0,40}}\b(?:{DELIVERABLE.en}|reply|response)\b)",
    zh=rf"[^,:。]{{0,4}}(?:{_RULES.zh}|任务)(?:如下)?(?::|$)|要求|字数|篇幅"
    r"|请?你?(?:根据|结合|基于|参考|按照|依据|[把将对])(?:以上|上述|上面|这些?|材料)"
    r"|(?:[你您]的|在?整个)(?:回答|回复|答案)"
    rf"|请?(?:根据|结合|基于).{{0,30}},请?(?:帮我)?(?:{WRITE.zh})"
    rf"|(?:请你?|帮我|请帮我)(?:{WRITE.zh}|{REWORK.zh})|(?:{REWORK.zh})[为成到至]",
)
_GIVES_ORDER = Cue(
    en=rf"{_POLITE}(?:{_ORDER})\b|(?:the|it|each) .{{0,30}}\b(?:should|must)\b|[\d,-]+\+? words\b",
    zh=r"请|不[要得能超少]|禁止|别|避免|控制|至少|最多|用|全文|回复|约?[\d-]+字",
)
# Ordinary prose seldom speaks of these, so an order that does is the brief's own.
_OF_FORM = Cue(
    en=r"\b(?:commas?|json|(?:lower|upper) case|capital letters|(?:key)?words? □|letter □|markdown"
    r"|bullet points|postscript|placeholders|exact phrase|quotation marks|(?:angular"
    r"|square) brackets"
    r"|other language|your (?:entire |whole )(?:response|answer)"
    r"|(?:least|most|than|exactly) \w+ (?:words|sentences|paragraphs))|<<",
    zh=r"逗号|json|[大小]写|关键[词字]|□[一这]|占位符|附言|双引号|markdown|<<|\d个?(?:字|句|段)",
)
_IS_ONLY_A_SIZE = Cue(
    en=r"(?:(?:about|around|under|max|at most|at least|up to) |[~<≤])?\d[\d,]*(?:(?:-| to )\d+)?"
    r" (?:words|characters)(?: max| or (?:less|fewer))?(?:,? please)?\.?$",
    zh=r"(?:约|不超过|不少于|至少|最多)?\d+(?:[-~到至]\d+)?个?字(?:左右|以?内|以上)?。?$",
)
_IMPERATIVE = Cue(en=rf"{_POLITE}(?:{_ORDER})\b", zh=_GIVES_ORDER.zh)
_NAMES_TERMS = Cue(en=r"(?:words|phrases?|terms|concepts)\b[^.:]{0,80}:", zh="词[^。:]{0,8}:")
# An opening line such as "Make it friendlier" is about the text that comes below it.
_REWORKS_IT = Cue(
    en=rf"^{_POLITE}(?:(?:{REWORK.en}|make|halve|double|smooth|clean|lengthen)(?: \w+)?? (?:it"
    r"|this)\b"
    r"|(?:rewrite|reword|rephrase|edit|simplify|polish|proofread)(?=,| (?:in|for|as|so|to|and"
    r"|but|more|less)\b)"
    r"|(?:fix|correct) the\b|(?:shorten|cut|trim|reduce|tighten|condense|expand) (?:by|to|down)\b"
    r"|this is too|too (?:long|short|wordy))",
    zh=r"^(?:请|帮我|麻烦)*(?:[把将](?:它|这|下面|以下)|(?:润色|精简|压缩|缩[短写减]|扩写|修?改写?)"
    r"(?:[一到至成得]|.{0,3}[点些])|太[长短啰])",
)
_IS_A_NOTE = re.compile(r"(?:[\w'-]{1,12}:? ){0,3}[\w'-]{1,12}", re.ASCII)  # "UK spelling please"
_POINTS_UP = Cue(en=r"\babove\b", zh="上面|以上|上述|上文")
_COLON = Cue(en=r":(?!//|\d)", zh=r":(?!//)")
_OPENS_RULES = Cue(en=rf"\b(?:{_RULES.en}):", zh=rf"(?:{_RULES.zh})(?:如下)?:")


def own_sentences(brief: str) -> list[Sentence]:
    """The sentences of a brief that are not pasted material."""
    reader = _Reader(brief)
    for line in lines_of(brief):
        reader.read(line)
    return reader.kept


def instructions(brief: str) -> list[Sentence]:
    """The sentences in which a brief gives its writer orders that the grammar can read."""
    own = own_sentences(brief)
    foreign = foreign_sentences(own)
    kept = [each for each in own if each.start not in foreign and _may_hold_a_rule(each)]
    return [
        replace(sentence, following=following if _adjoin(sentence, following) else None)
        for sentence, following in zip_longest(kept, kept[1:])
    ]


def pasted_text(rule: Sentence) -> str:
    """The text that a rule such as "halve this" is about. Empty unless it is clear which."""
    brief = rule.brief
    if fenced := fenced_texts(brief):
        return fenced[0] if len(fenced) == 1 else ""
    own = own_sentences(brief)
    gaps = [
        brief[start:end].strip()
        for start, end in zip(
            [0, *(each.end for each in own)],
            [*(each.start for each in own), len(brief)],
            strict=True,
        )
    ]
    # Nothing announces a text that comes first, so its sentences pass for the brief's own.
    before, blank, last = brief.strip().rpartition("\n\n")
    if blank and rule.start >= len(brief.rstrip()) - len(last) and _POINTS_UP.within(rule):
        gaps = [*gaps, before] if not any(map(_is_a_text, gaps)) else gaps
    quotations = [text for each in own for text in each.quotations(0, len(each.text))]
    texts = [text for text in (*gaps, *quotations) if _is_a_text(text)]
    return texts[0] if len(texts) == 1 else ""


def _is_a_text(words: str) -> bool:
    return len(re.findall(rf"[{HAN}]|[A-Za-z]+", words)) >= _SHORTEST_TEXT


def _adjoin(sentence: Sentence, following: Sentence | None) -> bool:
    return following is not None and following.start - sentence.end <= len("\r\n\r\n")


class _Mode(Enum):
    BRIEF = auto()
    ANNOUNCED = auto()  # material is due, after any further rules
    MATERIAL = auto()
    EXAMPLE = auto()  # of a format; it stops at a blank line


@dataclass
class _Reader:
    brief: str
    kept: list[Sentence] = field(default_factory=list)
    mode: _Mode = _Mode.BRIEF
    lead_in: Sentence | None = None  # the line before a list, where its items continue it
    material_seen: bool = False
    material_gives_orders: bool = False  # as a style guide does, so that an order proves nothing
    read_to: int = 0
    example_at: int = 0  # where the last example was announced

    def read(self, line: re.Match[str]) -> None:
        spans = list(sentence_spans(line))
        after_blank = self.brief.count("\n", self.read_to, line.start()) > 1
        if not line["bullet"] and not self._continues_lead_in(line, after_blank=after_blank):
            self.lead_in = None
        self.mode = self._mode_for(line, spans, after_blank=after_blank)
        for span in spans:
            is_set_aside = self.mode in (_Mode.MATERIAL, _Mode.EXAMPLE)
            if is_set_aside and self._speaks_up(span, opens_line=span is spans[0]):
                self.mode = _Mode.BRIEF
            if self.mode in (_Mode.BRIEF, _Mode.ANNOUNCED):
                self._keep_parts(span, may_lead_in=span is spans[-1] and not line["bullet"])
        self.read_to = line.start() + len(line[0].rstrip())

    def _keep_parts(self, span: _Span, *, may_lead_in: bool) -> None:
        first, *others = parts_of(self.brief, *span)
        self._keep(first, may_lead_in=may_lead_in and not others)
        if others:
            lead_in, opening = self.lead_in, self._sentence(opening_of_list(self.brief, *first))
            self.lead_in = opening if opening.text else None
            for part in others:
                if self.mode in (_Mode.BRIEF, _Mode.ANNOUNCED):
                    self._keep(part, may_lead_in=False)
            self.lead_in = lead_in

    def _continues_lead_in(self, line: re.Match[str], *, after_blank: bool) -> bool:
        lead_in = self.lead_in
        is_next = lead_in is not None and lead_in.end >= self.read_to - 2
        if lead_in and is_next and _NAMES_TERMS.before(lead_in, len(lead_in.text)):
            return True
        return len(line["content"]) < _LONGEST_BARE_ITEM and not after_blank

    def _mode_for(self, line: re.Match[str], spans: list[_Span], *, after_blank: bool) -> _Mode:
        ends_example = self.mode is _Mode.EXAMPLE and after_blank and self.read_to > self.example_at
        if line["content"].startswith(HIDDEN) or ends_example:
            return _Mode.BRIEF
        if self.mode is _Mode.ANNOUNCED and spans and not line["bullet"]:
            is_short = len(line["content"]) < _LONGEST_AFTERTHOUGHT
            is_a_note = not after_blank and bool(_IS_A_NOTE.fullmatch(line["content"].strip()))
            is_a_note = is_a_note and not self.brief.endswith((":", "："), 0, self.read_to)
            is_a_rule = is_a_note or (is_short and _IMPERATIVE.after(self._sentence(spans[0]), 0))
            return self.mode if is_a_rule else _Mode.MATERIAL
        if self.mode is _Mode.BRIEF and len(line["content"]) > _LONGEST_LINE_OF_CONTEXT:
            asks = any(_ASKS.within(self._sentence(span)) for span in spans[:4])
            return self.mode if asks else _Mode.MATERIAL
        return self.mode

    def _sentence(self, span: _Span) -> Sentence:
        return sentence_at(self.brief, *span, self.lead_in)

    def _speaks_up(self, span: _Span, *, opens_line: bool) -> bool:
        start, end = span
        near_the_end = len(self.brief) - start < _LONGEST_AFTERTHOUGHT
        opening = sentence_at(self.brief, start, min(end, start + 200))
        if _SPEAKS_UP.after(opening, 0):
            return True
        gives_order = _GIVES_ORDER.after(opening, 0) is not None
        in_last_paragraph = near_the_end and "\n\n" not in self.brief[start:].strip()
        is_afterthought = gives_order and opens_line and in_last_paragraph
        is_a_late_rule = near_the_end and _ASKS.within(opening) and _OF_FORM.within(opening)
        is_a_late_rule = is_a_late_rule or (in_last_paragraph and _IS_ONLY_A_SIZE.after(opening, 0))
        is_trusted = self.material_seen and not self.material_gives_orders
        if (is_afterthought or is_a_late_rule) and is_trusted:
            return True
        self.material_seen = True
        self.material_gives_orders |= gives_order or bool(is_a_late_rule)
        return False

    def _keep(self, span: _Span, *, may_lead_in: bool) -> None:
        sentence = self._sentence(span)
        announcement = _ANNOUNCES.within(sentence, sentence.inherited)
        if not self.kept:
            announcement = announcement or _REWORKS_IT.after(sentence, 0)
        if announcement and _GIVES_A_SIZE.after(sentence, announcement.end()):
            announcement = None
        if announcement and not _PRESCRIBES.before(sentence, announcement.start()):
            sentence = self._cut_at_material(sentence, announcement)
        elif may_lead_in and sentence.text.endswith(":"):
            sentence = sentence_at(self.brief, *span)
            self.lead_in = None if _OPENS_RULES.before(sentence, len(sentence.text)) else sentence
        if sentence.text:
            self.kept.append(replace(sentence, after_material=self.material_seen))

    def _cut_at_material(self, sentence: Sentence, announcement: re.Match[str]) -> Sentence:
        colon = _COLON.within(sentence, announcement.end())
        rest = sentence.text[(colon or announcement).end() :].strip()
        if rest.startswith(QUOTE):
            return sentence
        if colon is None or _OPENS_RULES.before(sentence, colon.end()):
            self.mode = _Mode.ANNOUNCED
            return sentence
        if announcement.lastgroup == "example":
            self.mode, self.example_at = _Mode.EXAMPLE, sentence.end
        elif not (rest and announcement[0].endswith(("sentence", "句子", "句话"))):
            self.mode, self.material_seen = _Mode.MATERIAL, bool(rest)
        return self._sentence((sentence.start, sentence.origins[colon.start()][1]))


def _may_hold_a_rule(sentence: Sentence) -> bool:
    if _CITES.after(sentence, 0):
        return False
    if _ASKS.within(sentence) or not _NARRATES.within(sentence):
        return True
    return bool(_SPEAKS_OF_FORM.within(sentence)) and not _OF_ANOTHER_TEXT.within(sentence)
