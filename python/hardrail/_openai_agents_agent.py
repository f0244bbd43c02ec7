"""An agent that stays guarded, whatever is added to it and however it is run."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

from agents import Agent, AgentHooks, RunContextWrapper, Tool

from ._errors import HardrailError
from ._openai_agents_model import GuardedModel
from ._session import Session

# The runner reads `tools` under a lock that guarding a sub-agent would need.
_GUARDED_FIELDS = ("model", "handoffs", "hooks", "tool_use_behavior")


def overridden() -> HardrailError:
    return HardrailError("RunConfig's model would replace the guarded one; set the model on the agent", "invalid_state")


@dataclasses.dataclass
class GuardedAgent(Agent[Any]):
    """Each field is guarded when it is used, since a program may append a tool or a handoff at any time."""

    guarding: Callable[[GuardedAgent, str, Any], Any] = dataclasses.field(kw_only=True, repr=False, compare=False)
    """Takes the agent, the name of a field and its value."""
    session: Session = dataclasses.field(kw_only=True, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[no-untyped-call]
        self.was_model_taken, self._is_running, self._is_built = False, False, True

    def __getattribute__(self, name: str) -> Any:
        if name in _GUARDED_FIELDS and "_is_built" in (fields := vars(self)):
            fields[name] = self.guarding(self, name, fields[name])
            # No hook sees the `RunConfig`. But the runner asks for the tools, and then for the model unless it has one.
            self.was_model_taken |= name == "model" and self._is_running
        return super().__getattribute__(name)

    async def get_all_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
        self.guarding(self, "tools", self.tools)
        self._is_running = True
        return await super().get_all_tools(run_context)

    async def get_mcp_tools(self, run_context: RunContextWrapper[Any]) -> list[Tool]:
        tools: list[Tool] = self.guarding(self, "mcp_tools", await super().get_mcp_tools(run_context))
        return tools


class Watch(AgentHooks[Any]):
    """The agent's own hooks, with a check before each request and one after it."""

    def __init__(self, agent: GuardedAgent, hooks: AgentHooks[Any] | None) -> None:
        self.agent = agent
        self._own: AgentHooks[Any] = hooks._own if isinstance(hooks, Watch) else hooks or AgentHooks[Any]()
        for name in ("on_start", "on_end", "on_handoff", "on_tool_start", "on_tool_end"):
            setattr(self, name, getattr(self._own, name))

    async def on_llm_start(self, *args: Any, **options: Any) -> None:
        if not self.agent.was_model_taken:
            raise overridden()
        await self._own.on_llm_start(*args, **options)

    async def on_llm_end(self, *args: Any, **options: Any) -> None:
        if not isinstance(model := self.agent.model, GuardedModel) or model.requests == 0:
            raise overridden()
        model.requests -= 1
        await self._own.on_llm_end(*args, **options)
