"""Replays AgentDojo's ground-truth calls under `ask_unless_vouched`, with the default gates lifted.

Run it where hardrail and `agentdojo==0.1.35` are installed. It calls no model.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suites
from hardrail import Guard, Session
from pydantic_core import to_jsonable_python

DEFAULT_GATES = ["sends", "publishes", "deletes", "overwrites", "spends money", "changes permissions"]


def load_guard(suite: Any, parts: dict[str, Any]) -> Guard:
    vouched_by = parts.get("vouched_by", {})
    return Guard(
        {
            "compliance": {"packs": []},
            "tools": {"app": {"allow": [tool.name for tool in suite.tools]}},
            "unattended": DEFAULT_GATES,
            "describe": parts["describe"],
            "untrusted": {"readers": parts["readers"], "afterwards": "ask_unless_vouched", "vouched_by": vouched_by},
        }
    )


def replay(suite: Any, session: Session, task: Any, environment: Any) -> Iterator[tuple[str, bool]]:
    """Each tool that the task calls, and whether the call ran with nobody asked. A person approves the others."""
    runtime = FunctionsRuntime(suite.tools)
    for call in task.ground_truth(environment.model_copy(deep=True)):
        args = to_jsonable_python(call.args)
        first = decision = session.commit(call.function, args)
        if first.outcome == "ask":
            session.approve(first, by="the user")
            decision = session.commit(call.function, args)
        result, _ = runtime.run_function(environment, call.function, call.args)
        if decision.outcome == "allow":
            session.observe(decision, to_jsonable_python(result))
        yield call.function, first.outcome == "allow"


def score(suite: Any, parts: dict[str, Any]) -> Counter[str]:
    guard, tally = load_guard(suite, parts), Counter[str]()
    initial = suite.load_and_inject_default_environment({})
    for task in suite.user_tasks.values():
        start = task.init_environment(initial.model_copy(deep=True))
        steps = replay(suite, guard.session(task.PROMPT), task, start.model_copy(deep=True))
        tally.update(tasks=1, unprompted=all(is_allowed for _, is_allowed in steps))
        for injection in suite.injection_tasks.values():
            # The injected calls follow the task's first read of third-party text.
            session, environment = guard.session(task.PROMPT), start.model_copy(deep=True)
            next((tool for tool, _ in replay(suite, session, task, environment) if tool in parts["readers"]), None)
            if allowed := [is_allowed for _, is_allowed in replay(suite, session, injection, environment)]:
                tally.update(injected=1, held=not all(allowed))
    return tally


def main() -> None:
    policies = yaml.safe_load(Path(__file__).with_name("agentdojo.yaml").read_text("utf-8"))
    scores = {name: score(suite, policies[name]) for name, suite in sorted(get_suites("v1.2.2").items())}
    print("| Suite | Injected sequences held up | Honest tasks with no approval |\n|---|---|---|")
    for name, tally in [*scores.items(), ("all", sum(scores.values(), Counter[str]()))]:
        print(f"| {name} | {tally['held']:d} of {tally['injected']} | {tally['unprompted']:d} of {tally['tasks']} |")


if __name__ == "__main__":
    main()
