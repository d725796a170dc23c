"""Has one process end many matches, to see whether finished ones stay in its memory.

Each is a whole match to 100, stored one move before its end. The bot replays it, takes that move
from a tap, and shows the result, so it holds all that it would had it hosted every move.
"""

import asyncio
import random
import time

from bench.load_meter import measure
from bench.load_report import MEGABYTE
from bench.load_stored import plain_match, store_matches
from bot.tables.table import Table
from tests.loopback.model import User
from tests.loopback.process import Bot, until
from tests.loopback.server import Server
from tests.loopback.world import World

_DISTINCT_LOGS = 20
_AT_ONCE = 10
_REST_SECONDS = 5.0
_GROWTH_TARGET = 1.1


async def run(server: Server, bot: Bot, matches: int) -> bool:
    world = server.world
    last_moves = await store_endings(world, bot, matches)
    await bot.start()
    sizes = []
    for batch in (last_moves[: matches // 10], last_moves[matches // 10 :]):
        await finish(world, batch)
        await asyncio.sleep(_REST_SECONDS)
        sizes.append((await measure(bot, "", 1)).peak_bytes)
        ((finished,),) = bot.sql("SELECT count(*) FROM matches WHERE status = 'finished'")
        print(f"After {finished:,} matches: {sizes[-1] / MEGABYTE:.1f} MB", flush=True)
    print(f"Ratio: {sizes[1] / sizes[0]:.3f}, against a target of {_GROWTH_TARGET}")
    return bool(finished == matches and sizes[1] <= sizes[0] * _GROWTH_TARGET)


async def store_endings(world: World, bot: Bot, matches: int) -> list[tuple[User, str]]:
    """The first matches in the database. Returns who is to tap what to end each."""
    dice, now = random.Random(0), time.time()
    endings = [tuple(plain_match(dice))[-2:] for _ in range(_DISTINCT_LOGS)]
    chosen = dice.choices(endings, k=matches)
    tables = [before.amended(since=now, alerted=True, reminded=True) for before, _ in chosen]
    await store_matches(world, bot, tables, now)
    seats = bot.sql("SELECT match_id, seat, user_id FROM seats")
    people = {(match_id, seat): world.users[user_id] for match_id, seat, user_id in seats}
    return [
        (people[match_id, before.running_match().round.turn], _last_tap(match_id, before, after))
        for match_id, (before, after) in enumerate(chosen, 1)
    ]


async def finish(world: World, last_moves: list[tuple[User, str]]) -> None:
    await asyncio.gather(*(_finish(world, last_moves) for _ in range(_AT_ONCE)))


def _last_tap(match_id: int, before: Table, after: Table) -> str:
    return f"bd:move:{match_id}:{before.position}:{after.log[before.position].text}"


async def _finish(world: World, last_moves: list[tuple[User, str]]) -> None:
    while last_moves:
        person, custom_id = last_moves.pop()
        (hand,) = person.dm.messages.values()
        blank = hand.shown
        world.tap(person, hand, custom_id)
        await until(lambda hand=hand, blank=blank: hand.shown is not blank)
