"""Starts the bot on a database full of unfinished matches, and watches their deadlines."""

import math
import random
import time
from dataclasses import replace
from itertools import islice

from bench.load_meter import measure
from bench.load_report import MEGABYTE, milliseconds
from bench.plain_match import plain_match
from bot.storage import schema
from bot.storage.database import Database
from bot.storage.matches import Change, MatchStore
from bot.storage.messages.posts import NO_SEAT, Post, PostKind
from bot.storage.models import Pace, Seat, Venue
from bot.tables import clock
from bot.tables.table import Table
from tests.loopback.model import COMPONENTS_V2, Channel
from tests.loopback.process import Bot, until
from tests.loopback.server import Server
from tests.loopback.world import World

_DAY = clock.TURN_SECONDS[Pace.SLOW]
_TABLES_PER_SERVER = 20
_DISTINCT_LOGS = 200
_LONGEST_LOG = 100
# The rest fall due evenly over the next day.
_DUE_SOON = 100
_WATCHED_SECONDS = 30.0
_GRACE_SECONDS = 5.0


async def run(server: Server, bot: Bot, matches: int) -> bool:
    world = server.world
    stored_at = time.time()
    await store_matches(world, bot, _falling_due(matches), stored_at)
    someone = next(reversed(world.users.values()))

    started_at = time.monotonic()
    await bot.start()
    command = world.command(someone, someone.dm, "hand")
    # The bot is ready once it has given its downtime back to every clock.
    await until(lambda: bot.sql("SELECT at FROM heartbeat") != [(stored_at,)])
    ready_at = time.monotonic()
    deadlines = dict(
        bot.sql(
            "SELECT channel_id, since + wait FROM matches WHERE since + wait < ?",
            time.time() + _WATCHED_SECONDS,
        )
    )
    span = await measure(bot, "", _WATCHED_SECONDS + _GRACE_SECONDS)

    to_wall_clock = time.time() - time.monotonic()
    shown = {each.channel_id: each.at for each in reversed(world.versions) if each.at > started_at}
    late = [shown.get(where, math.inf) + to_wall_clock - due for where, due in deadlines.items()]
    rows = {
        "unfinished matches": f"{matches:,}",
        "servers": f"{len(world.guilds):,}",
        "first command answered (s)": f"{(command.acknowledged_at or math.inf) - started_at:.2f}",
        "ready, clocks running (s)": f"{ready_at - started_at:.2f}",
        "memory with workers (MB)": f"{span.peak_bytes / MEGABYTE:.0f}",
        f"deadlines in {_WATCHED_SECONDS:.0f} s": str(len(late)),
        "of those, moved and shown": str(sum(map(math.isfinite, late))),
        "shown late by, median (ms)": milliseconds(late, 0.5),
        "shown late by, slowest (ms)": milliseconds(late, 1),
    }
    for label, figure in rows.items():
        print(f"{label:32}{figure:>10}")
    return bool(late) and all(map(math.isfinite, late))


def _falling_due(count: int) -> list[Table]:
    dice, now, tables = random.Random(0), time.time(), []
    played = [_part_played(dice) for _ in range(_DISTINCT_LOGS)]
    for number in range(count):
        due_in = dice.uniform(1, _WATCHED_SECONDS if number < _DUE_SOON else _DAY)
        table = dice.choice(played)
        tables.append(table.amended(since=now - _DAY + due_in, alerted=True, reminded=True))
    return tables


async def store_matches(world: World, bot: Bot, tables: list[Table], now: float) -> None:
    """Saved by the bot's own code, as if it stopped `now`. Each is due a day after `since`."""
    guilds = [world.add_guild() for _ in range(0, len(tables), _TABLES_PER_SERVER)]
    database = await Database.open(bot.database)
    try:
        store, posts = MatchStore(database), []
        for number, table in enumerate(tables):
            channel = world.add_channel(guilds[number % len(guilds)])
            posts += await _store(world, store, table.amended(revision=1), channel)
        # One commit for them all, or filling the database would take longer than the benchmark.
        async with database.transaction() as connection:
            await connection.execute(schema.posts.insert(), posts)
        await store.heartbeat(now)
    finally:
        await database.close()


async def _store(
    world: World, store: MatchStore, table: Table, channel: Channel
) -> list[dict[str, object]]:
    """Returns a row for each of the match's messages."""
    people = {at: world.add_user() for at, seat in enumerate(table.info.seats) if seat.is_person}
    info = replace(
        table.info,
        venue=Venue(channel.guild_id, channel.id),
        seats=tuple(
            Seat(people[at].id, people[at].name) if at in people else seat
            for at, seat in enumerate(table.info.seats)
        ),
    )
    info = await store.create(Change(info, _DAY, True, 0, table.log))
    store.note_shown(info.id, info.revision)
    panels = [(PostKind.PANEL, seat, person.dm) for seat, person in people.items()]
    blank = {"flags": COMPONENTS_V2}
    return [
        {"match_id": info.id}
        | Post(kind, seat, where.id, world.post(where, blank, {}).id)._asdict()
        for kind, seat, where in [(PostKind.TABLE, NO_SEAT, channel), *panels]
    ]


def _part_played(dice: random.Random) -> Table:
    tables = islice(plain_match(dice), 1 + dice.randrange(_LONGEST_LOG))
    return [table for table in tables if table.info.status.is_open][-1]
