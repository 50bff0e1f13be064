"""A comparison is no run, so its one-word verdict is kept in a file beside the journal."""

from collections.abc import Awaitable, Callable

from redraft.files.atomic import write_atomically
from redraft.runs.journal import open_journal


async def cached_verdict(key: str, ask: Callable[[], Awaitable[str | None]]) -> str | None:
    """None, which is no verdict, is not kept."""
    path = open_journal().path.with_name("judged") / key
    if path.exists():
        return path.read_text()
    path.parent.mkdir(exist_ok=True)
    if (verdict := await ask()) is not None:
        write_atomically(path, verdict.encode())
    return verdict
