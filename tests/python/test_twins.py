"""Twins from Python."""

import copy

import pytest

import carom

GAS = "{until: 12, bodies: [{fill: {lattice: square, count: 16, packing: 0.4}, radius: 0.5, temperature: 4}]}"


def test_a_world_that_is_read_and_copied_on_the_way_finds_the_same_horizon():
    world = carom.World(GAS).start_twin().advance(0.7)
    assert world.run(until=1).trust.whole_run
    assert copy.copy(world).run(until=12).trust == carom.run(GAS, trust=True).trust


def test_a_twin_cannot_start_late():
    with pytest.raises(carom.InputError, match="from the start"):
        carom.World(GAS).advance(1).run(trust=True)


def test_an_edit_ends_the_comparison():
    world = carom.World(GAS).start_twin().advance(1)
    world.velocities = world.velocities / 2
    trust = world.run().trust
    assert not trust.whole_run and "by hand" in trust.meaning
    assert trust.horizon == pytest.approx(1, abs=0.05)


def test_a_parameter_may_still_be_called_trust():
    result = carom.run("{parameters: {trust: 1}, until: trust, bodies: [{position: 0, radius: 1}]}", trust=3)
    assert result.time == 3 and "trust" not in result
