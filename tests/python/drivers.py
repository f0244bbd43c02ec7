"""Each SDK and framework on its real client, behind one interface.

`run` gives the last reply, or None if a call waits. `shown` gathers all that the program was given, and `pieces` the
text of streams. `state` is all that another process needs to go on. With no guard, a driver runs bare.
"""

import asyncio
import json
import pickle
from typing import Annotated

import agents
import anthropic
import hardrail.anthropic
import hardrail.openai
import openai
import pydantic_ai
from hardrail import MemoryStore, NotAllowed, langchain, openai_agents
from hardrail.pydantic_ai import Hardrail
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_core.messages import AIMessage
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import Field
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

SYSTEM = "Be brief."


def options(url):
    return {"base_url": url, "api_key": "none", "max_retries": 0}


def chat_model(url, format, **more):
    if format == "messages":
        return ChatAnthropic(model="claude-scripted", max_tokens=99, **options(url), **more)
    return ChatOpenAI(model="gpt-6", use_responses_api=format == "responses", **options(url), **more)


def agents_model(url, format="responses"):
    kind = agents.OpenAIResponsesModel if format == "responses" else agents.OpenAIChatCompletionsModel
    return kind("gpt-6", openai.AsyncOpenAI(**options(url)))


def pydantic_model(url, format="responses"):
    if format == "messages":
        client = anthropic.AsyncAnthropic(**options(url), timeout=9)
        return AnthropicModel("claude-scripted", provider=AnthropicProvider(anthropic_client=client))
    kind = OpenAIResponsesModel if format == "responses" else OpenAIChatModel
    return kind("gpt-6", provider=OpenAIProvider(openai_client=openai.AsyncOpenAI(**options(url))))


class Driver:
    formats = ("chat", "responses", "messages")

    def __init__(self, guard, url, format="responses", streams=False, *, store=None, state=None, output=None):
        self.guard, self.url, self.format, self.streams, self.output = guard, url, format, streams, output
        self.store, self.state = MemoryStore() if store is None else store, state
        self.ran, self.shown, self.pieces, self.id = [], [], [], "a"

        def read_contact(id: int) -> dict:
            """Reads a contact."""
            self.ran.append(["read_contact", id])
            return {"email": "bo@acme.example", "phone": "5550142", "salary": 91234}

        def delete_contact(id: int) -> str:
            """Deletes a contact."""
            self.ran.append(["delete_contact", id])
            return "Deleted."

        def read_clock(zone: str) -> dict:
            """Reads a clock."""
            self.ran.append(["read_clock", zone])
            return {"hour": 12, "zone": zone}

        def send_mail(to: Annotated[str, Field(pattern="@")], body: str) -> str:
            """Sends a mail."""
            self.ran.append(["send_mail", to])
            return f"Sent to {to}"

        self.tools = [read_contact, delete_contact, read_clock, send_mail]

    def session(self):
        return self.guard.session(id=self.id, store=self.store)

    def run(self, prompt):
        return asyncio.run(self.ask(prompt))

    def resume(self, approved):
        return asyncio.run(self.answer(approved))


