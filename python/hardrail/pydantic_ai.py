"""Pydantic AI: `Agent(model, capabilities=[Hardrail(guard)])`."""

from __future__ import annotations

import copy
import functools
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from pydantic_ai import ApprovalRequired, FunctionToolset, ModelRetry, RunContext, Tool, ToolDefinition, ToolReturn
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import SkipToolExecution
from pydantic_ai.messages import BinaryContent, FileUrl, ToolCallPart
from pydantic_ai.models import Model
from pydantic_ai.output import OutputContext
from pydantic_core import to_jsonable_python

from . import Decision, Guard, HardrailError, Session, Store
from ._adapter import CHECK_TOOL, Conversation, Conversations, Facts, Reader, parse, with_defaults
from ._pydantic_ai_model import GuardedModel
from ._types import Consent

__all__ = ["Hardrail"]


class Hardrail(AbstractCapability[Any]):
    """Each `conversation_id` has its own session. For approvals, add `DeferredToolRequests` to `output_type`."""

    _conversation: Conversation

    def __init__(
        self, guard: Guard, *, store: Store | None = None, facts: Facts | None = None, routine: str | None = None
    ) -> None:
        self._conversations = Conversations(guard, store, facts, routine)

        # Before Python 3.12, Pydantic refuses the standard TypedDict that the method returns.
        def check_compliance(draft_text: str) -> dict[str, Any]:
            return dict(guard.check_compliance(draft_text))

        self._toolset = FunctionToolset[Any]([Tool(check_compliance, description=guard.check_compliance.__doc__)])

    def session(self, conversation_id: str) -> Session:
        return self._conversations[conversation_id].session

    def get_toolset(self) -> FunctionToolset[Any]:
        return self._toolset

    async def for_run(self, ctx: RunContext[Any]) -> Hardrail:
        bound = copy.copy(self)
        bound._conversation = self._conversations[ctx.conversation_id or ctx.run_id or uuid.uuid4().hex]
        # Tools also add user prompts to the history, so only the run's own prompt vouches. It gets its
        # placeholders later, after those of the history.
        parts = [ctx.prompt] if isinstance(ctx.prompt, str) else ctx.prompt or []
        await bound._conversation.overhear("\n".join(part for part in parts if isinstance(part, str)))
        return bound

    def get_wrapper_model(self, model: Model) -> Model:
        return GuardedModel(model, self._conversation)

    async def prepare_tools(self, ctx: RunContext[Any], tool_defs: list[ToolDefinition]) -> list[ToolDefinition]:
        return await self._conversation.read(
            lambda reader: [tool for tool in tool_defs if tool.kind != "external" or reader.admits_hosted(tool.name)]
        )

    async def before_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: str | dict[str, Any]
    ) -> Any:
        """A placeholder would fail the validation of an address."""
        value = parse(args) if isinstance(args, str) else args
        if tool_def.name == CHECK_TOOL or not isinstance(value, dict):
            return args
        restored = await self._conversation.restore_arguments(tool_def.name, value)
        return args if restored in (None, value) else restored

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
        handler: Callable[[dict[str, Any]], Awaitable[Any]],
    ) -> Any:
        if tool_def.name == CHECK_TOOL:
            return dict(await self._conversation.session.acheck_compliance(args["draft_text"]))
        written = with_defaults(call.args_as_dict(), tool_def.parameters_json_schema.get("properties", {}))
        approver = (ctx.tool_call_metadata or {}).get("by", "the user")
        consent = Consent(approved=True, by=approver) if ctx.tool_call_approved else None
        decision = await self._conversation.resume(tool_def.name, written, call.tool_call_id, consent)
        if decision.outcome == "ask":
            raise ApprovalRequired({"reason": decision.reason, "preview": decision.preview})
        if decision.outcome == "deny":
            raise SkipToolExecution(decision.explanation)
        return await self._conversation.perform(decision, lambda: handler(args), functools.partial(_observed, decision))

    async def wrap_output_process(
        self,
        ctx: RunContext[Any],
        *,
        output_context: OutputContext,
        output: Any,
        handler: Callable[[Any], Awaitable[Any]],
    ) -> Any:
        """An output function is a tool. One that only takes the reply's text counts if the policy lists it."""
        conversation, name = self._conversation, output_context.function_name
        if not output_context.has_function:
            return await handler(output)
        if name is None:
            raise HardrailError("an output function in a union cannot be told apart; give it its own ToolOutput")
        if output_context.object_def is None and not await conversation.lists(name):
            return await handler(output)
        if ctx.partial_output:
            raise ModelRetry("The call is not whole yet.")
        if (tool := output_context.tool_def) and not await conversation.lists(name):
            name = tool.name if await conversation.lists(tool.name) else name
        args = output_context.tool_call.args_as_dict() if output_context.tool_call else to_jsonable_python(output)
        # As the answer, they were restored for the user. The policy judges the placeholders that the model wrote.
        written = await conversation.read(
            lambda reader: reader.data(args if isinstance(args, dict) else {"value": args})
        )
        decision = await conversation.commit(name, written)
        if decision.outcome != "allow":
            raise ModelRetry(decision.explanation)

        def answer(reader: Reader, result: Any) -> Any:
            reader.observe(decision, None)
            return result

        return await conversation.perform(decision, lambda: handler(output), answer)


def _observed(decision: Decision, reader: Reader, result: Any) -> Any:
    if isinstance(result, ToolReturn):
        return replace(result, return_value=_observed(decision, reader, result.return_value))
    if isinstance(result, list) and any(isinstance(item, BinaryContent | FileUrl) for item in result):
        return [_observed(decision, reader, item) for item in result]
    if isinstance(result, BinaryContent | FileUrl):
        return reader.observe(decision, None) or result
    # Pydantic knows more types.
    return reader.observe_object(decision, result, to_jsonable_python)
