"""Ranks share out the rows of a checkpoint, and go on from its state alone where its cache is of no use."""

import gzip
import math
import struct
import zlib

import pytest

# Warm and crowded, so that every kind of row is there: lasting contacts, impacts under way, and gaps among the ids.
SCENE = """
model: spring
until: 0.2
spring: {step: 5e-4, law: hertz}
material: {stiffness: 2e4, restitution: 0.6, friction: 0.4, rolling_friction: 0.05}
gravity: [0, -10]
box: {max: [12, 9], boundary: [periodic, wall]}
sink: {min: [3, 3], max: [4, 5]}
bodies:
  - {fill: {lattice: hexagonal, count: 90}, radius: 0.5, temperature: 2, velocity: [20, 0]}
"""
SAVED_AT = 0.1
OTHER_VERSION = "another version"


class Checkpoint:
    """The sections of a checkpoint of format 2, to change and to write again with a good checksum."""

    def __init__(self, path):
        self.path, self.sections = path, {}
        content = path.read_bytes()
        self.header, rest = content[:12], content[12:-12]
        while rest:
            start = 1 + rest[0] + 8
            end = start + int.from_bytes(rest[start - 8 : start], "little")
            self.sections[rest[1 : start - 8].decode()], rest = bytearray(rest[start:end]), rest[end:]

    def cell(self, section, row, column):
        """Where a value is in a table's section. A negative row counts from the end."""
        table, at, offsets, width = self.sections[section], 1, {}, 0
        for _ in range(table[0]):
            name, at = table[at + 1 : at + 1 + table[at]].decode(), at + 1 + table[at] + 4
            offsets[name] = width
            width += int.from_bytes(table[at - 4 : at], "little")
        count = int.from_bytes(table[at : at + 8], "little")
        return at + 8 + row % count * width + offsets[column]

    def write(self):
        content = self.header + b"".join(
            bytes([len(name)]) + name.encode() + struct.pack("<Q", len(body)) + body
            for name, body in self.sections.items()
        )
        self.path.write_bytes(content + struct.pack("<I", zlib.crc32(content)) + b"CAROMEND")


@pytest.fixture
def saved(carom):
    result = carom.json("run", carom.scene(SCENE), "--until", SAVED_AT, "--save", "run.carom")
    assert result["counts"]["removed"] > 0
    assert result["counts"]["contacts"] > 10
    return Checkpoint(carom.folder / "run.carom")


def motion(result):
    return [value for body in result["bodies"] for value in (*body["position"], *body["velocity"], body["spin"])]


def event_numbers(result):
    """Of each event its time, and the angles of its bodies after it. One of those may have been a ghost."""
    events = sorted(result["events"], key=lambda event: (event["between"], event["time"]))
    return [
        value for event in events for value in (event["time"], *(body["angle"] for body in event["after"].values()))
    ]


def assert_agree(result, wanted, tolerance):
    assert result["audit"]["passed"]
    assert motion(result) == pytest.approx(motion(wanted), abs=tolerance)
    assert result["energy"] == pytest.approx(wanted["energy"], rel=tolerance)
    for key in ("bodies", "steps", "collisions", "contacts", "removed"):
        assert result["counts"][key] == wanted["counts"][key]
    assert event_numbers(result) == pytest.approx(event_numbers(wanted), abs=tolerance)


def warns(result):
    return any(OTHER_VERSION in warning for warning in result["warnings"])


def test_the_same_ranks_go_on_with_the_same_bits(carom, cluster):
    scene = carom.scene(SCENE)
    cluster(2, "run", scene, "--until", SAVED_AT, "--save", "run.carom")
    resumed, unbroken = cluster.json(2, "resume", "run.carom", "--until", 0.2), cluster.json(2, "run", scene)
    assert (resumed["bodies"], resumed["events"]) == (unbroken["bodies"], unbroken["events"])
    assert not warns(resumed)

    alone = carom.json("resume", "run.carom", "--until", 0.2)
    assert_agree(alone, unbroken, 1e-9)
    assert not warns(alone)


