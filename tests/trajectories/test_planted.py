"""Faults of each kind, planted in exact trajectories, are named with their frame and bodies in every format."""

import gzip
import itertools

import numpy as np
import pytest

SIDE, INTERVAL, FRAMES = 12.0, 0.1, 12
FORMATS = ["dump", "xyz", "csv"]
PERIODIC = f"box: {{max: [{SIDE}, {SIDE}, {SIDE}], boundary: periodic}}"


def lanes():
    """Frames of rows (id, x, y, z, vx, vy, vz). Each of 36 spheres of diameter 1 flies along x in a lane of its own."""
    random = np.random.default_rng(1)
    starts = np.array(
        [[random.uniform(0, SIDE), 2 * y + 1, 2 * z + 1] for y, z in itertools.product(range(6), repeat=2)]
    )
    velocities = np.outer(random.uniform(1, 3, 36) * random.choice([-1, 1], 36), [1, 0, 0])
    ids = np.arange(1, 37)
    return [np.column_stack([ids, (starts + velocities * INTERVAL * n) % SIDE, velocities]) for n in range(FRAMES)]


def write(folder, frames, form, periodic=True):
    lines = ["time,id,x,y,z,vx,vy,vz,radius,mass"] if form == "csv" else []
    for n, rows in enumerate(frames):
        if form == "dump":
            lines += ["ITEM: TIMESTEP", str(100 * n), "ITEM: NUMBER OF ATOMS", str(len(rows))]
            lines += ["ITEM: BOX BOUNDS" + (" pp" if periodic else " ff") * 3, *[f"0 {SIDE}"] * 3]
            lines.append("ITEM: ATOMS id x y z vx vy vz radius mass")
        if form == "xyz":
            cell = f'Lattice="{SIDE} 0 0 0 {SIDE} 0 0 0 {SIDE}" pbc="{"T T T" if periodic else "F F F"}"'
            lines += [str(len(rows)), f"{cell} Properties=id:I:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1 Time={n / 10}"]
        for row in rows[::-1] if form == "dump" else rows:
            cells = [f"{value:.6g}" for value in [*row, 0.5, 2]]
            lines.append(",".join([str(n / 10), *cells]) if form == "csv" else " ".join(cells))
    path = folder / f"planted.{form}"
    path.write_text("\n".join(lines) + "\n")
    return path


def first_failure(carom, path, *flags):
    failure = carom.json("audit", path, *flags, status=3)["failures"][0]
    return failure["kind"], failure["frame"], failure["names"]


def kinds(verdict, part):
    return {each["kind"] for each in verdict[part]}


def sink_into_neighbour(frames):
    frames[5][8, 1:4] = frames[5][9, 1:4] - [0, 0, 0.6]


def lose(frames):
    frames[4:] = [np.delete(rows, 14, axis=0) for rows in frames[4:]]


def share_a_lane(frames):
    """They meet at t = 0.65, and are 1.5 apart in the frames on either side."""
    for n, rows in enumerate(frames):
        rows[0, 1:] = [(6 + 15 * (n / 10 - 0.65)) % SIDE, 1, 1, 15, 0, 0]
        rows[1, 1:] = [(6 - 15 * (n / 10 - 0.65)) % SIDE, 1.1, 1, -15, 0, 0]
    del frames[:3], frames[6:]


def heat(frames):
    """Two get equal and opposite kicks, which keeps the momentum."""
    for rows in frames[7:]:
        rows[20, 4] += 6 * np.sign(frames[0][20, 4])
        rows[3, 4] -= 6 * np.sign(frames[0][20, 4])


def reverse(frames):
    for rows in frames[6:]:
        rows[30, 4] *= -1


def blow_up(frames):
    frames[9][11, 2] = np.nan


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize(
    ("plant", "expected"),
    [
        (sink_into_neighbour, ("overlap", 5, ["9", "10"])),
        (lose, ("lost", 4, ["15"])),
        (share_a_lane, ("pass_through", 4, ["1", "2"])),
        (heat, ("energy", 7, ["21"])),
        (reverse, ("momentum", 6, ["31"])),
        (blow_up, ("not_finite", 9, ["12"])),
    ],
)
def test_a_planted_fault_is_named(carom, form, plant, expected):
    frames = lanes()
    plant(frames)
    path = write(carom.folder, frames, form)
    with_scene = carom.json("audit", path, "--scene", carom.scene(PERIODIC), status=3)["failures"]
    assert expected in [(each["kind"], each["frame"], each["names"]) for each in with_scene]
    assert with_scene[0]["frame"] == expected[1]
    if form == "csv" and plant is reverse:
        assert "impulse" in kinds(carom.json("audit", path), "doubts"), "a table has no box, so a wall may have done it"
    else:
        assert first_failure(carom, path) == expected


