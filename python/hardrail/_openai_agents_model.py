"""The model that the OpenAI Agents adapter puts in front of the real one."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import AsyncIterator, Iterator
from typing import Any

from agents import FunctionTool, Model, ModelResponse, ModelSettings, Tool, Usage
from openai.types import responses

from ._adapter import Conversation, Reader, Turn

LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
QUIET_EVENTS = ("response.created", "response.in_progress", "response.queued", "error")


class GuardedModel(Model):
    def __init__(self, inner: Model, conversation: Conversation) -> None:
        self._inner, self._conversation = inner, conversation
        self.was_used = False

    def get_default_model_settings(self) -> ModelSettings | None:
        return self._inner.get_default_model_settings()

    def get_retry_advice(self, request: Any) -> Any:
        return self._inner.get_retry_advice(request)

    async def close(self) -> None:
        await self._inner.close()

    async def _begin(
        self, system: str | None, items: Any, settings: ModelSettings, tools: list[Tool], schema: Any
    ) -> tuple[Turn, list[Any]]:
        """The turn, and the leading arguments for the real model."""
        self.was_used = True
        items = [{"role": "user", "content": items}] if isinstance(items, str) else items
        names = {item.get("call_id"): item["name"] for item in items if "name" in item}

        def seen(reader: Reader) -> list[Any]:
            reader.note_results([item["call_id"] for item in items if "call_id" in item and "output" in item])
            history = [_recalled(reader, item, names) for item in items]
            offered = [tool for tool in tools if isinstance(tool, FunctionTool) or reader.admits_hosted(tool.name)]
            return [reader.recall(system), history, settings, offered, schema]

        leading = await self._conversation.read(seen)
        return await self._conversation.turn(is_json=schema is not None and not schema.is_plain_text()), leading

    async def get_response(
        self,
        system_instructions: str | None,
        input: Any,
        model_settings: ModelSettings,
        tools: list[Tool],
        output_schema: Any,
        *rest: Any,
        **options: Any,
    ) -> ModelResponse:
        turn, (system, history, *others) = await self._begin(
            system_instructions, input, model_settings, tools, output_schema
        )
        usage = Usage()
        while True:
            response = await self._inner.get_response(system, history, *others, *rest, **options)
            usage.add(response.usage)
            if delivery := await turn.submit(_text(response.output), []):
                output = _output(turn, response.output, delivery.text, delivery.approved)
                return dataclasses.replace(response, output=output, usage=usage)
            last = turn.exchanges[-1]
            history = [
                *history,
                {"role": "assistant", "content": last.draft},
                {"role": "user", "content": last.feedback},
            ]

    async def stream_response(
        self,
        system_instructions: str | None,
        input: Any,
        model_settings: ModelSettings,
        tools: list[Tool],
        output_schema: Any,
        *rest: Any,
        **options: Any,
    ) -> AsyncIterator[Any]:
        """The raw text recurs in many events, so all that could hold any are dropped and made anew."""
        turn, leading = await self._begin(system_instructions, input, model_settings, tools, output_schema)
        events = _Events()
        event: Any
        async for event in self._inner.stream_response(*leading, *rest, **options):
            if event.type == "response.output_text.delta":
                guarded = events.text(turn.push(event.delta), event.item_id, event.output_index)
            elif event.type in LAST_EVENTS:
                delivery = await turn.finish(_text(event.response.output), [])
                output = _output(turn, event.response.output, "".join(events.shown) + delivery.text, delivery.approved)
                response = event.response.model_copy(update={"output": output})
                guarded = events.ending(delivery.text, event.model_copy(update={"response": response}))
            else:
                guarded = iter([event] if event.type in QUIET_EVENTS else [])
            for one in guarded:
                yield one


def _recalled(reader: Reader, item: dict[str, Any], tool_names: dict[str, str]) -> dict[str, Any]:
    item = dict(item)
    if "content" in item and item.get("type") != "reasoning":
        item["content"] = reader.recall_blocks(item["content"], "user" if item.get("role") == "user" else "other")
    if isinstance(item.get("arguments"), str):
        item["arguments"] = reader.recall_json(item["arguments"])
    if "output" in item:
        item["output"] = reader.recall_blocks(item["output"], tool=tool_names.get(item.get("call_id", "")))
    return item


def _output(turn: Turn, items: list[Any], said: str, approved: bool) -> list[Any]:
    """The first message takes all the text. A rejected response calls no tool."""
    output, may_show = [], turn.may_show
    first: Any = next((item for item in items if _text([item])), None)
    for item in items:
        if item is first:
            text = responses.ResponseOutputText(type="output_text", text=said, annotations=[])
            if said.startswith(_text([item])):
                text.annotations = getattr(item.content[0], "annotations", [])
            output.append(item.model_copy(update={"content": [text]}))
        elif item.type == "message":
            refusals = [part for part in item.content if part.type == "refusal" and may_show(part.refusal)]
            output += [item.model_copy(update={"content": refusals})] if refusals else []
        elif item.type == "reasoning":
            is_clean = all(may_show(part.text) for part in [*item.summary, *(item.content or [])])
            output.append(item if is_clean else item.model_copy(update={"summary": [], "content": None}))
        elif approved:
            output.append(item)
    return output


def _text(items: list[Any]) -> str:
    parts = [part for item in items if item.type == "message" for part in item.content]
    return "".join(part.text for part in parts if part.type == "output_text")


class _Events:
    """The events of a guarded response."""

    def __init__(self) -> None:
        self._numbers = itertools.count(2)
        self._place: dict[str, Any] | None = None
        self.shown: list[str] = []

    def _make(self, kind: Any, name: str, **fields: Any) -> Any:
        return kind(type=f"response.{name}", sequence_number=next(self._numbers), **fields)

    def text(self, delta: str, item_id: str, index: int) -> Iterator[Any]:
        if delta and self._place is None:
            self._place = {"item_id": item_id, "output_index": index, "content_index": 0}
            item = {"id": item_id, "type": "message", "role": "assistant", "status": "in_progress", "content": []}
            yield self._make(responses.ResponseOutputItemAddedEvent, "output_item.added", item=item, output_index=index)
            part = {"type": "output_text", "text": "", "annotations": []}
            yield self._make(responses.ResponseContentPartAddedEvent, "content_part.added", part=part, **self._place)
        if delta and self._place:
            self.shown.append(delta)
            yield self._make(
                responses.ResponseTextDeltaEvent, "output_text.delta", delta=delta, logprobs=[], **self._place
            )

    def ending(self, rest: str, last: Any) -> Iterator[Any]:
        for index, item in enumerate(last.response.output):
            if text := _text([item]):
                yield from self.text(rest, item.id, index)
                place, part = self._place or {}, item.content[0]
                yield self._make(responses.ResponseTextDoneEvent, "output_text.done", text=text, logprobs=[], **place)
                yield self._make(responses.ResponseContentPartDoneEvent, "content_part.done", part=part, **place)
            else:
                yield self._make(
                    responses.ResponseOutputItemAddedEvent, "output_item.added", item=item, output_index=index
                )
            yield self._make(responses.ResponseOutputItemDoneEvent, "output_item.done", item=item, output_index=index)
        yield last
