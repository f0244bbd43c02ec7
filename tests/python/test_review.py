import json
import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hardrail import Guard
from support import ROOT, SECRET, hardrail, write_policy

SNAPSHOT = Path(__file__).with_name("review.snapshot.md")


def test_the_review_of_the_example_policy():
    # The exception would expire, and the fingerprint follows the packs.
    write_policy((ROOT / "examples/outbound/hardrail.yaml").read_text("utf-8").replace("2027-06-30", "2127-06-30"))
    page = hardrail("review", expect=1).out.replace(Guard.load().fingerprint, "FINGERPRINT")
    page = re.sub(r"r-[\da-f]{12}", "EDITION", re.sub(r"(?<=Reviewed on )[\d-]+", "DATE", page))
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT.write_text(page, "utf-8")
    assert page == SNAPSHOT.read_text("utf-8"), "if the change is meant, run with UPDATE_SNAPSHOTS=1"


def test_policy_text_stays_text():
    attack = "<script>a</script> | [x](https://a.example)\n# b"
    write_policy({"agent": attack, "data": {"legal_basis": attack}, "vendors": [{"name": attack}]})
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(hardrail("review", "--format", "html").out)
    assert "table" in tags
    assert not tags & {"script", "a", "link", "img"}
    assert not re.search(r"(?<!\\)<script|(?<!\\)\[x|^# b", hardrail("review").out, re.MULTILINE)


def test_it_flags_what_needs_a_second_look_and_what_is_never_used():
    exception = {"tool": "crm.send", "because": "Once.", "approved_by": "a", "expires": "2020-01-01"}
    policy = {
        "tools": {"crm": {"allow": ["read", "list_deals", "send", "execute_sql", "update_lead"]}},
        "untrusted": {"readers": ["crm.update_lead"]},
        "routines": {"nightly": {"exceptions": [exception]}},
        "data": {"fields": {"crm.read": {"email": ""}}},
        "audit": {"file": "audit.jsonl"},
    }
    Guard.load(write_policy(policy)).session().commit("crm.read")
    review = json.loads(hardrail("--json", "review", expect=1).out)
    for flag in ("Guessed", "expired on 2020-01-01", "execute_sql is a generic", "can also write", "no justification"):
        assert flag in " ".join(review["flags"])
    assert review["unused_permissions"] == ["crm.list_deals", "crm.send", "crm.execute_sql", "crm.update_lead"]


def check(name, *options):
    review = json.loads(hardrail("--json", *options, "review", expect=1).out)
    return next(item for item in review["checks"] if item["name"] == name)


@pytest.fixture
def _repository(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    subprocess.run(["git", "init", "--quiet"], check=True)


@pytest.mark.usefixtures("_repository")
def test_a_hook_counts_only_if_git_will_run_it():
    write_policy({})
    Path(".pre-commit-config.yaml").write_text("repos: [{hooks: [{id: hardrail-secrets}]}]")
    assert check("Secrets")["status"] == "open"
    hardrail("hook", "install", expect=0)
    assert check("Secrets")["status"] == "done"
    hook = Path(".git/hooks/pre-push")
    hook.chmod(0o644)
    assert check("Secrets")["status"] == "open"
    hook.chmod(0o755)
    hook.write_text('#!/bin/sh\nhardrail hook pre-push "$@" || true\n')
    assert check("Secrets")["status"] == "needs_person"


@pytest.mark.usefixtures("_repository")
def test_the_whole_repository_is_searched_for_secrets():
    hardrail("hook", "install", expect=0)
    Path("agent").mkdir()
    Path("agent/hardrail.yaml").write_text("agent: a")
    Path("settings.py").write_text(SECRET)
    assert check("Secrets", "--policy", "agent/hardrail.yaml")["status"] == "open"
