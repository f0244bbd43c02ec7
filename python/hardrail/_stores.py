"""Where sessions that workers share are kept."""

import os
import threading
from contextlib import closing
from typing import Any, Protocol


class Store(Protocol):
    """A map from session ids to dumps, with compare-and-swap."""

    def get(self, key: str, /) -> str | None: ...

    def swap(self, key: str, expected: str | None, new: str, /) -> bool:
        """Atomically stores `new` if the key still holds `expected` (None: nothing), and says whether it did."""
        ...


class MemoryStore:
    """Shares sessions between the threads of one process."""

    def __init__(self) -> None:
        self._dumps: dict[str, str] = {}
        self._lock = threading.Lock()

    def get(self, key: str) -> str | None:
        return self._dumps.get(key)

    def swap(self, key: str, expected: str | None, new: str) -> bool:
        with self._lock:
            if self._dumps.get(key) != expected:
                return False
            self._dumps[key] = new
            return True

    def delete(self, key: str) -> None:
        self._dumps.pop(key, None)


class SQLiteStore:
    """Shares sessions between the processes of one machine, in a file that only its owner may read."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = os.path.abspath(path)
        if not os.path.exists(self._path):
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
        self._execute("CREATE TABLE IF NOT EXISTS hardrail_sessions (id TEXT PRIMARY KEY, dump TEXT NOT NULL)")

    def get(self, key: str) -> str | None:
        _, row = self._execute("SELECT dump FROM hardrail_sessions WHERE id = ?", key)
        return row[0] if row else None

    def swap(self, key: str, expected: str | None, new: str) -> bool:
        if expected is None:
            changed, _ = self._execute("INSERT OR IGNORE INTO hardrail_sessions VALUES (?, ?)", key, new)
        else:
            changed, _ = self._execute(
                "UPDATE hardrail_sessions SET dump = ? WHERE id = ? AND dump = ?", new, key, expected
            )
        return changed == 1

    def delete(self, key: str) -> None:
        self._execute("DELETE FROM hardrail_sessions WHERE id = ?", key)

    def _execute(self, statement: str, *values: str) -> tuple[int, Any]:
        import sqlite3

        # A connection for each statement survives forks and threads.
        with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as connection:
            cursor = connection.execute(statement, values)
            return cursor.rowcount, cursor.fetchone()
