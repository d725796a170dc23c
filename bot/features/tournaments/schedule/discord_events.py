"""Keeps a Discord event in step with each tournament that has a start time.

Discord starts and ends such an event by itself, at the times that it was given.
"""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import discord

from bot.chat.incoming.sight import is_for_all
from bot.chat.keeper import ON_EVENT, Lasting, Stored, Thing
from bot.chat.outgoing import troubles
from bot.chat.outgoing.sender import nonce_for
from bot.chat.outgoing.waiting_line import Need
from bot.features.tournaments import timing
from bot.features.tournaments.models import Stage, Tournament
from bot.features.tournaments.store import TournamentStore
from bot.i18n.languages import Languages
from bot.tables.clock import Clock
from bot.wording.text import channel_mention

Fields = dict[str, Any]

# Discord refuses a start that has passed by the time it reads it.
_LEAST_NOTICE_SECONDS = 30

_log = logging.getLogger(__name__)


@dataclass
class DiscordEvents(Lasting):
    name = "the event of tournament"
    need = Need.SPARE
    _client: discord.Client
    _clock: Clock
    _languages: Languages
    _store: TournamentStore

    async def stored(self) -> list[Stored]:
        return [Stored(each.id, each.plan.venue) for each in await self._store.with_events()]

    async def step(self, thing: Thing) -> float | None:
        tournament = await self._store.load(thing.id)
        guild = self._client.get_guild(thing.venue.scope_id)
        if tournament is None or guild is None:
            return None
        if guild.unavailable:
            return ON_EVENT
        if not tournament.stage.is_open or _is_hidden(guild, tournament):
            await self._delete(guild, tournament)
        elif (tournament.plan.starts_at or 0) > self._clock.now() + _LEAST_NOTICE_SECONDS:
            await self._show(guild, tournament)
        return ON_EVENT if tournament.stage.is_open else None

    async def _show(self, guild: discord.Guild, tournament: Tournament) -> None:
        event_id, is_early = tournament.event_id, tournament.stage is Stage.RUNNING
        if not (event_id or (guild.me.guild_permissions.create_events and not is_early)):
            return
        if not (event_id or guild.get_channel_or_thread(tournament.plan.channel_id)):
            # A thread that is asleep may be a private one.
            return
        fields: Fields = {"status": discord.EventStatus.active.value}
        if not is_early:
            fields = await self._fields(tournament)
        if (digest := nonce_for(fields)) == tournament.event_digest:
            return
        try:
            if event_id:
                await self._client.http.edit_scheduled_event(guild.id, event_id, **fields)
            else:
                event_id = await self._created(guild, fields)
        except discord.HTTPException as error:
            # Such as one that a manager has deleted, which stays so.
            _give_up_unless_passing(error, tournament)
        await self._store.record(tournament.id, event_id=event_id, event_digest=digest)

    async def _created(self, guild: discord.Guild, fields: Fields) -> int:
        """An event has no nonce, so one whose answer was lost is looked for first."""
        wanted = guild.me.id, fields["name"], fields["entity_metadata"]["location"]
        start = datetime.fromisoformat(fields["scheduled_start_time"])
        for event in await guild.fetch_scheduled_events(with_counts=False):
            if (event.creator_id, event.name, event.location, event.start_time) == (*wanted, start):
                return event.id
        created = await self._client.http.create_guild_scheduled_event(
            guild.id,
            privacy_level=discord.PrivacyLevel.guild_only.value,
            entity_type=discord.EntityType.external.value,
            **fields,
        )
        return int(created["id"])

    async def _delete(self, guild: discord.Guild, tournament: Tournament) -> None:
        if tournament.event_id:
            try:
                await self._client.http.delete_scheduled_event(guild.id, tournament.event_id)
            except discord.HTTPException as error:
                _give_up_unless_passing(error, tournament)
            await self._store.record(tournament.id, event_id=0, event_digest="")

    async def _fields(self, tournament: Tournament) -> Fields:
        plan = tournament.plan
        tr, start = await self._languages.of_server(plan.guild_id), int(plan.starts_at or 0)
        end = start + tournament.rounds * timing.round_seconds(plan)
        return {
            "name": f"Bendomino: {plan.title or tr('Game night')}",
            "description": tr(
                "A Bendomino tournament. To play in it, tap **Join** in {channel}.",
                channel=channel_mention(plan.channel_id),
            ),
            "scheduled_start_time": datetime.fromtimestamp(start, UTC).isoformat(),
            "scheduled_end_time": datetime.fromtimestamp(end, UTC).isoformat(),
            "entity_metadata": {"location": plan.link},
        }


def _is_hidden(guild: discord.Guild, tournament: Tournament) -> bool:
    """The whole server sees an event, so a private channel's tournament gets none."""
    place = guild.get_channel_or_thread(tournament.plan.channel_id)
    if isinstance(place, discord.Thread):
        return place.is_private() or not (place.parent and is_for_all(place.parent, "view_channel"))
    return place is not None and not is_for_all(place, "view_channel")


def _give_up_unless_passing(error: discord.HTTPException, tournament: Tournament) -> None:
    if troubles.is_passing(error):
        raise error
    if error.status != 404:
        _log.warning("Discord refused the event of tournament %d: %s", tournament.id, error)
