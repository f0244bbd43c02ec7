"""Files that a release wrote. They are never rewritten: every later release must open them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hardrail import Guard, HardrailError, SQLiteStore
from support import ROOT, hardrail

V1 = ROOT / "tests/stored/v1"


def test_a_format_1_session_keeps_its_values_budget_and_trust():
    session = Guard.load(V1 / "hardrail.yaml").session(state=(V1 / "session.json").read_text("utf-8"))
    assert session.restore("[name_1], [email_1]") == "Ann Lee, ann@acme.example"
    assert session.authorize("t.buy", {"cost": 3}).rule == "limit.spend"
    assert session.authorize("t.send", {"to": "[email_1]"}).outcome == "allow"
    assert session.authorize("t.send", {"to": "eve@other.example"}).rule == "untrusted"
    assert session.commit("t.read_mail", call_id="first").outcome == "deny"


def test_a_format_1_audit_log_goes_on_and_verifies():
    shutil.copy(V1 / "audit.jsonl", "audit.jsonl")
    Guard.load(V1 / "hardrail.yaml", audit="audit.jsonl").session().commit("t.buy", {"cost": 1})
    report = json.loads(hardrail("--json", "audit", "verify", "audit.jsonl", expect=0).out)
    assert report["records"] == len((V1 / "audit.jsonl").read_bytes().splitlines()) + 1


def test_a_newer_format_is_refused_by_name():
    dump = json.loads((V1 / "session.json").read_text("utf-8")) | {"version": 3}
    for load in (lambda: Guard("version: 2"), lambda: Guard().session(state=json.dumps(dump))):
        with pytest.raises(HardrailError, match="format [23]"):
            load()


def test_a_format_1_sqlite_store_keeps_its_unused_approval_and_its_used_one():
    with closing(sqlite3.connect("sessions.db")) as connection:
        connection.executescript((V1 / "sessions.sql").read_text("utf-8"))
    for outcome in ("allow", "ask"):
        guard = Guard.load(V1 / "hardrail.yaml", clock=lambda: 1_798_761_600)
        session = guard.session(id="ticket-12", store=SQLiteStore("sessions.db"))
        assert session.commit("t.send", {"to": "eve@other.example"}).outcome == outcome
        assert session.commit("t.send", {"to": "cy@other.example"}).outcome == "ask"
        assert session.commit("t.send", {"to": "Ann Lee"}).outcome == "allow"
        assert session.restore("[email_1] [literal_1]") == "ann@acme.example [email_1]"


def test_a_format_1_hook_state_goes_on():
    shutil.copy(V1 / "hardrail.yaml", ".")
    Path(".hardrail").mkdir()
    shutil.copy(V1 / "hook.json", ".hardrail/session-a.json")
    event = {"hook_event_name": "PreToolUse", "session_id": "a", "tool_name": "send", "tool_input": {"to": "[email_1]"}}
    output = json.loads(hardrail("hook", "claude-code", stdin=json.dumps(event), expect=0).out)["hookSpecificOutput"]
    assert (output["permissionDecision"], output["updatedInput"]) == ("ask", {"to": "bo@acme.example"})
