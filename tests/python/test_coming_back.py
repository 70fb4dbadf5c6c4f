"""What leaves through a file or a keyword comes back as it was meant."""

import ase.io
import pytest

import carom


def test_a_parameter_may_have_an_outputs_name():
    scene = {"parameters": {"every": 1}, "until": 1, "bodies": [{"position": 0, "radius": 1, "velocity": "every"}]}
    assert carom.run(scene, parameters={"every": 5}).bodies[0].position == [5]
    with pytest.warns(carom.CaromWarning, match="parameters="):
        carom.run(scene, every=5, series=True)


def test_ase_brings_back_the_box_and_fixed_bodies(tmp_path):
    bodies = [{"position": [-3, 0], "radius": 1}, {"position": [3, 0], "radius": 1, "fixed": True}]
    box = {"min": [-5, -5], "max": [5, 5], "boundary": ["wall", "periodic"]}
    carom.run(until=1, box=box, bodies=bodies, trajectory=tmp_path / "a.xyz")
    shapes = carom.World(carom.from_ase(ase.io.read(tmp_path / "a.xyz"), until=1)).shapes
    assert {key: list(shapes.box[key]) for key in box} == box
    assert list(shapes.fixed) == [1]
