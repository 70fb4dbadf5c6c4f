"""carom-mpi, on this machine alone."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet"),
    *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0", "--bind-to", "none"),
]


class Cluster:
    """Like the `carom` fixture, with the number of ranks first."""

    def __init__(self, serial):
        self.path = Path(serial.path).with_name("carom-mpi")
        self.folder = serial.folder

    def command(self, ranks, *arguments):
        return [*MPIRUN, "-n", str(ranks), str(self.path), *map(str, arguments)]

    def __call__(self, ranks, *arguments, status=0, **options):
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 120, "cwd": self.folder, **options}
        done = subprocess.run(self.command(ranks, *arguments), check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, ranks, *arguments, **options):
        return json.loads(self(ranks, *arguments, "--json", **options).stdout)


@pytest.fixture
def cluster(carom):
    program = Cluster(carom)
    if shutil.which("mpirun") is None or not program.path.exists():
        pytest.skip("needs Open MPI and carom-mpi; run make mpi")
    return program
