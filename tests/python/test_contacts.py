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


def test_the_loads_are_what_moves_soft_spheres():
    """Newton's and Euler's laws over one of Verlet's steps, at a deep overlap."""
    step = 1e-4
    world = carom.World(
        model="spring",
        spring={"step": step},
        material={"stiffness": 100, "friction": 0.5},
        bodies=[
            {"position": [0, 0, 0], "radius": 0.5, "mass": 2, "spin": [1, 2, 3]},
            {"position": [0.6, 0.3, 0.1], "radius": 0.3, "mass": 1, "velocity": [0, 0, 1]},
        ],
    )
    before = world.advance(100 * step).copy()
    world.advance(101 * step)
    masses, inertias = world.masses[:, None], (0.4 * world.masses * world.radii**2)[:, None]
    assert_allclose(masses * (world.velocities - before.velocities) / step, (world.forces + before.forces) / 2, 1e-6)
    assert_allclose(inertias * (world.spins - before.spins) / step, (world.torques + before.torques) / 2, 1e-5)


def test_tables_by_material_and_fields():
    box = {"max": [4, 4]}
    scene = {"until": 1, "box": box, "measure": {"by_material": True}, "bodies": [{"position": [1, 1], "radius": 0.5}]}
    tables = carom.run(scene, profile=True, fields=True, contacts=True).tables
    assert set(tables["profile"]["material"]) == {"all", "default"}
    assert_allclose(tables["fields"]["number_density"].mean(), 1 / 16)