@pytest.mark.parametrize("form", FORMATS)
def test_the_unharmed_flight_passes_with_everything_covered(carom, form):
    path = write(carom.folder, lanes(), form)
    packed = carom.folder / "packed"
    packed.write_bytes(gzip.compress(path.read_bytes()))
    with packed.open("rb") as stream:
        verdict = carom.json("audit", "-", "--scene", carom.scene(PERIODIC), stdin=stream)
    assert (verdict["frames"], verdict["most_bodies"], verdict["max_overlap"]) == (FRAMES, 36, 0)
    assert verdict["coverage"] == {"paths": 1, "energy": 1, "momentum": 1}
    assert not verdict["doubts"]


def test_the_depth_of_an_overlap_and_its_limit(carom):
    frames = lanes()
    frames[5][8, 1:4] = frames[5][9, 1:4] - [0, 0, 0.95]
    path = write(carom.folder, frames, "xyz")
    assert carom.json("audit", path)["max_overlap"] == pytest.approx(0.05, abs=1e-3)
    assert first_failure(carom, path, "--overlap", "0.04") == ("overlap", 5, ["9", "10"])
    assert "--overlap" in carom("audit", path, "--overlap", "deep", status=2).stderr


def test_every_overlap_among_mixed_sizes_is_found(carom):
    """The broad phase against all pairs. The deepest overlap of a random frame may be anywhere, at a side too."""
    random = np.random.default_rng(2)
    for _ in range(60):
        count, sides, periodic = random.integers(12, 150), random.uniform(4, 40, 3), random.random(3) < 0.6
        positions = random.uniform(0, 1, (count, 3)) * sides
        positions[0, ~periodic] += random.choice([0, 1e3])
        radii = np.minimum(random.pareto(2, count) * 0.2 + 0.15, 0.99)
        offsets = positions[:, None] - positions
        offsets -= periodic * sides * np.round(offsets / sides)
        depths = (radii[:, None] + radii - np.linalg.norm(offsets, axis=2)) / (2 * np.minimum(radii[:, None], radii))
        flags = " ".join("FT"[int(flag)] for flag in periodic)
        rows = [" ".join(map(str, row)) for row in np.column_stack([positions, radii])]
        head = f'Lattice="{" ".join(map(str, np.diag(sides).flat))}" pbc="{flags}" Properties=pos:R:3:radius:R:1'
        path = carom.scene("\n".join([str(count), head, *rows]), "mixed.xyz")
        deepest = max(depths[np.triu_indices(count, 1)].max(), 0)
        assert carom.json("audit", path, "--overlap", "99")["max_overlap"] == pytest.approx(deepest, abs=5e-3)


def table(carom, header, rows):
    return carom.scene("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n", "table.csv")


def test_carts_that_change_places_on_a_line(carom):
    rows = [(t, name, x0 + v * t) for t in range(4) for name, x0, v in [("A", 0, 3), ("B", 5, -1)]]
    scene = carom.scene("bodies: [{name: B, position: 5, radius: 0.1}, {name: A, position: 0, radius: 0.1}]")
    assert first_failure(carom, table(carom, "t,name,x", rows), "--scene", scene) == ("pass_through", 2, ["A", "B"])


def test_an_impact_that_gives_energy(carom):
    """They meet at t = 1.5 at a speed of 2, and part at 3."""
    rows = []
    for t in range(4):
        x, v = (-2 + t, 1) if t < 1.5 else (-0.5 - 1.5 * (t - 1.5), -1.5)
        rows += [(t, "A", x, v, 0.5, 1), (t, "B", -x, -v, 0.5, 1)]
    failure = carom.json("audit", table(carom, "t,name,x,vx,radius,mass", rows), status=3)["failures"][0]
    assert (failure["kind"], failure["frame"], failure["names"]) == ("impact_energy", 2, ["A", "B"])
    assert failure["size"] == pytest.approx(1.5**2, rel=1e-5)


def test_impulses_that_cancel_by_chance_are_no_impact(carom):
    """Side by side, one falls freely while the other bounces off an unknown floor."""
    rows = [(-1, "A", 0, 0.5, 0, 1), (-1, "B", 1.05, 0.5, 0, 0.9)]
    rows += [(0, "A", 0, 1, 0, 0), (0, "B", 1.05, 0.9, 0, -0.1), (1, "A", 0, 0.5, 0, -1), (1, "B", 1.05, 1.3, 0, 0.9)]
    verdict = carom.json("audit", table(carom, "t,name,x,y,vx,vy,spin,r,m", [(*row, 0, 0.5, 1) for row in rows]))
    assert verdict["passed"]


