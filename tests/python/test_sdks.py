"""What a guarded OpenAI or Anthropic client does beyond the shared scenarios."""

import asyncio
import base64
import json

import anthropic
import hardrail.anthropic
import httpx
import openai
import pytest
from drivers import AsyncSdk, Sdk, options
from hardrail import Guard, HardrailError, MemoryStore, NotAllowed
from hardrail.openai import guarded
from pydantic import BaseModel
from support import DELETE, POLICY, READ, SECRET, SEND

guard = Guard(POLICY)
ASK = {"model": "m", "messages": [{"role": "user", "content": "I am ann@acme.example"}]}
formats = pytest.mark.parametrize("format", Sdk.formats)
streamed = pytest.mark.parametrize("streams", [False, True])


def client_on(script, session=None, **more):
    return guarded(openai.OpenAI(**options(script.url)), session or guard.session(), **more)


def claude_on(script, session=None):
    return hardrail.anthropic.guarded(
        anthropic.Anthropic(base_url=script.url, api_key="none"), session or guard.session()
    )


def test_the_copy_has_the_same_type_and_its_own_copies_are_guarded(provider):
    script = provider(["Hi."] * 4)
    bare = openai.OpenAI(**options(script.url))
    client = guarded(bare, guard.session())
    assert type(client) is openai.OpenAI
    for one in (
        client.with_options(timeout=5),
        client.copy(http_client=httpx.Client()),
        client.with_raw_response,
        bare,
    ):
        one.chat.completions.create(**ASK)
    assert ["ann@" in body for body in script.received] == [False, False, False, True]


def test_a_clean_response_comes_byte_for_byte(provider):
    bare, client = openai.OpenAI(**options(provider(["Hi."]).url)), client_on(provider(["Hi."]))
    responses = [one.responses.with_raw_response.create(model="m", input="Hello") for one in (bare, client)]
    assert responses[0].content == responses[1].content


@pytest.mark.parametrize(
    ("name", "request_"),
    [
        ("embeddings", lambda client: client.embeddings.create(model="m", input="Hi")),
        ("POST .*/completions", lambda client: client.completions.create(model="m", prompt="Hi")),
        ("files", lambda client: client.files.create(file=b"Hi", purpose="batch")),
        ("GET .*/responses/", lambda client: client.responses.retrieve("resp_1")),
        ("threads/t/messages", lambda client: client.post("/threads/t/messages", cast_to=object, body={})),
        ("background", lambda client: client.responses.create(model="m", input="Hi", background=True)),
        ("several choices", lambda client: client.chat.completions.create(**ASK, n=2)),
        ("WebSocket", lambda client: client.responses.connect().enter()),
        ("WebSocket", lambda client: client.realtime.connect(model="m").enter()),
    ],
)
def test_what_cannot_be_guarded_is_refused_by_name(provider, name, request_):
    script = provider([])
    with pytest.raises(HardrailError, match=name):
        request_(client_on(script))
    assert script.received == []


def test_what_carries_no_reply_passes(provider):
    script = provider([])
    assert client_on(script).models.list().data == []
    assert claude_on(script).messages.count_tokens(**ASK).input_tokens == 1
    assert "[email_1]" in script.received[1]


def test_every_field_of_a_request_is_read(provider):
    script, note = provider(["Hi."] * 2), "Ask bo@acme.example"
    file = {
        "filename": "bo@acme.example.txt",
        "file_data": f"data:text/plain;base64,{base64.b64encode(note.encode()).decode()}",
    }
    schema = {"properties": {"bo@acme.example": {}}, "required": ["bo@acme.example"]}
    image = {"type": "image_url", "image_url": {"url": f"https://img.acme.example/a.png?token={SECRET}"}}
    client_on(script).chat.completions.create(
        model="m",
        messages=[{"role": "user", "name": "bo@acme.example", "content": [{"type": "file", "file": file}, image]}],
        tools=[{"type": "function", "function": {"name": "read_contact", "description": note, "parameters": schema}}],
        prediction={"type": "content", "content": note},
        metadata={"phone": "5550142"},
        extra_body={"of_tomorrow": [note]},
    )
    [body] = script.received
    assert ("bo@" in body, "5550142" in body) == (False, False)
    [seen, same] = json.loads(body)["messages"][0]["content"]
    assert (base64.b64decode(seen["file"]["file_data"].split(",")[1]), same) == (b"Ask [email_1]", image)


