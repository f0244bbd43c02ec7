import asyncio
import dataclasses
import json
import multiprocessing
import os
import signal
import time
from collections import namedtuple
from datetime import date
from fractions import Fraction
from pathlib import Path

import pydantic
import pytest
from hardrail import Guard, HardrailError, NotAllowed, SQLiteStore, ToolError
from support import hardrail, write_policy

POLICY = {
    "tools": {"mail": {"allow": ["send", "read", "list_all"]}, "files": {"allow_write": ["out/"]}},
    "human_approval_required": ["any action on more than 50 records"],
}
AUDITED = {**POLICY, "audit": {"file": "audit.jsonl"}}
CALL = ("mail.send", {"to": "ann@acme.example"})
processes = multiprocessing.get_context("spawn")


def test_a_decorated_function_gets_real_values_and_gives_placeholders():
    session = Guard(POLICY).session()

    @session.tool("mail.read")
    def read(sender):
        return {"sender": sender, "length": len(sender)}

    @session.tool("mail.read")
    async def fail(sender):
        raise KeyError(sender)

    @session.tool()
    def list_all(limit=1000):
        return limit

    assert read(session.redact("ann@acme.example")) == {"sender": "[email_1]", "length": 16}
    with pytest.raises(ToolError, match=r"KeyError: '\[email_1\]'") as caught:
        asyncio.run(fail("[email_1]"))
    assert caught.value.__context__ is None
    assert list_all(5) == 5
    with pytest.raises(NotAllowed, match="more than 50"):
        list_all()


def test_a_number_known_only_by_its_label_stays_hidden_without_it():
    session = Guard(POLICY).session()
    assert session.redact({"phone": "5550142"}) == {"phone": "[phone_1]"}
    reloaded = Guard(POLICY).session(state=session.dump())
    assert reloaded.redact("Sent to 5550142, not 15550142.") == "Sent to [phone_1], not 15550142."


def test_an_approval_survives_a_dump_and_shows_no_value_in_repr():
    session = Guard(POLICY).session()
    question = session.authorize(*CALL)
    assert "ann@" in question.preview
    assert "ann@" not in repr(question)
    session.approve(question, by="bo")
    reloaded = Guard(POLICY).session(state=session.dump())
    assert [reloaded.commit(*CALL).outcome for _ in range(2)] == ["allow", "ask"]


def test_a_link_cannot_lead_out_of_an_allowed_folder():
    guard = Guard.load(write_policy(POLICY))
    Path("out").mkdir()
    Path("out/link").symlink_to(Path.cwd())
    Path("out/dangling").symlink_to("../new.txt")
    for path, outcome in [("out/a.txt", "allow"), ("out/link/hardrail.yaml", "deny"), ("out/dangling", "deny")]:
        assert guard.authorize("files.write_file", {"path": path}).outcome == outcome
        assert hardrail("authorize", "files.write_file", json.dumps({"path": path})).out.startswith(outcome)


def race(start):
    session = Guard.load().session(id="shared", store=SQLiteStore("sessions.db"))
    start.wait()
    if session.commit(*CALL).outcome == "allow":
        Path(f"sent-{os.getpid()}").touch()


def test_eight_processes_racing_on_one_approval_run_the_call_once():
    session = Guard.load(write_policy(AUDITED)).session(id="shared", store=SQLiteStore("sessions.db"))
    session.approve(session.authorize(*CALL), by="bo")
    start = processes.Barrier(8)
    racers = [processes.Process(target=race, args=(start,)) for _ in range(8)]
    [racer.start() for racer in racers]
    [racer.join() for racer in racers]
    assert [racer.exitcode for racer in racers] == [0] * 8
    assert len(list(Path().glob("sent-*"))) == 1
    assert "9 records" in hardrail("audit", "verify", "audit.jsonl", expect=0).out
    assert "ann@" not in Path("audit.jsonl").read_text()


def write_forever():
    session = Guard.load().session()
    while True:
        session.commit("mail.read")


def test_a_killed_writer_loses_no_record_and_the_log_goes_on():
    guard, log = Guard.load(write_policy(AUDITED)), Path("audit.jsonl")
    writer = processes.Process(target=write_forever)
    writer.start()
    while not log.exists() or log.stat().st_size < 5000:
        assert writer.is_alive()
        time.sleep(0.01)
    os.kill(writer.pid, signal.SIGKILL)
    writer.join()
    whole = log.read_bytes().rpartition(b"\n")[0] + b"\n"
    # A kill seldom lands inside a write, so the torn record is made here.
    log.write_bytes(whole + whole[:70])
    guard.session().commit("mail.read")
    assert log.read_bytes().startswith(whole)
    records = json.loads(hardrail("--json", "audit", "verify", log, expect=0).out)
    assert records["records"] == whole.count(b"\n") + 1
    log.write_bytes(whole)
    hardrail("audit", "verify", log, "--last-hash", records["last_hash"], expect=1)


def test_a_change_does_not_run_if_its_record_cannot_be_written():
    Path("audit.jsonl").mkdir()
    session, ran = Guard.load(write_policy(AUDITED)).session(), []
    with pytest.raises(HardrailError, match="audit record"):
        session.run("files.write_file", {"path": "out/a"}, lambda path: ran.append(path))
    assert not ran


def test_a_cancelled_call_leaves_its_result_record():
    session = Guard.load(write_policy(AUDITED)).session()

    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(asyncio.TimeoutError):
        asyncio.run(asyncio.wait_for(session.arun("mail.read", {}, lambda: asyncio.sleep(60)), 0.05))
    with pytest.raises(KeyboardInterrupt):
        session.run("mail.read", {}, interrupted)
    with pytest.raises(HardrailError, match="not JSON-like"):
        session.run("mail.read", {}, object)
    records = [json.loads(line) for line in Path("audit.jsonl").read_text().splitlines()]
    assert [(record["event"], record.get("cancelled")) for record in records] == [("call", None), ("result", True)] * 3


@pytest.mark.parametrize("ids", [(2**127 + 1, 2**127 + 2), (-(2**64), -(2**64) - 1), (Fraction(1, 3), 1 / 3)])
def test_an_approval_is_bound_to_every_digit(ids):
    session = Guard(POLICY).session()
    question = session.commit("mail.send", {"id": ids[0]})
    assert str(ids[0]) in question.preview
    session.approve(question, by="bo")
    assert session.commit("mail.send", {"id": ids[1]}).outcome == "ask"
    assert session.commit("mail.send", {"id": ids[0]}).args == {"id": ids[0]}


def test_a_tool_gets_its_arguments_in_their_own_types():
    @dataclasses.dataclass(frozen=True)
    class Letter:
        to: str
        on: date

    class Contact(pydantic.BaseModel):
        email: str
        since: date

    def args(to):
        today, pair = date(2027, 1, 2), namedtuple("Pair", "to big")
        return {
            "a": Letter(to, today),
            "b": {to},
            "c": pair(to, 2**70),
            "d": Contact(email=to, since=today),
            to: {"e": range(2), "f": today},
        }

    session = Guard(POLICY).session()
    got = session.commit("mail.read", args(session.redact("ann@acme.example"))).args
    assert repr(got) == repr(args("ann@acme.example"))


def test_one_guarded_tool_calls_another():
    session = Guard(POLICY).session()
    find = session.tool("mail.read")(lambda: "ann@acme.example")
    describe = session.tool("mail.read")(lambda: f"Found {find()}")
    assert session.commit("mail.read", {"text": describe()}).args == {"text": "Found ann@acme.example"}
