"""Resuming a checkpoint never destroys what a run has finished since."""

import random
import shutil
import signal

import pytest

FILES = {"--series": "s.csv", "--events": "e.csv", "--trajectory": "t.xyz.gz", "--plot": "p.svg", "--speeds": "v.csv"}
OUTPUTS = [word for pair in FILES.items() for word in pair]


def contents(carom):
    return {name: (carom.folder / name).read_bytes() for name in FILES.values()}


def rows(path):
    return len(path.read_text().splitlines()) - 1


def copies(carom):
    return sorted(path.name for path in carom.folder.glob("*.kept*"))


@pytest.fixture
def finished(carom):
    """A checkpoint from t = 2, whose files have since been taken to t = 100."""
    carom("run", "three-carts", "--until", 2, "--every", 0.1, "--save", "c", *OUTPUTS)
    assert carom("resume", "c", "--until", 100).stderr == ""
    assert rows(carom.folder / "s.csv") == 1001
    return contents(carom)


@pytest.mark.parametrize("flags", [[], ["--until", 50], ["--until", 50, *OUTPUTS], ["--until", 50, "--save", "c"]])
def test_a_run_that_ends_sooner_leaves_the_files_alone(carom, finished, flags):
    assert "s.csv holds a finished run up to t = 100 s" in carom("resume", "c", *flags).stderr
    assert contents(carom) == finished


@pytest.mark.parametrize("until", [100, 200])
def test_a_run_that_gets_as_far_writes_them_again(carom, finished, until):
    assert carom("resume", "c", "--until", until).stderr == ""
    assert rows(carom.folder / "s.csv") == 10 * until + 1
    assert copies(carom) == []


def test_other_sampling_keeps_a_copy_each_time(carom, finished):
    assert "s.csv.kept" in carom("resume", "c", "--until", 100, "--every", 1).stderr
    carom("resume", "c", "--until", 100, "--every", 2)
    assert (carom.folder / "s.csv.kept").read_bytes() == finished["s.csv"]
    assert (carom.folder / "t.xyz.gz.kept").read_bytes() == finished["t.xyz.gz"]
    assert (rows(carom.folder / "s.csv.kept-2"), rows(carom.folder / "s.csv")) == (21 + 98, 21 + 49)


def test_the_frames_of_a_paraview_series_are_not_written_over(carom):
    carom("run", "three-carts", "--until", 1, "--every", 0.5, "--save", "c", "--trajectory", "t.pvd")
    carom("resume", "c", "--until", 3)
    before = {path: path.read_bytes() for path in carom.folder.glob("t*")}
    assert "left as it is" in carom("resume", "c", "--until", 3, "--every", 1).stderr
    assert {path: path.read_bytes() for path in carom.folder.glob("t*")} == before


def test_a_copy_of_the_checkpoint_in_a_moved_folder_spares_them_too(carom):
    (carom.folder / "a").mkdir()
    carom("run", "three-carts", "--until", 2, "--every", 0.1, "--save", "a/c", "--series", "a/s.csv")
    shutil.copy(carom.folder / "a/c", carom.folder / "a/old")
    carom("resume", "a/c", "--until", 10, "--save", "a/c")
    (carom.folder / "a").rename(carom.folder / "b")
    carom("resume", "b/old")
    assert rows(carom.folder / "b/s.csv") == 101


def test_a_checkpoint_that_was_put_away_spares_files_in_other_folders(carom):
    for folder in ("saves", "backup", "a", "b"):
        (carom.folder / folder).mkdir()
    run = ("run", "three-carts", "--until", 2, "--every", 0.1)
    carom(*run, "--save", "saves/c", "--series", "a/s.csv")
    shutil.copy(carom.folder / "saves/c", carom.folder / "backup")
    carom("resume", "saves/c", "--until", 10, "--save", "saves/c")
    carom(*run, "--save", "saves/other", "--series", "b/s.csv")
    carom("resume", "backup/c")
    assert rows(carom.folder / "a/s.csv") == 101
    assert [path.name for path in (carom.folder / "a").iterdir()] == ["s.csv"]


def test_the_files_of_a_longer_run_that_did_not_save_are_spared(carom):
    carom("run", "three-carts", "--until", 2, "--every", 0.1, "--save", "c", "--series", "s.csv")
    carom("run", "three-carts", "--until", 9, "--every", 0.1, "--series", "s.csv")
    carom("resume", "c")
    assert rows(carom.folder / "s.csv") == 91


def test_the_plot_of_another_scene_is_kept(carom):
    carom("run", "three-carts", "--until", 2, "--save", "c", "--plot", "p.svg")
    carom("run", "three-carts", "--until", 2, "--set", "material.restitution=0.1", "--plot", "p.svg")
    other = (carom.folder / "p.svg").read_bytes()
    carom("resume", "c", "--until", 3)
    assert (carom.folder / "p.svg.kept").read_bytes() == other


def test_a_run_that_is_stopped_short_leaves_a_copy(carom, gas, start):
    carom("run", gas, "--until", 1, "--every", 0.01, "--save", "c", "--series", "s.csv")
    carom("resume", "c", "--until", 40)
    before = (carom.folder / "s.csv").read_bytes()
    # The events go to a pipe that nobody reads yet, which holds the run up long before t = 40.
    process = start("resume", "c", "--until", 50, "--events", "-")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert "s.csv.kept" in process.communicate()[1]
    assert (carom.folder / "s.csv.kept").read_bytes() == before


def test_the_tail_of_a_crash_is_cut_back(carom, gas, start):
    carom("run", gas, "--until", 1, "--every", 0.01, "--save", "c", "--series", "s.csv")
    before = (carom.folder / "s.csv").read_bytes()
    process = start("resume", "c", "--until", "1e6", "--events", "-")
    while (carom.folder / "s.csv").stat().st_size <= len(before):
        assert process.stdout.readline()
    process.kill()
    process.communicate()
    assert carom("resume", "c").stderr == ""
    assert (carom.folder / "s.csv").read_bytes() == before


@pytest.mark.parametrize("model", ["events", "rigid", "spring", "impulse"])
def test_no_order_of_resumes_shortens_a_series(carom, model):
    choices, series = random.Random(model), carom.folder / "s.csv"
    carom("run", "three-carts", "--model", model, "--until", 1, "--every", 0.25, "--save", "c1", "--series", series)
    saved, furthest = [1], 1
    for _ in range(8):
        first = choices.choice(saved)
        until = first + choices.randrange(4)
        is_saved = until > furthest and choices.random() < 0.5
        carom("resume", f"c{first}", "--until", until, *(["--save", f"c{until}"] if is_saved else []))
        saved += [until] if is_saved else []
        furthest = max(furthest, until)
        assert rows(series) == 4 * furthest + 1
    assert copies(carom) == []
