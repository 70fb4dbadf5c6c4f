import itertools
import re
from xml.etree import ElementTree

import pytest

SVG = "{http://www.w3.org/2000/svg}"


def drawn(carom, *arguments):
    carom(*arguments, "--plot", "plot.svg")
    return ElementTree.parse(carom.folder / "plot.svg").getroot()


def words(root):
    return [text.text for text in root.iter(f"{SVG}text")]


def test_a_world_line_bends_at_the_time_of_the_impact(carom):
    root = drawn(carom, "run", "three-carts", "--until", 3)
    diagram = root.find(f"{SVG}svg")
    points = [tuple(map(float, pair)) for pair in re.findall(r"([\d.]+),([\d.]+)", diagram[0].get("d"))]
    impact = float(diagram.get("width")) * (5 / 3) / 3
    corner = min(points, key=lambda point: abs(point[0] - impact))
    before = (corner[1] - points[0][1]) / (corner[0] - points[0][0])
    after = (points[-1][1] - corner[1]) / (points[-1][0] - corner[0])
    assert corner[0] == pytest.approx(impact, abs=0.06)
    assert after / before == pytest.approx(0.4 / 4, rel=0.02)
    assert {"time (s)", "position (m)", "velocity (m/s)", "energy (J)"} <= set(words(root))


@pytest.mark.parametrize(("gravity", "labels"), [("[0, -1]", {"x (m)", "y (m)"}), ("[0, 0, -1]", {"x (m)", "z (m)"})])
def test_pictures_have_gravity_down_and_keep_names_as_text(carom, gravity, labels):
    hostile = "<b>&'</svg>"
    scene = carom.scene(
        f'title: "{hostile}"\nuntil: 1\ngravity: {gravity}\n'
        f'bodies: [{{name: "{hostile}", position: {gravity}, radius: 0.1}}]'
    )
    shown = words(drawn(carom, "run", scene))
    assert shown.count(hostile) == 2
    assert labels <= set(shown)


@pytest.mark.parametrize(
    "stages",
    [
        "[{duration: 4}, {duration: 1, set: {bodies.A.growth: 0.5}}]",
        "[{duration: 1, set: {bodies.A.growth: 0.5}}, {duration: 4, set: {bodies.A.growth: 0}}]",
    ],
)
def test_a_body_that_grows_in_one_stage_is_drawn_at_its_size(carom, stages):
    scene = carom.scene(f"box: {{max: [10, 10]}}\nbodies: [{{name: A, position: [5, 5], radius: 1}}]\nstages: {stages}")
    radii = [float(circle.get("r")) for circle in drawn(carom, "run", scene).iter(f"{SVG}circle")]
    assert radii == sorted(radii)
    assert radii[-1] / radii[0] == pytest.approx(1.5, abs=0.01)


def test_the_ends_of_a_growing_body_part_in_a_world_line(carom):
    """The radius goes from 1 to 3, through a bounce off the box."""
    scene = carom.scene("until: 4\nbox: {max: 20}\nbodies: [{position: 10, velocity: 4, radius: 1, growth: 0.5}]")
    paths = drawn(carom, "run", scene).find(f"{SVG}svg").findall(f"{SVG}path")
    ends = [path.get("d") for path in paths if path.get("stroke-width") == "0.5"]
    low, high = ([tuple(map(float, pair)) for pair in re.findall(r"([\d.]+),([\d.]+)", end)] for end in ends)
    widths = {x: y - dict(high)[x] for x, y in low if x in dict(high)}
    first, last = min(widths), max(widths)
    assert len(widths) > 2
    for x, width in widths.items():
        assert width / widths[first] == pytest.approx(1 + 2 * (x - first) / (last - first), abs=0.02)


