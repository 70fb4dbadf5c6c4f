"""Slips that people make, and the advice that each gets."""

import json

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
