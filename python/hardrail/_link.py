"""Carries a session's operations to the core, and the core's requests to the store, sync or async."""

from __future__ import annotations

import functools
import inspect
import threading
import types
import weakref
from collections.abc import Callable, Coroutine, Generator
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from ._calls import OnSession
from ._errors import HardrailError
from ._host import Handle
from ._native import SessionEngine
from ._stores import Store
from ._types import StoreRequest

if TYPE_CHECKING:
    import asyncio

T = TypeVar("T")
S = TypeVar("S")
P = ParamSpec("P")
Work = Callable[[Handle[SessionEngine]], T]


class StoreIsAsync(HardrailError):
    def __init__(self) -> None:
        super().__init__("this session's store is async: await the method whose name begins with `a`", "invalid_state")


def now(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that has nothing to wait for, so that each operation is written once."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    coroutine.close()
    raise StoreIsAsync


def blocking(method: Callable[Concatenate[S, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[S, P], T]:
    """The twin of an `a`-prefixed method, for a store that is not async."""

    @functools.wraps(method)
    def twin(self: S, /, *args: P.args, **options: P.kwargs) -> T:
        return now(method(self, *args, **options))

    twin.__name__ = method.__name__[1:]
    return twin


@types.coroutine
def _yield_to_caller() -> Generator[None, None, None]:
    """An event loop goes straight on, and `now` stops."""
    yield


Queues = weakref.WeakValueDictionary[tuple[object, str], "asyncio.Lock"]
"""By event loop and session. Tasks on an async store take turns, so that they do not undo each other's swaps."""


class Link:
    def __init__(self, handle: Handle[SessionEngine], store: Store | None, queues: Queues) -> None:
        self._handle, self._store, self._queues, self._lock = handle, store, queues, threading.Lock()
        self.id = handle.call(OnSession.id())

    def is_same(self, other: Link) -> bool:
        """Whether both lead to one state. A session from a dump has the id of its original, but a state of its own."""
        return self is other or self.id == other.id and self._store is not None and self._store is other._store

    def direct(self, work: Work[T]) -> T:
        """For what needs no store."""
        with self._lock:
            return work(self._handle)

    async def run(self, work: Work[T]) -> T:
        """`work` runs again if another worker has changed the stored session meanwhile."""
        if self._store is None:
            return self.direct(work)
        turn: list[asyncio.Lock] = []
        try:
            return await self._transact(work, turn)
        finally:
            for queue in turn:
                queue.release()

    async def _transact(self, work: Work[T], turn: list[asyncio.Lock]) -> T:
        transaction = Handle(self.direct(lambda handle: handle.native.begin()), self._handle.ask)
        request = transaction.call(OnSession.step(None, None))
        while request.action != "done":
            answer, failure = None, None
            if request.action == "run":
                result = work(transaction)
            else:
                try:
                    answer = await self._carry_out(request, turn)
                except Exception as error:
                    failure = error
            cause = None if failure is None else f"{type(failure).__name__}: {failure}"
            try:
                request = transaction.call(OnSession.step(answer, cause))
            except HardrailError as error:
                raise error from failure or error.__cause__
        return result

    async def _carry_out(self, request: StoreRequest, turn: list[asyncio.Lock]) -> object:
        store: Any = self._store
        if request.action == "get":
            answer = store.get(request.key)
        elif request.action == "swap":
            answer = store.swap(request.key, request.expected, request.value)
        else:
            answer = store.expire(request.key, request.seconds) if hasattr(store, "expire") else None
        if inspect.isawaitable(answer):
            try:
                await self._wait_for_turn(turn)
            except BaseException:
                getattr(answer, "close", lambda: None)()
                raise
            answer = await answer
        return None if request.action == "expire" else answer

    async def _wait_for_turn(self, turn: list[asyncio.Lock]) -> None:
        if not turn:
            await _yield_to_caller()
            # Importing it takes as long as all the rest of the package.
            import asyncio

            queue = self._queues.setdefault((asyncio.get_running_loop(), self.id), asyncio.Lock())
            await queue.acquire()
            turn.append(queue)
