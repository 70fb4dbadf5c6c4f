"""Slips that people make, and the advice that each gets."""

import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("{position: (0, 1), radius: 1}", "1:21: round brackets do not make a vector"),
        ("{position: (0, -1), radius: 1}", "1:21: round brackets do not make a vector"),
        ("{position: (0,5 + 1)/2, radius: 1}", "a comma separates values"),
        ("{fill: {lattice: line, count: 2, packing: 0.5, radius: 1}}", "put it beside"),
        ("{fill: {lattice: line, count: 2, packing: 0.5}, temperature: 300 K}", "the energy kT"),
        ("{position: 0, diameter: 1}", "half of it"),
        ("{position: cos(30°), radius: 1}", "30*deg"),
    ],
)
def test_in_a_scene(carom, body, advice):
    assert advice in carom("check", carom.scene(f"bodies: [{body}]"), status=2).stderr


def test_a_megametre_is_no_millimetre(carom):
    body = carom.json("check", carom.scene("bodies: [{position: 2 Mm, radius: 3 MM}]"))["bodies"][0]
    assert (body["position"], body["radius"]) == ([2e6], 0.003)


@pytest.mark.parametrize(
    ("flag", "key"),
    [
        ("--set=bodies.B.mass=-1", "bodies.B.mass"),
        ("--set=bodies.B.mass=", "bodies.B.mass"),
        ("--set=bodies.B.velocity.x=3 kg", "bodies.B.velocity.x"),
        ("--set=gravity=[fast]", "gravity"),
        ("--until=soon", "until"),
        ("--model=soft", "model"),
    ],
)
def test_a_bad_value_in_a_flag_is_not_blamed_on_the_file(carom, flag, key):
    assert carom("run", "three-carts", flag, status=2).stderr.startswith(f"{key}: ")


def test_another_kind_of_file_in_place_of_the_scene(carom, gas):
    carom("run", gas, "--until", 0.1, "--save", "gas.carom", "--trajectory", "gas.dump")
    assert "carom resume" in carom("run", "gas.carom", status=2).stderr
    assert "{file: PATH}" in carom("run", "gas.dump", status=2).stderr


@pytest.mark.parametrize("model", ["events", "impulse"])
def test_samples_without_end_are_refused_and_spare_the_file(carom, model):
    kept = carom.scene("kept", "series.csv")
    done = carom("run", "three-carts", "--model", model, "--every", 1e-30, "--series", kept, status=2, timeout=600)
    assert "billion" in done.stderr
    assert kept.read_text() == "kept"


def test_a_run_that_ends_before_its_averages_start_says_so(carom, gas):
    assert "start at t = 5 s" in carom("run", gas, "--until", 1, "--set", "measure.after=5").stdout


def test_a_heading_above_the_keys_of_a_scene(carom):
    scene = carom.scene("\nPráctica 2\n\nuntil: 1\nbodies: [{position: 0, radius: 1}]")
    assert "scene.yaml:2:1: YAML allows no heading" in carom("check", scene, status=2).stderr


def test_json_may_escape_any_character(carom):
    title = "\U0001f3b1 ñ \\ud83c\\udfb1 \U0010ffff"
    scene = carom.scene(json.dumps({"title": title, "bodies": [{"position": 0, "radius": 1}]}), "scene.json")
    assert carom.json("check", scene)["title"] == title


def test_a_later_end_for_a_run_that_met_its_stop(carom):
    carom("run", "three-carts", "--set", "stop.collisions=1", "--save", "carts.carom")
    assert "changes nothing" in carom("resume", "carts.carom", "--until", 5).stderr


BALL = "bodies: [{name: A, position: [0, 1], radius: 0.1}]\n"
FLOOR = "walls: [{name: floor, point: [0, 0], normal: [0, 1]}]\n"
BLOCK = "gravity: [0, -9.8]\nbodies: [{position: [0, 0.5], size: [1, 1], velocity: [1, 0], material: wood}]\n"
PAIR = "bodies: [{position: [0, 1], radius: 0.1, material: wood}, {position: [1, 1], radius: 0.1%s}]\n"
ROUGH = "materials: {wood: {friction: 0.9}}\n"
WOODEN_FLOOR = FLOOR.replace("}", ", material: wood}")


