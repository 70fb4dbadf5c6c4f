"""Event and series files, and when samples are taken."""

import csv
import gzip
import io
import math

import pytest
from pytest import approx

SLOPE = """
model: rigid
until: 1
gravity: [3, -10]
material: {friction: 0.5}
bodies:
  - {name: block, size: [1, 0.2], position: [0, 0.1], mass: 2}
walls:
  - {name: floor, point: [0, 0], normal: [0, 1]}
"""


def table(carom, flag, *arguments):
    return list(csv.DictReader(io.StringIO(carom("run", *arguments, flag, "-").stdout)))


def column(rows, name):
    return [float(row[name]) for row in rows]


def test_events_of_the_three_carts(carom):
    rows = table(carom, "--events", "three-carts")
    assert [(row["kind"], row["a"], row["b"]) for row in rows] == [("impact", "A", "B"), ("impact", "B", "C")]
    assert column(rows, "time") == approx([5 / 3, 15 / 7])
    assert column(rows, "a_vx_after") == approx([0.4, 1.12])
    assert column(rows, "b_vx_before") == [1, 0]
    assert column(rows, "energy_lost") == approx([1.08, 0.9408])


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_file_holds_every_event_with_walls_left_blank(carom, dimension):
    scene = carom.scene(
        f"box: {{min: {[0] * dimension}, max: {[12] * dimension}}}\nstop: {{collisions: 1500}}\n"
        "bodies: [{fill: {lattice: random, count: 4}, radius: 0.5, temperature: 1}]"
    )
    rows = table(carom, "--events", scene)
    assert column(rows, "event") == list(range(1, 1501))
    assert all(None not in row and None not in row.values() for row in rows)
    assert {row["b_vx_after"] for row in rows if row["b"] == "xmin"} == {""}


def test_an_event_of_three_bodies_takes_two_rows(carom):
    scene = carom.scene(
        "material: {restitution: 0}\n"
        "bodies: [{position: -2, radius: 0.5, velocity: 1}, {position: 0, radius: 0.5},"
        " {position: 2, radius: 0.5, velocity: -1}]"
    )
    rows = table(carom, "--events", scene)
    assert [(row["event"], row["parties"], row["a"], row["b"]) for row in rows] == [
        ("1", "3", "1", "2"),
        ("1", "3", "3", ""),
    ]
    assert sum(column(rows, "energy_lost")) == approx(1)


def test_a_name_is_never_a_formula(carom):
    scene = carom.scene(
        "bodies: [{name: '=1+1', position: 0, radius: 1, velocity: 1}, {name: 'a,\"b\"', position: 5, radius: 1}]"
    )
    (event,) = table(carom, "--events", scene)
    assert (event["a"], event["b"]) == ("'=1+1", 'a,"b"')
    assert {"'=1+1.x", 'a,"b".x'} <= set(table(carom, "--series", scene)[0])


def test_series_of_the_three_carts(carom):
    rows = table(carom, "--series", "three-carts", "--every", "0.1", "--until", "2.55")
    assert column(rows, "time") == [k / 10 for k in range(26)] + [2.55]
    for row in rows:
        time = float(row["time"])
        assert float(row["A.x"]) == approx(2 + 4 * min(time, 5 / 3) + 0.4 * max(time - 5 / 3, 0))
        assert float(row["total"]) + float(row["dissipated"]) == approx(9)


def test_series_has_the_forces_of_a_contact(carom):
    rows = table(carom, "--series", carom.scene(SLOPE), "--every", "250 ms")
    assert column(rows, "block.floor.normal_force") == approx([20] * 5)
    assert column(rows, "block.floor.friction_force") == approx([6] * 5)


def test_samples_in_log_time(carom):
    rows = table(carom, "--series", "three-carts", "--every", "0.01", "--per-decade", 2, "--until", 10)
    root = math.sqrt(10)
    assert column(rows, "time") == approx([0, 0.01, root / 100, 0.1, root / 10, 1, root, 10], rel=1e-14)


@pytest.mark.parametrize(("flags", "every", "end"), [((), 0.02, 15 / 7), (("--until", 600), 5, 600)])
def test_the_default_sampling_suits_the_run(carom, flags, every, end):
    times = column(table(carom, "--series", "three-carts", *flags), "time")
    assert (times[0], times[1], times[-1]) == (0, every, approx(end))


def test_fixed_steps_are_sampled_at_most_once(carom):
    flags = ("--model", "impulse", "--step", 0.01, "--until", 0.1, "--every", 1e-9)
    assert column(table(carom, "--series", "three-carts", *flags), "time") == approx([k / 100 for k in range(11)])


@pytest.mark.parametrize("model", ["events", "spring", "impulse"])
def test_outputs_do_not_change_the_run(carom, gas, model):
    run = ("run", gas, "--model", model, "--until", 1)
    plain = carom.json(*run)
    watched = carom.json(*run, "--events", "e.csv", "--series", "s.csv", "--every", 0.013, "--explain")
    for key in ("bodies", "energy", "measures", "audit"):
        assert watched[key] == plain[key]


def test_gz_compresses(carom):
    carom("run", "three-carts", "--series", "s.csv", "--series", "s.csv.gz")
    assert gzip.decompress((carom.folder / "s.csv.gz").read_bytes()) == (carom.folder / "s.csv").read_bytes()
