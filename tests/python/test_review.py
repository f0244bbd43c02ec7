import json
import os
import re
from html.parser import HTMLParser
from pathlib import Path

from hardrail import Guard
from support import ROOT, hardrail, write_policy

SNAPSHOT = Path(__file__).with_name("review.snapshot.md")


def test_the_review_of_the_example_policy():
    # The exception would expire, and the fingerprint follows the packs.
    write_policy((ROOT / "examples/outbound/hardrail.yaml").read_text("utf-8").replace("2027-06-30", "2127-06-30"))
    page = hardrail("review", expect=1).out.replace(Guard.load().fingerprint, "FINGERPRINT")
    page = re.sub(r"(?<=[Rr]eviewed on )[\d-]+", "DATE", page)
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
