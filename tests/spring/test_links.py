"""Rods, strings, springs and twisting friction under the spring model, against closed forms."""

import json
import random
from math import cos, exp, hypot, sin, sqrt

import pytest
from pytest import approx

G = 9.81
DOWN = {"gravity": [0, 0, -G]}
FLOOR = {"point": [0, 0, 0], "normal": [0, 0, 1]}


def run(carom, *arguments, **scene):
    """The result, with its bodies by name. The audit has passed."""
    result = carom.json("run", carom.scene(json.dumps({"model": "spring", **scene})), *arguments)
    return {**result, **{body["name"]: body for body in result["bodies"]}}


def ball(name, position, radius=0.05, **keys):
    return {"name": name, "position": position, "radius": radius, **keys}


def link(kind, *between, **keys):
    return {"kind": kind, "between": between, **keys}


def events(result, kind):
    return [event for event in result["events"] if event["kind"] == kind]


def test_auto_runs_a_conical_pendulum_with_every_default(carom):
    rate = sqrt(G / 0.8)
    bob = ball("bob", [0.6, 0, -0.8], mass=0.5, velocity=[0, 0.6 * rate, 0])
    result = run(carom, model="auto", until=2, **DOWN, bodies=[bob], links=[link("string", "bob", to=[0, 0, 0])])
    assert result["bob"]["position"] == approx([0.6 * cos(2 * rate), 0.6 * sin(2 * rate), -0.8], abs=1e-4)
    assert result["links"][0]["force"] == approx(0.5 * G / 0.8, rel=1e-4)
    assert result["links"][0]["length"] == approx(1, abs=1e-4)
    assert result["events"] == result["warnings"] == []


def test_atwoods_machine(carom):
    bodies = [ball("heavy", [-0.3, 1], mass=3), ball("light", [0.3, 1], mass=2)]
    string = link("string", "heavy", "light", over=[[-0.3, 3], [0.3, 3]])
    result = run(carom, until=1, gravity=[0, -G], bodies=bodies, links=[string])
    assert result["heavy"]["position"] == approx([-0.3, 1 - G / 10], abs=1e-4)
    assert result["links"][0]["force"] == approx(2 * 3 * 2 * G / 5, rel=1e-5)


@pytest.mark.parametrize("damping", [0, 1.5])
def test_two_blocks_and_a_spring(carom, damping):
    bodies = [ball("A", 0, velocity=2), ball("B", 1.2, mass=3)]
    result = run(
        carom, until=2, bodies=bodies, links=[link("spring", "A", "B", stiffness=48, length=1, damping=damping)]
    )
    decay = damping / 0.75 / 2
    rate = sqrt(48 / 0.75 - decay**2)
    stretch = exp(-2 * decay) * (0.2 * cos(2 * rate) + (0.2 * decay - 2) / rate * sin(2 * rate))
    assert result["A"]["position"] == approx([1.9 - 0.75 * (1 + stretch)], abs=1e-4)
    assert result["energy"]["elastic"] == approx(24 * stretch**2, abs=2e-4)


def test_a_cradle_with_hairline_gaps_passes_the_whole_swing_on(carom):
    places = [0.1002 * k for k in range(5)]
    bodies = [ball(f"b{k}", [x, 0, -0.5]) for k, x in enumerate(places)]
    bodies[0]["position"] = [-0.3, 0, -0.4]
    links = [link("string", f"b{k}", to=[x, 0, 0]) for k, x in enumerate(places)]
    result = run(carom, until=0.6, **DOWN, bodies=bodies, links=links)
    assert all(hypot(*result[f"b{k}"]["velocity"]) < 0.005 for k in range(4))
    last = result["b4"]
    assert hypot(*last["velocity"]) ** 2 / 2 + G * last["position"][2] == approx(-0.4 * G, abs=2e-3)


@pytest.mark.parametrize("kind", ["rod", "string"])
def test_a_chain_hangs_still_and_each_link_bears_what_is_below(carom, kind):
    bodies = [ball(f"b{k}", [0, 0, -0.2 * (k + 1)]) for k in range(8)]
    links = [link(kind, "b0", to=[0, 0, 0], breaks_at=8.1 * G)] + [link(kind, f"b{k}", f"b{k + 1}") for k in range(7)]
    result = run(carom, until=0.2, **DOWN, bodies=bodies, links=links)
    assert [each["force"] for each in result["links"]] == approx([G * (8 - k) for k in range(8)], rel=1e-4)
    assert [each["length"] for each in result["links"]] == approx([0.2] * 8, rel=1e-4)
    assert result["events"] == []


