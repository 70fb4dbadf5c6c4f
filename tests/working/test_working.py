"""Every equation that --explain prints must hold from its printed numbers, and lead to what the run reports."""

import itertools
import json
import math
import re
from random import Random

import pytest

from tests.working.calculator import WrongWorking, check_working, literal
from tests.working.scenes import KINDS, chain
from tests.working.sources import check_formulas, unsourced

EXAMPLES = [
    "ball-off-a-table",
    "ballistic-pendulum",
    "board",
    "bouncing-ball",
    "bullet-in-a-disk",
    "car-crash",
    "cradle",
    "cradle-on-strings",
    "digits-of-pi",
    "equal-masses",
    "equal-masses-plastic",
    "ladder",
    "loop-the-loop",
    "pool-break",
    "rocking-block",
    "slider-crank",
    "sliding-disk",
    "slope",
    "three-carts",
    "three-cushion",
    "toppling-rod",
]


def as_list(value):
    return value if isinstance(value, list) else [value]


def check_motion(event, equations):
    """The last velocity and spin that the working gives each body are those of the event."""
    for symbol, key in (("v'", "velocity"), ("w'", "spin")):
        derived = {equation.label: equation.result for equation in equations if equation.symbol == symbol}
        for name in derived.keys() & event["after"].keys():
            before, after = (as_list(event[when][name][key]) for when in ("before", "after"))
            slack = 2e-5 * math.hypot(*before, *after) + 1e-9
            assert derived[name] == pytest.approx(after, abs=slack), event["explanation"]


def check_event(event, has_images=False):
    equations = check_working(event.get("explanation", ""))
    results = {equation.symbol: equation.result[0] for equation in equations}
    symbols = [equation.symbol for equation in equations]
    for equation in equations[symbols.index("Q + Ql") if "Q + Ql" in results else 0 :]:
        if equation.symbol in ("Q", "Q + Ql"):
            slack = 1e-8 * (results["K"] + results["K'"])
            assert equation.result[0] == pytest.approx(event["energy_lost"], rel=2e-5, abs=slack), event["explanation"]
    works = [equation.result[0] for equation in equations if equation.symbol == "W"]
    assert works == pytest.approx(works[:1] * len(works), rel=1e-4), event["explanation"]
    if "K" in results:
        assert results["K"] + results["K'"] > 0, event["explanation"]
    if event["kind"] == "impact" and "K" in results:
        assert "Q" in results or "W" in results
    if not has_images:
        check_motion(event, equations)
    check_time(event)
    check_conditions(event, equations)
    check_formulas(event.get("explanation", ""))
    assert unsourced(event.get("explanation", "")) == []
    return len(equations)


def check_time(event):
    """A derived time is that of the event, and a check of the distance gives the one at which they meet."""
    text = event.get("explanation", "")
    start = re.search(r"T (?:from|desde) t = (\S+) s", text)
    delay = re.search(r"^  T = .* = (\S+) s$", text, re.M)
    if start and delay:
        assert float(start[1]) + float(delay[1]) == pytest.approx(event["time"], rel=2e-5), text
    distance = re.search(r": D = .* = (\S+) m$", text, re.M)
    if distance:
        assert float(distance[1]) == pytest.approx(float(re.search(r"^  D = (\S+) m", text, re.M)[1]), rel=2e-5), text


def check_conditions(event, equations):
    """Impulses that are put back into their equations give the right sides, and those from a solver have a check."""
    text, targets = event.get("explanation", ""), {}
    for equation in equations:
        if re.fullmatch(r"b\d", equation.symbol):
            first = targets.setdefault(equation.symbol, equation.result)
            assert equation.result == pytest.approx(first, rel=2e-5, abs=1e-7), text
    if "as the solver found" in text and not re.search(r"and \d+ more", text):
        assert "To check them" in text


