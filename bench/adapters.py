"""What each adapter and the MCP proxy add to one turn of an agent: `cargo xtask bench-adapters`.

A turn is a prompt, a tool call, a result of the given size and a reply. The models are the frameworks' own fakes.
"""

import asyncio
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hardrail import Guard
from timing import ROOT, SAMPLES, best, sized, table

os.environ |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false", "OTEL_SDK_DISABLED": "true"}

POLICY = {"tools": {"crm": {"allow": ["read_note"]}}}
SIZES = {"100 bytes": 100, "10 KB": 10_000, "10 MB": 10_000_000}
REPLY = SAMPLES["English"]
Turn = Callable[[], object]


def tool(note: str) -> Callable[[], str]:
    def read_note() -> str:
        """Reads a note."""
        return note

    return read_note


def langchain(note: str, guard: Guard | None) -> Turn:
    from hardrail.langchain import Hardrail
    from langchain.agents import create_agent
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Fake(GenericFakeChatModel):
        def bind_tools(self, *_: Any, **__: Any) -> "Fake":
            return self

    steps = (
        message
        for number in itertools.count()
        for message in [AIMessage("", tool_calls=[{"name": "read_note", "args": {}, "id": f"c{number}"}]), REPLY]
    )
    agent = create_agent(Fake(messages=steps), [tool(note)], middleware=[Hardrail(guard)] if guard else [])
    return lambda: agent.invoke({"messages": [("user", "Hello")]})


def openai_agents(note: str, guard: Guard | None) -> Turn:
    from agents import Agent, Runner, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call
    from hardrail.openai_agents import guarded

    tools = [function_tool(tool(note))]

    def turn() -> object:
        steps = [[function_call("read_note", "{}", call_id="c")], [assistant_message(REPLY)]]
        agent = Agent(name="a", model=ScriptedModel([{"output": step} for step in steps]), tools=list(tools))
        return asyncio.run(Runner.run(guarded(agent, guard.session()) if guard else agent, "Hello"))

    return turn


def pydantic_ai(note: str, guard: Guard | None) -> Turn:
    from hardrail.pydantic_ai import Hardrail
    from pydantic_ai import Agent
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.usage import RequestUsage

    def respond(messages: list[Any], _: object) -> ModelResponse:
        part = ToolCallPart("read_note", {}) if len(messages) == 1 else TextPart(REPLY)
        # With no usage given, the fake would count the words of every message.
        return ModelResponse([part], usage=RequestUsage(input_tokens=1))

    agent = Agent(FunctionModel(respond), tools=[tool(note)], capabilities=[Hardrail(guard)] if guard else [])
    return lambda: asyncio.run(agent.run("Hello"))


def proxy_times(note: str, folder: Path, passes: int) -> list[float]:
    """One call of a server, directly and through the proxy."""
    from mcp import Client, StdioServerParameters

    (folder / "note.txt").write_text(note, "utf-8")
    (folder / "policy.json").write_text(json.dumps(POLICY))
    server = [sys.executable, __file__, str(folder / "note.txt")]
    proxy = [sys.executable, "-m", "hardrail", "--policy", str(folder / "policy.json"), "mcp", "proxy", "--as", "crm"]

    async def measure(command: list[str]) -> float:
        clock, times = asyncio.get_running_loop().time, []
        async with Client(StdioServerParameters(command=command[0], args=command[1:])) as client:
            for _ in range(passes):
                start = clock()
                assert not (await client.call_tool("read_note", {})).is_error
                times.append(clock() - start)
        return min(times)

    return [asyncio.run(measure(command)) for command in [server, [*proxy, "--", *server]]]


def serve(path: str) -> None:
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("crm", log_level="ERROR")
    server.tool(structured_output=False)(tool(Path(path).read_text("utf-8")))
    server.run()


def main(folder: Path) -> None:
    guard, times = Guard(POLICY), dict[str, list[list[float]]]()
    for size in SIZES.values():
        note, passes = sized(SAMPLES["English"] * 9 + SAMPLES["findings"], size), 30 if size < 100_000 else 2
        for name, build in [("LangChain", langchain), ("OpenAI Agents", openai_agents), ("Pydantic AI", pydantic_ai)]:
            times.setdefault(name, []).append(best([build(note, None), build(note, guard)], passes))
        # The script finds the AI SDK among the tests' packages.
        script = ["node", "--input-type=module", "--eval", (ROOT / "bench/adapters.js").read_text("utf-8")]
        request = json.dumps([POLICY, note, REPLY, passes]).encode()
        times.setdefault("AI SDK", []).append(
            json.loads(subprocess.check_output(script, input=request, cwd=ROOT / "tests"))
        )
        times.setdefault("MCP proxy", []).append(proxy_times(note, folder, passes))
    rows = [
        [name, *(f"{bare * 1e3:,.1f} → {guarded * 1e3:,.1f}" for bare, guarded in row)] for name, row in times.items()
    ]
    table("A turn without and with the guard, in ms, by the size of the tool's result", ["", *SIZES], rows)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        serve(sys.argv[1])
    else:
        with tempfile.TemporaryDirectory() as name:
            main(Path(name))
