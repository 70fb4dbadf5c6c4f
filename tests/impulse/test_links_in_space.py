"""Links, sticking, and rolling and twisting friction in 3D, against closed forms."""

import json
import math
import random
import re
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent / "cases" / "links"
G = 9.81
DOWN = {"gravity": [0, 0, -G]}
FLOOR = {"name": "floor", "point": [0, 0, 0], "normal": [0, 0, 1]}


def run(carom, scene, *flags, **options):
    return carom.json("run", carom.scene(json.dumps({"model": "impulse"} | scene)), *flags, **options)


def ball(name, position, radius=0.1, **more):
    return {"name": name, "position": position, "radius": radius, **more}


def link(kind, *between, **more):
    return {"kind": kind, "between": between, **more}


def events(result, kind):
    return [event for event in result["events"] if event["kind"] == kind]


def error_of_case(carom, text, step):
    """The worst of the final states and forces that the case expects, each against its own size."""
    result = carom.json("run", carom.scene(text), "--model", "impulse", "--step", step)
    errors = []
    for group, name, key, wanted in re.findall(r"# expect: (bodies|links)\.(\w+)\.(\w+) = (.+) within", text):
        item = result[group][int(name)] if group == "links" else next(b for b in result[group] if b["name"] == name)
        got, due = (value if isinstance(value, list) else [value] for value in (item[key], json.loads(wanted)))
        errors.append(math.dist(got, due + [0] * (len(got) - len(due))) / max(math.hypot(*due), 1))
    for wanted in re.findall(r"# expect: time = (\S+)", text):
        errors.append(abs(result["time"] / float(wanted) - 1))
    return max(errors)


def in_space(text):
    """A planar case, with a third coordinate of 0."""
    head, scene = re.split(r"\n(?=until:)", text)
    scene = re.sub(r"(position|velocity): (-?[\d.]+)\b", r"\1: [\2, 0]", scene)
    return head + "\n" + re.sub(r"(?<!between: )\[([^][]+)\]", r"[\1, 0]", scene)


SPATIAL = ["conical-pendulum", "ball-grips-a-floor", "ball-rolls-to-a-stop", "ball-twists-to-a-stop", "stun-shot"]
PLANAR = ["atwood", "cradle-on-strings", "double-pendulum", "string-breaks", "string-slack-and-taut", "wide-pendulum"]


@pytest.mark.parametrize("name", [*SPATIAL, "thirty-degree-rule", *PLANAR, "two-blocks-and-a-spring"])
def test_a_case_is_met_more_closely_as_the_step_falls(carom, name):
    text = (CASES / f"{name}.yaml").read_text(encoding="utf-8")
    text = text if name in [*SPATIAL, "thirty-degree-rule"] else in_space(text)
    for step in (1e-3, 1e-4):
        assert error_of_case(carom, text, step) < 30 * step


def damped_spring():
    """Its length is exp(-t) (cos 3t + sin(3t) / 3) / 10 more than at rest. A rod doubles the mass that it moves."""
    scene = {
        "bodies": [ball("A", [1.1, 0, 0]), ball("B", [2, 0, 0])],
        "links": [link("spring", "A", to=[0, 0, 0], stiffness=20, damping=4, length=1), link("rod", "A", "B")],
    }
    return scene, [1 + math.exp(-1) * (math.cos(3) + math.sin(3) / 3) / 10, 0, 0]


def whirled_off_centre():
    """A ball on a rod to its rim goes round as a rigid body."""
    scene = {
        "bodies": [ball("A", [1, 0, 0], 0.3, velocity=[0, 2, 0], spin=[0, 0, 2])],
        "links": [link("rod", "A", to=[0, 0, 0], **{"from": [0.7, 0, 0]})],
    }
    return scene, [math.cos(2), math.sin(2), 0]


def precessing_dumbbell():
    """A free symmetric top. Its axis goes round the angular momentum at that over the inertia across the axis."""
    along, across = 2 * 0.4 * 0.3**2, 2 * 0.4 * 0.3**2 + 2 * 0.5**2
    scene = {
        "bodies": [ball(n, [s / 2, 0, 0], 0.3, velocity=[0, s, 0], spin=[9, 0, 2]) for n, s in (("A", 1), ("B", -1))],
        "links": [link("weld", "A", "B")],
    }
    size = math.hypot(9 * along, 2 * across)
    x, z, angle = 9 * along / size, 2 * across / size, size / across
    axis = [x * x + z * z * math.cos(angle), z * math.sin(angle), x * z * (1 - math.cos(angle))]
    return scene, [part / 2 for part in axis]