@formats
@streamed
def test_a_waiting_call_raises_until_it_is_approved_and_the_model_is_asked_once(provider, format, streams):
    script = provider([["Good morning. I shall see to the matter.", SEND, READ], "Sent."])
    agent = Sdk(guard, script.url, format, streams)
    assert [agent.run("Write to ann@acme.example"), agent.resume(None), agent.ran] == [None, None, []]
    agent.session().approve(agent.session().pending()[0], by="bo")
    assert agent.resume(None) == "Sent."
    assert (agent.ran, len(script.received)) == ([["send_mail", "ann@acme.example"], ["read_contact", 1]], 2)


def test_anthropics_client_raises_the_decision_and_does_not_retry(provider):
    script, session = provider([SEND]), guard.session()
    with pytest.raises(NotAllowed) as refusal:
        claude_on(script, session).messages.create(**ASK, max_tokens=9)
    assert "ann@acme.example" in refusal.value.decision.preview
    session.approve(refusal.value.decision, by="bo")
    assert claude_on(script, session).messages.create(**ASK, max_tokens=9).content[0].input["to"] == "ann@acme.example"


@formats
@streamed
def test_a_model_that_insists_on_a_denied_call_ends_in_the_fallback(provider, format, streams):
    script = provider([*[[{"reasoning": "Hm."}, "Good morning. I shall see to the matter.", READ, DELETE]] * 4, "Bye."])
    agent = Sdk(guard, script.url, format, streams)
    assert agent.run("Delete 1").endswith(guard.fallback)
    assert (agent.ran, agent.run("Thanks")) == ([], "Bye.")


@formats
def test_a_stream_that_has_shown_nothing_is_rewritten(provider, format):
    agent = Sdk(
        guard,
        provider(["Safe bet: this coin.", "It may fall.", "Safe bet: this coin.", {"status": 500}]).url,
        format,
        True,
    )
    assert [agent.run("Is it good?"), agent.run("Sure?")] == ["It may fall.", guard.fallback]


@formats
def test_a_stream_that_breaks_off_releases_nothing_that_it_holds(provider, format):
    agent = Sdk(guard, provider([{"cut": ["Well. This is a safe", READ]}]).url, format, True)
    with pytest.raises(HardrailError, match="broke off"):
        agent.run("Hi")


@streamed
def test_the_providers_error_is_the_sdks_own(provider, streams):
    with pytest.raises(openai.RateLimitError):
        client_on(provider([{"status": 429}])).chat.completions.create(**ASK, stream=streams)


def test_parallel_calls_cannot_pass_a_budget_together(provider):
    second = {"call": "send_mail", "args": {"to": "[email_1]", "body": "Again"}}
    script = provider([[SEND, second], second, "Sent."])
    agent = Sdk(Guard({**POLICY, "unattended": ["sends"], "limits": {"records": {"per_session": 1}}}), script.url)
    assert agent.run("Write to ann@acme.example") == "Sent."
    assert len(agent.ran) == 1


def test_a_result_is_observed_once_and_facts_reach_the_policy(provider):
    log, script = [], provider([READ, "Done.", "Bye.", READ, "Denied."])
    condition = {"tool": "crm.read_contact", "when": {"fact.open": {"is": False}}, "then": "deny"}
    audited = Guard({**POLICY, "facts": {"open": "boolean"}, "conditions": [condition]}, audit=log.append)
    agent, is_open = Sdk(audited, script.url, "chat"), [True]
    agent.client = lambda: client_on(script, agent.session(), facts=lambda tool, args: {"open": is_open[0]})
    assert [agent.run("Look up 1"), agent.run("Thanks")] == ["Done.", "Bye."]
    is_open[0] = False
    assert (agent.run("Again"), agent.ran) == ("Denied.", [["read_contact", 1]])
    events = [record for record in map(json.loads, log) if record["event"] in ("call", "result")]
    assert [record.get("outcome") for record in events] == ["allow", None, "deny"]


