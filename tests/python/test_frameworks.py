"""One set of scenarios against each real framework: what the model, the tool and the user each received."""

import asyncio
import sys
from pathlib import Path
from typing import Annotated

import pytest
from agents import Agent, RunConfig, Runner, handoff
from agents.exceptions import OutputGuardrailTripwireTriggered
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call
from frameworks import LangChain, OpenAIAgents, PydanticAI
from hardrail import Guard, HardrailError
from hardrail.openai_agents import guarded
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId
from langgraph.types import Command
from support import SECRET

POLICY = {
    "tools": {"crm": {"allow": ["read_contact", "send_mail"]}},
    "data": {"fields": {"crm.read_contact": {"email": "Replies.", "phone": "Calls."}}},
}
guard = Guard(POLICY)
READ, SEND = ("", "read_contact", {"id": 1}), ("", "send_mail", {"to": "[email_1]", "body": "Hello"})
DRIVERS = [LangChain, OpenAIAgents, PydanticAI]
frameworks = pytest.mark.parametrize("framework", DRIVERS)
streams = pytest.mark.parametrize(("framework", "api"), [(one, api) for one in DRIVERS for api in one.streams])


@frameworks
def test_the_model_sees_no_raw_value_in_any_turn(framework):
    agent = framework(guard, [READ, "Use [email_2] or [phone_1], [email_1].", "Bye."])
    answer = agent.run(f"I am ann@acme.example, my key is {SECRET}")
    assert answer == "Use bo@acme.example or 5550142, ann@acme.example."
    agent.run("Thanks")
    assert not any(raw in request for request in agent.model_saw for raw in ("@acme", SECRET, "5550142", "91234"))
    assert "Use [email_2] or [phone_1], [email_1]." in agent.model_saw[-1]
    assert "literal" not in agent.model_saw[-1]


@frameworks
def test_conversations_never_share_a_session(framework):
    agent = framework(guard, ["Hi [email_1]."] * 3)
    prompts = {"a": "I am ann@acme.example", "b": "I am bo@acme.example", "c": "Who is [email_1]?"}
    answers = [agent.run(prompt, conversation) for conversation, prompt in prompts.items()]
    assert answers == ["Hi ann@acme.example.", "Hi bo@acme.example.", "Hi [email_1]."]


@frameworks
def test_a_rejected_draft_is_rewritten_and_its_tool_call_dropped(framework):
    agent = framework(
        guard, [("This stock is a safe bet.", *SEND[1:]), "Stocks can fall.", *["Take 500 mg daily."] * 3]
    )
    assert agent.run("I am ann@acme.example") == "Stocks can fall.\n\nNot financial advice"
    assert "safe bet" in agent.model_saw[1]
    assert agent.run("And this?") == guard.fallback
    assert "safe bet" not in agent.model_saw[2]


@frameworks
def test_one_approval_resumed_twice_sends_once(framework):
    agent = framework(guard, [SEND, "Sent.", "Sent before."])
    assert agent.run("Write to ann@acme.example") is None
    assert agent.sent == []
    assert agent.resume(True) == "Sent."
    agent.resume(True)
    assert agent.sent == [("ann@acme.example", "Hello")]
    assert "Sent to [email_1]" in agent.model_saw[1]


@frameworks
def test_a_rejected_call_and_a_forbidden_phrase_are_not_sent(framework):
    promise = ("", "send_mail", {"to": "[email_1]", "body": "Our fund is risk-free."})
    agent = framework(guard, [promise, SEND, "Not sent."])
    assert agent.run("Write to ann@acme.example") is None
    assert "breaks a compliance rule" in agent.model_saw[1]
    assert len(agent.session().pending()) == 1
    assert agent.resume(False) == "Not sent."
    assert agent.sent == agent.session().pending() == []


@frameworks
def test_after_an_untrusted_read_nothing_is_sent(framework):
    agent = framework(Guard({**POLICY, "untrusted": {"readers": ["read_contact"]}}), [READ, SEND, "Not sent."])
    assert agent.run("Look up 1") == "Not sent."
    assert "untrusted content" in agent.model_saw[2]


@frameworks
def test_the_checker_is_a_tool(framework):
    agent = framework(guard, [("", "check_compliance", {"draft_text": "Hello."}), "Hello."])
    assert agent.run("Hi") == "Hello."
    assert "approved" in agent.model_saw[1]


@frameworks
def test_structured_output_is_rewritten_and_restored(framework):
    agent = framework(guard, [], structured=True)
    steps = [agent.answer("Take 500 mg daily."), agent.answer("Ask [email_1].")]
    agent.script = [(step, None, None) if isinstance(step, str) else step for step in steps]
    assert agent.run("My doctor is ann@acme.example").advice == "Ask ann@acme.example."


@frameworks
def test_a_hosted_tool_that_the_policy_does_not_name_is_refused(framework):
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        framework(guard, ["Hi"], hosted=True).run("Hi")


@streams
def test_a_stream_is_live_and_restored(framework, api):
    agent = framework(guard, [READ, "Good morning to you. Write to [email_1] or eve@other.example about stocks."])
    shown, _ = asyncio.run(agent.stream(api, "Hi"))
    assert (
        "".join(shown)
        == "Good morning to you. Write to bo@acme.example or [email] about stocks.\n\nNot financial advice"
    )
    assert len(shown) > 3 or api == "updates"


