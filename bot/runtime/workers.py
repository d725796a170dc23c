"""Worker processes that stay out of the way and never outlive their parent."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

from bot.runtime.socket_worker import SocketWorker

T = TypeVar("T")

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


class Lane(NamedTuple):
    """Processes of their own for one kind of work, so that it never queues behind another."""

    name: str
    processes: int
    niceness: int
    hang_seconds: float = 10.0
    # For jobs that are many and short. It has one process.
    by_socket: bool = False


class WorkerError(Exception):
    """A worker died, hung or could not start. The lane's next job gets new processes."""


class WorkerPool:
    def __init__(self) -> None:
        self._lanes: dict[Lane, Workers | SocketWorker] = {}
        self.is_closed = False

    async def run(self, lane: Lane, job: Callable[..., T], *arguments: object) -> T:
        if self.is_closed:
            raise WorkerError
        workers, loop = self._lanes.get(lane), asyncio.get_running_loop()
        try:
            workers = self._lanes[lane] = workers or _started(lane)
            done: asyncio.Future[T]
            if isinstance(workers, SocketWorker):
                done = workers.submit(job, *arguments)
            else:
                done = loop.run_in_executor(workers, job, *arguments)
            watchdog = loop.call_later(lane.hang_seconds, workers.kill)
            done.add_done_callback(lambda _: watchdog.cancel())
            # Read, so that asyncio does not log the failure of a job whose caller has gone.
            done.add_done_callback(lambda job: job.cancelled() or job.exception())
            # A cancelled job could crash the executor: see Workers.kill.
            return await (done if lane.by_socket else asyncio.shield(done))
        except (BrokenExecutor, OSError) as error:
            if workers and self._lanes.get(lane) is workers:
                await asyncio.to_thread(self._lanes.pop(lane).close)
            raise WorkerError from error

    async def close(self) -> None:
        self.is_closed = True
        while self._lanes:
            await asyncio.to_thread(self._lanes.popitem()[1].close)


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _started(lane: Lane) -> Workers | SocketWorker:
    if lane.by_socket:
        return SocketWorker(partial(_settle_in, lane.niceness))
    return Workers(lane.processes, niceness=lane.niceness)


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