def energy_curves(root, until, first, last):
    """The last chart's curves as (time, energy). The first goes from `first` to `last`, which sets the scale."""
    chart = root.findall(f"{SVG}svg")[-1]
    lines = [re.findall(r"([\d.]+),([\d.]+)", path.get("d")) for path in chart.findall(f"{SVG}path")]
    start, end = float(lines[0][0][1]), float(lines[0][-1][1])
    per_x, per_y = until / float(chart.get("width")), (last - first) / (end - start)
    return [[(float(x) * per_x, first + (float(y) - start) * per_y) for x, y in line] for line in lines]


def assert_steps(curve, times, levels, lag=0.002):
    """The curve is level but for a step at each of the times."""
    steps = [(*a, *b) for a, b in itertools.pairwise(curve) if abs(b[1] - a[1]) > 0.03]
    assert len(steps) == len(times)
    for (start, before, end, after), time, level in zip(steps, times, itertools.pairwise(levels), strict=True):
        assert (start, end) == pytest.approx((time, time), abs=lag)
        assert (before, after) == pytest.approx(level, abs=0.06)


# Each impact loses (1 - e^2) / 2 times the reduced mass times the closing speed squared.
CART_TIMES, CART_ENERGIES = [5 / 3, 15 / 7], [9, 9 - 0.18 * 2 / 3 * 3**2, 7.92 - 0.18 * 2 / 3 * 2.8**2]


@pytest.mark.parametrize(("model", "lag"), [("events", 0.002), ("rigid", 0.002), ("spring", 0.01), ("impulse", 0.02)])
def test_energy_drops_at_the_instant_of_an_impact(carom, model, lag):
    root = drawn(carom, "run", "three-carts", "--model", model, "--until", 3, "--every", 1)
    kinetic, dissipated, _ = energy_curves(root, 3, CART_ENERGIES[0], CART_ENERGIES[-1])
    assert_steps(kinetic, CART_TIMES, CART_ENERGIES, lag)
    assert_steps(dissipated, CART_TIMES, [9 - energy for energy in CART_ENERGIES], lag)


def test_so_it_does_in_a_comparison(carom):
    curves = energy_curves(drawn(carom, "compare", "three-carts", "--until", 3), 3, 9, CART_ENERGIES[-1])
    assert_steps(curves[0], CART_TIMES, CART_ENERGIES)
    assert_steps(curves[1], CART_TIMES, CART_ENERGIES)


def test_a_bounce_between_two_samples_has_its_whole_energy(carom):
    """The ball falls 1 m by t = 1, leaves at 1 m/s, and has half that speed at the end."""
    scene = carom.scene(
        "{gravity: -2, until: 1.25, material: {restitution: 0.5}, walls: [{point: -0.5, normal: 1}],"
        " bodies: [{position: 1, radius: 0.5, mass: 1}]}"
    )
    root = drawn(carom, "run", scene, "--every", 1.25)
    kinetic, potential, *_ = energy_curves(root, 1.25, 0, 0.125)
    assert [energy for _, energy in kinetic] == pytest.approx([0, 2, 0.5, 0.125], rel=0.02)
    assert potential[1] == pytest.approx((1, 0), abs=0.01)


@pytest.mark.parametrize(
    ("keys", "steps"),
    [
        # It leaves the wall at 4 m/s, and all of the gain is work.
        ("walls: [{point: [4, 0], normal: [-1, 0], velocity: [-1, 0]}]", [(2, 8), (0, 6)]),
        # An equal mass takes all its speed, and a piston's energy counts as work.
        ("walls: [{point: [3, 0], normal: [-1, 0], mass: 1}]", [(2, 0), (0, -2)]),
        # A disk that sticks to a slanted wall keeps 2/3 of the energy along it: two parts in motion, one in spin.
        (
            "walls: [{point: [2 + sqrt(2), 0], normal: [-1, 1]}]\nmaterial: {restitution: 1, friction: 10}",
            [(2, 1 + 4 / 9), (0, 2 / 9), (0, 1 / 3)],
        ),
    ],
)
def test_work_and_spin_jump_with_the_impact(carom, keys, steps):
    scene = carom.scene(f"until: 1.5\nbodies: [{{position: [0, 0], velocity: [2, 0], radius: 1, mass: 1}}]\n{keys}")
    *curves, _ = energy_curves(drawn(carom, "run", scene, "--every", 0.75), 1.5, *steps[0])
    for curve, levels in zip(curves, steps, strict=True):
        assert_steps(curve, [1], levels)