def test_a_compressed_checkpoint_has_the_same_rows(carom, cluster):
    for name in ("plain.carom", "packed.carom.gz"):
        cluster(2, "run", carom.scene(SCENE), "--until", SAVED_AT, "--save", name)
    (carom.folder / "unpacked.carom").write_bytes(gzip.decompress((carom.folder / "packed.carom.gz").read_bytes()))
    plain, unpacked = (Checkpoint(carom.folder / name).sections for name in ("plain.carom", "unpacked.carom"))
    for section in ("totals", "bodies", "contacts", "impacts", "cache"):
        assert plain[section] == unpacked[section]


def another_revision(cache):
    cache[0] += 1


def a_row_short(cache):
    del cache[-24:]


def rows_of_nonsense(cache):
    """Only the second rank reads these: the last tenth is past the middle of the list that it begins in."""
    tenth = len(cache) // 10
    cache[-tenth:] = b"\xff" * tenth


@pytest.mark.parametrize("damage", [another_revision, a_row_short, rows_of_nonsense])
def test_ranks_go_on_from_the_state_alone(carom, cluster, saved, damage):
    damage(saved.sections["cache"])
    saved.write()
    result = cluster.json(2, "resume", "run.carom", "--until", 0.2)
    assert warns(result)
    assert result["counts"]["rank_bodies"] < 0.6 * result["counts"]["bodies"]
    assert_agree(result, carom.json("resume", "run.carom", "--until", 0.2), 1e-9)
    # A start finds its damping from other velocities than a step does, by half a step.
    assert motion(result) == pytest.approx(motion(carom.json("run", "scene.yaml")), abs=0.01)


def test_a_run_that_was_saved_in_a_leap_resumes_on_ranks(carom, cluster):
    scene = carom.scene("""
        model: spring
        material: {stiffness: 1e5}
        box: {max: [8, 40], boundary: periodic}
        bodies: [{position: [1, 1], velocity: [5, 1], radius: 0.5}, {position: [1, 21], velocity: [5, 1], radius: 0.5}]
    """)
    carom("run", scene, "--until", 2, "--save", "run.carom")
    result = cluster.json(2, "resume", "run.carom", "--until", 2.1)
    assert result["audit"]["passed"]
    assert motion(result) == pytest.approx([3.5, 3.1, 5, 1, 0, 3.5, 23.1, 5, 1, 0])


def test_a_run_with_an_adaptive_step_resumes_on_ranks(carom, cluster):
    """Both balls have come to rest on the floor, and slide on at their first speed."""
    scene = carom.scene("""
        model: spring
        gravity: [0, -10]
        material: {restitution: 0.2}
        walls: [{point: [0, 0], normal: [0, 1]}]
        bodies:
          - {position: [0, 0.6], velocity: [1, 0], radius: 0.5}
          - {position: [4, 0.7], velocity: [1, 0], radius: 0.5}
    """)
    carom("run", scene, "--until", 1.23456, "--save", "run.carom")
    result = cluster.json(2, "resume", "run.carom", "--until", 1.24)
    assert result["audit"]["passed"]
    assert motion(result) == pytest.approx([1.24, 0.5, 1, 0, 0, 5.24, 0.5, 1, 0, 0], abs=1e-3)
    assert ["cannot adapt the step" in warning for warning in result["warnings"]] == [True]


@pytest.mark.parametrize(
    ("section", "column", "value"),
    [
        ("bodies", "mass", struct.pack("<d", math.nan)),
        ("bodies", "id", struct.pack("<q", 0)),
        ("contacts", "b", struct.pack("<q", 10**6)),
        ("impacts", "contact", struct.pack("<q", 10**6)),
    ],
    ids=["mass", "id", "party", "impact"],
)
def test_a_row_that_is_not_sound_is_refused_once(cluster, saved, section, column, value):
    at = saved.cell(section, -1, column)
    saved.sections[section][at : at + len(value)] = value
    saved.write()
    assert cluster(2, "resume", "run.carom", status=2).stderr.count("do not fit together") == 1
