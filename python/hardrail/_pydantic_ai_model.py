"""The model that the Pydantic AI capability puts in front of the real one."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from pydantic_ai import RunContext
from pydantic_ai.messages import (
    BaseToolReturnPart,
    ModelMessage,
    ModelResponse,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
)
from pydantic_ai.models import Model, ModelRequestContext, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings, merge_model_settings
from pydantic_ai.usage import RequestUsage

from ._adapter import Conversation, Reader
from ._pydantic_ai_parts import Answer, as_messages, recalled
from ._turn import Shown, StreamedTurn, WholeTurn
from ._types import Delivery

Settings = ModelSettings | None
Request = tuple[list[ModelMessage], Settings, ModelRequestParameters]


class GuardedModel(WrapperModel):
    def __init__(self, wrapped: Model, conversation: Conversation) -> None:
        super().__init__(wrapped)
        self._conversation = conversation

    async def request(
        self, messages: list[ModelMessage], model_settings: Settings, model_request_parameters: ModelRequestParameters
    ) -> ModelResponse:
        history, settings, parameters = await self._prepared(messages, model_settings, model_request_parameters)
        turn, usage = WholeTurn(self._conversation.session, _is_json(parameters)), RequestUsage()
        while True:
            response = await self.wrapped.request([*history, *as_messages(turn.messages)], settings, parameters)
            usage += response.usage
            answer = Answer(response, parameters)
            if delivery := await turn.submit(answer.blocks()):
                parts = [answer.part(number, block) for number, block in enumerate(delivery.blocks) if block]
                notes = await _notes(self._conversation, response, delivery, has_changed=parts != list(response.parts))
                return replace(response, parts=parts, usage=usage, **notes)

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: Settings,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        history, settings, parameters = await self._prepared(messages, model_settings, model_request_parameters)
        async with self.wrapped.request_stream(history, settings, parameters, run_context) as inner:
            used = inner.model_request_parameters
            yield _GuardedStream(
                used, inner, self._conversation, await StreamedTurn.open(self._conversation.session, _is_json(used))
            )

    async def count_tokens(
        self, messages: list[ModelMessage], model_settings: Settings, model_request_parameters: ModelRequestParameters
    ) -> RequestUsage:
        history, settings, parameters = await self._prepared(messages, model_settings, model_request_parameters)
        return await self.wrapped.count_tokens(history, settings, parameters)

    async def compact_messages(self, request_context: ModelRequestContext, **options: Any) -> ModelResponse:
        given = request_context.messages, request_context.model_settings, request_context.model_request_parameters
        history, settings, parameters = await self._prepared(*given)
        context = replace(
            request_context, messages=history, model_settings=settings, model_request_parameters=parameters
        )
        return await self.wrapped.compact_messages(context, **options)

    async def _prepared(
        self, messages: list[ModelMessage], settings: Settings, parameters: ModelRequestParameters
    ) -> Request:
        def seen(reader: Reader) -> Request:
            results = [part for message in messages for part in message.parts if isinstance(part, BaseToolReturnPart)]
            reader.note_results([part.tool_call_id for part in results])
            hosted = [tool for tool in parameters.native_tools if reader.admits_hosted(tool.kind)]
            history = [one for message in messages for one in recalled(reader, message)]
            instructions = parameters.instruction_parts and [
                replace(part, content=reader.content(part.content)) for part in parameters.instruction_parts
            ]
            merged = reader.settings(merge_model_settings(self.wrapped.settings, settings))
            return history, merged, replace(parameters, instruction_parts=instructions, native_tools=hosted)

        return await self._conversation.read(seen)


async def _notes(conversation: Conversation, response: ModelResponse, delivery: Delivery, has_changed: bool) -> Any:
    details = await conversation.read(lambda reader: reader.notes(response.provider_details, has_changed))
    # The next request must not go on from a response that the provider has with its dropped calls.
    return {
        "provider_details": details,
        "provider_response_id": response.provider_response_id if delivery.approved else None,
    }


def _is_json(parameters: ModelRequestParameters) -> bool:
    return parameters.output_object is not None and parameters.output_mode != "tool"


@dataclass
class _GuardedStream(StreamedResponse):
    _inner: StreamedResponse
    _conversation: Conversation
    _turn: StreamedTurn

    async def _get_event_iterator(self) -> AsyncIterator[ModelResponseStreamEvent]:
        async for event in self._inner:
            self._usage = self._inner.usage
            if isinstance(event, PartStartEvent) and isinstance(event.part, ToolCallPart):
                self._turn.hold(event.index)
            elif isinstance(event, PartStartEvent | PartDeltaEvent) and (text := _text_of(event)):
                for guarded in self._events(
                    self._turn.hear(event.index, text, lambda part: self._answer().block(part))
                ):
                    yield guarded
        delivery, shown = await self._turn.finish(self._answer().blocks())
        for guarded in self._events(shown):
            yield guarded
        response = self._inner.get()
        self._usage, self.finish_reason, self.state = response.usage, response.finish_reason, self._inner.state
        vars(self).update(await _notes(self._conversation, response, delivery, has_changed=True))
        self.canonical_system, self.pricing_provider = response.canonical_system, response.pricing_provider
        self.metadata, self.failed_attempts = response.metadata, response.failed_attempts

    def _answer(self) -> Answer:
        return Answer(self._inner.get(), self.model_request_parameters)

    def _events(self, shown: Iterable[Shown]) -> Iterator[ModelResponseStreamEvent]:
        for number, text, block in shown:
            part = None if block is None else self._answer().part(number, block)
            if part is None:
                yield from self._parts_manager.handle_text_delta(vendor_part_id=number, content=text)
            elif isinstance(part, TextPart) and part.content:
                # The text has come ahead of the part's other fields.
                self._parts_manager.handle_part(vendor_part_id=number, part=part)
            else:
                yield self._parts_manager.handle_part(vendor_part_id=number, part=part)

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


def _text_of(event: PartStartEvent | PartDeltaEvent) -> str:
    if isinstance(event, PartStartEvent) and isinstance(event.part, TextPart):
        return event.part.content
    if isinstance(event, PartDeltaEvent) and isinstance(event.delta, TextPartDelta):
        return event.delta.content_delta
    return ""
