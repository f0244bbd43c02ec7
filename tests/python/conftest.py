import functools
import os
import subprocess
from subprocess import PIPE

import pytest
from support import ROOT, Script

os.environ |= {"OPENAI_AGENTS_DISABLE_TRACING": "1", "LANGSMITH_TRACING": "false", "OTEL_SDK_DISABLED": "true"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def provider():
    """Takes a list of responses, and gives the script that serves them."""
    with subprocess.Popen(["node", ROOT / "tests/provider/server.js"], stdin=PIPE, stdout=PIPE, text=True) as server:
        yield functools.partial(Script, server.stdout.readline().strip())
        server.kill()
