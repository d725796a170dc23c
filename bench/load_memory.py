"""Plays matches to their end in one process, to see whether finished ones stay in its memory."""

import asyncio

from bench.load_meter import measure
from bench.load_report import MEGABYTE
from tests.loopback.party import Party
from tests.loopback.process import Bot
from tests.loopback.server import Server
from tests.loopback.world import World

_AT_ONCE = 40
_REST_SECONDS = 5.0
_GROWTH_TARGET = 1.1


async def run(server: Server, bot: Bot, matches: int) -> bool:
    guild_id, played, sizes = server.world.add_guild(), 0, []
    await bot.start()
    for goal in (matches // 10, matches):
        to_play = list(range(played, goal))
        await asyncio.gather(*(_play(server.world, guild_id, to_play) for _ in range(_AT_ONCE)))
        await asyncio.sleep(_REST_SECONDS)
        sizes.append((await measure(bot, "", 1)).peak_bytes)
        ((played,),) = bot.sql("SELECT count(*) FROM matches WHERE status = 'finished'")
        print(f"After {played:,} matches: {sizes[-1] / MEGABYTE:.1f} MB", flush=True)
    print(f"Ratio: {sizes[1] / sizes[0]:.3f}, against a target of {_GROWTH_TARGET}")
    return played == matches and sizes[1] <= sizes[0] * _GROWTH_TARGET


async def _play(world: World, guild_id: int, seeds: list[int]) -> None:
    while seeds:
        await Party.gather(world, guild_id=guild_id, seed=seeds.pop()).play()
        world.versions.clear()
