"""Builds the result types from what the native module returns."""

from __future__ import annotations

from itertools import starmap
from typing import Any

from ._errors import NotAllowed
from ._types import DecisionFields, Reply, Verdict, Violation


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


def decision(fields: tuple[Any, ...], args: Any) -> Decision:
    result = Decision(*fields)
    result._args = args
    return result


def checked(fields: tuple[Any, ...] | None) -> Verdict:
    """Takes the compact form that the engine's `check` gives."""
    if fields is None:
        return Verdict(True, [], [], None)
    approved, violations, warnings, instruction = fields
    return Verdict(approved, [*starmap(Violation, violations)], [*starmap(Violation, warnings)], instruction)


def verdict(fields: dict[str, Any]) -> Verdict:
    violations = [Violation(**violation) for violation in fields["violations"]]
    warnings = [Violation(**warning) for warning in fields["warnings"]]
    return Verdict(fields["approved"], violations, warnings, fields["instruction"])


def reply(fields: dict[str, Any]) -> Reply:
    return Reply(fields["text"], fields["approved"], [verdict(attempt) for attempt in fields["attempts"]])
