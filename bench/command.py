"""The standalone command beside its peers."""

import csv
import random
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from peers import Row, row
from timing import COMMAND, best

EMAIL, PHONE = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+"), re.compile(r"\+?\d[\d .-]{7,}\d")
KEEP = ["company", "plan", "seats", "notes"]


def run(*args: object) -> None:
    subprocess.run([str(arg) for arg in args], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)


def write_export(path: Path, count: int) -> None:
    rng = random.Random(1)
    names = ["Ann Lee", "José Peña", "Priya Raman", "Tom Okafor", "Mei Chen", "Lars Berg"]
    notes = ["Asked for a demo of the reporting module next week.", "Renewal due in March; wants a discount.", ""]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "name", "email", "phone", *KEEP])
        for index in range(count):
            name, email, phone = rng.choice(names), f"user{index}@acme.example", f"+1 415 555 {index % 10_000:04}"
            note = rng.choice([*notes, *notes, f"{name} prefers mail to {email}.", f"Call back on {phone}."])
            writer.writerow(
                [index, name, email, phone, f"Firm {index % 977}", rng.choice(["free", "team"]), index % 90, note]
            )


def script_digest(source: Path, target: Path) -> None:
    with source.open(newline="", encoding="utf-8") as rows, target.open("w", newline="", encoding="utf-8") as output:
        writer = csv.writer(output)
        writer.writerow(KEEP)
        for record in csv.DictReader(rows):
            writer.writerow([PHONE.sub("[phone]", EMAIL.sub("[email]", record[column])) for column in KEEP])


def copy_source(folder: Path, size: int) -> None:
    """Real source code: Python's own library, and the crates that this project was built from."""
    files = [
        *Path(sysconfig.get_path("stdlib")).glob("[a-r]*/**/*.py"),
        *Path.home().glob(".cargo/registry/src/**/*.rs"),
    ]
    for index, file in enumerate(file for file in sorted(files) if file.stat().st_size < 200_000):
        size -= (folder / f"{index}{file.suffix}").write_bytes(file.read_bytes())
        if size <= 0:
            return


def rows() -> Iterator[Row]:
    one_draft = best([lambda: run(COMMAND, "check", "--text", "This coin is a safe bet.")], 30)
    yield {"work": "check one draft", "runtime": "command", "peer": None, "own": one_draft[0]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, export, digest = folder / "source", folder / "export.csv", folder / "digest.csv"
        source.mkdir()
        copy_source(source, 50_000_000)
        kingfisher = [
            Path(sys.executable).with_name("kingfisher"),
            "scan",
            source,
            "--no-validate",
            "--no-update-check",
        ]
        yield row(
            "secrets, 50 MB",
            "Kingfisher",
            best([lambda: run(COMMAND, "secrets", source), lambda: run(*kingfisher)], 3),
            1,
            "command",
        )

        write_export(export, 1_000_000)
        own = [COMMAND, "digest", export, "--keep", ",".join(KEEP), "--output", digest]
        yield row(
            "digest, 1M rows",
            "csv script",
            best([lambda: run(*own), lambda: script_digest(export, digest)], 3),
            1,
            "command",
        )
