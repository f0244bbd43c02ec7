"""LangChain and LangGraph: `create_agent(model, tools, middleware=[Hardrail(guard)])`."""

from __future__ import annotations

import dataclasses
import functools
import json
import threading
import uuid
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, ToolCallRequest
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, convert_to_messages
from langchain_core.runnables import RunnableBinding
from langchain_core.tools import BaseTool, tool
from langgraph.errors import GraphInterrupt
from langgraph.types import Command, interrupt
from typing_extensions import NotRequired

from . import Decision, Guard, HardrailError, Session, Store
from ._adapter import Conversation, Conversations, Facts, Reader, with_defaults
from ._langchain_model import GuardedModel, as_messages
from ._link import now
from ._turn import as_reply
from ._types import Consent

__all__ = ["Hardrail"]

ToolResult = ToolMessage | Command[Any]
_MAX_RUNS = 10_000
_STALE = (
    "This call did not run: it has changed since a person was asked, or the session that asked has expired. "
    "Make the call again to ask anew."
)
_ELSEWHERE = (
    "the session that paused this call is not in this process, or has expired; to resume in another process, give "
    "Hardrail a store= that both share"
)


class _State(AgentState[Any]):
    hardrail_run: NotRequired[Annotated[str, PrivateStateAttr]]


class Hardrail(AgentMiddleware[_State, Any]):
    """Put it last in the list. Each `thread_id` has its own session, and so has each run without one."""

    state_schema = _State

    def __init__(
        self, guard: Guard, *, store: Store | None = None, facts: Facts | None = None, routine: str | None = None
    ) -> None:
        self._conversations = Conversations(guard, store, facts, routine)
        self._has_store = store is not None
        self.tools = [tool(guard.check_compliance)]
        # A run with no thread cannot be resumed, so its session need not be kept for ever.
        self._runs: OrderedDict[str, Conversation] = OrderedDict()
        self._lock = threading.Lock()

    def session(self, thread_id: str) -> Session:
        return self._conversations[thread_id].session

    def before_agent(self, state: _State, runtime: Any) -> dict[str, Any]:
        run = uuid.uuid4().hex
        with self._lock:
            if not _thread(runtime):
                self._runs[run] = self._conversations.unstored()
            if len(self._runs) > _MAX_RUNS:
                self._runs.popitem(last=False)
        return {"hardrail_run": run}

    def _conversation(self, request: ModelRequest[Any] | ToolCallRequest) -> Conversation:
        if thread := _thread(request.runtime):
            return self._conversations[thread]
        with self._lock:
            if (run := dict(request.state)["hardrail_run"]) not in self._runs:
                message = "this run has no thread_id, and was idle while 10,000 others began; give it one"
                raise HardrailError(message, "invalid_state")
            self._runs.move_to_end(str(run))
            return self._runs[str(run)]

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        guarded, uses = now(self._guarded(request))
        return _checked(handler(guarded), uses)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        guarded, uses = await self._guarded(request)
        return _checked(await handler(guarded), uses)

    async def _guarded(self, request: ModelRequest[Any]) -> tuple[ModelRequest[Any], list[object]]:
        conversation = self._conversation(request)
        names = {call["id"]: call["name"] for sent in request.messages for call in getattr(sent, "tool_calls", [])}

        def seen(reader: Reader) -> dict[str, Any]:
            reader.note_turn()
            tools = [one for one in request.tools if not _is_hosted(one) or reader.admits_hosted(_name(one))]
            system = request.system_message and _recalled(reader, request.system_message, names)[-1]
            messages = [one for message in request.messages for one in _recalled(reader, message, names)]
            settings = {**_own_settings(request.model), **request.model_settings}
            changed = {key: value for key, value in reader.settings(settings).items() if value != settings[key]}
            overrides = {"tools": tools, "model_settings": {**request.model_settings, **changed}}
            return {"messages": messages, "system_message": system, **overrides}

        inner, callbacks = _without_callbacks(request.model)
        model = GuardedModel(
            inner=inner,
            callbacks=callbacks,
            streaming=True if callbacks and getattr(request.model, "streaming", False) else None,
            conversation=conversation,
            own_tools={_name(one) for one in request.tools},
            is_structured=request.response_format is not None,
            model_name=str(getattr(request.model, "model_name", None) or getattr(request.model, "model", "")),
            profile=request.model.profile,
            disable_streaming=request.model.disable_streaming,
            tags=request.model.tags,
            cache=False,
        )
        return request.override(model=model, **await conversation.read(seen)), model.uses

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], ToolResult]) -> ToolResult:
        async def call(request: ToolCallRequest) -> ToolResult:
            return handler(request)

        return now(self.awrap_tool_call(request, call))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[ToolResult]]
    ) -> ToolResult:
        conversation, call = self._conversation(request), request.tool_call
        name, call_id = call["name"], str(call["id"])
        if request.tool is self.tools[0] and isinstance(draft := call["args"].get("draft_text"), str):
            result = await conversation.session.acheck_compliance(draft)
            return ToolMessage(json.dumps(result, ensure_ascii=False), name=name, tool_call_id=call_id)
        if request.tool is self.tools[0]:
            return await handler(request)
        args = with_defaults(call["args"], request.tool.args if request.tool else {})
        decision = await _decided(conversation, name, args, call_id)
        if decision.outcome != "allow":
            is_lost = not await conversation.has_turns()
            if is_lost and not self._has_store:
                raise HardrailError(_ELSEWHERE, "invalid_state")
            explanation = _STALE if is_lost or decision.outcome == "ask" else decision.explanation
            return ToolMessage(explanation, name=name, tool_call_id=call_id, status="error")
        run = functools.partial(handler, request.override(tool_call={**call, "args": decision.args}))
        seen: ToolResult = await conversation.perform(decision, run, functools.partial(_observed, decision))
        if request.tool and request.tool.return_direct and isinstance(seen, ToolMessage):
            return seen.model_copy(update={"content": await as_reply(conversation.session, seen.content)})
        return seen


