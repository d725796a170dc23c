"""Worker processes that stay out of the way and never outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor

_BLAS_THREAD_LIMITS = (
    "MKL_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Workers(ProcessPoolExecutor):
    """Starts its processes as work arrives."""

    def __init__(self, count: int, *, niceness: int = 10) -> None:
        # A forked worker would inherit the parent's sockets and file locks. A spawned one does not.
        super().__init__(count, multiprocessing.get_context("spawn"), _settle_in, (niceness,))

    def kill(self) -> None:
        """Stop the processes at once, which fails every unfinished job.

        Use this instead of cancelling jobs: on Python 3.11 a cancelled job crashes the
        executor's own thread if a worker then dies.
        """
        # Python has no public way to do this before 3.14.
        for process in list((self._processes or {}).values()):
            process.kill()

    def close(self) -> None:
        """Kill the processes and wait until they have gone."""
        self.kill()
        self.shutdown()


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _settle_in(niceness: int) -> None:
    # Ctrl-C reaches the whole process group, and it is for the parent to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(dict.fromkeys(_BLAS_THREAD_LIMITS, "1"))
    if sys.platform != "win32":
        os.nice(niceness)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
