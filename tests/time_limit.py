"""A pytest plugin: a test's set-up, its run and its teardown each fail after `time_limit` seconds.

pytest-timeout raises an ordinary failure, which an event loop hands to whichever task happened to
be running, while the test waits on. And asyncio's own timeouts follow the simulator's clock.
"""

import asyncio
import signal
import traceback
from contextlib import suppress

import pytest


class OutOfTime(SystemExit):
    """One of the two kinds of exception that stop an event loop. The other stops pytest too."""


def pytest_addoption(parser):
    # The longest test takes a tenth of this on two quiet cores.
    parser.addini("time_limit", "seconds for each phase of a test", type="float", default=300)


def _where_tasks_wait():
    with suppress(RuntimeError):
        for task in asyncio.all_tasks():
            frames, waiting = [], task.get_coro()
            while frame := getattr(waiting, "cr_frame", None):
                frames.append((frame, frame.f_lineno))
                waiting = waiting.cr_await
            yield f"\n{task.get_name()} waits at\n"
            yield from traceback.StackSummary.extract(frames).format()


def _limited(item):
    seconds = item.config.getini("time_limit")

    def ring(*_):
        raise OutOfTime(f"No end after {seconds:g} s.\n{''.join(_where_tasks_wait())}")

    signal.signal(signal.SIGALRM, ring)
    # It rings again, in case the first is caught.
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        return (yield)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


# Windows has no such signal, and skips the tests of the real process.
if hasattr(signal, "SIGALRM"):
    pytest_runtest_setup = pytest_runtest_call = pytest.hookimpl(wrapper=True)(_limited)
    pytest_runtest_teardown = pytest_runtest_call
