"""A Word file as plain Markdown, read as if its tracked changes were accepted."""

from redraft.files.word import read_word


def word_to_markdown(data: bytes, name: str) -> str:
    return read_word(data, name)[0]
