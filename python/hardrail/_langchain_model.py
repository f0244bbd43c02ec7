"""The chat model that the LangChain middleware puts in front of the real one."""

from __future__ import annotations

import functools
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage
from langchain_core.messages.ai import add_usage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult

from ._adapter import Conversation
from ._turn import Turn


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

    def _begin(self) -> Turn:
        self.turns.append(Turn(self.conversation, is_json=self.is_structured))
        return self.turns[-1]

    def _outputs(self, response: AIMessage) -> list[Any]:
        return [call for call in response.tool_calls if self.is_structured and call["name"] not in self.own_tools]

    def _generate(self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any) -> Any:
        turn, responses = self._begin(), list[AIMessage]()
        while not responses or not turn.submit(str(responses[-1].text), _args(self._outputs(responses[-1]))):
            responses.append(self.inner.invoke(_with_feedback(messages, turn), _SILENT, stop=stop, **options))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(**self._final(turn, responses, turn.text)))])

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Any:
        turn, responses = self._begin(), list[AIMessage]()
        while not responses or not turn.submit(str(responses[-1].text), _args(self._outputs(responses[-1]))):
            responses.append(await self.inner.ainvoke(_with_feedback(messages, turn), _SILENT, stop=stop, **options))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(**self._final(turn, responses, turn.text)))])

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        turn, chunks = self._begin(), list[Any]()
        for chunk in self.inner.stream(messages, _SILENT, stop=stop, **options):
            yield from self._push(turn, chunks, chunk)
        yield self._finish(turn, chunks)

    async def _astream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        turn, chunks = self._begin(), list[Any]()
        async for chunk in self.inner.astream(messages, _SILENT, stop=stop, **options):
            for released in self._push(turn, chunks, chunk):
                yield released
        yield self._finish(turn, chunks)

    def _push(self, turn: Turn, chunks: list[Any], chunk: Any) -> Iterator[ChatGenerationChunk]:
        chunks.append(chunk)
        released = turn.push(str(chunk.text))
        if released:
            # Reasoning must stay ahead of the text, and is whole by now.
            before = self._blocks(_joined(chunks)) if released == turn.text else []
            yield ChatGenerationChunk(message=AIMessageChunk(content=_content(before, released)))

    def _finish(self, turn: Turn, chunks: list[Any]) -> ChatGenerationChunk:
        response, has_shown = _joined(chunks), bool(turn.text)
        rest = turn.finish(str(response.text), _args(self._outputs(response)))
        fields = self._final(turn, [response], rest)
        return ChatGenerationChunk(message=AIMessageChunk(**{**fields, "content": rest} if has_shown else fields))

    def _blocks(self, response: AIMessage) -> list[Any]:
        """The content beside the text. Tool calls are written anew from `tool_calls`."""
        blocks = [block for block in response.content if isinstance(block, dict)]
        kept = [
            block for block in blocks if block.get("type") not in ("text", "tool_use", "tool_call", "function_call")
        ]
        return [block for block in kept if self.conversation.may_show(_words(block))]

    def _final(self, turn: Turn, responses: list[AIMessage], text: str) -> dict[str, Any]:
        response = responses[-1]
        for call, args in zip(self._outputs(response), turn.outputs, strict=False):
            call["args"] = args
        extras = {key: value for key, value in response.additional_kwargs.items() if key != "tool_calls"}
        return {
            "content": _content(self._blocks(response), text),
            "tool_calls": response.tool_calls if turn.approved else [],
            "invalid_tool_calls": response.invalid_tool_calls if turn.approved else [],
            "additional_kwargs": {
                key: value
                for key, value in extras.items()
                if key != "parsed" and self.conversation.may_show(_words(value))
            },
            "response_metadata": {key: value for key, value in response.response_metadata.items() if key != "logprobs"},
            "usage_metadata": functools.reduce(add_usage, [one.usage_metadata for one in responses]),
        }


_SILENT: Any = {"callbacks": []}


def _args(calls: list[Any]) -> list[Any]:
    return [call["args"] for call in calls]


def _joined(chunks: list[Any]) -> Any:
    return chunks[0] + chunks[1:] if len(chunks) > 1 else chunks[0] if chunks else AIMessageChunk(content="")


def _content(blocks: list[Any], text: str) -> Any:
    return [*blocks, *([{"type": "text", "text": text}] if text else [])] if blocks else text


def _words(value: Any) -> str:
    """The readable texts in a provider's block."""
    if isinstance(value, dict):
        value = [value[key] for key in ("text", "thinking", "reasoning", "refusal", "summary") if key in value]
    return "\n\n".join(map(_words, value)) if isinstance(value, list) else value if isinstance(value, str) else ""


def _with_feedback(messages: list[BaseMessage], turn: Turn) -> list[BaseMessage]:
    return messages + [one for draft, feedback in turn.exchanges for one in (AIMessage(draft), HumanMessage(feedback))]
