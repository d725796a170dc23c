"""Whom a wait calls to the table: those who asked to be told, and the role that a manager named."""

from dataclasses import dataclass

import discord

from bot.chat.events import RoleToPing
from bot.chat.incoming.buttons import button, menu
from bot.chat.incoming.commands import Command, Field
from bot.chat.incoming.managers import MANAGERS, RoleOption, managed
from bot.chat.incoming.person_limit import NOTIFICATIONS, PersonLimits
from bot.chat.incoming.request import DeclinedError, Request
from bot.chat.outgoing.cards import Button, Notice, rows
from bot.chat.settings_card import ManagedSettings, Setting, SettingsCard, Topic
from bot.features.offers.call_queries import CallStore
from bot.features.offers.notice import TELL_ME, mentions, tell_me_button
from bot.i18n.translator import Text, Translator
from bot.storage.servers import ServerStore
from bot.tables.clock import Clock
from bot.wording.text import lines, time_until

_REST_SECONDS = 3600


@dataclass
class Calls:
    card: SettingsCard
    client: discord.Client
    clock: Clock
    limits: PersonLimits
    servers: ServerStore
    store: CallStore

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
            await self.servers.choose(guild_id, ping_role_id=None if off else role)
        await self.card.show(request, Topic.PING)

    @menu("set-ping")
    async def pick(self, request: Request, role_id: int) -> None:
        await self.choose(request, role_id)

    @button("no-ping")
    async def turn_off(self, request: Request) -> None:
        await self.choose(request, off=True)

    async def settings(self, asked: ManagedSettings) -> list[Setting]:
        tr, guild_id = asked.request.tr, managed(asked.request)
        choice = self.pick.picker(tr("Choose the role to ping"))
        if not (role_id := (await self.servers.settings(guild_id)).ping_role_id):
            return [Setting(Topic.PING, tr("**Role to ping:** none."), (choice,))]
        line = tr(
            "**Role to ping:** people who wait for an opponent or hold a tournament may ping {role}, once an hour.",
            role=f"<@&{role_id}>",
        )
        if not self._can_ping(guild_id, role_id):
            line = tr(
                "**Role to ping:** {role}, but I cannot ping it. In its settings, allow anyone to mention it.",
                role=f"<@&{role_id}>",
            )
        return [Setting(Topic.PING, line, (choice, *rows([self.turn_off.button(tr("Turn off"))])))]

    async def lend(self, asked: RoleToPing) -> int | None:
        role_id = await self.role_on_offer(asked.guild_id)
        if role_id and asked.is_taken:
            is_free = await self.store.claim_ping(asked.guild_id, self.clock.now(), _REST_SECONDS)
            return role_id if is_free else None
        return role_id

    @TELL_ME.handler
    async def tell_me(self, request: Request, on: bool) -> None:
        tr = request.tr
        await self.store.watch(request.venue.scope_id, request.user_id, on=on)
        if on:
            text = tr(
                "I will mention you when someone in this server looks for a game, at most once an hour."
            )
            await request.reply.update((text, *rows([_stop_button(tr)])))
        else:
            text = tr("I will no longer tell you when someone in this server looks for a game.")
            await request.reply.update((text, *rows([tell_me_button(tr)])))

    async def with_watchers(self, request: Request, notice: Notice) -> Notice:
        """A mention, and no DM: Discord notifies only those who can see the channel."""
        guild_id, now = request.venue.scope_id, self.clock.now()
        due = await self.store.due(guild_id, request.user_id, now - _REST_SECONDS)
        if not (due and self.limits.may_notify(request.user_id)):
            return notice
        await self.store.note_told(guild_id, due, now)
        tr = request.shared_tr
        text = lines(notice.text, tr("-# You asked to be told: {names}", names=mentions(tr, due)))
        return Notice(Text(text), (*notice.buttons, _stop_button(tr)), ping=tuple(due))

    async def with_role(self, request: Request, notice: Notice) -> Notice:
        guild_id = request.venue.scope_id
        role_id = (await self.servers.settings(guild_id)).ping_role_id
        if not (role_id and self._can_ping(guild_id, role_id)):
            raise DeclinedError("This server no longer has a role that I can ping: ask a manager.")
        if await self.role_on_offer(guild_id):
            self.limits.spend(NOTIFICATIONS, request)
        # Noted first: a kill at this moment loses a ping, where the other order would double it.
        if not await self.store.claim_ping(guild_id, self.clock.now(), _REST_SECONDS):
            raise DeclinedError(
                "The role was pinged a short while ago: it can be pinged again {when}.",
                when=time_until((await self.servers.settings(guild_id)).pinged_at + _REST_SECONDS),
            )
        return notice._replace(text=Text(f"<@&{role_id}> {notice.text}"), ping_role=role_id)

    async def role_on_offer(self, guild_id: int) -> int | None:
        """The role, if it can be pinged now."""
        server = await self.servers.settings(guild_id)
        role_id = server.ping_role_id
        is_rested = server.pinged_at + _REST_SECONDS <= self.clock.now()
        return role_id if role_id and is_rested and self._can_ping(guild_id, role_id) else None

    def _can_ping(self, guild_id: int, role_id: int) -> bool:
        guild = self.client.get_guild(guild_id)
        role = guild.get_role(role_id) if guild else None
        if role is None or role.is_default():
            return False
        return role.mentionable or role.guild.me.guild_permissions.mention_everyone


def _stop_button(tr: Translator) -> Button:
    return TELL_ME.button(tr("Stop telling me"), False)
