"""Opening, joining and starting matches, within the limits that keep anyone from hogging."""

import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from bot.cluster.peers import Peers
from bot.cluster.turn_taking import TurnTaking
from bot.engine.rules import Rules
from bot.runtime.locks import Locks
from bot.runtime.strain import Strain
from bot.runtime.tuning import Tuning
from bot.storage.exclusions import ExclusionStore
from bot.storage.lobbies import LobbyStore
from bot.storage.matches import MatchStore
from bot.storage.models import EVERYWHERE, Pace, Seat, Stakes, Status, TableInfo, Venue
from bot.storage.people import PeopleStore
from bot.tables import lobby, presence, scoring
from bot.tables.clock import Clock, self_start
from bot.tables.refusals import Refusal, RefusedError
from bot.tables.registry import Registry
from bot.tables.table import Table

TABLES_PER_PERSON = 10

_DAY_SECONDS = 86_400
# A guest cannot move an idle match on, and its chat has no threads to start another in.
_GUEST_IDLE_SECONDS = 900.0


class Placing(Enum):
    """Whether a match gets a public table, which holds its channel."""

    TABLE = auto()
    TABLE_IF_FREE = auto()
    HANDS = auto()


class MatchSpec(NamedTuple):
    venue: Venue
    seats: tuple[Seat, ...]
    rules: Rules
    pace: Pace
    stakes: Stakes = Stakes.RATED
    source: str | None = None
    placing: Placing = Placing.TABLE
    in_contest: bool = False
    asked_at: float = math.inf


