"""Every build gives the same bits: gcc and clang, -O3 and -O1, x86-64 with and without AVX2, and AArch64."""

import hashlib
import json

import pytest

from tests.determinism.runs import MIXTURE, SCENES

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


@pytest.mark.parametrize("name", SCENES)
def test_the_same_bits(name, carom, run, from_checkout, arm_program):
    scene = carom.scene(f"{{model: {name.split('-')[0]}, {SCENES[name]}}}")
    files = ["--events", "events.csv", "--trajectory", "states.csv", "--every", 0.25]

    def state_hash(*command, **variables):
        result = json.loads(run(*command, "--json", *files, **variables))
        assert result["counts"]["collisions"] >= 5
        text = json.dumps({**result, "timing": None, "simd": None})
        text += (carom.folder / "events.csv").read_text() + (carom.folder / "states.csv").read_text()
        return hashlib.sha256(text.encode()).hexdigest()

    hashes = {
        "native": state_hash(carom.path, "run", scene),
        "baseline": state_hash(carom.path, "run", scene, CAROM_SIMD="baseline"),
        "threads": state_hash(carom.path, "run", scene, "--threads", 2),
        "clang": state_hash(from_checkout / "bin/carom", "run", scene),
        "aarch64": state_hash(*QEMU, arm_program, "run", scene),
    }
    assert hashes == dict.fromkeys(hashes, hashes["native"])


@pytest.mark.parametrize("model", ["events", "rigid", "spring", "impulse"])
def test_a_checkpoint_goes_on_with_the_same_bits_on_another_processor(model, carom, run, arm_program):
    carom("run", carom.scene(f"{{model: {model}, until: 0.5, {MIXTURE}}}"), "--save", "half.carom")
    there = json.loads(run(*QEMU, arm_program, "resume", "half.carom", "--until", 1, "--json"))
    assert there["bodies"] == carom.json("resume", "half.carom", "--until", 1)["bodies"]
