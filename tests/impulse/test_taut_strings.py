"""Strings that are already taut, in a plane and in 3D: they hold through an impact, and stay taut at rest."""

import json
import math
import random

import pytest

SPEED, COS, SIN = 2, 0.6, 0.8
WITHIN = 2e-5  # In 3D a hanging body hops a little in each step, which errs by about g times the step squared.
BOTH = pytest.mark.parametrize("dimension", [2, 3])


def run(carom, scene, dimension=2, model="impulse"):
    """The scene is written in a plane."""

    def placed(value):
        if isinstance(value, dict):
            return {key: placed(item) for key, item in value.items()}
        if not isinstance(value, list):
            return value
        return [*value, 0][:dimension] if isinstance(value[0], int | float) else [placed(item) for item in value]

    return carom.json("run", carom.scene(json.dumps({"model": model} | placed(scene))))


def ball(name, position, **more):
    return {"name": name, "position": position, "radius": 0.1, **more}


def string(*between, **more):
    return {"kind": "string", "between": between, **more}


def blow(links, others=(), sin=SIN, gravity=0, **material):
    """At t = 0.0123, H strikes A head on, along (COS, -sin). Each has 1 kg, and A is at rest at the origin."""
    time, reach = 0.0123, 0.2 + 0.0123 * SPEED
    cos = math.sqrt(1 - sin**2)
    position, velocity = (
        [-reach * cos, reach * sin - gravity * time**2 / 2],
        [SPEED * cos, gravity * time - SPEED * sin],
    )
    bodies = [ball("A", [0, 0]), ball("H", position, velocity=velocity), *others]
    scene = {"until": 0.02, "gravity": [0, -gravity], "impulse": {"step": 0.001}, "bodies": bodies, "links": links}
    return scene | {"material": {"restitution": 0.5} | material}


def loss(across, along, restitution=0.5):
    """A yields to a unit impulse by `across` and `along` its string. H yields by 1, and they close at SPEED."""
    return (1 - restitution**2) * SPEED**2 / 2 / (1 + across * COS**2 + along * SIN**2)


def kinds(result):
    return [event["kind"] for event in result["events"]]


def rope(count):
    """A hangs by that many strings, with beads between them."""
    names = ["A", *(f"b{i}" for i in range(1, count))]
    links = [string(*names[i : i + 2]) for i in range(count - 1)] + [string(names[-1], to=[0, count])]
    return links, [ball(name, [0, i]) for i, name in enumerate(names) if i > 0]


@BOTH
@pytest.mark.parametrize("gravity", [0, 10])
@pytest.mark.parametrize(("restitution", "of_string"), [(0.5, 0), (0.5, 1), (1, 0), (0, 0.5)])
def test_a_string_holds_whatever_its_own_restitution(carom, dimension, gravity, restitution, of_string):
    scene = blow([string("A", to=[0, 1], restitution=of_string)], gravity=gravity, restitution=restitution)
    result = run(carom, scene, dimension)
    impact = result["events"][0]
    assert impact["energy_lost"] == pytest.approx(loss(1, 0, restitution), abs=WITHIN)
    sideways = (1 + restitution) * SPEED * COS / (1 + COS**2)
    assert impact["after"]["A"]["velocity"][:2] == pytest.approx([sideways, 0], abs=WITHIN)
    assert restitution == 0 or kinds(result) == ["impact"]


HELD = {
    "over pulleys": ([string("A", "B", over=[[0, 1], [2, 1]])], [ball("B", [2, 0])], 1, 1 / 2),
    "in a V": ([string("A", to=[x, 1]) for x in (-1, 1)], [], 0, 0),
    "in a rope": (*rope(40), 1, 0),
    "beyond a rod": ([{"kind": "rod", "between": ["A", "B"]}, string("B", to=[0, 2])], [ball("B", [0, 1])], 1, 0),
}


@BOTH
@pytest.mark.parametrize("name", HELD)
def test_all_the_strings_that_a_blow_reaches_hold(carom, dimension, name):
    links, others, across, along = HELD[name]
    result = run(carom, blow(links, others, gravity=10), dimension)
    assert result["events"][0]["energy_lost"] == pytest.approx(loss(across, along), abs=WITHIN)
    assert not result["warnings"]


def test_a_rope_that_is_too_long_to_hold_says_so(carom):
    assert "pair by pair" in " ".join(run(carom, blow(*rope(65), gravity=10))["warnings"])


@BOTH
def test_a_blow_from_below_slackens_the_string(carom, dimension):
    result = run(carom, blow([string("A", to=[0, 1], breaks_at=50)], sin=-SIN, gravity=10), dimension)
    assert kinds(result) == ["impact", "slack"]
    assert result["events"][0]["energy_lost"] == pytest.approx(loss(1, 1), abs=WITHIN)