def towed_pendulum():
    """A conical pendulum that hangs from a fixed body in steady motion."""
    rate = math.sqrt(G / 0.8)
    bodies = [
        ball("A", [0.6, 0, -0.8], velocity=[1, 0.6 * rate, 0]),
        ball("hook", [0, 0, 0], velocity=[1, 0, 0], fixed=True),
    ]
    scene = DOWN | {"bodies": bodies, "links": [link("string", "A", "hook")]}
    return scene, [1 + 0.6 * math.cos(rate), 0.6 * math.sin(rate), -0.8]


@pytest.mark.parametrize("make", [damped_spring, whirled_off_centre, precessing_dumbbell, towed_pendulum])
def test_smooth_motion_is_of_second_order(carom, make):
    scene, due = make()
    coarse, fine = (
        math.dist(run(carom, scene, "--until", 1, "--step", step)["bodies"][0]["position"], due)
        for step in (0.004, 0.001)
    )
    assert fine < 1e-5
    assert coarse / fine == pytest.approx(16, rel=0.1)


def test_sticking_keeps_momentum_and_angular_momentum(carom):
    bodies = [ball("A", [0, 0, 0], 0.2, velocity=[2, 0, 0]), ball("B", [2, 0.3, 0], 0.3, mass=3)]
    result = run(carom, {"until": 2, "material": {"sticky": True}, "bodies": bodies})
    inertia = 0.75 * 0.5**2 + 0.4 * (0.2**2 + 3 * 0.3**2)
    spin = 0.75 * 2 * 0.3 / inertia
    assert [(event["kind"], event["time"]) for event in result["events"]] == [("weld", pytest.approx(0.8))]
    assert [body["spin"] for body in result["bodies"]] == [pytest.approx([0, 0, spin], abs=1e-6)] * 2
    assert result["energy"]["dissipated"] == pytest.approx(0.75 * 2 - inertia * spin**2 / 2, abs=1e-6)


def test_an_impact_passes_through_a_rod(carom):
    """A blow at 45 degrees to the rod meets the mass 4/3."""
    side = math.sqrt(0.5)
    bodies = [ball("A", [0, 0, 0]), ball("B", [1, 0, 0]), ball("C", [-side, -side, 0], velocity=[side, side, 0])]
    result = run(carom, {"until": 0.81, "bodies": bodies, "links": [link("rod", "A", "B")]})
    assert result["bodies"][2]["velocity"] == pytest.approx([-side / 7, -side / 7, 0], abs=1e-9)
    assert result["energy"]["dissipated"] == pytest.approx(0, abs=1e-6)


def test_a_dumbbell_that_lands_flat_bounces_flat(carom):
    bodies = [ball(name, [x, 0, 0.6], velocity=[0, 0, -1]) for name, x in (("A", 0), ("B", 0.3))]
    scene = {"until": 1, "walls": [FLOOR], "bodies": bodies, "links": [link("weld", "A", "B")]}
    result = run(carom, scene | {"material": {"restitution": 0.5}})
    assert [body["velocity"] for body in result["bodies"]] == [pytest.approx([0, 0, 0.5], abs=1e-9)] * 2
    assert len(result["events"]) == 1


