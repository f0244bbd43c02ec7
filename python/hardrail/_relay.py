"""One guarded request in a provider's own format. The core says each step."""

from __future__ import annotations

from . import _results
from ._adapter import Conversation
from ._calls import OnStream
from ._errors import NotAllowed
from ._host import Handle
from ._native import StreamEngine
from ._types import Caller, Decided


class Relay:
    def __init__(self, conversation: Conversation, handle: Handle[StreamEngine]) -> None:
        self._conversation = conversation
        self._take(handle)

    @classmethod
    async def open(cls, conversation: Conversation, request: tuple[str, str, str], runs_tools: bool = False) -> Relay:
        """`request` is the method, the path and the body."""
        caller = Caller(has_facts=conversation.facts is not None, runs_tools=runs_tools)
        link = conversation.session._link
        return cls(
            conversation, await link.run(lambda core: Handle(core.native.relay(*request, caller, core.ask), core.ask))
        )

    def _take(self, handle: Handle[StreamEngine]) -> None:
        self._native, self.push, self.step = handle.native, handle.native.push, handle.call(OnStream.next_step())

    async def settle(self) -> str:
        """Returns what a stream may now show."""
        known = [await self._conversation.facts_of(call.tool, call.args) for call in self.step.calls] or None
        link = self._conversation.session._link
        self._take(await link.run(lambda core: Handle(core.native.settle(self._native, known, core.ask), core.ask)))
        return self.step.output

    def goes_on(self) -> bool:
        """Raises `NotAllowed` for a call that waits."""
        if self.step.decision is not None:
            raise NotAllowed(_results.decided(Decided(self.step.decision, None)))
        return self.step.action != "done"
