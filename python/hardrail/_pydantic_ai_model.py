"""The model that the Pydantic AI capability puts in front of the real one."""

from __future__ import annotations

import functools
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    BinaryContent,
    FileUrl,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    ModelResponsePart,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextContent,
    TextPart,
    TextPartDelta,
    ThinkingPart,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings
from pydantic_ai.usage import RequestUsage
from pydantic_core import to_jsonable_python

from ._adapter import Conversation, Reader, Turn
from ._types import Delivery

Settings = ModelSettings | None


class GuardedModel(WrapperModel):
    def __init__(self, wrapped: Model, conversation: Conversation) -> None:
        super().__init__(wrapped)
        self._conversation = conversation

    async def request(
        self, messages: list[ModelMessage], model_settings: Settings, model_request_parameters: ModelRequestParameters
    ) -> ModelResponse:
        history, parameters = await self._prepared(messages, model_request_parameters)
        answer, usage = await self._answer(parameters), RequestUsage()
        while True:
            response = await self.wrapped.request([*history, *answer.feedback()], model_settings, parameters)
            usage += response.usage
            if delivery := await answer.turn.submit(*answer.draft(response)):
                text = [TextPart(delivery.text)] if delivery.text else []
                parts = [*answer.leading(response), *text, *answer.calls(response, delivery)]
                return replace(response, parts=parts, usage=usage)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: Settings,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        history, parameters = await self._prepared(messages, model_request_parameters)
        async with self.wrapped.request_stream(history, model_settings, parameters, run_context) as inner:
            used = inner.model_request_parameters
            yield _GuardedStream(used, inner, await self._answer(used))

    async def count_tokens(
        self, messages: list[ModelMessage], model_settings: Settings, model_request_parameters: ModelRequestParameters
    ) -> RequestUsage:
        history, parameters = await self._prepared(messages, model_request_parameters)
        return await self.wrapped.count_tokens(history, model_settings, parameters)

    async def compact_messages(self, request_context: ModelRequestContext, **options: Any) -> ModelResponse:
        history, parameters = await self._prepared(request_context.messages, request_context.model_request_parameters)
        context = replace(request_context, messages=history, model_request_parameters=parameters)
        return await self.wrapped.compact_messages(context, **options)

    async def _prepared(
        self, messages: list[ModelMessage], parameters: ModelRequestParameters
    ) -> tuple[list[ModelMessage], ModelRequestParameters]:
        def seen(reader: Reader) -> tuple[list[ModelMessage], ModelRequestParameters]:
            results = [part for message in messages for part in message.parts if isinstance(part, BaseToolReturnPart)]
            reader.note_results([part.tool_call_id for part in results])
            recalled = functools.partial(_part, reader)
            history = [replace(message, parts=[*map(recalled, message.parts)]) for message in list[Any](messages)]
            for request in (message for message in history if isinstance(message, ModelRequest)):
                request.instructions = reader.recall(request.instructions)
            instructions = parameters.instruction_parts and [*map(recalled, parameters.instruction_parts)]
            hosted = [tool for tool in parameters.native_tools if reader.admits_hosted(tool.kind)]
            return history, replace(parameters, instruction_parts=instructions, native_tools=hosted)

        return await self._conversation.read(seen)

    async def _answer(self, parameters: ModelRequestParameters) -> _Answer:
        is_json = parameters.output_object is not None and parameters.output_mode != "tool"
        return _Answer(await self._conversation.turn(is_json=is_json), parameters)


def _part(reader: Reader, part: Any) -> Any:
    if isinstance(part, BaseToolCallPart):
        return replace(
            part, args=reader.recall_json(part.args) if isinstance(part.args, str) else reader.recall(part.args)
        )
    # Reasoning is signed, and the model wrote it from redacted text.
    if isinstance(part, ThinkingPart) or not hasattr(part, "content"):
        return part
    if isinstance(part, BaseToolReturnPart):
        reader.recall(None, tool=part.tool_name)
    return replace(part, content=_content(reader, part.content, isinstance(part, UserPromptPart)))


