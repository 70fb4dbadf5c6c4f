"""A solver's fallbacks are counted once each, whatever is done to the world between them."""

import pytest

import carom

# An elastic ball that just fits between two walls would bounce between them for ever at one instant.
TIGHT_FIT = """
model: events
until: 1
material: {restitution: 1}
walls: [{point: [0], normal: [1]}, {point: [1], normal: [-1]}]
bodies: [{position: [0.5], radius: 0.5, velocity: [1]}]
"""

pytestmark = pytest.mark.filterwarnings("ignore:.*fallbacks")


def test_most_runs_have_none():
    result = carom.run("three-carts")
    assert result.fallbacks == {} and "Fallbacks" not in repr(result)


def test_one_that_changes_the_physics_is_counted_listed_and_warned_of():
    result = carom.run(TIGHT_FIT)
    assert result.fallbacks == {"capped_impact": 1}
    assert "Impacts finished as plastic at the cap  1" in repr(result)
    (warning,) = result.warnings
    assert "fallbacks.capped_impact" in warning


def test_counts_survive_samples_checkpoints_and_edits():
    assert carom.run(TIGHT_FIT, series=True, every=0.01).fallbacks == {"capped_impact": 1}
    world = carom.World.restore(carom.World(TIGHT_FIT).advance(0.25).save())
    assert world.report().fallbacks == {"capped_impact": 1}
    world.velocities = [[1]]
    result = world.advance(0.5).report()
    assert result.fallbacks == {"capped_impact": 2} and len(result.warnings) == 1
