"""Builds the result types from what the native module returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ._calls import OnGuard
from ._errors import NotAllowed
from ._host import Handle
from ._native import Engine
from ._types import Decided, DecisionFields, Verdict, Violation, Wording


class Decision(DecisionFields):
    """Whether a call may run, and why."""

    __slots__ = ("_args",)
    _args: Any

    @property
    def args(self) -> dict[str, Any]:
        """The arguments to run the tool with, placeholders restored. Raises `NotAllowed` unless the call is allowed."""
        if self.outcome != "allow":
            raise NotAllowed(self)
        return self._args or {}

    @property
    def explanation(self) -> str:
        """The reason and what to do instead, for the model to read in place of a result."""
        return f"{self.reason} {self.instead or ''}".rstrip()


@dataclass
class PendingCall(dict[str, str]):
    """A call that waits for a person. It is also a dict of these fields, ready for JSON."""

    id: str
    """Names it to `approve` and `reject`, in any process."""
    tool: str
    preview: str = field(repr=False)
    """The call with its real values, for the person who approves it."""
    reason: str

    def __post_init__(self) -> None:
        self.update(vars(self))


def decision(fields: tuple[Any, ...], args: Any) -> Decision:
    result = Decision(*fields)
    result._args = args
    return result


def decided(result: Decided) -> Decision:
    of = result.decision
    return decision((of.outcome, of.rule, of.reason, of.instead, of.tool, of.preview, of.ticket), result.args)


class Wordings(dict[int, Wording]):
    """The words of each rule, by the engine's number. Each is fetched once."""

    def __init__(self, guard: Handle[Engine]) -> None:
        self._guard = guard

    def __missing__(self, number: int) -> Wording:
        return self.setdefault(number, self._guard.call(OnGuard.wording(number)))

    def verdict(self, bare: tuple[bool, list[list[int]], str | None] | None) -> Verdict:
        """Takes what the engine's `check` gives."""
        approved, places, instruction = bare or (True, [], None)
        result = Verdict(approved, [], [], instruction)
        for number, start, end in places:
            of = self[number].violation
            violation = Violation(of.rule, of.message, of.hint, of.source, start, end, of.notice, of.claim)
            (result.violations if self[number].blocks else result.warnings).append(violation)
        return result
