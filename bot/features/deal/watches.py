"""Tells whoever has asked, once, that they have been passed on a server's table today."""

from dataclasses import dataclass
from datetime import date, datetime

import sqlalchemy as sa

from bot.chat.incoming.request import Request
from bot.chat.keeper import Keeper, Lasting, Stored, Thing
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.notifier import Notifier
from bot.chat.outgoing.waiting_line import Need
from bot.i18n.languages import Languages
from bot.storage.database import Database, Row
from bot.storage.models import Venue
from bot.storage.schema import deal_scores, deal_watches
from bot.storage.statements import upsert
from bot.tables.clock import Clock
from bot.wording.text import channel_mention, plain

_WATCH = upsert(deal_watches, replace=["day", "channel_id", "since", "until"])


@dataclass
class Watches(Lasting):
    name = "the daily deal's table of server"
    need = Need.SPARE
    clock: Clock
    database: Database
    keeper: Keeper
    languages: Languages
    notifier: Notifier

    async def begin(self, request: Request, now: datetime, until: float) -> None:
        guild_id, channel_id, _ = request.venue
        row = {"guild_id": guild_id, "user_id": request.user_id, "channel_id": channel_id}
        when = {"day": now.toordinal(), "since": now.timestamp(), "until": until}
        await self.database.write(_WATCH, row | when)
        self.keeper.thing(Watches, guild_id, request.venue).wake()

    async def end(self, guild_id: int, user_id: int) -> None:
        await self.database.write(
            deal_watches.delete().filter_by(guild_id=guild_id, user_id=user_id)
        )

    async def is_on(self, guild_id: int, user_id: int, day: date) -> bool:
        theirs = deal_watches.select().filter_by(guild_id=guild_id, user_id=user_id)
        return bool(await self.database.rows(theirs.filter_by(day=day.toordinal())))

    def table_changed(self, venue: Venue) -> None:
        self.keeper.wake(Watches, venue.scope_id)

    async def stored(self) -> list[Stored]:
        owned = deal_watches.select().where(self.database.owns(deal_watches.c.guild_id))
        rows = await self.database.rows(owned)
        return [Stored(row.guild_id, Venue(row.guild_id, row.channel_id)) for row in rows]

    async def step(self, thing: Thing) -> float | None:
        ends = []
        for watch in await self.database.rows(_with_passers(thing.id)):
            is_in_time = self.clock.now() < watch.until
            if is_in_time and watch.passer is None:
                ends.append(watch.until)
                continue
            if is_in_time:
                await self._tell(watch)
            await self.end(watch.guild_id, watch.user_id)
        return min(ends, default=None)

    async def _tell(self, watch: Row) -> None:
        tr = await self.languages.of_person(watch.user_id)
        text = tr(
            "{name} has passed you in the daily deal in {channel}.",
            name=plain(tr, watch.passer),
            channel=channel_mention(watch.channel_id),
        )
        key = "passed", watch.guild_id, watch.user_id, watch.since
        await self.notifier.notify_once(
            key, await self.notifier.dm_channel(watch.user_id), Notice(text)
        )


def _with_passers(guild_id: int) -> sa.Executable:
    watch, own, other = deal_watches.c, deal_scores.alias(), deal_scores.alias()
    passer = sa.select(other.c.name).where(
        other.c.scope_id == guild_id,
        other.c.day == watch.day,
        other.c.merit > own.c.merit,
        other.c.entered_at > watch.since,
    )
    theirs = (own.c.scope_id == guild_id, own.c.day == watch.day, own.c.user_id == watch.user_id)
    return (
        sa.select(deal_watches, passer.limit(1).scalar_subquery().label("passer"))
        .outerjoin_from(deal_watches, own, sa.and_(*theirs))
        .where(watch.guild_id == guild_id)
    )
