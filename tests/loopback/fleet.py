"""Several real processes on one PostgreSQL database, one shard each, and their spares."""

import asyncio
import math
import signal
import time
from contextlib import AsyncExitStack

from tests.databases import Place
from tests.loopback.launcher import Setup
from tests.loopback.process import Bot, until

WAITING = "Waiting for it to go"
TAKEN_OVER = "took over shards"


class Fleet:
    """An async context manager. It has what the soak and the audit use of a Bot."""

    def __init__(self, server, folder):
        self.postgres = None
        self.setup = Setup(draws=False, pauses=False, login_seconds=0.2)
        self.is_forked = True
        # By shard, the process that runs it.
        self.members = []
        # A tap from before this may have been lost with a process.
        self.spawned_at = 0.0
        self._server = server
        self._gateway = server.world.gateway
        self._folder = folder
        self._everyone = []
        self._resources = AsyncExitStack()

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self._resources.aclose()

    @property
    def log(self):
        return "".join(each.log for each in self._everyone)

    @property
    def is_running(self):
        return all(each.is_running for each in self.members)

    def sql(self, query, *parameters):
        return Place(self.postgres).sql(query, *parameters)

    async def spawn(self, shards, **environment):
        folder = self._folder / f"process-{len(self._everyone)}"
        folder.mkdir()
        bot = await self._resources.enter_async_context(Bot(self._server, folder))
        bot.postgres, bot.setup, bot.is_forked = self.postgres, self.setup, self.is_forked
        bot.port = await self._server.another_port()
        (folder / "bendomino.log").touch()
        self._everyone.append(bot)
        await bot.spawn(BENDOMINO_SHARDS=shards, **environment)
        return bot

    async def start(self, **environment):
        count = self._gateway.shards
        self.members = [await self.spawn(f"{n}/{count}", **environment) for n in range(count)]
        await until(lambda: all("Ready in" in m.log for m in self.members) or not self.is_running)
        assert self.is_running, self.log

    async def spare_for(self, shard):
        spare = await self.spawn(f"{shard}/{self._gateway.shards}")
        await until(lambda: WAITING in spare.log or not spare.is_running)
        assert spare.is_running, spare.log
        return spare

    async def replace(self, shard, spare, how):
        """Signal a process, and give it and the seconds until its spare was ready."""
        old, self.spawned_at, began = self.members[shard], math.inf, time.monotonic()
        old.signal(how)
        await until(lambda: "Ready in" in spare.log or not spare.is_running)
        assert spare.is_running, spare.log
        self.members[shard], self.spawned_at = spare, time.monotonic()
        return old, self.spawned_at - began

    async def wake(self, frozen):
        """Gives what is wrong with how a process behaves once it has been replaced."""
        requests = self._server.requests_at[frozen.port]
        frozen.signal(signal.SIGCONT)
        await until(lambda: not frozen.is_running)
        troubles = []
        if sent := self._server.requests_at[frozen.port] - requests:
            troubles.append(f"a process sent {sent} requests after it was replaced")
        if frozen.process.returncode != 1 or TAKEN_OVER not in frozen.log:
            troubles.append("a process that was replaced did not exit with the reason")
        return troubles

    async def terminate(self):
        return max(await asyncio.gather(*(each.terminate() for each in self.members)), key=abs)
