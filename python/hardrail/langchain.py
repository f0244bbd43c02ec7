"""LangChain and LangGraph: `create_agent(model, tools, middleware=[Hardrail(guard)])`."""

from __future__ import annotations

import functools
import uuid
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, ToolCallRequest
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, tool
from langgraph.types import Command, interrupt
from typing_extensions import NotRequired

from . import Decision, Guard, HardrailError, Session, Store
from ._adapter import Conversation, Conversations, Facts, map_texts, with_defaults
from ._langchain_model import GuardedModel
from ._turn import Turn

__all__ = ["Hardrail"]

ToolResult = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    hardrail_run: NotRequired[Annotated[str, PrivateStateAttr]]


class Hardrail(AgentMiddleware[_State, Any]):
    """Put it last in the list. Each `thread_id` has its own session, and so has each run without one."""

    state_schema = _State

    def __init__(
        self, guard: Guard, *, store: Store | None = None, facts: Facts | None = None, routine: str | None = None
    ) -> None:
        self._conversations = Conversations(guard, store, facts, routine)
        self.tools = [tool(guard.check_compliance)]

    def session(self, thread_id: str) -> Session:
        return self._conversations[thread_id].session

    def before_agent(self, state: _State, runtime: Any) -> dict[str, Any]:
        return {"hardrail_run": uuid.uuid4().hex}

    def _conversation(self, request: ModelRequest[Any] | ToolCallRequest) -> Conversation:
        info = request.runtime.execution_info
        return self._conversations[str(info and info.thread_id or dict(request.state)["hardrail_run"])]

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        guarded, turns = self._guarded(request)
        return _checked(handler(guarded), turns)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        guarded, turns = self._guarded(request)
        return _checked(await handler(guarded), turns)

    def _guarded(self, request: ModelRequest[Any]) -> tuple[ModelRequest[Any], list[Turn]]:
        conversation = self._conversation(request)
        names = {call["id"]: call["name"] for sent in request.messages for call in getattr(sent, "tool_calls", [])}
        messages = [_recalled(conversation, message, names) for message in request.messages]
        system = request.system_message and _recalled(conversation, request.system_message, names)
        tools = [one for one in request.tools if isinstance(one, BaseTool) or conversation.admits_hosted(_name(one))]
        model = GuardedModel(
            inner=request.model,
            conversation=conversation,
            own_tools={_name(one) for one in request.tools},
            is_structured=request.response_format is not None,
            model_name=str(getattr(request.model, "model_name", None) or getattr(request.model, "model", "")),
            profile=request.model.profile,
            disable_streaming=request.model.disable_streaming,
            tags=request.model.tags,
            cache=False,
        )
        return request.override(model=model, messages=messages, system_message=system, tools=tools), model.turns

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]) -> ToolResult:
        admitted = self._admit(request)
        return admitted if isinstance(admitted, ToolMessage) else self._observe(*admitted, handler(admitted[0]))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        admitted = self._admit(request)
        return admitted if isinstance(admitted, ToolMessage) else self._observe(*admitted, await handler(admitted[0]))

    def _admit(self, request: ToolCallRequest) -> tuple[ToolCallRequest, Decision | None] | ToolMessage:
        if request.tool is self.tools[0]:
            return request, None
        conversation, call, approver = self._conversation(request), request.tool_call, None
        name, call_id = call["name"], str(call["id"])
        args = with_defaults(call["args"], request.tool.args if request.tool else {})
        decision = conversation.pause(name, args, call_id)
        if decision.outcome == "ask":
            answer = interrupt({"tool": decision.tool, "reason": decision.reason, "preview": decision.preview})
            answer = answer if isinstance(answer, dict) else {"approved": answer}
            if answer.get("approved") is not True:
                conversation.session.reject(decision, answer.get("by", "the user"))
            else:
                approver = answer.get("by", "the user")
        decision = conversation.commit(name, args, call_id, approver)
        if decision.outcome != "allow":
            return ToolMessage(decision.explanation, name=name, tool_call_id=call_id, status="error")
        return request.override(tool_call={**call, "args": decision.args}), decision

    def _observe(self, request: ToolCallRequest, decision: Decision | None, result: ToolResult) -> ToolResult:
        session, update = self._conversation(request).session, getattr(result, "update", None)
        for message in update.get("messages", []) if isinstance(update, dict) else [result]:
            if decision is not None and isinstance(message, ToolMessage):
                observe = session._observe_failure if message.status == "error" else session.observe
                message.content = map_texts(message.content, functools.partial(observe, decision))
        return result


def _name(one: BaseTool | dict[str, Any]) -> str:
    return one.name if isinstance(one, BaseTool) else str(one.get("name") or one.get("type") or next(iter(one)))


def _checked(response: ModelResponse[Any], turns: list[Turn]) -> ModelResponse[Any]:
    if not turns:
        raise HardrailError("a later middleware replaced the guarded model; put Hardrail last", "invalid_state")
    return response


def _recalled(conversation: Conversation, message: Any, tool_names: dict[str, str]) -> Any:
    # A summary of the history comes as a human message that names its source.
    by_user = isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs
    source = tool_names.get(message.tool_call_id, message.name) if isinstance(message, ToolMessage) else None
    fields = {"content": conversation.recall_blocks(message.content, by_user=by_user, tool=source)}
    if isinstance(message, AIMessage):
        fields["tool_calls"] = [{**call, "args": conversation.recall(call["args"])} for call in message.tool_calls]
    return message.model_copy(update=fields)
