import asyncio
import json
import multiprocessing
import os
import signal
import time
from pathlib import Path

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
