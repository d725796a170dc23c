"""`/bendomino-admin`: a server's defaults, channels, threads, time zone and seasons."""

from dataclasses import dataclass

from discord import app_commands

from bot.chat.incoming import permissions
from bot.chat.incoming.buttons import button
from bot.chat.incoming.channels import AllowedChannels, daily_post_line
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, AsChannelId, managed, ping_role_line
from bot.chat.incoming.request import DeclinedError, Request
from bot.features.admin import time_zones
from bot.features.admin.language import language_line
from bot.features.admin.queries import AdminQueries
from bot.storage.daily_posts import DailyPostStore
from bot.storage.models import Pace
from bot.storage.servers import ServerStore
from bot.wording.shared_buttons import question
from bot.wording.terms import PACE, PACES, TARGET, Target
from bot.wording.text import channel_mention, lines

_CHANNEL_LIMIT = 50


ChannelOption = app_commands.Transform[int | None, AsChannelId]


@dataclass
class ServerAdmin:
    servers: ServerStore
    queries: AdminQueries
    allowed: AllowedChannels
    daily_posts: DailyPostStore

    @Command("show", "Show this server's settings", MANAGERS)
    async def show(self, request: Request) -> None:
        await self._show(request)

    @Command("defaults", "Set the default target and pace", MANAGERS, target=TARGET, pace=PACE)
    async def defaults(
        self, request: Request, target: Target | None = None, pace: Pace | None = None
    ) -> None:
        if target is not None:
            await self.queries.choose(managed(request), "target", target)
        if pace is not None:
            await self.queries.choose(managed(request), "pace", pace)
        await self._show(request)

    @Command(
        "channels",
        "Keep matches to certain channels",
        MANAGERS,
        add=Field("Allow matches in this channel and its threads"),
        remove=Field("Take this channel off the list"),
        everywhere=Field("Clear the list, so that matches may start anywhere"),
    )
    async def channels(
        self,
        request: Request,
        add: ChannelOption = None,
        remove: ChannelOption = None,
        everywhere: bool = False,
    ) -> None:
        current = await self.allowed.of(managed(request))
        allowed = [] if everywhere else [each for each in current if each not in (add, remove)]
        allowed += [add] if add else []
        if len(allowed) > _CHANNEL_LIMIT:
            raise DeclinedError(
                "At most {limit} channels can be listed: remove one first.", limit=_CHANNEL_LIMIT
            )
        await self.queries.choose(managed(request), "channels", allowed)
        await self._show(request)

    @Command(
        "threads",
        "Open a thread for each match (needs Create Public Threads)",
        MANAGERS,
        on=Field("Whether each match opens its own thread"),
    )
    async def threads(self, request: Request, on: bool) -> None:
        guild_id = managed(request)
        permissions.require(request, permissions.FOR_OWN_THREAD if on else ())
        await self.queries.choose(guild_id, "own_thread", on)
        await self._show(request)

    @Command(
        "timezone",
        "Set the time zone in which this server gives times of day",
        MANAGERS,
        zone=Field("Type a large city near you", suggestions=time_zones.suggest),
    )
    async def time_zone(self, request: Request, zone: str) -> None:
        await self.queries.choose(managed(request), "time_zone", time_zones.named(zone))
        await self._show(request)

    @Command(
        "season", "Start a new season: the old board is archived, and nothing is deleted", MANAGERS
    )
    async def ask_for_season(self, request: Request) -> None:
        tr, old = request.tr, (await self.servers.settings(managed(request))).season
        text = tr(
            "## Start season {season}?\nThe leaderboard and ratings begin afresh. Nothing is deleted: `/bendomino leaderboard season:{old}` keeps showing the old board.",
            season=old + 1,
            old=old,
        )
        confirm = self.begin_season.button(tr("Start season {season}", season=old + 1), old + 1)
        await request.reply.send(question(tr, text, confirm))

    @button("season")
    async def begin_season(self, request: Request, season: int) -> None:
        if not await self.queries.begin_season(managed(request), season):
            raise DeclinedError(
                "That season has already begun: use `/bendomino leaderboard` to see it."
            )
        text = request.tr(
            "Season {season} has begun. `/bendomino leaderboard season:{old}` shows the old board.",
            season=season,
            old=season - 1,
        )
        await request.reply.update((text,))

    async def _show(self, request: Request) -> None:
        tr, settings = request.tr, await self.servers.settings(managed(request))
        pace, channels = tr(PACES[settings.pace]), await self.allowed.of(managed(request))
        text = lines(
            tr("## Bendomino on this server"),
            tr.plural(
                "**Default match:** to {count} point. {pace}.",
                "**Default match:** to {count} points. {pace}.",
                settings.target,
                pace=pace,
            ),
            tr(
                "**Channels:** {channels}",
                channels=tr.listed(map(channel_mention, channels)),
            )
            if channels
            else tr(
                "**Channels:** those that were listed are deleted, so matches may start anywhere."
            )
            if settings.channels
            else tr("**Channels:** matches may start anywhere."),
            tr(
                "**Threads:** each match opens its own thread. I need the Create Public Threads permission for that."
            )
            if settings.own_thread
            else tr(
                "**Threads:** matches are played in the channel. To open a thread for each, I need the Create Public Threads permission."
            ),
            tr("**Time zone:** {zone}", zone=time_zones.label(tr, settings.time_zone.key)),
            daily_post_line(tr, await self.daily_posts.of(managed(request)), self.allowed),
            ping_role_line(tr, settings.ping_role_id),
            language_line(tr, request.shared_tr),
            tr("**Season:** {season}", season=settings.season),
        )
        await request.reply.send((text,))
