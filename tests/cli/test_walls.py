"""What results, series, trajectories and pictures say of walls. Every expected value is a closed form."""

import csv
import json
import math
import re

import pytest
from pytest import approx
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkMassProperties
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

# A puck of 2 kg slides from x = 1 at 3 m/s, and a friction of 0.1 slows it by 1 m/s each second.
SLIDING = """
gravity: [0, -10]
until: 1
measure: {after: 0.5}
material: {friction: 0.1}
walls: [{name: floor, point: [0, 0], normal: [0, 1]}]
bodies: [{position: [1, 0.5], velocity: [3, 0], radius: 0.5, mass: 2, inertia: 1e9}]
"""

# A peg goes round the origin at 2 rad/s, and a bar turns about its own middle as it rises. Nothing touches.
CARRIED = """
until: 1
bodies:
  - {name: peg, position: [1, 0], radius: 0.1, mass: 3, fixed: true, spin: 2, pivot: [0, 0]}
  - {name: ball, position: [9, 9], radius: 0.2, velocity: [1, 0]}
  - {name: bar, position: [5, 0], size: [2, 0.1], angle: 0.5, fixed: true, spin: 1, velocity: [0, 2]}
"""


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def read_vtp(path):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def points_of(path):
    return vtk_to_numpy(read_vtp(path).GetPoints().GetData())


def sliding_torque(start, end):
    return -20 * (1 + 3 * (start + end) / 2 - (start**2 + start * end + end**2) / 6)


def test_a_load_is_the_mean_from_the_start_of_the_measures_or_from_the_row_above(carom):
    result = carom.json("run", carom.scene(SLIDING), "--model", "rigid", "--every", 0.25, "--series", "s.csv")
    assert result["walls"][0]["load"] == {"force": approx([2, -20]), "torque": approx(sliding_torque(0.5, 1))}
    first, *rows = rows_of(carom.folder / "s.csv")
    assert first["floor.force_x"] == "" and len(rows) == 4
    for row in rows:
        loads = [float(row[f"floor.{column}"]) for column in ("force_x", "force_y", "torque")]
        assert loads == approx([2, -20, sliding_torque(float(row["time"]) - 0.25, float(row["time"]))])


@pytest.mark.parametrize("model", ["rigid", "spring", "impulse"])
def test_loads_and_their_series_go_on_from_a_checkpoint(carom, model):
    run = ["run", carom.scene(SLIDING), "--model", model, "--every", 0.125]
    run += {"rigid": [], "spring": ["--set", "spring.step=2^-16"], "impulse": ["--set", "impulse.step=2^-10"]}[model]
    whole = carom.json(*run, "--series", "whole.csv")
    carom(*run, "--series", "parts.csv", "--until", 0.6875, "--save", "a.carom")
    assert carom.json("resume", "a.carom", "--until", 1)["walls"] == whole["walls"]
    assert rows_of(carom.folder / "parts.csv") == rows_of(carom.folder / "whole.csv")


def test_a_piston_is_reported_where_it_is_and_the_volume_follows_it(carom):
    piston = {"name": "lid", "point": [8, 0], "normal": [-1, 0], "mass": 2, "force": 4}
    speck = {"position": [1, 1], "radius": 0.1, "velocity": [0, 1]}
    path = carom.scene(json.dumps({"until": 2, "box": {"max": [10, 10]}, "walls": [piston], "bodies": [speck]}))
    result = carom.json("run", path, "--every", 1, "--series", "s.csv")
    assert (result["walls"][0]["offset"], result["walls"][0]["velocity"]) == (approx([-4, 0]), approx([-4, 0]))
    assert [float(row["lid.offset_x"]) for row in rows_of(carom.folder / "s.csv")] == approx([0, -1, -4])
    assert result["measures"]["packing"] == approx(math.pi * 0.01 / 40)
    assert result["measures"]["pressure"]["mean"] == approx(0.5 / (80 - 40 / 3), rel=1e-4)
    assert re.search(r"lid +\(-4, 0\) +\(-4, 0\)", carom("run", path).stdout.replace("−", "-"))


def test_an_ideal_gas_has_one_pressure_in_a_circle_and_on_it(carom):
    gas = {"fill": {"inside": "ring", "count": 100}, "radius": 0.002, "temperature": 1}
    ring = {"name": "ring", "center": [0, 0], "radius": 2}
    result = carom.json("run", carom.scene(json.dumps({"until": 40, "walls": [ring], "bodies": [gas]})))
    assert result["measures"]["pressure"]["mean"] == approx(100 / (4 * math.pi), rel=0.005)
    assert result["walls"][0]["pressure"]["mean"] == approx(100 / (4 * math.pi), rel=0.03)


