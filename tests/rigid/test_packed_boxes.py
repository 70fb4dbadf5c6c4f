"""Rough disks of very unequal masses, packed into a box with no room, drive the solvers to their fallbacks."""

import json
import math
import random

import pytest

WARNING = {"capped_impact", "dropped_friction", "unsolved_impact", "opened_contacts", "exceeded_limit"}
QUIET = {
    "faded_impact",
    "scaled_rebound",
    "pivoted_solve",
    "nudged_solve",
    "softened_solve",
    "loose_solve",
    "unjammed",
    "raised_capture",
    "gentle_capture",
    "unsettled_capture",
    "loose_step",
}

# Between them these reach all but two.
SEEDS = [696, 1, 849, 753, 325, 435, 747, 144]
NOT_REACHED = {"unsolved_impact", "scaled_rebound"}


def packed_box(seed):
    draw = random.Random(seed)
    width, height = draw.choice([2, 3, 4]), draw.choice([2, 3])
    material = {"friction": draw.choice([0.3, 0.6, 1, 2]), "restitution": draw.choice([0, 0.5, 0.9, 1])}
    bodies = [
        {
            "position": [1 + 2 * i + j % 2, 1 + j * math.sqrt(3)],
            "radius": 1,
            "mass": draw.choice([1, 1, 2, 1e3, 1e6]),
            "velocity": [draw.randint(-2, 2), draw.randint(-2, 2)],
            "spin": draw.randint(-3, 3),
        }
        for j in range(height)
        for i in range(width - j % 2)
    ]
    box = {"max": [2 * width, 20]}
    return {"model": "rigid", "until": 0.01, "gravity": [0, -10], "box": box, "material": material, "bodies": bodies}


@pytest.fixture
def run(carom):
    return lambda seed, *flags: carom.json("run", carom.scene(json.dumps(packed_box(seed))), *flags)


def test_fallbacks_are_reached_and_those_that_change_the_physics_warn(run):
    reached = set()
    for seed in SEEDS:
        result = run(seed)
        used = set(result["fallbacks"])
        assert used <= WARNING | QUIET
        assert {
            key for key in used if any(f"fallbacks.{key} " in text for text in result["warnings"])
        } == used & WARNING
        reached |= used
    assert reached >= (WARNING | QUIET) - NOT_REACHED


def test_counts_do_not_depend_on_sampling_or_a_checkpoint(run, carom):
    seed = SEEDS[0]
    whole = run(seed)["fallbacks"]
    assert whole and run(seed, "--series", "s.csv", "--every", 1e-3)["fallbacks"] == whole
    run(seed, "--until", 0.003, "--save", "c.carom")
    assert carom.json("resume", "c.carom", "--until", 0.01)["fallbacks"] == whole
