"""Sessions in stores, sync and async, with a real Redis server."""

import asyncio
import json
import multiprocessing
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
import redis
from drivers import LangChain, PydanticAI
from hardrail import Guard, HardrailError, MemoryStore, NotAllowed, RedisStore, SQLiteStore

POLICY = {"tools": {"mail": {"allow": ["send", "read"]}}}
MANY = " ".join(f"p{number}@acme.example" for number in range(1000))
RACES = 1000
guard = Guard(POLICY)


@pytest.fixture
def socket():
    """A short path in the test's own folder."""
    server = subprocess.Popen(
        ["redis-server", "--port", "0", "--unixsocket", "redis.sock", "--save", ""], stdout=subprocess.DEVNULL
    )
    while not Path("redis.sock").exists():
        assert server.poll() is None
        time.sleep(0.01)
    yield "redis.sock"
    server.kill()
    server.wait()


class Bare:
    """Only what a store must have."""

    def __init__(self):
        self.texts = {}
        self.get = self.texts.get

    def swap(self, key, expected, new):
        is_current = self.texts.get(key) == expected
        self.texts.update({key: new} if is_current else {})
        return is_current


class Async:
    def __init__(self):
        self.inner = Bare()

    async def get(self, key):
        await asyncio.sleep(0)
        return self.inner.get(key)

    async def swap(self, *args):
        await asyncio.sleep(0)
        return self.inner.swap(*args)


@pytest.fixture(params=["bare", "memory", "sqlite", "redis", "redis, decoding"])
def store(request):
    if "redis" in request.param:
        path = request.getfixturevalue("socket")
        return RedisStore(redis.Redis(unix_socket_path=path, decode_responses="decoding" in request.param))
    return {"bare": Bare, "memory": MemoryStore, "sqlite": lambda: SQLiteStore("sessions.db")}[request.param]()


def test_a_long_session_opens_in_another_worker_and_a_pending_call_is_answered_there(store):
    agent = guard.session(id="a", store=store)
    agent.redact(MANY)
    with pytest.raises(NotAllowed):
        agent.run("mail.send", {"to": "[email_1000]"}, dict)
    desk = Guard(POLICY).session(id="a", store=store)
    [call] = desk.pending()
    assert json.loads(json.dumps(call))["preview"] == 'mail.send {"to":"p999@acme.example"}'
    assert "acme" not in repr(call)
    desk.approve(call.id, by="bo")
    assert agent.run("mail.send", {"to": "[email_1000]"}, dict) == {"to": "[email_1000]"}
    if hasattr(store, "delete"):
        store.delete("a")
        assert guard.session(id="a", store=store).restore("[email_1]") == "[email_1]"


@pytest.mark.parametrize("kind", ["own", "redis"])
def test_an_async_store(kind, socket):
    async def talk():
        store = Async() if kind == "own" else RedisStore(redis.asyncio.Redis(unix_socket_path=socket))
        session = guard.session(id="a", store=store)
        with pytest.raises(HardrailError, match="store is async"):
            session.redact("ann@acme.example")
        seen = await asyncio.gather(*(session.aredact(address) for address in MANY.split()))
        assert seen == [f"[email_{number}]" for number in range(1, 1001)]
        other = await Guard(POLICY).asession(id="a", store=store)
        assert (await other.areply(lambda _: "[email_7]")).text == "p6@acme.example"
        assert "".join((await other.astream()).wrap(["[ema", "il_7]"])) == "p6@acme.example"

        @other.tool("mail.read")
        async def read(sender):
            return len(sender)

        assert await read("[email_1]") == 15

    asyncio.run(talk())


@pytest.mark.parametrize("framework", [LangChain, PydanticAI])
def test_an_adapter_takes_an_async_store(provider, framework):
    agent = framework(guard, provider(["Hi [email_1]."]).url, streams=True, store=Async())
    assert agent.run("I am ann@acme.example") == "Hi ann@acme.example."


def test_a_store_that_fails_allows_nothing():
    store = Bare()
    session = guard.session(id="a", store=store)
    for swap in (lambda *_: 1 / 0, lambda *_: None, lambda *_: False):
        store.swap = swap
        with pytest.raises(HardrailError) as caught:
            session.commit("mail.read", call_id=1)
        assert caught.value.code == "host_failed"


def test_a_failed_write_quotes_no_hidden_value():
    def swap(key, expected, new):
        raise OSError(f"cannot write {new}")

    store = Bare()
    session = guard.session(id="a", store=store)
    session.hide("Ann Lee")
    store.swap = swap
    with pytest.raises(HardrailError, match="OSError: cannot write") as caught:
        session.redact("Ann Lee, ann@acme.example, phone 5550142")
    assert [value for value in ("Ann Lee", "acme", "5550142") if value in str(caught.value)] == []


def test_redis_holds_nothing_readable_and_removes_all_of_an_expired_session(socket):
    client, policy = redis.Redis(unix_socket_path=socket), {"sessions": {"expire_after": "1h", "key_from_env": "K"}}
    session = Guard(policy, env={"K": "made up"}).session(id="a", store=RedisStore(client))
    session.redact(MANY)
    session.redact("ann@acme.example")
    assert [3590 < client.ttl(key) <= 3600 for key in client.scan_iter()] == [True, True]
    assert b"acme" not in client.get("hardrail:{a}") + b"".join(client.hvals("hardrail:{a}:parts"))


def test_sqlite_removes_an_expired_session_from_the_file(monkeypatch):
    expiring, store = Guard({"sessions": {"expire_after": "1h"}}), SQLiteStore("sessions.db")
    old = expiring.session(id="old", store=store)
    old.redact(MANY)
    old.redact("ann@acme.example")
    later = time.time() + 3601
    monkeypatch.setattr(time, "time", lambda: later)
    expiring.session(id="older", store=store)
    with closing(sqlite3.connect("sessions.db")) as connection:
        assert connection.execute("SELECT id FROM hardrail_sessions").fetchall() == [("older",)]
    assert b"ann@" not in Path("sessions.db").read_bytes()


def race(start, ids):
    client = redis.Redis(unix_socket_path="redis.sock")
    for number, id in enumerate(ids):
        session = guard.session(id=str(number), store=RedisStore(client))
        start.wait(60)
        # The other worker may have run the call already.
        with suppress(HardrailError):
            session.approve(id, by="bo")
        try:
            session.run("mail.send", {"to": "bo"}, lambda to, number=number: client.hincrby("runs", str(number)))
        except NotAllowed:
            client.incr("refused")


def test_two_workers_given_one_approval_at_once_run_it_once(socket):
    client, processes = redis.Redis(unix_socket_path=socket), multiprocessing.get_context("fork")
    sessions = [guard.session(id=str(number), store=RedisStore(client)) for number in range(RACES)]
    start, ids = processes.Barrier(2), [session.commit("mail.send", {"to": "bo"}).ticket for session in sessions]
    workers = [processes.Process(target=race, args=(start, ids)) for _ in range(2)]
    [worker.start() for worker in workers]
    [worker.join() for worker in workers]
    assert [worker.exitcode for worker in workers] == [0, 0]
    assert client.hvals("runs") == [b"1"] * RACES
    assert int(client.get("refused")) == RACES