@dataclass
class Admission:
    """A new table is not announced: its caller may post its first message, then announces it."""

    _clock: Clock
    _exclusions: ExclusionStore
    _lobbies: LobbyStore
    _matches: MatchStore
    _peers: Peers
    _people: PeopleStore
    _registry: Registry
    _strain: Strain
    _tuning: Tuning
    _turns: TurnTaking

    def __post_init__(self) -> None:
        self._locks = Locks[int]()

    async def open_lobby(self, spec: MatchSpec) -> Table:
        async with self._counting(spec.venue, *spec.seats):
            return await self._create(spec, await self._admitted(spec))

    async def start_match(
        self, spec: MatchSpec, check: Callable[[], Awaitable[None]] | None = None
    ) -> Table:
        """Deal at once. If the spec's source already has a match, that is the answer.

        `check` may refuse, at a moment when none of these people can be seated elsewhere.
        """
        async with self._counting(spec.venue, *spec.seats):
            if spec.source and (match_id := await self._lobbies.match_from(spec.source)):
                return await self._registry.get(match_id)
            if check:
                await check()
            table = await self._admitted(spec)
            return await self._create(spec, lobby.begin(table, await self.judge(table.info)))

    async def start_lobby(self, match_id: int, user_id: int) -> Table:
        async with self._counting(await self._venue_of(match_id)):
            judge = await self.judge((await self._without_excluded(match_id)).info)
            step = partial(lobby.start, user_id=user_id, judge=judge)
            return await self._registry.change(match_id, step)

    async def start_if_due(self, match_id: int) -> None:
        """Start a full lobby whose host has changed nothing for a while."""
        async with self._counting(await self._venue_of(match_id)):
            judge = await self.judge((await self._without_excluded(match_id)).info)

            def step(table: Table) -> Table:
                is_due = self_start(table.info) and self._clock.is_due(table)
                return lobby.begin(table, judge) if is_due else table

            await self._registry.change(match_id, step)

    async def join(self, match_id: int, person: Seat) -> Table:
        async with self._counting(await self._venue_of(match_id), person):
            # A full or started table is the better explanation, so it comes first.
            table = lobby.join(await self._registry.get(match_id), person)
            if await self._lobbies.was_removed(match_id, person.user_id or 0):
                raise RefusedError(Refusal.REMOVED)
            await self.require_free_person(table.info.venue.scope_id, person.user_id or 0)
            seat = await self._with_settings(person)
            return await self._registry.change(match_id, lambda table: lobby.join(table, seat))

    async def remove(self, match_id: int, host_id: int, unwanted_id: int) -> None:
        step = partial(lobby.remove_person, user_id=host_id, unwanted_id=unwanted_id)
        async with self._counting(await self._venue_of(match_id)):
            step(await self._registry.get(match_id))
            await self._lobbies.note_removed(match_id, unwanted_id)
            await self._registry.change(match_id, step)

    async def unseat_excluded(self, guild_id: int, user_id: int) -> None:
        async with self._locks.of(guild_id):
            # Whoever was being seated meanwhile is seated by now.
            theirs = {*await self._matches.open_for(user_id)}
            for match_id in theirs.intersection(await self._matches.open_in(guild_id)):
                with suppress(RefusedError):
                    await self._without_excluded(match_id)

    async def _without_excluded(self, match_id: int) -> Table:
        """Asked again at the start, as the bot may have been killed just after an exclusion."""
        excluded = await self._exclusions.excluded((await self._venue_of(match_id)).scope_id)
        return await self._registry.change(match_id, partial(lobby.without, user_ids=excluded))

    async def judge(self, info: TableInfo) -> lobby.Judge:
        """For the people now seated."""
        today, people = 0, [seat.user_id or 0 for seat in info.people]
        if not (info.is_solo or info.computers):
            since = self._clock.now() - _DAY_SECONDS
            today = await self._lobbies.rated_among(info.venue.scope_id, people, since)
        return partial(scoring.stakes_of, rated_today=today, rated_target=self._tuning.rated_target)

    async def require_room(self, scope_id: int, *user_ids: int) -> None:
        for user_id in user_ids:
            await self.require_free_person(scope_id, user_id)
        if not self._strain.has_room:
            raise RefusedError(Refusal.BOT_IS_FULL)
        if scope_id == EVERYWHERE.scope_id:
            return
        if len(await self._matches.open_in(scope_id)) >= self._tuning.tables_per_server:
            raise RefusedError(Refusal.SERVER_LIMIT, limit=self._tuning.tables_per_server)

    @asynccontextmanager
    async def _counting(self, venue: Venue, *newcomers: Seat) -> AsyncIterator[None]:
        """Counting and seating are one step, or taps at the same moment could pass a limit.

        Only the place and the people wait. In one queue for all servers, the repeated taps of
        those who waited would come faster than a busy bot could refuse them.
        """
        self._peers.require_own(venue.scope_id)
        people = {seat.user_id for seat in newcomers if seat.user_id}
        async with AsyncExitStack() as held:
            # In order, so that no two wait for each other.
            for id_ in sorted({venue.scope_id, venue.channel_id}):
                await held.enter_async_context(self._locks.of(id_))
            for user_id in sorted(people):
                await held.enter_async_context(self._turns.counting(user_id))
            yield

    async def _venue_of(self, match_id: int) -> Venue:
        return (await self._registry.get(match_id)).info.venue

    async def _admitted(self, spec: MatchSpec) -> Table:
        seats = tuple([await self._with_settings(seat) for seat in spec.seats])
        info = TableInfo(
            0, spec.venue, spec.rules, spec.pace, seats, stakes=spec.stakes, source=spec.source
        )
        return Table(info).amended(in_contest=spec.in_contest)

    async def _create(self, spec: MatchSpec, table: Table) -> Table:
        info = table.info
        holder = (
            None if spec.placing is Placing.HANDS else await self._holder_of(info.venue.channel_id)
        )
        # A command that was held up, and given again meanwhile, must not displace its twin's match.
        is_taken = holder is not None and (
            holder.opened_at > spec.asked_at or not self._gives_way(holder)
        )
        if is_taken and spec.placing is Placing.TABLE:
            is_lobby = holder is not None and holder.status is Status.LOBBY
            raise RefusedError(Refusal.LOBBY_HERE if is_lobby else Refusal.CHANNEL_BUSY)
        if (
            holder
            and holder.is_practice
            and info.is_practice
            and holder.seat_of(info.people[0].user_id or 0) is not None
        ):
            raise RefusedError(Refusal.OWN_PRACTICE)
        # A contest cannot wait for room, and has limits of its own.
        if not info.in_contest:
            people = (seat.user_id or 0 for seat in info.people)
            await self.require_room(info.venue.scope_id, *people)
        if holder and not is_taken:
            await self._registry.change(holder.id, presence.give_up_table)
        self._strain.note_opened()
        has_table = not is_taken and spec.placing is not Placing.HANDS
        return await self._registry.create(table.amended(has_table=has_table))

    def _gives_way(self, holder: TableInfo) -> bool:
        delivery = holder.venue.delivery
        is_idle = self._clock.now() - holder.since > _GUEST_IDLE_SECONDS
        is_slow = holder.pace is Pace.SLOW and holder.status is Status.PLAYING
        return (
            holder.is_practice
            or (is_slow and delivery.hands_by_dm)
            or (is_idle and not delivery.may_post)
        )

    async def _with_settings(self, seat: Seat) -> Seat:
        if seat.user_id is None:
            return seat
        return replace(seat, auto_draw=(await self._people.preferences(seat.user_id)).auto_draw)

    async def require_free_person(self, scope_id: int, user_id: int) -> None:
        if await self._exclusions.is_excluded(scope_id, user_id):
            raise RefusedError(Refusal.EXCLUDED, user_id=user_id)
        if len(await self._matches.open_for(user_id, even_if_away=False)) >= TABLES_PER_PERSON:
            raise RefusedError(Refusal.PERSON_LIMIT, limit=TABLES_PER_PERSON)

    async def _holder_of(self, channel_id: int) -> TableInfo | None:
        if (match_id := self._registry.open_at(channel_id)) is not None:
            # Reading a match that turns out to be unreadable frees its channel.
            with suppress(RefusedError):
                return (await self._registry.get(match_id)).info
        return None
