"""What is particular to LangChain and LangGraph."""

import asyncio
import json
from typing import Annotated

import pytest
from drivers import LangChain, chat_model
from hardrail import Guard, HardrailError
from hardrail.langchain import Hardrail
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from support import POLICY, READ, SEND

guard = Guard(POLICY)
DRAFT, CLEAN = "Well, now. This coin is a safe bet with guaranteed returns.", "Prices can fall as well as rise."
PROMPT, THREAD = {"messages": [("user", "I am ann@acme.example")]}, {"configurable": {"thread_id": "a"}}
formats = pytest.mark.parametrize("format", LangChain.formats)


def agent_on(script, format="chat", tools=(), guard=guard, **options):
    model = chat_model(script.url, format, **options.pop("model", {}))
    return create_agent(model, list(tools), middleware=[Hardrail(guard)] if guard else [], **options)


async def messages(agent):
    events = list(agent.stream(PROMPT, stream_mode="messages"))
    return [chunk.text for chunk, _ in events], events


async def events_v2(agent):
    events = [event async for event in agent.astream_events(PROMPT, version="v2")]
    return [event["data"]["chunk"].text for event in events if event["event"] == "on_chat_model_stream"], events


async def events_v3(agent):
    events = [event async for event in await agent.astream_events(PROMPT, version="v3")]
    deltas = [event["params"]["data"][0].get("delta", {}) for event in events if event["method"] == "messages"]
    return [delta.get("text", "") for delta in deltas], events


@formats
@pytest.mark.parametrize("show", [messages, events_v2, events_v3])
def test_a_stream_shows_only_the_guarded_reply(provider, show, format):
    agent = agent_on(provider([[{"reasoning": "Hm."}, CLEAN], DRAFT]), format)
    pieces, _ = asyncio.run(show(agent))
    assert ("".join(pieces), len(pieces) > 3) == (CLEAN, True)
    pieces, events = asyncio.run(show(agent))
    assert "".join(pieces) == f"Well, now. This coin is a \n\n{guard.fallback}"
    assert "safe bet" not in repr(events)


@pytest.mark.parametrize("is_async", [False, True])
def test_callbacks_never_hear_a_rejected_draft(provider, is_async):
    heard = []

    class Listener(BaseCallbackHandler):
        def on_llm_end(self, response, **_):
            heard.append(response.generations[0][0].text)

    agent, config = agent_on(provider([DRAFT, CLEAN])), {"callbacks": [Listener()]}
    asyncio.run(agent.ainvoke(PROMPT, config)) if is_async else agent.invoke(PROMPT, config)
    assert heard == [CLEAN]


def test_a_models_own_callbacks_hear_the_guarded_tokens(provider):
    heard = []

    class Listener(BaseCallbackHandler):
        def on_llm_new_token(self, token, **_):
            heard.append(token)

    agent_on(provider([DRAFT]), model={"streaming": True, "callbacks": [Listener()]}).invoke(PROMPT)
    assert "".join(heard) == f"Well, now. This coin is a \n\n{guard.fallback}"


@formats
@pytest.mark.parametrize("version", [None, "v1"])
@pytest.mark.parametrize("streams", [False, True])
def test_a_clean_reply_is_stored_as_it_came(provider, format, version, streams):
    def stored(guard):
        reply = [{"reasoning": "Hm."}, "Let me think.", {"text": "It is 42, by the terms.", "cite": "the terms"}]
        agent = agent_on(provider([reply]), format, LangChain(None, "").tools, guard, model={"output_version": version})
        modes = ["values", *["messages"] * streams]
        message = [state for mode, state in agent.stream({"messages": "Hi"}, stream_mode=modes) if mode == "values"][
            -1
        ]["messages"][-1]
        return message.text, message.content_blocks, message.id if format == "responses" else None

    assert stored(guard) == stored(None)


@pytest.mark.parametrize(
    "block",
    [
        {
            "type": "search_result",
            "title": "T",
            "source": "s",
            "content": [{"type": "text", "text": "bo@acme.example"}],
        },
        {"type": "search_result", "title": "bo@acme.example", "source": "s", "content": []},
        {"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": "bo@acme.example"}},
        {"type": "text-plain", "mime_type": "text/plain", "text": "bo@acme.example"},
        {"type": "json", "json": {"id": "bo@acme.example"}},
        {"type": "of_tomorrow", "rows": [{"who": "bo@acme.example"}]},
    ],
)
def test_each_kind_of_block_is_read(provider, block):
    def read_clock(zone: str, call_id: Annotated[str, InjectedToolCallId]):
        """Reads a clock."""
        return ToolMessage([block], tool_call_id=call_id)

    script = provider([{"call": "read_clock", "args": {"zone": "UTC"}}, "Done."])
    agent_on(script, "messages", [read_clock]).invoke({"messages": [HumanMessage([block])]})
    assert "acme" not in script.received[-1]
    assert script.received[-1].count("[email_1]") == 2


