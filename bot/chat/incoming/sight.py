"""Who may know what happened in a channel: those who can see it now. When in doubt, nobody.

Whatever lists or opens matches, lobbies or tournaments of other channels asks here, on every use.
"""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import discord
import sqlalchemy as sa

from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing import troubles
from bot.runtime.shared_work import SharedWork
from bot.storage.database import Database, Row
from bot.storage.models import TableInfo, Venue
from bot.storage.schema import threads
from bot.storage.statements import upsert
from bot.tables.clock import Clock
from bot.tables.refusals import Refusal, RefusedError

# For one answer. Threads beyond these stay hidden until a later answer has asked about them.
_MOST_LOOKUPS = 15
_LOOKUP_SECONDS = 1.5
_MOST_PASSES = 4
_ASK_AGAIN_SECONDS = 3600
_NO_PARENT = _NOBODY = 0

_NOTE = upsert(threads, replace=["parent_id", "is_private", "ask_again_at"])


@dataclass
class Sights:
    """Makes each reader's Sight, and keeps what those need to know of threads."""

    client: discord.Client
    clock: Clock
    database: Database

    def __post_init__(self) -> None:
        self._lookups = SharedWork[dict[str, object] | None]()

    def of(self, request: Request) -> "Sight":
        """For a private answer. A private thread shows from within, and with Manage Threads."""
        venue, member = request.venue, request.member
        sight = Sight(self, venue.scope_id, {venue.channel_id}, user_id=request.user_id)
        if member is None:
            return sight
        for channel in sight.channels:
            rights = channel.permissions_for(member)
            if rights.view_channel and (rights.connect or not _is_vocal(channel)):
                sight.seen.add(channel.id)
                if rights.manage_threads:
                    sight.moderated.add(channel.id)
        return sight

    def of_readers(self, venue: Venue, parent_id: int | None = None) -> "Sight":
        """For a public post: what everyone who can read it can see."""
        sight = Sight(self, venue.scope_id, {venue.channel_id})
        posted_in = self.client.get_channel(parent_id or venue.channel_id)
        if isinstance(posted_in, discord.abc.GuildChannel):
            sight.seen.update(each.id for each in sight.channels if _admits_all(each, posted_in))
        return sight

    async def note_opened(self, guild_id: int, thread_id: int, parent_id: int) -> None:
        """A public thread that the bot has opened, so that Discord need never be asked."""
        await self.database.write(_NOTE, _row(guild_id, thread_id, parent_id))

    async def look_up(self, guild_id: int, thread_ids: Sequence[int]) -> bool:
        """Stores what Discord says of each. False if it failed, or was too slow."""
        asking = [
            asyncio.ensure_future(self._lookups.run(each, partial(self._ask, guild_id, each)))
            for each in thread_ids
        ]
        done, late = await asyncio.wait(asking, timeout=_LOOKUP_SECONDS)
        for each in late:
            each.cancel()
        if answers := [row for each in done if (row := each.result())]:
            async with self.database.transaction() as connection:
                await connection.execute(_NOTE, answers)
        return len(answers) == len(thread_ids)

    async def _ask(self, guild_id: int, thread_id: int) -> dict[str, object] | None:
        try:
            found = self.client.get_channel(thread_id) or await self.client.fetch_channel(thread_id)
        except discord.NotFound:
            return _row(guild_id, thread_id, _NO_PARENT)
        except discord.Forbidden:
            found = None
        except troubles.DISCORD_ERRORS:
            return None
        if isinstance(found, discord.Thread):
            return _row(guild_id, thread_id, found.parent_id) | {"is_private": found.is_private()}
        later = self.clock.now() + _ASK_AGAIN_SECONDS
        return _row(guild_id, thread_id, _NO_PARENT) | {"ask_again_at": later}


