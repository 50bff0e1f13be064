"""The journal as a server uses it: which runs it has claimed, and pages of runs and of events."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from redraft.errors import InputError
from redraft.loop.events import Event
from redraft.runs.journal import Journal, RunEntry, open_journal

_EVENT = "iif(json_valid(event), event, '{}')"  # or one damaged event would fail a query of all
_KIND = f"json_extract({_EVENT}, '$.kind')"
_WORDS = f"coalesce(json_extract({_EVENT}, '$.text'), json_extract({_EVENT}, '$.task.brief'))"


class IdempotencyKey(NamedTuple):
    """An idempotency key, and a digest of the request that came with it."""

    key: str
    digest: str


class Claim(NamedTuple):
    """A record that a server will take a run to its stop."""

    server: str
    lasting: bool  # it holds across a restart
    idempotency: IdempotencyKey | None = None


class KeyTakenError(Exception):
    """Another run has the idempotency key."""


class QueueStore(Journal):
    @classmethod
    def open(cls) -> Self:
        """A connection of its own, so that no query holds up the runs that are writing."""
        return cls(open_journal().path.parent)

    def admit(
        self, run_id: str, opening: Sequence[Event], claim: Claim, *, to_come: int = 0
    ) -> None:
        """Record the events that start a run or take it up again, and who has claimed it.

        `to_come` is the number of such events that the run's runner will record instead.
        """
        key, digest = claim.idempotency or (None, None)
        with self._transaction(durable=True):
            if key is not None and self.run_with_key(key):
                raise KeyTakenError
            query = "SELECT coalesce(max(position), -1) FROM events WHERE run = ?"
            (position,) = self._db.execute(query, (run_id,)).fetchone()
            for event in opening:
                position += 1
                self._index(run_id, event)
                record = event.model_dump_json()
                self._db.execute("INSERT INTO events VALUES (?, ?, ?)", (run_id, position, record))
            self._db.execute(
                "INSERT INTO served VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
                "ON CONFLICT (run) DO UPDATE SET server = ?2, since = ?3, lasting = ?4",
                (run_id, claim.server, position + to_come, claim.lasting, key, digest),
            )

    def release(self, run_id: str) -> None:
        with self._transaction(durable=False):
            self._db.execute("UPDATE served SET server = NULL WHERE run = ?", (run_id,))

    def run_with_key(self, key: str) -> tuple[str, str] | None:
        """The run that an idempotency key started, and its request's digest."""
        return next(iter(self._rows("SELECT run, digest FROM served WHERE key = ?", key)), None)

    def abandoned(self) -> list[str]:
        """Runs that a dead server had claimed and nobody has taken up since, oldest first."""
        rows = self._rows(
            "SELECT id, server FROM served JOIN runs ON id = run WHERE server NOT NULL AND lasting "
            "AND coalesce(stop_reason, 'cancelled') = 'cancelled' AND NOT EXISTS (SELECT 1 "
            f"FROM events WHERE run = id AND position > since AND {_KIND} = 'resumed') "
            "ORDER BY runs.rowid"
        )
        return [run_id for run_id, server in rows if not self.is_owned(f"server {server}")]

    def claimed_by(self, run_id: str) -> str | None:
        """The living server, if any, that has claimed the run."""
        rows = self._rows("SELECT server FROM served WHERE run = ? AND server NOT NULL", run_id)
        return next((server for (server,) in rows if self.is_owned(f"server {server}")), None)

    def seems_owned(self, what: str) -> bool:
        """Without trying the lock, which could turn its rightful taker away. A free lock has no
        file, unless its owner was killed."""
        return self._lock_path(what).exists()

    def is_owned(self, what: str) -> bool:
        if not self.seems_owned(what):
            return False
        try:
            with self.owning(what):
                return False
        except InputError:
            return True

    def page(self, limit: int, before: str | None, words: Sequence[str]) -> list[RunEntry]:
        """Runs older than `before`, newest first, with each word in their id, brief or drafts."""
        clauses, values = ["1"], []
        if before is not None:
            clauses.append("rowid < (SELECT rowid FROM runs WHERE id = ?)")
            values.append(before)
        for pattern in map(_in_any_case, words):
            found = f"EXISTS (SELECT 1 FROM events WHERE run = id AND {_WORDS} GLOB ?)"
            clauses.append(f"(id GLOB ? OR {found})")
            values += [pattern, pattern]
        where = " AND ".join(clauses)
        return self._entries(f"WHERE {where} ORDER BY rowid DESC LIMIT ?", *values, limit)

    def count(self, run_id: str) -> int:
        return int(self._rows("SELECT count(*) FROM events WHERE run = ?", run_id)[0][0])

    def records(self, run_id: str, skip: int, limit: int) -> list[tuple[str, str]]:
        """Events as kind and JSON, in the order of writing, which parallel steps make differ from
        the order of positions. Only this order never puts a new event before an old one."""
        chosen = "SELECT rowid FROM events WHERE run = ? ORDER BY rowid LIMIT ? OFFSET ?"
        query = f"SELECT {_KIND}, event FROM events WHERE rowid IN ({chosen}) ORDER BY rowid"
        return self._rows(query, run_id, limit, skip)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()


def _in_any_case(word: str) -> str:
    """A GLOB pattern. LIKE would ignore case in ASCII alone."""

    def either(letter: str) -> str:
        forms = {form for form in (letter, letter.lower(), letter.upper()) if len(form) == 1}
        return f"[{''.join(forms)}]" if len(forms) > 1 or letter in "*?[" else letter

    return f"*{''.join(map(either, word))}*"
