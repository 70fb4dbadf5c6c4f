"""Real LAMMPS runs pass when they are sound, and fail when their step is too large."""

import json
import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(shutil.which("lmp") is None, reason="needs LAMMPS")

EVERYTHING = "id type x y z vx vy vz omegax omegay omegaz radius mass"
COLUMNS = {
    "full": EVERYTHING,
    "scaled": "id xs ys zs vx vy vz diameter mass",
    "unwrapped": "id xu yu zu vx vy vz omegax omegay omegaz radius mass",
    "coarse": EVERYTHING,
    "decimals": EVERYTHING,
    "places": "id x y z radius",
    "nameless": "x y z vx vy vz radius mass",
}
FORMATS = {"coarse": "%.3g", "decimals": "%.2f"}

# Spheres of diameter 1 and density 1 with this stiffness are in contact for 0.0051 s.
GAS = """
    boundary {boundary}
    lattice {lattice} 0.25
    region all block 0 5 0 5 {thickness}
    create_box 1 all
    region inner block 0.1 4.9 0.1 4.9 {inside}
    create_atoms 1 region inner
    velocity all create 0.5 1 mom yes
    pair_style gran/hooke/history 1e5 NULL {damping} NULL {friction} 1
"""
BED = """
    boundary p p f
    region all block 0 5 0 5 0 12
    create_box 1 all
    pair_style gran/hertz/history 2e5 NULL 200 NULL 0.5 1
    fix pull all gravity 10 vector 0 0 -1
    fix floor all wall/gran hertz/history 2e5 NULL 200 NULL 0.5 1 zplane 0 NULL
    region spout block 0.6 4.4 0.6 4.4 7 9
"""
POUR = "fix pour all pour 50 1 7 region spout diam range 0.8 1.1 vol 0.3 50 vel 0 0 0 0 -1"
FLOOR = "gravity: [0, 0, -10]\nwalls: [{point: [0, 0, 0], normal: [0, 0, 1], name: floor}]\nmaterial: {friction: 0.5}"


def gas(boundary="p p p", damping=0, friction=0, flat=False):
    sizes = ("sq", "-0.5 0.5", "-0.5 0.5") if flat else ("sc", "0 5", "0.1 4.9")
    keys = dict(zip(["lattice", "thickness", "inside"], sizes, strict=True))
    return GAS.format(boundary=boundary, damping=damping, friction=friction, **keys)


def simulate(folder, system, step, duration, interval, extra="", dimension=3):
    every = max(round(interval / step), 1)
    dumps = [f"dump {name} all custom {every} {name}.dump {columns}" for name, columns in COLUMNS.items()]
    dumps += [f"dump_modify {name} format float {form}" for name, form in FORMATS.items()]
    dumps += [f"dump plain all xyz {every} plain.xyz", f"dump atoms all atom {every} atoms.dump"]
    script = [f"dimension {dimension}", "atom_style sphere", "newton off", "comm_modify vel yes"]
    script += ["atom_modify sort 50 1", system, "pair_coeff * *", "neigh_modify delay 0", f"timestep {step}"]
    script += ["fix move all nve/sphere", extra, "thermo_modify lost ignore", *dumps, f"run {round(duration / step)}"]
    (folder / "in.lmp").write_text("\n".join(script))
    subprocess.run(["lmp", "-in", "in.lmp", "-log", "none", "-screen", "none"], cwd=folder, check=True, timeout=600)
    return [f"{name}.dump" for name in [*COLUMNS, "atoms"]] + ["plain.xyz"]


def kinds(verdict, part="failures"):
    return {each["kind"] for each in verdict[part]}


WALLS = "\n".join(f"fix w{a} all wall/gran hooke/history 1e5 NULL 0 NULL 0 1 {a}plane 0 7.937" for a in "xyz")
BOX = "box: {max: [7.937, 7.937, 7.937]}"
SOUND = {
    "elastic": (gas(), "", 3, "dimension: 3"),
    "rough": (gas(damping=50, friction=0.5), "", 3, "{dimension: 3, material: {friction: 0.5}}"),
    "walled": (gas("f f f"), WALLS, 3, BOX),
    "falling": (gas("f f f"), WALLS + "\nfix pull all gravity 2 vector 0 0 -1", 3, BOX + "\ngravity: [0, 0, -2]"),
    "flat": (gas(friction=0.3, flat=True), "fix flat all enforce2d", 2, "{dimension: 2, material: {friction: 0.3}}"),
    "poured": (BED, POUR, 3, FLOOR),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_run_passes_however_it_was_written(carom, name):
    system, extra, dimension, scene = SOUND[name]
    carom.scene(scene)
    for file in simulate(carom.folder, system, 2.5e-4, 2.5, 0.05, extra, dimension):
        carom("audit", file)
        carom("audit", file, "--scene", "scene.yaml")
    verdict = carom.json("audit", "full.dump", "--scene", "scene.yaml")
    assert verdict["frames"] == 51 and verdict["coverage"]["paths"] > 0.3
    assert verdict["coverage"]["energy"] > (0.5 if name == "poured" else 0.99)


def test_a_step_near_the_contact_time_heats_a_gas(carom):
    simulate(carom.folder, gas(), 4e-3, 3, 0.05)
    assert "energy" in kinds(carom.json("audit", "full.dump", status=3))
    assert "energy" in kinds(carom.json("audit", "scaled.dump", status=3))


def test_between_unknown_walls_single_impacts_show_the_gain(carom):
    simulate(carom.folder, gas("f f f"), 3e-3, 2, 0.05, WALLS)
    assert "impact_energy" in kinds(carom.json("audit", "full.dump", status=3))
    assert "energy" in kinds(carom.json("audit", "full.dump", "--scene", carom.scene(BOX), status=3))


def test_a_large_step_blows_up_a_bed(carom):
    simulate(carom.folder, BED, 2e-2, 4, 0.06, POUR)
    carom("audit", "full.dump", status=3)
    carom("audit", "full.dump", "--scene", carom.scene(FLOOR), status=3)


def test_a_fast_sphere_steps_over_another(carom):
    """They close at 50 from a distance of 7.5, so at steps of 0.1 they are never nearer than 2.5."""
    system = """
        boundary f f f
        region all block -50 50 -5 5 -5 5
        create_box 1 all
        create_atoms 1 single 0 0 0
        create_atoms 1 single 7.5 0.1 0
        set atom 1 vx 50
        pair_style gran/hooke 1e5 NULL 0 NULL 0 1
    """
    simulate(carom.folder, system, 0.1, 0.5, 0.1)
    for file in ["full.dump", "places.dump"]:
        failure = json.loads(carom("audit", file, "--json", status=3).stdout)["failures"][0]
        assert [failure[key] for key in ("kind", "frame", "step", "names")] == ["pass_through", 2, 2, ["1", "2"]]
