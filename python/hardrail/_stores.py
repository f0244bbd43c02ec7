"""Where sessions that workers share are kept."""

import inspect
import os
import threading
import time
from collections.abc import Awaitable, Callable, Generator
from contextlib import closing
from typing import Any, Protocol

from ._calls import PART_MARK, REDIS_SCRIPT


class Store(Protocol):
    """A map of texts with compare-and-swap. Its methods may be async.

    If it also has `expire(key, seconds)`, that is called after each change under `sessions.expire_after`.
    """

    def get(self, key: str, /) -> str | None | Awaitable[str | None]: ...

    def swap(self, key: str, expected: str | None, new: str, /) -> bool | Awaitable[bool]:
        """Atomically stores `new` if the key still holds `expected` (None: nothing), and says whether it did."""
        ...


def _split(key: str) -> tuple[str, str]:
    """The session that a key belongs to, and the name of its part or nothing."""
    session, _, part = key.partition(PART_MARK)
    return session, part


class MemoryStore:
    """Shares sessions between the threads of one process."""

    def __init__(self) -> None:
        self._sessions: dict[str, dict[str, str]] = {}
        self._deadlines: dict[str, float] = {}
        self._sweep_at = 0
        self._lock = threading.Lock()

    def get(self, key: str) -> str | None:
        session, part = _split(key)
        return self._sessions.get(session, {}).get(part)

    def swap(self, key: str, expected: str | None, new: str) -> bool:
        session, part = _split(key)
        with self._lock:
            if self._sessions.get(session, {}).get(part) != expected:
                return False
            self._sessions.setdefault(session, {})[part] = new
            self._deadlines.pop(session, None)
            return True

    def expire(self, key: str, seconds: int) -> None:
        with self._lock:
            self._deadlines[key], self._sweep_at = time.time() + seconds, self._sweep_at - 1
            if self._sweep_at < 0:
                for session in [session for session, end in self._deadlines.items() if end <= time.time()]:
                    del self._deadlines[session]
                    self._sessions.pop(session, None)
                self._sweep_at = len(self._deadlines)

    def delete(self, key: str) -> None:
        self._sessions.pop(key, None)


class SQLiteStore:
    """Shares sessions between the processes of one machine, in a file that only its owner may read."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(path)
        if not os.path.exists(self._path):
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
        with self._connect() as connection:
            connection.executescript(_SCHEMA)

    def get(self, key: str) -> str | None:
        with self._connect() as connection:
            row = connection.execute("SELECT dump FROM hardrail_sessions WHERE id = ?", [key]).fetchone()
        return row[0] if row else None

    def swap(self, key: str, expected: str | None, new: str) -> bool:
        insert = "INSERT OR IGNORE INTO hardrail_sessions VALUES (?, ?)", [key, new]
        update = "UPDATE hardrail_sessions SET dump = ? WHERE id = ? AND dump = ?", [new, key, expected]
        with self._connect() as connection, connection:
            has_stored: bool = connection.execute(*insert if expected is None else update).rowcount == 1
            if has_stored:
                connection.execute("DELETE FROM hardrail_deadlines WHERE id = ?", [key])
        return has_stored

    def expire(self, key: str, seconds: int) -> None:
        """Also removes sessions whose time has come."""
        with self._connect() as connection, connection:
            connection.execute("REPLACE INTO hardrail_deadlines VALUES (?, ?)", [key, time.time() + seconds])
            ended = connection.execute("SELECT id FROM hardrail_deadlines WHERE at <= ? LIMIT 100", [time.time()])
            for (session,) in ended.fetchall():
                _delete(connection, session)

    def delete(self, key: str) -> None:
        with self._connect() as connection, connection:
            _delete(connection, key)

    def _connect(self) -> closing[Any]:
        import sqlite3

        # A connection for each operation survives forks and threads.
        connection = sqlite3.connect(self._path, timeout=60, isolation_level="IMMEDIATE")
        connection.execute("PRAGMA secure_delete = ON")
        return closing(connection)


_SCHEMA = """
CREATE TABLE IF NOT EXISTS hardrail_sessions (id TEXT PRIMARY KEY, dump TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS hardrail_deadlines (id TEXT PRIMARY KEY, at REAL NOT NULL);
CREATE INDEX IF NOT EXISTS hardrail_deadlines_at ON hardrail_deadlines (at);
"""


def _delete(connection: Any, session: str) -> None:
    # The name of a part is hexadecimal.
    keys = [session, session + PART_MARK, session + PART_MARK + "g"]
    connection.execute("DELETE FROM hardrail_sessions WHERE id = ? OR id BETWEEN ? AND ?", keys)
    connection.execute("DELETE FROM hardrail_deadlines WHERE id = ?", [session])


class RedisStore:
    """Shares sessions between machines, through your own client from `redis` or `redis.asyncio`."""

    def __init__(self, client: Any, prefix: str = "hardrail:") -> None:
        self._client, self._prefix = client, prefix

    def get(self, key: str) -> Any:
        return self._run(lambda text: text.decode() if isinstance(text, bytes) else text, "get", key)

    def swap(self, key: str, expected: str | None, new: str) -> Any:
        return self._run(lambda has_stored: has_stored == 1, "swap", key, expected or "", new)

    def expire(self, key: str, seconds: int) -> Any:
        return self._run(lambda _: None, "expire", key, str(seconds))

    def delete(self, key: str) -> Any:
        return self._run(lambda _: None, "delete", key)

    def _run(self, read: Callable[[Any], object], action: str, key: str, *values: str) -> Any:
        session, part = _split(key)
        # The braces keep both keys on one node of a cluster.
        head = f"{self._prefix}{{{session}}}"
        answer = self._client.eval(REDIS_SCRIPT, 2, head, f"{head}:parts", action, part, *values)
        return _Later(answer, read) if inspect.isawaitable(answer) else read(answer)


class _Later:
    """An answer of an async client. Unlike a coroutine around it, it can be closed before it has started."""

    def __init__(self, answer: Awaitable[Any], read: Callable[[Any], object]) -> None:
        self._answer, self._read = answer, read
        self.close = getattr(answer, "close", lambda: None)

    def __await__(self) -> Generator[Any, None, object]:
        return self._read((yield from self._answer.__await__()))
