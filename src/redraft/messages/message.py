"""A string that remembers how to say itself in another language."""

from typing import Any, Self

from redraft.messages.catalogue import Language, filled


class Message(str):
    """Arguments are strings, numbers, other messages, or sequences of those."""

    code: str
    arguments: dict[str, Any]

    def __new__(cls, code: str, /, **arguments: Any) -> Self:
        return cls.saying(filled("en", code, arguments), code, arguments)

    @classmethod
    def saying(cls, text: str, code: str, arguments: dict[str, Any]) -> Self:
        message = super().__new__(cls, text)
        message.code, message.arguments = code, arguments
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return self.saying, (str(self), self.code, self.arguments)


def worded(text: str, language: Language) -> str:
    """A message in the language. Any other string, such as a user's own words, stays as it is."""
    if not isinstance(text, Message):
        return text
    arguments = {name: _argument(value, language) for name, value in text.arguments.items()}
    try:
        return Message.saying(filled(language, text.code, arguments), text.code, text.arguments)
    except (KeyError, TypeError, ValueError):  # another release stored it, with its own catalogue
        return text


def _argument(value: Any, language: Language) -> Any:
    if isinstance(value, list | tuple):
        return [_argument(item, language) for item in value]
    return worded(value, language) if isinstance(value, str) else value
