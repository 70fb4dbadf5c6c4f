"""Write the stored checkpoints, one for each model, each taken while bodies are in contact.

Run it only to add those of a new format version: a released version's must keep opening for ever.
"""

import os
import struct
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
CAROM = Path(os.environ.get("CAROM", FOLDER.parent.parent / "build" / "carom")).resolve()

# A lands on the floor at 0.1 s and stays there, then strikes B head on at 1 s.
SCENE = """
gravity: [0, -10]
material: {restitution: 0.5}
spring: {step: 1e-5}
impulse: {step: 1e-3}
bodies:
  - {name: A, position: [0, 0.55], velocity: [2, 0], radius: 0.5}
  - {name: B, position: [3, 0.5], radius: 0.5}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
"""


def main() -> None:
    for model in ("events", "rigid", "spring", "impulse"):
        with tempfile.TemporaryDirectory() as scratch:
            command = [str(CAROM), "run", "-", "--model", model, "--until", "0.5", "--quiet", "--save", "saved"]
            subprocess.run(command, input=SCENE, text=True, cwd=scratch, check=True)
            saved = (Path(scratch) / "saved").read_bytes()
        (version,) = struct.unpack_from("<I", saved, len("CAROMRUN"))
        (FOLDER / f"{model}-{version}.carom").write_bytes(saved)


if __name__ == "__main__":
    main()
