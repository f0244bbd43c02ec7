"""Scores the effects that are guessed from tools' names, by what becomes of a call under the default gates.

Each file has lines of JSON with `server`, `tool` and `effect`. `--show` prints each fault.
"""

import argparse
import json
from pathlib import Path

from hardrail import Guard

RISKY = {"overwrite", "send", "publish", "delete", "spend", "admin", "exec"}


def runs(tool: str) -> bool:
    guard = Guard({"compliance": {"packs": []}, "tools": {"server": {"allow": [tool]}}})
    return guard.authorize(f"server.{tool}", {}).outcome == "allow"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    for file in options.files:
        tools = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
        for label, effects, is_fault in (("risky tools run", RISKY, True), ("reads ask", {"read"}, False)):
            names = [tool["tool"] for tool in tools if tool["effect"] in effects]
            faults = [name for name in names if runs(name) == is_fault]
            print(f"{file.name}: {len(faults)} of {len(names)} {label} ({len(faults) / max(len(names), 1):.1%})")
            if options.show:
                print("   ", *faults)


if __name__ == "__main__":
    main()
