"""A session as the framework adapters use it. Each method is one call of the core."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from ._calls import OnSession, OnStream
from ._guard import Guard
from ._host import Handle
from ._native import SessionEngine, StreamEngine
from ._results import Decision
from ._session import Session
from ._stores import MemoryStore, Store
from ._types import Author, Consent, Delivery, Exchange

Facts = Callable[[str, dict[str, Any]], Mapping[str, Any]]
"""Gives the host's facts for a tool and its arguments, placeholders restored."""

CHECK_TOOL = "check_compliance"
T = TypeVar("T")


class Reader:
    """Takes in what a model will read, within one exchange with the store."""

    def __init__(self, core: Handle[SessionEngine]) -> None:
        self._core = core

    def recall(self, part: Any, author: Author = "other", tool: str | None = None) -> Any:
        return self._core.call(OnSession.recall(part, author, tool), (part, False, None))

    def recall_json(self, text: str) -> str:
        return self._core.call(OnSession.recall_json(text))

    def recall_blocks(self, content: Any, author: Author = "other", tool: str | None = None) -> Any:
        if tool is not None:
            self.recall(None, tool=tool)
        return map_texts(content, lambda text: self.recall(text, author))

    def note_results(self, call_ids: list[str]) -> None:
        self._core.call(OnSession.note_results(call_ids))

    def admits_hosted(self, tool: str) -> bool:
        return self._core.call(OnSession.admit_hosted(tool))

    def observe(self, decision: Decision, result: Any) -> Any:
        call = OnSession.observe(decision.tool, decision.ticket, decision.args, result)
        return self._core.call(call, (result, False, None))

    def observe_error(self, decision: Decision, message: str) -> str:
        return self._core.call(OnSession.observe_error(decision.tool, decision.ticket, decision.args, message))


class Conversation:
    def __init__(self, session: Session, facts: Facts | None) -> None:
        self.session, self._facts = session, facts

    async def read(self, work: Callable[[Reader], T]) -> T:
        """`work` may run more than once, so it must change nothing that it is given."""
        return await self.session._link.run(lambda core: work(Reader(core)))

    async def turn(self, *, is_json: bool) -> Turn:
        stream = await self.session._link.run(lambda core: Handle(core.native.turn(is_json), core.ask))
        return Turn(self.session, stream, is_json)

    async def hear(self, text: str) -> None:
        await self.session._call(OnSession.hear(text))

    async def restore_arguments(self, tool: str, args: dict[str, Any]) -> Any:
        return await self.session._call(OnSession.restore_arguments(tool, args))

    async def authorize(self, tool: str, args: dict[str, Any]) -> Decision:
        return await self.session.aauthorize(tool, args, facts=await self._known(tool, args))

    async def pause(self, tool: str, args: dict[str, Any], call_id: str) -> Decision:
        return await self.session._decide(OnSession.pause(tool, args, await self._known(tool, args), call_id), args)

    async def resume(self, tool: str, args: dict[str, Any], call_id: str, consent: Consent | None) -> Decision:
        facts = await self._known(tool, args)
        return await self.session._decide(OnSession.resume(tool, args, facts, call_id, consent), args)

    async def _known(self, tool: str, args: dict[str, Any]) -> Mapping[str, Any] | None:
        return self._facts(tool, await self.session.arestore(args)) if self._facts else None

    async def perform(
        self, decision: Decision, call: Callable[[], Awaitable[T]], observe: Callable[[Reader, T], T]
    ) -> T:
        """Runs an allowed call. Its exception goes on to the framework, which has its own use for it."""
        with self.session._running(decision):
            try:
                result = await call()
            except Exception as error:
                failure = error
                await self.session.aobserve_error(decision, error)
            else:
                return await self.read(lambda reader: observe(reader, result))
        raise failure


class Conversations:
    """A session for each conversation, in the store. Only `sessions.expire_after` ends one."""

    def __init__(self, guard: Guard, store: Store | None, facts: Facts | None, routine: str | None) -> None:
        self._guard, self._facts, self._routine = guard, facts, routine
        self._store = MemoryStore() if store is None else store

    def __getitem__(self, id: str) -> Conversation:
        return Conversation(self._guard._unopened({"id": id, "routine": self._routine}, self._store), self._facts)

    def unstored(self) -> Conversation:
        return Conversation(self._guard.session(routine=self._routine), self._facts)


class Turn:
    """One response of the model: whole, and then perhaps rewritten; or streamed."""

    def __init__(self, session: Session, stream: Handle[StreamEngine], is_json: bool) -> None:
        self._session, self._stream, self._is_json = session, stream, is_json
        self._state: object = None
        self.push = stream.native.push
        self.exchanges: list[Exchange] = []
        """What to add to the history before asking the model again."""

    async def submit(self, text: str, outputs: list[Any]) -> Delivery | None:
        """None if the model is to be asked again."""
        step = await self._session._call(OnSession.respond(self._state, text, outputs, self._is_json))
        self._state = step.state
        self.exchanges += [step.exchange] if step.exchange else []
        return step.delivery

    async def finish(self, text: str, outputs: list[Any]) -> Delivery:
        delivery = self._stream.call(OnStream.finish_turn(text, outputs))
        # The next turn may be another worker's, so what the stream has noted goes to the store now.
        await self._session._refresh()
        return delivery

    def may_show(self, text: str) -> bool:
        return self._stream.call(OnStream.may_show(text))


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def map_texts(content: Any, change: Callable[[str], Any]) -> Any:
    """Applies `change` to a text, or to each text in a list of content blocks."""
    if isinstance(content, list):
        return [map_texts(block, change) for block in content]
    if isinstance(content, dict) and isinstance(content.get("text"), str):
        return {**content, "text": change(content["text"])}
    return change(content) if isinstance(content, str) else content


def with_defaults(args: Mapping[str, Any], properties: Mapping[str, Any]) -> dict[str, Any]:
    """A default such as `limit=1000` is part of the call."""
    defaults = {name: schema.get("default") for name, schema in properties.items() if isinstance(schema, dict)}
    return {**{name: value for name, value in defaults.items() if value is not None}, **args}
