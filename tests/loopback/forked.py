"""Starts the bot by forking a process that has already imported it.

Importing is most of the cost of a start, and a soak starts the bot hundreds of times.
"""

import asyncio
import multiprocessing
import os
import sys
from types import ModuleType

from tests import equal_workers
from tests.loopback.launcher import launch


class Forked:
    """Has what is used of an asyncio subprocess. It cannot draw."""

    def __init__(self, port, setup, folder, log, environment, arguments=()):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([__name__, "tests.loopback.preloaded"])
        process = context.Process(
            target=_run, args=(port, setup, folder, log, environment, arguments)
        )
        # A child would import this program's main module, and its workers likewise.
        main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            process.start()
        finally:
            sys.modules["__main__"] = main
        self._process = process
        self.pid, self.kill, self.terminate = process.pid, process.kill, process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        """As with a subprocess, the caller sets the limit."""
        while self.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return self.returncode


def _run(port, setup, folder, log, environment, arguments):
    os.setpgid(0, 0)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("a") as output:
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    sys.modules["__main__"] = ModuleType("__main__")
    equal_workers.install()
    sys.exit(launch(port, setup, list(map(str, arguments))))
