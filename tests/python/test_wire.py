"""The shared scenarios, for each SDK and framework in each format: what the provider, the tools and the program got."""

import json
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor

import pytest
from drivers import DRIVERS
from hardrail import Guard, SQLiteStore
from support import shared_cases

CASES = shared_cases("wire")
RUNS = [
    pytest.param(scenario, driver, format, streams, id=f"{driver.__name__} {format} {streams}: {scenario['name']}")
    for scenario in CASES["scenarios"]
    for driver in DRIVERS
    for format in driver.formats
    for streams in (False, True)
    if scenario.get("streams", streams) == streams and format in scenario.get("formats", [format])
]


def without_checker(body):
    """The request as it is written, apart from the compliance tool."""
    tools = json.loads(body).get("tools", [])
    for tool in (tool for tool in tools if "check_compliance" in json.dumps(tool)):
        written = re.escape(json.dumps(tool, separators=(",", ":")))
        body = re.sub(f"{written},|,{written}", "", body)
    return body


def ask(driver, settings, prompt):
    agent = driver(Guard(CASES["policy"]), *settings, store=SQLiteStore("sessions.db"))
    return agent.run(prompt), agent.ran, agent.state


def answered(scenario, driver, settings):
    """Another process asks. This one answers, and resumes twice."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as other:
        reply, ran, state = other.submit(ask, driver, settings, scenario["prompts"][0]).result()
    assert (reply, ran) == (None, [])
    agent = driver(Guard(CASES["policy"]), *settings, store=SQLiteStore("sessions.db"))
    [waiting] = agent.session().pending()
    getattr(agent.session(), scenario["answer"])(waiting.id, by="bo")
    replies = []
    for _ in range(2 if scenario["answer"] == "approve" else 1):
        agent.state = state[:]
        replies.append(agent.resume(scenario["answer"] == "approve"))
    assert agent.session().pending() == []
    return agent, replies[:1]


@pytest.mark.parametrize(("scenario", "driver", "format", "streams"), RUNS)
def test_scenario(provider, scenario, driver, format, streams):
    script = provider(scenario["script"])
    if "answer" in scenario:
        agent, replies = answered(scenario, driver, (script.url, format, streams))
    else:
        agent = driver(Guard(CASES["policy"]), script.url, format, streams)
        replies = [agent.run(prompt) for prompt in scenario["prompts"]]
    received, shown = "\n".join(script.received), repr(agent.shown) + "".join(agent.pieces)

    assert replies == scenario.get("shown", replies)
    assert all(reply.endswith(end) for reply, end in zip(replies, scenario.get("ends", []), strict=False))
    assert sorted(agent.ran) == scenario["ran"]
    assert [text for text in scenario.get("sent", []) if text not in received] == []
    assert [text for text in scenario.get("never_sent", []) if text in received] == []
    assert [text for text in scenario.get("never_shown", []) if text in shown] == []
    if streams:
        assert all(reply in "".join(agent.pieces) for reply in replies)
        assert len(agent.pieces) >= scenario.get("pieces", 1)
    if scenario.get("same_bytes"):
        bare_script = provider(scenario["script"])
        bare = driver(None, bare_script.url, format, streams)
        assert [bare.run(prompt) for prompt in scenario["prompts"]] == replies
        assert [without_checker(body) for body in script.received] == bare_script.received
