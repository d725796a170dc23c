"""The role that people who wait may ping, and a manager's choice of it."""

from dataclasses import dataclass

import discord
from discord import ButtonStyle, app_commands

from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, managed, ping_role_line
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Notice
from bot.chat.outgoing.sender import Posted
from bot.features.finding import cards
from bot.features.finding.queries import FindQueries, Wait
from bot.storage.servers import ServerStore
from bot.tables.clock import Clock
from bot.wording.text import plain, time_until

_REST_SECONDS = 3600


class _AsRoleId(app_commands.Transformer):
    type = discord.AppCommandOptionType.role

    async def transform(self, _: discord.Interaction, value: discord.Role, /) -> int:
        return value.id


RoleOption = app_commands.Transform[int | None, _AsRoleId]


@dataclass
class PingRoles:
    client: discord.Client
    clock: Clock
    queries: FindQueries
    servers: ServerStore

    @Command(
        "ping",
        "Name a role that people who wait for an opponent may ping, once an hour",
        MANAGERS,
        role=Field("A role that members take if they like to be called to a match"),
        off=Field("Let nobody ping a role"),
    )
    async def choose(self, request: Request, role: RoleOption = None, off: bool = False) -> None:
        guild_id = managed(request)
        if role and not off and not self._can_ping(guild_id, role):
            raise DeclinedError(
                "I cannot ping that role: choose one other than everyone, and in its settings allow anyone to mention it."
            )
        if role or off:
            await self.queries.choose_role(guild_id, None if off else role)
        chosen = (await self.servers.settings(guild_id)).ping_role_id
        await request.reply.send((ping_role_line(request.tr, chosen),))

    async def ping(self, request: Request) -> tuple[Wait, Posted]:
        tr, guild_id, now = request.shared_tr, request.venue.scope_id, self.clock.now()
        waiting = await self.queries.waiting(guild_id, now)
        wait = next((each for each in waiting if each.user_id == request.user_id), None)
        if wait is None:
            raise DeclinedError("You are no longer waiting: use `/bendomino find` first.")
        role_id = (await self.servers.settings(guild_id)).ping_role_id
        if not (role_id and self._can_ping(guild_id, role_id)):
            raise DeclinedError("This server no longer has a role that I can ping: ask a manager.")
        # Noted first: a kill at this moment loses a ping, where the other order would double it.
        if not await self.queries.claim_ping(guild_id, now, _REST_SECONDS):
            raise DeclinedError(
                "The role was pinged a short while ago: it can be pinged again {when}.",
                when=time_until((await self.servers.settings(guild_id)).pinged_at + _REST_SECONDS),
            )
        text = tr(
            "{role}: **{name}** is looking for an opponent at Bendomino.\n-# {pace}",
            role=f"<@&{role_id}>",
            name=plain(tr, request.name),
            pace=cards.pace_text(tr, wait.pace),
        )
        play = cards.WAIT.button(tr("Play"), wait.pace or "any", style=ButtonStyle.primary)
        return wait, await request.reply.announce(Notice(text, (play,), ping_role=role_id))

    async def on_offer(self, guild_id: int) -> int | None:
        """The role, if it can be pinged now."""
        server = await self.servers.settings(guild_id)
        role_id, is_rested = (
            server.ping_role_id,
            server.pinged_at + _REST_SECONDS <= self.clock.now(),
        )
        return role_id if role_id and is_rested and self._can_ping(guild_id, role_id) else None

    def _can_ping(self, guild_id: int, role_id: int) -> bool:
        guild = self.client.get_guild(guild_id)
        role = guild.get_role(role_id) if guild else None
        if role is None or role.is_default():
            return False
        return role.mentionable or role.guild.me.guild_permissions.mention_everyone
