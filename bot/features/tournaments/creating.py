"""`/bendomino-tournament create`."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

import discord
from discord import ButtonStyle
from discord.app_commands import AppCommandContext, Range

from bot.chat.incoming import permissions
from bot.chat.incoming.buttons import button
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.commands import Command, Field, Group
from bot.chat.incoming.person_limit import Limit, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.incoming.sight import Sights
from bot.chat.keeper import Keeper
from bot.chat.outgoing import troubles
from bot.chat.outgoing.cards import Card
from bot.chat.settings_card import EVENING
from bot.features.tournaments.access import manages_events
from bot.features.tournaments.card import SYSTEM_NAMES
from bot.features.tournaments.keeper import TournamentMessages, Tournaments
from bot.features.tournaments.managing.roles import TournamentSettings
from bot.features.tournaments.models import Plan
from bot.features.tournaments.names import moment_text, title_text
from bot.features.tournaments.pairing.pairings import System
from bot.features.tournaments.schedule.start_times import read_start, require_ahead
from bot.features.tournaments.store import TournamentStore
from bot.i18n.translator import Translator, translatable
from bot.runtime.locks import Locks
from bot.storage.exclusions import ExclusionStore
from bot.storage.models import Pace
from bot.storage.servers import ServerStore
from bot.wording.shared_buttons import question
from bot.wording.terms import PACE, TARGET, Target
from bot.wording.text import channel_mention, lines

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
_LEAST_NOTICE = timedelta(hours=1)
# Stands for a name's colon in a custom id, where colons part the arguments.
_COLON = "\N{MODIFIER LETTER COLON}"


@dataclass
class Creating:
    channels: AllowedChannels
    exclusions: ExclusionStore
    keeper: Keeper
    messages: TournamentMessages
    limits: PersonLimits
    servers: ServerStore
    settings: TournamentSettings
    sights: Sights
    store: TournamentStore

    def __post_init__(self) -> None:
        self._counting = Locks[int]()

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
        computers=Field(
            "Fill the field with computers if only one or two join (yes unless you choose)"
        ),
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
        computers: bool = True,
    ) -> None:
        guild_id, now = request.venue.scope_id, discord.utils.utcnow()
        await self._require_welcome(request)
        if weekly and not start:
            raise DeclinedError(
                "A weekly tournament needs a time: give one, such as `Friday 20:00`."
            )
        self.limits.spend(_ATTEMPTS, request)
        server = await self.servers.settings(guild_id)
        where = guild_id, request.venue.channel_id, request.user_id
        plan = Plan(*where, name.strip(), system, target, pace or server.pace, None, weekly)
        plan = plan._replace(fills=computers)
        if not start:
            await self._open(request, plan)
            return
        tr, zone = request.tr, server.time_zone
        moment = await asyncio.to_thread(
            read_start, start, tr.locale, zone, now, request.reply.locale
        )
        await self._require_room(request)
        await request.reply.send(_question(tr, plan, moment.astimezone(zone)))

    @button("t-create")
    async def confirm(
        self,
        request: Request,
        system: System,
        target: int,
        pace: Pace,
        starts_at: int,
        weekly: bool,
        name: str,
        fills: bool = True,
    ) -> None:
        await self._require_welcome(request)
        require_ahead(starts_at, discord.utils.utcnow())
        where = request.venue.scope_id, request.venue.channel_id, request.user_id
        title = name.replace(_COLON, ":")
        plan = Plan(*where, title, system, target, pace, starts_at, weekly, fills=fills)
        await self._open(request, plan)

    async def open_weekly(self, request: Request, channel_id: int, weekday: int) -> None:
        """A manager's game night, in the evening of that day, unless the server has one."""
        guild_id, now = request.venue.scope_id, discord.utils.utcnow()
        server = await self.servers.settings(guild_id)
        today = now.astimezone(server.time_zone).date()
        day = today + timedelta(days=(weekday - today.weekday()) % 7)
        starts = (
            datetime.combine(day + timedelta(weeks=n), EVENING, server.time_zone) for n in (0, 1)
        )
        starts_at = next(each for each in starts if each > now + _LEAST_NOTICE).timestamp()
        where = guild_id, channel_id, request.user_id
        plan = Plan(*where, "", System.SWISS, _USUAL_TARGET, Pace.LIVE, starts_at, weekly=True)
        async with self._counting.of(guild_id):
            if any(each.plan.weekly for each in await self.store.open_in(guild_id)):
                return
            await self._require_room(request)
            tournament_id = await self.store.create(plan, now.timestamp())
        self.keeper.thing(Tournaments, tournament_id, plan.venue).wake()

    async def _open(self, request: Request, plan: Plan) -> None:
        now = discord.utils.utcnow().timestamp()
        async with self._counting.of(plan.guild_id):
            await self._require_room(request, plan)
            tournament_id = await self.store.create(plan, now)
        try:
            with suppress(*troubles.DISCORD_ERRORS):
                if request.reply.is_tap:
                    await request.reply.update((request.tr("The tournament is open for sign-up."),))
                answer = await request.reply.placeholder(public=True)
                self.messages.take(tournament_id, plan.venue, answer)
        finally:
            # Whatever became of the answer, the tournament is saved and its message must follow.
            self.keeper.thing(Tournaments, tournament_id, plan.venue).wake()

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

    async def _require_room(self, request: Request, new: Plan | None = None) -> None:
        plans = [each.plan for each in await self.store.open_in(request.venue.scope_id)]
        if new and new.starts_at and new in plans:
            raise DeclinedError(
                "You have already created that tournament: look for it in this channel."
            )
        if len(plans) >= OPEN_PER_SERVER:
            seen = await self.sights.of(request).among(plan.channel_id for plan in plans)
            if not seen:
                raise DeclinedError(
                    "This server has {limit} open tournaments, the most it can have: wait for one to end.",
                    limit=OPEN_PER_SERVER,
                )
            raise DeclinedError(
                "This server has {limit} open tournaments, the most it can have: finish or cancel one in {channels}.",
                limit=OPEN_PER_SERVER,
                channels=request.tr.listed(map(channel_mention, seen)),
            )
        own = next((plan for plan in plans if plan.organiser_id == request.user_id), None)
        if own and not manages_events(request):
            raise DeclinedError(
                "You already organise a tournament in {channel}: finish or cancel it first.",
                channel=channel_mention(own.channel_id),
            )


def _question(tr: Translator, plan: Plan, start: datetime) -> Card:
    starts_at, zone = int(start.timestamp()), str(start.tzinfo)
    text = lines(
        f"## {title_text(tr, plan)}",
        tr("**Is this the right start?** By your own clock: {when}", when=moment_text(starts_at)),
        tr(
            "In this server's time zone: {day} {time} ({zone})",
            day=tr.day(start),
            time=tr.time(start),
            zone=zone.replace("_", " "),
        ),
        tr("It is held again every week at that time.") if plan.weekly else None,
        tr("-# A manager can change the zone with `/bendomino-admin timezone`.")
        if zone == "UTC"
        else None,
    )
    choices = plan.system, plan.target, plan.pace, starts_at, plan.weekly
    name = plan.title.replace(":", _COLON)
    create = Creating.confirm.button(tr("Create"), *choices, name, plan.fills)
    return question(tr, text, create, ButtonStyle.primary)
