"""LAMMPS, ASE and VTK read what Carom writes, and Carom reads what LAMMPS and ASE write."""

import csv
import gzip
import subprocess
from xml.etree import ElementTree

import ase
import ase.io
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

NAMES = ["=1+1", 'a <b> & "c", d', "Cañón"]

GAS = """
until: 2
box: {min: [-3, 0, 1], max: [5, 7, 7], boundary: [periodic, periodic, wall]}
material: {friction: 0.3}
bodies:
  - {name: '=1+1', position: [0, 1, 2], radius: 0.4, mass: 2.5, velocity: [-7, 1, 3], spin: [1, 2, 3]}
  - {name: 'a <b> & "c", d', position: [2, 1, 2], radius: 0.3, mass: 0.7, velocity: [0.1, 5, -1]}
  - {name: Cañón, position: [4, 1, 2], radius: 0, mass: 0.001, velocity: [1, 1, 1]}
  - {fill: {lattice: cubic, count: 8, min: [-2, 2, 2], max: [4, 6, 6]}, radius: 0.5, temperature: 2}
"""

FLAT = """
until: 3
bodies:
  - {position: [0, 0], radius: 0.5, mass: 3, velocity: [1, 0.1], spin: 2}
  - {position: [2, 0], radius: 0.25}
"""

LAMMPS_SETUP = """
units si
atom_style sphere
atom_modify map array
comm_modify vel yes
thermo_style custom step ke
thermo_modify norm no format float %.17g
"""


def field(result, name):
    return np.array([body[name] for body in result["bodies"]])


def kinetic(masses, velocities):
    return 0.5 * np.sum(masses * np.sum(velocities**2, axis=1))


def assert_same_state(result, masses, positions, velocities, tolerance=1e-14):
    dimension = len(result["bodies"][0]["position"])
    assert_allclose(masses, field(result, "mass"), rtol=tolerance)
    assert_allclose(positions[:, :dimension], field(result, "position"), rtol=tolerance, atol=tolerance)
    assert_allclose(velocities[:, :dimension], field(result, "velocity"), rtol=tolerance, atol=tolerance)
    assert kinetic(masses, velocities) == pytest.approx(result["energy"]["kinetic"], rel=10 * tolerance)


