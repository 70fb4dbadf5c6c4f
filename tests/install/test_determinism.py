"""Every build gives the same bits: gcc and clang, -O3 and -O1, x86-64 with and without AVX2, and AArch64."""

import hashlib
import json

import pytest

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
GAS = "bodies: [{fill: {lattice: fcc, count: 108, packing: 0.4}, temperature: 1}]"
MIXTURE = "box: {max: [9, 9]}, bodies: [{fill: {count: 30}, radius: {min: 0.2, max: 0.7}, density: 1, temperature: 1}]"
SHAKEN = (
    "gravity: [0, -9.8], box: {min: [0, -1], max: [4, 9]}, walls: {point: [0, 0], normal: [0, 1], amplitude: 0.1, "
    "frequency: 3}, bodies: [{fill: {count: 8, min: [0, 1], max: [4, 4]}, radius: 0.3}], material: {restitution: 0.8}"
)
POUR = (
    "gravity: [0, 0, -9.8], box: {max: [3, 3, 5]}, source: {min: [1, 1, 2], max: [2, 2, 4], rate: 60, "
    "radius: {min: 0.2, max: 0.3}}"
)
TUMBLE = (
    "gravity: [0, -9.8], box: {max: [5, 5]}, material: {restitution: 0.6, friction: 0.3}, bodies: ["
    "{size: [1, 0.4], position: [1, 2], angle: 0.4, spin: 3}, {radius: 0.4, position: [4, 1], velocity: [-3, 1]}, "
    "{vertices: [[0, 0], [1, 0], [0, 1]], position: [2.5, 3], spin: -2}]"
)
SCENES = {
    "events-gas": f"until: 3, {GAS}",
    "events-rough-mixture": f"until: 10, material: {{restitution: 0.95, friction: 0.2}}, {MIXTURE}",
    "events-shaken": f"until: 3, {SHAKEN}",
    "rigid-tumble": f"until: 2, {TUMBLE}",
    "rigid-tumble-rk4": f"until: 1, rigid: {{integrator: rk4, step: 0.002}}, {TUMBLE}",
    "rigid-shaken": f"until: 1, {SHAKEN}",
    "spring-gas": f"until: 0.5, material: {{stiffness: 1e5}}, {GAS}",
    "spring-hertz": f"until: 2, spring: {{law: hertz}}, material: {{young: 1e6, restitution: 0.8}}, {MIXTURE}",
    "spring-pour": f"until: 1, material: {{stiffness: 1e5, restitution: 0.5, friction: 0.5}}, {POUR}",
    "impulse-gas": f"until: 1, {GAS}",
    "impulse-shaken": f"until: 2, {SHAKEN}",
    "impulse-pour": f"until: 1, material: {{restitution: 0.5}}, {POUR}",
}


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
