"""The first checkpoints that were stored still open, and run on to the answer in closed form.

Under a gravity of 10 and at a restitution of 1/2, disk A lands on the floor at 0.1 s and stays there. It goes on at a
speed of 2, and strikes its equal B head on at 1 s. Each model saved this at 0.5 s.
"""

from pathlib import Path

import pytest
from pytest import approx


@pytest.mark.parametrize("model", ["events", "rigid", "spring", "impulse"])
def test_stored_checkpoints_run_on(carom, model):
    paths = sorted(Path(__file__).parent.glob(f"{model}-*.carom"))
    assert paths
    for path in paths:
        result = carom.json("resume", path, "--until", 2)
        assert (result["model"], result["audit"]["passed"]) == (model, True)
        # Equal masses at e = 1/2 share the speed of 2 as (1 - e) and (1 + e).
        states = [body["position"] + body["velocity"] for body in result["bodies"]]
        assert states == [approx([2.5, 0.5, 0.5, 0], abs=0.01), approx([4.5, 0.5, 1.5, 0], abs=0.01)]
