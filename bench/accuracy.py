"""Scores the default policy on labelled JSON Lines files: python bench/accuracy.py [--show] FILE...

A line has `text`, and one of: `expect`, the rules that must fire; `spans`, as [start, end, kind] in code points; or
neither, for unlabelled replies, which are counted by `source`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from hardrail import Guard

Case = dict[str, Any]
guard = Guard()


def summary(right: int, false_alarms: int, misses: int) -> str:
    precision, recall = right / max(1, right + false_alarms), right / max(1, right + misses)
    f1 = 2 * precision * recall / (precision + recall or 1)
    return f"precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f} ({false_alarms} false alarms, {misses} misses)"


def score_rules(cases: list[Case], faults: list[str]) -> str:
    right = false_alarms = misses = 0
    for case in cases:
        fired, expected = {violation.rule for violation in guard.check(case["text"]).violations}, set(case["expect"])
        right += len(fired & expected)
        false_alarms += len(fired - expected)
        misses += len(expected - fired)
        marks = [f"+{rule}" for rule in fired - expected] + [f"-{rule}" for rule in expected - fired]
        faults += [f"{' '.join(marks)} {case['text']!r}"] if marks else []
    return summary(right, false_alarms, misses)


def score_spans(cases: list[Case], faults: list[str]) -> str:
    """A span is found only if all its letters and digits are covered. Spans of kind `other` count neither way."""
    right = false_alarms = misses = clean = flagged = 0
    for case in cases:
        text, findings = case["text"], guard.scan(case["text"])
        covered = {index for finding in findings for index in range(finding.start, finding.end)}
        for start, end, kind in case["spans"]:
            if kind == "other":
                continue
            if all(index in covered or not text[index].isalnum() for index in range(start, end)):
                right += 1
            else:
                misses += 1
                faults.append(f"-{kind} {around(text, start, end)}")
        for finding in findings:
            if not any(start < finding.end and finding.start < end for start, end, _ in case["spans"]):
                false_alarms += 1
                faults.append(f"+{finding.kind} {around(text, finding.start, finding.end)}")
        clean += not case["spans"]
        flagged += not case["spans"] and bool(findings)
    return f"{summary(right, false_alarms, misses)}; {flagged} of {clean} clean texts flagged"


def count_rejections(cases: list[Case], faults: list[str]) -> str:
    total, rejected = Counter[str](), Counter[str]()
    for case in cases:
        source, violations = case.get("source", "all"), guard.check(case["text"]).violations
        total[source] += 1
        rejected[source] += bool(violations)
        faults += [f"{source} {found.rule} {around(case['text'], found.start, found.end)}" for found in violations]
    return "rejected: " + ", ".join(f"{source} {rejected[source]} of {count}" for source, count in total.items())


def around(text: str, start: int, end: int) -> str:
    return repr(f"{text[max(0, start - 50) : start]}«{text[start:end][:90]}»{text[end : end + 30]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print each fault")
    options = parser.parse_args()
    for path in options.files:
        with path.open(encoding="utf-8") as lines:
            cases = [json.loads(line) for line in lines]
        score = score_rules if "expect" in cases[0] else score_spans if "spans" in cases[0] else count_rejections
        faults: list[str] = []
        print(f"{path.name}: {score(cases, faults)}")
        print("".join(f"  {fault}\n" for fault in faults if options.show), end="")


if __name__ == "__main__":
    main()
