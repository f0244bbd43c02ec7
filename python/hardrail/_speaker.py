"""What guards and sessions share: the model's checking tool, and the driver of the rewrite loop."""

from __future__ import annotations

from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from typing import Any

from . import _results
from ._types import ComplianceResult, Reply

Draft = str | Iterable[str] | dict[str, Any]


class Speaker:
    def _call(self, operation: str, *args: Any, shape_of: int | None = None) -> Any:
        raise NotImplementedError

    def check_compliance(self, draft_text: str) -> ComplianceResult:
        """Checks a draft against the compliance rules. Call it before you send one, and rewrite a draft that fails."""
        result: ComplianceResult = self._call("check_compliance", draft_text)
        return result

    def reply(self, generate: Callable[[str | None], Draft]) -> Reply:
        """Asks for drafts until one is approved or the rewrites run out.

        `generate` gets None first, and then the feedback on its last draft. It returns the draft, whole or in chunks;
        or a dict of structured output, and the reply's text is then JSON.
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
