"""Slices, tables by material and coarse-grained fields, against closed forms."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from numpy.testing import assert_allclose

MODELS = ["events", "rigid", "spring", "impulse"]
MIXTURE = """
until: 2
box: {max: [12, 12], boundary: [periodic, wall]}
measure: {stress: true, slices: 6, by_material: true}
materials: {glass: {}, steel: {}}
bodies:
  - {fill: {count: 20}, radius: 0.5, mass: 1, temperature: 1, material: glass}
  - {fill: {count: 10}, radius: 0.5, mass: 3, temperature: 1, material: steel}
"""
FILES = ["profile", "fields", "displacement", "radial-distribution", "speeds"]


def read(carom, name):
    return np.genfromtxt(carom.folder / name, delimiter=",", names=True, dtype=None, encoding="utf-8")


@pytest.mark.parametrize(("dimension", "cap"), [(1, 1 / 4), (2, 1 / 3 - np.sqrt(3) / (4 * np.pi)), (3, 5 / 32)])
def test_a_ball_is_shared_by_volume(carom, dimension, cap):
    """A periodic side cuts it half a radius from its centre."""
    scene = f"""
        until: 1
        box: {{max: {[8] * dimension}, boundary: periodic}}
        measure: {{slices: 4}}
        bodies: [{{position: {[0.5] * dimension}, radius: 1, mass: 1}}]
    """
    carom("run", carom.scene(scene), "--profile", "p.csv")
    masses = read(carom, "p.csv")["mass_density"] * 8**dimension / 4
    assert_allclose(masses, [1 - cap, 0, 0, cap] * dimension, atol=1e-14)


@pytest.mark.parametrize("model", ["events", "rigid", "impulse"])
def test_an_impact_stresses_the_line_between_the_centres(carom, model):
    """An impulse of 2 acts from x = 2.75 to 3.75, and in the samples the disks share no slice."""
    scene = """
        until: 4
        box: {max: [10, 10]}
        measure: {stress: true, slices: 10}
        bodies:
          - {position: [0.75, 5], velocity: [1, 0], radius: 0.5, mass: 1}
          - {position: [5.75, 5], velocity: [-1, 0], radius: 0.5, mass: 1}
    """
    carom("run", carom.scene(scene), "--model", model, "--every", 4, "--profile", "p.csv", "--fields", "f.csv")
    assert_allclose(read(carom, "p.csv")["stress_xx"][2:4], np.array([0.25, 0.75]) * 2 / 40, rtol=0.02)
    last = read(carom, "f.csv")[100:]
    assert_allclose(last["stress_xx"].sum(), 2 / 4)
    assert_allclose([np.average(last[k], weights=last["stress_xx"]) for k in "xy"], [3.25, 5], rtol=0.01)


def test_a_squeezed_lattice_has_uniform_fields(carom):
    """Each spring carries 100 x 0.1 across a width of 0.9."""
    disks = [
        f"{{position: [{0.9 * i}, {0.9 * j}], velocity: [2, 1], radius: 0.5, mass: 3}}" for i, j in np.ndindex(4, 4)
    ]
    scene = f"""
        model: spring
        until: 0.1
        box: {{max: [3.6, 3.6], boundary: periodic}}
        measure: {{stress: true, slices: 4}}
        material: {{stiffness: 100}}
        bodies: [{", ".join(disks)}]
    """
    files = ("--fields", "f.csv", "--fields", "f.pvd", "--profile", "p.csv")
    carom("run", carom.scene(scene), "--every", 0.05, *files)
    expected = {"mass_density": 3 / 0.81, "vx": 2, "vy": 1, "temperature": 0, "stress_xx": 10 / 0.9, "stress_xy": 0}
    for table in (read(carom, "f.csv"), read(carom, "p.csv")):
        for name, value in expected.items():
            assert_allclose(table[name], value, atol=1e-9)
    image = ET.parse(carom.folder / "f_000001.vti")
    arrays = {array.get("Name"): np.array(array.text.split(), float) for array in image.iter("DataArray")}
    assert image.find("ImageData").get("WholeExtent") == "0 3 0 3 0 0"
    assert_allclose(arrays["stress"].reshape(16, 3, 3), [np.diag([10, 10, 0]) / 0.9] * 16, atol=1e-9)


def test_the_materials_add_up_to_the_whole(carom):
    carom("run", carom.scene(MIXTURE), "--every", 0.5, *(word for f in FILES for word in (f"--{f}", f"{f}.csv")))
    profile, moved = read(carom, "profile.csv"), read(carom, "displacement.csv")
    for name, count, mass in (("all", 30, 50), ("glass", 20, 20), ("steel", 10, 30)):
        assert_allclose(profile["mass_density"][profile["material"] == name].mean(), mass / 144)
        assert list(moved["bodies"][moved["material"] == name]) == [count] * 5
    assert set(read(carom, "radial-distribution.csv")["material"]) == {"all", "glass", "steel"}
    assert_allclose(read(carom, "fields.csv")["mass_density"].mean(), 50 / 144)


@pytest.mark.parametrize("model", MODELS)
def test_a_resumed_run_writes_the_same(carom, model):
    run = ("run", carom.scene(MIXTURE), "--model", model, "--every", 0.5)
    carom(*run, *(word for f in FILES for word in (f"--{f}", f"whole-{f}.csv")))
    carom(*run, *(word for f in FILES for word in (f"--{f}", f"{f}.csv")), "--until", 1.3, "--save", "run.carom")
    carom("resume", "run.carom", "--until", 2)
    for name in FILES:
        assert (carom.folder / f"{name}.csv").read_text() == (carom.folder / f"whole-{name}.csv").read_text()


def test_a_dense_gas_has_the_same_stress_in_every_slice(carom):
    """Henderson's equation of state for hard disks, most of which comes from impacts."""
    scene = """
        until: 100
        box: {boundary: periodic}
        measure: {after: 10, stress: true, slices: 4}
        bodies: [{fill: {lattice: square, count: 256, packing: 0.5}, radius: 0.5, mass: 1, temperature: 1}]
    """
    result = carom.json("run", carom.scene(scene), "--every", 1, "--profile", "p.csv")["measures"]
    pressure = (1 + 0.5**2 / 8) / 0.5**2 * 0.5 / (np.pi / 4) * result["temperature"]["mean"]
    assert_allclose([result["stress"][k]["mean"] for k in ("xx", "yy")], pressure, rtol=0.03)
    assert_allclose(read(carom, "p.csv")["stress_xx"], pressure, rtol=0.08)
    assert abs(result["stress"]["xy"]["mean"]) < 4 * result["stress"]["xy"]["error"] < 0.05 * pressure