@pytest.mark.parametrize("restitution", [0, 0.5, 1])
def test_a_string_snaps_taut_with_its_restitution(carom, restitution):
    bodies = [ball("A", 0, velocity=-2), ball("B", 0.5, mass=3)]
    string = link("string", "A", "B", length=1, restitution=restitution)
    result = run(carom, until=0.4, bodies=bodies, links=[string])
    assert [event["time"] for event in events(result, "taut")] == approx([0.25], abs=1e-3)
    assert result["B"]["velocity"] == approx([-0.5 * (1 + restitution)], abs=3e-3)
    assert result["energy"]["dissipated"] == approx(1.5 * (1 - restitution**2), abs=0.015)


@pytest.mark.parametrize("drop", [0.01, 0.04, 0.2])
def test_a_weight_keeps_its_energy_as_it_bounces_on_an_elastic_string(carom, drop):
    string = link("string", "bob", to=[0, 0], length=0.5, restitution=1)
    bounces = 20
    until = 2 * bounces * sqrt(2 * drop / G)
    result = run(carom, until=until, gravity=[0, -G], bodies=[ball("bob", [0, drop - 0.5])], links=[string])
    assert len(events(result, "taut")) == bounces
    assert abs(result["energy"]["dissipated"]) < 0.01 * G * drop


def test_a_chain_that_has_snapped_taut_takes_up_its_stretch(carom):
    bodies = [ball(f"b{k}", [0, 0, -0.15 * (k + 1)], drag=8) for k in range(3)]
    links = [link("string", "b0", to=[0, 0, 0], length=0.2)]
    links += [link("string", f"b{k}", f"b{k + 1}", length=0.2) for k in range(2)]
    result = run(carom, until=1.5, **DOWN, bodies=bodies, links=links)
    assert [each["length"] for each in result["links"]] == approx([0.2] * 3, rel=1e-4)
    assert result["energy"]["dissipated"] == approx(0.3 * G, rel=2e-4)


def test_a_string_goes_slack_over_the_top_and_then_snaps(carom):
    bob = ball("bob", [0, -1], velocity=[5.5, 0])
    result = run(carom, until=1.4, gravity=[0, -G], bodies=[bob], links=[link("string", "bob", to=[0, 0])])
    height = (5.5**2 - 2 * G) / (3 * G)
    flight = 4 * sqrt(G * height) * sqrt(1 - height**2) / G
    slack, taut = result["events"]
    assert (slack["kind"], taut["kind"]) == ("slack", "taut")
    assert taut["time"] - slack["time"] == approx(flight, abs=4e-3)


def test_a_string_breaks_at_its_tension(carom):
    bob = ball("bob", [1, 0])
    string = link("string", "bob", to=[0, 0], breaks_at=1.5 * G)
    result = run(carom, until=1, gravity=[0, -G], bodies=[bob], links=[string])
    assert len(events(result, "break")) == 1
    assert result["bob"]["velocity"][0] == approx(-0.5 * sqrt(G), abs=2e-3)  # It parts 30 degrees below the level.


def test_an_impact_passes_through_a_rod(carom):
    bodies = [ball("held", [1, 0, 0]), ball("free", [1.2, 0, 0], velocity=[-1, 0, 0])]
    result = run(carom, until=0.3, bodies=bodies, links=[link("rod", "held", to=[0, 0, 0])])
    assert result["free"]["velocity"] == approx([1, 0, 0], abs=1e-3)


def test_a_rod_off_the_centre_takes_what_it_forbids_at_the_start(carom):
    bodies = [ball("A", [0, 0, 0], radius=0.1, velocity=[1, 0, 0])]
    rod = link("rod", "A", to=[-1, 0.1, 0], **{"from": [0, 0.1, 0]})
    result = run(carom, until=1e-4, bodies=bodies, links=[rod])
    assert result["A"]["velocity"][0] == approx(1 - 1 / 3.5, abs=1e-3)
    assert result["energy"]["dissipated"] == approx(0.5 / 3.5, rel=1e-3)


