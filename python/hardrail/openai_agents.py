"""OpenAI Agents: `Runner.run(guarded(agent, session), prompt)`."""

from __future__ import annotations

import dataclasses
import types
from collections.abc import Callable
from typing import Any, TypeVar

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
    ToolsToFinalOutputResult,
    function_tool,
)
from agents.run_internal.turn_resolution import check_for_final_output_from_tools

from . import HardrailError, Session
from ._adapter import CHECK_TOOL, Conversation, Facts
from ._openai_agents_agent import GuardedAgent, Watch
from ._openai_agents_calls import Calls
from ._openai_agents_model import GuardedModel
from ._turn import as_reply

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
    if isinstance(agent, GuardedAgent) and not session._link.is_same(agent.session._link):
        raise HardrailError("this agent is guarded already, for another conversation; pass the original")
    return _Guarding(conversation, approver, provider or MultiProvider()).agent(agent)


class _Guarding:
    def __init__(self, conversation: Conversation, approver: str, provider: ModelProvider) -> None:
        self._conversation, self._provider = conversation, provider
        self._calls = Calls(conversation, approver, self.agent)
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
            agent = GuardedAgent(**fields, guarding=self._field, session=self._conversation.session)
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
        guard: Callable[[Any], Any] = self._calls.handoff if name == "handoffs" else self._calls.tool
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
