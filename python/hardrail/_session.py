from __future__ import annotations

import functools
import inspect
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any, overload

from . import _results
from ._errors import ToolError
from ._host import Host
from ._native import SessionEngine
from ._results import Decision
from ._speaker import Speaker
from ._stream import Stream

Values = Mapping[str, Any]


class Session(Speaker):
    """One conversation or run: its placeholders, budgets, approvals, and what it has read."""

    def __init__(self, engine: SessionEngine, host: Host) -> None:
        self._engine, self._host, self._lock = engine, host, threading.Lock()
        self.id: str = self._call("id")

    def _call(self, operation: str, *args: Any, shape_of: int | None = None) -> Any:
        with self._lock:
            return self._engine.call(operation, args, self._host, shape_of)

    def dump(self) -> str:
        """The session's state. It holds personal data and belongs on the server."""
        return str(self._call("dump"))

    def user_message(self, text: str) -> str:
        """Takes a later message of the user, whose words vouch for destinations, and returns it redacted."""
        return str(self._call("user_message", text))

    def hide(self, values: str | Iterable[str], kind: str = "name") -> None:
        """From now on also hides these values, as `[name_1]`."""
        self._call("hide", kind, [values] if isinstance(values, str) else list(values))

    def mark_untrusted(self) -> None:
        """Counts as a read of untrusted content that came by another way than a tool."""
        self._call("mark_untrusted")

    @overload
    def redact(self, value: str) -> str: ...
    @overload
    def redact(self, value: object) -> Any: ...
    def redact(self, value: object) -> Any:
        """Replaces personal data with numbered placeholders, which `restore` undoes. Secrets never come back."""
        return self._call("redact", value, shape_of=0)

    @overload
    def restore(self, value: str) -> str: ...
    @overload
    def restore(self, value: object) -> Any: ...
    def restore(self, value: object) -> Any:
        return self._call("restore", value, shape_of=0)

    def stream(self, *, hold: bool = False) -> Stream:
        with self._lock:
            return Stream(self._engine.stream(hold, self._host), self._host)

    def authorize(self, tool: str, args: Values | None = None, facts: Values | None = None) -> Decision:
        """Decides a call and changes nothing."""
        with self._lock:
            return _results.decision(*self._engine.decide(False, (tool, args, facts), None, self._host))

    def commit(
        self, tool: str, args: Values | None = None, facts: Values | None = None, *, call_id: object = None
    ) -> Decision:
        """Decides again and, if the call is allowed, uses up its approval, its id and its share of the budgets."""
        name = None if call_id is None else str(call_id)
        with self._lock:
            return _results.decision(*self._engine.decide(True, (tool, args, facts), name, self._host))

    def approve(self, decision: Decision, by: str) -> None:
        """For the host to call on a person's word. Never offer it as a tool."""
        self._call("approve", decision, by)

    def reject(self, decision: Decision, by: str) -> None:
        self._call("reject", decision, by)

    def observe(self, decision: Decision, result: object) -> Any:
        """Takes in the result of an allowed call, and returns what the model may read of it."""
        return self._call("observe", decision, decision.args, result, shape_of=2)

    def observe_error(self, decision: Decision, error: BaseException) -> ToolError:
        """Takes in the exception of an allowed call, and returns one that the model may read."""
        return ToolError(self._observe_failure(decision, f"{type(error).__name__}: {error}"), "tool_failed")

    def _observe_failure(self, decision: Decision, message: str) -> str:
        return str(self._call("observe_error", decision, decision.args, message))

    def run(
        self,
        tool: str,
        args: Values | None,
        call: Callable[..., object],
        facts: Values | None = None,
        *,
        call_id: object = None,
    ) -> Any:
        """Commits, calls `call(**args)` and observes. Raises `NotAllowed` or `ToolError`, which the model may read.

        If `call` is async, so is the result.
        """
        if inspect.iscoroutinefunction(call):
            return self.arun(tool, args, call, facts, call_id=call_id)
        decision = self.commit(tool, args, facts, call_id=call_id)
        restored = decision.args
        try:
            result = call(**restored)
        except Exception as error:
            failure = self.observe_error(decision, error)
        else:
            return (
                self._settle(decision, lambda: result)
                if inspect.isawaitable(result)
                else self.observe(decision, result)
            )
        # Raised out here, so that the raw exception does not travel along as its context.
        raise failure

    async def arun(
        self,
        tool: str,
        args: Values | None,
        call: Callable[..., object],
        facts: Values | None = None,
        *,
        call_id: object = None,
    ) -> Any:
        decision = self.commit(tool, args, facts, call_id=call_id)
        return await self._settle(decision, functools.partial(call, **decision.args))

    async def _settle(self, decision: Decision, call: Callable[[], object]) -> Any:
        try:
            result = call()
            result = await result if inspect.isawaitable(result) else result
        except Exception as error:
            failure = self.observe_error(decision, error)
        else:
            return self.observe(decision, result)
        raise failure

    def tool(
        self, name: str | None = None, *, facts: Callable[..., Values] | None = None
    ) -> Callable[[Callable[..., object]], Callable[..., Any]]:
        """A decorator that passes every call of a function, sync or async, through `run`.

        `facts` is called with the same arguments, placeholders restored.
        """

        def decorate(function: Callable[..., object]) -> Callable[..., Any]:
            signature = inspect.signature(function)

            def call(*positional: object, **named: object) -> Any:
                bound = signature.bind(*positional, **named)
                # A default such as `limit=1000` is part of the call.
                bound.apply_defaults()
                args = dict(bound.arguments)
                for parameter in signature.parameters.values():
                    if parameter.kind is parameter.VAR_KEYWORD:
                        args.update(args.pop(parameter.name))
                return self.run(name or function.__name__, args, function, facts and facts(**self.restore(args)))

            async def acall(*positional: object, **named: object) -> Any:
                return await call(*positional, **named)

            return functools.wraps(function)(acall if inspect.iscoroutinefunction(function) else call)

        return decorate
