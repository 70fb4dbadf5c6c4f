"""Walls as Python reads and draws them."""

import math

import numpy as np
from pytest import approx

import carom
import carom.plot


def moving_walls():
    ring = {"name": "ring", "center": [0, 0], "radius": 2, "velocity": [1, 0]}
    peg = {"position": [0, 9], "radius": 0.5, "fixed": True, "velocity": [0, 1]}
    return carom.World(walls=[ring], bodies=[{"position": [0, 0], "radius": 0.5, "mass": 3}, peg])


def test_a_wall_has_its_place_and_its_load():
    world = moving_walls()
    assert math.isnan(world.walls["ring"].load.torque)
    ring = world.advance(2).walls["ring"]  # It has sent the ball off at twice its own speed.
    assert (ring.offset, ring.velocity, ring.load.force) == ([2, 0], [1, 0], approx([-3, 0]))


def test_walls_are_drawn_where_they_are():
    disks, _, ring = carom.plot.bodies(moving_walls().advance(1)).collections
    assert np.linalg.norm(np.concatenate(ring.get_segments()) - [1, 0], axis=1) == approx(2)
    assert disks.get_offsets().tolist() == [[0, 0], [0, 10]]
