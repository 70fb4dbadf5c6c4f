import math
import random
from pathlib import Path

import pytest

BOUNCE = """
parameters: {speed: 1}
material: {restitution: 0.9}
walls: [{point: 0, normal: 1}]
bodies: [{name: ball, position: 1, velocity: -speed, radius: 0.1}]
"""
FREE = ("--free", "material.restitution")


def fit(carom, table, *flags, status=0):
    command = ("fit", carom.scene(BOUNCE), "--data", carom.scene(table, "data.csv"), *flags)
    return carom.json(*command) if status == 0 else carom(*command, status=status).stderr


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weighted", [True, False])
def test_a_linear_law_gives_the_regression_and_its_error(carom, seed, weighted):
    draw = random.Random(seed)
    e = draw.uniform(0.1, 0.9)
    points = [(x, e * x + draw.gauss(0, 0.02), 0.01 * x if weighted else 1) for x in range(1, 7)]
    lines = ["speed,bodies.ball.velocity,deviation", *(",".join(map(repr, point)) for point in points)]
    result = fit(carom, "\n".join(line if weighted else line.rsplit(",", 1)[0] for line in lines), *FREE)

    information = sum((x / s) ** 2 for x, _, s in points)
    slope = sum(x * y / s**2 for x, y, s in points) / information
    variance = 1 if weighted else sum((y - slope * x) ** 2 for x, y, _ in points) / 5
    assert result["free"][0]["value"] == pytest.approx(slope, abs=1e-8)
    assert result["free"][0]["error"] == pytest.approx(math.sqrt(variance / information), rel=1e-6)


def test_a_spanish_spreadsheet_with_its_own_heading(carom):
    table = "Práctica 2\n\nspeed (cm/s);rebote (cm/s)\n100;62,5\n200;125,0\n400;250,0\n"
    assert fit(carom, table, *FREE, "--report", "bodies.ball.velocity")["free"][0]["value"] == pytest.approx(0.625)


def test_two_keys_are_found_together(carom):
    """With A's mass m, B leaves at 1 + 3 (1 + e) m / (m + 2) and A at 4 - 6 (1 + e) / (m + 2)."""
    table = carom.scene("bodies.A.velocity,sigma,bodies.B.velocity,sigma\n2.2,0.1,3.7,0.1\n", "data.csv")
    result = carom.json("fit", "three-carts", "--until", 1.8, "--data", table, *FREE, "--free", "bodies.A.mass")
    assert [key["value"] for key in result["free"]] == pytest.approx([0.5, 3], abs=1e-7)


def test_the_boards_friction_comes_out_of_its_spins(carom):
    """It was measured apart as 0.24 (Bacon, Heald and James 2001)."""
    spins = Path(__file__).parents[2] / "docs" / "data" / "board-spins.csv"
    friction = carom.json("fit", "board", "--data", spins, "--free", "friction")["free"][0]
    assert abs(friction["value"] - 0.24) < 2 * friction["error"] < 0.2


@pytest.mark.parametrize(
    ("table", "flags", "status", "words"),
    [
        ("speed,height\n1,2\n2,3\n", FREE, 2, "no column holds a measured result"),
        ("speed,bodies.ball.velocity\n1,0.5\n2,fast\n", FREE, 2, "data.csv:3:"),
        ("speed,bodies.ball.velocity,error\n1,0.5,0\n", FREE, 2, "positive"),
        ("speed,bodies.ball.velocity\n1,0.5\n", FREE, 2, "too few"),
        ("speed,bodies.ball.velocity\n1,0.5\n2,1\n", (), 2, "--free"),
        ("speed,bodies.ball.velocity\n1,0.5\n2,1\n", ("--free", "speed"), 2, "both free and a column"),
        ("speed,bodies.ball.velocity\n1,0.5\n2,1\n", ("--free", "material.friction"), 1, "do not fix"),
        ("bodies.ball.mass,bodies.ball.velocity\n1,0.5\n-2,1\n", FREE, 1, "data.csv:3:"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(carom, table, flags, status, words):
    assert words in fit(carom, table, *flags, status=status)


@pytest.mark.parametrize(
    "heading", ["speed,bodies.ball.velocity.x", "speed,Bodies.Ball.Velocity", "parameters.speed,bodies.ball.velocity"]
)
def test_a_heading_that_is_both_key_and_path_gets_its_plain_meaning(carom, heading):
    result = fit(carom, f"{heading}\n1,0.25\n2,0.5\n4,1", *FREE)
    assert result["free"][0]["value"] == pytest.approx(0.25, abs=1e-8)
    assert len(result["points"]) == 3


def test_starting_values_that_read_as_results_get_a_warning(carom):
    table = carom.scene("bodies.A.velocity,bodies.C.velocity\n4,3.4\n5,4.1", "data.csv")
    assert "initial.bodies.A.velocity" in carom("fit", "three-carts", "--data", table, *FREE).stderr
