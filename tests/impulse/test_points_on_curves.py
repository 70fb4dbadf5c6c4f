"""A body of radius 0 has no depth to keep it on one side of a thin wall."""

BOWL = """
until: 8
gravity: [0, 0, -1]
material: {restitution: 0, friction: 0.3}
walls: [{center: [0, 0, 0], radius: 1.2}]
bodies: [{position: [-0.3, 0.3, -0.15], radius: %g, velocity: [0.48, -0.05, 1.1]}]
"""


def test_a_rough_point_in_a_bowl_is_refused_and_a_small_ball_stays_inside(carom):
    refused = carom("run", carom.scene(BOWL % 0), "--model", "impulse", status=2)
    assert "give it a radius" in refused.stderr
    assert carom("run", carom.scene(BOWL % 0), status=1).stderr
    position = carom.json("run", carom.scene(BOWL % 0.01))["bodies"][0]["position"]
    assert abs(sum(x * x for x in position) ** 0.5 - 1.19) < 1e-3


def test_a_rough_point_may_strike_both_sides_of_a_corner(carom):
    scene = (
        "{until: 1.5, material: {friction: 0.3}, walls: [{points: [[-2, -0.5], [0, 1], [2, -0.5]]}],"
        " bodies: [{position: [0, 0], velocity: [0, 1], radius: 0}]}"
    )
    assert carom.json("run", carom.scene(scene), "--model", "events")["audit"]["passed"]
