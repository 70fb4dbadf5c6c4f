"""The hard models share one law for simultaneous impacts with friction."""

import json
import math
import random

import pytest

HARD = ["events", "rigid", "impulse"]


@pytest.fixture
def impact(carom):
    def run(model, material, bodies):
        scene = {"model": model, "until": 1e-3, "material": material, "bodies": bodies}
        result = carom.json("run", carom.scene(json.dumps(scene)))
        assert result["audit"]["passed"], result["audit"]
        return result

    return run


def motions(result):
    return [x for body in result["bodies"] for x in [*body["velocity"], body["spin"]]]


def touching_disks(draw):
    """A disk that strikes two to four others at once, which do not touch one another."""
    heading, count = draw.uniform(0, 2 * math.pi), draw.randint(2, 4)
    bodies = [{"position": [0, 0], "radius": 1, "velocity": [5 * math.cos(heading), 5 * math.sin(heading)]}]
    for k in range(count):
        radius, angle = draw.uniform(0.2, 0.35), heading + 0.7 * (k - (count - 1) / 2) + draw.uniform(-0.05, 0.05)
        position = [(1 + radius) * math.cos(angle), (1 + radius) * math.sin(angle)]
        bodies.append({"position": position, "radius": radius, "velocity": [draw.uniform(-1, 1), draw.uniform(-1, 1)]})
    for body in bodies:
        body.update(mass=10 ** draw.uniform(-1, 1), spin=draw.choice([0, draw.uniform(-8, 8)]))
    bodies[-1].update({"fixed": True, "velocity": [0, 0], "spin": 0} if draw.random() < 0.3 else {})
    return bodies


@pytest.mark.parametrize("seed", range(40))
def test_the_hard_models_agree(impact, seed):
    draw = random.Random(seed)
    friction = draw.choice([0.05, 0.2, 0.5, 1])
    material = {
        "restitution": draw.choice([0, 0.3, 0.6, 0.9, 1]),
        "friction": friction,
        "static_friction": friction * draw.choice([1, 1.5]),
    }
    bodies = touching_disks(draw)
    events, *others = (impact(model, material, bodies) for model in HARD)
    assert events["counts"]["collisions"] > 0
    for other in others:
        assert motions(other) == pytest.approx(motions(events), abs=1e-7), other["model"]


def ring_impulse(count, restitution, friction, angle):
    """A unit mass at unit speed hits `count` others, each `angle` off its path. All slip throughout."""
    c, s = math.cos(angle), math.sin(angle)
    return (1 + restitution) * c / (1 + count * c * (c + friction * s))


@pytest.mark.parametrize("model", ["events", "impulse"])
@pytest.mark.parametrize("count", [3, 4])
def test_a_sphere_hits_a_ring_of_spheres(impact, model, count):
    angle, friction = math.radians(50), 0.05
    c, s = math.cos(angle), math.sin(angle)
    turns = [0.3 + 2 * math.pi * k / count for k in range(count)]
    ring = [{"position": [2 * s * math.cos(t), 2 * s * math.sin(t), 2 * c], "radius": 1} for t in turns]
    striker = {"position": [0, 0, 0], "radius": 1, "velocity": [0, 0, 1]}
    result = impact(model, {"restitution": 0.3, "friction": friction}, [striker, *ring])
    kick = ring_impulse(count, 0.3, friction, angle) * (c + friction * s)
    first, *struck = result["bodies"]
    assert first["velocity"] == pytest.approx([0, 0, 1 - count * kick], abs=1e-11)
    assert [body["velocity"][2] for body in struck] == pytest.approx([kick] * count, abs=1e-11)
