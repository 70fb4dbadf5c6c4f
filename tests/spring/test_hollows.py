"""The adaptive step must foresee a grazing impact in a hollow, whose normal turns as the body comes near."""

import math

import pytest

BOWL = """
model: spring
until: 0.5
gravity: [0, 0, -9.81]
walls: [{center: [0, 0, 0], radius: 0.427}]
material: {restitution: 0.9}
bodies:
  - {position: [0.147, 0.164, 0.024], radius: 0.1, velocity: [-0.349, -2.43, -2.6], mass: 4.82}
  - {position: [-0.0103, -0.0564, -0.204], radius: 0.1, velocity: [-0.906, 0.407, -2.48], mass: 3.55}
  - {position: [0.187, -0.105, -0.239], radius: 0.1, velocity: [2.26, 1.62, -2.96], mass: 4.35}
"""


def test_every_impact_in_a_bowl_has_its_restitution(carom):
    result = carom.json("run", carom.scene(BOWL))
    assert result["fallbacks"] == {} and len(result["events"]) > 11
    assert all(abs(event["restitution"] - 0.9) < 0.01 for event in result["events"])


FUNNEL = """
model: spring
until: 0.01
walls: [{from: [0, 0, 0], to: [0, 0, 2], radius: [0, 1]}]
bodies: [{position: [%r, %r, %r], radius: 0.1, velocity: [0, 1, 0]}]
"""


@pytest.mark.parametrize("miss", [1e-5, 3e-5, 1e-4, 3e-4])
def test_a_ball_that_passes_the_axis_of_a_funnel_keeps_its_energy(carom, miss):
    height = 0.1 * math.sqrt(5) + 10 * miss
    result = carom.json("run", carom.scene(FUNNEL % (miss, -4 * miss, height)))
    assert result["fallbacks"] == {}
    assert math.hypot(*result["bodies"][0]["velocity"]) == pytest.approx(1, abs=1e-3)
