from __future__ import annotations

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar, overload

from . import _results
from ._calls import Call, OnSession
from ._errors import HardrailError, ToolError
from ._host import Handle
from ._link import Link, blocking, now
from ._results import Decision, PendingCall
from ._speaker import Speaker
from ._stream import Stream
from ._types import ComplianceResult, Consent, Decided, Step

Values = Mapping[str, Any]
T = TypeVar("T")


class Session(Speaker):
    """One conversation or run: its placeholders, budgets, approvals, and what it has read.

    Each method has a twin to await, whose name begins with `a`. With an async store, use only those.
    """

    def __init__(self, link: Link) -> None:
        self._link = link
        self.id = link.id

    async def _call(self, call: Call[T], original: tuple[object, bool, str | None] | None = None) -> T:
        return await self._link.run(lambda core: core.call(call, original))

    async def _refresh(self) -> None:
        await self._link.run(lambda core: None)

    async def _submit(self, state: object, draft: object) -> Step:
        return await self._call(OnSession.submit(state, draft))

    async def _decide(self, call: Call[Decided], args: Values | None) -> Decision:
        return _results.decided(await self._call(call, (args, True, "args")))

    async def adump(self) -> str:
        """The session's state. It holds personal data and belongs on the server."""
        return await self._call(OnSession.dump())

    async def auser_message(self, text: str) -> str:
        """Takes a later message of the user, whose words vouch for destinations, and returns it redacted."""
        return await self._call(OnSession.user_message(text))

    async def ahide(self, values: str | Iterable[str], kind: str = "name") -> None:
        """From now on also hides these values, as `[name_1]`."""
        await self._call(OnSession.hide(kind, [values] if isinstance(values, str) else list(values)))

    async def amark_untrusted(self) -> None:
        """Counts as a read of untrusted content that came by another way than a tool."""
        await self._call(OnSession.mark_untrusted())

    async def aredact(self, value: object) -> Any:
        return await self._call(OnSession.redact(value), (value, False, None))

    @overload
    def redact(self, value: str) -> str: ...
    @overload
    def redact(self, value: object) -> Any: ...
    def redact(self, value: object) -> Any:
        """Replaces personal data with numbered placeholders, which `restore` undoes. Secrets never come back."""
        return now(self.aredact(value))

    async def arestore(self, value: object) -> Any:
        return await self._call(OnSession.restore(value), (value, True, None))

    @overload
    def restore(self, value: str) -> str: ...
    @overload
    def restore(self, value: object) -> Any: ...
    def restore(self, value: object) -> Any:
        """Puts back every value, for your own code. A model's words go through `reply` or `stream` instead."""
        return now(self.arestore(value))

    async def acheck_compliance(self, draft_text: str) -> ComplianceResult:
        return await self._call(OnSession.check_compliance(draft_text))

    def check_compliance(self, draft_text: str) -> ComplianceResult:
        """Checks a draft against the compliance rules. Call it before you send one, and rewrite a draft that fails."""
        return now(self.acheck_compliance(draft_text))

    async def astream(self, *, hold: bool = False) -> Stream:
        """A stream that restores the placeholders which the session has now."""
        return Stream(await self._link.run(lambda core: Handle(core.native.stream(hold), core.ask)))

    async def aauthorize(self, tool: str, args: Values | None = None, facts: Values | None = None) -> Decision:
        """Decides a call and changes nothing."""
        return await self._decide(OnSession.authorize(tool, args, facts), args)

    async def acommit(
        self, tool: str, args: Values | None = None, facts: Values | None = None, *, call_id: object = None
    ) -> Decision:
        """Decides again. An allowed call uses up its approval, its id and its budget; one that asks is pending."""
        return await self._decide(OnSession.commit(tool, args, facts, None if call_id is None else str(call_id)), args)

    async def apending(self) -> list[PendingCall]:
        """The calls that wait for a person, oldest first."""
        return [PendingCall(**call) for call in await self._call(OnSession.pending())]

    async def aapprove(self, decision: Decision | PendingCall | str, by: str) -> None:
        """Takes a decision, a pending call or its id. Call it on a person's word, and never offer it as a tool."""
        await self._answer(decision, {"approved": True, "by": by})

    async def areject(self, decision: Decision | PendingCall | str, by: str) -> None:
        await self._answer(decision, {"approved": False, "by": by})

    async def _answer(self, call: Decision | PendingCall | str, consent: Consent) -> None:
        call = call.id if isinstance(call, PendingCall) else call
        await self._call(
            OnSession.answer_id(call, consent) if isinstance(call, str) else OnSession.answer(call, consent)
        )

    async def aobserve(self, decision: Decision, result: object) -> Any:
        """Takes in the result of an allowed call, and returns what the model may read of it."""
        call = OnSession.observe(decision.tool, decision.ticket, decision.args, result)
        return await self._call(call, (result, False, None))

    async def aobserve_error(self, decision: Decision, error: BaseException) -> ToolError:
        """Takes in the exception of an allowed call, and returns one that the model may read."""
        call = OnSession.observe_error(
            decision.tool, decision.ticket, decision.args, f"{type(error).__name__}: {error}"
        )
        return ToolError(await self._call(call), "tool_failed")

    def abandon(self, decision: Decision) -> None:
        """Records that an allowed call ended with no result, as when it is cancelled. It needs no store."""
        self._link.direct(lambda core: core.call(OnSession.abandon(decision.tool, decision.ticket)))

    dump = blocking(adump)
    user_message = blocking(auser_message)
    hide = blocking(ahide)
    mark_untrusted = blocking(amark_untrusted)
    stream = blocking(astream)
    authorize = blocking(aauthorize)
    commit = blocking(acommit)
    pending = blocking(apending)
    approve = blocking(aapprove)
    reject = blocking(areject)
    observe = blocking(aobserve)
    observe_error = blocking(aobserve_error)

    @contextlib.contextmanager
    def _running(self, decision: Decision) -> Iterator[None]:
        """Around a call and the taking in of its result, so that the log shows an end however they stop."""
        try:
            yield
        except BaseException:
            # The first failure is the one to report.
            with contextlib.suppress(HardrailError):
                self.abandon(decision)
            raise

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
        with self._running(decision):
            try:
                result = call(**restored)
            except Exception as error:
                failure = self.observe_error(decision, error)
            else:
                is_awaitable = inspect.isawaitable(result)
                return self._settle(decision, lambda: result) if is_awaitable else self.observe(decision, result)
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
        decision = await self.acommit(tool, args, facts, call_id=call_id)
        return await self._settle(decision, functools.partial(call, **decision.args))

    async def _settle(self, decision: Decision, call: Callable[[], object]) -> Any:
        with self._running(decision):
            try:
                result = call()
                result = await result if inspect.isawaitable(result) else result
            except Exception as error:
                failure = await self.aobserve_error(decision, error)
            else:
                return await self.aobserve(decision, result)
        raise failure

    def tool(
        self, name: str | None = None, *, facts: Callable[..., Values] | None = None
    ) -> Callable[[Callable[..., object]], Callable[..., Any]]:
        """A decorator that passes every call of a function, sync or async, through `run`.

        `facts` is called with the same arguments, placeholders restored.
        """

        def decorate(function: Callable[..., object]) -> Callable[..., Any]:
            signature = inspect.signature(function)

            def arguments(positional: tuple[object, ...], named: dict[str, object]) -> dict[str, Any]:
                bound = signature.bind(*positional, **named)
                # A default such as `limit=1000` is part of the call.
                bound.apply_defaults()
                args = dict(bound.arguments)
                for parameter in signature.parameters.values():
                    if parameter.kind is parameter.VAR_KEYWORD:
                        args.update(args.pop(parameter.name))
                return args

            def call(*positional: object, **named: object) -> Any:
                args = arguments(positional, named)
                return self.run(name or function.__name__, args, function, facts and facts(**self.restore(args)))

            async def acall(*positional: object, **named: object) -> Any:
                args = arguments(positional, named)
                known = facts and facts(**await self.arestore(args))
                return await self.arun(name or function.__name__, args, function, known)

            return functools.wraps(function)(acall if inspect.iscoroutinefunction(function) else call)

        return decorate