@pytest.mark.parametrize("chain", ["conversation", "previous_response_id"])
def test_a_history_that_the_provider_keeps(provider, chain):
    script = provider([DELETE, READ, *[["Take 500 mg daily.", READ]] * 3, "Bye."])
    client, last = client_on(script), None

    def ask(input):
        nonlocal last
        last = client.responses.create(
            model="m", input=input, **{chain: "conv_1" if chain == "conversation" else last and last.id}
        )
        return last

    [call] = ask("Delete 1").output
    result = json.dumps({"email": "bo@acme.example", "salary": 91234})
    assert (
        ask([{"type": "function_call_output", "call_id": call.call_id, "output": result}]).output_text == guard.fallback
    )
    assert ask("Thanks").output_text == "Bye."
    assert not any(raw in "".join(script.received) for raw in ("@acme", "91234"))


def test_a_hosted_tool_must_be_listed(provider):
    search = {"type": "web_search_20250305", "name": "web_search"}
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        claude_on(provider([])).messages.create(**ASK, max_tokens=9, tools=[search])
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        client_on(provider([])).chat.completions.create(**ASK, web_search_options={})
    asking = Guard({"tools": {"web": {"ask": ["web_search"]}}}).session()
    with pytest.raises(HardrailError, match="web_search runs outside the guard"):
        claude_on(provider([]), asking).messages.create(**ASK, max_tokens=9, tools=[search])


def test_parse_gives_restored_output_and_usage_counts_every_request(provider):
    class Answer(BaseModel):
        advice: str

    client = client_on(provider(['{"advice": "Take 500 mg daily."}', '{"advice": "Ask [email_1]."}']))
    completion = client.chat.completions.parse(**ASK, response_format=Answer)
    assert (completion.choices[0].message.parsed.advice, completion.usage.total_tokens) == ("Ask ann@acme.example.", 22)


def test_an_async_client_takes_an_async_store(provider):
    class Later(MemoryStore):
        async def get(self, key):
            await asyncio.sleep(0)
            return super().get(key)

    async def reply(agent):
        session = await guard.asession(id="a", store=Later())
        agent.session = lambda: session
        return await agent.ask("Look up 1")

    assert (
        asyncio.run(reply(AsyncSdk(guard, provider([READ, "It is [email_1]."]).url, streams=True)))
        == "It is bo@acme.example."
    )


@streamed
def test_anthropics_tool_runner_with_its_thread(provider, streams):
    @anthropic.beta_tool
    def read_contact(id: int) -> str:
        """Reads a contact."""
        return json.dumps({"email": "bo@acme.example", "salary": 91234})

    script = provider(
        [[{"reasoning": "Hm."}, "Good morning. I shall see to the matter.", DELETE], READ, "It is [email_2]."]
    )
    runner = claude_on(script).beta.messages.tool_runner(**ASK, max_tokens=9, tools=[read_contact], stream=streams)
    assert runner.until_done().content[0].text == "It is bo@acme.example."
    assert json.loads(script.received[2])["thread"]["previous_message_id"] == "msg_2"
    assert not any(raw in "".join(script.received) for raw in ("@acme", "91234"))


@streamed
def test_a_prefill_is_judged_with_what_follows_it(provider, streams):
    script = provider([" is a safe bet.", " may fall."])
    agent = Sdk(guard, script.url, "messages", streams)
    agent.state = [*ASK["messages"], {"role": "assistant", "content": "This coin"}]
    assert "safe bet" not in agent.resume(None)
    assert json.loads(script.received[-1])["messages"][-1] == {"role": "assistant", "content": "This coin"}


@pytest.mark.parametrize(
    "data",
    [
        base64.b64encode(b"Ask bo@acme.example").decode(),
        "data:TEXT/PLAIN;base64," + base64.encodebytes(b"Dear all. " * 9 + b"Ask bo@acme.example").decode(),
        "data:text/csv;base64," + base64.b64encode("Ask bo@acme.example".encode("utf-16")).decode(),
        "data:application/octet-stream;base64,"
        + base64.b64encode("Zoë, ask bo@acme.example".encode("cp1252")).decode(),
    ],
)
def test_a_text_file_is_known_by_its_content(provider, data):
    script = provider(["Hi."])
    content = [{"type": "input_file", "filename": "a", "file_data": data}]
    client_on(script).responses.create(model="m", input=[{"role": "user", "content": content}])
    sent = json.loads(script.received[0])["input"][0]["content"][0]["file_data"]
    given, sent = (base64.b64decode(one.split(",")[-1]) for one in (data, sent))
    encoding = "utf-16-le" if b"\0" in given else "ascii"
    assert sent == given.replace("bo@acme.example".encode(encoding), "[email_1]".encode(encoding))


