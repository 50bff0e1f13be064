"""The parts of a request to a model: its messages, and limits on what it may write."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class ChatMessage:
    role: Literal["system", "user", "assistant"]
    content: str
    # How many of its first characters the run's other calls repeat, which a provider may cache.
    shared: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Steering:
    """Limits on generation itself. Only a model whose traits say `steerable` is sent any."""

    after: str = ""  # the reply goes on from this text, and does not include it
    opening: str = ""  # the reply starts with this, and includes it
    aside: str = ""  # the model is made to say this next, and the reply leaves it out
    grammar: str = ""  # GBNF whose rule "reply" is what follows the opening
    banned: tuple[str, ...] = ()  # words that are not to be sampled
    is_free: bool = False  # past its start, the grammar allows any text, so it can be taken up anew
    avoided: str = ""  # marks that the model is turned back from; the grammar has to allow them
    # Words and signs that are sampled more readily. In a free text, each entry lasts for one use.
    favoured: tuple[str, ...] = ()
    favour: float = 0.0  # by how much, in logits
    no_repeats: bool = False  # discourage long repeats, of the prompt too
    enough_words: int | None = None  # stop at the end of the sentence that reaches this length
