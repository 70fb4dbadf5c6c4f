"""Each build is made once, and installed into an empty folder outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CAROM", ROOT / "build" / "carom")).resolve().parent
KEPT = BUILD / "test-install"
OWN_VARIABLES = ("CAROM", "CAROM_LIBRARY", "PYTHONPATH", "MAKEFLAGS", "MAKELEVEL")


def run(*words, cwd=None, status=0, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in OWN_VARIABLES}
    environment |= {name: str(value) for name, value in variables.items()}
    done = subprocess.run([str(word) for word in words], cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout if status == 0 else done.stderr


@pytest.fixture(name="run")
def run_in_scratch_folder(tmp_path):
    """Runs a program with further environment variables. Gives its output, or its errors if it is meant to fail."""
    return lambda *words, **options: run(*words, **{"cwd": tmp_path, **options})


@pytest.fixture(scope="session")
def make():
    return lambda *words, **options: run("make", f"BUILD={BUILD}", *words, cwd=ROOT, **options)


@pytest.fixture(scope="session")
def backend():
    """The folder that holds scikit-build-core, which Debian 12 lacks."""
    folder = KEPT / "backend"
    if not folder.exists():
        if not shutil.which("micromamba"):
            pytest.fail("install micromamba, which fetches scikit-build-core")
        run("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", "scikit-build-core")
    return next(folder.glob("lib/python3*/site-packages"))


@pytest.fixture(scope="session")
def pip_install(backend, tmp_path_factory):
    """Installs into a new environment, and gives its folder.

    It compiles with clang, as `make` does with gcc. With the same relative paths, ccache does that only once.
    """

    def install(source, *options):
        home = tmp_path_factory.mktemp("environment")
        run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", home)
        settings = ["build-dir=build/wheel-clang", "cmake.define.CMAKE_C_FLAGS_RELEASE=-O1", *options]
        run(
            *[home / "bin/python", "-m", "pip", "install", "--no-build-isolation", "--no-deps", "--no-index"],
            *["--no-cache-dir", *(f"--config-settings={setting}" for setting in settings), source],
            PYTHONPATH=backend,
            TMPDIR=home,
            CC="clang",
            CMAKE_C_COMPILER_LAUNCHER="ccache",
            CCACHE_DIR=KEPT / "ccache",
            CCACHE_BASEDIR=ROOT if source == ROOT else home,
        )
        return home

    return install


@pytest.fixture(scope="session")
def from_checkout(pip_install):
    return pip_install(ROOT)


@pytest.fixture(scope="session")
def arm_program():
    """For AArch64, by gcc and without OpenMP."""
    libraries, build = KEPT / "arm64-libraries", KEPT / "arm64"
    run(ROOT / "tools/arm64-libraries", libraries)
    options = [f"-DCMAKE_FIND_ROOT_PATH={libraries}", "-DCAROM_OPENMP=OFF"]
    run("cmake", "-S", ROOT, "-B", build, "--toolchain", "cmake/AArch64.cmake", "-DCMAKE_C_FLAGS_RELEASE=-O1", *options)
    run("cmake", "--build", build, "--parallel", os.cpu_count(), "--target", "carom_cli")
    return build / "carom"