@pytest.mark.parametrize(
    ("keys", "kinds", "speed"), [({"restitution": 0.5}, ["taut", "slack"], -1), ({"breaks_at": 9}, ["break"], 2)]
)
def test_a_string_snaps_taut_or_breaks(carom, keys, kinds, speed):
    string = link("string", "A", to=[0, 0, 0], length=1.005, **keys)
    result = run(carom, {"until": 0.5, "bodies": [ball("A", [0.5, 0, 0], velocity=[2, 0, 0])], "links": [string]})
    assert [(event["kind"], event["time"]) for event in result["events"]] == [(k, pytest.approx(0.2525)) for k in kinds]
    assert result["bodies"][0]["velocity"] == pytest.approx([speed, 0, 0], abs=1e-9)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize(
    ("keys", "kinds", "loss"),
    [
        ([{}, {}], ["taut", "taut"], 2),
        ([{"restitution": 0.5}] * 2, ["taut", "taut", "slack", "slack"], 2 * (1 - 0.5**2)),
        ([{"breaks_at": 9}, {}], ["break", "taut"], (2 * 0.8) ** 2 / 2),
        ([{}, {"breaks_at": 9}], ["break", "taut"], (2 * 0.8) ** 2 / 2),
    ],
)
def test_strings_that_snap_at_once_each_have_an_event_and_one_has_the_loss(carom, dimension, keys, kinds, loss):
    """A ball of 1 kg at 2 m/s comes to the tip of a V of strings. One alone takes the 0.8 of its speed along it."""
    strings = [link("string", "A", to=[x, 0, 0][:dimension], length=1, **keys[k]) for k, x in enumerate([-0.6, 0.6])]
    body = ball("A", [0, 0.495, 0][:dimension], velocity=[0, 2, 0][:dimension])
    result = run(carom, {"until": 0.2, "bodies": [body], "links": strings})
    assert [event["kind"] for event in result["events"]] == kinds
    taut = events(result, "taut")
    assert [event["time"] for event in taut] == pytest.approx([0.1525] * len(taut))
    assert [event["energy_lost"] for event in taut] == pytest.approx([loss, 0][: len(taut)], abs=1e-6)


def test_a_sink_breaks_the_link_of_the_body_that_it_takes(carom):
    bodies = [ball("A", [1, 0, 0], velocity=[1, 0, 0]), ball("B", [0, 0, 0], velocity=[1, 0, 0])]
    sink = {"min": [2, -1, -1], "max": [3, 1, 1]}
    result = run(carom, {"until": 1.5, "bodies": bodies, "links": [link("rod", "A", "B")], "sink": sink})
    assert [event["time"] for event in events(result, "break")] == [pytest.approx(1, abs=0.02)]
    assert [body["position"] for body in result["bodies"]] == [pytest.approx([1.5, 0, 0])]


def heavy_chain():
    bodies = [ball(f"b{k}", [0, 0, -0.3 * (k + 1)]) for k in range(5)]
    bodies[-1] |= {"mass": 1e4, "velocity": [0.5, 0, 0]}
    links = [link("rod", "b0", to=[0, 0, 0]), *(link("rod", f"b{k}", f"b{k + 1}") for k in range(4))]
    return DOWN | {"until": 0.5, "bodies": bodies, "links": links}


def test_a_step_that_cannot_hold_a_load_names_one_that_can(carom):
    scene = heavy_chain() | {"model": "impulse"}
    (warning,) = run(carom, scene, "--step", 0.001)["warnings"]
    advised = re.search(r"use a step of (\S+) s", warning)[1]
    for result in run(carom, scene, "--step", advised), run(carom, scene):
        assert result["warnings"] == []
        assert result["links"][0]["force"] == pytest.approx(1e4 * G, rel=0.03)


def test_a_tightrope_gives_a_little_and_says_so(carom):
    bodies = [ball(f"b{k}", [0.3 * (k + 1), 0, 0]) for k in range(4)]
    links = [link("string", f"b{k}", f"b{k + 1}") for k in range(3)]
    links += [link("string", "b0", to=[0, 0, 0]), link("string", "b3", to=[1.5, 0, 0])]
    result = run(carom, DOWN | {"until": 1, "bodies": bodies, "links": links})
    assert ["pulled straight" in warning for warning in result["warnings"]] == [True]
    assert [item["length"] for item in result["links"]] == pytest.approx([0.3] * 5, rel=1e-3)


def test_a_compound_in_a_periodic_box_sticks_to_its_own_copy(carom):
    """Its length is 0.95, and it turns until its ends meet across the box."""
    bodies = [
        ball(name, [0.5, 0.5 + side * 0.475, 0.5], 0.05, velocity=[side, 0, 0]) for name, side in (("A", 1), ("B", -1))
    ]
    box = {"min": [0, 0, 0], "max": [1, 2, 1], "boundary": "periodic"}
    scene = {"until": 1, "box": box, "material": {"sticky": True}, "bodies": [*bodies, ball("C", [0.5] * 3, 0.05)]}
    result = run(carom, scene | {"links": [link("weld", "C", "A"), link("weld", "C", "B")]})
    angle = math.asin((1 + 0.95**2 - 0.1**2) / (2 * 0.95))
    assert len(events(result, "weld")) == 1
    assert result["bodies"][0]["position"][0] == pytest.approx(0.5 + 0.475 * math.sin(angle), abs=1e-4)


