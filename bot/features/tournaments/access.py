"""Finds the tournament that a request is about, and says who may organise it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.keeper import Keeper
from bot.features.tournaments.director import Director
from bot.features.tournaments.keeper import TournamentMessages, Tournaments
from bot.features.tournaments.models import Stage, Tournament
from bot.storage.exclusions import ExclusionStore
from bot.tables.refusals import Refusal, RefusedError
from bot.wording import refusals


def manages_events(request: Request) -> bool:
    return request.permissions.manage_events or request.permissions.manage_guild


def require_organiser(request: Request, tournament: Tournament) -> None:
    if not (request.user_id == tournament.plan.organiser_id or manages_events(request)):
        raise DeclinedError(
            "Only the organiser, or someone with Manage Events, can do that: ask one of them."
        )


def require_sign_up(request: Request, tournament: Tournament) -> None:
    require_organiser(request, tournament)
    if tournament.stage is not Stage.SIGN_UP:
        raise DeclinedError("This tournament has already started: tap **My match** or **Watch**.")


def require_open(tournament: Tournament) -> None:
    if not tournament.stage.is_open:
        raise DeclinedError(
            "That tournament is over: `/bendomino history` has the past ones, and `/bendomino-tournament create` makes a new one."
        )


@dataclass
class TournamentAccess:
    _director: Director
    _exclusions: ExclusionStore
    _keeper: Keeper
    _messages: TournamentMessages
    _sights: Sights

    async def get(self, request: Request, tournament_id: int) -> Tournament:
        return await self._in_sight(request, await self._director.read(tournament_id))

    @asynccontextmanager
    async def changing(self, request: Request, tournament_id: int) -> AsyncIterator[Tournament]:
        """For a tap that changes an open tournament, which then moves on and is shown."""
        if tap := await request.reply.acknowledge():
            self._messages.tapped(tournament_id, tap)
        try:
            async with self._director.holding(tournament_id) as tournament:
                require_open(await self._in_sight(request, tournament))
                # An organiser who is excluded leaves it to those who manage events.
                if request.user_id == tournament.plan.organiser_id and not manages_events(request):
                    await self.require_not_excluded(request, tournament)
                yield tournament
        finally:
            self._keeper.wake(Tournaments, tournament_id)

    async def require_not_excluded(self, request: Request, tournament: Tournament) -> None:
        if await self._exclusions.is_excluded(tournament.plan.guild_id, request.user_id):
            raise RefusedError(Refusal.EXCLUDED)

    async def _in_sight(self, request: Request, tournament: Tournament) -> Tournament:
        plan = tournament.plan
        if plan.guild_id != request.venue.scope_id:
            raise DeclinedError(refusals.UNKNOWN_BUTTON)
        people = plan.organiser_id, *(each.user_id for each in tournament.entrants)
        if not await self._sights.of(request).shows(plan.channel_id, people):
            raise DeclinedError(
                "That tournament is in a channel that you cannot see: pick another in `/bendomino history`."
            )
        return tournament