def test_measures_are_withheld_with_the_reason(carom):
    fence = {"name": "fence", "points": [[5, -1], [6, 5], [5, 11]]}
    scene = {"box": {"max": [10, 10]}, "walls": [fence], "bodies": [{"position": [1, 1], "radius": 0.1}]}
    result = carom.json("run", carom.scene(json.dumps({"until": 1, **scene})))
    assert (result["measures"]["packing"], result["measures"]["pressure"]["mean"]) == (None, None)
    assert "fence closes off" in result["warnings"][0]


def test_a_source_keeps_inside_a_wall_that_moves(carom):
    ring = {"name": "ring", "center": [0, 0], "radius": 1, "velocity": [2, 0]}
    source = {"inside": "ring", "min": [-1, -1], "max": [3, 1], "rate": 60, "radius": 0.02, "velocity": [2, 0]}
    bodies = carom.json("run", carom.scene(json.dumps({"until": 1, "walls": [ring], "source": source})))["bodies"]
    assert len(bodies) == 60 and all(math.dist(body["position"], [2, 0]) <= 0.98 for body in bodies)


def test_fixed_bodies_that_move_are_among_the_bodies_where_they_are(carom):
    result = carom.json("run", carom.scene(CARRIED))
    ball, peg, bar = result["bodies"]
    assert [body["name"] for body in result["bodies"]] == ["ball", "peg", "bar"]
    assert peg["position"] + peg["velocity"] == approx([math.cos(2), math.sin(2), -2 * math.sin(2), 2 * math.cos(2)])
    assert (peg["fixed"], peg["mass"], peg["radius"], ball["fixed"], result["measures"]["mass"]) == (
        True,
        3,
        0.1,
        False,
        5,
    )
    assert (bar["position"], bar["angle"], bar["spin"]) == (approx([5, 2]), approx(1.5), 1)


@pytest.mark.parametrize("form", ["csv", "xyz", "dump"])
def test_trajectories_have_them_too_and_pass_the_audit(carom, form):
    path = carom.scene(CARRIED)
    carom("run", path, "--every", 0.5, "--trajectory", f"t.{form}")
    peg = re.split("[ ,]", (carom.folder / f"t.{form}").read_text().splitlines()[-2])
    x = {"csv": 3, "xyz": 1, "dump": 2}[form]
    assert [float(peg[x]), float(peg[x + 1])] == approx([math.cos(2), math.sin(2)])
    carom("audit", f"t.{form}", "--scene", path)


def test_walls_are_written_beside_vtk_output_as_they_are_at_the_time(carom):
    paddle = "walls: [{from: [0, 0], to: [1, 0], spin: 1}]\nbodies: [{position: [5, 5], radius: 0.1}]\nuntil: 2"
    carom("run", carom.scene(paddle), "--every", 1, "--trajectory", "p.pvd")
    for time in range(3):
        points = points_of(carom.folder / f"p_walls_{time:06}.vtp")
        assert points.ravel() == approx([0, 0, 0, math.cos(time), math.sin(time), 0])

    can = "walls: [{point: [0, 0, 0], axis: [0, 0, 1], profile: [[0, 0], [0, 1], [2, 1], [2, 0]], spin: [0, 0, 1]}]"
    path = carom.scene(can + "\nbodies: [{position: [0, 0, 1], radius: 0.1}]\nuntil: 1")
    for name in "series.pvd", "final.vtp":
        carom("run", path, "--every", 1, "--trajectory", name)
        properties = vtkMassProperties()
        properties.SetInputData(read_vtp(carom.folder / f"{name.split('.')[0]}_walls.vtp"))
        assert properties.GetVolume() == approx(2 * math.pi, rel=0.005)


def test_a_plot_has_a_turning_wall_at_its_last_angle(carom):
    bend = (
        "walls: [{points: [[1, 0], [0, 0], [0, 2]], spin: pi/2}]\nbodies: [{position: [3, 3], radius: 0.1}]\nuntil: 1"
    )
    carom("run", carom.scene(bend), "--plot", "p.svg")
    paths = re.findall(r'<path[^>]* d="([^"]*)"', (carom.folder / "p.svg").read_text())
    corners = [[float(number) for number in re.findall(r"[-\d.]+", path)] for path in paths]
    x0, y0, x1, y1, x2, y2 = next(numbers for numbers in corners if len(numbers) == 6)
    assert (x0, y2, x1 - x2) == (approx(x1, abs=0.1), approx(y1, abs=0.1), approx(2 * (y1 - y0), abs=0.3)) and y0 < y1


def test_the_built_in_mesh_needs_no_file(carom):
    assert (
        carom.json("run", carom.scene(carom("examples", "mixer").stdout), "--until", 0)["walls"][1]["name"] == "blades"
    )
    assert "example:impeller" in carom("run", "mixer", "--set", "walls.blades.mesh=example:whisk", status=2).stderr
