"""Torques, and forces that change with time, against closed forms."""

import math

import pytest

FORCED = ["rigid", "spring", "impulse"]
STEPPED = ["spring", "impulse"]
FLOOR = "gravity: [0, -10]\nwalls: [{point: [0, 0], normal: [0, 1]}]\nmaterial: {restitution: 0.2, friction: 0.5}\n"
DISK = 'position: [0, 0], force: ["6*time", "4*exp(-time)"], torque: "max(0,1 - time)"'
SETTINGS = "spring: {step: 1e-4, stiffness: 1e5}\nimpulse: {step: 1e-3}\n"


def body(keys):
    return f"bodies: [{{name: A, radius: 0.5, mass: 2, {keys}}}]\n"


def run(carom, model, scene):
    result = carom.json("run", carom.scene(scene), "--model", model)
    assert result["audit"]["passed"]
    return result


def near(model, value, stepped=1e-4):
    return pytest.approx(value, abs=1e-9 if model == "rigid" else stepped)


@pytest.mark.parametrize("model", FORCED)
def test_a_free_disk(carom, model):
    result = run(carom, model, "until: 2\n" + body(DISK))
    disk, rise = result["bodies"][0], 2 - 2 * math.exp(-2)
    assert disk["position"] == near(model, [4, 4 - rise])
    assert disk["velocity"] == near(model, [6, rise])
    assert [disk["spin"], disk["angle"]] == near(model, [2, 10 / 3])
    assert result["energy"]["work"] == near(model, 36 + rise**2 + 0.5, 1e-3)


@pytest.mark.parametrize("model", FORCED)
@pytest.mark.parametrize(
    ("force", "impulse"),
    [
        ("abs(sin(pi*time))", 6 / math.pi),
        ("min(time, 1)^5", 2 + 1 / 6),
        ("50*exp(-((time - 2)/0.02)^2)", math.sqrt(math.pi)),
        ("100*max(0, 0.05 - abs(time - 2.5))", 0.25),
        ("cos(40*time)", math.sin(120) / 40),
    ],
)
def test_no_kink_or_pulse_is_missed(carom, model, force, impulse):
    result = run(carom, model, "until: 3\n" + body(f'position: [0], force: ["{force}"]'))
    assert result["bodies"][0]["velocity"] == near(model, [impulse / 2])


@pytest.mark.parametrize("model", STEPPED)
def test_a_sphere(carom, model):
    scene = "until: 1\n" + body('position: [1, 0, 0], force: [0, 2, "4*time"], torque: [0.2 N m, "0.8*time", 0]')
    sphere = run(carom, model, scene)["bodies"][0]
    assert sphere["velocity"] + sphere["spin"] == near(model, [0, 1, 1, 1, 2, 0])


@pytest.mark.parametrize("model", FORCED)
def test_a_torque_rolls_a_wheel(carom, model):
    wheel = run(carom, model, FLOOR + "until: 1\n" + body('position: [0, 0.5], torque: "-3*time"'))["bodies"][0]
    assert [wheel["velocity"][0], wheel["spin"], wheel["position"][0]] == near(model, [1, -2, 1 / 3], 5e-3)


@pytest.mark.parametrize("model", FORCED)
def test_a_growing_force_lifts_a_body_that_was_at_rest(carom, model):
    scene = FLOOR + "until: 2\nstop: {rest: true}\n" + body('position: [0, 0.5], force: [0, "20*time"]')
    result = run(carom, model, scene)
    assert result["stopped_by"] == "until"
    assert result["bodies"][0]["velocity"] == near(model, [0, 5], 5e-3)


@pytest.mark.parametrize("model", FORCED)
def test_a_force_presses_a_body_on_a_wall_and_pulls_it_off(carom, model):
    wall = "until: 2\nwalls: [{point: [0], normal: [1]}]\nmaterial: {restitution: 0.2}\n"
    result = run(carom, model, wall + body('position: [0.5], force: ["-pi*sin(pi*time)"]'))
    assert result["bodies"][0]["velocity"] == near(model, [1], 5e-3)


def test_a_block_breaks_loose_when_the_force_passes_its_friction(carom):
    block = 'bodies: [{size: [1, 0.1], position: [0, 0.05], force: ["time", 0]}]\n'
    assert run(carom, "rigid", FLOOR + "until: 7\n" + block)["bodies"][0]["velocity"] == near("rigid", [2, 0])


