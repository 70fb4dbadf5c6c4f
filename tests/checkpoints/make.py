"""Store a checkpoint of each case, by the program in $CAROM, with that program's own answers beside it.

usage: python3 -m tests.checkpoints.make

Run it before a release that has a new format, or after adding a case. The files go in format-N, for the format that
the program writes. Those that exist are left alone, since a released version's must keep opening for ever.
"""

import gzip
import json
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from tests.support.ranks import mpirun

from .cases import CASES, Case

FOLDER = Path(__file__).resolve().parent
CAROM = Path(os.environ.get("CAROM", FOLDER.parent.parent / "build" / "carom")).resolve()


def run(program: list[str], folder: Path, *arguments: object, scene: str = "") -> dict:
    command = [*program, *map(str, arguments), "--json", "--language", "en"]
    done = subprocess.run(command, input=scene, stdout=subprocess.PIPE, encoding="utf-8", cwd=folder, check=True)
    return {**json.loads(done.stdout), "timing": None}


def version_of(checkpoint: Path) -> int:
    with (gzip.open if checkpoint.suffix == ".gz" else open)(checkpoint, "rb") as file:
        return struct.unpack("<8sI", file.read(12))[1]


def store(name: str, case: Case, scratch: Path) -> None:
    first, second = scratch / "first", scratch / "second"
    first.mkdir()
    program = [*mpirun(case.ranks), f"{CAROM}-mpi"] if case.ranks else [str(CAROM)]
    flags = ["--model", name.split("-")[0], "--until", case.saved, "--save", case.file, *case.flags]
    saved = run(program, first, "run", "-", *flags, scene=case.scene)
    target = FOLDER / f"format-{version_of(first / case.file)}" / name
    if target.exists():
        return
    shutil.copytree(first, second)
    resumed = run(program, second, "resume", case.file, "--until", case.until)
    tables = {path.name: path.read_text(encoding="utf-8") for path in sorted(second.glob("*.csv"))}
    answers = json.dumps({"saved": saved, "resumed": resumed, "tables": tables}, indent=1)
    (first / "answers.json.gz").write_bytes(gzip.compress(answers.encode(), mtime=0))
    shutil.copytree(first, target)
    print("stored", target.relative_to(FOLDER))


def main() -> None:
    for name, case in CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            store(name, case, Path(scratch))


if __name__ == "__main__":
    main()