def test_the_edge_of_a_well_is_a_step_in_the_potential(carom):
    """They enter the well when 2 m apart."""
    scene = carom.scene(
        "{until: 1.2, material: {well: {range: 2, depth: 1}},"
        " bodies: [{position: [0, 0], velocity: [2, 0], radius: 0.5}, {position: [4, 0], radius: 0.5}]}"
    )
    kinetic, potential, _ = energy_curves(drawn(carom, "run", scene, "--every", 0.6), 1.2, 2, 3)
    assert_steps(kinetic, [1], [2, 3])
    assert_steps(potential, [1], [0, -1])


@pytest.mark.parametrize("model", ["events", "rigid", "spring", "impulse"])
def test_the_pauses_of_a_plot_change_nothing_else(carom, model):
    found = []
    for flags in [], ["--plot", "plot.svg"]:
        outputs = ["--every", 0.1, "--series", "series.csv", "--events", "events.csv"]
        result = carom.json("run", "bouncing-ball", "--model", model, "--until", 2, *outputs, *flags)
        del result["timing"]
        found.append([result, *((carom.folder / name).read_text() for name in ["series.csv", "events.csv"])])
    assert found[0] == found[1]


def test_a_comparison_has_a_panel_for_each_model(carom):
    assert {"events", "spring", "impulse", "Kinetic energy"} <= set(words(drawn(carom, "compare", "three-carts")))


def test_a_sweep_has_curves_and_words(carom):
    root = drawn(
        carom,
        "sweep",
        "three-carts",
        "--vary",
        "bodies.A.mass=1:2:3",
        "--vary",
        "model=events,impulse",
        "--report",
        "bodies.C.velocity",
        "--report",
        "audit.passed",
    )
    assert {"bodies.A.mass (kg)", "bodies.C.velocity (m/s)", "model impulse", "true"} <= set(words(root))
    assert len(root.find(f"{SVG}svg").findall(f"{SVG}circle")) == 6


def test_a_resumed_run_draws_the_same_plot(carom):
    carom("run", "three-carts", "--until", 3, "--every", 0.1, "--plot", "whole.svg")
    carom("run", "three-carts", "--until", 2, "--every", 0.1, "--plot", "parts.svg", "--save", "run.carom")
    carom("resume", "run.carom", "--until", 3)
    assert (carom.folder / "parts.svg").read_text() == (carom.folder / "whole.svg").read_text()


def test_a_long_run_makes_a_small_plot(carom):
    scene = carom.scene("until: 1e5\nbox: {min: 0, max: 3}\nbodies: [{position: 1, velocity: 1, radius: 0.5}]")
    drawn(carom, "run", scene, "--every", 3.3)
    assert (carom.folder / "plot.svg").stat().st_size < 200_000


def test_the_last_impact_of_a_finished_run_is_seen_with_what_came_of_it(carom):
    diagram = drawn(carom, "run", "three-carts").find(f"{SVG}svg")
    lines = [re.findall(r"([\d.]+),([\d.]+)", path.get("d")) for path in diagram.iter(f"{SVG}path")]
    level = [line for line in lines if line[0][1] == line[1][1]]
    assert level, "cart C stands still at first"
    for line in level:
        struck = max(float(x) for x, y in line if y == line[0][1])
        assert struck / float(diagram.get("width")) == pytest.approx(0.8, abs=0.01)
    assert carom.json("run", "three-carts", "--plot", "plot.svg")["time"] == pytest.approx(15 / 7)
