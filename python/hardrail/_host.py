"""A native object with its host: the resources that a program supplies in place of the standard ones."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Generic, TypeVar

from ._calls import Call, OnGuard
from ._native import Engine, SessionEngine, StreamEngine
from ._types import Resources, Topic

StrPath = str | os.PathLike[str]
Clock = Callable[[], float | datetime]
Files = StrPath | Mapping[str, str]
Audit = StrPath | Callable[[str], object]
Ask = Callable[[Topic, Any], object]

T = TypeVar("T")
Native = TypeVar("Native", Engine, SessionEngine, StreamEngine)


class Handle(Generic[Native]):
    def __init__(self, native: Native, ask: Ask) -> None:
        self.native: Native = native
        self.ask = ask

    def call(self, call: Call[T], original: tuple[object, bool, str | None] | None = None) -> T:
        """`original` is an object whose types the result keeps; whether instances are rebuilt; and in which field."""
        return call[1](self.native.call(call[0], self.ask, original))


def unsupplied(policy: object) -> Handle[Engine]:
    return Handle(Engine(policy), lambda topic, subject: None)


def supplied(
    engine: Engine, env: dict[str, str | None] | None, files: Files | None, clock: Clock | None, audit: Audit | None
) -> Handle[Engine]:
    answers: dict[Topic, Callable[[Any], object]] = {}
    resources: Resources = {"env": env}

    def now(_: None = None) -> float:
        moment = (clock or time.time)()
        return moment.timestamp() if isinstance(moment, datetime) else moment

    if clock is not None:
        answers["now"] = now
    if isinstance(files, Mapping):
        texts, since = files, now()
        answers["read"] = lambda name: {"text": texts[name], "modified": since} if name in texts else None
    elif files is not None:
        resources["folder"] = os.fspath(files)
    if callable(audit):
        answers["record"] = (chain := _Chain(audit)).record
    elif audit is not None:
        resources["audit_log"] = os.fspath(audit)
    resources["topics"] = list(answers)
    handle = Handle(engine.supplied(resources), lambda topic, subject: answers[topic](subject))
    if callable(audit):
        chain.guard = handle
    return handle


class _Chain:
    """Feeds a sink of the user's own. The chain lives as long as the guard."""

    guard: Handle[Engine]

    def __init__(self, sink: Callable[[str], object]) -> None:
        self._sink, self._lock = sink, threading.Lock()
        self._last: str | None = None

    def record(self, event: dict[str, Any]) -> None:
        with self._lock:
            line = self.guard.call(OnGuard.seal(event, self._last))
            self._sink(line)
            self._last = line
