"""The chat model that the LangChain middleware puts in front of the real one."""

from __future__ import annotations

import functools
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage
from langchain_core.messages.ai import add_usage
from langchain_core.messages.base import merge_content
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable, RunnablePassthrough

from ._adapter import Conversation
from ._link import now
from ._turn import Shown, StreamedTurn, WholeTurn
from ._types import Delivery


class GuardedModel(BaseChatModel):
    """The only model that callbacks and streams hear from."""

    inner: Any
    conversation: Conversation
    own_tools: set[str]
    is_structured: bool
    model_name: str
    streaming: bool | None = None
    uses: list[object] = []

    @property
    def _llm_type(self) -> str:
        return "hardrail"

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> GuardedModel:
        return self.model_copy(update={"inner": self.inner.bind_tools(tools, **options)})

    def _unheard(self, stop: Any, options: dict[str, Any]) -> Runnable[Any, Any]:
        """A model with bound tools adds the callbacks of the run around it. In a sequence, that is the sequence's."""
        return RunnablePassthrough[Any]().pipe(self.inner.bind(stop=stop, **options))

    def _generate(self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any) -> Any:
        turn, responses, delivery = self._whole_turn(), [], None
        while delivery is None:
            responses.append(self._unheard(stop, options).invoke(messages + as_messages(turn.messages), _SILENT))
            delivery = now(turn.submit(self._blocks(responses[-1], responses[-1].content)))
        return now(self._result(responses, delivery))

    async def _agenerate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Any:
        turn, responses, delivery = self._whole_turn(), [], None
        while delivery is None:
            responses.append(await self._unheard(stop, options).ainvoke(messages + as_messages(turn.messages), _SILENT))
            delivery = await turn.submit(self._blocks(responses[-1], responses[-1].content))
        return await self._result(responses, delivery)

    def _stream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> Iterator[ChatGenerationChunk]:
        streamed = now(self._streamed())
        for chunk in self._unheard(stop, options).stream(messages, _SILENT):
            yield from streamed.push(chunk)
        yield from now(self._finish(streamed))

    async def _astream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        streamed = await self._streamed()
        async for chunk in self._unheard(stop, options).astream(messages, _SILENT):
            for released in streamed.push(chunk):
                yield released
        for released in await self._finish(streamed):
            yield released

    def _whole_turn(self) -> WholeTurn:
        self.uses.append(self)
        return WholeTurn(self.conversation.session, self.is_structured)

    async def _streamed(self) -> _Streamed:
        self.uses.append(self)
        return _Streamed(await StreamedTurn.open(self.conversation.session, self.is_structured, first=1))

    def _is_output(self, call: Any) -> bool:
        return self.is_structured and call["name"] not in self.own_tools

    def _blocks(self, response: AIMessage, content: Any) -> list[Any]:
        """First what the provider added beside the content, and last the answers that were given as calls."""
        extras = {
            key: value for key, value in response.additional_kwargs.items() if key not in ("parsed", "tool_calls")
        }
        outputs = [{"type": "output", "value": call["args"]} for call in response.tool_calls if self._is_output(call)]
        return [{"type": "extras", "fields": extras}, *_as_blocks(content), *outputs]

    async def _result(self, responses: list[AIMessage], delivery: Delivery) -> ChatResult:
        blocks = [block for block in delivery.blocks[1:] if block and block.get("type") != "output"]
        content = "".join(block["text"] for block in blocks) if isinstance(responses[-1].content, str) else blocks
        rest = await self._rest(responses, delivery, has_changed=blocks != _as_blocks(responses[-1].content))
        return ChatResult(generations=[ChatGeneration(message=AIMessage(content, **rest))])

    async def _finish(self, streamed: _Streamed) -> list[ChatGenerationChunk]:
        response = streamed.response()
        delivery, shown = await streamed.turn.finish(self._blocks(response, streamed.blocks()))
        rest = await self._rest([response], delivery, has_changed=True)
        last = AIMessageChunk(content="", **{**rest, "id": streamed.id})
        return [*streamed.chunks(shown), ChatGenerationChunk(message=last)]

    async def _rest(self, responses: list[AIMessage], delivery: Delivery, has_changed: bool) -> dict[str, Any]:
        """All of the message but its content."""
        response = responses[-1]
        outputs = (block["value"] for block in delivery.blocks if block and block.get("type") == "output")
        calls = response.tool_calls if delivery.approved else []
        notes = await self.conversation.read(lambda reader: reader.notes(response.response_metadata, has_changed))
        # The next request must not go on from a response that the provider has with its dropped calls.
        notes = {key: value for key, value in notes.items() if delivery.approved or key != "id"}
        return {
            "id": _own_id(response),
            "tool_calls": [{**call, "args": next(outputs)} if self._is_output(call) else call for call in calls],
            "invalid_tool_calls": response.invalid_tool_calls if delivery.approved else [],
            "additional_kwargs": (delivery.blocks[0] or {}).get("fields", {}),
            "response_metadata": notes,
            "usage_metadata": functools.reduce(add_usage, [one.usage_metadata for one in responses]),
        }


