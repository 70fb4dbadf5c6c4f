"""Saving and resuming, by design and after signals."""

import gzip
import json
import random
import shutil
import signal
import time

import pytest

BLOCK = """
gravity: [0, -10]
material: {restitution: 0.5, friction: 0.3}
bodies: [{name: block, size: [1, 0.4], position: [0, 1], angle: 0.3, velocity: [2, 0]}]
walls: [{name: floor, point: [0, 0], normal: [0, 1]}]
"""

FILES = {"--events": "events.csv", "--series": "series.csv", "--trajectory": "path.xyz.gz"}


def outputs(prefix="", files=None):
    return [word for flag, name in (files or FILES).items() for word in (flag, prefix + name)]


def read(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def assert_same_as_unbroken(carom, resumed, run, files=None, folder=None):
    unbroken = carom.json(*run, *outputs("unbroken-", files))
    assert {**resumed, "timing": None} == {**unbroken, "timing": None}
    for name in (files or FILES).values():
        assert read((folder or carom.folder) / name) == read(carom.folder / f"unbroken-{name}")


@pytest.mark.parametrize("model", ["events", "rigid", "spring", "impulse"])
def test_a_run_in_three_parts_is_the_unbroken_run(carom, gas, model):
    run = ("run", carom.scene(BLOCK) if model == "rigid" else gas, "--model", model, "--every", 0.1)
    carom(*run, "--until", 0.5, "--save", "saved", *outputs())
    carom("resume", "saved", "--until", 0.77, "--save", "saved", *outputs())
    assert_same_as_unbroken(carom, carom.json("resume", "saved", "--until", 1.5), (*run, "--until", 1.5))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_cleanly_and_saves(carom, gas, start, number):
    run = ("run", gas, "--every", 2)
    process = start(*run, "--until", "1e9", "--json", "--save", "saved", *outputs(), until_written="events.csv")
    process.send_signal(number)
    printed, said = process.communicate()
    result = json.loads(printed)
    assert (process.returncode, result["stopped_by"], result["audit"]["passed"]) == (1, "signal", True)
    assert "carom resume saved" in said
    assert read(carom.folder / "events.csv").count(b"\n") == 1 + result["counts"]["collisions"]
    until = ("--until", result["time"] + 5)
    assert_same_as_unbroken(carom, carom.json("resume", "saved", *until), (*run, *until))


@pytest.mark.parametrize(("model", "every"), [("events", 50), ("spring", 0.5)])
def test_fifty_kills_at_random_moments_lose_nothing(carom, gas, start, model, every):
    # The events model would fill the disk with its events.
    files = {flag: name for flag, name in FILES.items() if (model, flag) != ("events", "--events")}
    run = ("run", gas, "--model", model, "--every", every)
    saving = ("--save", "saved", "--save-every", every / 7)
    process = start(*run, "--until", "1e7", *saving, *outputs(files=files), until_written="saved")
    moments, checkpoint = random.Random(1), carom.folder / "saved"
    for kills in range(1, 51):
        time.sleep(moments.uniform(0, 0.02))
        process.kill()
        assert (process.communicate()[1], process.returncode) == ("", -signal.SIGKILL)
        left = checkpoint.read_bytes()
        process = start("resume", "saved", "--json")
        # However slow the machine, some kills must come well into the run.
        while kills % 5 == 0 and checkpoint.read_bytes() == left:
            assert process.poll() is None
            time.sleep(0.002)
    process.terminate()
    until = ("--until", json.loads(process.communicate()[0])["time"] + every)
    assert_same_as_unbroken(carom, carom.json("resume", "saved", *until), (*run, *until), files)
    assert not list(carom.folder.glob("*partial"))


def test_the_checkpoint_of_an_ended_run_is_left_alone(carom, gas):
    carom("run", gas, "--until", 1, "--save", "saved")
    before = (carom.folder / "saved").read_bytes()
    assert carom.json("resume", "saved", "--until", 2)["time"] == 2
    assert carom.json("resume", "saved")["time"] == 1
    assert "already at t = 1" in carom("resume", "saved", "--until", 0.5, status=2).stderr
    assert (carom.folder / "saved").read_bytes() == before


def test_a_copied_folder_carries_on_its_own_files(carom, gas):
    (carom.folder / "first").mkdir()
    run = ("run", gas, "--every", 0.5)
    carom(*run, "--until", 1, "--save", "first/saved.gz", *outputs("first/"))
    shutil.copytree(carom.folder / "first", carom.folder / "second")
    before = read(carom.folder / "first/series.csv")
    resumed = carom.json("resume", "second/saved.gz", "--until", 2)
    assert_same_as_unbroken(carom, resumed, (*run, "--until", 2), folder=carom.folder / "second")
    assert read(carom.folder / "first/series.csv") == before


def test_an_output_that_changed_is_refused_and_one_that_is_gone_is_dropped(carom, gas):
    carom("run", gas, "--until", 1, "--save", "saved", "--events", "e.csv")
    other = carom.scene("someone else's work\n" * 10000, "e.csv")
    assert "has changed" in carom("resume", "saved", "--until", 2, status=2).stderr
    carom("resume", "saved", "--until", 2, "--events", "later.csv")
    assert other.read_text() == "someone else's work\n" * 10000
    assert 1 < float((carom.folder / "later.csv").read_text().splitlines()[1].split(",")[0]) < 2
    other.unlink()
    assert "e.csv is gone" in carom("resume", "saved", "--until", 2).stderr
    assert not other.exists()


def test_a_save_through_a_link_keeps_the_link(carom):
    (carom.folder / "latest").symlink_to("saved")
    carom("run", "three-carts", "--until", 1, "--save", "latest")
    assert (carom.folder / "latest").is_symlink()
    assert carom.json("resume", "saved")["time"] == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda good: b"", "truncated"),
        (lambda good: good[: len(good) // 2], "truncated"),
        (lambda good: good[:100] + bytes([good[100] ^ 1]) + good[101:], "corrupt"),
        (lambda good: good[:8] + b"\x63" + good[9:], "newer"),
        (lambda good: b"title: A scene\n" * 10000, "not a Carom checkpoint"),
    ],
)
def test_a_bad_checkpoint_is_refused_with_the_cause(carom, damage, cause):
    carom("run", "three-carts", "--until", 2, "--save", "saved")
    path = carom.folder / "saved"
    path.write_bytes(damage(path.read_bytes()))
    assert cause in carom("resume", "saved", status=2).stderr


def test_outputs_that_are_written_at_the_end_carry_on_too(carom, gas):
    files = {f"--{kind}": f"{kind}.csv" for kind in ("radial-distribution", "displacement", "speeds", "profile")}
    files |= {"--plot": "plot.svg", "--trajectory": "last.data"}
    run = ("run", gas, "--every", 0.1)
    carom(*run, "--until", 0.75, "--save", "saved", *outputs(files=files))
    assert_same_as_unbroken(carom, carom.json("resume", "saved", "--until", 2), (*run, "--until", 2), files)
