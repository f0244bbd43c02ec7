"""The model that the Pydantic AI capability puts in front of the real one."""

from __future__ import annotations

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

from ._adapter import Conversation
from ._turn import Turn

Settings = ModelSettings | None


class GuardedModel(WrapperModel):
    def __init__(self, wrapped: Model, conversation: Conversation) -> None:
        super().__init__(wrapped)
        self._conversation = conversation

    async def request(
        self, messages: list[ModelMessage], model_settings: Settings, model_request_parameters: ModelRequestParameters
    ) -> ModelResponse:
        history, parameters = self._prepared(messages, model_request_parameters)
        answer, usage = _Answer(self._conversation, parameters), RequestUsage()
        while True:
            response = await self.wrapped.request([*history, *answer.feedback()], model_settings, parameters)
            usage += response.usage
            if answer.turn.submit(*answer.draft(response)):
                text = [TextPart(answer.turn.text)] if answer.turn.text else []
                return replace(response, parts=[*answer.leading(response), *text, *answer.calls(response)], usage=usage)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: Settings,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        history, parameters = self._prepared(messages, model_request_parameters)
        async with self.wrapped.request_stream(history, model_settings, parameters, run_context) as inner:
            used = inner.model_request_parameters
            yield _GuardedStream(used, inner, _Answer(self._conversation, used))

    async def count_tokens(
        self, messages: list[ModelMessage], model_settings: Settings, model_request_parameters: ModelRequestParameters
    ) -> RequestUsage:
        history, parameters = self._prepared(messages, model_request_parameters)
        return await self.wrapped.count_tokens(history, model_settings, parameters)

    async def compact_messages(self, request_context: ModelRequestContext, **options: Any) -> ModelResponse:
        history, parameters = self._prepared(request_context.messages, request_context.model_request_parameters)
        context = replace(request_context, messages=history, model_request_parameters=parameters)
        return await self.wrapped.compact_messages(context, **options)

    def _prepared(
        self, messages: list[ModelMessage], parameters: ModelRequestParameters
    ) -> tuple[list[ModelMessage], ModelRequestParameters]:
        history = [replace(message, parts=[*map(self._part, message.parts)]) for message in list[Any](messages)]
        for request in (message for message in history if isinstance(message, ModelRequest)):
            request.instructions = self._conversation.recall(request.instructions)
        instructions = parameters.instruction_parts and [*map(self._part, parameters.instruction_parts)]
        hosted = [tool for tool in parameters.native_tools if self._conversation.admits_hosted(tool.kind)]
        return history, replace(parameters, instruction_parts=instructions, native_tools=hosted)

    def _part(self, part: Any) -> Any:
        recall = self._conversation.recall
        if isinstance(part, BaseToolCallPart):
            is_text = isinstance(part.args, str)
            return replace(part, args=self._conversation.recall_json(str(part.args)) if is_text else recall(part.args))
        # Reasoning is signed, and the model wrote it from redacted text.
        if isinstance(part, ThinkingPart) or not hasattr(part, "content"):
            return part
        recall(None, tool=part.tool_name if isinstance(part, BaseToolReturnPart) else None)
        return replace(part, content=self._content(part.content, isinstance(part, UserPromptPart)))

    def _content(self, content: Any, is_prompt: bool) -> Any:
        if isinstance(content, list | tuple):
            return [self._content(item, is_prompt) for item in content]
        if isinstance(content, TextContent):
            return replace(content, content=self._content(content.content, is_prompt))
        if isinstance(content, BinaryContent | FileUrl) or is_prompt and not isinstance(content, str):
            return content
        if is_prompt:
            return self._conversation.session.redact(content)
        return self._conversation.recall(to_jsonable_python(content, fallback=str, bytes_mode="base64"))


class _Answer:
    """Takes a response apart for its turn, and puts it together again."""

    def __init__(self, conversation: Conversation, parameters: ModelRequestParameters) -> None:
        self._conversation, self._output_tools = conversation, {tool.name for tool in parameters.output_tools}
        self.turn = Turn(
            conversation, is_json=parameters.output_object is not None and parameters.output_mode != "tool"
        )

    def feedback(self) -> Iterator[ModelMessage]:
        for draft, feedback in self.turn.exchanges:
            yield from (ModelResponse([TextPart(draft)]), ModelRequest([UserPromptPart(feedback)]))

    def draft(self, response: ModelResponse) -> tuple[str, list[Any]]:
        text = "".join(part.content for part in response.parts if isinstance(part, TextPart))
        return text, [call.args_as_dict() for call in response.tool_calls if call.tool_name in self._output_tools]

    def leading(self, response: ModelResponse) -> list[ModelResponsePart]:
        parts = [part for part in response.parts if not isinstance(part, TextPart | ToolCallPart)]
        return [
            part for part in parts if not isinstance(part, ThinkingPart) or self._conversation.may_show(part.content)
        ]

    def calls(self, response: ModelResponse) -> list[ToolCallPart]:
        outputs, calls = iter(self.turn.outputs), response.tool_calls if self.turn.approved else []
        return [replace(call, args=next(outputs)) if call.tool_name in self._output_tools else call for call in calls]


@dataclass
class _GuardedStream(StreamedResponse):
    _inner: StreamedResponse
    _answer: _Answer

    async def _get_event_iterator(self) -> AsyncIterator[ModelResponseStreamEvent]:
        answer, parts, sent = self._answer, self._parts_manager, 0

        def emit(text: str, is_last: bool) -> Iterator[ModelResponseStreamEvent]:
            nonlocal sent
            # Reasoning stays ahead of the text, and is whole once the text begins.
            leading = answer.leading(self._inner.get()) if is_last or text == answer.turn.text else []
            yield from (parts.handle_part(vendor_part_id=None, part=part) for part in leading[sent:])
            sent = max(sent, len(leading))
            yield from parts.handle_text_delta(vendor_part_id="text", content=text) if text else ()

        async for event in self._inner:
            self._usage = self._inner.usage
            if released := answer.turn.push(_text_of(event)):
                for guarded in emit(released, False):
                    yield guarded
        response = self._inner.get()
        for guarded in emit(answer.turn.finish(*answer.draft(response)), True):
            yield guarded
        for call in answer.calls(response):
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
