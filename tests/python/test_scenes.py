import copy
import gzip
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import carom
from carom import _library


def test_declarations_match_the_headers():
    headers = "".join(path.read_text() for path in (Path(__file__).parents[2] / "include/carom").glob("*.h"))
    declared = {
        name: words.count(",") + 1 for name, words in re.findall(r"CAROM_API [^(]*?(\w+)\((.*?)\);", headers, re.S)
    }
    for name, arguments in _library.FALLIBLE.items():
        assert declared[name] == len(arguments) + 1, name
    for name, (_, *arguments) in _library.INFALLIBLE.items():
        assert declared[name] == max(len(arguments), 1), name
    assert f'CAROM_VERSION "{carom.__version__}"' in headers


def test_every_way_of_giving_a_scene(tmp_path):
    text = "until: 2\nbodies: [{position: 1, radius: 0.5, velocity: 3}]\n"
    keys = {"until": 2, "bodies": [{"position": 1, "radius": 0.5, "velocity": "10.8 km/h"}]}
    (tmp_path / "ñ.yaml").write_text(text)
    built = carom.Scene(until=2).add_body(position=np.float32(1), radius=0.5, velocity=np.array([3]))
    for scene in [text, keys, tmp_path / "ñ.yaml", str(tmp_path / "ñ.yaml"), carom.Scene.parse(text), built]:
        assert carom.run(scene).bodies[0].position == pytest.approx([7], abs=1e-14)
    assert carom.run(**keys).time == 2


def test_keys_given_to_a_run_leave_the_scene_alone():
    scene = carom.Scene("three-carts").set("bodies.A.mass", "3000 g")
    assert carom.run(scene, **{"bodies.A.mass": 5}).bodies["A"].mass == 5
    assert carom.run(scene).bodies["A"].mass == 3


@pytest.mark.parametrize("name", ["null", "[a", "a: b # c", 'say "hi" \\', "=1+1", "ñu 🎱", "<b>$x$"])
def test_texts_stay_texts(name):
    scene = carom.Scene(title=name, until=1).add_body(name=name, position=0, radius=0.5, velocity=1)
    result = carom.run(scene.add_wall(point=1, normal=-1), series=True)
    assert result.title == result.bodies[name].name == result.events["a"][0] == name
    assert result.series[f"{name}.vx"][-1] == -1


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_arrays_keep_their_bits_and_their_order(dimension):
    random = np.random.default_rng(dimension)
    count = 1500
    positions = random.permutation(count)[:, None] + random.uniform(0, 0.1, (count, dimension))
    velocities = random.normal(size=(dimension, count)).T
    radii, masses = random.uniform(0.1, 0.4, (2, count))
    spins = {1: None, 2: random.normal(size=count), 3: random.normal(size=(count, 3))}[dimension]
    scene = carom.Scene().add_bodies(positions, velocities, radii=radii, masses=masses, spins=spins)
    given = positions.copy()
    positions[:] = 0
    world = carom.World(pickle.loads(pickle.dumps(scene.copy())))
    for got, wanted in [(world.positions, given), (world.velocities, velocities), (world.radii, radii)]:
        assert np.array_equal(got, wanted)
    assert spins is None or np.array_equal(world.spins, spins)
    assert world.body("1400").mass == world.bodies["mass"][1399] == masses[1399]


def test_bodies_from_arrays_take_names_and_shared_keys():
    scene = carom.Scene(until=3, materials={"clay": {"restitution": 0}})
    scene.add_bodies([0, 10], [1, 0], radii=0.5, names=["A", "B"])
    scene.add_bodies([2], radii=0.5, fixed=True, material="clay", name="post")
    world = carom.run(scene).world
    assert world.names[:2] == ["A", "B"] and world.shapes.fixed == [2]
    assert world.positions[:, 0].tolist() == [1, 10, 2]


def test_a_segment_is_given_with_from_():
    scene = carom.Scene().add_body(position=[0, 1], velocity=[0, -1], radius=0.25).add_wall(from_=[-1, 0], to=[1, 0])
    assert carom.run(scene).events["time"].tolist() == [0.75]


def test_a_pickled_scene_outlives_its_file(tmp_path):
    path = tmp_path / "carts.yaml.gz"
    path.write_bytes(gzip.compress(carom.example_text("three-carts").encode()))
    scene = carom.Scene(path, until=2)
    path.unlink()
    assert carom.run(copy.deepcopy(scene)).bodies == carom.run("three-carts", until=2).bodies


@pytest.mark.parametrize("language", ["en", "es"])
def test_errors_are_those_of_the_command_line(command, language):
    path = command.scene("until: 1\nbodies:\n  - {position: 0, radios: 1}\n")
    with pytest.raises(carom.InputError) as caught:
        carom.run(path, language=language)
    assert str(caught.value) == command("run", path, "--language", language, status=2).stderr.strip()
    again = pickle.loads(pickle.dumps(caught.value))
    assert (again.line, again.column, str(again)) == (3, 19, str(caught.value))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda s: s.add_bodies(np.zeros((2, 4)), radii=1), r"shape \(2, 4\)"),
        (lambda s: s.add_bodies(3, radii=1), r"shape \(\)"),
        (lambda s: s.add_bodies(np.eye(2), [1, 2], radii=1), r"velocities have shape \(2,\); give shape \(2, 2\)"),
        (lambda s: s.add_bodies(np.eye(2), radii=[1, 2, 3]), "radii have shape"),
        (lambda s: s.add_bodies([[0, 0], [1]], radii=1), "not an array"),
        (lambda s: s.add_bodies([1j], radii=1), "complex"),
        (lambda s: s.add_bodies([[0, 0], [5, np.nan]], radii=1), "nan at index 1"),
        (lambda s: s.add_bodies([0], radii=None), "radii"),
        (lambda s: s.add_bodies([0], radii=1, spins=1), "no spin in 1D"),
        (lambda s: s.add_bodies([0, 5], radii=1, names=["A"]), "one for each"),
        (lambda s: s.set(until=np.inf), "'until' is inf"),
        (lambda s: s.set(until=object()), "'until' is a object"),
        (lambda s: s.set(untill=1), "until"),
        (lambda s: s.set("until\0junk", 1), "NUL"),
        (lambda s: s.add("gravity"), "no list called"),
        (lambda s: carom.Scene(7), "no scene"),
        (lambda s: carom.Scene("bord"), "did you mean the example 'board'"),
        (lambda s: carom.example_text("bord"), "board"),
    ],
)
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_bad_input_is_refused_and_changes_nothing(make, words):
    scene = carom.Scene("three-carts")
    with pytest.raises(carom.InputError, match=words):
        make(scene)
    assert carom.World(scene).names == ["A", "B", "C"]


def test_examples_schema_and_check(command):
    assert {"board", "three-carts"} <= set(carom.examples())
    assert "bodies" in carom.schema()["properties"]
    checked = carom.check("board")
    assert checked.models == command.json("check", "board")["models"]
    assert checked.models["rigid"].can_run and not checked.models["events"].can_run
