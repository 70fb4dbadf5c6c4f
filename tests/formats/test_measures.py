"""The distributions, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

FLAGS = ["--radial-distribution", "--displacement", "--speeds", "--profile"]


def measure(carom, scene, flag, *options):
    carom("run", carom.scene(scene), flag, "out.csv", "--quiet", *options)
    return np.genfromtxt(carom.folder / "out.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")


def ideal_gas(carom, dimension, count, boundary, extra="", flow=0):
    """Points of mass 2 at temperature 3 in a box of side 10. Returns the scene and their velocities."""
    random = np.random.default_rng(dimension)
    velocities = random.normal(flow, np.sqrt(1.5), (count, dimension))
    columns = [*"xyz"[:dimension], *(f"v{axis}" for axis in "xyz"[:dimension])]
    table = np.hstack([random.uniform(0, 10, (count, dimension)), velocities])
    np.savetxt(carom.folder / "gas.txt", table, header=" ".join(columns))
    box = f"{{min: {[0] * dimension}, max: {[10] * dimension}, boundary: {boundary}}}"
    return f"{extra}\nbox: {box}\nbodies: [{{file: gas.txt, radius: 0, mass: 2}}]", velocities


@pytest.mark.parametrize("boundary", ["periodic", "wall", "open"])
@pytest.mark.parametrize(("dimension", "count"), [(1, 20000), (2, 4000), (3, 1500)])
def test_an_ideal_gas_has_no_structure(carom, dimension, count, boundary):
    scene, _ = ideal_gas(carom, dimension, count, boundary, "until: 1e-9")
    table = measure(carom, scene, "--radial-distribution", "--every", 1)
    for part in np.array_split(table, 4)[1:]:
        assert part["g"].mean() == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize(
    ("lattice", "count", "packing", "shells"),
    [
        ("line", 20, 0.5, {1: 2, 2: 4}),
        ("square", 100, np.pi / 16, {1: 4, 2**0.5: 8, 2: 12}),
        ("cubic", 512, np.pi / 48, {1: 6, 2**0.5: 18, 3**0.5: 26}),
    ],
)
def test_a_lattice_has_its_shells_of_neighbours(carom, lattice, count, packing, shells):
    scene = f"until: 1\nbodies: [{{fill: {{lattice: {lattice}, count: {count}, packing: {packing}}}, radius: 0.25}}]"
    table = measure(carom, scene, "--radial-distribution", "--every", 0.5)
    for distance, neighbours in shells.items():
        assert np.interp(distance + 0.1, table["r"], table["neighbours"]) == pytest.approx(neighbours)
    assert not table["g"][table["r"] < 0.95].any()


def test_hard_rods_follow_tonks(carom):
    scene = """
        until: 400
        measure: {after: 100}
        bodies: [{fill: {lattice: line, count: 500, packing: 0.5}, radius: 0.5, temperature: 1}]
    """
    table = measure(carom, scene, "--radial-distribution", "--every", 2)
    assert not table["g"][table["r"] < 1].any()
    first = table[(table["r"] > 1) & (table["r"] < 2)]
    assert_allclose(first["g"], 2 * np.exp(1 - first["r"]), rtol=0.12)


@pytest.mark.parametrize("dimension", [2, 3])
def test_free_flight_is_ballistic_across_periodic_sides(carom, dimension):
    scene, velocities = ideal_gas(carom, dimension, 200, "periodic", "until: 40\nmeasure: {after: 10}")
    table = measure(carom, scene, "--displacement", "--every", 10)
    squares = np.sum(velocities**2, axis=1)
    assert list(table["lag"]) == [0, 10, 20, 30]
    assert_allclose(table["msd"], squares.mean() * table["lag"] ** 2, rtol=1e-12)
    assert_allclose(table["msd_y"], np.mean(velocities[:, 1] ** 2) * table["lag"] ** 2, rtol=1e-12)
    excess = dimension / (dimension + 2) * np.mean(squares**2) / squares.mean() ** 2 - 1
    assert_allclose(table["non_gaussian"][1:], excess, atol=1e-12)


def test_fixed_bodies_are_left_out(carom):
    scene = "until: 2\nbodies: [{position: 0, radius: 1, fixed: true}, {position: 5, radius: 1, velocity: 3}]"
    assert_allclose(measure(carom, scene, "--displacement", "--every", 1)["msd"], [0, 9, 36])


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_speeds_are_binned_beside_maxwell(carom, dimension):
    scene, velocities = ideal_gas(carom, dimension, 2000, "periodic", "until: 1e-9")
    table = measure(carom, scene, "--speeds", "--every", 1)
    speeds = np.linalg.norm(velocities, axis=1)
    edges = 2 * table["speed"][0] * np.arange(len(table) + 1)
    assert_allclose(table["probability_density"], np.histogram(speeds, edges, density=True)[0], rtol=1e-12)
    maxwell = stats.chi(dimension, scale=np.sqrt(np.mean(speeds**2) / dimension))
    assert_allclose(table["maxwell"], maxwell.pdf(table["speed"]), rtol=1e-11)


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_a_flowing_gas_has_a_flat_profile(carom, dimension):
    scene, _ = ideal_gas(carom, dimension, 10000, "periodic", "until: 1e-9", flow=1e6)
    table = measure(carom, scene, "--profile", "--every", 1)
    assert list(table["axis"][::100]) == list("xyz"[:dimension])
    assert table["number_density"].mean() == pytest.approx(10000 / 10**dimension)
    assert_allclose(table["mass_density"], 2 * table["number_density"])
    assert table["temperature"].mean() == pytest.approx(3, rel=0.04)
    assert table["vx"].mean() == pytest.approx(1e6, abs=0.05)


def test_a_bouncing_ball_spends_its_time_near_the_top(carom):
    """Dropped from rest, it is in the top fraction f of its fall for sqrt(f) of the time."""
    scene = """
        until: 2
        gravity: [0, -2]
        box: {min: [0, -0.25], max: [3, 1.75]}
        bodies: [{position: [1, 1], radius: 0.25}]
    """
    table = measure(carom, scene, "--profile", "--every", 0.001)
    slices = table[table["axis"] == "y"]
    shares = slices["number_density"] * 3 * 0.02
    assert shares[slices["position"] > 0.75].sum() == pytest.approx(0.5, abs=0.002)
    assert_allclose(slices["packing"], slices["number_density"] * np.pi / 16)


def test_measures_say_why_they_have_nothing(carom):
    scene = carom.scene("""
        stop: {collisions: 1}
        measure: {after: 9}
        bodies: [{position: 0, radius: 1, velocity: 1}, {position: 3, radius: 1}]
    """)
    done = carom("run", scene, "--speeds", "out.csv")
    assert "lower measure.after" in done.stdout + done.stderr
    assert "add a `box`" in carom("run", scene, "--profile", "out.csv", status=2).stderr


def test_measures_carry_on_after_a_resume(carom):
    scene = carom.scene("""
        measure: {after: 1}
        bodies: [{fill: {lattice: square, count: 100, packing: 0.4}, radius: 0.5, temperature: 1}]
    """)
    for name, until in [("whole", 5), ("broken", 2.2)]:
        outputs = [word for flag in FLAGS for word in (flag, f"{name}{flag}.csv")]
        carom("run", scene, *outputs, "--every", 0.5, "--until", until, "--save", name)
    carom("resume", "broken", "--until", 5)
    for flag in FLAGS:
        assert (carom.folder / f"broken{flag}.csv").read_text() == (carom.folder / f"whole{flag}.csv").read_text()
