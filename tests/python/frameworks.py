"""Drives each framework, with its own fake model, behind one interface for the scenarios.

A script is a list of responses. Each is a text, or (text, tool name, arguments).
"""

import asyncio
import itertools
import json
import uuid
from typing import Annotated

from agents import Agent as OpenAIAgent
from agents import Runner, RunState, WebSearchTool, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call
from hardrail import langchain, openai_agents, pydantic_ai
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGenerationChunk
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel, Field
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.native_tools import WebSearchTool as NativeSearch


class Answer(BaseModel):
    advice: str


def pieces(text):
    return [text[start : start + 3] for start in range(0, len(text), 3)]


class Driver:
    def __init__(self, guard, script, *, structured=False, hosted=False, store=None):
        self.guard, self.structured, self.hosted, self.store = guard, structured, hosted, store
        self.script = [(step, None, None) if isinstance(step, str) else step for step in script]
        self.model_saw, self.sent, self.ids = [], [], (f"call_{number}" for number in itertools.count())

        def read_contact(id: int) -> dict:
            """Reads a contact."""
            return {"email": "bo@acme.example", "phone": "5550142", "salary": 91234}

        def send_mail(to: Annotated[str, Field(pattern="@")], body: str) -> str:
            """Sends a mail."""
            self.sent.append((to, body))
            return f"Sent to {to}"

        self.tools = [read_contact, send_mail]
        self.build()

    def respond(self, request):
        self.model_saw.append(repr(request))
        return self.script.pop(0)


class LangChain(Driver):
    streams = ("messages", "async messages", "events v2", "events v3", "updates")

    def build(self):
        driver = self

        class Fake(GenericFakeChatModel):
            def bind_tools(self, tools, **_):
                return self

            def _generate(self, messages, *args, **options):
                text, name, arguments = driver.respond(messages)
                calls = [{"name": name, "args": arguments, "id": next(driver.ids)}] if name else []
                self.messages = iter([AIMessage(text, tool_calls=calls)])
                return super()._generate(messages, *args, **options)

            def _stream(self, messages, *args, **options):
                message = self._generate(messages).generations[0].message
                yield from (ChatGenerationChunk(message=AIMessageChunk(piece)) for piece in pieces(message.content))
                yield ChatGenerationChunk(message=AIMessageChunk("", tool_calls=message.tool_calls))

        self.adapter = langchain.Hardrail(self.guard, store=self.store)
        self.agent = create_agent(
            Fake(messages=iter([])),
            [*self.tools, *([{"type": "web_search"}] if self.hosted else [])],
            middleware=[self.adapter],
            checkpointer=InMemorySaver(),
            response_format=Answer if self.structured else None,
        )

    def session(self):
        return self.adapter.session("a")

    def answer(self, advice):
        return "", "Answer", {"advice": advice}

    def run(self, prompt, conversation="a"):
        self.config = {"configurable": {"thread_id": conversation}}
        return self._result(self.agent.invoke({"messages": [("user", prompt)]}, self.config))

    def _result(self, state):
        if "__interrupt__" in state:
            self.paused = self.agent.get_state(self.config).config
            return None
        return state.get("structured_response") or state["messages"][-1].text

    def resume(self, approved):
        return self._result(asyncio.run(self.agent.ainvoke(Command(resume={"approved": approved}), self.paused)))

    async def stream(self, api, prompt):
        request = {"messages": [("user", prompt)]}, {"configurable": {"thread_id": uuid.uuid4().hex}}
        if api == "updates":
            events = list(self.agent.stream(*request, stream_mode="updates"))
            return [events[-1]["model"]["messages"][-1].text], events
        if api == "events v2":
            events = [event async for event in self.agent.astream_events(*request, version="v2")]
            return [event["data"]["chunk"].text for event in events if event["event"] == "on_chat_model_stream"], events
        if api == "events v3":
            events = [event async for event in await self.agent.astream_events(*request, version="v3")]
            deltas = [event["params"]["data"][0].get("delta", {}) for event in events if event["method"] == "messages"]
            return [delta.get("text", "") for delta in deltas], events
        if api == "messages":
            events = list(self.agent.stream(*request, stream_mode="messages"))
        else:
            events = [event async for event in self.agent.astream(*request, stream_mode="messages")]
        return [chunk.text for chunk, _ in events if isinstance(chunk, AIMessage)], events