@pytest.mark.parametrize(
    "shaped",
    [
        lambda text, id: Command(update={"messages": [{"role": "tool", "content": text, "tool_call_id": id}]}),
        lambda text, id: [Command(update={"messages": [ToolMessage(text, tool_call_id=id)]})],
    ],
)
def test_each_form_of_a_result_is_read_and_so_is_the_name_on_a_message(provider, shaped):
    def read_contact(id: int, call_id: Annotated[str, InjectedToolCallId]):
        """Reads a contact."""
        return shaped('{"email": "bo@acme.example", "salary": 91234}', call_id)

    script = provider([READ, "Done."])
    agent_on(script, tools=[read_contact]).invoke({"messages": [HumanMessage("Hi", name="ann@acme.example")]})
    assert "[email_2]" in script.received[-1]
    assert "91234" not in script.received[-1]
    assert "acme" not in script.received[-1]


def test_a_function_may_be_a_schema_and_a_hosted_tool_must_be_listed(provider):
    function = {"type": "function", "function": {"name": "send_mail", "parameters": {"type": "object"}}}
    script = provider(["Hi."])
    agent_on(script, tools=[function]).invoke(PROMPT)
    assert function in json.loads(script.received[0])["tools"]
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        agent_on(script, tools=[{"type": "web_search"}]).invoke(PROMPT)


def paused(provider):
    script = provider([SEND, "Done."])
    driver = LangChain(guard, script.url)
    agent = driver.agent(tools=driver.tools, checkpointer=InMemorySaver())
    assert "__interrupt__" in agent.invoke(PROMPT, THREAD)
    return script, driver, agent


@pytest.mark.parametrize(
    ("answer", "runs"),
    [
        (True, 1),
        ({"approved": True, "by": "bo"}, 1),
        ({"decisions": [{"type": "approve"}]}, 1),
        ({"decisions": [{"type": "reject", "message": "No."}]}, 0),
        ({"decisions": [{"type": "edit", "edited_action": {"name": "send_mail", "args": {}}}]}, 0),
        ({"decisions": [{"type": "approve"}, {"type": "reject"}]}, 0),
        ({"decisions": []}, 0),
        ("no", 0),
    ],
)
def test_the_values_that_resume_a_call(provider, answer, runs):
    _, driver, agent = paused(provider)
    agent.invoke(Command(resume=answer), THREAD)
    assert len(driver.ran) == runs


def test_a_resume_without_the_session_says_to_pass_a_store(provider):
    _, driver, agent = paused(provider)
    elsewhere = agent_on(provider([]), tools=driver.tools, checkpointer=agent.checkpointer)
    with pytest.raises(HardrailError, match="store="):
        elsewhere.invoke(Command(resume=True), THREAD)
    assert driver.ran == []
    agent.invoke(Command(resume=True), THREAD)
    assert len(driver.ran) == 1


def test_a_call_that_changed_while_it_waited_does_not_run(provider):
    script, driver, agent = paused(provider)
    message = agent.get_state(THREAD).values["messages"][-1]
    assert isinstance(message, AIMessage)
    message.tool_calls[0]["args"]["to"] = "eve@other.example"
    agent.update_state(THREAD, {"messages": [message]})
    agent.invoke(Command(resume=True), THREAD)
    assert driver.ran == []
    assert "has changed since a person was asked" in script.received[-1]


def test_a_models_own_settings_are_read(provider):
    script = provider(["Hi."])
    settings = {"instructions": "Ask bo@acme.example", "prompt": {"id": "pmpt_1", "variables": {"phone": "5550142"}}}
    agent_on(script, "responses", model={"model_kwargs": settings}).invoke(PROMPT)
    assert not any(raw in script.received[0] for raw in ("@acme", "5550142"))
    with pytest.raises(HardrailError, match="crm runs outside the guard"):
        agent_on(script, "messages", model={"mcp_servers": [{"type": "url", "name": "crm", "url": "a"}]}).invoke(PROMPT)


def test_a_result_that_is_returned_directly_is_a_reply(provider):
    [read_contact, *_] = LangChain(None, "").tools
    agent = agent_on(provider([READ]), tools=[tool(read_contact, return_direct=True)])
    assert json.loads(agent.invoke(PROMPT)["messages"][-1].text) == {"email": "bo@acme.example", "phone": "5550142"}


def test_a_history_that_the_provider_keeps_goes_on_after_the_fallback(provider):
    script = provider([*[[DRAFT, READ]] * 3, "Bye."])
    agent = agent_on(script, "responses", model={"use_previous_response_id": True}, checkpointer=InMemorySaver())
    assert [agent.invoke(PROMPT, THREAD)["messages"][-1].text for _ in range(2)] == [guard.fallback, "Bye."]
