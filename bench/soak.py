"""Play matches through the real process amid faults and SIGKILLs, then audit them.

The seed fixes the parties and the mischief. Deals come from the system's random source, as they
always do, and timing from the machine, so no two runs are quite alike.
"""

import argparse
import asyncio
import gc
import math
import random
import sys
import tempfile
import time
from collections.abc import Coroutine, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import discord

from bench.soak_mischief import Mischief
from tests.loopback.audit import Findings, audit, stuck
from tests.loopback.club import ClubNight, club_faults
from tests.loopback.daily import DailyPlayer, daily_counts, daily_faults
from tests.loopback.fleet import Fleet
from tests.loopback.guests import KINDS, GuestParty
from tests.loopback.launcher import CROWDED, Setup
from tests.loopback.ledger import read_ledger
from tests.loopback.party import Party
from tests.loopback.process import Bot, until
from tests.loopback.seekers import Seekers, Strangers
from tests.loopback.server import Server
from tests.loopback.table_watch import TableWatch
from tests.loopback.tap_watch import TapWatch
from tests.loopback.tournament import Night, tournament_faults
from tests.postgres import Postgres, create_database
from tests.stored_logs import stored_entries

SETTLE_SECONDS = 120.0
_LOOK_SECONDS = 0.5
_START_SECONDS = 2.0
_FINISHING_SECONDS = 300.0
EXAMPLES_SHOWN = 10
# discord.py's own report of a drop that the soak caused while it was connecting.
_DROPPED_GATEWAY = "discord.shard: Attempting a reconnect"


# Short turns, so that an outage can outlast one.
_SETUP = Setup(draws=False, turn_seconds=30.0, pauses=False)


@dataclass(frozen=True)
class Plan:
    matches: int = 1000
    kills: int = 300
    seed: int = 1
    setup: Setup = _SETUP
    at_once: int = 40
    # A restart redraws everything, which would hide a stuck match. These begin after the last.
    matches_after_kills: int = 100
    longest_life: float = 8.0
    delay: tuple[float, float] = (0.1, 0.4)
    fault_chance: float = 0.03
    # Mean seconds between mishaps at one table, and between faults that last. None for none.
    mishap_gap: float | None = 60.0
    spell_gap: float | None = 100.0
    ends_sessions: bool = True
    on_postgres: bool = False
    # More than one run on PostgreSQL, with a shard each, and are killed and frozen in turn.
    processes: int = 1
    # Mean seconds between restarts of PostgreSQL.
    restart_gap: float = 60.0
    # Tournaments of 3 to 9 people that run at any time, beside the matches.
    tournaments_at_once: int = 2
    # Attempts at the daily deal, likewise. Midnight comes about halfway through the kills.
    dailies_at_once: int = 4
    computer_share: float = 0.1
    # Of parties, those in a chat that the bot is not a member of.
    guest_share: float = 0.15
    # Of parties, those that meet by `find`: half by an open offer, and half everywhere.
    seeker_share: float = 0.1
    # Of parties, those in which someone lets a turn run out.
    dozing_share: float = 0.05
    targets: tuple[int, ...] = (1,) * 19 + (30,)
    double_taps: float = 0.1
    retry_seconds: float = 1.5
    patience_seconds: float = 60.0
    # How long people wait for a public table that has fallen behind, in all.
    table_patience_seconds: float = 45.0
    # After this no match begins and no kill comes, and those being played may finish.
    time_limit: float = 7200.0

    @classmethod
    def calm(cls, matches: int, **changes: Any) -> "Plan":  # noqa: ANN401
        """Short matches between people, with nothing inflicted on them but `changes`."""
        quiet = cls(matches, 0, at_once=matches, matches_after_kills=0, time_limit=240.0)
        quiet = replace(quiet, delay=(0, 0), fault_chance=0, mishap_gap=None, spell_gap=None)
        quiet = replace(quiet, tournaments_at_once=0, dailies_at_once=0)
        quiet = replace(quiet, computer_share=0, dozing_share=0, targets=(1,), double_taps=0)
        return replace(replace(quiet, seeker_share=0, guest_share=0), **changes)


class Report(NamedTuple):
    findings: Findings
    counts: dict[str, int]
    # What is wrong besides: an error in the log, an exit, a run that was cut short.
    troubles: list[str]


