"""Contacts and the loads on bodies, against closed forms."""

import numpy as np
from numpy.testing import assert_allclose

import carom


def test_a_disk_that_rolls_down_a_slope():
    """Friction holds back a third of the pull along the slope."""
    world = carom.World(
        model="rigid",
        gravity=[3, -10],
        material={"friction": 1},
        walls=[{"point": [0, 0], "normal": [0, 1]}],
        bodies=[{"position": [0, 0.5], "radius": 0.5, "mass": 2}],
    ).advance(1)
    (contact,) = world.contacts
    assert (contact["a"], contact["b"]) == (0, -1) and world.contacts["a"].dtype == np.int64
    assert_allclose([contact[key] for key in ("x", "normal_y", "normal_force", "friction_x")], [1, 1, 20, -2])
    assert_allclose(world.forces, [[-2, 20]])
    assert_allclose(world.torques, [-1])


def test_free_bodies_have_none():
    world = carom.World("three-carts")
    assert len(world.contacts) == 0 and not world.forces.any()
