"""What the guard adds to one call of a plain SDK on loopback: `cargo xtask bench-sdks`.

The request is a history of ten messages, of the given size in all, with a few values to hide. The reply is a short one.
The server does nothing but read the request and write that reply.
"""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from typing import Any

import anthropic
import openai
from hardrail import Guard
from hardrail.openai import guarded
from timing import ROOT, SAMPLES, sized, table

os.environ["OTEL_SDK_DISABLED"] = "true"

SIZES = {"10 KB": (10_000, 1500), "100 KB": (100_000, 300), "1 MB": (1_000_000, 40), "10 MB": (10_000_000, 7)}
REPLY = sized(SAMPLES["English"], 600) + " I will write to [email_1]."
# The script finds the SDKs among the tests' packages.
SCRIPT = ["node", "--input-type=module", "--eval", (ROOT / "bench/sdks.js").read_text("utf-8")]


def history(size: int) -> list[Any]:
    texts = [f"{number}. {sized(SAMPLES['English'], size // 10)}" for number in range(10)]
    texts[1] += " Mail ann@acme.example or call +1 415 555 0132."
    return [{"role": "user" if number % 2 else "assistant", "content": text} for number, text in enumerate(texts)]


def medians(works: list[Callable[[], object]], passes: int) -> list[float]:
    """They take turns, so that noise falls on all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(passes):
        for work, own in zip(works, times, strict=True):
            start = time.perf_counter()
            work()
            own.append(time.perf_counter() - start)
    return [statistics.median(own) for own in times]


def python_times(url: str, messages: list[Any], passes: int) -> dict[str, list[float]]:
    def timed(client: Any, call: Callable[[Any], object]) -> list[float]:
        both = [client, guarded(client, Guard().session())]
        return medians([lambda one=one: call(one) for one in both], passes)

    gpt, claude = openai.OpenAI(base_url=url, api_key="none"), anthropic.Anthropic(base_url=url, api_key="none")
    return {
        "Chat Completions, Python": timed(gpt, lambda one: one.chat.completions.create(model="m", messages=messages)),
        "Responses, Python": timed(gpt, lambda one: one.responses.create(model="m", input=messages)),
        "Messages, Python": timed(claude, lambda one: one.messages.create(model="m", max_tokens=9, messages=messages)),
    }


def main() -> None:
    rows = dict[str, list[object]]()
    with subprocess.Popen([*SCRIPT, REPLY], cwd=ROOT / "tests", stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().strip() if server.stdout else ""
            for size, passes in SIZES.values():
                request = json.dumps([url, history(size), passes]).encode()
                in_node = json.loads(subprocess.check_output(SCRIPT, input=request, cwd=ROOT / "tests"))
                for name, (bare, with_guard) in (python_times(url, history(size), passes) | in_node).items():
                    rows.setdefault(name, []).append(f"{bare * 1e3:,.2f} + {(with_guard / bare - 1) * 100:.0f}%")
        finally:
            server.kill()
    table(
        "The median bare call in ms, and what the guard adds",
        ["", *SIZES],
        [[name, *row] for name, row in rows.items()],
    )


main()
