"""The model that the OpenAI Agents adapter puts in front of the real one.

Its items and events are those of the Responses format, which the core knows.
"""

from __future__ import annotations

import dataclasses
import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

from agents import FunctionTool, Model, ModelResponse, ModelSettings, Tool, Usage
from openai._models import construct_type
from openai.types.responses import ResponseOutputItem, ResponseStreamEvent
from pydantic_core import to_json

from ._adapter import Conversation, Reader
from ._relay import Relay

_LAST_EVENTS = ("response.completed", "response.incomplete")


class GuardedModel(Model):
    def __init__(self, inner: Model, conversation: Conversation) -> None:
        self._inner, self._conversation = inner, conversation
        self.requests = 0
        for name in (
            "get_default_model_settings",
            "_get_request_settings",
            "get_live_input_mode",
            "get_retry_advice",
            "_cleanup_on_run_end",
            "close",
            "_supports_default_prompt_cache_key",
        ):
            if hasattr(inner, name):
                setattr(self, name, getattr(inner, name))

    async def _open(
        self, request: dict[str, Any], settings: ModelSettings, tools: list[Tool], schema: Any
    ) -> tuple[Relay, ModelSettings, list[Tool]]:
        def seen(reader: Reader) -> tuple[ModelSettings, list[Tool]]:
            extras = {"extra_body": settings.extra_body, "extra_args": settings.extra_args}
            shown = reader.settings(extras)
            offered = [tool for tool in tools if isinstance(tool, FunctionTool) or reader.admits_hosted(tool.name)]
            return settings if shown is extras else dataclasses.replace(settings, **shown), offered

        self.requests += 1
        settings, tools = await self._conversation.read(seen)
        is_json = schema is not None and not schema.is_plain_text()
        body = _dumped({**request, "text": {"format": {"type": "json_schema" if is_json else "text"}}})
        return await Relay.open(self._conversation, ("POST", "/responses", body), runs_tools=True), settings, tools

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
        request, usage = _request(system_instructions, input, options), Usage()
        relay, model_settings, tools = await self._open(request, model_settings, tools, output_schema)
        while relay.goes_on():
            system, history, sent = _sent(relay, request, options)
            response = await self._inner.get_response(
                system, history, model_settings, tools, output_schema, *rest, **sent
            )
            usage.add(response.usage)
            relay.push(_dumped({"id": response.response_id, "output": response.output}))
            await relay.settle()
        output: Any = response.output
        if relay.step.body is not None:
            output = construct_type(type_=list[ResponseOutputItem], value=json.loads(relay.step.body)["output"])
        return dataclasses.replace(response, output=output, usage=usage)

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
        request = {**_request(system_instructions, input, options), "stream": True}
        relay, model_settings, tools = await self._open(request, model_settings, tools, output_schema)
        while relay.goes_on():
            system, history, sent = _sent(relay, request, options)
            events = self._inner.stream_response(system, history, model_settings, tools, output_schema, *rest, **sent)
            last = None
            async for event in events:
                last = event if event.type in _LAST_EVENTS else last
                for guarded in _events(relay.push(f"data: {_dumped(event)}\n\n"), last):
                    yield guarded
            for guarded in _events(await relay.settle(), last):
                yield guarded


def _dumped(value: Any) -> str:
    def plain(model: Any) -> Any:
        if isinstance(model, list | dict):
            return [*map(plain, model)] if isinstance(model, list) else {key: plain(one) for key, one in model.items()}
        if not hasattr(model, "model_dump"):
            return model
        return model.model_dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)

    return to_json(plain(value)).decode()


def _request(system: str | None, history: Any, options: dict[str, Any]) -> dict[str, Any]:
    stored = {
        "conversation": options.get("conversation_id"),
        "previous_response_id": options.get("previous_response_id"),
    }
    return {"instructions": system, "input": history, "prompt": options.get("prompt"), **stored}


def _sent(relay: Relay, request: dict[str, Any], options: dict[str, Any]) -> tuple[str | None, Any, dict[str, Any]]:
    sent = request if relay.step.body is None else json.loads(relay.step.body)
    return sent["instructions"], sent["input"], {**options, "prompt": sent["prompt"]} if sent["prompt"] else options


def _events(stream: str, last: Any) -> Iterator[Any]:
    for line in stream.split("\n"):
        if line.startswith("data: "):
            event: Any = construct_type(type_=ResponseStreamEvent, value=json.loads(line[6:]))
            # The model's own last event may carry a decision for the runner.
            yield last.model_copy(update=dict(event)) if event.type in _LAST_EVENTS else event
