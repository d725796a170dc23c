"""Ends a server's season when it is due, and posts its podium."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import partial

from bot.chat.events import DealPodium, RatingPodium
from bot.chat.incoming.channels import AllowedChannels
from bot.chat.keeper import ON_EVENT, Lasting, Stored, Thing
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.waiting_line import Need
from bot.features.seasons.podium import podium_card
from bot.features.seasons.queries import DEAL, RATING, Ended, Placed, SeasonQueries
from bot.features.seasons.rhythm import SeasonPlan
from bot.i18n.languages import Languages
from bot.runtime.events import Events
from bot.storage.models import Venue
from bot.storage.servers import ServerStore
from bot.tables.clock import Clock

# Discord does not tell of every change that opens a channel again.
_SHUT_SECONDS = 900
# For how long a podium waits for its channel: less than `notify_once` remembers.
_PODIUM_SECONDS = 6 * 86_400


@dataclass
class Seasons(Lasting):
    name = "the season of server"
    # Every server in a zone is due at once.
    need = Need.SPARE
    channels: AllowedChannels
    clock: Clock
    events: Events
    languages: Languages
    notifier: Notifier
    queries: SeasonQueries
    servers: ServerStore

    async def stored(self) -> list[Stored]:
        times = await self.queries.wake_times()
        return [Stored(guild_id, Venue(guild_id, 0), at) for guild_id, at in times.items()]

    async def step(self, thing: Thing) -> float | None:
        # In this order, so that a season just begun by hand is never judged by the old plan.
        server, plan = await self.servers.settings(thing.id), await self.queries.plan(thing.id)
        thing.venue, now = Venue(thing.id, plan.channel_id), self.clock.now()
        ends_at = plan.ends_at(server.time_zone)
        if ends_at and ends_at <= now:
            today = datetime.fromtimestamp(now, server.time_zone).date()
            await self.end(thing.id, server.season, today, plan.after(today))
            return await self.step(thing)
        for ended in await self.queries.owed(thing.id):
            is_recent = now - ended.ended_at < _PODIUM_SECONDS
            if is_recent and not await self._post(thing, ended, ends_at):
                return min(ends_at or ON_EVENT, now + _SHUT_SECONDS)
            await self.queries.note_posted(thing.id, ended.season)
        return ends_at

    async def end(self, guild_id: int, season: int, today: date, following: SeasonPlan) -> bool:
        """False if it has ended already. The next step posts its podium."""
        end = Ended(season, self.clock.now(), today, following.channel_id)
        podiums = partial(self._podiums, guild_id, season, today - timedelta(days=1))
        return await self.queries.end(guild_id, end, following.next_day, podiums)

    async def _podiums(self, guild_id: int, season: int, last_day: date) -> list[Placed]:
        before = await self.queries.ended(guild_id, season - 1)
        first_day = before.next_day if before else date.min
        by_rating, by_deal = (
            RatingPodium(guild_id, season),
            DealPodium(guild_id, first_day, last_day),
        )
        placed = []
        for contest, question in ((RATING, by_rating), (DEAL, by_deal)):
            for podium in await self.events.ask(question):
                placed += [
                    Placed(contest, p.place, p.user_id, p.name or "", p.score) for p in podium
                ]
        return placed

    async def _post(self, thing: Thing, ended: Ended, next_ends_at: float | None) -> bool:
        # A manager may since have named another channel, as this one was shut.
        channel_id = ended.owed_channel_id
        if not self.channels.can_post(thing.id, channel_id):
            channel_id = thing.venue.channel_id
        if not self.channels.can_post(thing.id, channel_id):
            return False
        if not (placed := await self.queries.podiums(thing.id, ended.season)):
            return True
        tr = await self.languages.of_server(thing.id)
        card = podium_card(tr, ended.season, placed, next_ends_at)
        return bool(await self.notifier.notify_once(("podium", ended.season), channel_id, card))
