"""The chat model that the LangChain middleware puts in front of the real one."""

from __future__ import annotations

import functools
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage
from langchain_core.messages.ai import add_usage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable, RunnablePassthrough

from ._adapter import Conversation, Turn
from ._link import now
from ._types import Delivery


class GuardedModel(BaseChatModel):
    """The only model that callbacks and streams hear from."""

    inner: Any
    conversation: Conversation
    own_tools: set[str]
    is_structured: bool
    model_name: str
    turns: list[Turn] = []

    @property
    def _llm_type(self) -> str:
        return "hardrail"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> GuardedModel:
        return self.model_copy(update={"inner": self.inner.bind_tools(tools, **options)})

    def _unheard(self, stop: Any, options: dict[str, Any]) -> Runnable[Any, Any]:
        """A model with bound tools adds the callbacks of the run around it. In a sequence, that is the sequence's."""
        return RunnablePassthrough[Any]().pipe(self.inner.bind(stop=stop, **options))

    async def _begin(self) -> Turn:
        self.turns.append(await self.conversation.turn(is_json=self.is_structured))
        return self.turns[-1]

    def _outputs(self, response: AIMessage) -> list[Any]:
        return [call for call in response.tool_calls if self.is_structured and call["name"] not in self.own_tools]

    def _draft(self, response: AIMessage) -> tuple[str, list[Any]]:
        return str(response.text), [call["args"] for call in self._outputs(response)]

    def _generate(self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any) -> Any:
        turn, responses, delivery = now(self._begin()), [], None
        while delivery is None:
            responses.append(self._unheard(stop, options).invoke(_with_feedback(messages, turn), _SILENT))
            delivery = now(turn.submit(*self._draft(responses[-1])))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(**self._final(turn, responses, delivery)))])

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Any:
        turn, responses, delivery = await self._begin(), [], None
        while delivery is None:
            responses.append(await self._unheard(stop, options).ainvoke(_with_feedback(messages, turn), _SILENT))
            delivery = await turn.submit(*self._draft(responses[-1]))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(**self._final(turn, responses, delivery)))])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        streamed = _Streamed(now(self._begin()))
        for chunk in self._unheard(stop, options).stream(messages, _SILENT):
            yield from streamed.push(chunk)
        yield now(self._finish(streamed))

    async def _astream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        streamed = _Streamed(await self._begin())
        async for chunk in self._unheard(stop, options).astream(messages, _SILENT):
            for released in streamed.push(chunk):
                yield released
        yield await self._finish(streamed)

    async def _finish(self, streamed: _Streamed) -> ChatGenerationChunk:
        response = streamed.response()
        delivery = await streamed.turn.finish(*self._draft(response))
        fields = self._final(streamed.turn, [response], delivery)
        return ChatGenerationChunk(
            message=AIMessageChunk(**{**fields, "content": delivery.text} if streamed.has_shown else fields)
        )

    def _final(self, turn: Turn, responses: list[AIMessage], delivery: Delivery) -> dict[str, Any]:
        response = responses[-1]
        for call, args in zip(self._outputs(response), delivery.outputs, strict=False):
            call["args"] = args
        extras = {key: value for key, value in response.additional_kwargs.items() if key != "tool_calls"}
        return {
            "content": _content(_blocks(turn, response), delivery.text),
            "tool_calls": response.tool_calls if delivery.approved else [],
            "invalid_tool_calls": response.invalid_tool_calls if delivery.approved else [],
            "additional_kwargs": {
                key: value for key, value in extras.items() if key != "parsed" and turn.may_show(_words(value))
            },
            "response_metadata": {key: value for key, value in response.response_metadata.items() if key != "logprobs"},
            "usage_metadata": functools.reduce(add_usage, [one.usage_metadata for one in responses]),
        }


_SILENT: Any = {"callbacks": []}


class _Streamed:
    def __init__(self, turn: Turn) -> None:
        self.turn, self.has_shown, self._chunks = turn, False, list[Any]()

    def push(self, chunk: Any) -> Iterator[ChatGenerationChunk]:
        self._chunks.append(chunk)
        if released := self.turn.push(str(chunk.text)):
            # Reasoning must stay ahead of the text, and is whole by now.
            before, self.has_shown = [] if self.has_shown else _blocks(self.turn, self.response()), True
            yield ChatGenerationChunk(message=AIMessageChunk(content=_content(before, released)))

    def response(self) -> Any:
        first, *rest = self._chunks or [AIMessageChunk(content="")]
        return first + rest if rest else first


def _blocks(turn: Turn, response: AIMessage) -> list[Any]:
    """The content beside the text. Tool calls are written anew from `tool_calls`."""
    blocks = [block for block in response.content if isinstance(block, dict)]
    kept = [block for block in blocks if block.get("type") not in ("text", "tool_use", "tool_call", "function_call")]
    return [block for block in kept if turn.may_show(_words(block))]


def _content(blocks: list[Any], text: str) -> Any:
    return [*blocks, *([{"type": "text", "text": text}] if text else [])] if blocks else text


def _words(value: Any) -> str:
    """The readable texts in a provider's block."""
    if isinstance(value, dict):
        value = [value[key] for key in ("text", "thinking", "reasoning", "refusal", "summary") if key in value]
    return "\n\n".join(map(_words, value)) if isinstance(value, list) else value if isinstance(value, str) else ""


def _with_feedback(messages: list[BaseMessage], turn: Turn) -> list[BaseMessage]:
    return messages + [said for one in turn.exchanges for said in (AIMessage(one.draft), HumanMessage(one.feedback))]
