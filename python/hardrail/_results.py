"""Builds the result types from what the native module returns."""

from __future__ import annotations

from typing import Any

from ._errors import NotAllowed
from ._native import Engine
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


class Wordings(dict[int, tuple[bool, dict[str, Any]]]):
    """By the engine's number: whether a rule blocks, and the fields of a violation of it. Each is fetched once."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __missing__(self, number: int) -> tuple[bool, dict[str, Any]]:
        self[number] = self._engine.call("wording", [number], None)
        return self[number]

    def verdict(self, bare: tuple[Any, ...] | None) -> Verdict:
        """Takes what the engine's `check` gives."""
        if bare is None:
            return Verdict(True, [], [], None)
        places, instruction = bare
        result = Verdict(instruction is None, [], [], instruction)
        for number, start, end in places:
            blocks, of = self[number]
            violation = Violation(of["rule"], of["message"], of["hint"], of["source"], start, end, of["notice"])
            (result.violations if blocks else result.warnings).append(violation)
        return result


def verdict(fields: dict[str, Any]) -> Verdict:
    violations = [Violation(**violation) for violation in fields["violations"]]
    warnings = [Violation(**warning) for warning in fields["warnings"]]
    return Verdict(fields["approved"], violations, warnings, fields["instruction"])


def reply(fields: dict[str, Any]) -> Reply:
    return Reply(fields["text"], fields["approved"], [verdict(attempt) for attempt in fields["attempts"]])
