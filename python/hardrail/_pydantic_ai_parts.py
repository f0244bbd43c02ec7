"""Pydantic AI's parts as the blocks that the core reads, and back."""

from __future__ import annotations

import base64
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter
from pydantic_ai.messages import (
    BaseToolCallPart,
    BaseToolReturnPart,
    BinaryContent,
    Citation,
    FileUrl,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextContent,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestParameters
from pydantic_core import to_jsonable_python

from ._adapter import Reader
from ._types import Author

_CITATIONS: TypeAdapter[list[Citation] | None] = TypeAdapter(list[Citation] | None)


def _plain(value: Any) -> Any:
    return to_jsonable_python(value, fallback=str, bytes_mode="base64")


def _block(part: Any) -> dict[str, Any]:
    """For a part of a response."""
    details = {"details": _plain(getattr(part, "provider_details", None))}
    if isinstance(part, TextPart):
        return {"type": "text", "text": part.content, "citations": _plain(part.citations), **details}
    if isinstance(part, ThinkingPart):
        # OpenAI's seal covers neither the summary nor the messages before it.
        seal = "encrypted_content" if (part.id or "").startswith("rs_") else "signature"
        return {"type": "thinking", "thinking": part.content, seal: part.signature, **details}
    if isinstance(part, BaseToolCallPart):
        return {"type": "tool_call" if isinstance(part, ToolCallPart) else "hosted", "arguments": part.args}
    content = getattr(part, "content", None)
    return {"type": "result", "json": None if isinstance(content, BinaryContent) else _plain(content), **details}


def _part(part: Any, block: dict[str, Any]) -> Any:
    """The part with whatever has changed in its block."""
    names = {"details": "provider_details", "arguments": "args", "citations": "citations"}
    before = _block(part)
    changed = {names.get(key, "content"): value for key, value in block.items() if value != before.get(key)}
    if "citations" in changed:
        changed["citations"] = _CITATIONS.validate_python(changed["citations"])
    return replace(part, **changed) if changed else part


class Answer:
    """Takes a response apart for its turn, and puts it together again."""

    def __init__(self, response: ModelResponse, parameters: ModelRequestParameters) -> None:
        self._parts, self._output_tools = response.parts, {tool.name for tool in parameters.output_tools}

    def blocks(self) -> list[Any]:
        return [self.block(number) for number in range(len(self._parts))]

    def block(self, number: int) -> Any:
        part = self._parts[number]
        is_output = isinstance(part, ToolCallPart) and part.tool_name in self._output_tools
        return {"type": "output", "value": part.args_as_dict()} if is_output else _block(part)  # type: ignore[union-attr]

    def part(self, number: int, block: Any) -> Any:
        part: Any = self._parts[number] if number < len(self._parts) else TextPart("")
        if block["type"] == "output":
            return part if block["value"] == part.args_as_dict() else replace(part, args=block["value"])
        return _part(part, block)


def as_messages(messages: list[Any]) -> list[ModelMessage]:
    return [
        ModelResponse([TextPart(one["content"])])
        if one["role"] == "assistant"
        else ModelRequest([UserPromptPart(one["content"])])
        for one in messages
    ]


def recalled(reader: Reader, message: ModelMessage) -> list[ModelMessage]:
    """The message as the model may read it, after any that its signed reasoning followed."""
    if isinstance(message, ModelRequest):
        instructions = reader.content(message.instructions)
        return [replace(message, instructions=instructions, parts=[_asked(reader, part) for part in message.parts])]
    parts, detour = [], list[Any]()
    for part in message.parts:
        if isinstance(part, BaseToolReturnPart):
            reader.note_use(part.tool_name)
        block, before = reader.message(_block(part))
        parts += [_part(part, block)] if block else []
        detour = before or detour
    return [*as_messages(detour), replace(message, parts=parts)]


def _asked(reader: Reader, part: Any) -> Any:
    if isinstance(part, BaseToolReturnPart):
        reader.note_use(part.tool_name)
        # A deferred call's result comes from the program.
        if not part.files and (trimmed := reader.trimmed(part.tool_name, plain := _plain(part.content))) is not plain:
            part = replace(part, content=trimmed)
    if not hasattr(part, "content"):
        return part
    # Tools also add user prompts, so none vouches.
    content = _content(reader, part.content, "unknown" if isinstance(part, UserPromptPart) else "other")
    return part if content is part.content else replace(part, content=content)


def _content(reader: Reader, content: Any, author: Author) -> Any:
    """The same object if nothing changes."""
    if isinstance(content, list | tuple):
        items = [_content(reader, item, author) for item in content]
        return content if all(new is old for new, old in zip(items, content, strict=True)) else items
    if isinstance(content, TextContent):
        return replace(content, content=reader.content(content.content, author))
    if isinstance(content, BinaryContent):
        file = {"type": "file", "media_type": content.media_type, "data": content.base64}
        seen = reader.content(file, author)
        return content if seen is file else BinaryContent(base64.b64decode(seen["data"]), media_type=content.media_type)
    if isinstance(content, str):
        return reader.content(content, author)
    if isinstance(content, FileUrl) or author == "unknown":
        return content
    plain = _plain(content)
    seen = reader.data(plain)
    return content if seen is plain else seen
