"""Under the exact models a body moves the same however a wall is cut into pieces."""

import json
import math

import pytest

TILT = 0.3  # The whole scene is turned, so that the pieces differ by round-off.
DISK, BOX = {"radius": 0.1}, {"size": [0.2, 0.1]}
BOX_CORNER = (0.1 * math.cos(0.4) - 0.05 * math.sin(0.4), 0.1 * math.sin(0.4) + 0.05 * math.cos(0.4))


def turned(x, y):
    return [x * math.cos(TILT) - y * math.sin(TILT), x * math.sin(TILT) + y * math.cos(TILT)]


def segment(start, end):
    return {"from": turned(*start), "to": turned(*end)}


def floor(*spans):
    return [segment((a, 0), (b, 0)) for a, b in spans]


def body(shape, position, velocity=(0, 0), angle=0):
    return shape | {"position": turned(*position), "velocity": turned(*velocity), "angle": angle + TILT}


CUTS = {
    "joint": floor((0, -9), (0, 9)),
    "overlap": floor((-9, 0.25), (0, 9)),
    "twice": floor((-9, 9), (-9, 9)),
    "inlay": floor((-9, 9), (0, 0.03)),
    "tiles": floor((-9, -0.2), *((k / 20, (k + 1) / 20) for k in range(-4, 8)), (0.4, 9)),
}

# The model, the body, gravity and friction.
MOTIONS = {
    "a disk drops on the joint": ("events", body(DISK, (0, 0.3)), 10, 0),
    "a disk glides off the joint": ("events", body(DISK, (0, 0.1), (-1, 0)), 10, 0),
    "a disk hops and glides over it": ("events", body(DISK, (-0.3, 0.11), (1, 0)), 10, 0),
    "a disk rolls over it": ("rigid", body(DISK, (-0.5, 0.1), (1.5, 0)), 10, 0.3),
    "a corner hits it": ("rigid", body(BOX, (BOX_CORNER[0] - 0.5, BOX_CORNER[1] + 0.5), (1, -1), 0.4), 0, 0.3),
    "a box lands flat across it": ("rigid", body(BOX, (-0.07, 0.15), (0.5, 0)), 10, 0.3),
    "a box tumbles over it": ("rigid", body(BOX, (-0.1, 0.2), (0.6, 0), 0.4), 10, 0.3),
}


@pytest.fixture
def motion(carom):
    def run(walls, model, moving, gravity, friction):
        scene = {"model": model, "until": 1, "gravity": turned(0, -gravity), "walls": walls, "bodies": [moving]}
        scene["material"] = {"restitution": 0.5, "friction": friction}
        (end,) = carom.json("run", carom.scene(json.dumps(scene)))["bodies"]
        return [*end["position"], *end["velocity"], 0.1 * end["spin"]]

    return run


@pytest.mark.parametrize("name", MOTIONS)
def test_a_floor_in_pieces_is_a_whole_floor(motion, name):
    whole = motion(floor((-9, 9)), *MOTIONS[name])
    for cut, walls in CUTS.items():
        assert motion(walls, *MOTIONS[name]) == pytest.approx(whole, abs=1e-8), cut


@pytest.mark.parametrize("model", ["events", "rigid"])
def test_a_disk_flies_off_a_bend_at_just_the_speed_that_clears_it(motion, model):
    """With v^2 = g r its parabola follows the curve round the corner to third order."""
    walls = [segment((-9, 0), (0, 0)), segment((0, 0), (1, -9))]
    end = motion(walls, model, body(DISK, (-0.3, 0.1), (1, 0)), 10, 0)
    assert end == pytest.approx([*turned(0.7, 0.1 - 5 * 0.7**2), *turned(1, -7), 0], abs=1e-8)


@pytest.mark.parametrize("model", ["events", "rigid"])
@pytest.mark.parametrize("degrees", [2, 10, 30])
def test_a_disk_comes_to_rest_in_a_wedge_with_one_side_doubled(motion, model, degrees):
    s, c = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    walls = [segment((0, 0), (side * 9 * s, 9 * c)) for side in (-1, 1, 1)]
    end = motion(walls, model, body(DISK, (0, 0.1 / s + 0.05)), 10, 0)
    assert end == pytest.approx([*turned(0, 0.1 / s), 0, 0, 0], abs=1e-8)
