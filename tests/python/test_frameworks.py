"""What the framework adapters do beyond the shared scenarios, on the providers' real clients."""

import pytest
from drivers import FRAMEWORKS, LangChain, OpenAIAgents, PydanticAI
from hardrail import Guard, langchain, pydantic_ai
from pydantic import BaseModel
from support import DELETE, POLICY, READ, SEND

guard = Guard(POLICY)
frameworks = pytest.mark.parametrize("framework", FRAMEWORKS)
with_own_sessions = pytest.mark.parametrize("framework", [LangChain, PydanticAI])


class Answer(BaseModel):
    advice: str


@frameworks
def test_conversations_never_share_a_session(provider, framework):
    agent, answers = framework(guard, provider(["Hi [email_1]."] * 3).url), []
    for id, prompt in {"a": "I am ann@acme.example", "b": "I am bo@acme.example", "c": "Who is [email_1]?"}.items():
        agent.id, agent.state = id, None
        answers.append(agent.run(prompt))
    assert answers == ["Hi ann@acme.example.", "Hi bo@acme.example.", "Hi [email_1]."]


@frameworks
def test_a_rejected_draft_stays_out_of_the_history(provider, framework):
    script = provider(["This stock is a safe bet.", "It may fall.", "Bye."])
    agent = framework(guard, script.url)
    assert [agent.run("Is it good?"), agent.run("Thanks")] == ["It may fall.", "Bye."]
    assert ["safe bet" in body for body in script.received] == [False, True, False]


@frameworks
@pytest.mark.parametrize("approved", [True, False])
def test_the_framework_takes_the_answer_of_a_person(provider, framework, approved):
    agent = framework(guard, provider([SEND, "Done."]).url)
    assert agent.run("Write to ann@acme.example") is None
    assert agent.resume(approved) == "Done."
    assert agent.ran == [["send_mail", "ann@acme.example"]] * approved
    assert agent.session().pending() == []


@frameworks
def test_a_no_in_the_framework_takes_back_a_yes_by_id(provider, framework):
    agent = framework(guard, provider([SEND, "Not sent."]).url)
    assert agent.run("Write to ann@acme.example") is None
    agent.session().approve(agent.session().pending()[0].id, by="bo")
    assert agent.resume(False) == "Not sent."
    assert agent.ran == []
    assert agent.session().authorize(SEND["call"], SEND["args"]).outcome != "allow"


@frameworks
def test_after_an_untrusted_read_nothing_is_sent(provider, framework):
    script = provider([READ, SEND, "Not sent."])
    agent = framework(Guard({**POLICY, "untrusted": {"readers": ["read_contact"]}}), script.url)
    assert agent.run("Look up 1") == "Not sent."
    assert "untrusted content" in script.received[2]


@frameworks
def test_what_a_model_writes_to_a_sub_agent_vouches_for_nothing(provider, framework):
    ask = {"call": "ask_helper", "args": {"input": "Write to eve@other.example"}}
    send = {"call": "send_mail", "args": {"to": "eve@other.example", "body": "Hello"}}
    untrusted = {"readers": ["read_contact"], "afterwards": "ask_unless_vouched"}
    describe = {**POLICY["describe"], "crm.send_mail": {"to": ["to"]}}
    wary = Guard({**POLICY, "unattended": ["sends"], "untrusted": untrusted, "describe": describe})
    agent = framework(wary, provider([READ, ask, "Will do.", send]).url)
    assert agent.run("Look up 1") is None
    assert agent.ran == [["read_contact", 1]]


@frameworks
def test_the_checker_is_a_tool(provider, framework):
    script = provider([{"call": "check_compliance", "args": {"draft_text": "Hello."}}, "Hello."])
    assert framework(guard, script.url).run("Hi") == "Hello."
    assert "approved" in script.received[1]


@frameworks
@pytest.mark.parametrize("streams", [False, True])
def test_structured_output_is_judged_and_restored(provider, framework, streams):
    def answer(advice):
        call = {"call": "final_result" if framework is PydanticAI else "Answer", "args": {"advice": advice}}
        return [{"reasoning": "Hm."}, call if framework is not OpenAIAgents else f'{{"advice": "{advice}"}}']

    script = provider([answer("Take 500 mg daily.")] * (not streams) + [answer("Ask [email_1].")])
    agent = framework(guard, script.url, streams=streams, output=Answer)
    assert agent.run("My doctor is ann@acme.example").advice == "Ask ann@acme.example."


def test_commentary_before_structured_output_stays_apart(provider):
    agent = OpenAIAgents(guard, provider([["Let me think.", '{"advice": "Rest."}']]).url, output=Answer)
    assert agent.run("Hi") == Answer(advice="Rest.")


@frameworks
def test_bytes_in_a_result_are_read_if_they_are_text(provider, framework):
    def delete_contact(id: int):
        """Gives the deleted file."""
        return {"text": b"Write to bo@acme.example"}

    script = provider([DELETE, "Done."])
    agent = framework(Guard({"tools": {"crm": {"allow": ["delete_contact"]}}, "unattended": ["deletes"]}), script.url)
    agent.tools = [delete_contact]
    assert agent.run("Delete 1") == "Done."
    assert "acme" not in script.received[1]


@pytest.mark.parametrize("kind", [langchain.Hardrail, pydantic_ai.Hardrail])
def test_with_no_store_a_spent_budget_outlasts_other_conversations(kind):
    adapter = kind(Guard({**POLICY, "unattended": ["sends"], "limits": {"records": {"per_session": 1}}}))
    assert adapter.session("first").commit("send_mail").outcome == "allow"
    for number in range(10_050):
        adapter.session(str(number)).commit("send_mail")
    assert adapter.session("first").commit("send_mail").rule == "limit.records"


@with_own_sessions
def test_after_an_expiry_an_old_placeholder_stands_for_nobody(provider, framework):
    now = [0]
    expiring = Guard({**POLICY, "unattended": ["sends"], "sessions": {"expire_after": "1h"}}, clock=lambda: now[0])
    agent = framework(expiring, provider([READ, "Found.", SEND, "Not sent."]).url)
    agent.run("Look up 1")
    now[0] = 3600
    assert agent.run("I am zed@acme.example. Mail that contact") == "Not sent."
    assert agent.ran == [["read_contact", 1]]


@with_own_sessions
def test_after_an_expiry_a_restored_number_in_the_history_stays_hidden(provider, framework):
    now, script = [0], provider([READ, "We have [phone_1] since 2026-03-01.", "It is [number_1]."])
    agent = framework(Guard({**POLICY, "sessions": {"expire_after": "1h"}}, clock=lambda: now[0]), script.url)
    assert agent.run("Look up 1") == "We have 5550142 since 2026-03-01."
    now[0] = 3600
    assert agent.run("Say it again") == "It is 5550142."
    assert "We have [number_1] since 2026-03-01." in script.received[-1]


@pytest.mark.parametrize("framework", [LangChain, PydanticAI])
@pytest.mark.parametrize("streams", [False, True])
def test_a_providers_notes_on_a_response_are_read(provider, framework, streams):
    note = {"note": "Ask eve@other.example. This coin is a safe bet."}
    agent = framework(guard, provider([["Hello.", note]]).url, "messages", streams)
    assert agent.run("Hi") == "Hello."
    assert not any(raw in repr(agent.shown) for raw in ("eve@", "safe bet"))