def then(change):
    return f"stages: [{{duration: 0.1}}, {{{change}}}]"


def warnings_of(carom, scene, *flags):
    return carom.json("run", scene, "--until", 0, *flags)["warnings"]


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (BLOCK + FLOOR + ROUGH, "the friction of 'wood' has no effect"),
        (BLOCK + ROUGH + "box: {min: [-5, 0], max: [5, 5]}", "give them 'material: wood' too"),
        (BLOCK + FLOOR + ROUGH + "material: {friction: 0.2}", "theirs is 0.2"),
        (PAIR % ", material: wood" + FLOOR + ROUGH + "gravity: [0, -9.8]", "the friction of 'wood'"),
        (PAIR % "" + "materials: {wood: {cohesion: 1}}", "the cohesion of 'wood'"),
        (PAIR % "" + "materials: {wood: {rolling_friction: 0.1}}", "the rolling_friction of 'wood'"),
        (PAIR % "" + "material: {restitution: 0.2}\nmaterials: {wood: {restitution: 0.8}}", "the restitution of"),
        (PAIR % ", material: ice" + "materials: {wood: {friction: 1}, ice: {restitution: 0}}", "against 'ice'"),
        (BALL + ROUGH + "walls: [{point: [0, 0], normal: [0, 1], material: wood}]", "the friction of 'wood'"),
        (BALL + ROUGH, "nothing is made of 'wood'"),
        ("bodies: [{position: 0, radius: 1}]\nmaterial: {friction: 0.2}", "table: {friction"),
        ("bodies: [{position: [0, 0], size: [1, 1], angle: 30}]", "'angle: 30' means 30 radians"),
        (BALL + "walls: [{center: [0, 0], radius: 5, arc: [40, 45]}]", "write '40 deg'"),
        (BALL + "stop: {when: bodies.A.angle > 90}", "write '90 deg'"),
        ("bodies: [{position: [0, 0], radius: 1, velocity: [cos(36.87), sin(36.87)]}]", "36.87*deg"),
        ("bodies: [{position: 0, radius: 1, force: time*cos(30)}]", "30*deg"),
        (BALL + "stages: [{set: {gravity: [sin(20), -cos(20)]}}]", "20*deg"),
        (BALL + FLOOR + "gravity: [0, 9.8]", "fall upwards"),
        (BALL + "gravity: [0, 9.8]\nbox: {min: [-2, 0], max: [2, 2]}", "like [0, -9.8]"),
        ("{gravity: 9.8, walls: [{point: 0, normal: 1}], bodies: [{position: 1, radius: 0}]}", "like -9.8"),
        (BALL + FLOOR + "gravity: [-9.8, 0]", "acts along x, but the floor faces y"),
        (BALL + "model: spring\nwalls: [{point: [0, 0], normal: [0, -1]}]", "reverse the wall's 'normal'"),
        (BLOCK + FLOOR + ROUGH + then("set: {gravity: [0, -1.6]}"), "the friction of 'wood' has no effect"),
        (FLOOR + ROUGH + "gravity: [0, -9.8]\n" + then("add: {%s}" % (PAIR % "")), "the friction of 'wood'"),
        (BALL + ROUGH + then("set: {bodies.A.mass: 2}"), "nothing is made of 'wood'"),
        ("bodies: [{position: 0, radius: 1}]\nmaterial: {friction: 0.2}\n" + then("name: on"), "table: {friction"),
        (BALL + FLOOR + then("set: {gravity: [0, 9.8]}"), "fall upwards"),
        (BALL + FLOOR + "gravity: [-9.8, 0]\n" + then("set: {gravity: [0, 0]}"), "acts along x"),
        (BALL + "model: spring\nwalls: [{point: [0, 0], normal: [0, -1]}]\n" + then("name: on"), "reverse the wall's"),
    ],
)
def test_a_likely_slip_is_warned_of_in_both_languages(carom, scene, words):
    english, spanish = (warnings_of(carom, carom.scene(scene), "--language", name) for name in ("en", "es"))
    assert sum(words in warning for warning in english) == 1
    assert not set(english) & set(spanish)


