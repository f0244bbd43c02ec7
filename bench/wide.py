"""Times every operation on small, large, foreign and awkward input: `cargo xtask bench-wide`."""

import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from command import write_export
from hardrail import Guard
from timing import COMMAND, ROOT, SAMPLES, best, sized, table

AWKWARD = [
    "deadbeef",
    "1",
    "1 ",
    "@",
    "a@",
    "[",
    "](",
    "<!--",
    "<a ",
    "e\u0301",
    "will ",
    "take 5 ",
    "key ",
    "risk-free ",
]


def text_times(texts: list[str]) -> dict[str, list[float]]:
    """Seconds for each text, by operation and runtime."""
    guard = Guard()
    # A guard takes up its candidate pass only once it has checked enough text.
    guard.check(" " * 65_536)
    operations = {
        "check": guard.check,
        "redact": guard.redact,
        "session redact": lambda text: guard.session().redact(text),
        "JSON value": lambda text: guard.redact({"items": [{"note": text}]}),
        "stream": lambda text: list(guard.stream().wrap(text[at : at + 64] for at in range(0, len(text), 64))),
    }
    times = {
        f"{name}, Python": [best([lambda: work(text)], 30 if len(text) < 100_000 else 1)[0] for text in texts]  # noqa: B023
        for name, work in operations.items()
    }
    for engine in ["native", "wasm"]:
        times |= json.loads(
            subprocess.check_output(["node", ROOT / "bench/wide.js", engine], input=json.dumps(texts).encode())
        )
    return times


def texts_and_sizes() -> None:
    for size, label in [(100, "100 bytes"), (10_000, "10 KB"), (10_000_000, "10 MB")]:
        times = text_times([sized(unit, size) for unit in SAMPLES.values()])
        scale, unit = (1e3, "ms") if size > 1e6 else (1e6, "µs")
        table(f"{label}, in {unit}", ["", *SAMPLES], [[name, *(t * scale for t in row)] for name, row in times.items()])
    small, large = (text_times([sized(unit, size) for unit in AWKWARD]) for size in [200_000, 2_000_000])
    rows = []
    for name in small:
        growth = [after / before for before, after in zip(small[name], large[name], strict=True)]
        rows.append([name, max(large[name]) * 1e3, f"`{AWKWARD[large[name].index(max(large[name]))]}`", max(growth)])
    table("Awkward runs", ["", "Slowest at 2 MB, ms", "Its unit", "Worst growth for 10x the input"], rows)


def large_policies() -> None:
    rng, text, rows = random.Random(1), sized(SAMPLES["English"], 10_000), []
    words = ["".join(rng.choices("abcdefghiklmnoprstuw", k=rng.randint(4, 9))) for _ in range(8000)]
    for count in [100, 10_000]:
        phrases = [
            " ".join([*rng.sample(words, 2), rng.choice(text.split())][: rng.randint(2, 3)]) for _ in range(count)
        ]
        policy = {"compliance": {"rules": [{"id": "house", "forbid": phrases}]}}
        guard = Guard(policy)
        load, check = best([lambda: Guard(policy), lambda: guard.check(text)], 15)  # noqa: B023
        rows.append([f"{count:,} phrases; check 10 KB", load * 1e3, check * 1e6])
    for count in [10, 1000]:
        policy = {"tools": {"app": {"allow": [f"read_{word}" for word in sorted(set(words))[:count]]}}}
        guard, tool = Guard(policy), f"app.read_{min(words)}"
        load, call = best([lambda: Guard(policy), lambda: guard.authorize(tool, {"id": 7})], 15)  # noqa: B023
        rows.append([f"{count:,} tools; authorize", load * 1e3, call * 1e6])
    table("Large policies, Python", ["", "Load, ms", "One call, µs"], rows)


def other_operations(folder: Path) -> None:
    policy, record = {"tools": {"crm": {"allow": ["read_contact"]}}}, {"id": 7, "note": SAMPLES["findings"]}
    plain, audited = Guard(policy).session(), Guard(policy, audit=folder / "audit.jsonl").session()
    guard, text = Guard(), sized(SAMPLES["English"], 10_000_000)
    with ThreadPoolExecutor(2) as threads:
        works = {
            "session.run": lambda: plain.run("crm.read_contact", {"id": 7}, lambda id: record),
            "session.run with an audit log": lambda: audited.run("crm.read_contact", {"id": 7}, lambda id: record),
            "reply": lambda: guard.reply(lambda _: SAMPLES["English"]),
            "digest, 1,000 records": lambda: guard.digest([record] * 1000, ["note"]),
            "check 10 MB twice, one thread": lambda: [guard.check(text), guard.check(text)],
            "check 10 MB twice, two threads": lambda: list(threads.map(guard.check, [text, text])),
        }
        table(
            "Other operations, Python", ["", "µs"], [[name, best([work], 15)[0] * 1e6] for name, work in works.items()]
        )


def peak_megabytes(*command: object) -> float:
    # Through a small parent, since a child begins with its parent's peak.
    measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True);"
    report = "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    return int(subprocess.check_output([sys.executable, "-c", measure + report, *map(str, command)])) / 1024


def memory(folder: Path) -> None:
    log, export = folder / "big.log", folder / "export.csv"
    with log.open("w", encoding="utf-8") as file:
        file.writelines([sized(SAMPLES["log"] * 20 + SAMPLES["findings"], 1_000_000)] * 1000)
    write_export(export, 1_000_000)
    rows = [
        ["redact a 1 GB log", peak_megabytes(COMMAND, "redact", log)],
        ["digest a million rows", peak_megabytes(COMMAND, "digest", export, "--keep", "company,notes")],
    ]
    table("Peak memory of the command", ["", "MB"], rows)
    guard, draft, marks = Guard(), SAMPLES["findings"], []
    for index in range(1, 1_000_001):
        guard.check(draft), guard.redact(draft), guard.authorize("crm.read", {"id": index}), guard.stream().push(draft)
        if index in (200_000, 1_000_000):
            pages = int(Path(f"/proc/{os.getpid()}/statm").read_text().split()[1])
            marks.append(pages * resource.getpagesize() / 2**20)
    rows = [["Python", *marks]]
    for engine in ["native", "wasm"]:
        rows.append([engine, *json.loads(subprocess.check_output(["node", ROOT / "bench/wide.js", engine, draft]))])
    table("Resident MB of a long-lived worker", ["", "After 200,000 rounds", "After 1,000,000"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        large_policies()
        other_operations(Path(name))
        texts_and_sizes()
        memory(Path(name))