@BOTH
@pytest.mark.parametrize(("sin", "expected"), [(SIN, ["break", "impact"]), (0, ["impact"])])
def test_a_blow_breaks_a_frail_string_unless_it_is_square_to_it(carom, dimension, sin, expected):
    result = run(carom, blow([string("A", to=[0, 1], breaks_at=50)], sin=sin, gravity=10), dimension)
    assert kinds(result) == expected
    assert result["events"][-1]["energy_lost"] == pytest.approx(loss(1, 1), abs=WITHIN)


def test_the_weaker_of_two_strings_in_a_row_breaks_and_spares_the_other(carom):
    links = [string("A", "B", breaks_at=50), string("B", to=[0, 2], breaks_at=90)]
    result = run(carom, blow(links, [ball("B", [0, 1])], gravity=10))
    assert [link["broken"] for link in result["links"]] == [True, False]


def test_a_block_on_two_strings_can_only_swing(carom):
    """H comes down at the middle of a face that is tilted, so the blow is that on a ball."""
    scene = blow([string("A", to=[x, 1], **{"from": [x, 0]}) for x in (-0.05, 0.05)], gravity=10)
    scene["bodies"][0] = {"name": "A", "position": [0, 0], "size": [0.2, 0.2], "angle": -math.asin(SIN)}
    assert run(carom, scene)["events"][0]["energy_lost"] == pytest.approx(loss(1, 0), abs=WITHIN)


@BOTH
def test_an_elastic_string_holds_while_two_stick_together(carom, dimension):
    """They leave with no speed along the string at A, so with a sideways speed u and a spin w about A's centre."""
    result = run(carom, blow([string("A", to=[0, 1], restitution=1)], gravity=10, sticky=True), dimension)
    inertia = 2 * (0.5 if dimension == 2 else 0.4) * 0.1**2 + 0.2**2
    kept = (SPEED * COS) ** 2 / 2 / (2 - (0.2 * SIN) ** 2 / inertia)
    assert kinds(result) == ["weld"]
    assert result["events"][0]["energy_lost"] == pytest.approx(SPEED**2 / 2 - kept, abs=WITHIN)


@BOTH
def test_a_taut_string_holds_while_another_snaps(carom, dimension):
    """B's own speed is reversed and halved, and A stays where it hangs."""
    links = [string("A", to=[0, 1]), string("A", "B", length=1.0123, restitution=0.5)]
    scene = {"until": 0.02, "bodies": [ball("A", [0, 0]), ball("B", [0, -1], velocity=[0, -1])], "links": links}
    result = run(carom, scene, dimension)
    assert [event["link"] for event in result["events"] if event["kind"] == "taut"] == ["link2"]
    assert [body["velocity"][1] for body in result["bodies"]] == pytest.approx([0, 0.5], abs=WITHIN)


@pytest.mark.parametrize("seed", range(12))
def test_a_rough_block_on_strings_is_struck_as_under_rigid(carom, seed):
    draw = random.Random(seed)
    ends = draw.choice([[0], [-0.08, 0.08]])
    links = [string("A", to=[x, 1], restitution=draw.random(), **{"from": [x, 0.05]}) for x in ends]
    scene = blow(links, sin=draw.uniform(-0.5, 0.9), gravity=10, restitution=draw.uniform(0.2, 1), friction=0.3)
    scene["bodies"][0] = {"name": "A", "position": [0, 0], "size": [0.16, 0.16], "mass": draw.uniform(0.5, 2)}
    scene["until"] = 0.04
    stepped, exact = (run(carom, scene, model=model)["events"][0] for model in ("impulse", "rigid"))
    assert stepped["energy_lost"] == pytest.approx(exact["energy_lost"], abs=1e-4)
    assert stepped["after"]["A"]["velocity"] == pytest.approx(exact["after"]["A"]["velocity"], abs=1e-4)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("way", ["snaps", "is struck", "meets its like"])
def test_a_ball_that_stops_on_a_straight_string_in_space_leaves_it_taut(carom, seed, way):
    draw = random.Random(seed)
    origin, line = ([draw.uniform(-2, 2) for _ in range(3)] for _ in range(2))
    line = [x / math.hypot(*line) for x in line]

    def at(distance):
        return [x + distance * along for x, along in zip(origin, line, strict=True)]

    bodies, links = [ball("A", at(0.7), velocity=line)], [string("A", to=origin, length=1)]
    if way == "is struck":
        bodies = [ball("A", at(1)), ball("H", at(0.6), velocity=line)]
    elif way == "meets its like":
        bodies, links = [*bodies, ball("B", origin, velocity=[-x for x in line])], [string("A", "B", length=1)]
    result = carom.json(
        "run", carom.scene(json.dumps({"model": "impulse", "until": 2, "bodies": bodies, "links": links}))
    )
    assert kinds(result) == ["impact" if way == "is struck" else "taut"]
