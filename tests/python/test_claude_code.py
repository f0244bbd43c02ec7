import json
from pathlib import Path

import pytest
from support import SECRET, hardrail, write_policy

POLICY = {
    "tools": {
        "claude": {"allow": ["Bash"]},
        "crm": {"allow": ["read_contact", "create_note", "buy_list"]},
        "files": {"allow_read": ["src/"], "allow_write": ["src/"]},
    },
    "describe": {"crm.buy_list": {"amount": "cost"}},
    "limits": {"spend": {"per_session": 10}},
    "untrusted": {"readers": ["crm.read_contact"]},
}


@pytest.fixture(autouse=True)
def _policy():
    write_policy(POLICY)


def hook(tool, args, session="a", **more):
    name = "PostToolUse" if "tool_response" in more else "PreToolUse"
    event = {"hook_event_name": name, "session_id": session, "cwd": str(Path.cwd()), "tool_use_id": "1"}
    printed = hardrail(
        "hook", "claude-code", stdin=json.dumps(event | {"tool_name": tool, "tool_input": args} | more), expect=0
    )
    return json.loads(printed.out)["hookSpecificOutput"] if printed.out else None


def decision(*call, **more):
    return (hook(*call, **more) or {}).get("permissionDecision")


def test_an_allowed_call_prints_nothing_and_the_rest_say_why():
    assert hook("Read", {"file_path": str(Path("src/a.py").absolute())}) is None
    assert decision("Read", {"file_path": str(Path(".env").absolute())}) == "deny"
    assert decision("Glob", {"path": "src", "pattern": "../*"}) == "deny"
    assert decision("Bash", {"command": "ls"}) == "ask"
    assert decision("Bash", {"command": f"echo {SECRET}"}) == "deny"
    assert "does not allow" in hook("WebFetch", {})["permissionDecisionReason"]


def test_results_are_redacted_and_placeholders_come_back():
    Path("src").mkdir()
    Path("src/a").write_text(SECRET)
    seen = hook("Read", {"file_path": "src/a"}, tool_response={"file": {"content": f"ann@acme.example {SECRET}"}})
    assert seen["updatedToolOutput"] == {"file": {"content": "[email_1] [secret]"}}
    assert (
        hook("Write", {"file_path": "src/b", "content": "[email_1]"})["updatedInput"]["content"] == "ann@acme.example"
    )
    assert decision("Write", {"file_path": "src/a", "content": "[email_1] [secret]"}) == "deny"


def test_each_session_remembers_its_reads_and_its_budget():
    assert decision("mcp__crm__buy_list", {"cost": 6}) == "ask"
    hook("mcp__crm__buy_list", {"cost": 6}, tool_response="bought")
    assert decision("mcp__crm__buy_list", {"cost": 6}) == "deny"
    hook("mcp__crm__read_contact", {})
    assert [decision("mcp__crm__create_note", {}, session=session) for session in "ab"] == ["deny", None]


def test_every_failure_blocks():
    for event in ["", "{}", '{"hook_event_name": "PreToolUse"}']:
        hardrail("hook", "claude-code", stdin=event, expect=2)
    write_policy("tols: {}")
    hardrail("hook", "claude-code", stdin="{}", expect=2)