def check_starts(events):
    """A time is derived from where the last event left each body, if it is counted from that event."""
    for last, event in itertools.pairwise(events):
        text = event.get("explanation", "")
        start = re.search(r"T (?:from|desde) t = (\S+) s", text)
        if not start or start[1] != f"{last['time']:.6g}" or start[1] == f"{event['time']:.6g}":
            continue
        for name, *printed in re.findall(r"^  (.+): x = (.+) m; v = (.+?) m/s", text, re.M):
            for key, value in zip(("position", "velocity"), printed, strict=True):
                if name in last["after"] and key in last["after"][name]:
                    wanted = as_list(last["after"][name][key])
                    assert literal(value).parts == pytest.approx(wanted, rel=1e-5, abs=1e-4), text


def check_run(carom, scene, language, has_images=False):
    """Returns how many equations there were."""
    events = carom.json("run", scene, "--explain", "--language", language)["events"][:25]
    if not has_images:
        check_starts(events)
    return sum(check_event(event, has_images) for event in events)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_examples_add_up_alike_in_both_languages(carom, example):
    assert check_run(carom, example, "en") == check_run(carom, example, "es")


CASES = [(make, model, int(n)) for make, models in KINDS.items() for model, ns in models.items() for n in ns]


@pytest.mark.parametrize(("make", "model", "dimension"), CASES)
def test_random_scenes_add_up(carom, make, model, dimension):
    count = 0
    for seed, language in enumerate(["en", "es"]):
        scene = make(Random(f"{make.__name__} {dimension} {seed}"), dimension)
        path = carom.scene(json.dumps(scene | {"model": model, "dimension": dimension}))
        count += check_run(
            carom, path, language, has_images=make.__name__ in ("periodic", "periodic_blocks", "sheared")
        )
    assert count > 0


# ---- The check itself ----


def test_a_wrong_digit_in_any_result_is_caught(carom):
    caught = 0
    events = carom.json("run", "three-cushion", "--explain")["events"]
    for line in "".join(event["explanation"] for event in events[:8]).splitlines():
        result = re.fullmatch(r"(  [^;]* = [^;]*\d [-+x/·] [^;]* = \(?-?)([\d.]+)([^=]*)", line)
        if not result or float(result[2]) == 0:
            continue
        with pytest.raises(WrongWorking, match="it comes to"):
            check_working(f"{result[1]}{float(result[2]) * 1.0002:.6g}{result[3]}")
        caught += 1
    assert caught >= 15


def test_numbers_that_are_not_the_formulas_are_caught():
    """The arithmetic of both lines is right."""
    given = "  u = 3 m/s; m* = 2 kg; e = 0.5\n"
    assert check_formulas(given + "  J = (1 + e) m* u = (1 + 0.5) x 2 x 3 = 9 N s") == 1
    with pytest.raises(WrongWorking, match="its formula comes to"):
        check_formulas(given + "  J = (1 + e) m* u = (1 - 0.5) x 2 x 3 = 3 N s")
    assert unsourced(given + "  J = (1 + e) m* u = (1 + 0.5) x 7 x 3 = 31.5 N s")


@pytest.mark.parametrize(
    "line",
    [
        "  J = (1 + 0.8) x 0.66 x 3 = 3.6 N s",
        "  v' = 4 + -3.6 / 1 = 0.4 m/s",
        "  J = 2 * 3 = 6 N s",
        "  J = (2 x 3 = 6 N s",
        "  J = 2 x m = 6 N s",
        "  v = (1, 2) + 3 = (4, 5) m/s",
        "  J = 2 x 3 = six",
        "So the impulse is 2 x 3 = 7 N s.",
        "  A: m = 2 x 3 kg; v = 1 m/s",
        "  p = 0.1 + 0.2 - 0.3 = 5.55112e-17 kg m/s",
        "They touch, closing at -3.5 m/s.",
    ],
)
def test_what_is_wrong_or_cannot_be_parsed_fails(line):
    with pytest.raises(WrongWorking):
        check_working(line)