async def _decided(conversation: Conversation, name: str, args: dict[str, Any], call_id: str) -> Decision:
    """LangGraph hands over its answer whatever the call has become, so a call is paused only when it is really put."""
    decision, consent = await conversation.authorize(name, args), None
    if decision.outcome == "ask" or decision.rule == "approval":
        question = {"tool": decision.tool, "reason": decision.reason, "preview": decision.preview}
        try:
            consent = _consent(interrupt(question))
        except GraphInterrupt:
            if (await conversation.pause(name, args, call_id)).outcome == "ask":
                raise
    return await conversation.resume(name, args, call_id, consent)


def _thread(runtime: Any) -> str:
    return str(runtime.execution_info and runtime.execution_info.thread_id or "")


def _consent(answer: Any) -> Consent:
    """`True`, `{"approved": True}`, or the answer that LangChain's own pause takes. Anything else is a no."""
    answer = answer if isinstance(answer, dict) else {"approved": answer}
    decisions = answer.get("decisions", [answer] if "type" in answer else None)
    if isinstance(decisions, list) and decisions:
        kinds = [one.get("type") if isinstance(one, dict) else None for one in decisions]
        answer = {"approved": set(kinds) == {"approve"}, **answer}
    return {"approved": answer.get("approved") is True, "by": answer.get("by", "the user")}


def _observed(decision: Decision, reader: Reader, result: Any) -> Any:
    if isinstance(result, ToolMessage):
        content = reader.observe(decision, result.content, "error" if result.status == "error" else "content")
        return result.model_copy(update={"content": content})
    if isinstance(result, Command) and isinstance(result.update, dict) and "messages" in result.update:
        given = result.update["messages"]
        messages = _observed(decision, reader, convert_to_messages(given if isinstance(given, list) else [given]))
        return dataclasses.replace(result, update={**result.update, "messages": messages})
    return [_observed(decision, reader, one) for one in result] if isinstance(result, list) else result


def _without_callbacks(model: Any) -> tuple[Any, Any]:
    """A model's own callbacks would hear its drafts, so the guarded model takes them over."""
    if isinstance(model, RunnableBinding):
        bound, callbacks = _without_callbacks(model.bound)
        config = {key: value for key, value in model.config.items() if key != "callbacks"}
        return model.model_copy(update={"bound": bound, "config": config}), callbacks or model.config.get("callbacks")
    callbacks = getattr(model, "callbacks", None)
    return (model.model_copy(update={"callbacks": None}), callbacks) if callbacks else (model, None)


def _own_settings(model: Any) -> dict[str, Any]:
    """What a chat model adds to each request. The settings of a call take their place."""
    bound = {**_own_settings(model.bound), **model.kwargs} if isinstance(model, RunnableBinding) else {}
    named = {key: getattr(model, key, None) for key in ("extra_body", "mcp_servers")}
    return {**named, **(getattr(model, "model_kwargs", None) or {}), **bound}


def _name(one: BaseTool | dict[str, Any]) -> str:
    if isinstance(one, BaseTool):
        return one.name
    return str(one.get("function", one).get("name") or one.get("title") or one.get("type") or next(iter(one)))


def _is_hosted(one: BaseTool | dict[str, Any]) -> bool:
    """The calls of a function that is given as a schema still come to `wrap_tool_call`."""
    if isinstance(one, BaseTool):
        return False
    kind = one.get("type", "function" if "name" in one or "title" in one else "")
    return kind not in ("function", "custom", "object")


def _checked(response: ModelResponse[Any], uses: list[object]) -> ModelResponse[Any]:
    if not uses:
        raise HardrailError("a later middleware replaced the guarded model; put Hardrail last", "invalid_state")
    return response


def _recalled(reader: Reader, message: Any, tool_names: dict[str, str]) -> list[Any]:
    """The message, after any that its signed reasoning followed."""
    # A summary of the history comes as a human message that names its source.
    by_user = isinstance(message, HumanMessage) and "lc_source" not in message.additional_kwargs
    if isinstance(message, ToolMessage):
        reader.note_use(tool_names.get(message.tool_call_id) or message.name or "")
    content, before = reader.message(message.content, "user" if by_user else "other")
    extras = {key: value for key, value in message.additional_kwargs.items() if key != "parsed"}
    fields = {"content": content, "additional_kwargs": reader.content(extras)}
    if message.name and not isinstance(message, ToolMessage):
        fields["name"] = reader.content(message.name, "unknown")
    if isinstance(message, AIMessage):
        fields |= {key: reader.content(getattr(message, key)) for key in ("tool_calls", "invalid_tool_calls")}
    return [*as_messages(before), message.model_copy(update=fields)]
