import copy
import gc
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import carom

MODELS = ["events", "rigid", "spring", "impulse"]


def test_the_three_carts_by_event_and_by_time():
    world = carom.World("three-carts")
    first = world.advance_event()
    assert first.between == ["A", "B"] and world.time == first.time == pytest.approx(5 / 3)
    assert world.velocities[:, 0] == pytest.approx([0.4, 2.8, 0])
    assert world.advance_event().time == pytest.approx(15 / 7)
    assert world.advance_event() is None and world.stopped_by is not None
    assert world.advance(10).positions[0, 0] == pytest.approx(2 + 4 * 5 / 3 + 0.4 * (10 - 5 / 3))


def test_the_ledger_books_a_change():
    world = carom.World("three-carts").advance(1)
    world.velocities = [2, 1, 0]
    result = world.advance(5).report()
    assert result.audit.passed and world.audit().passed
    assert result.energy.work == pytest.approx((2**2 - 4**2) / 2)
    assert result.momentum.external == pytest.approx([-2])


def test_a_change_to_a_copy_cannot_be_lost_silently():
    world = carom.World("three-carts")
    with pytest.raises(ValueError, match="read-only"):
        world.velocities[0] = 9
    with pytest.raises(AttributeError):
        world.velocity = [9, 0, 0]
    velocities = world.read("velocity")
    velocities[0] = 9
    assert world.velocities[0, 0] == 4


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda w: w.write("velocity", np.zeros((1, 3))), "shape"),
        (lambda w: w.write("velocity", [0, np.nan, 0]), "body B is not finite"),
        (lambda w: w.write("position", [0, 0.5, 9]), "overlap"),
        (lambda w: w.write("mass", 1), "cannot change"),
        (lambda w: w.read("colour"), "no field"),
        (lambda w: w.advance(np.nan), "finite"),
        (lambda w: w.advance(-1), "later"),
        (lambda w: w.body("D"), "no body is called 'D'"),
        (lambda w: w.name(2**64), "nothing has the id"),
        (lambda w: w.set_threads(2**32 + 1), "threads"),
        (lambda w: w.run(serie=True), "no option 'serie'"),
        (lambda w: w.run(series=True, every=-1), "every"),
        (lambda w: carom.World.restore(w.save()[:-1]), "checkpoint"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(act, words):
    world = carom.World("three-carts")
    with pytest.raises(carom.InputError, match=words):
        act(world)
    assert world.run().bodies == carom.run("three-carts").bodies


def test_a_closed_world_gives_errors_and_its_arrays_live_on():
    with carom.World("three-carts") as world:
        positions, result = world.positions, world.run(series=True)
    world.close()
    gc.collect()
    assert positions[:, 0].tolist() == [2, 8, 12] and result.series["A.x"][0] == 2 and len(result.events) == 2
    uses = [world.run, world.copy, world.save, world.report, world.poll_events, world.advance_event, world.record]
    for use in [*uses, lambda: world.time, lambda: world.positions, lambda: world.write("spin", 0)]:
        with pytest.raises(carom.InputError, match="closed"):
            use()


@pytest.mark.parametrize("model", MODELS)
def test_copies_go_on_with_the_same_bits(model):
    bodies = [{"fill": {"count": 9}, "radius": 0.5, "temperature": 1}]
    world = carom.World(model=model, box={"max": [5, 5]}, bodies=bodies).advance(0.5)
    others = [world.copy(), copy.copy(world), copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    others.append(carom.World.restore(bytearray(world.save())))
    world.advance(2)
    assert world.report().counts.collisions > 5
    for other in others:
        assert other.time < 1 and np.array_equal(other.advance(1.3).advance(2).positions, world.positions)


@pytest.mark.parametrize("outputs", [{}, {"events": True}])
def test_ctrl_c_pauses_a_run_which_then_goes_on_with_the_same_bits(gas, outputs):
    world = carom.World(**gas, until=1e9)
    handler = signal.getsignal(signal.SIGINT)
    timer = threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt) as caught:
        world.run(progress=lambda _: timer.ident or timer.start(), **outputs)
    assert signal.getsignal(signal.SIGINT) is handler
    so_far = caught.value.result
    assert 0 < so_far.time == world.time
    assert not outputs or len(so_far.events) == so_far.counts.collisions
    end = world.time + 1
    assert np.array_equal(world.advance(end).positions, carom.World(**gas).advance(end).positions)


def test_progress_is_shown_and_may_read_but_not_misuse_its_world(gas, capsys):
    world, seen = carom.World(**gas), []
    world.advance(300, progress=lambda fraction: seen.append((fraction, world.time / 300)))
    assert seen and all(fraction == pytest.approx(share) for fraction, share in seen)
    for misuse in [world.close, world.run, lambda: world.write("velocity", 0)]:
        with pytest.raises(carom.InputError):
            world.advance(1e9, progress=lambda _, misuse=misuse: misuse())
    assert capsys.readouterr().err == ""
    world.advance(world.time + 300, progress=True)
    assert "%" in capsys.readouterr().err


def test_other_threads_go_on_while_a_world_runs(gas):
    """Both worlds must be under way at once to pass the barrier."""
    barrier = threading.Barrier(2, timeout=600)

    def work(seed):
        waits = iter([barrier.wait])
        return carom.World(**gas, seed=seed).advance(300, progress=lambda _: next(waits, int)()).positions

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(work, [1, 1])
    assert np.array_equal(first, second)


def test_threads_that_share_a_world_take_turns(gas):
    world = carom.World(**gas)
    with ThreadPoolExecutor(4) as pool:
        times = list(pool.map(lambda _: world.advance_event().time, range(200)))
    assert sorted(times) == carom.run(**gas, stop={"collisions": 200}).events["time"].tolist()
