"""A long run gives its warnings while it can still be stopped."""


def test_a_long_run_warns_before_its_end_and_only_once(gas, start):
    process = start("run", gas, "--until", "1e9", "--model", "events", "--set", "material.rolling_friction=1", "--json")
    warning = process.stderr.readline()
    assert "warning" in warning and "rolling" in warning
    assert process.poll() is None
    process.terminate()
    rest = process.communicate()[1]
    assert "interrupted" in rest and warning not in rest