class Soak:
    def __init__(
        self, plan: Plan, server: Server, bot: Bot | Fleet, database: Postgres | None
    ) -> None:
        self._plan = plan
        self._database = database
        self._server = server
        self._world = server.world
        self._bot = bot
        self._guilds = [
            self._world.add_guild(n % plan.processes) for n in range(max(3, plan.processes))
        ]
        # With no lobbies, which `find` would list first.
        self._seekers_guild = self._world.add_guild(plan.processes - 1)
        self._meeting = {Seekers: asyncio.Lock(), Strangers: asyncio.Lock()}
        self._parties: list[Party] = []
        self._playing: list[Party] = []
        self._nights: list[Night] = []
        self._dailies: list[DailyPlayer] = []
        self._mischief = Mischief(server, bot, self._playing, plan.seed)
        self._watch = TapWatch(bot, plan.patience_seconds)
        self._last_match: int | None = None
        self._is_out_of_time = False

    async def run(self) -> Report:
        plan, bot = self._plan, self._bot
        midnight = time.time() + plan.kills * (plan.longest_life / 2 + _START_SECONDS) / 2
        bot.setup = plan.setup._replace(midnight=midnight)
        await bot.start()
        if plan.seeker_share:
            await self._shorten_open_offers()
        self._server.faults.delay = plan.delay
        self._server.faults.at_random(plan.fault_chance, plan.seed)
        troubles, hard_limit = [], plan.time_limit + _FINISHING_SECONDS
        try:
            async with asyncio.timeout(hard_limit), asyncio.TaskGroup() as group:
                mischief = [group.create_task(each) for each in self._troublemakers()]
                mischief += [group.create_task(self._kill()), group.create_task(self._time())]
                players = [self._play] * plan.at_once + [self._hold] * plan.tournaments_at_once
                players += [self._play_dailies] * plan.dailies_at_once
                await asyncio.wait([group.create_task(each()) for each in players])
                for task in mischief:
                    task.cancel()
        except TimeoutError:
            troubles.append("some matches were still being played at the end")
        if self._is_out_of_time:
            troubles.append(f"the run was cut short after {plan.time_limit:g} s")
        await asyncio.wait_for(self._mischief.database_is_up.wait(), SETTLE_SECONDS)
        await self._settle()
        if not bot.is_running:
            troubles.append(f"the bot exited by itself, after: {bot.log[-200:]}")
        elif status := await bot.terminate():
            troubles.append(f"SIGTERM ended the bot with status {status}")
        troubles += self._mischief.troubles
        errors = [line for line in bot.log.splitlines() if " ERROR " in line]
        troubles += [line for line in errors if _DROPPED_GATEWAY not in line]
        findings = audit(self._world, bot.sql, plan.setup.turn_seconds)
        for night in self._nights:
            troubles += tournament_faults(night, self._world, bot.sql)
            troubles += club_faults(night, bot.sql) if isinstance(night, ClubNight) else ()
        troubles += daily_faults(self._dailies, self._world, bot.sql)
        return Report(findings, self._counts(), troubles)

    async def _shorten_open_offers(self) -> None:
        """`find` takes no target."""
        manager, channel = self._world.add_user(), self._world.add_channel(self._seekers_guild)
        manager.permissions = discord.Permissions(manage_guild=True).value
        self._world.command(manager, channel, "defaults", "bendomino-admin", target=1)
        await until(lambda: self._bot.sql("SELECT 1 FROM servers WHERE target = 1"))

    def _troublemakers(self) -> Iterator[Coroutine[None, None, None]]:
        plan = self._plan
        if plan.mishap_gap:
            yield self._mischief.cause_mishaps(plan.mishap_gap, ends_sessions=plan.ends_sessions)
        if self._database and plan.on_postgres:
            turn = plan.setup.turn_seconds
            yield self._mischief.restart_database(self._database, plan.restart_gap, turn)
        if plan.spell_gap:
            yield self._mischief.cause_spells(plan.spell_gap, plan.setup.turn_seconds)

    async def _settle(self) -> None:
        """Wait for the last messages, and for the matches whose channels were deleted."""
        sql, give_up_at = self._bot.sql, time.monotonic() + SETTLE_SECONDS
        matches = read_ledger(sql, self._world.versions).matches
        while time.monotonic() < give_up_at:
            if not (left := {each.id for each in matches if any(stuck(each, self._world))}):
                return
            await asyncio.sleep(_LOOK_SECONDS)
            matches = read_ledger(sql, self._world.versions, only=left).matches

    @property
    def _begun(self) -> int:
        """A match whose channel is deleted may not be played out, so another is added."""
        return sum(not party.channel.is_deleted for party in self._parties)

    async def _time(self) -> None:
        await asyncio.sleep(self._plan.time_limit)
        self._is_out_of_time = self._mischief.spares_the_bot = True

    async def _kill(self) -> None:
        plan = self._plan
        await self._mischief.kill_repeatedly(plan.kills, plan.longest_life)
        self._last_match = max(plan.matches, self._begun + plan.matches_after_kills)

    async def _play(self) -> None:
        while not self._is_out_of_time and self._begun < (self._last_match or math.inf):
            party = self._gather(random.Random(f"party {self._plan.seed} {len(self._parties)}"))
            self._parties.append(party)
            if isinstance(party, Seekers):
                async with self._meeting[type(party)]:
                    await party.meet()
            self._playing.append(party)
            watch = TableWatch(party, self._server, self._bot, self._plan.table_patience_seconds)
            # A guest's table has to wait for a token, and strangers have none.
            is_unwatched = party.channel.installer or isinstance(party, Strangers)
            await party.play(think=None if is_unwatched else watch.before_move)
            self._playing.remove(party)

    async def _hold(self) -> None:
        """One tournament after another, for as long as the kills go on."""
        while not self._nights or not (self._is_out_of_time or self._last_match):
            dice = random.Random(f"tournament {self._plan.seed} {len(self._nights)}")
            size, system = dice.randint(3, 9), ("swiss", "knockout")[len(self._nights) % 2]
            people = [self._world.add_user(accepts_dms=dice.random() > 0.15) for _ in range(size)]
            shard = len(self._nights) % self._plan.processes
            kind = Night if len(self._nights) % 3 else ClubNight
            night = kind(self._world, people, system=system, seed=size, shard=shard)
            self._nights.append(night)
            self._mischief.nights.append(night)
            await night.play()
            self._mischief.nights.remove(night)

    async def _play_dailies(self) -> None:
        """One attempt after another, in a server or a DM, for as long as the kills go on."""
        plan = self._plan
        channel = self._world.add_channel(self._guilds[len(self._dailies) % len(self._guilds)])
        while True:
            number = len(self._dailies)
            player = DailyPlayer(
                self._world,
                None if number % 4 == 3 else channel,
                f"daily {plan.seed} {number}",
                retry_seconds=plan.retry_seconds,
                double_taps=plan.double_taps,
            )
            self._dailies.append(player)
            await player.play()
            if self._is_out_of_time or self._last_match:
                return

    def _gather(self, dice: random.Random) -> Party:
        plan, seats = self._plan, dice.choice((2, 2, 2, 3, 4))
        # They come in runs, as each life in which one thinks must start a worker.
        has_computers = len(self._parties) % 100 >= 100 * (1 - plan.computer_share)
        computers = dice.randint(1, seats - 1) if has_computers else 0
        levels = tuple(dice.choices(("easy", "medium", "hard"), (6, 3, 1), k=computers))
        target = dice.choice(plan.targets)
        terms = {"target": target, "seed": dice.random()}
        party: Party
        if (way := dice.random()) > 1 - plan.seeker_share / 2:
            party = Strangers.gather(self._world, seed=dice.random())
        elif way > 1 - plan.seeker_share:
            party = Seekers.gather(self._world, guild_id=self._seekers_guild, seed=dice.random())
        elif way < plan.guest_share:
            kind = dice.choice(KINDS if seats - computers == 2 else KINDS[1:])
            party = GuestParty.gather(self._world, seats - computers, levels, kind=kind, **terms)
        else:
            people = [self._world.add_user() for _ in range(seats - computers)]
            if len(people) == computers == 1 and dice.random() < 0.5:
                channel = people[0].dm
            else:
                channel = self._world.add_channel(dice.choice(self._guilds))
                for person in people:
                    person.accepts_dms = dice.random() > 0.15
            party = Party(self._world, channel, people, levels, **terms)
        party.double_taps, party.retry_seconds = plan.double_taps, plan.retry_seconds
        party.before_retry = self._watch.before_retry
        # A match against computers alone may have no clock.
        if len(party.people) > 1 and dice.random() < plan.dozing_share:
            party.dozes_after = dice.randrange(8)
        return party

    def _counts(self) -> dict[str, int]:
        statuses = self._bot.sql("SELECT status, count(*) FROM matches GROUP BY status")
        moves = sum(cause != "deal" for _, cause in stored_entries(self._bot.sql))
        faults = {fault.name.lower(): n for fault, n in self._server.faults.struck.items()}
        return {
            **{f"matches {status}": count for status, count in statuses},
            "matches by an open offer": sum(type(each) is Seekers for each in self._parties),
            "matches everywhere": sum(type(each) is Strangers for each in self._parties),
            "tournaments finished": sum(night.is_over for night in self._nights),
            **daily_counts(self._bot.sql),
            "seasons ended": self._bot.sql("SELECT count(*) FROM ended_seasons")[0][0],
            "moves": moves,
            "turns left to run out": sum(len(u.turns_ignored) for u in self._world.users.values()),
            "commands and taps": len(self._world.interactions),
            "versions of messages audited": len(self._world.versions),
            **self._mischief.done,
            **{f"requests: {name.replace('_', ' ')}": n for name, n in sorted(faults.items())},
        }