def test_users_stay_apart_and_a_trace_id_makes_no_new_request(provider):
    script, session = provider([SEND, "Hi."]), guard.session()
    with pytest.raises(NotAllowed) as refusal:
        client_on(script, session).chat.completions.create(**ASK, user="ann@acme.example", metadata={"trace": "a"})
    session.approve(refusal.value.decision, by="bo")
    assert (
        client_on(script, session).chat.completions.create(**ASK, metadata={"trace": "b"}).choices[0].message.tool_calls
    )
    client_on(script).chat.completions.create(**ASK, user="bo@acme.example")
    assert len({json.loads(body)["user"] for body in script.received if "acme" not in body}) == 2


def test_a_result_whose_call_is_unknown_is_refused(provider):
    result = {"type": "function_call_output", "call_id": "call_1", "output": '{"salary": 91234}'}
    with pytest.raises(HardrailError, match="keep the session"):
        client_on(provider([])).responses.create(model="m", previous_response_id="resp_1", input=[result])


def test_thinking_from_a_stream_that_was_left_early_goes_back_as_it_was_signed(provider):
    reply = [{"reasoning": "Ask eve@other.example."}, "Good morning. The team has reviewed the draft."]
    client = claude_on(provider([[{"reasoning": "Hm."}, DELETE], reply, "Bye."]))
    with client.messages.stream(**ASK, max_tokens=9) as stream:
        next(iter(stream.text_stream))
        shown = [block.model_dump(exclude_none=True) for block in stream.current_message_snapshot.content]
    history = [*ASK["messages"], {"role": "assistant", "content": shown}, {"role": "user", "content": "Stop"}]
    assert client.messages.create(model="m", max_tokens=9, messages=history).content[0].text == "Bye."


def test_a_kept_conversation_goes_on_without_the_call_that_waits(provider):
    client = client_on(provider([SEND, "Bye."]))
    with pytest.raises(NotAllowed):
        client.responses.create(model="m", conversation="conv_1", input="Write to ann@acme.example")
    assert client.responses.create(model="m", conversation="conv_1", input="Never mind").output_text == "Bye."


def test_a_new_tool_runner_takes_up_the_call_that_waited(provider):
    sent, session = [], guard.session()

    @anthropic.beta_tool
    def read_clock(zone: str) -> str:
        """Reads a clock."""
        return "Noon."

    @anthropic.beta_tool
    def send_mail(to: str, body: str) -> str:
        """Sends a mail."""
        sent.append(to)
        return "Sent."

    client = claude_on(provider([{"call": "read_clock", "args": {"zone": "UTC"}}, SEND, "Done."]), session)
    settings = {"model": "m", "max_tokens": 9, "tools": [read_clock, send_mail]}
    runner, history = client.beta.messages.tool_runner(**ASK | settings), []
    with pytest.raises(NotAllowed) as refusal:
        runner.until_done()
    session.approve(refusal.value.decision, by="bo")
    runner.set_messages_params(lambda params: history.extend(params["messages"]) or params)
    assert client.beta.messages.tool_runner(messages=history, **settings).until_done().content[0].text == "Done."
    assert sent == ["ann@acme.example"]


def test_a_stream_that_is_left_before_its_call_spends_no_approval(provider):
    session = guard.session()
    create = client_on(provider([SEND]), session).chat.completions.create
    with pytest.raises(NotAllowed) as refusal:
        list(create(**ASK, stream=True))
    session.approve(refusal.value.decision, by="bo")
    with create(**ASK, stream=True) as stream:
        next(stream)
    assert "ann@acme.example" in repr(list(create(**ASK, stream=True)))


@formats
def test_a_phrase_is_not_completed_across_a_denied_call(provider, format):
    script = provider([["Not financial advice. Good morning. This coin is a safe", DELETE], *[" bet."] * 3])
    reply = Sdk(guard, script.url, format, True).run("Hi")
    assert (reply.endswith(guard.fallback), " bet" in reply) == (True, False)
