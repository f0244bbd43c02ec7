"""What is particular to OpenAI Agents."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from agents import (
    Agent,
    ModelSettings,
    OpenAIProvider,
    RunConfig,
    Runner,
    ShellTool,
    WebSearchTool,
    function_tool,
    handoff,
)
from agents.mcp import MCPServerStdio
from drivers import OpenAIAgents, agents_model, options
from hardrail import Guard, HardrailError
from hardrail.openai_agents import guarded
from openai import AsyncOpenAI
from pydantic import BaseModel
from support import DELETE, POLICY, READ, SECRET, SEND

guard = Guard(POLICY)


def run(script, prompt="I am ann@acme.example", guard=guard, settings=None, **more):
    agent = Agent(name="a", model=agents_model(script.url), **settings or {})
    return asyncio.run(Runner.run(guarded(agent, guard.session()), prompt, **more))


def test_handoffs_and_mcp_tools_are_guarded(provider):
    script = provider([{"call": "transfer_to_expert", "args": {}}, [READ, DELETE], "Buy an ETF, [email_1]."])
    model, server = agents_model(script.url), str(Path(__file__).with_name("mcp_server.py"))

    async def final_output():
        async with MCPServerStdio({"command": sys.executable, "args": [server]}) as crm:
            front = Agent(name="front", model=model, handoffs=[Agent(name="expert", model=model, mcp_servers=[crm])])
            return (await Runner.run(guarded(front, guard.session()), "Hi")).final_output

    assert asyncio.run(final_output()) == "Buy an ETF, ann@acme.example.\n\nNot financial advice"
    assert not any(raw in script.received[2] for raw in ("ann@", "91234"))
    assert not Path("calls.jsonl").exists()


class Refund(BaseModel):
    to: str


@pytest.mark.parametrize(
    ("tools", "takes_input", "heard"),
    [
        ({"deny": ["get_desk"]}, False, []),
        ({"allow": ["other"]}, False, [()]),
        ({"allow": ["other"]}, True, []),
        ({"allow": ["get_desk"]}, True, [(Refund(to="ann@acme.example"),)]),
    ],
)
def test_a_handoff_that_is_listed_or_takes_input_is_a_tool(provider, tools, takes_input, heard):
    script, calls = provider([{"call": "get_desk", "args": {"to": "[email_1]"} if takes_input else {}}, "Done."]), []
    desk = handoff(
        Agent(name="desk", model=agents_model(script.url)),
        tool_name_override="get_desk",
        on_handoff=(lambda _, input: calls.append((input,))) if takes_input else lambda _: calls.append(()),
        input_type=Refund if takes_input else None,
    )
    result = run(script, guard=Guard({"tools": {"crm": tools}}), settings={"handoffs": [desk]})
    assert (calls, result.last_agent.name) == (heard, "desk" if heard else "a")


@pytest.mark.parametrize("outer_asks", [False, True])
def test_a_sub_agents_call_waits_for_a_person(provider, outer_asks):
    script = provider([{"call": "ask_helper", "args": {"input": "Mail [email_1]"}}, SEND, "Sent.", "Done."])
    tools = {"crm": {"allow": ["send_mail"], "ask": []}}
    tools["crm"]["ask" if outer_asks else "allow"].append("ask_helper")
    agent = OpenAIAgents(Guard({"tools": tools, "describe": POLICY["describe"]}), script.url)
    assert agent.run("I am ann@acme.example") is None
    assert not outer_asks or agent.resume(True) is None
    assert agent.ran == []
    assert agent.resume(True) == "Done."
    assert agent.ran == [["send_mail", "ann@acme.example"]]


def test_shell_output_and_prompt_variables_are_read(provider):
    script = provider([{"call": "shell", "args": {"commands": ["cat notes"]}}, "Done."])
    shell = ShellTool(executor=lambda _: f"bo@acme.example {SECRET}")
    prompt = {
        "id": "pmpt_1",
        "variables": {"phone": "5550142", "who": {"type": "input_text", "text": "cy@acme.example"}},
    }
    allowing = Guard({"tools": {"host": {"allow": ["shell"]}}, "describe": {"host.shell": {"effect": "read"}}})
    run(script, guard=allowing, settings={"tools": [shell], "prompt": prompt})
    assert not any(raw in "".join(script.received) for raw in ("@acme", SECRET, "5550142"))
    assert "[secret]" in script.received[1]


@pytest.mark.parametrize("chain", [{"conversation_id": "conv_1"}, {"auto_previous_response_id": True}])
def test_a_history_that_the_provider_keeps(provider, chain):
    script = provider([["This coin is a safe bet.", READ], [{"reasoning": "Hm."}, READ], "It is [email_2]."])
    tools = OpenAIAgents(None, script.url).agent().tools
    assert run(script, settings={"tools": tools}, **chain).final_output == "It is bo@acme.example."
    assert "@acme" not in "".join(script.received)
    assert len(json.loads(script.received[2])["input"]) == 1


def test_a_hosted_tool_that_the_policy_does_not_name_is_refused(provider):
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        run(provider([]), settings={"tools": [WebSearchTool()]})
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        run(provider([]), settings={"model_settings": ModelSettings(extra_body={"tools": [{"type": "web_search"}]})})


def test_run_config_cannot_replace_the_guarded_model(provider):
    script = provider(["Hi"])
    with pytest.raises(HardrailError, match="RunConfig"):
        run(script, run_config=RunConfig(model=agents_model(script.url)))
    assert script.received == []


@pytest.mark.parametrize("name", [None, "gpt-5.5", "gpt-4.1"])
def test_a_model_that_is_given_by_name_keeps_its_default_settings(provider, name):
    def sent(guarding):
        script = provider(["Hi."])
        models = OpenAIProvider(openai_client=AsyncOpenAI(**options(script.url)))
        agent = guarding(Agent(name="a", model=name), models)
        asyncio.run(Runner.run(agent, "Hello", run_config=RunConfig(model_provider=models, group_id="a")))
        return {**json.loads(script.received[0]), "tools": None}

    assert sent(lambda agent, models: guarded(agent, guard.session(), provider=models)) == sent(lambda agent, _: agent)


def test_what_is_added_to_a_guarded_agent_or_to_its_clone_is_guarded(provider):
    script = provider([DELETE, {"call": "transfer_to_desk", "args": {}}, DELETE, "Hi [email_1]."])
    driver = OpenAIAgents(None, script.url)
    agent = guarded(Agent(name="a", model=agents_model(script.url)), guard.session()).clone(instructions="Be brief.")
    agent.tools.extend(driver.agent().tools)
    agent.handoffs.append(driver.agent().clone(name="desk"))
    assert asyncio.run(Runner.run(agent, "I am ann@acme.example")).final_output == "Hi ann@acme.example."
    assert (driver.ran, "@acme" in "".join(script.received)) == ([], False)
    with pytest.raises(HardrailError, match="guarded already"):
        guarded(agent, guard.session())


@pytest.mark.parametrize(
    ("note", "shown"), [("Noted.", "ann@acme.example: Noted."), ("This coin is a safe bet.", guard.fallback)]
)
def test_a_result_that_ends_the_run_is_a_reply(provider, note, shown):
    class Receipt:
        def __str__(self):
            return f"ann@acme.example: {note}"

    def read_clock(zone: str):
        """Reads a clock."""
        return Receipt()

    script = provider(
        [{"call": "check_compliance", "args": {"draft_text": "Hi"}}, {"call": "read_clock", "args": {"zone": "UTC"}}]
    )
    settings = {"tools": [function_tool(read_clock)], "tool_use_behavior": "stop_on_first_tool"}
    assert run(script, settings=settings).final_output == shown