async def soak(plan: Plan, folder: Path) -> Report:
    is_fleet = plan.processes > 1
    with Postgres(durable=True) if plan.on_postgres or is_fleet else nullcontext() as database:
        server = Server(shards=plan.processes)
        async with server, (Fleet if is_fleet else Bot)(server, folder) as bot:
            bot.postgres = database and create_database(database.port)
            return await Soak(plan, server, bot, database).run()


def print_report(report: Report) -> None:
    for name, count in report.counts.items():
        print(f"{name:40} {count:8,}")
    print()
    verdicts = report.findings._asdict() | {"other_troubles": report.troubles}
    for name, sentences in verdicts.items():
        print(f"{name.replace('_', ' '):40} {len(sentences):8,}")
        for sentence in sentences[:EXAMPLES_SHOWN]:
            print(f"    {sentence}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=Plan.matches, help="at least this many")
    parser.add_argument("--kills", type=int, default=Plan.kills)
    parser.add_argument("--at-once", type=int, default=Plan.at_once, metavar="MATCHES")
    parser.add_argument("--longest-life", type=float, default=Plan.longest_life, metavar="SECONDS")
    parser.add_argument("--spell-gap", type=float, default=Plan.spell_gap, metavar="SECONDS")
    parser.add_argument("--guest-share", type=float, default=Plan.guest_share, metavar="SHARE")
    parser.add_argument("--seeker-share", type=float, default=Plan.seeker_share, metavar="SHARE")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument("--time-limit", type=float, default=Plan.time_limit, metavar="SECONDS")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder for the log")
    parser.add_argument("--draw", action="store_true", help="draw the pictures too")
    parser.add_argument("--crowded", action="store_true", help="as if it had hundreds of tables")
    parser.add_argument(
        "--postgres", action="store_true", dest="on_postgres", help="on a server that is restarted"
    )
    parser.add_argument("--processes", type=int, default=1, help="and a spare, on PostgreSQL")
    options = vars(parser.parse_args())
    keep, began = options.pop("keep"), time.monotonic()
    setup = _SETUP._replace(
        draws=options.pop("draw"), tuning=CROWDED if options.pop("crowded") else None
    )
    # This process keeps all it sees, so searching it for garbage is dear and finds little.
    gc.set_threshold(100_000, 50, 1000)
    plan = Plan(**options, setup=setup, matches_after_kills=options["matches"] // 10)
    if keep:
        keep.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        report = asyncio.run(soak(plan, (keep or Path(scratch)).resolve()))
    print(f"Seed {plan.seed}, {time.monotonic() - began:.0f} s\n")
    print_report(report)
    return 1 if report.findings.found() or report.troubles else 0


if __name__ == "__main__":
    sys.exit(main())
