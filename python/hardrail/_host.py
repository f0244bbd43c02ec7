"""The clock, the files, the audit sink and the store, as the core asks for them."""

from __future__ import annotations

import copy
import os
import threading
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from ._native import Engine, decode
from ._stores import Store

StrPath = str | os.PathLike[str]
Clock = Callable[[], float | datetime]
Files = StrPath | Mapping[str, str]
Audit = StrPath | Callable[[str], object]


class Host:
    """An attribute that is None is a resource that was not supplied."""

    read: Callable[[str], dict[str, Any] | None] | None = None
    record: Callable[[dict[str, Any]], None] | None = None
    load: Callable[[str], str | None] | None = None
    swap: Callable[[str, str | None, str], bool] | None = None

    def __init__(self, engine: Engine, files: Files | None, clock: Clock | None, audit: Audit | None) -> None:
        self._clock = clock or time.time
        self._folder: str | None = None
        if isinstance(files, Mapping):
            texts, supplied = files, self.now()
            self.read = lambda name: {"text": texts[name], "modified": supplied} if name in texts else None
        elif files is not None:
            folder = self._folder = os.path.realpath(files)
            self.read = lambda name: _read(Path(folder, name))
        if callable(audit):
            self.record = _Chain(engine, audit).record
        elif audit is not None:
            path = os.path.abspath(audit)
            self.record = lambda event: engine.append_audit(path, event)

    def with_store(self, store: Store) -> Host:
        host = copy.copy(self)
        host.load, host.swap = store.get, store.swap
        return host

    def now(self) -> float:
        moment = self._clock()
        return moment.timestamp() if isinstance(moment, datetime) else moment

    def audits(self) -> bool:
        return self.record is not None

    def folders(self) -> list[str]:
        working = os.getcwd()
        return [working] if self._folder in (None, working) else [str(self._folder), working]

    def link(self, path: str) -> str | None:
        try:
            return os.readlink(path)
        except PermissionError:
            raise
        except OSError:
            return None


def _read(path: Path) -> dict[str, Any] | None:
    try:
        return {"modified": path.stat().st_mtime, "text": decode(path.read_bytes())}
    except FileNotFoundError:
        return None


class _Chain:
    """Feeds a sink of the user's own. The chain lives as long as the guard."""

    def __init__(self, engine: Engine, sink: Callable[[str], object]) -> None:
        self._engine, self._sink, self._lock = engine, sink, threading.Lock()
        self._last: str | None = None

    def record(self, event: dict[str, Any]) -> None:
        with self._lock:
            line = self._engine.call("seal", [event, self._last], None)
            self._sink(line)
            self._last = line
