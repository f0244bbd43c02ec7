import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "hardrail"]


def token(length):
    triples = "".join(f"{97 + step:c}{66 + step:c}{(step + 3) % 10}" for step in range(0, 27, 3))
    return (triples * length)[:length]


SECRET = f"ghp_{token(36)}"


def shared_cases(kind):
    source = (ROOT / f"tests/cases/{kind}.json").read_text("utf-8")
    return json.loads(re.sub(r"\{\{(\d+)\}\}", lambda found: token(int(found[1])), source))


def hardrail(*args, stdin=b"", env=None, expect=None):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, args)], input=data, capture_output=True, env=os.environ | (env or {}))
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert expect is None or done.returncode == expect, done.out + done.err
    return done


def write_policy(policy):
    Path("hardrail.yaml").write_text(policy if isinstance(policy, str) else json.dumps(policy), "utf-8")
    return "hardrail.yaml"
