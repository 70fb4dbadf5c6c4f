"""Scenes and helpers for the tests of the command line."""

import subprocess
import time

import pytest

GAS = """
dimension: 2
material: {restitution: 1}
bodies:
  - {fill: {lattice: square, count: 64, packing: 0.4}, radius: 0.5, temperature: 1}
"""


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")


@pytest.fixture
def gas(carom):
    return carom.scene(GAS, "gas.yaml")


@pytest.fixture
def start(carom):
    """Start the program without waiting for it. Whatever is left running is killed afterwards."""
    started = []

    def launch(*arguments, until_written=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
        process = subprocess.Popen([carom.path, *map(str, arguments)], cwd=carom.folder, **options)
        started.append(process)
        if until_written:
            path, deadline = carom.folder / until_written, time.monotonic() + 600
            while not (path.exists() and path.stat().st_size):
                assert process.poll() is None, process.communicate()
                assert time.monotonic() < deadline
                time.sleep(0.002)
        return process

    yield launch
    for process in started:
        if process.poll() is None:
            process.kill()
            process.communicate()
