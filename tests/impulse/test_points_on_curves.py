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


def write_quad(carom, name, corners, order):
    (carom.folder / name).write_text("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + f"f {order}\n")
    return {"mesh": name}


@pytest.mark.parametrize("model", ["auto", "impulse"])
@pytest.mark.parametrize("floor", ["plane", "1 2 3 4", "4 3 2 1"])
def test_a_point_on_a_floor_goes_up_a_ramp_with_its_speed_along_it(carom, model, floor):
    """It meets the slope of 3 in 4 at t = 0.1, keeps 4 of its 5 m/s, and then loses 0.6 m/s in each second."""
    ramp = write_quad(carom, "ramp.obj", [(0, -1, 0), (0, 1, 0), (4, 1, 3), (4, -1, 3)], "1 2 3 4")
    ground = {"point": [0, 0, 0], "normal": [0, 0, 1]}
    if floor != "plane":
        ground = write_quad(carom, "floor.obj", [(-4, -1, 0), (-4, 1, 0), (4, 1, 0), (4, -1, 0)], floor)
    more = {"model": model, "walls": [ground, ramp], "material": {"restitution": 0}}
    point = run_point(carom, ramp, [-0.5, 0.1, 0], [5, 0, 0], 0.6, **more)
    assert point["velocity"] == pytest.approx([0.8 * 3.7, 0, 0.6 * 3.7], abs=0.02)


@pytest.mark.parametrize("model", ["auto", "impulse"])
@pytest.mark.parametrize("order", ["1 2 3 4", "4 3 2 1"])
def test_a_rough_point_that_starts_on_a_ramp_slides_down_it_and_along_the_floor(carom, model, order):
    """It gains 0.44 m/s each second over 2.5 m. The floor's impact keeps 0.8 - 0.2 x 0.6 of its speed."""
    ramp = write_quad(carom, "ramp.obj", [(-4, -2, 3), (-4, 2, 3), (0, 2, 0), (0, -2, 0)], order)
    walls = [ramp, {"point": [0, 0, 0], "normal": [0, 0, 1]}]
    more = {"model": model, "walls": walls, "material": {"restitution": 0, "friction": 0.2}}
    point = run_point(carom, ramp, [-2, 0.3, 1.5], [0, 0, 0], 5, **more)
    foot = math.sqrt(2 * 2.5 / 0.44)
    assert point["velocity"] == pytest.approx([0.68 * 0.44 * foot - 0.2 * (5 - foot), 0, 0], abs=0.01)


@pytest.mark.parametrize("model", ["events", "rigid", "impulse"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_point_that_starts_on_a_segment_stays_on_it(carom, model, way):
    wall = {"from": [-4 * way, 3 * way], "to": [4 * way, -3 * way]}
    point = run_point(carom, wall, [-0.4, 0.3], [0, 0], 1, model=model)
    assert point["velocity"] == pytest.approx([0.48, -0.36], abs=1e-6)


def test_rigid_refuses_a_point_that_moves_along_a_wall_on_neither_side(carom):
    scene = (
        "{model: rigid, until: 2, walls: [{points: [[-3, 0], [0, 0], [3, 2]]}],"
        " bodies: [{position: [-1, 0], velocity: [1, 0], radius: 0}]}"
    )
    assert "which side" in carom("run", carom.scene(scene), status=2).stderr


@pytest.mark.parametrize("velocity", [[0, 1, 0], [0.3, -0.7, 0], [2, 0, 0.5]])
def test_a_rough_ball_rests_on_the_axis_of_a_cone_that_moves_sideways(carom, velocity):
    wall = {"from": [0, 0, 0], "to": [0, 0, 4], "radius": [0, 3], "velocity": velocity}
    bodies = [{"position": [0, 0, 0.5], "velocity": velocity, "radius": 0.3}]
    more = {"gravity": [0, 0, -10], "material": {"restitution": 0.5, "friction": 0.8}, "bodies": bodies}
    ball = run_point(carom, wall, [0, 0, 0.5], velocity, 5, **more)
    assert ball["position"] == pytest.approx([5 * velocity[0], 5 * velocity[1], 0.5 + 5 * velocity[2]], abs=1e-9)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("restitution", [0.5, 1])
def test_events_stops_at_once_for_a_ball_that_fills_its_sphere(carom, dimension, restitution):
    centre, velocity = [0.3, 0.1, 0][:dimension], [1, 0.3, 0][:dimension]
    scene = {
        "model": "events",
        "until": 1,
        "material": {"restitution": restitution},
        "walls": [{"center": centre, "radius": 1}],
        "bodies": [{"position": centre, "velocity": velocity, "radius": 1}],
    }
    assert "at t = 0 body 1 fills wall1" in carom("run", carom.scene(str(scene)), status=1).stderr


@pytest.mark.parametrize("seed", range(24))
def test_a_very_rough_point_settles_in_the_tip_of_a_cone_that_spins_or_shakes(carom, seed):
    """Friction is below the slope, and the shaking well below gravity, so it ends at the tip and passes the audit."""
    draw = random.Random(seed)
    motion = {"spin": [0, 0, draw.uniform(1, 2)]} if seed % 2 else {"amplitude": [0.02, 0, 0], "frequency": 1.25}
    wall = {"from": [0, 0, 0], "to": [0, 0, 2], "radius": [0, 2]} | motion
    more = {"gravity": [0, 0, -10], "material": {"restitution": 0.5, "friction": draw.uniform(0.8, 0.89)}}
    point = run_point(carom, wall, [draw.uniform(-0.1, 0.1), draw.uniform(-0.1, 0.1), 0.5], [0, 0, 0], 4, **more)
    assert point["position"] == pytest.approx([0, 0, 0], abs=1e-3)