def test_a_run_at_rest_leaps_and_its_links_bear_their_loads(carom):
    scene = DOWN | {
        "until": 1e6,
        "measure": {"after": 1000},
        "materials": {"glue": {"sticky": True}},
        "walls": [FLOOR | {"material": "glue"}],
        "bodies": [ball("A", [0, 0, 2]), ball("B", [1, 0, 0.5], mass=3)],
        "links": [link("spring", "A", to=[0, 0, 3], stiffness=50, damping=8)],
    }
    result = run(carom, scene)
    assert result["bodies"][0]["position"] == pytest.approx([0, 0, 2 - G / 50], abs=1e-5)
    assert result["walls"][0]["load"]["force"] == pytest.approx([0, 0, -3 * G], abs=1e-4)


def test_with_every_default_a_rolling_ball_comes_to_rest(carom):
    """The floor is tilted too little to keep it going."""
    scene = {
        "gravity": [0.1, 0, -G],
        "material": {"friction": 0.3, "rolling_friction": 0.05},
        "walls": [FLOOR],
        "bodies": [ball("A", [0, 0, 0.1], velocity=[1, 0, 0], spin=[0, 10, 0])],
    }
    result = carom.json("run", carom.scene(json.dumps(scene)))
    assert result["stopped_by"] == "finished"
    assert result["bodies"][0]["position"] == pytest.approx([0.7 / (0.05 * G - 0.1), 0, 0.1], abs=1e-4)


def test_a_leap_books_the_heat_of_rolling_downhill(carom):
    scene = {
        "until": 1000,
        "gravity": [2, 0, -G],
        "material": {"friction": 0.5, "rolling_friction": 0.05},
        "walls": [FLOOR],
        "bodies": [ball("A", [0, 0, 0.1])],
    }
    result = run(carom, scene)
    distance = (2 - 0.05 * G) / 1.4 * 1000**2 / 2
    assert result["bodies"][0]["position"] == pytest.approx([distance, 0, 0.1], rel=1e-6)
    assert result["energy"]["dissipated"] == pytest.approx(0.05 * G * distance, rel=1e-6)


def tangle(seed):
    """Balls in a box, with links of every kind, some of them sticky."""
    draw = random.Random(seed)
    sites = draw.sample([[x, y, z] for x in (-0.3, 0, 0.3) for y in (-0.3, 0, 0.3) for z in (-0.3, 0, 0.3)], 10)
    bodies = [
        ball(f"b{k}", site, mass=draw.uniform(0.3, 3), velocity=[draw.uniform(-2, 2) for _ in site])
        for k, site in enumerate(sites)
    ]
    bodies[-1]["material"] = "glue"
    keys = {"rod": {}, "weld": {}, "string": {"restitution": 0.5}, "spring": {"stiffness": 100, "damping": 1}}
    links = [link(kind, f"b{k}", f"b{k + 1}", **keys[kind]) for k, kind in enumerate(draw.choices(list(keys), k=6))]
    return DOWN | {
        "until": 0.8,
        "box": {"min": [-0.5] * 3, "max": [0.5] * 3},
        "material": {"restitution": 0.3, "friction": 0.4, "rolling_friction": 0.05, "twisting_friction": 0.05},
        "materials": {"glue": {"sticky": True}},
        "bodies": bodies,
        "links": links,
    }


@pytest.mark.parametrize("seed", range(4))
def test_a_tangle_passes_its_audit_with_the_same_bits_however_it_is_run(carom, monkeypatch, seed):
    def outcome(result):
        return [result[key] for key in ("bodies", "links", "energy", "events")]

    whole = run(carom, tangle(seed))
    monkeypatch.setenv("CAROM_SIMD", "baseline")
    run(carom, tangle(seed), "--until", 0.5, "--threads", 2, "--save", "half.carom")
    assert outcome(carom.json("resume", "half.carom", "--until", 0.8)) == outcome(whole)


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({"links": [link("weld", "A", "B")]}, "has to turn B, which has radius 0"),
        ({"material": {"sticky": True}}, "needs a radius for every free body"),
        ({"links": [link("rod", "A", "B")], "impulse": {"detection": "overlap"}}, "detection: swept"),
    ],
)
def test_what_cannot_be_followed_is_refused(carom, more, words):
    scene = {"model": "impulse", "bodies": [ball("A", [0, 0, 0]), ball("B", [1, 0, 0], 0)]} | more
    assert words in carom("run", carom.scene(json.dumps(scene)), status=2).stderr