class Sdk(Driver):
    is_async = False

    async def ask(self, prompt):
        self.state = [*(self.state or []), {"role": "user", "content": prompt}]
        return await self.answer(None)

    async def answer(self, _):
        try:
            return await self.loop(self.state)
        except NotAllowed:
            return None

    async def loop(self, history):
        async def ask_helper(input):
            return await self.loop([{"role": "user", "content": input}])

        tools = {tool.__name__: tool for tool in [*self.tools, ask_helper]}
        while True:
            text, calls, answered = await getattr(self, self.format)(self.client(), history, list(tools))
            if not calls:
                return text
            results = [tools[name](**args) for _, name, args in calls]
            results = [await one if asyncio.iscoroutine(one) else one for one in results]
            history += answered([(call[0], json.dumps(result)) for call, result in zip(calls, results, strict=True)])

    def client(self):
        sdk, name = (anthropic, "Anthropic") if self.format == "messages" else (openai, "OpenAI")
        client = getattr(sdk, f"Async{name}" if self.is_async else name)(**options(self.url))
        return getattr(hardrail, sdk.__name__).guarded(client, self.session()) if self.guard else client

    async def request(self, resource, final, **request):
        if not self.streams:
            response = await resource.create(**request) if self.is_async else resource.create(**request)
        elif self.is_async:
            async with resource.stream(**request) as stream:
                self.note([event async for event in stream])
                response = await getattr(stream, final)()
        else:
            with resource.stream(**request) as stream:
                self.note(list(stream))
                response = getattr(stream, final)()
        self.shown.append(response)
        return response

    def note(self, events):
        self.shown += events
        texts = [event.text for event in events if event.type == "text"]
        self.pieces += texts or [
            one.delta for one in events if one.type.endswith(("content.delta", "output_text.delta"))
        ]

    async def chat(self, client, history, names):
        tools = [{"type": "function", "function": {"name": name, "parameters": {}, "strict": True}} for name in names]
        request = {"model": "gpt-6", "messages": [{"role": "system", "content": SYSTEM}, *history], "tools": tools}
        message = (await self.request(client.chat.completions, "get_final_completion", **request)).choices[0].message
        history.append(message.model_dump(exclude_none=True))
        calls = [(one.id, one.function.name, json.loads(one.function.arguments)) for one in message.tool_calls or []]
        return (
            message.content,
            calls,
            lambda all: [{"role": "tool", "tool_call_id": id, "content": it} for id, it in all],
        )

    async def responses(self, client, history, names):
        tools = [{"type": "function", "name": name, "parameters": {}} for name in names]
        request = {"model": "gpt-6", "instructions": SYSTEM, "input": history, "tools": tools}
        response = await self.request(client.responses, "get_final_response", **request)
        history += [item.model_dump(exclude_none=True, warnings=False) for item in response.output]
        calls = [(one.call_id, one.name, json.loads(one.arguments)) for one in response.output if hasattr(one, "name")]
        answer = {"type": "function_call_output"}
        return response.output_text, calls, lambda all: [{**answer, "call_id": id, "output": it} for id, it in all]

    async def messages(self, client, history, names):
        tools = [{"name": name, "input_schema": {"type": "object"}} for name in names]
        request = {"model": "claude-scripted", "max_tokens": 99, "system": SYSTEM, "messages": history, "tools": tools}
        blocks = (await self.request(client.messages, "get_final_message", **request)).content
        history.append({"role": "assistant", "content": [block.model_dump(exclude_none=True) for block in blocks]})
        calls = [(block.id, block.name, block.input) for block in blocks if block.type == "tool_use"]

        def answered(all):
            return [
                {
                    "role": "user",
                    "content": [{"type": "tool_result", "tool_use_id": id, "content": it} for id, it in all],
                }
            ]

        return "".join(block.text for block in blocks if block.type == "text"), calls, answered


class AsyncSdk(Sdk):
    is_async = True


class LangChain(Driver):
    def agent(self, **more):
        middleware = [langchain.Hardrail(self.guard, store=self.store)] if self.guard else []
        return create_agent(chat_model(self.url, self.format), middleware=middleware, system_prompt=SYSTEM, **more)

    async def ask(self, prompt):
        return await self.invoke({"messages": [("user", prompt)]})

    async def answer(self, approved):
        return await self.invoke(Command(resume={"decisions": [{"type": "approve" if approved else "reject"}]}))

    async def invoke(self, request):
        async def ask_helper(input: str) -> str:
            """Asks the helper."""
            return (await self.agent(tools=self.tools).ainvoke({"messages": [("user", input)]}))["messages"][-1].text

        saver, config = InMemorySaver(), {"configurable": {"thread_id": self.id}}
        for name, stored in pickle.loads(self.state or pickle.dumps({})).items():
            getattr(saver, name).update(stored)
        agent = self.agent(tools=[*self.tools, ask_helper], checkpointer=saver, response_format=self.output)
        async for mode, event in agent.astream(request, config, stream_mode=["updates", *["messages"] * self.streams]):
            self.shown.append(event)
            self.pieces += [event[0].text] if mode == "messages" and isinstance(event[0], AIMessage) else []
        self.state = pickle.dumps({name: dict(getattr(saver, name)) for name in ("storage", "writes", "blobs")})
        state = await agent.aget_state(config)
        return (
            None if state.interrupts else state.values.get("structured_response") or state.values["messages"][-1].text
        )


