# Generated from the Rust types by `cargo xtask generate`.
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NoReturn, TypedDict


ErrorCode = Literal["invalid_policy", "invalid_input", "invalid_state", "invalid_handoff", "too_large", "too_deep", "missing_resource", "host_failed", "not_allowed", "tool_failed"]


@dataclass(slots=True)
class Reply:
    """What may be sent."""

    text: str = field(repr=False)
    """An approved draft, redacted and with any missing notice; or the fallback."""
    approved: bool
    """False if `text` is the fallback."""
    attempts: list[Verdict]
    """The verdict on each draft as it was written."""

    def __bool__(self) -> NoReturn:
        raise TypeError("test `.approved`: the object itself would always be true")


@dataclass(slots=True)
class Verdict:
    """Whether a draft may be sent."""

    approved: bool
    violations: list[Violation]
    warnings: list[Violation]
    """Matches of rules with `level: warn`, which do not reject the draft."""
    instruction: str | None
    """What to tell the model, if the draft is rejected. It quotes no hidden value."""

    def __bool__(self) -> NoReturn:
        raise TypeError("test `.approved`: the object itself would always be true")


@dataclass(slots=True)
class Violation:
    """A place where a draft breaks a rule."""

    rule: str
    message: str
    hint: str | None
    source: str | None
    start: int
    end: int
    notice: str | None
    """The missing notice. The span is then that of the phrase which calls for it."""


class ComplianceResult(TypedDict, total=False):
    """The result of the ready-made model tool."""

    approved: bool
    violations: list[str]
    instruction: str | None


@dataclass(slots=True)
class Finding:
    """A value that the model must not see. It never holds the value itself."""

    kind: str
    """`email`, `phone`, `card`, `iban`, `ssn`, `national_id`, `ip`, `secret`, or a name from the policy."""
    start: int
    end: int


@dataclass(slots=True)
class DecisionFields:
    """Whether a call may run, and why."""

    outcome: Outcome
    rule: str
    """The part of the policy that decided, such as `deny_list` or `gate.send`."""
    reason: str
    """In plain words. It quotes no argument, so the model may read it."""
    instead: str | None
    """What the agent should do, unless the call is allowed."""
    tool: str | None
    """As `group.tool`, if the policy knows it."""
    preview: str | None = field(repr=False)
    """The call with its real values, for the person who approves it. Set for an ask and for a routine's proposal."""
    ticket: str | None
    """In a session, names this exact call to `approve` and `reject`."""

    def __bool__(self) -> NoReturn:
        raise TypeError("test `.outcome`: the object itself would always be true")


Outcome = Literal["allow", "ask", "deny"]


@dataclass(slots=True)
class Digest:
    """A digest as a whole."""

    columns: list[str]
    rows: list[list[str]]
    summary: DigestSummary


@dataclass(slots=True)
class DigestSummary:
    """What a digest left out or changed."""

    rows: int
    opted_out_rows: int
    skipped_rows: int
    """Repeated headers, and lines of totals."""
    redacted_cells: int
    suppressed_groups: int
    dropped_columns: list[str]
