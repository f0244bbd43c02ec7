"""The tools and handoffs of an OpenAI agent, each of which asks the session before it runs."""

from __future__ import annotations

import copy
import dataclasses
import functools
import inspect
import json
import types
import weakref
from collections.abc import Callable
from typing import Any, cast

from agents import (
    Agent,
    FunctionTool,
    Handoff,
    RunContextWrapper,
    Tool,
    ToolOutputFileContent,
    ToolOutputImage,
    ToolOutputText,
    handoff,
)
from agents.agent_tool_state import get_agent_tool_state_scope, peek_agent_tool_run_result
from agents.tool_context import ToolContext

from . import Decision, HardrailError, NotAllowed
from ._adapter import Conversation, Reader, parse, with_defaults
from ._openai_agents_agent import overridden
from ._types import Consent


class Calls:
    def __init__(
        self, conversation: Conversation, approver: str, guard_agent: Callable[[Agent[Any]], Agent[Any]]
    ) -> None:
        self._conversation, self._approver, self._guard_agent = conversation, approver, guard_agent

    def handoff(self, given: Agent[Any] | Handoff[Any, Any]) -> Handoff[Any, Any]:
        """A handoff is a tool if it takes arguments, or if the policy lists it."""
        original = handoff(given) if isinstance(given, Agent) else given
        conversation, name = self._conversation, original.tool_name

        async def invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            if not original.input_json_schema.get("properties") and not await conversation.lists(name):
                return self._guard_agent(await original.on_invoke_handoff(context, arguments))
            args = parse(arguments or "{}")
            decision = await conversation.commit(name, args if isinstance(args, dict) else {})
            run = functools.partial(original.on_invoke_handoff, context, json.dumps(decision.args))
            target: Agent[Any] = await conversation.perform(
                decision, run, lambda reader, to: reader.observe(decision, None) or to
            )
            return self._guard_agent(target)

        def explain(context: RunContextWrapper[Any], error: Exception) -> Any:
            if isinstance(error, NotAllowed):
                return str(error)
            if original.failure_error_function is None:
                raise error
            return original.failure_error_function(context, error)

        guarded = dataclasses.replace(original, on_invoke_handoff=invoke, failure_error_function=explain)
        # A stored run finds its agents through this.
        if target := original._agent_ref and original._agent_ref():
            guarded._agent_ref = weakref.ref(self._guard_agent(cast(Agent[Any], target)))
        return guarded

    def _with_guarded_agent(self, original: FunctionTool) -> FunctionTool:
        """`as_tool` keeps its agent in a closure, so the copy gets a closure of its own."""
        tool, agent = copy.copy(original), self._guard_agent(original._agent_instance)
        invoker: Any = copy.copy(tool.on_invoke_tool)
        run = getattr(invoker, "_invoke_tool_impl", None)
        if not isinstance(run, types.FunctionType) or "self" not in run.__code__.co_freevars:
            raise HardrailError(f"the agent behind the tool {tool.name} cannot be guarded; use as_tool() as it is")
        cells = zip(run.__code__.co_freevars, run.__closure__ or (), strict=True)
        closure = tuple(types.CellType(agent) if name == "self" else cell for name, cell in cells)
        invoker._invoke_tool_impl = types.FunctionType(run.__code__, run.__globals__, closure=closure)
        vars(invoker._invoke_tool_impl).update(vars(run))
        tool.on_invoke_tool, tool._agent_instance = invoker, agent
        return tool

    def tool(self, original: Tool) -> Tool:
        """The model wrapper deals with hosted tools."""
        if not isinstance(original, FunctionTool):
            return original
        if original._is_agent_tool:
            original = self._with_guarded_agent(original)
        conversation, name = self._conversation, original.name
        properties, resolve = original.params_json_schema.get("properties", {}), original._resolve_agent_tool_run_config

        async def needs_approval(context: RunContextWrapper[Any], args: dict[str, Any], call_id: str) -> bool:
            outcome = (await conversation.pause(name, with_defaults(args, properties), call_id)).outcome
            if outcome != "allow":
                return outcome == "ask"
            own = original.needs_approval
            answer = own if isinstance(own, bool) else own(context, args, call_id)
            return bool(await answer if inspect.isawaitable(answer) else answer)

        async def invoke(context: ToolContext[Any], arguments: str) -> Any:
            configs = [context.run_config, resolve(context.run_config) if resolve else None]
            if any(config and config.model for config in configs):
                raise overridden()
            args, call_id = parse(arguments or "{}"), context.tool_call_id
            if not isinstance(args, dict):
                return "The arguments must be a JSON object."
            if original._is_agent_tool and _is_paused_inside(context):
                restored = await conversation.restore_arguments(name, args)
                result = await original.on_invoke_tool(context, json.dumps(restored or args))
                return await conversation.read(lambda reader: reader.data(result))
            is_approved = context.is_tool_approved(original.qualified_name, call_id)
            consent = Consent(approved=True, by=self._approver) if is_approved else None
            decision = await conversation.resume(name, with_defaults(args, properties), call_id, consent)
            if decision.outcome != "allow":
                return decision.explanation
            run = functools.partial(original.on_invoke_tool, context, json.dumps(decision.args))
            return await conversation.perform(decision, run, functools.partial(_observed, decision))

        tool = copy.copy(original)
        tool.needs_approval, tool.on_invoke_tool = needs_approval, invoke
        return tool


def _is_paused_inside(context: ToolContext[Any]) -> bool:
    """Whether a sub-agent's call has begun, and was decided then."""
    scope = get_agent_tool_state_scope(context)
    return context.tool_call is not None and peek_agent_tool_run_result(context.tool_call, scope_id=scope) is not None


def _observed(decision: Decision, reader: Reader, result: Any) -> Any:
    """A result is data, or one or more content blocks."""
    if isinstance(result, list) and result and all(map(_is_block, result)):
        return [_observed(decision, reader, block) for block in result]
    if isinstance(result, ToolOutputText):
        return result.model_copy(update={"text": reader.observe(decision, result.text)})
    if isinstance(result, dict) and _is_block(result):
        return reader.observe(decision, result, "content")
    if _is_block(result):
        return reader.observe(decision, None) or result
    # The SDK gives the model the text of any other object.
    return reader.observe_object(decision, result, str)


def _is_block(value: object) -> bool:
    if isinstance(value, dict):
        return set(value) == {"type", "text"} or value.get("type") == "image" and set(value) <= _IMAGE_KEYS
    return isinstance(value, ToolOutputText | ToolOutputImage | ToolOutputFileContent)


_IMAGE_KEYS = set(ToolOutputImage.model_fields)
