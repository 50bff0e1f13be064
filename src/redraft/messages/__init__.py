"""What Redraft says, as a code with arguments that a catalogue words in each language.

    Message("loop.ruling.score", score=8, to_beat=6)

A message is a string, its English wording, so it goes wherever a string does. It remembers its
code, and `worded` gives it in another language where it is shown. Joining it to another string
loses the code, so pass it as another message's argument instead.

The catalogues are `en/AREA.toml` and `zh/AREA.toml`, where the area is the code's first part.
"""

from redraft.messages.catalogue import Language, add_messages
from redraft.messages.message import Message, worded
from redraft.messages.stored import Text, Worded, in_language, plain

__all__ = [
    "Language",
    "Message",
    "Text",
    "Worded",
    "add_messages",
    "in_language",
    "plain",
    "worded",
]
