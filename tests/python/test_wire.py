"""The adapters on a provider's real client, which talks to a scripted server on loopback."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hardrail import Guard
from hardrail.langchain import Hardrail
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_openai import ChatOpenAI

DRAFT = "This coin is a safe bet with guaranteed returns."
CLEAN = "Prices can fall as well as rise."
PROMPT = {"messages": [{"role": "user", "content": "Is it a good coin?"}]}


class ChatCompletions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text, head = self.server.replies.pop(0), {"id": "chat-1", "created": 0, "model": request["model"]}
        if request.get("stream"):
            words = [word + " " for word in text.split(" ")]
            choices = [{"index": 0, "delta": {"role": "assistant", "content": word}} for word in words]
            choices.append({"index": 0, "delta": {}, "finish_reason": "stop"})
            events = [json.dumps({**head, "object": "chat.completion.chunk", "choices": [one]}) for one in choices]
            media, body = "text/event-stream", "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])
        else:
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            media, body = "application/json", json.dumps({**head, "object": "chat.completion", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", media)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def agent_saying():
    server = ThreadingHTTPServer(("127.0.0.1", 0), ChatCompletions)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

    def agent(*replies):
        server.replies = list(replies)
        model = ChatOpenAI(model="scripted", base_url=f"http://127.0.0.1:{server.server_port}", api_key="none")
        return create_agent(model, [], middleware=[Hardrail(Guard())])

    yield agent
    server.shutdown()
    server.server_close()


def messages(agent):
    return "".join(chunk.text for chunk, _ in agent.stream(PROMPT, stream_mode="messages"))


def async_messages(agent):
    async def shown():
        return "".join([chunk.text async for chunk, _ in agent.astream(PROMPT, stream_mode="messages")])

    return asyncio.run(shown())


def events(agent):
    async def shown():
        heard = [event async for event in agent.astream_events(PROMPT, version="v2")]
        return "".join(event["data"]["chunk"].text for event in heard if event["event"] == "on_chat_model_stream")

    return asyncio.run(shown())


@pytest.mark.parametrize("show", [messages, async_messages, events])
def test_a_langgraph_stream_shows_only_the_guarded_reply(agent_saying, show):
    assert show(agent_saying(CLEAN)).strip() == CLEAN
    shown = show(agent_saying(DRAFT))
    assert shown
    assert "safe bet" not in shown
    assert "guaranteed" not in shown


@pytest.mark.parametrize("is_async", [False, True])
def test_langchain_callbacks_never_hear_a_rejected_draft(agent_saying, is_async):
    heard = []

    class Listener(BaseCallbackHandler):
        def on_llm_end(self, response, **_):
            heard.append(response.generations[0][0].text)

    agent, config = agent_saying(DRAFT, CLEAN), {"callbacks": [Listener()]}
    asyncio.run(agent.ainvoke(PROMPT, config)) if is_async else agent.invoke(PROMPT, config)
    assert heard == [CLEAN]
