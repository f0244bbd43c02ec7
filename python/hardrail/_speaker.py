"""Drives the core's rewrite loop, for guards and sessions alike."""

from __future__ import annotations

from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from typing import Any

from . import _results
from ._types import Reply

Draft = str | Iterable[str]


class Speaker:
    def _call(self, operation: str, *args: Any, shape_of: int | None = None) -> Any:
        raise NotImplementedError

    def reply(self, generate: Callable[[str | None], Draft]) -> Reply:
        """Asks for drafts until one is approved or the rewrites run out.

        `generate` gets None first, and then the feedback on its last draft. It returns the draft, whole or in chunks.
        """
        step: dict[str, Any] = {}
        while "reply" not in step:
            step = self._call("submit", step.get("state"), _joined(generate(step.get("feedback"))))
        return _results.reply(step["reply"])

    async def areply(self, generate: Callable[[str | None], Awaitable[Draft] | AsyncIterable[str] | Draft]) -> Reply:
        step: dict[str, Any] = {}
        while "reply" not in step:
            draft = generate(step.get("feedback"))
            if isinstance(draft, Awaitable):
                draft = await draft
            if isinstance(draft, AsyncIterable):
                draft = [chunk async for chunk in draft]
            step = self._call("submit", step.get("state"), _joined(draft))
        return _results.reply(step["reply"])


def _joined(draft: Any) -> Any:
    """Anything but text goes to the core as it is, to be refused there."""
    return "".join(draft) if isinstance(draft, Iterable) and not isinstance(draft, str | bytes | dict) else draft
