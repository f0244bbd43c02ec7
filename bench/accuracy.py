"""Scores the default policy on labelled JSON Lines files: python bench/accuracy.py [--show] FILE...

A line has `text`, and one of: `expect`, the rules that must fire; `rules`, those of the four that forbid, with `lang`
and `source`; `spans`, as [start, end, kind] in code points; or none, for replies, which are counted by `source`.
"""

import argparse
import hashlib
import json
from collections import Counter
from pathlib import Path
from typing import Any

from hardrail import Guard

Case = dict[str, Any]
guard = Guard()
FORBIDDING = ("finance.guarantee", "finance.projection", "health.dosage", "health.cure")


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


def is_set_aside(case: Case) -> bool:
    """A third of the repositories, on which the packs are never tuned."""
    return hashlib.sha256(case["source"].split(":")[0].encode()).digest()[0] % 3 == 0


def score_claims(cases: list[Case], faults: list[str]) -> str:
    """Only the faults on the other sources are shown."""
    counts = Counter[tuple[bool, str, str, bool, bool]]()
    for case in cases:
        fired = {violation.rule for violation in guard.check(case["text"]).violations}
        for rule in FORBIDDING:
            has_fired, is_expected = rule in fired, rule in case["rules"]
            counts[is_set_aside(case), case["lang"], rule, has_fired, is_expected] += 1
            if has_fired != is_expected and not is_set_aside(case):
                faults.append(f"{'+' if has_fired else '-'}{rule} {case['text']!r}")
    lines = [""]
    for is_aside, language in sorted({key[:2] for key in counts}, key=lambda key: (not key[0], key[1] != "en", key)):
        for rules in [FORBIDDING, *([rule] for rule in FORBIDDING if language == "en")]:
            outcomes = ((True, True), (True, False), (False, True))
            totals = (sum(counts[(is_aside, language, rule, *outcome)] for rule in rules) for outcome in outcomes)
            label = f"{'set aside' if is_aside else 'tuned on'}, {language}" if len(rules) > 1 else f"  {rules[0]}"
            lines.append(f"  {label}: {summary(*totals)}")
    return "\n".join(lines)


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
        scorers = {"expect": score_rules, "rules": score_claims, "spans": score_spans, "text": count_rejections}
        score = next(scorer for key, scorer in scorers.items() if key in cases[0])
        faults: list[str] = []
        print(f"{path.name}: {score(cases, faults)}")
        print("".join(f"  {fault}\n" for fault in faults if options.show), end="")


if __name__ == "__main__":
    main()
