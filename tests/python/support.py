import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[2]
COMMAND = [sys.executable, "-m", "hardrail"]


def token(length):
    triples = "".join(f"{97 + step:c}{66 + step:c}{(step + 3) % 10}" for step in range(0, 27, 3))
    return (triples * length)[:length]


SECRET = f"ghp_{token(36)}"


def shared_cases(kind):
    source = (ROOT / f"tests/cases/{kind}.json").read_text("utf-8")
    return json.loads(re.sub(r"\{\{(\d+)\}\}", lambda found: token(int(found[1])), source))


POLICY = shared_cases("wire")["policy"]
READ, DELETE = ({"call": name, "args": {"id": 1}} for name in ("read_contact", "delete_contact"))
SEND = {"call": "send_mail", "args": {"to": "[email_1]", "body": "Hello"}}


def hardrail(*args, stdin=b"", env=None, expect=None):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([*COMMAND, *map(str, args)], input=data, capture_output=True, env=os.environ | (env or {}))
    done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert expect is None or done.returncode == expect, done.out + done.err
    return done


def write_policy(policy):
    Path("hardrail.yaml").write_text(policy if isinstance(policy, str) else json.dumps(policy), "utf-8")
    return "hardrail.yaml"


class Script:
    """Responses that tests/provider serves."""

    def __init__(self, server, responses):
        self.url = server + self._ask(f"{server}/scripts", json.dumps(responses).encode())

    @property
    def received(self):
        return self._ask(self.url)

    def _ask(self, url, body=None):
        with build_opener(ProxyHandler({})).open(url, body) as response:
            return json.load(response)