class OpenAIAgents(Driver):
    streams = ("run_streamed",)

    def build(self):
        def respond(call):
            text, name, arguments = self.respond([call.system_instructions, call.input])
            calls = [function_call(name, json.dumps(arguments), call_id=next(self.ids))] if name else []
            return {"output": [*([assistant_message(text)] if text else []), *calls]}

        class Chunked(ScriptedModel):
            async def stream_response(self, *args, **options):
                async for event in super().stream_response(*args, **options):
                    is_text = event.type == "response.output_text.delta"
                    for one in (
                        [event.model_copy(update={"delta": piece}) for piece in pieces(event.delta)]
                        if is_text
                        else [event]
                    ):
                        yield one

        self.agent = OpenAIAgent(
            name="a",
            model=Chunked([{"responder": respond}] * 20),
            tools=[*map(function_tool, self.tools), *([WebSearchTool()] if self.hosted else [])],
            output_type=Answer if self.structured else None,
        )
        self.sessions, self.histories = {}, {}

    def answer(self, advice):
        return json.dumps({"advice": advice})

    def session(self):
        return self.sessions["a"]

    def _guarded(self):
        return openai_agents.guarded(self.agent, self.sessions.setdefault(self.conversation, self.guard.session()))

    def run(self, prompt, conversation="a"):
        self.conversation = conversation
        history = [*self.histories.get(conversation, []), {"role": "user", "content": prompt}]
        return self._result(asyncio.run(Runner.run(self._guarded(), history)))

    def _result(self, result):
        if result.interruptions:
            self.paused = result.to_state().to_string()
        self.histories[self.conversation] = result.to_input_list()
        return result.final_output

    def resume(self, approved):
        agent = self._guarded()
        state = asyncio.run(RunState.from_string(agent, self.paused))
        (state.approve if approved else state.reject)(state.get_interruptions()[0])
        return self._result(asyncio.run(Runner.run(agent, state)))

    async def stream(self, api, prompt):
        result = Runner.run_streamed(openai_agents.guarded(self.agent, self.guard.session()), prompt)
        events = [event async for event in result.stream_events()]
        raw = [event.data for event in events if event.type == "raw_response_event"]
        items = [event.item.raw_item for event in events if event.type == "run_item_stream_event"]
        return [event.delta for event in raw if event.type == "response.output_text.delta"], [
            raw,
            items,
            result.final_output,
        ]


class PydanticAI(Driver):
    streams = ("stream_text", "stream_output", "run_stream_events")

    def build(self):
        def respond(messages, _):
            text, name, arguments = self.respond(messages)
            calls = [ToolCallPart(name, arguments, next(self.ids))] if name else []
            return ModelResponse([*([TextPart(text)] if text else []), *calls])

        async def stream(messages, _):
            text, name, arguments = self.respond(messages)
            for piece in pieces(text):
                yield piece
            if name:
                yield {0: DeltaToolCall(name, json.dumps(arguments), tool_call_id=next(self.ids))}

        self.adapter = pydantic_ai.Hardrail(self.guard, store=self.store)
        self.agent = Agent(
            FunctionModel(respond, stream_function=stream),
            tools=self.tools,
            capabilities=[self.adapter, *([NativeTool(NativeSearch())] if self.hosted else [])],
            output_type=[Answer if self.structured else str, DeferredToolRequests],
        )
        self.histories = {}

    def session(self):
        return self.adapter.session(self.paused.conversation_id)

    def answer(self, advice):
        return "", "final_result", {"advice": advice}

    def run(self, prompt, conversation="a"):
        result = self.agent.run_sync(prompt, message_history=self.histories.get(conversation))
        self.histories[conversation], self.paused = result.all_messages(), result
        return None if isinstance(result.output, DeferredToolRequests) else result.output

    def resume(self, approved):
        answers = DeferredToolResults(approvals={call.tool_call_id: approved for call in self.paused.output.approvals})
        return self.agent.run_sync(message_history=self.paused.all_messages(), deferred_tool_results=answers).output

    async def stream(self, api, prompt):
        if api == "run_stream_events":
            async with self.agent.run_stream_events(prompt) as stream:
                events = [event async for event in stream]
            starts = [
                event.part.content
                for event in events
                if event.event_kind == "part_start" and event.part.part_kind == "text"
            ]
            return [
                *starts,
                *(event.delta.content_delta for event in events if event.event_kind == "part_delta"),
            ], events
        async with self.agent.run_stream(prompt) as result:
            if api == "stream_text":
                return [
                    piece async for piece in result.stream_text(delta=True, debounce_by=None)
                ], result.all_messages()
            states = [state async for state in result.stream_output(debounce_by=None)]
            return [state[len(before) :] for before, state in zip(["", *states], states, strict=False)], states
