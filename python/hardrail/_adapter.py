"""A session as the framework adapters use it. Each method is one call of the core."""

from __future__ import annotations

import functools
import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypeVar

from ._calls import Call, OnSession
from ._errors import HardrailError
from ._files import Files
from ._guard import Guard
from ._host import Handle
from ._native import SessionEngine
from ._results import Decision
from ._session import Session
from ._stores import MemoryStore, Store
from ._types import Author, Consent, ResultForm, Seen

Facts = Callable[[str, dict[str, Any]], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]
"""Gives the host's facts for a tool and its arguments, placeholders restored."""

CHECK_TOOL = "check_compliance"
T = TypeVar("T")


class Reader:
    """Takes in what a model will read, within one exchange with the store."""

    def __init__(self, core: Handle[SessionEngine]) -> None:
        self._core = core

    def message(self, content: Any, author: Author = "other") -> tuple[Any, list[Any]]:
        """A text or blocks as the model may read them, and the messages that must go before them."""
        return self._seen(content, lambda plain: OnSession.read(plain, author, False))

    def content(self, content: Any, author: Author = "other") -> Any:
        return self.message(content, author)[0]

    def data(self, value: Any) -> Any:
        return self._seen(value, lambda plain: OnSession.read(plain, "other", True))[0]

    def observe(self, decision: Decision, result: Any, form: ResultForm = "data") -> Any:
        call = functools.partial(OnSession.observe_result, decision.tool, decision.ticket, decision.args, form=form)
        return self._seen(result, call)[0]

    def observe_object(self, decision: Decision, result: Any, convert: Callable[[Any], Any]) -> Any:
        """A result that is not data is read as `convert` gives it, which is how the framework would send it."""
        try:
            return self.observe(decision, result)
        except HardrailError as error:
            if error.code != "invalid_input":
                raise
            return self.observe(decision, convert(result))

    def trimmed(self, tool: str, result: Any) -> Any:
        return self._seen(result, functools.partial(OnSession.trim, tool))[0]

    def settings(self, settings: Any) -> Any:
        """What a framework passes to its provider beside the messages."""
        return self._seen(settings, OnSession.read_settings, keeps_objects=True)[0]

    def notes(self, notes: Any, has_changed: bool) -> Any:
        """What a framework notes of a response, as the user may see it."""
        return self._seen(notes, lambda plain: OnSession.clean_notes(plain, has_changed), keeps_objects=True)[0]

    def _seen(
        self, given: Any, call: Callable[[Any], Call[Seen]], keeps_objects: bool = False
    ) -> tuple[Any, list[Any]]:
        files = Files(keeps_objects)
        seen = self._core.call(call(files.as_text(given)))
        return files.as_bytes(seen.content) if seen.has_changed else given, seen.before

    def note_turn(self) -> None:
        self._core.call(OnSession.note_turn())

    def note_use(self, tool: str) -> None:
        self._core.call(OnSession.note_use(tool))

    def note_results(self, call_ids: list[str]) -> None:
        self._core.call(OnSession.note_results(call_ids))

    def admits_hosted(self, tool: str) -> bool:
        return self._core.call(OnSession.admit_hosted(tool))


class Conversation:
    def __init__(self, session: Session, facts: Facts | None) -> None:
        if not isinstance(session, Session):
            raise HardrailError("each conversation needs its own session: pass guard.session()")
        self.session, self.facts = session, facts

    async def read(self, work: Callable[[Reader], T]) -> T:
        """`work` may run more than once, so it must change nothing that it is given."""
        return await self.session._link.run(lambda core: work(Reader(core)))

    async def overhear(self, text: str) -> None:
        await self.session._call(OnSession.overhear(text))

    async def has_turns(self) -> bool:
        """False for a session that has begun anew since the model was last asked."""
        return await self.session._call(OnSession.has_turns())

    async def lists(self, tool: str) -> bool:
        return await self.session._call(OnSession.lists(tool))

    async def commit(self, tool: str, args: dict[str, Any]) -> Decision:
        return await self.session.acommit(tool, args, await self._known(tool, args))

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
        return await self.facts_of(tool, await self.session.arestore(args)) if self.facts else None

    async def facts_of(self, tool: str, restored: dict[str, Any]) -> Mapping[str, Any] | None:
        facts = self.facts(tool, restored) if self.facts else None
        return await facts if inspect.isawaitable(facts) else facts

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


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def with_defaults(args: Mapping[str, Any], properties: Mapping[str, Any]) -> dict[str, Any]:
    """A default such as `limit=1000` is part of the call."""
    defaults = {name: schema.get("default") for name, schema in properties.items() if isinstance(schema, dict)}
    return {**{name: value for name, value in defaults.items() if value is not None}, **args}
