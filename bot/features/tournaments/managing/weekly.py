"""The weekly game night, as a setting of the server."""

from dataclasses import dataclass

from bot.chat.incoming.buttons import menu
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.incoming.managers import managed
from bot.chat.incoming.permissions import IN_CHANNEL
from bot.chat.incoming.request import Request
from bot.chat.incoming.sight import Sights
from bot.chat.outgoing.cards import Option, rows
from bot.chat.settings_card import (
    ClubOpened,
    ManagedSettings,
    Needs,
    Setting,
    SettingsCard,
    Topic,
    evenings,
)
from bot.features.tournaments import buttons
from bot.features.tournaments.creating import Creating
from bot.features.tournaments.names import moment_text
from bot.features.tournaments.store import TournamentStore
from bot.wording.text import channel_mention, lines

_FOR_EVENTS = Needs(("create_events",))


@dataclass
class WeeklyNight:
    card: SettingsCard
    channels: AllowedChannels
    creating: Creating
    sights: Sights
    store: TournamentStore

    @menu("set-night")
    async def pick_day(self, request: Request, weekday: int) -> None:
        channel_id = request.parent_id or request.venue.channel_id
        self.channels.require_postable(managed(request), channel_id)
        await self.channels.require(request, request.venue)
        await self.creating.open_weekly(request, channel_id, weekday)
        await self.card.show(request, Topic.NIGHT)

    async def open_club(self, asked: ClubOpened) -> Topic | None:
        if asked.weekday is None:
            return None
        await self.creating.open_weekly(asked.request, asked.channel_id, asked.weekday)
        return Topic.NIGHT

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        request, tr = asked.request, asked.request.tr
        in_sight = await self.store.open_in_sight(self.sights.of(request))
        if night := next((each for each in in_sight if each.plan.weekly), None):
            text = lines(
                tr(
                    "**Game night:** every week in {channel}. Next: {when}.",
                    channel=channel_mention(night.plan.channel_id),
                    when=moment_text(night.plan.starts_at or 0),
                ),
                tr("-# With Create Events, I list it among the server's events."),
            )
            organise = buttons.ORGANISE.button(tr("Organise"), night.id)
            needs = _FOR_EVENTS, Needs(IN_CHANNEL, night.plan.channel_id)
            return [Setting(Topic.NIGHT, text, tuple(rows([organise])), needs)]
        if any(each.plan.weekly for each in await self.store.open_in(managed(request))):
            hidden = tr("**Game night:** every week, in a channel that you cannot see.")
            return [Setting(Topic.NIGHT, hidden, ())]
        days = (Option(label, day) for day, label in evenings(tr).items())
        choice = self.pick_day.menu(days, prompt=tr("Hold one in this channel every week"))
        return [Setting(Topic.NIGHT, tr("**Game night:** none."), (choice,))]
