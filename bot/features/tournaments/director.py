"""The one step that moves a tournament on. It remembers nothing, so it can be repeated or cut off."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from bot.chat.incoming.request import DeclinedError
from bot.computer.levels import Level
from bot.engine.rules import Rules
from bot.features.tournaments import outcomes, timing
from bot.features.tournaments.models import Attendance, Entrant, Stage, Tournament
from bot.features.tournaments.pairing import swiss
from bot.features.tournaments.pairing.pairings import MIN_PLAYERS, Pairing
from bot.features.tournaments.pairing.systems import SYSTEMS
from bot.features.tournaments.store import TournamentStore
from bot.runtime.locks import Locks
from bot.runtime.tuning import Tuning
from bot.storage.exclusions import ExclusionStore
from bot.storage.models import Seat, Status
from bot.storage.rating import Skill
from bot.storage.servers import ServerStore
from bot.tables import lobby, presence
from bot.tables.admission import Admission, MatchSpec, Placing
from bot.tables.clock import Clock
from bot.tables.pauses import Pauses
from bot.tables.refusals import RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

# The least field in which nobody has a bye.
_FILLED = 4


@dataclass
class Director:
    _admission: Admission
    _clock: Clock
    _exclusions: ExclusionStore
    _pauses: Pauses
    _registry: Registry
    _servers: ServerStore
    _store: TournamentStore
    _tuning: Tuning

    def __post_init__(self) -> None:
        self._locks = Locks[int]()

    @asynccontextmanager
    async def holding(self, tournament_id: int) -> AsyncIterator[Tournament]:
        """Nothing else changes the tournament meanwhile."""
        async with self._locks.of(tournament_id):
            tournament = await self._store.load(tournament_id)
            if tournament is None:
                raise DeclinedError(
                    "I no longer have that tournament: `/bendomino-tournament create` makes a new one."
                )
            yield tournament

    async def read(self, tournament_id: int) -> Tournament:
        async with self.holding(tournament_id) as tournament:
            return tournament

    async def advance(self, tournament_id: int) -> Tournament:
        """Do all that is due, and give the tournament as it then stands."""
        while True:
            async with self.holding(tournament_id) as tournament:
                if not await self._step(tournament):
                    return tournament

    async def begin(self, tournament: Tournament) -> None:
        """Seed the field by rating, and then by the order of signing up. Computers come last."""
        if (size := len(tournament.present)) < MIN_PLAYERS:
            first = tournament.next_number
            added = [Entrant(number, None) for number in range(first, first + _FILLED - size)]
            await self._store.enter(tournament.id, added)
            tournament = replace(tournament, entrants=(*tournament.entrants, *added))
        skills, unrated = await self._store.skills(tournament), Skill().mu
        order = sorted(
            tournament.present,
            key=lambda each: (each.user_id is None, -skills.get(each.user_id, unrated)),
        )
        seeded = [each._replace(seed=seed) for seed, each in enumerate(order, 1)]
        await self._store.record(
            tournament.id, seeded, stage=Stage.RUNNING, since=self._clock.now()
        )

    async def close(
        self,
        tournament: Tournament,
        stage: Stage,
        placed: Sequence[Entrant] = (),
        *,
        for_good: bool = False,
    ) -> None:
        plan, now = tournament.plan, self._clock.now()
        zone = (await self._servers.settings(plan.guild_id)).time_zone
        sequel = None if for_good else timing.next_week(plan, stage, zone, now)
        await self._store.close(tournament.id, stage, now, placed, sequel)

    async def call_off(self, tournament_id: int, *stages: Stage) -> None:
        """With its series, if it is at one of these stages."""
        async with self.holding(tournament_id) as tournament:
            if tournament.stage in stages:
                await self.close(tournament, Stage.CANCELLED, for_good=True)

    async def scores(self, tournament: Tournament) -> dict[Pairing, Sequence[int]]:
        """So far, of the pairings that are being played."""
        found: dict[Pairing, Sequence[int]] = {}
        for pairing, match_id in (await self._store.matches_of(tournament)).items():
            with suppress(RefusedError):
                match = (await self._registry.get(match_id)).match
                found[pairing] = match.scores if match else (0, 0)
        return found

    async def _step(self, tournament: Tournament) -> bool:
        """True if it stored something, after which the tournament is read again."""
        if not tournament.stage.is_open:
            for match_id in (await self._store.matches_of(tournament)).values():
                with suppress(RefusedError):
                    await self._registry.change(
                        match_id, partial(presence.end, status=Status.STOPPED)
                    )
            return False
        if await self._remove_barred(tournament):
            return True
        if tournament.stage is Stage.SIGN_UP:
            return await self._close_sign_up(tournament)
        if timing.pairs_late_entries(tournament, self._clock.now()) and tournament.undecided:
            late = swiss.late_pairings(tournament.active, tournament.pairings)
            if late:
                await self._store.record(tournament.id, paired=late)
                return True
        if tournament.undecided:
            return await self._run_round(tournament)
        await self._pair_or_finish(tournament)
        return True

    def _is_due(self, tournament: Tournament) -> bool:
        # Timers may fire a hair early by the wall clock.
        is_time = timing.due_at(tournament) <= self._clock.now() + 0.01
        return is_time and not self._pauses.covers(tournament.plan.venue)

    async def _remove_barred(self, tournament: Tournament) -> bool:
        """Whoever a manager has excluded, or has been forgotten."""
        excluded = set(await self._exclusions.excluded(tournament.plan.guild_id))
        barred = [e for e in tournament.people if (e.user_id or 0) < 0 or e.user_id in excluded]
        if barred and tournament.stage is Stage.SIGN_UP:
            # So that someone who is let back in can join again.
            await self._store.strike(tournament.id, barred)
        elif barred:
            removed = [each._replace(attendance=Attendance.REMOVED) for each in barred]
            await self._store.record(tournament.id, removed)
        return bool(barred)

    async def _close_sign_up(self, tournament: Tournament) -> bool:
        if not self._is_due(tournament):
            return False
        if not tournament.can_begin:
            await self.close(tournament, Stage.TOO_FEW)
        elif timing.is_missed(tournament.plan, self._clock.now()):
            await self.close(tournament, Stage.MISSED)
        else:
            await self.begin(tournament)
        return True

    async def _pair_or_finish(self, tournament: Tournament) -> None:
        system = SYSTEMS[tournament.plan.system]
        field = len(tournament.seeded), tournament.active, tournament.pairings
        if paired := await asyncio.to_thread(system.next_round, *field):
            await self._store.record(tournament.id, paired=paired, since=self._clock.now())
            return
        people = [each for each in tournament.seeded.values() if each.user_id]
        placed = []
        for seed, place in system.places(*field).items():
            entrant = tournament.seeded[seed]
            # A title is not to be had from computers alone.
            has_title = place == 1 and entrant in people and len(people) >= MIN_PLAYERS
            placed.append(entrant._replace(place=place, has_title=has_title))
        await self.close(tournament, Stage.FINISHED, placed)

    async def _run_round(self, tournament: Tournament) -> bool:
        started, is_time_up = await self._start_matches(tournament), self._is_due(tournament)
        results: list[Pairing] = []
        absent: list[Entrant] = []
        for pairing in tournament.undecided:
            players = [tournament.seeded[seed] for seed in pairing.players]
            if pairing not in started:
                chance = Random(self._tuning.computer_seeds.getrandbits(64))
                play = partial(outcomes.between_computers, pairing, tournament.plan.target, chance)
                results.append(await asyncio.to_thread(play))
                continue
            try:
                step = partial(_enforced, players=players, is_time_up=is_time_up)
                table = await self._registry.change(started[pairing], step)
            except RefusedError:
                # Its saved data is damaged.
                results.append(outcomes.decided(pairing, [0, 1], [0, 0]))
                continue
            if table.info.status is Status.UNREACHABLE:
                await self.close(tournament, Stage.CANCELLED, for_good=True)
                return True
            if not table.info.status.is_open:
                result, seeds = outcomes.of_match(pairing, table, players)
                results.append(result)
                absent += [each for each in players if each.seed in seeds and each.is_present]
        if results:
            withdrawn = [each._replace(attendance=Attendance.ABSENT) for each in absent]
            await self._store.record(tournament.id, withdrawn, results)
        return bool(results)

    async def _start_matches(self, tournament: Tournament) -> dict[Pairing, int]:
        """The match of each undecided pairing that has a person in it."""
        started, new = await self._store.matches_of(tournament), []
        try:
            for pairing in tournament.undecided:
                players = [tournament.seeded[seed] for seed in pairing.players]
                if pairing not in started and any(each.user_id for each in players):
                    started[pairing] = await self._start(tournament, pairing, players)
                    new.append(started[pairing])
        finally:
            # Only now, or the last tables would be dealt in a queue behind the first ones' moves.
            for match_id in new:
                self._registry.announce(await self._registry.get(match_id))
        return started

    async def _start(self, tournament: Tournament, pairing: Pairing, players: list[Entrant]) -> int:
        plan = tournament.plan
        seats = tuple(
            Seat(each.user_id, each.name)
            if each.user_id
            else replace(lobby.computer(Level.MEDIUM), name=str(each.number))
            for each in players
        )
        spec = MatchSpec(tournament.plan.venue, seats, Rules(plan.target), plan.pace)
        table = await self._admission.start_match(
            spec._replace(source=tournament.source(pairing), placing=Placing.HANDS, in_contest=True)
        )
        return table.info.id


def _enforced(table: Table, players: list[Entrant], is_time_up: bool) -> Table:
    """Leaving is resigning, so that it spares no rating. Being removed costs none."""
    for at, player in enumerate(players):
        if table.info.status.is_open and player.attendance is Attendance.LEFT:
            table = presence.resign(table, table.info.seats[at].user_id or 0)
    if removed := [at for at, player in enumerate(players) if not player.is_present]:
        return presence.forfeit(table, removed)
    return presence.call_last_deal(table) if is_time_up else table