@pytest.mark.parametrize(
    "scene",
    [
        BLOCK + FLOOR + "material: {friction: 0.9}\nmaterials: {wood: {restitution: 0}}",
        BLOCK + FLOOR + ROUGH + "pairs: [{between: [wood, default], friction: 0}]",
        BLOCK + ROUGH + "walls: [{point: [0, 0], normal: [0, 1], material: wood}, {point: [-1, 0], normal: [1, 0]}]",
        PAIR % ", material: wood" + FLOOR + ROUGH,
        "bodies: [{position: [0, 0], size: [1, 1], angle: 30 rad, force: [sin(10*(time - 1)), cos(30*deg)]}]",
        "bodies: [{position: [0, 0], size: [1, 1], angle: 5*pi/2, velocity: [cos(2), sin(1.5)]}]",
        BALL + "gravity: [0, 9.8]\nwalls: [{point: [0, 2], normal: [0, -1]}]",
        BALL + "gravity: [0, -9.8]\nwalls: [{point: [2, 0], normal: [-1, 0]}]",
        BLOCK + FLOOR + ROUGH + then("set: {material.friction: 0.9}"),
        BLOCK + FLOOR + ROUGH + then("set: {walls.floor.material: wood}"),
        BLOCK + FLOOR + ROUGH + then("set: {pairs: [{between: [wood, default], friction: 0.5}]}"),
        BLOCK + ROUGH + "box: {min: [-5, -5], max: [5, 5]}\n" + WOODEN_FLOOR + then("remove: [floor]"),
        BALL
        + ROUGH
        + then("add: {bodies: [{fill: {count: 2, min: [2, 2], max: [5, 5]}, radius: 0.1, material: wood}]}"),
        "bodies: [{position: 0, radius: 1}]\nmaterial: {friction: 0.2}\n" + then("set: {table.friction: 0.2}"),
        BALL + FLOOR + "gravity: [0, -9.8]\n" + then("set: {gravity: [0, 9.8]}"),
        BALL + FLOOR + "gravity: [0, 9.8]\n" + then("add: {walls: [{point: [0, 9], normal: [0, -1]}]}"),
    ],
)
def test_its_right_twin_is_not(carom, scene):
    assert warnings_of(carom, carom.scene(scene)) == []


@pytest.mark.parametrize("path", sorted((Path(__file__).parents[2] / "scenes").glob("*.yaml")), ids=lambda p: p.stem)
def test_no_example_is_taken_for_a_slip(carom, path):
    assert warnings_of(carom, path.stem) == []


@pytest.mark.parametrize(
    ("example", "setting", "meant"),
    [("slope", "slope=25", "25 deg"), ("rocking-block", "width=4", "4 cm"), ("board", "overhang=0.5", "0.5 cm")],
)
def test_a_setting_that_has_lost_its_unit(carom, example, setting, meant):
    (warning,) = warnings_of(carom, example, "--set", setting)
    assert f"if you meant {meant}" in warning
    assert warnings_of(carom, example, "--set", setting.split("=")[0] + "=0.01") == []


@pytest.mark.parametrize("gravity", ["gravity: 9.8", "stages: [{set: {gravity: 9.8}}]"])
def test_a_run_that_ends_at_once_says_what_to_add(carom, gravity):
    scene = carom.scene("bodies: [{position: 1, radius: 0.1}]\n" + gravity)
    assert "`until: 2`" in carom.json("run", scene)["warnings"][0]
    assert carom.json("run", scene, "--until", 1)["warnings"] == []