def lammps(carom, commands, setup=""):
    """Run the commands, and return LAMMPS's own columns: mass, position, velocity, radius and spin."""
    units, rest = LAMMPS_SETUP.split("thermo_style")
    script = f"""{units}{setup}
        {commands}
        thermo_style{rest}
        run 0
        write_dump all custom seen.txt mass x y z vx vy vz radius omegax omegay omegaz modify sort id format float %.17g
    """
    done = subprocess.run(
        ["lmp", "-log", "none"], input=script, cwd=carom.folder, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    seen = np.loadtxt(carom.folder / "seen.txt", skiprows=9)
    return seen[:, 0], seen[:, 1:4], seen[:, 4:7], seen[:, 7], seen[:, 8:]


def write(carom, scene, name):
    return carom.json("run", carom.scene(scene), "--trajectory", name, "--every", 0.5)


def read(carom, entry):
    return carom.json("check", carom.scene(f"until: 1\nbox: {{boundary: open}}\nbodies: [{entry}]", "read.yaml"))


def test_lammps_reads_data_and_dump(carom):
    result = write(carom, GAS, "end.data")
    *state, radii, spins = lammps(carom, "read_data end.data", "boundary p p f")
    assert_same_state(result, *state)
    assert_array_equal(radii, field(result, "radius"))
    assert_array_equal(spins, field(result, "spin"))

    write(carom, GAS, "run.dump")
    scramble = "read_data end.data\nvelocity all set 0 0 0\ndisplace_atoms all move 1 1 0\n"
    assert_same_state(result, *lammps(carom, scramble + "read_dump run.dump 4 x y z vx vy vz", "boundary p p f")[:3])


@pytest.mark.parametrize("name", ["run.dump", "run.lammpsdump"])
def test_lammps_and_ase_pass_over_the_note(carom, name):
    write(carom, FLAT, "end.data")
    result = write(carom, FLAT, name)
    commands = f"read_data end.data\nvelocity all set 0 0 0\nread_dump {name} 6 x y vx vy"
    assert_same_state(result, *lammps(carom, commands, "dimension 2\nboundary m m p")[:3])
    last = ase.io.read(carom.folder / name, format="lammps-dump-text")
    assert_array_equal(last.positions[:, :2], field(result, "position"))


def test_lammps_keeps_every_body_of_a_flat_scene_without_a_box(carom):
    result = write(carom, FLAT, "end.data")
    assert_same_state(result, *lammps(carom, "read_data end.data", "dimension 2\nboundary f f p")[:3])


def test_reads_what_lammps_writes(carom):
    state = lammps(
        carom,
        """lattice sc 1.3
        region box block -1 2 0 3 0 2
        create_box 2 box
        create_atoms 1 box
        variable size atom 0.5+id/50
        set group all diameter v_size density 2.7
        velocity all create 1e23 7
        write_data out.data
        write_dump all custom out.dump vz mass xs ys zs id diameter vx vy modify sort -1 format float %.17g""",
    )
    for name in ["out.data", "out.dump"]:
        result = read(carom, f"{{file: {name}}}")
        assert_same_state(result, *state[:3])
        assert_array_equal(field(result, "radius"), state[3])


@pytest.mark.parametrize(("scene", "name"), [(GAS, "run.xyz"), (GAS, "run.extxyz.gz"), (FLAT, "run.xyz")])
def test_ase_reads_xyz(carom, scene, name):
    result = write(carom, scene, name)
    frames = ase.io.read(carom.folder / name, ":", format="extxyz")
    last = frames[-1]
    assert [frame.info["Time"] for frame in frames] == list(np.arange(0, result["time"] + 0.1, 0.5))
    assert_same_state(result, last.get_masses(), last.positions, last.get_velocities())
    assert_array_equal(last.arrays["radius"], field(result, "radius"))
    if scene == GAS:
        assert_array_equal(last.cell, np.diag([8, 7, 6]))
        assert list(last.pbc) == [True, True, False]


def test_ase_reads_dump(carom):
    result = write(carom, GAS, "run.lammpstrj")
    last = ase.io.read(carom.folder / "run.lammpstrj", format="lammps-dump-text")
    assert_array_equal(last.positions, field(result, "position"))


def test_reads_what_ase_writes(carom):
    random = np.random.default_rng(1)
    atoms = ase.Atoms("Ar4", np.arange(12).reshape(4, 3) / 1.7, masses=[1, 2, 3.5, 40], cell=[7, 8, 9], pbc=True)
    atoms.set_momenta(random.normal(size=(4, 3)))
    atoms.info["note"] = 'a "quoted" remark'
    ase.io.write(carom.folder / "out.xyz", [atoms[:2], atoms])
    result = read(carom, "{file: out.xyz, radius: 0.1}")
    assert_same_state(result, atoms.get_masses(), atoms.positions, atoms.get_velocities(), tolerance=1e-7)

    ase.io.write(carom.folder / "out.data", atoms, format="lammps-data")
    assert_allclose(field(read(carom, "{file: out.data, radius: 0.1}"), "position"), atoms.positions, atol=1e-14)


def test_vtk_reads_the_series(carom):
    (carom.folder / "out").mkdir()
    result = write(carom, GAS, "out/a&b.pvd")
    listed = ElementTree.parse(carom.folder / "out/a&b.pvd").findall("Collection/DataSet")
    assert [float(entry.get("timestep")) for entry in listed] == [0, 0.5, 1, 1.5, 2]
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(carom.folder / "out" / listed[-1].get("file")))
    reader.Update()
    frame = reader.GetOutput()
    arrays = frame.GetPointData()
    masses, velocities = (vtk_to_numpy(arrays.GetArray(name)) for name in ["mass", "velocity"])
    assert_same_state(result, masses, vtk_to_numpy(frame.GetPoints().GetData()), velocities)
    assert frame.GetNumberOfVerts() == len(masses)
    assert [arrays.GetAbstractArray("name").GetValue(row) for row in range(3)] == NAMES


@pytest.mark.parametrize(("name", "delimiter"), [("run.csv", ","), ("run.tsv", "\t")])
def test_tables_keep_names_as_text(carom, name, delimiter):
    write(carom, GAS, name)
    with (carom.folder / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=delimiter))
    assert [row["name"] for row in rows[:3]] == ["'=1+1", *NAMES[1:]]
    assert list(field(read(carom, f"{{file: {name}}}"), "name")[:3]) == NAMES


@pytest.mark.parametrize("name", ["a.csv", "a.tsv.gz", "a.xyz", "a.dump.gz", "a.data"])
@pytest.mark.parametrize("scene", [GAS, FLAT], ids=["gas", "flat"])
def test_carom_reads_its_own_files_back(carom, scene, name):
    written = write(carom, scene, name)
    result = read(carom, f"{{file: {name}}}")
    assert_same_state(written, *(field(result, key) for key in ["mass", "position", "velocity"]), tolerance=1e-15)
    assert result["energy"]["rotational"] > 0


@pytest.mark.parametrize("name", ["a.csv.gz", "a.xyz", "a.dump", "a.data", "a.pvd"])
def test_files_carry_on_after_a_resume(carom, name):
    def contents(folder):
        files = {path.name: path.read_bytes() for path in (carom.folder / folder).iterdir()}
        return {name: gzip.decompress(data) if name.endswith(".gz") else data for name, data in files.items()}

    for folder in ["whole", "broken"]:
        (carom.folder / folder).mkdir()
    write(carom, GAS, f"whole/{name}")
    carom("run", "scene.yaml", "--trajectory", f"broken/{name}", "--every", 0.5, "--until", 0.8, "--save", "half")
    carom("resume", "half", "--until", 2)
    assert contents("broken") == contents("whole")