# ---- What a student is told ----


def working(carom, scene, event=0):
    return carom.json("run", carom.scene(scene), "--explain")["events"][event]["explanation"]


def test_a_fall_is_timed_by_its_quadratic(carom):
    text = carom.json("run", "bouncing-ball", "--explain")["events"][0]["explanation"]
    assert f"(sqrt(0^2 + 2 x 9.8 x 1) - 0) / 9.8 = {math.sqrt(2 / 9.8):.6g} s" in text


def test_an_oblique_hit_is_timed_by_its_quadratic(carom):
    """The centres are 1 apart when 3 - 2 t = 0.8."""
    text = working(
        carom, "bodies: [{position: [0, 0], velocity: [2, 0], radius: 0.5}, {position: [3, 0.6], radius: 0.5}]"
    )
    assert "(6 - sqrt((-6)^2 - 4 x 8.36)) / 4 = 1.1 s" in text


def results_of(text):
    return {equation.symbol: equation.result[0] for equation in check_working(text)}


FLOOR = "gravity: [0, -10]\nwalls: [{name: floor, point: [0, 0], normal: [0, 1]}]\n"
BALL = "{name: ball, radius: 0.5, position: [-2, 0], velocity: [3, 0]}"
DOOR = """
bodies:
  - {name: ball, position: [-1, -0.8], radius: 0.05, velocity: [4, 0], mass: 0.5, inertia: 0.01}
  - {name: door, position: [0, -0.5], size: [1, 0], angle: 90 deg, mass: 3}
links: [{kind: hinge, between: [door], at: [0, 0]}]
"""

# Each has the values that a textbook gives for symbols of its first event.
PROBLEMS = {
    "a symmetric double contact": (
        "bodies: [" + BALL + ", {radius: 0.5, position: [0, 0.5]}, {radius: 0.5, position: [0, -0.5]}]",
        {"J1": 6 * math.sqrt(3) / 5, "J2": 6 * math.sqrt(3) / 5},
    ),
    "a pendulum struck at 30 degrees": (
        "bodies: [" + BALL + ", {name: bob, radius: 0.5, position: [0, -0.5], mass: 2}]\n"
        "links: [{kind: rod, between: [bob], to: [0, 3]}]",
        {"J1": 3 * math.sqrt(3) / (1 + 0.75 / 2), "J2": 1.5 * math.sqrt(3) / (1 + 0.75 / 2)},
    ),
    "the same in space": (
        "bodies: [{radius: 0.5, position: [-2, 0, 0], velocity: [3, 0, 0]},"
        " {name: bob, radius: 0.5, position: [0, -0.5, 0], mass: 2}]\n"
        "links: [{kind: string, between: [bob], to: [0, 3, 0]}]",
        {"J1": 3 * math.sqrt(3) / (1 + 0.75 / 2), "J2": 1.5 * math.sqrt(3) / (1 + 0.75 / 2)},
    ),
    "three carts on two rods": (
        "bodies: [{position: 0, radius: 0.5, velocity: 2}, {name: A, position: 2, radius: 0.5},"
        " {name: B, position: 4, radius: 0.5}, {name: C, position: 6, radius: 0.5}]\n"
        "links: [{kind: rod, between: [A, B]}, {kind: rod, between: [B, C]}]",
        {"J1": 3, "J2": -2, "J3": -1},
    ),
    "a string over a pulley": (
        "bodies: [{name: A, position: [0, -1], radius: 0.1, velocity: [0, -2], mass: 3},"
        " {name: B, position: [1, -1], radius: 0.1}]\n"
        "links: [{kind: string, between: [A, B], over: [[0, 2], [1, 2]], length: 7.5}]",
        {"J1": 2 * 3 / 4},
    ),
    "a door": (DOOR, {"I + m |d|^2": 1, "J": 8 / (2 + 0.64)}),
    "clay on a door": (DOOR + "material: {sticky: true}", {"L": 1.6, "I": 1 + 0.01 + 0.5 * (0.8**2 + 0.05**2)}),
    "a weight that drops on a string": (
        "gravity: [0, -10]\nbodies: [{name: A, position: [0, -0.2], radius: 0.1}]\n"
        "links: [{kind: string, between: [A], to: [0, 0], length: 1}]",
        {"T": 0.4, "J": 4},
    ),
    "a box that lands flat": (FLOOR + "bodies: [{position: [0, 1.35], size: [1, 0.2]}]", {"T": 0.5, "J": 10}),
    "a disk that starts to roll": (
        FLOOR + "material: {friction: 0.2}\nbodies: [{position: [0, 0.1], radius: 0.1, velocity: [3, 0]}]",
        {"a": -2, "alpha": -40, "T": 0.5, "v'": 2, "w'": -20},
    ),
    "a block that slides into another": (
        FLOOR + "material: {friction: 0.2}\n"
        "bodies: [{position: [0, 0.1], size: [1, 0.2], velocity: [3, 0]}, {position: [2.25, 0.1], size: [1, 0.2]}]",
        {"T": 0.5, "J": 2},
    ),
}


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_textbook_problem_is_derived(carom, problem):
    scene, answers = PROBLEMS[problem]
    event = carom.json("run", carom.scene(f"until: 1\n{scene}"), "--explain")["events"][0]
    check_event(event)
    results = results_of(event["explanation"])
    assert {symbol: results.get(symbol) for symbol in answers} == pytest.approx(answers, rel=1e-5)
    assert not re.search("solver|numerically", event["explanation"])


