"""Starting MPI ranks on this machine alone."""


def mpirun(ranks: int) -> list[str]:
    """A waiting rank yields its core, and a busy process beside it would keep that for a whole time slice at every
    message. Linux shares the cores among sessions first, so in a session of their own the ranks yield to each other."""
    return [
        *("setsid", "--wait"),
        *("mpirun", "--allow-run-as-root", "--oversubscribe", "--quiet"),
        *("--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
        *("--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0", "--bind-to", "none"),
        *("-n", str(ranks)),
    ]
