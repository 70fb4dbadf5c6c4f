"""The contacts file, against statics."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from numpy.testing import assert_allclose

STACK = """
until: 2
gravity: [0, -10]
material: {restitution: 0}
walls: [{point: [0, 0], normal: [0, 1]}]
bodies: [{position: [0, 0.5], radius: 0.5, mass: 2}, {position: [0, 1.5], radius: 0.5, mass: 3}]
"""


def read(path):
    return np.genfromtxt(path, delimiter=",", names=True)


@pytest.mark.parametrize("model", ["events", "rigid", "spring", "impulse"])
def test_a_stack_carries_its_weight(carom, model):
    carom("run", carom.scene(STACK), "--model", model, "--every", 1, "--contacts", "c.csv", "--contacts", "c.pvd")
    table = read(carom.folder / "c.csv")
    last = np.sort(table[table["time"] == table["time"].max()], order="y")
    assert [sorted(pair) for pair in last[["a", "b"]].tolist()] == [[-1, 0], [0, 1]]
    assert_allclose(last["normal_force"], [50, 30], rtol=1e-3)
    assert_allclose(last["y"], [0, 1], atol=0.02)
    assert_allclose(last["normal_y"], np.sign(last["a"] - last["b"]))

    member = ET.parse(carom.folder / "c.pvd").findall(".//DataSet")[-1].get("file")
    arrays = {a.get("Name"): np.array(a.text.split(), float) for a in ET.parse(carom.folder / member).iter("DataArray")}
    assert sorted(arrays["normal_force"]) == sorted(last["normal_force"])
    assert_allclose(np.sort(arrays["position"][1::3]), [0, 0.5, 0.5, 1.5], atol=0.02)


def test_a_resumed_run_carries_the_file_on(carom):
    run = ("run", carom.scene(STACK), "--model", "spring", "--every", 0.25)
    carom(*run, "--contacts", "whole.csv")
    carom(*run, "--contacts", "parts.csv", "--until", 0.6, "--save", "run.carom")
    carom("resume", "run.carom", "--until", 2)
    assert (carom.folder / "parts.csv").read_text() == (carom.folder / "whole.csv").read_text()


def test_contacts_and_fields_follow_stages(carom):
    scene = STACK.replace("mass: 3}", "mass: 3, name: top}").replace("until: 2", "box: {min: [-2, -1], max: [2, 3]}")
    scene += "stages: [{duration: 1.5}, {remove: top, duration: 0.5}]"
    carom("run", carom.scene(scene), "--every", 1, "--contacts", "c.csv", "--fields", "f.csv")
    contacts, fields = read(carom.folder / "c.csv"), read(carom.folder / "f.csv")
    assert_allclose(contacts["normal_force"][contacts["time"] == 2], [20])
    assert_allclose([16 * fields["mass_density"][fields["time"] == time].mean() for time in (1, 2)], [5, 2])