_SILENT: Any = {"callbacks": []}
_CALLS = ("tool_use", "function_call", "custom_tool_call", "tool_call", "tool_call_chunk")


class _Streamed:
    """Sorts the chunks' content into blocks, numbered from 1, and makes chunks of what is shown."""

    def __init__(self, turn: StreamedTurn) -> None:
        self.turn, self._chunks, self._pieces = turn, list[Any](), list[list[Any]]()
        self._numbers: dict[object, int] = {}
        self._is_plain, self._provider = True, dict[str, Any]()
        self.id: str | None = None

    def push(self, chunk: Any) -> Iterator[ChatGenerationChunk]:
        if not self._chunks:
            self.id = _own_id(chunk)
        self._chunks.append(chunk.model_copy(update={"content": ""}))
        self._provider |= {key: chunk.response_metadata[key] for key in _PROVIDER if key in chunk.response_metadata}
        self._is_plain &= isinstance(chunk.content, str) or not chunk.content
        for piece in _as_blocks(chunk.content):
            part = self._number(piece)
            self._pieces[part - 1].append(piece)
            if piece.get("type") in _CALLS:
                self.turn.hold(part)
            elif piece.get("type") == "text" and piece.get("text"):
                yield from self.chunks(self.turn.hear(part, piece["text"], self._block))

    def _number(self, piece: Any) -> int:
        """Pieces with one index are one block. Text with none continues the text before it."""
        is_text, last = piece.get("type") == "text", len(self._pieces)
        if "index" not in piece and is_text and last and self._pieces[-1][0].get("type") == "text":
            return last
        if (number := self._numbers.setdefault(piece.get("index", (last,)), last + 1)) > last:
            self._pieces.append([])
        return number

    def _block(self, part: int) -> Any:
        pieces: Any = [[{**piece, "index": 0}] for piece in self._pieces[part - 1]]
        merged: Any = merge_content(*pieces)
        block = {key: value for piece in reversed(merged) for key, value in piece.items() if key != "index"}
        return {**block, **self._index(part)}

    def _index(self, part: int) -> dict[str, Any]:
        first = self._pieces[part - 1][0] if part <= len(self._pieces) else {}
        return {"index": first.get("index", part - 1)}

    def _empty_text(self, part: int) -> dict[str, Any]:
        """The text of a block comes ahead of its other fields. They keep the order in which they are sent back."""
        first = self._pieces[part - 1][0] if part <= len(self._pieces) else {}
        known: dict[str, Any] = {
            key: [] for key, value in first.items() if isinstance(value, list) or key in ("type", "text")
        }
        return {**known, "type": "text", "text": "", **self._index(part)}

    def blocks(self) -> list[Any]:
        return [self._block(part + 1) for part in range(len(self._pieces))]

    def chunks(self, shown: Iterable[Shown]) -> Iterator[ChatGenerationChunk]:
        for part, text, block in shown:
            block = self._empty_text(part) if block is None else block
            content = text if self._is_plain else [{**block, "text": text} if block.get("type") == "text" else block]
            if content and block.get("type") != "output":
                message = AIMessageChunk(content=content, id=self.id, response_metadata=self._provider)
                yield ChatGenerationChunk(message=message)

    def response(self) -> Any:
        first, *rest = self._chunks or [AIMessageChunk(content="")]
        return first + rest if rest else first


_PROVIDER = ("model_provider", "output_version")


def _own_id(message: AIMessage) -> str | None:
    """The provider's id, and not that of the unheard run."""
    return None if (message.id or "").startswith("lc_") else message.id


def _as_blocks(content: Any) -> list[Any]:
    parts = content if isinstance(content, list) else [content]
    return [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts if part]


def as_messages(messages: list[Any]) -> list[BaseMessage]:
    return [(AIMessage if one["role"] == "assistant" else HumanMessage)(one["content"]) for one in messages]
