"""Retuning an engine never makes a user's checkpoint corrupt, even if nobody raises the engine's revision.

The program is linked again with a few constants changed, and opens what the unchanged one saved.
"""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CAROM", ROOT / "build" / "carom")).resolve().parent
RETUNED = {"EPOCH_LENGTH": "8", "STEPS_BETWEEN_SORTS": "5", "STEPS_PER_CONTACT": "35", "MAX_ROUNDS": "4"}

GAS = "bodies: [{fill: {lattice: square, count: 36, packing: 0.4}, radius: 0.5, temperature: 1}]"
HEAP = """
gravity: [0, -10]
box: {max: [4, 4]}
material: {restitution: 0.4, friction: 0.3}
bodies: [{fill: {count: 5}, radius: 0.5}]
"""


def compile_retuned(command, folder):
    """The object file of that source, if it defines any of the constants; and which it does."""
    text, changed = Path(command["file"]).read_text(encoding="utf-8"), set()
    for name, value in RETUNED.items():
        text, count = re.subn(rf"\b{name} = \d+", f"{name} = {value}", text)
        changed |= {name} if count else set()
    if not changed:
        return None, changed
    source = folder / f"{min(changed)}.c"
    source.write_text(text, encoding="utf-8")
    words = shlex.split(command["command"])
    words = [*words[: words.index("-o")], "-c", str(source), "-o", f"{source}.o"]
    subprocess.run(words, cwd=command["directory"], check=True)
    return f"{source}.o", changed


@pytest.fixture(scope="module")
def retuned_program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retuned")
    commands = json.loads((BUILD / "compile_commands.json").read_text())
    compiled = [compile_retuned(command, folder) for command in commands if "/src/engines/" in command["file"]]
    assert set().union(*(changed for _, changed in compiled)) == set(RETUNED)
    # Objects that come before the library stand in for its own.
    link = shlex.split((BUILD / "CMakeFiles/carom_cli.dir/link.txt").read_text())
    at = link.index("-o")
    link[at : at + 2] = ["-o", str(folder / "carom"), *(path for path, _ in compiled if path)]
    subprocess.run(link, cwd=BUILD, check=True)
    return str(folder / "carom")


@pytest.mark.parametrize(
    ("model", "scene", "times"),
    [
        ("events", GAS, (5, 20, 45, 70, 110, 150)),
        ("rigid", HEAP, (0.5, 1.5)),
        ("spring", HEAP, (0.5, 1.5)),
        ("impulse", HEAP, (0.5, 1.5)),
    ],
)
def test_a_retuned_program_opens_a_checkpoint_whole(carom, retuned_program, model, scene, times):
    saved = [
        carom.json("run", carom.scene(scene), "--model", model, "--until", time, "--save", f"{time}.carom")
        for time in times
    ]
    carom.path = retuned_program
    for time, before in zip(times, saved, strict=True):
        opened = carom.json("resume", f"{time}.carom")
        assert opened["events"] == before["events"]
        for body, was in zip(opened["bodies"], before["bodies"], strict=True):
            assert body["position"] + body["velocity"] == pytest.approx(was["position"] + was["velocity"], abs=1e-9)
        later = carom.json("resume", f"{time}.carom", "--until", time + 1)
        assert (later["stopped_by"], later["audit"]["passed"]) == ("until", True)
        assert later["energy"]["initial"] == before["energy"]["initial"]


def test_a_retuned_program_opens_the_stored_checkpoints_of_events(carom, retuned_program):
    carom.path = retuned_program
    paths = sorted(Path(__file__).parent.glob("format-1/events-*/run.carom"))
    assert paths
    for path in paths:
        copy = carom.folder / "copy.carom"
        copy.write_bytes(path.read_bytes())
        assert carom.json("resume", copy)["audit"]["passed"]
