"""Links and welds through hand-overs, the twin, `fit` and the stress. Expected values are closed forms."""

import json
import math

import pytest


@pytest.fixture
def run(carom):
    def run(*flags, **scene):
        carom.scene(json.dumps(scene))
        result = carom.json("run", "scene.yaml", *flags)
        assert result["audit"]["passed"]
        return result

    return run


def ball(name, position, **keys):
    return {"name": name, "position": position, "radius": 0.1, "mass": 1, **keys}


def route(result):
    return [(handover["from"], handover["to"]) for handover in result["handovers"]]


@pytest.mark.parametrize("kind", ["rod", "weld", "hinge"])
def test_the_force_that_holds_a_spinning_pair_is_in_the_stress(run, kind):
    """At the angle t, its flight gives 2 sin² t along x, and its tension -2 cos² t."""
    bodies = [ball("A", [4, 5], velocity=[0, -1], spin=1), ball("B", [6, 5], velocity=[0, 1], spin=1)]
    scene = {"until": 1, "box": {"max": [10, 10]}, "bodies": bodies, "links": {"kind": kind, "between": ["A", "B"]}}
    result = run(measure={"stress": True}, **scene)
    stress = {key: 100 * part["mean"] for key, part in result["measures"]["stress"].items()}
    wanted = {"xx": -math.sin(2), "yy": math.sin(2), "xy": math.cos(2) - 1, "yx": math.cos(2) - 1}
    assert stress == pytest.approx(wanted, rel=0.005)
    assert result["bodies"] == run(measure={"stress": False}, **scene)["bodies"]


@pytest.mark.parametrize("hooks", [[0], [-0.3, 0.3]])
def test_a_cradle_in_space_is_ideal_with_no_model_named(run, hooks):
    bodies = [ball(f"b{k}", [0.2 * k, 0, -1]) for k in range(5)]
    bodies[0] |= {"position": [-0.6, 0, -0.8]}
    links = [{"kind": "string", "between": [f"b{k}"], "to": [0.2 * k, y, 0]} for k in range(5) for y in hooks]
    result = run(stop={"collisions": 1}, until=1, gravity=[0, 0, -10], bodies=bodies, links=links)
    assert [body["velocity"][0] for body in result["bodies"]] == pytest.approx([0, 0, 0, 0, 2], abs=1e-3)


def test_a_hand_over_carries_a_weld(run):
    """Two lumps stick as they fall, and come to lie on a third body, which is no motion for `events`."""
    bodies = [ball("base", 0.1), ball("low", 0.5, material="plain"), ball("high", 0.75, velocity=-1, material="clay")]
    result = run(
        until=2,
        gravity=-10,
        material={"restitution": 0},
        materials={"plain": {"restitution": 0}, "clay": {"sticky": True}},
        walls={"point": 0, "normal": 1},
        bodies=bodies,
        stages=[{"duration": 1}, {"set": {"gravity": 0, "bodies.high.velocity": 2}}],
    )
    assert route(result) == [("events", "rigid")]
    assert [body["position"][0] for body in result["bodies"]] == pytest.approx([0.1, 1.3, 1.5])


def test_a_hand_over_carries_whole_and_broken_links(run):
    """A stage adds a touching row that is too long for `rigid`."""
    row = [ball(f"b{k}", [0.2 * k, 0]) for k in range(250)]
    bodies = [ball("bob", [0, 5], velocity=[0, 1])]
    links = [
        {"kind": "spring", "between": ["bob"], "to": [0, 4], "stiffness": 4},
        {"kind": "spring", "between": ["bob"], "to": [0, 6], "stiffness": 1e-6, "breaks_at": 1e-8},
    ]
    result = run(until=1, bodies=bodies, links=links, stages=[{"duration": 0.5}, {"add": {"bodies": row}}])
    assert result["handovers"][0]["from"] == "rigid" and result["exact_until"] == pytest.approx(0.5)
    assert [link["broken"] for link in result["links"]] == [False, True]
    assert result["links"][0]["length"] == pytest.approx(1 + math.sin(2) / 2, rel=1e-4)


@pytest.mark.parametrize(("model", "axes"), [("events", 1), ("rigid", 2), ("impulse", 3)])
def test_a_twin_sticks_as_its_run_does(run, model, axes):
    rest = [0] * (axes - 1)
    bodies = [ball("A", [0, *rest], velocity=[2, *rest]), ball("B", [1, *rest])]
    result = run("--trust", until=2, material={"sticky": True}, bodies=bodies)
    assert result["model"] == model and result["trust"]["whole_run"]
    assert [body["velocity"][0] for body in result["bodies"]] == pytest.approx([1, 1])


def test_a_double_pendulum_is_trusted_only_while_its_swings_are_small(run):
    def trust(x, y):
        links = [{"kind": "rod", "between": ["A"], "to": [0, 0]}, {"kind": "rod", "between": ["A", "B"]}]
        bodies = [ball("A", [x, y], radius=0.01), ball("B", [2 * x, 2 * y], radius=0.01)]
        return run("--trust", until=40, gravity=[0, -10], bodies=bodies, links=links)["trust"]["whole_run"]

    assert trust(0.05, -1) and not trust(0.6, 0.8)


def test_fit_finds_the_stiffness_of_a_link(carom, tmp_path):
    link = {"name": "coil", "kind": "spring", "between": ["A"], "to": -1, "stiffness": 7}
    carom.scene(json.dumps({"until": 1, "bodies": [ball("A", 0, velocity=1)], "links": [link]}))
    rows = [f"{k / 10},{math.sin(0.3 * k) / 3}\n" for k in range(1, 11)]
    (tmp_path / "swing.csv").write_text("t,x\n" + "".join(rows))
    fit = carom.json("fit", "scene.yaml", "--data", tmp_path / "swing.csv", "--free", "links.coil.stiffness")
    assert fit["free"][0]["value"] == pytest.approx(9, rel=1e-6)


