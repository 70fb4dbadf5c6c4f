"""The manual's commands that a quick test cannot run whole, and what it does in place of each.

usage: stand_ins.py COMMAND [ARGUMENT]...
"""

import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

# A job for more ranks than this is sized for a cluster.
MOST_LOCAL_RANKS = 4


def run(*words, **options):
    return subprocess.run(words, check=True, text=True, **options).stdout


def make(*arguments):
    """Has make print its recipe, and gives the arguments of each Python tool in that to the tool's own parser."""
    makefile = (ROOT / "Makefile").read_text()
    for variable in re.findall(r"^(\w+)=", "\n".join(arguments), re.M):
        assert f"$({variable})" in makefile or variable == "DESTDIR", f"the Makefile has no {variable}"
    recipe = run("make", "--dry-run", "-C", ROOT, *arguments, stdout=subprocess.PIPE)
    for tool, words in re.findall(r" -m (bench|tests\.\w+)\b([^$\n]*)$", recipe, re.M):
        sys.argv = [tool, *shlex.split(words)]
        importlib.import_module(f"{tool}.__main__").parse_arguments()


def pip(verb, *arguments):
    """Checks the extras and the version that are named. tests/install installs from each kind of source."""
    assert verb == "install"
    project, header = (ROOT / "pyproject.toml").read_text(), (ROOT / "include/carom/base.h").read_text()
    for source in (word for word in arguments if not word.startswith("-")):
        found = re.fullmatch(r"\.(?:\[(?P<extras>.+)\])?|git\+\S+|\S*carom-(?P<version>[\d.]+)\.tar\.gz", source)
        assert found, f"tests/install does not install from {source}"
        assert not found["version"] or f'CAROM_VERSION "{found["version"]}"' in header
        assert not found["extras"] or all(f"\n{extra} = [" in project for extra in found["extras"].split(","))


def python(*arguments):
    """Only for the source archive. tests/install makes one with the backend that this command calls."""
    assert arguments == ("-m", "build", "--sdist") and "\nbuild-backend = " in (ROOT / "pyproject.toml").read_text()


def cmake(*arguments):
    """Installs carom-mpi, if that is built."""
    assert arguments[:-1] == ("--install", "build", "--component", "mpi", "--prefix")
    if Path("build/carom-mpi").exists():
        run("cmake", *arguments)
        assert Path(arguments[-1], "bin/carom-mpi").exists()


def man(flag, page):
    """Debian's small images have no man, so this only looks at the page."""
    assert flag == "-l" and re.search(r"^\.TH ", Path(page).read_text(), re.M)


def catalogue(*flags):
    """Only looks for the flags in the script's usage, as it would rewrite the source."""
    usage = re.search(r"# usage:.*", (ROOT / "tools/catalogue").read_text())[0]
    assert all(f"[{flag}]" in usage for flag in flags)


def sudo(*words):
    """Only for ldconfig, and for Debian packages that tools/need installs for the tests."""
    if words == ("ldconfig",):
        return
    program, verb, *packages = words
    assert (program, verb) == ("apt-get", "install")
    assert set(packages) <= set(re.findall(r"[\w.+-]+", (ROOT / "tools/need").read_text()))


def pkg_config(*arguments):
    """Gives the flags of the build under test. tests/install uses the real one on an installed library."""
    assert set(arguments) - {"--static"} == {"--cflags", "--libs", "carom"}
    print("-lcarom -lyaml -lz -fopenmp -lm")


def on_ranks(*arguments):
    """Runs on two ranks of this machine, or without MPI if that is not built. A cluster's job is cut short."""
    start = next(k for k, word in enumerate(arguments) if word.endswith("carom-mpi"))
    ranks = re.search(r"-np? (\d+)", " ".join(arguments[:start]))
    cut = [] if ranks and int(ranks[1]) <= MOST_LOCAL_RANKS else ["--until", "1e-3"]
    mpirun = importlib.import_module("tests.support.ranks").mpirun
    program = [*mpirun(2), "carom-mpi"] if shutil.which("carom-mpi") and shutil.which("mpirun") else ["carom"]
    run(*program, *arguments[start + 1 :], *cut)


def sbatch(*arguments):
    """Runs the script here and now."""
    run("bash", "-eu", arguments[-1])


def emulated(*arguments):
    """Gives the arguments to the native program. tests/install builds for AArch64, and runs that under qemu."""
    start = next(k for k, word in enumerate(arguments) if word.endswith("/carom"))
    run("carom", *arguments[start + 1 :])


def mutated(*arguments):
    """Checks the mutation's name, and gives the arguments to the sound program. `make mutations` runs the other."""
    mutations = importlib.import_module("tests.mutations.catalogue").MUTATIONS
    assert os.environ["CAROM_MUTATION"] in [mutation.name for mutation in mutations]
    run("carom", *arguments)


def arm64_libraries(_folder):
    """Only looks for the script, which downloads packages. tests/install runs it."""
    assert os.access(ROOT / "tools/arm64-libraries", os.X_OK)


STAND_INS = {
    "make": make,
    "pip": pip,
    "python": python,
    "cmake": cmake,
    "man": man,
    "sudo": sudo,
    "pkg-config": pkg_config,
    "mpirun": on_ranks,
    "srun": on_ranks,
    "sbatch": sbatch,
    "qemu-aarch64": emulated,
    "build/mutations/carom": mutated,
    "tools/arm64-libraries": arm64_libraries,
    "tools/catalogue": catalogue,
}


def shell_functions():
    """For bash, which prefers a function to a program of the same name."""
    this = shlex.join([sys.executable, __file__])
    return "".join(f'function {name} {{ {this} {name} "$@"; }}\n' for name in STAND_INS)


if __name__ == "__main__":
    STAND_INS[sys.argv[1]](*sys.argv[2:])