@pytest.mark.parametrize("model", FORCED)
def test_a_run_finishes_only_after_a_force_that_is_yet_to_come(carom, model):
    result = run(carom, model, body('position: [0], force: ["max(0, 1 - abs(time - 3))"]'))
    assert result["stopped_by"] == "finished"
    assert result["bodies"][0]["velocity"] == near(model, [0.5])


@pytest.mark.parametrize("model", FORCED)
@pytest.mark.parametrize("force", ["1/(1.1 - time)", "sqrt(1.1 - time)"])
def test_a_value_that_is_not_finite_ends_the_run(carom, model, force):
    scene = carom.scene("until: 2\n" + body(f'position: [0], force: ["{force}"]'))
    assert "at t = 1.1 the force or torque" in carom("run", scene, "--model", model, status=1).stderr


@pytest.mark.parametrize("model", FORCED)
def test_a_resumed_run_has_the_same_bits(carom, model):
    scene = carom.scene(FLOOR + "until: 2\n" + SETTINGS + body(DISK.replace("0]", "1]")))
    whole = carom.json("run", scene, "--model", model)
    carom("run", scene, "--model", model, "--until", 0.75, "--save", "part.carom")
    assert carom.json("resume", "part.carom", "--until", 2)["bodies"] == whole["bodies"]


def test_parameters_keep_their_names(carom):
    scene = "parameters: {time: 4, max: 2}\nuntil: 1\n" + body('position: [0], force: ["max(time, max)"]')
    assert run(carom, "rigid", scene)["bodies"][0]["velocity"] == [2]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("position: [0], torque: time", "'torque'"),
        ("position: [0], velocity: [time]", "time"),
        ('position: [0], force: ["max(time)"]', "takes two numbers"),
        ('position: [0], force: ["max(0,5, time)"]', "takes two numbers"),
        ("position: [0, 0], torque: 2 N", "does not fit"),
    ],
)
def test_bad_input_is_refused(carom, keys, message):
    assert message in carom("run", carom.scene(body(keys)), status=2).stderr


def test_a_stride_from_rest_is_not_taken_for_a_blow_up(carom):
    scene = "until: 1\nbox: {max: [3]}\n" + body('position: [1], force: ["6*time"]')
    assert run(carom, "spring", scene)["bodies"][0]["velocity"] == near("spring", [1.5])


def test_ranks_give_the_same_motion(carom, cluster):
    gas = '{fill: {lattice: square, count: 16}, radius: 0.2, force: ["2*time", 0], torque: "0.04*time"}'
    scene = carom.scene(
        f"model: spring\nuntil: 1\nspring: {{stiffness: 1e4}}\nbox: {{max: [20, 20]}}\nbodies: [{gas}]\n"
    )
    result = cluster.json(2, "run", scene)
    assert result["audit"]["passed"]
    assert result["energy"]["work"] == pytest.approx(16 * (0.5 + 0.01), rel=1e-4)


@pytest.mark.parametrize("model", FORCED)
def test_the_audit_of_a_trajectory_allows_for_it(carom, model):
    scene = carom.scene("until: 2\n" + body(DISK))
    carom("run", scene, "--model", model, "--trajectory", "flight.xyz")
    carom("audit", "flight.xyz", "--scene", scene)


@pytest.mark.parametrize("model", FORCED)
def test_a_stage_sets_a_force_on_the_clock_of_the_run(carom, model):
    stages = 'stages: [{duration: 1}, {set: {bodies.A.force: ["4*time"]}, duration: 1}]\n'
    assert run(carom, model, stages + body("position: [0]"))["bodies"][0]["velocity"] == near(model, [3], 1e-3)


@pytest.mark.parametrize("model", FORCED)
def test_a_late_force_is_met_in_a_run_with_no_end(carom, model):
    pushed = '{radius: 0.5, position: [0], force: ["max(0, 1 - abs(time - 30))"]}'
    result = run(carom, model, f"bodies: [{pushed}, {{radius: 0.5, position: [-5]}}]\n")
    assert result["bodies"][0]["velocity"] == near(model, [1])
