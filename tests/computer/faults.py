"""Stand-ins for thinking. Workers import this module, so it stays light."""

import os
import signal
import sys
import time

from bot.computer.levels import Level

ANSWER, FAIL = Level.EASY, Level.HARD


def answer(view):
    return view.legal[-1]


def die(level, view, seed):
    return answer(view) if level is ANSWER else os._exit(1)


def hang(level, view, seed):
    return answer(view) if level is ANSWER else time.sleep(600)


def complain(level, view, seed):
    if level is FAIL:
        raise ValueError(f"secret {view.hand}")
    return answer(view)


def describe_worker():
    return {
        "niceness": os.nice(0),
        "ignores Ctrl-C": signal.getsignal(signal.SIGINT) is signal.SIG_IGN,
        "BLAS threads": os.environ["OPENBLAS_NUM_THREADS"],
        "forked": "pytest" in sys.modules,
    }
