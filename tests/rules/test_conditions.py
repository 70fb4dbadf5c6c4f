"""`stop.when` under every model, against closed forms."""

import math

import pytest

ALL = ["events", "rigid", "spring", "impulse"]
EXACT = ["events", "rigid"]
THROWN = "gravity: [0, -10]\nbodies: [{name: A, radius: 0.1, position: [0, 1], velocity: [1, 5], spin: 2}]\n"
PAIR = "bodies: [{radius: 0.5, position: [0], velocity: [1]}, {name: A, radius: 0.5, position: [3]}]\n"
RING = "box: {max: [4], boundary: periodic}\nbodies: [{name: A, radius: 0.5, position: [1], velocity: [2]}]\n"
FLOOR = "gravity: [0, -10]\nwalls: [{point: [0, 0], normal: [0, 1]}]\n"
SPINNING = FLOOR + "bodies: [{name: A, radius: 0.1, position: [0, 0.1], spin: 2}]\n"
SHAKEN = (
    "gravity: [-10]\nmaterial: {restitution: 0}\nwalls: [{point: [0], normal: [1], amplitude: 0.1, frequency: 0.5}]\n"
    "bodies: [{name: A, radius: 0.1, position: [0.1], velocity: [0.1*pi]}]\n"
)
SPACE = "bodies: [{name: A, radius: 0.1, position: [0, 0, 0], velocity: [0, 0, -3]}]\n"

ROOTS = [
    (ALL, THROWN, "position.y < 20 cm", (5 + math.sqrt(41)) / 10),
    (ALL, THROWN, "position.y > 2.2", 0.4),  # It holds only near the top of the flight.
    (ALL, THROWN, "velocity.y < -1", 0.6),
    (ALL, THROWN, "angle > 720 deg", 2 * math.pi),
    (ALL, THROWN, "spin > 1", 0),
    (ALL, "parameters: {far: 4}\n" + PAIR, "position > far + 1", 4),
    (ALL, RING, "position.x > 10", 4.5),
    (ALL, SPINNING, "angle > 20", 10),
    (EXACT, PAIR, "velocity.x > 0.5", 2),
    (EXACT, SHAKEN, "position.x < 0.05", 7 / 6),
    (EXACT, SHAKEN, "velocity.x < 0", 0.5),
    (["events", "spring", "impulse"], SPACE, "position.z < -1", 1 / 3),
]


def watching(carom, scene, condition):
    return carom.scene(scene + f'stop: {{when: "bodies.A.{condition}"}}\n')


@pytest.mark.parametrize(("model", "scene", "condition", "root"), [(m, *row[1:]) for row in ROOTS for m in row[0]])
def test_it_stops_at_the_root_or_the_step_after(carom, model, scene, condition, root):
    result = carom.json("run", watching(carom, scene, condition), "--model", model)
    assert result["stopped_by"] == "when"
    assert result["audit"]["passed"]
    if model in EXACT:
        assert result["time"] == pytest.approx(root, abs=1e-10)
    else:
        # A soft impact delays what follows it.
        delay = 0.02 if model == "spring" and PAIR in scene else 1e-9
        assert root - delay <= result["time"] <= root + result["settings"]["step"] + delay


@pytest.mark.parametrize("model", ALL)
def test_a_condition_that_never_comes_lets_the_run_finish(carom, model):
    result = carom.json("run", watching(carom, THROWN, "position.y > 2.3"), "--model", model)
    assert result["stopped_by"] == "finished"


@pytest.mark.parametrize("model", ["spring", "impulse"])
def test_a_removed_body_never_meets_it(carom, model):
    scene = PAIR + "until: 8\nsink: [{min: [4], max: [5]}]\n"
    assert carom.json("run", watching(carom, scene, "position > 6"), "--model", model)["stopped_by"] == "until"


@pytest.mark.parametrize("model", ALL)
def test_a_resumed_run_stops_at_the_same_bits(carom, model):
    scene = watching(carom, FLOOR + THROWN.split("\n", 1)[1] + "until: 5\n", "position.x > 2.5")
    whole = carom.json("run", scene, "--model", model)
    carom("run", scene, "--model", model, "--until", 2, "--save", "half.carom")
    resumed = carom.json("resume", "half.carom", "--until", 5)
    assert (resumed["stopped_by"], resumed["time"], resumed["bodies"]) == ("when", whole["time"], whole["bodies"])


def test_ranks_stop_together(carom, cluster):
    gas = "  - {fill: {lattice: square, count: 16, min: [0, 4], max: [20, 20]}, radius: 0.2}\n"
    ball = "  - {name: A, radius: 0.2, position: [1, 1], velocity: [8, 0]}\n"
    head = "model: spring\nspring: {stiffness: 1e4}\nuntil: 3\nbox: {max: [20, 20]}\nbodies:\n"
    scene = watching(carom, head + ball + gas, "position.x > 17")
    result = cluster.json(2, "run", scene)
    assert result["stopped_by"] == "when"
    assert result["time"] == pytest.approx(2, abs=1.001 * result["settings"]["step"])


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("position.y <= 1", "cannot read the condition"),
        ("mass > 1", "cannot read the condition"),
        ("position.y >", "cannot read the condition"),
        ("position > 1", "needs one component"),
        ("position.z > 1", "needs one component"),
        ("position.x > 1 kg", "does not fit"),
        ("position.x > far", "far"),
    ],
)
def test_a_bad_condition_is_refused(carom, condition, message):
    assert message in carom("run", watching(carom, THROWN, condition), status=2).stderr


@pytest.mark.parametrize("model", ALL)
def test_stages_watch_a_body_after_another_is_removed(carom, model):
    scene = THROWN.replace("bodies: [", "bodies: [{name: B, radius: 0.1, position: [-5, 0]}, ") + (
        'stages: [{stop: {when: "bodies.A.position.y > 2.2"}}, '
        '{remove: [B], stop: {when: "bodies.A.position.y < 2.2"}}]\n'
    )
    result = carom.json("run", carom.scene(scene), "--model", model)
    assert [stage["to"] for stage in result["stages"]] == pytest.approx(
        [0.4, 0.6], abs=1e-10 if model in EXACT else 0.01
    )