class Sight:
    """The channels and threads of one scope that a reader can see. It is for one answer only."""

    def __init__(
        self, sights: Sights, scope_id: int, seen: set[int], user_id: int = _NOBODY
    ) -> None:
        self._sights, self._guild = sights, sights.client.get_guild(scope_id)
        self.scope_id, self.user_id = scope_id, user_id
        self.channels = self._guild.channels if self._guild else ()
        self.seen = seen
        # Those whose private threads show too.
        self.moderated: set[int] = set()
        self._lookups_left = _MOST_LOOKUPS if self.channels else 0

    def narrow_to(self, channel_id: int) -> None:
        """From now on, only this channel and its threads."""
        self.seen &= {channel_id}
        self.moderated &= {channel_id}

    async def require(self, info: TableInfo) -> None:
        """Refuses a match that does not show."""
        scope_id, channel_id, *_ = info.venue
        if scope_id != self.scope_id and info.seat_of(self.user_id) is None:
            raise RefusedError(Refusal.NO_SUCH_MATCH)
        if not await self.shows(channel_id, (seat.user_id for seat in info.seats)):
            raise DeclinedError(
                "That match is from a channel that you cannot see: pick another in `/bendomino history`."
            )

    async def shows(self, channel_id: int, players: Iterable[int | None]) -> bool:
        """What people played always shows to them."""
        return self.user_id in players or await self.has(channel_id)

    async def has(self, channel_id: int) -> bool:
        return bool(await self.among([channel_id]))

    async def among(self, channel_ids: Iterable[int]) -> set[int]:
        """Those that can be seen. Give the most wanted first."""
        wanted, read = dict.fromkeys(channel_ids), self._sights.database.rows
        plain = self.seen.union(channel.id for channel in self.channels)
        doubtful = [each for each in wanted if each not in plain]
        if not doubtful:
            return self.seen.intersection(wanted)
        stored = sa.select(threads.c.thread_id).where(threads.c.thread_id.in_(doubtful))
        known = {row.thread_id for row in await read(stored.where(self._is_settled()))}
        await self._learn([each for each in doubtful if each not in known])
        opened = {row.thread_id for row in await read(stored.where(self._is_open()))}
        return self.seen.intersection(wanted) | opened

    async def sift(
        self, query: sa.Select[Any], channel: sa.Column[int], is_own: sa.ColumnElement[bool]
    ) -> Sequence[Row]:
        """The rows that are the reader's own or whose `channel` shows, in the query's order."""
        read, stored = self._sights.database.rows, sa.exists().where(threads.c.thread_id == channel)
        is_sure = channel.in_(self.seen) | is_own
        # Only the threads on this page are asked about, however many the server has had.
        may_show = channel.not_in([each.id for each in self.channels]) & ~stored.where(
            self._is_settled(), ~self._is_open()
        )
        hopeful = query.add_columns(sa.case((~is_sure, channel)).label("doubt"))
        for _ in range(_MOST_PASSES):
            rows = await read(hopeful.where(is_sure | may_show))
            doubts = [row.doubt for row in rows if row.doubt is not None]
            if await self.among(doubts) == set(doubts):
                return rows
            if not self._lookups_left:
                break
        return await read(query.where(is_sure | stored.where(self._is_open())))

    async def _learn(self, thread_ids: list[int]) -> None:
        is_awake = self._sights.client.get_channel
        asleep = [each for each in thread_ids if not is_awake(each)][: self._lookups_left]
        self._lookups_left -= len(asleep)
        asked = [*filter(is_awake, thread_ids), *asleep]
        if asked and not await self._sights.look_up(self.scope_id, asked):
            self._lookups_left = 0

    def _is_settled(self) -> sa.ColumnElement[bool]:
        again = threads.c.ask_again_at
        return again.is_(None) | (again > self._sights.clock.now())

    def _is_open(self) -> sa.ColumnElement[bool]:
        parent = threads.c.parent_id
        return (parent.in_(self.seen) & ~threads.c.is_private) | parent.in_(self.moderated)


def _row(guild_id: int, thread_id: int, parent_id: int) -> dict[str, object]:
    place = {"thread_id": thread_id, "guild_id": guild_id, "parent_id": parent_id}
    return {**place, "is_private": False, "ask_again_at": None}


def _is_vocal(channel: discord.abc.GuildChannel) -> bool:
    """Reading its chat takes Connect too."""
    return isinstance(channel, discord.VoiceChannel | discord.StageChannel)


def _admits_all(channel: discord.abc.GuildChannel, other: discord.abc.GuildChannel) -> bool:
    """Surely lets in whoever can see `other`. The bot is not told who has which roles."""
    if channel.id == other.id:
        return True
    if _is_vocal(channel) and not is_for_all(channel, "connect"):
        return False
    own, others = _leanings(channel, "view_channel"), _leanings(other, "view_channel")
    is_no_stricter = all(own.get(who, 0) >= others.get(who, 0) for who in own | others)
    return is_no_stricter or is_for_all(channel, "view_channel")


def is_for_all(channel: discord.abc.GuildChannel, right: str) -> bool:
    everyone = channel.permissions_for(channel.guild.default_role)
    return getattr(everyone, right) and -1 not in _leanings(channel, right).values()


def _leanings(channel: discord.abc.GuildChannel, right: str) -> dict[int, int]:
    """By role or person, the bot apart: 1 where the channel allows it, and -1 where it denies."""
    bot = {each.id for each in (channel.guild.me, channel.guild.self_role) if each}
    return {
        who.id: 1 if said else -1
        for who, overwrite in channel.overwrites.items()
        if who.id not in bot and (said := getattr(overwrite, right)) is not None
    }
