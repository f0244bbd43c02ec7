"""Runs the samples of the manual, each page in order in its own folder."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from agents.testing import ScriptedModel, assistant_message
from langchain_core.language_models import GenericFakeChatModel
from pydantic_ai.models.test import TestModel
from support import ROOT, hardrail

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A program that follows the manual of a release must keep working.
RELEASED = sorted(ROOT.glob("tests/stored/*/samples/*.txt"))
AI_MODEL = """
import { MockLanguageModelV3 } from "ai6/test";
const usage = { inputTokens: {}, outputTokens: {} };
const answer = { content: [{ type: "text", text: "Hello!" }], finishReason: { unified: "stop" }, usage, warnings: [] };
const model = new MockLanguageModelV3({ doGenerate: answer });
"""


class ChatModel(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


def blocks(page):
    return re.findall(r"^```(yaml|python|js|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_javascript(code):
    """Each `console.log` prints what its comment says."""
    Path("sample.mjs").write_text(code.replace('from "ai";', f'from "ai6";{AI_MODEL}'), "utf-8")
    printed = subprocess.check_output(["node", "sample.mjs"], text=True)
    assert printed.splitlines() == re.findall(r"console\.log.*// (.*)", code)


def run_console(transcript):
    for command, shown in re.findall(r"^\$ hardrail (.*)\n((?:[^$].*\n|\n)*)", transcript, re.MULTILINE):
        done = hardrail(*shlex.split(command))
        assert done.returncode != 2, done.err
        assert done.out.strip() == shown.strip() or not shown


@pytest.mark.parametrize("page", [page for page in PAGES + RELEASED if blocks(page)], ids=lambda page: page.name)
def test_samples(page, monkeypatch):
    monkeypatch.setenv("CRM_API_KEY", "made-up")
    Path("node_modules").symlink_to(ROOT / "tests/node_modules")
    names = {
        "chat_model": ChatModel(messages=iter(["Hello!"])),
        "model": TestModel(),
        "agents_model": ScriptedModel([{"output": [assistant_message("Hello!")]}]),
    }
    for language, code in blocks(page):
        if language == "yaml":
            Path("hardrail.yaml").write_text(code, "utf-8")
            hardrail("test", expect=0)
        elif language == "python":
            exec(code, names)
        else:
            (run_javascript if language == "js" else run_console)(code)


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("[CS]*.md")], ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor
