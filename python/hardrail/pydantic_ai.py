"""Pydantic AI: `Agent(model, capabilities=[Hardrail(guard)])`."""

from __future__ import annotations

import copy
import uuid
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from pydantic_ai import ApprovalRequired, FunctionToolset, RunContext, Tool, ToolDefinition, ToolReturn
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import SkipToolExecution
from pydantic_ai.messages import BinaryContent, FileUrl, ToolCallPart
from pydantic_ai.models import Model

from . import Decision, Guard, Session, Store
from ._adapter import CHECK_TOOL, Conversation, Conversations, Facts, parse, with_defaults
from ._pydantic_ai_model import GuardedModel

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
        # Tools also add user prompts to the history, so only the run's own prompt vouches.
        for text in [ctx.prompt] if isinstance(ctx.prompt, str) else ctx.prompt or []:
            bound._conversation.recall(text if isinstance(text, str) else None, by_user=True)
        return bound

    def get_wrapper_model(self, model: Model) -> Model:
        return GuardedModel(model, self._conversation)

    async def prepare_tools(self, ctx: RunContext[Any], tool_defs: list[ToolDefinition]) -> list[ToolDefinition]:
        return [tool for tool in tool_defs if tool.kind != "external" or self._conversation.admits_hosted(tool.name)]

    async def before_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: str | dict[str, Any]
    ) -> Any:
        """A placeholder would fail the validation of an address."""
        value = parse(args) if isinstance(args, str) else args
        restored = self._conversation.session.restore(value)
        return args if restored == value or tool_def.name == CHECK_TOOL or not isinstance(value, dict) else restored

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
            return await handler(args)
        written = with_defaults(call.args_as_dict(), tool_def.parameters_json_schema.get("properties", {}))
        approver = (ctx.tool_call_metadata or {}).get("by", "the user") if ctx.tool_call_approved else None
        decision = self._conversation.commit(tool_def.name, written, call.tool_call_id, approver)
        if decision.outcome == "ask":
            decision = self._conversation.pause(tool_def.name, written, call.tool_call_id)
        if decision.outcome == "ask":
            raise ApprovalRequired({"reason": decision.reason, "preview": decision.preview})
        if decision.outcome == "deny":
            raise SkipToolExecution(decision.explanation)
        return self._observe(decision, await handler(args))

    def _observe(self, decision: Decision, result: Any) -> Any:
        if isinstance(result, ToolReturn):
            return replace(result, return_value=self._observe(decision, result.return_value))
        if isinstance(result, list) and any(isinstance(item, BinaryContent | FileUrl) for item in result):
            return [self._observe(decision, item) for item in result]
        is_file = isinstance(result, BinaryContent | FileUrl)
        return result if is_file else self._conversation.session.observe(decision, result)
