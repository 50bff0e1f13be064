"""Whether words bind the writer, or are a permission, a condition, a topic or a negation."""

from redraft.brief.grammar.sentence import Cue, Sentence
from redraft.brief.grammar.vocabulary import DELIVERABLE, NOT, PIECE, UNIT, VARIANT, WHOLE

_PERMITS = Cue(
    en=r"\b(?:may|can|could|might|free to|optionally|(?:ok|okay|fine) to|need not|no need to"
    r"|not (?:have|need) to|consider|maybe|perhaps) (?:also )?",
    zh=r"(?:(?<!不)可以?|(?<!不)允许|不必|不一定要?|酌情)(?:适当|适量)?",
)
_DOUBLE_NEGATIVE = Cue(
    en=r"\b(?:not|never) (?:forget|fail|hesitate|neglect) to |\bnot (?=only )",
    zh=r"(?:不要|别|勿)忘[记了]*",
)
_NEGATION_EARLIER = Cue(
    en=rf"\b(?:{NOT.en}|avoid\w*|refrain\w*|abstain|(?:forbidden|prohibited|barred|banned) (?:from"
    r"|to)|(?:clear|away) (?:of|from)|instead of"
    r"|rather than)\b(?:(?! and | but | that )[^,;:(])*"
    r"|\bno (?:(?:letter|character)s? (?:\w+ ){0,2})?|\b(?:no (?:circumstances?|point|account|case"
    r"|time)|nowhere)\b[^;:(]{0,40}",
    zh=rf"(?:{NOT.zh}|避免|而不是|(?<!一字|原封)不(?![加做作]?[修更]?[改变]))[^,;:(但并且]{{0,6}}",
)
_OF_THE_TEXT = (
    f"{WHOLE.en}|{DELIVERABLE.en}|{PIECE.en}|{UNIT.en}|{VARIANT.en}|word|character|keyword|term"
    "|phrase|hashtag|emoji|requirement|rule|thi|part"
)
_REPORTED = Cue(
    en=r"\b(?:why|how|whether|who|when|if|unless"
    r"|where(?! (?:each|every|all|no|paragraph|you|the (?:(?:key)?word|letter|\w+ paragraph))s?\b"
    r"| ?(?:the )?\Z)"
    r"|whose (?=[a-z]+s )"
    r"|(?:ask|tell|remind|urg|advis|warn|teach|instruct|encourag|invit|announc)(?:e?s|ing)"
    r"|(?:explain|say|argu|not|confirm|stat)(?:e|ing)? that|(?:team|staff|customers|know) that"
    r"|announce|saying(?= [a-z])|(?:is|are) (?:now |also )?available|(?:be|is|are) able to"
    r"|now [a-z]+s"
    r"|(?:about|on|of|for) \w+ing|comparing"
    r"|(?:that|which) (?!(?:i|ha|doe|use|include|contain|mention|feature|avoid|start|begin|end|fit"
    r"|stay|run|repeat|incorporate)s\b)[a-z]+s"
    r"|(?:(?:our|my|their|most|many) \w+|he|she|they) (?:do|does|did|will|always|often)"
    r"|(?:tips|guide|advice|rules|reasons|ways) (?:on|for|to))\b(?! possible| you can\b)"
    rf"(?:(?! and | but |\b(?:your|the) (?:entire |whole )?(?:{WHOLE.en})\b)"
    r"(?:[^,;:(—]|,(?=\d)))*"
    # A plural subject that is no part of the text: "passwords need 16 characters".
    rf"|(?:^|: |\babout )(?!(?:{_OF_THE_TEXT})s )[a-z]+[^su ]s "
    r"(?:that are|must|should|need|require|have|can)\b[^;]*",
    zh=r"(?:为什么|为何|如何|怎么|怎样|是否|如果|提醒|告诉|劝|试图|呼吁|支持"
    r"|通知[大员同各]|告知|说明(?=[^,;:(]{2,6}(?:最多|至少|不[能得超])))[^,;:(]*",
)
_CONDITIONAL = Cue(
    en=r"(?:if|unless|in case)\b(?! (?:at all )?possible| you (?:can|could)\b)|otherwise\b",
    zh=r"如果(?!可以|可能)|若(?!干)|假如|否则",
)
# These attach to the request even at the end of its topic: "explain how tides work without commas".
_ADJUNCT = Cue(en=r"(?<!write )(?<!writing )without |(?<=with )no |using (?:only|the)")
# So do these, "explain how tides work in five bullets", unless the topic is itself one of form.
_MANNER = Cue(
    en=r"\b(?:in the form of|(?:entirely |only )?in|with|using) (?:an? |all |only |just )*"
)
_IS_ABOUT_FORM = Cue(
    en=r"\b(?:writ|wrote|typ(?:e|ing)|text|post|tweet|format|say|said|speak|spell|read|count|greet"
    r"|repl[yi]|answer|respond|submit|send|sent|stor(?:e|ing)|sav(?:e|ing)|pars|print|encod|convert"
    r"|represent|put|us(?:e|ing)|keep|fit|word|verb|noun|gramma|tense|gender|plural|sentence|array"
    r"|object|key|string|date|data|comment|list|slide|name|email|essay|password|ask|order|shout"
    r"|chat|yell"
    r"|available|able|return|support|export|think|learn|adjective|pronoun)|\b(?:to|on|for|about"
    r"|of) $"
)


def is_binding(sentence: Sentence, position: int) -> bool:
    """Whether what starts here is asked of the writer: no permission, condition or topic."""
    if is_conditional(sentence) or _is_permitted(sentence, position):
        return False
    reported = _REPORTED.before(sentence, position)
    return not reported or _is_an_adjunct(sentence, reported.start(), position)


def _is_an_adjunct(sentence: Sentence, topic: int, position: int) -> bool:
    """Whether a rule that trails the topic belongs to the request all the same."""
    if _ADJUNCT.after(sentence, position):
        return True
    manner = _MANNER.after(sentence, position) or _MANNER.before(sentence, position)
    return manner is not None and not _IS_ABOUT_FORM.within(sentence, topic, manner.start())


def is_conditional(sentence: Sentence) -> bool:
    """Whether the whole sentence hangs on a condition."""
    return _CONDITIONAL.after(sentence, sentence.inherited) is not None


def _is_permitted(sentence: Sentence, position: int) -> bool:
    negation_follows = sentence.text.startswith(("not ", "never "), position)
    return not negation_follows and _PERMITS.before(sentence, position) is not None


def is_reported(sentence: Sentence, position: int) -> bool:
    """Whether the clause has turned to what someone else does or should do."""
    return _REPORTED.before(sentence, position) is not None


def is_negated(sentence: Sentence, position: int) -> bool:
    """Whether a negation stands anywhere earlier in the clause."""
    if _DOUBLE_NEGATIVE.before(sentence, position):
        return False
    return _NEGATION_EARLIER.before(sentence, position) is not None
