from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._results import Decision
    from ._types import ErrorCode


class HardrailError(ValueError):
    """Every error that hardrail raises. `code` is stable; the text is not."""

    def __init__(self, text: str, code: ErrorCode = "invalid_input") -> None:
        super().__init__(text)
        self.code = code
        self.message = text
        self.help: str | None = None


class PolicyError(HardrailError):
    """A policy that cannot be loaded. The place is known if the policy was given as text."""

    line: int | None = None
    column: int | None = None
    excerpt: str | None = None


class NotAllowed(HardrailError):
    """A call that was denied, or that waits for a person. The model may read the message."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision.explanation, "not_allowed")
        self.decision = decision

    def __reduce__(self) -> tuple[Any, ...]:
        return NotAllowed, (self.decision,)


class ToolError(HardrailError):
    """A tool raised an exception. The message is redacted, so the model may read it."""


def from_fields(fields: dict[str, Any]) -> HardrailError:
    kind = PolicyError if fields.pop("in_policy") else HardrailError
    error = kind(fields.pop("text"))
    vars(error).update(fields)
    return error