def test_one_ball_between_cushion_and_cloth_gets_its_impulses(carom):
    texts = [event["explanation"] for event in carom.json("run", "three-cushion", "--explain")["events"]]
    assert any("J2 is the friction" in text for text in texts)
    assert not any("move as one" in text for text in texts)


def test_a_cradle_is_timed_by_the_ball_that_strikes(carom):
    text = carom.json("run", "cradle-on-strings", "--explain")["events"][1]["explanation"]
    assert "see that D and E both reach" in text
    assert "only one pair closes at a time" in text


@pytest.mark.parametrize("model", ["events", "rigid"])
def test_a_place_beyond_a_periodic_box_is_called_an_image(carom, model):
    scene = f"model: {model}\nuntil: 2\nbox: {{max: 10, boundary: periodic}}\n"
    text = working(carom, scene + "bodies: [{position: 1, radius: 0.5, velocity: -2}, {position: 7, radius: 0.5}]")
    assert text.count("its image across a periodic side") == 1
    assert results_of(text)["T"] == 1.5


CARTS = "{name: A, position: 0, radius: 0.5, velocity: 5}, {name: B, position: 2, radius: 0.5}"


def test_a_tie_is_called_one(carom):
    text = working(carom, f"bodies: [{CARTS}, {{name: C, position: 4, radius: 0.5, velocity: -5}}]")
    assert "It is a tie: 2 pairs touch at t = 0.2 s." in text
    assert "come first" not in text


