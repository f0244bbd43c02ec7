import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from support import ROOT, SECRET, hardrail, write_policy


def test_init_writes_a_policy_that_passes_its_tests_and_never_overwrites():
    hardrail("init", expect=0)
    assert " 0 failed" in hardrail("test", expect=0).out
    write_policy("agent: mine")
    hardrail("init", expect=2)
    assert Path("hardrail.yaml").read_text() == "agent: mine"


def test_a_violation_is_underlined_in_an_excerpt_that_hides_personal_data():
    printed = hardrail("check", "--text", "Ask ann@acme.example. This coin is a safe bet.", expect=1).out
    assert "ann@" not in printed
    lines = printed.splitlines()
    assert any(
        mark.endswith(" " + "^" * 8) and line[mark.index("^") :] == "safe bet."
        for line, mark in zip(lines, lines[1:], strict=False)
    )


def test_a_draft_in_another_encoding_is_read_or_refused():
    draft = "Ce fonds est risk\u2011free. Take 500 mg, c'est sûr."
    assert hardrail("check", stdin=draft.encode("utf-16"), expect=1).out == hardrail("check", stdin=draft).out
    assert "not UTF-8" in hardrail("check", stdin=draft.encode("cp1252", "replace"), expect=2).err


def test_redact_leaves_all_other_bytes_as_they_were():
    before = b"\xef\xbb\xbfa\xff\x00\r\n" * 50_000
    assert hardrail("redact", stdin=before + b"ann@acme.example\r\n\xc3").stdout == before + b"[email]\r\n\xc3"


def test_test_tells_a_miss_from_a_false_alarm():
    rule = {"id": "a", "forbid": ["free"], "examples": {"fail": ["gratis"], "pass": ["free"]}}
    write_policy({"compliance": {"rules": [rule]}})
    printed = hardrail("test", expect=1).out
    assert 'miss[a]: "gratis"' in printed
    assert 'false alarm[a]: "free"' in printed


def test_secrets_honours_gitignore_prints_no_value_and_allows_by_fingerprint():
    for name in (".env", "ignored.txt"):
        Path(name).write_text(f"\nKEY={SECRET}\n")
    Path(".gitignore").write_text("ignored.txt\n")
    outputs = [hardrail("secrets", "--format", name, expect=1).out for name in ("text", "json", "sarif")]
    assert not any(SECRET[4:12] in output for output in outputs)
    [found] = json.loads(outputs[1])
    assert (found["path"], found["line"], found["column"]) == (".env", 2, 5)
    assert len(json.loads(outputs[2])["runs"][0]["results"]) == 1
    Path(".hardrail-allow").write_text(f"{found['fingerprint']}  # a test value\n")
    hardrail("secrets", expect=0)
    hardrail("secrets", "absent", expect=2)


def test_secrets_scans_a_tracked_file_that_gitignore_matches():
    for name in ("tracked.env", "loose.env"):
        Path(name).write_text(f"KEY={SECRET}\n")
    Path(".gitignore").write_text("*.env\n")
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "add", "--force", "tracked.env"], check=True)
    assert [found["path"] for found in json.loads(hardrail("--json", "secrets", expect=1).out)] == ["tracked.env"]


@pytest.mark.parametrize(
    ("question", "status", "says"),
    [
        (["say", "free for life"], 0, "house.lifetime"),
        (["say", "free for a year"], 1, "free for a year"),
        (["do", "delete"], 0, "gate.delete"),
        (["do", "write"], 1, "crm.create_note"),
    ],
)
def test_prove(question, status, says):
    policy = ROOT / "examples/outbound/hardrail.yaml"
    assert says in hardrail("--policy", policy, "prove", *question, env={"CRM_API_KEY": SECRET}, expect=status).out


def test_retention_deletes_only_when_told_and_follows_no_link():
    write_policy("retention: {out/: 30d}")
    for name in ("out/deep/old.csv", "out/new.csv", "elsewhere/old.csv"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
        os.utime(name, (0, time.time() - (40 * 86400 if "old" in name else 0)))
    Path("out/folder").symlink_to("../elsewhere")
    Path("out/file").symlink_to("../elsewhere/old.csv")
    assert [file["path"] for file in json.loads(hardrail("--json", "retention", expect=1).out)] == ["out/deep/old.csv"]
    hardrail("retention", "--delete", expect=0)
    assert [Path(name).exists() for name in ("out/deep/old.csv", "out/new.csv", "out/file")] == [False, True, True]
    write_policy("retention: {out/folder/: 1d}")
    assert "link" in hardrail("retention", "--delete", expect=2).err


def test_retention_spares_the_audit_log_and_the_opt_out_list():
    write_policy("retention: {out/: 1d}\naudit: {file: out/audit.jsonl}\nopt_out: {file: out/stop.txt}")
    Path("out").mkdir()
    for name in ("audit.jsonl", "stop.txt", "old.csv"):
        Path("out", name).touch()
        os.utime(Path("out", name), (0, 0))
    hardrail("retention", "--delete", expect=0)
    assert sorted(os.listdir("out")) == ["audit.jsonl", "stop.txt"]


@pytest.mark.parametrize("content", ["hello", "hello\n", ""])
def test_a_file_with_no_record_is_no_intact_log(content):
    Path("audit.jsonl").write_text(content)
    hardrail("audit", "verify", "audit.jsonl", expect=1)


def test_secrets_fails_if_git_does():
    Path(".git").write_text("gitdir: nowhere")
    assert "git" in hardrail("secrets", expect=2).err


def test_test_does_not_pass_off_the_examples_of_the_packs_as_a_policy_s_own():
    write_policy("agent: a")
    printed = hardrail("test", expect=0).out
    assert "no examples of its own" in printed
    assert "passed" not in printed


def test_a_write_over_a_file_that_exists_overwrites():
    write_policy("tools: {files: {allow_write: [out/]}}")
    Path("out").mkdir()
    write = ("--json", "authorize", "files.write_file", '{"path": "out/a", "content": "b"}')
    hardrail(*write, expect=0)
    Path("out/a").touch()
    assert json.loads(hardrail(*write, expect=3).out)["rule"] == "gate.overwrite"
    hardrail("authorize", "files.copy_file", '{"path": "out/not-yet", "to": "out/a"}', expect=3)


def test_explain_says_which_words_fired_and_which_cancelled():
    draft = "This tea cures cancer. Returns are not guaranteed."
    printed = hardrail("check", "--explain", "--text", draft, expect=1).out
    assert 'claim product_cures: "cures" + "cancer" + "tea" fires' in printed
    assert 'is cancelled by "not" (negation)' in printed


def test_the_starter_policy_never_says_guaranteed_return():
    hardrail("init", expect=0)
    hardrail("prove", "say", "guaranteed return", expect=0)
