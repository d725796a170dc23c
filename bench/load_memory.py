"""Has one process end many matches, to see whether finished ones stay in its memory.

Each is a whole match to 100, stored one move before its end. The bot replays it, takes that move
from a tap, and shows the result, so it holds all that it would had it hosted every move.
"""

import asyncio
import random
import time
from collections import defaultdict
from typing import NamedTuple

from bench.load_meter import measure
from bench.load_report import MEGABYTE
from bench.load_stored import store_matches
from bench.plain_match import plain_match
from bot.tables.table import Table
from tests.loopback.model import Message, User
from tests.loopback.process import Bot, until
from tests.loopback.server import Server
from tests.loopback.world import World

_DISTINCT_LOGS = 20
_AT_ONCE = 10
_REST_SECONDS = 5.0
_GROWTH_TARGET = 1.1


class Ending(NamedTuple):
    """Who is to tap what to end a match, and its table and hands."""

    person: User
    custom_id: str
    messages: list[Message]


async def run(server: Server, bot: Bot, matches: int) -> bool:
    world = server.world
    endings = await store_endings(world, bot, matches)
    await bot.start()
    sizes = []
    for batch in (endings[: matches // 10], endings[matches // 10 :]):
        await finish(world, batch)
        await asyncio.sleep(_REST_SECONDS)
        sizes.append((await measure(bot, "", 1)).peak_bytes)
        ((finished,),) = bot.sql("SELECT count(*) FROM matches WHERE status = 'finished'")
        print(f"After {finished:,} matches: {sizes[-1] / MEGABYTE:.1f} MB", flush=True)
    print(f"Ratio: {sizes[1] / sizes[0]:.3f}, against a target of {_GROWTH_TARGET}")
    return bool(finished == matches and sizes[1] <= sizes[0] * _GROWTH_TARGET)


async def store_endings(world: World, bot: Bot, matches: int) -> list[Ending]:
    """The first matches in the database."""
    dice, now = random.Random(0), time.time()
    last_moves = [tuple(plain_match(dice))[-2:] for _ in range(_DISTINCT_LOGS)]
    chosen = dice.choices(last_moves, k=matches)
    tables = [before.amended(since=now, alerted=True, reminded=True) for before, _ in chosen]
    await store_matches(world, bot, tables, now)
    seats = bot.sql("SELECT match_id, seat, user_id FROM seats")
    people = {(match_id, seat): world.users[user_id] for match_id, seat, user_id in seats}
    messages = defaultdict(list)
    for match_id, channel_id, message_id in bot.sql(
        "SELECT match_id, channel_id, message_id FROM posts"
    ):
        messages[match_id].append(world.channels[channel_id].messages[message_id])
    return [
        Ending(
            people[match_id, before.running_match().round.turn],
            _last_tap(match_id, before, after),
            messages[match_id],
        )
        for match_id, (before, after) in enumerate(chosen, 1)
    ]


async def finish(world: World, endings: list[Ending]) -> None:
    await asyncio.gather(*(_finish(world, endings) for _ in range(_AT_ONCE)))


def _last_tap(match_id: int, before: Table, after: Table) -> str:
    return f"bd:move:{match_id}:{before.position}:{after.log[before.position].text}"


async def _finish(world: World, endings: list[Ending]) -> None:
    while endings:
        ending = endings.pop()
        (hand,) = ending.person.dm.messages.values()
        blanks = [(message, message.shown) for message in ending.messages]
        world.tap(ending.person, hand, ending.custom_id)
        # Until all of them show the result, the bot has not finished with the match.
        await until(lambda blanks=blanks: all(each.shown is not blank for each, blank in blanks))
