from __future__ import annotations

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator

from ._calls import OnStream
from ._errors import HardrailError
from ._host import Handle
from ._native import StreamEngine
from ._types import Verdict


class Stream:
    """Checks and redacts text as it arrives. One that is dropped unfinished releases nothing that it holds."""

    push: Callable[[str], str]
    """Takes a chunk and returns the text that may now be shown."""

    def __init__(self, handle: Handle[StreamEngine]) -> None:
        self._handle = handle
        self._verdict: Verdict | None = None
        self.push = handle.native.push

    def finish(self) -> str:
        """Returns the rest, with any missing notice."""
        ending = self._handle.call(OnStream.finish())
        self._verdict = ending.verdict
        return ending.rest

    @property
    def verdict(self) -> Verdict:
        """The verdict on the draft as it was written. Raises until the stream is finished."""
        if self._verdict is None:
            raise HardrailError("the stream has no verdict until it is finished", "invalid_state")
        return self._verdict

    @property
    def blocked(self) -> bool:
        """Whether a forbidden phrase has been found, so that the source may as well be cancelled."""
        return self._handle.native.is_blocked()

    def wrap(self, chunks: Iterable[str | None]) -> Iterator[str]:
        """Pushes each chunk, finishes, and yields what is released. A chunk of None is skipped."""
        for chunk in chunks:
            if chunk is not None and (released := self.push(chunk)):
                yield released
        if rest := self.finish():
            yield rest

    async def awrap(self, chunks: AsyncIterable[str | None]) -> AsyncIterator[str]:
        async for chunk in chunks:
            if chunk is not None and (released := self.push(chunk)):
                yield released
        if rest := self.finish():
            yield rest
