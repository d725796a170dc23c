"""Runs the real `bendomino` command in a folder of its own, against a loopback server."""

import asyncio
import json
import os
import shutil
import signal
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from tests.databases import Place
from tests.loopback.forked import Forked
from tests.loopback.launcher import Setup
from tests.loopback.server import TOKEN

PATIENCE_SECONDS = 120.0

_PROJECT = Path(__file__).resolve().parents[2]


async def until(condition, seconds=PATIENCE_SECONDS):
    """For what gives no signal of its own, such as another process. Raises TimeoutError."""
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


class Bot:
    """An async context manager, which on leaving kills all that it started."""

    def __init__(self, server, folder):
        self.folder = folder
        self.database = folder / "bendomino.db"
        # A PostgreSQL URL, to use in place of that file.
        self.postgres = None
        # A database for a forked bot to `start` with, if it has none, to spare it the migrations.
        self.migrated = None
        self.setup = Setup()
        # Cheaper, and less like a real start. A bot that draws is never forked, nor
        # one that is given a command line.
        self.is_forked = True
        self.port = server.port
        self.process = None
        self.spawned_at = 0.0
        self._server = server
        self._log = folder / "bendomino.log"
        self._started = []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for process in self._with_survivors():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await asyncio.wait_for(process.wait(), PATIENCE_SECONDS)

    @property
    def log(self):
        """All that every run has printed."""
        return self._log.read_text()

    @property
    def is_running(self):
        return self.process.returncode is None

    @property
    def family(self):
        """The ids of the latest run's living processes, orphans included."""
        return _living_in_group(self.process.pid)

    def command_line(self, *arguments):
        launcher = [sys.executable, "-m", "tests.loopback.launcher", str(self.port)]
        return [*launcher, json.dumps(self.setup), *map(str, arguments)]

    async def spawn(self, command_line=None, **environment):
        self.spawned_at = time.monotonic()
        if self._forks(command_line):
            settings = self._settings() | environment
            self.process = Forked(self.port, self.setup, self.folder, self._log, settings)
            self._remember(self.process)
            return
        with self._log.open("a") as log:
            self.process = await self._spawn(command_line or self.command_line(), log, environment)

    async def start(self, command_line=None, **environment):
        """Return once the first shard is connected."""
        gateway = self._server.world.gateway
        logins = gateway.heard["identify"]
        needs_file = not (self.postgres or self.database.exists())
        if self.migrated and needs_file and self._forks(command_line):
            shutil.copy(self.migrated, self.database)
        await self.spawn(command_line, **environment)
        await until(lambda: gateway.heard["identify"] > logins or not self.is_running)
        assert self.is_running, self.log

    async def kill(self):
        """SIGKILL to the bot alone: its workers must notice by themselves."""
        self.process.kill()
        await asyncio.wait_for(self.process.wait(), PATIENCE_SECONDS)

    def signal(self, number):
        os.kill(self.process.pid, number)

    async def terminate(self, seconds=PATIENCE_SECONDS):
        self.process.terminate()
        return await asyncio.wait_for(self.process.wait(), seconds)

    async def run(self, *arguments, **environment):
        """Run another subcommand to its end. Returns its exit status and its output."""
        if self.is_forked and not self.setup.draws:
            with tempfile.NamedTemporaryFile() as file:
                output, settings = Path(file.name), self._settings() | environment
                process = Forked(self.port, self.setup, self.folder, output, settings, arguments)
                self._remember(process)
                return await asyncio.wait_for(
                    process.wait(), PATIENCE_SECONDS
                ), file.read().decode()
        command_line = self.command_line(*arguments)
        process = await self._spawn(command_line, asyncio.subprocess.PIPE, environment)
        output, _ = await asyncio.wait_for(process.communicate(), PATIENCE_SECONDS)
        return process.returncode, output.decode()

    def sql(self, query, *parameters):
        if self.postgres:
            return Place(self.postgres).sql(query, *parameters)
        # Read-only, so that tidying up after a crash is left to the bot.
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(query, parameters).fetchall()

    def _forks(self, command_line):
        return self.is_forked and not (command_line or self.setup.draws)

    def _settings(self):
        # Nothing else is inherited, so neither a real token nor a real database can slip in.
        settings = {"PATH": os.environ["PATH"], "PYTHONPATH": str(_PROJECT), "DISCORD_TOKEN": TOKEN}
        if self.postgres:
            settings["BENDOMINO_DB"] = self.postgres
        return settings

    async def _spawn(self, command_line, output, environment):
        process = await asyncio.create_subprocess_exec(
            *command_line,
            cwd=self.folder,
            env=self._settings() | environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=output,
            stderr=asyncio.subprocess.STDOUT,
            process_group=0,
        )
        self._remember(process)
        return process

    def _remember(self, process):
        # Those that are gone are forgotten, as their ids may pass to other programs.
        self._started = [*self._with_survivors(), process]

    def _with_survivors(self):
        return [
            each for each in self._started if each.returncode is None or _living_in_group(each.pid)
        ]


def _living_in_group(group_id):
    everyone = (int(each.name) for each in os.scandir("/proc") if each.name.isdecimal())
    return [process_id for process_id in everyone if _lives_in_group(process_id, group_id)]


def _lives_in_group(process_id, group_id):
    try:
        status = Path(f"/proc/{process_id}/status")
        return os.getpgid(process_id) == group_id and "(zombie)" not in status.read_text()
    except OSError:
        return False
