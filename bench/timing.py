"""Timing and inputs that the benchmarks share."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "target/release/hardrail"


def load_texts(path: str | None) -> list[str]:
    """The `text` of each line of a JSON Lines file, or else the sections of the manual."""
    if path is None:
        return [
            part for page in sorted((ROOT / "docs").glob("*.md")) for part in page.read_text("utf-8").split("\n## ")
        ]
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def best(works: Sequence[Callable[[], object]], passes: int = 9) -> list[float]:
    """The best time of each piece of work in seconds. They take turns, so that noise falls on all alike."""
    times = [float("inf")] * len(works)
    for _ in range(passes):
        for index, work in enumerate(works):
            start = time.perf_counter()
            work()
            times[index] = min(times[index], time.perf_counter() - start)
    return times


def over(items: Sequence[Any], function: Callable[[Any], object]) -> Callable[[], None]:
    def work() -> None:
        for item in items:
            function(item)

    return work
