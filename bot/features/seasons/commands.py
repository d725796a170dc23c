"""`/bendomino-admin season`: how seasons end, where their podium goes, and ending one by hand."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.days import Days
from bot.chat.incoming.managers import MANAGERS, TEXT_CHANNELS, TextChannelOption, managed
from bot.chat.incoming.permissions import IN_CHANNEL
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.keeper import Keeper
from bot.chat.outgoing.cards import Card, Option, rows
from bot.chat.settings_card import ClubOpened, ManagedSettings, Needs, Setting, SettingsCard, Topic
from bot.features.seasons.keeper import Seasons
from bot.features.seasons.podium import end_line
from bot.features.seasons.queries import SeasonQueries
from bot.features.seasons.rhythm import Rhythm, SeasonPlan
from bot.i18n.translator import translatable
from bot.storage.models import Venue
from bot.storage.servers import ServerStore
from bot.wording.shared_buttons import question
from bot.wording.text import channel_mention, lines

_RHYTHMS = translatable(
    {
        Rhythm.MONTHLY: "Every month",
        Rhythm.QUARTERLY: "Every quarter",
        Rhythm.BY_HAND: "By hand",
    }
)
_LINES = translatable(
    {
        Rhythm.MONTHLY: "**Season:** {season}. A new one begins every month.",
        Rhythm.QUARTERLY: "**Season:** {season}. A new one begins every quarter.",
        Rhythm.BY_HAND: "**Season:** {season}. It ends when a manager starts the next.",
    }
)


@dataclass
class SeasonSetup:
    card: SettingsCard
    channels: AllowedChannels
    days: Days
    keeper: Keeper
    queries: SeasonQueries
    seasons: Seasons
    servers: ServerStore

    @Command(
        "season",
        "Start a new season now, or have seasons end by themselves",
        MANAGERS,
        ends=Field("When a season ends", _RHYTHMS),
        channel=Field("Where to post the podium"),
    )
    async def season(
        self, request: Request, ends: Rhythm | None = None, channel: TextChannelOption = None
    ) -> None:
        if ends or channel:
            await self._choose(request, ends, channel)
            await self.card.show(request, Topic.SEASONS)
        else:
            await self._ask(request)

    @menu("set-seasons")
    async def pick_rhythm(self, request: Request, rhythm: Rhythm) -> None:
        await self.season(request, ends=rhythm)

    @menu("set-podium")
    async def pick_channel(self, request: Request, channel_id: int) -> None:
        await self.season(request, channel=channel_id)

    @button("season")
    async def begin_season(self, request: Request, season: int) -> None:
        guild_id, today = managed(request), (await self.days.now(request)).date()
        plan = await self._plan_here(request)
        if not await self.seasons.end(guild_id, season - 1, today, plan.chosen(today, today)):
            raise DeclinedError(
                "That season has already begun: use `/bendomino leaderboard` to see it."
            )
        self._wake(guild_id, plan)
        text = request.tr(
            "Season {season} has begun. `/bendomino leaderboard season:{old}` shows the old board.",
            season=season,
            old=season - 1,
        )
        await request.reply.update((text,))

    async def open_club(self, asked: ClubOpened) -> Topic:
        rhythm = (await self.queries.plan(managed(asked.request))).rhythm
        wanted = Rhythm.MONTHLY if rhythm is Rhythm.BY_HAND else rhythm
        await self._choose(asked.request, wanted, asked.channel_id)
        return Topic.SEASONS

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        tr, guild_id = asked.request.tr, managed(asked.request)
        server, plan = await self.servers.settings(guild_id), await self.queries.plan(guild_id)
        text = [tr(_LINES[plan.rhythm], season=server.season)]
        if ends_at := plan.ends_at(server.time_zone):
            text.append(end_line(tr, server.season, ends_at))
        needs: tuple[Needs, ...] = ()
        if plan.channel_id and self.channels.exists(guild_id, plan.channel_id):
            where = channel_mention(plan.channel_id)
            text.append(tr("-# Its podium is posted in {channel}.", channel=where))
            needs = (Needs(IN_CHANNEL, plan.channel_id),)
        elif plan.channel_id:
            text.append(tr("⚠️ The podium's channel is deleted: choose another."))
        rhythms = (Option(tr(name), each, each is plan.rhythm) for each, name in _RHYTHMS.items())
        end = self.ask_to_end.button(tr("Start season {season}", season=server.season + 1))
        controls: Card = (
            self.pick_rhythm.menu(rhythms),
            self.pick_channel.picker(tr("Where to post the podium"), kinds=TEXT_CHANNELS),
            *rows([end]),
        )
        return [Setting(Topic.SEASONS, lines(*text), controls, needs)]

    async def _ask(self, request: Request) -> None:
        tr, old = request.tr, (await self.servers.settings(managed(request))).season
        channel_id = (await self._plan_here(request)).channel_id
        text = lines(
            tr(
                "## Start season {season}?\nThe leaderboard and ratings begin afresh. Nothing is deleted: `/bendomino leaderboard season:{old}` keeps showing the old board.",
                season=old + 1,
                old=old,
            ),
            tr("-# Its podium is posted in {channel}.", channel=channel_mention(channel_id))
            if channel_id
            else None,
        )
        confirm = self.begin_season.button(tr("Start season {season}", season=old + 1), old + 1)
        await request.reply.update(question(tr, text, confirm))

    ask_to_end = button("end-season")(_ask)

    async def _plan_here(self, request: Request) -> SeasonPlan:
        """With the manager's channel for the podium, if no other will do and that one will."""
        guild_id = managed(request)
        plan = await self.queries.plan(guild_id)
        choices = plan.channel_id, request.parent_id or request.venue.channel_id
        postable = (each for each in choices if self.channels.can_post(guild_id, each))
        return plan._replace(channel_id=next(postable, plan.channel_id))

    async def _choose(
        self, request: Request, rhythm: Rhythm | None, channel_id: int | None
    ) -> None:
        guild_id, plan = managed(request), await self._plan_here(request)
        if channel_id or not (plan.channel_id or rhythm is Rhythm.BY_HAND):
            plan = plan._replace(channel_id=channel_id or request.venue.channel_id)
            self.channels.require_postable(guild_id, plan.channel_id)
        if rhythm and rhythm is not plan.rhythm:
            today = (await self.days.now(request)).date()
            season = (await self.servers.settings(guild_id)).season
            before = await self.queries.ended(guild_id, season - 1)
            plan = plan._replace(rhythm=rhythm).chosen(today, before.next_day if before else today)
        await self.queries.choose(guild_id, plan)
        self._wake(guild_id, plan)

    def _wake(self, guild_id: int, plan: SeasonPlan) -> None:
        self.keeper.thing(Seasons, guild_id, Venue(guild_id, plan.channel_id)).wake()
