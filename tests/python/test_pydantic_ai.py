"""What is particular to Pydantic AI."""

import asyncio
import base64
import json
from collections import deque
from datetime import timedelta

import pytest
from drivers import PydanticAI, pydantic_model
from hardrail import Guard, HardrailError
from hardrail.pydantic_ai import Hardrail
from pydantic_ai import (
    Agent,
    BinaryContent,
    CallDeferred,
    DeferredToolRequests,
    DeferredToolResults,
    NativeOutput,
    TextOutput,
)
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.native_tools import WebSearchTool
from support import POLICY, READ

guard = Guard(POLICY)


def agent_on(script, format="responses", guard=guard, capabilities=(), **options):
    return Agent(pydantic_model(script.url, format), capabilities=[Hardrail(guard), *capabilities], **options)


@pytest.mark.parametrize("format", PydanticAI.formats)
@pytest.mark.parametrize("api", ["stream_text", "stream_output"])
def test_no_state_of_a_stream_shows_a_rejected_draft(provider, format, api):
    async def states(agent):
        async with agent.run_stream("Hi") as result:
            return [state async for state in getattr(result, api)(debounce_by=None)], result.all_messages()

    shown, messages = asyncio.run(states(agent_on(provider(["Safe bet: this coin."]), format)))
    assert shown[-1] == guard.fallback
    assert "afe bet" not in repr([shown, messages])


@pytest.mark.parametrize("format", ["responses", "messages"])
@pytest.mark.parametrize("streams", [False, True])
def test_citations_stay_on_their_words(provider, format, streams):
    agent = PydanticAI(
        guard, provider([{"text": "Dear [email_1], see the terms now.", "cite": "the terms"}]).url, format, streams
    )
    agent.run("I am ann@acme.example")
    [part] = agent.shown[-1][-1].parts
    [citation] = part.citations
    assert citation.sources[0].title == "Terms"
    assert format == "messages" or part.content[citation.anchor.start : citation.anchor.end] == "the terms"


@pytest.mark.parametrize("is_native", [False, True])
@pytest.mark.parametrize(
    ("tools", "runs"),
    [({"deny": ["read_file"]}, False), ({"allow": ["other"]}, False), ({"allow": ["read_file"]}, True)],
)
def test_an_output_function_is_a_tool(provider, tools, runs, is_native):
    ran, args = [], {"owner": "[email_1]", "count": 1}

    def read_file(owner: str, count: int) -> str:
        """Reads a file."""
        ran.append(owner)
        return owner

    script = provider([json.dumps(args) if is_native else {"call": "final_result", "args": args}] * 2)
    output = NativeOutput(read_file) if is_native else read_file
    agent = agent_on(script, guard=Guard({"tools": {"crm": tools}}), output_type=output)
    if runs:
        assert agent.run_sync("I am ann@acme.example").output == "ann@acme.example"
    else:
        with pytest.raises(Exception, match="retries"):
            agent.run_sync("I am ann@acme.example")
        assert "policy" in script.received[1]
    assert ran == ["ann@acme.example"] * runs


def test_an_output_function_runs_once_in_a_stream(provider):
    ran = []

    def read_contact(id: int) -> str:
        """Reads a contact."""
        ran.append(id)
        return "Read."

    async def states(agent):
        async with agent.run_stream("Hi") as result:
            return [state async for state in result.stream_output(debounce_by=None)]

    agent = agent_on(provider([{"call": "final_result", "args": {"id": 1}}]), output_type=read_contact)
    assert (asyncio.run(states(agent)), ran) == (["Read."], [1])


def test_a_function_of_the_text_needs_no_listing(provider):
    def words(text: str) -> list[str]:
        return text.split()

    assert agent_on(provider(["Hello there"]), output_type=TextOutput(words)).run_sync("Hi").output == [
        "Hello",
        "there",
    ]


def test_a_text_file_is_read(provider):
    script = provider(["Done."])
    agent_on(script).run_sync(["Read it", BinaryContent(b"Write to bo@acme.example", media_type="text/plain")])
    assert (
        "Write to [email_1]" in script.received[0]
        or base64.b64encode(b"Write to [email_1]").decode() in script.received[0]
    )


def test_a_hosted_tool_that_the_policy_does_not_name_is_refused(provider):
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        agent_on(provider([]), capabilities=[NativeTool(WebSearchTool())]).run_sync("Hi")
    with pytest.raises(HardrailError, match="code_interpreter runs outside the guard"):
        agent_on(provider([]), model_settings={"openai_native_tools": [{"type": "code_interpreter"}]}).run_sync("Hi")


def test_a_deferred_result_loses_its_unlisted_fields(provider):
    def read_contact(id: int) -> dict:
        """Reads a contact."""
        raise CallDeferred

    script = provider([READ, "Done."])
    agent = agent_on(script, tools=[read_contact], output_type=[str, DeferredToolRequests])
    paused = agent.run_sync("Look up 1")
    results = DeferredToolResults(
        calls={paused.output.calls[0].tool_call_id: {"email": "bo@acme.example", "salary": 91234}}
    )
    agent.run_sync(message_history=paused.all_messages(), deferred_tool_results=results)
    assert ("[email_1]" in script.received[1], "91234" in script.received[1]) == (True, False)


def test_a_result_may_have_any_type_that_pydantic_knows(provider):
    def read_clock(zone: str):
        """Reads a clock."""
        return {"ahead": timedelta(days=1), "keeper": deque(["bo@acme.example"])}

    script = provider([{"call": "read_clock", "args": {"zone": "UTC"}}, "Done."])
    agent_on(script, tools=[read_clock]).run_sync("Hi")
    assert json.loads(script.received[1])["input"][-1]["output"] == '{"ahead":"P1D","keeper":["[email_1]"]}'
