"""Times a call in a stored session with 1,000 placeholders and with 100,000."""

import itertools
import subprocess
import tempfile
import time
from pathlib import Path

from hardrail import Guard, MemoryStore, SQLiteStore

SIZES = (1000, 100_000)
POLICY = {"tools": {"crm": {"allow": ["create_note"]}}}
numbers = itertools.count()


def call(session):
    """It restores a value, spends from the budget, and hides a new value in its result."""
    session.run(
        "crm.create_note", {"text": "Ask [email_7] today"}, lambda text: f"{text}, and q{next(numbers)}@b.example"
    )


WORK = {
    "run": lambda opened, session: call(session),
    "open and run": lambda opened, session: call(opened()),
    "hide a name": lambda opened, session: session.hide(f"Ann Lee {next(numbers)}"),
}


def microseconds(work, store, rounds):
    """The best of five passes, with the sizes in turn."""
    guard, best, sessions = Guard(POLICY), [], []
    for size in SIZES:
        opened = lambda id=str(next(numbers)): guard.session(id=id, store=store)  # noqa: B008, E731
        opened().hide(f"Person {number}" for number in range(size // 10))
        opened().redact(" ".join(f"p{number}@acme.example" for number in range(size)))
        sessions.append((opened, opened()))
    for opened, session in sessions * 5:
        start = time.perf_counter()
        for _ in range(rounds):
            work(opened, session)
        best.append((time.perf_counter() - start) / rounds * 1e6)
    return min(best[0::2]), min(best[1::2])


with tempfile.TemporaryDirectory() as folder:
    print("| Store | Work | 1,000 | 100,000 | Ratio |\n|---|---|---|---|---|", flush=True)
    for name, store in [("Memory", MemoryStore()), ("SQLite", SQLiteStore(Path(folder, "sessions.db")))]:
        for label, work in WORK.items():
            short, long = microseconds(work, store, 100)
            print(f"| {name}, Python | {label} | {short:.0f} µs | {long:.0f} µs | {long / short:.2f} |", flush=True)
subprocess.run(["node", Path(__file__).with_name("sessions.js")], check=True)
