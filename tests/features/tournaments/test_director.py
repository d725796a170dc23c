"""The step itself on a real database, killed between random writes and started afresh."""

from collections import Counter
from contextlib import asynccontextmanager, suppress
from functools import partial
from random import Random

import pytest

from bot.features.tournaments.director import Director
from bot.features.tournaments.models import Attendance, Entrant, Plan, Stage
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.store import TournamentStore
from bot.runtime.background import Background
from bot.runtime.events import Events
from bot.runtime.parts import Parts
from bot.runtime.tuning import Tuning
from bot.storage.database import Database
from bot.storage.models import Pace
from bot.tables import presence
from bot.tables.clock import Clock
from bot.tables.events import TableChanged
from bot.tables.registry import Registry


class KilledError(Exception):
    pass


class Mortal:
    """A database whose user may die just before a write, or just after it."""

    def __init__(self, database, chance, risk):
        self.rows, self.kills = database.rows, 0
        self.owns, self.shards, self.backend = database.owns, database.shards, database.backend
        self._database, self._chance, self._risk = database, chance, risk

    @asynccontextmanager
    async def transaction(self):
        self._maybe_die()
        async with self._database.transaction() as connection:
            yield connection
        self._maybe_die()

    def _maybe_die(self):
        if self._chance.random() < self._risk:
            self.kills += 1
            raise KilledError


def started(database):
    parts = Parts({Database: database})
    parts.add(Tuning(), Clock(lambda: 1000.0, 0, (0, 0)), Background())
    return parts


@pytest.mark.parametrize(
    ("system", "players", "risk"),
    [
        (System.SWISS, 11, 0.15),
        (System.SWISS, 3, 0.3),
        (System.KNOCKOUT, 6, 0.3),
        (System.SWISS, 33, 0.05),
        (System.KNOCKOUT, 128, 0.03),
    ],
)
async def test_kills_and_drop_outs_pair_nobody_twice_and_lose_no_result(
    place, database, system, players, risk
):
    chance, store = Random(players), TournamentStore(database)
    plan = Plan(1, 2, 3, "", system, 30, Pace.LIVE, starts_at=1000.0, weekly=True)
    tournament_id = await store.create(plan, 0)
    await store.enter(tournament_id, [Entrant(n, 100 + n, f"P{n}") for n in range(1, players + 1)])
    mortal, outside = Mortal(database, chance, risk), started(database).get(Registry)
    winners, last_rounds = {}, {}
    while (tournament := await store.load(tournament_id)).stage.is_open:
        for pairing, match_id in (await store.matches_of(tournament)).items():
            if pairing[:2] not in winners and chance.random() < 0.7:
                loser, fate = tournament.seeded[chance.choice(pairing.players)], chance.random()
                winners[pairing[:2]] = sum(pairing.players) - loser.seed
                if fate < 0.05:
                    winners[pairing[:2]] = 0
                    last_rounds |= dict.fromkeys(pairing.players, pairing.round)
                    await outside.change(match_id, partial(presence.forfeit, seats=[0, 1]))
                elif fate < 0.15:
                    last_rounds[loser.seed] = pairing.round
                    gone = chance.choice([Attendance.LEFT, Attendance.REMOVED])
                    await store.record(tournament_id, [loser._replace(attendance=gone)])
                else:
                    await outside.change(match_id, partial(presence.resign, user_id=loser.user_id))
        with suppress(KilledError):
            await started(mortal).get(Director).advance(tournament_id)

    assert mortal.kills
    assert tournament.stage is Stage.FINISHED
    duels = [each for each in tournament.pairings if not each.is_bye]
    assert {each[:2]: each.winner for each in duels} == winners
    sources = sorted(source for (source,) in place.sql("SELECT source FROM matches"))
    assert sources == sorted(map(tournament.source, duels))
    seatings = Counter((each.round, seed) for each in tournament.pairings for seed in each.players)
    assert set(seatings.values()) == {1}
    assert all(number <= last_rounds.get(seed, number) for number, seed in seatings)
    assert len(await store.open_in(plan.guild_id)) == 1


async def test_a_whole_round_is_dealt_before_any_hand_is_shown(place, database):
    store, parts, dealt = TournamentStore(database), started(database), []
    plan = Plan(1, 2, 3, "", System.SWISS, 30, Pace.LIVE, starts_at=1000.0, weekly=False)
    tournament_id = await store.create(plan, 0)
    await store.enter(tournament_id, [Entrant(n, 100 + n, f"P{n}") for n in range(1, 7)])
    parts.get(Events).on(
        TableChanged, lambda _: dealt.append(len(place.sql("SELECT 1 FROM matches")))
    )
    await parts.get(Director).advance(tournament_id)
    assert dealt == [3, 3, 3]
