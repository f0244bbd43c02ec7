"""The HTTP client that a guarded SDK client sends through. It takes `httpx2` and `httpx` alike, sync or async."""

from __future__ import annotations

import contextlib
import functools
import inspect
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from typing import Any, TypeVar

from ._adapter import Conversation
from ._errors import HardrailError
from ._link import now
from ._relay import Relay

Client = TypeVar("Client")
# They describe the provider's bytes, and not the guarded ones.
_OF_THE_BYTES = ("content-length", "content-encoding", "transfer-encoding")


def guarded_client(client: Client, conversation: Conversation, own_error: type[Exception] | None = None) -> Client:
    """A copy of an SDK's client that shares its connections. The SDK lets only its `own_error` through unchanged."""
    original: Any = client
    http = getattr(original._client, "unguarded", original._client)
    base = next(kind for kind in type(http).__mro__ if kind.__module__ in ("httpx", "httpx2"))
    copy: Any = type(original).copy(original, http_client=_guarding(base)(http, conversation, own_error))

    def with_options(**options: Any) -> Any:
        return guarded_client(type(copy).copy(copy, **options), conversation, own_error)

    def refuse_socket(*_: object, **__: object) -> None:
        raise HardrailError("hardrail cannot guard a WebSocket, as of realtime or responses.connect")

    copy.copy = copy.with_options = with_options
    copy._websocket_query_params = copy._configure_realtime = refuse_socket
    guarded: Client = copy
    return guarded


@functools.cache
def _guarding(base: Any) -> Any:
    """An SDK checks the type of its HTTP client. This one has no state of its own."""
    httpx, is_async = sys.modules[base.__module__], inspect.iscoroutinefunction(base.send)

    class Guarding(base):  # type: ignore[misc]
        def __init__(self, http: Any, conversation: Conversation, own_error: type[Exception] | None) -> None:
            self.unguarded, self._exchange = http, functools.partial(_Exchange, httpx, http, conversation, own_error)
            closing = "aclose" if is_async else "close"
            self.build_request = http.build_request
            setattr(self, closing, getattr(http, closing))

        def __getattr__(self, name: str) -> Any:
            return getattr(self.unguarded, name)

        def send(self, request: Any, **options: Any) -> Any:
            response = self._exchange(request, options, is_async).response()
            return response if is_async else now(response)

    return Guarding


@functools.cache
def _body_type(httpx: Any) -> Any:
    class Body(httpx.SyncByteStream, httpx.AsyncByteStream):  # type: ignore[misc]
        def __init__(self, exchange: _Exchange) -> None:
            self._chunks, self.aclose = exchange.chunks(), exchange.close

        def __aiter__(self) -> AsyncIterator[bytes]:
            return self._chunks

        def __iter__(self) -> Iterator[bytes]:
            with contextlib.suppress(StopAsyncIteration):
                while True:
                    yield now(self._chunks.__anext__())

        def close(self) -> None:
            now(self.aclose())

    return Body


def _with_body(message: Any, body: bytes) -> Any:
    """A copy of a request or a response that has been read. To build one anew takes as long as all the guard's work."""
    copy = object.__new__(type(message))
    vars(copy).update(vars(message), headers=message.headers.copy(), _content=body)
    copy.headers["content-length"] = str(len(body))
    return copy


class _Exchange:
    """Written once, as coroutines, which a sync client runs with nothing to wait for."""

    _relay: Relay

    def __init__(
        self,
        httpx: Any,
        http: Any,
        conversation: Conversation,
        own_error: type[Exception] | None,
        request: Any,
        options: dict[str, Any],
        is_async: bool,
    ) -> None:
        self._httpx, self._http, self._conversation, self._own_error = httpx, http, conversation, own_error
        self._request, self._options, self._is_async = request, options, is_async
        self._upstream: Any = None

    async def response(self) -> Any:
        with self._raising():
            request = self._request
            is_json = "json" in request.headers.get("content-type", "json")
            body = (await self._do(request, "read")).decode() if is_json else "not JSON"
            relay = self._relay = await Relay.open(self._conversation, (request.method, request.url.path, body))
            if relay.step.action == "pass":
                return await self._send()
            while relay.goes_on():
                if relay.step.action == "send" and not (await self._send()).is_success:
                    return self._upstream
                if relay.step.is_stream:
                    return self._made("text/event-stream", stream=_body_type(self._httpx)(self))
                if relay.step.action == "send":
                    relay.push((await self._do(self._upstream, "read")).decode("utf-8-sig", "replace"))
                await relay.settle()
            if relay.step.body is None:
                return self._upstream
            if self._upstream is None:
                return self._made("application/json", content=relay.step.body)
            return _with_body(self._upstream, relay.step.body.encode())

    async def chunks(self) -> AsyncGenerator[bytes]:
        relay = self._relay
        with self._raising():
            yield relay.step.output.encode()
            while relay.goes_on():
                if relay.step.action == "send":
                    async for text in self._texts():
                        if shown := relay.push(text):
                            yield shown.encode()
                yield (await relay.settle()).encode()
                if relay.step.action == "send" and not (await self._send()).is_success:
                    await self.close()
                    if relay.step.otherwise is None:
                        message = f"the provider answered {self._upstream.status_code} when the model was asked again"
                        raise HardrailError(message, "host_failed")
                    yield relay.step.otherwise.encode()
                    return

    async def close(self) -> None:
        if self._upstream is not None:
            await self._do(self._upstream, "close")

    async def _send(self) -> Any:
        request, body = self._request, self._relay.step.body
        if body is not None:
            request = _with_body(request, body.encode())
            request.stream = self._httpx.ByteStream(request.content)
            if self._upstream is not None:
                request.headers.pop("idempotency-key", None)
        options = {**self._options, "stream": True} if self._relay.step.is_stream else self._options
        sent = self._http.send(request, **options)
        self._upstream = await sent if self._is_async else sent
        return self._upstream

    async def _texts(self) -> AsyncIterator[str]:
        if self._is_async:
            async for text in self._upstream.aiter_text():
                yield text
        else:
            for text in self._upstream.iter_text():
                yield text

    async def _do(self, target: Any, method: str) -> Any:
        return await getattr(target, f"a{method}")() if self._is_async else getattr(target, method)()

    def _made(self, media_type: str, **body: Any) -> Any:
        given = self._upstream.headers.items() if self._upstream else []
        headers = {**{name: value for name, value in given if name not in _OF_THE_BYTES}, "content-type": media_type}
        return self._httpx.Response(200, headers=headers, request=self._request, **body)

    @contextlib.contextmanager
    def _raising(self) -> Iterator[None]:
        try:
            yield
        except HardrailError as error:
            if self._own_error and not isinstance(error, self._own_error):
                error.__class__ = type(type(error).__name__, (type(error), self._own_error), {"__module__": "hardrail"})
            raise
