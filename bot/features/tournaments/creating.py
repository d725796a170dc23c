"""`/bendomino-tournament create`."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import discord
from discord.app_commands import AppCommandContext, Range

from bot.chat.incoming import permissions
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.commands import Command, Field, Group
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing import troubles
from bot.features.tournaments.access import manages_events
from bot.features.tournaments.card import SYSTEM_NAMES
from bot.features.tournaments.keeper import TournamentKeeper
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.roles import TournamentSettings
from bot.features.tournaments.start_times import read_start
from bot.i18n.translator import translatable
from bot.storage.exclusions import ExclusionStore
from bot.storage.models import Pace
from bot.storage.servers import ServerStore
from bot.storage.tournament_models import Plan
from bot.storage.tournaments import Listed, TournamentStore
from bot.wording.terms import PACE, TARGET, Target
from bot.wording.text import channel_mention

# With no default permissions, as a manager can open it to everyone.
TOURNAMENTS = Group(
    "bendomino-tournament",
    translatable("Bendomino tournaments that run themselves"),
    AppCommandContext(guild=True),
)
OPEN_PER_SERVER = 5
_ATTEMPTS = Limit("tournaments", 12, per_seconds=60)
# The shortest match that is rated. A server's usual 100 would take all night.
_USUAL_TARGET = 30


@dataclass
class Creating:
    channels: AllowedChannels
    exclusions: ExclusionStore
    keeper: TournamentKeeper
    limits: PersonLimits
    servers: ServerStore
    settings: TournamentSettings
    store: TournamentStore

    def __post_init__(self) -> None:
        self._counting = asyncio.Lock()

    @Command(
        "create",
        "Hold a tournament for 3 to 128 players in this channel",
        TOURNAMENTS,
        name=Field("What to call it"),
        system=Field("In Swiss, the default, everyone plays every round", SYSTEM_NAMES),
        start=Field("Such as: in 30 minutes, or Friday 20:00 (on your tap unless you choose)"),
        weekly=Field("Hold it again at the same time every week"),
        target=TARGET._replace(
            description=translatable("The points that win a match (30 unless you choose)")
        ),
        pace=PACE,
    )
    async def create(
        self,
        request: Request,
        name: Range[str, 1, 32] = "",
        system: System = System.SWISS,
        start: Range[str, 1, 60] = "",
        weekly: bool = False,
        target: Target = _USUAL_TARGET,
        pace: Pace | None = None,
    ) -> None:
        guild_id, now = request.venue.scope_id, discord.utils.utcnow()
        await self._require_welcome(request)
        if weekly and not start:
            raise DeclinedError(
                "A weekly tournament needs a time: give one, such as `Friday 20:00`."
            )
        self.limits.spend(_ATTEMPTS, request)
        server, starts_at = await self.servers.settings(guild_id), None
        if start:
            zone, locale = server.time_zone, request.tr.locale
            starts_at = (
                await asyncio.to_thread(read_start, start, locale, zone, now, request.tr.app.locale)
            ).timestamp()
        where = guild_id, request.venue.channel_id, request.user_id
        plan = Plan(*where, name.strip(), system, target, pace or server.pace, starts_at, weekly)
        async with self._counting:
            await self._require_room(request)
            tournament_id = await self.store.create(plan, now.timestamp())
        self.keeper.follow(Listed(tournament_id, plan, now.timestamp(), 0))
        try:
            with suppress(*troubles.DISCORD_ERRORS):
                answer = await request.reply.placeholder(public=True)
                self.keeper.take(tournament_id, answer, is_new=True)
        finally:
            # Whatever became of the answer, the tournament is saved and its message must follow.
            self.keeper.wake(tournament_id)
        if start and server.time_zone.key == "UTC" and not _is_relative(starts_at, now.timestamp()):
            await request.reply.tell(
                request.tr(
                    "I read that time in UTC. If that is wrong, a manager can set this server's zone with `/bendomino-admin timezone`; then cancel this tournament under **Organise** and create it again."
                )
            )

    async def _require_welcome(self, request: Request) -> None:
        guild_id = request.venue.scope_id
        if not manages_events(request):
            is_open = (await self.settings.of(guild_id)).open_to_all
            if not is_open or await self.exclusions.is_excluded(guild_id, request.user_id):
                raise DeclinedError(
                    "That needs Manage Events or Manage Server: ask someone who has it. A manager can open it to all with `/bendomino-admin tournaments`."
                )
        await self.channels.require(request, request.venue)
        needed = permissions.IN_THREAD if request.parent_id else permissions.IN_CHANNEL
        permissions.require(request, needed)

    async def _require_room(self, request: Request) -> None:
        plans = [each.plan for each in await self.store.open_in(request.venue.scope_id)]
        if len(plans) >= OPEN_PER_SERVER:
            raise DeclinedError(
                "This server has {limit} open tournaments, the most it can have: finish or cancel one in {channels}.",
                limit=OPEN_PER_SERVER,
                channels=request.tr.listed(map(channel_mention, {p.channel_id for p in plans})),
            )
        own = next((plan for plan in plans if plan.organiser_id == request.user_id), None)
        if own and not manages_events(request):
            raise DeclinedError(
                "You already organise a tournament in {channel}: finish or cancel it first.",
                channel=channel_mention(own.channel_id),
            )


def _is_relative(starts_at: float | None, now: float) -> bool:
    """A time of day falls on a whole minute. "In an hour" keeps the seconds of now."""
    return abs(((starts_at or 0) - now + 30) % 60 - 30) < 0.001
