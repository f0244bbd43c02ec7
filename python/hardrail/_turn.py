"""One response of a framework's model, as a list of blocks that the core edits in place."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ._calls import OnSession, OnStream
from ._files import Files
from ._host import Handle
from ._native import StreamEngine
from ._session import Session
from ._types import Delivery, Released


class WholeTurn:
    def __init__(self, session: Session, is_json: bool) -> None:
        self._session, self._is_json = session, is_json
        self._state: object = None
        self.messages: list[Any] = []
        """What to add to the history before asking the model again. Each has a `role` and a `content`."""

    async def submit(self, blocks: list[Any]) -> Delivery | None:
        """None if the model is to be asked again."""
        files = Files()
        step = await self._session._call(OnSession.respond(self._state, files.as_text(blocks), self._is_json))
        self._state, self.messages = step.state, step.messages
        return step.delivery and Delivery(step.delivery.approved, files.as_bytes(step.delivery.blocks), [])


class Shown(NamedTuple):
    """More of the text of a block, or else the block itself, now that it is whole."""

    part: int
    text: str
    block: Any = None


class StreamedTurn:
    def __init__(self, session: Session, stream: Handle[StreamEngine], first: int) -> None:
        self._session, self._stream, self._next, self._files = session, stream, first, Files()

    @classmethod
    async def open(cls, session: Session, is_json: bool, first: int = 0) -> StreamedTurn:
        """The blocks before `first` are only judged."""
        return cls(session, await session._link.run(lambda core: Handle(core.native.turn(is_json), core.ask)), first)

    def hold(self, part: int) -> None:
        """For a call."""
        self._stream.call(OnStream.hold(part))

    def hear(self, part: int, text: str, block_at: Callable[[int], Any]) -> Iterator[Shown]:
        released = self._stream.call(OnStream.hear(part, text))
        return self._in_order(
            released, 0, lambda at: self._stream.call(OnStream.show(at, self._files.as_text(block_at(at))))
        )

    async def finish(self, blocks: list[Any]) -> tuple[Delivery, list[Shown]]:
        written = self._files.as_text(blocks)
        delivery = self._stream.call(OnStream.finish_turn(written))
        # The next turn may be another worker's, so what the stream has noted goes to the store with this.
        await self._session._call(OnSession.keep_signed(written, delivery.blocks))
        return delivery, list(self._in_order(delivery.rest, len(delivery.blocks), delivery.blocks.__getitem__))

    def _in_order(self, released: list[Released], end: int, shown: Callable[[int], Any]) -> Iterator[Shown]:
        for part, text in [*((one.part, one.text) for one in released), (end, "")]:
            for before in range(self._next, part):
                if (block := shown(before)) is not None:
                    yield Shown(before, "", self._files.as_bytes(block))
            self._next = max(self._next, part)
            if text:
                yield Shown(part, text)


async def as_reply(session: Session, result: Any) -> Any:
    """A tool's result that a framework gives the user as its answer: judged and restored, or else the fallback."""
    block = {"type": "text", "text": result} if isinstance(result, str) else {"type": "output", "value": result}
    delivery, _ = await (await StreamedTurn.open(session, is_json=False)).finish([block])
    shown = next(one for one in delivery.blocks if one)
    return shown["text"] if "text" in shown else result if shown["value"] == result else shown["value"]
