"""Runs the samples of the manual, each page in order in its own folder."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from drivers import agents_model, chat_model, pydantic_model
from support import ROOT, hardrail

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A program that follows the manual of a release must keep working.
RELEASED = sorted(ROOT.glob("tests/stored/*/samples/*.txt"))
AI_MODEL = 'import { openai } from "ai6-openai"; const model = openai("gpt-6");'
GREETING = "Hello, [email_1]."
SCRIPTS = {"sdks.md": [{"call": "send_email", "args": {"to": "[email_1]"}}, GREETING, GREETING]}


def blocks(page):
    return re.findall(r"^```(yaml|python|js|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_javascript(code):
    """Each `console.log` prints what its comment says."""
    Path("sample.mjs").write_text(code.replace('from "ai";', f'from "ai6";{AI_MODEL}'), "utf-8")
    printed = subprocess.check_output(["node", "sample.mjs"], text=True)
    assert printed.splitlines() == re.findall(r"console\.log.*// (.*)", code)


def without_notes(printed):
    """A hint is for people, and may be reworded."""
    return re.sub(r"(?m)^ *= (claim|hint):.*\n", "", printed).strip()


def run_console(transcript):
    for command, shown in re.findall(r"^\$ hardrail (.*)\n((?:[^$].*\n|\n)*)", transcript, re.MULTILINE):
        done = hardrail(*shlex.split(command))
        assert done.returncode != 2, done.err
        assert without_notes(done.out) == without_notes(shown) or not shown


@pytest.mark.parametrize("page", [page for page in PAGES + RELEASED if blocks(page)], ids=lambda page: page.name)
def test_samples(page, monkeypatch, provider):
    url = provider(SCRIPTS.get(page.name, ["Hello!"] * 4)).url
    for sdk in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{sdk}_BASE_URL", url)
        monkeypatch.setenv(f"{sdk}_API_KEY", "none")
    monkeypatch.setenv("CRM_API_KEY", "made-up")
    Path("node_modules").symlink_to(ROOT / "tests/node_modules")
    names = {"chat_model": chat_model(url, "chat"), "model": pydantic_model(url), "agents_model": agents_model(url)}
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
