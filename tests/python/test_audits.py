"""Auditing a trajectory from Python."""

import pytest

import carom

CROSSING = "t,name,x,vx,radius\n" + "".join(f"{t},A,{3 * t},3,0.1\n{t},B,{5 - t},-1,0.1\n" for t in range(3))


def test_a_sound_trajectory_passes_and_prints_its_report(tmp_path):
    path = tmp_path / "carts.xyz.gz"
    carom.run("three-carts", until=3, every=0.5, trajectory=path)
    verdict = carom.audit(path, "three-carts", overlap=0)
    assert (verdict.passed, verdict.frames, verdict.allowed_overlap, verdict.coverage.energy) == (True, 7, 0, 1)
    assert "The audit passed." in repr(verdict)
    assert "The audit passed." not in repr(carom.audit(path, language="es"))


def test_a_failure_warns_and_a_bad_file_raises(tmp_path):
    path = tmp_path / "carts.csv"
    path.write_text(CROSSING)
    with pytest.warns(carom.AuditWarning, match="A has passed through B"):
        failure = carom.audit(path).failures[0]
    assert (failure.kind, failure.frame, failure.names) == ("pass_through", 2, ["A", "B"])
    path.write_text(CROSSING[:-8])
    with pytest.raises(carom.InputError) as refusal:
        carom.audit(path)
    assert refusal.value.line == 7


def test_progress_can_stop_it(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("t,x\n" + "".join(f"{t},{t}\n" for t in range(5000)))

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        carom.audit(path, progress=interrupt)
