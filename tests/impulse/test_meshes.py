"""Balls on meshes under the impulse model."""

import math

import pytest

from tests.ordinary.meshes import mesh_text

GRAVITY = "model: impulse\ngravity: [0, 0, -10]\n"


def run(carom, mesh, text):
    (carom.folder / mesh).write_text(mesh_text(mesh))
    result = carom.json("run", carom.scene(text))
    assert result["warnings"] == []
    return result


@pytest.mark.parametrize("detection", ["swept", "overlap"])
@pytest.mark.parametrize("heading", [0, 0.3, math.pi / 4])
def test_a_ball_crosses_edges_and_vertices_with_no_event_but_its_own(carom, heading, detection):
    """It ends up rolling at 5/7 of its speed, as on a plane."""
    direction = [math.cos(heading), math.sin(heading), 0]
    result = run(
        carom,
        "floor-48.obj",
        f"{GRAVITY}until: 1\nimpulse: {{detection: {detection}}}\nmaterial: {{restitution: 0.9, friction: 0.2}}\n"
        "walls: [{mesh: floor-48.obj, scale: 2}]\n"
        f"bodies: [{{position: [0, 0, 0.1], radius: 0.1, velocity: {[2 * x for x in direction]}}}]",
    )
    assert [event["kind"] for event in result["events"]] == ["stick"]
    assert result["bodies"][0]["velocity"] == pytest.approx([10 / 7 * x for x in direction], abs=1e-7)


def test_under_overlap_a_fast_ball_bounces_from_the_triangle_that_it_touched_first(carom):
    result = run(
        carom,
        "floor-48.obj",
        "model: impulse\nuntil: 0.2\nimpulse: {detection: overlap, step: 0.1}\nwalls: [{mesh: floor-48.obj}]\n"
        "bodies: [{position: [0.7, 0.01, 0.11], radius: 0.1, velocity: [-6, 0, -0.5]}]",
    )
    assert result["bodies"][0]["velocity"] == pytest.approx([-6, 0, 0.5], abs=1e-9)


@pytest.mark.parametrize("material", ["{restitution: 1}", "{restitution: 0.3, friction: 0.5}"])
def test_no_grain_leaves_a_turning_barrel(carom, material):
    result = run(
        carom,
        "barrel-8.obj",
        f"{GRAVITY}until: 5\nimpulse: {{step: 0.002}}\nmaterial: {material}\n"
        "walls: [{mesh: barrel-8.obj, spin: [2, 0, 1]}]\n"
        "bodies: [{fill: {count: 20, min: [-0.6, -0.6, -0.6], max: [0.6, 0.6, 0.6]}, radius: 0.1, temperature: 100}]",
    )
    assert max(math.hypot(*body["position"]) for body in result["bodies"]) < math.sqrt(2)
