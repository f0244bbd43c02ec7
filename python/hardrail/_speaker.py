"""Asks a program for the drafts that the core's rewrite loop wants."""

from __future__ import annotations

from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from typing import Any

from ._link import now
from ._types import Reply, Step

Draft = str | Iterable[str] | dict[str, Any]


class Speaker:
    async def _submit(self, state: object, draft: object) -> Step:
        raise NotImplementedError

    def reply(self, generate: Callable[[str | None], Draft]) -> Reply:
        """Asks for drafts until one is approved or the rewrites run out.

        `generate` gets None first, and then the feedback on its last draft. It returns the draft, whole or in chunks;
        or a dict of structured output, and the reply's text is then JSON.
        """
        step = Step(None, None, None)
        while step.reply is None:
            step = now(self._submit(step.state, _joined(generate(step.feedback))))
        return step.reply

    async def areply(self, generate: Callable[[str | None], Awaitable[Draft] | AsyncIterable[str] | Draft]) -> Reply:
        step = Step(None, None, None)
        while step.reply is None:
            draft = generate(step.feedback)
            if isinstance(draft, Awaitable):
                draft = await draft
            if isinstance(draft, AsyncIterable):
                draft = [chunk async for chunk in draft]
            step = await self._submit(step.state, _joined(draft))
        return step.reply


def _joined(draft: Any) -> Any:
    """Anything but text goes to the core as it is, to be refused there."""
    return "".join(draft) if isinstance(draft, Iterable) and not isinstance(draft, str | bytes | dict) else draft