def test_walls_and_gravity_come_from_the_scene(carom):
    """A ball falls from 5.1 at g = 10, and meets the floor at t = 1 at a speed of 10."""
    header, times = "t,x,y,vx,vy,radius,mass", np.arange(9) * 0.15
    falling = [(t, 0, 5.1 - 5 * t * t, 0, -10 * t, 0.1, 1) for t in times]
    floor = carom.scene("gravity: [0, -10]\nwalls: [{name: floor, point: [0, 0], normal: [0, 1]}]")
    shelf = carom.scene("gravity: [0, -10]\nwalls: [{name: shelf, from: [-1, 0], to: [1, 0]}]", "shelf.yaml")
    carom("audit", table(carom, header, falling))
    assert first_failure(carom, "table.csv", "--scene", floor) == ("overlap", 7, ["1", "floor"])
    assert first_failure(carom, "table.csv", "--scene", shelf) == ("pass_through", 7, ["1", "shelf"])
    for speed, status in [(10, 0), (11, 3)]:
        rising = [(t, 0, 0.1 + speed * (t - 1) - 5 * (t - 1) ** 2, 0, speed - 10 * (t - 1), 0.1, 1) for t in times[7:]]
        verdict = carom.json("audit", table(carom, header, falling[:7] + rising), "--scene", floor, status=status)
    assert verdict["failures"][0]["size"] == pytest.approx((11**2 - 10**2) / 2)


def test_a_body_that_turns_far_from_any_wall(carom):
    frames = [rows[rows[:, 0] % 2 == 0] for rows in lanes()[:4]]
    for n, rows in enumerate(frames):
        rows[:, 1] = 6 + rows[:, 4] * INTERVAL * n
    frames[3][7, 4] *= -1
    path, box = write(carom.folder, frames, "xyz", periodic=False), carom.scene("box: {max: [12, 12, 12]}")
    assert first_failure(carom, path, "--scene", box) == ("body_momentum", 3, ["16"])


def test_a_sink_explains_only_the_bodies_that_can_reach_it(carom):
    frames = lanes()
    lose(frames)
    path = write(carom.folder, frames, "xyz")
    carom("audit", path, "--scene", carom.scene("dimension: 3\nsink: {min: [0, 4.5, 0], max: [12, 5.5, 12]}"))
    far = carom.scene("dimension: 3\nsink: {min: [0, 500, 0], max: [12, 501, 12]}")
    path = write(carom.folder, frames, "xyz", periodic=False)
    assert first_failure(carom, path, "--scene", far) == ("lost", 4, ["15"])


def test_bodies_that_always_overlap_alike_are_taken_to_be_joined(carom):
    def pair(parting):
        return [(t, n, t + n * (0.3 + parting * t), 0, 0.5) for t in range(3) for n in (0, 1)]

    assert kinds(carom.json("audit", table(carom, "t,id,x,y,r", pair(0))), "doubts") == {"joined"}
    assert first_failure(carom, table(carom, "t,id,x,y,r", pair(1))) == ("overlap", 0, ["0", "1"])


def test_the_report_says_what_the_file_cannot_show(carom):
    path = carom.scene("".join(f"2\nAtoms. Timestep: {n}\n1 {n} 0 0\n1 0 5 {n * n}\n" for n in range(3)), "plain.xyz")
    verdict = carom.json("audit", path)
    assert {"radii", "velocities", "masses", "times", "periodicity", "walls", "sparse"} == kinds(verdict, "limits")
    assert verdict["max_overlap"] is None and verdict["coverage"]["energy"] == 0
    text = " ".join(carom("audit", path, "--language", "en").stdout.split())
    assert all(limit["message"] in text for limit in carom.json("audit", path, "--language", "en")["limits"])


@pytest.mark.parametrize("form", FORMATS)
def test_a_file_that_is_cut_or_spoiled_is_refused_at_its_line(carom, form):
    lines = write(carom.folder, lanes(), form).read_text().splitlines()
    cut, halved = lines[:-5], [*lines[:-5], lines[-5][:9]]
    spoiled = [*lines[:-8], lines[-8].replace("0.5", "O.5"), *lines[-7:]]
    for kept, line in [(cut, len(cut)), (halved, len(halved)), (spoiled, len(lines) - 7)]:
        done = carom("audit", carom.scene("\n".join(kept) + "\n", "bad").name, status=2)
        assert done.stderr.startswith(f"bad:{line}:1: ") and not done.stdout


def test_a_frame_whose_heading_is_spoiled_is_not_passed_over(carom):
    path = write(carom.folder, lanes(), "dump")
    path.write_text(path.read_text().replace("ITEM: ATOMS", "ITEM ATOMS", 1))
    assert carom("audit", path.name, status=2).stderr.startswith("planted.dump:48:1: ")


def test_a_failure_before_a_cut_is_not_lost(carom):
    frames = lanes()
    lose(frames)
    path = write(carom.folder, frames, "dump")
    path.write_text(path.read_text()[:-100])
    assert "body 15 is lost" in carom("audit", path, "--language", "en", status=2).stderr


def test_what_cannot_be_audited_is_refused(carom):
    by_body = table(carom, "t,id,x", [(t, n, t + 5 * n) for n in (1, 2) for t in range(3)])
    assert carom("audit", by_body.name, status=2).stderr.startswith("table.csv:5:1: ")
    carom("audit", carom.scene("", "empty"), status=2)
    carom("audit", "absent.dump", status=2)
    done = carom("audit", write(carom.folder, lanes(), "xyz"), "--scene", "three-carts", status=2)
    assert "36" in done.stderr
