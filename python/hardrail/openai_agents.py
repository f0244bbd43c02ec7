"""OpenAI Agents: `Runner.run(guarded(agent, session), prompt)`."""

from __future__ import annotations

import copy
import dataclasses
import functools
import inspect
import json
import types
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast

from agents import (
    Agent,
    FunctionTool,
    FunctionToolResult,
    Handoff,
    Model,
    ModelProvider,
    MultiProvider,
    RunContextWrapper,
    Tool,
    ToolOutputFileContent,
    ToolOutputImage,
    ToolOutputText,
    ToolsToFinalOutputResult,
    function_tool,
    handoff,
)
from agents.agent_tool_state import get_agent_tool_state_scope, peek_agent_tool_run_result
from agents.run_internal.turn_resolution import check_for_final_output_from_tools
from agents.tool_context import ToolContext

from . import Decision, HardrailError, NotAllowed, Session
from ._adapter import CHECK_TOOL, Conversation, Facts, Reader, parse, with_defaults
from ._openai_agents_agent import GuardedAgent, Watch, overridden
from ._openai_agents_model import GuardedModel
from ._turn import as_reply
from ._types import Consent

__all__ = ["guarded"]

T = TypeVar("T")


def guarded(
    agent: Agent[Any],
    session: Session,
    *,
    facts: Facts | None = None,
    approver: str = "the user",
    provider: ModelProvider | None = None,
) -> Agent[Any]:
    """A copy of the agent for the one conversation that `session` belongs to.

    The agents that it hands off to or has as tools are guarded too. `provider` resolves a model that is given by name.
    """
    conversation = Conversation(session, facts)
    if isinstance(agent, GuardedAgent) and agent.session_id != session.id:
        raise HardrailError("this agent is guarded already, for another conversation; pass the original")
    return _Guarding(conversation, approver, provider or MultiProvider()).agent(agent)


class _Guarding:
    def __init__(self, conversation: Conversation, approver: str, provider: ModelProvider) -> None:
        self._conversation, self._approver, self._provider = conversation, approver, provider
        self._copies: dict[int, tuple[Agent[Any], Agent[Any]]] = {}
        self._check = self._own(self._checker())

    def agent(self, original: Agent[Any]) -> Agent[Any]:
        if isinstance(original, GuardedAgent):
            return original
        if id(original) not in self._copies:
            fields = {field.name: getattr(original, field.name) for field in dataclasses.fields(Agent) if field.init}
            fields |= {
                "model": self._model(original.model),
                "tools": [*original.tools],
                "handoffs": [*original.handoffs],
            }
            agent = GuardedAgent(**fields, guarding=self._field, session_id=self._conversation.session.id)
            self._copies[id(original)] = (original, agent)
            self._field(agent, "tools", agent.tools)
        return self._copies[id(original)][1]

    def _field(self, agent: GuardedAgent, name: str, value: Any) -> Any:
        if name == "model":
            return self._model(value)
        if name == "hooks":
            return value if isinstance(value, Watch) and value.agent is agent else Watch(agent, value)
        if name == "tool_use_behavior":
            return value if value == "run_llm_again" or self._is_own(value) else self._own(self._stopping(value))
        guard: Callable[[Any], Any] = self._handoff if name == "handoffs" else self.tool
        value[:] = [one if self._is_own(one) else self._own(guard(one)) for one in value]
        if name == "tools" and not any(one is self._check for one in value):
            value.append(self._check)
        return value

    def _own(self, made: T) -> T:
        """Marks what has been guarded. A hosted tool stays as it is."""
        if isinstance(made, FunctionTool | Handoff | types.FunctionType):
            vars(made)["_guarded_by"] = self
        return made

    def _is_own(self, value: object) -> bool:
        return getattr(value, "_guarded_by", None) is self

    def _model(self, model: Model | str | None) -> Model:
        if isinstance(model, GuardedModel):
            return model
        return GuardedModel(model if isinstance(model, Model) else self._provider.get_model(model), self._conversation)

    def _stopping(self, behavior: Any) -> Any:
        """A tool's result that ends the run is the reply."""

        async def stop(context: RunContextWrapper[Any], results: list[FunctionToolResult]) -> ToolsToFinalOutputResult:
            own = [result for result in results if result.tool.name != CHECK_TOOL]
            stopping = Agent[Any](name="stopping", tool_use_behavior=behavior)
            final = await check_for_final_output_from_tools(stopping, own, context)
            if final.is_final_output and final.final_output:
                final.final_output = await as_reply(self._conversation.session, final.final_output)
            return final

        return stop

    def _checker(self) -> Tool:
        session = self._conversation.session
        return function_tool(
            session.acheck_compliance, name_override=CHECK_TOOL, description_override=session.check_compliance.__doc__
        )

    def _handoff(self, given: Agent[Any] | Handoff[Any, Any]) -> Handoff[Any, Any]:
        """A handoff is a tool if it takes arguments, or if the policy lists it."""
        original = handoff(given) if isinstance(given, Agent) else given
        conversation, name = self._conversation, original.tool_name

        async def invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            if not original.input_json_schema.get("properties") and not await conversation.lists(name):
                return self.agent(await original.on_invoke_handoff(context, arguments))
            args = parse(arguments or "{}")
            decision = await conversation.commit(name, args if isinstance(args, dict) else {})
            run = functools.partial(original.on_invoke_handoff, context, json.dumps(decision.args))
            target: Agent[Any] = await conversation.perform(
                decision, run, lambda reader, to: reader.observe(decision, None) or to
            )
            return self.agent(target)

        def explain(context: RunContextWrapper[Any], error: Exception) -> Any:
            if isinstance(error, NotAllowed):
                return str(error)
            if original.failure_error_function is None:
                raise error
            return original.failure_error_function(context, error)

        guarded = dataclasses.replace(original, on_invoke_handoff=invoke, failure_error_function=explain)
        # A stored run finds its agents through this.
        if target := original._agent_ref and original._agent_ref():
            guarded._agent_ref = weakref.ref(self.agent(cast(Agent[Any], target)))
        return guarded

    def _with_guarded_agent(self, original: FunctionTool) -> FunctionTool:
        """`as_tool` keeps its agent in a closure, so the copy gets a closure of its own."""
        tool, agent = copy.copy(original), self.agent(original._agent_instance)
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
    try:
        return reader.observe(decision, result)
    except HardrailError as error:
        if error.code != "invalid_input":
            raise
        # The SDK gives the model the text of any other object.
        return reader.observe(decision, str(result))


def _is_block(value: object) -> bool:
    if isinstance(value, dict):
        return set(value) == {"type", "text"} or value.get("type") == "image" and set(value) <= _IMAGE_KEYS
    return isinstance(value, ToolOutputText | ToolOutputImage | ToolOutputFileContent)


_IMAGE_KEYS = set(ToolOutputImage.model_fields)
