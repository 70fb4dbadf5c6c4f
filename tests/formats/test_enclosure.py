"""Volume, pressure and packing where walls cut the box."""

import csv
import itertools
import json
import math
import random

import pytest


def scene(carom, **keys):
    return carom.scene(json.dumps({"until": 0, **keys}))


def ball(dimension):
    return {1: 2, 2: math.pi, 3: 4 * math.pi / 3}[dimension]


def volume_of(carom, dimension, walls, boundary="wall", position=None):
    """The room in a unit box, by the packing of one small body."""
    body = {"position": position or [0.01] * dimension, "radius": 0.001}
    box = {"min": [0] * dimension, "max": [1] * dimension, "boundary": boundary}
    result = carom.json("run", scene(carom, dimension=dimension, box=box, walls=walls, bodies=[body]))
    return ball(dimension) * 0.001**dimension / result["measures"]["packing"]


def below(weights, level):
    """The wall that keeps weights . x below the level."""
    return {"point": [level / weights[0]] + [0] * (len(weights) - 1), "normal": [-weight for weight in weights]}


@pytest.mark.parametrize("seed", range(18))
def test_a_slanted_wall_leaves_the_volume_that_inclusion_and_exclusion_give(carom, seed):
    numbers, dimension = random.Random(seed), 1 + seed % 3
    weights = [numbers.uniform(0.3, 2) for _ in range(dimension)]
    level = numbers.uniform(0.1, 1.1) * sum(weights)
    expected = sum(
        (-1) ** sum(corner) * max(level - sum(itertools.compress(weights, corner)), 0) ** dimension
        for corner in itertools.product((0, 1), repeat=dimension)
    ) / (math.factorial(dimension) * math.prod(weights))
    walls = [below(weights, level)] * (1 + seed % 2)
    assert volume_of(carom, dimension, walls) == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    ("walls", "boundary", "expected"),
    [
        ([below([1, 1, 1], 1)], "wall", 1 / 6),
        ([below([1, 1, 0], 1), below([1, 0, 1], 1)], "wall", 1 / 3),
        ([below([1, 0, 0], 1), below([1, 1, 0], 2)], "wall", 1),
        ([below([1, 0, 0], 0.5), below([1, 0, 0], 0.25)], ["wall", "periodic", "periodic"], 0.25),
        ([below([1, 0, 0], 3), below([-1, 0, 0], 0)], ["open", "wall", "wall"], 3),
        ([below([1, 0, 0], 0.5)], ["open", "wall", "wall"], 0.5),
    ],
)
def test_walls_through_corners_along_sides_and_beyond_open_ones(carom, walls, boundary, expected):
    assert volume_of(carom, 3, walls, boundary) == pytest.approx(expected, rel=1e-12)


def thin_gas(carom, walls, until=300, **keys):
    gas = {"fill": {"count": 100, "min": [0, 0], "max": [4, 4]}, "radius": 0.005, "temperature": 1}
    return scene(carom, **{"until": until, "box": {"max": [10, 10]}, "walls": walls, "bodies": [gas], **keys})


def test_an_ideal_gas_in_a_triangle_has_one_pressure_and_one_density(carom):
    path = thin_gas(carom, [{"name": "slope", **below([1, 1], 8)}], until=1500, measure={"after": 300})
    result = carom.json("run", path, "--every", 2, "--profile", "p.csv", "--radial-distribution", "g.csv")
    assert result["measures"]["pressure"]["mean"] == pytest.approx(100 / 32, rel=0.005)
    pressures = [wall["pressure"]["mean"] for wall in result["walls"]]
    assert pressures.count(None) == 2
    assert [pressure for pressure in pressures if pressure] == pytest.approx([100 / 32] * 3, rel=0.04)
    slices = [row for row in csv.DictReader((carom.folder / "p.csv").open()) if row["axis"] == "x"]
    for first in (0, 30):
        density = sum(float(row["number_density"]) for row in slices[first : first + 30]) / 30
        assert density == pytest.approx(100 / 32, rel=0.03)
    near = [float(row["g"]) for row in csv.DictReader((carom.folder / "g.csv").open()) if 0.05 < float(row["r"]) < 0.3]
    assert sum(near) / len(near) == pytest.approx(1, abs=0.06)


PISTON = {"name": "piston", "point": [8, 0], "normal": [-1, 0], "velocity": [-0.01, 0]}


def test_under_a_piston_the_volume_is_the_mean_one_and_the_packing_the_last(carom):
    measures = carom.json("run", thin_gas(carom, [PISTON]))["measures"]
    assert measures["packing"] == pytest.approx(100 * math.pi * 0.005**2 / 50, rel=1e-12)
    assert measures["pressure"]["mean"] == pytest.approx(100 * measures["temperature"]["mean"] / 65, rel=0.002)


def test_a_piston_stops_the_run_at_a_packing(carom):
    result = carom.json("run", thin_gas(carom, [PISTON], stop={"packing": 100 * math.pi * 0.005**2 / 60}))
    assert (result["stopped_by"], result["time"]) == ("packing", pytest.approx(200, rel=1e-9))


def test_growth_stops_at_the_packing_of_the_room(carom):
    body = {"position": [1, 1], "radius": 0.1, "growth": 0.1}
    path = thin_gas(carom, [below([1, 0], 2)], bodies=[body], stop={"packing": math.pi * 0.5**2 / 20})
    assert carom.json("run", path)["time"] == pytest.approx(4, rel=1e-12)


def test_the_pressure_that_stops_a_run_is_that_of_the_room(carom):
    assert carom.json("run", thin_gas(carom, [below([1, 0], 5)], stop={"pressure": 1.9}))["stopped_by"] == "pressure"


@pytest.mark.parametrize(
    ("path", "is_closed"),
    [
        ([[5, 0], [5, 10]], True),
        ([[5, 0], [6, 5], [5, 10]], True),
        ([[6, 6], [8, 6], [7, 8], [6, 5]], True),
        ([[5, 0], [5, 9]], False),
        ([[0, 0], [10, 0]], False),
        ([[5, 0], [6, 5], [8, 5]], False),
    ],
)
def test_segments_that_close_off_a_part_of_the_box_are_warned_of(carom, path, is_closed):
    walls = [{"from": a, "to": b} for a, b in itertools.pairwise(path)]
    assert ("closes off" in carom("run", thin_gas(carom, walls, until=0)).stderr) == is_closed
