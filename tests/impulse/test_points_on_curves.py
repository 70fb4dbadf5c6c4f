"""A body of radius 0 has no depth to keep it on one side of a thin wall."""

import math
import random

import pytest

CONE = {"point": [0, 0, 0], "axis": [0, 0, 1], "profile": [[-1, 0], [0, 1], [1, 0]]}


def run_point(carom, wall, position, velocity, until, **more):
    scene = {
        "model": "impulse",
        "until": until,
        "gravity": [0] * (len(position) - 1) + [-1],
        "walls": [wall],
        "bodies": [{"position": position, "velocity": velocity, "radius": 0}],
    }
    return carom.json("run", carom.scene(str(scene | more)))["bodies"][0]


def test_a_rough_point_stops_in_a_bowl_where_the_closed_form_says(carom):
    """From rest at the rim, v^2 is in proportion to (1 - 2 mu^2) sin a + 3 mu (cos a - exp(-2 mu a))."""
    mu, low, high = 0.5, 0.1, math.pi
    for _ in range(50):
        angle = (low + high) / 2
        is_moving = (1 - 2 * mu**2) * math.sin(angle) + 3 * mu * (math.cos(angle) - math.exp(-2 * mu * angle)) > 0
        low, high = (angle, high) if is_moving else (low, angle)
    material = {"restitution": 0, "friction": mu}
    point = run_point(carom, {"center": [0, 0], "radius": 1}, [-1 + 1e-9, 0], [0, 0], 6, material=material)
    assert point["position"] == pytest.approx([-math.cos(angle), -math.sin(angle)], abs=1e-3)


@pytest.mark.parametrize("seed", range(12))
def test_a_rough_point_stays_in_a_sphere_that_may_spin(carom, seed):
    draw = random.Random(seed)
    wall = {"center": [0, 0, 0], "radius": 1, "spin": [0, seed % 2 * draw.uniform(-3, 3), 0]}
    material = {"restitution": draw.choice([0, 0.5]), "friction": draw.uniform(0.1, 1)}
    point = run_point(carom, wall, [0.1, 0.2, 0], [draw.gauss(0, 1.5) for _ in range(3)], 8, material=material)
    assert math.hypot(*point["position"]) < 1


@pytest.mark.parametrize("restitution", [0, 0.8])
def test_a_point_comes_to_rest_in_the_tip_of_a_cone(carom, restitution):
    material = {"restitution": restitution, "friction": 0.3}
    point = run_point(carom, CONE, [-0.06, -0.14, 0], [2, 1.8, 2.8], 20, material=material)
    assert point["position"] == pytest.approx([0, 0, -1], abs=1e-6)
    assert math.hypot(*point["velocity"]) < 1e-6


def test_a_rough_point_may_strike_both_sides_of_a_corner(carom):
    scene = (
        "{until: 1.5, material: {friction: 0.3}, walls: [{points: [[-2, -0.5], [0, 1], [2, -0.5]]}],"
        " bodies: [{position: [0, 0], velocity: [0, 1], radius: 0}]}"
    )
    assert carom.json("run", carom.scene(scene), "--model", "events")["audit"]["passed"]