@pytest.mark.parametrize(("setting", "value"), [("friction", 0.5), ("static_friction", 0.1)])
def test_one_friction_that_is_set_takes_the_other_along(carom, setting, value):
    alone = carom.json("run", "board", "--set", f"{setting}={value}")
    both = carom.json("run", "board", "--set", f"friction={value}", "--set", f"static_friction={value}")
    assert alone["bodies"] == both["bodies"]
    assert (len(alone["warnings"]), both["warnings"]) == (1, [])
    carom("run", "board", "--set", "friction=0.5", "--set", "static_friction=0.1", status=2)


@pytest.mark.parametrize(
    ("scene", "advice"),
    [
        ("springs: []", "under 'links', like {kind: spring"),
        ("spring: [{between: [A, B]}]", "under 'links', like {kind: spring"),
        ("rope: {}", "{kind: string"),
        (BALL + "links: [{kind: rope}]", "did you mean 'string'"),
        (BALL + "links: [{type: rod}]", "did you mean 'kind'"),
        ("floor: 0", "under 'walls'"),
        ("balls: []", "did you mean 'bodies'"),
        ("speed: 2", "write it as 'velocity', under: bodies"),
        ("elasticity: 1", "write it as 'restitution', under: material"),
        ("material: {kinetic_friction: 1}", "did you mean 'friction'"),
        ("bodies: [{friction: 1}]", "'material: {friction: ...}'"),
        ("bodies: [{width: 1}]", "size: [width, height]"),
        ("walls: [{angle: 30}]", "tilt its normal"),
        ("box: {size: [1, 1]}", "give its corners"),
        ("material: {restitution: 80}", "write 80%"),
        ("bodies: [{position: 0, radius: 1, mass: 100 gr}]", "not a known unit"),
        (FLOOR + "bodies: [{position: [0, 0.3], size: [1, 0.1], angle: 30}]", "for degrees write '30 deg'"),
        (BALL + "gravity: 9.8", "like [0, -9.8]"),
        (BALL + "walls: [{point: [0, 0], normal: [0, -1]}]", "reverse the wall's `normal`"),
        (BLOCK + ROUGH + "walls: [{point: [0, -1], normal: [0, -1]}]", "reverse the wall's `normal`"),
        ("bodies: [{position: 0, radius: 1}, {position: 1, radius: 1}]", "half the width"),
        (FLOOR + "bodies: [{position: [0, 1], radius: 5}]", "unit such as cm"),
    ],
)
def test_a_refusal_says_what_to_write(carom, scene, advice):
    assert advice in carom("run", carom.scene(scene), status=2).stderr


@pytest.mark.parametrize(("setting", "meant"), [("e=0.5", "material.restitution"), ("A.mass=2", "bodies.A")])
def test_a_setting_that_lacks_its_first_word(carom, setting, meant):
    assert f"did you mean '{meant}'" in carom("run", "three-carts", "--set", setting, status=2).stderr


def test_kinetic_energy_says_when_it_leaves_out_rotation(carom):
    assert "Kinetic at the end, without rotation" in carom("run", "sliding-disk").stdout
    assert "without rotation" not in carom("run", "three-carts").stdout


