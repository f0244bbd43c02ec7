"""OpenAI Agents: `Runner.run(guarded(agent, session), prompt)`."""

from __future__ import annotations

import copy
import dataclasses
import functools
import inspect
import json
import weakref
from typing import Any, cast

from agents import (
    Agent,
    FunctionTool,
    GuardrailFunctionOutput,
    Handoff,
    Model,
    ModelProvider,
    MultiProvider,
    OutputGuardrail,
    RunContextWrapper,
    Tool,
    ToolOutputFileContent,
    ToolOutputImage,
    ToolOutputText,
    function_tool,
)
from agents.tool_context import ToolContext

from . import Decision, HardrailError, Session
from ._adapter import CHECK_TOOL, Conversation, Facts, Reader, map_texts, parse, with_defaults
from ._openai_agents_model import GuardedModel
from ._types import Consent

__all__ = ["guarded"]

_OVERRIDDEN = "RunConfig's model would replace the guarded one; set the model on the agent"


def guarded(
    agent: Agent[Any],
    session: Session,
    *,
    facts: Facts | None = None,
    approver: str = "the user",
    provider: ModelProvider | None = None,
) -> Agent[Any]:
    """A copy of the agent, and of those it hands off to, for the one conversation that `session` belongs to.

    `provider` resolves a model that is given by name.
    """
    if not isinstance(session, Session):
        raise HardrailError("each conversation needs its own session: pass guard.session()")
    return _Guarding(Conversation(session, facts), approver, provider or MultiProvider()).agent(agent)


@dataclasses.dataclass
class _GuardedAgent(Agent[Any]):
    guarding: _Guarding | None = dataclasses.field(default=None, repr=False, compare=False)

    async def get_mcp_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
        return [self.guarding.tool(tool) for tool in await super().get_mcp_tools(run_context) if self.guarding]


class _Guarding:
    def __init__(self, conversation: Conversation, approver: str, provider: ModelProvider) -> None:
        self._conversation, self._approver, self._provider = conversation, approver, provider
        self._copies: dict[int, tuple[Agent[Any], Agent[Any]]] = {}

    def agent(self, original: Agent[Any]) -> Agent[Any]:
        if id(original) in self._copies:
            return self._copies[id(original)][1]
        inner = original.model if isinstance(original.model, Model) else self._provider.get_model(original.model)
        model = GuardedModel(inner, self._conversation)

        def was_guarded(*_: object) -> GuardrailFunctionOutput:
            return GuardrailFunctionOutput(_OVERRIDDEN, tripwire_triggered=not model.was_used)

        fields = {field.name: getattr(original, field.name) for field in dataclasses.fields(Agent) if field.init}
        fields |= {
            "model": model,
            "tools": [*map(self.tool, original.tools), self._checker()],
            "output_guardrails": [*original.output_guardrails, OutputGuardrail(was_guarded, "hardrail")],
        }
        agent = _GuardedAgent(**fields, guarding=self)
        self._copies[id(original)] = (original, agent)
        agent.handoffs = [
            self.agent(one) if isinstance(one, Agent) else self._handoff(one) for one in original.handoffs
        ]
        return agent

    def _checker(self) -> Tool:
        session = self._conversation.session
        return function_tool(
            session.acheck_compliance, name_override=CHECK_TOOL, description_override=session.check_compliance.__doc__
        )

    def _handoff(self, original: Handoff[Any, Any]) -> Handoff[Any, Any]:
        async def invoke(context: RunContextWrapper[Any], arguments: str) -> Agent[Any]:
            return self.agent(await original.on_invoke_handoff(context, arguments))

        handoff = dataclasses.replace(original, on_invoke_handoff=invoke)
        # A stored run finds its agents through this.
        if target := original._agent_ref and original._agent_ref():
            handoff._agent_ref = weakref.ref(self.agent(cast(Agent[Any], target)))
        return handoff

    def tool(self, original: Tool) -> Tool:
        """The model wrapper deals with hosted tools."""
        if not isinstance(original, FunctionTool):
            return original
        conversation, name = self._conversation, original.name
        properties = original.params_json_schema.get("properties", {})

        async def needs_approval(context: RunContextWrapper[Any], args: dict[str, Any], call_id: str) -> bool:
            outcome = (await conversation.pause(name, with_defaults(args, properties), call_id)).outcome
            if outcome != "allow":
                return outcome == "ask"
            own = original.needs_approval
            answer = own if isinstance(own, bool) else own(context, args, call_id)
            return bool(await answer if inspect.isawaitable(answer) else answer)

        async def invoke(context: ToolContext[Any], arguments: str) -> Any:
            if context.run_config and context.run_config.model:
                raise HardrailError(_OVERRIDDEN, "invalid_state")
            args, call_id = parse(arguments or "{}"), context.tool_call_id
            if not isinstance(args, dict):
                return "The arguments must be a JSON object."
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


def _observed(decision: Decision, reader: Reader, result: Any) -> Any:
    """A result is data, or one or more content blocks."""
    if isinstance(result, list) and result and all(map(_is_block, result)):
        return [_observed(decision, reader, block) for block in result]
    observe = functools.partial(reader.observe, decision)
    if isinstance(result, ToolOutputText):
        return ToolOutputText(text=observe(result.text))
    return map_texts(result, observe) if _is_block(result) else observe(result)


def _is_block(value: object) -> bool:
    if isinstance(value, dict):
        return set(value) == {"type", "text"} or value.get("type") == "image" and set(value) <= _IMAGE_KEYS
    return isinstance(value, ToolOutputText | ToolOutputImage | ToolOutputFileContent)


_IMAGE_KEYS = set(ToolOutputImage.model_fields)
