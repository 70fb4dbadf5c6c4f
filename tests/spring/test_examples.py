"""The built-in examples show what their comments say."""

import numpy as np
import pytest


def test_the_real_cradle_is_not_the_ideal_one(carom):
    speeds = [body["velocity"][0] / 0.5 for body in carom.json("run", "hertz-cradle")["bodies"]]
    assert speeds == pytest.approx([-0.07109, -0.03027, -0.01446, 0.12704, 0.98878], abs=3e-4)


def test_sand_stands_in_a_pile(carom):
    result = carom.json("run", "sand-pile")
    x, y = np.array([body["position"] for body in result["bodies"]]).T
    assert (len(x), result["warnings"]) == (400, [])
    assert 0.25 < y.max() / np.percentile(abs(x), 95) < 0.9


def test_the_hopper_loses_no_grain(carom):
    result = carom.json("run", "hopper")
    assert result["counts"]["removed"] == 700 - result["counts"]["bodies"] > 300
    assert result["warnings"] == []


def test_the_chute_flows_fastest_at_the_top(carom):
    result = carom.json("run", "chute")
    height, speed = np.array([(b["position"][2], b["velocity"][0]) for b in result["bodies"] if not b["fixed"]]).T
    assert np.corrcoef(height, speed)[0, 1] > 0.8
    assert result["warnings"] == []


def test_shaking_lifts_the_nut(carom):
    result = carom.json("run", "shaken-bed")
    nut, *grains = (body["position"][1] for body in result["bodies"])
    assert nut > np.median(grains)
    assert result["warnings"] == []
