"""One rule of a house style, with the reasons for it."""

from redraft.checks.check import Check
from redraft.checks.describe import describe
from redraft.checks.given import glossary
from redraft.checks.phrases import letters_of
from redraft.messages import Language, Message, Text, Worded, worded
from redraft.text.language import is_chinese


class Rule(Worded):
    """Checks, which may be glossary entries, or a question for the Critic, or both."""

    checks: tuple[Check, ...] = ()
    question: str = ""
    evidence: tuple[Text, ...] = ()  # a guide's words, a piece of feedback, or edits
    language: Language = "en"  # of the evidence

    @property
    def description(self) -> str:
        described = [describe(check, chinese=self.language == "zh") for check in self.checks]
        return Message("style.rule", parts=[*described, self.question])


def language_of(text: str) -> Language:
    return "zh" if is_chinese(text) else "en"


def question_of(kind: str, language: Language, words: str = "") -> str:
    """A question to which yes is the good answer, around someone's own words if it takes any."""
    return str(worded(Message(f"style.question.{kind}", words=" ".join(words.split())), language))


def preferring(preferred: str, avoided: str) -> Check:
    return glossary({avoided: preferred})[0]


def banning(*phrases: str) -> Check:
    return Check(count="phrase", of=phrases, max=0)


def is_same_question(one: str, other: str) -> bool:
    return letters_of(one) == letters_of(other)