def test_a_fixed_body_that_moves_tows_a_ball_and_does_the_work(carom):
    bodies = [ball("tug", [0, 0], fixed=True, velocity=[2, 0]), ball("A", [-0.5, 0])]
    result = run(carom, until=1, bodies=bodies, links=[link("string", "A", "tug", length=1)])
    assert result["A"]["position"] == approx([1, 0], abs=5e-3)
    assert (result["energy"]["work"], result["energy"]["dissipated"]) == approx((4, 2), abs=0.02)


def test_a_sink_breaks_the_links_of_what_it_takes(carom):
    bodies = [ball("A", [0, 0]), ball("B", [1, 0], velocity=[1, 0])]
    sink = {"min": [1.1, -1], "max": [2, 1]}
    result = run(carom, until=1, spring={"stiffness": 1e4}, sink=sink, bodies=bodies, links=[link("rod", "A", "B")])
    assert [event["time"] for event in events(result, "break")] == approx([0.2], abs=0.01)
    assert result["A"]["velocity"] == approx([0.5, 0], abs=1e-6)


def test_links_pass_from_rigid_to_spring_and_back(carom):
    bob = ball("bob", [1, 0], velocity=[0, 5])
    stages = [{"duration": 0.1, "set": {"model": model}} for model in ("rigid", "spring", "rigid")]
    result = run(carom, bodies=[bob], links=[link("rod", "bob", to=[0, 0])], stages=stages, model="rigid")
    assert [handover["to"] for handover in result["handovers"]] == ["spring", "rigid"]
    assert result["bob"]["position"] == approx([cos(1.5), sin(1.5)], abs=1e-4)


def test_a_rod_carries_stress_only_along_itself(carom):
    bodies = [ball("A", [1, 1], force=[-3, 0]), ball("B", [1.5, 1], force=[3, 0])]
    result = run(carom, until=0.1, box={"min": [0, 0], "max": [2, 2]}, bodies=bodies, links=[link("rod", "A", "B")])
    stress = result["measures"]["stress"]
    assert (stress["xx"]["mean"], stress["yy"]["mean"]) == approx((-3 * 0.5 / 4, 0), abs=1e-6)


def test_a_step_that_is_too_long_for_a_link_is_named(carom):
    scene = {"model": "spring", "until": 0.1, "spring": {"step": 0.01}, **DOWN, "bodies": [ball("A", [1, 0, 0])]}
    warned = run(carom, **scene, links=[link("rod", "A", to=[0, 0, 0], name="arm")])
    assert any("link 'arm'" in warning and "would do" in warning for warning in warned["warnings"])
    scene["links"] = [link("spring", "A", to=[0, 0, 0], stiffness=1e6, name="coil")]
    assert "link 'coil'; use a step of" in carom("run", carom.scene(json.dumps(scene)), status=2).stderr


@pytest.mark.parametrize("stiffness", [{}, {"stiffness": 1e6}])
def test_twisting_friction_slows_one_top_and_stops_another(carom, stiffness):
    material = {"restitution": 0.3, "friction": 0.5, "twisting_friction": 0.05, **stiffness}
    bodies = [ball("A", [0, 0, 0.1], 0.1, spin=[0, 0, 40]), ball("B", [0.5, 0, 0.1], 0.1, spin=[0, 0, -5])]
    result = run(carom, until=1, **DOWN, material=material, walls=[FLOOR], bodies=bodies)
    assert result["A"]["spin"] == approx([0, 0, 40 - 2.5 * 0.05 * G / 0.1], abs=0.03)
    assert result["B"]["spin"] == approx([0, 0, 0], abs=1e-3)


def test_twisting_friction_between_two_balls_goes_with_the_reduced_radius(carom):
    bodies = [ball("A", [0, 0, 0], 0.1, velocity=[1, 0, 0], spin=[100, 0, 0]), ball("B", [0.3, 0, 0], 0.1)]
    result = run(carom, until=0.2, material={"twisting_friction": 0.1}, bodies=bodies)
    assert result["B"]["spin"] == approx([0.1 * 0.05 / 0.004, 0, 0], rel=0.01)