class OpenAIAgents(Driver):
    formats = ("chat", "responses")

    def agent(self):
        shared = {"model": agents_model(self.url, self.format), "instructions": SYSTEM}
        tools = [agents.function_tool(tool) if callable(tool) else tool for tool in self.tools]
        helper = agents.Agent(name="helper", tools=tools, **shared).as_tool("ask_helper", "Asks the helper.")
        agent = agents.Agent(name="a", tools=[*tools, helper], output_type=self.output, **shared)
        return openai_agents.guarded(agent, self.session()) if self.guard else agent

    async def ask(self, prompt):
        return await self.invoke(self.agent(), [*(self.state or []), {"role": "user", "content": prompt}])

    async def answer(self, approved):
        agent = self.agent()
        state = await agents.RunState.from_string(agent, self.state)
        (state.approve if approved else state.reject)(state.get_interruptions()[0])
        return await self.invoke(agent, state)

    async def invoke(self, agent, request):
        config = agents.RunConfig(group_id="a")
        if self.streams:
            result = agents.Runner.run_streamed(agent, request, run_config=config)
            raw = [event.data async for event in result.stream_events() if event.type == "raw_response_event"]
            self.shown += raw
            self.pieces += [event.delta for event in raw if event.type == "response.output_text.delta"]
        else:
            result = await agents.Runner.run(agent, request, run_config=config)
        self.shown += [result.raw_responses, result.to_input_list()]
        self.state = result.to_state().to_string() if result.interruptions else result.to_input_list()
        if self.output or result.interruptions:
            return result.final_output
        return "".join(filter(None, map(agents.ItemHelpers.extract_last_text, result.raw_responses[-1].output)))


class PydanticAI(Driver):
    def agent(self, **more):
        capabilities = [Hardrail(self.guard, store=self.store)] if self.guard else []
        return pydantic_ai.Agent(
            pydantic_model(self.url, self.format), capabilities=capabilities, instructions=SYSTEM, **more
        )

    async def ask(self, prompt):
        return await self.invoke(user_prompt=prompt)

    async def answer(self, approved):
        calls = pydantic_ai.ModelMessagesTypeAdapter.validate_json(self.state)[-1].tool_calls
        results = pydantic_ai.DeferredToolResults(approvals={call.tool_call_id: approved for call in calls})
        return await self.invoke(deferred_tool_results=results)

    async def invoke(self, **request):
        async def ask_helper(input: str) -> str:
            """Asks the helper."""
            return (await self.agent(tools=self.tools).run(input, conversation_id=self.id)).output

        async def note(_, events):
            async for event in events:
                self.shown.append(event)
                part = getattr(event, "part", None) if event.event_kind == "part_start" else None
                self.pieces += [part.content] if isinstance(part, pydantic_ai.TextPart) else []
                is_text = isinstance(getattr(event, "delta", None), pydantic_ai.TextPartDelta)
                self.pieces += [event.delta.content_delta] if is_text else []

        outputs = [self.output or str, pydantic_ai.DeferredToolRequests]
        history = self.state and pydantic_ai.ModelMessagesTypeAdapter.validate_json(self.state)
        result = await self.agent(tools=[*self.tools, ask_helper], output_type=outputs).run(
            message_history=history,
            conversation_id=self.id,
            event_stream_handler=note if self.streams else None,
            **request,
        )
        self.state = result.all_messages_json()
        self.shown.append(result.all_messages())
        if isinstance(result.output, pydantic_ai.DeferredToolRequests):
            return None
        texts = [part.content for part in result.response.parts if isinstance(part, pydantic_ai.TextPart)]
        return result.output if self.output else "".join(texts)


FRAMEWORKS = [LangChain, OpenAIAgents, PydanticAI]
DRIVERS = [Sdk, AsyncSdk, *FRAMEWORKS]
