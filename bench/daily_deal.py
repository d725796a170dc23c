"""Measures the daily deal: `python -m bench.daily_deal skill|tricks|tables`.

skill   how often `hard` outscores `heaviest`, by the day and by the week
tricks  what the levels score, and what `hard` gains by throwing, shortening or padding rounds
tables  the time of a page, with 10,000 attempts on each day of a week

`python -m bench.load deal` measures what the attempts cost live matches.
"""

import argparse
import asyncio
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import product
from pathlib import Path
from statistics import fmean, median, quantiles, stdev
from types import SimpleNamespace
from typing import Any, cast, get_args

from sqlalchemy import func, select

from bench.leaderboard import cpu_seconds
from bot.computer.arena import PLAYERS, Player, Tally
from bot.computer.coaching.analysis import analyse
from bot.computer.counting import blocking_moves
from bot.engine.moves import Move
from bot.engine.views import SeatView
from bot.features.deal.boards import EVERYONE, Boards
from bot.features.deal.buttons import Span
from bot.features.deal.line import Line
from bot.features.deal.referee import Play, Referee
from bot.features.deal.scoring import DAYS_COUNTED, Result
from bot.features.deal.tables import PAGE_SIZE, Tables
from bot.i18n.translator import ENGLISH
from bot.runtime.workers import Lane, WorkerPool
from bot.storage import schema
from bot.storage.backends import transfer
from bot.storage.backends.location import Location, parse_location
from bot.storage.database import Database
from bot.storage.models import Venue
from tests import postgres

MONDAY = date(2027, 1, 4)
SERVER = 1
_RESAMPLES = 400


