"""Starts on a database again and again, each time killed one step later, until a start is whole.

Prints how many were killed.
"""

import asyncio
import logging
import os
import signal
import sys
from itertools import count

import alembic.command  # noqa: F401 - once, and not in each child
import sqlalchemy as sa

import bot.storage.backends.postgres  # noqa: F401
from bot.storage.backends import sqlite_files
from bot.storage.backends.location import parse_location
from bot.storage.database import Database

_WRITES = ("DELETE", "TRUNCATE", "INSERT", "UPDATE")


async def start(location, allowed):
    """The steps are the writes from revision 021's first on, and the file's shrinking."""
    steps = []

    def step(what):
        if "packed_logs" in what or "Giving" in what or (steps and what.startswith(_WRITES)):
            steps.append(what)
        if len(steps) > allowed:
            os.kill(os.getpid(), signal.SIGKILL)

    sa.event.listen(sa.Engine, "after_cursor_execute", lambda *given: step(given[2]))
    logging.basicConfig(level=logging.INFO)
    logging.getLogger(sqlite_files.__name__).addFilter(lambda record: step(record.msg))
    await (await Database.open(location, wait=True)).close()


if __name__ == "__main__":
    sqlite_files._SPARE_BYTES = 0
    for killed in count():
        if not (child := os.fork()):
            asyncio.run(start(parse_location(sys.argv[1]), killed))
            os._exit(0)
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            print(killed)
            sys.exit(status)
