"""Timing and inputs that the benchmarks share."""

import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "target/release/hardrail"
SAMPLES = {
    "English": "The team reviewed the draft on Monday, and will send a short summary once the figures are in.\n\n",
    "French": "L'équipe a relu le projet lundi, et enverra un bref résumé dès que les chiffres seront prêts.\n\n",
    "Chinese": "团队周一审阅了草稿，数据齐全后将发送一份简短的摘要。\n\n",
    "emoji": "Great news 🎉🎉 your order is on its way 🚚✨ thanks ❤️ see you soon 👋\n\n",
    "log": "2027-01-02T10:15:07.221Z INFO req=4f1c09aa path=/v1/items/1932 status=200 took=13ms\n",
    "code": "fn area(shape: &Shape) -> f64 { shape.sides[i].len * SCALE_2 + offset_of(key) }\n\n",
    "findings": "Mail ann@acme.example or call +1 415 555 0132: this coin is a safe bet.\n",
}


def sized(unit: str, size: int) -> str:
    return (unit * (size // len(unit.encode()) + 1)).encode()[:size].decode(errors="ignore")


def table(title: str, header: list[str], rows: list[list[object]]) -> None:
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(
            "|", " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True
        )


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
