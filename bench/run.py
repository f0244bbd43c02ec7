"""Times each engine through each interface beside its peers: `cargo xtask bench [FILE]`."""

import gzip
import json
import random
import subprocess
import sys
from collections.abc import Iterator

import command
import peers
from chart import write_chart
from hardrail import Guard
from peers import Row
from timing import ROOT, best, load_texts, over


def javascript(texts: list[str]) -> Iterator[Row]:
    for engine in ["native", "wasm"]:
        lines = subprocess.check_output(["node", ROOT / "bench/peers.js", engine], input=json.dumps(texts), text=True)
        yield from map(json.loads, lines.splitlines())


def pushes(texts: list[str]) -> Iterator[Row]:
    """The cost of a push at the start of a stream, and again after 100 MB."""
    text, guard = "\n\n".join(texts), Guard()
    chunks = [text[start : start + 4] for start in range(0, len(text), 4)]
    stream = guard.stream()
    for label in ["4-character push", "4-character push, after 100 MB"]:
        yield {
            "work": label,
            "runtime": "Python",
            "peer": None,
            "own": best([over(chunks, stream.push)], 3)[0] / len(chunks),
        }
        for _ in range(100_000_000 // len(text) * ("100 MB" not in label)):
            stream.push(text)


def mean_held_back(texts: list[str]) -> float:
    """Over texts that pass unchanged, so that what is held is what went in less what came out."""
    guard, rng, held = Guard(), random.Random(1), []
    for text in texts:
        if guard.redact(text) != text or any(not found.notice for found in guard.check(text).violations):
            continue
        stream, pushed, released = guard.stream(), 0, 0
        while pushed < len(text):
            chunk = text[pushed : pushed + rng.randint(1, 8)]
            pushed, released = pushed + len(chunk), released + len(stream.push(chunk))
            held.append(pushed - released)
    return sum(held) / len(held)


def duration(seconds: float) -> str:
    return f"{seconds * 1e6:.2f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.1f} ms"


def main() -> None:
    texts = load_texts(sys.argv[1] if len(sys.argv) > 1 else None)
    print(f"{len(texts)} texts, {sum(len(text.encode()) for text in texts) / 1e6:.2f} MB\n")
    print("| Work | Runtime | hardrail | Peer | Its time | Ratio |\n|---|---|---|---|---|---|")
    results = []
    for source in [peers.rows(texts), pushes(texts), javascript(texts), command.rows()]:
        for row in source:
            peer = (
                [row["peer"], duration(row["other"]), f"{row['other'] / row['own']:.1f}x"] if row["peer"] else [""] * 3
            )
            print("|", " | ".join([row["work"], row["runtime"], duration(row["own"]), *peer]), "|", flush=True)
            results.append(row)
    module = (ROOT / "js/engine/hardrail_wasm_bg.wasm").read_bytes()
    print(f"\nwasm module: {len(gzip.compress(module)) / 1000:.0f} KB gzipped")
    for line in subprocess.check_output(
        ["node", ROOT / "bench/crossing.js"], input=json.dumps(texts), text=True
    ).splitlines():
        row = json.loads(line)
        print(
            f"{row['work']} in wasm: {duration(row['own'])} by buffer, {duration(row['other'])} by serde-wasm-bindgen"
        )
    print(f"mean held back, in chunks of 1 to 8 characters: {mean_held_back(texts):.1f} characters")
    write_chart([row for row in results if row["peer"]], ROOT / "target/performance.svg")


if __name__ == "__main__":
    main()
