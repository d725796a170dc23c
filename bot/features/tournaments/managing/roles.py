"""A server's choices about tournaments, and the role of its reigning champion."""

import logging
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import discord
import sqlalchemy as sa

from bot.chat.events import ServerChanged
from bot.chat.outgoing import troubles
from bot.features.tournaments.models import Tournament
from bot.runtime.background import Background
from bot.storage.database import Database
from bot.storage.schema import role_holders, tournament_entries, tournament_settings
from bot.storage.statements import upsert

# Taking part in talk, and nothing that reaches other people's messages, names or attention.
_HARMLESS = discord.Permissions(
    add_reactions=True,
    attach_files=True,
    change_nickname=True,
    connect=True,
    create_private_threads=True,
    create_public_threads=True,
    embed_links=True,
    read_message_history=True,
    request_to_speak=True,
    send_messages=True,
    send_messages_in_threads=True,
    send_polls=True,
    send_voice_messages=True,
    speak=True,
    stream=True,
    use_application_commands=True,
    use_embedded_activities=True,
    use_external_emojis=True,
    use_external_sounds=True,
    use_external_stickers=True,
    use_soundboard=True,
    use_voice_activation=True,
)

_log = logging.getLogger(__name__)


class Choices(NamedTuple):
    open_to_all: bool = False
    role_id: int | None = None


@dataclass
class TournamentSettings:
    _database: Database

    async def of(self, guild_id: int) -> Choices:
        rows = await self._database.rows(
            sa.select(*tournament_settings.c[Choices._fields]).filter_by(guild_id=guild_id)
        )
        return Choices(*rows[0]) if rows else Choices()

    async def choose(self, guild_id: int, **choices: object) -> None:
        await self._database.write(
            upsert(tournament_settings, replace=choices), {"guild_id": guild_id, **choices}
        )


def powers(role: discord.Role) -> list[str]:
    """Anyone can win a tournament, so its prize must not give these: permissions, and channels."""
    everyone = role.guild.default_role
    harmless = _HARMLESS | discord.Permissions(view_channel=everyone.permissions.view_channel)
    # By value, as discord.py has no name for a permission that is newer than it.
    extra = discord.Permissions(role.permissions.value & ~harmless.value)
    names = [name.replace("_", " ").title() for name, is_on in extra if is_on]
    if extra.value and not names:
        names = [hex(extra.value)]
    for channel in role.guild.channels:
        if allowed := channel.overwrites_for(role).pair()[0].value:
            gained = channel.permissions_for(role).value & ~channel.permissions_for(everyone).value
            if allowed & (gained | ~harmless.value):
                names.append(channel.mention)
    return names


@dataclass
class ChampionRole:
    _background: Background
    _client: discord.Client
    _database: Database
    _settings: TournamentSettings

    def can_give(self, guild_id: int, role_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        if not (guild and (role := guild.get_role(role_id))):
            return False
        may_manage = guild.me.guild_permissions.manage_roles
        return may_manage and role.is_assignable() and not powers(role)

    def powers_of(self, guild_id: int, role_id: int) -> list[str]:
        guild = self._client.get_guild(guild_id)
        return powers(role) if guild and (role := guild.get_role(role_id)) else []

    def server_changed(self, event: ServerChanged) -> None:
        guild = self._client.get_guild(event.guild_id)
        if guild and guild.me and guild.me.guild_permissions.manage_roles:
            # Moving one role or channel brings an event for each of the others.
            self._background.later((ChampionRole, guild.id), 1, partial(self._recheck, guild.id))

    async def _recheck(self, guild_id: int) -> None:
        """Takes back a role that has gained powers since it was given."""
        here = role_holders.c.guild_id == guild_id
        held = await self._database.rows(role_holders.select().where(here))
        if any(self.powers_of(guild_id, each.role_id) for each in held):
            await self.take_back(here)

    async def hand_over(self, tournament: Tournament) -> None:
        guild_id = tournament.plan.guild_id
        user_id = next((each.reachable_id for each in tournament.entrants if each.has_title), 0)
        role_id = (await self._settings.of(guild_id)).role_id
        if not (role_id and user_id):
            return
        if not self.can_give(guild_id, role_id):
            await self._recheck(guild_id)
            _log.warning("The champion's role of server %d cannot be given", guild_id)
            return
        is_outdated = (role_holders.c.user_id != user_id) | (role_holders.c.role_id != role_id)
        await self.take_back(role_holders.c.guild_id == guild_id, is_outdated)
        # Noted first, so that a kill cannot leave the role with someone for ever. By way of their
        # entry, which no longer names them if they have been forgotten meanwhile.
        holder = sa.select(
            sa.literal(guild_id, sa.BigInteger),
            tournament_entries.c.user_id,
            sa.literal(role_id, sa.BigInteger),
        ).where(
            tournament_entries.c.tournament_id == tournament.id,
            tournament_entries.c.user_id == user_id,
        )
        await self._database.write(upsert(role_holders).from_select(role_holders.c.keys(), holder))
        try:
            await self._client.http.add_role(guild_id, user_id, role_id)
        except discord.HTTPException as error:
            _give_up_unless_passing(error, guild_id)

    async def take_back(self, *which: sa.ColumnElement[bool]) -> None:
        is_own = self._database.owns(role_holders.c.guild_id)
        for held in await self._database.rows(role_holders.select().where(*which, is_own)):
            try:
                await self._client.http.remove_role(held.guild_id, held.user_id, held.role_id)
            except discord.HTTPException as error:
                _give_up_unless_passing(error, held.guild_id)
            await self._database.write(role_holders.delete().filter_by(**held._asdict()))


def _give_up_unless_passing(error: discord.HTTPException, guild_id: int) -> None:
    if troubles.is_passing(error):
        raise error
    _log.warning("Could not move the champion's role of server %d (code %d)", guild_id, error.code)
