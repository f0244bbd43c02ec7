"""The shared cases, through the wheel and through the command."""

import json
import random
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest
from hardrail import Guard, PolicyError
from support import ROOT, hardrail, shared_cases, write_policy


def suites(kind):
    return pytest.mark.parametrize("suite", shared_cases(kind), ids=lambda suite: suite["name"])


def cuts(text):
    rng = random.Random(1)
    for most in (1, 3, 8, 60):
        ends = [0]
        while ends[-1] < len(text):
            ends.append(ends[-1] + rng.randint(1, most))
        yield [text[start:end] for start, end in zip(ends, ends[1:], strict=False)]


def through_command(suite, name):
    write_policy(suite["policy"] or {})
    files = [Path(f"{index}.txt") for index in range(len(suite[name]))]
    for file, case in zip(files, suite[name], strict=True):
        file.write_bytes(case["text"].encode())
    return [json.loads(line) for line in hardrail("--json", name, *files).stdout.splitlines()]


@suites("check")
def test_check(suite):
    guard = Guard(suite["policy"])
    for case, printed in zip(suite["check"], through_command(suite, "check"), strict=True):
        text, verdict = case["text"], guard.check(case["text"])
        assert [[found.rule, text[found.start : found.end]] for found in verdict.violations] == case["found"]
        printed.pop("file", None)
        assert printed == asdict(verdict)
        forbidden = [found.start for found in verdict.violations if not found.notice]
        for chunks in cuts(text):
            stream = guard.stream()
            shown = "".join(stream.wrap(chunks))
            assert stream.verdict == verdict
            if forbidden:
                fallback = case.get("fallback", guard.fallback)
                assert shown.endswith(fallback)
                assert guard.redact(text[: min(forbidden)]).startswith(shown.removesuffix(fallback).rstrip())
            else:
                assert shown == guard.reply(lambda _, text=text: text).text


@suites("redact")
def test_redact(suite):
    guard = Guard(suite["policy"])
    for case, printed in zip(suite["redact"], through_command(suite, "redact"), strict=True):
        text = rebuilt = case["text"]
        for found in reversed(guard.scan(text)):
            rebuilt = f"{rebuilt[: found.start]}[{found.kind}]{rebuilt[found.end :]}"
        assert guard.redact(text) == rebuilt == guard.redact(rebuilt) == case["expect"]
        assert printed == {"text": rebuilt, "findings": [asdict(found) for found in guard.scan(text)]}
        assert {"".join(guard.stream().wrap(chunks)) for chunks in cuts(text)} == {rebuilt}


@suites("authorize")
def test_authorize(suite):
    guard = Guard.load(write_policy(suite["policy"]))
    for case in suite["authorize"]:
        decision = guard.authorize(case["tool"], case["args"], facts=case.get("facts"))
        assert [decision.outcome, decision.rule] == [case["outcome"], case["rule"]], case
        args, facts = json.dumps(case["args"]), json.dumps(case.get("facts", {}))
        status = {"allow": 0, "deny": 1, "ask": 3}[case["outcome"]]
        printed = hardrail("--json", "authorize", case["tool"], args, "--facts", facts, expect=status)
        assert json.loads(printed.out)["rule"] == case["rule"]


@suites("errors")
def test_errors(suite):
    for case in suite["errors"]:
        with pytest.raises(PolicyError) as caught:
            Guard(case["policy"])
        assert [caught.value.line, caught.value.column] == [case["line"], case["column"]]
        assert case["says"] in str(caught.value)
        write_policy(case["policy"])
        assert str(caught.value) in hardrail("test", expect=2).err


def test_fingerprints_are_equal_in_every_runtime():
    policies = [suite["policy"] or {} for kind in ("check", "redact", "authorize") for suite in shared_cases(kind)]
    expected = [Guard(policy).fingerprint for policy in policies]
    assert len(set(expected)) > 3
    for policy, fingerprint in zip(policies, expected, strict=True):
        assert (
            json.loads(hardrail("--policy", write_policy(policy), "--json", "test").out)["fingerprint"] == fingerprint
        )
    for engine in ("native", "wasm"):
        script = f"""const {{ Guard }} = require("hardrail/{engine}");
            for (const policy of JSON.parse(process.argv[1])) console.log(new Guard(policy).fingerprint)"""
        printed = subprocess.check_output(["node", "-e", script, json.dumps(policies)], cwd=ROOT / "tests", text=True)
        assert printed.split() == expected