class InThisProcess(WorkerPool):
    async def run(self, _lane: Lane, job: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
        return job(*arguments)


async def played(referee: Referee, player: Player, secret: str) -> Play:
    play = Play(await referee.to_next_tap(1, Line.of(secret)))
    while not play.line.is_over:
        position = play.line.position
        play = await referee.after(1, play, player(position.view, position.seed))
    return play


def throwing(view: SeatView, seed: int) -> Move:
    """Begins each round with its worst move."""
    if any(seat == view.seat for seat, _ in view.public.history):
        return PLAYERS["hard"](view, seed)
    return [*analyse(view, seed).chances][-1]


def shortening(view: SeatView, seed: int) -> Move:
    """Blocks the round whenever it can."""
    return next(iter(blocking_moves(view)), None) or PLAYERS["hard"](view, seed)


def padding(view: SeatView, seed: int) -> Move:
    """Draws on its first turns, to have more choices."""
    return view.legal[-1] if len(view.public.history) < 4 else PLAYERS["hard"](view, seed)


async def results(players: dict[str, Player], days: int, seed: int) -> dict[str, list[Result]]:
    found: dict[str, list[Result]] = {name: [] for name in players}
    referee, choices = Referee(InThisProcess()), []
    for day, (name, player) in product(range(days), players.items()):
        play = await played(referee, player, f"bench {seed} {day}")
        found[name].append(play.result)
        choices.append(len(play.choices))
    print(f"{days} days, with {median(choices):.0f} choices in the median attempt")
    for name, each in found.items():
        print(f"{name:12} scores {_mean([result.score for result in each])}")
    return found


async def skill(days: int, seed: int) -> None:
    found = await results({name: PLAYERS[name] for name in ("hard", "heaviest")}, days, seed)
    pairs = list(zip(*found.values(), strict=True))
    measures: dict[str, Callable[[Result], int]] = {
        "score": lambda result: result.score,
        "plain points": lambda result: result.points - result.conceded,
    }
    for name, measure in measures.items():
        wins = sum(measure(hard) > measure(heaviest) for hard, heaviest in pairs)
        print(f"hard is above by {name} on {_share(wins, days)} of days")
    weeks = [pairs[at : at + 7] for at in range(0, days - 6, 7)]
    print(f"and in {_share(sum(map(_wins_week, weeks)), len(weeks))} of {len(weeks)} weeks")
    # Days are independent, so any seven of them are a week too.
    rng = random.Random(seed)
    samples = [pairs, *(rng.choices(pairs, k=days) for _ in range(_RESAMPLES))]
    shares = [fmean(_wins_week(rng.choices(each, k=7)) for _ in range(2000)) for each in samples]
    low, *_, high = quantiles(shares[1:], n=40, method="inclusive")
    print(f"Of weeks drawn from those days: {shares[0]:.2%} ({low:.2%} to {high:.2%})")


async def tricks(days: int, seed: int) -> None:
    cheats = {each.__name__: each for each in (throwing, shortening, padding)}
    levels = {name: PLAYERS[name] for name in ("easy", "medium", "hard", "expert")}
    found = await results(levels | cheats, days, seed)
    for name in cheats:
        gains = [a.score - b.score for a, b in zip(found[name], found["hard"], strict=True)]
        print(f"{name:12} gains {_mean(gains)} on hard")


def _wins_week(days: Sequence[tuple[Result, ...]]) -> bool:
    hard, heaviest = (
        sum(sorted(result.score for result in side)[-DAYS_COUNTED:])
        for side in zip(*days, strict=True)
    )
    return bool(hard > heaviest)


def _mean(values: Sequence[int]) -> str:
    return f"{fmean(values):5.1f} ± {1.96 * stdev(values) / len(values) ** 0.5:.1f}"


def _share(wins: int, total: int) -> str:
    low, high = Tally(total, wins).interval()
    return f"{wins / total:.1%} ({low:.1%} to {high:.1%})"


async def fill(path: Path, people: int, seed: int) -> None:
    """All of them play every day in one server, and are listed."""
    rng, database = random.Random(seed), await Database.open(path)
    days = [(MONDAY + timedelta(days=n)).toordinal() for n in range(7)]
    when = {"time_zone": "UTC", "played_at": 0, "entered_at": 0}
    async with database.transaction(is_long=True) as connection:
        for table, day, rest in [
            *((schema.deal_scores, day, when) for day in days),
            (schema.deal_weeks, days[0], {"days": DAYS_COUNTED}),
        ]:
            rows = []
            for user_id in range(10, 10 + people):
                result = Result(rng.randint(50, 95), rng.randrange(80), rng.randrange(80))
                row = {"day": day, "user_id": user_id, "name": f"P{user_id}", "merit": result.merit}
                row |= result._asdict() | rest
                rows += [row | {"scope_id": scope} for scope in (SERVER, EVERYONE, user_id)]
            await connection.execute(table.insert(), rows)
        excluded = [{"guild_id": SERVER, "user_id": 10 + n} for n in range(20)]
        await connection.execute(schema.exclusions.insert(), excluded)
    await database.close()


async def time_pages(location: Location, people: int) -> None:
    database, rng, server = await Database.open(location), random.Random(1), None
    if not isinstance(location, Path):
        ((server,),) = await database.rows(select(func.pg_backend_pid()))
    levels = [SimpleNamespace(level="hard", result=Result(n, 0, 0)) for n in (99, 80, 70, 55)]
    deals = SimpleNamespace(computers=lambda _: asyncio.sleep(0, levels))
    tables = Tables(Boards(database), cast(Any, None), cast(Any, deals))
    print("table  median  worst  CPU median  worst")
    for span in get_args(Span):
        timings, costs, last = [], [], people // PAGE_SIZE
        for page in (1, last, *(rng.randint(1, last) for _ in range(48))):
            who = {"user_id": rng.randrange(30, 10 + people), "name": "", "tr": ENGLISH}
            request = cast(Any, SimpleNamespace(venue=Venue(SERVER, 1), **who))
            began, spent = time.perf_counter(), cpu_seconds(server)
            await tables.card(request, MONDAY, span, ("here", "all")[page % 2], page)
            timings.append(1000 * (time.perf_counter() - began))
            costs.append(1000 * (cpu_seconds(server) - spent))
        elapsed = f"{median(timings):6.1f} {max(timings):6.1f}"
        print(f"{span:6} {elapsed} {median(costs):11.1f} {max(costs):6.1f}")
    await database.close()


async def tables(people: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        await fill(path := Path(folder) / "bench.db", people, seed)
        print(f"ms for a page and the own row, among {people} people, on SQLite")
        await time_pages(path, people)
        if postgres.programs():
            with postgres.Postgres(durable=True) as server:
                url = parse_location(postgres.create_database(server.port))
                await transfer.copy(path, url, lambda *_: None)
                print("and on PostgreSQL")
                await time_pages(url, people)


if __name__ == "__main__":
    runs = {"skill": (skill, 280), "tricks": (tricks, 40), "tables": (tables, 10_000)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=runs)
    parser.add_argument("--size", type=int, help="days, or for `tables` people")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    run, size = runs[arguments.what]
    asyncio.run(run(arguments.size or size, arguments.seed))
    print(f"{time.process_time():.0f} s of CPU")
