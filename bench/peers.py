"""The wheel beside its peers, one call a text."""

import json
import re
from collections.abc import Iterator
from typing import Any

import cedarpy
import hyperscan
import redactix
from hardrail import Guard
from timing import ROOT, best, over

Row = dict[str, Any]

PROMISE = re.compile("guaranteed return|risk-free|safe bet", re.IGNORECASE)
DOSE = re.compile(r"take \d+ mg", re.IGNORECASE)
MONEY = re.compile("invest|stock|crypto|fund", re.IGNORECASE)
BARE_PATTERNS = [rb"[\w.+-]+@[\w-]+\.[\w.-]+", rb"\+?\d[\d .-]{7,}\d", rb"sk-[\w-]{20,}", rb"AKIA[0-9A-Z]{16}"]


def three_regexes(text: str) -> bool:
    return not any([PROMISE.search(text), DOSE.search(text), MONEY.search(text) and "Not financial advice" not in text])


def row(work: str, peer: str, times: list[float], count: int, runtime: str = "Python") -> Row:
    return {"work": work, "runtime": runtime, "peer": peer, "own": times[0] / count, "other": times[1] / count}


def rows(texts: list[str]) -> Iterator[Row]:
    guard = Guard()
    yield row("check", "three regexes", best([over(texts, guard.check), over(texts, three_regexes)]), len(texts))
    yield row("redact", "pyredactix", best([over(texts, guard.redact), over(texts, redactix.redact)]), len(texts))

    database, encoded = hyperscan.Database(), [text.encode() for text in texts]
    database.compile(expressions=BARE_PATTERNS)
    scan = over(encoded, lambda text: database.scan(text, match_event_handler=lambda *_: None))
    yield row("redact", "Hyperscan, detection only", best([over(texts, guard.redact), scan]), len(texts))

    workload = json.loads((ROOT / "bench/workload.json").read_text())
    guard, calls = Guard(workload["policy"]), workload["calls"] * 200
    policies, entities = cedarpy.PolicySet.from_str(workload["cedar"]), cedarpy.Entities.from_json_str("[]")
    for call in calls:
        action, context = f'Action::"{call["tool"]}"', {"records": call["records"]}
        call["request"] = {"principal": 'Agent::"a"', "action": action, "resource": 'Tool::"t"', "context": context}

    def own(call: Row) -> bool:
        return guard.authorize(call["tool"], call["args"]).outcome == "allow"

    def cedar(call: Row) -> bool:
        return bool(cedarpy.is_authorized(call["request"], policies, entities).allowed)

    assert all(own(call) == cedar(call) == call["allowed"] for call in calls)
    yield row("authorize", "cedarpy", best([over(calls, own), over(calls, cedar)]), len(calls))