def test_a_skid_that_bends_sharply_at_its_end_passes_its_audit_under_rk4(carom):
    exact, stepped = (carom.json("run", "car-crash", "--set", f"rigid.integrator={way}") for way in ("adaptive", "rk4"))
    assert stepped["audit"]["passed"]
    for one, other in zip(exact["bodies"], stepped["bodies"], strict=True):
        assert other["position"] == pytest.approx(one["position"], abs=1e-5)


def test_edits_of_a_fill_and_of_its_bodies_are_made_in_the_order_written(run):
    fill = {"name": "row", "fill": {"lattice": "line", "count": 6, "packing": 0.1}, "radius": 0.1}
    keys = {"bodies.row.velocity": 2, "bodies.last.velocity": 5, "bodies.first.velocity": 3, "bodies.row.mass": 4}
    stages = [{"duration": 0.1}, {"remove": ["row6", "row3", "row4"], "set": keys, "duration": 1e-3}]
    result = run(bodies=[ball("first", -5), fill, ball("last", 50)], stages=stages)
    assert [(body["velocity"][0], body["mass"]) for body in result["bodies"]] == [(3, 1), *[(2, 4)] * 3, (5, 1)]


@pytest.mark.parametrize(("between", "spin"), [(["wheel", "table"], 4), (["table", "wheel"], -2)])
def test_a_motor_on_a_turntable_keeps_its_sense_when_it_is_set(carom, run, between, spin):
    bodies = [ball("wheel", [0, 0]), {"name": "table", "position": [0, 0], "radius": 1, "fixed": True, "spin": 1}]
    motor = {"name": "motor", "kind": "hinge", "between": between, "spin": 3}
    assert run("--save", "a.carom", until=1, bodies=bodies, links=motor)["bodies"][0]["spin"] == pytest.approx(spin)
    later = carom.json("resume", "a.carom", "--until", 2, "--set", "links.motor.spin=3")
    assert later["bodies"][0]["spin"] == pytest.approx(spin)


@pytest.mark.parametrize(
    "twin",
    [
        {"links": {"name": "A", "kind": "rod", "between": ["A"], "to": 1}},
        {"sink": {"name": "A", "min": 5}},
        {"sink": {"name": "B", "min": 5}, "walls": {"name": "B", "point": -1, "normal": 1}},
    ],
)
def test_a_name_that_two_things_bear_removes_neither(carom, twin):
    name = next(iter(twin.values()))["name"]
    carom.scene(json.dumps({"bodies": [ball("A", 0)], "stages": [{"duration": 1}, {"remove": name}], **twin}))
    assert f"two things are called '{name}'" in carom("run", "scene.yaml", status=2).stderr


def test_welded_carts_far_from_the_origin_raise_no_alarm(run):
    fill = {"fill": {"lattice": "line", "count": 10000, "packing": 0.5}, "radius": 0.1, "temperature": 1}
    assert run(until=1e9, material={"sticky": True}, bodies=[fill])["counts"]["collisions"] == 9999


def test_a_light_bead_bears_a_heavy_weight_in_space(run):
    """The two swing almost as the weight would on one rod of 2 m, which takes 0.7025 s to reach the bottom."""
    bodies = [ball("bead", [0.01, 0, -1], mass=2e-4), ball("weight", [0.02, 0, -2])]
    links = [{"kind": "rod", "between": ["bead"], "to": [0, 0, 0]}, {"kind": "rod", "between": ["bead", "weight"]}]
    result = run(until=0.7025, gravity=[0, 0, -10], bodies=bodies, links=links)
    assert result["model"] == "spring" and result["bodies"][1]["position"] == pytest.approx([0, 0, -2], abs=1e-3)


def atwood(dimension, start):
    """The heavier weight falls at 10/3 m/s² if the lighter one goes straight up."""
    pad = [0] * (dimension - 2)
    bodies = [ball("A", [*start, *pad]), ball("B", [3, -1, *pad], mass=2)]
    links = {"kind": "string", "between": ["A", "B"], "over": [[0, 0, *pad], [3, 0, *pad]]}
    return {"until": 3, "gravity": [0, -10, *pad], "bodies": bodies, "links": links}


PULLEY_MODELS = [("rigid", 2), ("impulse", 2), ("impulse", 3), ("spring", 2), ("spring", 3)]


@pytest.mark.parametrize(("model", "dimension"), PULLEY_MODELS)
@pytest.mark.parametrize("depth", [0.3, 1, 2.5])
def test_a_weight_that_reaches_its_pulley_stops_the_run(carom, model, dimension, depth):
    carom.scene(json.dumps(atwood(dimension, [0, -depth])))
    done = carom("run", "scene.yaml", "--json", "--model", model, status=1)
    result = json.loads(done.stdout)
    assert "reaches the point that it runs over" in done.stderr
    assert result["audit"]["passed"]
    assert result["time"] == pytest.approx(math.sqrt(0.6 * depth), rel=0.01)


@pytest.mark.parametrize(("model", "dimension"), PULLEY_MODELS)
def test_a_weight_that_swings_round_its_pulley_goes_on(run, model, dimension):
    assert run("--model", model, **atwood(dimension, [1, 0]))["time"] == pytest.approx(3, rel=0.01)