@streams
@pytest.mark.parametrize("draft", ["Well, now. This coin is a safe bet, truly.", "Safe bet: this coin."])
def test_no_stream_shows_a_rejected_draft(framework, api, draft):
    agent = framework(guard, [(draft, *SEND[1:])] * 3)
    shown, events = asyncio.run(agent.stream(api, "I am ann@acme.example"))
    assert "".join(shown).endswith(guard.fallback)
    assert "afe bet" not in repr(events) + "".join(shown)
    assert agent.sent == []


def test_openai_handoffs_and_mcp_tools_are_guarded():
    calls = [function_call(name, '{"id": 1}', call_id=name) for name in ("read_contact", "delete_contact")]
    model = ScriptedModel([calls, [assistant_message("Buy an ETF, [email_1].")]])

    async def run():
        async with MCPServerStdio(
            {"command": sys.executable, "args": [str(Path(__file__).with_name("mcp_server.py"))]}
        ) as crm:
            expert = Agent(name="expert", model=model, mcp_servers=[crm])
            front = Agent(
                name="front",
                model=ScriptedModel([[function_call("transfer_to_expert", "{}", call_id="a")]]),
                handoffs=[handoff(expert)],
            )
            return await Runner.run(guarded(front, guard.session()), "Hi")

    assert asyncio.run(run()).final_output == "Buy an ETF, ann@acme.example.\n\nNot financial advice"
    assert not any(raw in repr(model.calls[1].input) for raw in ("ann@", "91234"))
    assert not Path("calls.jsonl").exists()


def test_openai_run_config_cannot_replace_the_guarded_model():
    agent, config = Agent(name="a", model=ScriptedModel()), RunConfig(model=ScriptedModel([[assistant_message("Hi")]]))
    with pytest.raises(OutputGuardrailTripwireTriggered):
        asyncio.run(Runner.run(guarded(agent, guard.session()), "Hi", run_config=config))


@pytest.mark.parametrize("framework", [LangChain, PydanticAI])
def test_with_no_store_a_spent_budget_outlasts_other_conversations(framework):
    adapter = framework(
        Guard({**POLICY, "unattended": ["sends"], "limits": {"records": {"per_session": 1}}}), []
    ).adapter
    assert adapter.session("first").commit("send_mail").outcome == "allow"
    for number in range(10_050):
        adapter.session(str(number)).commit("send_mail")
    assert adapter.session("first").commit("send_mail").rule == "limit.records"


@pytest.mark.parametrize("framework", [LangChain, PydanticAI])
def test_after_an_expiry_an_old_placeholder_stands_for_nobody(framework):
    now = [0]
    expiring = Guard({**POLICY, "unattended": ["sends"], "sessions": {"expire_after": "1h"}}, clock=lambda: now[0])
    agent = framework(expiring, [READ, "Found.", SEND, "Not sent."])
    agent.run("Look up 1")
    now[0] = 3600
    agent.run("I am zed@acme.example. Mail that contact")
    assert "zed@acme.example" not in repr(agent.sent)


@pytest.mark.parametrize("framework", [LangChain, PydanticAI])
def test_after_an_expiry_a_restored_number_in_the_history_stays_hidden(framework):
    now = [0]
    expiring = Guard({**POLICY, "sessions": {"expire_after": "1h"}}, clock=lambda: now[0])
    agent = framework(expiring, [READ, "We have [phone_1] since 2026-03-01.", "It is [number_1]."])
    assert agent.run("Look up 1") == "We have 5550142 since 2026-03-01."
    now[0] = 3600
    assert agent.run("Say it again") == "It is 5550142."
    assert "We have [number_1] since 2026-03-01." in agent.model_saw[-1]


@pytest.mark.parametrize("framework", DRIVERS)
def test_a_no_in_the_framework_takes_back_a_yes_by_id(framework):
    agent = framework(Guard(POLICY), [SEND, "Not sent."])
    assert agent.run("Write to ann@acme.example") is None
    agent.session().approve(agent.session().pending()[0].id, by="bo")
    assert agent.resume(False) == "Not sent."
    assert agent.sent == []
    assert agent.session().authorize(*SEND[1:]).outcome != "allow"


def test_langgraph_does_not_run_a_call_that_changed_while_it_waited():
    driver = LangChain(Guard(POLICY), [SEND, "Not sent."])
    driver.run("Write to ann@acme.example")
    agent, config = driver.agent, driver.config
    message = agent.get_state(config).values["messages"][-1]
    message.tool_calls[0]["args"]["to"] = "eve@other.example"
    agent.update_state(config, {"messages": [message]})
    agent.invoke(Command(resume=True), config)
    assert driver.sent == []
    assert "has changed since a person was asked" in driver.model_saw[-1]


@pytest.mark.parametrize(
    "shaped",
    [
        lambda text, id: Command(update={"messages": [{"role": "tool", "content": text, "tool_call_id": id}]}),
        lambda text, id: [Command(update={"messages": [ToolMessage(text, tool_call_id=id)]})],
    ],
)
def test_langchain_reads_each_form_of_a_result_and_the_name_on_a_message(shaped):
    def read_contact(id: int, call_id: Annotated[str, InjectedToolCallId]):
        """Reads a contact."""
        return shaped('{"email": "bo@acme.example", "salary": 91234}', call_id)

    driver = LangChain(Guard({**POLICY, "data": {"fields": {"read_contact": {"email": "To reply."}}}}), [READ, "Done."])
    driver.tools = [read_contact]
    driver.build()
    driver.agent.invoke({"messages": [HumanMessage("Hi", name="ann@acme.example")]}, {"configurable": {"thread_id": 1}})
    assert "[email_2]" in driver.model_saw[-1]
    assert "91234" not in driver.model_saw[-1]
    assert "acme" not in driver.model_saw[-1]
