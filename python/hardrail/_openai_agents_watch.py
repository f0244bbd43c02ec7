"""Refuses a run whose `RunConfig` puts another model in place of the guarded one."""

from __future__ import annotations

from typing import Any

from agents import Agent, AgentHooks, RunContextWrapper, Tool

from ._errors import HardrailError
from ._openai_agents_model import GuardedModel


def overridden() -> HardrailError:
    return HardrailError("RunConfig's model would replace the guarded one; set the model on the agent", "invalid_state")


class WatchedAgent(Agent[Any]):
    """No hook sees the `RunConfig`. But in a turn, the runner asks for the tools, and then for the model unless it has one."""

    was_model_taken = False

    def __getattribute__(self, name: str) -> Any:
        if name == "model" and vars(self).get("_is_running"):
            self.was_model_taken = True
        return super().__getattribute__(name)

    async def get_all_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
        self._is_running = True
        return await super().get_all_tools(run_context)


class Watch(AgentHooks[Any]):
    """The agent's own hooks, with a check before each request and one after it."""

    def __init__(self, agent: WatchedAgent, model: GuardedModel) -> None:
        self._agent, self._model, self._own = agent, model, agent.hooks or AgentHooks[Any]()
        for name in ("on_start", "on_end", "on_handoff", "on_tool_start", "on_tool_end"):
            setattr(self, name, getattr(self._own, name))

    async def on_llm_start(self, *args: Any, **options: Any) -> None:
        if not self._agent.was_model_taken:
            raise overridden()
        await self._own.on_llm_start(*args, **options)

    async def on_llm_end(self, *args: Any, **options: Any) -> None:
        if self._model.requests == 0:
            raise overridden()
        self._model.requests -= 1
        await self._own.on_llm_end(*args, **options)