def _content(reader: Reader, content: Any, is_prompt: bool) -> Any:
    if isinstance(content, list | tuple):
        return [_content(reader, item, is_prompt) for item in content]
    if isinstance(content, TextContent):
        return replace(content, content=_content(reader, content.content, is_prompt))
    if isinstance(content, BinaryContent | FileUrl) or is_prompt and not isinstance(content, str):
        return content
    if is_prompt:
        return reader.recall(content, "unknown")
    return reader.recall(to_jsonable_python(content, fallback=str, bytes_mode="base64"))


class _Answer:
    """Takes a response apart for its turn, and puts it together again."""

    def __init__(self, turn: Turn, parameters: ModelRequestParameters) -> None:
        self.turn, self._output_tools = turn, {tool.name for tool in parameters.output_tools}

    def feedback(self) -> Iterator[ModelMessage]:
        for one in self.turn.exchanges:
            yield from (ModelResponse([TextPart(one.draft)]), ModelRequest([UserPromptPart(one.feedback)]))

    def draft(self, response: ModelResponse) -> tuple[str, list[Any]]:
        text = "".join(part.content for part in response.parts if isinstance(part, TextPart))
        return text, [call.args_as_dict() for call in response.tool_calls if call.tool_name in self._output_tools]

    def leading(self, response: ModelResponse) -> list[ModelResponsePart]:
        parts = [part for part in response.parts if not isinstance(part, TextPart | ToolCallPart)]
        return [part for part in parts if not isinstance(part, ThinkingPart) or self.turn.may_show(part.content)]

    def calls(self, response: ModelResponse, delivery: Delivery) -> list[ToolCallPart]:
        outputs, calls = iter(delivery.outputs), response.tool_calls if delivery.approved else []
        return [replace(call, args=next(outputs)) if call.tool_name in self._output_tools else call for call in calls]


@dataclass
class _GuardedStream(StreamedResponse):
    _inner: StreamedResponse
    _answer: _Answer

    async def _get_event_iterator(self) -> AsyncIterator[ModelResponseStreamEvent]:
        answer, parts, sent, has_shown = self._answer, self._parts_manager, 0, False

        def emit(text: str, is_last: bool) -> Iterator[ModelResponseStreamEvent]:
            nonlocal sent, has_shown
            # Reasoning stays ahead of the text, and is whole once the text begins.
            leading = answer.leading(self._inner.get()) if is_last or not has_shown else []
            yield from (parts.handle_part(vendor_part_id=None, part=part) for part in leading[sent:])
            sent, has_shown = max(sent, len(leading)), True
            yield from parts.handle_text_delta(vendor_part_id="text", content=text) if text else ()

        async for event in self._inner:
            self._usage = self._inner.usage
            if released := answer.turn.push(_text_of(event)):
                for guarded in emit(released, False):
                    yield guarded
        response = self._inner.get()
        delivery = await answer.turn.finish(*answer.draft(response))
        for guarded in emit(delivery.text, True):
            yield guarded
        for call in answer.calls(response, delivery):
            yield parts.handle_part(vendor_part_id=None, part=call)
        self._usage, self.finish_reason, self.state = response.usage, response.finish_reason, self._inner.state
        self.provider_response_id, self.provider_details = response.provider_response_id, response.provider_details

    async def close_stream(self) -> None:
        await self._inner.cancel()

    @property
    def model_name(self) -> str:
        return self._inner.model_name

    @property
    def provider_name(self) -> str | None:
        return self._inner.provider_name

    @property
    def provider_url(self) -> str | None:
        return self._inner.provider_url

    @property
    def timestamp(self) -> datetime:
        return self._inner.timestamp


def _text_of(event: ModelResponseStreamEvent) -> str:
    if isinstance(event, PartStartEvent) and isinstance(event.part, TextPart):
        return event.part.content
    if isinstance(event, PartDeltaEvent) and isinstance(event.delta, TextPartDelta):
        return event.delta.content_delta
    return ""