@pytest.mark.parametrize(
    "command",
    [
        "run three-carts",
        "run three-carts --series -",
        "check three-carts",
        "compare three-carts",
        "sweep three-carts --vary seed=1,2 --report time",
        "examples",
        "schema",
        "man",
        "--help",
    ],
)
def test_a_reader_that_has_had_enough_gets_no_error(carom, command):
    reading, writing = os.pipe()
    os.close(reading)
    done = carom(*command.split(), status=1, capture_output=False, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert done.stderr == ""


def test_a_model_that_the_first_stage_replaces_gives_no_warning(carom):
    scene = carom.scene(
        "{dimension: 2, material: {stiffness: 1e4}, bodies: [{fill: {count: 20, packing: 0.3}, temperature: 1}],"
        " stages: [{duration: 0.01, set: {box.shear_rate: 1}}]}"
    )
    result = carom.json("run", scene)
    assert (result["model"], result["warnings"]) == ("spring", [])


@pytest.mark.parametrize(
    ("scene", "advice"),
    [
        ("bodies: [{radius: 1, position: [0, 1], velocity: [3, 4] m/s}]", "like [3 m/s, 4 m/s]"),
        ("bodies:\n  - radius: 1\n    position: [0, 1]cm  # Up.", "like [3 cm, 4 cm]"),
        ("material: {friction: 1}\n" + BALL + "material: {restitution: 1}", "merge it with the one in line 1"),
        ("bodies:\n  - radius: 1\n    position: 0\n    radius: 2", "from line 2; give it once, and start each item"),
        ("bodies: [{radius: 1, radius: 2}]", "is repeated; give it once\n"),
        ("bodies: [{radius: 1, position: [0,0], velocity: 10}]", "2D; write it like [1.5, 0], or for a speed at an"),
        ("bodies: [{radius: 1, position: [1,5], velocity: 10}]", "a comma never marks decimals"),
        ("dimension: 3\nbodies: [{radius: 1, position: [0, 0]}]", "2 in place of 3"),
        (BALL + "links: [{kind: string, between: [A, ceiling]}]", "like {between: [A], to: [0, 2]}"),
        (BALL + "links: [{kind: rod, between: [A], to: [0, 0], length: 1}]", "keeps the length that it starts with"),
        ("bodies: [{position: 0, radius: 1, velocity: 36 kph}]", "such as m/s, km/h, mph,"),
        ("bodies: [{position: 0, radius: 1, force: 2 newtons}]", "such as N,"),
        ("material: {restitution: 80 percent}", "'restitution' takes none"),
    ],
)
def test_advice_fits_the_slip_in_both_languages(carom, scene, advice):
    path = carom.scene(scene)
    english, spanish = (carom("check", path, "--language", name, status=2).stderr for name in ("en", "es"))
    assert advice in english
    assert not {"the", "like", "write", "give", "is"} & set(spanish.split())


def test_a_unit_after_the_brackets_of_a_flag(carom):
    assert "like [3 m, 4 m]" in carom("check", "three-carts", "--set", "box.max=[1, 2] m", status=2).stderr


def test_an_angle_with_a_unit_is_not_said_to_be_in_radians(carom):
    said = carom("check", carom.scene("bodies: [{position: cos(30 deg), radius: 1}]"), status=2).stderr
    assert "30*deg" in said and "radians" not in said


@pytest.mark.parametrize(
    ("setting", "paths"),
    [("packing=0.3", "bodies.2.fill.packing"), ("radius=0.2", "bodies.A.radius, bodies.2.radius")],
)
def test_a_bare_key_in_a_flag_is_shown_its_path(carom, setting, paths):
    scene = carom.scene("bodies: [{name: A, position: [0, 0], radius: 1}, {fill: {count: 9, packing: 0.1}, radius: 1}]")
    assert carom("check", scene, "--set", setting, status=2).stderr.endswith(f": {paths}\n")


def test_a_report_says_when_its_count_of_bodies_is_that_at_the_end(carom):
    scene = carom.scene(
        "bodies: [{position: 0, radius: 1}, {position: 5, radius: 1, velocity: 1}]\n"
        "sink: {min: 6}\nstages: [{duration: 2}]"
    )
    report = carom("run", scene).stdout
    assert "1 body at the end, in 1D" in report and "(until)" not in report


def test_a_column_of_round_off_is_printed_as_zeros(carom):
    """The bullet strikes the block in line with its centre, and parallel strings keep it level."""
    tables = carom("run", "ballistic-pendulum").stdout.split("top side")[0]
    assert "Spin" in tables and "e-1" not in tables