def test_plastic_carts_in_order_show_the_chain_and_its_limit(carom):
    scene = "material: {restitution: 0}\nevents: {simultaneous: in_order}\n"
    text = working(carom, f"{scene}bodies: [{CARTS}, {{name: C, position: 3, radius: 0.5}}]")
    speeds = [equation.result[0] for equation in check_working(text) if equation.symbol == "v'"]
    assert speeds == pytest.approx([2.5, 1.25, 1.875, 1.5625, 1.71875, 1.640625, 5 / 3], rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_a_stepped_impact_loses_what_the_kinetic_energy_falls_by(carom, seed):
    """A block that rocks on one corner falls for part of a step before its other corner lands."""
    random = Random(seed)
    angle, width, height = random.uniform(0.1, 0.4), 1, 2
    block = {"name": "A", "size": [width, height], "mass": 1, "angle": angle}
    block["position"] = [0, (width * math.sin(angle) + height * math.cos(angle)) / 2]
    scene = {"model": "impulse", "until": 2, "gravity": [0, -9.81], "bodies": [block]}
    scene |= {"walls": [{"point": [0, 0], "normal": [0, 1]}], "material": {"restitution": 0.3, "friction": 0.9}}

    def energy(state):
        return (math.hypot(*state["velocity"]) ** 2 + (width**2 + height**2) / 12 * state["spin"] ** 2) / 2

    events = [event for event in carom.json("run", carom.scene(json.dumps(scene)))["events"] if event["energy_lost"]]
    assert events
    for event in events:
        fall = energy(event["before"]["A"]) - energy(event["after"]["A"])
        assert event["energy_lost"] == pytest.approx(fall, rel=1e-6, abs=1e-12)


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_weld_onto_welded_bodies_lists_them_all(carom, dimension):
    """Three balls of 1 kg. The first two go on at 3 m/s, and with the third at 2 m/s."""
    rest = [0] * (dimension - 1)
    bodies = [{"name": name, "position": [2 * k, *rest], "radius": 0.5, "mass": 1} for k, name in enumerate("ABC")]
    bodies[0]["velocity"] = [6, *rest]
    scene = {"model": "impulse", "until": 1, "material": {"sticky": True}, "bodies": bodies}
    results = results_of(working(carom, json.dumps(scene), 1))
    assert [results.get(symbol) for symbol in ("p", "p'", "K", "K'", "Q")] == pytest.approx([6, 6, 9, 6, 3])


@pytest.mark.parametrize("dimension", [2, 3])
def test_the_balances_of_a_stepped_chain_lack_nothing(carom, dimension):
    scene = chain(Random(4), dimension) | {"model": "impulse"}
    events = carom.json("run", carom.scene(json.dumps(scene)), "--explain")["events"]
    assert sum(check_event(event) for event in events) > 0
    assert not any("elsewhere" in event.get("explanation", "") for event in events)


@pytest.mark.parametrize("model", ["events", "rigid", "impulse"])
@pytest.mark.parametrize("name", ["100%s%n", "x = 2 + 2; (", "#@$"])
def test_a_name_changes_nothing_else_in_the_working(carom, model, name):
    scene = f"model: {model}\nuntil: 1\nbodies: [{CARTS}]"
    plain = working(carom, scene.replace("name: A", "name: Zed"))
    assert "Zed" in plain
    assert working(carom, scene.replace("name: A", f"name: '{name}'")) == plain.replace("Zed", name)


def test_no_name_in_a_report_can_command_a_terminal(carom):
    scene = {
        "walls": [{"name": "end\x1b[1m", "point": 3, "normal": -1}],
        "bodies": [{"name": "cart\x1b[1m", "position": 0, "radius": 1, "velocity": 4}],
        "stages": [{"name": "first\x1b[1m", "duration": 1}],
    }
    report = carom("run", carom.scene(json.dumps(scene)), "--explain").stdout
    assert "first [1m: from" in report
    assert "Mean force on end [1m" in report
    assert "\x1b" not in report


def test_numbers_that_cancel_get_more_digits(carom):
    bodies = "{position: 0, radius: 0.5, velocity: 1000.0004}, {position: 2, radius: 0.5, velocity: 1000.0001}"
    assert "1000.0004 - 1000.0001 = 0.0003 m/s" in working(carom, f"bodies: [{bodies}]")


@pytest.mark.parametrize("language", ["en", "es"])
def test_no_line_of_the_report_ends_inside_a_value(carom, language):
    for example in ("three-cushion", "toppling-rod"):
        report = carom("run", example, "--explain", "--language", language).stdout
        assert not re.search(r"=$|\(-?[\d.]+,$|^ *= [-\d.]+ \S+$| = [\d.]+\n *(s|m|m/s)\b(?! =)", report, re.M)