@pytest.mark.parametrize("support", [{"walls": [FLOOR]}, {"bodies": [ball("B", [0, 0, -0.1], 0.1, fixed=True)]}])
def test_a_stage_keeps_the_twist_that_holds_a_torque(carom, support):
    stiffness, torque, radius = 1e5, 0.01, 0.1 if "walls" in support else 0.05
    top = ball("A", [0, 0, 0.1 - G / stiffness], 0.1, torque=[0, 0, torque])
    scene = {**DOWN, **support, "material": {"stiffness": stiffness, "restitution": 0.1, "twisting_friction": 0.2}}
    scene["bodies"] = [top, *support.get("bodies", [])]
    result = run(carom, **scene, stages=[{"duration": 1}, {"duration": 0.002, "set": {"material.restitution": 0.2}}])
    assert result["A"]["spin"] == approx([0, 0, 0], abs=1e-7)
    in_twist = (torque / radius) ** 2 / (2 * stiffness * 2 / 7)
    assert result["energy"]["elastic"] - G**2 / (2 * stiffness) == approx(in_twist, rel=1e-3)


@pytest.mark.parametrize("friction", ["rolling_friction", "twisting_friction"])
def test_a_spring_that_a_stage_turned_off_starts_again_unstretched(carom, friction):
    top = ball("A", [0, 0, 0.1 - G / 1e5], 0.1, torque=[0.01, 0, 0.01])
    stages = [{"duration": 0.1, "set": {f"material.{friction}": value}} for value in (0.2, 0, 0.2)]
    stages[1]["set"]["bodies.A.torque"] = [0, 0, 0]
    scene = {**DOWN, "material": {"stiffness": 1e5, "restitution": 0.1}, "walls": [FLOOR], "bodies": [top]}
    whole = run(carom, **scene, stages=stages, until=0.21)
    run(carom, "--save", "off.ckpt", **scene, stages=stages, until=0.15)
    assert carom.json("resume", "off.ckpt", "--until", 0.21)["bodies"] == whole["bodies"]


def random_scene(seed):
    """A few balls over a floor, each tied to the world or to an earlier one."""
    draw = random.Random(seed)
    dimension = draw.choice([2, 3])

    def vector(size):
        return [draw.uniform(-size, size) for _ in range(dimension)]

    up = [0] * (dimension - 1) + [1]
    bodies, links = [], []
    for k in range(draw.randint(1, 4)):
        centre = [0.4 * k + x for x in vector(0.05)[:1]] + [0.5 + x for x in vector(0.3)[1:]]
        bodies.append(ball(f"b{k}", centre, 0.1, mass=draw.uniform(0.3, 3), velocity=vector(2)))
        kind = draw.choice(["rod", "string", "spring"])
        keys = {"from": [x + dx for x, dx in zip(centre, vector(0.05), strict=True)]} if draw.random() < 0.4 else {}
        if kind == "spring":
            keys |= {"stiffness": draw.uniform(10, 1000), "damping": draw.choice([0, 2])}
        if kind == "string":
            keys |= {"restitution": draw.choice([0, 0.6])}
        if draw.random() < 0.2:
            keys |= {"breaks_at": draw.uniform(10, 100)}
        if k == 0 or draw.random() < 0.3:
            links.append(link(kind, f"b{k}", to=[x + 0.6 * y for x, y in zip(centre, up, strict=True)], **keys))
        else:
            links.append(link(kind, f"b{k}", f"b{draw.randrange(k)}", **keys))
    return {
        "gravity": [-G * y for y in up],
        "material": {
            "restitution": draw.choice([0.4, 1]),
            "friction": draw.choice([0, 0.4]),
            "twisting_friction": 0.05,
        },
        "walls": [{"point": [0] * dimension, "normal": up}],
        "bodies": bodies,
        "links": links,
    }


@pytest.mark.parametrize("seed", range(12))
def test_linked_scenes_pass_the_audit_and_keep_their_bits(carom, monkeypatch, seed):
    scene = random_scene(seed)
    whole = run(carom, until=0.8, **scene)
    monkeypatch.setenv("CAROM_SIMD", "baseline")
    run(carom, "--threads", 2, "--save", "half.ckpt", until=0.37, **scene)
    resumed = carom.json("resume", "half.ckpt", "--until", 0.8)
    for key in ("bodies", "links", "events", "energy"):
        assert resumed[key] == whole[key]
